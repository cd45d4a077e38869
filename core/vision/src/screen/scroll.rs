//! How far the contents of a screen moved between two frames.
//!
//! Only edges in the parts that changed have a say, so fixed headers and buttons do not pull toward zero. Every offset
//! is tried on small pictures. The rows of a list look alike there, so many candidates are followed to full size.

use fearless_simd::dispatch;
use serde::{Deserialize, Serialize};

use super::changes::{Sampler, grid_size};
use super::grid::Grid;
use super::plane::{Plane, size_for};
use crate::shrink::Shrinker;
use crate::{Error, Frame, PixelFormat, Result, cpu};

/// Cells in the small pictures, on which every offset is tried.
const COARSE_CELLS: usize = 60 * 34;
/// How many edge points vote on the small pictures, and how many check a candidate on the larger ones.
const VOTERS: usize = 256;
const CHECKERS: usize = 600;
/// How many straight and how many slanted candidates are followed: more than a screen has rows in a list.
const CANDIDATES: usize = 16;
/// The most that a size is larger than the one before.
const ZOOM: usize = 3;
/// How far from a zoomed offset the true one may lie, the side of the patch that this needs, and a vector that holds it.
const REACH: usize = 2;
const PATCH: usize = 2 * REACH + 3;
const LANES: usize = 8;
/// The least slope of an edge point.
const EDGE: i32 = 16;
/// The least share of the edge points that must still be in view. So a scroll may be about 85% of its region.
const LEAST_IN_VIEW: f32 = 0.12;
/// The fewest edge points in view that mean anything.
const LEAST_POINTS: usize = 24;
/// The least share of the screen that must be seen to move. Less is one icon that looks like another.
const LEAST_MOVED: f32 = 0.015;
/// The likeness that a scroll must reach with half of its points in view. A move by half a pixel gives about 0.8.
const LEAST_LIKENESS: f32 = 0.7;
/// The likeness that it would have to reach with none in view: the fewer points, the likelier a chance fit.
const LEAST_LIKENESS_UNSEEN: f32 = 0.95;
/// The runner-up's shortfall from a perfect likeness must be this many times the winner's, and then some.
const CLEAR_LEAD: f32 = 1.5;
const CLEAR_MARGIN: f32 = 0.005;
/// The further lead needed over a candidate that has everything in view, whose likeness suffers at the region's rim.
const RIM_ERROR: f32 = 0.06;

/// How far the contents moved, in frame pixels. Scrolling down a list moves it up, so `dy` is then negative.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scroll {
    /// To the right.
    pub dx: i32,
    /// Downward.
    pub dy: i32,
    /// How alike the edges are after the move, up to 1.
    pub score: f32,
}

type Offset = (isize, isize);

/// How far the contents moved from `before` to `after`: zero where nothing changed.
///
/// It is `None` where the change is not a scroll, or where the contents repeat so that several offsets fit.
pub fn scroll_offset(before: &Frame<'_>, after: &Frame<'_>) -> Result<Option<Scroll>> {
    if before.bounds() != after.bounds() {
        let [a, b] = [before, after].map(|frame| format!("{}x{}", frame.width(), frame.height()));
        return Err(Error::BadInput(format!("a scroll offset needs frames of one size, but they are {a} and {b}")));
    }
    let (size, mut sampler) = (grid_size(before, COARSE_CELLS), Sampler::default());
    let (a, b) = (sampler.sample(before, size), sampler.sample(after, size));
    let changed = a.changes(&b);
    if !changed.cells.contains(&true) {
        return Ok(Some(Scroll { dx: 0, dy: 0, score: 1.0 }));
    }
    let moving = changed.spanned();
    let coarse = Pair::new(a.luma().frame(), b.luma().frame(), &moving, VOTERS);
    let mut found: Vec<_> =
        coarse.candidates().into_iter().map(|offset| Candidate { offset, ..Candidate::default() }).collect();
    let (mut size, mut shrinker) = ((a.luma().width, a.luma().height), Shrinker::new());
    let growth = before.bounds().area() as f32 / (size.0 * size.1) as f32;
    let steps = growth.sqrt().log(ZOOM as f32).ceil();
    for _ in 1..steps as usize {
        let (width, height) = size_for(before, ((size.0 * size.1) as f32 * growth.powf(steps.recip())) as usize, 1);
        let [a, b] = [before, after].map(|frame| Plane::of(&shrinker.shrink(frame, width, height)));
        found = Pair::new(a.frame(), b.frame(), &moving, CHECKERS).follow(&found, size);
        size = (width, height);
    }
    let found = Pair::new(*before, *after, &moving, CHECKERS).follow(&found, size);
    let Some(best) = found.first() else { return Ok(None) };
    let (dx, dy) = best.offset;
    let is_scroll = (dx, dy) != (0, 0) && best.is_convincing(&changed) && found.iter().all(|other| best.beats(other));
    Ok(is_scroll.then_some(Scroll { dx: dx as i32, dy: dy as i32, score: best.likeness }))
}

