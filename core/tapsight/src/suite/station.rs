//! A suite's device: opening it, putting the build on it, and starting the app afresh.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tapsight_pack::Reset;
use xxhash_rust::xxh3::Xxh3;

use super::case::Case;
use super::{Options, Suite, within};
use crate::error::bad_input;
use crate::{AppState, Device, DeviceError, Error, Result, connect_with, read_capabilities};

/// After so many failures in a row the device is given up, since each may take minutes and a suite has many cases.
const OPENINGS: usize = 3;
/// Long enough for a command that resets an account on a server.
const BEFORE_LIMIT: Duration = Duration::from_secs(600);
const POLL: Duration = Duration::from_millis(20);
/// The sample game is its own app.
const SAMPLE: &str = "sample";

pub struct Station {
    spec: String,
    capabilities: Value,
    app: Option<String>,
    /// The build that is still to be installed.
    install: Option<String>,
    /// What the build's file is, in words.
    file: Option<String>,
    device: Option<Box<dyn Device>>,
    is_launched: bool,
    /// How many openings in a row have failed, and why the last did.
    failures: (usize, String),
    /// What reports call the device, once it has been opened.
    pub name: Option<String>,
    /// What they call the build.
    pub build: Option<String>,
}

impl Station {
    pub fn new(suite: &Suite, options: &Options) -> Result<Self> {
        let (file, folder) = (&suite.file, &suite.folder);
        let spec = options.device.as_ref().or(file.device.as_ref());
        let spec = spec.ok_or_else(|| bad_input("no device is named: give one, or `device:` in the suite"))?.clone();
        let capabilities = match (&options.capabilities, &file.capabilities) {
            (Some(Value::String(text)), _) => read_capabilities(text)?,
            (Some(given), _) => given.clone(),
            (None, Some(path)) if spec.starts_with("webdriver") => {
                read_capabilities(&within(folder, path).to_string_lossy())?
            }
            _ => Value::Null,
        };
        let is_sample = spec.starts_with(SAMPLE);
        let app = options.app.clone().or_else(|| file.app.as_ref().map(|app| program_within(folder, app)));
        let app = app.or_else(|| is_sample.then(|| SAMPLE.into()));
        // Whatever happens to be in front must never be stopped or erased.
        let is_reset = |case: &&Case| case.reset != Reset::None && case.spec.skip.is_none();
        if let (None, Some(case)) = (&app, suite.cases.iter().find(is_reset)) {
            let name = &case.name;
            return Err(bad_input(format!("the case {name:?} resets the app: name that, or give `app:` in the suite")));
        }
        let local = |build: &String| match build.contains("://") {
            true => build.clone(),
            false => within(folder, build).to_string_lossy().into(),
        };
        let install = options.install.clone().or_else(|| file.install.as_ref().map(local));
        // Appium has a working directory of its own.
        let absolute = |build: String| match std::path::absolute(&build) {
            Ok(path) if path.exists() => path.to_string_lossy().into(),
            _ => build,
        };
        let install = install.map(absolute);
        let hashed = install.as_deref().or(app.as_deref()).and_then(|build| hash_of(Path::new(build)).ok());
        let named = install.as_deref().map(label).into_iter().chain(hashed).collect::<Vec<_>>().join(" ");
        Ok(Self {
            spec,
            capabilities,
            app,
            install,
            file: Some(named).filter(|named| !named.is_empty()),
            device: None,
            is_launched: is_sample,
            failures: (0, String::new()),
            name: None,
            build: options.build.clone(),
        })
    }

    /// The device, which is first connected to and given the build where it has to be.
    pub fn open(&mut self) -> Result<&mut dyn Device> {
        let device = match self.device.take() {
            Some(device) => device,
            None if self.failures.0 >= OPENINGS => return Err(DeviceError::Unavailable(self.failures.1.clone()).into()),
            None => self.connect().inspect_err(|error| self.failures = (self.failures.0 + 1, error.to_string()))?,
        };
        self.failures.0 = 0;
        Ok(&mut **self.device.insert(device))
    }

