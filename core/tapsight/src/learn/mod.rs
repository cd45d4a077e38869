//! Memory: what recurs across runs becomes proposed changes to a pack, which a person may accept.

mod digest;
mod hindsight;
mod lessons;
mod proposal;
mod routes;
mod skills;
mod wording;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tapsight_pack::Pack;
use tapsight_protocol::Model;

use digest::Digest;
use hindsight::Hindsight;
pub use lessons::{Evidence, Kind, Lesson};
pub use proposal::Proposal;

use crate::error::bad_input;
use crate::files::{read_within, write_whole};
use crate::{Error, Result, load_pack};

/// The version of remembered runs and of proposals.
const VERSION: u32 = 1;
/// Many times what is remembered of a run of 100,000 steps.
const MAX_MIB: u64 = 256;
/// Where memory is kept unless it is told otherwise, relative to the working directory.
pub const DEFAULT_FOLDER: &str = "tapsight-memory";
/// The Hindsight bank that is used unless another is named.
pub const DEFAULT_BANK: &str = "tapsight";

/// Past runs, and the proposals that were made from them.
#[derive(Clone)]
pub struct Memory {
    folder: PathBuf,
    server: Option<Hindsight>,
}

/// What was learnt. It prints as the report, in Markdown.
#[derive(Debug, Clone, Serialize)]
pub struct Findings {
    /// How many runs it rests on, remembered ones included.
    pub runs: usize,
    /// The changes that follow.
    pub proposals: Vec<Proposal>,
    /// What was seen, and leads to no proposal.
    pub notes: Vec<String>,
    /// Where the report is.
    pub report: PathBuf,
}

impl Memory {
    /// Keeps everything in `folder`, which is made when it is first needed.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), server: None }
    }

    /// The same with runs kept in a bank of a Hindsight server. Its key, if it needs one, is `HINDSIGHT_API_KEY`.
    pub fn on_hindsight(self, url: &str, bank: &str) -> Result<Self> {
        Ok(Self { server: Some(Hindsight::new(url, bank)?), ..self })
    }

    /// Remembers `runs`, and proposes changes to the pack in `folder` from all its runs so far. The pack is not touched.
    ///
    /// With no pack, lessons are only listed. A `model` is asked to word each better.
    pub fn learn(
        &self,
        runs: &[PathBuf],
        folder: Option<&Path>,
        mut model: Option<Box<dyn Model>>,
        cancelled: &mut dyn FnMut() -> bool,
    ) -> Result<Findings> {
        let pack = folder.map(open_pack).transpose()?.unwrap_or_default();
        let new = runs.iter().map(|run| Digest::read(run)).collect::<Result<Vec<_>>>()?;
        let game = match folder {
            Some(_) => Some(pack.manifest.name.clone()).filter(|name| !name.is_empty()),
            None => new.first().and_then(|run| run.pack.clone()),
        };
        if let Some(other) = new.iter().find(|run| run.pack != game) {
            let [its, ours] =
                [&other.pack, &game].map(|name| name.as_ref().map_or("none".into(), |it| format!("{it:?}")));
            return Err(bad_input(format!("the pack of the run {} is {its}, and not {ours}", other.folder)));
        }
        let mut runs = self.remember(new)?;
        runs.retain(|run| run.pack == game);
        let (mut lessons, mut notes) = (lessons::find(&runs, &pack), Vec::from_iter(lessons::unnamed(&runs)));
        let mut proposals = Vec::new();
        if let Some(folder) = folder {
            let for_missions = proposal::for_missions(&lessons, &pack, folder)?;
            lessons.retain(|lesson| lesson.is_news(&pack));
            if let Some(model) = &mut model {
                let mut kept = 0;
                for lesson in &mut lessons {
                    kept += usize::from(cancelled() || !wording::improve(lesson, &pack, &mut **model, cancelled)?);
                }
                notes.extend(
                    (kept > 0).then(|| format!("{kept} lessons keep their own words, for want of a good answer")),
                );
            }
            proposals =
                [proposal::for_skills(lessons, &pack, folder)?, for_missions, skills::proposals(&runs, &pack, folder)?]
                    .concat();
        } else {
            notes.extend(lessons.iter().map(|it| format!("on {}, in {} runs: {}", it.screen, it.runs, it.text)));
            notes.push("name the pack, for routes to its goals and for changes that can be accepted".into());
        }
        proposals.iter().try_for_each(|proposal| save(&self.file("proposals", &proposal.id), proposal))?;
        let findings = Findings { runs: runs.len(), proposals, notes, report: self.folder.join("report.md") };
        write_whole(&findings.report, format!("{findings}\n").as_bytes())?;
        Ok(findings)
    }

    /// Gives `roam` the skills and the keys that the remembered runs with this pack have learnt.
    ///
    /// Nothing tells two games with no pack apart, so those recall only from a folder that was chosen for them.
    #[cfg(feature = "script")]
    pub fn recall(&self, pack: &Pack, roam: &mut crate::script::Roam) -> Result<()> {
        if pack.manifest.name.is_empty() && self.folder == Path::new(DEFAULT_FOLDER) {
            return Ok(());
        }
        let mut runs = self.remember(Vec::new())?;
        runs.retain(|run| run.pack.as_deref().unwrap_or_default() == pack.manifest.name);
        roam.skills.extend(skills::texts(&runs, Kind::Skill));
        roam.controls.extend(skills::texts(&runs, Kind::Control));
        Ok(())
    }

    /// Remembers a run of `roam`, and gives what it and those before it propose for the pack. A zipped pack takes none.
    pub fn keep_roam(&self, run: &Path, pack: Option<&Path>) -> Result<Findings> {
        self.learn(&[run.into()], pack.filter(|pack| pack.is_dir()), None, &mut || false)
    }

    /// Makes one proposed change to the pack in `folder`. It is refused if its file has changed since it was proposed.
    pub fn accept(&self, id: &str, folder: &Path) -> Result<Proposal> {
        let id = id.trim().to_lowercase();
        let path = self.file("proposals", &id);
        if !id.bytes().all(|byte| byte.is_ascii_hexdigit()) || !path.exists() {
            return Err(bad_input(format!("there is no proposal {id:?} in {}", self.folder.display())));
        }
        open_pack(folder)?;
        let proposal: Proposal = load(&path)?;
        proposal.apply(folder).map(|()| proposal)
    }

    /// Stores those that are new, and gives all that are stored.
    fn remember(&self, new: Vec<Digest>) -> Result<Vec<Digest>> {
        let stored = match (&self.server, fs::read_dir(self.folder.join("runs"))) {
            (Some(server), _) => server.runs()?,
            (None, Ok(files)) => {
                let paths = files.flatten().map(|file| file.path());
                let is_run = |path: &PathBuf| path.extension().is_some_and(|end| end == "json");
                paths.filter(is_run).map(|path| load(&path)).collect::<Result<_>>()?
            }
            (None, Err(_)) => Vec::new(),
        };
        let mut all: BTreeMap<String, Digest> = stored.into_iter().map(|run| (run.id.clone(), run)).collect();
        for run in new {
            match &self.server {
                Some(_) if all.contains_key(&run.id) => {}
                Some(server) => server.keep(&run)?,
                None => save(&self.file("runs", &run.id), &run)?,
            }
            all.insert(run.id.clone(), run);
        }
        Ok(all.into_values().collect())
    }

    fn file(&self, kind: &str, id: &str) -> PathBuf {
        self.folder.join(kind).join(format!("{id}.json"))
    }
}

