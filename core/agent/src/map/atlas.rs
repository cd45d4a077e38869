//! Which of the map's screens a look shows.
//!
//! The pack's name decides where there is one. Otherwise it is the screen with mostly the same words. Failing that,
//! it is a screen's *variant* where it has that screen's heading or layout, and was come by as that screen is: so a
//! scrolled list, each row's details and each line of a talk are one screen each.

use std::collections::BTreeMap;

use tapsight_pack::{Map, Means, ScreenKind, Way};

use super::glimpse::look_distance;
use super::naming::{numbered, rename};
use super::sketch::{Sketch, Wording};
use super::ways::{Offer, misfit};
use crate::words;

/// The likeness of words from which two looks show one screen. OCR drops a word here and there.
const SAME_WORDS: f32 = 0.6;
/// The same for a page and a dialog, whose frame can be missed, and for the tabs of one page.
const VERY_SAME_WORDS: f32 = 0.8;
/// A screen with fewer words than this is told by its colours too.
const FEW_WORDS: usize = 2;
const SAME_LOOK: f32 = 1.5;
/// A screen that varies is known by the words that it keeps, where it keeps this many. Any pop-up may say Next.
const TELLING_WORDS: usize = 3;
/// With fewer, its colours must be this near. Other dialogs in the same frame come to 1 and more.
const VERY_SAME_LOOK: f32 = 0.9;
/// Another tab takes away and brings at least this many words.
const TAB_WORDS: usize = 2;
/// How many of a screen's variants are remembered in a run.
const MAX_VARIANTS: usize = 12;

/// How the screen in view was come by.
#[derive(Debug, Clone)]
pub struct Approach {
    pub from: usize,
    pub way: usize,
    /// What was in view before, and its fingerprint's number.
    pub before: Sketch,
    pub before_id: u32,
}

/// The map, and what this run has seen of its screens.
#[derive(Debug)]
pub struct Atlas {
    pub map: Map,
    /// For each screen, what the map keeps of it and then this run's looks at it.
    sketches: Vec<Vec<Sketch>>,
    /// The screen that each fingerprint showed.
    by_print: BTreeMap<u32, usize>,
    /// How many screens the map had before this run. Their names are never changed.
    pub inherited: usize,
}

impl Atlas {
    pub fn new(map: Map) -> Self {
        let sketches = map.screens.iter().map(|(_, screen)| vec![Sketch::stored(screen)]).collect();
        Self { inherited: map.screens.0.len(), map, sketches, by_print: BTreeMap::new() }
    }

    pub fn len(&self) -> usize {
        self.sketches.len()
    }

    /// The screen that `sketch` shows, if the map has it. `print` is its fingerprint's number.
    pub fn place(
        &mut self,
        sketch: &Sketch,
        offers: &[Offer],
        print: u32,
        approach: Option<&Approach>,
    ) -> Option<usize> {
        let named = (0..self.len()).find(|&at| !sketch.pack.is_empty() && self.map[at].pack == sketch.pack);
        // What the pack names is no other screen that it names.
        let open = (0..self.len()).filter(|&at| sketch.pack.is_empty() || self.map[at].pack.is_empty());
        let left_tab = approach.filter(|approach| self.is_another_tab(sketch, print, approach)).map(|it| it.from);
        let open = open.filter(|&at| Some(at) != left_tab);
        let printed = || {
            let known = self.by_print.get(&print).copied();
            open.clone().find(|&at| Some(at) == known && self.map[at].kind == sketch.kind && self.is_close(at, sketch))
        };
        let worded = || {
            let least = if left_tab.is_some() { VERY_SAME_WORDS } else { SAME_WORDS };
            let scored = open.clone().map(|at| (at, self.likeness(at, sketch))).filter(|&(_, score)| score >= least);
            scored.min_by(|a, b| b.1.total_cmp(&a.1)).map(|(at, _)| at)
        };
        let same = named.or_else(worded).or_else(printed);
        // A page's tabs share its heading, so there only a known way tells which one this is.
        let is_led_to = |at| approach.is_some_and(|it| self.map.ends(self.way(it)).any(|end| end == at));
        let may_vary = |&at: &usize| left_tab.is_none() || is_led_to(at);
        let variant = || open.clone().filter(may_vary).find(|&at| self.is_variant(at, sketch, offers, approach));
        let screen = same.or_else(variant)?;
        self.learn(screen, sketch, approach);
        self.by_print.insert(print, screen);
        Some(screen)
    }

