//! Finding things by a description: by a name or a text where one fits, and else by a model's pick.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tapsight_agent::behaviour::{Entry, Intent, Seen, quote};
use tapsight_agent::{Drawing, object_schema};
use tapsight_pack::Pack;
use tapsight_pack::words::{Words, squeeze};
use tapsight_protocol::{Action, Candidate, Origin};

use crate::answer::Asking;
use crate::element::{QUOTED, ScreenElement, elements};
use crate::failure::{Failure, Outcome};
use crate::pilot::{POLL, Pilot};

/// Words that may stand before a name, and after it.
const BEFORE: [&str; 6] = ["the", "a", "an", "all", "every", "each"];
const AFTER: [&str; 8] = ["icon", "icons", "button", "buttons", "text", "label", "item", "items"];
/// Room for the number of every mark.
const ANSWER_TOKENS: u32 = 600;
/// A wait searches the small print at every so many looks, since that takes as long as they do together.
const LOOKS_PER_SEARCH: usize = 5;
/// How much of the screen a miss tells of.
const TOLD: usize = 20;

/// What a description may mean, the most literal first.
struct Description {
    readings: Vec<String>,
    /// It is in quotes, and so means a name or a text and nothing else.
    is_literal: bool,
}

impl Description {
    fn new(text: &str) -> Outcome<Self> {
        let mut words: Vec<&str> = text.split_whitespace().collect();
        if words.is_empty() {
            return Err(Failure::BadInput("the description is empty".into()));
        }
        let mut readings = vec![words.join(" ")];
        let is_among = |list: &[&str], word: &str| list.iter().any(|known| known.eq_ignore_ascii_case(word));
        while words.len() > 1 && is_among(&BEFORE, words[0]) {
            words.remove(0);
        }
        readings.push(words.join(" "));
        if words.len() > 1 && is_among(&AFTER, words[words.len() - 1]) {
            words.pop();
        }
        let core = words.join(" ");
        let quoted = ['"', '\''].into_iter().find_map(|mark| core.strip_prefix(mark)?.strip_suffix(mark));
        let is_literal = quoted.is_some();
        match quoted {
            Some(text) => readings = vec![text.into()],
            None => readings.push(core),
        }
        readings.dedup();
        Ok(Self { readings, is_literal })
    }

    /// Whether it is `name` or its plural, or the folder or the file of a name such as `items/wood`.
    fn names(&self, name: &str) -> bool {
        let is_it = |reading: &String, name: &str| {
            let (said, name) = (squeeze(reading), squeeze(name));
            let plural = name.strip_suffix('y').map_or_else(|| format!("{name}es"), |stem| format!("{stem}ies"));
            !name.is_empty() && (said == name || !self.is_literal && (said == plural || said == format!("{name}s")))
        };
        self.readings.iter().any(|reading| is_it(reading, name) || name.split('/').any(|part| is_it(reading, part)))
    }

    fn names_icon_of(&self, pack: &Pack) -> bool {
        pack.icon_names().any(|name| self.names(name))
    }

    /// What has the name, or else what says just that, or else what says it among other things.
    fn matches(&self, all: &[ScreenElement], pack: &Pack) -> Vec<ScreenElement> {
        let having =
            |fits: &dyn Fn(&ScreenElement) -> bool| all.iter().filter(|it| fits(it)).cloned().collect::<Vec<_>>();
        let saying = |fits: &dyn Fn(&str) -> bool| without_repeats(having(&|it| it.text.as_deref().is_some_and(fits)));
        let mut found = having(&|it| {
            it.name.as_deref().or(it.mark.sign.map(|sign| sign.name())).is_some_and(|name| self.names(name))
        });
        // "Wood: 3" is no wood to walk to.
        let is_icon = !self.is_literal && self.names_icon_of(pack);
        for whole in [true, false].into_iter().filter(|&whole| whole || !is_icon) {
            for reading in &self.readings {
                let words = Words::new(reading);
                if found.is_empty() {
                    // A sign such as "+" has no words.
                    found = saying(&|text| match whole {
                        true => text.trim() == reading || Words::new(text).are(&words),
                        false => Words::new(text).say(&words),
                    });
                }
            }
        }
        found
    }
}

/// A button, its caption and the panel around it may all say the same. The likeliest to take a tap stands for them.
fn without_repeats(found: Vec<ScreenElement>) -> Vec<ScreenElement> {
    let rank = |at: usize| (found[at].mark.number > 0, (found[at].score * 1000.0) as u32, usize::MAX - at);
    let overlap = |a: &ScreenElement, b: &ScreenElement| a.rect.contains(b.center()) || b.rect.contains(a.center());
    let is_best =
        |&at: &usize| (0..found.len()).all(|other| rank(other) <= rank(at) || !overlap(&found[at], &found[other]));
    (0..found.len()).filter(is_best).map(|at| found[at].clone()).collect()
}

/// Whether a description names one of the pack's templates or gallery pictures.
pub fn is_icon(pack: &Pack, description: &str) -> bool {
    Description::new(description).is_ok_and(|description| description.names_icon_of(pack))
}

