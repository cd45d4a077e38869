//! What a map needs of a frame's pixels: the colours of its parts, and which part is lit.

use serde::{Deserialize, Serialize};
use tapsight_vision::marks::Sign;
use tapsight_vision::shrink::Shrinker;
use tapsight_vision::{Frame, Marks, Rect};

use crate::observe::SURE;

/// The cells along each side of a look.
const GRID: usize = 4;
/// Light is measured on a copy of this side, in which thin white text still shows.
const SIDE: usize = 160;
/// A pixel is lit from this share of the brightest. Games dim what is behind a dialog by 40% or more.
const LIT: f32 = 0.7;
/// So many dim lines and buttons around a lit part make that a dialog. One may be a version number.
const DIMMED: usize = 2;

/// What a map needs of one frame's pixels.
#[derive(Debug, Serialize, Deserialize)]
pub struct Glimpse {
    /// The box around all that is bright.
    lit: Option<Rect>,
    looks: Vec<(Rect, String)>,
}

impl Glimpse {
    /// Takes the looks of `boxes`, of the frame and of its lit part.
    pub fn new(frame: &Frame<'_>, boxes: &[Rect]) -> Self {
        let mut shrinker = Shrinker::new();
        let lit = lit(frame, &mut shrinker);
        let boxes = boxes.iter().copied().chain([frame.bounds()]).chain(lit);
        Self { lit, looks: boxes.map(|rect| (rect, look_of(frame, rect, &mut shrinker))).collect() }
    }

    pub fn look(&self, rect: Rect) -> String {
        self.looks.iter().find(|look| look.0 == rect).map(|look| look.1.clone()).unwrap_or_default()
    }

    /// The dialog. On dark scenery a page's panel passes for one, and a real one is missed, so the light decides.
    pub fn dialog(&self, marks: &Marks) -> Option<Rect> {
        let is_lit = |rect: Rect| self.lit.is_some_and(|lit| lit.contains(rect.center()));
        let buttons = marks.marks.iter().filter(|mark| mark.score >= SURE && !mark.behind);
        let Some(dialog) = marks.dialog else {
            let all = buttons.map(|mark| mark.rect).chain(marks.lines.iter().map(|line| line.rect));
            return self.lit.filter(|_| all.filter(|&rect| !is_lit(rect)).count() >= DIMMED);
        };
        let in_use = buttons.filter(|mark| is_lit(mark.rect));
        let (inside, outside): (Vec<_>, Vec<_>) = in_use.partition(|mark| mark.rect.intersect(dialog).is_some());
        // A purse may stay lit above a dialog, but the page's way back does not.
        (outside.len() <= inside.len() && outside.iter().all(|mark| mark.sign != Some(Sign::Back))).then_some(dialog)
    }
}

fn lit(frame: &Frame<'_>, shrinker: &mut Shrinker) -> Option<Rect> {
    let (across, down) = (SIDE.min(frame.width()), SIDE.min(frame.height()));
    let small = shrinker.shrink(frame, across, down);
    let least = (LIT * f32::from(*small.bytes().iter().max()?)) as u8;
    let spans = small.rows().enumerate().filter_map(|(y, row)| {
        let (first, last) = (row.iter().position(|&it| it >= least)?, row.iter().rposition(|&it| it >= least)?);
        Some(Rect::new(first / 3, y, last / 3 - first / 3 + 1, 1))
    });
    let Rect { x, y, width, height } = spans.reduce(Rect::union)?;
    let (wide, high) = (|part: usize| part * frame.width() / across, |part: usize| part * frame.height() / down);
    Some(Rect::new(wide(x), high(y), wide(width), high(height)))
}

/// The colours of the middle of `rect`, coarsely enough to hold at any size. Its edge shows what is behind it.
fn look_of(frame: &Frame<'_>, rect: Rect, shrinker: &mut Shrinker) -> String {
    let (across, down) = (rect.width / 8, rect.height / 8);
    let middle = Rect::new(rect.x + across, rect.y + down, rect.width - 2 * across, rect.height - 2 * down);
    let Ok(part) = frame.crop(middle) else { return String::new() };
    let small = shrinker.shrink(&part, GRID, GRID);
    small.bytes().iter().filter_map(|byte| char::from_digit((byte >> 4).into(), 16)).collect()
}

/// The mean difference of two looks, in sixteenths of the range of a colour.
pub fn look_distance(a: &str, b: &str) -> f32 {
    let level = |digit: char| digit.to_digit(16).unwrap_or(0);
    let sum: u32 = a.chars().zip(b.chars()).map(|(a, b)| level(a).abs_diff(level(b))).sum();
    if a.is_empty() || a.len() != b.len() { f32::INFINITY } else { sum as f32 / a.len() as f32 }
}
