//! The hits of templates, and near misses.

use super::{Canvas, Color};
use crate::template::{Hit, NamedHits, NearMiss};

impl Canvas {
    /// Boxes each hit, with its score.
    pub fn hits(&mut self, hits: &[Hit]) -> &mut Self {
        hits.iter().fold(self, |canvas, hit| canvas.place(hit, "", Color::GREEN))
    }

    /// Boxes each hit with its name and score, in a colour for each name.
    pub fn named_hits(&mut self, hits: &NamedHits) -> &mut Self {
        for (index, (name, hits)) in hits.iter().filter(|(_, hits)| !hits.is_empty()).enumerate() {
            for hit in hits {
                self.place(hit, name, Color::nth(index));
            }
        }
        self
    }

    /// Boxes a near miss in red, with its reason.
    pub fn near_miss(&mut self, miss: &NearMiss) -> &mut Self {
        self.place(&miss.place, &format!("wrong {}", miss.reason.name()), Color::RED)
    }

    fn place(&mut self, hit: &Hit, words: &str, color: Color) -> &mut Self {
        self.outline(hit.rect, color).tag(hit.rect, format!("{words} {:.2}", hit.score).trim_start(), color)
    }
}