impl Pilot<'_> {
    /// What a name or a text finds on `seen`. No model is asked.
    pub fn recognise(&self, seen: &Seen, description: &str) -> Outcome<Vec<ScreenElement>> {
        let wanted = Description::new(description)?;
        let found = wanted.matches(&elements(seen), &self.context.pack);
        if found.is_empty() && !seen.scene.reads_text && !wanted.names_icon_of(&self.context.pack) {
            let cause = format!("{} is no icon of the pack, and text is not read", quote(description, QUOTED));
            return Err(Failure::Model(cause));
        }
        Ok(found)
    }

    /// The same on the screen as it is, where text that is not found at once is searched for in the small print.
    async fn search(&mut self, description: &str, closely: bool) -> Outcome<(Arc<Seen>, Outcome<Vec<ScreenElement>>)> {
        let mut seen = self.look().await?;
        if closely
            && !is_icon(&self.context.pack, description)
            && self.recognise(&seen, description).is_ok_and(|found| found.is_empty())
        {
            seen = self.look_closely().await?;
        }
        let found = self.recognise(&seen, description);
        Ok((seen, found))
    }

    /// Everything that fits a description, from the top down.
    pub async fn detect_screen_elements(&mut self, description: &str) -> Outcome<Vec<ScreenElement>> {
        let wanted = Description::new(description)?;
        let (seen, found) = self.search(description, true).await?;
        let is_decided = wanted.is_literal || wanted.names_icon_of(&self.context.pack);
        if is_decided || found.as_ref().is_ok_and(|found| !found.is_empty()) {
            return found;
        }
        let named = quote(description, QUOTED);
        if !self.has_model() {
            return Err(Failure::Model(format!(
                "{named} is no icon of the pack and no text in view, so only a model could find it. \
                 To look for just that text, put it in quotes, as in '{named}'"
            )));
        }
        let all = elements(&seen);
        if all.is_empty() {
            return Ok(all);
        }
        let list: String = (1..).zip(&all).map(|(number, element)| format!("\n{number}. {element}")).collect();
        let prompt = format!(
            "These things are numbered in the picture:{list}\nWhich of them fit the description {}? \
             Give the id of each, or none. Give no coordinates.",
            quote(description, 4 * QUOTED)
        );
        let ids: Vec<String> = (1..=all.len()).map(|number| number.to_string()).collect();
        let schema = object_schema(
            json!({"ids": {"type": "array", "items": {"type": "string", "enum": ids}, "maxItems": all.len()}}),
        );
        let drawing = Drawing::Candidates((1..).zip(&all).map(|(id, element)| numbered(id, element)).collect());
        let asking = Asking { prompt, schema, drawing, max_tokens: ANSWER_TOKENS };
        let picked = self.ask(asking, |answer| picks(&answer, all.len())).await?;
        Ok((1..).zip(all).filter(|(number, _)| picked.contains(number)).map(|(_, element)| element).collect())
    }

    /// Everything that fits a description, which must be something.
    pub async fn detect_some(&mut self, description: &str) -> Outcome<Vec<ScreenElement>> {
        let found = self.detect_screen_elements(description).await?;
        if found.is_empty() {
            let seen = self.look().await?;
            return Err(absent(&seen, description, "is not on the screen"));
        }
        Ok(found)
    }

    pub async fn detect_one(&mut self, description: &str) -> Outcome<ScreenElement> {
        let mut found = self.detect_some(description).await?;
        if found.len() > 1 {
            let (named, count) = (quote(description, QUOTED), found.len());
            return Err(Failure::Missed(format!(
                "{named} is on the screen {count} times: detect them, and choose one"
            )));
        }
        Ok(found.remove(0))
    }

    /// The first thing with this name or text, once there is one. A wait would ask a model again and again.
    pub async fn wait_for(&mut self, description: &str, timeout: Duration) -> Outcome<ScreenElement> {
        let (since, mut last) = (self.context.link.now(), false);
        let mut looks = 0_usize;
        loop {
            looks += 1;
            let (seen, found) = self.search(description, last || looks.is_multiple_of(LOOKS_PER_SEARCH)).await?;
            if let Some(found) = found?.into_iter().next() {
                return Ok(found);
            } else if last {
                return Err(absent(
                    &seen,
                    description,
                    &format!("did not appear in {} seconds", timeout.as_secs_f64()),
                ));
            }
            // One slow look, such as the one that loads a model, must not use up the wait.
            last = self.context.link.now() - since + POLL >= timeout;
            self.wait(POLL).await?;
        }
    }
}

/// The miss, with what is there instead.
fn absent(seen: &Seen, description: &str, how: &str) -> Failure {
    let known = elements(seen).into_iter().filter(|it| it.name.is_some() || it.text.is_some());
    let mut titles: Vec<String> = Vec::new();
    for title in known.map(|element| element.title()) {
        if !titles.contains(&title) && titles.len() < TOLD {
            titles.push(title);
        }
    }
    let shown = if titles.is_empty() { "nothing that is known".into() } else { titles.join(", ") };
    Failure::Missed(format!("{} {how}. The screen shows {shown}", quote(description.trim_matches('"'), QUOTED)))
}

fn numbered(id: u32, element: &ScreenElement) -> Candidate {
    let entry = Entry::input("", Action::Tap { at: element.center() }, Origin::Shape, Intent::Other);
    Candidate { id, rect: Some(element.rect), ..entry.candidate }
}

fn picks(answer: &Value, count: usize) -> Result<Vec<usize>, String> {
    let ids = answer["ids"].as_array().ok_or("it has no list of ids")?;
    let number = |id: &Value| id.as_u64().or_else(|| id.as_str()?.trim().parse().ok()).map(|number| number as usize);
    let listed =
        |id: &Value| number(id).filter(|it| (1..=count).contains(it)).ok_or_else(|| format!("{id} is not listed"));
    ids.iter().map(listed).collect()
}
