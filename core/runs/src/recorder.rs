//! Writing a run as it goes.

use std::fs;
use std::time::{Duration, SystemTime};

use tapsight_agent::{PlayOptions, Reply};
use tapsight_protocol::{Event, Header};
use tapsight_vision::Image;

use crate::folder::{FRAMES, JUNIT, TRACE};
use crate::inputs::Journal;
use crate::lines::Writer;
use crate::whole::replace;
use crate::{Error, Result, RunFolder, VERSION, encode_jpeg, junit, report};

/// The header of a run that begins now.
pub fn new_header(task: Option<String>) -> Header {
    let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    Header { version: VERSION, tapsight: env!("CARGO_PKG_VERSION").into(), started, task, ..Header::default() }
}

/// Fills a run's folder. Each event reaches the system as one whole line, after the frames that it names.
#[derive(Debug)]
pub struct Recorder {
    folder: RunFolder,
    header: Header,
    trace: Writer,
    journal: Journal,
    report: report::Writer,
}

impl Recorder {
    /// Begins the files. `behaviour` names what runs in place of the task in `options`.
    pub fn new(folder: RunFolder, header: Header, options: &PlayOptions, behaviour: Option<String>) -> Result<Self> {
        let frames = folder.path().join(FRAMES);
        fs::create_dir_all(&frames).map_err(|cause| Error::write(&frames, cause))?;
        let (trace, journal) =
            (Writer::create(folder.path().join(TRACE))?, Journal::create(folder.path(), options, behaviour)?);
        let report = report::Writer::create(folder.path(), &header)?;
        let mut recorder = Self { folder, header: header.clone(), trace, journal, report };
        recorder.event(&Event::Run(header))?;
        Ok(recorder)
    }

    /// Notes that the agent is polled.
    pub fn poll(&mut self, now: Duration) {
        self.journal.poll(now);
    }

    /// Notes what the agent is told.
    pub fn reply(&mut self, reply: &Reply) {
        self.journal.reply(reply);
    }

    /// Stores a frame under its [`crate::frame_name`], unless it is there already.
    pub fn frame(&mut self, name: &str, image: &Image) -> Result<()> {
        let path = self.folder.path().join(name);
        if path.exists() {
            return Ok(());
        }
        let jpeg = encode_jpeg(image).map_err(|cause| Error::write(&path, cause))?;
        replace(&path, &jpeg)
    }

    /// Adds a line to the trace, and shows it in the report. The last one also brings the JUnit file.
    pub fn event(&mut self, event: &Event) -> Result<()> {
        self.journal.flush()?;
        self.trace.push(event);
        self.trace.flush()?;
        self.report.add(event)?;
        self.report.publish()?;
        let Event::End(summary) = event else { return Ok(()) };
        let junit = junit::render(&self.header, summary);
        let written = replace(&self.folder.path().join(JUNIT), junit.as_bytes());
        self.journal.end();
        written
    }
}
