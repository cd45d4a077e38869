//! What a search reports.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Rect;

/// One occurrence of a template.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// The whole template's box, transparent margins included, cut to the frame or region.
    #[serde(rename = "box")]
    pub rect: Rect,
    /// From 0 to 1, where 1 is a perfect match.
    pub score: f32,
    /// The occurrence's size over the template's.
    pub scale: f32,
}

impl fmt::Display for Hit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} score {:.2} scale {:.2}", self.rect, self.score, self.scale)
    }
}

/// Why a place is no hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It is drawn differently, as with other text on the same button.
    Shape,
    /// The shape is right, but it is greyed, dimmed or recoloured.
    Color,
    /// It would be a hit, but its size is outside the scales that were searched.
    Scale,
}

impl Reason {
    /// `shape`, `color` or `scale`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Shape => "shape",
            Self::Color => "color",
            Self::Scale => "scale",
        }
    }
}

/// The place that came closest to being a hit.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct NearMiss {
    /// Its box, score and scale. The score is below the threshold unless the reason is the scale.
    #[serde(flatten)]
    pub place: Hit,
    /// What failed.
    pub reason: Reason,
}

impl fmt::Display for NearMiss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, wrong {}", self.place, self.reason.name())
    }
}
