//! Plans the coarse scan: cuts a range of scales into rungs, and picks each rung's pyramid level and tests.
//!
//! Nothing here is tuned to a picture. A rung shrinks the template as the pyramid would, at the worst offsets and
//! scales that it must cover, and sets its bounds from what it sees.

use super::lanes::LANES;
use super::model::Mode;
use super::sample::{Filter, Planes, Pose, Sampler};
use super::view::{OPAQUE_SHARE, centrality, covariance, normalized, sample_straight, solidity, weighted_mean};
use crate::Frame;

/// Fewer cells than this correlate with too much of any frame.
const MIN_CELLS: f32 = 24.0;
const MIN_SIDE: usize = 3;
/// A level is too coarse where the template, half a cell off, correlates less than this with itself.
const MIN_STEADINESS: f32 = 0.72;
/// Past this many cells a finer level costs more than the seeds that it saves.
const ENOUGH_CELLS: f32 = 400.0;
/// How many cells the template's ends may be off at the ends of a rung.
const END_DRIFT: f32 = 0.35;
/// The least and greatest ratio between a rung's middle and its ends.
const SPREADS: (f32, f32) = (1.012, 1.08);
/// A plane with less of the variance than this adds more noise than shape.
const MIN_SHARE: f32 = 0.12;
/// Probes keep to cells with this share of the greatest weight, since the edge of a crop may be background.
const INNER_WEIGHT: f32 = 0.6;
/// A probe with less contrast than this many of its plane's deviations has missed the template's structure.
const WEAK_PROBE: f32 = 2.0;
/// Cells that a probe averages on each side.
pub const GROUP: usize = 8;
/// Offsets in cells and the direction of the scale's error: the middle, and the four worst cases.
const TRIALS: [(f32, f32, i32); 5] =
    [(0.0, 0.0, 0), (-0.45, -0.45, 1), (0.45, -0.45, -1), (-0.45, 0.45, -1), (0.45, 0.45, 1)];

/// A quick test: the mean of some high cells of one plane, and of some low ones.
pub struct Probe {
    pub plane: usize,
    /// Columns and rows of the high cells, then of the low ones.
    pub groups: [[(usize, usize); GROUP]; 2],
    /// The least and greatest mean of each group, in the pyramid's bytes.
    pub bounds: [(f32, f32); 2],
    /// The least difference between the groups.
    pub contrast: f32,
    /// Whether one group within its bounds is enough. In a crop of a sprite the other may be background, whose
    /// change leaves the strongest plane some contrast, but can reverse the others.
    pub either: bool,
}

/// Up to 16 cells of one row of a plane.
pub struct Strip {
    pub col: usize,
    pub row: usize,
    pub weights: [f32; LANES],
    /// The weights times the cells' distance from the plane's mean.
    pub pattern: [f32; LANES],
}

/// The scan for a narrow band of scales.
pub struct Rung {
    pub scale: f32,
    /// The band runs from `scale / spread` to `scale * spread`.
    pub spread: f32,
    pub level: usize,
    pub size: (usize, usize),
    pub probes: Vec<Probe>,
    /// Each plane that is correlated, with its strips.
    pub strips: Vec<(usize, Vec<Strip>)>,
    /// The variance of the first of those planes, and of all.
    pub variances: (f32, f32),
    /// The template's worst correlation with itself.
    pub steadiness: f32,
}

/// Rungs that cover `low..=high`.
pub fn ladder(picture: &Frame, mode: Mode, low: f32, high: f32) -> Vec<Rung> {
    let (mut rungs, mut from) = (Vec::new(), low);
    let mut sampler = Sampler::default();
    loop {
        let short = picture.width().min(picture.height()) as f32 * from;
        let coarsest = (short / MIN_SIDE as f32).max(1.0).log2() as usize;
        let mut plans = (0..=coarsest).rev().filter_map(|level| plan(&mut sampler, picture, mode, level, from, high));
        let rung = plans.next();
        from *= rung.as_ref().map_or(SPREADS.1, |rung| rung.spread).powi(2);
        rungs.extend(rung);
        if from >= high * 0.999 {
            return rungs;
        }
    }
}

