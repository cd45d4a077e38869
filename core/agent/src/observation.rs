//! What perception tells the agent. Decisions read nothing else, so the same observations give the same run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tapsight_pack::Sight;
use tapsight_protocol::Outcome;
use tapsight_vision::text::TextLine;
use tapsight_vision::{Board, Mark, Marks, Place, Rect};

/// How closely to look at a frame. Each holds what those before it do, and costs more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    /// Whether the screen moves.
    Glance,
    /// The board.
    Board,
    /// A [`Scene`] without marks, which is enough between two swaps.
    Counters,
    /// A whole [`Scene`].
    Marks,
}

/// What perception made of one frame.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Observation {
    /// The frame's width and height.
    pub size: (usize, usize),
    /// What the screen as a whole is doing.
    pub motion: Motion,
    /// The board, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<Board>,
    /// Whether the last few frames agree on it.
    pub settled: bool,
    /// Kinds can be compared between observations of one layout.
    pub layout: u32,
    /// How the board is lit.
    pub light: Light,
    /// What a closer look found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene: Option<Scene>,
    /// How the game ended, where the host knows that it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// The errors that the game has logged since the last observation.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
    /// What the agent's probe found, if it had one.
    #[serde(skip_serializing_if = "serde_json::Value::is_null")]
    pub finding: serde_json::Value,
}

/// How a board is lit. Games dim it behind a dialog, and all but one swap of it in a tutorial.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Light {
    /// How far the brightest part of a typical piece falls short of white, from 0 to 255.
    pub shade: u8,
    /// The few pieces that stand out on a dim board.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lit: Vec<Place>,
    /// The board is dim, and something bright lies over part of it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub covered: bool,
}

/// What a screen as a whole is doing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Motion {
    /// It is moving.
    Moving,
    /// It has come to rest, apart from what never stops.
    #[default]
    Calm,
    /// It has not changed since the last input.
    Unmoved,
    /// Nothing at all has changed, long after some input.
    Frozen,
    /// It is black.
    Black,
}

/// What a close look at a frame found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scene {
    /// The name under which the host would store the frame.
    pub frame: String,
    /// Equal for frames that show the same screen.
    pub screen_id: u32,
    /// What the pack makes of it.
    pub sight: Sight,
    /// `None` where they were not asked for.
    pub marks: Option<Marks>,
    /// Whether text can be read.
    pub reads_text: bool,
    /// The host's named values.
    pub values: BTreeMap<String, serde_json::Value>,
    /// The boxes that differ from the last frame that the agent had kept.
    pub changed: Vec<Rect>,
    /// Whether the contents have slid since that frame.
    pub scrolled: bool,
}

impl Scene {
    /// Its marks, which are none where they were not asked for.
    pub fn marks(&self) -> &[Mark] {
        self.marks.as_ref().map_or(&[], |marks| &marks.marks)
    }

    /// The lines of text that were read.
    pub fn lines(&self) -> &[TextLine] {
        self.marks.as_ref().map_or(&[], |marks| &marks.lines)
    }

    /// The same, or `None` where text was not read, so that a missing word proves nothing.
    pub fn text(&self) -> Option<&[TextLine]> {
        (self.reads_text && self.marks.is_some()).then(|| self.lines())
    }
}
