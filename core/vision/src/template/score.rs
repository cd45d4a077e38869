//! Scores an aligned patch. Shape and colour each get a misfit, scaled so that 1 is the most that a hit may have.
//!
//! The constants were fitted on buttons, lettering, icons and game pieces beside their twins, and checked on others.

use fearless_simd::{Level as Cpu, dispatch, prelude::*};

use super::lanes::{LANES, load, zero};
use super::lighting::Lighting;
use super::model::Mode;
use super::sample::Planes;
use super::silhouette::{Ink, SLOPE};
use super::view::View;

/// The least score of a hit, unless the caller asks for another.
pub const DEFAULT_THRESHOLD: f32 = 0.8;

/// The side of the window in which the worst local mismatch is taken: about one letter's stroke and its surround.
const WINDOW: usize = 5;
/// How much the mismatch over the whole template counts, and the mismatch in the worst window.
const WHOLE_WEIGHT: f32 = 0.8;
const LOCAL_WEIGHT: f32 = 0.5;
/// No cell adds more than this many variances to the whole, so that one glint cannot outweigh the rest.
const CELL_CAP: f32 = 4.0;
/// The plain residual adds this little, so that of two near-perfect fits the better still scores higher.
const TIE_WEIGHT: f32 = 0.03;
/// A cell of a foreign colour covers the template where it misses by this many deviations.
const COVERED: f32 = 0.3;
/// Badges and backgrounds are forgiven from this distance from the middle on, and wholly at the second.
const PERIPHERY: (f32, f32) = (0.3, 0.6);
/// A hit has less than this share of the template covered. The cost of cover climbs steeply toward it.
const MAX_COVERED: f32 = 0.55;
/// The mismatch that a two-tone template of 1,000 cells may have. It is low: one changed letter must exceed it.
const TOLERANCE: f32 = 0.28;
/// Painted art is animated and shaded, and has no twins that differ by a stroke, so variety and colour add tolerance.
const VARIETY_BONUS: f32 = 0.85;
const COLOR_BONUS: f32 = 2.9;
const MAX_COLORFULNESS: f32 = 0.3;
/// Few cells match by chance, so tolerance goes with this power of their number, up to `PLENTY`.
const EVIDENCE_POWER: f32 = 0.42;
const PLENTY: f32 = 1700.0;

/// Bytes by which the mean luma may differ, and that of the template's lightest or darkest parts.
const LUMA_LIMITS: (f32, f32) = (20.0, 36.0);
/// The same for chroma. Compression washes out vivid colours most, so a share of the template's own is added.
const CHROMA_LIMITS: (f32, f32) = (8.0, 17.0);
const CHROMA_SHARE: f32 = 0.12;
/// The logarithm of the ratio by which contrast may differ. A disabled twin has lost more than a quarter.
const GAIN_LIMIT: f32 = 0.3;
/// A part's mean is drawn toward "no difference" by this share of its weight, in case all of it is covered.
const PART_PRIOR: f32 = 0.1;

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
    dispatch!(Cpu::new(), simd => {
        let lighting = Lighting::fit(simd, view, patch, mode == Mode::Color);
        let cells = Mismatch::new(simd, view, patch, lighting);
        let color = match mode {
            Mode::Color => color_misfit(simd, view, patch, &cells).max(lighting.gain.ln().abs() / GAIN_LIMIT),
            Mode::Silhouette(Ink::Rgb(_)) => {
                let ink = lighting.offsets[0] + lighting.gain * (255.0 - view.means[0]);
                (255.0 - ink).max(0.0) / f32::from(SLOPE) / LUMA_LIMITS.0
            }
            Mode::Luma | Mode::Silhouette(_) => 0.0,
        };
        Verdict { shape: score_of(shape_misfit(simd, view, &cells)), color: score_of(color) }
    })
}

/// What is left of each cell once the lighting is undone.
struct Mismatch {
    /// The squared residual.
    squares: Vec<f32>,
    /// The part of the residual that resampling cannot explain.
    excess: Vec<f32>,
    /// How far the cell is forgiven, as a badge or as background.
    covered: Vec<f32>,
}

