//! A second look at one thing in a frame, to cut it out of its surroundings.

use super::cutout::{Cutout, KEPT_SIDE, extent};
use super::matte::matte;
use super::planes::Planes;
use super::{Embedder, PATCH, PatchMap};
use crate::shrink::{Shrinker, Window};
use crate::{Frame, Image, PixelFormat, Rect, Result};

/// Patches in a whole frame. At 16:9 they are 40 by 22, so a thing a tenth of the height covers two or three rows.
pub(super) const FRAME_PATCHES: usize = 900;
/// Patches across a close view.
const PATCHES: usize = 10;
/// The view is this much wider than the box, so that it shows what the surroundings look like.
const VIEW: f32 = 1.3;
/// The share of the view by which the thing may reach past its box, and over which that chance fades.
const SPILL: f32 = 0.12;
const FADE: f32 = 0.08;
/// Pixels across the mask.
const MASK: usize = 64;

pub(super) struct Closeup {
    rect: Rect,
    window: Window,
    picture: Image,
    pub patches: PatchMap,
}

impl Closeup {
    /// One for each box.
    pub fn all(embedder: &Embedder, frame: &Frame<'_>, boxes: &[Rect]) -> Result<Vec<Self>> {
        let mut shrinker = Shrinker::new();
        let window = |rect: Rect| {
            let (middle, side) = (rect.center(), rect.width.max(rect.height) as f32 * VIEW);
            Window { x: middle.x - side / 2.0, y: middle.y - side / 2.0, width: side, height: side }
        };
        let view =
            |&rect: &Rect| shrinker.shrink_window(frame, window(rect), PATCHES * PATCH, PATCHES * PATCH).to_image();
        let pictures: Vec<_> = boxes.iter().map(view).collect();
        let views = embedder.look(&pictures)?.into_iter().zip(pictures).zip(boxes);
        Ok(views
            .map(|(((_, patches), picture), &rect)| Self { rect, window: window(rect), picture, patches })
            .collect())
    }

    /// The thing alone, and its box inside `bounds`. `presence` says how much of each patch it is, from 0 to 1.
    pub fn cut(&self, presence: &[f32], bounds: Rect) -> Option<(Cutout, Rect)> {
        let side = self.picture.width();
        let mut picture = self.picture.frame().convert(PixelFormat::Rgba);
        let alpha = resized(&self.mask(presence).values, MASK, side);
        for (pixel, alpha) in picture.bytes_mut().chunks_exact_mut(4).zip(alpha.values) {
            // What is more likely the thing than not becomes solid.
            pixel[3] = (((alpha - 0.5) * 3.0 + 0.5) * 255.0) as u8;
        }
        let (inner, pixel) = (extent(&picture.frame())?, self.window.width / side as f32);
        let [left, right] = [inner.x, inner.right()].map(|x| (self.window.x + x as f32 * pixel).round() as usize);
        let [top, bottom] = [inner.y, inner.bottom()].map(|y| (self.window.y + y as f32 * pixel).round() as usize);
        let rect = Rect::new(left, top, right - left, bottom - top).intersect(bounds)?;
        Some((Cutout::trimmed(&picture.frame(), KEPT_SIDE).ok()?, rect))
    }

    /// The patches say roughly where the thing is. The colours in and around it then say which pixels are its own.
    fn mask(&self, presence: &[f32]) -> Planes {
        let within = |at: usize, extent: usize| {
            let out = ((at as f32 + 0.5) / MASK as f32 - 0.5).abs() - extent as f32 / 2.0 / self.window.width;
            ((SPILL - out) / FADE).clamp(0.0, 1.0)
        };
        let mut prior = resized(presence, PATCHES, MASK);
        for (at, value) in prior.values.iter_mut().enumerate() {
            *value *= within(at % MASK, self.rect.width) * within(at / MASK, self.rect.height);
        }
        matte(&Shrinker::new().shrink(&self.picture.frame(), MASK, MASK).to_image(), prior)
    }
}

/// A square of values from 0 to 1, at another size.
fn resized(values: &[f32], from: usize, to: usize) -> Planes {
    let bytes: Vec<u8> = values.iter().map(|value| (value * 255.0).round() as u8).collect();
    let gray = Frame::packed(&bytes, from, from, PixelFormat::Gray).expect("the values fill the square");
    Planes::split::<3>(Shrinker::new().shrink(&gray, to, to).bytes(), to).mean(|value| value / 255.0)
}
