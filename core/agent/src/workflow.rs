//! A whole run: one mission, or a graph of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use tapsight_pack::{Limits, Mission, Next, Workflow};
use tapsight_protocol::{Event, Stop, Summary};

use crate::behaviour::Behaviour;
use crate::context::Context;
use crate::link::End;
use crate::mission;
use crate::options::Task;

/// The name and the goal of a run with no mission.
const PLAY: (&str, &str) = ("play", "Play the game, and clear its levels in order.");
/// The steps of such a run, on top of any moves that were asked for. An endless game would otherwise never end it.
const PLAY_STEPS: usize = 1000;

pub async fn run(mut context: Context, behaviour: Option<Arc<dyn Behaviour>>) -> Stop {
    let pack = Arc::clone(&context.pack);
    let (passed, end) = match (behaviour, context.options.task.clone()) {
        (Some(behaviour), _) => mission::behave(&mut context, &*behaviour).await,
        (None, Task::Play) => free(&mut context, PLAY.1.into()).await,
        (None, Task::Goal(goal)) => free(&mut context, goal).await,
        (None, Task::Mission(name)) => {
            mission::run(&mut context, &name, Arc::new(pack.missions[&name].clone()), 1).await
        }
        (None, Task::Workflow(name)) => follow(&mut context, &pack.workflows[&name]).await,
    };
    let summary = Summary { passed, stop: Some(end.stop), reason: end.reason, ..context.summary.clone() };
    context.report(Event::End(summary));
    end.stop
}

async fn free(context: &mut Context, goal: String) -> (bool, End) {
    let steps = context.options.steps.unwrap_or(context.options.moves.unwrap_or(0).saturating_add(PLAY_STEPS));
    let limits = Limits { steps: steps.try_into().unwrap_or(u32::MAX), seconds: u32::MAX, ..Limits::default() };
    mission::run(context, PLAY.0, Arc::new(Mission { goal, limits, ..Mission::default() }), 1).await
}

async fn follow(context: &mut Context, workflow: &Workflow) -> (bool, End) {
    let (mut stage, mut retries, mut attempts) = (0, 0, BTreeMap::<usize, u32>::new());
    for _ in 0..workflow.max_missions {
        let (name, attempt) = (workflow.mission(stage), attempts.entry(stage).or_default());
        *attempt += 1;
        let (passed, end) = mission::run(context, name, Arc::new(context.pack.missions[name].clone()), *attempt).await;
        let blamed = End { reason: format!("{name}: {}", end.reason), ..end };
        if blamed.ends_run {
            return (passed && workflow.after(stage, passed) == Next::Passed, blamed);
        }
        if !passed && retries < workflow.stages.0[stage].1.retries {
            retries += 1;
            continue;
        }
        match workflow.after(stage, passed) {
            Next::Stage(next) => (stage, retries) = (next, 0),
            Next::Passed => return (true, End::run(Stop::Done, "the workflow reached its end")),
            Next::Failed if passed => return (false, End { stop: Stop::Failed, ..blamed }),
            Next::Failed => return (false, blamed),
        }
    }
    (false, End::run(Stop::Limit, format!("the limit of {} missions is reached", workflow.max_missions)))
}