/// The rung that starts at scale `from`, unless `level` is too coarse for it.
fn plan(sampler: &mut Sampler, picture: &Frame, mode: Mode, level: usize, from: f32, high: f32) -> Option<Rung> {
    let whole = Pose::covering(picture);
    let pixels = (1 << level) as f32;
    let half_length = whole.width.max(whole.height) * from / pixels / 2.0;
    let spread = (1.0 + END_DRIFT / half_length).clamp(SPREADS.0, SPREADS.1).min((high / from).sqrt());
    let scale = from * spread;
    // The outermost cells must lie within the template at nearly any offset.
    let count = |length: f32| ((length * from / pixels - 0.9) as usize).max(1);
    let (cols, rows) = (count(whole.width), count(whole.height));
    if level > 0 && (cols.min(rows) < MIN_SIDE || ((cols * rows) as f32) < MIN_CELLS) {
        return None;
    }
    let trials = TRIALS.map(|(right, down, error)| {
        let cell = pixels / (scale * spread.powi(error));
        let (x, y) = (whole.x + right * cell, whole.y + down * cell);
        let pose = Pose { x, y, width: cols as f32 * cell, height: rows as f32 * cell };
        sample_straight(sampler, picture, pose, (cols, rows), Filter::Box);
        sampler.planes.clone()
    });
    let blend =
        |plane: usize, at: usize| trials.iter().map(|trial| trial[plane][at]).sum::<f32>() / TRIALS.len() as f32;
    let mut typical: Planes = [0, 1, 2, 3].map(|plane| (0..cols * rows).map(|at| blend(plane, at)).collect());
    let mut weights = solidity(&typical[3]);
    let cells: f32 = weights.iter().sum();
    let place =
        |index: usize, count: usize| (2 * index + 1) as f32 / (count + 1) as f32 - count as f32 / (count + 1) as f32;
    (0..cols * rows).for_each(|at| weights[at] *= centrality(mode, place(at % cols, cols), place(at / cols, rows)));
    if cells <= 0.0 || (level > 0 && cells < MIN_CELLS) {
        return None;
    }
    let weights = normalized(weights);

    let variances = [0, 1, 2].map(|plane| {
        let mean = weighted_mean(&typical[plane], &weights);
        typical[plane].iter_mut().for_each(|value| *value -= mean);
        covariance(&typical[plane], &typical[plane], &weights)
    });
    let planes = if mode == Mode::Color { 3 } else { 1 };
    let mut order: Vec<usize> = (0..planes).collect();
    order.sort_by(|&a, &b| variances[b].total_cmp(&variances[a]));
    let all: f32 = variances[..planes].iter().sum();
    let used: Vec<usize> = order.iter().copied().filter(|&plane| variances[plane] >= MIN_SHARE * all).collect();
    let variance: f32 = used.iter().map(|&plane| variances[plane]).sum();
    let correlations = trials.iter().map(|trial| {
        let shared: f32 = used.iter().map(|&plane| covariance(&trial[plane], &typical[plane], &weights)).sum();
        let own: f32 = used.iter().map(|&plane| covariance(&trial[plane], &trial[plane], &weights)).sum();
        shared / (own * variance).max(1e-6).sqrt()
    });
    let steadiness = correlations.fold(1.0, f32::min);
    if level > 0 && (variance < 4.0 || steadiness < MIN_STEADINESS) && cells < ENOUGH_CELLS {
        return None;
    }

    // The strongest plane gets a second probe, of the cells that are next most extreme.
    let wanted = order.iter().map(|&plane| (plane, 0)).chain([(order[0], 1)]);
    let pick =
        |(plane, rank): (usize, usize), least| probe(&trials, &typical[plane], &weights, cols, plane, rank, least);
    let mut probes: Vec<_> = wanted.map(|which| pick(which, INNER_WEIGHT)).collect();
    // A blank tile has all of its structure at the edge. Probes that keep away from there pass every blank area.
    if probes[0].contrast < WEAK_PROBE * variances[order[0]].sqrt() {
        probes.insert(0, pick((order[0], 0), 0.0));
    }
    if cells > OPAQUE_SHARE * (cols * rows) as f32 {
        probes.iter_mut().for_each(|probe| probe.either = probe.plane != order[0]);
    }
    let strips = used.iter().map(|&plane| (plane, strips(&typical[plane], &weights, cols))).collect();
    Some(Rung {
        scale,
        spread,
        level,
        size: (cols, rows),
        probes,
        strips,
        variances: (variances[order[0]], variance),
        steadiness,
    })
}

/// The probe of the most extreme cells, or the next most, among those with over `least` of the greatest weight.
fn probe(
    trials: &[Planes],
    typical: &[f32],
    weights: &[f32],
    cols: usize,
    plane: usize,
    rank: usize,
    least: f32,
) -> Probe {
    let heaviest = weights.iter().copied().fold(0.0, f32::max);
    let groups = [1.0, -1.0].map(|sign| {
        let mut merits: Vec<f32> = typical
            .iter()
            .zip(weights)
            .map(|(value, &weight)| if weight > least * heaviest { (sign * value + 0.5) * weight } else { f32::MIN })
            .collect();
        let picks: [usize; 2 * GROUP] = std::array::from_fn(|_| {
            let best = (0..merits.len()).max_by(|&a, &b| merits[a].total_cmp(&merits[b])).unwrap_or(0);
            // Spreading the picks keeps one badge or highlight from covering a whole group.
            for (at, merit) in merits.iter_mut().enumerate().filter(|(_, merit)| **merit > 0.0) {
                let apart = (at % cols).abs_diff(best % cols).max((at / cols).abs_diff(best / cols));
                *merit *= [0.2, 0.7, 0.9].get(apart).unwrap_or(&1.0);
            }
            best
        });
        std::array::from_fn::<_, GROUP, _>(|index| picks[rank * GROUP + index])
    });
    let bias = if plane == 0 { 0.0 } else { 128.0 };
    let mean = |trial: &Planes, side: usize| {
        groups[side].iter().map(|&at| trial[plane][at]).sum::<f32>() / GROUP as f32 + bias
    };
    let bounds = [0, 1].map(|side| {
        trials
            .iter()
            .map(|trial| mean(trial, side))
            .fold((255.0f32, 0.0f32), |(low, high), mean| (low.min(mean), high.max(mean)))
    });
    let contrast = trials.iter().map(|trial| mean(trial, 0) - mean(trial, 1)).fold(255.0, f32::min);
    Probe { plane, groups: groups.map(|group| group.map(|at| (at % cols, at / cols))), bounds, contrast, either: false }
}

fn strips(typical: &[f32], weights: &[f32], cols: usize) -> Vec<Strip> {
    let mut strips = Vec::new();
    for (row, (values, weights)) in typical.chunks(cols).zip(weights.chunks(cols)).enumerate() {
        for col in (0..cols).step_by(LANES) {
            let lane = |values: &[f32], lane: usize| values.get(col + lane).copied().unwrap_or(0.0);
            let weights: [f32; LANES] = std::array::from_fn(|index| lane(weights, index));
            let pattern = std::array::from_fn(|index| weights[index] * lane(values, index));
            if weights.iter().any(|&weight| weight > 0.0) {
                strips.push(Strip { col, row, weights, pattern });
            }
        }
    }
    strips
}
