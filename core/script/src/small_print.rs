//! The lines that come with marks are found quickly, and small print is missed. The reader's own search is thorough.

use std::sync::Arc;

use tapsight_agent::Look;
use tapsight_agent::behaviour::{Flow, Lens, Seen};
use tapsight_vision::text::{SURE, TextLine};

use crate::pilot::Pilot;

/// A line with this share of it on another is a part of that one.
const WITHIN: f32 = 0.5;

impl Pilot<'_> {
    /// [`Pilot::look`], with all of the screen's text. One frame is searched once.
    pub async fn look_closely(&mut self) -> Flow<Arc<Seen>> {
        let mut seen = self.look().await?;
        if self.small_print.0 != seen.scene.frame {
            let read = |lens: Lens<'_>| lens.text.and_then(|text| text.read_all(lens.frame).ok()).unwrap_or_default();
            let (observation, found) = self.context.examine(Look::Marks, read).await?;
            seen = self.context.adopt(observation);
            self.small_print = (seen.scene.frame.clone(), found);
        }
        let (lines, mut closer) = (merged(&seen, self.small_print.1.clone()), Seen::clone(&seen));
        if let Some(marks) = &mut closer.scene.marks {
            marks.lines = lines;
        }
        self.context.hurry.get_or_insert_default();
        Ok(Arc::clone(self.context.latest.insert(Arc::new(closer))))
    }
}

/// The lines that came with the marks, and those of `found` that say more.
fn merged(seen: &Seen, mut found: Vec<TextLine>) -> Vec<TextLine> {
    let says_more = |line: &TextLine| {
        let parts = seen
            .scene
            .lines()
            .iter()
            .filter(|known| known.rect.share_in(line.rect) >= WITHIN || line.rect.share_in(known.rect) >= WITHIN);
        // Neighbouring counts may be run together, which the marks keep apart.
        let has_words = line.text.contains(char::is_alphabetic);
        parts.filter(|known| known.confidence >= SURE).all(|known| has_words && known.text.len() < line.text.len())
    };
    let is_art = |line: &TextLine| line.text.chars().count() == 1 && !line.text.contains(char::is_numeric);
    let in_front = |line: &TextLine| seen.dialog().is_none_or(|dialog| dialog.intersect(line.rect).is_some());
    found.retain(|line| line.confidence >= SURE && !is_art(line) && in_front(line) && says_more(line));
    // A part stays beside its whole, since it may be one button's caption in a row of them.
    let is_kept = |known: &&TextLine| {
        known.confidence >= SURE || found.iter().all(|line| known.rect.share_in(line.rect) < WITHIN)
    };
    let mut lines: Vec<TextLine> = seen.scene.lines().iter().filter(is_kept).cloned().collect();
    lines.append(&mut found);
    lines.sort_by_key(|line| (line.rect.y, line.rect.x));
    lines
}
