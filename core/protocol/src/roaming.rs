//! What scripts, and the agents that write them, say about a run.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One run of a script.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScriptRun {
    /// Its file's or its skill's name.
    pub name: String,
    /// Its code.
    pub source: String,
    /// Whether a model wrote it in this run.
    pub written: bool,
    /// The lines that it printed.
    pub output: Vec<String>,
    /// What it returned.
    pub result: serde_json::Value,
    /// What stopped it, or why its task is not done.
    pub error: Option<String>,
    /// The first and the last of its steps. With no step, the first is the greater.
    pub steps: (usize, usize),
    /// The file of the frame after it, if there was a frame.
    pub frame: Option<String>,
}

/// How a task of `roam` went. The scripts since the last task are its own.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TaskEnd {
    /// What was to be done.
    pub task: String,
    /// How that is checked, in words.
    pub check: String,
    /// Whether the check held.
    pub done: bool,
    /// By what it was done, or why it was not.
    pub reason: String,
    /// The name and the file's text of the skill that it gave.
    pub learnt: Option<(String, String)>,
    /// How many steps the run had made by then.
    pub step: usize,
    /// The file of the frame that it was judged on.
    pub frame: String,
}

/// What a key was seen to do.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Control {
    /// The key.
    pub key: String,
    /// What it did, in a few words. Text from the screen is in JSON quotes.
    pub did: String,
    /// The step that pressed it.
    pub step: usize,
    /// The file of the frame after it.
    pub frame: String,
}

impl fmt::Display for ScriptRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.error {
            Some(error) => write!(f, "script {} failed: {error}", self.name),
            None => write!(f, "script {} ran", self.name),
        }
    }
}

impl fmt::Display for TaskEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "task {}: {} ({})", if self.done { "done" } else { "failed" }, self.task, self.reason)
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The key {}: {}", self.key, self.did)
    }
}
