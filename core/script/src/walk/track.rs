//! Following one thing from frame to frame: by the pack's template, or else by a patch that is cut from the screen.

use std::sync::{Arc, OnceLock};

use tapsight_agent::Look;
use tapsight_agent::behaviour::{Flow, Lens, Seen};
use tapsight_vision::marks::Source;
use tapsight_vision::{FindOptions, Mark, Point, Rect, Template};

use super::route::Vector;
use crate::pilot::Pilot;

/// The score from which a patch is believed anywhere, and that from which it is where it was expected. It holds some of
/// the ground, which changes as the thing moves, but at the lower score any blob on the same ground passes for it.
const PLAIN_PATCH: f32 = 0.8;
const FAINT_PATCH: f32 = 0.6;
/// How far one of several alike may be from where it is expected, in its own sides.
const STRAY: f32 = 0.75;
/// A mark that overlaps one on the other frame this much has stood still.
const STILL: f32 = 0.75;
/// Two marks whose areas are within this ratio may be of one thing.
const ALIKE: f32 = 0.6;
/// Where more than this part of the screen has changed, more has happened than a step.
const MOST_CHANGED: f32 = 0.25;
/// A shape with a lower score comes and goes by itself. A hero looks little like a button.
const LIKELY: f32 = 0.1;

enum Lead {
    Template(String),
    /// The host cuts it. A box with nothing in it gives none.
    Patch(Arc<OnceLock<Template>>),
    /// It is taken to stay where it is.
    None,
}

pub struct Track {
    lead: Lead,
    /// Where it is, or should be by now.
    pub rect: Rect,
    /// How many frames in a row have not shown it.
    pub unseen: u32,
    /// How many like it the last frame that showed it had.
    alike: usize,
}

impl Track {
    pub fn supposed(at: Point, side: f32) -> Self {
        let rect = around(at, Rect::new(0, 0, side as usize, side as usize));
        Self { lead: Lead::None, rect, unseen: 0, alike: 0 }
    }

    pub fn is_supposed(&self) -> bool {
        matches!(self.lead, Lead::None)
    }
}

/// The mean of its width and height.
pub fn side(rect: Rect) -> f32 {
    (rect.width + rect.height) as f32 / 2.0
}

fn around(at: Point, like: Rect) -> Rect {
    Rect { x: (at.x - like.width as f32 / 2.0) as usize, y: (at.y - like.height as f32 / 2.0) as usize, ..like }
}

fn hits(seen: &Seen, name: &str) -> Vec<Rect> {
    seen.scene.sight.hits.iter().filter(|hit| hit.name == name).map(|hit| hit.rect).collect()
}

