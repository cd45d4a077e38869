//! The behaviour that tries every way that the guards allow, the nearest first.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use tapsight_pack::{Map, Means, Mission, ScreenKind, Way};
use tapsight_protocol::{Event, Stop};
use tapsight_vision::Image;

use super::seek::LIST;
use super::walker::{Here, Walker};
use super::ways::{Offer, are_alike, is_exit, is_icon, look_alike, share_a_box};
use crate::behaviour::{Behaviour, Work};
use crate::context::Context;
use crate::link::{End, Flow};
use crate::turn::Intent;

/// The steps of a run that names no limit: about an hour on a phone.
const STEPS: usize = 2000;
/// With more screens or ways than these, the file would pass the size that a pack allows.
const MAX_SCREENS: usize = 250;
const MAX_WAYS: usize = 3000;
/// A list is scrolled until it has this often in a row brought up only more of the same.
const BARREN_SCROLLS: u32 = 2;
/// A line of a talk leads to the next, and only the last one out.
const MAX_LINES: u32 = 6;

/// Explores from the pack's map, and keeps the larger one for its owner.
#[derive(Debug, Default)]
pub struct Explore(Mutex<Option<Chart>>);

/// What exploring leaves, however it ended.
#[derive(Debug)]
pub struct Chart {
    /// The pack's map, extended.
    pub map: Map,
    /// A picture of each screen that had none, with its place in the map's list.
    pub pictures: Vec<(usize, Image)>,
}

impl Explore {
    /// What the last run left, unless it saw no screen.
    pub fn take(&self) -> Option<Chart> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl Behaviour for Explore {
    fn name(&self) -> String {
        "explore".into()
    }

    fn mission(&self) -> Mission {
        Mission { goal: "Find every screen, and the ways between them.".into(), ..Mission::default() }
    }

    fn work<'a>(&'a self, context: &'a mut Context) -> Work<'a> {
        Box::pin(async move {
            context.options.steps.get_or_insert(STEPS);
            let map = Map { version: Map::VERSION, ..context.pack.map.clone() };
            let mut survey = Survey::new(Walker::new(context, map)?);
            let ended = survey.run().await;
            let chart = survey.finish();
            let found = format!("the map has {} screens", chart.map.screens.0.len());
            let has_any = !chart.map.screens.is_empty();
            *self.0.lock().unwrap_or_else(PoisonError::into_inner) = has_any.then_some(chart);
            match ended {
                Ok(()) => Ok(found),
                Err(End { stop: Stop::Limit, reason, .. }) => Ok(format!("{found}, and {reason}")),
                Err(end) => Err(end),
            }
        })
    }
}

struct Survey<'a> {
    walker: Walker<'a>,
    /// The ways that this run has seen, as they were when last in view.
    last: BTreeMap<(usize, usize), Offer>,
    /// Those of them that it has not finished with. One that is gone when its turn comes is finished with.
    open: BTreeSet<(usize, usize)>,
    /// For each list, the scrolls in a row that brought nothing new.
    barren: BTreeMap<usize, u32>,
    /// The ways that are to be taken once more than they have been, with that count.
    again: BTreeMap<(usize, usize), u32>,
    /// How many screens had been told of, and had been found when the last level was begun anew.
    told: usize,
    found_by_last_round: usize,
}

impl<'a> Survey<'a> {
    fn new(walker: Walker<'a>) -> Self {
        let known = walker.atlas.len();
        let (open, last, barren, again) = Default::default();
        Self { walker, open, last, barren, again, told: known, found_by_last_round: known }
    }

    async fn run(&mut self) -> Flow<()> {
        let mut here = self.walker.look(None).await?;
        loop {
            self.take_stock(&here)?;
            if let Some(way) = self.next_way(&here) {
                here = self.try_way(here, way).await?;
                continue;
            }
            self.open.retain(|&(screen, _)| screen != here.screen);
            let in_view = |way| here.offers.contains_key(&way);
            let leg = self.walker.planner().first_leg(here.screen, in_view, |screen| self.has_more(screen));
            if let Some(leg) = leg {
                let reason = format!("on the way to what is untried, by {}", self.walker.atlas.map.name(leg.2));
                here = self.walker.follow(here, leg, &reason).await?;
                continue;
            }
            let is_dead_end = self.walker.planner().first_leg(here.screen, |_| true, |_| true).is_none();
            let is_cut_off = (0..self.walker.atlas.len()).any(|screen| self.has_more(screen));
            if is_dead_end || is_cut_off {
                let has_tried;
                (here, has_tried) = self.walker.escape(here, "no known way leads on from here").await?;
                if has_tried {
                    continue;
                } else if is_dead_end {
                    let name = self.walker.atlas.map.name(here.screen);
                    return Err(End::run(Stop::NoProgress, format!("nothing that is allowed leads out of {name}")));
                }
            }
            if !self.play_again() {
                return Ok(());
            }
        }
    }

