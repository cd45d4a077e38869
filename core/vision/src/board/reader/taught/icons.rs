//! Keeps the icons of a level's goals, which are pictures of its pieces, off a taught board.

use super::super::deal::MIN_PIECES;
use super::super::grid::Grid;
use super::super::net::Sight;
use crate::{Place, Rect};

/// A close copy is within this many times the median gap of the board's copies, plus `LEAST_GAP`, which is 7 levels. An
/// icon has another size, lies off the lattice, or has a number on it.
const SPREAD: f32 = 3.0;
const LEAST_GAP: f32 = 50.0;
const HOLE: [f32; 7] = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];

pub struct Evidence {
    /// From the cell to the taught one that it is a copy of, unless that is a hole.
    pub gap: Option<f32>,
    /// Whether the network may be wrong that it holds a piece.
    pub doubted: bool,
}

/// Makes holes of the doubted pieces that lie beyond the last row or column with a close copy in it, unless they fill a
/// whole line, as pieces on a new ground may.
pub fn drop_icons(grid: &Grid, sights: &mut [Sight], evidence: &[Evidence]) {
    let mut gaps: Vec<f32> = evidence.iter().filter_map(|cell| cell.gap).collect();
    if gaps.len() < MIN_PIECES {
        return;
    }
    gaps.sort_by(f32::total_cmp);
    let reach = SPREAD * gaps[gaps.len() / 2] + LEAST_GAP;
    let close = grid.places().filter(|&place| evidence[grid.index(place)].gap.is_some_and(|gap| gap < reach));
    let Some(inner) = close.map(|place| Rect::new(place.col, place.row, 1, 1)).reduce(Rect::union) else { return };
    let pieces: Vec<Place> = grid.places().filter(|&place| sights[grid.index(place)].odds.movable() >= 0.5).collect();
    for place in pieces.iter().filter(|&&place| evidence[grid.index(place)].doubted) {
        let in_row = pieces.iter().filter(|other| other.row == place.row).count();
        let in_col = pieces.iter().filter(|other| other.col == place.col).count();
        if !(inner.y..inner.bottom()).contains(&place.row) && in_row < inner.width
            || !(inner.x..inner.right()).contains(&place.col) && in_col < inner.height
        {
            sights[grid.index(*place)].odds = HOLE.into();
        }
    }
}
