//! Shows parts of a frame to the networks, in memory that is used again and again.

use std::sync::Mutex;

use super::grid::Grid;
use super::mosaic::Mosaic;
use super::net::{self, CELL_SIDE, CellMaps, FinderMaps, Map, Sight, Vote};
use crate::shrink::Shrinker;
use crate::{Frame, PixelFormat, Point, Rect, threads};

/// The least side of the finder's picture: one vote of its coarsest layer.
const MIN_SIDE: usize = 32;

/// Fresh megabytes cost a page fault for every page, so the latest eye is kept for the next call.
static SPARE: Mutex<Option<Eye>> = Mutex::new(None);

#[derive(Debug, Default)]
pub struct Eye {
    shrinker: Shrinker,
    picture: Map,
    spare: Map,
    finder: FinderMaps,
    cells: CellMaps,
}

/// The finder's votes on a part of the frame, row after row, with their pitches in frame pixels.
pub struct Survey {
    pub votes: Vec<Vote>,
    pub cols: usize,
    /// The part that was looked at.
    pub rect: Rect,
    /// Frame pixels to a pixel of the finder's picture, along x and y.
    pub step: [f32; 2],
}

impl Survey {
    /// The spot in the frame that a vote speaks of.
    pub fn point(&self, index: usize) -> Point {
        let along = |count: usize, step: f32| (count as f32 + 0.5) * net::STRIDE as f32 * step;
        let (x, y) = (along(index % self.cols, self.step[0]), along(index / self.cols, self.step[1]));
        Point::new(self.rect.x as f32 + x, self.rect.y as f32 + y)
    }
}

impl Eye {
    /// Runs `work` with the spare eye, or with a new one. It never waits, so a fork cannot leave it stuck.
    pub fn with<R: Send>(work: impl FnOnce(&mut Self) -> R + Send) -> R {
        let mut eye = SPARE.try_lock().ok().and_then(|mut spare| spare.take()).unwrap_or_default();
        let result = threads::within(|| work(&mut eye));
        if let Ok(mut spare) = SPARE.try_lock() {
            *spare = Some(eye);
        }
        result
    }

    /// Looks over `rect`, at about `step` frame pixels to a pixel.
    pub fn survey(&mut self, frame: &Frame<'_>, rect: Rect, step: f32) -> Survey {
        let side =
            |pixels: usize| ((pixels as f32 / step / net::STRIDE as f32).round() as usize * net::STRIDE).max(MIN_SIDE);
        let (width, height) = (side(rect.width), side(rect.height));
        self.shrinker.shrink_window(frame, rect.into(), width, height);
        self.picture.load(self.shrinker.pixels(), height, width);
        let (mut votes, cols) = net::find(&mut self.picture, &mut self.spare, &mut self.finder);
        let step = [rect.width as f32 / width as f32, rect.height as f32 / height as f32];
        for vote in &mut votes {
            vote.pitch = [vote.pitch[0] * step[0], vote.pitch[1] * step[1]];
        }
        Survey { votes, cols, rect, step }
    }

    /// Looks at each cell of `grid`. What lies outside the frame is black.
    pub fn see(&mut self, frame: &Frame<'_>, grid: &Grid) -> Vec<Sight> {
        self.shrinker.shrink_window(frame, grid.window(), grid.cols * CELL_SIDE, grid.rows * CELL_SIDE);
        self.load_mosaic(frame, grid);
        net::see_cells(&mut self.picture, &mut self.spare, &mut self.cells)
    }

    /// Looks in a mirror at what `see` has just seen. The cells come in the same order, but their offsets are mirrored.
    pub fn see_mirrored(&mut self, frame: &Frame<'_>, grid: &Grid) -> Vec<Sight> {
        self.load_mosaic(frame, grid);
        (0..self.picture.rows).for_each(|row| self.picture.row_mut(row).as_chunks_mut::<3>().0.reverse());
        let mut sights = net::see_cells(&mut self.picture, &mut self.spare, &mut self.cells);
        sights.chunks_exact_mut(grid.cols).for_each(<[Sight]>::reverse);
        sights
    }

    /// What `see` has just seen.
    pub fn mosaic(&self, grid: &Grid) -> Mosaic<'_> {
        let picture =
            Frame::packed(self.shrinker.pixels(), grid.cols * CELL_SIDE, grid.rows * CELL_SIDE, PixelFormat::Rgb);
        let picture = picture.expect("the mosaic was made for this grid");
        Mosaic { grid: Grid::filling(picture.bounds(), grid.rows, grid.cols), picture }
    }

    fn load_mosaic(&mut self, frame: &Frame<'_>, grid: &Grid) {
        let (window, width, height) = (grid.window(), grid.cols * CELL_SIDE, grid.rows * CELL_SIDE);
        self.picture.load(self.shrinker.pixels(), height, width);
        let inside = |start: f32, extent: f32, limit: usize, count: usize| {
            let pixel = |edge: f32| (((edge - start) / extent * count as f32).round() as usize).min(count);
            pixel(0.0)..pixel(limit as f32)
        };
        let cols = inside(window.x, window.width, frame.width(), width);
        let rows = inside(window.y, window.height, frame.height(), height);
        for row in 0..height {
            let kept = if rows.contains(&row) { cols.clone() } else { 0..0 };
            self.picture.row_mut(row)[..kept.start * 3].fill(0.0);
            self.picture.row_mut(row)[kept.end * 3..].fill(0.0);
        }
    }
}
