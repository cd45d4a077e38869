//! The ways in which one screen may lie on another of a different shape.
//!
//! Games stretch, or scale to the width or to the height. In the room that is left they centre the picture, or pin
//! parts of it to the edges or to a notch. Captures add black bars. Frames of one shape are never shifted, because a
//! button that has moved there would be missed by a tap.

use super::Fingerprint;
use super::layout::{Edges, compare_cells};
use super::matching::is_kept;
use crate::screen::plane::Plane;
use crate::shrink::Window;
use crate::{Point, Rect};

/// Shapes that differ by less are one shape, rounded differently.
const SAME_SHAPE: f32 = 1.008;
/// Shapes that differ by more are not one layout. A 4:3 tablet and a 21:9 phone differ by 1.75.
const OTHER_SHAPE: f32 = 1.8;
/// The brightest that a black bar gets through compression.
const BAR: u8 = 8;
/// Pictures between bars are one shape up to this. Their edges are known only to a pixel of the thumbnail.
const SAME_PICTURE: f32 = 1.03;
/// The least share of a frame that a picture between bars fills. Less is something drawn on a black screen.
const LEAST_PICTURE: f32 = 0.2;
/// The steps, in thumbnail pixels, by which a fit is refined. Their sum is under 1% of a screen: no tap misses by it.
const REFINEMENTS: [f32; 3] = [1.5, 1.0, 0.5];
/// How many offsets are searched for, besides the centre and the two edges: one for the inset on each side.
const INSETS: usize = 2;
/// The marks that must agree on a searched offset.
const LEAST_VOTES: usize = 6;

/// A map from the points of one thumbnail to those of another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Placement {
    scale: [f32; 2],
    offset: [f32; 2],
}

/// Placements at one scale. Each part of a screen may follow any of them. The first is the centred one.
pub(super) type Fit = Vec<Placement>;

impl Placement {
    /// The placement with `scale` that takes the middle of `from` to the middle of `to`.
    fn centred(from: Rect, to: Rect, scale: [f32; 2]) -> Self {
        let (from, to) = (from.center(), to.center());
        Self { scale, offset: [to.x - from.x * scale[0], to.y - from.y * scale[1]] }
    }

    /// The same, with the source moved by `pixels` along `axis`.
    fn slid(mut self, axis: usize, pixels: f32) -> Self {
        self.offset[axis] += pixels * self.scale[axis];
        self
    }

    /// The same, with each end of a source that is `length` long moved outward by `pixels` along `axis`.
    fn grown(self, axis: usize, pixels: f32, length: usize) -> Self {
        let mut grown = self.slid(axis, -pixels);
        grown.scale[axis] *= 1.0 + 2.0 * pixels / length as f32;
        grown
    }

    pub fn inverse(self) -> Self {
        Self { scale: self.scale.map(f32::recip), offset: [0, 1].map(|axis| -self.offset[axis] / self.scale[axis]) }
    }

    pub fn apply(self, point: Point) -> Point {
        Point::new(point.x * self.scale[0] + self.offset[0], point.y * self.scale[1] + self.offset[1])
    }

    /// `other` as it appears on `width` by `height` source pixels.
    pub fn view(self, other: &Plane, width: usize, height: usize) -> Plane {
        let ([x, y], [across, down]) = (self.offset, self.scale);
        if (self.offset, self.scale, width, height) == ([0.0; 2], [1.0; 2], other.width, other.height) {
            return other.clone();
        }
        other.resampled(Window { x, y, width: width as f32 * across, height: height as f32 * down }, width, height)
    }
}

