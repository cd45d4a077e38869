//! The template at one level of detail, ready to be aligned with a patch of the frame and compared with it.

use fearless_simd::{f32x16, prelude::*};

use super::lanes::load;
use super::model::Mode;
use super::palette::Palette;
use super::rim::Rim;
use super::sample::{Filter, LUMA, Planes, Pose, Sampler};
use super::silhouette::{Ink, SLOPE};
use crate::Frame;

/// A cell counts from this share of opaque pixels on, and fully at `SOLID`. The rest of it shows the background.
const FAINT: f32 = 0.8;
const SOLID: f32 = 0.97;
/// A template with more of its cells than this has no mask to speak of.
pub const OPAQUE_SHARE: f32 = 0.9;
/// What a squared difference of chroma counts beside one of luma. Streams keep chroma less exactly.
pub const CHROMA_WEIGHT: f32 = 0.5;
/// Bytes of difference that compression causes anywhere.
const NOISE: f32 = 3.5;
/// Cells by which an edge may be off, through hinting, rounding or another filter.
const DRIFT: f32 = 0.25;
/// Bytes by which a typical background differs from the template.
const BACKGROUND: f32 = 128.0;

/// The core, which holds a button's lettering and not its frame, fades out between these distances from the middle.
const CORE: (f32, f32) = (0.6, 0.8);

/// Samples a picture with premultiplied alpha. The fourth plane is then each cell's opaque share.
pub fn sample_straight(sampler: &mut Sampler, picture: &Frame, pose: Pose, size: (usize, usize), filter: Filter) {
    sampler.sample(picture, pose, size, filter);
    let [luma, blue, red, alpha] = &mut sampler.planes;
    for (((luma, blue), red), alpha) in luma.iter_mut().zip(blue).zip(red).zip(alpha) {
        *alpha /= 255.0;
        let undo = 1.0 / alpha.max(1e-3);
        (*luma, *blue, *red) = (*luma * undo, *blue * undo, *red * undo);
    }
}

/// Turns opaque shares into weights. They are relative to the most opaque cell, for the sake of thin strokes.
pub fn solidity(alpha: &[f32]) -> Vec<f32> {
    let most = alpha.iter().copied().fold(1e-3, f32::max);
    alpha.iter().map(|alpha| ((alpha / most - FAINT) / (SOLID - FAINT)).clamp(0.0, 1.0)).collect()
}

/// How much a place counts, from -1 to 1 on each axis. The corners of a crop are mostly background, but an
/// outline is all that a silhouette has.
pub fn centrality(mode: Mode, u: f32, v: f32) -> f32 {
    if matches!(mode, Mode::Silhouette(..)) {
        return 1.0;
    }
    (1.0 - u * u * v * v).powi(3) * (1.0 - 0.6 * u.powi(8)) * (1.0 - 0.6 * v.powi(8))
}

/// `weights`, scaled to sum to 1.
pub fn normalized(mut weights: Vec<f32>) -> Vec<f32> {
    let total = weights.iter().sum::<f32>().max(1e-12);
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}

/// The mean of `values` under `weights` that sum to 1.
pub fn weighted_mean(values: &[f32], weights: &[f32]) -> f32 {
    values.iter().zip(weights).map(|(value, weight)| value * weight).sum()
}

/// The covariance under `weights` that sum to 1.
pub fn covariance(a: &[f32], b: &[f32], weights: &[f32]) -> f32 {
    let (mean_a, mean_b) = (weighted_mean(a, weights), weighted_mean(b, weights));
    a.iter().zip(b).zip(weights).map(|((a, b), weight)| (a - mean_a) * (b - mean_b) * weight).sum()
}

