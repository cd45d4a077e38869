//! Draws what was found on a copy of a frame.
//!
//! Every stroke has a dark edge and every label a solid plate, so that both show on any art.
//!
//! ```
//! use tapsight_vision::overlay::{Canvas, Color};
//! use tapsight_vision::{Image, PixelFormat, Rect};
//!
//! let screen = Image::blank(320, 240, PixelFormat::Rgb)?;
//! let hit = Rect::new(40, 60, 100, 40);
//! let mut canvas = Canvas::new(&screen.frame());
//! canvas.outline(hit, Color::GREEN).tag(hit, "play 0.98", Color::GREEN);
//! assert_ne!(canvas.finish(), screen);
//! # Ok::<(), tapsight_vision::Error>(())
//! ```

mod board;
mod brush;
mod color;
mod hits;
mod identity;
mod lines;
mod marks;
mod text;

pub use board::board;
use brush::{Brush, Segment};
pub use color::Color;
pub use text::{Font, text_outline};

use crate::{Frame, Image, PixelFormat, Point, Rect};

/// Strokes and text grow with the frame's longer side, so they look alike when fitted to a window.
const STROKES_PER_SIDE: f32 = 520.0;
/// The thinnest stroke, in pixels, whose colour is still clear inside its dark edge.
const MIN_STROKE: f32 = 1.6;
/// The height of a label's capitals, in strokes.
const TEXT_STROKES: f32 = 5.0;
/// The room around a label's text, as a part of its height.
const PLATE_MARGIN: f32 = 0.36;
/// A label ends with an ellipsis after this many characters, by when it is as wide as a screen.
const MAX_LABEL: usize = 80;
/// The opacity of a tint: plain to see, with the art still readable beneath.
const TINT: u8 = 90;
const OPAQUE: u8 = u8::MAX;

/// A copy of a frame to draw on. Whatever falls outside it is cut off.
#[derive(Debug, Clone)]
pub struct Canvas {
    image: Image,
    stroke: f32,
}

impl Canvas {
    /// Copies `frame`.
    pub fn new(frame: &Frame<'_>) -> Self {
        let image = frame.convert(PixelFormat::Rgb);
        Self { image, stroke: (frame.width().max(frame.height()) as f32 / STROKES_PER_SIDE).max(MIN_STROKE) }
    }

    /// A copy of `frame` with what `draw` draws on it, in RGB.
    pub fn draw(frame: &Frame<'_>, draw: impl FnOnce(&mut Self) -> &mut Self) -> Image {
        let mut canvas = Self::new(frame);
        draw(&mut canvas);
        canvas.finish()
    }

    /// The picture, in RGB.
    pub fn finish(self) -> Image {
        self.image
    }

    /// Draws the border of a box.
    pub fn outline(&mut self, rect: Rect, color: Color) -> &mut Self {
        let (left, top, right, bottom) = (rect.x as f32, rect.y as f32, rect.right() as f32, rect.bottom() as f32);
        self.edged(&sides(Point::new(left, top), Point::new(right, bottom)), self.stroke, color)
    }

    /// Washes a box with a colour.
    pub fn tint(&mut self, rect: Rect, color: Color) -> &mut Self {
        Brush(color, TINT).fill(&mut self.image, rect);
        self
    }

    /// Draws a straight line.
    pub fn line(&mut self, from: Point, to: Point, color: Color) -> &mut Self {
        self.edged(&[(from, to)], self.stroke, color)
    }

    /// Draws an arrow whose tip is at `to`.
    pub fn arrow(&mut self, from: Point, to: Point, color: Color) -> &mut Self {
        self.sized_arrow(from, to, self.stroke * 1.5, color)
    }

    /// Writes `text` on a plate around `center`, moved where needed to stay inside the frame.
    pub fn label(&mut self, text: &str, center: Point, color: Color) -> &mut Self {
        self.plate(text, self.stroke * TEXT_STROKES, color, |_, _| center)
    }

    /// Writes `text` on a plate that stands on a box's top left corner, or hangs from it at the frame's top.
    pub fn tag(&mut self, rect: Rect, text: &str, color: Color) -> &mut Self {
        self.plate(text, self.stroke * TEXT_STROKES, color, |width, height| {
            Point::new(rect.x as f32 + width / 2.0, rect.y as f32 - height / 2.0)
        })
    }

    fn sized_arrow(&mut self, from: Point, to: Point, width: f32, color: Color) -> &mut Self {
        let length = from.distance(to);
        let neck = to.toward(from, (width * 2.2 / length).min(0.5));
        let (across_x, across_y) = ((to.y - neck.y) * 0.9, (neck.x - to.x) * 0.9);
        let barb = |side: f32| Point::new(neck.x + side * across_x, neck.y + side * across_y);
        self.edged(&[(from, to), (barb(1.0), to), (barb(-1.0), to)], width, color)
    }

    /// `place` gives the plate's centre from its width and height.
    fn plate(&mut self, text: &str, size: f32, color: Color, place: impl FnOnce(f32, f32) -> Point) -> &mut Self {
        let mut shown: String = text.chars().take(MAX_LABEL).collect();
        if shown.len() < text.len() {
            shown.push('…');
        }
        let Some(letters) = text_outline(&shown, size) else { return self };
        let height = size * (1.0 + 2.0 * PLATE_MARGIN);
        let width = (letters.bounds().width() + 2.0 * size * PLATE_MARGIN).max(height);
        let wanted = place(width, height);
        // The start of a label wins where all of it cannot fit.
        let x = wanted.x.min(self.image.width() as f32 - width / 2.0).max(width / 2.0);
        let y = wanted.y.min(self.image.height() as f32 - height / 2.0).max(height / 2.0);
        // A stroke with round ends is a pill.
        let reach = (width - height) / 2.0;
        self.edged(&[(Point::new(x - reach, y), Point::new(x + reach, y))], height, color);
        Brush(color.lettering(), OPAQUE).write(&mut self.image, &letters, Point::new(x, y));
        self
    }

    fn edged(&mut self, lines: &[Segment], width: f32, color: Color) -> &mut Self {
        let edge = self.stroke.min(width).max(MIN_STROKE);
        self.trace(lines, width + edge, Brush(Color::INK, OPAQUE)).trace(lines, width, Brush(color, OPAQUE))
    }

    fn trace(&mut self, lines: &[Segment], width: f32, brush: Brush) -> &mut Self {
        lines.iter().for_each(|&line| brush.stroke(&mut self.image, line, width));
        self
    }
}

/// The top, left, bottom and right of the box between two corners.
fn sides(first: Point, last: Point) -> [Segment; 4] {
    let (top_right, bottom_left) = (Point::new(last.x, first.y), Point::new(first.x, last.y));
    [(first, top_right), (first, bottom_left), (bottom_left, last), (top_right, last)]
}
