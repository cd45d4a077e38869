//! What is remembered of a run: the screens that it passed through, and what it did on them.

use std::fs;
use std::path::{self, Path};

use serde::{Deserialize, Serialize};
use tapsight_protocol::{Deed, Effect, Event, Step};
use tapsight_runs::{TRACE, Trace};
use xxhash_rust::xxh3::xxh3_128;

use super::skills::Find;
use super::{VERSION, unreadable};
use crate::Result;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Digest {
    pub version: u32,
    /// A hash of the trace, so that a run counts once however often it is named or copied.
    pub id: String,
    pub folder: String,
    pub pack: Option<String>,
    pub episodes: Vec<Episode>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub finds: Vec<Find>,
}

/// One try at a mission.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Episode {
    pub mission: String,
    pub passed: bool,
    pub moves: Vec<Move>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Move {
    pub step: usize,
    pub frame: String,
    pub screen: Option<String>,
    /// The label of a tap or gesture. A swap, a booster or a wait has none: it is not the same from run to run.
    pub action: Option<String>,
    /// The screen after it.
    pub to: Option<String>,
    pub effect: Effect,
}

impl Digest {
    pub fn read(folder: &Path) -> Result<Self> {
        let (trace, file) = (Trace::read(folder)?, folder.join(TRACE));
        let id = hash(&fs::read(&file).map_err(|cause| unreadable(&file, cause))?);
        let mut episodes: Vec<Episode> = Vec::new();
        for event in &trace.events {
            if let Event::Mission { name, .. } = event {
                episodes.push(Episode { mission: name.clone(), passed: false, moves: Vec::new() });
            }
            let Some(Episode { moves, passed, .. }) = episodes.last_mut() else { continue };
            match event {
                Event::Step(step) => {
                    moves.last_mut().into_iter().for_each(|last| last.to.clone_from(&step.before.screen));
                    let is_more_play =
                        |last: &Move| last.effect == Effect::Accepted && last.screen == step.before.screen;
                    if step.effect != Effect::Accepted || !moves.last().is_some_and(is_more_play) {
                        moves.push(Move::of(step));
                    }
                }
                // No step follows the last, so only the mission's proof tells where it led.
                Event::Goal(proof) if proof.met => {
                    let screen =
                        proof.condition.strip_prefix("screen: ").filter(|it| !it.contains(", ")).map(String::from);
                    moves.last_mut().into_iter().for_each(|last| last.to = last.to.take().or(screen.clone()));
                }
                // What a script does is no choice that advice could better.
                Event::Script(script) => moves.retain(|it| it.step < script.steps.0),
                Event::Task(_) | Event::Control(_) => moves.clear(),
                Event::MissionEnd(end) => *passed = end.passed,
                _ => {}
            }
        }
        let folder = path::absolute(folder).unwrap_or(folder.into()).display().to_string();
        let finds = trace.events.iter().filter_map(Find::of).collect();
        Ok(Self { version: VERSION, id, folder, pack: trace.header.pack, episodes, finds })
    }
}

impl Move {
    fn of(step: &Step) -> Self {
        let is_plain = step.choice.as_ref().is_some_and(|choice| !choice.pick.hold && choice.pick.onto.is_none());
        let on_board = |at| step.before.board.as_ref().is_some_and(|board| board.bounds().contains(at));
        let chosen = step.chosen().filter(|chosen| match &chosen.deed {
            Deed::Input { action } => !action.path().is_some_and(|(from, to)| from != to && on_board(to)),
            _ => false,
        });
        // A switch changes only its own picture.
        let is_redrawn = chosen
            .and_then(|chosen| chosen.rect)
            .is_some_and(|rect| step.changed.iter().any(|changed| changed.intersect(rect).is_some()));
        Self {
            step: step.number,
            frame: step.before.frame.clone(),
            screen: step.before.screen.clone(),
            action: chosen.filter(|_| is_plain && !step.actions.is_empty()).map(|chosen| chosen.label.clone()),
            to: None,
            effect: if step.effect == Effect::Nothing && is_redrawn { Effect::Changed } else { step.effect },
        }
    }
}

pub fn hash(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}
