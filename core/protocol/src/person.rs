//! A person's presses and moves, read back as the actions that would repeat them.

use std::time::Duration;

use tapsight_vision::Point;

use crate::{Action, Input};

/// What stands for a typed character that is not kept, or not known.
pub const HIDDEN: &str = "*";

/// A press that strays less than this part of the frame's shorter side is a tap. It is about Android's touch slop.
const SLOP: f32 = 0.02;
/// Android and iOS take a press of this length for a long one.
const LONG_PRESS: Duration = Duration::from_millis(500);
/// A release is a swipe if the pointer went further than the slop in this last stretch of time.
const FLING_WINDOW: Duration = Duration::from_millis(60);

/// One press, from down to up.
#[derive(Debug)]
pub struct Stroke(Vec<(Duration, Point)>);

impl Stroke {
    /// The press begins.
    pub fn down(at: Duration, point: Point) -> Self {
        Self(vec![(at, point)])
    }

    /// The pointer moves while it lasts.
    pub fn moved(&mut self, at: Duration, point: Point) {
        self.0.push((at, point));
    }

    /// What the press was, on a frame of this size.
    pub fn up(self, at: Duration, (width, height): (usize, usize)) -> Input {
        let ((began, from), (_, to)) = (self.0[0], self.0[self.0.len() - 1]);
        let slop = SLOP * width.min(height) as f32;
        let lately = self.0.iter().rev().find(|(time, _)| *time + FLING_WINDOW <= at).map_or(from, |&(_, point)| point);
        let action = match (from.distance(to) > slop, lately.distance(to) > slop) {
            (false, _) if at.saturating_sub(began) >= LONG_PRESS => Action::LongPress { at: from },
            (false, _) => Action::Tap { at: from },
            (true, false) => Action::Drag { from, to },
            (true, true) => Action::Swipe { from, to },
        };
        Input { at: began, action }
    }
}
