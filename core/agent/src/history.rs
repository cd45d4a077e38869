//! What the run has done so far, and the advisories that follow from it. They are derived here and nowhere else.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use tapsight_protocol::{Effect, Remover};

use crate::observe::Seen;
use crate::turn::{Entry, Intent};
use crate::words;

/// How often an action may do nothing. A busy game can lose one tap.
const VAIN_TRIES: u32 = 2;
/// How often an action may be taken with no progress in between, while the screen offers something less worn.
const LAPS: u32 = 3;
/// How many lines of history a prompt holds.
const RECENT: usize = 5;
/// How many screens, pages and actions are remembered. A whole game has a few hundred, but scenery can be new for ever.
const REMEMBERED: usize = 5000;

/// An action on a screen.
type Deed = (u32, String);

/// The memory of a run.
#[derive(Debug, Default)]
pub struct History {
    /// Steps since the last progress: a screen or rows not seen before, or an accepted swap.
    pub idle: usize,
    /// How long it has waited on this screen.
    pub waited: Duration,
    /// Inputs in a row that did nothing.
    pub silent: usize,
    /// Steps in a row on which the chooser gave no usable answer, and nothing was done.
    pub unanswered: usize,
    /// What was last noted on such a step.
    pub unanswered_why: Option<String>,
    /// The chooser's answers that led somewhere: the key that it picked from each list.
    pub answers: BTreeMap<(u32, Vec<String>), String>,
    screens: BTreeSet<u32>,
    /// The screens to which progress led, and those on which waiting has given way to guessing.
    led_to: BTreeSet<u32>,
    guessed_on: BTreeSet<u32>,
    first_screen: Option<u32>,
    board_screens: BTreeSet<u32>,
    /// The captions of each stretch of a list that scrolling has brought up.
    pages: BTreeSet<Vec<String>>,
    /// All that the mission has done.
    taken: BTreeSet<Deed>,
    uses: BTreeMap<Deed, u32>,
    vain: BTreeMap<Deed, u32>,
    failed: BTreeMap<Deed, &'static str>,
    last: Option<Deed>,
    talked_to: BTreeSet<String>,
    levels: BTreeMap<u32, u32>,
    recent: VecDeque<(String, Effect, usize)>,
}

impl History {
    /// Failures, levels and what kind each screen is outlast a mission. The rest served its goal.
    pub fn begin_mission(&mut self) {
        let Self { failed, levels, first_screen, board_screens, .. } = std::mem::take(self);
        *self = Self { failed, levels, first_screen, board_screens, ..Self::default() };
    }

    /// Keeps an endless run's memory flat. What is forgotten costs a repeated question or a wasted tap.
    fn forget_if_full(&mut self) {
        if self.screens.len() + self.pages.len() + self.taken.len() + self.answers.len() + self.vain.len() > REMEMBERED
        {
            (self.screens, self.led_to, self.guessed_on, self.board_screens) = Default::default();
            (self.pages, self.taken, self.answers, self.vain) = Default::default();
        }
    }

    /// Takes in a step. `entry` is what was chosen, if anything was.
    pub fn record(&mut self, before: &Seen, entry: Option<&Entry>, effect: Effect, after: &Seen) {
        let screen = before.scene.screen_id;
        self.forget_if_full();
        self.first_screen.get_or_insert(screen);
        self.screens.insert(screen);
        if before.live.is_some() {
            self.board_screens.insert(screen);
        }
        let is_new = self.screens.insert(after.scene.screen_id);
        match entry.map(|entry| entry.intent) {
            Some(intent) if is_new && intent <= Intent::Swap => self.led_to.insert(after.scene.screen_id),
            Some(Intent::Unknown) => self.guessed_on.insert(screen),
            _ => false,
        };
        let mut progress = is_new || effect == Effect::Accepted;
        let stayed = after.scene.screen_id == screen && effect != Effect::Accepted;
        match entry.filter(|_| effect != Effect::Withheld) {
            Some(entry) if entry.intent == Intent::Wait => self.waited += after.at.saturating_sub(before.at),
            Some(entry) => progress |= self.record_input(screen, entry, effect, after),
            None => {}
        }
        if !stayed {
            self.waited = Duration::ZERO;
        }
        self.idle += 1;
        if progress {
            self.idle = 0;
            self.uses.clear();
        }
        if let Some(entry) = entry {
            self.remember(if entry.is_swap() { "swap" } else { &entry.candidate.label }, effect);
        }
    }

    /// True where it brought up rows that are new.
    fn record_input(&mut self, screen: u32, entry: &Entry, effect: Effect, after: &Seen) -> bool {
        let deed = (screen, entry.key.clone());
        self.taken.insert(deed.clone());
        self.silent = if effect == Effect::Nothing { self.silent + 1 } else { 0 };
        self.last = (!entry.is_swap()).then(|| deed.clone());
        match effect {
            // Play opens levels and enables buttons.
            Effect::Accepted => self.vain.clear(),
            _ if entry.is_swap() => {}
            Effect::Nothing => *self.vain.entry(deed).or_default() += 1,
            _ if entry.intent == Intent::Scroll => {
                self.vain.retain(|(there, _), _| *there != screen);
                let captions = after.scene.marks().iter();
                return self.pages.insert(captions.filter_map(|mark| mark.text.clone()).collect());
            }
            _ => {
                *self.uses.entry(deed).or_default() += 1;
                self.talked_to.extend(character(entry).map(String::from));
                if let Intent::Level(_, number) = entry.intent {
                    *self.levels.entry(number).or_default() += 1;
                }
            }
        }
        false
    }

