//! The stitched lines of a list, with text that runs over several of them joined.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::Rect;
use crate::audit::album::Album;
use crate::audit::value::key;
use crate::audit::walk::eyes::{Line, Origin};

/// The widest gap within one text, between its lines and between the pieces of a line, in its heights.
const GAP: f32 = 0.7;
/// A line with less of another's height is in smaller type.
const SAME_TYPE: f32 = 0.75;
/// The most lines of one text.
const MAX_LINES: usize = 12;

/// A line, or several that are one text.
#[derive(Debug, Clone)]
pub struct Cell {
    pub line: Line,
    pub parts: Vec<Rect>,
}

impl Cell {
    /// The height of one line of it.
    pub fn height(&self) -> f32 {
        self.parts[0].height as f32
    }

    pub fn is_icon(&self) -> bool {
        self.line.origin == Origin::Icon
    }

    pub fn joined(&self, next: &Self) -> Self {
        let (a, b) = (&self.line, &next.line);
        let text = format!("{} {}", a.text, b.text);
        let line =
            Line { rect: a.rect.union(b.rect), text, confidence: a.confidence.min(b.confidence), origin: a.origin };
        Self { line, parts: [&self.parts[..], &next.parts].concat() }
    }

    /// Whether `next` could be more of the same text.
    pub fn leads_to(&self, next: &Self) -> bool {
        let (a, b, height) = (self.parts[self.parts.len() - 1], next.parts[0], self.height());
        let is_level = (a.center().y - b.center().y).abs() < height / 3.0;
        let is_beside = is_level && b.x > a.x && b.x as f32 - (a.right() as f32) < GAP * height;
        let is_above = b.center().y > a.bottom() as f32 && b.y as f32 - (a.bottom() as f32) < GAP * height;
        let is_under = is_above && b.x < self.line.rect.right() && self.line.rect.x < b.right();
        self.line.origin == next.line.origin && !self.is_icon() && (is_beside || is_under)
    }
}

pub struct Strip {
    /// From the top.
    pub cells: Vec<Cell>,
    /// What the pixels say, where the cells are elements.
    checks: Vec<Line>,
    /// The keys of the texts that are expected.
    words: BTreeSet<String>,
}

impl Strip {
    pub fn new(album: &Album, words: BTreeSet<String>) -> Self {
        let (checks, lines): (Vec<_>, Vec<_>) =
            album.stitch().into_iter().partition(|line| line.origin == Origin::Check);
        let mut strip = Self {
            cells: lines.into_iter().map(|line| Cell { parts: vec![line.rect], line }).collect(),
            checks,
            words,
        };
        let mut used = vec![false; strip.cells.len()];
        for first in 0..used.len() {
            if let Some((cell, rest)) = strip.complete(first, &used).filter(|_| !used[first]) {
                rest.into_iter().for_each(|at| used[at] = true);
                strip.cells[first] = cell;
            }
        }
        let mut used = used.into_iter();
        strip.cells.retain(|_| used.next() == Some(false));
        strip.cells.sort_by_key(|cell| (cell.line.rect.y, cell.line.rect.x));
        strip
    }

    /// The longest expected text that starts with the cell `first` and goes on past it, and the cells that it takes.
    fn complete(&self, first: usize, used: &[bool]) -> Option<(Cell, Vec<usize>)> {
        let begins = |cell: &Cell| {
            let start = key(&cell.line.text);
            self.words.range(start.clone()..).next().is_some_and(|word| word.starts_with(&start))
        };
        let (mut cell, mut taken, mut best) = (self.cells[first].clone(), Vec::new(), None);
        while taken.len() < MAX_LINES && begins(&cell) {
            let near = self.around(&cell).filter(|at| !used[*at] && *at != first && !taken.contains(at));
            let mut longer =
                near.filter(|&at| cell.leads_to(&self.cells[at])).map(|at| (at, cell.joined(&self.cells[at])));
            let Some((at, longer)) = longer.find(|(_, longer)| begins(longer)) else { break };
            taken.push(at);
            cell = longer;
            if self.words.contains(&key(&cell.line.text)) {
                best = Some((cell.clone(), taken.clone()));
            }
        }
        best
    }

    /// The text of a cell with the line in the same type that goes on from it, if there is one.
    pub fn unwrapped(&self, at: usize) -> Option<String> {
        let cell = &self.cells[at];
        let goes_on = |next: &&Cell| {
            cell.leads_to(next)
                && next.height() > SAME_TYPE * cell.height()
                && !self.words.contains(&key(&next.line.text))
        };
        Some(cell.joined(self.cells[self.around(cell)].iter().find(goes_on)?).line.text)
    }

    /// The cells whose tops are in this span.
    pub fn between(&self, span: Range<f32>) -> Range<usize> {
        let [start, end] =
            [span.start, span.end].map(|y| self.cells.partition_point(|cell| (cell.line.rect.y as f32) < y));
        start..end.max(start)
    }

    /// The cells that are near enough to be more of the same text.
    pub fn around(&self, cell: &Cell) -> Range<usize> {
        self.between(cell.line.rect.y as f32 - 2.0 * cell.height()..cell.line.rect.bottom() as f32 + cell.height())
    }

    /// The lines of pixels that lie on an element.
    pub fn checks_on(&self, rect: Rect) -> Vec<Line> {
        let first = self.checks.partition_point(|line| line.rect.y + rect.height < rect.y);
        let near = self.checks[first..].iter().take_while(|line| line.rect.y < rect.bottom());
        let mut lines: Vec<_> = near.filter(|line| line.rect.share_in(rect) > 0.5).cloned().collect();
        let height = lines.first().map_or(1, |line| line.rect.height) as f32;
        let top = lines.first().map_or(0.0, |line| line.rect.center().y);
        lines.sort_by_key(|line| (((line.rect.center().y - top) / height).round() as isize, line.rect.x));
        lines
    }
}
