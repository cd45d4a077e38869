//! Whether two frames show the same screen.
//!
//! Art, counters and banners can change most of a screen's pixels, while another dialog changes very few. What
//! stays on one screen and changes between two is its lettering. So a fingerprint keeps a thumbnail in which lines
//! of text can still be told apart, and a comparison looks for each line and each patch of layout in the other.

mod align;
mod evidence;
mod layout;
mod lettering;
mod matching;
mod stored;
mod tabs;
mod verdict;
mod wording;

use std::fmt;

use self::align::Fit;
pub use self::evidence::Evidence;
use self::lettering::Line;
pub use self::verdict::{Comparison, Reason};
use super::plane::{Plane, size_for};
use crate::shrink::Shrinker;
use crate::{Frame, Point};

/// Pixels in a thumbnail. The smallest text that players can read is then about four rows tall.
const AREA: usize = 384 * 216;
/// The shortest side of a thumbnail, however thin the frame.
const LEAST_SIDE: usize = 4 * CELL;
/// The side, in thumbnail pixels, of the patches in which layout and colour are compared.
const CELL: usize = 8;
/// The low bits of brightness and colour that are dropped. They hold little but noise, and most of the stored size.
const DROPPED_BITS: u32 = 3;

/// Screens that share less than this have nothing in common, and a finer fit would not change that.
const WORTH_REFINING: f32 = 0.05;

/// What is kept of a frame in order to know its screen again.
#[derive(Clone, PartialEq)]
pub struct Fingerprint {
    luma: Plane,
    /// The mean colour of each cell, row by row.
    tints: Vec<[u8; 3]>,
    lines: Vec<Line>,
}

impl Fingerprint {
    /// The fingerprint of `frame`.
    pub fn new(frame: &Frame<'_>) -> Self {
        let (width, height) = size_for(frame, AREA, LEAST_SIDE);
        let (mut first, mut second) = (Shrinker::new(), Shrinker::new());
        let small = first.shrink(frame, width, height);
        let mut luma = Plane::of(&small);
        let mut tints = second.shrink(&small, width / CELL, height / CELL).bytes().as_chunks().0.to_vec();
        for values in [&mut luma.values[..], tints.as_flattened_mut()] {
            values.iter_mut().for_each(|value| *value &= u8::MAX << DROPPED_BITS);
        }
        Self::from_parts(luma, tints)
    }

    fn from_parts(luma: Plane, tints: Vec<[u8; 3]>) -> Self {
        Self { lines: lettering::find_lines(&luma), luma, tints }
    }

    /// The verdict on the two screens, with its evidence. The order of the two does not matter.
    pub fn compare(&self, other: &Self) -> Comparison {
        let (a, b) =
            if (&self.luma, &self.tints) <= (&other.luma, &other.tints) { (self, other) } else { (other, self) };
        let gather = |fit: Fit| (Evidence::gather(a, b, &fit), fit);
        // A poor fit must not excuse what a good one shows, so the fit is chosen by what it finds in common.
        let best = align::fits(a, b).into_iter().map(gather).max_by(|p, q| p.0.shared().total_cmp(&q.0.shared()));
        let Some((evidence, fit)) = best else { return Comparison::other_shape() };
        let verdict = Comparison::from(evidence);
        if verdict.same || evidence.shared() < WORTH_REFINING {
            return verdict;
        }
        let refined = align::refined(a, b, &fit).map(|fit| Evidence::gather(a, b, &fit));
        refined.filter(|refined| refined.shared() > evidence.shared()).map_or(verdict, Comparison::from)
    }

    /// From 0 for equal pictures to 1. Below [`Comparison::SAME_BELOW`] they show the same screen.
    pub fn distance(&self, other: &Self) -> f32 {
        self.compare(other).distance
    }

    /// Whether both show the same screen.
    pub fn same_screen(&self, other: &Self) -> bool {
        self.compare(other).same
    }

    /// The colour around a point of the thumbnail.
    fn tint(&self, at: Point) -> [u8; 3] {
        let (columns, rows) = (self.luma.width / CELL, self.luma.height / CELL);
        let cell = |at: f32, pixels: usize, cells: usize| ((at * cells as f32 / pixels as f32) as usize).min(cells - 1);
        self.tints[cell(at.y, self.luma.height, rows) * columns + cell(at.x, self.luma.width, columns)]
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Fingerprint({}x{}, {} lines)", self.luma.width, self.luma.height, self.lines.len())
    }
}

/// Whether two frames show the same screen, whatever their animation, counters, banners, size and compression.
pub fn same_screen(a: &Frame<'_>, b: &Frame<'_>) -> bool {
    Fingerprint::new(a).same_screen(&Fingerprint::new(b))
}

/// 0 up to the start of `range`, 1 from its end, and a straight line between.
fn ramp(value: f32, range: std::ops::Range<f32>) -> f32 {
    ((value - range.start) / (range.end - range.start)).clamp(0.0, 1.0)
}
