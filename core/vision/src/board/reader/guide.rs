//! Steers the search by the hints and by where a board last stood, and decides which reading to take.

use super::examples::Examples;
use super::eye::Eye;
use super::grid::Grid;
use super::reading::Reading;
use super::{Hints, opinion, search};
use crate::{Frame, PixelFormat, Rect, Result};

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
}

impl Guide {
    pub fn new(hints: &Hints) -> Result<Self> {
        hints.check()?;
        Ok(Self { region: hints.region, size: hints.size, examples: Examples::new(&hints.examples)? })
    }

    /// The reading of the board alone. `frame` is already cut to the region, and `known` is where a board last stood.
    pub fn find(&self, eye: &mut Eye, frame: &Frame<'_>, known: Option<Grid>) -> Option<Reading> {
        let bar = if self.size.is_some() || !self.examples.names.is_empty() { EXPECTED } else { BELIEVED };
        // Without colour, kinds that differ by hue alone look the same, and a standing line is the sign of it.
        let gray = frame.format() == PixelFormat::Gray;
        let believed = |reading: &Reading| reading.belief >= bar && !(gray && reading.lined > 0);
        let accept = |reading: Reading| self.cut_to_size(reading.board().filter(|_| believed(&reading))?, &reading);
        let found = search::search(eye, frame, accept);
        let found = found.or_else(|| {
            let ((rows, cols), _) = self.size.zip(self.region)?;
            let board = Grid::filling(frame.bounds(), rows, cols);
            let reading = Reading::new(board.ringed(), &opinion::form(eye, frame, &board.ringed()));
            (believed(&reading) || self.examples.fill(frame, &board)).then(|| reading.on(board))
        });
        let Some(known) = known else { return found };
        let found = match found {
            Some(found) if !known.holds(&found.grid) || found.cells.len() == known.rows * known.cols => found,
            // In mid-cascade the finder may see a part of the board, or none of it.
            part => search::examine(eye, frame, known).and_then(accept).or(part)?,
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