/// How well the edge points fit after a move.
#[derive(Clone, Copy, Default)]
struct Candidate {
    offset: Offset,
    likeness: f32,
    /// The share of the points that stays in view.
    in_view: f32,
}

impl Candidate {
    fn is_convincing(&self, changed: &Grid) -> bool {
        let least = LEAST_LIKENESS_UNSEEN + (LEAST_LIKENESS - LEAST_LIKENESS_UNSEEN) * (2.0 * self.in_view).min(1.0);
        self.likeness >= least && self.in_view * changed.share() >= LEAST_MOVED
    }

    /// Whether `other`, which is no more alike, leaves no doubt.
    fn beats(&self, other: &Self) -> bool {
        let is_same = self.offset.0.abs_diff(other.offset.0).max(self.offset.1.abs_diff(other.offset.1)) <= ZOOM;
        let margin = CLEAR_MARGIN + RIM_ERROR * (other.in_view - self.in_view).max(0.0);
        is_same || 1.0 - other.likeness > CLEAR_LEAD * (1.0 - self.likeness) + margin
    }
}

/// Both frames at one size.
struct Pair<'a> {
    after: Frame<'a>,
    moving: &'a Grid,
    /// Edge points of the earlier frame in moving cells, with their slopes.
    points: Vec<(usize, usize, [i32; 2])>,
}

impl<'a> Pair<'a> {
    fn new(before: Frame<'a>, after: Frame<'a>, moving: &'a Grid, count: usize) -> Self {
        let cells: Vec<_> = (0..moving.cells.len()).filter(|&index| moving.cells[index]).collect();
        let mut pair = Self { after, moving, points: Vec::new() };
        // Steps by irrational shares spread the tries evenly, and cannot fall in step with the rows of a list.
        let spread = |turn: usize, step: f64| (turn as f64 * step).fract();
        let tries = (0..count * 32).filter_map(|turn| {
            let cell = cells[(spread(turn, 0.819_172_513) * cells.len() as f64) as usize];
            let x = ((cell % moving.columns) as f64 + spread(turn, 0.671_043_607)) / moving.columns as f64;
            let y = ((cell / moving.columns) as f64 + spread(turn, 0.549_700_478)) / moving.rows as f64;
            let (x, y) = ((x * before.width() as f64) as usize, (y * before.height() as f64) as usize);
            let slope = slope_at(&before, x, y).filter(|slope| slope[0].abs().max(slope[1].abs()) >= EDGE)?;
            Some((x, y, slope))
        });
        pair.points.extend(tries.take(count));
        pair
    }

    /// Whether a pixel of the later frame is in a moving cell. Elsewhere something fixed is in front.
    #[inline(always)]
    fn is_moving(&self, x: usize, y: usize) -> bool {
        let (column, row) = (x * self.moving.columns / self.after.width(), y * self.moving.rows / self.after.height());
        self.moving.cells[row * self.moving.columns + column]
    }

