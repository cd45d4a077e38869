//! An Android phone or emulator, through the adb server. Nothing is installed on it.

mod app;
mod build;
mod input;
mod screencap;
mod server;
mod shell;
mod touches;
mod viewport;

use std::thread::sleep;
use std::time::{Duration, Instant};

use tapsight_protocol::person::HIDDEN;
use tapsight_protocol::{About, Action, AppState, Device, DeviceError, Input};
use tapsight_vision::{Element, Frame, Point};

use self::app::App;
use self::screencap::{Screencap, Shot};
use self::server::{Phone, Server};
use self::shell::Shell;
use self::touches::Touches;
use self::viewport::Viewport;
use crate::ahead::Ahead;
use crate::{Fallible, Listed, gesture, tree};

/// uiautomator reports success whether or not it wrote its file, so the file is new each time.
const DUMP_TREE: &str = "f=${TMPDIR:-/data/local/tmp}/tapsight-$$.xml; uiautomator dump $f && cat $f; rm -f $f";
const FOCUSED_WINDOW: &str = "dumpsys window | grep mCurrentFocus";
const KEYBOARD: &str = "dumpsys window InputMethod";
/// A game's window has no elements, and saying so takes uiautomator seconds. It is believed for this long.
const BARE_LIFE: Duration = Duration::from_secs(30);

/// An Android device. Frames are upright, as its user sees them.
pub struct Adb {
    shell: Shell,
    camera: Ahead<Screencap>,
    shot: Option<Shot>,
    /// Android's API level.
    sdk: u32,
    input_usage: Option<String>,
    app: App,
    /// The window that last had no elements, and when.
    bare: Option<(String, Instant)>,
    touches: Option<Touches>,
    opened: Instant,
}

fn no_adb(cause: impl std::fmt::Display) -> DeviceError {
    DeviceError::Unavailable(format!("adb: {cause}"))
}

fn choose(phones: Vec<Phone>, serial: Option<&str>) -> Fallible<String> {
    let choices = phones.iter().map(Phone::listed).map(|it| format!("{} ({})", it.spec, it.description));
    let choices = choices.collect::<Vec<_>>().join(", ");
    let phone = match (serial, &phones[..]) {
        (_, []) => return Err("no device is attached: plug one in with USB debugging on, or run `adb connect`".into()),
        (None, [phone]) => phone,
        (None, _) => return Err(format!("several devices are attached, so choose one: {choices}").into()),
        (Some(serial), _) => {
            phones.iter().find(|it| it.serial == serial).ok_or(format!("no device {serial:?}: there is {choices}"))?
        }
    };
    phone.problem().map_or(Ok(phone.serial.clone()), |problem| Err(format!("{}: {problem}", phone.serial).into()))
}

impl Adb {
    /// The devices that the adb server knows.
    pub fn list() -> Result<Vec<Listed>, DeviceError> {
        Ok(Server::find().map_err(no_adb)?.phones().map_err(no_adb)?.iter().map(Phone::listed).collect())
    }

    /// Connects to a device. With `None` it is the one that `ANDROID_SERIAL` names, or the only one.
    pub fn open(serial: Option<&str>) -> Result<Self, DeviceError> {
        let preferred = std::env::var("ANDROID_SERIAL").ok().filter(|serial| !serial.is_empty());
        let server = Server::find().map_err(no_adb)?;
        let serial = choose(server.phones().map_err(no_adb)?, serial.or(preferred.as_deref())).map_err(no_adb)?;
        let mut shell = Shell::new(server.clone(), serial.clone());
        if !server.has_shell_v2(&serial).map_err(|cause| shell.failed(cause))? {
            return Err(shell.failed("Android 7 or later is needed"));
        }
        let facts = shell.query("getprop ro.build.version.sdk; command -v gzip")?;
        let sdk = facts.lines().find_map(|line| line.trim().parse().ok());
        let sdk = sdk.ok_or_else(|| shell.failed("it does not run Android"))?;
        let camera = Ahead::new(Screencap::new(Shell::new(server, serial), facts.contains("/gzip")));
        let app = App::in_front(&mut shell)?;
        Ok(Self {
            shell,
            camera,
            shot: None,
            sdk,
            input_usage: None,
            app,
            bare: None,
            touches: None,
            opened: Instant::now(),
        })
    }

    /// The last capture's size and viewport.
    fn seen(&mut self) -> Result<((usize, usize), Viewport), DeviceError> {
        let shot = match &mut self.shot {
            Some(shot) => shot,
            none => none.insert(self.camera.capture()?),
        };
        Ok((shot.size, shot.viewport))
    }

    fn touch(&mut self, action: &Action) -> Result<String, DeviceError> {
        let (size, then) = self.seen()?;
        gesture::check_inside(&self.shell.name(), action, size)?;
        let now = Viewport::ask(&mut self.shell)?;
        if (now.panel, now.logical) != (then.panel, then.logical) || !now.fits(size) {
            return Err(DeviceError::Stale(format!(
                "{}: the screen has turned since the last capture",
                self.shell.name()
            )));
        }
        Ok(input::touch(action, self.sdk, |point| now.to_input(point, size)))
    }

    fn input_usage(&mut self) -> Result<&str, DeviceError> {
        let usage = self.input_usage.take().map_or_else(|| self.shell.query("input"), Ok)?;
        Ok(self.input_usage.insert(usage))
    }

    fn typing(&mut self, text: &str) -> Result<String, DeviceError> {
        match input::type_ascii(text) {
            Some(command) => Ok(command),
            None if self.shell.query("settings get secure default_input_method")?.contains(input::ADB_KEYBOARD) => {
                Ok(input::type_any(text))
            }
            None => Err(DeviceError::Unsupported(format!(
                "{}: Android itself types only ASCII over adb. For other text, install the ADBKeyBoard app and run \
                 `adb shell ime enable {1}; adb shell ime set {1}`",
                self.shell.name(),
                input::ADB_KEYBOARD
            ))),
        }
    }
}

