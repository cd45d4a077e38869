//! X11: captured through shared memory, and touched through the XTEST extension.

mod keyboard;
mod listener;
mod pixels;
mod windows;

use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use tapsight_protocol::{DeviceError, Input};
use tapsight_vision::Frame;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::errors::ConnectError;
use x11rb::protocol::xproto::{self, ConnectionExt as _};
use x11rb::protocol::xtest::{self, ConnectionExt as _};
use x11rb::rust_connection::RustConnection;

use self::keyboard::Keyboard;
use self::listener::Listener;
use self::pixels::Pixels;
use super::system::{Area, Spot, System, Window};
use crate::Fallible;
use crate::keys::Key;

const LEFT_BUTTON: u8 = 1;
const WHEEL_UP: u8 = 4;
const WHEEL_DOWN: u8 = 5;
const WAYLAND: &str = "a Wayland desktop cannot be captured: run the game in Xvfb or Xephyr, or log in to X11";

x11rb::atom_manager! {
    Atoms: AtomsCookie { _NET_WM_NAME, _NET_ACTIVE_WINDOW, _NET_SUPPORTING_WM_CHECK, }
}

/// One screen of an X server. All monitors are parts of it, and its pixels are the pointer's units at any scaling.
struct Server {
    connection: RustConnection,
    root: xproto::Window,
    atoms: Atoms,
}

impl Server {
    fn pointer(&self) -> Fallible<Spot> {
        let pointer = self.connection.query_pointer(self.root)?.reply()?;
        Ok((pointer.root_x.into(), pointer.root_y.into()))
    }

    /// Sends one input event, and waits until the server has it.
    fn fake(&self, event: u8, detail: u8, (x, y): Spot) -> Fallible<()> {
        let (x, y) = (x.try_into()?, y.try_into()?);
        Ok(self.connection.xtest_fake_input(event, detail, x11rb::CURRENT_TIME, self.root, x, y, 0)?.check()?)
    }
}

pub struct X11 {
    display: Option<String>,
    server: Arc<Server>,
    listener: Option<Listener>,
    pixels: Pixels,
    keyboard: Keyboard,
}

impl X11 {
    pub fn open(display: Option<&str>, name: &str) -> Result<Self, DeviceError> {
        let (connection, screen) = x11rb::connect(display).map_err(|cause| match cause {
            ConnectError::DisplayParsingError(_) if display.is_some() => {
                DeviceError::BadSpec(format!("{name}: a display is written like :0, so the device is x11::0"))
            }
            cause => DeviceError::Unavailable(format!("{name}: cannot connect: {cause}")),
        })?;
        Self::on(display, connection, screen).map_err(|cause| DeviceError::Unavailable(format!("{name}: {cause}")))
    }

    fn on(display: Option<&str>, connection: RustConnection, screen: usize) -> Fallible<Self> {
        if connection.extension_information(xtest::X11_EXTENSION_NAME)?.is_none() {
            return Err("the server lacks the XTEST extension, which input needs".into());
        }
        let pixels = Pixels::new(&connection, screen)?;
        let (root, atoms) = (connection.setup().roots[screen].root, Atoms::new(&connection)?.reply()?);
        let (display, server) = (display.map(String::from), Arc::new(Server { connection, root, atoms }));
        Ok(Self { display, server, listener: None, pixels, keyboard: Keyboard::default() })
    }
}

impl Drop for X11 {
    fn drop(&mut self) {
        // A server that is gone has no keymap to restore.
        let _ = self.keyboard.restore(&self.server);
    }
}

impl System for X11 {
    fn windows(&mut self) -> Fallible<Vec<Window>> {
        self.server.windows()
    }

    fn area(&mut self, window: Option<u32>) -> Fallible<Option<Area>> {
        self.server.area(window.unwrap_or(self.server.root))
    }

    fn area_and_pointer(&mut self, window: Option<u32>) -> Fallible<(Option<Area>, Spot)> {
        let asked = self.server.connection.query_pointer(self.server.root)?;
        let (area, pointer) = (self.server.area(window.unwrap_or(self.server.root))?, asked.reply()?);
        Ok((area, (pointer.root_x.into(), pointer.root_y.into())))
    }

    fn grab(&mut self, area: Area) -> Fallible<Frame<'_>> {
        // Xwayland's screen has no pixels of its own.
        let wayland = self.server.connection.extension_information("XWAYLAND")?.is_some();
        self.pixels.grab(&self.server, area).map_err(|cause| if wayland { WAYLAND.into() } else { cause })
    }

    fn cover(&mut self, window: u32, spots: &[Spot]) -> Fallible<Option<String>> {
        self.server.cover(window, spots)
    }

    fn focus_elsewhere(&mut self, window: u32) -> Fallible<Option<String>> {
        self.server.focus_elsewhere(window)
    }

    fn raise(&mut self, window: u32) -> Fallible<()> {
        self.server.raise(window)
    }

    fn pointer(&mut self) -> Fallible<Spot> {
        self.server.pointer()
    }

    fn move_to(&mut self, spot: Spot) -> Fallible<()> {
        self.server.fake(xproto::MOTION_NOTIFY_EVENT, 0, spot)
    }

    fn button(&mut self, down: bool) -> Fallible<()> {
        // The server swaps our buttons too for a left-handed person.
        let buttons = self.server.connection.get_pointer_mapping()?.reply()?.map;
        let button = buttons.iter().position(|&button| button == LEFT_BUTTON).map_or(LEFT_BUTTON, |at| at as u8 + 1);
        self.server.fake(if down { xproto::BUTTON_PRESS_EVENT } else { xproto::BUTTON_RELEASE_EVENT }, button, (0, 0))
    }

    fn wheel(&mut self, down: bool) -> Fallible<()> {
        let button = if down { WHEEL_DOWN } else { WHEEL_UP };
        self.server.fake(xproto::BUTTON_PRESS_EVENT, button, (0, 0))?;
        self.server.fake(xproto::BUTTON_RELEASE_EVENT, button, (0, 0))
    }

    fn key(&mut self, key: Key, down: bool) -> Fallible<()> {
        self.keyboard.key(&self.server, key, down)
    }

    fn type_char(&mut self, letter: char) -> Fallible<()> {
        self.keyboard.type_char(&self.server, letter)
    }

    fn prepare(&self, program: &mut Command) {
        // With both variables, toolkits prefer Wayland.
        program.envs(self.display.iter().map(|display| ("DISPLAY", display))).env_remove("WAYLAND_DISPLAY");
    }

    fn person_input(&mut self, window: Option<u32>, clock: Instant) -> Fallible<Option<Vec<Input>>> {
        let listener = match &mut self.listener {
            Some(listener) if listener.window == window => listener,
            other => {
                other.insert(Listener::start(&self.server, x11rb::connect(self.display.as_deref())?.0, window, clock)?)
            }
        };
        listener.take().map(Some)
    }
}
