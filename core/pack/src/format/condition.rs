//! What must be true of a screen. One form serves screens, missions and steps.

use serde::{Deserialize, Serialize};

use super::Named;

/// Every key that is given must hold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Condition {
    /// The screen is one of these.
    pub screen: Vec<String>,
    /// Each of these templates is in view.
    pub template: Vec<String>,
    /// Each of these texts is in view. Case, spacing and punctuation do not count.
    pub text: Vec<String>,
    /// The frame shows the same screen as this picture in `screens/`.
    pub picture: Option<String>,
    /// Whether a board is in view.
    pub board: Option<bool>,
    /// What each of these counters must read.
    pub counter: Named<Bounds>,
    /// Each of these screens has been seen since the mission began.
    pub visited: Vec<String>,
    /// A model answers yes to both questions.
    pub ask: Option<Ask>,
    /// This script of `scripts/` returns true. It may look, and not act.
    pub script: Option<String>,
    /// At least one of these holds.
    pub any: Vec<Condition>,
    /// Each of these holds.
    pub all: Vec<Condition>,
    /// This does not hold.
    pub not: Option<Box<Condition>>,
}

/// What a number must be. Every key that is given must hold.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Bounds {
    /// Exactly this.
    pub is: Option<i64>,
    /// This or more.
    pub at_least: Option<i64>,
    /// This or less.
    pub at_most: Option<i64>,
}

impl Bounds {
    /// Whether `value` is within them.
    pub fn contain(self, value: i64) -> bool {
        self.is.is_none_or(|is| value == is)
            && self.at_least.is_none_or(|least| value >= least)
            && self.at_most.is_none_or(|most| value <= most)
    }
}

/// Two yes-or-no questions. A model that is asked only about the whole screen says yes too easily.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Ask {
    /// About the whole screen, as in "Is this the result of a level?"
    #[serde(default)]
    #[cfg_attr(test, schemars(!default))]
    pub whole: String,
    /// About the detail that decides, as in "Are all three stars filled?"
    #[serde(default)]
    #[cfg_attr(test, schemars(!default))]
    pub detail: String,
}
