//! Where a run leaves its pictures and its summary.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::Serialize;
use tapsight_agent::Summary;

use crate::{BoardReport, Error, Frame, Result, files};

/// Where runs go unless they are told otherwise, relative to the working directory.
const DEFAULT_PARENT: &str = "tapsight-runs";
/// Where the files of earlier runs go, inside a folder that is used again.
const EARLIER: &str = "earlier";
const SUMMARY: &str = "run.json";
/// The version of the summary.
const VERSION: u32 = 1;

/// What a picture of a run shows. Steps count from 1.
pub(crate) enum Shot {
    Before(usize),
    After(usize),
    Stuck,
    StuckPlain,
}

impl Shot {
    fn file_name(&self) -> String {
        match self {
            Self::Before(step) => format!("{step:03}-before.png"),
            Self::After(step) => format!("{step:03}-after.png"),
            Self::Stuck => "stuck.png".into(),
            Self::StuckPlain => "stuck-plain.png".into(),
        }
    }
}

/// A folder that exists.
#[derive(Debug, Clone)]
pub struct RunFolder(PathBuf);

impl RunFolder {
    /// Makes the folder at `path`, or with `None` a new one: `tapsight-runs/0001` and so on.
    ///
    /// The files of a run that is already there move to `earlier/0001` and so on, so that none is lost or mixed in.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        let made = match path {
            Some(path) => fs::create_dir_all(path).and_then(|()| set_aside(path)).map(|()| path.into()),
            None => next_numbered(Path::new(DEFAULT_PARENT)),
        };
        made.map(Self).map_err(|cause| Error::write(path.unwrap_or(Path::new(DEFAULT_PARENT)), cause))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn save_picture(&self, shot: Shot, frame: &Frame<'_>, drawn: BoardReport<'_>) -> Result<()> {
        files::save_png(&drawn.overlay(frame).frame(), self.0.join(shot.file_name()))
    }

    pub(crate) fn save_summary(&self, summary: &Summary) -> Result<()> {
        let path = self.0.join(SUMMARY);
        fs::write(&path, summary_json(summary) + "\n").map_err(|cause| Error::write(path, cause))
    }
}

/// Makes a folder in `parent`, numbered after the highest there.
fn next_numbered(parent: &Path) -> io::Result<PathBuf> {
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

fn set_aside(folder: &Path) -> io::Result<()> {
    let names: Vec<_> = names_in(folder)?.filter(|name| belongs_to_a_run(name)).collect();
    if names.is_empty() {
        return Ok(());
    }
    let earlier = next_numbered(&folder.join(EARLIER))?;
    names.iter().try_for_each(|name| fs::rename(folder.join(name), earlier.join(name)))
}

fn belongs_to_a_run(name: &str) -> bool {
    let step = name.split_once('-').and_then(|(step, _)| step.parse().ok()).unwrap_or(0);
    let shots = [Shot::Before(step), Shot::After(step), Shot::Stuck, Shot::StuckPlain];
    name == SUMMARY || shots.iter().any(|shot| shot.file_name() == name)
}

fn names_in(folder: &Path) -> io::Result<impl Iterator<Item = String>> {
    Ok(folder.read_dir()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok()))
}

/// A run's summary as one line of JSON, as `run.json` holds it.
pub fn summary_json(summary: &Summary) -> String {
    #[derive(Serialize)]
    struct Stored<'a> {
        version: u32,
        passed: bool,
        accepted: usize,
        #[serde(flatten)]
        summary: &'a Summary,
    }
    let stored = Stored { version: VERSION, passed: summary.passed(), accepted: summary.accepted(), summary };
    serde_json::to_string(&stored).expect("a summary is plain data")
}
