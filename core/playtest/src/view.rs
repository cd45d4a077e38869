//! What a player sends, what a player may see, and what only the operator may.
//!
//! [`View`] is the allow-list: a reply is made of its fields and of fixed sentences, and of nothing else.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tapsight::Outcome;

/// The ways to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Choose,
    Say,
    Move,
    Talk,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Choose, Self::Say, Self::Move, Self::Talk];

    pub fn name(self) -> &'static str {
        ["choose", "say", "move", "talk"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name.trim()))
    }
}

/// One move. A part that its kind does not use is empty.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub target: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
}

impl Move {
    /// The move in words, on the view that it was made from.
    pub fn label(&self, view: &View) -> String {
        match view.position(&self.target).filter(|_| self.kind == Kind::Choose) {
            Some(at) => view.candidates[at].label.clone(),
            None => self.to_string(),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind.name())?;
        [&self.target, &self.text]
            .into_iter()
            .filter(|part| !part.is_empty())
            .try_for_each(|part| write!(f, " {part:?}"))
    }
}

/// How the game stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Playing,
    Won,
    Lost,
    /// It ended in good order, and was not won.
    Over,
    /// It crashed, hung or flooded.
    Stopped,
}

impl From<Option<Outcome>> for Status {
    fn from(outcome: Option<Outcome>) -> Self {
        match outcome {
            Some(Outcome::Won) => Self::Won,
            Some(Outcome::Lost) => Self::Lost,
            None => Self::Playing,
        }
    }
}

/// Something that can be chosen. Its id is its place in the list, because a game's own ids give things away.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed {
    pub id: String,
    pub label: String,
}

/// All that a player may know of the game at one moment.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    pub status: Status,
    pub text: String,
    pub candidates: Vec<Listed>,
    /// The kinds of move that the game takes.
    pub kinds: Vec<Kind>,
    /// Where `move` can go and whom `talk` can reach, where the game says.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exits: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub people: Vec<String>,
    /// What the game has just put in the notebook.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// How many candidates a guard removed or the list had no room for.
    #[serde(skip_serializing_if = "is_zero")]
    pub unlisted: usize,
    /// What the last move was seen to do to a screen.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub effect: String,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl View {
    pub fn list(labels: impl IntoIterator<Item = String>) -> Vec<Listed> {
        labels.into_iter().zip(1_u32..).map(|(label, id)| Listed { id: id.to_string(), label }).collect()
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.candidates.iter().position(|candidate| candidate.id == id)
    }

    /// Whether both show the same, however each came about.
    pub fn looks_like(&self, other: &Self) -> bool {
        (self.status, &self.text, &self.candidates) == (other.status, &other.text, &other.candidates)
    }
}

/// A view as it is sent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shown {
    pub revision: u64,
    /// How many moves stand.
    pub moves: usize,
    #[serde(flatten)]
    pub view: View,
}

/// What the operator's log holds beside a view.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    /// What to call this place in a summary.
    pub place: String,
    /// Equal for views that are the same place in the same state. One that is new is progress.
    pub scene: String,
    pub not_understood: bool,
    /// Why the game stopped.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub trouble: String,
    /// Whatever else the game said.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub private: Value,
}

/// What a back end makes of a move.
#[derive(Debug, Clone, Default)]
pub struct Turn {
    pub view: View,
    pub detail: Detail,
    /// The marked frame, as a JPEG.
    pub picture: Option<Vec<u8>>,
}

impl Turn {
    /// A game's last words are often a stack trace, so a player gets none of them.
    pub fn stopped(trouble: String, private: Value) -> Self {
        let view = View { status: Status::Stopped, text: "The game has stopped.".into(), ..View::default() };
        Self { view, detail: Detail { trouble, private, ..Detail::default() }, picture: None }
    }
}

/// Why a call did nothing. Its message is fixed at compile time, so it cannot hold anything of the game's.
#[derive(Debug, Clone)]
pub struct Refusal {
    pub code: &'static str,
    pub message: &'static str,
    /// For the operator alone.
    pub why: String,
}

impl Refusal {
    pub const GUARDED: &str = "guarded";

    pub fn new(code: &'static str, message: &'static str) -> Self {
        Self { code, message, why: String::new() }
    }

    pub fn guarded(why: String) -> Self {
        Self { why, ..Self::new(Self::GUARDED, "That is not allowed in this play-test. Try something else.") }
    }
}