#[cfg(feature = "script")]
impl crate::Player<'_> {
    /// The same, set to `roam` with what `memory` has learnt. It is refused where that needs a model and there is none.
    pub fn roaming(mut self, mut roam: crate::script::Roam, memory: &Memory) -> Result<Self> {
        memory.recall(&self.setup.pack, &mut roam)?;
        roam.vet(&self.setup.pack, matches!(self.chooser, crate::Chooser::Model(_)))?;
        self.setup.behaviour = Some(std::sync::Arc::new(roam));
        Ok(self)
    }
}

/// All that comes from a screen or a model is indented, so that Markdown shows it as it is.
impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "# Proposals: {}, from runs: {}", self.proposals.len(), self.runs)?;
        for Proposal { id, file, diff, lessons, .. } in &self.proposals {
            writeln!(f, "\n\n## {id}: {file}")?;
            diff.lines().try_for_each(|line| write!(f, "\n    {line}"))?;
            writeln!(f, "\n\nEvidence:")?;
            for Lesson { kind, screen, action, runs, evidence, .. } in lessons {
                write!(f, "\n    {kind:?} on {screen}, in {runs} runs: {action}")?;
                evidence.iter().try_for_each(|it| write!(f, "\n        step {}: {}/{}", it.step, it.run, it.frame))?;
            }
        }
        if !self.notes.is_empty() {
            writeln!(f, "\n\n## Notes")?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n    {note}"))
    }
}

fn open_pack(folder: &Path) -> Result<Pack> {
    if folder.is_file() {
        return Err(bad_input(format!("{} is a file: only a pack's folder can be changed", folder.display())));
    }
    load_pack(folder)
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    match serde_json::from_slice(json).map_err(|cause| cause.to_string())? {
        Versioned { version: VERSION } => serde_json::from_slice(json).map_err(|cause| cause.to_string()),
        Versioned { version } => Err(format!("its version is {version}, and this release reads {VERSION}")),
    }
}

fn load<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse(&read_within(path, MAX_MIB).map_err(|cause| unreadable(path, cause))?)
        .map_err(|cause| unreadable(path, cause))
}

fn save(path: &Path, value: &impl Serialize) -> Result<()> {
    write_whole(path, &serde_json::to_vec(value).expect("memory is plain data"))
}

fn unreadable(path: &Path, cause: impl ToString) -> Error {
    tapsight_runs::Error::Read { path: path.into(), cause: cause.to_string() }.into()
}