    /// The offsets that fit better than their neighbours.
    fn candidates(&self) -> Vec<Offset> {
        let (width, height) = (self.after.width(), self.after.height());
        let moving_slope = |x, y| slope_at(&self.after, x, y).filter(|_| self.is_moving(x, y));
        let slopes: Vec<_> = (0..width * height).map(|at| moving_slope(at % width, at / width)).collect();
        let part = |of: &dyn Fn([i32; 2]) -> i32| slopes.iter().map(|s| s.map_or(0, of) as f32).collect::<Vec<_>>();
        let (across, down, squares, open) = (part(&|s| s[0]), part(&|s| s[1]), part(&|s| dot(s, s)), part(&|_| 1));
        // A floor under the energy keeps a few lucky points from winning.
        let floor = LEAST_IN_VIEW * self.points.iter().map(|&(.., s)| dot(s, s) as f32).sum::<f32>() + 1.0;
        let pitch = 2 * width;
        // Only the moving part of each row has anything to add.
        let run = |row: usize| {
            let mut moving = (row * width..(row + 1) * width).filter(|&at| slopes[at].is_some());
            let first = moving.next()?;
            Some((row, first..moving.next_back().unwrap_or(first) + 1))
        };
        let runs: Vec<_> = (0..height).filter_map(run).collect();
        let (mut products, mut energies) = (vec![0.0; pitch * 2 * height], vec![floor; pitch * 2 * height]);
        dispatch!(cpu::level(), _ => for &(x, y, slope) in &self.points {
            let (sx, sy, square) = (slope[0] as f32, slope[1] as f32, dot(slope, slope) as f32);
            for (row, from) in runs.iter().cloned() {
                let to = (row + height - y) * pitch + width - x + from.start - row * width;
                for ((sum, a), d) in products[to..].iter_mut().zip(&across[from.clone()]).zip(&down[from.clone()]) {
                    *sum += sx * a + sy * d;
                }
                for ((sum, theirs), open) in energies[to..].iter_mut().zip(&squares[from.clone()]).zip(&open[from]) {
                    *sum += theirs + square * open;
                }
            }
        });
        let scores: Vec<f32> = products.iter().zip(&energies).map(|(product, energy)| product / energy).collect();
        let is_peak = |&at: &usize| {
            scores[at] > 0.0
                && [1, pitch - 1, pitch, pitch + 1]
                    .iter()
                    .all(|d| scores[at] > scores[at - d] && scores[at] >= scores[at + d])
        };
        let mut peaks: Vec<_> = (pitch + 1..scores.len() - pitch - 1).filter(is_peak).collect();
        peaks.sort_unstable_by(|&p, &q| scores[q].total_cmp(&scores[p]));
        let offset = |at: usize| ((at % pitch) as isize - width as isize, (at / pitch) as isize - height as isize);
        // Ruled lines fit at any offset along them, and would crowd out the straight moves that most scrolls are.
        let (straight, slanted): (Vec<_>, Vec<_>) =
            peaks.into_iter().map(offset).partition(|&(dx, dy)| dx == 0 || dy == 0);
        [straight, slanted].into_iter().flat_map(|peaks| peaks.into_iter().take(CANDIDATES)).collect()
    }

    /// The best offset near each of those that were found at `size`, best first.
    fn follow(&self, found: &[Candidate], size: (usize, usize)) -> Vec<Candidate> {
        let zoom = |offset: isize, from: usize, to: usize| (offset as f32 * to as f32 / from as f32).round() as isize;
        let best_near = |&Candidate { offset: (dx, dy), .. }: &Candidate| {
            self.best_near((zoom(dx, size.0, self.after.width()), zoom(dy, size.1, self.after.height())))
        };
        // What is not even half as good as the leader will not catch up.
        let mut followed: Vec<_> =
            found.iter().filter(|one| 2.0 * one.likeness >= found[0].likeness).filter_map(best_near).collect();
        followed.sort_by(|p, q| q.likeness.total_cmp(&p.likeness));
        followed
    }

