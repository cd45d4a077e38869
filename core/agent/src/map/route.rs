//! The cheapest way across the map.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use tapsight_pack::{Map, Means, Way};

/// After a way has this often led elsewhere than was hoped, it is no longer counted on for that.
const MAX_MISSES: u32 = 3;
/// What things cost, in taps. A level takes some twenty swaps, and a way that has failed may well fail again.
const PLAY: u32 = 20;
const MISS: u32 = 3;
const OUT_OF_SIGHT: u32 = 6;
const PER_OTHER_END: u32 = 1;

/// A screen, one of its ways, and the screen that it should lead to.
pub type Leg = (usize, usize, usize);

/// What this run knows of the map's ways.
pub struct Planner<'a> {
    pub map: &'a Map,
    /// How often each has failed since it last worked.
    pub misses: &'a BTreeMap<Leg, u32>,
    /// The ways that were looked for in vain, and have not been seen since.
    pub absent: &'a BTreeSet<(usize, usize)>,
    /// The guards that are lifted.
    pub allow: &'a [String],
}

impl Planner<'_> {
    pub fn may_take(&self, way: &Way) -> bool {
        !way.skip && (way.guard.is_empty() || self.allow.contains(&way.guard))
    }

    /// The first leg toward the nearest other screen that is `wanted`. `in_view` tells of the ways of `start`.
    pub fn first_leg(
        &self,
        start: usize,
        in_view: impl Fn(usize) -> bool,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<Leg> {
        let mut reached = vec![false; self.map.screens.0.len()];
        let mut queue = BinaryHeap::from([Reverse((0, start, None))]);
        while let Some(Reverse((cost, screen, first))) = queue.pop() {
            if std::mem::replace(&mut reached[screen], true) {
                continue;
            } else if first.is_some() && wanted(screen) {
                return first;
            }
            let is_usable = |&(at, way): &(usize, &Way)| self.may_take(way) && !self.absent.contains(&(screen, at));
            for (at, way) in self.map[screen].ways.iter().enumerate().filter(is_usable) {
                let doubt = PER_OTHER_END * way.to.len() as u32;
                let (own, per_miss) = match way.by {
                    Means::Play => (PLAY + doubt, MISS),
                    // The newest level comes before a tap on a cleared one, which would always end the same way.
                    // It is another level each time, so where the last one led says little.
                    Means::Level => (1, 0),
                    _ => (1 + doubt, MISS),
                };
                let hidden = if screen == start && !in_view(at) { OUT_OF_SIGHT } else { 0 };
                for end in self.map.ends(way) {
                    let misses = self.misses.get(&(screen, at, end)).copied().unwrap_or(0);
                    if misses < MAX_MISSES {
                        queue.push(Reverse((
                            cost + own + hidden + per_miss * misses,
                            end,
                            first.or(Some((screen, at, end))),
                        )));
                    }
                }
            }
        }
        None
    }
}
