//! One case of a suite, ready to run.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tapsight_agent::{PlayOptions, Task};
use tapsight_pack::{Mission, Named, Pack, Reset, Stage, Step, SuiteCase, SuiteFile, Workflow};
use xxhash_rust::xxh3::xxh3_64;

use super::results::ATTEMPTS;
use super::{CaseResult, Verdict, digest, within};
use crate::audit::Audit;
use crate::{Device, Event, Player, Result, Setup, Summary, replay, script};

/// One more try tells a flaky case from a broken one, and no more than doubles a bad night.
const RETRIES: u32 = 1;
const PURCHASE: &str = "purchase";
/// The name of the workflow and the mission that a case's set-up is run as. No file of a pack can have it.
const SETUP: &str = "set-up/";
const REQUIRES: &str = "the case's preconditions";
/// The most characters of a case's name in its folder's, since Windows limits a path's length.
const SLUG_LENGTH: usize = 40;

/// What a case runs.
enum Job {
    Play(Task),
    Replay(Box<replay::Script>),
    Audit(Audit),
    Script(Arc<script::Script>),
}

impl Job {
    /// The guards that its own files lift, and the missions of its `setup`.
    fn lifted(&self, pack: &Pack, setup: &[String]) -> Vec<String> {
        let (mut missions, mut lifted): (Vec<&str>, _) = (setup.iter().map(String::as_str).collect(), Vec::new());
        match self {
            Self::Play(Task::Mission(name)) => missions.push(name),
            Self::Play(Task::Workflow(name)) => {
                let workflow = pack.workflows.get(name).into_iter();
                missions.extend(workflow.flat_map(|it| (0..it.stages.0.len()).map(|stage| it.mission(stage))));
            }
            Self::Replay(script) => lifted.extend(script.lifted().cloned()),
            // An audit lifts a guard to scroll past a price, and never taps one.
            Self::Play(_) | Self::Audit(_) | Self::Script(_) => {}
        }
        lifted.extend(missions.iter().filter_map(|name| pack.missions.get(*name)).flat_map(|it| it.allow.clone()));
        lifted
    }
}

pub struct Case {
    pub name: String,
    /// As it was written, with the suite's values filled in.
    pub spec: SuiteCase,
    pub reset: Reset,
    retries: u32,
    /// It may buy something, which a second try would buy again.
    spends: bool,
    /// Where its tries go, from the folder of the results.
    pub folder: String,
    /// Of what was read from its own files, and of the folder that those name.
    pub digests: (u64, Option<u64>),
    job: Job,
}

impl Case {
    /// `at` is its place in the suite, whose paths start at `folder`.
    pub fn new(at: usize, name: &str, spec: &SuiteCase, suite: &SuiteFile, pack: &Pack, folder: &Path) -> Result<Self> {
        let job = match (&spec.replay, &spec.audit, &spec.script) {
            // Its files may be the very reason.
            _ if spec.skip.is_some() => Job::Play(Task::Play),
            (Some(file), ..) => Job::Replay(Box::new(replay::Script::load(within(folder, file))?)),
            (_, Some(file), _) => Job::Audit(Audit::load(within(folder, file))?),
            (.., Some(file)) => {
                let mut script = script::load(within(folder, file))?;
                script.limits.time = spec.seconds.map_or(script.limits.time, |limit| Duration::from_secs(limit.into()));
                Job::Script(Arc::new(script))
            }
            _ if spec.named_tasks() > 0 || spec.moves.is_some() => {
                Job::Play(Task::one_of(spec.workflow.clone(), spec.mission.clone(), spec.goal.clone())?)
            }
            _ if pack.workflows.contains_key(name) => Job::Play(Task::Workflow(name.into())),
            _ => Job::Play(Task::Mission(name.into())),
        };
        let digests = match &job {
            Job::Play(_) => (0, None),
            Job::Replay(script) => {
                let own_pack = script.pack().filter(|_| pack.manifest.version == 0);
                (xxh3_64(&script.contents()), own_pack.map(digest::of_pack).transpose()?)
            }
            Job::Audit(audit) => {
                (xxh3_64(audit.contents().as_bytes()), audit.pictures().map(digest::of_pictures).transpose()?)
            }
            Job::Script(script) => (xxh3_64(script.source.replace("\r\n", "\n").as_bytes()), None),
        };
        let setup = spec.setup.clone().unwrap_or_else(|| suite.setup.clone());
        let spends = job.lifted(pack, &setup).iter().chain(&spec.allow).any(|guard| guard == PURCHASE);
        let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let slug: String =
            words.iter().flat_map(|word| ['-'].into_iter().chain(word.chars())).take(SLUG_LENGTH).collect();
        Ok(Self {
            name: name.into(),
            spec: SuiteCase {
                before: spec.before.clone().or_else(|| suite.before.clone()),
                setup: Some(setup),
                ..spec.clone()
            },
            reset: spec.reset.or(suite.reset).unwrap_or(Reset::None),
            retries: spec.retries.or(suite.retries).unwrap_or(RETRIES),
            spends,
            folder: format!("{ATTEMPTS}/{:03}{slug}", at + 1),
            digests,
            job,
        })
    }