    /// The best fit within [`REACH`] of a move, if enough points stay in view. One patch serves all those offsets.
    fn best_near(&self, (dx, dy): Offset) -> Option<Candidate> {
        const SIDE: usize = 2 * REACH + 1;
        let (mut products, mut energies, mut count) = ([[0; LANES]; SIDE], [[0; LANES]; SIDE], 0);
        dispatch!(cpu::level(), _ => for &(x, y, ours) in &self.points {
            let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
            let Some(patch) = patch_at(&self.after, x, y).filter(|_| self.is_moving(x, y)) else { continue };
            count += 1;
            for row in 0..SIDE {
                for lane in 0..LANES {
                    let across = patch[row + 1][lane + 2] - patch[row + 1][lane];
                    let theirs = [across, patch[row + 2][lane + 1] - patch[row][lane + 1]];
                    products[row][lane] += dot(ours, theirs);
                    energies[row][lane] += dot(ours, ours) + dot(theirs, theirs);
                }
            }
        });
        let in_view = count as f32 / self.points.len() as f32;
        let fits = (0..SIDE * SIDE).map(|at| (at / SIDE, at % SIDE)).map(|(row, lane)| Candidate {
            offset: (dx + lane as isize - REACH as isize, dy + row as isize - REACH as isize),
            likeness: 2.0 * products[row][lane] as f32 / energies[row][lane] as f32,
            in_view,
        });
        fits.max_by(|p, q| p.likeness.total_cmp(&q.likeness))
            .filter(|_| count >= LEAST_POINTS && in_view >= LEAST_IN_VIEW)
    }
}

/// The brightness around a pixel, for the slopes within [`REACH`] of it. Each row is padded for whole vectors.
#[inline(always)]
fn patch_at(frame: &Frame<'_>, x: usize, y: usize) -> Option<[[i32; LANES + 2]; PATCH]> {
    let corner =
        |at: usize, side: usize| at.checked_sub(PATCH / 2).filter(|&start| start < side.saturating_sub(PATCH - 1));
    let (left, top) = (corner(x, frame.width())?, corner(y, frame.height())?);
    let (format, mut patch) = (frame.format(), [[0; LANES + 2]; PATCH]);
    for (row, values) in patch.iter_mut().enumerate() {
        let pixels = &frame.row(top + row)[left * format.bytes()..][..PATCH * format.bytes()];
        for (col, value) in values[..PATCH].iter_mut().enumerate() {
            *value = luma_at(format, pixels, col);
        }
    }
    Some(patch)
}

#[inline(always)]
fn luma_at(format: PixelFormat, row: &[u8], x: usize) -> i32 {
    let depth = format.bytes();
    i32::from(if depth == 1 { row[x] } else { PixelFormat::luma(format.rgb(&row[x * depth..][..3])) })
}

/// The slope of brightness across and down, at any pixel that is not on the border or beyond it.
#[inline(always)]
fn slope_at(frame: &Frame<'_>, x: usize, y: usize) -> Option<[i32; 2]> {
    let luma = |row: &[u8], x: usize| luma_at(frame.format(), row, x);
    let inside = (1..frame.width() - 1).contains(&x) && (1..frame.height() - 1).contains(&y);
    inside.then(|| {
        let [above, row, below] = [frame.row(y - 1), frame.row(y), frame.row(y + 1)];
        [luma(row, x + 1) - luma(row, x - 1), luma(below, x) - luma(above, x)]
    })
}

#[inline(always)]
fn dot(a: [i32; 2], b: [i32; 2]) -> i32 {
    a[0] * b[0] + a[1] * b[1]
}
