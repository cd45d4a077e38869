//! The game's pictures, and the painter that puts them on the screen.

mod backdrop;
mod font;
mod icons;
mod outdoors;
mod painter;
mod pen;
mod people;
mod props;
mod shapes;
mod styles;
mod widgets;

pub use icons::Icon;
pub use painter::Painter;
pub use pen::Xy;
pub use styles::Theme;
use tapsight_vision::{Point, Rect};
pub use widgets::{Look, Tone};

use crate::level::Tile;

/// Everything that is drawn over the backdrop.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Picture {
    Prop(Prop),
    /// A part of the menus with its text. It looks the same in every style.
    Widget(Look, String),
    /// One colour as premultiplied RGBA.
    Wash([u8; 4]),
}

/// A square part of a level, drawn in the game's style.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Prop {
    Tile(Tile),
    Sparkle,
    Cursor,
    Counter(&'static str, u32),
    Goal(Tile, u32),
    Banner { won: bool, words: &'static str },
}

/// A picture at a place on the screen.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Draw {
    /// The part of the screen that it covers.
    pub area: Rect,
    x: isize,
    y: isize,
    size: (usize, usize),
    picture: Picture,
}

impl Draw {
    /// `None` where none of it lies within `clip`.
    pub fn new(picture: Picture, center: Point, width: usize, height: usize, clip: Rect) -> Option<Self> {
        let span = |middle: f32, size: usize| {
            let start = (middle - size as f32 / 2.0).floor() as isize;
            (start, start.max(0) as usize, size.saturating_add_signed(start.min(0)))
        };
        let ((x, left, across), (y, top, down)) = (span(center.x, width), span(center.y, height));
        Some(Self { picture, size: (width, height), x, y, area: Rect::new(left, top, across, down).intersect(clip)? })
    }

    /// Takes so much light, of 255, from what is behind.
    pub fn shade(area: Rect, darkness: u8) -> Self {
        Self::wash(area, [0, 0, 0, darkness])
    }

    pub fn fill(area: Rect, rgb: u32) -> Self {
        Self::wash(area, (rgb << 8 | 0xff).to_be_bytes())
    }

    fn wash(area: Rect, rgba: [u8; 4]) -> Self {
        Self { picture: Picture::Wash(rgba), size: (area.width, area.height), x: 0, y: 0, area }
    }
}
