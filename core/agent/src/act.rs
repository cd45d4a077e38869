//! The one way to the screen: check on a fresh frame, apply the guards, send the input, and record what came of it.

use std::sync::Arc;
use std::time::Duration;

use tapsight_pack::words::squeeze;
use tapsight_protocol::{Action, Choice, Chosen, Deed, Effect, Event, Origin, Pick, Step, Stop, Time};
use tapsight_vision::Rect;

use crate::board::Move;
use crate::choose::situation;
use crate::context::Context;
use crate::link::{End, Flow, seconds};
use crate::observation::{Look, Motion};
use crate::observe::Seen;
use crate::options::Task;
use crate::turn::{Entry, Intent, Turn};

/// How long the `wait` candidate waits.
const WAIT: Duration = Duration::from_secs(1);
/// The gap between two looks at a screen that never came to rest, in which a sliding button gets away.
const SECOND_LOOK: Duration = Duration::from_millis(150);
/// The most changed boxes that a step lists.
const MAX_CHANGED: usize = 12;

impl Context {
    /// Carries out a choice, or with `None` lets a moment pass, and reports the step.
    pub async fn act(&mut self, turn: Turn, mut choice: Option<Choice>) -> Flow<Effect> {
        let done = self.carry_out(&turn, &mut choice).await;
        self.is_current = false;
        let after = match &done {
            Ok(_) => self.observe().await,
            Err(end) => Err(end.clone()),
        };
        if after.is_err() {
            self.last_look().await;
        }
        self.conclude(turn, choice, after)
    }

    /// Reports the step of the inputs that were sent since the last, whose effect `after` shows.
    pub fn conclude(&mut self, turn: Turn, choice: Option<Choice>, after: Flow<Arc<Seen>>) -> Flow<Effect> {
        let (actions, refusals, errors) = {
            let mut mailbox = self.link.mailbox();
            (std::mem::take(&mut mailbox.sent), std::mem::take(&mut mailbox.refusals), mailbox.errors.clone())
        };
        let was_refused = !refusals.is_empty();
        self.notes.extend(refusals.into_iter().chain(errors.iter().map(|error| format!("the game logged: {error}"))));
        let latest = self.latest.clone().unwrap_or_else(|| Arc::clone(&turn.seen));
        let entry =
            choice.as_ref().and_then(|choice| turn.entries.iter().find(|entry| entry.candidate.id == choice.pick.id));
        let waited = entry.is_some_and(|entry| entry.intent == Intent::Wait);
        let effect = match (self.hand.verdict.take(), &after) {
            _ if actions.is_empty() && !waited => Effect::Withheld,
            (Some(Effect::Unknown) | None, Ok(after)) => match difference(&turn.seen, after) {
                // A walk changes nothing that can be read.
                Effect::Nothing if self.hurry.is_some() && !after.scene.changed.is_empty() => Effect::Changed,
                effect => effect,
            },
            (verdict, _) => verdict.unwrap_or(Effect::Unknown),
        };
        self.learn(&turn, choice.as_ref().zip(entry), effect, &latest);
        if let Some(entry) = entry.filter(|_| was_refused) {
            self.history.note_vain(&turn.seen, entry);
        }
        self.unchecked_inputs += actions.len();
        let mut step = Step {
            number: self.summary.steps + 1,
            at: seconds(turn.seen.at),
            before: turn.seen.view(),
            candidates: turn.entries.into_iter().map(|entry| entry.candidate).collect(),
            advisories: turn.advisories,
            choice,
            actions,
            effect,
            after: latest.scene.frame.clone(),
            changed: latest.scene.changed.iter().take(MAX_CHANGED).copied().collect(),
            notes: std::mem::take(&mut self.notes),
            seconds: seconds(self.link.now() - turn.seen.at),
            time: Time::default(),
            usage: std::mem::take(&mut self.usage),
        };
        hide_typing(&mut step);
        self.report(Event::Step(Box::new(step)));
        after.map(|_| effect)
    }

    async fn carry_out(&mut self, turn: &Turn, choice: &mut Option<Choice>) -> Flow<()> {
        let chosen = choice.as_mut().and_then(|choice| Some((resolve(turn, &choice.pick)?, choice)));
        let Some((mut entry, choice)) = chosen else { return self.link.sleep(WAIT).await };
        if self.options.crosshair && choice.by == Chosen::Model && entry.tap().is_some() {
            let Some(aimed) = self.aim(turn, entry, &choice.pick.reason).await? else { return Ok(()) };
            choice.pick.id = aimed.candidate.id;
            entry = aimed;
        }
        match entry.candidate.deed {
            Deed::Wait => return self.link.sleep(WAIT).await,
            Deed::End if matches!(self.options.task, Task::Goal(_)) => {
                return Err(End::mission(Stop::Ended, "the chooser says that the goal is reached"));
            }
            Deed::End => return Err(End::mission(Stop::NoProgress, "the chooser gave up")),
            Deed::Input { .. } | Deed::Swap { .. } => {}
        }
        // Between two swaps that the policy picks, the frame is only as old as the capture of another would be.
        let is_fresh = entry.is_swap() && choice.by == Chosen::Policy && turn.seen.scene.marks.is_none();
        let is_fresh = is_fresh || self.hurry.is_some();
        let fresh = if is_fresh { Arc::clone(&turn.seen) } else { self.second_look(&turn.seen).await? };
        if let Some(objection) = self.objection(turn, &entry, &choice.pick, &fresh) {
            self.notes.push(format!("nothing was sent: {objection}"));
            return Ok(());
        }
        match (entry.candidate.deed, &fresh.live) {
            (Deed::Swap { from, to, start, end }, Some(still)) => {
                let (swap, patient) = (Move { from, to, start, end, partners: entry.partners }, self.board_only());
                self.hand.swap(&self.link, still, swap, patient).await
            }
            (Deed::Input { action }, _) => self.link.send(action).await.map(drop),
            _ => Ok(()),
        }
    }

