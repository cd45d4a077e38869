//! Following a route where the screen is not as the map has it.

use std::cmp::Reverse;

use tapsight_pack::{Means, ScreenKind, Way};

use super::atlas::Approach;
use super::route::Leg;
use super::walker::{Here, Walker, has_moved};
use super::ways::{Offer, are_alike, is_exit, is_icon, is_level_at};
use crate::link::Flow;
use crate::turn::Intent;

/// This many ways to one screen are rows of a list, and any row will do.
pub const LIST: usize = 3;
/// How many one-second waits a late button is given. An ad's cross takes about five seconds.
const PATIENCE: usize = 8;
/// How far a list is searched downward for a row. Upward it is searched twice as far.
const MAX_SCROLLS: usize = 12;
/// How often a way out is tried that is not known to be one, and a button that moves a message on.
const EXIT_TRIES: u32 = 2;
const MESSAGE_TRIES: u32 = 8;

impl Walker<'_> {
    /// Takes one leg of a route, and counts it against that leg if it ends elsewhere.
    pub async fn follow(&mut self, here: Here, leg @ (from, way, to): Leg, reason: &str) -> Flow<Here> {
        let mut here = self.seek(here, leg, reason).await?;
        match self.way_for(&here, leg) {
            Some(found) if here.offers[&found].entry.is_safe() => {
                let tries = if here.offers[&found].way.by == Means::Wait { PATIENCE } else { 1 };
                for _ in 0..tries {
                    if here.screen == from && here.offers.contains_key(&found) {
                        here = self.take(here, found, reason).await?;
                    }
                }
            }
            None if here.screen != from => {}
            found => {
                if let Some(Offer { way: seen, .. }) = found.map(|found| &here.offers[&found]) {
                    self.atlas.map[from].ways[way].guard.clone_from(&seen.guard);
                }
                self.absent.insert((from, way));
                return Ok(here);
            }
        }
        if here.screen != to {
            *self.misses.entry(leg).or_default() += 1;
        }
        Ok(here)
    }

    /// Scrolls or waits until there is a way for a leg, or the screen is another.
    async fn seek(&mut self, mut here: Here, leg @ (from, way, _): Leg, reason: &str) -> Flow<Here> {
        let scrolls = self.atlas.map[from].scrolls;
        let (by, moves): (_, &[(&str, usize)]) = match scrolls {
            true => (Means::Scroll, &[("scroll down", MAX_SCROLLS), ("scroll up", 2 * MAX_SCROLLS)]),
            false => (Means::Wait, &[("wait", PATIENCE)]),
        };
        let way = self.atlas.map[from].ways.iter().position(|way| way.by == by).unwrap_or(way);
        for &(what, most) in moves {
            for _ in 0..most {
                let is_wanted = here.screen == from && self.way_for(&here, leg).is_none();
                let entry = here.turn.entries.iter().find(|entry| entry.what == what && entry.is_safe()).cloned();
                let Some(entry) = entry.filter(|_| is_wanted) else { return Ok(here) };
                let approach = Approach { from, way, before: here.sketch, before_id: here.turn.seen.scene.screen_id };
                self.act(here.turn, &entry, reason).await?;
                here = self.look(Some(&approach)).await?;
                if scrolls && !has_moved(&approach, &here) {
                    break;
                }
            }
        }
        Ok(here)
    }

    /// A leg's own way if it is in view, or else any row of a list whose rows lead to the same screen.
    fn way_for(&self, here: &Here, (from, way, to): Leg) -> Option<usize> {
        (here.screen == from).then_some(())?;
        let (map, planner) = (&self.atlas.map, self.planner());
        let ways = &map[from].ways;
        let rows: Vec<&Way> = ways.iter().filter(|way| map.ends(way).any(|end| end == to)).collect();
        let is_open = |&at: &usize| {
            let (way, offer) = (&ways[at], &here.offers[&at]);
            let is_fresh = way.to.is_empty() && !self.taken.contains_key(&(from, at));
            let is_allowed = offer.way.untried.is_empty() && planner.may_take(way);
            rows.len() >= LIST && is_fresh && is_allowed && rows.iter().any(|row| is_icon(row) == is_icon(way))
        };
        let open: Vec<usize> = here.offers.keys().copied().filter(is_open).collect();
        let sized = open.iter().map(|&at| (open.iter().filter(|&&it| are_alike(&ways[at], &ways[it])).count(), at));
        let row = sized.filter(|&(count, _)| count >= LIST).min_by_key(|&(count, at)| (Reverse(count), at));
        let level = here.offers.iter().find(|(_, offer)| is_level_at(offer, here.turn.seen.bounds(), &ways[way]));
        here.offers.contains_key(&way).then_some(way).or(level.map(|(&at, _)| at)).or(row.map(|(_, at)| at))
    }

    /// Tries to leave a screen from which the map knows no way on: by what closes it, by waiting, by going back and
    /// by what moves a message on. False where all that has been tried.
    pub async fn escape(&mut self, mut here: Here, reason: &str) -> Flow<(Here, bool)> {
        let screen = here.screen;
        let is_shut_in = screen > 0 && self.planner().first_leg(screen, |_| true, |it| it == 0).is_none();
        let closes = |offer: &Offer| is_exit(&offer.entry);
        let is_idle = self.planner().first_leg(screen, |_| true, |_| true).is_none();
        if is_idle && self.untaken(&here, 1, closes).is_none() && self.waited_on.insert(screen) {
            for _ in 0..PATIENCE {
                let wait = self.untaken(&here, u32::MAX, |offer| offer.way.by == Means::Wait);
                let Some(wait) = wait.filter(|_| self.untaken(&here, 1, closes).is_none()) else { break };
                here = self.take(here, wait, reason).await?;
                if here.screen != screen {
                    return Ok((here, true));
                }
            }
        }
        // Back would leave the game from its first screen, or from the one that follows its splash.
        let map = &self.atlas.map;
        let is_title = map[0].ways.iter().any(|way| way.by == Means::Wait && map.ends(way).any(|end| end == screen));
        let may_go_back = (is_shut_in && !is_title) || (is_idle && here.sketch.kind == ScreenKind::Dialog);
        let leads_on = |offer: &Offer| {
            offer.way.by == Means::Tap
                && matches!(offer.entry.intent, Intent::Tutorial | Intent::Progress(_) | Intent::Acknowledge)
        };
        let found = self
            .untaken(&here, EXIT_TRIES, closes)
            .or_else(|| self.untaken(&here, EXIT_TRIES, |offer| may_go_back && offer.way.by == Means::Back))
            .or_else(|| self.untaken(&here, MESSAGE_TRIES, leads_on));
        if let Some(way) = found {
            return Ok((self.take(here, way, reason).await?, true));
        }
        // The way out may be on another of the screens that lead only to each other.
        self.searched.insert(screen);
        let leg = self.planner().first_leg(screen, |_| true, |it| is_shut_in && !self.searched.contains(&it));
        match leg {
            Some(leg) => Ok((self.follow(here, leg, reason).await?, true)),
            None => Ok((here, false)),
        }
    }

    /// The best `wanted` way in view that is allowed, is not known to lead on, and was taken under `most` times.
    fn untaken(&self, here: &Here, most: u32, wanted: impl Fn(&Offer) -> bool) -> Option<usize> {
        let (map, screen) = (&self.atlas.map, here.screen);
        let is_usable = |&(&at, offer): &(&usize, &Offer)| {
            let (way, times) = (&map[screen].ways[at], self.taken.get(&(screen, at)).copied().unwrap_or(0));
            let is_allowed = offer.entry.is_safe() && offer.way.untried.is_empty() && self.planner().may_take(way);
            wanted(offer) && is_allowed && times < most && map.ends(way).all(|end| end == screen)
        };
        here.offers.iter().filter(is_usable).min_by_key(|(_, offer)| offer.entry.intent).map(|(&at, _)| at)
    }
}
