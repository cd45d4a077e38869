//! Where in a box a reference's art lies, and how large.
//!
//! Every place and size is tried on tiny pictures of the edges. The best is then refined by Gauss-Newton steps.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::art::{Art, COARSE, FINE};
use super::cutout::median;
use super::planes::{Planes, dot};
use crate::shrink::{Shrinker, Window};
use crate::{Frame, Image, Rect, cpu};

/// Coarse pixels that the art may lie from the middle of the box: a fifth of its size.
pub(super) const SLACK: usize = 3;
const PLACES: usize = 2 * SLACK + 1;
const FIELD: usize = COARSE + 2 * SLACK;
/// The art's sizes against the box's: from a third, inside a wide frame, to half as large again, cropped by one.
const SMALLEST: f32 = 0.38;
const SIZES: usize = 16;
/// The art's rim moves by under half a coarse pixel between a size and the nearest one tried.
const SIZE_STEP: f32 = 1.1;
/// The scene reaches this many boxes across, which holds the largest art at its furthest.
const SCENE: f32 = 2.2;
/// Pixels across the box in the scene, at most. Half-sized art still has more than [`FINE`] of them.
const BOX_PIXELS: f32 = 112.0;
/// The side of the pictures in each round of refinement, and the most steps in it.
const ROUNDS: [(usize, usize); 2] = [(FINE / 2, 4), (FINE, 2)];
/// A step under this many pixels changes no verdict.
const SETTLED: f32 = 0.08;
/// A pixel whose edges differ by this much, squared, has half its say: it is probably covered.
const COVERED: f32 = 0.5;

/// A box and its surroundings, prepared once for all references.
pub(super) struct Scene {
    picture: Image,
    /// The box in `picture`.
    pub target: Window,
    /// Frame pixels in one of `picture`.
    pub zoom: f32,
    /// The usual colour near the box's edge.
    backdrop: [u8; 3],
    /// For each size, what is around the box at the scale that makes such art [`COARSE`] pixels long.
    pub views: Vec<Planes>,
    /// Where each of those lies, and its edges.
    fields: Vec<(Window, Planes)>,
}

/// A place for art in a scene.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pose {
    pub window: Window,
    /// The correlation of the edges there.
    pub likeness: f32,
}

impl Scene {
    pub fn new(frame: &Frame<'_>, rect: Rect) -> Self {
        let mut shrinker = Shrinker::new();
        let length = rect.width.max(rect.height) as f32;
        let zoom = (length / BOX_PIXELS).max(1.0);
        let side = (length * SCENE / zoom).ceil() as usize;
        // Whole pixels keep a small box as sharp as it is.
        let mut all = square(rect.into(), side as f32 * zoom);
        (all.x, all.y) = (all.x.round(), all.y.round());
        let picture = shrinker.shrink_window(frame, all, side, side).to_image();
        let (x, y) = ((rect.x as f32 - all.x) / zoom, (rect.y as f32 - all.y) / zoom);
        let target = Window { x, y, width: rect.width as f32 / zoom, height: rect.height as f32 / zoom };

        let small = shrinker.shrink_window(&picture.frame(), target, COARSE, COARSE);
        let ring = (1..COARSE - 1).flat_map(|at| [(at, 1), (at, COARSE - 2), (1, at), (COARSE - 2, at)]);
        let backdrop = median(ring.map(|(x, y)| small.rgb(x, y))).unwrap_or_default();
        let mut scene = Self { picture, target, zoom, backdrop, views: Vec::new(), fields: Vec::new() };
        for size in 0..SIZES {
            let art = length / zoom * SMALLEST * SIZE_STEP.powi(size as i32);
            let window = square(target, art * FIELD as f32 / COARSE as f32);
            let view = scene.view(&mut shrinker, window, FIELD);
            scene.fields.push((window, view.relief()));
            scene.views.push(view);
        }
        scene
    }

    pub fn view(&self, shrinker: &mut Shrinker, window: Window, side: usize) -> Planes {
        Planes::split::<3>(shrinker.shrink_window(&self.picture.frame(), window, side, side).bytes(), side)
    }

    /// The best of all places and sizes for `art`.
    pub fn place(&self, art: &Art) -> Pose {
        let (colour, weight) = art.guide(&art.coarse, self.backdrop);
        let relief = colour.relief();
        let wanted = relief.clone().with(&weight, |edge, weight| edge * weight);
        let (sum, size, left, top) = dispatch!(cpu::level(), simd => self.scan(simd, &wanted));
        let (field, edges) = &self.fields[size];
        let (power, mut seen) = (edges.power(), 0.0);
        for (y, weights) in weight.values.chunks_exact(COARSE).enumerate() {
            seen += 3.0 * dot(weights, &power.values[(y + top) * FIELD + left..][..COARSE]);
        }
        let pixel = field.width / FIELD as f32;
        let (x, y, side) = (field.x + left as f32 * pixel, field.y + top as f32 * pixel, COARSE as f32 * pixel);
        let likeness = sum / (wanted.dot(&relief) * seen).sqrt().max(f32::EPSILON);
        Pose { window: Window { x, y, width: side, height: side }, likeness }
    }

