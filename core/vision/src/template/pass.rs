//! One look at one frame for any number of templates: they share a pyramid, and each place goes to its best claim.

use super::changes::Changes;
use super::model::Model;
use super::nearby::Nearby;
use super::pyramid::Pyramid;
use super::sample::Pose;
use super::search::{Memory, SCALE_GRACE, Search};
use super::silhouette::Surround;
use super::verify::Found;
use super::{FindOptions, Hit, Template};
use crate::{Frame, Rect, Result, threads};

/// Two hits of one template are one occurrence where they share this much of the smaller.
const SAME_OCCURRENCE: f32 = 0.5;
/// Two templates claim one place where they share this much of their union. An icon inside a button does not.
const SAME_PLACE: f32 = 0.5;
/// Scores are rounded to this many steps, so that an exact copy reaches a threshold of 1.
const SCORE_STEPS: f32 = 1000.0;

/// A verified place, hit or not.
#[derive(Clone, Copy)]
pub struct Claim {
    /// Which template.
    pub owner: usize,
    pub found: Found,
    pub hit: Hit,
}

pub struct Pass<'a> {
    /// The part of the frame that is searched.
    pub frame: Frame<'a>,
    area: Rect,
    templates: usize,
    threshold: f32,
    /// Each with its template's number.
    searches: Vec<(usize, Search<'a>)>,
    largest_scale: f32,
    pyramid: Pyramid,
}

impl<'a> Pass<'a> {
    pub fn new(templates: &'a [Template], frame: &Frame<'a>, options: &FindOptions) -> Result<Self> {
        let area = options.area(frame)?;
        let frame = frame.crop(area)?;
        let searches = threads::map_range(templates.len(), |owner| {
            let search =
                |model| (owner, Search::new(model, &frame, (options.scale.min, options.scale.max), options.threshold));
            Ok(templates[owner].models(options.ignore_color)?.iter().map(search).collect::<Vec<_>>())
        });
        let searches: Vec<_> = searches.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        let pyramid =
            Search::pyramid(&frame, searches.iter().map(|(_, search)| search).filter(|search| search.ink().is_none()));
        let (templates, threshold, largest_scale) =
            (templates.len(), options.threshold, options.scale.max * SCALE_GRACE);
        Ok(Self { frame, area, templates, threshold, searches, largest_scale, pyramid })
    }

    /// Each template's hits, best first. See [`Search::run`] for the arguments.
    pub fn hits(&self, memories: &mut Vec<Memory>, changes: Option<&Changes>) -> Result<Vec<Vec<Hit>>> {
        let mut claims = self.claims(memories, changes)?;
        claims.retain(|claim| claim.hit.score >= self.threshold);
        let reach = claims.iter().map(|claim| claim.found.pose.width.max(claim.found.pose.height)).fold(0.0, f32::max);
        let mut winners: Nearby<Claim> = Nearby::new(reach);
        let mut hits = vec![Vec::new(); self.templates];
        for claim in claims {
            let Pose { x, y, .. } = claim.found.pose;
            if !winners.around(x, y).any(|winner| excludes(winner, &claim)) {
                winners.insert(x, y, claim);
                hits[claim.owner].push(claim.hit);
            }
        }
        Ok(hits)
    }

    /// Every verified place, best first.
    pub fn claims(&self, memories: &mut Vec<Memory>, changes: Option<&Changes>) -> Result<Vec<Claim>> {
        memories.resize_with(self.searches.len(), Memory::default);
        let mut jobs: Vec<_> = memories.iter_mut().map(|memory| (memory, Ok(Vec::new()))).collect();
        threads::for_each_chunk(&mut jobs, 1, |index, job| {
            let (memory, found) = &mut job[0];
            *found = self.run(&self.searches[index].1, memory, changes);
        });
        let mut claims = Vec::new();
        for ((owner, search), (_, found)) in self.searches.iter().zip(jobs) {
            claims.extend(found?.into_iter().filter_map(|found| self.claim(*owner, search.model, found)));
        }
        claims.sort_by(|a, b| {
            let place = |claim: &Claim| (claim.owner, claim.hit.rect.y, claim.hit.rect.x);
            b.found.verdict.score().total_cmp(&a.found.verdict.score()).then(place(a).cmp(&place(b)))
        });
        Ok(claims)
    }

    fn run(&self, search: &Search, memory: &mut Memory, changes: Option<&Changes>) -> Result<Vec<Found>> {
        let Some(ink) = search.ink() else {
            return Ok(search.run(&self.frame, &self.pyramid, memory, changes));
        };
        let border = (Surround::Wide.ring(&search.model.picture.frame()) as f32 * self.largest_scale).ceil();
        let map = ink.map(&self.frame, border as usize)?;
        let pyramid = Search::pyramid(&map.frame(), [search].into_iter());
        let mut places = search.run(&map.frame(), &pyramid, &mut Memory::default(), None);
        for Found { pose, .. } in &mut places {
            (pose.x, pose.y) = (pose.x - border, pose.y - border);
        }
        Ok(places)
    }

    fn claim(&self, owner: usize, model: &Model, found: Found) -> Option<Claim> {
        let rect = model.rect(found.pose, self.frame.bounds())?;
        let rect = Rect { x: rect.x + self.area.x, y: rect.y + self.area.y, ..rect };
        let score = (found.verdict.score() * SCORE_STEPS).round() / SCORE_STEPS;
        Some(Claim { owner, found, hit: Hit { rect, score, scale: model.scale(found.pose) } })
    }
}

fn excludes(winner: &Claim, other: &Claim) -> bool {
    let (a, b) = (winner.found.pose, other.found.pose);
    let shared = a.shared(b);
    if winner.owner == other.owner {
        shared > SAME_OCCURRENCE * a.area().min(b.area())
    } else {
        shared > SAME_PLACE * (a.area() + b.area() - shared)
    }
}
