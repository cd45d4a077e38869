//! Where a run leaves its files.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Where runs go unless they are told otherwise, relative to the working directory.
const DEFAULT_PARENT: &str = "tapsight-runs";
/// The variable that names another such folder.
const PARENT_VARIABLE: &str = "TAPSIGHT_RUNS";
/// Where the files of earlier runs go, inside a folder that is used again.
pub const EARLIER: &str = "earlier";
/// A run's events, in its folder.
pub const TRACE: &str = "trace.jsonl";
pub const INPUTS: &str = "inputs.jsonl";
/// A run as a CI server reads it.
pub const JUNIT: &str = "junit.xml";
/// The folder, inside a run's, of its frames.
pub const FRAMES: &str = "frames";
/// The inspector's page, in a run's folder.
pub const REPORT: &str = "report.html";
/// The folder of the data that this page loads.
pub const REPORT_DATA: &str = "report";
/// Where the report as one file goes, unless it is told otherwise.
pub const SINGLE_FILE: &str = "run.html";
/// The same for the animation.
pub const ANIMATION: &str = "run.gif";

/// An audit's page, its table, and the folder of its rows' pictures.
pub const AUDIT: [&str; 3] = ["audit.html", "audit.csv", "audit-crops"];

/// A folder that exists.
#[derive(Debug, Clone)]
pub struct RunFolder(PathBuf);

impl RunFolder {
    /// Makes the folder at `path`, or with `None` a new one: `tapsight-runs/0001` and so on.
    ///
    /// The files of a run that is already there move to `earlier/0001` and so on, so that none is lost or mixed in.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        let parent = Self::usual_parent();
        let made = match path {
            Some(path) => fs::create_dir_all(path).and_then(|()| set_run_aside(path)).map(|()| path.into()),
            None => next_numbered(&parent),
        };
        made.map(Self).map_err(|cause| Error::write(path.unwrap_or(&parent), cause))
    }

    /// Where new folders are made: what `TAPSIGHT_RUNS` names, or else `tapsight-runs`.
    pub fn usual_parent() -> PathBuf {
        std::env::var_os(PARENT_VARIABLE).filter(|parent| !parent.is_empty()).unwrap_or(DEFAULT_PARENT.into()).into()
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

/// Makes a folder in `parent`, numbered after the highest there.
pub fn next_numbered(parent: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(parent)?;
    let mut number = u64::from(names_in(parent)?.filter_map(|name| name.parse().ok()).max().unwrap_or(0_u32));
    // Runs that start together race for a number, and the loser takes the next.
    loop {
        number += 1;
        let path = parent.join(format!("{number:04}"));
        match fs::create_dir(&path) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
            made => return made.map(|()| path),
        }
    }
}

/// A folder is a run's only beside a trace. A report or a JUnit file is about to be replaced, whoever wrote it.
fn set_run_aside(folder: &Path) -> io::Result<()> {
    if File::open(folder.join(INPUTS)).is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock))) {
        return Err(io::Error::other("another run is still writing there"));
    }
    let ours: &[&str] = match folder.join(TRACE).exists() {
        true => &[FRAMES, REPORT_DATA, REPORT, SINGLE_FILE, ANIMATION, INPUTS, JUNIT, TRACE],
        false => &[REPORT, INPUTS, JUNIT],
    };
    set_aside(folder, &[ours, &AUDIT].concat())
}

/// Moves those of `names` that are in `folder` to its `earlier/0001` and so on.
pub fn set_aside(folder: &Path, names: &[&str]) -> io::Result<()> {
    let names: Vec<_> = names.iter().filter(|name| folder.join(name).exists()).collect();
    if names.is_empty() {
        return Ok(());
    }
    let earlier = next_numbered(&folder.join(EARLIER))?;
    names.iter().try_for_each(|name| fs::rename(folder.join(name), earlier.join(name)))
}

fn names_in(folder: &Path) -> io::Result<impl Iterator<Item = String>> {
    Ok(folder.read_dir()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok()))
}

/// The file `name`, if it lies in the folder `part` of a run. A run may come from anyone, so neither a name in its
/// trace nor a link may lead elsewhere.
pub fn inside(run: &Path, part: &str, name: &str) -> Option<PathBuf> {
    let leaf = name.strip_prefix(part)?.strip_prefix('/')?;
    let is_plain = leaf.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.'));
    let path = is_plain.then(|| run.join(name).canonicalize().ok())??;
    (path.is_file() && path.starts_with(run.canonicalize().ok()?.join(part))).then_some(path)
}
