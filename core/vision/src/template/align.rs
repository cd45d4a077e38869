//! Moves and sizes a box until the frame under it fits the template best (robust Gauss-Newton).

use fearless_simd::{dispatch, prelude::*};

use super::lanes::{LANES, load, zero};
use super::sample::{Filter, Planes, Pose, Sampler};
use super::view::View;
use crate::{Frame, cpu};

const MAX_STEPS: usize = 8;
/// Slopes from neighbouring cells understate fine detail, so a full step would overshoot.
const DAMPING: f32 = 0.85;
/// Far from the truth the slopes overstate what a step gains, so steps may be lengthened up to this ratio.
const MAX_BOOST: f32 = 2.0;
/// The first step sees the box at its worst, so it gets this much more hope.
const FIRST_HOPE: f32 = 0.09;
/// A step gains up to this many times what the slopes predict.
const OPTIMISM: f32 = 1.5;
/// A step that would remove less than this share of the error is not taken.
const FUTILE: f32 = 0.015;
/// A box that wants to move fewer cells than this has come to rest.
const AT_REST: f32 = 0.15;
/// The slopes say nothing about places that are further away than this many cells.
const MAX_MOVE: f32 = 1.0;
/// A residual of this many variances halves a cell's say, so that a badge or a new background does not pull the box.
const OUTLIER: f32 = 1.0;
/// How far width and height may scale apart: a rounded size, a breathing sprite or a slightly stretched stream.
const MAX_STRETCH: f32 = 1.06;

/// Where the box may go.
#[derive(Clone, Copy)]
pub struct Leash {
    pub start: Pose,
    /// Pixels that the middle may move on each axis.
    pub reach: f32,
    /// The least and the greatest size, as multiples of the start's.
    pub sizes: (f32, f32),
}

impl Leash {
    fn hold(&self, pose: Pose) -> Pose {
        let start = self.start;
        let (wide, high) = ((pose.width / start.width).max(0.1), (pose.height / start.height).max(0.1));
        let size = (wide * high).sqrt().clamp(self.sizes.0, self.sizes.1);
        let stretch = (wide / high).clamp(1.0 / MAX_STRETCH, MAX_STRETCH).sqrt();
        Pose {
            x: pose.x.clamp(start.x - self.reach, start.x + self.reach),
            y: pose.y.clamp(start.y - self.reach, start.y + self.reach),
            width: start.width * size * stretch,
            height: start.height * size / stretch,
        }
    }
}

/// When to stop.
#[derive(Clone, Copy)]
pub struct Patience {
    /// A step of fewer cells than this is not worth taking.
    pub settled: f32,
    /// Gives up where a step promises to fall this far short of a perfect correlation.
    pub hope: f32,
}

/// The best pose near `pose`, and whether it came to rest by itself, or `None` where there is no hope. The sampler is
/// left with the pose's patch.
pub fn align(
    sampler: &mut Sampler,
    frame: &Frame,
    view: &View,
    mut pose: Pose,
    leash: &Leash,
    patience: Patience,
) -> Option<(Pose, bool)> {
    let dot = |a: [f32; 4], b: [f32; 4]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let length = |[x, y, wide, high]: [f32; 4]| (x.abs() + wide.abs() / 2.0).max(y.abs() + high.abs() / 2.0);
    let (mut damping, mut last) = (DAMPING, None);
    for steps in 1..=MAX_STEPS {
        sampler.sample(frame, pose, view.size, Filter::Bell);
        let fit = dispatch!(cpu::level(), simd => fit(simd, view, &sampler.planes))?;
        if fit.promise < 1.0 - patience.hope - if steps == 1 { FIRST_HOPE } else { 0.0 } {
            return None;
        }
        if let Some((wanted, taken)) = last {
            // The share of the last step that is still wanted says how far short it fell, or how far it overshot.
            let remaining: f32 = dot(fit.step, taken) / dot(wanted, taken).max(1e-12);
            damping = (damping / (1.0 - remaining.clamp(-2.0, 0.4))).min(MAX_BOOST);
        }
        let step = fit.step.map(|part| (part * damping).clamp(-MAX_MOVE, MAX_MOVE));
        let (cell_x, cell_y) = (pose.width / view.size.0 as f32, pose.height / view.size.1 as f32);
        let units = [cell_x, cell_y, 2.0 * cell_x, 2.0 * cell_y];
        let sides = |pose: Pose| [pose.x, pose.y, pose.width, pose.height];
        let [x, y, width, height] = std::array::from_fn(|part| sides(pose)[part] + step[part] * units[part]);
        let next = leash.hold(Pose { x, y, width, height });
        let taken = std::array::from_fn(|part| (sides(next)[part] - sides(pose)[part]) / units[part]);
        if length(taken) < patience.settled || fit.futile || steps == MAX_STEPS {
            return Some((pose, length(fit.step) < AT_REST));
        }
        (pose, last) = (next, Some((fit.step, taken)));
    }
    None
}

