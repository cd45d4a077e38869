//! Scores an aligned patch. Shape and colour each get a misfit, scaled so that 1 is the most that a hit may have.
//!
//! The constants were fitted on buttons, lettering, icons and game pieces beside their twins, and checked on others.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};

use super::lanes::{LANES, load, zero};
use super::lighting::Lighting;
use super::mismatch::Mismatch;
use super::model::Mode;
use super::sample::Planes;
use super::silhouette::{Ink, SLOPE, Surround};
use super::view::View;
use crate::cpu;

/// The least score of a hit, unless the caller asks for another.
pub const DEFAULT_THRESHOLD: f32 = 0.8;

/// The side of the window in which the worst local mismatch is taken: about one letter's stroke and its surround.
const WINDOW: usize = 5;
/// How much the mismatch counts over the whole template, in the worst window, and in the worst one near the middle.
const WHOLE_WEIGHT: f32 = 0.9;
const LOCAL_WEIGHT: f32 = 0.32;
const MIDDLE_WEIGHT: f32 = 0.56;
/// Where the middle ends, and where the rim begins, whose windows count for `RIM_WEIGHT`.
const MIDDLE: (f32, f32) = (0.3, 0.5);
const RIM: (f32, f32) = (0.5, 0.8);
const RIM_WEIGHT: f32 = 0.25;
/// A silhouette has only its outline, so there they count this much: an opening in it means another shape.
const OUTLINE_WEIGHT: f32 = 2.5;
/// Another emblem is a small, sharp mismatch near the middle of art that otherwise fits, and no tolerance excuses it.
/// In a window of this side, it may be this many deviations plus this share of the mismatch over the whole.
const EMBLEM_WINDOW: usize = 3;
const EMBLEM_LIMIT: (f32, f32) = (0.95, 0.9);
/// No cell adds more than this many variances to the whole, so that one glint cannot outweigh the rest.
const CELL_CAP: f32 = 4.0;
/// The plain residual adds this little, so that of two near-perfect fits the better still scores higher.
const TIE_WEIGHT: f32 = 0.03;
/// A square hit has less than this share covered, and the cost climbs steeply toward it. A long one gets half, because
/// what surrounds its lettering is a button's own plate.
const MAX_COVERED: f32 = 0.6;
/// The mismatch that a two-tone template of 1,000 cells may have. It is low: one changed letter must exceed it.
const TOLERANCE: f32 = 0.45;
/// Painted art is animated and shaded, and has no twins that differ by a stroke, so variety and colour add tolerance.
const VARIETY_BONUS: f32 = 0.12;
const COLOR_BONUS: f32 = 3.1;
const MAX_COLORFULNESS: f32 = 0.3;
/// Few cells match by chance, so tolerance goes with this power of their number, up to `PLENTY`.
const EVIDENCE_POWER: f32 = 0.45;
const PLENTY: f32 = 1700.0;
/// All of a long template's lettering counts as its middle, so tolerance goes with this power of its aspect, up to 2.
const ASPECT_POWER: f32 = 0.3;
/// A bold frame must not drown out faint content, so tolerance goes with this power of the core's share of contrast.
const CORE_POWER: f32 = 0.42;

/// Bytes by which the mean luma may differ, and that of the template's lightest or darkest parts.
const LUMA_LIMITS: (f32, f32) = (20.0, 42.0);
/// The same for chroma. Compression washes out vivid colours most, so a share of the template's own is added.
const CHROMA_LIMITS: (f32, f32) = (8.0, 17.0);
const CHROMA_SHARE: f32 = 0.12;
/// Bytes of chroma by which a masked template's rim may shift. Compression and a sprite's motion reach about 33.
const RIM_LIMIT: f32 = 42.0;
/// The logarithm of the ratio by which contrast may differ. A disabled twin has lost 30% or more.
const GAIN_LIMIT: f32 = 0.36;
/// The same for the thin gap around a flat tile. Compression draws fainter squares inside any flat area.
const GAP_GAIN_LIMIT: f32 = 0.6;
/// The shares of its light and of its saturation that a hit may lose. Less than `FAINT` bytes of either hardly count.
const DIMMING_LIMIT: f32 = 0.22;
const FADING_LIMIT: f32 = 0.42;
const FAINT: f32 = 7.0;
/// A cell with this much leeway, on an edge, has half a say in colour.
const UNSURE: f32 = 15.0;
/// An extreme is drawn toward "no difference" by this share of its weight, and by more where it is covered.
const PART_PRIOR: f32 = 0.1;
const COVERED_PRIOR: f32 = 0.5;

/// How alike a patch is, from 0 to 1, in each respect.
#[derive(Debug, Clone, Copy)]
pub struct Verdict {
    pub shape: f32,
    pub color: f32,
}

