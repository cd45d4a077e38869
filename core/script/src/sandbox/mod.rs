//! Runs Luau that may do nothing but compute and make [`Call`](crate::Call)s.
//!
//! A script is a coroutine that yields each call. So it holds no part of the agent, and one that must stop is simply
//! never resumed.

mod machine;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use mlua::chunk::Compiler;
use mlua::{IntoLuaMulti, MultiValue};
use serde_json::Value;
use tapsight_agent::behaviour::{End, shorten};
use tapsight_protocol::ScriptRun;

use self::machine::{Machine, Turn};
use crate::failure::{Failure, Outcome};
use crate::pilot::{FRESH, Limits, Pilot};

/// Over a thousand lines. It bounds the time to compile, and the longest stretch of code in which no clock is read.
pub const MAX_SOURCE_BYTES: usize = 64 << 10;
/// The most calls of one script, with those that failed or needed no look.
const MAX_CALLS: usize = 20_000;
/// The most characters of an error that are kept.
const KEPT: usize = 1000;

/// Scripts by name, which others may run.
pub type Library = Arc<BTreeMap<String, String>>;

/// One script to run.
pub struct Job<'a> {
    pub name: &'a str,
    pub source: &'a str,
    pub library: Library,
    pub limits: Limits,
    pub may_act: bool,
}

/// The line and the cause, where `source` cannot be run at all.
pub fn syntax_error(source: &str) -> Option<(Option<usize>, String)> {
    if source.len() > MAX_SOURCE_BYTES {
        return Some((None, format!("it is over the limit of {} KiB for a script", MAX_SOURCE_BYTES >> 10)));
    }
    let message = match Compiler::new().compile(source).err()? {
        mlua::Error::SyntaxError { message, .. } => message,
        other => other.to_string(),
    };
    let placed =
        message.split_once(": ").and_then(|(line, cause)| Some((line.trim_start_matches(':').parse().ok()?, cause)));
    Some(placed.map_or((None, shorten(&message, KEPT)), |(line, cause)| (Some(line), shorten(cause, KEPT))))
}

impl Pilot<'_> {
    /// Runs a script. Its record is whole also where the run ended under it, and is for the caller to report.
    pub async fn run(&mut self, job: Job<'_>) -> (ScriptRun, Option<End>) {
        let first = self.context.summary.steps + 1;
        let mut run = ScriptRun { name: job.name.into(), source: job.source.into(), ..ScriptRun::default() };
        let (mut end, name) = (None, job.name);
        match syntax_error(job.source) {
            Some((Some(line), cause)) => run.error = Some(format!("{name}:{line}: {cause}")),
            Some((None, cause)) => (run.source, run.error) = (String::new(), Some(format!("{name}: {cause}"))),
            None => match Machine::new(&job) {
                Err(cause) => run.error = Some(format!("{name}: {}", shorten(&cause.to_string(), KEPT))),
                Ok(machine) => {
                    self.allow(job.limits, job.may_act);
                    match self.drive(&machine).await {
                        Ok(result) => run.result = result,
                        Err(failure) => {
                            end = if let Failure::End(end) = &failure { Some(end.clone()) } else { None };
                            run.error = Some(format!("{}: {}", machine.place(), shorten(&failure.into_cause(), KEPT)));
                        }
                    }
                    (self.allowance, run.output) = (None, machine.take_output());
                }
            },
        }
        run.steps = (first, self.context.summary.steps);
        run.frame = self.context.latest.as_ref().map(|seen| seen.scene.frame.clone());
        (run, end)
    }

    async fn drive(&mut self, machine: &Machine) -> Outcome<Value> {
        let mut reply: Option<MultiValue> = None;
        let mut doubted_at = Duration::ZERO;
        for made in 0..=MAX_CALLS {
            let call = match machine.resume(reply.take(), self.context.link.now())? {
                Turn::Over(result) => return Ok(result),
                Turn::Call(_) if made == MAX_CALLS => break,
                Turn::Call(call) => call,
            };
            // The agent's clock stands while a script computes, and a real game does not.
            if machine.thought() - doubted_at > FRESH {
                (doubted_at, self.context.is_current) = (machine.thought(), false);
            }
            self.reason = machine.place();
            let given = match call {
                Ok(call) => self.call(call).await,
                Err(cause) => Err(Failure::BadInput(cause)),
            };
            let answer = match given {
                Ok(given) => values::to_lua(&machine.lua, given).and_then(|it| (true, it).into_lua_multi(&machine.lua)),
                Err(failure @ (Failure::Stopped(_) | Failure::End(_))) => return Err(failure),
                Err(failure) => (false, failure.into_cause()).into_lua_multi(&machine.lua),
            };
            reply = Some(answer.map_err(|error| machine.explain(error))?);
        }
        Err(Failure::Stopped(format!("it passed its limit of {MAX_CALLS} calls")))
    }
}
