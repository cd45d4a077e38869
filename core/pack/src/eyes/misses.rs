//! Where a template that was not found came closest.

use tapsight_vision::template::DEFAULT_THRESHOLD;
use tapsight_vision::{FindOptions, Frame, NearMiss, Result};

use super::{Eyes, scales};

impl Eyes {
    /// The best near miss among the looks of the template called `name`.
    pub fn near_miss(&self, frame: &Frame<'_>, name: &str) -> Result<Option<NearMiss>> {
        let manifest = &self.pack.manifest;
        let options = FindOptions {
            scale: manifest.cut_from.map(|from| scales(from, frame.bounds())).unwrap_or_default(),
            threshold: manifest.templates.get(name).and_then(|spec| spec.threshold).unwrap_or(DEFAULT_THRESHOLD),
            ..FindOptions::default()
        };
        let looks = self.pack.templates.iter().filter(|picture| picture.name == name);
        let misses = looks.map(|look| look.content.near_miss(frame, &options)).collect::<Result<Vec<_>>>()?;
        Ok(misses.into_iter().flatten().max_by(|a, b| a.place.score.total_cmp(&b.place.score)))
    }
}