    fn take_stock(&mut self, here: &Here) -> Flow<()> {
        while self.told < self.walker.atlas.len() {
            let text = format!("found the screen {}", self.walker.atlas.map.name(self.told));
            self.walker.context.report(Event::Note { text });
            self.told += 1;
        }
        for (&at, offer) in &here.offers {
            self.open.insert((here.screen, at));
            self.last.insert((here.screen, at), offer.clone());
        }
        let map = &self.walker.atlas.map;
        let is_full = map.screens.0.len() >= MAX_SCREENS || map.ways().count() >= MAX_WAYS;
        if is_full { Err(End::run(Stop::Limit, "it is as large as a map can be")) } else { Ok(()) }
    }

    /// Whether there is a reason to go there. A screen of an earlier run may have gained a button.
    fn has_more(&self, screen: usize) -> bool {
        let mut ways = self.open.range((screen, 0)..(screen + 1, 0));
        !self.walker.visited.contains(&screen) || ways.any(|key| self.is_wanted(*key, &self.last[key]))
    }

    /// What stays on the screen comes before what leaves it for good.
    fn next_way(&self, here: &Here) -> Option<usize> {
        let rank = |offer: &Offer| match (offer.way.by, offer.entry.intent) {
            _ if is_exit(&offer.entry) => 4,
            (Means::Scroll, _) => 1,
            (Means::Play, _) => 3,
            (Means::Level, _) | (_, Intent::Progress(_) | Intent::Acknowledge) => 2,
            _ => 0,
        };
        let wanted = here.offers.iter().filter(|&(&at, offer)| self.is_wanted((here.screen, at), offer));
        wanted.min_by_key(|(_, offer)| (rank(offer), offer.entry.candidate.id)).map(|(&at, _)| at)
    }

    fn is_wanted(&self, key @ (screen, at): (usize, usize), offer: &Offer) -> bool {
        let map = &self.walker.atlas.map;
        let (way, times) = (&map[screen].ways[at], self.walker.taken.get(&key).copied().unwrap_or(0));
        let did_nothing = !way.to.is_empty() && map.ends(way).all(|end| end == screen);
        let is_allowed = offer.entry.is_safe() && offer.way.untried.is_empty() && self.walker.planner().may_take(way);
        is_allowed
            && match way.by {
                Means::Back | Means::Wait => false,
                _ if self.again.get(&key) == Some(&times) => true,
                // A button that was greyed out may work by now.
                _ => {
                    times == 0
                        && (way.to.is_empty() || (did_nothing && !is_icon(way)))
                        && self.like(screen, offer).is_none()
                }
            }
    }

    /// Where several ways like this one all did the same, the screen that they led to.
    fn like(&self, screen: usize, offer: &Offer) -> Option<usize> {
        let (map, way) = (&self.walker.atlas.map, &offer.way);
        let tried = map[screen].ways.iter().filter(|other| !other.to.is_empty());
        let like = tried.clone().filter(|other| are_alike(way, other));
        let ends: Vec<usize> = like.clone().flat_map(|other| map.ends(other)).filter(|&end| end != screen).collect();
        let votes = |end: usize| ends.iter().filter(|&&other| other == end).count();
        // A pop-up may have come after one of them.
        let usual = ends.iter().copied().find(|&end| votes(end) >= LIST * (1 + ends.len() - votes(end)));
        // Buttons that do nothing say little of the next one, but plain text and copies of one picture do.
        let is_text = offer.entry.intent == Intent::Other && !is_icon(way);
        let are_idle = ends.is_empty() && like.filter(|other| is_text || look_alike(way, other)).count() >= LIST;
        let mut in_its_place = tried.filter(|other| map[screen].varies && is_icon(other) && share_a_box(way, other));
        let is_emblem = is_icon(way) && in_its_place.any(|other| map.ends(other).all(|end| end == screen));
        let is_plain = offer.entry.intent < Intent::Booster || is_exit(&offer.entry);
        usual.or((are_idle || is_emblem).then_some(screen)).filter(|_| !is_plain)
    }

