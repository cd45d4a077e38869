//! What came of replaying a script.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tapsight_vision::{Point, Rect};

/// A replay's part of a [`crate::Summary`]. Steps are the script's, counted from 1.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Replayed {
    /// How many steps the script has.
    pub steps: usize,
    /// How many were done. Where that is fewer, the replay stopped at the next.
    pub done: usize,
    /// How many pop-ups were dismissed.
    pub dismissed: usize,
    /// Each step that was not as recorded, and was done all the same.
    pub healed: Vec<Heal>,
    /// The latest reading of each name. One that could not be read is null.
    pub values: BTreeMap<String, serde_json::Value>,
    /// Each check, in order.
    pub checks: Vec<Check>,
}

/// A step whose screen or target was found in another way than it was recorded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Heal {
    /// Its place among the script's steps, or among its pop-ups.
    pub step: usize,
    /// Whether it is a pop-up.
    pub popup: bool,
    /// Its name.
    pub name: String,
    /// What found it.
    pub by: Healer,
    /// The frame's file in the run's folder.
    pub frame: String,
    /// Where its target was, if it has one.
    #[serde(rename = "box")]
    pub rect: Option<Rect>,
    /// Where that was pressed.
    pub at: Option<Point>,
}

words! {
    /// What can find a target again, in the order in which they are tried.
    Healer {
        /// Its picture.
        Patch => "patch",
        /// Its caption, or its name in the game.
        Text => "text",
        /// Something that looks much like it.
        Embedding => "embedding",
        /// A model picked it among the marks.
        Model => "model",
    }
}

/// One check of a script.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    /// The step that has it.
    pub step: usize,
    /// As the script spells it.
    pub check: String,
    /// Whether it held, or `None` where a value in it could not be read.
    pub passed: Option<bool>,
    /// What it came to, or what could not be read.
    pub found: String,
}
