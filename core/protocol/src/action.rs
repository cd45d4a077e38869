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
    /// Press, move in a straight line, and release.
    Drag {
        /// Where the press is.
        from: Point,
        /// Where the release is.
        to: Point,
    },
    /// Move the pointer without pressing. A touch screen has no pointer, and does nothing.
    Hover {
        /// Where to.
        at: Point,
    },
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tap { at } => write!(f, "tap {at}"),
            Self::Drag { from, to } => write!(f, "drag {from} to {to}"),
            Self::Hover { at } => write!(f, "hover {at}"),
        }
    }
}
