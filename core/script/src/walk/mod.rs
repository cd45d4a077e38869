//! `move_toward`: stride, look, and stride again. No model is asked on the way.

mod route;
mod track;

use std::sync::Arc;
use std::time::Duration;

use tapsight_agent::behaviour::{Entry, Intent, Seen};
use tapsight_pack::Joystick;
use tapsight_protocol::{Action, Origin};
use tapsight_vision::{Point, Rect};

use self::route::{Route, Vector};
use self::track::{Track, mover, side};
use crate::calls::Aim;
use crate::element::{ScreenElement, has_dialog};
use crate::failure::{Failure, Outcome};
use crate::keys::{self, ARROWS, LETTERS};
use crate::pilot::{Pilot, REACTION};

/// Enough to cross a screen several times, around what is in the way.
const MAX_STRIDES: usize = 60;
/// For how many strides in a row the hero or the target may be hidden, as when one passes over the other.
const MAX_UNSEEN: u32 = 3;
/// After this many strides that moved nothing, the keys are not the game's. One way may be blocked, but not three.
const VAIN_STRIDES: usize = 3;
/// How far a joystick is pushed, as a part of its side.
const TILT: f32 = 0.4;
/// The side of a hero that has not been seen, as a part of the screen's shorter side.
const USUAL_HERO: f32 = 0.1;

/// A step goes one way if more than this share of its length does: the cosine of 45 degrees.
const MAINLY: f32 = std::f32::consts::FRAC_1_SQRT_2;

enum Steering {
    /// Sets of keys for up, left, down and right. The first is in use, and the others are yet to be tried.
    Keys(Vec<[String; 4]>),
    Joystick(Rect),
}

