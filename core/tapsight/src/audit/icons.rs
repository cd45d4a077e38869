//! Finds and names the icons of rows, by templates or by a gallery.

use std::sync::Arc;

use super::plan::Plan;
use super::value::name_key;
use crate::identity::Gallery;
use crate::template::Scales;
use crate::{FindOptions, Frame, Hit, Rect, Result, TemplateSet, load_templates};

/// A game's own art is often several times as large as a list shows it.
const SCALES: Scales = Scales { min: 0.2, max: 2.5 };
/// How far the sizes of one list's icons are taken to differ.
const SPREAD: f32 = 1.1;
/// Hits that overlap by more are of one icon.
const SAME_PLACE: f32 = 0.3;

#[derive(Debug, Clone)]
pub struct Icons {
    templates: Arc<TemplateSet>,
    gallery: Option<Arc<Gallery>>,
    /// The sizes at which the list shows them, once some were found.
    scales: Option<Scales>,
}

impl Icons {
    pub fn load(plan: &Plan) -> Result<Option<Self>> {
        let Some(folder) = plan.icons.as_ref().or(plan.gallery.as_ref()) else { return Ok(None) };
        let gallery =
            plan.gallery.as_ref().map(|path| crate::identity::load_gallery(crate::identity::embedder()?, path));
        let (gallery, templates) = (gallery.transpose()?.map(Arc::new), Arc::new(load_templates(folder)?));
        Ok(Some(Self { templates, gallery, scales: None }))
    }

    pub fn is_gallery(&self) -> bool {
        self.gallery.is_some()
    }

    /// Whether there is a picture for this key.
    pub fn has(&self, key: &str) -> bool {
        match &self.gallery {
            Some(gallery) => gallery.names().iter().any(|name| name_key(name) == key),
            None => self.templates.names().iter().any(|name| name_key(name) == key),
        }
    }

    /// Each icon in `region`, with its name. In the list itself, what is found fixes the size to search at.
    pub fn find(&mut self, frame: &Frame<'_>, region: Rect, in_list: bool) -> Result<Vec<(String, Rect)>> {
        let hits = self.hits(frame, region, self.scales.filter(|_| in_list))?;
        if in_list && self.scales.is_none() && hits.len() > 2 {
            let (min, max) =
                hits.iter().fold((f32::MAX, 0.0_f32), |(min, max), (_, hit)| (min.min(hit.scale), max.max(hit.scale)));
            self.scales = Some(Scales { min: min / SPREAD, max: max * SPREAD });
        }
        let mut found = Vec::new();
        for (name, Hit { rect, .. }) in hits {
            let named = if self.is_gallery() { self.name(frame, rect)? } else { Some(name) };
            found.extend(named.map(|name| (name, rect)));
        }
        Ok(found)
    }

    /// The icon that is in about this place.
    pub fn name(&self, frame: &Frame<'_>, rect: Rect) -> Result<Option<String>> {
        match &self.gallery {
            Some(gallery) => Ok(gallery.identify(frame, rect)?.map(|found| found.name)),
            None => Ok(self
                .hits(frame, rect.grown(rect.width / 3, rect.height / 3), None)?
                .into_iter()
                .next()
                .map(|it| it.0)),
        }
    }

    /// The best hit in each place, best first.
    fn hits(&self, frame: &Frame<'_>, region: Rect, scales: Option<Scales>) -> Result<Vec<(String, Hit)>> {
        let options = FindOptions { region: Some(region), ..FindOptions::at_scale(scales.unwrap_or(SCALES)) };
        let named = self.templates.find_all(frame, &options)?.into_iter();
        let mut hits: Vec<_> =
            named.flat_map(|(name, hits)| hits.into_iter().map(move |hit| (name.clone(), hit))).collect();
        hits.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        let mut kept: Vec<(String, Hit)> = Vec::new();
        for (name, hit) in hits {
            if kept
                .iter()
                .all(|(_, other)| other.rect.share_in(hit.rect).max(hit.rect.share_in(other.rect)) < SAME_PLACE)
            {
                kept.push((name, hit));
            }
        }
        Ok(kept)
    }
}
