//! One model in one frame: scans every rung, and verifies the peaks.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::changes::Changes;
use super::model::{Mode, Model, Span};
use super::nearby::Nearby;
use super::pyramid::Pyramid;
use super::rung::Rung;
use super::sample::{Pose, Sampler};
use super::scan::{self, Leniency, Spot};
use super::score;
use super::silhouette::Ink;
use super::verify::{self, Found, Seed};
use crate::{Frame, threads};

/// Sizes are whole pixels and scales get rounded, so a search runs this ratio past both ends of its range.
pub const SCALE_GRACE: f32 = 1.025;
/// The most by which a low threshold widens the scan's bounds. By then nearly every place is verified.
const MAX_SLACK: f32 = 4.0;
/// Rows of places, and seeds, in one thread's piece of work.
const BAND: usize = 32;
const SEEDS_AT_ONCE: usize = 4;
/// A seed within this many of its cells of a verified place would end up there.
const SAME_PLACE: f32 = 1.25;

/// And its size must be within this many half rungs: to wait for that place's verdict, and to be dropped for it.
const WAITING_SPREADS: i32 = 4;
const SETTLED_SPREADS: i32 = 2;

/// A seed's rung, row and column.
type Key = (usize, u32, u32);

/// What a search worked out. Given the frame's changes, the next search reuses the rest, and gets the same answer.
#[derive(Default)]
pub struct Memory {
    spots: Vec<Vec<Spot>>,
    verdicts: HashMap<Key, Option<Found>>,
}

pub struct Search<'a> {
    pub model: &'a Model,
    ladder: Arc<[Rung]>,
    span: Span,
    leniency: Leniency,
}

impl<'a> Search<'a> {
    /// A search of the scales in `span` at which the model is legible and fits `frame`.
    pub fn new(model: &'a Model, frame: &Frame, span: Span, threshold: f32) -> Self {
        let picture = &model.picture;
        let fitting =
            (frame.width() as f32 / picture.width() as f32).min(frame.height() as f32 / picture.height() as f32);
        let (low, high) = (span.0.max(model.least_scale().min(span.1)), span.1);
        // The ladder does not depend on the frame, so that it is planned once.
        let ladder = if low <= fitting * SCALE_GRACE { model.ladder((low, high)) } else { Arc::from([]) };
        let checks_color = matches!(model.mode, Mode::Color);
        let slack = score::misfit_of(threshold).clamp(1.0, MAX_SLACK);
        let span = (low / SCALE_GRACE, high * SCALE_GRACE);
        Self { model, ladder, span, leniency: Leniency { checks_color, slack } }
    }

