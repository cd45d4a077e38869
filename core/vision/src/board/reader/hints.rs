//! What the caller knows about a game, and how it steers the search.

use super::examples::Examples;
use super::eye::Eye;
use super::grid::Grid;
use super::opinion;
use super::reading::Reading;
use super::search::{self, MAX_SIDE};
use crate::{Error, Frame, Image, PixelFormat, Rect, Result};

/// The belief at which a reading is taken for a board.
const BELIEVED: f32 = 0.5;
/// The same where the caller has described the board.
const EXPECTED: f32 = 0.2;
/// The sizes that may be hinted: from the least that is taken for a board, to the most that leaves room for a ring.
const SIDES: std::ops::RangeInclusive<usize> = 4..=MAX_SIDE - 2;
/// Games have a dozen kinds at most, and each may be shown in several states.
const MAX_EXAMPLES: usize = 128;

/// What the caller knows about a game. Each part is optional.
#[derive(Debug, Clone, Default)]
pub struct Hints {
    /// The part of the frame that holds the board. Nothing outside it is looked at.
    pub region: Option<Rect>,
    /// The board's rows and columns. Where no such board is found, a `region` is divided evenly into them.
    pub size: Option<(usize, usize)>,
    /// A name and a picture for each kind of piece: a cell cut from a screenshot, or a sprite with alpha. A name may
    /// come several times. Kinds are numbered in the order in which their names first come.
    pub examples: Vec<(String, Image)>,
}

impl Hints {
    pub(super) fn check(&self) -> Result<()> {
        let bad = |cause: String| Err(Error::BadInput(cause));
        if let Some(region) = self.region.filter(|region| region.is_empty()) {
            return bad(format!("the hinted region {region} is empty"));
        }
        if let Some((rows, cols)) = self.size.filter(|(rows, cols)| !SIDES.contains(rows) || !SIDES.contains(cols)) {
            let (least, most) = (SIDES.start(), SIDES.end());
            return bad(format!(
                "the hinted size is {rows} rows by {cols} columns, and each must be {least} to {most}"
            ));
        }
        if self.examples.len() > MAX_EXAMPLES {
            return bad(format!("{} example pieces are over the limit of {MAX_EXAMPLES}", self.examples.len()));
        }
        Ok(())
    }

    /// The reading of the board alone. `frame` is already cut to the region, and `known` is where a board last stood.
    pub(super) fn find(
        &self,
        eye: &mut Eye,
        frame: &Frame<'_>,
        examples: &Examples,
        known: Option<Grid>,
    ) -> Option<Reading> {
        let bar = if self.size.is_some() || !self.examples.is_empty() { EXPECTED } else { BELIEVED };
        // Without colour, kinds that differ by hue alone look the same, and a standing line is the sign of it.
        let gray = frame.format() == PixelFormat::Gray;
        let believed = |reading: &Reading| reading.belief >= bar && !(gray && reading.lined > 0);
        let accept = |reading: Reading| self.cut_to_size(reading.board().filter(|_| believed(&reading))?, &reading);
        let found = search::search(eye, frame, accept);
        let found = found.or_else(|| {
            let ((rows, cols), _) = self.size.zip(self.region)?;
            let board = Grid::filling(frame.bounds(), rows, cols);
            let reading = Reading::new(board.ringed(), &opinion::form(eye, frame, &board.ringed()));
            (believed(&reading) || examples.fill(frame, &board)).then(|| reading.on(board))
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
