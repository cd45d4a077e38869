//! A chat model as the player. Each question stands alone: the persona's prompt, the notebook, the last few moves and
//! the state. Text from the game appears only as JSON strings.

use std::collections::VecDeque;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tapsight::agent::{find_object, object_schema, parse_choice};
use tapsight::{Jpeg, Model, NoAnswer, Question, Result, VisionError};

use super::{Brief, Tools};
use crate::shorten;
use crate::view::{Kind, Move, Status, View};

const GIVE_UP: &str = "give_up";
/// Giving up fails a round, so it is on offer only after so many moves that showed nothing new.
const STUCK: usize = 8;
/// Answers in a row that are of no use, after which the play is cut short.
const TRIES: usize = 4;
/// What a question holds of the past and of the present, in items and characters. It fits a context of 4,096 tokens.
const RECENT: usize = 10;
const NOTES: usize = 10;
const ITEM_LENGTH: usize = 200;
const TEXT_LENGTH: usize = 4000;
/// The most characters that a model types or notes, and room for all three parts of an answer.
const ANSWER_LENGTH: usize = 120;
const ANSWER_TOKENS: u32 = 200;
/// For a server that counts no tokens.
const BYTES_PER_TOKEN: usize = 3;

struct Mind<'a> {
    brief: &'a Brief,
    model: &'a mut dyn Model,
    tokens: u64,
    recent: VecDeque<String>,
}

pub fn play(brief: &Brief, model: &mut dyn Model, tools: &mut Tools) -> Result<()> {
    let mut mind = Mind { brief, model, tokens: 0, recent: VecDeque::new() };
    let (mut notebook, _) = tools.call("notebook", json!({}))?;
    let situation = loop {
        let (shown, picture) = tools.state()?;
        let situation = mind.situation(&shown.view, &notebook);
        if shown.view.status != Status::Playing {
            break situation;
        }
        let Some((made, answer)) = mind.decide(&situation, &shown.view, picture, tools.idle >= STUCK)? else {
            break situation;
        };
        let part = |key: &str| shorten(answer[key].as_str().unwrap_or_default(), ANSWER_LENGTH);
        let (outcome, has_notes) = match tools.act(&shown, &made, &part("reason"))? {
            Ok(view) if view.effect.is_empty() => (quote(&view.text, ITEM_LENGTH), !view.notes.is_empty()),
            Ok(view) => (view.effect, false),
            Err(refusal) => (format!("refused: {refusal}"), false),
        };
        mind.recent.push_back(format!("{} -> {outcome}", shorten(&made.label(&shown.view), ITEM_LENGTH)));
        mind.recent.drain(..mind.recent.len().saturating_sub(RECENT));
        if has_notes || !part("note").is_empty() {
            let (read, _) = tools.call("notebook", json!({"text": part("note")}))?;
            notebook = if read.get("error").is_none() { read } else { notebook };
        }
    };
    // The play stands as it is, also where the model has nothing more to say.
    match mind.answer_questions(&situation) {
        Ok(answers) => tools.call("report", json!({"answers": answers})).map(drop),
        Err(error) => {
            tools.call("report", json!({"text": format!("The closing questions got no answer: {error}")})).map(drop)
        }
    }
}

