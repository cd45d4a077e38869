//! Finds a board by the pictures of its taught pieces, where the finder network sees none.

use num_complex::Complex32;

use super::super::grid::Grid;
use super::super::lattice::fit_wave;
use super::{TaughtBoard, by_kind};
use crate::shrink::{Shrinker, Window};
use crate::{Content, FindOptions, Frame, Image, Lattice, PixelFormat, Point, Template, TemplateSet};

/// The frame is searched at about this many pixels to a cell.
const PITCH: f32 = 24.0;
/// A template is the disc in the middle of a cell, this many pixels across, where little of the ground shows.
const DISC: usize = 18;
/// Games fit each level to the screen, so cells may be this many times larger or smaller than the taught ones.
const ZOOM: f32 = 1.45;
/// Lax, since the ground differs, and a false hit does not lie on the lattice.
const THRESHOLD: f32 = 0.75;
/// The commonest kinds are on every part of a board.
const MAX_KINDS: usize = 4;
const MIN_HITS: usize = 6;
/// A hit is on the lattice within this many cells.
const ON_LATTICE: f32 = 0.15;

#[derive(Debug)]
pub struct Sprites {
    lesson: TaughtBoard,
    set: TemplateSet,
}

impl Sprites {
    pub fn new(lesson: &TaughtBoard) -> Option<Self> {
        let (board, (picture, grid)) = (lesson.board(), lesson.picture());
        let plain = board.cells.iter().map(|cell| cell.kind.filter(|_| cell.content == Content::Piece));
        let mut kinds: Vec<_> = by_kind(plain).into_iter().collect();
        kinds.sort_by_key(|(_, cells)| std::cmp::Reverse(cells.len()));
        let templates = kinds.iter().take(MAX_KINDS).filter_map(|(kind, cells)| {
            let index = cells[cells.len() / 2];
            let cell = grid.part((index / board.cols + 1) as isize, (index % board.cols + 1) as isize, 1, 1);
            Some((kind.to_string(), Template::new(&disc(&picture, cell.window()).frame()).ok()?))
        });
        Some(Self { lesson: lesson.clone(), set: TemplateSet::new(templates).ok()? })
    }

    /// The grid around the pieces in `frame`, which is a part of one of this `size`.
    pub fn find(&self, frame: &Frame<'_>, size: [f32; 2]) -> Option<Grid> {
        let Lattice { dx, dy, .. } = self.lesson.grid_in(size).lattice;
        if dx.min(dy) < PITCH / 4.0 {
            return None;
        }
        let sides = [(frame.width(), dx), (frame.height(), dy)];
        let [width, height] = sides.map(|(side, pitch)| (side as f32 / pitch * PITCH).ceil() as usize);
        crate::frame::check_size(width, height).ok()?;
        let options = FindOptions { threshold: THRESHOLD, ..FindOptions::at_scale(1.0 / ZOOM..=ZOOM) };
        let hits = self.set.find_all(&Shrinker::new().shrink(frame, width, height), &options).ok()?;
        let mut hits: Vec<_> = hits.into_values().flatten().collect();
        hits.sort_by(|a, b| a.scale.total_cmp(&b.scale));
        let guess = hits.get(hits.len() / 2).filter(|_| hits.len() >= MIN_HITS)?.scale * PITCH;

        let centres = || hits.iter().map(|hit| hit.rect.center());
        let [(x0, dx), (y0, dy)] = [(0, width), (1, height)].map(|(axis, side)| {
            // In half pixels, on which the centres of boxes fall.
            let mut lines = vec![Complex32::ZERO; 2 * side + 1];
            centres().for_each(|at| lines[(2.0 * [at.x, at.y][axis]) as usize] += 1.0);
            let (centre, pitch) = fit_wave(&lines, 2.0 * guess);
            let step = sides[axis].0 as f32 / (2 * side) as f32;
            ((centre - pitch) * step, pitch * step)
        });
        let all = Grid { lattice: Lattice { x0, y0, dx, dy }, rows: height, cols: width };
        let scale = [frame.width() as f32 / width as f32, frame.height() as f32 / height as f32];
        let centres = centres().map(|at| Point::new(at.x * scale[0], at.y * scale[1]));
        let on_lattice = |at: &Point| all.lattice.locate(*at).iter().all(|at| (at - at.round()).abs() < ON_LATTICE);
        let places: Vec<_> = centres.filter(on_lattice).filter_map(|at| all.place_at(at)).collect();
        // An icon of a piece, far from the board, may lie on the lattice by chance.
        let has_company = |at: &crate::Place| {
            places.iter().any(|other| other != at && other.row.abs_diff(at.row).max(other.col.abs_diff(at.col)) <= 2)
        };
        all.around(places.iter().copied().filter(has_company)).filter(|_| places.len() >= MIN_HITS)
    }
}

fn disc(picture: &Frame<'_>, cell: Window) -> Image {
    let margin = cell.width * (1.0 - DISC as f32 / PITCH) / 2.0;
    let side = cell.width - 2.0 * margin;
    let window = Window { x: cell.x + margin, y: cell.y + margin, width: side, height: side };
    let mut image = Shrinker::new().shrink_window(picture, window, DISC, DISC).convert(PixelFormat::Rgba);
    let off = |along: usize| (along as f32 + 0.5) / DISC as f32 * 2.0 - 1.0;
    for (at, pixel) in image.bytes_mut().as_chunks_mut::<4>().0.iter_mut().enumerate() {
        pixel[3] = if off(at % DISC).hypot(off(at / DISC)) <= 1.0 { u8::MAX } else { 0 };
    }
    image
}
