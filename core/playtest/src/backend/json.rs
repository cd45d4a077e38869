//! A game that speaks JSON lines: one object for each move, and one in answer. Only the keys that are named here can
//! become public.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tapsight::{Outcome, Result};

use super::filter::Filter;
use super::lines::{Lines, Silence};
use super::{Backend, Opened};
use crate::fingerprint::digest_of;
use crate::view::{Detail, Kind, Move, Refusal, Status, Turn, View};
use crate::{Game, shorten};

const PLACE_LENGTH: usize = 80;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Answer {
    text: String,
    choices: Option<Vec<Offered>>,
    kinds: Option<Vec<Kind>>,
    exits: Option<Vec<String>>,
    people: Option<Vec<String>>,
    notes: Option<Vec<String>>,
    outcome: Option<Outcome>,
    understood: Option<bool>,
    place: Option<String>,
}

#[derive(Deserialize)]
struct Offered {
    id: Value,
    label: String,
}

impl Answer {
    /// The line as the log keeps it, and its answer, if it is one.
    pub fn parse(line: &str) -> (Value, Option<serde_json::Result<Self>>) {
        let line = line.trim_start_matches('\u{feff}').trim();
        let value: Value = serde_json::from_str(line).unwrap_or_else(|_| line.into());
        let answer = value.get("text").map(|_| Self::deserialize(&value));
        (value, answer)
    }

    /// What is public of it, and why each choice that is left out was. `ids` become those of the choices that stay.
    pub fn view(self, filter: &Filter, typed: &str, ids: &mut Vec<Value>) -> (View, Vec<String>) {
        let status = if filter.is_finish(&self.text, typed) { Status::Won } else { self.outcome.into() };
        let public = |texts: Option<Vec<String>>| -> Vec<String> {
            texts.iter().flatten().map(|text| filter.public(text)).filter(|text| !text.is_empty()).collect()
        };
        let mut view = View { status, text: filter.public(&self.text), notes: public(self.notes), ..View::default() };
        let mut guarded = Vec::new();
        if status == Status::Playing {
            let (mut choices, mut labels) = (self.choices.unwrap_or_default(), Vec::new());
            view.kinds = self.kinds.unwrap_or_else(|| Kind::ALL.into());
            choices.retain(|choice| filter.objection(&choice.label).map(|why| guarded.push(why)).is_none());
            labels.extend(choices.iter().map(|choice| filter.public(&choice.label)));
            *ids = choices.into_iter().map(|choice| choice.id).collect();
            (view.candidates, view.unlisted) = (View::list(labels), guarded.len());
            (view.exits, view.people) = (public(self.exits), public(self.people));
        }
        (view, guarded)
    }
}

struct JsonGame {
    lines: Lines,
    filter: Filter,
    /// The game's own id for each candidate that is listed.
    ids: Vec<Value>,
}

pub fn open(game: &Game) -> Result<Opened> {
    let mut json = JsonGame { filter: Filter::new(game)?, lines: Lines::start(game)?, ids: Vec::new() };
    let first = json.answer("");
    Ok((Box::new(json), first))
}

impl Backend for JsonGame {
    fn check(&self, made: &Move) -> Result<(), Refusal> {
        match made.kind {
            Kind::Choose => Ok(()),
            _ => self.filter.check_words(&format!("{} {}", made.target, made.text)),
        }
    }

    fn make(&mut self, made: &Move, _: &str) -> Result<Turn> {
        let mut line = json!(made);
        if made.kind == Kind::Choose {
            let at = made.target.parse::<usize>().ok().and_then(|id| id.checked_sub(1));
            line["target"] = at.and_then(|at| self.ids.get(at)).cloned().unwrap_or_default();
        }
        self.lines.send(&line.to_string());
        Ok(self.answer(&format!("{} {}", made.target, made.text)))
    }
}

impl JsonGame {
    /// Reads up to the first object with a `text`. Other lines are the game's own logging.
    fn next(&mut self, said: &mut Vec<Value>) -> Result<Answer, Silence> {
        loop {
            let Some(end) = self.lines.buffer.iter().position(|&byte| byte == b'\n') else {
                self.lines.listen(Duration::MAX)?;
                continue;
            };
            let (value, answer) = Answer::parse(&self.lines.take(end + 1));
            said.push(value);
            if let Some(answer) = answer {
                return answer.map_err(|cause| Silence::Broken(format!("the game broke the protocol: {cause}")));
            }
        }
    }

    fn answer(&mut self, typed: &str) -> Turn {
        let mut said = Vec::new();
        let answer = match self.next(&mut said) {
            Ok(answer) => answer,
            Err(Silence::Ended) => return self.lines.stop("the game ended with no answer".into()),
            Err(Silence::Broken(trouble)) => return self.lines.stop(trouble),
        };
        let (understood, place) = (answer.understood, answer.place.clone());
        let (view, guarded) = answer.view(&self.filter, typed, &mut self.ids);
        let mut private = self.lines.private(said.into());
        private["guarded"] = guarded.into();
        let detail = Detail {
            place: shorten(place.as_deref().or(view.text.lines().next()).unwrap_or_default(), PLACE_LENGTH),
            scene: digest_of(&(&view.text, &view.candidates)),
            not_understood: understood == Some(false),
            trouble: String::new(),
            private,
        };
        Turn { view, detail, picture: None }
    }
}