    /// The pyramid that serves all of `searches`.
    pub fn pyramid<'s>(frame: &Frame, searches: impl Iterator<Item = &'s Search<'s>>) -> Pyramid {
        let levels: Vec<usize> = searches.flat_map(|search| search.ladder.iter().map(|rung| rung.level)).collect();
        Pyramid::new(frame, levels.contains(&0), levels.into_iter().max().unwrap_or(0))
    }

    /// The ink, where the model is looked for in a map of its own and not in the frame.
    pub fn ink(&self) -> Option<Ink> {
        match self.model.mode {
            Mode::Silhouette(ink, _) => Some(ink),
            Mode::Color | Mode::Luma => None,
        }
    }

    /// Every verified place, hit or not. With `changes`, only they are looked at again, and `memory` has the rest.
    pub fn run(&self, frame: &Frame, pyramid: &Pyramid, memory: &mut Memory, changes: Option<&Changes>) -> Vec<Found> {
        self.rescan(pyramid, &mut memory.spots, changes);
        let mut seeds = Vec::new();
        for (index, (rung, spots)) in self.ladder.iter().zip(&memory.spots).enumerate() {
            let seed =
                |spot: Spot| (spot.correlation, (index, spot.y, spot.x), Seed::new(self.model, rung, spot, self.span));
            seeds.extend(scan::peaks(spots).map(seed));
        }
        seeds.sort_by(|a, b| b.0.total_cmp(&a.0));
        let seeds: Vec<(Key, Seed)> = seeds.into_iter().map(|(_, key, seed)| (key, seed)).collect();
        let unchanged =
            seeds.iter().filter(|(_, seed)| changes.is_some_and(|changes| !changes.touches(seed.footprint())));
        memory.verdicts =
            unchanged.filter_map(|(key, _)| memory.verdicts.get_key_value(key)).map(|(k, v)| (*k, *v)).collect();
        self.settle(frame, seeds, &mut memory.verdicts)
    }

    /// Brings each rung's spots up to date.
    fn rescan(&self, pyramid: &Pyramid, spots: &mut Vec<Vec<Spot>>, changes: Option<&Changes>) {
        let places = |rung: &Rung| scan::places(rung, pyramid.level(rung.level));
        let stale = |rung: &Rung, y: usize| -> Range<usize> {
            let Some(changes) = changes else { return 0..places(rung).0 };
            changes.columns(y << rung.level..(y + rung.size.1) << rung.level).map_or(0..0, |run| {
                let first = ((run.start >> rung.level) + 1).saturating_sub(rung.size.0);
                first..run.end.div_ceil(1 << rung.level).min(places(rung).0)
            })
        };
        // All rungs go over one band of rows while it is in the cache, which a large frame as a whole is not.
        let bands = self.ladder.iter().map(|rung| places(rung).1.div_ceil(BAND)).max().unwrap_or(0);
        let fresh = threads::map_range(bands, |band| {
            let scan = |rung: &Rung| {
                let rows = band * BAND..places(rung).1.min((band + 1) * BAND);
                let lines = rows.map(|y| (y, stale(rung, y))).filter(|(_, run)| !run.is_empty());
                scan::scan(rung, pyramid.level(rung.level), self.leniency, &lines.collect::<Vec<_>>())
            };
            self.ladder.iter().map(scan).collect::<Vec<_>>()
        });
        spots.resize(self.ladder.len(), Vec::new());
        for (index, (rung, spots)) in self.ladder.iter().zip(spots).enumerate() {
            spots.retain(|spot| !stale(rung, spot.y as usize).contains(&(spot.x as usize)));
            spots.extend(fresh.iter().flat_map(|band| &band[index]));
            spots.sort_by_key(|spot| (spot.y, spot.x));
        }
    }

    /// Verifies `seeds`, best first. Neighbouring rungs seed the same thing, so each wave takes one seed a place and
    /// drops those that its verdicts explain.
    fn settle(
        &self,
        frame: &Frame,
        mut seeds: Vec<(Key, Seed)>,
        verdicts: &mut HashMap<Key, Option<Found>>,
    ) -> Vec<Found> {
        let reach = SAME_PLACE * seeds.iter().map(|(_, seed)| seed.cell).fold(0.0, f32::max);
        let mut all = Vec::new();
        while !seeds.is_empty() {
            let (mut taken, mut wave) = (Nearby::new(reach), Vec::new());
            seeds.retain(|&(key, seed)| {
                let start = seed.leash.start;
                let waits =
                    taken.around(start.x, start.y).any(|&other| self.leads_to(key, &seed, other, WAITING_SPREADS));
                if !waits {
                    taken.insert(start.x, start.y, start);
                    wave.push((key, seed));
                }
                waits
            });
            let unknown: Vec<_> = wave.iter().filter(|(key, _)| !verdicts.contains_key(key)).collect();
            let pieces: Vec<_> = unknown.chunks(SEEDS_AT_ONCE.max(unknown.len() / (4 * threads::count()))).collect();
            let fresh = threads::map(&pieces, |piece| {
                let mut sampler = Sampler::default();
                let verify = |(key, seed): &&(Key, Seed)| {
                    (*key, verify::verify(&mut sampler, frame, self.model, seed, self.leniency.slack))
                };
                piece.iter().map(verify).collect::<Vec<_>>()
            });
            verdicts.extend(fresh.into_iter().flatten());
            let mut settled = Nearby::new(reach);
            for found in wave.iter().filter_map(|(key, _)| verdicts[key]) {
                if found.rested {
                    settled.insert(found.pose.x, found.pose.y, found);
                }
                all.push(found);
            }
            seeds.retain(|(key, seed)| {
                let mut near = settled.around(seed.leash.start.x, seed.leash.start.y);
                !near.any(|found| self.leads_to(*key, seed, found.pose, SETTLED_SPREADS))
            });
        }
        all
    }

    /// Whether `pose` is at the seed's place, and within `spreads` half rungs of its size.
    fn leads_to(&self, (rung, ..): Key, seed: &Seed, pose: Pose, spreads: i32) -> bool {
        let (start, limit) = (seed.leash.start, self.ladder[rung].spread.powi(2 * spreads));
        let close = (start.x - pose.x).abs().max((start.y - pose.y).abs()) <= SAME_PLACE * seed.cell;
        close && (1.0 / limit..=limit).contains(&(pose.area() / start.area()))
    }
}