    fn connect(&mut self) -> Result<Box<dyn Device>> {
        let mut device = connect_with(&self.spec, &self.capabilities)?;
        self.name = Some(device.about(None)?.device);
        self.install.iter().try_for_each(|build| device.install(build))?;
        self.install = None;
        if self.build.is_none() {
            let version = device.about(self.app.as_deref())?.version;
            let words: Vec<_> =
                self.app.as_deref().map(label).into_iter().chain(version).chain(self.file.clone()).collect();
            self.build = Some(if words.is_empty() { "the app that was in front".into() } else { words.join(" ") });
        }
        Ok(device)
    }

    /// Lets go of a device that has failed, so that the next case connects anew.
    pub fn close(&mut self) {
        (self.device, self.is_launched) = (None, false);
    }

    /// Puts the app into the state in which `case` begins. Its command runs in `folder`.
    pub fn prepare(&mut self, case: &Case, folder: &Path, cancelled: &mut dyn FnMut() -> bool) -> Result<()> {
        let (app, is_launched) = (self.app.clone(), self.is_launched);
        let device = self.open()?;
        let stays = case.reset == Reset::None;
        if let Some(app) = app.as_ref().filter(|_| !stays) {
            device.reset_app(app, case.reset == Reset::Erase)?;
        }
        case.spec.before.iter().try_for_each(|command| run_before(command, &case.name, folder, cancelled))?;
        let is_there =
            stays && is_launched && matches!(device.app_state(), Ok(AppState::Foreground | AppState::Unknown));
        if let Some(app) = case.spec.launch.as_ref().or(app.as_ref().filter(|_| !is_there)) {
            device.launch(&program_within(folder, app))?;
        }
        self.is_launched = true;
        Ok(())
    }
}

/// `app`, where a program that lies in `folder` has its whole path.
fn program_within(folder: &Path, app: &str) -> String {
    let (first, rest) = app.split_once(' ').unwrap_or((app, ""));
    match [app, first].map(|program| Some(within(folder, program)).filter(|path| path.is_file())) {
        [Some(path), _] => path.to_string_lossy().into(),
        [_, Some(path)] => format!("\"{}\" {rest}", path.display()),
        _ => app.into(),
    }
}

/// An app or a build for a report. A URL's credentials and query, and a program's arguments, may be secret.
fn label(app: &str) -> String {
    if let Some((scheme, rest)) = app.split_once("://").filter(|(scheme, _)| !scheme.contains(' ')) {
        let rest = rest.split(['?', '#']).next().unwrap_or_default();
        return format!("{scheme}://{}", rest.rsplit('@').next().unwrap_or_default());
    }
    let program = match app.strip_prefix('"') {
        _ if Path::new(app).exists() => app,
        Some(quoted) => quoted.split('"').next().unwrap_or_default(),
        None => app.split(' ').next().unwrap_or_default(),
    };
    let path = Path::new(program);
    path.file_name().filter(|_| path.exists()).map_or(program.into(), |name| name.to_string_lossy().into())
}

/// Enough of a file's hash to tell two builds apart.
fn hash_of(path: &Path) -> io::Result<String> {
    let (mut file, mut hash, mut buffer) = (File::open(path)?, Xxh3::new(), vec![0; 1 << 16]);
    while let count @ 1.. = file.read(&mut buffer)? {
        hash.update(&buffer[..count]);
    }
    Ok(format!("#{:08x}", hash.digest() >> 32))
}

/// What it prints goes to our stderr and into no report, since it may hold a key.
fn run_before(line: &str, case: &str, folder: &Path, cancelled: &mut dyn FnMut() -> bool) -> Result<()> {
    let failed = |cause: &dyn std::fmt::Display| Error::CouldNotRun(format!("the `before` command {cause}"));
    let mut shell = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(shell.arg("/C"), line);
    #[cfg(not(windows))]
    shell.args(["-c", line]);
    shell.current_dir(folder).env("TAPSIGHT_CASE", case).stdin(Stdio::null()).stdout(io::stderr());
    let mut child = shell.spawn().map_err(|cause| failed(&format_args!("did not start: {cause}")))?;
    let started = Instant::now();
    while started.elapsed() < BEFORE_LIMIT && !cancelled() {
        match child.try_wait().map_err(|cause| failed(&cause))? {
            Some(status) if status.success() => return Ok(()),
            Some(status) => return Err(failed(&format_args!("ended with {status}"))),
            None => std::thread::sleep(POLL),
        }
    }
    // These fail only where it has just ended.
    let _ = (child.kill(), child.wait());
    Err(failed(&format_args!("was ended after {:.0?}", started.elapsed())))
}
