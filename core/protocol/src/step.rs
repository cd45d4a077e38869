//! One step of a run: what was seen, offered, chosen and done, and what came of it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use tapsight_vision::{Board, Hit, Marks, Rect};

use crate::{Action, Candidate, Pick, Usage};

/// What perception made of one frame.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// The frame's file in the run's folder. Equal frames have one name.
    pub frame: String,
    /// The frame's width and height.
    pub size: (usize, usize),
    /// Equal for frames of one run that show the same screen.
    pub screen_id: u32,
    /// The pack's name for the screen.
    pub screen: Option<String>,
    /// The board, if there is one.
    pub board: Option<Board>,
    /// `None` where marks were not looked for, as while a board is played.
    pub marks: Option<Marks>,
    /// Where the pack's templates and characters are.
    pub hits: Vec<(String, Hit)>,
    /// The pack's counters and the host's named values. One that could not be read is null.
    pub values: BTreeMap<String, serde_json::Value>,
}

/// One choice and what came of it, however many gestures it took.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// From 1, through the whole run.
    pub number: usize,
    /// When its frame was taken, in seconds on the device's clock.
    pub at: f64,
    /// The screen on which the choice was made.
    pub before: View,
    /// Everything that was considered, with what was removed last.
    pub candidates: Vec<Candidate>,
    /// What the chooser was told about the run so far.
    pub advisories: Vec<String>,
    /// `None` where no usable answer came, and so nothing was done.
    pub choice: Option<Choice>,
    /// The inputs that were sent.
    pub actions: Vec<Action>,
    /// What came of it.
    pub effect: Effect,
    /// The frame's file after it.
    pub after: String,
    /// The boxes of that frame that changed.
    pub changed: Vec<Rect>,
    /// Bad answers, failed checks, and errors that the game logged.
    pub notes: Vec<String>,
    /// From its frame to its effect, in seconds on the device's clock.
    pub seconds: f64,
    /// The real time that it took.
    pub time: Time,
    /// What it asked of a model.
    pub usage: Usage,
}

/// A pick, and who made it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// Who.
    pub by: Chosen,
    /// What, and why.
    pub pick: Pick,
}

/// Milliseconds of real time. They differ from run to run, and no decision depends on them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Time {
    /// Reading frames.
    pub perception: f64,
    /// Listing, guarding and deciding.
    pub agent: f64,
    /// Waiting for a model or a callback.
    pub chooser: f64,
    /// Writing the trace and its frames.
    pub trace: f64,
}

impl std::ops::AddAssign for Time {
    fn add_assign(&mut self, more: Self) {
        // Whole microseconds have a short decimal form, which reads back exactly.
        let sum = |a: f64, b: f64| ((a + b) * 1000.0).round() / 1000.0;
        *self = Self {
            perception: sum(self.perception, more.perception),
            agent: sum(self.agent, more.agent),
            chooser: sum(self.chooser, more.chooser),
            trace: sum(self.trace, more.trace),
        };
    }
}

words! {
    /// Who made a choice.
    Chosen {
        /// The built-in policy.
        Policy => "policy",
        /// A model.
        Model => "model",
        /// A model, when it was asked the same before.
        Memory => "memory",
        /// A callback, or the embedding game.
        Host => "host",
        /// The best swap, for want of a usable answer.
        Fallback => "fallback",
        /// A person, who was being recorded.
        Person => "person",
    }
}

words! {
    /// What came of a step.
    Effect {
        /// A swap cleared pieces.
        Accepted => "accepted",
        /// The two pieces changed places, and nothing was cleared.
        Refused => "refused",
        /// Another screen came up.
        NewScreen => "new_screen",
        /// The screen is the same, and shows something else.
        Changed => "changed",
        /// Nothing was seen to happen.
        Nothing => "nothing",
        /// The run ended, or the board went away, before anything could be told.
        Unknown => "unknown",
        /// No input was sent: there was no usable answer, or a check failed.
        Withheld => "withheld",
    }
}

impl Step {
    /// The candidate that was chosen.
    pub fn chosen(&self) -> Option<&Candidate> {
        let id = self.choice.as_ref()?.pick.id;
        self.candidates.iter().find(|candidate| candidate.id == id)
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>3}  ", self.number)?;
        if let Some(screen) = &self.before.screen {
            write!(f, "{screen}: ")?;
        }
        match self.chosen().zip(self.choice.as_ref()) {
            Some((chosen, choice)) => write!(f, "{} ({})", chosen.label, choice.by.name())?,
            None => write!(f, "no choice")?,
        }
        write!(f, " -> {}", self.effect.name())
    }
}
