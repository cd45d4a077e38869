//! The numbered list of one screen.

use std::sync::Arc;

use tapsight_protocol::{Action, Candidate, Deed, Origin, Removal, Remover};
use tapsight_vision::{Mark, Marks, Place, Point, Rect};

use crate::context::Context;
use crate::observe::Seen;

/// The most swaps that are offered. The solver's ranking is better than a model's, and each line costs tokens.
const MAX_SWAPS: usize = 5;
/// The most taps that are offered.
const MAX_TAPS: usize = 30;
/// The side of the grid by which two taps with one caption are told apart.
const KEY_GRID: f32 = 12.0;

/// The name of a removal that only keeps the list short.
pub const CUT: &str = "cut";

/// What a candidate is for. The built-in policy takes them in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Intent {
    /// The mission names it, at this place in its list.
    Preferred(usize),
    Tutorial,
    /// Play, Next or Retry, by rank.
    Progress(usize),
    /// How often the run has entered it, and its number.
    Level(u32, u32),
    Close,
    Acknowledge,
    Swap,
    Character,
    Back,
    /// From here on the policy knows no reason for it, and tries it only after a wait.
    Booster,
    Unknown,
    /// A back button that would undo progress, and after it the back key.
    Retreat,
    BackKey,
    /// From here on the policy never tries it.
    Other,
    Scroll,
    Wait,
    End,
}

/// A candidate, with what only the agent needs to know of it.
#[derive(Debug, Clone)]
pub struct Entry {
    pub candidate: Candidate,
    pub intent: Intent,
    /// What it is, wherever it is.
    pub what: String,
    /// The same for the same thing in the same place, from one visit of a screen to the next.
    pub key: String,
    pub mark: Option<Mark>,
    /// The cells that a swap should clear, other than its own two.
    pub partners: Vec<Place>,
}

impl Entry {
    pub fn new(label: String, deed: Deed, origin: Origin, intent: Intent) -> Self {
        let (what, key) = (label.clone(), label.clone());
        let candidate = Candidate { id: 0, label, deed, rect: None, origin, certainty: 1.0, removed: None };
        Self { candidate, intent, what, key, mark: None, partners: Vec::new() }
    }

    pub fn input(label: impl Into<String>, action: Action, origin: Origin, intent: Intent) -> Self {
        Self::new(label.into(), Deed::Input { action }, origin, intent)
    }

    /// Says what it acts on, and where that is within `frame`.
    pub fn on(mut self, what: String, rect: Rect, frame: Rect) -> Self {
        let cell = |at: f32, side: usize| (at * KEY_GRID / side.max(1) as f32) as u32;
        self.key = format!("{what}@{},{}", cell(rect.center().x, frame.width), cell(rect.center().y, frame.height));
        (self.what, self.candidate.rect) = (what, Some(rect));
        self
    }

    /// The first reason to remove it stands.
    pub fn remove(&mut self, by: Remover, name: &str, why: impl Into<String>) {
        self.candidate.removed.get_or_insert_with(|| Removal { by, name: name.into(), why: why.into() });
    }

    pub fn is_offered(&self) -> bool {
        self.candidate.removed.is_none()
    }

    /// Whether nothing but the history or the length of the list speaks against it.
    pub fn is_safe(&self) -> bool {
        self.candidate.removed.as_ref().is_none_or(|removal| removal.by == Remover::Advisory || removal.name == CUT)
    }

    pub fn is_swap(&self) -> bool {
        matches!(self.candidate.deed, Deed::Swap { .. })
    }

    /// Where it taps, if it is a tap.
    pub fn tap(&self) -> Option<Point> {
        match self.candidate.deed {
            Deed::Input { action: Action::Tap { at } } => Some(at),
            _ => None,
        }
    }

    /// Where something that is dragged onto it is let go.
    pub fn landing(&self) -> Option<Point> {
        match self.candidate.deed {
            Deed::Swap { start, .. } => Some(start),
            _ => self.tap(),
        }
    }
}

/// Everything that could be done on one screen: what is offered, best first, and then what was removed.
#[derive(Debug, Clone)]
pub struct Turn {
    pub seen: Arc<Seen>,
    pub entries: Vec<Entry>,
    pub advisories: Vec<String>,
}

impl Turn {
    pub fn offered(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().filter(|entry| entry.is_offered())
    }

    /// The offered entry with this number.
    pub fn get(&self, id: u32) -> Option<&Entry> {
        self.offered().find(|entry| entry.candidate.id == id)
    }

    pub fn candidates(&self) -> Vec<Candidate> {
        self.offered().map(|entry| entry.candidate.clone()).collect()
    }
}

impl Context {
    /// The list for a screen, with guards and advisories applied. `extra` is something that a mission spells out.
    pub fn list(&mut self, seen: &Arc<Seen>, extra: Option<Entry>) -> Turn {
        let mut entries = self.swaps(seen);
        entries.extend(self.taps(seen));
        entries.extend(self.gestures(seen));
        entries.extend(extra);
        self.guard(seen, &mut entries);
        let advisories = self.history.advise(seen.scene.screen_id, &mut entries);
        // A guess that has been made comes after those that have not.
        entries.sort_by_cached_key(|entry| {
            (entry.intent, entry.intent == Intent::Unknown && self.history.has_taken(seen, entry))
        });
        cut(entries.iter_mut().filter(|entry| entry.is_swap()), MAX_SWAPS);
        cut(entries.iter_mut().filter(|entry| entry.tap().is_some()), MAX_TAPS);
        entries.sort_by_key(|entry| !entry.is_offered());
        entries.iter_mut().zip(1..).for_each(|(entry, id)| entry.candidate.id = id);
        Turn { seen: Arc::clone(seen), entries, advisories }
    }

    /// Removes each entry that could do harm on this screen.
    pub fn guard(&self, seen: &Seen, entries: &mut [Entry]) {
        let unmarked = Marks::default();
        let rules = self.guards.screen(seen.scene.marks.as_ref().unwrap_or(&unmarked), &seen.scene.sight);
        let board_only = self.board_only();
        for entry in entries {
            let blocked = match &entry.candidate.deed {
                Deed::Wait | Deed::End => None,
                Deed::Swap { start, end, .. } => rules.point(*start).or_else(|| rules.point(*end)),
                Deed::Input { .. } if board_only => {
                    entry.remove(Remover::Guard, "desktop", "only board moves are made on a whole desktop");
                    continue;
                }
                Deed::Input { action: Action::Wheel { .. } } => None,
                Deed::Input { action: Action::Key { key, .. } } => rules.key(key),
                Deed::Input { action: Action::Text { text } } if text.contains(['\n', '\r']) => rules.key("enter"),
                Deed::Input { action } => {
                    let own = entry.mark.as_ref().and_then(|mark| rules.mark(mark));
                    let (from, to) = action.path().unzip();
                    // A scroll lets go of nothing, but anything else that is dropped on a button may press it.
                    let to = to.filter(|_| entry.intent != Intent::Scroll && to != from);
                    own.or_else(|| from.into_iter().chain(to).find_map(|point| rules.point(point)))
                }
            };
            if let Some(blocked) = blocked.filter(|_| entry.is_safe()) {
                entry.candidate.removed = None;
                entry.remove(Remover::Guard, &blocked.guard, blocked.reason);
            }
        }
    }
}

fn cut<'a>(entries: impl Iterator<Item = &'a mut Entry>, most: usize) {
    for entry in entries.filter(|entry| entry.is_offered()).skip(most) {
        entry.remove(Remover::Screen, CUT, format!("only the best {most} of its kind are offered"));
    }
}
