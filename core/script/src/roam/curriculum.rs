//! The agent that sets the next task, and says how its success will be seen.

use serde::Deserialize;
use serde_json::{Value, json};
use tapsight_agent::behaviour::{End, Flow, quote, shorten};
use tapsight_agent::{Drawing, object_schema};
use tapsight_protocol::Stop;

use super::check::Check;
use super::{Roaming, listing};
use crate::answer::Asking;
use crate::failure::unless_over;
use crate::keys;

/// The most characters of a task.
pub const TASK_LENGTH: usize = 160;
const ANSWER_TOKENS: u32 = 600;
/// How many of the tasks so far, and how many skills, a prompt lists.
const LISTED: usize = 30;

/// One thing to do.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Task {
    pub task: String,
    pub check: Check,
}

impl Roaming<'_> {
    /// The next task, or `None` where the model sees nothing more to do. A `given` one needs only its check.
    pub(super) async fn propose(&mut self, given: Option<&str>) -> Flow<Option<Task>> {
        let mut prompt = self.briefing().await?;
        prompt.extend(self.roam.goal.iter().map(|goal| format!("The goal: {goal}\n")));
        let recent = &self.ended[self.ended.len().saturating_sub(LISTED)..];
        let (done, failed) = (recent.iter().filter(|end| end.done), recent.iter().filter(|end| !end.done));
        prompt += &listing("Tasks done", done.map(|end| quote(&end.task, TASK_LENGTH)));
        let why = |reason: &str| quote(reason, TASK_LENGTH);
        prompt += &listing(
            "Tasks failed",
            failed.map(|end| format!("{}: {}", quote(&end.task, TASK_LENGTH), why(&end.reason))),
        );
        let skills = self.skills.by_relevance(given.or(self.roam.goal.as_deref()).unwrap_or_default());
        let skills = skills.into_iter().take(LISTED).map(|skill| quote(&skill.task, TASK_LENGTH));
        prompt += &listing("Tasks that a skill already does, if they are set in these words", skills);
        prompt += &match given {
            Some(task) => format!("Set this task, and say how its success is checked: {}.", quote(task, TASK_LENGTH)),
            None => "Set the next task: one small, new thing that can be done from this screen, as its hints suggest. \
                Say how its success is checked. If nothing is left to do, leave the task empty."
                .into(),
        };
        prompt += &format!("\n{}", Check::HELP);
        let schema =
            object_schema(json!({"task": {"type": "string", "maxLength": TASK_LENGTH}, "check": Check::schema()}));
        let pack = std::sync::Arc::clone(&self.pilot.context.pack);
        let accept = |answer: Value| {
            answer.get("task").ok_or("it has no task")?;
            let mut task: Task = serde_json::from_value(answer).map_err(|cause| cause.to_string())?;
            task.task = shorten(given.unwrap_or(&task.task), TASK_LENGTH);
            let key = Some(task.check.key.as_str()).filter(|key| !key.is_empty());
            match task.check.flaw().or_else(|| keys::objection(&pack.manifest.controls, key?, true)) {
                _ if task.task.is_empty() => Ok(None),
                Some(flaw) => Err(flaw.to_owned()),
                None => Ok(Some(task)),
            }
        };
        let asking = Asking { prompt, schema, drawing: Drawing::Plain, max_tokens: ANSWER_TOKENS };
        let answer = unless_over(self.pilot.ask(asking, accept).await)?;
        answer.map_err(|cause| End::mission(Stop::NoAnswer, format!("no task was set: {cause}")))
    }
}
