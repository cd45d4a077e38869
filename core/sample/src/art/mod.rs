//! Turns a list of sprites into pixels, redrawing only what has changed.

mod backdrop;
mod pen;
mod props;
mod shapes;
mod styles;

use std::collections::HashMap;

use pen::Pen;
pub use styles::Theme;
use tapsight_vision::{Frame, PixelFormat, Rect};
use tiny_skia::Pixmap;

use crate::layout::Layout;
use crate::level::{Grid, Tile};

/// Everything that is drawn over the backdrop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Picture {
    Tile(Tile),
    Sparkle,
    Cursor,
    Counter(&'static str, u32),
    Goal(Tile, u32),
    Banner { won: bool },
}

/// A square sprite at a place on the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Draw {
    picture: Picture,
    size: usize,
    x: isize,
    y: isize,
    /// The part of the screen that it covers.
    area: Rect,
}

impl Draw {
    /// `None` where none of it lies within `clip`.
    pub fn new(picture: Picture, size: usize, x: isize, y: isize, clip: Rect) -> Option<Self> {
        let span = |start: isize| (start.max(0) as usize, size.saturating_add_signed(start.min(0)));
        let ((left, width), (top, height)) = (span(x), span(y));
        Some(Self { picture, size, x, y, area: Rect::new(left, top, width, height).intersect(clip)? })
    }
}

#[derive(Debug)]
pub struct Painter {
    theme: &'static Theme,
    backdrop: Pixmap,
    screen: Pixmap,
    shown: Vec<Draw>,
    sprites: HashMap<(Picture, usize), Pixmap>,
}

impl Painter {
    pub fn new(theme: &'static Theme, layout: &Layout, grid: &Grid) -> Self {
        let backdrop = backdrop::draw(theme, layout, grid);
        Self { theme, screen: backdrop.clone(), backdrop, shown: Vec::new(), sprites: HashMap::new() }
    }

    pub fn paint(&mut self, draws: Vec<Draw>) -> Frame<'_> {
        let gone = self.shown.iter().filter(|draw| !draws.contains(draw));
        let mut stale: Vec<Rect> = Vec::new();
        for Draw { area, .. } in gone.chain(draws.iter().filter(|draw| !self.shown.contains(draw))) {
            match stale.iter_mut().find(|rect| rect.intersect(*area).is_some()) {
                Some(rect) => *rect = rect.union(*area),
                None => stale.push(*area),
            }
        }
        for rect in stale {
            self.repaint(rect, &draws);
        }
        // A counter seldom shows a value twice, and its sprites would pile up.
        let in_use = |picture: &Picture| draws.iter().any(|draw| draw.picture == *picture);
        self.sprites
            .retain(|(picture, _), _| !matches!(picture, Picture::Counter(..) | Picture::Goal(..)) || in_use(picture));
        self.shown = draws;
        let (width, height) = (self.screen.width() as usize, self.screen.height() as usize);
        Frame::packed(self.screen.data(), width, height, PixelFormat::Rgba).expect("a pixmap is packed RGBA")
    }

    fn repaint(&mut self, rect: Rect, draws: &[Draw]) {
        let width = self.screen.width() as usize;
        let bytes = |area: Rect, y: usize| (y * width + area.x) * 4..(y * width + area.right()) * 4;
        for y in rect.y..rect.bottom() {
            self.screen.data_mut()[bytes(rect, y)].copy_from_slice(&self.backdrop.data()[bytes(rect, y)]);
        }
        for draw in draws {
            let Some(area) = draw.area.intersect(rect) else { continue };
            let sprite = self.sprites.entry((draw.picture, draw.size)).or_insert_with(|| {
                let mut pen = Pen::sprite(draw.size);
                props::draw(&mut pen, self.theme, draw.picture);
                pen.pixmap
            });
            for y in area.y..area.bottom() {
                let start = y.wrapping_sub_signed(draw.y) * draw.size + area.x.wrapping_sub_signed(draw.x);
                blend(&sprite.data()[start * 4..], &mut self.screen.data_mut()[bytes(area, y)]);
            }
        }
    }
}

/// Lays premultiplied pixels over opaque ones. tiny-skia's own copy resamples in floating point,
/// which a sprite at a whole pixel does not need.
fn blend(sprite: &[u8], screen: &mut [u8]) {
    const EVERY_OTHER: u32 = 0x00ff_00ff;
    for (over, under) in sprite.as_chunks::<4>().0.iter().zip(screen.as_chunks_mut::<4>().0) {
        let (over, old) = (u32::from_le_bytes(*over), u32::from_le_bytes(*under));
        let kept = 256 - (over >> 24);
        let fade = |pair: u32| ((pair & EVERY_OTHER) * kept) >> 8 & EVERY_OTHER;
        *under = (over + (fade(old) | fade(old >> 8) << 8)).to_le_bytes();
    }
}
