//! Finds a board with no memory of one. The finder proposes grids, and the proof of one is that it can be read.
//!
//! Every loop here is bounded, so a screen with no board costs a few reads at most.

use super::eye::{Eye, Survey};
use super::grid::Grid;
use super::lattice::{self, Patch};
use super::net::Sight;
use super::reading::{MIN_SIDE, Reading};
use super::taught::Taught;
use super::{deal, opinion};
use crate::{Frame, Place, Rect};

/// The first picture has the area of a square of this side. Most boards have cells of 12 to 60 pixels in it.
const FIRST_SIDE: f32 = 272.0;
/// The smallest cells that are sought, in frame pixels.
const MIN_CELL: f32 = 16.0;
/// The smallest cells that the finder notices, in pixels of its picture.
const NOTICED_PITCH: f32 = 3.5;
/// A second picture, for frames that could hide a board from the first, has at most this side.
const SECOND_SIDE: f32 = 640.0;
/// A last picture has this side. In it, the pattern on a large piece no longer passes for a lattice of small ones.
const COARSE_SIDE: f32 = 176.0;
/// Cells smaller than this in the finder's picture are looked at again, at `CLOSE_PITCH`.
const CLEAR_PITCH: f32 = 10.0;
const CLOSE_PITCH: f32 = 16.0;
/// Cells of surroundings in that closer look, since a patch of tiny cells has vague bounds.
const CLOSE_MARGIN: f32 = 4.0;
/// A picture's longer side is at most this many times `FIRST_SIDE`, whatever the frame's shape.
const MAX_STRETCH: f32 = 3.0;
/// Patches tried in one picture.
const MAX_PATCHES: usize = 3;
/// A patch that stands for fewer cells is noise.
const MIN_PATCH_CELLS: f32 = 3.0;
/// Looks at one grid, while it grows or slides into place.
const MAX_LOOKS: usize = 3;
/// The same for a game that has been taught, of which the finder may see a small part.
const MAX_TAUGHT_LOOKS: usize = 5;
/// The most rows or columns that are looked at: the largest board, a slip of the finder, and the ring.
pub const MAX_SIDE: usize = 24;
/// A grid that is further off than this, in cells, is looked at again.
const SLIP: f32 = 0.09;
/// Pixels are compared with those of taught boards, and bear less.
const TAUGHT_SLIP: f32 = 0.05;
/// Below this belief a grid is not worth another look.
const HOPELESS: f32 = 0.02;
/// A hand drags a grid to within this, in cells. Past it the network is likelier to be wrong than the person.
const HAND: f32 = 0.3;

/// The first reading that `accept` takes.
pub fn search(
    eye: &mut Eye,
    frame: &Frame<'_>,
    taught: &Taught,
    accept: impl Fn(Reading) -> Option<Reading>,
) -> Option<Reading> {
    let region = Some(frame.bounds()).filter(|region| region.width.min(region.height) >= MIN_SIDE)?;
    let step_for = |side: f32| {
        ((region.area() as f32).sqrt() / side).max(region.width.max(region.height) as f32 / (side * MAX_STRETCH))
    };
    let first = step_for(FIRST_SIDE);
    let second =
        (first * NOTICED_PITCH > MIN_CELL).then(|| (MIN_CELL / NOTICED_PITCH / 1.4).max(step_for(SECOND_SIDE)));
    let passes = [(Some(first), MAX_PATCHES), (second, MAX_PATCHES), (Some(step_for(COARSE_SIDE)), 1)];
    let mut refused: Vec<Grid> = Vec::new();
    for (step, tries) in passes {
        let Some(step) = step else { continue };
        let survey = eye.survey(frame, region, step);
        let mut patches = lattice::patches(&survey);
        for _ in 0..tries {
            let Some(grid) = propose(eye, frame, &survey, &mut patches) else { continue };
            if refused.iter().any(|it| it.holds(&grid) && grid.holds(it)) {
                continue;
            }
            if let Some(reading) = examine(eye, frame, grid, taught).and_then(&accept) {
                return Some(reading);
            }
            refused.push(grid);
        }
    }
    None
}

/// The grid of the largest of `patches`, which is taken out.
fn propose(eye: &mut Eye, frame: &Frame<'_>, survey: &Survey, patches: &mut Vec<Patch>) -> Option<Grid> {
    let main = take_largest(patches)?;
    let Some(close) = closer(eye, frame, survey, &main) else { return lattice::fit(survey, main, patches) };
    let mut patches = lattice::patches(&close);
    lattice::fit(&close, take_largest(&mut patches)?, &mut patches)
}

