//! What the agent says about a run. Each event is a line of the trace.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Control, Replayed, ScriptRun, Step, TaskEnd, Time, Usage};

/// Something that happened in a run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// The first line.
    Run(Header),
    /// A mission begins. The steps up to the next [`Event::MissionEnd`] are its own.
    Mission {
        /// Its name in the pack, or `play` where there is none.
        name: String,
        /// What it is to achieve.
        goal: String,
        /// From 1. More where a workflow retries it or comes back to it.
        attempt: u32,
    },
    /// A step is over.
    Step(Box<Step>),
    /// A success condition of the mission, as it stood at the end.
    Goal(Proof),
    /// A script has run.
    Script(Box<ScriptRun>),
    /// A task of `roam` is over.
    Task(Box<TaskEnd>),
    /// A key was tried.
    Control(Control),
    /// A mission is over.
    MissionEnd(MissionEnd),
    /// Something that belongs to no step, such as a missing model.
    Note {
        /// What.
        text: String,
    },
    /// The last line. A run that was killed has none.
    End(Summary),
}

/// What a run is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Header {
    /// The version of the trace's format.
    pub version: u32,
    /// The release that wrote it.
    pub tapsight: String,
    /// When it began, in seconds since 1970.
    pub started: u64,
    /// The pack's name.
    pub pack: Option<String>,
    /// The workflow or mission that was asked for.
    pub task: Option<String>,
    /// The model's name.
    pub model: Option<String>,
}

/// A success condition, and the frame that it was judged on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    /// The condition, in words.
    pub condition: String,
    /// Whether it held.
    pub met: bool,
    /// The frame's file.
    pub frame: String,
    /// How many steps the run had made by then.
    pub step: usize,
}

/// How a mission went.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MissionEnd {
    /// Its name.
    pub name: String,
    /// Whether it passed.
    pub passed: bool,
    /// Why it ended.
    pub stop: Stop,
    /// The same in words, with the particulars.
    pub reason: String,
    /// How many steps it took.
    pub steps: usize,
    /// How long it took on the device's clock.
    pub seconds: f64,
    /// The last frame's file, if there was a frame.
    pub frame: Option<String>,
}

/// A run's totals, and how it ended.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// Whether it passed.
    pub passed: bool,
    /// Why it ended. `None` while it goes on, and in a run that was killed.
    pub stop: Option<Stop>,
    /// The same in words, with the particulars.
    pub reason: String,
    /// How many steps were made.
    pub steps: usize,
    /// How many of them were swaps.
    pub swaps: usize,
    /// How many of those the game accepted.
    pub accepted: usize,
    /// On how many steps a model was asked.
    pub asked: usize,
    /// What that cost.
    pub usage: Usage,
    /// The real time that it took.
    pub time: Time,
    /// Each mission that has ended, in order.
    pub missions: Vec<MissionEnd>,
    /// What a replay did, healed, read and checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<Box<Replayed>>,
}

words! {
    /// Why a mission or a run ended.
    Stop {
        /// The success conditions hold, or the workflow reached its end.
        Done => "done",
        /// As many swaps were tried as were asked for.
        MovesDone => "moves_done",
        /// The game says that it is won.
        Won => "won",
        /// The game says that it is lost.
        Lost => "lost",
        /// A failure condition holds, or the game logged an error.
        Failed => "failed",
        /// What the mission requires did not hold, so it could not run.
        Unmet => "unmet",
        /// The chooser says that a goal in words is reached.
        Ended => "ended",
        /// A limit on steps, time or tokens was reached.
        Limit => "limit",
        /// No board was in sight, where only board moves may be made.
        NoBoard => "no_board",
        /// The board kept moving.
        NeverSettled => "never_settled",
        /// The board has no swap that has not been turned down.
        NoSwap => "no_swap",
        /// Step after step led nowhere.
        NoProgress => "no_progress",
        /// The model or the callback gives no usable answer.
        NoAnswer => "no_answer",
        /// The app left the foreground, and could not be kept there.
        LeftApp => "left_app",
        /// The app crashed.
        Crashed => "crashed",
        /// The screen answers no input.
        Frozen => "frozen",
        /// The screen stays black.
        Black => "black",
        /// The screen or the target of a script's step did not come.
        NotFound => "not_found",
        /// A script's check was worked out, and does not hold.
        CheckFailed => "check_failed",
        /// A value that a script checks could not be read, so the check has no verdict.
        Unreadable => "unreadable",
        /// The host ended it.
        Interrupted => "interrupted",
        /// The device, a model or the disk failed, so the run could not go on.
        Error => "error",
    }
}

impl Stop {
    /// Whether the test could not be run, which is not the same as failing it.
    pub fn could_not_run(self) -> bool {
        matches!(self, Self::Unmet | Self::Unreadable | Self::Error)
    }
}

impl Summary {
    /// Counts an event in.
    pub fn add(&mut self, event: &Event) {
        match event {
            Event::Step(step) => {
                let is_swap = step.chosen().is_some_and(|chosen| matches!(chosen.deed, crate::Deed::Swap { .. }));
                self.steps += 1;
                self.swaps += usize::from(is_swap && !step.actions.is_empty());
                self.accepted += usize::from(step.effect == crate::Effect::Accepted);
                self.asked += usize::from(step.usage.calls > 0);
                self.usage += step.usage;
                self.time += step.time;
            }
            Event::MissionEnd(end) => self.missions.push(end.clone()),
            Event::End(summary) => self.clone_from(summary),
            Event::Run(_) | Event::Mission { .. } | Event::Goal(_) | Event::Note { .. } => {}
            Event::Script(_) | Event::Task(_) | Event::Control(_) => {}
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.stop {
            None => write!(f, "unfinished")?,
            Some(_) => write!(f, "{}: {}", if self.passed { "passed" } else { "failed" }, self.reason)?,
        }
        write!(f, "; {} steps, {} of {} swaps accepted", self.steps, self.accepted, self.swaps)?;
        match self.usage.calls {
            0 => Ok(()),
            calls => write!(f, "; {calls} model calls on {} steps, {} tokens", self.asked, self.usage.tokens()),
        }
    }
}
