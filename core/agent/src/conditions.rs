//! Judging a mission's conditions on the screen, and keeping the frames that prove them.

use serde_json::{Value, json};
use tapsight_pack::{Ask, Condition, Facts};
use tapsight_protocol::{Proof, Stop};

use crate::behaviour::RunScript;
use crate::context::Context;
use crate::link::{End, Flow};
use crate::observe::Seen;
use crate::options::ChooserKind;

impl Context {
    /// What runs the pack's scripts.
    pub(crate) fn script_runner(&self) -> Flow<RunScript> {
        let lack = "it uses a script, and this build of tapsight has no Luau: use one with the `script` feature";
        self.link.mailbox().run_script.ok_or_else(|| End::run(Stop::Error, lack))
    }
}

/// What a mission has seen and been told, beyond the frame at hand.
#[derive(Debug, Default)]
pub struct Witness {
    visited: Vec<String>,
    /// For each of those, the frame and the step at which it was first seen.
    visits: Vec<(String, usize)>,
    answers: Vec<(Ask, bool)>,
    /// The questions that got no answer on this screen, and are not put again.
    unanswered: Vec<Ask>,
    /// What each script returned when it last ran.
    verdicts: Vec<(String, bool)>,
}

impl Witness {
    pub fn see(&mut self, seen: &Seen, step: usize) {
        if let Some(screen) = seen.scene.sight.screen.as_ref().filter(|screen| !self.visited.contains(screen)) {
            self.visited.push(screen.clone());
            self.visits.push((seen.scene.frame.clone(), step));
        }
    }

    /// The screen has changed, so what the model said of it no longer holds.
    pub fn forget_answers(&mut self) {
        self.answers.clear();
        self.unanswered.clear();
    }

    fn facts<'a>(&'a self, seen: &'a Seen) -> Facts<'a> {
        Facts {
            sight: &seen.scene.sight,
            lines: seen.scene.text(),
            visited: &self.visited,
            answers: &self.answers,
            verdicts: &self.verdicts,
        }
    }

    /// Whether it holds, or `None` where that cannot be told. A model is asked only where nothing else decides.
    pub async fn judge(&mut self, context: &mut Context, condition: &Condition, seen: &Seen) -> Flow<Option<bool>> {
        self.verdicts.clear();
        while let Some(name) = condition.open_script(&self.facts(seen)) {
            self.verdicts.push((name.into(), context.script_runner()?(context, name, false).await?));
        }
        while context.options.chooser == ChooserKind::Model
            && let Some(ask) = condition.open_question(&self.facts(seen)).filter(|ask| !self.unanswered.contains(ask))
        {
            let ask = ask.clone();
            let answer = match context.ask_whether(&ask.whole).await? {
                Some(true) => context.ask_whether(&ask.detail).await?,
                other => other,
            };
            match answer {
                Some(yes) => self.answers.push((ask, yes)),
                None => self.unanswered.push(ask),
            }
        }
        Ok(condition.holds(&self.facts(seen)))
    }

    /// Each part of a condition, with the frame that it is judged on.
    pub fn proofs(&self, condition: &Condition, seen: &Seen, step: usize) -> Vec<Proof> {
        let proof = |part: Condition| {
            let visit = part.visited.first().and_then(|screen| self.visited.iter().position(|other| other == screen));
            let (frame, step) = visit.map_or((seen.scene.frame.clone(), step), |at| self.visits[at].clone());
            Proof { condition: describe(&part), met: part.holds(&self.facts(seen)) == Some(true), frame, step }
        };
        parts(condition).into_iter().map(proof).collect()
    }
}

/// The things that must all hold, one key or one visited screen each.
fn parts(condition: &Condition) -> Vec<Condition> {
    let visits =
        condition.visited.iter().map(|screen| Condition { visited: vec![screen.clone()], ..Condition::default() });
    let rest = Condition { visited: Vec::new(), all: Vec::new(), ..condition.clone() };
    let keys =
        given(&json!(rest)).into_iter().filter_map(|(key, value)| serde_json::from_value(json!({key: value})).ok());
    visits.chain(keys).chain(condition.all.iter().flat_map(parts)).collect()
}

/// A condition much as its file has it.
pub fn describe(condition: &Condition) -> String {
    fn words(value: &Value) -> String {
        let nested = |value: &Value| if value.is_object() { format!("({})", words(value)) } else { words(value) };
        let items: Vec<String> = match value {
            Value::String(text) => return text.clone(),
            Value::Array(items) => items.iter().map(nested).collect(),
            Value::Object(_) => given(value).iter().map(|(key, value)| format!("{key}: {}", nested(value))).collect(),
            _ => return value.to_string(),
        };
        items.join(", ")
    }
    words(&json!(condition))
}

/// The keys of an object that say something, in one order in every build.
fn given(object: &Value) -> Vec<(String, Value)> {
    let is_given = |value: &Value| !value.is_null() && *value != json!([]) && *value != json!({});
    let keys = object.as_object().into_iter().flatten().filter(|(_, value)| is_given(value));
    let mut keys: Vec<_> = keys.map(|(key, value)| (key.clone(), value.clone())).collect();
    keys.sort_by(|a, b| a.0.cmp(&b.0));
    keys
}