    async fn try_way(&mut self, here: Here, way: usize) -> Flow<Here> {
        let (screen, key, offer) = (here.screen, (here.screen, way), here.offers[&way].clone());
        let (words, known) = (here.sketch.words.clone(), self.walker.atlas.map[screen].ways.len());
        let there = self.walker.take(here, way, "it has not been tried").await?;
        let (times, map) = (self.walker.taken[&key], &self.walker.atlas.map);
        let has_changed = there.screen == screen && words.likeness(&there.sketch.words) < 1.0;
        let is_worth_another = match offer.way.by {
            Means::Scroll if has_changed && map[screen].scrolls => {
                let mut new = there.offers.range(known..);
                let is_fruitful = new.any(|(&at, offer)| self.is_wanted((screen, at), offer));
                let barren = self.barren.entry(screen).or_default();
                *barren = if is_fruitful { 0 } else { *barren + 1 };
                *barren < BARREN_SCROLLS
            }
            Means::Tap if has_changed => offer.entry.intent <= Intent::Acknowledge && times < MAX_LINES,
            // A pop-up, which other screens lead to as well, may have taken the place of what the way does.
            _ => {
                let is_pop_up = |(from, _, other): (usize, usize, &Way)| {
                    ![screen, there.screen].contains(&from) && map.ends(other).any(|end| end == there.screen)
                };
                let was_withheld = map[screen].ways[way].to.is_empty();
                let is_dialog = map[there.screen].kind == ScreenKind::Dialog && there.screen != screen;
                times == 1 && (was_withheld || (is_dialog && offer.way.by == Means::Tap && map.ways().any(is_pop_up)))
            }
        };
        if is_worth_another {
            self.again.insert(key, times);
        }
        Ok(there)
    }

    /// What follows a level often differs from one to the next, so levels are played while that finds screens.
    fn play_again(&mut self) -> bool {
        let map = &self.walker.atlas.map;
        if std::mem::replace(&mut self.found_by_last_round, map.screens.0.len()) == map.screens.0.len() {
            return false;
        }
        let plays = map.ways().filter(|&(from, _, way)| way.by == Means::Play && map[from].kind == ScreenKind::Board);
        let results: BTreeSet<usize> = plays.flat_map(|(_, _, way)| map.ends(way)).collect();
        for &screen in results.iter().filter(|&&screen| map[screen].kind != ScreenKind::Board) {
            let leads_on = |&(_, at): &(usize, usize)| map.ends(&map[screen].ways[at]).any(|end| end != screen);
            if let Some(key) = self.last.range((screen, 0)..(screen + 1, 0)).map(|(&key, _)| key).find(leads_on) {
                self.again.insert(key, self.walker.taken.get(&key).copied().unwrap_or(0));
                self.open.insert(key);
            }
        }
        true
    }

    /// Says of each way that was not taken why not, and drops those that were only seen once.
    fn finish(mut self) -> Chart {
        let mut map = self.walker.atlas.map.clone();
        for screen in 0..map.screens.0.len() {
            let was_seen = self.last.range((screen, 0)..(screen + 1, 0)).next().is_some();
            let ways = std::mem::take(&mut map[screen].ways).into_iter().enumerate();
            map[screen].ways = ways.filter_map(|(at, way)| self.settle((screen, at), way, was_seen)).collect();
        }
        Chart { map, pictures: std::mem::take(&mut self.walker.pictures) }
    }

    fn settle(&self, key @ (screen, _): (usize, usize), mut way: Way, was_seen: bool) -> Option<Way> {
        let map = &self.walker.atlas.map;
        let is_idle = map.ends(&way).all(|end| end == screen);
        if way.by == Means::Scroll && self.barren.get(&screen) == Some(&BARREN_SCROLLS) {
            way.untried = "the rest of the list looks like what came before".into();
        }
        match self.last.get(&key) {
            _ if way.skip => {}
            _ if matches!(way.by, Means::Back | Means::Wait) && is_idle => return None,
            _ if !way.to.is_empty() => {}
            None if was_seen && way.guard.is_empty() => return None,
            Some(offer) if way.untried.is_empty() => {
                way.untried = match self.like(screen, offer) {
                    Some(end) if end == screen => "others like it did nothing".into(),
                    Some(_) => "others like it all led to one screen".into(),
                    None => "the run did not get back to it".into(),
                };
            }
            _ => {}
        }
        Some(way)
    }
}
