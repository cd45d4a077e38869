//! One case of a suite, ready to run.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use tapsight_agent::Task;
use tapsight_pack::{Mission, Named, Pack, Reset, Stage, Step, SuiteCase, SuiteFile, Workflow};

use super::results::ATTEMPTS;
use super::{CaseResult, Verdict};
use crate::{Device, Event, Player, Result, Summary};

/// One more try tells a flaky case from a broken one, and no more than doubles a bad night.
const RETRIES: u32 = 1;
/// The name of the workflow and the mission that a case's set-up is run as. No file of a pack can have it.
const SETUP: &str = "set-up/";
const REQUIRES: &str = "the case's preconditions";
/// The most characters of a case's name in its folder's, since Windows limits a path's length.
const SLUG_LENGTH: usize = 40;

/// What a case runs.
enum Job {
    Play(Task),
}

pub struct Case {
    pub name: String,
    /// As it was written, with the suite's values filled in.
    pub spec: SuiteCase,
    pub reset: Reset,
    pub retries: u32,
    /// Where its tries go, from the folder of the results.
    pub folder: String,
    job: Job,
}

impl Case {
    /// `at` is its place in the suite, whose paths start at `folder`.
    pub fn new(
        at: usize,
        name: &str,
        spec: &SuiteCase,
        suite: &SuiteFile,
        pack: &Arc<Pack>,
        _folder: &Path,
    ) -> Result<Self> {
        let job = match spec.named_tasks() {
            0 if spec.moves.is_some() => Job::Play(Task::Play),
            0 if pack.workflows.contains_key(name) => Job::Play(Task::Workflow(name.into())),
            0 => Job::Play(Task::Mission(name.into())),
            _ => match Task::one_of(spec.workflow.clone(), spec.mission.clone(), spec.goal.clone())? {
                Task::Play => return Err(super::bad_input("only missions, workflows and goals can be cases")),
                task => Job::Play(task),
            },
        };
        let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let slug: String =
            words.iter().flat_map(|word| ['-'].into_iter().chain(word.chars())).take(SLUG_LENGTH).collect();
        Ok(Self {
            name: name.into(),
            spec: SuiteCase {
                before: spec.before.clone().or_else(|| suite.before.clone()),
                setup: Some(spec.setup.clone().unwrap_or_else(|| suite.setup.clone())),
                ..spec.clone()
            },
            reset: spec.reset.or(suite.reset).unwrap_or(Reset::None),
            retries: spec.retries.or(suite.retries).unwrap_or(RETRIES),
            folder: format!("{ATTEMPTS}/{:03}{slug}", at + 1),
            job,
        })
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
            Job::Play(task) => {
                player.setup.options.task = task.clone();
                player.run(device, progress)
            }
        }
    }
}
