//! What `roam` has learnt: its skills and what keys do. One run is proof enough, since each was checked on the screen.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tapsight_pack::Pack;
use tapsight_protocol::{Control, Event};

use super::digest::Digest;
use super::{Evidence, Kind, Lesson, Proposal};
use crate::Result;

/// The skill that tells a model what keys do.
const CONTROLS: &str = "common/controls";

/// A skill or a key, as a digest has it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Find {
    kind: Kind,
    /// The skill's name, or the key.
    name: String,
    /// The skill's file, or what the key did.
    text: String,
    /// What shows it.
    about: String,
    step: usize,
    frame: String,
}

impl Find {
    pub fn of(event: &Event) -> Option<Self> {
        let (kind, (name, text), about, step, frame) = match event {
            Event::Task(task) => (Kind::Skill, task.learnt.clone()?, task.task.clone(), task.step, &task.frame),
            Event::Control(control @ Control { key, did, step, frame }) => {
                (Kind::Control, (key.clone(), did.clone()), control.to_string(), *step, frame)
            }
            _ => return None,
        };
        Some(Self { kind, name, text, about, step, frame: frame.clone() })
    }
}

/// Each find of a kind by its name, with its run. Of two with one name, the first stands.
fn finds(runs: &[Digest], kind: Kind) -> BTreeMap<&str, (&Find, &Digest)> {
    let all = runs.iter().rev().flat_map(|run| run.finds.iter().map(move |find| (find, run)));
    all.filter(|(find, _)| find.kind == kind).map(|(find, run)| (find.name.as_str(), (find, run))).collect()
}

/// The text of each find of a kind, by its name.
#[cfg(feature = "script")]
pub fn texts(runs: &[Digest], kind: Kind) -> BTreeMap<String, String> {
    finds(runs, kind).into_iter().map(|(name, (find, _))| (name.into(), find.text.clone())).collect()
}

/// A new file for each skill that the pack lacks, and lines for the keys that it does not tell of.
pub fn proposals(runs: &[Digest], pack: &Pack, folder: &Path) -> Result<Vec<Proposal>> {
    let lesson = |(find, run): (&Find, &Digest)| Lesson {
        kind: find.kind,
        screen: "any screen".into(),
        action: find.about.clone(),
        mission: None,
        text: find.about.clone(),
        runs: 1,
        evidence: vec![Evidence { run: run.folder.clone(), step: find.step, frame: find.frame.clone() }],
    };
    let mut proposals = Vec::new();
    for (name, found) in finds(runs, Kind::Skill).into_iter().filter(|(name, _)| !pack.scripts.contains_key(*name)) {
        let lines = found.0.text.lines().map(String::from).collect();
        proposals.push(Proposal::new(folder, format!("scripts/{name}.luau"), lines, vec![lesson(found)])?);
    }
    let is_news = |(find, _): &(&Find, &Digest)| {
        let start = Control { key: find.name.clone(), ..Control::default() }.to_string();
        let is_told = pack.skills.get(CONTROLS).is_some_and(|skill| skill.body.contains(&start));
        !is_told && pack.manifest.controls.about.get(&find.name).is_none()
    };
    let keys: Vec<Lesson> = finds(runs, Kind::Control).into_values().filter(is_news).map(lesson).collect();
    if !keys.is_empty() {
        let lines = keys.iter().map(|key| key.text.clone()).collect();
        proposals.push(Proposal::new(folder, format!("{CONTROLS}.md"), lines, keys)?);
    }
    Ok(proposals)
}
