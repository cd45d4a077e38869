//! Replaying a script: each step waits for its screen, finds its target, and acts only then.

mod check;
mod cue;
pub mod format;
mod heal;
mod input;
pub mod layout;
mod read;
mod segments;
mod watch;

use std::sync::Arc;
use std::time::Duration;

use tapsight_pack::{BUILT_IN_GUARDS, Mission, Pack};
use tapsight_protocol::{Choice, Event, Healer, Proof, Replayed, Stop};
use tapsight_vision::{Error, Result};

pub use self::cue::{Cue, Known};
use self::cue::{Likeness, Spot};
pub use self::input::{guard_on, is_close, is_retry};
use self::watch::{Arrival, GLANCE, Watch};
use crate::behaviour::{Behaviour, Work};
use crate::context::Context;
use crate::guards::Guards;
use crate::link::{End, Flow};
use crate::machine::Notice;
use crate::observation::Look;
use crate::observe::Seen;
use crate::turn::Turn;
use crate::words::{quote, speaks_of_leaving};

/// The seconds that a step waits, unless its script says otherwise.
pub const WAIT: f32 = 5.0;
/// Where a replay that stops shows the expected screen beside the actual one, in its run's folder.
pub const MISMATCH: &str = "frames/expected-and-actual.jpg";
/// More pop-ups in a row than this are one that will not go away.
const MAX_POPUPS: usize = 10;
/// How often a step's input may be called off or refused, because the screen changed at the last moment.
const MAX_TRIES: usize = 5;
/// The most characters of a step's name that a message holds.
const NAME: usize = 60;

/// A step or a pop-up, with its pictures.
#[derive(Clone)]
pub struct Line {
    /// From 1, among the steps or among the pop-ups.
    pub number: usize,
    pub is_popup: bool,
    pub step: format::Step,
    pub cue: Cue,
    /// The screens that its `until` names.
    pub exits: Vec<Arc<Known>>,
    pub wait: Duration,
}

/// A script that is ready to run.
#[derive(Clone, Default)]
pub struct Replay {
    pub name: String,
    pub steps: Vec<Line>,
    pub popups: Vec<Line>,
    /// The value of each variable. They never leave it but as input.
    pub variables: std::collections::BTreeMap<String, String>,
}

/// A close look that shows a cue.
pub(crate) struct Ready {
    seen: Arc<Seen>,
    spot: Option<Spot>,
    healed: Option<Healer>,
}

/// A replay under way.
pub(crate) struct Run<'a> {
    context: &'a mut Context,
    replay: &'a Replay,
    outcome: Replayed,
    readings: check::Readings,
    /// The input whose effect the next close look shows.
    open: Option<(Turn, Choice, Vec<String>)>,
    /// The time and the line of the latest input.
    acted: Duration,
    last: Option<&'a Line>,
}

impl Line {
    fn title(&self) -> String {
        let kind = if self.is_popup { "pop-up" } else { "step" };
        match self.step.name.as_str() {
            "" => format!("{kind} {}", self.number),
            name => format!("{kind} {} {}", self.number, quote(name, NAME)),
        }
    }
}

impl Behaviour for Replay {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn mission(&self) -> Mission {
        Mission { goal: format!("Replay {} steps.", self.steps.len()), ..Mission::default() }
    }

    fn is_spelt_out(&self) -> bool {
        true
    }

    fn check(&self, pack: &Pack) -> Result<()> {
        let known: Vec<&str> = BUILT_IN_GUARDS.into_iter().chain(pack.manifest.guards.names()).collect();
        for line in self.steps.iter().chain(&self.popups) {
            if let Some(name) = line.step.allow.iter().find(|name| !known.contains(&name.as_str())) {
                let cause = format!("{} allows {name:?}, which is no guard: use {}", line.title(), known.join(", "));
                return Err(Error::BadInput(cause));
            }
        }
        Ok(())
    }

