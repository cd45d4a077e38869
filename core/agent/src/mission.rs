//! The behaviour that works toward one goal: its spelt-out steps, and then choice after choice.

use std::sync::Arc;
use std::time::Duration;

use tapsight_pack::words::squeeze;
use tapsight_pack::{Condition, Mission, Step};
use tapsight_protocol::{Action, Choice, Chosen, Effect, Event, MissionEnd, Origin, Pick, Stop, Summary};

use crate::behaviour::Behaviour;
use crate::conditions::{Witness, describe};
use crate::context::Context;
use crate::link::{End, Flow, seconds};
use crate::observe::Seen;
use crate::sources::is_called;
use crate::turn::{Entry, Intent, Turn};

/// The gap between looks for something that a step waits for.
const LOOK_AGAIN: Duration = Duration::from_millis(300);
/// On a board, text is read every so many steps, and only if a condition hangs on it.
const STEPS_PER_READING: usize = 5;

/// Runs a mission to its end, and reports it.
pub async fn run(context: &mut Context, name: &str, mission: Arc<Mission>, attempt: u32) -> (bool, End) {
    let mut run = open(context, name, &mission, attempt);
    let end = run.work().await.err().unwrap_or_else(|| End::mission(Stop::Done, "its steps are done"));
    close(run, name, end).await
}

/// Runs a behaviour to its end, and reports it as a mission.
pub async fn behave(context: &mut Context, behaviour: &dyn Behaviour) -> (bool, End) {
    let (name, mission) = (behaviour.name(), Arc::new(behaviour.mission()));
    let run = open(context, &name, &mission, 1);
    run.context.link.mailbox().heeds_outcome = false;
    let done = behaviour.work(run.context).await.and_then(|done| check_errors(run.context).map(|()| done));
    let end = done.map_or_else(|end| end, |done| End::mission(Stop::Done, done));
    close(run, &name, end).await
}

fn check_errors(context: &Context) -> Flow<()> {
    let errors = std::mem::take(&mut context.link.mailbox().errors);
    errors.first().map_or(Ok(()), |error| Err(End::mission(Stop::Failed, format!("the game logged an error: {error}"))))
}

fn open<'a>(context: &'a mut Context, name: &str, mission: &'a Arc<Mission>, attempt: u32) -> Run<'a> {
    context.begin(Arc::clone(mission));
    context.report(Event::Mission { name: name.into(), goal: mission.goal.clone(), attempt });
    let (started, steps_before) = (context.link.now(), context.summary.steps);
    Run { context, mission, witness: Witness::default(), started, steps_before }
}

async fn close(run: Run<'_>, name: &str, end: End) -> (bool, End) {
    let Run { context, mission, witness, started, steps_before } = run;
    // The last of the moves that were asked for may well end the level.
    let is_gone = matches!(end.stop, Stop::NoBoard | Stop::NeverSettled);
    let end = context.check_moves().err().filter(|_| is_gone).unwrap_or(end);
    if context.latest.is_none() {
        context.last_look().await;
    }
    context.settle_up();
    let (latest, Summary { steps, accepted, swaps, .. }) = (context.latest.clone(), context.summary.clone());
    if let Some((success, seen)) = mission.success.as_ref().zip(latest.as_ref()) {
        witness.proofs(success, seen, steps).into_iter().for_each(|proof| context.report(Event::Goal(proof)));
    }
    let passed = match end.stop {
        Stop::Done | Stop::Won | Stop::Ended => true,
        Stop::MovesDone => mission.success.is_none() && (accepted > 0 || swaps == 0),
        _ => false,
    };
    context.report(Event::MissionEnd(MissionEnd {
        name: name.into(),
        passed,
        stop: end.stop,
        reason: end.reason.clone(),
        steps: steps - steps_before,
        seconds: seconds(context.link.now() - started),
        frame: latest.map(|seen| seen.scene.frame.clone()),
    }));
    (passed, end)
}

