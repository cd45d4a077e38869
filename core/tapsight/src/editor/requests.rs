//! What the page may ask for, and the answers.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tapsight_agent::{PlayOptions, Task};
use tapsight_pack::{Pack, Teaching};
use tapsight_runs::Trace;

use super::draft::{Draft, Edit};
use super::folder::{Folder, has_ending};
use super::frames::{Frames, Source};
use super::history::History;
use super::live::Live;
use super::look::{Looker, Wanted};
use super::page;
use super::saving::Save;
use crate::error::bad_input;
use crate::inspect::loopback::{Answer, HTML};
use crate::rewrite::TextFile;
use crate::{Action, Event, Result, Setup, files, teach};

/// The browser tells a picture's format by its content.
const PICTURE: &str = "application/octet-stream";

/// The JSON that is posted to `ask`.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Ask {
    /// The pack, unless it is still at this revision, and all else that the page shows.
    State {
        revision: u64,
    },
    Picture(Source),
    /// A skill's file.
    Text(String),
    Look {
        frame: Source,
        edits: Vec<Edit>,
        #[serde(default)]
        wanted: Wanted,
    },
    /// A frame's board with these corrections, or else with those that it was taught before.
    Board {
        frame: Source,
        teaching: Option<Teaching>,
    },
    Save(Save),
    Undo,
    Redo,
    Devices,
    Connect(String),
    Capture,
    Act(Action),
    Restart,
    /// Runs a mission on the device.
    Try(String),
    Stop,
    Run(usize),
}

/// All that the editor holds while it serves.
pub struct Desk {
    folder: Folder,
    frames: Frames,
    live: Live,
    looker: Looker,
    history: History,
    /// How many runs the command named. Those after them are trials.
    named_runs: usize,
    /// The last edits that were looked through, with their revision and their pack. Each saved frame asks again.
    drafted: Option<(u64, Vec<Edit>, Arc<Pack>)>,
}

impl Desk {
    pub fn new(folder: Folder, frames: Frames, live: Live, looker: Looker) -> Self {
        Self { named_runs: frames.runs.len(), folder, frames, live, looker, history: History::default(), drafted: None }
    }

    pub fn answer(&mut self, path: &str, body: Option<Vec<u8>>) -> Answer {
        let answer = match (path, body) {
            ("", None) => Ok(Answer::Content(HTML, page::page().into())),
            ("upload", Some(body)) => self.frames.upload(body).map(|source| reply(&source)),
            ("ask", Some(body)) => serde_json::from_slice(&body).map_err(bad_input).and_then(|ask| self.ask(ask)),
            _ => Ok(Answer::Missing),
        };
        answer.unwrap_or_else(|error| Answer::Refused(error.to_string()))
    }

    fn ask(&mut self, ask: Ask) -> Result<Answer> {
        match ask {
            Ask::State { revision } => return Ok(self.state(revision)),
            Ask::Picture(source) => return Ok(Answer::Content(PICTURE, self.frames.bytes(&source, &self.folder)?)),
            Ask::Text(file) if has_ending(&file, &["md", "markdown"]) => {
                let own = TextFile::new(&self.folder.read(&file)?.unwrap_or_default());
                return Ok(reply(&own.text.replace(own.eol, "\n")));
            }
            Ask::Text(file) => return Err(bad_input(format_args!("{file:?} is no skill"))),
            Ask::Look { frame, edits, wanted } => {
                let (pack, shot) = (self.drafted(edits)?, self.frames.get(&frame, &self.folder)?);
                return Ok(reply(&self.looker.look(&pack, &shot, &wanted)?));
            }
            Ask::Board { frame, teaching } => {
                let (pack, shot) = (&self.folder.pack, self.frames.get(&frame, &self.folder)?);
                let teaching = teaching.unwrap_or_else(|| teach::earlier(pack, &shot.image.frame()));
                let board = teach::preview(pack, &shot.image.frame(), &teaching)?;
                return Ok(reply(&json!({ "teaching": teaching, "board": board })));
            }
            Ask::Devices => return Ok(reply(&Live::choices())),
            Ask::Capture => {
                let png = files::encode_png(&self.live.device()?.capture()?);
                return Ok(reply(&self.frames.add_capture(png)));
            }
            Ask::Try(mission) => return self.try_mission(mission),
            Ask::Run(index) => return outline(self.frames.runs.get(index).ok_or_else(|| bad_input("no such run"))?),
            Ask::Save(save) => {
                self.check_sound()?;
                let pack = self.drafted(save.edits.clone())?;
                let changes = save.changes(pack, &self.folder, &mut self.frames, &mut self.looker)?;
                self.history.save(&mut self.folder, save.label, changes)?;
            }
            Ask::Undo | Ask::Redo => {
                self.check_sound()?;
                self.history.turn_back(&mut self.folder, matches!(ask, Ask::Redo))?;
            }
            Ask::Connect(spec) => self.live.connect(&spec)?,
            Ask::Act(action) => self.live.act(&action)?,
            Ask::Restart => self.live.restart()?,
            Ask::Stop => self.live.end_trial(),
        }
        Ok(reply(&()))
    }

