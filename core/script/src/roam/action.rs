//! The agent that does a task: with a skill where one fits, and else with a script that it writes and repairs.

use serde_json::{Value, json};
use tapsight_agent::behaviour::{Flow, quote};
use tapsight_agent::{Drawing, object_schema};
use tapsight_protocol::{Event, ScriptRun, TaskEnd};

use super::curriculum::{TASK_LENGTH, Task};
use super::{Roaming, listing};
use crate::answer::Asking;
use crate::failure::unless_over;
use crate::sandbox::Job;

const FUNCTIONS: &str = "Write a short Luau script for it. It has string, table and math, and these functions:
- detect_screen_elements(description): a list of all that fits. Each has name, text, count, box and center. The name of \
a known icon, or a text in view, is found at once and for free.
- click_at(element), or click_at(description) where just one thing fits. It never takes coordinates. An element goes \
stale when the screen changes.
- press_key(key, seconds): a key such as \"e\", \"tab\" or \"escape\", or a chord such as \"shift+up\". The hold is optional.
- move_toward(element or description): walks the hero up to it, or to the nearest that fits.
- wait_for(name or text, seconds): the element, or an error if it does not come.
- read_screen(): a table of name, icons, text and counters.
- caption_screen(prompt, schema): asks a model, and gives data that fits the JSON Schema. Use it only where the \
functions above cannot tell.
- wait(seconds), print(...), and run_skill(name) for a listed skill.
It will be used again where things lie elsewhere, so find them by name.";
/// Room for sixty lines.
const ANSWER_TOKENS: u32 = 1200;
/// How many skills are shown with their code.
const EXAMPLES: usize = 3;
/// How many of its last printed lines a repair is shown.
const PRINTED: usize = 10;

impl Roaming<'_> {
    /// Does one task.
    pub(super) async fn tackle(&mut self, task: &Task) -> Flow<TaskEnd> {
        let mut end = TaskEnd { task: task.task.clone(), check: task.check.to_string(), ..TaskEnd::default() };
        match self.attempts(task, &mut end).await? {
            Ok(reason) => (end.done, end.reason) = (true, reason),
            Err(reason) => end.reason = reason,
        }
        if end.frame.is_empty() {
            end.frame.clone_from(&self.pilot.look().await?.scene.frame);
        }
        Ok(TaskEnd { step: self.pilot.context.summary.steps, ..end })
    }

    /// By what it was done, or why it was not.
    async fn attempts(&mut self, task: &Task, end: &mut TaskEnd) -> Flow<Result<String, String>> {
        // Any script would pass for a skill here.
        if task.check.is_by_code() && unless_over(self.pilot.verify(&task.check, &mut end.frame).await)?.is_ok() {
            return Ok(Ok("its check held already".into()));
        }
        let mut failed = None;
        if let Some((name, source)) = self.skills.fitting(task).map(|skill| (skill.name.clone(), skill.source.clone()))
        {
            match self.try_out(task, &name, &source, false, end).await? {
                None => return Ok(Ok(format!("by the skill {name}"))),
                run => failed = run,
            }
        }
        let name = self.skills.free_name(&task.task);
        for repairs in 0..if self.pilot.has_model() { self.roam.repairs.saturating_add(1) } else { 0 } {
            self.probe().await?;
            let source = match self.write(task, failed.as_ref()).await? {
                Ok(source) => source,
                Err(cause) => return Ok(Err(cause)),
            };
            self.written += 1;
            failed = self.try_out(task, &name, &source, true, end).await?;
            if failed.is_none() {
                end.learnt = Some((name.clone(), self.skills.learn(&name, task, &source)));
                return Ok(Ok(match repairs {
                    0 => "by a new script".into(),
                    1 => "by a new script, after 1 repair".into(),
                    _ => format!("by a new script, after {repairs} repairs"),
                }));
            }
        }
        Ok(Err(failed.and_then(|run| run.error).unwrap_or_else(|| "there is no model to write a script".into())))
    }

    /// Runs a script and checks the screen. It gives the script's record where either went wrong.
    async fn try_out(
        &mut self,
        task: &Task,
        name: &str,
        source: &str,
        written: bool,
        end: &mut TaskEnd,
    ) -> Flow<Option<ScriptRun>> {
        let job = Job { name, source, library: self.skills.library(), limits: self.roam.limits, may_act: true };
        let (mut run, mut over) = self.pilot.run(job).await;
        end.frame.clear();
        if run.error.is_none() {
            match unless_over(self.pilot.verify(&task.check, &mut end.frame).await) {
                Ok(verdict) => {
                    run.error = verdict.err().map(|why| format!("it ran to its end, but the check failed: {why}"))
                }
                Err(cause) => over = Some(cause),
            }
        }
        run.written = written;
        self.pilot.context.report(Event::Script(Box::new(run.clone())));
        over.map_or(Ok(run.error.is_some().then_some(run)), Err)
    }

    async fn write(&mut self, task: &Task, failed: Option<&ScriptRun>) -> Flow<Result<String, String>> {
        let mut prompt = self.briefing().await?;
        let skills = self.skills.by_relevance(&task.task).into_iter().take(EXAMPLES);
        prompt +=
            &listing("Skills", skills.map(|skill| format!("{}: {}", skill.name, Value::from(skill.source.as_str()))));
        prompt += &format!("The task: {}\nIt is done when: {}\n", quote(&task.task, TASK_LENGTH), task.check);
        if let Some(ScriptRun { source, error: Some(error), output, .. }) = failed {
            prompt += &format!(
                "The last script: {}\nIts error: {}\n",
                Value::from(source.as_str()),
                Value::from(error.as_str())
            );
            let printed = output[output.len().saturating_sub(PRINTED)..].iter();
            prompt += &listing("It printed", printed.map(|line| quote(line, TASK_LENGTH)));
            prompt += "The screen is as it left it. The new script must work from here, and also from the start.\n";
        }
        prompt += FUNCTIONS;
        let schema = object_schema(json!({"script": {"type": "string"}}));
        let asking = Asking { prompt, schema, drawing: Drawing::Plain, max_tokens: ANSWER_TOKENS };
        unless_over(self.pilot.ask(asking, code).await)
    }
}

/// The code in an answer, with no fence around it and nothing that could hide a part of it from whoever approves it.
fn code(answer: Value) -> Result<String, String> {
    let text = answer["script"].as_str().ok_or("it has no script")?.trim();
    let fenced =
        text.strip_prefix("```").and_then(|rest| rest.split_once('\n')).map(|(_, code)| code.trim_end_matches('`'));
    let reorders = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_hidden = |c: char| reorders(c) || c.is_control() && !matches!(c, '\n' | '\t');
    let source = fenced.unwrap_or(text).replace("\r\n", "\n").replace(is_hidden, " ");
    if source.trim().is_empty() { Err("the script is empty".into()) } else { Ok(source.trim().into()) }
}
