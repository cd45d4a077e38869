//! Takes a seed from the coarse scan to a verdict: aligns it roughly, then finely, then scores it.

use super::align::{Leash, Patience, align};
use super::model::{Model, Span};
use super::rung::Rung;
use super::sample::{Filter, Pose, Sampler};
use super::scan::Spot;
use super::score::{self, Verdict};
use crate::{Frame, Rect};

/// Coarse cells that a seed may move. The scan's peak is within one of the truth.
const REACH: f32 = 1.5;
/// The scan's best rung may be a neighbour of the true one, so the size may leave its rung by this ratio.
const SIZE_REACH: f32 = 1.06;
/// The rough pass has cells of this share of the scan's: coarse enough to see the way, fine enough to reject.
const ROUGH_CELL: f32 = 0.55;
/// A rough pass is skipped unless its cells are this much larger than the final ones.
const WORTHWHILE: f32 = 1.3;
/// What alignment may promise to fall short of a perfect correlation, at the default threshold.
const HOPE: f32 = 0.13;
/// Steps, in cells, at which the rough and the fine pass stop.
const SETTLED: (f32, f32) = (0.12, 0.07);
/// With fewer cells than this alignment is unsure, so an unscaled copy on whole pixels is scored as well.
const FEW_CELLS: f32 = 200.0;
/// The share of a box that may hang over the frame's edge.
const OVERHANG: f32 = 0.1;

/// An aligned and scored place.
#[derive(Debug, Clone, Copy)]
pub struct Found {
    pub pose: Pose,
    pub verdict: Verdict,
}

/// A place to look at closely.
#[derive(Clone, Copy)]
pub struct Seed {
    pub leash: Leash,
    /// Pixels in a cell of the scan.
    pub cell: f32,
}

impl Seed {
    pub fn new(model: &Model, rung: &Rung, spot: Spot, span: Span) -> Self {
        let cell = (1 << rung.level) as f32;
        let middle = |first: u32, count: usize| (first as f32 + count as f32 / 2.0) * cell;
        let start = model.pose(middle(spot.x, rung.size.0), middle(spot.y, rung.size.1), rung.scale);
        let spread = rung.spread * SIZE_REACH;
        let sizes = ((span.0 / rung.scale).clamp(1.0 / spread, 1.0), (span.1 / rung.scale).clamp(1.0, spread));
        Self { leash: Leash { start, reach: REACH * cell, sizes }, cell }
    }

    /// A box around every pixel that [`verify`] can read.
    pub fn footprint(&self) -> Rect {
        let Leash { start, reach, sizes } = self.leash;
        // The filter's faint outer taps reach up to two of its cells past the box, and no cell is wider than the scan's.
        let grown = |length: f32| length * sizes.1 * 1.1 + 2.0 * (reach + 2.0 * self.cell + 4.0);
        Pose { width: grown(start.width), height: grown(start.height), ..start }.rect()
    }
}

/// The verdict on a seed, or `None` where it is nothing like the template.
pub fn verify(sampler: &mut Sampler, frame: &Frame, model: &Model, seed: &Seed, slack: f32) -> Option<Found> {
    let (mut pose, hopeless) = (seed.leash.start, 1.0 - HOPE * slack);
    let rough = seed.cell * ROUGH_CELL / model.scale(pose);
    if rough > WORTHWHILE * model.finest_cell(model.scale(pose)) {
        pose = align(sampler, frame, model.view(rough), pose, &seed.leash, Patience { settled: SETTLED.0, hopeless })?;
    }
    let view = model.view(model.finest_cell(model.scale(pose)));
    let native = |pose: Pose| model.native(pose).filter(|&native| seed.leash.allows(native));
    let start = native(pose).unwrap_or(pose);
    let pose = align(sampler, frame, view, start, &seed.leash, Patience { settled: SETTLED.1, hopeless })?;
    let mut found = Found { pose, verdict: score::judge(view, &mut sampler.planes, model.mode) };
    if let Some(pose) = native(pose).filter(|&native| native != pose && view.cells < FEW_CELLS) {
        sampler.sample(frame, pose, view.size, Filter::Bell);
        let verdict = score::judge(view, &mut sampler.planes, model.mode);
        if verdict.score() > found.verdict.score() {
            found = Found { pose, verdict };
        }
    }
    (found.pose.shared(Pose::covering(frame)) >= (1.0 - OVERHANG) * found.pose.area()).then_some(found)
}
