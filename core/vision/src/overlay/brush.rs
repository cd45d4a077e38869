//! Blends lines, boxes and letters into RGB pixels, with smooth edges.
//!
//! Every stroke of an overlay is straight and has round ends, so a pixel's share of it follows from their distance.
//! That is many times as fast as a general path renderer, which would also need two conversions of the whole frame.

use std::ops::Range;

use ab_glyph_rasterizer::{Rasterizer, point};
use fearless_simd::dispatch;
use tiny_skia::{Path, PathSegment};

use super::Color;
use crate::{Image, Point, Rect, cpu};

/// A straight line's two ends.
pub(super) type Segment = (Point, Point);

/// A colour and its opacity. Whatever it draws outside the picture is cut off.
#[derive(Clone, Copy)]
pub(super) struct Brush(pub Color, pub u8);

impl Brush {
    /// Draws nothing where an end is not finite.
    pub fn stroke(self, image: &mut Image, (from, to): Segment, width: f32) {
        let (dx, dy, reach) = (to.x - from.x, to.y - from.y, width / 2.0 + 0.5);
        if !(dx + dy + reach).is_finite() {
            return;
        }
        let (per_square, columns) = ((dx * dx + dy * dy).max(f32::EPSILON).recip(), image.width());
        let rows = covered(from.y.min(to.y) - reach, from.y.max(to.y) + reach, image.height());
        dispatch!(cpu::level(), _ => for row in rows {
            let y = row as f32 + 0.5 - from.y;
            // Only the part of the line that is within reach of this row can touch it.
            let parts = if dy == 0.0 { [0.0, 1.0] } else { [(y - reach) / dy, (y + reach) / dy] };
            let [a, b] = parts.map(|part| from.x + dx * part.clamp(0.0, 1.0));
            let run = covered(a.min(b) - reach, a.max(b) + reach, columns);
            for (column, pixel) in (run.start as i32..).zip(&mut pixels(image, row)[run]) {
                let x = column as f32 + 0.5 - from.x;
                let part = ((x * dx + y * dy) * per_square).clamp(0.0, 1.0);
                let (across, down) = (x - part * dx, y - part * dy);
                self.blend(pixel, reach - (across * across + down * down).sqrt());
            }
        });
    }

    pub fn fill(self, image: &mut Image, rect: Rect) {
        let Some(rect) = rect.intersect(image.frame().bounds()) else { return };
        dispatch!(cpu::level(), _ => for row in rect.y..rect.bottom() {
            pixels(image, row)[rect.x..rect.right()].iter_mut().for_each(|pixel| self.blend(pixel, 1.0));
        });
    }

    /// Fills the outline of some letters, with its origin at `origin`.
    pub fn write(self, image: &mut Image, letters: &Path, origin: Point) {
        let bounds = letters.bounds();
        let (left, top) = ((origin.x + bounds.left()).floor(), (origin.y + bounds.top()).floor());
        let mut shares = Rasterizer::new(bounds.width() as usize + 2, bounds.height() as usize + 2);
        let (mut segments, mut pen) = (letters.segments(), point(0.0, 0.0));
        segments.set_auto_close(true);
        let at = |spot: tiny_skia::Point| point(spot.x + origin.x - left, spot.y + origin.y - top);
        for segment in segments {
            let mut reach = |end| std::mem::replace(&mut pen, at(end));
            match segment {
                PathSegment::MoveTo(end) => _ = reach(end),
                PathSegment::LineTo(end) => shares.draw_line(reach(end), at(end)),
                PathSegment::QuadTo(a, end) => shares.draw_quad(reach(end), at(a), at(end)),
                PathSegment::CubicTo(a, b, end) => shares.draw_cubic(reach(end), at(a), at(b), at(end)),
                PathSegment::Close => {}
            }
        }
        shares.for_each_pixel_2d(|x, y, share| {
            let (x, y) = ((left + x as f32) as isize as usize, (top + y as f32) as isize as usize);
            if x < image.width() && y < image.height() {
                self.blend(&mut pixels(image, y)[x], share);
            }
        });
    }

    /// `share` is how much of the pixel is covered. It may lie outside 0 to 1.
    #[inline(always)]
    fn blend(self, pixel: &mut [u8; 3], share: f32) {
        let Self(Color(red, green, blue), opacity) = self;
        let weight = (share.clamp(0.0, 1.0) * f32::from(opacity) * (256.0 / 255.0) + 0.5) as u16;
        for (old, new) in pixel.iter_mut().zip([red, green, blue]) {
            *old = ((u16::from(*old) * (256 - weight) + u16::from(new) * weight + 128) >> 8) as u8;
        }
    }
}

/// The pixels, of `count`, whose middles lie between two positions.
#[inline(always)]
fn covered(low: f32, high: f32, count: usize) -> Range<usize> {
    ((low + 0.5) as usize).min(count)..((high + 0.5) as usize).min(count)
}

#[inline(always)]
fn pixels(image: &mut Image, row: usize) -> &mut [[u8; 3]] {
    let width = image.width();
    &mut image.bytes_mut().as_chunks_mut().0[row * width..][..width]
}
