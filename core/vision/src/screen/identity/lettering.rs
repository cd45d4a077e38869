//! Finding lines of text in a thumbnail, without reading them.
//!
//! Text is a few rows full of upright strokes, with calm rows above and below. Art is seldom calm on both sides, and
//! the edges of panels rise or fall but do not alternate.

use std::ops::Range;

use fearless_simd::dispatch;

use super::ramp;
use crate::screen::plane::Plane;
use crate::{Point, cpu};

/// Columns from one mark to the next.
pub(super) const STEP: usize = 8;
/// Columns in a mark: a few letters, so that a chance likeness is rare.
pub(super) const MARK: usize = 2 * STEP;
/// Columns left free on each side, for slopes and nudges.
const MARGIN: usize = 2;
/// The least that a row of a mark must both rise and fall in all. Dim text on a panel has about twice this.
const LEAST_STROKES: u16 = 48;
/// A row is calm when its strokes are at most this many tenths of the busiest row's.
const CALM_TENTHS: u16 = 4;
/// The rows that a line may span: from fine print to a headline.
const HEIGHTS: Range<usize> = 2..19;
/// The least mean height of a line. Anything thinner is a ruled line with noise on it.
const LEAST_HEIGHT: f32 = 2.5;
/// The fewest marks in a line. Fewer are mostly chance.
const LEAST_MARKS: usize = 3;
/// How far brightness may wander on what still looks like one flat panel.
pub(super) const FLAT: u8 = 24;
/// How many times that wander the strokes must be, lest a faint pattern pass for text on a panel.
const FLAT_STROKES: u16 = 6;
/// How far, as a share of the width, the middle of something centred may lie from the screen's.
const OFF_CENTRE: f32 = 0.04;

/// From the strokes in a mark of a blob or an icon to those of text.
const STROKE_COUNTS: Range<f32> = 1.0..1.8;
/// The certainty that is left to a line with no flat ground. Many such lines are part of the art.
const OVER_ART: f32 = 0.4;

/// A few letters' worth of a line.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Mark {
    pub x: usize,
    pub rows: Range<usize>,
    /// The rise and fall of its busiest row.
    pub strokes: u16,
}

/// Marks side by side.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Line {
    pub marks: Vec<Mark>,
    /// The flat ground that it is written on, if it is not written over art.
    pub panel: Option<Panel>,
    /// Whether it or its panel is centred on the screen, as in a dialog.
    pub centred: bool,
    /// How surely it is text, from 0 to 1.
    pub certainty: f32,
}

/// A stretch of flat ground along a line.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Panel {
    pub y: usize,
    pub columns: Range<usize>,
    pub brightness: u8,
}

impl Mark {
    pub fn center(&self) -> Point {
        Point::new((self.x + MARK / 2) as f32, (self.rows.start + self.rows.end) as f32 / 2.0)
    }

    fn continues(&self, before: &Self) -> bool {
        let shared = self.rows.end.min(before.rows.end).saturating_sub(self.rows.start.max(before.rows.start));
        self.x == before.x + STEP && 2 * shared >= self.rows.len().max(before.rows.len())
    }

    /// The widest range of brightness in one of its rows.
    fn contrast(&self, luma: &Plane) -> f32 {
        f32::from(self.rows.clone().map(|y| self.extremes(luma, y)).fold(1, |most, (low, high)| most.max(high - low)))
    }

    fn extremes(&self, luma: &Plane, y: usize) -> (u8, u8) {
        luma.row(y)[self.x..][..MARK].iter().fold((u8::MAX, 0), |(low, high), &v| (low.min(v), high.max(v)))
    }

    /// A flat row just above or below, if the mark has one on both sides and they are equally bright.
    fn ground(&self, luma: &Plane) -> Option<usize> {
        let flat = |y: usize| {
            let (low, high) = self.extremes(luma, y);
            (high - low <= FLAT && u16::from(high - low) * FLAT_STROKES <= self.strokes).then_some((y, high))
        };
        // The nearest rows may hold the tips of tall letters.
        let above = (self.rows.start.saturating_sub(3)..self.rows.start).rev().find_map(flat);
        let below = (self.rows.end..luma.height.min(self.rows.end + 3)).find_map(flat);
        match (above, below) {
            (Some((y, a)), Some((_, b))) => (a.abs_diff(b) <= FLAT).then_some(y),
            // The first and last lines of a tight paragraph have flat ground on one side only.
            (one, other) => one.or(other).map(|(y, _)| y),
        }
    }
}

impl Line {
    pub fn center(&self) -> Point {
        self.marks[self.marks.len() / 2].center()
    }

    /// Whether it is more likely text than art.
    pub fn is_text(&self) -> bool {
        self.certainty > 0.5
    }

    pub fn height(&self) -> f32 {
        self.marks.iter().map(|mark| mark.rows.len()).sum::<usize>() as f32 / self.marks.len() as f32
    }

