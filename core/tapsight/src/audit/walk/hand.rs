//! Scrolls without pressing anything, and learns how far the list goes for it.

use tapsight_agent::behaviour::{Context, Entry, Flow, Intent};

use super::eyes::Line;
use crate::{Action, Origin, Point, Rect};

/// The shortest drag, as a part of the screen's short side and in pixels. Less could be taken for a tap.
const LEAST_DRAG: (f32, f32) = (0.05, 24.0);
/// The longest, as a part of the view.
const MOST_DRAG: f32 = 0.7;
const MOST_NOTCHES: f32 = 40.0;
/// Until it is measured, a notch is taken to go this far, as on Windows.
const NOTCH: f32 = 120.0;
/// How many places across and down are weighed for a drag's start.
const PLACES: (usize, usize) = (15, 16);
/// How far beside the rows a drag may start, in the screen's widths.
const MARGINS: [f32; 4] = [0.02, 0.035, 0.05, 0.08];
/// How far from the view's middle it may start, in its heights. Past that, rows may be under a header.
const RIM: f32 = 0.42;
/// How many places the guards judge at a time.
const BATCH: usize = 64;
/// The most pixels above and below a caption that are taken for its button.
const CAPTION_RIM: usize = 6;
/// A shape with a lower score is no button.
const LIKELY: f32 = 0.3;
/// How many of the latest moves say what the next will do.
const MEMORY: usize = 8;
/// Before so many moves, and where they differ by this factor, a list may well glide further than it has yet.
const STEADY: (usize, f32) = (3, 1.15);
const GLIDE: f32 = 1.4;
/// What two equal strokes differ by on a list that does not glide, as a part and in pixels.
const JITTER: (f32, f32) = (0.03, 5.0);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Wheel,
    Drag,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Plain,
    /// The list may glide on.
    Flung,
    /// From as near the middle as may be, to be sure that a list which did not move was touched.
    Central,
}

pub struct Hand {
    /// The list has moved for it.
    pub is_proven: bool,
    pub way: Way,
    /// Pixels for each notch, or for each pixel of a drag.
    gains: Vec<f32>,
    /// Why the last stroke was not made.
    pub hindrance: Option<String>,
}

impl Hand {
    pub fn new(way: Way) -> Self {
        Self { way, is_proven: false, gains: Vec::new(), hindrance: None }
    }

    pub fn learn(&mut self, stroke: f32, rise: f32) {
        self.gains.push(rise / stroke);
        self.gains.drain(..self.gains.len().saturating_sub(MEMORY));
    }

    /// The least and the most gain that the next stroke may have.
    fn gains(&self) -> (f32, f32) {
        let unmeasured = if self.way == Way::Wheel { NOTCH } else { 1.0 };
        let least = self.gains.iter().copied().reduce(f32::min).unwrap_or(0.0);
        let most = self.gains.iter().copied().reduce(f32::max).unwrap_or(unmeasured);
        let is_steady = self.gains.len() >= STEADY.0 && most <= STEADY.1 * least;
        if is_steady { (least, most) } else { (least / GLIDE, most * GLIDE.sqrt()) }
    }

    /// The stroke that moves the list by no more than `pixels`, if there is so short a one.
    pub fn stroke_for(&self, pixels: f32, view: Rect, screen: Rect) -> f32 {
        let stroke = pixels.abs() / self.gains().1;
        pixels.signum()
            * match self.way {
                Way::Wheel => stroke.floor().clamp(1.0, MOST_NOTCHES),
                Way::Drag => {
                    let least = (LEAST_DRAG.0 * screen.width.min(screen.height) as f32).max(LEAST_DRAG.1);
                    stroke.min(MOST_DRAG * view.height as f32).max(least)
                }
            }
    }

    /// The least and the most that a stroke forward moves the list, short of its end.
    pub fn expects(&self, stroke: f32) -> (f32, f32) {
        let (least, most) = self.gains();
        (stroke * least * (1.0 - JITTER.0) - JITTER.1, stroke * most * (1.0 + JITTER.0) + JITTER.1)
    }

