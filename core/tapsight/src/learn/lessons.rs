//! What recurs across runs.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tapsight_pack::Pack;
use tapsight_protocol::Effect;

use super::digest::{Digest, Move};
use super::routes;

/// In how many runs a thing must be seen. Once is chance.
const RECURS: usize = 2;
/// How often a run must take an action, with no accepted swap in between, to be going round.
const LAPS: usize = 3;
/// How many runs a lesson cites.
const CITED: usize = 10;

/// What kind of thing recurred.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// What worked in the end, on a screen where runs went astray.
    Route,
    /// An action that brought a mission no nearer.
    Detour,
    /// An action that did nothing, and never anything else.
    Failure,
    /// An action to which runs came back again and again.
    Loop,
    /// Where an action leads, on a screen that no skill covers.
    Uncovered,
    /// A script that did a task of `roam`.
    Skill,
    /// What a key did when `roam` tried it.
    Control,
}

/// One thing that several runs show.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Lesson {
    /// What kind.
    pub kind: Kind,
    /// Where it applies.
    pub screen: String,
    /// The candidate that it is about, by its label.
    pub action: String,
    /// The mission that it is about, unless it holds for all.
    pub mission: Option<String>,
    /// As advice.
    pub text: String,
    /// In how many runs it was seen.
    pub runs: usize,
    /// A step from each of the first ten.
    pub evidence: Vec<Evidence>,
}

/// A step that shows a lesson.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Evidence {
    /// The run's folder.
    pub run: String,
    /// The step's number.
    pub step: usize,
    /// Its frame, within that folder.
    pub frame: String,
}

/// The first sighting of one thing in each run, by the run's id.
#[derive(Default, Clone)]
pub struct Sightings(BTreeMap<String, Evidence>);

impl Sightings {
    pub fn add(&mut self, run: &Digest, seen: &Move) {
        let evidence = || Evidence { run: run.folder.clone(), step: seen.step, frame: seen.frame.clone() };
        self.0.entry(run.id.clone()).or_insert_with(evidence);
    }

    pub fn runs(&self) -> usize {
        self.0.len()
    }

    pub fn recurs(&self) -> bool {
        self.runs() >= RECURS
    }

    pub fn lesson(&self, kind: Kind, (screen, action): Deed<'_>, text: String) -> Lesson {
        let mut evidence: Vec<Evidence> = self.0.values().cloned().collect();
        evidence.sort_by(|a, b| a.run.cmp(&b.run));
        evidence.truncate(CITED);
        Lesson { kind, screen: screen.into(), action: action.into(), mission: None, text, runs: self.runs(), evidence }
    }
}

/// A screen, and an action on it.
pub type Deed<'a> = (&'a str, &'a str);
/// Each way from one screen to another that recurs.
pub type Ways<'a> = BTreeMap<(Deed<'a>, &'a str), Sightings>;

impl Move {
    pub fn deed(&self) -> Option<Deed<'_>> {
        self.screen.as_deref().zip(self.action.as_deref())
    }
}

pub fn moves(runs: &[Digest]) -> impl Iterator<Item = (&Digest, &Move)> {
    runs.iter().flat_map(|run| run.episodes.iter().flat_map(|episode| &episode.moves).map(move |seen| (run, seen)))
}

