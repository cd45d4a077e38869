//! A board: a lattice on the screen, and what is in each of its cells.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::{Cell, Content, Kind};
use crate::{Error, Point, Rect, Result};

/// The most rows or columns of a supplied board. Real games stay under 20.
pub const MAX_SIDE: usize = 64;
/// The most bonuses on a board with no plain piece. More are plain pieces that were typed in lower case.
const MAX_BONUSES_ALONE: usize = 3;

/// Where a board's cells lie in the frame.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lattice {
    /// The x of the centre of the top left cell.
    pub x0: f32,
    /// The y of the centre of the top left cell.
    pub y0: f32,
    /// Pixels from one column to the next.
    pub dx: f32,
    /// Pixels from one row to the next.
    pub dy: f32,
}

impl Lattice {
    /// For a board that has no picture: a cell's centre is `(col, row)`.
    pub const UNIT: Self = Self { x0: 0.0, y0: 0.0, dx: 1.0, dy: 1.0 };

    /// The centre of a cell.
    #[inline]
    pub fn center(&self, place: Place) -> Point {
        Point::new(self.x0 + place.col as f32 * self.dx, self.y0 + place.row as f32 * self.dy)
    }

    /// The column and row of a point, with fractions. Whole numbers are the centres of cells.
    pub(crate) fn locate(&self, point: Point) -> [f32; 2] {
        [(point.x - self.x0) / self.dx, (point.y - self.y0) / self.dy]
    }

    /// The cell that covers `point`, among the first `rows` and `cols`.
    pub(crate) fn place_at(&self, point: Point, rows: usize, cols: usize) -> Option<Place> {
        let [col, row] = self.locate(point).map(|at| (at + 0.5).floor());
        let inside = (0.0..rows as f32).contains(&row) && (0.0..cols as f32).contains(&col);
        inside.then(|| Place::new(row as usize, col as usize))
    }
}

impl Default for Lattice {
    fn default() -> Self {
        Self::UNIT
    }
}

/// A cell's position on its board, from the top left. In JSON it is `[row, col]`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(usize, usize)", into = "(usize, usize)")]
pub struct Place {
    /// Rows from the top.
    pub row: usize,
    /// Columns from the left.
    pub col: usize,
}

impl Place {
    /// The place at `row` and `col`.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// Every place of so many rows and columns, row after row.
    pub(crate) fn all(rows: usize, cols: usize) -> impl Iterator<Item = Self> {
        (0..rows).flat_map(move |row| (0..cols).map(move |col| Self { row, col }))
    }

    /// Whether the two cells share a side.
    pub const fn touches(self, other: Self) -> bool {
        self.row.abs_diff(other.row).saturating_add(self.col.abs_diff(other.col)) == 1
    }
}

impl From<(usize, usize)> for Place {
    fn from((row, col): (usize, usize)) -> Self {
        Self { row, col }
    }
}

impl From<Place> for (usize, usize) {
    fn from(place: Place) -> Self {
        (place.row, place.col)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row, self.col)
    }
}

/// A match-3 board, read from pixels or supplied by the game. It prints as, and parses from, rows of letters:
///
/// | Mark | Cell |
/// |---|---|
/// | `A` to `Z` | a piece of kind 0 to 25 (`+` where its kind has no letter) |
/// | `a` to `z` | a bonus of that kind (`*` where it has none) |
/// | `[A]`, `[?]` | a locked piece, with or without a kind |
/// | `#`, `.`, `?` | an obstacle, a hole, and an unknown or unsure cell |
///
/// Line breaks or `/` divide the rows, and spaces are ignored.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Rows", into = "Rows")]
pub struct Board {
    /// Where the cells lie in the frame.
    pub lattice: Lattice,
    /// How many rows.
    pub rows: usize,
    /// How many columns.
    pub cols: usize,
    /// Row after row: always `rows * cols` of them.
    pub cells: Vec<Cell>,
    /// The names of the first kinds, by kind, where hints or the game gave any.
    pub names: Vec<String>,
}

impl Board {
    /// A board from outside, checked: its size, its lattice and its confidences must make sense.
    pub fn new(lattice: Lattice, rows: usize, cols: usize, cells: Vec<Cell>) -> Result<Self> {
        let bad = |cause: String| Err(Error::BadBoard(cause));
        if !(1..=MAX_SIDE).contains(&rows) || !(1..=MAX_SIDE).contains(&cols) {
            return bad(format!("it has {rows} rows and {cols} columns, and each must be 1 to {MAX_SIDE}"));
        }
        if cells.len() != rows * cols {
            return bad(format!("{rows} rows of {cols} take {} cells, but there are {}", rows * cols, cells.len()));
        }
        let Lattice { x0, y0, dx, dy } = lattice;
        if ![x0, y0, dx, dy].iter().all(|value| value.is_finite()) || dx <= 0.0 || dy <= 0.0 {
            return bad(format!("its lattice ({x0}, {y0}, {dx}, {dy}) needs a finite origin and a positive pitch"));
        }
        let board = Self { lattice, rows, cols, cells, names: Vec::new() };
        match board.places().find(|&place| !(0.0..=1.0).contains(&board[place].confidence)) {
            Some(place) => bad(format!("the confidence of {place} is {}, not 0 to 1", board[place].confidence)),
            None => Ok(board),
        }
    }

