//! What can be done to a screen.

use std::fmt;

use serde::{Deserialize, Serialize};
use tapsight_vision::Point;

/// One gesture, in frame pixels. It is whole: nothing is left pressed after it. The device chooses how long a press
/// lasts, and keeps press and release in different frames of the game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Action {
    /// Press and release.
    Tap {
        /// Where.
        at: Point,
    },
    /// Press, hold still for about a second, and release.
    LongPress {
        /// Where.
        at: Point,
    },
    /// Press, move in a straight line, come to rest, and release.
    Drag {
        /// Where the press is.
        from: Point,
        /// Where the release is.
        to: Point,
    },
    /// Press, and release while still moving fast, so that a list scrolls on by itself.
    Swipe {
        /// Where the press is.
        from: Point,
        /// Where the release is.
        to: Point,
    },
    /// Press, move a little way, hold there, and release, as on a virtual joystick.
    Push {
        /// Where the press is.
        from: Point,
        /// Where it is held.
        to: Point,
        /// For how long, in milliseconds.
        hold_ms: u32,
    },
    /// Move the pointer without pressing. A touch screen has no pointer, and does nothing.
    Hover {
        /// Where to.
        at: Point,
    },
    /// Turn the mouse's wheel. A touch screen refuses it.
    Wheel {
        /// Where the pointer is.
        at: Point,
        /// How far. Positive scrolls toward a list's end.
        notches: i8,
    },
    /// Press keys together, and release them.
    Key {
        /// One key or a chord, as in `enter`, `left`, `a` or `ctrl+s`.
        key: String,
        /// How long they stay down, in milliseconds. With 0, the device chooses.
        #[serde(default)]
        hold_ms: u32,
    },
    /// Type into whatever has the focus.
    Text {
        /// Any Unicode text.
        text: String,
    },
    /// Go back: Android's back button, or Escape.
    Back,
}

impl Action {
    /// Where the pointer starts and ends, for an action that uses it.
    pub fn path(&self) -> Option<(Point, Point)> {
        match *self {
            Self::Tap { at } | Self::LongPress { at } | Self::Hover { at } | Self::Wheel { at, .. } => Some((at, at)),
            Self::Drag { from, to } | Self::Swipe { from, to } | Self::Push { from, to, .. } => Some((from, to)),
            Self::Key { .. } | Self::Text { .. } | Self::Back => None,
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tap { at } => write!(f, "tap {at}"),
            Self::Drag { from, to } => write!(f, "drag {from} to {to}"),
            Self::LongPress { at } => write!(f, "long-press {at}"),
            Self::Swipe { from, to } => write!(f, "swipe {from} to {to}"),
            Self::Push { from, to, .. } => write!(f, "push {from} to {to}"),
            Self::Hover { at } => write!(f, "hover {at}"),
            Self::Wheel { at, notches } => write!(f, "turn the wheel by {notches} at {at}"),
            Self::Key { key, .. } => write!(f, "press {key}"),
            // The text may be a password.
            Self::Text { text } => write!(f, "type {} characters", text.chars().count()),
            Self::Back => write!(f, "go back"),
        }
    }
}