/// Every lesson, whether the pack knows it or not.
pub fn find(runs: &[Digest], pack: &Pack) -> Vec<Lesson> {
    let mut ways = Ways::new();
    for (run, seen) in moves(runs).filter(|(_, seen)| seen.to != seen.screen) {
        if let Some(way) = seen.deed().zip(seen.to.as_deref()) {
            ways.entry(way).or_default().add(run, seen);
        }
    }
    ways.retain(|_, sightings| sightings.recurs());
    let mut lessons: Vec<Lesson> =
        pack.missions.iter().flat_map(|(name, mission)| routes::find(runs, name, mission, &ways)).collect();
    lessons.extend(failures(runs));
    let is_told = |lessons: &[Lesson], new: &Lesson| lessons.iter().any(|old| old.deed() == new.deed());
    let loops: Vec<Lesson> = loops(runs).filter(|new| !is_told(&lessons, new)).collect();
    lessons.extend(loops);
    let taught: BTreeSet<String> = lessons.iter().map(|lesson| lesson.screen.clone()).collect();
    let for_all = pack.skills_for(None, &[]).len();
    let is_bare = |screen: &str| !taught.contains(screen) && pack.skills_for(Some(screen), &[]).len() == for_all;
    let mut exits = BTreeMap::<Deed<'_>, (Vec<&str>, Sightings)>::new();
    for (&(deed, to), sightings) in ways.iter().filter(|((deed, _), _)| is_bare(deed.0)) {
        let (screens, all) = exits.entry(deed).or_default();
        screens.push(to);
        all.0.extend(sightings.0.clone());
    }
    lessons.extend(exits.into_iter().map(|(deed, (screens, sightings))| {
        sightings.lesson(Kind::Uncovered, deed, format!("To get to {}, {}.", screens.join(" or "), deed.1))
    }));
    lessons
}

/// No skill can be given for a screen with no name, so those are only pointed out.
pub fn unnamed(runs: &[Digest]) -> Option<String> {
    let mut sightings = Sightings::default();
    moves(runs).filter(|(_, seen)| seen.screen.is_none()).for_each(|(run, seen)| sightings.add(run, seen));
    let Evidence { run, step, frame } = sightings.0.values().next().filter(|_| sightings.recurs())?;
    Some(format!("{} runs met screens that the pack does not name, as at step {step}: {run}/{frame}", sightings.runs()))
}

impl Lesson {
    fn deed(&self) -> Deed<'_> {
        (&self.screen, &self.action)
    }
}

fn failures(runs: &[Digest]) -> impl Iterator<Item = Lesson> {
    let (mut vain, mut worked) = (BTreeMap::<Deed<'_>, Sightings>::new(), BTreeSet::new());
    for (run, seen) in moves(runs) {
        match (seen.deed(), seen.effect) {
            (None, _) | (_, Effect::Unknown | Effect::Withheld) => {}
            (Some(deed), Effect::Nothing) => vain.entry(deed).or_default().add(run, seen),
            (Some(deed), _) => worked.extend([deed]),
        }
    }
    vain.retain(|deed, sightings| sightings.recurs() && !worked.contains(deed));
    vain.into_iter()
        .map(|(deed, sightings)| sightings.lesson(Kind::Failure, deed, format!("Do not {}: it does nothing.", deed.1)))
}

/// Only the way into a loop is blamed. The way back out, to a screen that was seen earlier, is needed, and so is
/// the way by which a mission that passed left a screen for good.
fn loops(runs: &[Digest]) -> impl Iterator<Item = Lesson> {
    let (mut loops, mut needed) = (BTreeMap::<Deed<'_>, Sightings>::new(), BTreeSet::new());
    for (run, episode) in runs.iter().flat_map(|run| run.episodes.iter().map(move |episode| (run, episode))) {
        if episode.passed {
            needed.extend(episode.moves.iter().filter_map(Move::deed).collect::<BTreeMap<_, _>>());
        }
        let (mut first_seen, mut laps) = (BTreeMap::new(), BTreeMap::<Deed<'_>, usize>::new());
        for seen in &episode.moves {
            let since = *first_seen.entry(&seen.screen).or_insert(seen.step);
            if seen.effect == Effect::Accepted {
                laps.clear();
            }
            let leads_in = seen.to.is_some() && first_seen.get(&seen.to).is_none_or(|&there| there > since);
            let Some(deed) = seen.deed().filter(|_| leads_in) else { continue };
            let count = laps.entry(deed).or_default();
            *count += 1;
            if *count >= LAPS {
                loops.entry(deed).or_default().add(run, seen);
            }
        }
    }
    loops.retain(|deed, sightings| sightings.recurs() && !needed.contains(deed));
    loops.into_iter().map(|(deed, sightings)| {
        sightings.lesson(Kind::Loop, deed, format!("Do not {} a second time: it leads round in a circle.", deed.1))
    })
}