    /// How often it is tried again, where the run asks for `wanted`. Only its own word repeats a purchase.
    pub fn retries(&self, wanted: Option<u32>) -> u32 {
        let retries = wanted.unwrap_or(self.retries);
        if self.spends { retries.min(self.spec.retries.unwrap_or(0)) } else { retries }
    }

    /// Its result before it has run.
    pub fn untried(&self) -> CaseResult {
        let (verdict, reason) = match &self.spec.skip {
            Some(why) => (Verdict::Skipped, why.as_str()),
            None => (Verdict::Unfinished, super::results::NOT_BEGUN),
        };
        CaseResult { name: self.name.clone(), verdict, reason: reason.into(), ..CaseResult::default() }
    }

    /// Its set-up missions and its preconditions, as one workflow of a copy of `pack`. `None` where it has neither.
    pub fn setup(&self, pack: &Pack) -> Option<(Pack, Task)> {
        let last = self.spec.requires.as_ref().map(|_| REQUIRES);
        let missions: Vec<&str> = self.spec.setup.iter().flatten().map(String::as_str).chain(last).collect();
        let mut pack = (!missions.is_empty()).then(|| pack.clone())?;
        if let Some(requires) = self.spec.requires.clone() {
            let (goal, steps) = ("Check them, and touch nothing.".into(), vec![Step::WaitFor(requires.clone().into())]);
            pack.missions
                .insert(REQUIRES.into(), Mission { goal, requires: Some(requires), steps, ..Mission::default() });
        }
        let stages = Named(missions.iter().map(|name| (name.to_string(), Stage::default())).collect());
        pack.workflows.insert(SETUP.into(), Workflow { stages, max_missions: u32::MAX, ..Workflow::default() });
        // A suite with no pack can have preconditions too.
        pack.manifest.version = tapsight_pack::VERSION;
        Some((pack, Task::Workflow(SETUP.into())))
    }

    /// Runs it on a device that is ready. The player has the pack, the folder and the chooser.
    pub fn run(
        &self,
        player: &mut Player<'_>,
        device: &mut dyn Device,
        progress: impl FnMut(Option<&Event>) -> ControlFlow<()>,
    ) -> Result<Summary> {
        player.setup.options.allow.clone_from(&self.spec.allow);
        player.setup.options.moves = self.spec.moves.map(|moves| moves as usize);
        match &self.job {
            Job::Play(task) => player.setup.options.task = task.clone(),
            // Its variables come from the environment, so that no password is in the suite.
            Job::Replay(script) => {
                player.setup = player.setup.clone().replaying((**script).clone(), &BTreeMap::new())?
            }
            Job::Script(script) => player.setup.behaviour = Some(script.clone()),
            Job::Audit(audit) => {
                // No model takes part in it.
                let options = PlayOptions { ask: None, crosshair: false, ..player.setup.options.clone() };
                return Ok(audit.run(device, Setup { options, ..player.setup.clone() }, progress)?.summary);
            }
        }
        player.run(device, progress)
    }
}
