//! A round: several personas play one build at once, each in a folder of the round's.

mod config;
mod record;
mod seat;
mod summary;
mod verdict;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tapsight::Result;
use tapsight::files::{read_within, write_whole};
use tapsight::runs::next_numbered;

pub use self::config::Config;
pub use self::record::{Checked, Grade, verify};
pub use self::seat::Isolation;
use self::seat::Seat;
pub use self::summary::Summary;
use self::verdict::Criteria;
pub use self::verdict::Verdict;
use crate::gateway::Opening;
use crate::history::History;
use crate::log::{Chain, MAX_MIB, VERSION, lock};
use crate::{Program, bad, refused, unreadable, unwritable};

const PLAN: &str = "round.json";
const SUMMARY: &str = "summary.json";
const PAGE: &str = "summary.html";
const RECORD: &str = "record.json";

/// What a round set out to be. It is judged by this, whatever becomes of its configuration.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Plan {
    version: u32,
    /// When it began, in milliseconds since 1970. Its plays carry this as their round's id.
    started: u64,
    config: PathBuf,
    personas: Vec<String>,
    criteria: Criteria,
    questions: Vec<String>,
}

/// A round's folder.
#[derive(Debug, Clone)]
pub struct Round {
    folder: PathBuf,
    plan: Plan,
}

impl Round {
    /// Makes the next numbered folder among the configuration's rounds.
    pub fn create(config: &Config, program: &Program) -> Result<Self> {
        config.check_players()?;
        config.build(program)?;
        let folder = next_numbered(&config.out).map_err(|cause| unwritable(&config.out, cause))?;
        let plan = Plan {
            version: VERSION,
            started: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64,
            config: config.path.clone(),
            personas: config.names(),
            criteria: config.criteria,
            questions: config.questions.clone(),
        };
        crate::origin::claim(&folder)?;
        store(&folder.join(PLAN), &plan).map(|()| Self { folder, plan })
    }

    /// The round in this folder, or one of a configuration file or of a folder of rounds: by default the latest.
    pub fn find(path: &Path, out: Option<&Path>, number: Option<u64>) -> Result<Self> {
        let config = (!path.is_dir()).then(|| Config::load(path)).transpose()?;
        let parent = out.or(config.as_ref().map(|config| config.out.as_path())).unwrap_or(path);
        let folder = match numbered(parent).into_iter().rfind(|(found, _)| number.is_none_or(|it| it == *found)) {
            _ if parent.join(PLAN).exists() => parent.into(),
            Some((_, folder)) => folder,
            None => {
                let which = number.map_or(String::new(), |number| format!(" {number}"));
                return Err(bad(format_args!("there is no round{which} in {}", parent.display())));
            }
        };
        let folder = folder.canonicalize().map_err(|cause| unreadable(&folder, cause))?;
        let mut plan: Plan = load(&folder.join(PLAN))?;
        // A round may come from anyone, and must not lead outside its folder.
        if let Some(name) = plan.personas.iter().find(|name| !config::is_folder_name(name)) {
            return Err(unreadable(&folder.join(PLAN), format_args!("{name:?} cannot name a persona's folder")));
        }
        plan.config = config.map_or(plan.config, |config| config.path);
        Ok(Self { folder, plan })
    }

    /// Today's configuration.
    pub fn config(&self) -> Result<Config> {
        Config::load(&self.plan.config)
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Its summary as a page, from which each play opens in the inspector.
    pub fn page(&self) -> PathBuf {
        self.folder.join(PAGE)
    }

    /// Plays each persona that has not played to an end, all at once. `tell` is given a line for each move.
    ///
    /// Nothing is started unless every log holds, and is of today's build.
    pub fn play(
        &self,
        config: &Config,
        program: &Program,
        interrupted: &AtomicBool,
        tell: &(dyn Fn(&str) + Sync),
    ) -> Result<Summary> {
        let _lock = lock(&self.folder)?;
        if self.folder.join(RECORD).exists() {
            return Err(refused(format_args!("{} is recorded, and cannot change", self.folder.display())));
        } else if (config.names(), config.criteria) != (self.plan.personas.clone(), self.plan.criteria) {
            return Err(refused("the round was begun with other personas or criteria"));
        }
        config.check_players()?;
        let (build, mut seats) = (config.build(program)?, Vec::new());
        for persona in &config.personas {
            let folder = self.folder.join(&persona.name);
            let opening = Opening::new(&folder)?;
            opening.check(&build)?;
            if opening.history.end.is_none() || opening.history.cut_short().is_some() {
                let (round, build) = (self.plan.started.to_string(), &build);
                seats.push((Seat { config, persona, program, folder, round, build, interrupted, tell }, opening));
            }
        }
        let outcomes: Vec<Result<()>> = thread::scope(|scope| {
            let threads: Vec<_> =
                seats.into_iter().map(|(seat, opening)| scope.spawn(move || seat.play(opening))).collect();
            threads.into_iter().map(|thread| thread.join().unwrap_or_else(|_| Err(refused("a play failed")))).collect()
        });
        let summary = self.publish(self.judge(&self.plays()?))?;
        outcomes.into_iter().collect::<Result<()>>().map(|()| summary)
    }

    /// Reads the logs, and writes the summary again.
    pub fn summary(&self) -> Result<Summary> {
        let _lock = lock(&self.folder)?;
        let judged = self.judge(&self.plays()?);
        self.publish(self.recorded()?.unwrap_or(judged))
    }

    fn parent(&self) -> &Path {
        self.folder.parent().unwrap_or(&self.folder)
    }

    fn plays(&self) -> Result<Vec<(History, Chain)>> {
        self.plan.personas.iter().map(|name| History::read(&self.folder.join(name)).map_err(refused)).collect()
    }

    fn recorded(&self) -> Result<Option<Summary>> {
        let path = self.folder.join(RECORD);
        path.exists().then(|| load(&path)).transpose()
    }
}

pub(crate) fn is_round(folder: &Path) -> bool {
    let is_number = folder.file_name().and_then(|name| name.to_str()?.parse::<u32>().ok()).is_some();
    is_number && folder.join(PLAN).exists()
}

/// The folders in `parent` whose names are numbers, in order.
fn numbered(parent: &Path) -> Vec<(u64, PathBuf)> {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let number = |entry: fs::DirEntry| Some((entry.file_name().to_str()?.parse::<u32>().ok()?.into(), entry.path()));
    let mut rounds: Vec<_> = entries.filter_map(number).collect();
    rounds.sort();
    rounds
}

fn store(path: &Path, value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value).map_err(|cause| unwritable(path, cause))?;
    write_whole(path, format!("{json}\n").as_bytes())
}

fn load<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let bytes = read_within(path, MAX_MIB).map_err(|cause| unreadable(path, cause))?;
    let value: serde_json::Value = serde_json::from_slice(&bytes).map_err(|cause| unreadable(path, cause))?;
    if value["version"] != VERSION {
        let version = &value["version"];
        return Err(unreadable(
            path,
            format_args!("it has version {version}, and this release reads version {VERSION}"),
        ));
    }
    serde_json::from_value(value).map_err(|cause| unreadable(path, cause))
}
