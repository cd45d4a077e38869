//! Telling a model what is on the screen, and `caption_screen`.

use serde_json::Value;
use tapsight_agent::Drawing;
use tapsight_agent::behaviour::{Flow, Seen, quote};
use tapsight_vision::text::TextLine;

use crate::answer::Asking;
use crate::calls::Vet;
use crate::element::{QUOTED, elements, has_dialog};
use crate::failure::{Failure, Outcome};
use crate::pilot::Pilot;
use crate::schema::Schema;

/// Room for a list of sixty things.
const ANSWER_TOKENS: u32 = 2000;
/// The most icons, and the most lines of text, that a prompt lists.
const LISTED: usize = 150;

impl Pilot<'_> {
    /// Data about the screen that fits `schema`.
    pub async fn caption_screen(&mut self, prompt: &str, schema: Value, vet: Option<Vet>) -> Outcome<Value> {
        if !self.has_model() {
            return Err(Failure::Model("caption_screen needs a model, and none was named".into()));
        }
        // A schema takes a while to compile, so a script pays for a bad one as for a call.
        let check = Schema::new(&schema, self.allowance.is_none());
        let check = check.map_err(|cause| self.spend_question().err().unwrap_or(Failure::BadInput(cause)))?;
        let prompt = format!("{}\n{prompt}", self.describe_screen().await?);
        let asking = Asking { prompt, schema, drawing: Drawing::Plain, max_tokens: ANSWER_TOKENS };
        let accept = |answer: Value| {
            let answer = check.check(answer)?;
            vet.iter().try_for_each(|vet| vet(&answer)).map(|()| answer)
        };
        self.ask(asking, accept).await
    }

    /// The screen in words. Next to a model's call, the time to search it for small print is little.
    pub async fn describe_screen(&mut self) -> Flow<String> {
        let seen = self.look_closely().await?;
        Ok(describe(&seen))
    }
}

fn describe(seen: &Seen) -> String {
    let (sight, (width, height)) = (&seen.scene.sight, seen.size);
    let name = sight.screen.as_ref().map_or(String::new(), |name| format!("{}, ", quote(name, QUOTED)));
    let dialog = if has_dialog(seen) { ", with a dialog open" } else { "" };
    let mut text = format!("Screen: {name}{width}x{height} pixels{dialog}");
    let mut section = |title: &str, items: Vec<String>| {
        if !items.is_empty() {
            text += &format!("\n{title}:");
            text.extend(items.iter().take(LISTED).map(|item| format!("\n- {item}")));
            text.extend((items.len() > LISTED).then(|| format!("\n- and {} more", items.len() - LISTED)));
        }
    };
    let icons = elements(seen).into_iter().filter(|element| element.name.is_some());
    section("Icons that were recognised", icons.map(|icon| icon.to_string()).collect());
    let line = |line: &TextLine| format!("{} at {}", quote(&line.text, 2 * QUOTED), line.rect.center());
    section("Text that was read", seen.scene.lines().iter().filter(|line| !line.text.is_empty()).map(line).collect());
    section(
        "Counters",
        sight.counters.iter().map(|(name, count)| format!("{}: {count}", quote(name, QUOTED))).collect(),
    );
    text
}
