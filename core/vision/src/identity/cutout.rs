//! A picture with its transparency, at a size that is worth keeping.

use crate::shrink::{Shrinker, Window};
use crate::{Error, Frame, Image, PixelFormat, Rect, Result};

/// What shows through transparent pixels, and fills out a square, when a model looks at a picture.
const GRAY: u8 = 128;
/// Fainter pixels are a glow or a shadow, and do not count toward the extent of the art.
const SOLID: u8 = 48;
/// A border is plain where this share of it is one colour. The art may touch the rest.
const PLAIN_SHARE: f32 = 0.5;
/// Levels by which a compressed plain backdrop strays from its colour.
const PLAIN_LEVELS: u8 = 14;
/// Where less than this share would be left, the plain colour is the picture itself.
const LEAST_ART: f32 = 0.03;

/// The most pixels a side that are kept of a reference: over twice what is compared.
pub(super) const KEPT_SIDE: usize = 128;

/// Colours that are already multiplied by their alpha, so that both resample alike.
#[derive(Debug, Clone)]
pub(super) struct Cutout {
    pub colour: Image,
    pub alpha: Image,
}

impl Cutout {
    /// `frame` without its alpha, reduced to at most `limit` pixels a side.
    pub fn opaque(frame: &Frame<'_>, limit: usize) -> Self {
        let (width, height) = reduced(frame, limit);
        let colour = Shrinker::new().shrink(frame, width, height).to_image();
        Self { colour, alpha: filled(width, height, PixelFormat::Gray, u8::MAX) }
    }

    /// The same with its alpha, unless that hides all of it, as a capture's may.
    pub fn new(frame: &Frame<'_>, limit: usize) -> Self {
        if !frame.format().has_alpha() || extent(frame).is_none() {
            return Self::opaque(frame, limit);
        }
        let mut colour = frame.convert(PixelFormat::Rgb);
        let mut alpha = filled(frame.width(), frame.height(), PixelFormat::Gray, 0);
        let given = frame.rows().flat_map(|row| row.as_chunks::<4>().0).map(|pixel| pixel[3]);
        for ((rgb, to), alpha) in colour.bytes_mut().chunks_exact_mut(3).zip(alpha.bytes_mut()).zip(given) {
            *to = alpha;
            rgb.iter_mut().for_each(|value| *value = scaled(*value, alpha));
        }
        let (width, height) = reduced(frame, limit);
        Self { colour, alpha }.resized(width, height)
    }

    /// Like [`Cutout::new`], without the transparent margin.
    pub fn trimmed(frame: &Frame<'_>, limit: usize) -> Result<Self> {
        let extent = extent(frame).ok_or_else(|| Error::BadInput("the picture is wholly transparent".into()))?;
        Ok(Self::new(&frame.crop(extent)?, limit))
    }

    pub fn is_opaque(&self) -> bool {
        self.alpha.bytes().iter().all(|&alpha| alpha == u8::MAX)
    }

