//! Looking, pressing and clicking, within limits. The other functions have a file each.

use std::sync::Arc;
use std::time::Duration;

use tapsight_agent::Notice;
use tapsight_agent::behaviour::{Context, End, Entry, Flow, Intent, SETTLE_LIMIT, Seen, quote};
use tapsight_protocol::{Action, Effect, Event, Origin, Stop};
use tapsight_vision::marks::Source;
use tapsight_vision::text::TextLine;

use crate::calls::Aim;
use crate::element::{QUOTED, ScreenElement, elements};
use crate::failure::{Failure, Outcome};
use crate::keys;

/// A look that is older than this is not acted on.
pub const FRESH: Duration = Duration::from_millis(250);
/// How long a game is given to draw what a key did: a frame at 20 Hz. Keys cannot wait for a game that never rests.
pub const REACTION: Duration = Duration::from_millis(60);
/// The gap between looks at a screen that is being waited on.
pub const POLL: Duration = Duration::from_millis(100);
/// How many calls share one look before time must pass, so that a script that polls sees the game go on.
const SHARED_LOOKS: u32 = 16;
/// Nothing can be broken off in the middle of a hold.
const LONGEST_HOLD: Duration = Duration::from_secs(30);

/// What one run of a script may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// Time on the game's clock.
    pub time: Duration,
    /// Keys, clicks and strides.
    pub actions: usize,
    /// Questions to a model.
    pub questions: usize,
}

impl Default for Limits {
    /// Several times what a short script takes.
    fn default() -> Self {
        Self { time: Duration::from_secs(120), actions: 200, questions: 20 }
    }
}

/// What a script has used of its limits.
pub struct Allowance {
    limits: Limits,
    since: Duration,
    actions: usize,
    questions: usize,
    may_act: bool,
}

/// The functions of scripts, over the agent's context.
pub struct Pilot<'a> {
    pub context: &'a mut Context,
    /// The limits of the script that is running.
    pub allowance: Option<Allowance>,
    /// Whether a model decides what is pressed.
    pub by_model: bool,
    /// What the trace gives as the reason for a step.
    pub reason: String,
    /// The frame that was last searched for all of its text, and that text.
    pub small_print: (String, Vec<TextLine>),
    /// Whether the screen has had its time to rest since the last input, and what that input did.
    rested: bool,
    effect: Effect,
    shared_looks: u32,
}

impl Drop for Pilot<'_> {
    fn drop(&mut self) {
        // What a script saw has no live board, so the agent must look for itself.
        if self.context.hurry.take().is_some() {
            self.context.is_current = false;
        }
    }
}

impl<'a> Pilot<'a> {
    pub fn new(context: &'a mut Context) -> Self {
        let (rested, reason) = (context.is_current, String::new());
        Self {
            context,
            allowance: None,
            by_model: false,
            small_print: Default::default(),
            reason,
            rested,
            effect: Effect::Unknown,
            shared_looks: 0,
        }
    }

    /// Begins a script's limits.
    pub fn allow(&mut self, limits: Limits, may_act: bool) {
        self.allowance = Some(Allowance { limits, since: self.context.link.now(), actions: 0, questions: 0, may_act });
    }

    /// Someone else may have touched the game.
    pub fn doubt_screen(&mut self) {
        (self.rested, self.context.is_current) = (false, false);
    }

    /// Refuses to let `more` time pass where the script has not that much left.
    pub fn check_time(&self, more: Duration) -> Outcome<()> {
        match &self.allowance {
            Some(Allowance { limits, since, .. })
                if (self.context.link.now() - *since).saturating_add(more) > limits.time =>
            {
                Err(Failure::Stopped(format!("it passed its limit of {} seconds", limits.time.as_secs_f64())))
            }
            _ => Ok(()),
        }
    }

    pub fn spend_question(&mut self) -> Outcome<()> {
        let Some(Allowance { limits, questions, .. }) = &mut self.allowance else { return Ok(()) };
        spend(questions, limits.questions, "model calls")
    }

    fn spend_action(&mut self) -> Outcome<()> {
        self.context.check_steps()?;
        match &mut self.allowance {
            Some(Allowance { may_act: false, .. }) => Err(Failure::Stopped("a condition may look, and not act".into())),
            Some(Allowance { limits, actions, .. }) => spend(actions, limits.actions, "actions"),
            None => Ok(()),
        }
    }

    fn fresh(&self) -> Option<Arc<Seen>> {
        let is_fresh = |seen: &Arc<Seen>| seen.scene.marks.is_some() && self.context.link.now() - seen.at <= FRESH;
        self.context.latest.clone().filter(|seen| self.context.is_current && is_fresh(seen))
    }

    async fn look_after(&mut self, patience: Duration) -> Flow<Arc<Seen>> {
        (self.context.hurry, self.context.is_current, self.shared_looks) = (Some(patience), false, 0);
        self.context.observe().await
    }

    /// The screen, once it has had its time to answer the last input.
    pub async fn look(&mut self) -> Flow<Arc<Seen>> {
        self.shared_looks += 1;
        match self.fresh() {
            _ if !std::mem::replace(&mut self.rested, true) => self.look_after(SETTLE_LIMIT).await,
            Some(_) if self.shared_looks > SHARED_LOOKS => self.look_after(POLL).await,
            Some(seen) => Ok(seen),
            None => self.look_after(Duration::ZERO).await,
        }
    }

