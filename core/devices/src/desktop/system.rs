//! What a desktop needs of an operating system.

use std::process::Command;
use std::time::Instant;

use tapsight_protocol::Input;
use tapsight_vision::Frame;

use crate::Fallible;
use crate::keys::Key;

/// A place on the desktop, in the units of the system's pointer. It is negative left of the main monitor.
pub type Spot = (i32, i32);

/// A box of the desktop, in the units of the system's pointer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Area {
    pub corner: Spot,
    pub size: (u32, u32),
}

impl Area {
    /// The part that both hold, if any.
    pub fn intersect(self, other: Self) -> Option<Self> {
        let end = |area: Self| (area.corner.0 + area.size.0 as i32, area.corner.1 + area.size.1 as i32);
        let (x, y) = (self.corner.0.max(other.corner.0), self.corner.1.max(other.corner.1));
        let (right, bottom) = (end(self).0.min(end(other).0), end(self).1.min(end(other).1));
        (x < right && y < bottom).then(|| Self { corner: (x, y), size: (right.abs_diff(x), bottom.abs_diff(y)) })
    }

    #[cfg(unix)]
    pub fn contains(self, spot: Spot) -> bool {
        self.intersect(Self { corner: spot, size: (1, 1) }).is_some()
    }

    /// The spot that lies these parts of the way across and down.
    pub fn spot(self, across: f64, down: f64) -> Spot {
        // Keeps a whole pixel's edge from falling into the pixel before it through rounding.
        const NUDGE: f64 = 1e-6;
        let along = |part: f64, length: u32| ((part * f64::from(length) + NUDGE) as i32).min(length as i32 - 1);
        (self.corner.0 + along(across, self.size.0), self.corner.1 + along(down, self.size.1))
    }
}

/// A window that is shown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Window {
    pub id: u32,
    pub title: String,
}

/// Capture and input of one operating system. A window of `None` is the whole screen.
pub trait System: Send {
    /// The titled windows that are shown.
    fn windows(&mut self) -> Fallible<Vec<Window>>;

    /// Where the window is now, or `None` once it is closed or hidden.
    fn area(&mut self, window: Option<u32>) -> Fallible<Option<Area>>;

    /// Both `area` and `pointer`, which a system may be able to ask at once.
    fn area_and_pointer(&mut self, window: Option<u32>) -> Fallible<(Option<Area>, Spot)> {
        Ok((self.area(window)?, self.pointer()?))
    }

    /// What the screen shows in an area that was just asked.
    fn grab(&mut self, area: Area) -> Fallible<Frame<'_>>;

    /// The title of another program's window that lies over this one at any of the spots.
    fn cover(&mut self, window: u32, spots: &[Spot]) -> Fallible<Option<String>>;

    /// The title of another program's window that has the keyboard.
    fn focus_elsewhere(&mut self, window: u32) -> Fallible<Option<String>>;

    /// Asks for the window to come to the front and get the keyboard.
    fn raise(&mut self, window: u32) -> Fallible<()>;

    fn pointer(&mut self) -> Fallible<Spot>;

    fn move_to(&mut self, spot: Spot) -> Fallible<()>;

    /// Presses or releases the main button.
    fn button(&mut self, down: bool) -> Fallible<()>;

    /// Turns the wheel by one notch.
    fn wheel(&mut self, down: bool) -> Fallible<()>;

    fn key(&mut self, key: Key, down: bool) -> Fallible<()>;

    /// Types one character, whatever the keyboard's layout.
    fn type_char(&mut self, letter: char) -> Fallible<()>;

    /// Has a program open its windows on this desktop.
    fn prepare(&self, _program: &mut Command) {}

    /// A person's input to the window since the last call, timed by `clock`. `None` where that cannot be read.
    fn person_input(&mut self, _window: Option<u32>, _clock: Instant) -> Fallible<Option<Vec<Input>>> {
        Ok(None)
    }
}