impl Verdict {
    pub fn score(self) -> f32 {
        self.shape.min(self.color)
    }
}

fn score_of(misfit: f32) -> f32 {
    1.0 / (1.0 + misfit * (1.0 / DEFAULT_THRESHOLD - 1.0))
}

/// The misfit that scores `score`.
pub fn misfit_of(score: f32) -> f32 {
    (1.0 / score - 1.0) / (1.0 / DEFAULT_THRESHOLD - 1.0)
}

/// The verdict on `patch`, which has the size of `view`. Its chroma is cleared unless the mode looks at it.
pub fn judge(view: &View, patch: &mut Planes, mode: Mode) -> Verdict {
    if mode != Mode::Color {
        patch[1..3].iter_mut().for_each(|plane| plane.fill(0.0));
    }
    dispatch!(cpu::level(), simd => verdict(simd, view, patch, mode))
}

#[inline(always)]
fn verdict<S: Simd>(simd: S, view: &View, patch: &Planes, mode: Mode) -> Verdict {
    let lighting = Lighting::fit(simd, view, patch, mode == Mode::Color);
    let cells = Mismatch::new(simd, view, patch, lighting);
    let color = match mode {
        Mode::Color => color_misfit(simd, view, patch, &cells)
            .max(loss(simd, view, patch, &cells, 0..1) / DIMMING_LIMIT)
            .max(loss(simd, view, patch, &cells, 1..3) / FADING_LIMIT)
            .max(lighting.gain.ln().abs() / GAIN_LIMIT)
            .max(view.rim.as_ref().map_or(0.0, |rim| (rim.shift(&view.planes, view.means, patch) / RIM_LIMIT).powi(2))),
        Mode::Silhouette(Ink::Rgb(_), surround) => {
            let ink = lighting.offsets[0] + lighting.gain * (255.0 - view.means[0]);
            let faintness = if surround == Surround::Thin { -lighting.gain.ln() / GAP_GAIN_LIMIT } else { 0.0 };
            ((255.0 - ink).max(0.0) / f32::from(SLOPE) / LUMA_LIMITS.0).max(faintness)
        }
        Mode::Luma | Mode::Silhouette(..) => 0.0,
    };
    Verdict { shape: score_of(shape_misfit(simd, view, &cells, mode)), color: score_of(color) }
}

/// The mismatch that a hit may have, in the template's deviations.
pub fn tolerance(view: &View) -> f32 {
    let bonus = VARIETY_BONUS * (1.0 - view.palette.plainness) + COLOR_BONUS * view.colorfulness.min(MAX_COLORFULNESS);
    let evidence = (view.cells.min(PLENTY) / 1000.0).powf(EVIDENCE_POWER);
    let aspect = view.aspect().powf(ASPECT_POWER);
    TOLERANCE * (1.0 + bonus) * evidence * aspect * view.core_contrast.min(1.0).powf(CORE_POWER)
}

#[inline(always)]
fn shape_misfit<S: Simd>(simd: S, view: &View, cells: &Mismatch, mode: Mode) -> f32 {
    let rim_weight = if matches!(mode, Mode::Silhouette(..)) { OUTLINE_WEIGHT } else { RIM_WEIGHT };
    let (weights, cols) = (&view.planes[3], view.size.0);
    let [mut local, mut middle] = [0; 2].map(|_| vec![0.0; weights.len() + (WINDOW - 1) * cols + 2 * LANES]);
    let (mut whole, mut plain, mut covered, mut heaviest) = (zero(simd), zero(simd), zero(simd), zero(simd));
    for at in (0..weights.len()).step_by(LANES) {
        let (weight, forgiven) = (load(simd, weights, at), load(simd, &cells.covered, at));
        let (excess, kept) = (load(simd, &cells.excess, at), weight * (forgiven * -1.0 + 1.0));
        whole = (excess * excess).min(CELL_CAP * view.energy).mul_add(kept, whole);
        plain = load(simd, &cells.squares, at).mul_add(kept, plain);
        (covered, heaviest) = (forgiven.mul_add(weight, covered), heaviest.max(weight));
        let squares = excess * excess * kept;
        (squares * view.off_spine(simd, at, RIM).mul_add(rim_weight - 1.0, 1.0))
            .store_slice(&mut local[at..at + LANES]);
        (squares * view.off_spine(simd, at, MIDDLE).mul_add(-1.0, 1.0)).store_slice(&mut middle[at..at + LANES]);
    }
    let (covered, deviation) = (covered.reduce_sum(), view.energy.max(1.0).sqrt());
    let whole = (whole.reduce_sum() / (1.0 - covered).max(0.05)).sqrt() / deviation;
    let (len, unit) = (weights.len(), heaviest.reduce_max().sqrt() * deviation);
    let emblem = worst_window::<S, EMBLEM_WINDOW>(simd, &mut middle.clone(), len, cols) / unit;
    let mismatch = WHOLE_WEIGHT * whole
        + LOCAL_WEIGHT * worst_window::<S, WINDOW>(simd, &mut local, len, cols) / unit
        + MIDDLE_WEIGHT * worst_window::<S, WINDOW>(simd, &mut middle, len, cols) / unit
        + TIE_WEIGHT * plain.reduce_sum().sqrt() / deviation;
    let misfit = mismatch / tolerance(view) + (covered * view.aspect() / MAX_COVERED).powi(6);
    misfit.max(emblem / (EMBLEM_LIMIT.0 + EMBLEM_LIMIT.1 * whole))
}