    /// Like [`Board::new`], from a list of rows that must be equally long.
    pub fn from_rows(lattice: Lattice, rows: Vec<Vec<Cell>>) -> Result<Self> {
        let cols = rows.first().map_or(0, Vec::len);
        if let Some((index, row)) = rows.iter().enumerate().find(|(_, row)| row.len() != cols) {
            return Err(Error::BadBoard(format!("row {index} has {} cells, but row 0 has {cols}", row.len())));
        }
        let count = |content| rows.iter().flatten().filter(|cell| cell.content == content).count();
        if count(Content::Piece) == 0 && count(Content::Bonus) > MAX_BONUSES_ALONE {
            return Err(Error::BadBoard("every piece is a bonus: in letters, plain pieces are capitals".into()));
        }
        Self::new(lattice, rows.len(), cols, rows.concat())
    }

    /// Makes this a board of holes with a new shape, in the memory that it already has. Names stay.
    pub fn reset(&mut self, lattice: Lattice, rows: usize, cols: usize) {
        (self.lattice, self.rows, self.cols) = (lattice, rows, cols);
        self.cells.clear();
        self.cells.resize(rows * cols, Cell::HOLE);
    }

    /// The cell at `place`, if the board has one there.
    #[inline]
    pub fn get(&self, place: Place) -> Option<&Cell> {
        (place.row < self.rows && place.col < self.cols).then(|| &self[place])
    }

    /// Refuses two places from outside that are not neighbouring cells of this board.
    pub fn check_swap(&self, a: Place, b: Place) -> Result<()> {
        if self.get(a).is_some() && self.get(b).is_some() && a.touches(b) {
            return Ok(());
        }
        Err(Error::BadInput(format!("{a} and {b} are not neighbours on a board of {}x{}", self.rows, self.cols)))
    }

    /// The cells of one row.
    #[inline]
    pub fn row(&self, row: usize) -> &[Cell] {
        &self.cells[row * self.cols..][..self.cols]
    }

    /// Every place, row after row.
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        Place::all(self.rows, self.cols)
    }

    /// The centre of a cell in the frame.
    #[inline]
    pub fn center(&self, place: Place) -> Point {
        self.lattice.center(place)
    }

    /// The cell that covers `point`, if any does.
    pub fn place_at(&self, point: Point) -> Option<Place> {
        self.lattice.place_at(point, self.rows, self.cols)
    }

    /// The box around all cells, cut off at the frame's top and left.
    pub fn bounds(&self) -> Rect {
        let span = |first: f32, pitch: f32, count: usize| {
            let start = first - pitch / 2.0;
            let (start, end) = (start.round() as usize, (start + pitch * count as f32).round() as usize);
            (start, end.saturating_sub(start))
        };
        let Lattice { x0, y0, dx, dy } = self.lattice;
        let ((x, width), (y, height)) = (span(x0, dx, self.cols), span(y0, dy, self.rows));
        Rect { x, y, width, height }
    }

    /// The name of a kind, if it has one.
    pub fn name(&self, kind: Kind) -> Option<&str> {
        self.names.get(usize::from(kind)).map(String::as_str)
    }

    #[inline]
    fn offset(&self, place: Place) -> usize {
        assert!(place.col < self.cols, "{place} is outside the board");
        place.row * self.cols + place.col
    }
}

/// By hand, so that `clone_from` reuses the memory.
impl Clone for Board {
    fn clone(&self) -> Self {
        Self { cells: self.cells.clone(), names: self.names.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.lattice, self.rows, self.cols) = (source.lattice, source.rows, source.cols);
        self.cells.clone_from(&source.cells);
        self.names.clone_from(&source.names);
    }
}

impl Index<Place> for Board {
    type Output = Cell;

    #[inline]
    fn index(&self, place: Place) -> &Cell {
        &self.cells[self.offset(place)]
    }
}

impl IndexMut<Place> for Board {
    #[inline]
    fn index_mut(&mut self, place: Place) -> &mut Cell {
        let offset = self.offset(place);
        &mut self.cells[offset]
    }
}

/// A board in JSON, where `cells[row][col]` reads as it does in Python.
#[derive(Serialize, Deserialize)]
struct Rows {
    #[serde(default)]
    lattice: Lattice,
    cells: Vec<Vec<Cell>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    names: Vec<String>,
}

impl From<Board> for Rows {
    fn from(board: Board) -> Self {
        let cells = (0..board.rows).map(|row| board.row(row).to_vec()).collect();
        Self { lattice: board.lattice, cells, names: board.names }
    }
}

impl TryFrom<Rows> for Board {
    type Error = Error;

    fn try_from(rows: Rows) -> Result<Self> {
        Ok(Self { names: rows.names, ..Self::from_rows(rows.lattice, rows.cells)? })
    }
}
