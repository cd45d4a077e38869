//! Scrolls without pressing anything, and learns how far the list goes for it.

use tapsight_agent::behaviour::{Context, Entry, Flow, Intent};

use super::eyes::Line;
use crate::{Action, Origin, Point, Rect};

/// The shortest drag, as a part of the screen's short side and in pixels. Less could be taken for a tap.
const LEAST_DRAG: (f32, f32) = (0.05, 24.0);
/// The longest, as a part of the view.
const MOST_DRAG: f32 = 0.75;
const MOST_NOTCHES: f32 = 40.0;
/// Until it is measured, a notch is taken to go this far, as on Windows.
const NOTCH: f32 = 120.0;
/// How many places across and down are weighed for a drag's start.
const PLACES: (usize, usize) = (21, 12);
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

pub struct Hand {
    pub way: Way,
    /// Pixels for each notch, or for each pixel of a drag.
    gains: Vec<f32>,
    /// Why the last stroke was not made.
    pub hindrance: Option<String>,
}

impl Hand {
    pub fn new(way: Way) -> Self {
        Self { way, gains: Vec::new(), hindrance: None }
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
        fling: bool,
        view: Rect,
        lines: &[Line],
    ) -> Flow<bool> {
        let seen = context.observe_marks().await?;
        let shapes = seen.scene.marks.iter().flat_map(|it| &it.marks).filter(|it| it.score >= LIKELY && !it.behind);
        let captions = lines.iter().map(|line| line.rect.grown(line.rect.height, line.rect.height / 3));
        let things: Vec<Rect> = shapes.map(|mark| mark.rect.grown(2, 2)).chain(captions).collect();
        let length = if self.way == Way::Drag { stroke } else { 0.0 };
        let entry = |from: Point| {
            let to = Point::new(from.x, (from.y - length).clamp(1.0, seen.size.1 as f32 - 1.0));
            let action = match self.way {
                Way::Wheel => Action::Wheel { at: from, notches: stroke as i8 },
                Way::Drag if fling => Action::Swipe { from, to },
                Way::Drag => Action::Drag { from, to },
            };
            Entry::input(
                if stroke > 0.0 { "scroll down" } else { "scroll up" },
                action,
                Origin::Gesture,
                Intent::Scroll,
            )
        };
        let places = starts(view, length, &things, self.way).into_iter().filter(|at| seen.bounds().contains(*at));
        let mut entries: Vec<Entry> = places.map(entry).collect();
        let safe = entries.chunks_mut(PLACES.0).find_map(|entries| {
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
}

/// Where a drag of this `length` may start, best first: on nothing at all, or else on a row and off its buttons.
fn starts(view: Rect, length: f32, things: &[Rect], way: Way) -> Vec<Point> {
    let room = (view.height as f32 - length.abs()).max(0.0);
    let top = view.y as f32 + length.max(0.0).min(view.height as f32);
    let part = |step: usize, steps: usize| (step as f32 + 0.5) / steps as f32;
    let mut places = Vec::new();
    for (across, down) in
        (0..PLACES.0 * PLACES.1).map(|at| (part(at % PLACES.0, PLACES.0), part(at / PLACES.0, PLACES.1)))
    {
        let at = Point::new(view.x as f32 + across * view.width as f32, top + down * room);
        let under = things.iter().filter(|rect| rect.contains(at)).min_by_key(|rect| rect.area());
        // A row's own button is small, or has a caption at its middle.
        let is_row =
            |rect: &Rect| things.iter().filter(|it| it.area() < rect.area() && rect.contains(it.center())).count() > 1;
        if way == Way::Wheel || under.is_none_or(is_row) {
            // The rim of the view may be a header that stays.
            let off_middle = (across - 0.5).abs() + (at.y - view.center().y).abs() / view.height as f32;
            places.push((under.is_some(), off_middle, at));
        }
    }
    places.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    places.into_iter().map(|(.., at)| at).collect()
}
