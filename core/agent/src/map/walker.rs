//! Moving about: knowing where one is, taking a way, and writing down where it led.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use tapsight_pack::{Map, Means, ScreenKind, Way};
use tapsight_protocol::{Choice, Chosen, Effect, Pick, Stop};
use tapsight_vision::shrink::Shrinker;
use tapsight_vision::{Image, Rect};

use super::atlas::{Approach, Atlas};
use super::glimpse::Glimpse;
use super::naming::name_for;
use super::route::{Leg, Planner};
use super::sketch::Sketch;
use super::ways::{Offer, is_exit, is_icon, lies_on, misfit, offers};
use crate::context::Context;
use crate::link::{End, Flow};
use crate::observation::Look;
use crate::observe::SURE;
use crate::turn::{Entry, Intent, Turn};

/// A screen that the map lacks must still be there after this long, or it was a fade or a splash.
const CONFIRM: Duration = Duration::from_millis(600);
const CONFIRM_TRIES: usize = 4;
/// A plain button that seems to do nothing is given this much longer. A game may hold its picture while it loads.
const LOADING: Duration = Duration::from_millis(1500);
/// More swaps than a level allows, and how many in a row a board may turn down.
const MAX_SWAPS: usize = 150;
const MAX_REFUSALS: usize = 3;
/// More ways than this on one screen are scenery.
const MAX_WAYS: usize = 60;
/// The longer side of a screen's picture.
const PICTURE_SIDE: usize = 320;

/// Where the walker is.
pub struct Here {
    pub screen: usize,
    pub turn: Turn,
    pub sketch: Sketch,
    /// What is in view, by its place among the screen's ways.
    pub offers: BTreeMap<usize, Offer>,
}

pub struct Walker<'a> {
    pub context: &'a mut Context,
    pub atlas: Atlas,
    pub misses: BTreeMap<Leg, u32>,
    pub absent: BTreeSet<(usize, usize)>,
    /// The ways that this run has taken, and how often.
    pub taken: BTreeMap<(usize, usize), u32>,
    pub visited: BTreeSet<usize>,
    /// A picture of each screen that had none.
    pub pictures: Vec<(usize, Image)>,
    /// The way that opened the dialog in front, and that dialog.
    opened: Option<Leg>,
    /// The last way, if it has not led to another screen.
    unanswered: Option<Approach>,
    /// Each open level's box, with the step at which it was first seen.
    levels: Vec<(Rect, usize)>,
    /// The screens on which a way out has been waited for, and those on which all has been tried to find one.
    pub waited_on: BTreeSet<usize>,
    pub searched: BTreeSet<usize>,
}

impl<'a> Walker<'a> {
    pub fn new(context: &'a mut Context, map: Map) -> Flow<Self> {
        if context.options.board_only(&context.pack) {
            let why = "this is a whole desktop, where other programs could be tapped: choose a window, or give a pack";
            return Err(End::run(Stop::Unmet, why));
        }
        Ok(Self {
            context,
            atlas: Atlas::new(map),
            misses: BTreeMap::new(),
            absent: BTreeSet::new(),
            taken: BTreeMap::new(),
            visited: BTreeSet::new(),
            pictures: Vec::new(),
            opened: None,
            unanswered: None,
            levels: Vec::new(),
            waited_on: BTreeSet::new(),
            searched: BTreeSet::new(),
        })
    }