/// Every plausible way to lay `a` on `b`. There is none if their shapes are too far apart.
pub(super) fn fits(a: &Fingerprint, b: &Fingerprint) -> Vec<Fit> {
    let (whole, barless) = ((a.luma.bounds(), b.luma.bounds()), (inside_bars(&a.luma), inside_bars(&b.luma)));
    let mut fits = Vec::new();
    let (scale, unlikeness) = stretch(whole);
    if unlikeness <= OTHER_SHAPE {
        fits.push(vec![Placement::centred(whole.0, whole.1, scale)]);
        if unlikeness > SAME_SHAPE {
            fits.extend([0, 1].map(|axis| pinned(a, b, axis, scale[1 - axis])));
        }
    }
    let (scale, unlikeness) = stretch(barless);
    let fills = |inside: Rect, whole: Rect| inside.area() as f32 >= LEAST_PICTURE * whole.area() as f32;
    let placement = Placement::centred(barless.0, barless.1, scale);
    if unlikeness <= SAME_PICTURE
        && fills(barless.0, whole.0)
        && fills(barless.1, whole.1)
        && fits.iter().all(|fit| fit[0] != placement)
    {
        fits.push(vec![placement]);
    }
    fits
}

/// `fit` after slight moves and zooms, as a window's border causes, if any of them lines up more edges.
pub(super) fn refined(a: &Fingerprint, b: &Fingerprint, fit: &Fit) -> Option<Fit> {
    let size = [a.luma.width, a.luma.height];
    let score = |fit: &Fit| {
        let cells = compare_cells(&a.luma, &fit[0].view(&b.luma, size[0], size[1]));
        cells.into_iter().filter(|&edges| edges == Edges::Kept).count()
    };
    let (mut best, mut most) = (fit.clone(), score(fit));
    for step in REFINEMENTS {
        for (slide, grow, axis) in [(step, 0.0, 1), (step, 0.0, 0), (0.0, step, 1), (0.0, step, 0)] {
            for sign in [-1.0, 1.0] {
                let moved = |place: &Placement| place.slid(axis, sign * slide).grown(axis, sign * grow, size[axis]);
                let tried: Fit = best.iter().map(moved).collect();
                let kept = score(&tried);
                if kept > most {
                    (best, most) = (tried, kept);
                    break;
                }
            }
        }
    }
    (best != *fit).then_some(best)
}

/// The scales that take one box to another, and the ratio of the larger to the smaller.
fn stretch((from, to): (Rect, Rect)) -> ([f32; 2], f32) {
    let (across, down) = (to.width as f32 / from.width as f32, to.height as f32 / from.height as f32);
    ([across, down], across.max(down) / across.min(down))
}

/// The fit at one `scale` that leaves room along `axis`.
fn pinned(a: &Fingerprint, b: &Fingerprint, axis: usize, scale: f32) -> Fit {
    let centred = Placement::centred(a.luma.bounds(), b.luma.bounds(), [scale; 2]);
    let room = (centred.offset[axis] / scale).abs();
    let mut offsets = vec![0.0, -room, room];

    let reach = room as usize;
    let mut size = [a.luma.width, a.luma.height];
    size[axis] += 2 * reach;
    let wide = centred.slid(axis, -(reach as f32)).view(&b.luma, size[0], size[1]);
    let mut votes: Vec<_> = (0..=2 * reach as isize)
        .map(|slide| {
            let nudge = if axis == 0 { (2 * slide, 0) } else { (0, slide) };
            let marks = a.lines.iter().flat_map(|line| line.marks.iter().step_by(2));
            (2 * marks.filter(|mark| is_kept(mark, &a.luma, &wide, nudge)).count(), slide as f32 - reach as f32)
        })
        .collect();
    votes.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
    for (_, offset) in votes.into_iter().take_while(|&(count, _)| count >= LEAST_VOTES) {
        if offsets.len() < 3 + INSETS && offsets.iter().all(|known| (known - offset).abs() > 1.5) {
            offsets.push(offset);
        }
    }
    offsets.into_iter().map(|offset| centred.slid(axis, offset)).collect()
}

/// What is left without black bars.
fn inside_bars(luma: &Plane) -> Rect {
    let lit = |value: &u8| *value > BAR;
    let rows = (0..luma.height).filter_map(|y| {
        let (first, last) = (luma.row(y).iter().position(lit)?, luma.row(y).iter().rposition(lit)?);
        Some(Rect::new(first, y, last + 1 - first, 1))
    });
    rows.reduce(Rect::union).unwrap_or(luma.bounds())
}
