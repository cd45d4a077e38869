//! Which parts of a frame differ from the frame before, to the byte.

use std::ops::Range;

use crate::{Frame, Image, Rect};

/// Rows that share one entry, and pixels that are compared at a time.
const TILE: usize = 32;

/// For each band of rows, the run of columns from its first change to its last.
pub struct Changes(Vec<Option<Range<usize>>>);

impl Changes {
    /// Brings `kept` up to `frame`, which has its size and format.
    pub fn update(kept: &mut Image, frame: &Frame) -> Self {
        let bytes = frame.format().bytes();
        let mut bands = vec![None; frame.height().div_ceil(TILE)];
        for (y, (old, new)) in kept.bytes_mut().chunks_exact_mut(frame.width() * bytes).zip(frame.rows()).enumerate() {
            if old == new {
                continue;
            }
            let mut tiles = old.chunks(TILE * bytes).zip(new.chunks(TILE * bytes));
            let first = tiles.clone().position(|(old, new)| old != new).unwrap_or(0);
            let last = tiles.rposition(|(old, new)| old != new).unwrap_or(first);
            bands[y / TILE] =
                bands[y / TILE].take().into_iter().chain(Some(first * TILE..(last + 1) * TILE)).reduce(hull);
            old.copy_from_slice(new);
        }
        Self(bands)
    }

    /// As if `rect` alone had changed.
    pub fn only(rect: Rect) -> Self {
        let band = |band: usize| (band >= rect.y / TILE).then(|| rect.x..rect.right());
        Self((0..rect.bottom().div_ceil(TILE)).map(band).collect())
    }

    /// The columns that hold every change in `rows`.
    pub fn columns(&self, rows: Range<usize>) -> Option<Range<usize>> {
        self.0.iter().take(rows.end.div_ceil(TILE)).skip(rows.start / TILE).flatten().cloned().reduce(hull)
    }

    pub fn touches(&self, rect: Rect) -> bool {
        self.columns(rect.y..rect.bottom()).is_some_and(|run| run.start < rect.right() && rect.x < run.end)
    }
}

fn hull(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    a.start.min(b.start)..a.end.max(b.end)
}
