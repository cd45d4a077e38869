//! The hits of templates, and near misses.

use super::{Canvas, Color};
use crate::template::{Hit, NamedHits, NearMiss};

impl Canvas {
    /// Boxes each hit, with its score.
    pub fn hits(&mut self, hits: &[Hit]) -> &mut Self {
        hits.iter().fold(self, |canvas, hit| canvas.place(hit, "", Color::GREEN))
    }

    /// Boxes each hit with its score, in a colour for each name. Only a name's best hit spells it out, to stay legible.
    pub fn named_hits(&mut self, hits: &NamedHits) -> &mut Self {
        let found = || hits.iter().filter_map(|(name, hits)| Some((name, hits.split_first()?))).enumerate();
        for (index, (_, (_, others))) in found() {
            for hit in others {
                self.place(hit, "", Color::nth(index));
            }
        }
        found().fold(self, |canvas, (index, (name, (best, _)))| canvas.place(best, name, Color::nth(index)))
    }

    /// Boxes a near miss in red, with its reason.
    pub fn near_miss(&mut self, miss: &NearMiss) -> &mut Self {
        self.place(&miss.place, &format!("wrong {}", miss.reason.name()), Color::RED)
    }

    fn place(&mut self, hit: &Hit, words: &str, color: Color) -> &mut Self {
        self.outline(hit.rect, color).tag(hit.rect, format!("{words} {:.2}", hit.score).trim_start(), color)
    }
}