fn take_largest(patches: &mut Vec<Patch>) -> Option<Patch> {
    (patches.first()?.cells >= MIN_PATCH_CELLS).then(|| patches.remove(0))
}

/// A second survey around `patch`, where its cells were too small for the first to place them.
fn closer(eye: &mut Eye, frame: &Frame<'_>, survey: &Survey, patch: &Patch) -> Option<Survey> {
    let pitch = patch.pitch[0].min(patch.pitch[1]);
    if pitch >= CLEAR_PITCH * survey.step[0] {
        return None;
    }
    let (margin, bounds) = ((CLOSE_MARGIN * pitch) as usize, patch.bounds);
    let (x, y) = (bounds.x.saturating_sub(margin), bounds.y.saturating_sub(margin));
    let rect = Rect::new(x, y, bounds.right() + margin - x, bounds.bottom() + margin - y).intersect(survey.rect)?;
    let step = (pitch / CLOSE_PITCH).max(rect.width.max(rect.height) as f32 / (MAX_SIDE as f32 * CLOSE_PITCH));
    Some(eye.survey(frame, rect, step))
}

/// Reads `board` and the ring around it, and again if the board proves to lie a little off or to reach further.
pub fn examine(eye: &mut Eye, frame: &Frame<'_>, mut board: Grid, taught: &Taught) -> Option<Reading> {
    let mut latest = None;
    let (looks, most_slip) = if taught.is_empty() { (MAX_LOOKS, SLIP) } else { (MAX_TAUGHT_LOOKS, TAUGHT_SLIP) };
    for _ in 0..looks {
        let grid = board.ringed();
        if grid.rows.max(grid.cols) > MAX_SIDE {
            break;
        }
        let sights = opinion::form(eye, frame, &grid, taught);
        let (centred, slip) = centred(&grid, &sights);
        let reading = latest.insert(Reading::new(centred, &sights, &eye.mosaic(&grid)));
        let reaches_out = reading.occupied().any(|place| grid.on_rim(place));
        match reading.board() {
            Some(found) if reading.belief >= HOPELESS && (reaches_out || slip > most_slip) => board = found,
            _ => break,
        }
    }
    latest
}

/// A grid that was `dragged` by hand, moved onto the pieces.
pub fn snapped(eye: &mut Eye, frame: &Frame<'_>, dragged: Grid, taught: &Taught) -> Grid {
    let ringed = (0..MAX_LOOKS).fold(dragged.ringed(), |grid, _| {
        let sights = opinion::form(eye, frame, &grid, taught);
        let pieces: f32 = sights.iter().map(|sight| sight.odds.piece).sum();
        if pieces < deal::MIN_PIECES as f32 { grid } else { centred(&grid, &sights).0 }
    });
    let board = ringed.part(1, 1, dragged.rows, dragged.cols);
    if dragged.holds_along(&board, HAND) == [true; 2] { board } else { dragged }
}

/// `grid` moved onto the centres of the pieces by least squares, and how far its furthest cell went, in cells.
fn centred(grid: &Grid, sights: &[Sight]) -> (Grid, f32) {
    let [(x, dx, slip_x), (y, dy, slip_y)] = [0, 1].map(|axis| {
        let along = |place: Place| [place.col, place.row][axis] as f32;
        let mean = |of: &dyn Fn(f32, f32) -> f32| {
            let terms = grid
                .places()
                .zip(sights)
                .map(|(place, sight)| (sight.odds.piece, of(along(place), sight.offset[axis])));
            let (weight, sum) =
                terms.fold((1e-3, 0.0), |(total, sum), (weight, term)| (total + weight, sum + weight * term));
            sum / weight
        };
        let (middle, shift) = (mean(&|at, _| at), mean(&|_, offset| offset));
        let spread = mean(&|at, _| (at - middle).powi(2)).max(1.0);
        let stretch = mean(&|at, offset| (at - middle) * offset) / spread;
        // Cells spread evenly reach the root of 3 times as far as their standard deviation.
        (shift - stretch * middle, 1.0 + stretch, shift.abs() + stretch.abs() * (3.0 * spread).sqrt())
    });
    let mut moved = *grid;
    let lattice = &mut moved.lattice;
    (lattice.x0, lattice.dx) = (lattice.x0 + x * lattice.dx, lattice.dx * dx);
    (lattice.y0, lattice.dy) = (lattice.y0 + y * lattice.dy, lattice.dy * dy);
    (moved, slip_x.max(slip_y))
}
