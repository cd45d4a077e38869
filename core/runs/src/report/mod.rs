//! The inspector: a page, and a run's data in the pieces that the page loads.
//!
//! A page that is opened from disk can load scripts and pictures, and nothing else. So each piece is a script that
//! hands over one JSON value.

mod outline;
mod page;

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use tapsight_protocol::{Event, Header};

use self::outline::{Outline, Piece};
pub use self::page::{page, served_page, static_page};
use crate::folder::{REPORT, REPORT_DATA};
use crate::whole::replace;
use crate::{Error, Result, Trace};

/// Keeps the report in a run's folder up to date, so that it opens at any moment, also after a kill.
#[derive(Debug)]
pub struct Writer {
    data: PathBuf,
    outline: Outline,
}

impl Writer {
    pub fn create(folder: &Path, header: &Header) -> Result<Self> {
        let (data, path) = (folder.join(REPORT_DATA), folder.join(REPORT));
        fs::create_dir_all(&data).map_err(|cause| Error::write(&data, cause))?;
        replace(&path, page().as_bytes())?;
        Ok(Self { data, outline: Outline::new(header) })
    }

    /// Writes the event's own pieces. The page looks for them only after [`Self::publish`].
    pub fn add(&mut self, event: &Event) -> Result<()> {
        self.outline.add(event).try_for_each(|piece| write(&self.data, &piece))
    }

    /// Replaces the one piece that changes.
    pub fn publish(&self) -> Result<()> {
        write(&self.data, &self.outline.latest())
    }
}

/// In a single move, because a script that is cut off gives nothing at all.
fn write(data: &Path, Piece { name, json }: &Piece) -> Result<()> {
    replace(&data.join(format!("{name}.js")), format!("tapsightPiece(\"{name}\",{json});\n").as_bytes())
}

/// Writes a run's report again from its trace, and gives the page's path.
pub fn rebuild_report(folder: impl AsRef<Path>) -> Result<PathBuf> {
    let trace = Trace::read(&folder)?;
    let mut writer = Writer::create(folder.as_ref(), &trace.header)?;
    trace.events.iter().try_for_each(|event| writer.add(event))?;
    writer.publish()?;
    Ok(folder.as_ref().join(REPORT))
}

/// The page with its data inside. Every step is listed, and those in `detailed` can be opened. `frames` has the name
/// and the `data:` URL of each frame.
pub fn page_with_data(trace: &Trace, detailed: &RangeInclusive<usize>, frames: &[(&str, String)]) -> String {
    let mut outline = Outline::new(&trace.header);
    let (mut first, mut steps) = (Vec::new(), Vec::new());
    for event in &trace.events {
        let is_wanted = matches!(event, Event::Step(step) if detailed.contains(&step.number));
        for piece in outline.add(event) {
            match piece.is_step() {
                true => steps.extend(is_wanted.then_some(piece)),
                false => first.push(piece),
            }
        }
    }
    first.push(outline.latest());
    first.push(Piece::new("detailed".into(), &[detailed.start(), detailed.end()]));
    let frames = frames.iter().map(|(name, url)| Piece::new((*name).into(), url));
    page::with_pieces(first, steps.into_iter().chain(frames))
}