    fn work<'a>(&'a self, context: &'a mut Context) -> Work<'a> {
        Box::pin(async move {
            let (outcome, acted) = (Replayed { steps: self.steps.len(), ..Replayed::default() }, context.link.now());
            let readings = check::Readings::new();
            let mut run = Run { context, replay: self, outcome, readings, open: None, acted, last: None };
            let ended = run.steps().await.or_else(|end| run.excuse(end));
            run.wind_up().await;
            let verdict = ended.and_then(|()| run.verdict());
            run.context.summary.replay = Some(Box::new(run.outcome));
            verdict
        })
    }
}

impl<'a> Run<'a> {
    fn now(&self) -> Duration {
        self.context.link.now()
    }

    async fn steps(&mut self) -> Flow<()> {
        for line in &self.replay.steps {
            if line.step.reads() {
                self.read(line).await?;
            }
            if line.step.play.is_some() {
                self.play(line).await?;
            } else if line.step.tap_through.is_some() {
                self.tap_through(line).await?;
            } else if !line.step.deeds().is_empty() || !line.step.reads() {
                self.follow(line).await?;
            }
            self.outcome.done += 1;
        }
        self.see_out().await
    }

    /// A crash or a logged error that the last input brings about fails the replay, as one before it would.
    async fn see_out(&mut self) -> Flow<()> {
        while self.open.is_some() {
            let observation = self.context.link.peek(Look::Glance).await?;
            if self.is_at_rest(&observation) {
                break;
            }
            self.context.pause(GLANCE).await?;
        }
        self.context.check_app().await?;
        self.check_log()
    }

    /// A game that closes has not failed where the last step was made, and was meant to close it.
    fn excuse(&mut self, end: End) -> Flow<()> {
        let steps = self.replay.steps.len();
        let step = self.last.filter(|line| !line.is_popup && line.number == steps).map(|line| &line.step);
        let quits = |step: &format::Step| step.quits || step.tap.as_ref().is_some_and(|it| speaks_of_leaving(&it.text));
        if !(self.context.link.mailbox().is_closed && step.is_some_and(quits)) {
            return Err(end);
        }
        self.outcome.done = steps;
        self.check_log()
    }

    fn verdict(&self) -> Flow<String> {
        let Replayed { steps, healed, checks, .. } = &self.outcome;
        for (passed, stop, what) in
            [(Some(false), Stop::CheckFailed, "fails"), (None, Stop::Unreadable, "has no verdict")]
        {
            if let Some(it) = checks.iter().find(|check| check.passed == passed) {
                return Err(End::run(
                    stop,
                    format!("the check `{}` of step {} {what}: {}", it.check, it.step, it.found),
                ));
            }
        }
        Ok(format!("{steps} steps replayed, {} healed", healed.len()))
    }

    /// Lifts the guards that the run and `line` allow, and no other.
    fn allow(&mut self, line: &Line) {
        let allowed = [&self.context.options.allow[..], &line.step.allow].concat();
        self.context.guards = Guards::new(&self.context.pack, &allowed);
    }

    /// A watch for `cues`, and for the pop-ups.
    fn watch(&self, cues: impl IntoIterator<Item = Cue>) -> Watch {
        Watch::new(cues, &self.replay.popups.iter().map(|popup| screen_of(&popup.cue)).collect::<Vec<_>>())
    }

    /// A watch for `cue`, and for the screen of the last input.
    fn watch_after_input(&self, cue: Cue) -> Watch {
        let before = self.last.filter(|last| !last.is_popup && last.cue.screen.is_some());
        self.watch([cue].into_iter().chain(before.map(|last| screen_of(&last.cue))))
    }

    /// A step with one input, or with none.
    async fn follow(&mut self, line: &'a Line) -> Flow<()> {
        for _ in 0..MAX_TRIES {
            let (watch, ready) = self.reach(line, &line.cue).await?;
            if self.send(line, &watch, ready).await? {
                return Ok(());
            }
        }
        Err(self.give_up(line, "its input could not be made").await)
    }

