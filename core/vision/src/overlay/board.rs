//! A read board and its swaps, drawn over the frame that it was read from.

use super::{Brush, Canvas, Color, Segment, TINT, sides};
use crate::solver::Swap;
use crate::{Board, Cell, Content, Frame, Image, Place, Point, Rect};

/// Sizes as parts of a cell, so that the pieces stay visible at any pitch.
const GRID_WIDTH: f32 = 0.016;
const BADGE_TEXT: f32 = 0.15;
const BADGE_OFFSET: f32 = 0.33;
const ARROW_WIDTH: f32 = 0.045;
const BEST_ARROW_WIDTH: f32 = 0.09;
/// Smaller capitals cannot be read.
const MIN_TEXT: f32 = 5.0;
/// An arrow leaves out this part of the way at each end, so that arrows from one cell stay apart.
const ARROW_INSET: f32 = 0.22;
const GRID_OPACITY: u8 = 170;

/// `frame` with the board's grid, its kinds and `swaps` drawn on. The first swap stands out, so pass
/// one swap to show a choice, or none for the board alone.
pub fn board(frame: &Frame<'_>, board: &Board, swaps: &[Swap]) -> Image {
    Canvas::draw(frame, |canvas| canvas.board(board).swaps(board, swaps))
}

impl Canvas {
    /// Draws each cell but the holes, with a badge that bears its [`Cell::letter`]. Obstacles and locked
    /// pieces are greyed, and unsure cells are red.
    pub fn board(&mut self, board: &Board) -> &mut Self {
        let cells: Vec<_> = board.places().filter(|&place| board[place].content != Content::Hole).collect();
        let (grid, width) = (borders(board, &cells), (pitch(board) * GRID_WIDTH).max(1.0));
        self.trace(&grid, width * 2.5, Brush(Color::INK, TINT)).trace(&grid, width, Brush(Color::WHITE, GRID_OPACITY));
        for place in cells {
            let cell = &board[place];
            let (text, color) = badge(cell);
            if !cell.movable() {
                let [first, last] = [-0.5, 0.5].map(|part| offset(board, place, part, part));
                let (x, y) = (first.x as usize, first.y as usize);
                self.tint(
                    Rect::new(x, y, (last.x as usize).saturating_sub(x), (last.y as usize).saturating_sub(y)),
                    color,
                );
            }
            let corner = offset(board, place, -BADGE_OFFSET, -BADGE_OFFSET);
            self.plate(&text, (pitch(board) * BADGE_TEXT).max(MIN_TEXT), color, |width, height| {
                Point::new(corner.x + (width - height) / 2.0, corner.y)
            });
        }
        self
    }

    /// Draws an arrow for each swap. The first is green, and so are the cells that it clears.
    pub fn swaps(&mut self, board: &Board, swaps: &[Swap]) -> &mut Self {
        let Some((best, others)) = swaps.split_first() else { return self };
        let cleared = borders(board, &best.cleared.places());
        self.edged(&cleared, (pitch(board) * ARROW_WIDTH).max(1.0), Color::GREEN);
        for swap in others {
            let (from, to) = (swap.start.toward(swap.end, ARROW_INSET), swap.end.toward(swap.start, ARROW_INSET));
            self.sized_arrow(from, to, (pitch(board) * ARROW_WIDTH).max(1.0), Color::WHITE);
        }
        self.sized_arrow(best.start, best.end, (pitch(board) * BEST_ARROW_WIDTH).max(2.0), Color::GREEN)
    }
}

fn badge(cell: &Cell) -> (String, Color) {
    let letter = cell.letter();
    match cell.content {
        _ if !cell.sure() => ("?".into(), Color::RED),
        Content::Unknown | Content::Hole => (letter.into(), Color::RED),
        Content::Obstacle => (letter.into(), Color::GRAY),
        Content::Locked => (format!("[{letter}]"), Color::GRAY),
        Content::Piece | Content::Bonus => {
            (letter.into(), cell.kind.map_or(Color::WHITE, |kind| Color::nth(kind.into())))
        }
    }
}

fn pitch(board: &Board) -> f32 {
    board.lattice.dx.min(board.lattice.dy)
}

/// The point that lies `right` and `down` parts of a cell from a cell's centre.
fn offset(board: &Board, place: Place, right: f32, down: f32) -> Point {
    let center = board.center(place);
    Point::new(center.x + right * board.lattice.dx, center.y + down * board.lattice.dy)
}

/// The sides of some cells. A side that two of them share is there once.
fn borders(board: &Board, places: &[Place]) -> Vec<Segment> {
    let mut lines = Vec::new();
    for &place in places {
        let [top, left, bottom, right] = sides(offset(board, place, -0.5, -0.5), offset(board, place, 0.5, 0.5));
        let lacks = |down, across| !places.contains(&Place::new(place.row + down, place.col + across));
        lines.extend([top, left].into_iter().chain(lacks(1, 0).then_some(bottom)).chain(lacks(0, 1).then_some(right)));
    }
    lines
}
