//! A rectangle of cells on the screen.

use crate::shrink::Window;
use crate::{Board, Frame, Lattice, Place, Point, Rect};

/// Lattices this close, in cells, are one lattice.
pub const SAME_PLACE: f32 = 0.12;

/// Smaller cells, in pixels, show nothing.
const MIN_PITCH: f32 = 4.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid {
    pub lattice: Lattice,
    pub rows: usize,
    pub cols: usize,
}

impl Grid {
    /// The grid that divides `rect` evenly.
    pub fn filling(rect: Rect, rows: usize, cols: usize) -> Self {
        let (dx, dy) = (rect.width as f32 / cols as f32, rect.height as f32 / rows as f32);
        Self { lattice: Lattice { x0: rect.x as f32 + dx / 2.0, y0: rect.y as f32 + dy / 2.0, dx, dy }, rows, cols }
    }

    pub fn of(board: &Board) -> Self {
        Self { lattice: board.lattice, rows: board.rows, cols: board.cols }
    }

    /// Whether the middle of each cell is in `frame`, and the cells are large enough to see.
    pub fn lies_in(&self, frame: &Frame<'_>) -> bool {
        let ends = [Place::new(0, 0), Place::new(self.rows - 1, self.cols - 1)];
        self.lattice.dx.min(self.lattice.dy) >= MIN_PITCH
            && ends.iter().all(|&end| frame.bounds().contains(self.lattice.center(end)))
    }

    /// Other cells of the same lattice, from the one at `row` and `col` on.
    pub fn part(&self, row: isize, col: isize, rows: usize, cols: usize) -> Self {
        let Lattice { x0, y0, dx, dy } = self.lattice;
        Self { lattice: Lattice { x0: x0 + col as f32 * dx, y0: y0 + row as f32 * dy, dx, dy }, rows, cols }
    }

    /// The smallest part that holds all of `places`.
    pub fn around(&self, places: impl Iterator<Item = Place>) -> Option<Self> {
        let bounds = places.map(|place| Rect::new(place.col, place.row, 1, 1)).reduce(Rect::union)?;
        Some(self.part(bounds.y as isize, bounds.x as isize, bounds.height, bounds.width))
    }

    /// With one more cell on every side.
    pub fn ringed(&self) -> Self {
        self.part(-1, -1, self.rows + 2, self.cols + 2)
    }

    pub fn on_rim(&self, place: Place) -> bool {
        place.row == 0 || place.col == 0 || place.row == self.rows - 1 || place.col == self.cols - 1
    }

    /// Every place, row after row.
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        Place::all(self.rows, self.cols)
    }

    /// The indices of every three cells in a row or a column.
    pub fn lines(&self) -> impl Iterator<Item = [usize; 3]> {
        self.places().flat_map(|place| {
            let steps = [(place.col + 2 < self.cols).then_some(1), (place.row + 2 < self.rows).then_some(self.cols)];
            let first = self.index(place);
            steps.into_iter().flatten().map(move |step| [first, first + step, first + 2 * step])
        })
    }

    pub fn index(&self, place: Place) -> usize {
        place.row * self.cols + place.col
    }

    /// The cell that covers `point`.
    pub fn place_at(&self, point: Point) -> Option<Place> {
        self.lattice.place_at(point, self.rows, self.cols)
    }

    /// Whether each column of `other` is a column of this grid to within `slack` cells, and the same for rows.
    pub fn holds_along(&self, other: &Self, slack: f32) -> [bool; 2] {
        let ends = [Place::new(0, 0), Place::new(other.rows - 1, other.cols - 1)];
        let [first, last] = ends.map(|place| self.lattice.locate(other.lattice.center(place)));
        [(0, self.cols, other.cols), (1, self.rows, other.rows)].map(|(axis, own, count)| {
            let (start, span) = (first[axis].round(), (count - 1) as f32);
            let on_lattice = (first[axis] - start).abs() < slack && (last[axis] - start - span).abs() < slack;
            on_lattice && start >= 0.0 && start + span < own as f32
        })
    }

    /// Whether every cell of `other` is also a cell of this grid.
    pub fn holds(&self, other: &Self) -> bool {
        self.holds_along(other, SAME_PLACE) == [true; 2]
    }

    /// The part of the frame that the cells cover.
    pub fn window(&self) -> Window {
        let Lattice { x0, y0, dx, dy } = self.lattice;
        Window { x: x0 - dx / 2.0, y: y0 - dy / 2.0, width: dx * self.cols as f32, height: dy * self.rows as f32 }
    }
}
