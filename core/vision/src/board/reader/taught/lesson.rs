//! One board that a person has corrected, as a reader is given it.

use std::sync::Arc;

use super::super::grid::Grid;
use super::super::hints::check_size;
use crate::shrink::Shrinker;
use crate::{Board, Error, Frame, Image, Lattice, Result};

/// Pixels that are kept along a cell's side: twice what the cell network sees, so that resampling again blurs little.
const KEPT_SIDE: usize = 48;

/// A frame's board as a person has said that it is. A reader takes each of its cells for an example.
#[derive(Debug, Clone)]
pub struct TaughtBoard {
    board: Board,
    /// The cells and a ring around them.
    picture: Arc<Image>,
    /// The frame's width and height.
    size: [f32; 2],
    pub(super) placed: bool,
}

impl TaughtBoard {
    /// The most that a reader takes. One teaches a game's pieces, and a few more its later obstacles.
    pub const MOST: usize = 64;

    /// Cells that are unknown, and pieces of no named kind, teach nothing. With `placed`, a reader looks for a board
    /// in this same part of each frame before it searches.
    pub fn new(frame: &Frame<'_>, board: Board, placed: bool) -> Result<Self> {
        let grid = Grid::of(&board);
        check_grid(frame, &grid)?;
        let ringed = grid.ringed();
        let (width, height) = (ringed.cols * KEPT_SIDE, ringed.rows * KEPT_SIDE);
        let picture = Arc::new(Shrinker::new().shrink_window(frame, ringed.window(), width, height).to_image());
        Ok(Self { board, picture, size: [frame.width() as f32, frame.height() as f32], placed })
    }

    /// What was taught.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The picture, and the grid of its cells, ring included.
    pub(super) fn picture(&self) -> (Frame<'_>, Grid) {
        let frame = self.picture.frame();
        (frame, Grid::filling(frame.bounds(), self.board.rows + 2, self.board.cols + 2))
    }

    /// Where the board would be in a frame of this size, if the game keeps its proportions and its middle.
    pub(super) fn grid_in(&self, [width, height]: [f32; 2]) -> Grid {
        let scale = (width / self.size[0]).min(height / self.size[1]);
        let Lattice { x0, y0, dx, dy } = self.board.lattice;
        let x0 = width / 2.0 + (x0 - self.size[0] / 2.0) * scale;
        let y0 = height / 2.0 + (y0 - self.size[1] / 2.0) * scale;
        Grid { lattice: Lattice { x0, y0, dx: dx * scale, dy: dy * scale }, ..Grid::of(&self.board) }
    }
}

/// Refuses a grid of a size that is not read, or with cells outside the frame.
pub fn check_grid(frame: &Frame<'_>, grid: &Grid) -> Result<()> {
    check_size("the grid", grid.rows, grid.cols)?;
    if !grid.lies_in(frame) {
        let (width, height) = (frame.width(), frame.height());
        let cause = format!("the grid's cells must lie in the frame of {width}x{height}, and be 4 pixels or more");
        return Err(Error::BadInput(cause));
    }
    Ok(())
}
