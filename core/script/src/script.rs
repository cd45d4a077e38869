//! A person's script: as a whole run, and as a step or a condition of a mission.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tapsight_agent::behaviour::{Behaviour, Context, End, Flow, Scripted, Work, shorten};
use tapsight_pack::Mission;
use tapsight_protocol::{Event, Stop};

use crate::pilot::{Limits, Pilot};
use crate::sandbox::Job;

/// How much of what a script returned its run's reason repeats.
const TOLD: usize = 200;

/// One script as a run of its own. It passes unless it stops with an error or returns false.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Script {
    /// What messages call it.
    pub name: String,
    /// Its code.
    pub source: String,
    /// What it may use.
    pub limits: Limits,
}

impl Behaviour for Script {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn mission(&self) -> Mission {
        Mission { goal: "Run the script.".into(), ..Mission::default() }
    }

    fn is_spelt_out(&self) -> bool {
        true
    }

    fn work<'a>(&'a self, context: &'a mut Context) -> Work<'a> {
        Box::pin(async move {
            match perform(context, &self.name, &self.source, self.limits, true).await? {
                Value::Bool(false) => Err(End::mission(Stop::Failed, "the script returned false")),
                Value::Null => Ok("the script ran to its end".into()),
                result => Ok(format!("the script returned {}", shorten(&result.to_string(), TOLD))),
            }
        })
    }
}

/// Runs a script of the pack within its mission's limits: as a step, or with `may_act` false as a condition.
pub fn run_pack_script<'a>(context: &'a mut Context, name: &'a str, may_act: bool) -> Scripted<'a> {
    Box::pin(async move {
        let (pack, allowed) = (Arc::clone(&context.pack), context.mission.limits);
        let time = Duration::from_secs(if may_act { allowed.seconds } else { allowed.wait }.into());
        let limits = Limits { time, actions: allowed.steps as usize, ..Limits::default() };
        let missing = || End::mission(Stop::Unmet, format!("the pack has no script {name:?}"));
        match perform(context, name, pack.scripts.get(name).ok_or_else(missing)?, limits, may_act).await? {
            Value::Bool(verdict) => Ok(verdict),
            _ if may_act => Ok(true),
            // Under `not`, a forgotten `return` would pass the mission.
            _ => Err(End::mission(Stop::Failed, format!("{name}: a condition must return true or false"))),
        }
    })
}

/// What it returned. Its error fails the mission.
async fn perform(context: &mut Context, name: &str, source: &str, limits: Limits, may_act: bool) -> Flow<Value> {
    let library = Arc::new(context.pack.scripts.clone());
    let (run, end) = Pilot::new(context).run(Job { name, source, library, limits, may_act }).await;
    let outcome = match (end, &run.error) {
        (Some(end), _) => Err(end),
        (None, Some(error)) => Err(End::mission(Stop::Failed, error)),
        (None, None) => Ok(run.result.clone()),
    };
    // A condition is judged at every step, and only its failure is news.
    if may_act || outcome.is_err() {
        context.report(Event::Script(Box::new(run)));
    }
    outcome
}