    fn new(marks: Vec<Mark>, luma: &Plane) -> Self {
        let grounded: Vec<_> = marks.iter().filter_map(|mark| Some((mark.x + STEP, mark.ground(luma)?))).collect();
        let panel = (3 * grounded.len() >= 2 * marks.len()).then(|| {
            let panels = grounded.iter().map(|&(x, y)| Panel::around(luma, x, y));
            panels.max_by_key(|panel| panel.columns.len()).expect("a line has marks")
        });
        let width = luma.width as f32;
        let is_centred =
            |span: &Range<usize>| ((span.start + span.end) as f32 - width).abs() / 2.0 <= OFF_CENTRE * width;
        let centred = is_centred(&(marks[0].x..marks[marks.len() - 1].x + MARK))
            || panel.as_ref().is_some_and(|panel| is_centred(&panel.columns));
        let dense =
            marks.iter().map(|mark| ramp(f32::from(mark.strokes) / mark.contrast(luma), STROKE_COUNTS)).sum::<f32>()
                / marks.len() as f32;
        let certainty = dense * if panel.is_some() { 1.0 } else { OVER_ART };
        Self { marks, panel, centred, certainty }
    }
}

impl Panel {
    fn around(luma: &Plane, x: usize, y: usize) -> Self {
        let row = luma.row(y);
        let differs = |value: &u8| value.abs_diff(row[x]) > FLAT;
        let start = row[..x].iter().rposition(differs).map_or(0, |at| at + 1);
        let end = row[x..].iter().position(differs).map_or(row.len(), |at| x + at);
        Self { y, columns: start..end, brightness: row[x] }
    }
}

/// Every line of text, and some things that look like one.
pub(super) fn find_lines(luma: &Plane) -> Vec<Line> {
    let steps = (luma.width - 2 * MARGIN) / STEP;
    let mut strokes = vec![0; (steps - 1) * luma.height];
    dispatch!(cpu::level(), _ => measure_strokes(luma, steps, &mut strokes));
    let (mut open, mut done): (Vec<Vec<Mark>>, Vec<Vec<Mark>>) = (Vec::new(), Vec::new());
    for (step, column) in strokes.chunks_exact(luma.height).enumerate() {
        let x = MARGIN + step * STEP;
        for mark in marks_in(column, x) {
            match open.iter_mut().find(|line| line.last().is_some_and(|last| mark.continues(last))) {
                Some(line) => line.push(mark),
                None => open.push(vec![mark]),
            }
        }
        done.extend(open.extract_if(.., |line| line[line.len() - 1].x < x));
    }
    let lines = done.into_iter().chain(open).filter(|marks| marks.len() >= LEAST_MARKS);
    lines.map(|marks| Line::new(marks, luma)).filter(|line| line.height() >= LEAST_HEIGHT).collect()
}

/// For each mark's columns and each row, the lesser of the row's total rise and total fall. Column by column.
#[inline(always)]
fn measure_strokes(luma: &Plane, steps: usize, strokes: &mut [u16]) {
    let mut sums = vec![(0, 0); steps];
    for y in 0..luma.height {
        let row = &luma.row(y)[MARGIN..];
        for ((sum, left), right) in sums.iter_mut().zip(row.as_chunks::<STEP>().0).zip(row[1..].as_chunks::<STEP>().0) {
            let travel = left.iter().zip(right).map(|(&a, &b)| u32::from(a.abs_diff(b))).sum::<u32>();
            *sum = (travel as u16, i16::from(right[STEP - 1]) - i16::from(left[0]));
        }
        for (step, pair) in sums.windows(2).enumerate() {
            strokes[step * luma.height + y] = (pair[0].0 + pair[1].0 - (pair[0].1 + pair[1].1).unsigned_abs()) / 2;
        }
    }
}

/// The runs of busy rows in one column that have a calm row on each side.
fn marks_in(column: &[u16], x: usize) -> impl Iterator<Item = Mark> {
    let mut free = 0;
    (1..column.len() - 1).filter_map(move |y| {
        let strokes = column[y];
        if strokes < LEAST_STROKES || y < free || strokes < column[y - 1] || strokes < column[y + 1] {
            return None;
        }
        // A busier row ends the walk too: that row has its own turn.
        let ends = |&row: &usize| column[row] * 10 <= strokes * CALM_TENTHS || column[row] > strokes;
        let above = (0..y).rev().take(HEIGHTS.end).find(ends).filter(|&row| column[row] < strokes)?;
        let below = (y + 1..column.len()).take(HEIGHTS.end).find(ends).filter(|&row| column[row] < strokes)?;
        let rows = above + 1..below;
        HEIGHTS.contains(&rows.len()).then(|| {
            free = below;
            Mark { x, rows, strokes }
        })
    })
}