impl Pilot<'_> {
    /// Begins to follow what is at `rect`.
    pub(super) async fn track(&self, seen: &Seen, name: Option<&str>, rect: Rect) -> Flow<Track> {
        if let Some((name, alike)) = name.map(|name| (name, hits(seen, name).len())).filter(|(_, alike)| *alike > 0) {
            return Ok(Track { lead: Lead::Template(name.into()), rect, unseen: 0, alike });
        }
        let patch = Arc::new(OnceLock::new());
        let slot = Arc::clone(&patch);
        let cut = move |lens: Lens<'_>| {
            let template = lens.frame.crop(rect).and_then(|part| Template::new(&part)).ok();
            template.map_or(0, |template| sightings(slot.get_or_init(|| template), lens).0.len())
        };
        let (_, alike) = self.context.examine(Look::Glance, cut).await?;
        Ok(Track { lead: Lead::Patch(patch), rect, unseen: 0, alike })
    }

    /// Finds it on `seen`, up to a `step` from where it was. Unseen, it is taken to have made that step if it `moves`.
    pub(super) async fn follow(&self, track: &mut Track, seen: &Seen, step: Vector, moves: bool) -> Flow<()> {
        let (found, faint) = match &track.lead {
            Lead::None => return Ok(()),
            Lead::Template(name) => (hits(seen, name), Vec::new()),
            Lead::Patch(patch) => {
                let patch = Arc::clone(patch);
                let find = move |lens: Lens<'_>| patch.get().map(|patch| sightings(patch, lens)).unwrap_or_default();
                self.context.examine(Look::Glance, find).await?.1
            }
        };
        let (was, length) = (track.rect.center(), step.length());
        let astray = |rect: &Rect| {
            let offset = Vector::between(was, rect.center());
            // A stride may have been stopped anywhere on its way.
            let part = if length > 0.0 { (offset.along(step) / length.powi(2)).clamp(0.0, 1.0) } else { 0.0 };
            (offset - step * part).length()
        };
        // The only one of its kind is itself wherever it goes. The first stride's length is not known.
        let is_alone = found.len() == 1 && track.alike == 1;
        let room = STRAY * side(track.rect) * if length > 0.0 { 1.0 } else { 2.0 };
        let nearest = |rects: &[Rect]| rects.iter().copied().min_by(|a, b| astray(a).total_cmp(&astray(b)));
        // Another of its kind may lie just where it would have gone.
        let unmoved = found.iter().copied().find(|rect| !moves && rect.overlap(track.rect) >= STILL);
        let plain = nearest(&found).filter(|rect| is_alone || astray(rect) <= room);
        match unmoved.or(plain).or_else(|| nearest(&faint).filter(|rect| astray(rect) <= room)) {
            Some(rect) => (track.rect, track.unseen, track.alike) = (rect, 0, found.len().max(1)),
            None => {
                let step = if moves { step } else { Vector::default() };
                (track.rect, track.unseen) =
                    (around(Point::new(was.x + step.x, was.y + step.y), track.rect), track.unseen + 1);
            }
        }
        Ok(())
    }
}

/// Where a patch plainly is, and where faintly.
fn sightings(patch: &Template, lens: Lens<'_>) -> (Vec<Rect>, Vec<Rect>) {
    let hits = patch
        .find_all(lens.frame, &FindOptions { threshold: FAINT_PATCH, ..FindOptions::at_scale(1.0) })
        .unwrap_or_default();
    let boxes =
        |plain: bool| hits.iter().filter(|hit| (hit.score >= PLAIN_PATCH) == plain).map(|hit| hit.rect).collect();
    (boxes(true), boxes(false))
}

/// Where the one shape was and is that has gone this `way` between two frames of a view that stands still.
pub fn mover(before: &Seen, after: &Seen, way: Vector) -> Option<(Rect, Rect)> {
    let changed: usize = after.scene.changed.iter().map(|rect| rect.area()).sum();
    if changed as f32 > MOST_CHANGED * after.bounds().area() as f32 {
        return None;
    }
    let shapes = |seen: &Seen| -> Vec<Rect> {
        let is_shape = |mark: &&Mark| mark.source != Source::Text && mark.score >= LIKELY && !mark.behind;
        let has_changed = |rect: &Rect| after.scene.changed.iter().any(|changed| changed.contains(rect.center()));
        seen.scene
            .marks
            .iter()
            .flat_map(|marks| &marks.marks)
            .filter(is_shape)
            .map(|mark| mark.rect)
            .filter(has_changed)
            .collect()
    };
    let (old, new) = (shapes(before), shapes(after));
    let is_new = |rect: &&Rect, others: &[Rect]| others.iter().all(|other| other.overlap(**rect) < STILL);
    let pairs = old
        .iter()
        .filter(|rect| is_new(rect, &new))
        .flat_map(|from| new.iter().filter(|rect| is_new(rect, &old)).map(move |to| (*from, *to)));
    let step = |(from, to): &(Rect, Rect)| Vector::between(from.center(), to.center());
    let fits = |pair: &(Rect, Rect)| {
        let (small, large) = (pair.0.area().min(pair.1.area()), pair.0.area().max(pair.1.area()));
        small as f32 >= ALIKE * large as f32 && step(pair).along(way) > step(pair).length() / 2.0
    };
    pairs.filter(fits).min_by(|a, b| step(a).length().total_cmp(&step(b).length()))
}