impl Mismatch {
    #[inline(always)]
    fn new<S: Simd>(simd: S, view: &View, patch: &Planes, lighting: Lighting) -> Self {
        let (len, (cols, rows)) = (view.planes[3].len(), view.size);
        let mut cells = Self { squares: vec![0.0; len], excess: vec![0.0; len], covered: vec![0.0; len] };
        for at in (0..len).step_by(LANES) {
            let squares = lighting.residual(simd, view, patch, at);
            let excess = (squares.sqrt() - load(simd, &view.leeway, at)).max(0.0);
            squares.store_slice(&mut cells.squares[at..at + LANES]);
            excess.store_slice(&mut cells.excess[at..at + LANES]);
            let suspect = excess.simd_gt(COVERED * view.energy.sqrt()) & load(simd, &view.planes[3], at).simd_gt(0.0);
            let mut suspects = suspect.to_bitmask();
            while suspects != 0 {
                let cell = at + suspects.trailing_zeros() as usize;
                suspects &= suspects - 1;
                let relit =
                    |plane: usize| (patch[plane][cell] - lighting.offsets[plane]) / lighting.gain + view.means[plane];
                if !view.palette.holds([relit(0), relit(1), relit(2)]) {
                    // The blurred rim of a foreign thing passes through the template's colours, so it is covered too.
                    let around = |middle: usize, count: usize| middle.saturating_sub(2)..(middle + 3).min(count);
                    for row in around(cell / cols, rows) {
                        cells.covered[row * cols..][around(cell % cols, cols)].fill(1.0);
                    }
                }
            }
        }
        for at in (0..len).step_by(LANES) {
            (load(simd, &cells.covered, at) * periphery(simd, view, at))
                .store_slice(&mut cells.covered[at..at + LANES]);
        }
        cells
    }
}

#[inline(always)]
fn periphery<S: Simd>(simd: S, view: &View, at: usize) -> fearless_simd::f32x16<S> {
    let (u, v) = (load(simd, &view.places[0], at), load(simd, &view.places[1], at));
    ((u.mul_add(u, v * v).sqrt() - PERIPHERY.0) * (1.0 / (PERIPHERY.1 - PERIPHERY.0))).max(0.0).min(1.0)
}

#[inline(always)]
fn shape_misfit<S: Simd>(simd: S, view: &View, cells: &Mismatch) -> f32 {
    let (weights, cols) = (&view.planes[3], view.size.0);
    let margin = (WINDOW - 1) * cols;
    let mut local = vec![0.0; weights.len() + margin + 2 * LANES];
    let (mut whole, mut plain, mut covered, mut heaviest) = (zero(simd), zero(simd), zero(simd), zero(simd));
    for at in (0..weights.len()).step_by(LANES) {
        let (weight, forgiven, excess) =
            (load(simd, weights, at), load(simd, &cells.covered, at), load(simd, &cells.excess, at));
        let squares = excess * excess * (forgiven * -1.0 + 1.0);
        whole = squares.min(CELL_CAP * view.energy).mul_add(weight, whole);
        plain = load(simd, &cells.squares, at).mul_add(weight, plain);
        (covered, heaviest) = (forgiven.mul_add(weight, covered), heaviest.max(weight));
        (squares * weight * periphery(simd, view, at).mul_add(-0.5, 1.0)).store_slice(&mut local[at..at + LANES]);
    }
    // Sums down and then across, in place. A window that wraps to the next row joins two rims, which does no harm.
    let mut worst = zero(simd);
    for stride in [cols, 1] {
        for at in (0..weights.len()).step_by(LANES) {
            let mut sum = zero(simd);
            for index in 0..WINDOW {
                sum += load(simd, &local, at + index * stride);
            }
            sum.store_slice(&mut local[at..at + LANES]);
            worst = worst.max(sum);
        }
    }
    let covered = covered.reduce_sum();
    let whole = whole.reduce_sum() / (1.0 - covered).max(0.05);
    let worst = worst.reduce_max() / (heaviest.reduce_max() * (WINDOW * WINDOW) as f32);
    let mismatch = WHOLE_WEIGHT * whole.sqrt() + LOCAL_WEIGHT * worst.sqrt() + TIE_WEIGHT * plain.reduce_sum().sqrt();
    let bonus = VARIETY_BONUS * (1.0 - view.palette.plainness) + COLOR_BONUS * view.colorfulness.min(MAX_COLORFULNESS);
    let tolerance = TOLERANCE * (1.0 + bonus) * (view.cells.min(PLENTY) / 1000.0).powf(EVIDENCE_POWER);
    mismatch / view.energy.max(1.0).sqrt() / tolerance + (covered / MAX_COVERED).powi(6)
}

/// The worst difference among three parts: all of the template, and its two extremes, such as ink and paper.
#[inline(always)]
fn color_misfit<S: Simd>(simd: S, view: &View, patch: &Planes, cells: &Mismatch) -> f32 {
    let (mut totals, mut own, mut apart) = ([zero(simd); 3], [[zero(simd); 3]; 3], [[zero(simd); 3]; 3]);
    for at in (0..view.planes[3].len()).step_by(LANES) {
        let along = view.along(simd, &view.planes, at);
        let (high, low) = (along.max(0.0), along.min(0.0));
        let kept =
            Lighting::trust(view, load(simd, &cells.squares, at)) * (load(simd, &cells.covered, at) * -1.0 + 1.0);
        let weight = load(simd, &view.planes[3], at);
        for (part, weight) in [weight, weight * high * high, weight * low * low].into_iter().enumerate() {
            totals[part] = weight.mul_add(kept + PART_PRIOR * (part > 0) as u8 as f32, totals[part]);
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
