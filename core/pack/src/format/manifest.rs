//! `pack.yaml`: what can be seen in the game, and what may be done to it.

use serde::{Deserialize, Serialize};
use tapsight_vision::{Rect, Rules};

use super::{Condition, Controls, Named};

/// What tapsight knows about one game.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// The version of the pack format: 1.
    #[serde(default)]
    #[cfg_attr(test, schemars(!default))]
    pub version: u32,
    /// The game's name.
    #[serde(default)]
    pub name: String,
    /// The app's package, command or URL.
    #[serde(default)]
    pub app: Option<String>,
    /// The width and height of the screenshots that the templates were cut from.
    #[serde(default)]
    pub cut_from: Option<[u32; 2]>,
    /// How each screen is recognised. The first that holds wins, so pop-ups come first.
    #[serde(default)]
    pub screens: Named<Condition>,
    /// What the pictures in `templates/` are for. One that is not listed is a sign.
    #[serde(default)]
    pub templates: Named<TemplateSpec>,
    /// The game's match-3 board.
    #[serde(default)]
    pub board: BoardSpec,
    /// The numbers to read. The one called `moves` is the moves that are left.
    #[serde(default)]
    pub counters: Named<Counter>,
    /// What can be done besides tapping what is seen.
    #[serde(default)]
    pub gestures: Named<Gesture>,
    /// How scripts press keys and walk.
    #[serde(default)]
    pub controls: Controls,
    /// What must not be tapped. The name of a built-in guard adds to that guard.
    #[serde(default)]
    pub guards: Named<GuardSpec>,
    /// An error that the game logs does not fail a mission where it holds one of these texts.
    #[serde(default)]
    pub allow_errors: Vec<String>,
}

/// What one template is for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TemplateSpec {
    /// What the agent does with it.
    pub role: Role,
    /// The screens on which it counts. With none, all.
    pub screens: Vec<String>,
    /// The least score of a hit, from 0 to 1, in place of the default.
    pub threshold: Option<f32>,
}

/// What the agent does with a template.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Only looked at, unless a mission names it.
    #[default]
    Sign,
    /// May be tapped.
    Button,
    /// Leads on toward the game's goal: Play, Next, Retry.
    Progress,
    /// A level that is open and not yet cleared.
    Level,
    /// Closes an offer, an ad or a dialog.
    Close,
    /// Goes back.
    Back,
    /// A tutorial's prompt, which a tap moves on.
    Tutorial,
    /// A tutorial's hand or arrow, which points at what to do.
    Pointer,
    /// A padlock. What it lies on is not tapped.
    Lock,
    /// Never tapped, whatever a mission allows.
    Forbidden,
}

/// The game's match-3 board. The pictures in `pieces/` name its pieces.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct BoardSpec {
    /// The screens that have a board. With none, any may.
    pub screens: Vec<String>,
    /// How the game departs from plain match-3.
    #[cfg_attr(test, schemars(with = "crate::schemas::Rules"))]
    pub rules: Rules,
    /// Its rows and columns, where every level has the same.
    pub size: Option<[usize; 2]>,
    /// The part of the screen that holds it.
    pub area: Option<Area>,
    /// The part of the screen that shows the level's goals.
    pub goals: Option<Area>,
}

/// A part of the screen: left, top, width and height, in percent.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Area(pub [f32; 4]);

impl Area {
    /// Its pixels in a frame with these bounds.
    pub fn within(self, bounds: Rect) -> Rect {
        let [left, top, width, height] = self.0;
        let pixels = |percent: f32, side: usize| ((percent / 100.0 * side as f32).round() as usize).min(side);
        let (x, y) = (pixels(left, bounds.width), pixels(top, bounds.height));
        let (right, bottom) = (pixels(left + width, bounds.width), pixels(top + height, bounds.height));
        Rect::new(x, y, right.saturating_sub(x), bottom.saturating_sub(y))
    }
}

/// Where a number is. It takes one of `template`, `label` and `area`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Counter {
    /// It is beside this template.
    pub template: Option<String>,
    /// It is in or beside one of these texts.
    pub label: Vec<String>,
    /// Which side of the template or label it is on. With none, the nearest number counts.
    pub side: Option<Side>,
    /// It is in this part of the screen.
    pub area: Option<Area>,
    /// The screens that show it. With none, any may.
    pub screens: Vec<String>,
}

/// A side of something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// To its left.
    Left,
    /// To its right.
    Right,
    /// Over it.
    Above,
    /// Under it.
    Below,
}

/// Something that can be done besides tapping what is seen. It takes one of `key`, `swipe`, `drag` and `hold`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Gesture {
    /// What it does, for a model.
    pub about: String,
    /// The screens on which it is offered. With none, all.
    pub screens: Vec<String>,
    /// Press this key or chord, as in `enter` or `ctrl+s`.
    pub key: Option<String>,
    /// Swipe across the middle of the screen.
    pub swipe: Option<Swipe>,
    /// Drag the first template onto the second. The second may be `board`, for a booster.
    pub drag: Option<[String; 2]>,
    /// Press and hold this template.
    pub hold: Option<String>,
}

impl Gesture {
    /// As the end of a `drag`: a cell of the board.
    pub const BOARD: &str = "board";
}

/// The way in which the finger moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Swipe {
    /// Toward the top.
    Up,
    /// Toward the bottom.
    Down,
    /// Toward the left.
    Left,
    /// Toward the right.
    Right,
}

/// What one guard keeps the agent from tapping.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct GuardSpec {
    /// Whatever says one of these, and the confirming side of a dialog that does.
    pub text: Vec<String>,
    /// These templates, and whatever they lie on.
    pub templates: Vec<String>,
    /// Everything on these screens but the ways out.
    pub screens: Vec<String>,
}
