//! Turns gestures and keys into commands, swaps and scrolling.

use std::time::Duration;

use tapsight_protocol::Action;
use tapsight_vision::Point;

use crate::Screen;
use crate::flow::Command;
use crate::pages::{BOOSTER, JOYSTICK, Page};
use crate::play::Taken;
use crate::state::State;

/// How long the finger is down, on the game's clock.
const TAP_TIME: Duration = Duration::from_millis(40);
const DRAG_TIME: Duration = Duration::from_millis(120);
const LONG_PRESS_TIME: Duration = Duration::from_secs(1);
/// A finger that moves less than this, in the pages' units, has tapped.
const SLOP: f32 = 2.0;
/// After a swipe, a list glides on for this many times the swipe's length.
const GLIDE: f64 = 1.5;
/// With `inertia`, it glides after a drag for up to this many times the drag's length.
const DRIFT: f64 = 0.9;
/// How far an arrow key scrolls, in the pages' units. A page key scrolls four times as far.
const KEY_SCROLL: f64 = 16.0;
/// The most characters that the text field takes.
const NAME_LENGTH: usize = 16;

pub fn duration(action: &Action) -> Duration {
    match action {
        Action::Hover { .. } | Action::Wheel { .. } => Duration::ZERO,
        Action::Drag { .. } | Action::Swipe { .. } => DRAG_TIME,
        Action::LongPress { .. } => LONG_PRESS_TIME,
        Action::Key { hold_ms, .. } | Action::Push { hold_ms, .. } => {
            TAP_TIME.max(Duration::from_millis(u64::from(*hold_ms)))
        }
        Action::Tap { .. } | Action::Text { .. } | Action::Back => TAP_TIME,
    }
}

impl State {
    /// Takes an action that began at `pressed` and has just ended. `None` where it did nothing.
    pub fn take(&mut self, action: &Action, pressed: Duration) -> Option<()> {
        if pressed < self.slid_at() || self.chance.is_busy() {
            return None;
        }
        match action {
            Action::Back => self.run(Command::Back),
            Action::Key { key, .. } if self.screen() == Screen::Meadow => self.meadow_key(&key.to_lowercase(), pressed),
            Action::Key { key, .. } => self.key(&key.to_lowercase()),
            Action::Text { text } => self.write(text),
            _ => self.touch(action.path()?, matches!(action, Action::Swipe { .. }), pressed),
        }
    }

    fn touch(&mut self, (from, to): (Point, Point), flung: bool, pressed: Duration) -> Option<()> {
        let page = Page::of(self, self.screen());
        let moved = from.distance(to) >= SLOP * page.unit;
        // As on a phone, a touch on a gliding list only catches it.
        if page.list.is_some_and(|list| list.contains(from)) && (moved || pressed < self.scroll.rests_at()) {
            let by = f64::from((from.y - to.y) / page.unit);
            let drift = DRIFT * fastrand::Rng::with_seed(self.options.seed ^ pressed.as_millis() as u64).f64();
            let glide = if flung { GLIDE } else { drift * f64::from(u8::from(self.options.inertia)) };
            return self.scroll_by(&page, by, by * glide);
        }
        match page.widgets.iter().rfind(|widget| widget.takes(from)) {
            Some(widget) if widget.name == BOOSTER => {
                self.play.smash(to, pressed, self.now)?;
                self.save.hammers -= 1;
                Some(())
            }
            Some(widget) if widget.name == JOYSTICK => {
                let middle = widget.center()?;
                (middle.distance(to) >= SLOP * page.unit).then_some(())?;
                self.meadow.walk(page.turned((to.x - middle.x, to.y - middle.y)), self.now - pressed)
            }
            Some(widget) => self.order(widget.command.filter(|_| widget.takes(to))?),
            None if self.screen().has_board() => self.touch_board(from, to, pressed),
            None => None,
        }
    }

    fn touch_board(&mut self, from: Point, to: Point, pressed: Duration) -> Option<()> {
        match self.play.gesture(from, to, pressed, self.now)? {
            Taken::Selected => {}
            Taken::Illegal => self.counts.illegal_swaps += 1,
            Taken::Swapped => {
                self.counts.accepted_swaps += 1;
                self.tempt_fate();
                if self.screen() == Screen::Tutorial {
                    self.go(&[Screen::Map, Screen::Level]);
                }
            }
        }
        Some(())
    }

    fn scroll_by(&mut self, page: &Page, by: f64, further: f64) -> Option<()> {
        let (before, gliding) = (self.scroll.offset(self.now), self.now < self.scroll.rests_at());
        self.scroll.pull(by, further, page.scroll_end, self.now);
        (gliding || self.scroll.offset(self.now) != before).then_some(())
    }

    fn meadow_key(&mut self, chord: &str, pressed: Duration) -> Option<()> {
        let held = |keys: [&str; 2]| f32::from(chord.split('+').any(|key| keys.contains(&key.trim())));
        let way = (held(["right", "d"]) - held(["left", "a"]), held(["down", "s"]) - held(["up", "w"]));
        match chord {
            "e" | "space" => self.run(Command::Use),
            "tab" => self.run(Command::Open(Screen::Inventory)),
            _ if way == (0.0, 0.0) => self.key(chord),
            _ => self.meadow.walk(Page::of(self, Screen::Meadow).turned(way), self.now - pressed),
        }
    }

    fn key(&mut self, key: &str) -> Option<()> {
        let page = Page::of(self, self.screen());
        let scrolls = [("up", -1.0), ("down", 1.0), ("pageup", -4.0), ("pagedown", 4.0)];
        if let Some((_, steps)) = scrolls.into_iter().find(|&(name, _)| name == key && page.list.is_some()) {
            return self.scroll_by(&page, steps * KEY_SCROLL, 0.0);
        }
        match key {
            "escape" | "esc" => self.run(Command::Back),
            "tab" if self.screen() == Screen::Inventory => self.run(Command::Back),
            "enter" | "return" => self.run(page.default?),
            "backspace" => self.draft.as_mut()?.pop().map(drop),
            "space" => self.write(" "),
            _ if key.chars().count() == 1 => self.write(key),
            _ => None,
        }
    }

    fn write(&mut self, text: &str) -> Option<()> {
        let draft = self.draft.as_mut()?;
        let (before, room) = (draft.len(), NAME_LENGTH - draft.chars().count());
        draft.extend(text.chars().filter(|character| !character.is_control()).take(room));
        (draft.len() > before).then_some(())
    }
}