    /// The greatest product of `wanted` with any part of a field, and that part's size, column and row.
    #[inline(always)]
    fn scan<S: Simd>(&self, simd: S, wanted: &Planes) -> (f32, usize, usize, usize) {
        let mut best = (f32::MIN, 0, 0, 0);
        for (size, (_, field)) in self.fields.iter().enumerate() {
            for top in 0..PLACES {
                let mut sums = [f32x16::splat(simd, 0.0); PLACES];
                for (index, row) in wanted.values.chunks_exact(COARSE).enumerate() {
                    let row = f32x16::from_slice(simd, row);
                    let under = &field.values[(index / COARSE * FIELD + index % COARSE + top) * FIELD..][..FIELD];
                    for (left, sum) in sums.iter_mut().enumerate() {
                        *sum = row.mul_add(f32x16::from_slice(simd, &under[left..][..COARSE]), *sum);
                    }
                }
                for (left, sum) in sums.into_iter().enumerate() {
                    let sum = sum.reduce_sum();
                    if sum > best.0 {
                        best = (sum, size, left, top);
                    }
                }
            }
        }
        best
    }

    /// Moves and stretches `window` until the art's edges lie on the scene's.
    pub fn refine(&self, shrinker: &mut Shrinker, art: &Art, mut window: Window) -> Window {
        let backdrop = self.behind(shrinker, art, window);
        for (side, steps) in ROUNDS {
            let (colour, weight) = art.guide(&art.fine.resized(side, side), backdrop);
            let wanted = colour.blur(1).relief();
            let slopes = [wanted.slope(1), wanted.slope(side)];
            let offsets: Vec<_> = (0..side).map(|at| (at as f32 + 0.5) / side as f32 - 0.5).collect();
            let offsets = [offsets.repeat(side), offsets.iter().flat_map(|&y| vec![y; side]).collect()];
            let offsets = offsets.map(|values| Planes { side, values });
            for _ in 0..steps {
                let error = self.view(shrinker, window, side).blur(1).relief().with(&wanted, |seen, art| seen - art);
                let say = error.power().blur(1).with(&weight, |error, weight| weight / (1.0 + error / COVERED));
                let [dx, wider] = solve(&slopes[0], &offsets[0], &error, &say);
                let [dy, taller] = solve(&slopes[1], &offsets[1], &error, &say);
                let (across, down) = (window.width / side as f32, window.height / side as f32);
                window.x -= (dx - wider / 2.0) * across;
                window.y -= (dy - taller / 2.0) * down;
                window.width -= wider * across;
                window.height -= taller * down;
                if dx.abs().max(dy.abs()).max(wider.abs().max(taller.abs()) / 2.0) < SETTLED {
                    break;
                }
            }
        }
        window
    }

    /// The usual colour just outside the art's outline.
    pub fn behind(&self, shrinker: &mut Shrinker, art: &Art, window: Window) -> [u8; 3] {
        let seen = shrinker.shrink_window(&self.picture.frame(), window, COARSE, COARSE).bytes().as_chunks().0;
        let alpha = art.coarse.alpha.bytes();
        let near = Planes::split::<1>(alpha, COARSE).blur(1);
        let outside = (0..alpha.len()).filter(|&at| alpha[at] < u8::MAX / 8 && near.values[at] > 8.0);
        median(outside.map(|at| seen[at])).unwrap_or(self.backdrop)
    }
}

/// The shift and the stretch along one axis, in pixels, that best explain `error`. Neither is over one pixel at the rim.
fn solve(slope: &Planes, offset: &Planes, error: &Planes, say: &Planes) -> [f32; 2] {
    let shift = slope.clone().with(say, |slope, say| slope * say);
    let stretch = shift.clone().with(offset, |shift, offset| shift * offset);
    // Art with no edge along this axis stays where it is.
    let (a, b) = (shift.dot(slope) + 1.0, stretch.dot(slope));
    let c = slope.clone().with(offset, |slope, offset| slope * offset).dot(&stretch) + 0.1;
    let (u, v, determinant) = (shift.dot(error), stretch.dot(error), a * c - b * b);
    [((c * u - b * v) / determinant).clamp(-1.0, 1.0), ((a * v - b * u) / determinant).clamp(-2.0, 2.0)]
}

/// The square with the middle of `around`.
fn square(around: Window, side: f32) -> Window {
    let (x, y) = (around.x + (around.width - side) / 2.0, around.y + (around.height - side) / 2.0);
    Window { x, y, width: side, height: side }
}
