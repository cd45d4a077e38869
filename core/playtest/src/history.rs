//! A play, as its log tells it. A gateway knows nothing else, so a restart loses nothing.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Map, Value, json};

use crate::log::{Chain, Entry, Request, Start};
use crate::round::Isolation;
use crate::view::{Detail, Move, Refusal, Shown, Status, View};

/// A move that stands, and what came of it.
#[derive(Debug, Clone)]
pub struct Made {
    pub made: Move,
    pub label: String,
    pub reason: String,
    pub view: View,
    pub detail: Detail,
}

/// An `action` that is logged, and has no reply yet.
#[derive(Debug, Clone)]
pub struct Pending {
    pub id: String,
    pub request: Request,
    pub reason: String,
}

#[derive(Debug, Clone, Default)]
pub struct History {
    pub start: Option<Start>,
    pub opening: Option<(View, Detail)>,
    /// A move on which the game stopped is not among these: a resume goes on from before it.
    pub moves: Vec<Made>,
    pub latest: Shown,
    pub pending: Option<Pending>,
    /// The first result for each request id.
    pub ledger: HashMap<String, (Request, Value)>,
    /// Why the game stopped, each time that it did.
    pub troubles: Vec<String>,
    /// The moves that a guard refused.
    pub guarded: Vec<String>,
    pub game_notes: Vec<String>,
    pub own_notes: Vec<String>,
    pub reports: Vec<Map<String, Value>>,
    pub calls: usize,
    pub resumes: usize,
    /// Who has played, in turn: a resume may bring another.
    pub players: Vec<String>,
    /// One for each time that a player was started.
    pub isolation: Vec<Isolation>,
    /// `Some(None)` where the player left of its own will.
    pub end: Option<Option<String>>,
}

impl History {
    /// Fails with the damage, where the chain does not hold.
    pub fn read(folder: &Path) -> Result<(Self, Chain), String> {
        let mut history = Self::default();
        let chain = Chain::read(folder, |entry| history.take(entry))?;
        Ok((history, chain))
    }

    pub fn take(&mut self, entry: Entry) {
        self.calls += usize::from(matches!(entry, Entry::Input { .. } | Entry::Refusal { .. } | Entry::Call { .. }));
        match entry {
            Entry::Start(start) => (self.players, self.start) = (vec![start.player.clone()], Some(*start)),
            Entry::View { reply, detail } => {
                self.opening.get_or_insert_with(|| (reply.view.clone(), detail));
                self.show(reply);
            }
            Entry::Input { id, request, reason } => self.pending = Some(Pending { id, request, reason }),
            Entry::Reply { reply, detail } => {
                let Some(Pending { id, request, reason }) = self.pending.take() else { return };
                let (made, label) = (request.made.clone(), request.made.label(&self.latest.view));
                match reply.view.status {
                    Status::Stopped => self.troubles.push(format!("{}, after {label}", detail.trouble)),
                    _ => self.moves.push(Made { made, label, reason, view: reply.view.clone(), detail }),
                }
                self.ledger.insert(id, (request, json!(reply)));
                self.show(reply);
            }
            Entry::Refusal { id, request, reply, why } => {
                if reply["error"] == Refusal::GUARDED {
                    self.guarded.push(format!("{} ({why})", request.made));
                }
                self.pending = None;
                self.ledger.insert(id, (request, reply));
            }
            Entry::Call { tool, input, reply } => match (tool.as_str(), input) {
                _ if reply.get("error").is_some() => {}
                ("notebook", input) => self.own_notes.extend(note_in(&input)),
                ("report", Value::Object(report)) => self.reports.push(report),
                _ => {}
            },
            Entry::Resume { player, .. } => {
                (self.resumes, self.end) = (self.resumes + 1, None);
                if !player.is_empty() && self.players.last() != Some(&player) {
                    self.players.push(player);
                }
            }
            Entry::Isolation(isolation) => self.isolation.push(isolation),
            Entry::End { cut_short } => self.end = Some(cut_short),
        }
    }

    fn show(&mut self, shown: Shown) {
        for note in &shown.view.notes {
            if !self.game_notes.contains(note) {
                self.game_notes.push(note.clone());
            }
        }
        self.latest = shown;
    }

    /// The view after the last move that stands.
    pub fn standing(&self) -> Option<&View> {
        self.moves.last().map(|last| &last.view).or(self.opening.as_ref().map(|(view, _)| view))
    }

    /// Why the play says nothing about the game, if it does not.
    pub fn cut_short(&self) -> Option<String> {
        match (self.latest.view.status, &self.end) {
            (Status::Won | Status::Lost | Status::Over, _) => None,
            (Status::Stopped, _) => self.troubles.last().cloned(),
            _ if self.opening.is_none() => Some("it never started".into()),
            (Status::Playing, Some(end)) => end.clone(),
            (Status::Playing, None) => Some("it was killed".into()),
        }
    }
}

/// The note that a `notebook` call adds.
pub fn note_in(input: &Value) -> Option<String> {
    let mut texts = ["text", "note"].into_iter().filter_map(|key| input[key].as_str()).map(str::trim);
    texts.find(|text| !text.is_empty()).map(String::from)
}
