//! A window or a whole screen of a desktop. The rules are here, and each operating system is a [`System`].

mod input;
#[cfg(any(windows, target_os = "macos"))]
mod native;
mod program;
mod signals;
mod system;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;

use std::fmt::Display;
use std::thread::sleep;
use std::time::{Duration, Instant};

use tapsight_protocol::{About, Action, AppState, Device, DeviceError, Input};
use tapsight_vision::Frame;

use self::program::Program;
use self::system::{Area, Spot, System, Window};
use crate::Listed;

/// How long a window manager gets to bring a window to the front.
const RAISE_LIMIT: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(50);
/// A capture stops when another window lies on a grid of these parts of the width and height. A neighbour's shadow
/// or a panel at the very edge misses them.
const COVER_GRID: [f64; 3] = [1.0 / 6.0, 0.5, 5.0 / 6.0];

/// A desktop's window, chosen by title and followed as it moves, or its whole screen.
pub struct Desktop {
    system: Box<dyn System>,
    name: String,
    window: Option<Window>,
    /// The size of the last capture, in the pointer's units and in pixels.
    seen: Option<((u32, u32), (usize, usize))>,
    /// Where the pointer was last seen or put.
    pointer: Option<Spot>,
    program: Option<Program>,
    /// The home folder of the programs that are launched, once one has been erased. It goes after the program.
    home: Option<tempfile::TempDir>,
    opened: Instant,
}

impl Desktop {
    /// This computer's desktop: Windows, macOS, or the X11 display that `DISPLAY` names.
    ///
    /// `title` is a window's title, a part that only it has, or its id as in `0x400007`. That window is raised.
    pub fn local(title: Option<&str>) -> Result<Self, DeviceError> {
        #[cfg(any(windows, target_os = "macos"))]
        {
            let system = native::NativeDesktop::open()
                .map_err(|cause| DeviceError::Unavailable(format!("the desktop: {cause}")))?;
            Self::open(Box::new(system), "the desktop".into(), title)
        }
        #[cfg(all(unix, not(target_os = "macos")))]
        Self::x11(None, title)
    }

    /// Like [`local`](Self::local), for an X11 display such as `:0`.
    pub fn x11(display: Option<&str>, title: Option<&str>) -> Result<Self, DeviceError> {
        let name = display.map_or("the default X11 display".into(), |display| format!("X11 display {display}"));
        #[cfg(all(unix, not(target_os = "macos")))]
        return Self::open(Box::new(x11::X11::open(display, &name)?), name, title);
        #[cfg(any(windows, target_os = "macos"))]
        Err(DeviceError::Unsupported(format!(
            "{name}: this system has no X11: use desktop@{}",
            title.unwrap_or("TITLE")
        )))
    }

    /// This computer's whole screen and its windows.
    pub fn list() -> Result<Vec<Listed>, DeviceError> {
        let windows = Self::local(None)?.ask(|system| system.windows())?;
        let listed = |spec, description| Listed { spec, description, problem: None };
        let each = windows.iter().map(|Window { id, title }| {
            let unique = windows.iter().filter(|other| other.title.to_lowercase() == title.to_lowercase()).count() == 1;
            listed(
                if unique { format!("desktop@{title}") } else { format!("desktop@{id:#x}") },
                format!("the window {title:?}"),
            )
        });
        Ok([listed("desktop".into(), "the whole screen".into())].into_iter().chain(each).collect())
    }

    fn open(system: Box<dyn System>, name: String, title: Option<&str>) -> Result<Self, DeviceError> {
        let mut desktop = Self {
            system,
            name,
            window: None,
            seen: None,
            pointer: None,
            program: None,
            home: None,
            opened: Instant::now(),
        };
        if let Some(title) = title {
            desktop.window = Some(desktop.choose(title)?);
            desktop.bring_back()?;
        }
        Ok(desktop)
    }

    fn failed(&self, cause: impl Display) -> DeviceError {
        DeviceError::Unavailable(format!("{}: {cause}", self.name))
    }

    fn stopped(&self, cause: impl Display) -> DeviceError {
        DeviceError::Interrupted(format!("{}: stopped, because {cause}", self.name))
    }

    /// Calls the system, and names this device in its failure.
    fn ask<T>(&mut self, call: impl FnOnce(&mut dyn System) -> crate::Fallible<T>) -> Result<T, DeviceError> {
        call(&mut *self.system).map_err(|cause| self.failed(cause))
    }

    fn id(&self) -> Option<u32> {
        self.window.as_ref().map(|window| window.id)
    }

    fn choose(&mut self, title: &str) -> Result<Window, DeviceError> {
        let windows = self.ask(|system| system.windows())?;
        let wanted = title.to_lowercase();
        let having = |fits: &dyn Fn(&Window) -> bool| windows.iter().filter(|window| fits(window)).collect::<Vec<_>>();
        // The whole title comes first, because a terminal's title may hold the very command that names the game.
        let mut found =
            having(&|window| window.title.to_lowercase() == wanted || format!("{:#x}", window.id) == wanted);
        if found.is_empty() {
            // Where the game is not open, that terminal must not get its input.
            found =
                having(&|window| window.title.to_lowercase().contains(&wanted) && !window.title.contains("--device"));
        }
        let list = |windows: Vec<&Window>| {
            windows.iter().map(|window| format!("{:?} ({:#x})", window.title, window.id)).collect::<Vec<_>>().join(", ")
        };
        match found[..] {
            [window] => Ok(window.clone()),
            [] if windows.is_empty() => Err(self.failed(format_args!("no window {title:?}: none is shown"))),
            [] => Err(self.failed(format_args!("no window {title:?} among {}", list(having(&|_| true))))),
            _ => Err(self.failed(format_args!("{title:?} fits several windows, so give an id: {}", list(found)))),
        }
    }

