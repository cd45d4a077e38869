//! Steadies the cell network where it is in doubt: by a second look in a mirror, and by making exact copies agree.

use super::eye::Eye;
use super::grid::Grid;
use super::net::{Odds, Sight};
use super::signature::{self, EXACT_COPY};
use super::taught::Taught;
use crate::Frame;

/// Probabilities of "movable" between these leave a cell in doubt.
const DOUBT: std::ops::Range<f32> = 0.15..0.85;

/// What each cell of `grid` holds.
pub fn form(eye: &mut Eye, frame: &Frame<'_>, grid: &Grid, taught: &Taught) -> Vec<Sight> {
    let mut sights = unaided(eye, frame, grid);
    taught.advise(frame, grid, &mut sights);
    sights
}

fn unaided(eye: &mut Eye, frame: &Frame<'_>, grid: &Grid) -> Vec<Sight> {
    let mut sights = eye.see(frame, grid);
    if !sights.iter().any(|sight| DOUBT.contains(&sight.odds.movable())) {
        return sights;
    }
    for (sight, mirrored) in sights.iter_mut().zip(eye.see_mirrored(frame, grid)) {
        sight.odds = Odds::mean([sight.odds, mirrored.odds].into_iter());
        sight.board = sight.board.midpoint(mirrored.board);
    }
    // A flat piece can be a copy of bare ground, so holes keep out of it.
    let mosaic = eye.mosaic(grid);
    let signatures = signature::averaged(&mosaic.picture, &mosaic.grid);
    let mut left: Vec<usize> = (0..sights.len()).filter(|&index| sights[index].odds.hole < 0.5).collect();
    while let Some(&first) = left.first() {
        let copies: Vec<usize> =
            left.extract_if(.., |index| signatures[*index].distance(&signatures[first]) < EXACT_COPY).collect();
        let odds = Odds::mean(copies.iter().map(|&index| sights[index].odds));
        copies.iter().for_each(|&index| sights[index].odds = odds);
    }
    sights
}
