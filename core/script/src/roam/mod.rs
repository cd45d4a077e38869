//! Open-ended play: one agent sets tasks, and another writes scripts that do them.

mod action;
mod check;
mod curriculum;
mod probe;
mod skills;

use std::collections::{BTreeMap, BTreeSet};

use tapsight_agent::behaviour::{Behaviour, Context, End, Flow, Work, quote};
use tapsight_pack::{Mission, Pack};
use tapsight_protocol::{Event, Stop, TaskEnd};
use tapsight_vision::Error;

use self::skills::Skills;
use crate::element::QUOTED;
use crate::pilot::{Limits, Pilot};

/// After this many failed tasks in a row, more would only cost tokens.
const FAILURES_IN_A_ROW: usize = 3;
/// The most names of icons that a prompt lists.
const ICONS_NAMED: usize = 100;

/// A run in which tasks are set, scripts are written for them, and those that work are kept as skills.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Roam {
    /// What the tasks should lead to.
    pub goal: Option<String>,
    /// The tasks to do, in place of those that a model would set. One that a skill does needs no model.
    pub tasks: Vec<String>,
    /// The most tasks that a model sets.
    pub most_tasks: usize,
    /// How often a script that failed is written anew.
    pub repairs: usize,
    /// What each script may use.
    pub limits: Limits,
    /// Skills from earlier runs that the pack does not have, each as its file's text by its name.
    pub skills: BTreeMap<String, String>,
    /// What keys did in earlier runs.
    pub controls: BTreeMap<String, String>,
}

impl Default for Roam {
    fn default() -> Self {
        let (skills, controls) = Default::default();
        Self { goal: None, tasks: Vec::new(), most_tasks: 10, repairs: 3, limits: Limits::default(), skills, controls }
    }
}

impl Roam {
    /// Refuses what cannot be done with or without a model, before a device is opened.
    pub fn vet(&self, pack: &Pack, has_model: bool) -> Result<(), Error> {
        let skills = Skills::new(pack, &self.skills);
        let unknown = self.tasks.iter().find(|task| skills.checked_for(task).is_none());
        Err(Error::BadInput(match unknown {
            _ if self.tasks.iter().any(|task| task.trim().is_empty()) => "a task is empty".into(),
            _ if has_model => return Ok(()),
            Some(task) => format!("no skill does {}: name a model to write one", quote(task, QUOTED)),
            None if self.tasks.is_empty() => "name a model to set tasks, or a task that a skill does".into(),
            None => return Ok(()),
        }))
    }
}

impl Behaviour for Roam {
    fn name(&self) -> String {
        "roam".into()
    }

    fn mission(&self) -> Mission {
        let usual = if self.tasks.is_empty() { "Find things to do in the game, and do them." } else { "Do the tasks." };
        Mission { goal: self.goal.clone().unwrap_or_else(|| usual.into()), ..Mission::default() }
    }

    fn work<'a>(&'a self, context: &'a mut Context) -> Work<'a> {
        Box::pin(async move {
            if context.board_only() {
                return Err(End::run(
                    Stop::Unmet,
                    "a model must not press keys on a whole desktop: choose a window or a pack",
                ));
            }
            let skills = Skills::new(&context.pack, &self.skills);
            let mut pilot = Pilot::new(context);
            pilot.by_model = true;
            Roaming { roam: self, pilot, skills, controls: self.controls.clone(), ended: Vec::new(), written: 0 }
                .work()
                .await
        })
    }
}

struct Roaming<'a> {
    roam: &'a Roam,
    pilot: Pilot<'a>,
    skills: Skills,
    /// What keys were seen to do.
    controls: BTreeMap<String, String>,
    ended: Vec<TaskEnd>,
    /// How many scripts the model has written.
    written: usize,
}

impl Roaming<'_> {
    async fn work(&mut self) -> Flow<String> {
        let roam = self.roam;
        let checked = roam.vet(&self.pilot.context.pack, self.pilot.has_model());
        checked.map_err(|cause| End::run(Stop::Unmet, cause.to_string()))?;
        for number in 0..if roam.tasks.is_empty() { roam.most_tasks } else { roam.tasks.len() } {
            let given = roam.tasks.get(number);
            let task = match given.and_then(|task| self.skills.checked_for(task)) {
                Some(task) => task,
                None => {
                    self.probe().await?;
                    let Some(task) = self.propose(given.map(String::as_str)).await? else { break };
                    task
                }
            };
            let end = self.tackle(&task).await?;
            self.pilot.context.report(Event::Task(Box::new(end.clone())));
            self.ended.push(end);
            if given.is_none() && self.ended.iter().rev().take_while(|end| !end.done).count() == FAILURES_IN_A_ROW {
                break;
            }
        }
        let (done, all) = (self.ended.iter().filter(|end| end.done).count(), self.ended.len());
        let learnt = self.ended.iter().filter(|end| end.learnt.is_some()).count();
        let account = format!("{done} of {all} tasks done, {} scripts written, {learnt} new skills", self.written);
        // A task that a model dreamt up may be impossible. One that a person set is a test.
        if done > 0 && (roam.tasks.is_empty() || done == all) {
            Ok(account)
        } else {
            Err(End::mission(Stop::Failed, account))
        }
    }

    /// What both agents are told first: the pack's advice, the keys and the screen.
    async fn briefing(&mut self) -> Flow<String> {
        let screen = self.pilot.describe_screen().await?;
        let context = &*self.pilot.context;
        let (pack, name) = (&context.pack, context.latest.as_ref().and_then(|seen| seen.scene.sight.screen.as_deref()));
        let mut text: String =
            pack.skills_for(name, &[]).iter().map(|skill| format!("{}\n", skill.body.trim())).collect();
        let controls = &pack.manifest.controls;
        let tried = self
            .controls
            .iter()
            .map(|(key, did)| (key.as_str(), did))
            .filter(|(key, _)| controls.about.get(key).is_none());
        text += &listing("Keys", controls.about.iter().chain(tried).map(|(key, did)| format!("{key}: {did}")));
        let names: BTreeSet<_> = pack.icon_names().collect();
        if !names.is_empty() {
            let listed: Vec<String> = names.iter().take(ICONS_NAMED).map(|name| quote(name, QUOTED)).collect();
            let more =
                names.len().checked_sub(ICONS_NAMED).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
            text += &format!("Icons that are known by name: {}{}\n", listed.join(", "), more.unwrap_or_default());
        }
        Ok(format!("{text}{screen}\n"))
    }
}

/// A heading over a line for each item, or nothing.
fn listing(title: &str, items: impl Iterator<Item = String>) -> String {
    let lines: String = items.map(|item| format!("- {item}\n")).collect();
    if lines.is_empty() { lines } else { format!("{title}:\n{lines}") }
}