    /// The screen of this moment, at rest or not.
    pub async fn glance(&mut self) -> Flow<Arc<Seen>> {
        match self.fresh() {
            Some(seen) => Ok(seen),
            None => self.look_after(Duration::ZERO).await,
        }
    }

    pub async fn wait(&mut self, time: Duration) -> Outcome<()> {
        self.check_time(time)?;
        // In short naps, because a host sleeps each one out, and would miss a Ctrl-C.
        let end = self.context.link.now().saturating_add(time.max(Duration::from_millis(1)));
        while let Some(left) = end.checked_sub(self.context.link.now()).filter(|left| !left.is_zero()) {
            self.context.pause(left.clamp(Duration::from_millis(1), FRESH)).await?;
        }
        Ok(())
    }

    /// Checks the app where that is due, so that no input goes to another.
    pub async fn keep_app(&mut self) -> Flow<()> {
        self.rested &= self.context.keep_app().await?;
        Ok(())
    }

    /// The one way to the game. `seen` must have just been looked at.
    pub async fn send(&mut self, seen: &Arc<Seen>, entry: Entry, patience: Duration) -> Outcome<()> {
        self.spend_action()?;
        self.check_time(Duration::ZERO)?;
        let label = entry.candidate.label.clone();
        self.context.hurry = Some(patience);
        let tried = self.context.attempt(seen, entry, &self.reason).await?;
        self.effect = tried.map_err(|removal| Failure::Stopped(format!("it may not {label} ({removal})")))?;
        (self.rested, self.shared_looks) = (patience >= SETTLE_LIMIT, 0);
        let mut mailbox = self.context.link.mailbox();
        if let Some(error) = std::mem::take(&mut mailbox.errors).first() {
            return Err(End::mission(Stop::Failed, format!("the game logged an error: {error}")).into());
        }
        match mailbox.notices.last() {
            Some(Notice::Event(Event::Step(step))) if step.effect == Effect::Withheld => {
                Err(Failure::BadInput(format!("it could not {label}: {}", step.notes.join("; "))))
            }
            _ => Ok(()),
        }
    }

    /// Presses a key or a chord. With no hold, the device chooses how long.
    pub async fn press_key(&mut self, key: &str, hold: Duration) -> Outcome<()> {
        let label = format!("press {}", quote(key, QUOTED));
        if let Some(why) = keys::objection(&self.context.pack.manifest.controls, key, self.by_model) {
            return Err(Failure::Stopped(format!("it may not {label}: {why}")));
        }
        if hold > LONGEST_HOLD {
            return Err(Failure::BadInput(format!("a hold is in seconds, and at most {}", LONGEST_HOLD.as_secs())));
        }
        if keys::confirms_unseen(key, hold) {
            let cause = "Enter is pressed by itself and not held, or it could confirm what no guard has seen";
            return Err(Failure::BadInput(cause.into()));
        }
        self.check_time(hold)?;
        self.keep_app().await?;
        // A dialog that is still fading in cannot be read, and the key may be its answer.
        let may_answer = self.effect == Effect::NewScreen || keys::parts(key).iter().any(|key| key == "enter");
        let seen = if may_answer { self.look().await? } else { self.glance().await? };
        let action = Action::Key { key: key.into(), hold_ms: hold.as_millis() as u32 };
        self.send(&seen, Entry::input(label, action, Origin::Gesture, Intent::Other), REACTION).await
    }

    /// Clicks the middle of something that is still on the screen.
    pub async fn click_at(&mut self, aim: &Aim) -> Outcome<()> {
        self.keep_app().await?;
        let wanted = match aim {
            Aim::Element(element) => ScreenElement::clone(element),
            Aim::Described(description) => self.detect_one(description).await?,
            &Aim::Point(at) => {
                let entry = Entry::input(format!("tap {at}"), Action::Tap { at }, Origin::Gesture, Intent::Other);
                let seen = self.look().await?;
                return self.send(&seen, entry, SETTLE_LIMIT).await;
            }
        };
        let (seen, element) = self.find_again(&wanted).await?;
        let origin = match element.mark.source {
            Source::Element => Origin::Element,
            Source::Template => Origin::Template,
            Source::Shape => Origin::Shape,
            Source::Text => Origin::Text,
        };
        let (title, at) = (element.title(), element.center());
        let entry = Entry::input(format!("tap {title}"), Action::Tap { at }, origin, Intent::Other);
        let mut entry = entry.on(title, element.rect, seen.bounds());
        (entry.candidate.certainty, entry.mark) = (element.score, Some(element.mark));
        self.send(&seen, entry, SETTLE_LIMIT).await
    }

    /// The same thing on the screen as it is now, unless it has gone stale.
    pub async fn find_again(&mut self, wanted: &ScreenElement) -> Outcome<(Arc<Seen>, ScreenElement)> {
        let find = |seen: &Seen| elements(seen).into_iter().find(|now| wanted.lives_on_in(now));
        let mut seen = self.look().await?;
        if wanted.name.is_none() && wanted.text.is_some() && find(&seen).is_none() {
            seen = self.look_closely().await?;
        }
        let found = find(&seen);
        let stale = || Failure::Missed(format!("{wanted} is no longer there: detect it again"));
        Ok((seen, found.ok_or_else(stale)?))
    }
}

fn spend(used: &mut usize, most: usize, what: &str) -> Outcome<()> {
    *used += 1;
    if *used > most { Err(Failure::Stopped(format!("it passed its limit of {most} {what}"))) } else { Ok(()) }
}
