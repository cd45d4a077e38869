//! `controls` in `pack.yaml`: how scripts may press keys, and how they walk.

use serde::{Deserialize, Serialize};

use super::{Area, Named};

/// How a game is steered.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Controls {
    /// The keys and chords that scripts may press, besides those of `walk` and Escape. With none, any plain key.
    pub keys: Vec<String>,
    /// What keys do, for a model. `roam` tries each of `keys` that is not told of here.
    pub about: Named<String>,
    /// The keys that walk up, left, down and right. With none, the arrows or else W, A, S and D.
    pub walk: Option<[String; 4]>,
    /// A virtual joystick, to walk with in place of keys.
    pub joystick: Option<Joystick>,
    /// The template of whoever walks. With none, it is told by how the screen moves.
    pub hero: Option<String>,
    /// How near the hero's middle must come to a target's, in widths of the hero. With none, until they touch.
    pub reach: Option<f32>,
}

/// Where a virtual joystick is. It takes one of `template` and `area`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Joystick {
    /// It is this template.
    pub template: Option<String>,
    /// It fills this part of the screen.
    pub area: Option<Area>,
}
