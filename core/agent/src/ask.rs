//! Putting a question to the model within the budget, and accepting only one of the words on offer.

use serde_json::{Value, json};
use tapsight_protocol::{NoAnswer, Question, Stop};

use crate::context::Context;
use crate::link::{End, Flow};
use crate::machine::{Drawing, Notice, Reply, Request};
use crate::prompt::{self, SYSTEM};
use crate::words::{quote, shorten};

/// A bad answer is retried once.
pub const TRIES: usize = 2;
/// Room for an id and a sentence.
const ANSWER_TOKENS: u32 = 100;
/// What a picture of 768 by 432 costs at the dearest of the large providers.
const PICTURE_TOKENS: u64 = 450;
/// English takes four bytes a token, and Japanese three.
const BYTES_PER_TOKEN: usize = 3;
/// How much of a reason, or of a bad answer, the trace keeps.
const KEPT: usize = 200;
/// No good answer has more opening braces before its object, even after some thinking aloud.
const MAX_STARTS: usize = 16;

impl Context {
    /// One of `words` and the reason for it, or `None` where no usable answer came.
    pub async fn ask(&mut self, text: &str, words: &[String], drawing: &Drawing) -> Flow<Option<(String, String)>> {
        let needs_image = !matches!(drawing, Drawing::Candidates(_));
        let mut question = Question { needs_image, ..choice_question(text, words) };
        self.link.notify(Notice::Draw(drawing.clone()));
        for _ in 0..TRIES {
            match self.call(&question).await? {
                Ok(reply) => match parse_choice(&reply, words) {
                    Some(answer) => return Ok(Some(answer)),
                    None => {
                        self.notes.push(format!("the model's answer names nothing on offer: {}", quote(&reply, KEPT)));
                        question.prompt += "\nYour last answer was not one of these ids. Give no coordinates.";
                    }
                },
                Err(cause) => self.notes.push(format!("the model did not answer: {}", shorten(&cause, KEPT))),
            }
        }
        Ok(None)
    }

    /// Yes, no, or `None` for no answer.
    pub async fn ask_whether(&mut self, question: &str) -> Flow<Option<bool>> {
        let answer = self.ask(question, &["yes".into(), "no".into()], &Drawing::Plain).await?;
        Ok(answer.map(|(word, _)| word == "yes"))
    }

    /// The model's words, or why there are none this time.
    pub async fn call(&mut self, question: &Question) -> Flow<Result<String, String>> {
        let estimate = tokens_in(&question.system) + tokens_in(&question.prompt) + PICTURE_TOKENS;
        let after = self.tokens().saturating_add(estimate);
        if after > self.options.tokens {
            return Err(End::run(Stop::Limit, format!("the budget of {} tokens is used up", self.options.tokens)));
        }
        if let Some(limit) = self.mission.limits.tokens.filter(|&limit| after - self.tokens_at_start > limit) {
            return Err(End::mission(Stop::Limit, format!("the mission's budget of {limit} tokens is used up")));
        }
        let Some(Reply::Answer(mut answer)) = self.link.request(Request::Ask(question.clone())).await? else {
            unreachable!("the agent resumes only on the reply that was asked for");
        };
        // A server that counts nothing must not escape the budget.
        if let (Ok(reply), 0) = (&answer.reply, answer.usage.tokens()) {
            (answer.usage.input_tokens, answer.usage.output_tokens) = (estimate, tokens_in(reply));
        }
        answer.usage.calls = answer.usage.calls.max(1);
        self.usage += answer.usage;
        match answer.reply {
            Ok(reply) => Ok(Ok(reply)),
            Err(NoAnswer::Failed(cause)) => Ok(Err(cause)),
            Err(NoAnswer::Unusable(cause)) => Err(End::run(Stop::Error, cause)),
        }
    }
}

fn tokens_in(text: &str) -> u64 {
    text.len().div_ceil(BYTES_PER_TOKEN) as u64
}

/// The question whose answer is one of `words`, with a reason.
pub fn choice_question(text: &str, words: &[String]) -> Question {
    let schema = object_schema(json!({"id": {"type": "string", "enum": words}, "reason": {"type": "string"}}));
    let prompt = format!("{text}\n{}", prompt::form(words));
    Question { system: SYSTEM.into(), prompt, schema, max_tokens: ANSWER_TOKENS, ..Question::default() }
}

/// The schema of an object with all of these properties and no other, which is the form that hosted models ask for.
pub fn object_schema(properties: Value) -> Value {
    let required: Vec<&String> = properties.as_object().into_iter().flat_map(|members| members.keys()).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// The first JSON object with this key in a model's reply, out of any fences or talk around it.
pub fn find_object(reply: &str, key: &str) -> Option<Value> {
    // A reason that ran into the limit on tokens leaves the id before it whole.
    let closed = format!("{reply}\"}}");
    let object_at = |(at, _)| serde_json::Deserializer::from_str(&closed[at..]).into_iter::<Value>().next()?.ok();
    reply.match_indices('{').take(MAX_STARTS).filter_map(object_at).find(|object| object.get(key).is_some())
}

/// The word and the reason in the answer to a [`choice_question`], or a bare word. Nothing is guessed from prose.
pub fn parse_choice(reply: &str, words: &[String]) -> Option<(String, String)> {
    let object = find_object(reply, "id");
    let (word, reason) = match &object {
        Some(object) => {
            let id = object["id"].as_str().map_or_else(|| object["id"].to_string(), String::from);
            (id, object["reason"].as_str().unwrap_or_default())
        }
        None => (reply.into(), ""),
    };
    let word = word.trim().trim_matches(['"', '.']);
    words.iter().find(|known| known.eq_ignore_ascii_case(word)).map(|word| (word.clone(), shorten(reason, KEPT)))
}