    /// Where the window is now. Games make a new window when they change resolution, so its twin is taken for it.
    fn area(&mut self) -> Result<Area, DeviceError> {
        let id = self.id();
        if let Some(area) = self.ask(|system| system.area(id))? {
            return Ok(area);
        }
        let title = self.window.as_ref().map_or(String::new(), |window| window.title.clone());
        let mut twins = self.ask(|system| system.windows())?;
        twins.retain(|window| window.title == title && Some(window.id) != id);
        if let [twin] = &twins[..]
            && self.ask(|system| system.focus_elsewhere(twin.id))?.is_none()
            && let Some(area) = self.ask(|system| system.area(Some(twin.id)))?
        {
            (self.window, self.seen) = (Some(twin.clone()), self.seen.map(|(_, pixels)| ((0, 0), pixels)));
            return Ok(area);
        }
        let gone = format!("{}: the window {title:?} is closed, hidden or off the screen", self.name);
        Err(match self.program.as_mut().and_then(Program::crash_on_exit) {
            Some(crash) => DeviceError::Unavailable(format!("{gone}: {crash}")),
            None => DeviceError::Closed(gone),
        })
    }

    fn check_uncovered(&mut self, spots: &[Spot]) -> Result<(), DeviceError> {
        let Some(id) = self.id() else { return Ok(()) };
        match self.ask(|system| system.cover(id, spots))? {
            Some(other) => Err(self.stopped(format_args!("the window {other:?} covers the game"))),
            None => Ok(()),
        }
    }

    /// What is in the window's way, if anything.
    fn front(&mut self, id: u32, area: Area) -> Result<Option<String>, DeviceError> {
        self.ask(|system| Ok(system.cover(id, &grid(area))?.or(system.focus_elsewhere(id)?)))
    }
}

fn grid(area: Area) -> Vec<Spot> {
    COVER_GRID.iter().flat_map(|&down| COVER_GRID.map(|across| area.spot(across, down))).collect()
}

impl Device for Desktop {
    fn capture(&mut self) -> Result<Frame<'_>, DeviceError> {
        let id = self.id();
        let (area, pointer) = self.ask(|system| system.area_and_pointer(id))?;
        self.check_corner(pointer)?;
        let area = area.map_or_else(|| self.area(), Ok)?;
        self.check_uncovered(&grid(area))?;
        let frame = self.system.grab(area);
        let frame = frame.map_err(|cause| DeviceError::Unavailable(format!("{}: {cause}", self.name)))?;
        self.seen = Some((area.size, (frame.width(), frame.height())));
        Ok(frame)
    }

    fn perform(&mut self, action: &Action) -> Result<(), DeviceError> {
        self.act(action)
    }

    fn now(&self) -> Duration {
        self.opened.elapsed()
    }

    fn sleep(&mut self, time: Duration) {
        sleep(time);
    }

    fn is_whole_desktop(&self) -> bool {
        self.window.is_none()
    }

    fn app_state(&mut self) -> Result<AppState, DeviceError> {
        if let Some(evidence) = self.program.as_mut().and_then(Program::crash) {
            return Ok(AppState::Crashed { evidence });
        }
        if self.window.is_none() {
            return Ok(AppState::Unknown);
        }
        let area = self.area()?;
        let front = self.id().map_or(Ok(None), |id| self.front(id, area))?;
        // On a desktop, what comes to the front is a person at work. Taking the keyboard back would type into their
        // work, so this ends the run instead of asking for `bring_back`.
        front.map_or(Ok(AppState::Foreground), |other| {
            Err(self.stopped(format_args!("the window {other:?} is in front")))
        })
    }

    fn bring_back(&mut self) -> Result<(), DeviceError> {
        let Some(id) = self.id() else {
            return Err(DeviceError::Unsupported(format!("{}: no window is chosen", self.name)));
        };
        self.ask(|system| system.raise(id))?;
        let (area, started) = (self.area()?, Instant::now());
        // Should it stay behind, the next capture or input says what is in the way.
        while self.front(id, area)?.is_some() && started.elapsed() < RAISE_LIMIT {
            sleep(POLL);
        }
        Ok(())
    }

    fn launch(&mut self, app: &str) -> Result<(), DeviceError> {
        self.start(app)
    }

    fn stop_app(&mut self) -> Result<(), DeviceError> {
        let stopped = self.program.take().map(drop);
        stopped.ok_or_else(|| {
            DeviceError::Unsupported(format!("{}: only a program that was launched can be stopped", self.name))
        })
    }

    fn reset_app(&mut self, _app: &str, erase: bool) -> Result<(), DeviceError> {
        self.reset(erase)
    }

    fn about(&mut self, _app: Option<&str>) -> Result<About, DeviceError> {
        let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
        Ok(About { device: format!("{system} on {processor} ({})", self.name), version: None })
    }

    fn person_input(&mut self) -> Result<Vec<Input>, DeviceError> {
        let (id, clock) = (self.id(), self.opened);
        let inputs = self.ask(|system| system.person_input(id, clock))?;
        // Asked afterwards, so that nothing is handed over that a window which has just opened may have got.
        if id.is_none() && inputs.is_some() && self.ask(|system| system.windows())?.len() > 1 {
            let cause = "several windows are open, and what is typed in the others must not be recorded";
            return Err(DeviceError::Unsupported(format!("{}: {cause}: add @TITLE to the device", self.name)));
        }
        inputs
            .ok_or_else(|| DeviceError::Unsupported(format!("{}: a person's input can only be read on X11", self.name)))
    }
}