struct Fit {
    /// In cells: how far to move the box right and down, and each of its edges outward.
    step: [f32; 4],
    /// A hopeful guess at the correlation after the step, with outliers forgiven.
    promise: f32,
    /// Whether the step would hardly lessen the error.
    futile: bool,
}

#[inline(always)]
fn fit<S: Simd>(simd: S, view: &View, patch: &Planes) -> Option<Fit> {
    let weights = &view.planes[3];
    let (mut sum, mut squares) = (zero(simd), zero(simd));
    for at in (0..weights.len()).step_by(LANES) {
        let value = view.along(simd, patch, at);
        let weighted = value * load(simd, weights, at);
        (sum, squares) = (sum + weighted, weighted.mul_add(value, squares));
    }
    let mean = sum.reduce_sum();
    let variance = squares.reduce_sum() - mean * mean;
    if variance < 0.1 || view.variance < 0.1 {
        return None;
    }
    let gain = (view.variance / variance).sqrt();
    let (mut normal, mut pull, mut error) = ([[zero(simd); 4]; 4], [zero(simd); 4], zero(simd));
    for at in (0..weights.len()).step_by(LANES) {
        let residual = (view.along(simd, patch, at) - mean) * gain - view.along(simd, &view.planes, at);
        let weight = load(simd, weights, at) / (residual * residual).mul_add(1.0 / (OUTLIER * view.variance), 1.0);
        let (across, down) = (load(simd, &view.slopes[0], at), load(simd, &view.slopes[1], at));
        let slopes = [across, down, across * load(simd, &view.places[0], at), down * load(simd, &view.places[1], at)];
        for row in 0..4 {
            let weighted = slopes[row] * weight;
            pull[row] = weighted.mul_add(residual, pull[row]);
            for col in 0..=row {
                normal[row][col] = weighted.mul_add(slopes[col], normal[row][col]);
            }
        }
        error = (weight * residual).mul_add(residual, error);
    }
    let mut system = [[0.0; 5]; 4];
    for row in 0..4 {
        system[row][4] = pull[row].reduce_sum();
        for col in 0..=row {
            system[row][col] = normal[row][col].reduce_sum();
            system[col][row] = system[row][col];
        }
    }
    let step = solve(system, view.size.0 as f32 / view.size.1 as f32);
    let gained: f32 = (0..4).map(|row| step[row] * system[row][4]).sum();
    let error = error.reduce_sum();
    let promise = 1.0 - (error - OPTIMISM * gained) / (2.0 * view.variance);
    Some(Fit { step: step.map(|part| -part), promise, futile: gained < FUTILE * error })
}

/// Solves the normal equations, with a little stiffness for what the template leaves open, such as a stripe's length.
fn solve(mut system: [[f32; 5]; 4], aspect: f32) -> [f32; 4] {
    let stiffness = 0.002 * (system[0][0] + system[1][1]) + 1e-6;
    (0..4).for_each(|row| system[row][row] += stiffness);
    // Width and height tend to scale together.
    let apart = [1.0 / aspect.max(1.0), -aspect.min(1.0)];
    for (row, col) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        system[2 + row][2 + col] += 20.0 * stiffness * apart[row] * apart[col];
    }
    for pivot in 0..4 {
        let line = system[pivot].map(|value| value / system[pivot][pivot]);
        for row in &mut system {
            let factor = row[pivot];
            row.iter_mut().zip(line).for_each(|(value, part)| *value -= factor * part);
        }
        system[pivot] = line;
    }
    system.map(|row| if row[4].is_finite() { row[4] } else { 0.0 })
}
