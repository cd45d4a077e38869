//! Windows and macOS: captured with `xcap`, and touched with `enigo`.

#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod os;

use enigo::{Axis, Button, Direction, Enigo, Key as Native, Keyboard, Mouse, Settings};
use tapsight_vision::{Frame, PixelFormat};
use xcap::Monitor;
use xcap::image::RgbaImage;

use super::system::{Area, Spot, System, Window};
use crate::Fallible;
use crate::keys::Key;

const FUNCTION_KEYS: [Native; 12] = [
    Native::F1,
    Native::F2,
    Native::F3,
    Native::F4,
    Native::F5,
    Native::F6,
    Native::F7,
    Native::F8,
    Native::F9,
    Native::F10,
    Native::F11,
    Native::F12,
];

/// The whole screen is the main monitor. A window is seen on the monitor that holds its middle.
pub struct NativeDesktop {
    enigo: Enigo,
    pixels: RgbaImage,
}

impl NativeDesktop {
    pub fn open() -> Fallible<Self> {
        os::check_permission()?;
        Ok(Self { enigo: Enigo::new(&Settings::default())?, pixels: RgbaImage::default() })
    }
}

fn find(id: u32) -> Fallible<Option<xcap::Window>> {
    Ok(xcap::Window::all()?.into_iter().find(|window| window.id().is_ok_and(|it| it == id)))
}

fn window_area(window: &xcap::Window) -> Fallible<Area> {
    Ok(Area { corner: (window.x()?, window.y()?), size: (window.width()?, window.height()?) })
}

fn monitor_area(monitor: &Monitor) -> Fallible<Area> {
    Ok(Area { corner: (monitor.x()?, monitor.y()?), size: (monitor.width()?, monitor.height()?) })
}

fn monitor_of(area: Area) -> Option<Monitor> {
    let (x, y) = area.spot(0.5, 0.5);
    Monitor::from_point(x, y).ok()
}

/// What to call another program's window in a message.
fn describe(window: &xcap::Window) -> String {
    window.title().ok().filter(|title| !title.is_empty()).or_else(|| window.app_name().ok()).unwrap_or_default()
}

fn direction(down: bool) -> Direction {
    if down { Direction::Press } else { Direction::Release }
}

fn native(key: Key) -> Fallible<Native> {
    let name = match key {
        Key::Char(' ') => return Ok(Native::Space),
        Key::Char(letter) => return Ok(Native::Unicode(letter)),
        Key::Named(named) => named.names[0],
    };
    Ok(match name {
        "enter" => Native::Return,
        "escape" => Native::Escape,
        "tab" => Native::Tab,
        "backspace" => Native::Backspace,
        "delete" => Native::Delete,
        #[cfg(windows)]
        "insert" => Native::Insert,
        "home" => Native::Home,
        "end" => Native::End,
        "pageup" => Native::PageUp,
        "pagedown" => Native::PageDown,
        "left" => Native::LeftArrow,
        "up" => Native::UpArrow,
        "right" => Native::RightArrow,
        "down" => Native::DownArrow,
        "shift" => Native::Shift,
        "ctrl" => Native::Control,
        "alt" => Native::Alt,
        "meta" => Native::Meta,
        _ => {
            let number = name.strip_prefix('f').and_then(|number| number.parse::<usize>().ok());
            FUNCTION_KEYS[number.ok_or(format!("this system has no {name} key"))? - 1]
        }
    })
}

impl System for NativeDesktop {
    fn windows(&mut self) -> Fallible<Vec<Window>> {
        let titled = |window: &xcap::Window| {
            Some(Window { id: window.id().ok()?, title: window.title().ok().filter(|title| !title.is_empty())? })
        };
        Ok(xcap::Window::all()?.iter().filter_map(titled).collect())
    }

    fn area(&mut self, window: Option<u32>) -> Fallible<Option<Area>> {
        os::unscaled(|| {
            let Some(id) = window else { return monitor_area(&Monitor::from_point(0, 0)?).map(Some) };
            let Some(area) = find(id)?.as_ref().map(window_area).transpose()? else { return Ok(None) };
            // A minimised window is on no monitor.
            Ok(monitor_of(area).as_ref().map(monitor_area).transpose()?.and_then(|screen| screen.intersect(area)))
        })
    }

    /// Taken from the monitor, because a window's own picture has other edges than its area, and is often black.
    fn grab(&mut self, area: Area) -> Fallible<Frame<'_>> {
        self.pixels = os::unscaled(|| -> Fallible<RgbaImage> {
            let monitor = monitor_of(area).ok_or("the window is on no monitor")?;
            let (x, y) = (area.corner.0 - monitor.x()?, area.corner.1 - monitor.y()?);
            Ok(monitor.capture_region(x.try_into()?, y.try_into()?, area.size.0, area.size.1)?)
        })?;
        Ok(Frame::packed(&self.pixels, self.pixels.width() as usize, self.pixels.height() as usize, PixelFormat::Rgba)?)
    }

    fn cover(&mut self, window: u32, spots: &[Spot]) -> Fallible<Option<String>> {
        os::unscaled(|| os::cover(window, spots))
    }

    fn focus_elsewhere(&mut self, window: u32) -> Fallible<Option<String>> {
        os::focus_elsewhere(window)
    }

    fn raise(&mut self, window: u32) -> Fallible<()> {
        os::raise(window)
    }

    fn pointer(&mut self) -> Fallible<Spot> {
        Ok(os::unscaled(|| self.enigo.location())?)
    }

    fn move_to(&mut self, spot: Spot) -> Fallible<()> {
        os::unscaled(|| os::move_to(&mut self.enigo, spot))
    }

    fn button(&mut self, down: bool) -> Fallible<()> {
        Ok(self.enigo.button(if os::buttons_are_swapped() { Button::Right } else { Button::Left }, direction(down))?)
    }

    fn wheel(&mut self, down: bool) -> Fallible<()> {
        Ok(self.enigo.scroll(if down { 1 } else { -1 }, Axis::Vertical)?)
    }

    fn key(&mut self, key: Key, down: bool) -> Fallible<()> {
        Ok(self.enigo.key(native(key)?, direction(down))?)
    }

    fn type_char(&mut self, letter: char) -> Fallible<()> {
        Ok(self.enigo.text(&letter.to_string())?)
    }
}