    /// Waits for a cue of `line`, dismisses what pops up meanwhile, and heals where it has not come.
    async fn reach(&mut self, line: &'a Line, cue: &Cue) -> Flow<(Watch, Ready)> {
        let (mut popups, mut before) = (0, self.last);
        loop {
            let watch = self.watch_after_input(cue.clone());
            self.allow(line);
            match self.await_cue(&watch, self.now() + line.wait, false).await? {
                Arrival::Ready(ready) => return Ok((watch, ready)),
                Arrival::PopUp(index) => self.dismiss(index, &mut popups).await?,
                _ if !self.context.check_app().await? => {}
                _ if popups > 0 && self.make_again(before.take()).await? => {}
                _ => {
                    return match self.heal(&watch, line).await? {
                        Ok(ready) => Ok((watch, ready)),
                        Err(missing) => Err(self.give_up(line, missing).await),
                    };
                }
            }
        }
    }

    /// A pop-up that comes just before a tap swallows it. The tap is made again if its screen is back, unless it
    /// may spend something.
    async fn make_again(&mut self, line: Option<&'a Line>) -> Flow<bool> {
        let is_safe = |line: &&Line| !line.is_popup && line.step.tap.is_some() && line.step.allow.is_empty();
        let Some(line) = line.filter(is_safe).filter(|_| self.context.options.allow.is_empty()) else {
            return Ok(false);
        };
        let watch = self.watch([line.cue.clone()]);
        self.allow(line);
        let Arrival::Ready(ready) = self.await_cue(&watch, self.now(), false).await? else { return Ok(false) };
        self.context.notes.push("a pop-up swallowed this input the first time".into());
        self.send(line, &watch, ready).await
    }

    /// Dismisses a pop-up, and waits for it to go. `count` is how many have come in a row.
    async fn dismiss(&mut self, index: usize, count: &mut usize) -> Flow<()> {
        let line = &self.replay.popups[index];
        *count += 1;
        if *count > MAX_POPUPS {
            return Err(self.give_up(line, "it keeps coming back").await);
        }
        let watch = Watch::new([line.cue.clone(), screen_of(&line.cue)], &[]);
        self.allow(line);
        let ready = match self.await_cue(&watch, self.now() + line.wait, true).await? {
            Arrival::Ready(ready) => ready,
            Arrival::Gone | Arrival::PopUp(_) => return Ok(()),
            Arrival::Late => match self.heal(&watch, line).await? {
                Ok(ready) => ready,
                Err(missing) => return Err(self.give_up(line, missing).await),
            },
        };
        if !self.send(line, &watch, ready).await? {
            return Ok(());
        }
        self.outcome.dismissed += 1;
        // A slow game shows it for a while yet, and a second tap would land on what is behind it.
        let (watch, deadline) = (Watch::new([screen_of(&line.cue)], &[]), self.now() + line.wait);
        while self.glance(&watch, Look::Glance).await?.sightings[0].likeness == Likeness::Same && self.now() < deadline
        {
            self.context.pause(GLANCE).await?;
        }
        Ok(())
    }

    /// Ends the replay at `line`, and shows what it expected beside what is there.
    async fn give_up(&mut self, line: &Line, why: &str) -> End {
        self.wind_up().await;
        let mut reason = format!("{}: {why}", line.title());
        if let Some(screen) = line.cue.screen.as_ref().or(line.exits.first()) {
            let (expected, rect) = (Arc::clone(&screen.picture), line.cue.rect());
            self.context.link.notify(Notice::Compare { expected, rect, name: MISMATCH });
            let (condition, step) = (format!("{} finds {}", line.title(), screen.name), self.context.summary.steps);
            self.context.report(Event::Goal(Proof { condition, met: false, frame: MISMATCH.into(), step }));
            reason += &format!(" (see {MISMATCH})");
        }
        End::run(Stop::NotFound, reason)
    }

    /// Stores the present frame, and ends the trace's last step with it.
    async fn wind_up(&mut self) {
        if self.open.is_some() || !self.context.is_current {
            self.context.last_look().await;
        }
        if let Some(seen) = self.context.latest.clone() {
            // The run has its verdict by now.
            let _ = self.conclude(&seen);
        }
    }
}

fn screen_of(cue: &Cue) -> Cue {
    Cue { screen: cue.screen.clone(), ..Cue::default() }
}