    /// Makes a stroke, which is forward where it is positive. False where it was not made.
    pub async fn stroke(
        &mut self,
        context: &mut Context,
        stroke: f32,
        manner: Manner,
        view: Rect,
        lines: &[Line],
    ) -> Flow<bool> {
        let seen = context.observe_marks().await?;
        let shapes = seen.scene.marks().iter().filter(|it| it.score >= LIKELY && !it.behind);
        let captions =
            lines.iter().map(|line| line.rect.grown(line.rect.height / 2, (line.rect.height / 3).min(CAPTION_RIM)));
        let things: Vec<Rect> = shapes.map(|mark| mark.rect).chain(captions).collect();
        let length = if self.way == Way::Drag { stroke } else { 0.0 };
        let entry = |from: Point| {
            let to = Point::new(from.x, (from.y - length).clamp(1.0, seen.size.1 as f32 - 1.0));
            let action = match self.way {
                Way::Wheel => Action::Wheel { at: from, notches: stroke as i8 },
                Way::Drag if manner == Manner::Flung => Action::Swipe { from, to },
                Way::Drag => Action::Drag { from, to },
            };
            Entry::input(
                if stroke > 0.0 { "scroll down" } else { "scroll up" },
                action,
                Origin::Gesture,
                Intent::Scroll,
            )
        };
        let mut entries: Vec<Entry> =
            self.starts(view, seen.bounds(), length, &things, manner).into_iter().map(entry).collect();
        let safe = entries.chunks_mut(BATCH).find_map(|entries| {
            context.guard(&seen, entries);
            entries.iter().find(|entry| entry.is_safe()).cloned()
        });
        let Some(entry) = safe.or(entries.into_iter().next()) else {
            self.hindrance = Some("every place in the list is a button".into());
            return Ok(false);
        };
        let outcome = context.attempt(&seen, entry, "to see more of the list").await?;
        self.hindrance = match outcome {
            Err(removal) => Some(format!("the guard {removal}")),
            Ok(crate::Effect::Withheld) => Some("the device or a guard turned the gesture down".into()),
            Ok(_) => None,
        };
        Ok(self.hindrance.is_none())
    }

    /// Where a drag of this `length` may start, best first: on nothing at all, on a row and off its buttons, or beside
    /// the rows. The wheel turns in the middle.
    fn starts(&self, view: Rect, screen: Rect, length: f32, things: &[Rect], manner: Manner) -> Vec<Point> {
        let middle = view.center();
        if self.way == Way::Wheel {
            return vec![middle];
        }
        let part = |step: usize, steps: usize| (step as f32 + 0.5) / steps as f32;
        let inside = (0..PLACES.0).map(|step| view.x as f32 + part(step, PLACES.0) * view.width as f32);
        let margins = MARGINS.iter().map(|margin| margin * screen.width as f32);
        let beside = margins.flat_map(|margin| [view.x as f32 - margin, view.right() as f32 + margin]);
        let across: Vec<f32> = inside.chain(beside).collect();
        // Where each row has a price, only the gaps between rows are free.
        let gaps = things.iter().flat_map(|rect| [rect.y as f32 - 1.0, rect.bottom() as f32 + 1.0]);
        let down = (0..PLACES.1).map(|step| view.y as f32 + part(step, PLACES.1) * view.height as f32).chain(gaps);
        let off_middle = |y: f32| (y - middle.y).abs() / view.height as f32;
        let mut down: Vec<f32> =
            down.filter(|&y| off_middle(y) <= RIM && (1.0..screen.height as f32).contains(&(y - length))).collect();
        down.sort_by(f32::total_cmp);
        down.dedup();
        // A row's own button is small, and has one caption.
        let holds =
            |rect: &Rect| things.iter().filter(|it| it.area() < rect.area() && rect.contains(it.center())).count();
        let things: Vec<_> = things.iter().map(|rect| (rect, 2 * rect.width > view.width || holds(rect) > 2)).collect();
        let mut places = Vec::new();
        for y in down {
            let level: Vec<_> =
                things.iter().filter(|(rect, _)| (rect.y as f32..rect.bottom() as f32).contains(&y)).collect();
            for at in across.iter().map(|&x| Point::new(x, y)).filter(|&at| screen.contains(at)) {
                let under = || level.iter().filter(|(rect, _)| rect.contains(at));
                // Until the list is known to take drags, one that ends on the row where it began may be a tap.
                let is_safe = under()
                    .all(|(rect, is_row)| *is_row && (self.is_proven || !rect.contains(Point::new(at.x, y - length))));
                let is_on_a_row = under().next().is_some() && manner != Manner::Central;
                let rank = (
                    !view.contains(at),
                    is_on_a_row,
                    off_middle(y) + (at.x - middle.x).abs() / view.width as f32 / 2.0,
                );
                places.extend(is_safe.then_some((rank, at)));
            }
        }
        places.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
        places.into_iter().map(|(_, at)| at).collect()
    }
}
