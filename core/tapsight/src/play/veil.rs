//! Keeping typed text out of what is stored, where a field shows it.

use tapsight_agent::Scene;
use tapsight_pack::words::squeeze;

use crate::screen::{Reason, changed_regions};
use crate::{FindOptions, Fingerprint, Frame, Image, PixelFormat, Point, Rect, Template};

/// What covers typed text in a picture, in every channel.
const GRAY: u8 = 128;
/// What stands for it in a scene.
const STARS: &str = "********";
/// The tallest line of text, as a part of the frame's shorter side.
const LINE: f32 = 0.16;
/// The score at which a covered text is still there, dimmed or without its caret.
const STILL_THERE: f32 = 0.6;
/// A shorter secret is hidden only in its field. Elsewhere its digits would be some counter's.
const TELLING: usize = 4;

/// Follows a run's inputs, and covers what typing has drawn for as long as it stays.
#[derive(Default)]
pub struct Veil {
    /// The frame before the typing that no other input has followed yet.
    before: Option<Image>,
    /// The latest press, which as a rule chose the field.
    pressed: Option<Point>,
    covers: Vec<(Rect, Template)>,
    secrets: Vec<String>,
}

impl Veil {
    /// Text is typed on this frame.
    pub fn typing(&mut self, before: &Image) {
        self.before.get_or_insert_with(|| before.clone());
    }

    /// The same, where the text is known and may also be read.
    pub fn typing_secret(&mut self, before: &Image, text: String) {
        self.typing(before);
        self.secrets.push(text);
    }

    /// Some other input is made, perhaps at a point.
    pub fn input(&mut self, at: Option<Point>) {
        (self.before, self.pressed) = (None, at);
    }

    /// Paints over typed text, and gives those boxes. A button at `spare` that typing has lit up is left alone.
    pub fn cover(&mut self, image: &mut Image, spare: Option<Point>) -> Vec<Rect> {
        let frame = image.frame();
        self.covers.retain(|(rect, text)| {
            let (region, threshold) = (Some(rect.grown(rect.height, rect.height)), STILL_THERE);
            let options = FindOptions { region, threshold, ignore_color: true, ..FindOptions::at_scale(1.0) };
            text.find(&frame, &options).is_ok_and(|hit| hit.is_some())
        });
        let mut boxes: Vec<Rect> = self.covers.iter().map(|(rect, _)| *rect).collect();
        for rect in self.drawn(&frame, spare) {
            if !boxes.contains(&rect) {
                let text = frame.crop(rect).and_then(|text| Template::new(&text.convert(PixelFormat::Rgb).frame()));
                self.covers.extend(text.map(|text| (rect, text)));
                boxes.push(rect);
            }
        }
        boxes.iter().for_each(|rect| paint(image, *rect));
        boxes
    }

    /// What has changed since typing began and is as low as a line. Of a moving scene, that is the field's own strip.
    fn drawn(&self, frame: &Frame<'_>, spare: Option<Point>) -> Vec<Rect> {
        let Some(before) = self.before.as_ref().map(Image::frame) else { return Vec::new() };
        let reason = Fingerprint::new(&before).compare(&Fingerprint::new(frame)).reason;
        if before.bounds() != frame.bounds() || reason == Some(Reason::Layout) {
            return Vec::new();
        }
        let tallest = (LINE * frame.width().min(frame.height()) as f32) as usize;
        let strip =
            self.pressed.map(|at| Rect::new(0, (at.y as usize).saturating_sub(tallest / 2), frame.width(), tallest));
        let is_spared = |rect: &Rect| {
            let is_field = self.pressed.is_some_and(|at| (rect.y..rect.bottom()).contains(&(at.y as usize)));
            spare.is_some_and(|at| rect.contains(at)) && !is_field
        };
        let lines = changed_regions(&before, frame).into_iter().filter_map(|rect| match rect.height <= tallest {
            true => Some(rect),
            false => rect.intersect(strip?),
        });
        lines.filter(|rect| !is_spared(rect)).collect()
    }

    /// `text` with no secret in it.
    pub fn scrub(&self, text: &str) -> String {
        let telling = self.secrets.iter().filter(|secret| secret.chars().count() >= TELLING);
        telling.fold(text.into(), |text, secret| text.replace(secret, STARS))
    }

    /// Takes the secrets out of a frame and of what was read on it. OCR makes slips, so in a covered box it is enough
    /// that a text is mostly made of their letters.
    pub fn hide(&mut self, image: &mut Image, scene: &mut Scene) {
        if self.secrets.is_empty() {
            return;
        }
        let boxes = self.cover(image, None);
        let secrets: Vec<String> = self.secrets.iter().map(|secret| squeeze(secret)).collect();
        let hide = |rect: Rect, text: &mut String| {
            let letters = squeeze(text);
            let is_like = |secret: &String| {
                let shared = letters.chars().filter(|letter| secret.contains(*letter)).count();
                let is_covered = boxes.iter().any(|cover| cover.intersect(rect).is_some());
                let is_mostly = 2 * shared > letters.chars().count().min(2 * secret.chars().count());
                is_covered && (is_mostly || letters == *secret)
                    || secret.chars().count() >= TELLING && letters.contains(secret)
            };
            if secrets.iter().any(is_like) {
                *text = STARS.into();
            }
        };
        if let Some(marks) = &mut scene.marks {
            marks.marks.iter_mut().for_each(|mark| mark.text.iter_mut().for_each(|text| hide(mark.rect, text)));
            marks.lines.iter_mut().for_each(|line| hide(line.rect, &mut line.text));
            marks.lines.iter().filter(|line| line.text == STARS).for_each(|line| paint(image, line.rect));
        }
    }
}

fn paint(image: &mut Image, rect: Rect) {
    let Some(rect) = rect.intersect(image.frame().bounds()) else { return };
    let (pixel, width) = (image.format().bytes(), image.width());
    for row in image.bytes_mut().chunks_exact_mut(width * pixel).take(rect.bottom()).skip(rect.y) {
        row[rect.x * pixel..rect.right() * pixel].fill(GRAY);
    }
}

/// Whether a part of this stored picture was painted over.
#[cfg(feature = "editor")]
pub fn is_veiled(picture: &Frame<'_>) -> bool {
    /// How far JPEG moves a flat colour, and how many of the middle row's pixels in one make a cover.
    const NOISE: u8 = 3;
    const ONE_IN: usize = 8;
    let is_gray = |x: &usize| picture.rgb(*x, picture.height() / 2).iter().all(|value| value.abs_diff(GRAY) <= NOISE);
    (0..picture.width()).filter(is_gray).count() * ONE_IN > picture.width()
}