    pub fn add(&mut self, name: String, sketch: &Sketch, print: u32) -> usize {
        self.map.screens.0.push((name, sketch.to_screen()));
        self.sketches.push(vec![sketch.clone()]);
        self.by_print.insert(print, self.len() - 1);
        self.len() - 1
    }

    pub fn way(&self, approach: &Approach) -> &Way {
        &self.map[approach.from].ways[approach.way]
    }

    fn likeness(&self, screen: usize, sketch: &Sketch) -> f32 {
        let is_whole = |known: &&Sketch| !self.is_vague(screen) || !known.lines.is_empty();
        self.sketches[screen].iter().filter(is_whole).map(|known| likeness(known, sketch)).fold(0.0, f32::max)
    }

    /// Whether the map keeps too few words of a dialog to know it by.
    fn is_vague(&self, screen: usize) -> bool {
        let known = &self.map[screen];
        known.kind == ScreenKind::Dialog && known.varies && Wording::new(&known.words).len() < TELLING_WORDS
    }

    /// A fingerprint can miss what only words show, where two screens share their art.
    fn is_close(&self, screen: usize, sketch: &Sketch) -> bool {
        self.sketches[screen].iter().any(|known| !known.has_other_heading(sketch))
    }

    /// Whether a caption was tapped, and the page stayed but for its contents.
    fn is_another_tab(&self, sketch: &Sketch, print: u32, approach: &Approach) -> bool {
        let (way, before) = (self.way(approach), &approach.before.words);
        let kept = before.shared(&sketch.words).len();
        let is_named =
            way.by == Means::Tap && !Wording::new(&way.text).is_empty() && words::intent(&way.text).is_none();
        let has_no_heading = approach.before.heading.is_empty() && sketch.heading.is_empty();
        is_named
            && (approach.before.has_same_heading(sketch) || (has_no_heading && kept >= TAB_WORDS))
            && !matches!(sketch.kind, ScreenKind::Board | ScreenKind::Tutorial)
            && print != approach.before_id
            && before.likeness(&sketch.words) < VERY_SAME_WORDS
            && before.len().min(sketch.words.len()) >= kept + TAB_WORDS
    }

    fn is_variant(&self, screen: usize, sketch: &Sketch, offers: &[Offer], approach: Option<&Approach>) -> bool {
        let (known, looks) = (&self.map[screen], &self.sketches[screen]);
        let leads_there = |way: &Way| self.map.ends(way).any(|end| end == screen);
        let is_expected = approach.is_some_and(|it| it.from == screen || leads_there(self.way(it)));
        let is_sibling = approach.is_some_and(|it| {
            // Going back from a screen leads to its parent, which is no sibling of its children.
            let is_child = |way: &&Way| matches!(way.by, Means::Tap | Means::Level) && way.sign.is_empty();
            is_child(&self.way(it)) && self.map[it.from].ways.iter().filter(is_child).any(leads_there)
        });
        let same_heading = looks.iter().any(|look| look.has_same_heading(sketch));
        let same_layout = || looks.iter().any(|look| look.has_same_layout(sketch));
        let is_like = |look: &Sketch, most: f32| look_distance(&look.look, &sketch.look) <= most;
        let has_its_ways = || {
            let leads_on = |way: &&Way| way.by == Means::Tap && self.map.ends(way).any(|end| end != screen);
            known.ways.iter().filter(leads_on).all(|way| offers.iter().any(|it| misfit(way, &it.way).is_some()))
        };
        let has_its_words = || {
            let is_borne_out =
                || looks.iter().any(|look| is_like(look, VERY_SAME_LOOK)) || approach.is_some() && has_its_ways();
            known.varies
                && Wording::new(&known.words).is_in(&sketch.words)
                && (!self.is_vague(screen) || is_borne_out())
        };
        // Dialogs share their frame, so one that is full of words is not one that had hardly any.
        let same_colours = || {
            let is_wordy = sketch.kind == ScreenKind::Dialog && sketch.words.len() >= TELLING_WORDS;
            let most = if is_wordy { VERY_SAME_LOOK } else { SAME_LOOK };
            looks.iter().any(|look| is_like(look, most) && look.words.len().min(sketch.words.len()) < FEW_WORDS)
        };
        let has_stayed = approach.is_some_and(|it| it.from == screen);
        let has_scrolled = has_stayed && approach.is_some_and(|it| self.way(it).by == Means::Scroll);
        match sketch.kind {
            ScreenKind::Page if known.kind == ScreenKind::Dialog => is_expected && !has_stayed && has_its_words(),
            kind if kind != known.kind => false,
            ScreenKind::Page if same_heading && (known.varies || known.scrolls) => true,
            _ if has_scrolled => !looks.iter().all(|look| look.has_other_heading(sketch)),
            // A row's page may be laid out like its list, but has another heading.
            ScreenKind::Page if has_stayed && looks.iter().all(|look| look.has_other_heading(sketch)) => false,
            _ if is_expected => same_heading || same_layout() || has_its_words() || same_colours(),
            // Two dialogs that are both headed Confirm ask different things.
            _ if is_sibling => has_its_words() || (same_layout() && (!same_heading || known.varies)),
            _ => approach.is_none() && (has_its_words() || (same_heading && known.kind == ScreenKind::Page)),
        }
    }

