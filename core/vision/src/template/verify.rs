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
const SIZE_REACH: f32 = 1.12;
/// The rough pass has cells of this share of the scan's: coarse enough to see the way, fine enough to reject.
const ROUGH_CELL: f32 = 0.7;
/// Each further pass has cells of this share of the one before.
const NEXT_CELL: f32 = 0.45;
/// A rough pass is skipped unless its cells are this much larger than the final ones.
const WORTHWHILE: f32 = 1.3;
/// How far alignment may promise to fall short of a perfect correlation: this, plus this share of the tolerance.
const HOPE: (f32, f32) = (0.035, 0.12);
/// A picture that is too fine for the scan looks poor in the rough passes too, so it gets this many times the hope.
const STAND_IN_HOPE: f32 = 3.0;
/// Alignment starts this share of the way to the least size.
const START_SMALL: f32 = 0.15;
/// Steps, in cells, at which the rough and the fine pass stop.
const SETTLED: (f32, f32) = (0.1, 0.06);
/// The fine pass starts on whole pixels where they are this near. Any further, and it may be the wrong ones.
const SNAP: f32 = 0.35;
/// With fewer pixels than this alignment is unsure, so an unscaled copy on whole pixels is scored as well.
const FEW_PIXELS: usize = 256;
/// With fewer than this it may fail outright, so every such copy next to the seed is scored.
const TOO_FEW_PIXELS: usize = 64;
/// The share of a box that may hang over the frame's edge.
const OVERHANG: f32 = 0.1;

/// An aligned and scored place.
#[derive(Debug, Clone, Copy)]
pub struct Found {
    pub pose: Pose,
    /// Whether alignment stopped by itself, and not for want of room or time.
    pub rested: bool,
    pub verdict: Verdict,
}

/// A place to look at closely.
#[derive(Clone, Copy)]
pub struct Seed {
    pub leash: Leash,
    /// Pixels in a cell of the scan.
    pub cell: f32,
    /// Whether scale 1 is among those that are searched.
    may_be_native: bool,
}

impl Seed {
    pub fn new(model: &Model, rung: &Rung, spot: Spot, span: Span) -> Self {
        let cell = (1 << rung.level) as f32;
        let middle = |first: u32, count: usize| (first as f32 + count as f32 / 2.0) * cell;
        let start = model.pose(middle(spot.x, rung.size.0), middle(spot.y, rung.size.1), rung.scale);
        let spread = rung.spread * SIZE_REACH;
        let sizes = ((span.0 / rung.scale).clamp(1.0 / spread, 1.0), (span.1 / rung.scale).clamp(1.0, spread));
        Self {
            leash: Leash { start, reach: REACH * cell, sizes },
            cell,
            may_be_native: (span.0..=span.1).contains(&1.0),
        }
    }

    fn native(&self, model: &Model, pose: Pose) -> Option<Pose> {
        model.native(pose).filter(|_| self.may_be_native)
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
    let mut best = aligned(sampler, frame, model, seed, slack);
    let mut try_native = |near: Pose, best: &mut Option<Found>| {
        let Some(pose) = seed.native(model, near).filter(|&pose| best.is_none_or(|best| best.pose != pose)) else {
            return;
        };
        let view = model.view(1.0);
        sampler.sample(frame, pose, view.size, Filter::Bell);
        let verdict = score::judge(view, &mut sampler.planes, model.mode);
        if best.is_none_or(|best| verdict.score() > best.verdict.score()) {
            *best = Some(Found { pose, rested: false, verdict });
        }
    };
    let (start, pixels) = (seed.leash.start, model.picture.width() * model.picture.height());
    if let Some(found) = best.filter(|_| pixels < FEW_PIXELS) {
        try_native(found.pose, &mut best);
    }
    if pixels < TOO_FEW_PIXELS {
        for (right, down) in [(-0.4, -0.4), (0.4, -0.4), (-0.4, 0.4), (0.4, 0.4)] {
            try_native(Pose { x: start.x + right, y: start.y + down, ..start }, &mut best);
        }
    }
    best.filter(|best| best.pose.shared(Pose::covering(frame)) >= (1.0 - OVERHANG) * best.pose.area())
}

fn aligned(sampler: &mut Sampler, frame: &Frame, model: &Model, seed: &Seed, slack: f32) -> Option<Found> {
    let finest = |pose: Pose| model.finest_cell(model.scale(pose));
    let mut pose = seed.leash.start;
    let slack = if model.stand_in.is_some() { slack * STAND_IN_HOPE } else { slack };
    let hope = (HOPE.0 + HOPE.1 * score::tolerance(model.view(finest(pose)))) * slack;
    // A box that is too large takes in what lies around the template, which can hold it there. So start small.
    let shrunk = seed.leash.sizes.0.powf(START_SMALL);
    (pose.width, pose.height) = (pose.width * shrunk, pose.height * shrunk);
    let mut rough = seed.cell * ROUGH_CELL / model.scale(pose);
    while rough > WORTHWHILE * finest(pose) {
        pose = align(sampler, frame, model.view(rough), pose, &seed.leash, Patience { settled: SETTLED.0, hope })?.0;
        rough *= NEXT_CELL;
    }
    let near = |native: &Pose| (native.x - pose.x).abs().max((native.y - pose.y).abs()) < SNAP;
    let start = seed.native(model, pose).filter(near).unwrap_or(pose);
    let view = model.view(finest(start));
    let (pose, rested) = align(sampler, frame, view, start, &seed.leash, Patience { settled: SETTLED.1, hope })?;
    Some(Found { pose, rested, verdict: score::judge(view, &mut sampler.planes, model.mode) })
}
