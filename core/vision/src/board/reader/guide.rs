//! Steers the search by the hints and by where a board last stood, and decides which reading to take.

use super::examples::Examples;
use super::eye::Eye;
use super::grid::Grid;
use super::reading::Reading;
use super::roster::Roster;
use super::taught::Taught;
use super::{Hints, search};
use crate::board::Kind;
use crate::{Frame, Rect, Result};

/// The belief at which a reading is taken for a board.
const BELIEVED: f32 = 0.5;
/// The same where the caller has described the board.
const EXPECTED: f32 = 0.2;

/// Hints that have been checked, with their pictures reduced to what is compared.
#[derive(Debug, Default)]
pub struct Guide {
    pub region: Option<Rect>,
    size: Option<(usize, usize)>,
    pub examples: Examples,
    pub taught: Taught,
    /// By kind: those of the examples, and then those that were only taught.
    pub names: Vec<String>,
}

impl Guide {
    pub fn new(hints: &Hints) -> Result<Self> {
        hints.check()?;
        let examples = Examples::new(&hints.examples)?;
        let mut names = examples.names.clone();
        let taught = Taught::new(&hints.taught, &mut names)?;
        Ok(Self { region: hints.region, size: hints.size, examples, taught, names })
    }

    /// A roster that knows the named kinds alone.
    pub fn roster(&self) -> Roster {
        Roster::new((0..self.names.len() as Kind).map(|kind| match self.taught.look_of(kind) {
            Some(look) => (look, true),
            None => (self.examples.look_of(kind).unwrap_or_default(), false),
        }))
    }

    /// The reading of the board alone. `frame` is the region of one with these `bounds`, and `known` is where a board
    /// last stood.
    pub fn find(&self, eye: &mut Eye, frame: &Frame<'_>, bounds: Rect, known: Option<Grid>) -> Option<Reading> {
        let bar = if self.size.is_some() || !self.examples.names.is_empty() { EXPECTED } else { BELIEVED };
        let believed = |reading: &Reading| reading.belief >= bar;
        let accept = |reading: Reading| self.cut_to_size(reading.board().filter(|_| believed(&reading))?, &reading);
        let taught = &self.taught;
        let as_taught = |eye: &mut Eye, (grid, bounded): (Grid, bool)| {
            let reading = search::examine(eye, frame, grid, taught).filter(Reading::is_as_taught)?;
            accept(if bounded { reading.on(grid) } else { reading })
        };
        let placed = taught.grids(bounds, self.region.unwrap_or(bounds));
        let found = placed.into_iter().filter(|(grid, _)| grid.lies_in(frame)).find_map(|spot| as_taught(eye, spot));
        let found = found.or_else(|| {
            let found = search::search(eye, frame, taught, accept);
            // The finder may have missed the board, or an island of it.
            let unread = |grid: &Grid| found.as_ref().is_none_or(|it| !it.is_as_taught() || !it.grid.holds(grid));
            let other = taught.find_pieces(frame, bounds).filter(unread).and_then(|grid| as_taught(eye, (grid, false)));
            other.into_iter().chain(found).max_by_key(Reading::copies)
        });
        let found = found.or_else(|| {
            let ((rows, cols), _) = self.size.zip(self.region)?;
            let board = Grid::filling(frame.bounds(), rows, cols);
            let reading = Reading::of(eye, frame, board, taught);
            (believed(&reading) || self.examples.fill(frame, &board)).then(|| reading.on(board))
        });
        let Some(known) = known else { return found };
        let found = match found {
            Some(found) if !known.holds(&found.grid) || found.cells.len() == known.rows * known.cols => found,
            // In mid-cascade the finder may see a part of the board, or none of it.
            part => search::examine(eye, frame, known, taught).and_then(accept).or(part)?,
        };
        Some(if known.holds(&found.grid) { found.on(known) } else { found })
    }

    fn cut_to_size(&self, board: Grid, reading: &Reading) -> Option<Reading> {
        let Some((rows, cols)) = self.size else { return Some(reading.on(board)) };
        // A stray row of icons may have been taken in, but a board that is smaller or much larger is another board.
        let spare = Grid { rows: board.rows.checked_sub(rows)? + 1, cols: board.cols.checked_sub(cols)? + 1, ..board };
        if spare.rows.max(spare.cols) > 3 {
            return None;
        }
        let parts = spare.places().map(|at| reading.on(board.part(at.row as isize, at.col as isize, rows, cols)));
        parts.max_by_key(|part| part.occupied().count() + part.cells.iter().filter(|cell| cell.movable()).count())
    }
}