impl Pilot<'_> {
    /// Walks until the hero is within reach of the target.
    pub async fn move_toward(&mut self, aim: &Aim) -> Outcome<()> {
        let pack = Arc::clone(&self.context.pack);
        let controls = &pack.manifest.controls;
        let (mut seen, goal, mut hero) = self.set_out(aim).await?;
        let (title, mut target) = (goal.title(), self.track(&seen, goal.name.as_deref(), goal.rect).await?);
        let mut steering = self.steering(&seen)?;
        let (mut route, mut vain) = (Route::new(matches!(steering, Steering::Keys(_))), 0);
        for _ in 0..MAX_STRIDES {
            let size = side(hero.rect);
            let reach =
                controls.reach.map_or((size + side(target.rect)) / 2.0, |widths| widths * hero.rect.width as f32);
            let offset = Vector::between(hero.rect.center(), target.rect.center());
            // A hero that is only supposed to be in the middle must first be seen to stay there.
            let is_placed = !hero.is_supposed() || route.has_moved();
            if is_placed && route.has_arrived(offset, reach) {
                return Ok(());
            }
            let stride = route.next(offset, if is_placed { reach } else { 0.0 }, size);
            self.stride(&steering, stride.way, stride.hold).await?;
            let (before, was) = (std::mem::replace(&mut seen, self.glance().await?), target.rect.center());
            let stood = hero.rect.center();
            self.follow(&mut target, &seen, stride.expected * -1.0, route.view_follows).await?;
            self.follow(&mut hero, &seen, stride.expected, !route.view_follows).await?;
            let drift = Vector::between(target.rect.center(), was);
            let mut moved = offset - Vector::between(hero.rect.center(), target.rect.center());
            // A patch that was cut with a neighbour in it goes astray, so each step that is seen gives a new one.
            if controls.hero.is_none()
                && !route.view_follows
                && !Route::is_a_move(drift.along(stride.way))
                && let Some((from, to)) = mover(&before, &seen, stride.way)
                && (hero.unseen > 0 || !Route::is_a_move(moved.along(stride.way)) || from.contains(stood))
            {
                (moved, hero) = (Vector::between(from.center(), to.center()), self.track(&seen, None, to).await?);
            }
            // One hides the other as they meet, but so does a dialog.
            let is_covered = target.unseen > 0 && has_dialog(&seen);
            if target.unseen > MAX_UNSEEN || hero.unseen > MAX_UNSEEN || is_covered {
                let lost = if target.unseen > 0 { title.as_str() } else { "the hero" };
                return Err(Failure::Missed(format!("{lost} went out of sight on the way")));
            }
            route.learn(&stride, moved, drift);
            vain += usize::from(!route.has_moved());
            if vain == VAIN_STRIDES {
                let Steering::Keys(sets) = &mut steering else { break };
                sets.remove(0);
                if sets.is_empty() {
                    break;
                }
                (route, vain) = (Route::new(true), 0);
            }
        }
        Err(Failure::Missed(match route.has_moved() {
            true => format!("{title} was not reached in {MAX_STRIDES} strides"),
            false => "nothing was seen to walk: is a dialog open, and are the pack's `controls` right?".into(),
        }))
    }

    /// The screen, the target on it, and the hero.
    async fn set_out(&mut self, aim: &Aim) -> Outcome<(Arc<Seen>, ScreenElement, Track)> {
        let mut choice = match aim {
            Aim::Element(element) => vec![self.find_again(element).await?.1],
            Aim::Described(description) => self.detect_some(description).await?,
            Aim::Point(_) => {
                return Err(Failure::BadInput("a point cannot be followed: walk toward an element".into()));
            }
        };
        let seen = self.look().await?;
        let middle = seen.bounds().center();
        let hero = match self.context.pack.manifest.controls.hero.clone() {
            Some(name) => {
                let hits = seen.scene.sight.hits.iter().filter(|hit| hit.name == name).map(|hit| hit.rect);
                let rect = hits.min_by_key(|rect| rect.center().distance(middle) as u32);
                let rect = rect.ok_or_else(|| Failure::Missed(format!("the hero ({name:?}) is not in view")))?;
                self.track(&seen, Some(&name), rect).await?
            }
            None => Track::supposed(middle, USUAL_HERO * seen.size.0.min(seen.size.1) as f32),
        };
        choice.sort_by_key(|element| element.center().distance(hero.rect.center()) as u32);
        Ok((seen, choice.swap_remove(0), hero))
    }

    fn steering(&self, seen: &Seen) -> Outcome<Steering> {
        let controls = &self.context.pack.manifest.controls;
        if let Some(Joystick { template, area }) = &controls.joystick {
            let hit = seen.scene.sight.hits.iter().find(|hit| Some(&hit.name) == template.as_ref());
            match hit.map(|hit| hit.rect).or(area.map(|area| area.within(seen.bounds()))) {
                Some(rect) => return Ok(Steering::Joystick(rect)),
                None if controls.walk.is_none() => return Err(Failure::Missed("the joystick is not in view".into())),
                None => {}
            }
        }
        let is_permitted = |set: &[&str; 4]| set.iter().all(|key| keys::objection(controls, key, true).is_none());
        let usual = [ARROWS, LETTERS].into_iter().filter(is_permitted).map(|set| set.map(String::from));
        match controls.walk.clone().map_or_else(|| usual.collect(), |walk| vec![walk]) {
            sets if sets.is_empty() => {
                Err(Failure::Stopped("the pack permits no keys to walk with: give it `controls.walk`".into()))
            }
            sets => Ok(Steering::Keys(sets)),
        }
    }

    async fn stride(&mut self, steering: &Steering, way: Vector, hold: Duration) -> Outcome<()> {
        match steering {
            Steering::Keys(sets) => {
                let [up, left, down, right] = &sets[0];
                let (back, on, part) = if way.x.abs() > way.y.abs() { (left, right, way.x) } else { (up, down, way.y) };
                self.press_key(if part < 0.0 { back } else { on }, hold).await
            }
            Steering::Joystick(rect) => {
                let (from, tilt) = (rect.center(), way * (TILT * rect.width.min(rect.height) as f32));
                let (to, hold_ms) = (Point::new(from.x + tilt.x, from.y + tilt.y), hold.as_millis() as u32);
                let entry = Entry::input(
                    "push the joystick",
                    Action::Push { from, to, hold_ms },
                    Origin::Gesture,
                    Intent::Other,
                );
                self.keep_app().await?;
                let seen = self.glance().await?;
                self.send(&seen, entry, REACTION).await
            }
        }
    }
}

/// Which way the hero walked between two frames, by its own step or by that of the things around it.
pub fn way_walked(before: &Seen, after: &Seen, hero: Option<&str>) -> Option<&'static str> {
    let ways = [(0.0, -1.0), (-1.0, 0.0), (0.0, 1.0), (1.0, 0.0)].map(|(x, y)| Vector { x, y });
    let step_of = |hit: &tapsight_pack::Found| {
        let later = after.scene.sight.hits.iter().filter(|later| later.name == hit.name);
        later
            .map(|later| Vector::between(hit.rect.center(), later.rect.center()))
            .min_by_key(|step| step.length() as u32)
    };
    let (own, others): (Vec<_>, Vec<_>) =
        before.scene.sight.hits.iter().partition(|hit| Some(hit.name.as_str()) == hero);
    let (own, others) =
        (own.first().and_then(|hit| step_of(hit)), others.into_iter().filter_map(step_of).collect::<Vec<_>>());
    let goes =
        |step: Vector, way: Vector| Route::is_a_move(step.along(way)) && step.along(way) > step.length() * MAINLY;
    let fits = |way: Vector| {
        let scrolls = 2 * others.iter().filter(|&&step| goes(step * -1.0, way)).count() > others.len().max(2);
        let shape = || mover(before, after, way).map(|(from, to)| Vector::between(from.center(), to.center()));
        scrolls || own.or_else(shape).is_some_and(|step| goes(step, way))
    };
    ways.into_iter().zip(ARROWS).find(|&(way, _)| fits(way)).map(|(_, name)| name)
}