    /// The art alone and the colour around it, where an opaque picture shows it on a plain backdrop.
    fn lifted(&self) -> Option<(Self, [u8; 3])> {
        let (frame, width, height) = (self.colour.frame(), self.colour.width(), self.colour.height());
        let rows = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
        let mut open: Vec<_> = rows.chain((0..height).flat_map(|y| [(0, y), (width - 1, y)])).collect();
        let backdrop = median(open.iter().map(|&(x, y)| frame.rgb(x, y)))?;
        let plain = |x, y| frame.rgb(x, y).iter().zip(backdrop).all(|(a, b)| a.abs_diff(b) <= PLAIN_LEVELS);
        if (open.iter().filter(|&&(x, y)| plain(x, y)).count() as f32) < PLAIN_SHARE * open.len() as f32 {
            return None;
        }
        let mut art = frame.convert(PixelFormat::Rgba);
        let mut left = width * height;
        while let Some((x, y)) = open.pop() {
            if x < width && y < height && art.bytes()[4 * (y * width + x) + 3] != 0 && plain(x, y) {
                art.bytes_mut()[4 * (y * width + x) + 3] = 0;
                left -= 1;
                open.extend([(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))]);
            }
        }
        let art = Self::trimmed(&art.frame(), usize::MAX).ok()?;
        (left as f32 >= LEAST_ART * (width * height) as f32).then_some((art, backdrop))
    }

    /// In the middle of a transparent square, with its proportions kept and `margin` pixels to spare.
    pub fn squared(&self, side: usize, margin: usize) -> Self {
        let (width, height) = fitted(&self.colour.frame(), side - 2 * margin);
        let Self { colour, alpha } = self.resized(width, height);
        let pad = |image: Image| {
            let depth = image.format().bytes();
            let mut square = filled(side, side, image.format(), 0);
            let rows = square.bytes_mut().chunks_exact_mut(side * depth).skip((side - height) / 2);
            for (to, row) in rows.zip(image.frame().rows()) {
                to[(side - width) / 2 * depth..][..row.len()].copy_from_slice(row);
            }
            square
        };
        Self { colour: pad(colour), alpha: pad(alpha) }
    }

    /// As a model is shown it: square, and on gray.
    pub fn on_gray(&self, side: usize) -> Image {
        let Self { mut colour, alpha } = self.squared(side, 0);
        for (rgb, &alpha) in colour.bytes_mut().chunks_exact_mut(3).zip(alpha.bytes()) {
            rgb.iter_mut().for_each(|value| *value = value.saturating_add(scaled(GRAY, !alpha)));
        }
        colour
    }

    /// The art alone: lifted off its plain backdrop where it is opaque and has one.
    pub fn art(&self) -> (Self, Option<[u8; 3]>) {
        match self.is_opaque().then(|| self.lifted()).flatten() {
            Some((art, backdrop)) => (art, Some(backdrop)),
            None => (self.clone(), None),
        }
    }

    pub fn resized(&self, width: usize, height: usize) -> Self {
        let mut shrinker = Shrinker::new();
        let mut resize = |image: &Image| match (image.width(), image.height()) == (width, height) {
            true => image.clone(),
            false => shrinker.shrink(&image.frame(), width, height).convert(image.format()),
        };
        Self { colour: resize(&self.colour), alpha: resize(&self.alpha) }
    }

    /// The middle `share` of a square one, at `side` pixels.
    pub fn middle(&self, share: f32, side: usize) -> Self {
        let whole = self.colour.width() as f32;
        let (from, extent) = (whole * (1.0 - share) / 2.0, whole * share);
        let window = Window { x: from, y: from, width: extent, height: extent };
        let cut =
            |image: &Image| Shrinker::new().shrink_window(&image.frame(), window, side, side).convert(image.format());
        Self { colour: cut(&self.colour), alpha: cut(&self.alpha) }
    }
}

/// The middle value of each channel.
pub(super) fn median(colours: impl Iterator<Item = [u8; 3]>) -> Option<[u8; 3]> {
    let mut colours: Vec<_> = colours.collect();
    let middle = colours.len().checked_sub(1)? / 2;
    Some([0, 1, 2].map(|channel| colours.select_nth_unstable_by_key(middle, |rgb| rgb[channel]).1[channel]))
}

/// The size of `frame` when its longer side is `longest`.
fn fitted(frame: &Frame<'_>, longest: usize) -> (usize, usize) {
    let now = frame.width().max(frame.height());
    let scale = |side: usize| ((side * longest + now / 2) / now).max(1);
    (scale(frame.width()), scale(frame.height()))
}

fn reduced(frame: &Frame<'_>, limit: usize) -> (usize, usize) {
    fitted(frame, limit.min(frame.width().max(frame.height())))
}

/// The box around the solid pixels of a frame. One without alpha is solid all over.
pub(super) fn extent(frame: &Frame<'_>) -> Option<Rect> {
    if !frame.format().has_alpha() {
        return Some(frame.bounds());
    }
    let spans = frame.rows().enumerate().filter_map(|(y, row)| {
        let (pixels, solid) = (row.as_chunks::<4>().0, |pixel: &[u8; 4]| pixel[3] >= SOLID);
        let (first, last) = (pixels.iter().position(solid)?, pixels.iter().rposition(solid)?);
        Some(Rect::new(first, y, last + 1 - first, 1))
    });
    spans.reduce(Rect::union)
}

fn filled(width: usize, height: usize, format: PixelFormat, value: u8) -> Image {
    Image::new(vec![value; width * height * format.bytes()], width, height, format).expect("the size is a frame's")
}

fn scaled(value: u8, by: u8) -> u8 {
    ((u16::from(value) * u16::from(by) + 127) / 255) as u8
}
