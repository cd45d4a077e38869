//! Ending a run that has made its moves, or leads nowhere, with the reason.

use tapsight_protocol::Stop;

use crate::choose::SHUFFLE_LIMIT;
use crate::context::Context;
use crate::link::{End, Flow};
use crate::observation::Motion;
use crate::turn::{Intent, Turn};

/// Steps with no progress. Waiting takes a step a second, so this outlasts an ad or a long load.
const MAX_IDLE: usize = 45;
/// After this many swaps in a row that were not accepted, more would be blind tapping.
const MAX_FAILURES: usize = 8;
/// Steps in a row on which a chooser's answers were of no use.
const MAX_UNANSWERED: usize = 3;
/// One input that changes no pixel may have missed.
const FROZEN_INPUTS: usize = 2;

impl Context {
    pub fn check_moves(&self) -> Flow<()> {
        match self.options.moves.filter(|&moves| self.summary.swaps >= moves) {
            Some(_) => Err(End::run(Stop::MovesDone, "all moves made")),
            None => Ok(()),
        }
    }

    pub fn check_steps(&self) -> Flow<()> {
        match self.options.steps.filter(|&most| self.summary.steps >= most) {
            Some(most) => Err(End::run(Stop::Limit, format!("the limit of {most} steps is reached"))),
            None => Ok(()),
        }
    }

    pub async fn check_progress(&mut self, turn: &Turn) -> Flow<()> {
        let Some(end) = self.stall(turn) else { return Ok(()) };
        // A crash explains it better.
        self.check_app().await?;
        self.hand.failures = 0;
        Err(end)
    }

    fn stall(&self, turn: &Turn) -> Option<End> {
        let (history, seen) = (&self.history, &turn.seen);
        let exhausted = turn.offered().all(|entry| entry.intent > Intent::BackKey);
        let idle = history.idle >= MAX_IDLE;
        let deaf = self.hand.failures >= MAX_FAILURES;
        if history.unanswered >= MAX_UNANSWERED {
            let why = history.unanswered_why.as_ref().map_or(String::new(), |why| format!(": {why}"));
            Some(End::run(
                Stop::NoAnswer,
                format!("the chooser gave no usable answer on {MAX_UNANSWERED} steps in a row{why}"),
            ))
        } else if seen.motion == Motion::Frozen && history.silent >= FROZEN_INPUTS && (exhausted || idle || deaf) {
            Some(End::run(Stop::Frozen, format!("the screen is frozen: {} inputs changed nothing", history.silent)))
        } else if deaf {
            Some(End::mission(Stop::NoProgress, "the game accepts no swap, by drag or by taps"))
        } else if seen.live.is_some() && exhausted && history.waited >= SHUFFLE_LIMIT {
            Some(End::mission(Stop::NoSwap, "no legal swap is left to try"))
        } else if idle {
            let is_unread = |removal: &&tapsight_protocol::Removal| removal.name == "unread";
            let unread =
                turn.entries.iter().filter_map(|entry| entry.candidate.removed.as_ref()).filter(is_unread).count();
            let place = seen.scene.sight.screen.as_ref().map_or(String::new(), |screen| format!(", on {screen}"));
            let hint = if unread > 0 {
                format!("; {unread} candidates were left alone, since text cannot be read")
            } else {
                String::new()
            };
            Some(End::mission(Stop::NoProgress, format!("{MAX_IDLE} steps led to nothing new{place}{hint}")))
        } else {
            None
        }
    }
}
