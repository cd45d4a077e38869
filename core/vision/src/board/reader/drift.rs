//! Tells a board that has moved from pieces that are falling, which drag the fitted lattice along with them.

use super::grid::{Grid, SAME_PLACE};
use super::reading::Reading;
use crate::Cell;

/// Two reads of a still picture give the same lattice to within this, in cells.
const STILL: f32 = 0.01;
/// Reads after which a new place is believed, although idle animation keeps shaking it.
const MAX_DOUBTS: u32 = 20;

/// A new place for the board that is not yet believed.
#[derive(Debug, Default)]
pub struct Drift {
    latest: Option<Grid>,
    doubts: u32,
}

impl Drift {
    /// Whether `reading` may be no more than `known` with its pieces in motion: it has slid or grown along one axis
    /// alone, has cells that cannot be read, and has not yet been seen to stay there.
    pub fn doubts(&mut self, known: &Grid, reading: &Reading) -> bool {
        let found = &reading.grid;
        let [columns, rows] = known.holds_along(found, SAME_PLACE);
        let stayed = self.latest.replace(*found).is_some_and(|latest| latest.holds_along(found, STILL) == [true; 2]);
        let doubted = columns != rows && !reading.cells.iter().all(Cell::sure) && !stayed && self.doubts < MAX_DOUBTS;
        self.doubts = if doubted { self.doubts + 1 } else { 0 };
        doubted
    }
}