    /// Counts a try that did nothing.
    pub fn note_vain(&mut self, seen: &Seen, entry: &Entry) {
        *self.vain.entry((seen.scene.screen_id, entry.key.clone())).or_default() += 1;
    }

    fn remember(&mut self, label: &str, effect: Effect) {
        match self.recent.back_mut().filter(|last| (last.0.as_str(), last.1) == (label, effect)) {
            Some((.., times)) => *times += 1,
            None => self.recent.push_back((label.into(), effect, 1)),
        }
        if self.recent.len() > RECENT {
            self.recent.pop_front();
        }
    }

    /// Rules the last tap or gesture out for the rest of the run.
    pub fn blame_last(&mut self, why: &'static str) {
        self.failed.extend(self.last.take().map(|deed| (deed, why)));
    }

    /// Removes what the run shows to be useless on this screen, and says why, for the chooser.
    pub fn advise(&self, screen: u32, entries: &mut [Entry]) -> Vec<String> {
        let count =
            |counts: &BTreeMap<Deed, u32>, entry: &Entry| *counts.get(&(screen, entry.key.clone())).unwrap_or(&0);
        // Waiting stays on offer, also where a pack's gesture has the same name.
        let is_open = |entry: &Entry| entry.is_offered() && entry.intent != Intent::Wait;
        for entry in entries.iter_mut().filter(|entry| is_open(entry) && !entry.is_swap()) {
            if let Some(why) = self.failed.get(&(screen, entry.key.clone())) {
                entry.remove(Remover::Advisory, "failed_before", *why);
            } else if let Some(id) = character(entry).filter(|id| self.talked_to.contains(*id)) {
                entry.remove(Remover::Advisory, "talked_to", format!("character {id} has been talked to"));
            } else if count(&self.vain, entry) >= if is_doubtful(entry) { 1 } else { VAIN_TRIES } {
                entry.remove(Remover::Advisory, "no_effect", "it did nothing");
            }
        }
        // The only way on is never removed, however worn: the limit on idle steps ends such a loop.
        let ways = entries.iter().filter(|entry| entry.is_offered() && entry.intent <= Intent::Retreat);
        let least = ways.map(|entry| count(&self.uses, entry)).min().unwrap_or(0);
        for entry in entries.iter_mut().filter(|entry| is_open(entry)) {
            let uses = count(&self.uses, entry);
            if uses >= LAPS && uses > least {
                entry.remove(Remover::Advisory, "cycle", format!("it led in a circle {uses} times"));
            }
        }
        let is_advised = |entry: &&Entry| entry.candidate.removed.as_ref().is_some_and(|it| it.by == Remover::Advisory);
        let line =
            |entry: &Entry| Some(format!("{}: {}", entry.candidate.label, entry.candidate.removed.as_ref()?.why));
        entries.iter().filter(is_advised).filter_map(line).collect()
    }

    /// How often the run has entered the level with this number.
    pub fn entered(&self, level: u32) -> u32 {
        self.levels.get(&level).copied().unwrap_or(0)
    }

    /// Whether it has done nothing on this screen as often as anything is tried.
    pub fn is_vain(&self, seen: &Seen, entry: &Entry) -> bool {
        self.vain.get(&(seen.scene.screen_id, entry.key.clone())).is_some_and(|&times| times >= VAIN_TRIES)
    }

    pub fn has_taken(&self, seen: &Seen, entry: &Entry) -> bool {
        self.taken.contains(&(seen.scene.screen_id, entry.key.clone()))
    }

    pub fn was_led_to(&self, seen: &Seen) -> bool {
        self.led_to.contains(&seen.scene.screen_id)
    }

    pub fn has_guessed(&self, seen: &Seen) -> bool {
        self.guessed_on.contains(&seen.scene.screen_id)
    }

    pub fn came_from_elsewhere(&self, seen: &Seen) -> bool {
        self.first_screen.is_some_and(|first| first != seen.scene.screen_id)
    }

    /// Whether this screen has shown a board in play, even if none can be read now.
    pub fn had_board(&self, seen: &Seen) -> bool {
        self.board_screens.contains(&seen.scene.screen_id)
    }

    /// What was done lately and what happened, oldest first.
    pub fn recent(&self) -> impl Iterator<Item = String> {
        self.recent.iter().map(|(label, effect, times)| match times {
            1 => format!("{label} -> {}", effect.name()),
            _ => format!("{label} -> {} ({times} times)", effect.name()),
        })
    }
}

/// A scroll at the end of a list, or a tap on what does not look like a button, gets no second try.
fn is_doubtful(entry: &Entry) -> bool {
    entry.intent == Intent::Scroll || entry.intent == Intent::Other && entry.mark.is_some()
}

fn character(entry: &Entry) -> Option<&str> {
    words::character_id(entry.mark.as_ref()?.name.as_deref()?)
}