pub struct View {
    pub size: (usize, usize),
    /// Luma and the two chromas, less `means`, and then the weights, which sum to 1.
    pub planes: Planes,
    pub means: [f32; 3],
    /// The mix of the three planes in which the template has most contrast. Alignment works on it.
    pub axis: [f32; 3],
    /// The variance along `axis`.
    pub variance: f32,
    /// The variance of all planes, with chroma at `CHROMA_WEIGHT`.
    pub energy: f32,
    /// The core's deviation over the whole template's.
    pub core_contrast: f32,
    /// The share of the core's deviation that no one axis explains. It is zero for two colours.
    pub colorfulness: f32,
    pub palette: Palette,
    /// The slopes along `axis`, across and down.
    pub slopes: [Vec<f32>; 2],
    /// How far each cell may be off through noise, resampling and the background that shows through.
    pub leeway: Vec<f32>,
    /// Each cell's place, from -1 to 1 across and down.
    pub places: [Vec<f32>; 2],
    /// How many cells count, after the mask.
    pub cells: f32,
    /// Only a masked template has an outline of its own. At the edge of a crop lies the background.
    pub rim: Option<Rim>,
}

impl View {
    /// The view of `picture` whose cells are about `cell` pixels wide.
    pub fn new(picture: &Frame, mode: Mode, cell: f32) -> Self {
        let pose = Pose::covering(picture);
        let count = |length: f32| ((length / cell).round() as usize).max(2);
        let size @ (cols, rows) = (count(pose.width), count(pose.height));
        let mut sampler = Sampler::default();
        sample_straight(&mut sampler, picture, pose, size, Filter::Bell);
        let mut planes = sampler.planes;
        let each = 0..planes[0].len();
        let place = |index: usize, count: usize| (2 * index.min(count - 1) + 1) as f32 / count as f32 - 1.0;
        let places: [Vec<f32>; 2] = [
            each.clone().map(|at| place(at % cols, cols)).collect(),
            each.clone().map(|at| place(at / cols, rows)).collect(),
        ];
        let slopes = planes.each_ref().map(|plane| slopes(plane, size));
        let noise = if matches!(mode, Mode::Silhouette(Ink::Rgb(_), _)) { NOISE * f32::from(SLOPE) } else { NOISE };
        let leeway = each.clone().map(|at| {
            let steepness = |plane: usize| slopes[plane][0][at].powi(2) + slopes[plane][1][at].powi(2);
            let own = (steepness(0) + CHROMA_WEIGHT * (steepness(1) + steepness(2))).sqrt();
            // A silhouette's surround need not be even, only unlike the ink.
            let shown = if matches!(mode, Mode::Silhouette(..)) { planes[0][at] / 255.0 } else { planes[3][at] };
            noise + DRIFT * own + BACKGROUND * (1.0 - shown + DRIFT * steepness(3).sqrt())
        });
        let leeway = leeway.collect();

        let mut weights = solidity(&planes[3]);
        let cells = weights.iter().sum();
        let rim = (cells < OPAQUE_SHARE * (cols * rows) as f32).then(|| Rim::new(&planes[3], &weights, &places, size));
        each.clone().for_each(|at| weights[at] *= centrality(mode, places[0][at], places[1][at]));
        planes[3] = normalized(weights);
        let palette = Palette::new(&planes);
        let means = [0, 1, 2].map(|plane| weighted_mean(&planes[plane], &planes[3]));
        for (plane, mean) in planes.iter_mut().zip(means) {
            plane.iter_mut().for_each(|value| *value -= mean);
        }

        let (axis, variance, energy, _) = spread(&planes, &planes[3]);
        let inward = |at: usize| ((CORE.1 - places[0][at].hypot(places[1][at])) / (CORE.1 - CORE.0)).clamp(1e-3, 1.0);
        let core = normalized(each.clone().map(|at| planes[3][at] * inward(at)).collect());
        let (.., core_energy, colorfulness) = spread(&planes, &core);
        let core_contrast = (core_energy.sqrt() + NOISE) / energy.sqrt().max(NOISE);

        let along = |way: usize, at: usize| (0..3).map(|plane| axis[plane] * slopes[plane][way][at]).sum();
        let slopes = [0, 1].map(|way| each.clone().map(|at| along(way, at)).collect());
        Self {
            size,
            planes,
            means,
            axis,
            variance,
            energy,
            core_contrast,
            colorfulness,
            palette,
            slopes,
            leeway,
            places,
            cells,
            rim,
        }
    }

    /// The values along `axis` of 16 cells of `planes`.
    #[inline(always)]
    pub fn along<S: Simd>(&self, simd: S, planes: &Planes, at: usize) -> f32x16<S> {
        let chroma = load(simd, &planes[1], at).mul_add(self.axis[1], load(simd, &planes[2], at) * self.axis[2]);
        load(simd, &planes[0], at).mul_add(self.axis[0], chroma)
    }