struct Run<'a> {
    context: &'a mut Context,
    mission: &'a Mission,
    witness: Witness,
    started: Duration,
    steps_before: usize,
}

impl Run<'_> {
    async fn work(&mut self) -> Flow<()> {
        let mission = self.mission;
        if mission.has_scripts() {
            self.context.script_runner()?;
        }
        if let Some(requires) = &mission.requires
            && !self.wait_for(requires).await?
        {
            return Err(End::mission(Stop::Unmet, format!("it requires {}", describe(requires))));
        }
        for (number, step) in (1..).zip(&mission.steps) {
            self.follow(number, step).await?;
        }
        if mission.success.is_none() && !mission.steps.is_empty() {
            return self.look().await.map(drop);
        }
        loop {
            self.context.check_moves()?;
            let mut seen = self.look().await?;
            if let Some(success) = &mission.success
                && self.holds(success, &mut seen).await?
            {
                return Err(End::mission(Stop::Done, format!("reached {}", describe(success))));
            }
            self.check_limits()?;
            let turn = self.context.list(&seen, None);
            self.context.check_progress(&turn).await?;
            let choice = self.context.choose(&turn).await?;
            self.act(turn, choice).await?;
        }
    }

    /// The app's screen, unless the mission has failed on it.
    async fn look(&mut self) -> Flow<Arc<Seen>> {
        self.context.observe().await?;
        self.context.keep_app().await?;
        let mut seen = self.context.observe().await?;
        self.witness.see(&seen, self.context.summary.steps);
        check_errors(self.context)?;
        if let Some(failure) = &self.mission.failure
            && self.holds(failure, &mut seen).await?
        {
            self.context.history.blame_last("an earlier mission failed after it");
            return Err(End::mission(Stop::Failed, format!("met its failure condition, {}", describe(failure))));
        }
        Ok(seen)
    }

    async fn holds(&mut self, condition: &Condition, seen: &mut Arc<Seen>) -> Flow<bool> {
        let mut verdict = self.witness.judge(self.context, condition, seen).await?;
        let unread = seen.scene.marks.is_none() && seen.scene.reads_text;
        if verdict.is_none() && unread && self.context.summary.steps.is_multiple_of(STEPS_PER_READING) {
            *seen = self.context.observe_marks().await?;
            verdict = self.witness.judge(self.context, condition, seen).await?;
        }
        Ok(verdict == Some(true))
    }

    async fn act(&mut self, turn: Turn, choice: Option<Choice>) -> Flow<Effect> {
        let effect = self.context.act(turn, choice).await?;
        if !matches!(effect, Effect::Nothing | Effect::Withheld) {
            self.witness.forget_answers();
        }
        Ok(effect)
    }

    fn check_limits(&self) -> Flow<()> {
        let (limits, steps) = (self.mission.limits, self.context.summary.steps);
        let reached = |count: usize, what| format!("the limit of {count} {what} is reached");
        match self.context.options.steps {
            Some(most) if steps >= most => Err(End::run(Stop::Limit, reached(most, "steps"))),
            _ if steps - self.steps_before >= limits.steps as usize => {
                Err(End::mission(Stop::Limit, reached(limits.steps as usize, "steps")))
            }
            _ if (self.context.link.now() - self.started).as_secs() >= limits.seconds.into() => {
                Err(End::mission(Stop::Limit, reached(limits.seconds as usize, "seconds")))
            }
            _ => Ok(()),
        }
    }

    /// Waits a little. False, with no wait, once the mission's patience since `since` is used up.
    async fn linger(&mut self, since: Duration, seen: &Seen) -> Flow<bool> {
        if (self.context.link.now() - since).as_secs() >= self.mission.limits.wait.into() {
            return self.context.check_app().await.map(|_| false);
        }
        self.context.pause(LOOK_AGAIN).await?;
        if self.context.observe().await?.scene.screen_id != seen.scene.screen_id {
            self.witness.forget_answers();
        }
        Ok(true)
    }

    async fn wait_for(&mut self, condition: &Condition) -> Flow<bool> {
        let since = self.context.link.now();
        loop {
            self.look().await?;
            let mut seen = self.context.observe_marks().await?;
            if self.holds(condition, &mut seen).await? {
                return Ok(true);
            } else if !self.linger(since, &seen).await? {
                return Ok(false);
            }
        }
    }

    /// One of the steps that the mission spells out. It waits for what it names, and the guards apply.
    async fn follow(&mut self, number: usize, step: &Step) -> Flow<()> {
        let failed = |why: String| Err(End::mission(Stop::Failed, format!("step {number} {why}")));
        let spelt = |action: Action| Entry::input(action.to_string(), action, Origin::Gesture, Intent::Other);
        let (wanted, extra) = match step {
            Step::WaitFor(condition) if self.wait_for(condition).await? => return Ok(()),
            Step::WaitFor(condition) => return failed(format!("waited in vain for {}", describe(condition))),
            Step::Script(name) => {
                self.look().await?;
                let passed = self.context.script_runner()?(self.context, name, true).await?;
                self.witness.forget_answers();
                return if passed { Ok(()) } else { failed(format!("ran the script {name:?}, which returned false")) };
            }
            Step::Tap(name) | Step::TapText(name) | Step::Gesture(name) => (name.as_str(), None),
            Step::Key(key) => ("the key", Some(spelt(Action::Key { key: key.clone(), hold_ms: 0 }))),
            Step::Type(text) => ("the text", Some(spelt(Action::Text { text: text.clone() }))),
            Step::Back => ("back", Some(spelt(Action::Back))),
        };
        let since = self.context.link.now();
        loop {
            self.look().await?;
            self.check_limits()?;
            let seen = self.context.observe_marks().await?;
            let turn = self.context.list(&seen, extra.clone());
            let why_not =
                match meant(&turn, step, extra.as_ref()).map(|entry| (entry.is_safe(), entry.candidate.clone())) {
                    Some((true, candidate)) => {
                        let pick = Pick::new(candidate.id, format!("step {number} of the mission"));
                        if self.act(turn, Some(Choice { by: Chosen::Policy, pick })).await? != Effect::Withheld {
                            return Ok(());
                        }
                        format!("could not {}", candidate.label)
                    }
                    Some((false, candidate)) => {
                        let removal = candidate.removed.map(|removal| removal.to_string()).unwrap_or_default();
                        format!("may not {} ({removal})", candidate.label)
                    }
                    None if matches!(step, Step::TapText(_)) && !seen.scene.reads_text => {
                        format!("did not find {wanted:?}, since text cannot be read")
                    }
                    None => format!("did not find {wanted:?}"),
                };
            if !self.linger(since, &seen).await? {
                return failed(why_not);
            }
        }
    }
}

/// The entry that a step names. One that is usable, and whose caption is the whole text, comes first.
fn meant<'a>(turn: &'a Turn, step: &Step, extra: Option<&Entry>) -> Option<&'a Entry> {
    let is_named = |entry: &&Entry| match (step, &entry.mark) {
        (Step::Tap(name), Some(mark)) => mark.name.as_ref() == Some(name),
        (Step::TapText(text), Some(mark)) => turn.seen.scene.marks.iter().any(|marks| is_called(mark, marks, text)),
        (Step::Gesture(name), None) => entry.candidate.origin == Origin::Gesture && entry.what == *name,
        _ => extra.is_some_and(|extra| extra.candidate.deed == entry.candidate.deed),
    };
    let is_partial = |entry: &Entry| match (step, entry.mark.as_ref().and_then(|mark| mark.text.as_ref())) {
        (Step::TapText(wanted), Some(text)) => squeeze(text) != squeeze(wanted),
        _ => false,
    };
    let rank = |entry: &&Entry| (is_partial(entry), !entry.is_safe(), entry.candidate.origin == Origin::Text);
    turn.entries.iter().filter(is_named).min_by_key(rank)
}
