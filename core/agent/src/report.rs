//! What the agent says about a run.

use std::fmt;

use serde::Serialize;
use tapsight_protocol::Outcome;
use tapsight_vision::Board;
use tapsight_vision::solver::Swap;

/// Something that a host may want to draw, keep or learn from.
#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// A swap is about to be tried.
    Chosen {
        /// The step's number, from 1.
        number: usize,
        /// The board at rest.
        board: Board,
        /// The swap.
        swap: Swap,
    },
    /// The game turned down a swap that the board allowed, so the board was misread. Tell the reader.
    Misread {
        /// The board as it was read.
        board: Board,
        /// The swap.
        swap: Swap,
    },
    /// A step is over.
    Finished {
        /// How it went.
        step: Step,
        /// The board after it, if there still is one.
        board: Option<Board>,
    },
}

/// One swap, however many gestures it took.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Step {
    /// From 1.
    pub number: usize,
    /// The swap that was tried.
    pub swap: Swap,
    /// The last gesture that it was tried with.
    pub gesture: Gesture,
    /// What the game made of it.
    pub verdict: Verdict,
    /// From the first input to the verdict, on the host's clock.
    pub seconds: f32,
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { number, swap, gesture, verdict, .. } = self;
        write!(f, "{number:>3}  {} to {} by {}: {}", swap.from, swap.to, gesture.name(), verdict.name())
    }
}

/// A way to make a swap.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Gesture {
    /// Drag one piece onto the other.
    Drag,
    /// Tap one piece and then the other.
    Taps,
}

/// What a game made of a swap.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Verdict {
    /// Pieces were cleared.
    Accepted,
    /// The two pieces changed places, and nothing was cleared.
    Refused,
    /// Nothing was seen to happen.
    Ignored,
    /// The board went away, or never came to rest, before anything was seen to clear.
    Unknown,
}

/// Why a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Stop {
    /// As many swaps were tried as were asked for.
    MovesDone,
    /// The game says that the level is cleared.
    Won,
    /// The game says that the level is failed.
    Lost,
    /// No board was in sight.
    NoBoard,
    /// The board kept moving.
    NeverSettled,
    /// The board has no swap that has not been turned down.
    NoSwap,
    /// Swap after swap was not accepted.
    NoProgress,
    /// The host ended it.
    Interrupted,
}

/// Gives an enum the one word that stands for each variant in JSON, text and Python.
macro_rules! names {
    ($type:ty { $($variant:ident => $name:literal),* $(,)? }) => {
        impl $type {
            /// The word for it in JSON.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }

        impl From<$type> for &str {
            fn from(value: $type) -> Self {
                value.name()
            }
        }
    };
}

names!(Gesture { Drag => "drag", Taps => "taps" });
names!(Verdict { Accepted => "accepted", Refused => "refused", Ignored => "ignored", Unknown => "unknown" });
names!(Stop {
    MovesDone => "moves_done",
    Won => "won",
    Lost => "lost",
    NoBoard => "no_board",
    NeverSettled => "never_settled",
    NoSwap => "no_swap",
    NoProgress => "no_progress",
    Interrupted => "interrupted",
});

impl From<Outcome> for Stop {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Won => Self::Won,
            Outcome::Lost => Self::Lost,
        }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MovesDone => "all moves made",
            Self::Won => "level cleared",
            Self::Lost => "level failed",
            Self::NoBoard => "no match-3 board on the screen",
            Self::NeverSettled => "the board never came to rest",
            Self::NoSwap => "no legal swap is left to try",
            Self::NoProgress => "the game accepts no swap, by drag or by taps",
            Self::Interrupted => "interrupted",
        })
    }
}

/// A run's steps, and how it ended.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Summary {
    /// `None` while it goes on.
    pub stop: Option<Stop>,
    /// Every finished step.
    pub steps: Vec<Step>,
}

impl Summary {
    /// How many swaps the game accepted.
    pub fn accepted(&self) -> usize {
        self.steps.iter().filter(|step| step.verdict == Verdict::Accepted).count()
    }

    /// Whether the level was cleared, or all moves were made and not all in vain.
    pub fn passed(&self) -> bool {
        match self.stop {
            Some(Stop::Won) => true,
            Some(Stop::MovesDone) => self.accepted() > 0 || self.steps.is_empty(),
            _ => false,
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} swaps accepted", self.accepted(), self.steps.len())?;
        self.stop.map_or(Ok(()), |stop| write!(f, "; {stop}"))
    }
}
