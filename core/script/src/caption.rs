//! Telling a model what is on the screen, and `caption_screen`.

use std::sync::Arc;

use serde_json::Value;
use tapsight_agent::behaviour::{Flow, Lens, Seen, quote};
use tapsight_agent::{Drawing, Look};
use tapsight_vision::text::{SURE, TextLine};

use crate::answer::Asking;
use crate::element::{QUOTED, elements, lines_of};
use crate::failure::{Failure, Outcome};
use crate::pilot::Pilot;
use crate::schema::Schema;

/// Room for a list of sixty things.
const ANSWER_TOKENS: u32 = 2000;
/// The most icons, and the most lines of text, that a prompt lists.
const LISTED: usize = 150;
/// A line with this share of it on another is a part of that one.
const WITHIN: f32 = 0.5;

impl Pilot<'_> {
    /// Data about the screen that fits `schema`.
    pub async fn caption_screen(&mut self, prompt: &str, schema: Value) -> Outcome<Value> {
        if !self.has_model() {
            return Err(Failure::Model("caption_screen needs a model, and none was named".into()));
        }
        // A schema takes a while to compile, so a script pays for a bad one as for a call.
        let check = Schema::new(&schema, self.allowance.is_none());
        let check = check.map_err(|cause| self.spend_question().err().unwrap_or(Failure::BadInput(cause)))?;
        let prompt = format!("{}\n{prompt}", self.describe_screen().await?);
        let asking = Asking { prompt, schema, drawing: Drawing::Plain, max_tokens: ANSWER_TOKENS };
        self.ask(asking, |answer| check.check(answer)).await
    }

    /// The screen in words. Next to a model's call, the time to search it for small print is little.
    pub async fn describe_screen(&mut self) -> Flow<String> {
        self.look().await?;
        let read = |lens: Lens<'_>| lens.text.and_then(|text| text.read_all(lens.frame).ok()).unwrap_or_default();
        let (observation, found) = self.context.examine(Look::Marks, read).await?;
        self.context.hurry.get_or_insert_default();
        let seen = self.context.adopt(observation);
        Ok(describe(&seen, &merged(&seen, found)))
    }
}

/// The lines that came with the marks, where no longer one that was `found` holds them.
fn merged(seen: &Seen, mut found: Vec<TextLine>) -> Vec<TextLine> {
    let is_new = |line: &TextLine| {
        let mut parts = lines_of(seen).iter().filter(|known| line.rect.shared_area(known.rect) > 0);
        let on_an_icon = seen.scene.sight.hits.iter().any(|hit| hit.rect.contains(line.rect.center()));
        !(on_an_icon && line.text.chars().all(|c| !c.is_ascii()))
            && parts.all(|known| known.confidence < SURE || known.text.len() < line.text.len())
    };
    let in_front = |line: &TextLine| seen.dialog().is_none_or(|dialog| dialog.intersect(line.rect).is_some());
    // Neighbouring counts may be run together, which the marks keep apart.
    let has_words = |line: &TextLine| line.text.contains(char::is_alphabetic) || !line.text.contains(' ');
    found.retain(|line| line.confidence >= SURE && in_front(line) && has_words(line) && is_new(line));
    let is_kept = |known: &&TextLine| found.iter().all(|line| known.rect.share_in(line.rect) < WITHIN);
    let mut lines: Vec<TextLine> = lines_of(seen).iter().filter(is_kept).cloned().collect();
    lines.append(&mut found);
    lines.sort_by_key(|line| (line.rect.y, line.rect.x));
    lines
}

fn describe(seen: &Arc<Seen>, lines: &[TextLine]) -> String {
    let (sight, (width, height)) = (&seen.scene.sight, seen.size);
    let name = sight.screen.as_ref().map_or(String::new(), |name| format!("{}, ", quote(name, QUOTED)));
    let dialog = if seen.dialog().is_some() { ", with a dialog open" } else { "" };
    let mut text = format!("Screen: {name}{width}x{height} pixels{dialog}");
    let mut section = |title: &str, items: Vec<String>| {
        if !items.is_empty() {
            text += &format!("\n{title}:");
            text.extend(items.iter().take(LISTED).map(|item| format!("\n- {item}")));
            text.extend((items.len() > LISTED).then(|| format!("\n- and {} more", items.len() - LISTED)));
        }
    };
    let icons = elements(seen, lines).into_iter().filter(|element| element.name.is_some());
    section("Icons that were recognised", icons.map(|icon| icon.to_string()).collect());
    let line = |line: &TextLine| {
        let at = line.rect.center();
        format!("{} at ({:.0}, {:.0})", quote(&line.text, 2 * QUOTED), at.x, at.y)
    };
    section("Text that was read", lines.iter().filter(|line| !line.text.is_empty()).map(line).collect());
    section(
        "Counters",
        sight.counters.iter().map(|(name, count)| format!("{}: {count}", quote(name, QUOTED))).collect(),
    );
    text
}
