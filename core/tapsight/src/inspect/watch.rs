//! Serving one run's report while the run goes on.

use std::fs;
use std::path::{Path, PathBuf};

use tapsight_runs::{FRAMES, REPORT_DATA, TRACE, inside, page, rebuild_report};

use super::loopback::{Answer, HTML, Loopback};
use crate::Result;

const SCRIPT: &str = "text/javascript; charset=utf-8";

/// A server on loopback for the report of one run, which need not have begun.
pub struct Watch {
    run: PathBuf,
    server: Loopback,
}

impl Watch {
    /// Listens on `port`, or with 0 on any free one.
    pub fn new(run: &Path, port: u16) -> Result<Self> {
        if run.is_file() || (run.join(TRACE).exists() && !run.join(REPORT_DATA).exists()) {
            rebuild_report(run)?;
        }
        Ok(Self { run: run.into(), server: Loopback::bind(port)? })
    }

    /// The page's address. Whoever has it can see the run from this machine.
    pub fn url(&self) -> String {
        self.server.url()
    }

    /// Answers requests until `stop` says so.
    pub fn serve(&self, stop: impl Fn() -> bool) -> Result<()> {
        self.server.serve(stop, |path, body| match self.content(path) {
            _ if body.is_some() => Answer::Forbidden,
            Some((media, content)) => Answer::Content(media, content),
            None => Answer::Missing,
        })
    }

    fn content(&self, path: &str) -> Option<(&'static str, Vec<u8>)> {
        let read = |part| fs::read(inside(&self.run, part, path)?).ok();
        match path {
            "" => Some((HTML, page().into())),
            // Empty until the run begins.
            "report/latest.js" => Some((SCRIPT, read(REPORT_DATA).unwrap_or_default())),
            _ if path.starts_with(FRAMES) => Some(("image/jpeg", read(FRAMES)?)),
            _ => Some((SCRIPT, read(REPORT_DATA)?)),
        }
    }
}