    fn state(&mut self, revision: u64) -> Answer {
        self.folder.refresh();
        let (folder, [undo, redo]) = (&self.folder, self.history.labels());
        let is_news = revision != folder.revision;
        let names = |paths: &[std::path::PathBuf]| -> Vec<String> {
            paths.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy().into_owned()).collect()
        };
        reply(&json!({
            "pack": is_news.then_some(&*folder.pack),
            "revision": folder.revision,
            "files": is_news.then(|| folder.listing()),
            // JavaScript would put screens whose names are numbers first.
            "order": is_news.then(|| folder.pack.manifest.screens.names().collect::<Vec<_>>()),
            "problems": folder.problems.as_ref().map(ToString::to_string),
            "undo": undo,
            "redo": redo,
            "live": self.live.status(),
            "screenshots": names(&self.frames.screenshots),
            "runs": names(&self.frames.runs[..self.named_runs]),
        }))
    }

    /// Files that do not load are a person's work in progress, and nothing is built on them.
    fn check_sound(&mut self) -> Result<()> {
        self.folder.refresh();
        let broken = |problems| Err(bad_input(format_args!("first mend the pack's files:\n{problems}")));
        self.folder.problems.as_ref().map_or(Ok(()), broken)
    }

    fn drafted(&mut self, edits: Vec<Edit>) -> Result<Arc<Pack>> {
        let revision = self.folder.revision;
        if edits.is_empty() {
            return Ok(Arc::clone(&self.folder.pack));
        }
        if let Some((.., pack)) = self.drafted.as_ref().filter(|(then, own, _)| *then == revision && *own == edits) {
            return Ok(Arc::clone(pack));
        }
        let pack = Draft::new(&self.folder, &mut self.frames, &edits)?.pack()?;
        self.drafted = Some((revision, edits, Arc::clone(&pack)));
        Ok(pack)
    }

    fn try_mission(&mut self, mission: String) -> Result<Answer> {
        self.check_sound()?;
        let options = PlayOptions { task: Task::Mission(mission), ..PlayOptions::default() };
        let setup =
            Setup { options, pack: Arc::clone(&self.folder.pack), text: self.looker.text(), ..Setup::default() };
        self.frames.runs.push(self.live.start_trial(setup.identifying(false)?)?);
        Ok(reply(&(self.frames.runs.len() - 1)))
    }
}

/// A run's trace, with no more of each step than the page lists. A trial that has only just begun has none.
fn outline(run: &Path) -> Result<Answer> {
    let events = Trace::read(run).map(|trace| trace.events).unwrap_or_default();
    let brief = |event: &Event| match event {
        Event::Step(step) => json!({
            "event": "step",
            "number": step.number,
            "before": { "frame": step.before.frame, "screen": step.before.screen },
            "candidates": step.chosen().as_slice(),
            "choice": step.choice,
            "after": step.after,
        }),
        event => json!(event),
    };
    Ok(reply(&events.iter().map(brief).collect::<Vec<_>>()))
}

fn reply(value: &impl Serialize) -> Answer {
    Answer::Content("application/json", serde_json::to_vec(value).expect("answers are plain data"))
}
