//! Follows a set of templates from frame to frame. What it remembers saves time, and never changes an answer.

use super::changes::Changes;
use super::pass::Pass;
use super::search::Memory;
use super::{FindOptions, Hit, NamedHits, TemplateSet};
use crate::{Frame, Image, Rect, Result};

/// The learnt scale is rounded to this many steps, so that its plans are made once.
const SCALE_STEPS: f32 = 50.0;
/// How many earlier places are tried. Past a few, one search of the whole frame is as quick.
const TRIED_PLACES: usize = 3;

/// A set and its options, for successive frames of one device.
pub struct Matcher {
    set: TemplateSet,
    options: FindOptions,
    /// The searched part of the frame that `memories` describe.
    seen: Option<Image>,
    memories: Vec<Memory>,
    /// Where the best of the latest hits were.
    places: Vec<Rect>,
    scale: Option<f32>,
}

impl Matcher {
    /// A matcher that has seen nothing yet.
    pub fn new(set: TemplateSet, options: FindOptions) -> Result<Self> {
        options.check()?;
        Ok(Self { set, options, seen: None, memories: Vec::new(), places: Vec::new(), scale: None })
    }

    /// The device's scale: the median of the latest hits' scales.
    pub fn scale(&self) -> Option<f32> {
        self.scale
    }

    /// Exactly what [`TemplateSet::find_all`] gives. Only the pixels that changed are searched again.
    pub fn find_all(&mut self, frame: &Frame<'_>) -> Result<NamedHits> {
        let pass = self.set.pass(frame, &self.options)?;
        let hits = search_changes(&pass, &mut self.seen, &mut self.memories)?;
        self.learn(hits.iter().flatten().copied().collect());
        Ok(self.set.named(hits))
    }

    /// One of the hits of [`Self::find_all`] with its name, or `None` where there are none.
    ///
    /// It tries the last places, then the learnt scale, and only then everything. So it stays with an occurrence while
    /// that lasts, even where a better one has appeared.
    pub fn find_any(&mut self, frame: &Frame<'_>) -> Result<Option<(&str, Hit)>> {
        let found = self.any(frame)?;
        self.learn(found.iter().map(|(_, hit)| *hit).collect());
        Ok(found.map(|(owner, hit)| (self.set.names()[owner].as_str(), hit)))
    }

    fn any(&mut self, frame: &Frame<'_>) -> Result<Option<(usize, Hit)>> {
        let (area, pass) = (self.options.area(frame)?, self.set.pass(frame, &self.options)?);
        // A hunch is confirmed by the full search, at every scale and with every rival, but around one place only.
        let confirm = |place: Rect| -> Result<Option<(usize, Hit)>> {
            let Some(inside) = place.intersect(area) else { return Ok(None) };
            let zone = Changes::only(Rect { x: inside.x - area.x, y: inside.y - area.y, ..inside });
            let there = |hit: &Hit| place.contains(hit.rect.center()) && hit.rect.contains(place.center());
            Ok(best(pass.hits(&mut Vec::new(), Some(&zone))?, there))
        };
        for &place in &self.places {
            if let Some(found) = confirm(place)? {
                return Ok(Some(found));
            }
        }
        // With no places, the last frame showed nothing, and a search of its changes beats any hunch.
        let hunch = self.scale.filter(|_| !self.places.is_empty() && self.options.scale.min < self.options.scale.max);
        if let Some(scale) = hunch {
            let scale =
                ((scale * SCALE_STEPS).round() / SCALE_STEPS).clamp(self.options.scale.min, self.options.scale.max);
            let quick = self.set.pass(frame, &FindOptions { scale: scale.into(), ..self.options })?;
            let place = best(quick.hits(&mut Vec::new(), None)?, |_| true).map(|(_, hit)| hit.rect);
            if let Some(found) = place.map(confirm).transpose()?.flatten() {
                return Ok(Some(found));
            }
        }
        Ok(best(search_changes(&pass, &mut self.seen, &mut self.memories)?, |_| true))
    }

    fn learn(&mut self, mut hits: Vec<Hit>) {
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        self.places = hits.iter().take(TRIED_PLACES).map(|hit| hit.rect).collect();
        hits.sort_by(|a, b| a.scale.total_cmp(&b.scale));
        self.scale = hits.get(hits.len() / 2).map(|hit| hit.scale).or(self.scale);
    }
}

fn search_changes(pass: &Pass, seen: &mut Option<Image>, memories: &mut Vec<Memory>) -> Result<Vec<Vec<Hit>>> {
    let layout = |frame: &Frame| (frame.width(), frame.height(), frame.format());
    // It is taken out, so that after an error the next call starts afresh.
    let mut kept = seen.take().filter(|kept| layout(&kept.frame()) == layout(&pass.frame));
    let changes = kept.as_mut().map(|kept| Changes::update(kept, &pass.frame));
    if changes.is_none() {
        memories.clear();
    }
    let hits = pass.hits(memories, changes.as_ref())?;
    *seen = kept.or_else(|| Some(pass.frame.to_image()));
    Ok(hits)
}

/// The best of the hits that are `wanted`, with its template's number.
fn best(hits: Vec<Vec<Hit>>, wanted: impl Fn(&Hit) -> bool) -> Option<(usize, Hit)> {
    let owned = hits.into_iter().enumerate().flat_map(|(owner, hits)| hits.into_iter().map(move |hit| (owner, hit)));
    owned.filter(|(_, hit)| wanted(hit)).min_by(|a, b| b.1.score.total_cmp(&a.1.score))
}