    pub fn planner(&self) -> Planner<'_> {
        Planner { map: &self.atlas.map, misses: &self.misses, absent: &self.absent, allow: &self.context.options.allow }
    }

    /// Looks, and adds to the map what it lacks.
    pub async fn look(&mut self, approach: Option<&Approach>) -> Flow<Here> {
        let mut unconfirmed: Option<Sketch> = None;
        for tries in 1.. {
            let seen = self.context.observe_marks().await?;
            let turn = self.context.list(&seen, None);
            let marks =
                seen.scene.marks.iter().flat_map(|all| all.marks.iter().map(|mark| mark.rect).chain(all.dialog));
            let boxes: Vec<Rect> = marks.collect();
            let (_, glimpse) = self.context.examine(Look::Glance, move |lens| Glimpse::new(lens.frame, &boxes)).await?;
            let sketch = Sketch::new(&turn, &glimpse);
            let offers = offers(&turn, &sketch, &glimpse);
            let print = seen.scene.screen_id;
            let has_stayed = |before: &Sketch| {
                before.kind == sketch.kind
                    && (before.words.is_in(&sketch.words) || before.words.len() == sketch.words.len())
            };
            let screen = match self.atlas.place(&sketch, &offers, print, approach) {
                Some(screen) => screen,
                None if tries < CONFIRM_TRIES && !unconfirmed.as_ref().is_some_and(has_stayed) => {
                    unconfirmed = Some(sketch);
                    self.context.pause(CONFIRM).await?;
                    continue;
                }
                None => {
                    let reserved: Vec<&str> = self.context.pack.manifest.screens.names().collect();
                    let way = approach.map(|approach| self.atlas.way(approach));
                    let name = name_for(&self.atlas.map, &sketch, &offers, way, &reserved);
                    self.atlas.add(name, &sketch, print)
                }
            };
            if self.visited.insert(screen) && self.atlas.map[screen].picture == 0 {
                self.take_picture(screen).await?;
            }
            let offers = self.enter(screen, offers);
            self.absent
                .retain(|(there, way)| *there != screen || !offers.get(way).is_some_and(|it| it.entry.is_safe()));
            return Ok(Here { screen, turn, sketch, offers });
        }
        unreachable!("the last try returns")
    }

    /// The picture is for people. It passes by the observation, since no decision reads it.
    async fn take_picture(&mut self, screen: usize) -> Flow<()> {
        let (sender, receiver) = std::sync::mpsc::channel();
        let shrink = move |lens: crate::behaviour::Lens<'_>| {
            let (width, height) = (lens.frame.width(), lens.frame.height());
            let [width, height] = [width, height].map(|side| (side * PICTURE_SIDE / width.max(height)).clamp(1, side));
            sender.send(Shrinker::new().shrink(lens.frame, width, height).to_image()).is_ok()
        };
        self.context.examine(Look::Glance, shrink).await?;
        self.pictures.extend(receiver.try_recv().map(|picture| (screen, picture)));
        Ok(())
    }

    /// Pairs what is in view with the screen's ways, the best fits first, and adds the rest to them.
    fn enter(&mut self, screen: usize, mut offers: Vec<Offer>) -> BTreeMap<usize, Offer> {
        self.keep_one_level(&mut offers);
        let ways = &mut self.atlas.map[screen].ways;
        let mut fits: Vec<(f32, usize, usize)> = Vec::new();
        for (at, way) in ways.iter().enumerate() {
            fits.extend(offers.iter().enumerate().filter_map(|(index, it)| Some((misfit(way, &it.way)?, at, index))));
        }
        fits.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut paired, mut offers) = (BTreeMap::new(), offers.into_iter().map(Some).collect::<Vec<_>>());
        for (_, at, index) in fits {
            if let Some(offer) = offers[index].take_if(|_| !paired.contains_key(&at)) {
                let (way, seen) = (&mut ways[at], &offer.way);
                // It only held up a known way in this run, or was for want of a reading.
                let is_passing = (self.absent.contains(&(screen, at))
                    && !self.context.options.allow.contains(&way.guard))
                    || way.guard == "unread";
                // A guard that has once objected stands where a misreading would lift it.
                if way.to.is_empty() && (!seen.guard.is_empty() || way.guard.is_empty() || way.guard == "unread") {
                    (way.guard, way.untried) = (seen.guard.clone(), seen.untried.clone());
                } else if !way.to.is_empty() && seen.guard.is_empty() && is_passing {
                    way.guard.clear();
                }
                way.place = seen.place;
                paired.insert(at, offer);
            }
        }
        for offer in offers.into_iter().flatten() {
            let is_barred = |way: &Way| (way.skip || !way.guard.is_empty()) && lies_on(&offer.way, way);
            let is_misread = offer.way.guard.is_empty() && is_icon(&offer.way) && ways.iter().any(is_barred);
            if !is_misread && (ways.len() < MAX_WAYS || offer.way.by != Means::Tap || is_exit(&offer.entry)) {
                ways.push(offer.way.clone());
                paired.insert(ways.len() - 1, offer);
            }
        }
        paired
    }

    /// Of the open levels, keeps the one that the pack calls next, or else the one that opened last.
    fn keep_one_level(&mut self, offers: &mut Vec<Offer>) {
        let (levels, step) = (&mut self.levels, self.context.summary.steps);
        let rank = |offer: &Offer| {
            let rect = offer.entry.candidate.rect.unwrap_or_default();
            let since = levels.iter().find(|(known, _)| known.contains(rect.center())).map(|level| level.1);
            levels.extend(since.is_none().then_some((rect, step)));
            let is_next = matches!(offer.entry.intent, Intent::Level(0, _));
            (!is_next, std::cmp::Reverse(since.unwrap_or(step)), offer.entry.candidate.id)
        };
        let best = offers.iter().filter(|offer| offer.way.by == Means::Level).map(rank).min();
        offers.retain(|offer| {
            offer.way.by != Means::Level || best.is_some_and(|best| best.2 == offer.entry.candidate.id)
        });
    }

    /// Takes a way that is in view, and writes down where it led.
    pub async fn take(&mut self, here: Here, way: usize, reason: &str) -> Flow<Here> {
        let Here { screen: from, turn, sketch, offers } = here;
        let (by, entry) = (offers[&way].way.by, &offers[&way].entry);
        let approach = Approach { from, way, before: sketch, before_id: turn.seen.scene.screen_id };
        *self.taken.entry((from, way)).or_default() += 1;
        let effect = self.act(turn, entry, reason).await?;
        if by == Means::Play {
            self.play_on(&approach.before, reason).await?;
        }
        if !self.context.keep_app().await? {
            let left = &mut self.atlas.map[from].ways[way];
            (left.skip, left.untried) = (left.to.is_empty(), "it led out of the app".into());
            return self.look(None).await;
        }
        if effect == Effect::Withheld {
            // Nothing was sent, so another screen can only be the late answer to the way before.
            let late = self.unanswered.take();
            let there = self.look(late.as_ref()).await?;
            if let Some(late) = late.filter(|late| late.from == from && there.screen != from) {
                self.record((from, late.way, there.screen), false);
                self.taken.entry((from, way)).and_modify(|times| *times -= 1);
            }
            return Ok(there);
        }
        let mut there = self.look(Some(&approach)).await?;
        let is_button = entry.candidate.certainty >= SURE && (is_exit(entry) || !is_icon(&offers[&way].way));
        if there.screen == from && by == Means::Tap && is_button {
            self.context.pause(LOADING).await?;
            there = self.look(Some(&approach)).await?;
        }
        self.atlas.map[from].scrolls |= by == Means::Scroll && there.screen == from && has_moved(&approach, &there);
        self.record((from, way, there.screen), is_exit(entry) || by == Means::Back);
        self.unanswered = (there.screen == from).then_some(approach);
        Ok(there)
    }

    pub async fn act(&mut self, turn: Turn, entry: &Entry, reason: &str) -> Flow<Effect> {
        self.context.check_steps()?;
        let choice = Choice { by: Chosen::Policy, pick: Pick::new(entry.candidate.id, reason) };
        let effect = self.context.act(turn, Some(choice)).await;
        // The step has noted them.
        self.context.link.mailbox().errors.clear();
        effect
    }

    /// Makes the best swap for as long as the board stays. A tutorial is over once any swap will do.
    async fn play_on(&mut self, board: &Sketch, reason: &str) -> Flow<()> {
        self.context.hand.failures = 0;
        for _ in 0..MAX_SWAPS {
            let seen = self.context.observe().await?;
            let turn = self.context.list(&seen, None);
            let is_same = |swap: &&Entry| (swap.intent == Intent::Tutorial) == (board.kind == ScreenKind::Tutorial);
            let swap = turn.offered().find(|entry| entry.is_swap()).filter(is_same).cloned();
            match swap.filter(|_| self.context.hand.failures < MAX_REFUSALS) {
                Some(swap) => self.act(turn, &swap, reason).await?,
                None => break,
            };
        }
        Ok(())
    }

    fn record(&mut self, leg @ (from, way, to): Leg, is_exit: bool) {
        self.misses.remove(&leg);
        // What a pop-up hid is where the way before it leads when no pop-up comes.
        let hidden =
            self.opened.filter(|&(before, _, dialog)| is_exit && dialog == from && ![before, from].contains(&to));
        for (screen, way) in hidden.map(|(before, way, _)| (before, way)).into_iter().chain([(from, way)]) {
            let name = self.atlas.map.name(to).to_owned();
            let way = &mut self.atlas.map[screen].ways[way];
            way.untried.clear();
            // A way that leads anywhere is not marked down for a tap that was lost.
            if !way.to.contains(&name) && (to != screen || way.to.is_empty()) {
                way.to.push(name);
            }
        }
        if to != from {
            let own = self.atlas.map.name(from).to_owned();
            self.atlas.map[from].ways[way].to.retain(|name| *name != own);
            self.opened = (self.atlas.map[to].kind == ScreenKind::Dialog).then_some(leg);
        }
    }
}

/// Whether a scroll brought other rows up.
pub fn has_moved(approach: &Approach, here: &Here) -> bool {
    let scene = &here.turn.seen.scene;
    scene.scrolled
        || (scene.screen_id != approach.before_id && approach.before.words.likeness(&here.sketch.words) < 1.0)
}
