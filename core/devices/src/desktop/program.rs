//! A program that we start, whose window becomes the one under test.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tapsight_protocol::{Device, DeviceError};

use super::{Desktop, POLL, RAISE_LIMIT};

const WINDOW_LIMIT: Duration = Duration::from_secs(60);
/// A new window is taken once it has stayed for this long, so that one that is remade at once is passed over.
const WINDOW_AGE: Duration = Duration::from_millis(300);

/// How long a program is given to end once its window has gone.
const EXIT_LIMIT: Duration = Duration::from_secs(2);

/// Where these are not set, programs keep their files in the home folder.
const PLACES: [&str; 4] = ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"];

/// It ends with the device, so that a failed test leaves no game behind.
pub struct Program(Child);

impl Program {
    /// How it ended, if it has and that was no clean exit.
    pub fn crash(&mut self) -> Option<String> {
        self.0
            .try_wait()
            .ok()
            .flatten()
            .filter(|status| !status.success())
            .map(|status| format!("it ended with {status}"))
    }

    /// The same for one whose window has gone. It may yet crash on its way out.
    pub fn crash_on_exit(&mut self) -> Option<String> {
        let started = Instant::now();
        while matches!(self.0.try_wait(), Ok(None)) && started.elapsed() < EXIT_LIMIT {
            sleep(POLL);
        }
        self.crash()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // These fail only where it has ended already.
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// A program's path, or a command line. No shell is involved.
fn command(app: &str) -> Option<Command> {
    if Path::new(app).is_file() {
        return std::path::absolute(app).ok().map(Command::new);
    }
    #[cfg(unix)]
    {
        let words = shlex::split(app)?;
        let mut command = Command::new(words.first()?);
        command.args(&words[1..]);
        Some(command)
    }
    #[cfg(windows)]
    {
        let (program, rest) =
            app.strip_prefix('"').map_or(app.split_once(' '), |it| it.split_once('"')).unwrap_or((app, ""));
        let mut command = Command::new(program);
        std::os::windows::process::CommandExt::raw_arg(&mut command, rest);
        Some(command)
    }
}

/// Has a program keep its files in `home`, and still reach the display.
fn move_home(command: &mut Command, home: &Path) {
    let cookie = std::env::home_dir().map(|real| real.join(".Xauthority")).filter(|cookie| cookie.exists());
    command.envs(cookie.filter(|_| std::env::var_os("XAUTHORITY").is_none()).map(|cookie| ("XAUTHORITY", cookie)));
    for place in PLACES {
        command.env_remove(place);
    }
    // Otherwise GNOME's settings go to a service that has the real home.
    command.env("HOME", home).env("GSETTINGS_BACKEND", "keyfile");
}

impl Desktop {
    /// Ends the program that was launched. Nothing of the user's is erased: the next one gets an empty home folder.
    pub(super) fn reset(&mut self, erase: bool) -> Result<(), DeviceError> {
        if erase && cfg!(any(windows, target_os = "macos")) {
            let cause = "a game's saves cannot be found on this system: restart it, and delete them with a command";
            return Err(DeviceError::Unsupported(format!("{}: {cause}", self.name)));
        }
        let (gone, started) = (self.program.take().and(self.id()), Instant::now());
        // The next window may get the same id, and would not be seen as new.
        while started.elapsed() < RAISE_LIMIT
            && self.ask(|system| system.windows())?.iter().any(|window| Some(window.id) == gone)
        {
            sleep(POLL);
        }
        if erase {
            let home = tempfile::TempDir::with_prefix("tapsight-home-");
            self.home = Some(home.map_err(|cause| self.failed(format_args!("no empty home folder: {cause}")))?);
        }
        Ok(())
    }

    pub(super) fn start(&mut self, app: &str) -> Result<(), DeviceError> {
        let name = self.name.clone();
        let refusal =
            |cause: &dyn std::fmt::Display| DeviceError::BadAction(format!("{name}: cannot start {app:?}: {cause}"));
        let mut command = command(app).ok_or_else(|| refusal(&"it is empty, or a quote is not closed"))?;
        self.program = None;
        let old: Vec<u32> = self.ask(|system| system.windows())?.iter().map(|window| window.id).collect();
        self.system.prepare(&mut command);
        self.home.iter().for_each(|home| move_home(&mut command, home.path()));
        // Standard output may be carrying our JSON.
        let child = command.stdin(Stdio::null()).stdout(std::io::stderr()).spawn().map_err(|cause| refusal(&cause))?;
        let (mut program, started, mut newest) = (Program(child), Instant::now(), None);
        while started.elapsed() < WINDOW_LIMIT {
            if let Some(crash) = program.crash() {
                return Err(self.failed(format_args!("{app:?} opened no window: {crash}")));
            }
            let new = self.ask(|system| system.windows())?.into_iter().find(|window| !old.contains(&window.id));
            if new.is_some() && new == newest {
                (self.window, self.seen, self.program) = (new, None, Some(program));
                return self.bring_back();
            }
            sleep(if new.is_some() { WINDOW_AGE } else { POLL });
            newest = new;
        }
        Err(self.failed(format_args!("{app:?} opened no window in {WINDOW_LIMIT:?}")))
    }
}