impl Device for Adb {
    fn capture(&mut self) -> Result<Frame<'_>, DeviceError> {
        Ok(self.shot.insert(self.camera.capture()?).frame())
    }

    fn perform(&mut self, action: &Action) -> Result<(), DeviceError> {
        let command = match action {
            Action::Hover { .. } => return Ok(()),
            Action::Wheel { .. } => return Err(DeviceError::Unsupported("adb: a phone has no wheel".into())),
            Action::Key { key, hold_ms } => self.input_usage().and_then(|usage| input::press(key, *hold_ms, usage)),
            Action::Text { text } => self.typing(text),
            Action::Back => Ok(input::back()),
            _ => self.touch(action),
        };
        self.camera.invalidate();
        let said = self.shell.order(&command?)?;
        match said.lines().find(|line| line.starts_with("Error") || line.contains("Exception:")) {
            Some(error) if said.contains("INJECT_EVENTS") => Err(self.shell.failed(format_args!(
                "input is forbidden: turn on \"USB debugging (Security settings)\" in the developer options. {error}"
            ))),
            Some(error) => Err(self.shell.failed(format_args!("cannot {action}: {error}"))),
            None => Ok(()),
        }
    }

    fn now(&self) -> Duration {
        self.opened.elapsed()
    }

    fn sleep(&mut self, time: Duration) {
        sleep(time);
    }

    fn elements(&mut self) -> Result<Vec<Element>, DeviceError> {
        let (size, viewport) = self.seen()?;
        let window = self.shell.query(FOCUSED_WINDOW)?;
        if self.bare.as_ref().is_some_and(|(bare, since)| *bare == window && since.elapsed() < BARE_LIFE) {
            return Ok(Vec::new());
        }
        let said = self.shell.query(DUMP_TREE)?;
        let to_frame = |[left, top, right, bottom]: [f32; 4]| {
            let [a, b] = [(left, top), (right, bottom)].map(|corner| viewport.to_frame(Point::from(corner), size));
            tree::clipped([a.x, a.y, b.x, b.y], size)
        };
        // There is no tree while the screen is locked or never idles. Pixels still work then.
        let elements = said.find("<?xml").map_or(Ok(Vec::new()), |start| tree::elements(&said[start..], to_frame));
        let elements = elements.map_err(|cause| self.shell.failed(cause))?;
        self.bare = elements.is_empty().then(|| (window, Instant::now()));
        Ok(elements)
    }

    fn has_quick_elements(&self) -> bool {
        false
    }

    fn app_state(&mut self) -> Result<AppState, DeviceError> {
        self.app.state(&mut self.shell)
    }

    fn bring_back(&mut self) -> Result<(), DeviceError> {
        self.camera.invalidate();
        self.app.bring_back(&mut self.shell)
    }

    fn launch(&mut self, app: &str) -> Result<(), DeviceError> {
        self.camera.invalidate();
        self.shot = None;
        self.app.launch(&mut self.shell, app)
    }

    fn stop_app(&mut self) -> Result<(), DeviceError> {
        self.camera.invalidate();
        self.app.stop(&mut self.shell)
    }

    fn install(&mut self, build: &str) -> Result<(), DeviceError> {
        self.camera.invalidate();
        build::install(&mut self.shell, build)
    }

    fn reset_app(&mut self, app: &str, erase: bool) -> Result<(), DeviceError> {
        self.camera.invalidate();
        self.bare = None;
        build::reset(&mut self.shell, app, erase)
    }

    fn about(&mut self, app: Option<&str>) -> Result<About, DeviceError> {
        build::about(&mut self.shell, app)
    }

    fn person_input(&mut self) -> Result<Vec<Input>, DeviceError> {
        let (size, _) = self.seen()?;
        let viewport = Viewport::ask(&mut self.shell)?;
        let touches = self.touches.take().map_or_else(|| Touches::start(&mut self.shell, self.opened), Ok);
        let mut touches = touches.map_err(|cause| self.shell.failed(cause))?;
        let inputs = touches.take(size, |parts| viewport.to_frame(viewport.touched(parts), size));
        let mut inputs = inputs.map_err(|cause| self.shell.failed(cause))?;
        let keys = touches.keyboard(&self.shell.query(KEYBOARD)?);
        let to_input = |at| viewport.to_input(at, size);
        for input in &mut inputs {
            if input.action.path().is_some_and(|(at, _)| keys.iter().any(|keys| keys.contains(to_input(at)))) {
                input.action = Action::Text { text: HIDDEN.into() };
            }
        }
        self.touches = Some(touches);
        Ok(inputs)
    }
}

/// Gives `bytes` to each parser of a phone's replies, and of keys. It is for fuzzing.
#[doc(hidden)]
pub fn parse_every_way(bytes: &[u8]) {
    let (text, size) = (String::from_utf8_lossy(bytes), (320, 200));
    let _ = (touches::ranges(&text), crate::keys::Chord::parse(&text, 0));
    let _ = std::io::copy(&mut shell::Output::new(bytes), &mut std::io::sink());
    let _ = tree::elements(&text, |edges| tree::clipped(edges, size));
    if let Some(viewport) = Viewport::parse(&text) {
        viewport.to_frame(viewport.touched((0.5, 0.5)), size);
        let picture = bytes.splitn(2, |&byte| byte == b'\n').last().unwrap_or_default();
        let _ = Shot::parse(picture.to_vec(), viewport).map(|shot| shot.frame().width());
    }
}
