//! Which way to stride and for how long, from what the strides so far have done. It knows no screen and no keys.

use std::ops::{Mul, Sub};
use std::time::Duration;

use tapsight_vision::Point;

/// The hold of a stride, in seconds: before the speed is known, and the least and the most after.
const FIRST_HOLD: f32 = 0.12;
const HOLDS: (f32, f32) = (0.04, 0.5);
/// Two sightings of something that stands still differ by less than this, in pixels.
const JITTER: f32 = 3.0;
/// A stride that makes less than this share of its way has met something.
const BLOCKED: f32 = 0.3;
/// A walk aims this far into its reach, so that a short stride still arrives.
const AIM: f32 = 0.85;
/// A target that stops the hero within this many reaches is solid, and has been reached.
const AGAINST: f32 = 1.25;
/// The length of a sidestep, and of the stride past the obstacle, in sides of the hero.
const SIDESTEP: f32 = 1.0;
const PAST: f32 = 2.0;

/// A way and a length, in pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Vector {
    pub x: f32,
    pub y: f32,
}

impl Vector {
    pub fn between(from: Point, to: Point) -> Self {
        Self { x: to.x - from.x, y: to.y - from.y }
    }

    pub fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    /// Its part along `way`, whose length is 1.
    pub fn along(self, way: Self) -> f32 {
        self.x * way.x + self.y * way.y
    }

    fn turned(self) -> Self {
        Self { x: -self.y, y: self.x }
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f32> for Vector {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

pub struct Stride {
    /// Its length is 1.
    pub way: Vector,
    pub hold: Duration,
    /// How far it should go. Nothing, while the speed is unknown.
    pub expected: Vector,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Leg {
    Straight,
    /// Beside what stopped a stride this way.
    Aside(Vector),
    /// And on past it.
    Past(Vector),
}

pub struct Route {
    /// Keys go along one axis at a time, since not every game or device takes two at once.
    by_axes: bool,
    /// Pixels a second.
    speed: Option<f32>,
    leg: Leg,
    /// To which side obstacles are passed, once one has been met, and how many sidesteps have been blocked.
    hand: Option<f32>,
    turns: u8,
    /// Whether the last stride toward the target was stopped.
    stopped: bool,
    /// Whether the view moves with the hero, so that it is the target that moves on the screen.
    pub view_follows: bool,
}

impl Route {
    pub fn new(by_axes: bool) -> Self {
        Self { by_axes, speed: None, leg: Leg::Straight, hand: None, turns: 0, stopped: false, view_follows: false }
    }

    pub fn is_a_move(pixels: f32) -> bool {
        pixels > JITTER
    }

    pub fn has_moved(&self) -> bool {
        self.speed.is_some()
    }

    /// `offset` leads from the hero to the target.
    pub fn has_arrived(&self, offset: Vector, reach: f32) -> bool {
        offset.length() <= reach * if self.stopped { AGAINST } else { 1.0 }
    }

    pub fn next(&mut self, offset: Vector, reach: f32, hero: f32) -> Stride {
        let (way, length) = match self.leg {
            Leg::Straight => {
                let way = match (self.by_axes, offset.x.abs() > offset.y.abs()) {
                    (false, _) if offset.length() > 0.0 => offset * offset.length().recip(),
                    (_, true) => Vector { x: offset.x.signum(), y: 0.0 },
                    (_, false) => Vector { x: 0.0, y: offset.y.signum() },
                };
                let spare = ((AIM * reach).powi(2) - offset.along(way.turned()).powi(2)).max(0.0).sqrt();
                (way, offset.along(way) - spare)
            }
            Leg::Aside(way) => {
                let hand = *self.hand.get_or_insert(offset.along(way.turned()).signum());
                // Each dead end takes it further the other way.
                (way.turned() * hand, SIDESTEP * hero * f32::from(self.turns + 1))
            }
            Leg::Past(way) => (way, offset.along(way).clamp(SIDESTEP * hero, PAST * hero)),
        };
        let hold = self.speed.map_or(FIRST_HOLD, |speed| (length / speed).clamp(HOLDS.0, HOLDS.1));
        Stride { way, hold: Duration::from_secs_f32(hold), expected: way * (self.speed.unwrap_or(0.0) * hold) }
    }

    /// Takes in that a stride `moved` the hero so far, of which the view's `drift` was a part.
    pub fn learn(&mut self, stride: &Stride, moved: Vector, drift: Vector) {
        let made = moved.along(stride.way);
        let is_blocked = !Self::is_a_move(made) || made < BLOCKED * stride.expected.length();
        if !is_blocked {
            // A stride that was slowed says little of the speed, and a short one is mostly lag.
            let speed = made / stride.hold.as_secs_f32();
            self.speed = Some(self.speed.map_or(speed, |known| (known + speed) / 2.0));
            self.view_follows = drift.along(stride.way) > made / 2.0;
        }
        self.stopped = is_blocked && self.leg == Leg::Straight;
        self.leg = match (self.leg, is_blocked) {
            (Leg::Straight | Leg::Past(_), false) => Leg::Straight,
            (Leg::Straight | Leg::Past(_), true) => Leg::Aside(stride.way),
            (Leg::Aside(way), false) => Leg::Past(way),
            (Leg::Aside(way), true) => {
                (self.hand, self.turns) = (self.hand.map(|hand| -hand), self.turns.saturating_add(1));
                Leg::Aside(way)
            }
        };
    }
}