    /// How far out 16 cells lie: 0 up to the first distance from the middle, and 1 from the second on.
    #[inline(always)]
    pub fn outward<S: Simd>(&self, simd: S, at: usize, distances: (f32, f32)) -> f32x16<S> {
        let (u, v) = (load(simd, &self.places[0], at), load(simd, &self.places[1], at));
        ramp(u, v, distances)
    }

    /// The same from the line down the middle of a long template, since its last letter counts as much as any.
    #[inline(always)]
    pub fn off_spine<S: Simd>(&self, simd: S, at: usize, distances: (f32, f32)) -> f32x16<S> {
        let wide = self.size.0 as f32 / self.size.1 as f32;
        let (across, down) = (wide.max(1.0), wide.recip().max(1.0));
        let u = load(simd, &self.places[0], at).abs().mul_add(across, 1.0 - across).max(0.0);
        let v = load(simd, &self.places[1], at).abs().mul_add(down, 1.0 - down).max(0.0);
        ramp(u, v, distances)
    }

    /// Whether a fair part of the box is transparent.
    pub fn is_masked(&self) -> bool {
        self.rim.is_some()
    }

    /// The long side over the short one, up to 2.
    pub fn aspect(&self) -> f32 {
        let (cols, rows) = self.size;
        (cols.max(rows) as f32 / cols.min(rows) as f32).min(2.0)
    }

    pub fn mean_rgb(&self) -> [u8; 3] {
        let [luma, blue, red] =
            [self.means[0], self.means[0] + 2.0 * self.means[1], self.means[0] + 2.0 * self.means[2]];
        [red, (luma - LUMA[0] * red - LUMA[2] * blue) / LUMA[1], blue].map(|value| value.round() as u8)
    }
}

#[inline(always)]
fn ramp<S: Simd>(u: f32x16<S>, v: f32x16<S>, (from, to): (f32, f32)) -> f32x16<S> {
    ((u.mul_add(u, v * v).sqrt() - from) * (1.0 / (to - from))).max(0.0).min(1.0)
}

/// A plane's slopes across and down.
fn slopes(plane: &[f32], (cols, rows): (usize, usize)) -> [Vec<f32>; 2] {
    let mut slopes = [vec![0.0; plane.len()], vec![0.0; plane.len()]];
    for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
        let at = row * cols + col;
        for (slopes, (index, count, step)) in slopes.iter_mut().zip([(col, cols, 1), (row, rows, cols)]) {
            let (back, on) = (usize::from(index > 0), usize::from(index + 1 < count));
            slopes[at] = (plane[at + on * step] - plane[at - back * step]) / (back + on) as f32;
        }
    }
    slopes
}

/// The principal axis, the variance along it, the energy, and the share of the deviation that lies off the axis.
fn spread(planes: &Planes, weights: &[f32]) -> ([f32; 3], f32, f32, f32) {
    let covariances = [0, 1, 2].map(|a| [0, 1, 2].map(|b| covariance(&planes[a], &planes[b], weights)));
    let (axis, variance) = principal_axis(covariances);
    let (luma, chroma) = (covariances[0][0], covariances[1][1] + covariances[2][2]);
    let off_axis = (luma + chroma - variance).max(0.0) / (luma + chroma + 2.0 * NOISE * NOISE);
    (axis, variance, luma + CHROMA_WEIGHT * chroma, off_axis.sqrt())
}

/// The direction of greatest variance and that variance, by power iteration.
fn principal_axis(covariance: [[f32; 3]; 3]) -> ([f32; 3], f32) {
    let strongest = (0..3).max_by(|&a, &b| covariance[a][a].total_cmp(&covariance[b][b])).unwrap_or(0);
    let (mut axis, mut variance) = ([0, 1, 2].map(|plane| f32::from(plane == strongest)), 0.0);
    for _ in 0..8 {
        let next = covariance.map(|row| weighted_mean(&row, &axis));
        variance = weighted_mean(&next, &next).sqrt();
        if variance > 1e-6 {
            axis = next.map(|part| part / variance);
        }
    }
    (axis, variance)
}