/// The root of the greatest mean over a window of `len` cells, which zeros follow. It sums down and then across, in
/// place. A window that wraps to the next row joins two rims, which does no harm.
#[inline(always)]
fn worst_window<S: Simd, const SIDE: usize>(simd: S, cells: &mut [f32], len: usize, cols: usize) -> f32 {
    let mut worst = zero(simd);
    for stride in [cols, 1] {
        for at in (0..len).step_by(LANES) {
            let mut sum = zero(simd);
            for index in 0..SIDE {
                sum += load(simd, cells, at + index * stride);
            }
            sum.store_slice(&mut cells[at..at + LANES]);
            worst = worst.max(sum);
        }
    }
    worst.reduce_max().sqrt() / SIDE as f32
}

/// The share of the template's light, or of its saturation, that the patch lacks. Means miss it where the light is
/// in thin lines, or opposite hues cancel.
#[inline(always)]
fn loss<S: Simd>(simd: S, view: &View, patch: &Planes, cells: &Mismatch, planes: Range<usize>) -> f32 {
    let (mut own, mut lacking) = (zero(simd), zero(simd));
    for at in (0..view.planes[3].len()).step_by(LANES) {
        let weight = load(simd, &view.planes[3], at) * (load(simd, &cells.covered, at) * -1.0 + 1.0);
        for plane in planes.clone() {
            let value = load(simd, &view.planes[plane], at) + view.means[plane];
            own = (weight * value).mul_add(value, own);
            lacking = (weight * value).mul_add(value - load(simd, &patch[plane], at), lacking);
        }
    }
    lacking.reduce_sum() / (own.reduce_sum() + FAINT * FAINT)
}

/// The worst difference among three parts: all of the template, and its two extremes, such as ink and paper.
#[inline(always)]
fn color_misfit<S: Simd>(simd: S, view: &View, patch: &Planes, cells: &Mismatch) -> f32 {
    let (mut totals, mut own, mut apart) = ([zero(simd); 3], [[zero(simd); 3]; 3], [[zero(simd); 3]; 3]);
    for at in (0..view.planes[3].len()).step_by(LANES) {
        let along = view.along(simd, &view.planes, at);
        let (high, low) = (along.max(0.0), along.min(0.0));
        let covered = load(simd, &cells.covered, at);
        let kept = Lighting::trust(view, load(simd, &cells.squares, at)) * (covered * -1.0 + 1.0);
        let unsure = load(simd, &view.leeway, at) * (1.0 / UNSURE);
        let weight = load(simd, &view.planes[3], at) / unsure.mul_add(unsure, 1.0);
        for (part, weight) in [weight, weight * high * high, weight * low * low].into_iter().enumerate() {
            totals[part] = weight.mul_add(
                if part == 0 { kept } else { kept + covered.mul_add(COVERED_PRIOR, PART_PRIOR) },
                totals[part],
            );
            for plane in 0..3 {
                let value = load(simd, &view.planes[plane], at) + view.means[plane];
                own[part][plane] = (weight * kept).mul_add(value, own[part][plane]);
                apart[part][plane] = (weight * kept).mul_add(load(simd, &patch[plane], at) - value, apart[part][plane]);
            }
        }
    }
    let mut worst = 0.0f32;
    for part in 0..3 {
        let total = totals[part].reduce_sum().max(1e-12);
        let [luma, blue, red] = [apart[part][0].reduce_sum(), apart[part][1].reduce_sum(), apart[part][2].reduce_sum()];
        let vividness = own[part][1].reduce_sum().hypot(own[part][2].reduce_sum()) / total;
        let limits = if part == 0 { (LUMA_LIMITS.0, CHROMA_LIMITS.0) } else { (LUMA_LIMITS.1, CHROMA_LIMITS.1) };
        worst = worst
            .max(luma.abs() / total / limits.0)
            .max(blue.hypot(red) / total / (limits.1 + CHROMA_SHARE * vividness));
    }
    worst
}
