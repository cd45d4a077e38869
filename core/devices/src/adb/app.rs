//! The app under test: starting and stopping it, whether it is in front, and whether it has crashed.

use std::collections::HashSet;

use tapsight_protocol::{AppState, DeviceError};

use super::shell::{Shell, quote};

const FRONT: &str = "dumpsys activity activities | grep -E 'mResumedActivity|topResumedActivity'";
/// The system logs these events for Java crashes, native crashes and ANRs. The crash buffer has the stack.
const CRASHES: &str = "logcat -d -b events -s am_crash am_anr; logcat -d -b crash -t 200";
const MAIN: &str = "-a android.intent.action.MAIN -c android.intent.category";

pub struct App {
    package: Option<String>,
    home: Option<String>,
    /// What was in the crash logs before, which is not this run's.
    old_lines: HashSet<String>,
}

impl App {
    /// Takes the app that is in front for the one under test.
    pub fn in_front(shell: &mut Shell) -> Result<Self, DeviceError> {
        let home = activity(shell, &format!("resolve-activity --brief {MAIN}.HOME"))?.as_deref().and_then(package_of);
        let mut app = Self { package: None, home, old_lines: HashSet::new() };
        app.forget_crashes(shell)?;
        app.adopt(front(shell)?);
        Ok(app)
    }

    fn adopt(&mut self, front: Option<String>) {
        self.package = front.filter(|front| Some(front) != self.home.as_ref());
    }

    fn forget_crashes(&mut self, shell: &mut Shell) -> Result<(), DeviceError> {
        self.old_lines = shell.query(CRASHES)?.lines().map(String::from).collect();
        Ok(())
    }

    fn package(&self, shell: &Shell) -> Result<&str, DeviceError> {
        self.package
            .as_deref()
            .ok_or_else(|| DeviceError::Unsupported(format!("{}: no app was launched", shell.name())))
    }

    /// `app` is a package, `package/activity`, or a URL.
    pub fn launch(&mut self, shell: &mut Shell, app: &str) -> Result<(), DeviceError> {
        self.forget_crashes(shell)?;
        if app.contains(':') {
            start(shell, &format!("-a android.intent.action.VIEW -d {}", quote(app)))?;
            self.adopt(front(shell)?);
        } else {
            start_main(shell, app)?;
            self.package = app.split('/').next().map(String::from);
        }
        Ok(())
    }

    pub fn bring_back(&self, shell: &mut Shell) -> Result<(), DeviceError> {
        start_main(shell, self.package(shell)?)
    }

    pub fn stop(&self, shell: &mut Shell) -> Result<(), DeviceError> {
        shell.order(&format!("am force-stop {}", quote(self.package(shell)?))).map(drop)
    }

    pub fn state(&mut self, shell: &mut Shell) -> Result<AppState, DeviceError> {
        let front = front(shell)?;
        if self.package.is_none() {
            self.adopt(front.clone());
        }
        let Some(package) = &self.package else { return Ok(AppState::Unknown) };
        let log = shell.query(CRASHES)?;
        let new: Vec<&str> = log.lines().filter(|line| !self.old_lines.contains(*line)).collect();
        // An event is a list whose third item is the process: the package, or "package:service".
        let ours = |line: &&str| {
            (line.contains("am_crash") || line.contains("am_anr"))
                && line.split(',').nth(2).and_then(|process| process.split(':').next()) == Some(package)
        };
        Ok(match front {
            _ if new.iter().any(ours) => AppState::Crashed { evidence: new.join("\n") },
            Some(front) if front == *package => AppState::Foreground,
            front => AppState::Background { front: front.unwrap_or("the lock screen".into()) },
        })
    }
}

/// The package of the first `package/activity` in a text.
fn package_of(text: &str) -> Option<String> {
    text.split_whitespace().find_map(|word| word.split_once('/')).map(|(package, _)| package.into())
}

fn front(shell: &mut Shell) -> Result<Option<String>, DeviceError> {
    Ok(package_of(&shell.query(FRONT)?))
}

/// The first activity in the package manager's answer. Debug builds often have LeakCanary's beside their own.
fn activity(shell: &mut Shell, question: &str) -> Result<Option<String>, DeviceError> {
    let found = shell.query(&format!("cmd package {question}"))?;
    let mut activities = found.lines().map(str::trim).filter(|line| line.contains('/') && !line.contains(' '));
    Ok(activities.find(|name| !name.contains("leakcanary.internal.")).map(String::from))
}

/// Starts an app as its icon does, so that one that is running comes back as it was.
fn start_main(shell: &mut Shell, app: &str) -> Result<(), DeviceError> {
    // For an app with two icons, `resolve-activity` would give the system's chooser.
    let icons = format!("query-activities --brief {MAIN}.LAUNCHER {}", quote(app));
    let activity = if app.contains('/') { Some(app.into()) } else { activity(shell, &icons)? };
    let activity = activity.ok_or_else(|| {
        DeviceError::BadAction(format!("{}: no app {app:?}: `adb shell pm list packages` lists them", shell.name()))
    })?;
    start(shell, &format!("{MAIN}.LAUNCHER -n {}", quote(&activity)))
}

fn start(shell: &mut Shell, intent: &str) -> Result<(), DeviceError> {
    let said = shell.order(&format!("am start -W {intent}"))?;
    match said.lines().find(|line| line.starts_with("Error:") || line.contains("Exception:")) {
        Some(error) => Err(DeviceError::BadAction(format!("{}: cannot start the app: {error}", shell.name()))),
        None => Ok(()),
    }
}
