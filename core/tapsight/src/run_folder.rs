//! Where a run leaves its pictures and its summary.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;
use tapsight_agent::Summary;

use crate::{BoardReport, Error, Frame, Result, files};

/// Where runs go unless they are told otherwise, relative to the working directory.
const DEFAULT_PARENT: &str = "tapsight-runs";
/// The version of `run.json`.
const VERSION: u32 = 1;

/// A folder that exists.
#[derive(Debug, Clone)]
pub struct RunFolder(PathBuf);

impl RunFolder {
    /// Makes the folder at `path`, or with `None` a new one: `tapsight-runs/0001` and so on.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        let parent = path.unwrap_or(Path::new(DEFAULT_PARENT));
        let failed = |cause| Error::write(parent, cause);
        fs::create_dir_all(parent).map_err(failed)?;
        if path.is_some() {
            return Ok(Self(parent.into()));
        }
        let numbers = parent.read_dir().map_err(failed)?.filter_map(|run| run.ok()?.file_name().to_str()?.parse().ok());
        let mut number = u64::from(numbers.max().unwrap_or(0_u32));
        // Runs that start together race for a number, and the loser takes the next.
        loop {
            number += 1;
            let path = parent.join(format!("{number:04}"));
            match fs::create_dir(&path) {
                Ok(()) => return Ok(Self(path)),
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(failed(cause)),
            }
        }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn save_picture(&self, name: &str, frame: &Frame<'_>, drawn: BoardReport<'_>) -> Result<()> {
        files::save_png(&drawn.overlay(frame).frame(), self.0.join(format!("{name}.png")))
    }

    pub(crate) fn save_summary(&self, summary: &Summary) -> Result<()> {
        let path = self.0.join("run.json");
        fs::write(&path, summary_json(summary) + "\n").map_err(|cause| Error::write(path, cause))
    }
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
