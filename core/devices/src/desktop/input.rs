//! Input on a desktop: only to the chosen window, never against a person, and with nothing left pressed.

use std::thread::sleep;
use std::time::{Duration, Instant};

use tapsight_protocol::{Action, Device, DeviceError};
use tapsight_vision::Point;

use super::signals::Reprieve;
use super::system::Spot;
use super::{Desktop, POLL};
use crate::gesture::{self, STAGE, Step};
use crate::keys::{Chord, Key};

/// A person aborts by pushing the pointer here.
const ABORT_CORNER: Spot = (0, 0);
/// How far the pointer may be from where we put it before a press. Scaled displays round its position.
const POINTER_SLACK: i32 = 2;

/// What is pressed. Dropping it releases everything, so an error or a panic does too.
struct Held<'a> {
    desktop: &'a mut Desktop,
    button: bool,
    keys: Vec<Key>,
    _reprieve: Reprieve,
}

impl Held<'_> {
    fn release(&mut self) -> Result<(), DeviceError> {
        let mut released = Ok(());
        if std::mem::take(&mut self.button) {
            released = self.desktop.ask(|system| system.button(false));
        }
        while let Some(key) = self.keys.pop() {
            released = released.and(self.desktop.ask(|system| system.key(key, false)));
        }
        released
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        // This only has work after a failure, which is the one to report.
        let _ = self.release();
    }
}

impl Desktop {
    pub(super) fn act(&mut self, action: &Action) -> Result<(), DeviceError> {
        match action {
            Action::Key { key, hold_ms } => self.press(&Chord::parse(key, *hold_ms)?),
            Action::Back => self.press(&Chord { keys: vec![Key::ESCAPE], hold: STAGE }),
            Action::Text { text } => text.chars().filter_map(Key::typing).try_for_each(|key| match key {
                Key::Char(letter) => {
                    let held = self.hold();
                    held.desktop.check_keyboard()?;
                    held.desktop.ask(|system| system.type_char(letter))
                }
                Key::Named(_) => self.press(&Chord { keys: vec![key], hold: STAGE }),
            }),
            _ => self.point(action),
        }
    }

    fn hold(&mut self) -> Held<'_> {
        Held { desktop: self, button: false, keys: Vec::new(), _reprieve: Reprieve::begin() }
    }

    fn press(&mut self, chord: &Chord) -> Result<(), DeviceError> {
        self.check_keyboard()?;
        let mut held = self.hold();
        for &key in &chord.keys {
            held.keys.push(key);
            held.desktop.ask(|system| system.key(key, true))?;
        }
        held.desktop.wait(chord.hold, Self::check_keyboard)?;
        held.release()?;
        sleep(STAGE);
        Ok(())
    }

    fn point(&mut self, action: &Action) -> Result<(), DeviceError> {
        if self.seen.is_none() {
            self.capture()?;
        }
        let (size, pixels) = self.seen.unwrap_or_default();
        gesture::check_inside(&self.name, action, pixels)?;
        let area = self.area()?;
        if area.size != size {
            return Err(DeviceError::Stale(format!("{}: the size has changed since the last capture", self.name)));
        }
        let spot = |at: Point| area.spot(f64::from(at.x) / pixels.0 as f64, f64::from(at.y) / pixels.1 as f64);
        let steps = gesture::steps(action);
        let path: Vec<Spot> =
            steps.iter().filter_map(|step| if let Step::Move(at) = step { Some(spot(*at)) } else { None }).collect();
        self.check_keyboard()?;
        self.check_uncovered(&path)?;

        let mut held = self.hold();
        for step in steps {
            let desktop = &mut *held.desktop;
            match step {
                Step::Move(at) => {
                    desktop.check_not_aborted()?;
                    desktop.ask(|system| system.move_to(spot(at)))?;
                    desktop.pointer = Some(spot(at));
                }
                Step::Down => {
                    // The game must see the pointer arrive first. Much can happen meanwhile, so look again.
                    sleep(STAGE);
                    if desktop.area()? != area {
                        return Err(DeviceError::Stale(format!("{}: the window is moving", desktop.name)));
                    }
                    desktop.check_pointer_at(path[0])?;
                    desktop.check_uncovered(&path)?;
                    held.button = true;
                    held.desktop.ask(|system| system.button(true))?;
                }
                Step::Up => {
                    held.release()?;
                    sleep(STAGE);
                }
                Step::Wait(time) => desktop.wait(time, Self::check_not_aborted)?,
            }
        }
        if let Action::Wheel { notches, .. } = *action {
            for _ in 0..notches.unsigned_abs() {
                // A game may take one notch in a frame.
                sleep(STAGE);
                held.desktop.check_pointer_at(path[0])?;
                held.desktop.ask(|system| system.wheel(notches > 0))?;
            }
        }
        Ok(())
    }

    /// Lets `time` pass, and runs `check` now and then during a long wait.
    fn wait(&mut self, time: Duration, check: fn(&mut Self) -> Result<(), DeviceError>) -> Result<(), DeviceError> {
        let end = Instant::now() + time;
        while end.saturating_duration_since(Instant::now()) > 2 * POLL {
            sleep(POLL);
            check(self)?;
        }
        sleep(end.saturating_duration_since(Instant::now()));
        Ok(())
    }

    fn check_not_aborted(&mut self) -> Result<(), DeviceError> {
        if Reprieve::is_due() {
            return Err(self.stopped("the process was told to end"));
        }
        let pointer = self.ask(|system| system.pointer())?;
        self.check_corner(pointer)
    }

    pub(super) fn check_corner(&mut self, pointer: Spot) -> Result<(), DeviceError> {
        if pointer == ABORT_CORNER && self.pointer.is_some_and(|before| before != ABORT_CORNER) {
            return Err(self.stopped("the pointer was pushed into the top left corner"));
        }
        self.pointer = Some(pointer);
        Ok(())
    }

    fn check_pointer_at(&mut self, spot: Spot) -> Result<(), DeviceError> {
        let pointer = self.ask(|system| system.pointer())?;
        if (pointer.0 - spot.0).abs().max((pointer.1 - spot.1).abs()) > POINTER_SLACK {
            return Err(self.stopped("someone else is moving the pointer"));
        }
        Ok(())
    }

    fn check_keyboard(&mut self) -> Result<(), DeviceError> {
        self.check_not_aborted()?;
        let Some(id) = self.id() else { return Ok(()) };
        match self.ask(|system| system.focus_elsewhere(id))? {
            Some(other) => Err(self.stopped(format_args!("the window {other:?} has taken the focus"))),
            None => Ok(()),
        }
    }
}
