//! Where something that was recorded may be on a screen of another size or shape.
//!
//! A game scales by its width, by its height or not at all, and in the room that is left pins each part to an edge,
//! centres it, or spreads it out.

use tapsight_vision::template::Scales;
use tapsight_vision::{FindOptions, Frame, Hit, Point, Rect, Template};

/// Rounding makes a small picture a few percent larger or smaller than its screen's scale.
const SCALE_SLACK: f32 = 1.04;
/// Shapes that differ by less are one shape, rounded differently.
const SAME_SHAPE: f32 = 0.01;
/// No search goes past these.
const SCALE_LIMITS: (f32, f32) = (0.1, 10.0);
/// How far a thing may be from its place, as a part of the screen's shorter side. It is less than half a button.
const REACH: f32 = 0.03;
/// The least score of a patch. Two captions on one kind of button come to about the usual threshold.
const ALIKE: f32 = 0.85;
/// The part of a button's shorter side that is its rim. Inside that, even a round one shows no scenery.
const RIM: f32 = 0.16;

/// A recorded screen's bounds, and those of the present one.
#[derive(Debug, Clone, Copy)]
pub struct Layout {
    pub then: Rect,
    pub now: Rect,
}

impl Layout {
    fn ratios(self) -> [f32; 3] {
        [self.now.width as f32 / self.then.width as f32, self.now.height as f32 / self.then.height as f32, 1.0]
    }

    /// Every occurrence of a patch of the recorded screen.
    pub fn find(self, patch: &Template, frame: &Frame<'_>) -> Vec<Hit> {
        let [min, max] = [f32::min, f32::max].map(|pick| self.ratios().into_iter().fold(1.0, pick));
        let [min, max] = [min / SCALE_SLACK, max * SCALE_SLACK].map(|it| it.clamp(SCALE_LIMITS.0, SCALE_LIMITS.1));
        let options = FindOptions { scale: Scales { min, max }, threshold: ALIKE, ..FindOptions::default() };
        // A patch that cannot be searched for, being larger than the frame, is not there.
        patch.find_all(frame, &options).unwrap_or_default()
    }

    /// The point at the same parts of the width and the height.
    pub fn stretch(self, at: Point) -> Point {
        let [across, down, _] = self.ratios();
        Point::new(at.x * across, at.y * down)
    }

    /// The scale at which the whole recorded screen fits.
    pub fn fit(self) -> f32 {
        self.ratios()[0].min(self.ratios()[1])
    }

    /// Whether the two have one shape.
    pub fn is_uniform(self) -> bool {
        (self.ratios()[0] / self.ratios()[1]).ln().abs() <= SAME_SHAPE
    }

    fn reach(self) -> f32 {
        REACH * self.now.width.min(self.now.height) as f32
    }

    /// Whether `now` is where plain scaling puts `then`.
    pub fn is_exact(self, then: Point, now: Point) -> bool {
        self.stretch(then).distance(now) <= self.reach()
    }

    /// Whether a game that draws at about `scale` may put `then` at `now`.
    pub fn is_in_place(self, then: Point, now: Point, scale: f32) -> bool {
        // A small error in a measured scale would grow with the distance from the corner.
        let gap = |ratio: &f32| (ratio / scale).ln().abs();
        let nearest = self.ratios().into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let scale = nearest.filter(|ratio| gap(ratio) <= 2.0 * SCALE_SLACK.ln()).unwrap_or(scale);
        let fits = |then: f32, now: f32, old: usize, new: usize| {
            let (shift, room) = (now - then * scale, new as f32 - old as f32 * scale);
            (room.min(0.0) - self.reach()..=room.max(0.0) + self.reach()).contains(&shift)
        };
        fits(then.x, now.x, self.then.width, self.now.width) && fits(then.y, now.y, self.then.height, self.now.height)
    }
}

/// Where `at` is, if it keeps its place beside a box that was `then` and is `now`.
pub fn carry(at: Point, then: Rect, now: Point, scale: f32) -> Point {
    Point::new(now.x + (at.x - then.center().x) * scale, now.y + (at.y - then.center().y) * scale)
}

/// The box of this size around a point, as far as it lies in `bounds`.
pub fn around(center: Point, (width, height): (f32, f32), bounds: Rect) -> Option<Rect> {
    let corner = |at: f32, side: f32| (at - side / 2.0).max(0.0) as usize;
    Rect::new(corner(center.x, width), corner(center.y, height), width as usize, height as usize).intersect(bounds)
}

/// A button without its rim.
pub fn face(rect: Rect) -> Rect {
    let rim = (RIM * rect.width.min(rect.height) as f32) as usize;
    Rect::new(rect.x + rim, rect.y + rim, rect.width - 2 * rim, rect.height - 2 * rim)
}

/// The place of `one` among `all` in reading order, from 1.
pub fn rank(one: Rect, all: &[Hit]) -> u32 {
    let is_before = |other: &&Hit| {
        let (other, own, row) = (other.rect.center(), one.center(), one.height as f32 / 2.0);
        other.y < own.y - row || other.y <= own.y + row && other.x < own.x - one.width as f32 / 2.0
    };
    1 + all.iter().filter(is_before).count() as u32
}
