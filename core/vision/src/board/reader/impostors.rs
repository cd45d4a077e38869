//! Pictures that the cell network takes for a playable board, although their pixels show that they are none.

use super::mosaic::Mosaic;
use super::net::CELL_SIDE;
use crate::{Cell, Content, Place};

/// A dialog outshines the pieces behind its veil by this factor at least. Pieces in play have a highlight or a
/// colour near full brightness, which nothing can outshine by so much.
const VEIL: f32 = 1.35;
/// The least cells that a dialog hides.
const DIALOG_CELLS: usize = 4;
/// Colours within this many levels are the same.
const SAME_COLOUR: u8 = 6;
/// A border between two colours lies this many levels outside both, in some channel.
const BORDER: u8 = 12;
/// The least pairs of neighbours, of either sort, that show how a game draws its borders.
const MIN_PAIRS: usize = 6;

/// Whether the pieces are dimmed, and something bright lies in their midst. The network reads that as holes.
pub fn is_behind_dialog(mosaic: &Mosaic<'_>, cells: &[Cell]) -> bool {
    let those = |test: fn(&Cell) -> bool| mosaic.grid.places().zip(cells).filter(move |it| test(it.1)).map(|it| it.0);
    let pieces: Vec<Place> = those(Cell::movable).collect();
    let amid_pieces = |gap: &Place| {
        let in_row = || pieces.iter().filter(|at| at.row == gap.row);
        let in_col = || pieces.iter().filter(|at| at.col == gap.col);
        in_row().any(|at| at.col < gap.col) && in_row().any(|at| at.col > gap.col)
            || in_col().any(|at| at.row < gap.row) && in_col().any(|at| at.row > gap.row)
    };
    let gaps: Vec<Place> =
        those(|cell| matches!(cell.content, Content::Hole | Content::Unknown)).filter(amid_pieces).collect();
    if gaps.len() < DIALOG_CELLS {
        return false;
    }
    let peak = |&place: &Place| mosaic.middle(mosaic.grid.index(place)).flatten().fold(0, u8::max);
    let mut peaks: Vec<u8> = pieces.iter().map(peak).collect();
    // Not the very brightest, since the dialog laps over some pieces.
    let bright = VEIL * f32::from(*peaks.select_nth_unstable(pieces.len() * 3 / 5).1);
    gaps.iter().filter(|gap| f32::from(peak(gap)) > bright).count() >= DIALOG_CELLS
}

/// Whether neighbours of one colour run together, while a border parts those of two. That is how a game shows regions
/// that are flooded or tapped away as one.
pub fn shows_regions(mosaic: &Mosaic<'_>, cells: &[Cell]) -> bool {
    let (grid, mut alike, mut unlike) = (mosaic.grid, Vec::new(), Vec::new());
    let filled = |place: Place| !grid.on_rim(place) && cells[grid.index(place)].content != Content::Hole;
    for place in grid.places().filter(|&place| filled(place)) {
        for (down, right) in [(0, 1), (1, 0)] {
            if !filled(Place::new(place.row + down, place.col + right)) {
                continue;
            }
            // From the middle of one cell to that of the next.
            let along = |step: usize| mosaic.pixel(place, CELL_SIDE / 2 + step * right, CELL_SIDE / 2 + step * down);
            let (from, to) = (along(0), along(CELL_SIDE));
            let outside = |step: usize| {
                let channels = along(step).into_iter().zip(from.into_iter().zip(to));
                channels.map(|(level, (a, b))| level.abs_diff(level.clamp(a.min(b), a.max(b)))).fold(0, u8::max)
            };
            if from.iter().zip(to).all(|(a, b)| a.abs_diff(b) <= SAME_COLOUR) {
                alike.push((1..CELL_SIDE).all(|step| outside(step) <= SAME_COLOUR));
            } else {
                unlike.push((1..CELL_SIDE).any(|step| outside(step) >= BORDER));
            }
        }
    }
    let mostly =
        |pairs: &[bool]| pairs.len() >= MIN_PAIRS && 4 * pairs.iter().filter(|&&it| it).count() >= 3 * pairs.len();
    mostly(&alike) && mostly(&unlike)
}

/// Whether no piece has any colour.
pub fn is_gray(mosaic: &Mosaic<'_>, cells: &[Cell]) -> bool {
    let gray = |[red, green, blue]: [u8; 3]| red.abs_diff(green).max(green.abs_diff(blue)) <= SAME_COLOUR / 2;
    (0..cells.len()).filter(|&index| cells[index].movable()).all(|index| mosaic.middle(index).all(gray))
}