    /// Keeps of a screen only what this look at it shows too, unless the difference may be a slip of OCR.
    fn learn(&mut self, screen: usize, sketch: &Sketch, approach: Option<&Approach>) {
        let first = &self.sketches[screen][0];
        let (kept, is_retitled) = (Wording::new(&self.map[screen].words), first.has_other_heading(sketch));
        let is_worded = matches!(sketch.kind, ScreenKind::Page | ScreenKind::Dialog) && !sketch.words.is_empty();
        let differs = is_worded && (is_retitled || first.words.likeness(&sketch.words) < SAME_WORDS);
        let is_fresh =
            self.sketches[screen].iter().all(|known| known.lines.is_empty() || likeness(known, sketch) < 1.0);
        if is_fresh && self.sketches[screen].len() < MAX_VARIANTS {
            self.sketches[screen].push(sketch.clone());
        }
        let known = &mut self.map[screen];
        if known.pack.is_empty() {
            known.pack.clone_from(&sketch.pack);
        }
        let shared = kept.shared(&sketch.words);
        if differs && !shared.is_empty() {
            (known.varies, known.words) = (true, shared.text());
        }
        if is_retitled && !known.heading.is_empty() {
            known.heading.clear();
            // It was named after one row of the list that leads to it.
            let is_ours = known.pack.is_empty() && screen >= self.inherited;
            if let Some(approach) = approach.filter(|approach| is_ours && approach.from != screen) {
                let name = numbered(&self.map, &format!("{}-detail", self.map.name(approach.from)));
                rename(&mut self.map, screen, &name);
            }
        }
    }
}

/// From 0 to 1. Boards are told apart by the pack alone: their counters and goals differ from level to level.
fn likeness(a: &Sketch, b: &Sketch) -> f32 {
    let words = a.words.likeness(&b.words);
    let (least, most) = (a.words.len().min(b.words.len()), a.words.len().max(b.words.len()));
    let same_colours = look_distance(&a.look, &b.look) <= SAME_LOOK;
    match (a.kind, b.kind) {
        (ScreenKind::Board, ScreenKind::Board) | (ScreenKind::Tutorial, ScreenKind::Tutorial) => 1.0,
        (ScreenKind::Board, ScreenKind::Tutorial) | (ScreenKind::Tutorial, ScreenKind::Board) => 0.0,
        _ if a.kind != b.kind && (words < VERY_SAME_WORDS || least < FEW_WORDS) => 0.0,
        _ if a.has_other_heading(b) => 0.0,
        _ if most == 0 => SAME_WORDS * f32::from(same_colours),
        _ if most < FEW_WORDS && !same_colours && !a.has_same_heading(b) => 0.0,
        _ => words,
    }
}
