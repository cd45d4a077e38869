//! `missions/NAME.yaml`: one goal, and how code knows that it is reached.

use serde::{Deserialize, Serialize};

use super::Condition;

/// One goal, and how code knows that it is reached.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Mission {
    /// What to do, in a sentence.
    #[serde(default)]
    #[cfg_attr(test, schemars(!default))]
    pub goal: String,
    /// What must hold at the start. Where it does not, the mission could not run.
    #[serde(default)]
    pub requires: Option<Condition>,
    /// What to do first, in order, with no model. After these, the agent chooses for itself.
    #[serde(default)]
    pub steps: Vec<Step>,
    /// It passes once its steps are done and this holds. With none, it passes when its steps are done.
    #[serde(default)]
    pub success: Option<Condition>,
    /// It fails as soon as this holds.
    #[serde(default)]
    pub failure: Option<Condition>,
    /// Templates or texts to tap whenever they are in view, the earlier first.
    #[serde(default)]
    pub prefer: Vec<String>,
    /// The capabilities whose skills a model is given.
    #[serde(default)]
    pub capabilities: Vec<String>,
    /// The guards that are lifted, by name.
    #[serde(default)]
    pub allow: Vec<String>,
    /// When it gives up.
    #[serde(default)]
    pub limits: Limits,
}

impl Mission {
    /// Whether a step or a condition of it is a script.
    pub fn has_scripts(&self) -> bool {
        let is_scripted = |step: &Step| match step {
            Step::WaitFor(condition) => condition.has_script(),
            step => matches!(step, Step::Script(_)),
        };
        let mut conditions = [&self.requires, &self.success, &self.failure].into_iter().flatten();
        conditions.any(Condition::has_script) || self.steps.iter().any(is_scripted)
    }
}

/// One thing to do. A step waits until what it names is in view, and guards apply to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Tap this template.
    Tap(String),
    /// Tap what says this, or the game's element of this name.
    TapText(String),
    /// Make this gesture of the pack.
    Gesture(String),
    /// Press this key or chord.
    Key(String),
    /// Type this.
    Type(String),
    /// Wait until this holds.
    WaitFor(Box<Condition>),
    /// Run this script of `scripts/`. The mission fails if it stops with an error or returns false.
    Script(String),
    /// Go back: Android's back button, or Escape.
    Back,
}

/// When a mission gives up.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// The most actions.
    pub steps: u32,
    /// The most seconds.
    pub seconds: u32,
    /// The most seconds that one of its `steps` waits.
    pub wait: u32,
    /// The most tokens of a model.
    pub tokens: Option<u64>,
}

impl Default for Limits {
    /// Several times what a level takes.
    fn default() -> Self {
        Self { steps: 300, seconds: 1800, wait: 20, tokens: None }
    }
}
