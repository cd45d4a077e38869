//! Who and what is on the screen: the names of a pack's galleries, and IDs for characters that no one has named.

use std::collections::BTreeMap;

use tapsight_pack::Pack;
use tapsight_runs::frame_name;

use crate::identity::{Embedder, Gallery, Registry};
use crate::marks::Source;
use crate::{Frame, Marks, Rect, VisionError};

/// How many crops' verdicts are remembered. An animated icon is a new crop in each frame.
const REMEMBERED: usize = 1024;

#[derive(Default)]
pub struct Cast {
    gallery: Option<Gallery>,
    registry: Option<Registry>,
    /// By the name of the crop.
    verdicts: BTreeMap<String, Option<String>>,
}

impl Cast {
    pub fn new(embedder: Embedder, pack: &Pack, characters: bool) -> Result<Self, VisionError> {
        let has_pictures = pack.galleries.values().any(|pictures| !pictures.is_empty());
        let gallery = has_pictures.then(|| pack.joint_gallery(embedder.clone())).transpose()?;
        Ok(Self { gallery, registry: characters.then(|| Registry::new(embedder)), ..Self::default() })
    }

    /// Each character, named by its ID.
    pub fn characters(&mut self, frame: &Frame<'_>) -> Result<Vec<(String, Rect)>, VisionError> {
        let sightings = self.registry.as_mut().map(|registry| registry.see(frame)).transpose()?;
        Ok(sightings.into_iter().flatten().map(|sighting| (sighting.id.to_string(), sighting.rect)).collect())
    }

    /// Names the pictures that a gallery knows.
    pub fn name(&mut self, frame: &Frame<'_>, marks: &mut Marks) -> Result<(), VisionError> {
        let Some(gallery) = &self.gallery else { return Ok(()) };
        if self.verdicts.len() > REMEMBERED {
            self.verdicts.clear();
        }
        for mark in marks.marks.iter_mut().filter(|it| it.source == Source::Shape && it.name.is_none() && !it.behind) {
            let crop = frame_name(&frame.crop(mark.rect)?.to_image());
            if !self.verdicts.contains_key(&crop) {
                self.verdicts.insert(crop.clone(), gallery.identify(frame, mark.rect)?.map(|found| found.name));
            }
            mark.name.clone_from(&self.verdicts[&crop]);
        }
        Ok(())
    }
}