    async fn second_look(&mut self, seen: &Seen) -> Flow<Arc<Seen>> {
        if seen.motion == Motion::Moving && seen.live.is_none() {
            self.link.sleep(SECOND_LOOK).await?;
        }
        let look = if seen.scene.marks.is_some() { Look::Marks } else { Look::Counters };
        Ok(Arc::new(self.look_again(seen, look).await?))
    }

    /// Why `entry` must not be carried out on the `fresh` frame.
    fn objection(&mut self, turn: &Turn, entry: &Entry, pick: &Pick, fresh: &Arc<Seen>) -> Option<String> {
        let mut checked = [entry.clone()];
        self.guard(fresh, &mut checked);
        if let Some(removal) = checked[0].candidate.removed.as_ref().filter(|_| !checked[0].is_safe()) {
            return Some(removal.to_string());
        }
        if Arc::ptr_eq(fresh, &turn.seen) {
            return None;
        }
        let (then, now) = (&turn.seen, self.list(fresh, None));
        let outline =
            |seen: &Seen| (seen.size, seen.dialog().is_some(), seen.board.is_some(), seen.scene.sight.screen.clone());
        let is_there = |wanted: &Entry| match wanted.candidate.rect {
            Some(rect) => now.entries.iter().any(|found| is_same(wanted, rect, found)),
            None => {
                outline(then) == outline(fresh)
                    && (wanted.candidate.origin != Origin::Standard || is_listed(wanted, &now))
            }
        };
        let all_there = is_there(entry) && pick.onto.and_then(|onto| turn.get(onto)).is_none_or(is_there);
        (!all_there).then(|| "its target was no longer there in a fresh frame".into())
    }

    fn learn(&mut self, turn: &Turn, chosen: Option<(&Choice, &Entry)>, effect: Effect, after: &Seen) {
        self.history.record(&turn.seen, chosen.map(|(_, entry)| entry), effect, after);
        self.history.unanswered = if chosen.is_some() { 0 } else { self.history.unanswered + 1 };
        self.history.unanswered_why = self.notes.last().filter(|_| chosen.is_none()).cloned();
        if matches!(effect, Effect::NewScreen | Effect::Nothing) {
            self.doubt_app();
        }
        let Some((Choice { by: Chosen::Model | Chosen::Host | Chosen::Memory, pick }, entry)) = chosen else { return };
        let led_on = matches!(effect, Effect::NewScreen | Effect::Changed) || entry.intent == Intent::Wait;
        if led_on && !pick.hold && pick.onto.is_none() {
            self.history.answers.insert(situation(turn), entry.key.clone());
        } else {
            self.history.answers.remove(&situation(turn));
        }
    }
}

/// What a mission types may be a password, so a step keeps only its length.
fn hide_typing(step: &mut Step) {
    let hide = |action: &mut Action| {
        if let Action::Text { text } = action {
            *text = "*".repeat(text.chars().count());
        }
    };
    step.actions.iter_mut().for_each(hide);
    for candidate in &mut step.candidates {
        if let Deed::Input { action } = &mut candidate.deed {
            hide(action);
        }
    }
}

/// The entry that a pick stands for, as a long press or a drag where it says so.
fn resolve(turn: &Turn, pick: &Pick) -> Option<Entry> {
    let mut entry = turn.entries.iter().find(|entry| entry.candidate.id == pick.id)?.clone();
    let action = match (pick.onto, pick.hold) {
        (Some(onto), _) => Action::Drag { from: entry.tap()?, to: turn.get(onto)?.landing()? },
        (None, true) => Action::LongPress { at: entry.tap()? },
        (None, false) => return Some(entry),
    };
    entry.candidate.deed = Deed::Input { action };
    Some(entry)
}

/// Whether `found` is the same thing as `wanted`, in about the same place.
fn is_same(wanted: &Entry, rect: Rect, found: &Entry) -> bool {
    let at = wanted.tap().unwrap_or(rect.center());
    found.is_safe() && found.what == wanted.what && found.candidate.rect.is_some_and(|there| there.contains(at))
}

fn is_listed(wanted: &Entry, turn: &Turn) -> bool {
    turn.entries.iter().any(|found| found.what == wanted.what && found.is_safe())
}

/// Pixels change all the time in a game, so this goes by what was recognised.
fn difference(before: &Seen, after: &Seen) -> Effect {
    let (old, new) = (&before.scene, &after.scene);
    let captions = |seen: &Seen| {
        let marks = seen.scene.marks().iter();
        let named = marks.flat_map(|mark| [&mark.name, &mark.text]).flatten();
        let lines = seen.scene.lines().iter().map(|line| &line.text);
        // A clock ticks whatever is tapped.
        let words = named.chain(lines).filter(|text| !text.contains(':')).map(|text| squeeze(text));
        words.filter(|word| !word.is_empty()).collect::<std::collections::BTreeSet<_>>()
    };
    let board_moved = before
        .live
        .as_ref()
        .zip(after.live.as_ref())
        .is_some_and(|(old, new)| old.board.places().any(|at| old.against(new).changed(at)));
    let both_marked = old.marks.is_some() && new.marks.is_some();
    if old.screen_id != new.screen_id || old.sight.screen != new.sight.screen {
        Effect::NewScreen
    } else if new.scrolled
        || board_moved
        || old.values != new.values
        || both_marked && captions(before) != captions(after)
    {
        Effect::Changed
    } else {
        Effect::Nothing
    }
}