impl Mind<'_> {
    fn situation(&self, view: &View, notebook: &Value) -> String {
        let latest = |key: &str| {
            let notes = notebook[key].as_array().map_or(&[][..], |notes| &notes[notes.len().saturating_sub(NOTES)..]);
            notes.iter().filter_map(Value::as_str).map(|note| quote(note, ITEM_LENGTH)).collect()
        };
        let quoted = |texts: &[String]| texts.iter().map(|text| quote(text, ITEM_LENGTH)).collect();
        let sections: [(&str, Vec<String>); 7] = [
            ("The game's notes", latest("game")),
            ("Your notes", latest("own")),
            ("Your last moves", self.recent.iter().cloned().collect()),
            (
                "The game shows",
                Some(&view.text).filter(|it| !it.is_empty()).map(|it| quote(it, TEXT_LENGTH)).into_iter().collect(),
            ),
            ("Exits", quoted(&view.exits)),
            ("People", quoted(&view.people)),
            ("Status", vec![json!(view.status).to_string()]),
        ];
        let given = sections.into_iter().filter(|(_, items)| !items.is_empty());
        given.map(|(name, items)| format!("{name}:\n{}\n", items.join("\n"))).collect()
    }

    /// The move with the whole answer, or `None` for giving up.
    fn decide(
        &mut self,
        situation: &str,
        view: &View,
        picture: Option<String>,
        is_stuck: bool,
    ) -> Result<Option<(Move, Value)>> {
        let listed = view.candidates.iter().filter(|_| view.kinds.contains(&Kind::Choose));
        let mut options: Vec<(String, String)> =
            listed.map(|it| (it.id.clone(), quote(&it.label, ITEM_LENGTH))).collect();
        let worded = [
            (Kind::Say, "type the text"),
            (Kind::Move, "go in the direction, or to the place, that the text names"),
            (Kind::Talk, "talk to the person that the text names"),
        ];
        let worded = worded.into_iter().filter(|(kind, _)| view.kinds.contains(kind));
        options.extend(worded.clone().map(|(kind, meaning)| (kind.name().into(), meaning.into())));
        options.extend((is_stuck || options.is_empty()).then(|| (GIVE_UP.into(), "stop playing".into())));
        let ids: Vec<String> = options.iter().map(|(id, _)| id.clone()).collect();
        let list: String = options.iter().map(|(id, meaning)| format!("{id}. {meaning}\n")).collect();

        let short = json!({"type": "string", "maxLength": ANSWER_LENGTH});
        let mut parts = vec![("id", json!({"type": "string", "enum": ids}), format!("one of {}", ids.join(" ")))];
        parts.extend((worded.count() > 0).then(|| ("text", short.clone(), "a word or a short command".into())));
        parts.push(("reason", short.clone(), "a few words".into()));
        parts.push(("note", short, "something to remember, or empty".into()));
        let mut question = self.question(format!("{situation}You can:\n{list}What do you do?"), &parts, ANSWER_TOKENS);
        let bytes = picture.and_then(|picture| BASE64_STANDARD.decode(picture).ok());
        question.image = bytes.map(|bytes| Jpeg { bytes, width: 0, height: 0 });
        self.ask(question, |reply| {
            let ((id, _), answer) = (parse_choice(reply, &ids)?, find_object(reply, "id").unwrap_or_default());
            let (text, none) = (shorten(answer["text"].as_str().unwrap_or_default(), ANSWER_LENGTH), String::new());
            let made = match Kind::named(&id) {
                _ if id == GIVE_UP => return Some(None),
                Some(_) if text.is_empty() => return None,
                Some(Kind::Say) => Move { kind: Kind::Say, target: none, text },
                Some(kind) => Move { kind, target: text, text: none },
                None => Move { kind: Kind::Choose, target: id, text: none },
            };
            Some(Some((made, answer)))
        })
    }

    fn answer_questions(&mut self, situation: &str) -> Result<Vec<String>> {
        let parts =
            [("answer", json!({"type": "string", "maxLength": 2 * ITEM_LENGTH}), "a sentence or two".to_owned())];
        let questions = &self.brief.questions;
        let answer = |asked: &String| {
            let question = self.question(format!("{situation}The play is over. {asked}"), &parts, ANSWER_TOKENS);
            self.ask(question, |reply| Some(find_object(reply, "answer")?["answer"].as_str()?.to_owned()))
        };
        questions.iter().map(answer).collect()
    }

    /// `parts` has each key of the answer, with its schema and the same in words, for servers that ignore a schema.
    fn question(&self, text: String, parts: &[(&str, Value, String)], max_tokens: u32) -> Question {
        let properties = parts.iter().map(|(key, schema, _)| (*key, schema.clone())).collect();
        let form: Vec<String> = parts.iter().map(|(key, _, words)| format!("\"{key}\": {words}")).collect();
        Question {
            system: format!("{}\n\nThe tools are called for you. Answer each question in JSON.", self.brief.prompt),
            prompt: format!("{text}\nAnswer in JSON: {{{}}}", form.join(", ")),
            schema: object_schema(properties),
            max_tokens,
            ..Question::default()
        }
    }

    fn ask<T>(&mut self, mut question: Question, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
        let failed = |cause: String| Err(VisionError::Model(cause).into());
        let mut last = String::new();
        for _ in 0..TRIES {
            if self.tokens >= self.brief.tokens {
                return failed(format!("the limit of {} tokens was reached", self.brief.tokens));
            }
            let answer = self.model.ask(&question, &mut || false);
            let estimate = ((question.system.len() + question.prompt.len()) / BYTES_PER_TOKEN) as u64;
            self.tokens =
                self.tokens.saturating_add(Some(answer.usage.tokens()).filter(|&it| it > 0).unwrap_or(estimate));
            last = match answer.reply {
                Ok(reply) => match parse(&reply) {
                    Some(value) => return Ok(value),
                    None => {
                        question.prompt += "\nYour last answer was not in that form, or lacked its text.";
                        quote(&reply, ITEM_LENGTH)
                    }
                },
                Err(NoAnswer::Failed(cause)) => cause,
                Err(NoAnswer::Unusable(cause)) => return failed(cause),
            };
        }
        failed(format!("the model gave no usable answer in {TRIES} tries: {last}"))
    }
}

fn quote(text: &str, most: usize) -> String {
    Value::from(shorten(text, most)).to_string()
}
