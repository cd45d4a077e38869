//! Reads a board from pixels. So far this is the interface alone: it finds no board.

use super::{Board, Place};
use crate::{Frame, Image, Rect, Result};

/// The board in a frame of any match-3 game, or `None` where there is none.
pub fn read_board(frame: &Frame<'_>) -> Option<Board> {
    BoardReader::new().read(frame).cloned()
}

/// What the caller knows about a game. Each part is optional.
#[derive(Debug, Clone, Default)]
pub struct Hints {
    /// The part of the frame that holds the board.
    pub region: Option<Rect>,
    /// The board's rows and columns.
    pub size: Option<(usize, usize)>,
    /// A name and a picture for each kind of piece.
    pub examples: Vec<(String, Image)>,
}

/// Reads frame after frame of one game, and keeps its geometry and kind ids stable.
#[derive(Debug, Default)]
pub struct BoardReader {
    board: Option<Board>,
    layout: u32,
}

impl BoardReader {
    /// A reader that knows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A reader that is told something about the game.
    pub fn with_hints(_hints: Hints) -> Result<Self> {
        Ok(Self::default())
    }

    /// The board in the next frame. While it tracks a board, this allocates nothing.
    pub fn read(&mut self, _frame: &Frame<'_>) -> Option<&Board> {
        self.board.as_ref()
    }

    /// Whether the last few reads agree, idle sparkle and hints aside. The reader knows no clock.
    pub fn settled(&self) -> bool {
        self.board.is_some()
    }

    /// Goes up when a new layout is noticed. Kind ids are stable within one layout.
    pub fn layout(&self) -> u32 {
        self.layout
    }

    /// Teaches the reader that the game refused to swap `a` and `b` on the board `before`.
    pub fn refused(&mut self, _before: &Board, _a: Place, _b: Place) {}

    /// Forgets all but the hints.
    pub fn reset(&mut self) {
        self.board = None;
    }
}
