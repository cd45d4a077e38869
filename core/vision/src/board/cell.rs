//! What one cell of a board holds.

use serde::{Deserialize, Serialize};

/// Pieces of one kind match each other. The numbers mean nothing beyond one board, or one layout of a reader.
pub type Kind = u8;

/// The least confidence at which a cell takes part in swaps and lines: more likely right than wrong.
pub const SURE: f32 = 0.5;

/// The sort of thing in a cell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    /// No part of the board, or empty.
    #[default]
    Hole,
    /// A plain piece.
    Piece,
    /// A powered piece. With no kind it is a special, such as a colour bomb.
    Bonus,
    /// A piece that cannot move, such as a roped one. It may have a kind.
    Locked,
    /// Something that neither moves nor matches, such as a crate.
    Obstacle,
    /// Something that could not be told.
    Unknown,
}

impl Content {
    /// The word for it in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hole => "hole",
            Self::Piece => "piece",
            Self::Bonus => "bonus",
            Self::Locked => "locked",
            Self::Obstacle => "obstacle",
            Self::Unknown => "unknown",
        }
    }
}

/// One cell of a board.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cell {
    /// The sort of thing that it holds.
    pub content: Content,
    /// Which pieces it matches, where that is known.
    #[serde(default)]
    pub kind: Option<Kind>,
    /// From 0 to 1. Below [`SURE`] the cell takes part in no swap and no line.
    #[serde(default = "certain")]
    pub confidence: f32,
}

const fn certain() -> f32 {
    1.0
}

impl Cell {
    /// A certain hole.
    pub const HOLE: Self = Self::new(Content::Hole, None);
    /// A certain obstacle.
    pub const OBSTACLE: Self = Self::new(Content::Obstacle, None);
    /// A cell of which nothing is known.
    pub const UNKNOWN: Self = Self { content: Content::Unknown, kind: None, confidence: 0.0 };

    /// A cell that is certain, as a game would supply it.
    pub const fn new(content: Content, kind: Option<Kind>) -> Self {
        Self { content, kind, confidence: certain() }
    }

    /// A certain plain piece.
    pub const fn piece(kind: Kind) -> Self {
        Self::new(Content::Piece, Some(kind))
    }

    /// Whether the reading is good enough to act on.
    #[inline]
    pub fn sure(&self) -> bool {
        self.confidence >= SURE
    }

    /// Whether it surely holds something that a swap can move.
    #[inline]
    pub fn movable(&self) -> bool {
        matches!(self.content, Content::Piece | Content::Bonus) && self.sure()
    }
}

impl Default for Cell {
    fn default() -> Self {
        Self::HOLE
    }
}
