//! A step's input: through the guards, after a last look, and into the trace.

use std::convert::Infallible;
use std::sync::Arc;

use tapsight_pack::words::squeeze;
use tapsight_pack::{Pack, Sight};
use tapsight_protocol::{Action, Choice, Chosen, Deed, Heal, Healer, Origin, Pick, Remover, Step, Stop};
use tapsight_vision::marks::{Sign, Source};
use tapsight_vision::{Mark, Marks, Point};

use super::cue::Spot;
use super::format::{self, Target};
use super::heal::marks_at;
use super::watch::Watch;
use super::{Line, Ready, Run};
use crate::choose::CLOSES;
use crate::guards::Guards;
use crate::link::{End, Flow};
use crate::machine::Notice;
use crate::observe::Seen;
use crate::turn::{Entry, Intent, Turn};
use crate::words;

/// The captions, squeezed, of a button that starts a lost level again.
const RETRY: [&str; 7] = ["retry", "tryagain", "リトライ", "もう一度", "もういちど", "再挑戦", "やり直す"];

/// Whether a recorded tap only took something out of the way. The second answer says that the policy meant it so.
pub fn is_close(step: &Step, mark: Option<&Mark>) -> (bool, bool) {
    let is_meant = step.choice.as_ref().is_some_and(|it| it.by == Chosen::Policy && it.pick.reason == CLOSES);
    let says_so = |mark: &Mark| {
        let mut captions = [&mark.text, &mark.name].into_iter().flatten();
        mark.sign == Some(Sign::Close) || captions.any(|caption| words::intent(caption) == Some(Intent::Close))
    };
    (is_meant || mark.is_some_and(says_so), is_meant)
}

/// Whether a target starts a lost level again.
pub fn is_retry(target: &Target) -> bool {
    [&target.text, &target.name].into_iter().any(|caption| RETRY.contains(&squeeze(caption).as_str()))
}

/// The guard that would stop a recorded input, with its reason.
pub fn guard_on(
    pack: &Pack,
    allow: &[String],
    marks: &Marks,
    mark: Option<&Mark>,
    action: &Action,
) -> Option<(String, String)> {
    let (guards, sight) = (Guards::new(pack, allow), Sight::default());
    let rules = guards.screen(marks, &sight);
    let blocked = match action {
        Action::Key { key, .. } => rules.key(key),
        _ => mark.and_then(|mark| rules.mark(mark)).or_else(|| rules.point(action.path()?.0)),
    };
    blocked.map(|blocked| (blocked.guard, blocked.reason))
}

/// What the guards judge: the mark that is seen there, with the recorded words where its own are not read.
fn mark_for(target: &Target, spot: Spot, seen: &Seen) -> Option<Mark> {
    let rect = spot.rect?;
    let here = marks_at(seen, spot).filter(|mark| !mark.behind && mark.rect.area() < 4 * rect.area());
    let (text, name) = (Some(target.text.clone()), Some(target.name.clone()).filter(|name| !name.is_empty()));
    Some(match here.max_by(|a, b| a.score.total_cmp(&b.score)) {
        Some(mark) if mark.text.is_some() && (mark.sign.is_some() || mark.name.is_some()) => mark.clone(),
        Some(mark) => Mark { text: mark.text.clone().or(text), name: mark.name.clone().or(name), ..mark.clone() },
        None => Mark { number: 0, rect, text, name, score: 1.0, source: Source::Template, sign: None, behind: false },
    })
}

impl<'a> Run<'a> {
    fn action(&self, line: &Line, ready: &Ready) -> Option<Action> {
        let step = &line.step;
        if let Some(((key, target), Spot { at, scale, .. })) = step.target().zip(ready.spot) {
            let (width, height) = ready.seen.size;
            let to = target.to.map(format::point).zip(line.cue.at()).map_or(at, |(to, from)| {
                let along = |at: f32, by: f32, side: usize| (at + by * scale).clamp(0.0, side as f32 - 1.0);
                Point::new(along(at.x, to.x - from.x, width), along(at.y, to.y - from.y, height))
            });
            return Some(match key {
                "long_press" => Action::LongPress { at },
                "drag" => Action::Drag { from: at, to },
                "swipe" => Action::Swipe { from: at, to },
                _ => Action::Tap { at },
            });
        }
        let value_of = |name: &str| Ok::<_, Infallible>(self.replay.variables.get(name).cloned().unwrap_or_default());
        let typed =
            step.typed.as_ref().and_then(|text| format::fill(text, value_of).ok()).map(|text| Action::Text { text });
        let key = step.key.clone().map(|key| Action::Key { key, hold_ms: step.hold_ms });
        typed.or(key).or(step.back.then_some(Action::Back))
    }

    /// Makes the input of `line`, if it has one. False where the screen changed first, or the device refused.
    pub(super) async fn send(&mut self, line: &'a Line, watch: &Watch, ready: Ready) -> Flow<bool> {
        let (seen, title) = (Arc::clone(&ready.seen), line.title());
        let Some(action) = self.action(line, &ready) else {
            self.note_heal(line, &ready);
            return self.record_look(line, &seen, "is there").map(|()| true);
        };
        let mut entry = Entry::input(format!("{title}: {action}"), action.clone(), Origin::Gesture, Intent::Other);
        entry.candidate.rect = ready.spot.and_then(|spot| spot.rect);
        entry.mark = line.cue.target.as_ref().zip(ready.spot).and_then(|(target, spot)| mark_for(target, spot, &seen));
        let is_lifted = |guard: &&String| line.step.allow.contains(guard) || self.context.options.allow.contains(guard);
        if let Some(guard) = line.step.guarded.iter().find(|guard| !is_lifted(guard)) {
            entry.remove(Remover::Guard, guard, "it objected when this was recorded");
        }
        let (key, turn) = (entry.key.clone(), self.context.list(&seen, Some(entry)));
        let entry = turn.entries.iter().find(|entry| entry.key == key).expect("the entry was just listed");
        let (id, removal) = (entry.candidate.id, entry.candidate.removed.clone().filter(|_| !entry.is_safe()));
        let by = if ready.healed == Some(Healer::Model) { Chosen::Model } else { Chosen::Policy };
        let choice = Choice { by, pick: Pick::new(id, format!("{title} of the script")) };
        if let Some(removal) = removal {
            self.context.conclude(turn, Some(choice), Ok(seen))?;
            let hint = format!("add `allow: {}` to it if that is meant", removal.name);
            return Err(End::run(Stop::Failed, format!("{title} is guarded ({removal}): {hint}")));
        }
        if !self.is_still_there(watch, ready.spot).await? {
            return Ok(false);
        }
        // Each by itself, since the game may repeat a value without what is typed around it.
        for name in line.step.variables() {
            self.context.link.notify(Notice::Secret(self.replay.variables.get(&name).cloned().unwrap_or_default()));
        }
        let sent = self.context.link.send(action).await;
        if sent != Ok(false) {
            self.note_heal(line, &ready);
            self.context.notes.extend(line.step.allow.iter().map(|guard| format!("the script allows {guard} here")));
            self.last = Some(line);
        }
        (self.acted, self.context.is_current) = (self.now(), false);
        self.open = Some((turn, choice, std::mem::take(&mut self.context.notes)));
        sent
    }

    pub(super) fn note_heal(&mut self, line: &Line, Ready { seen, spot, healed }: &Ready) {
        let is_noted = self.outcome.healed.iter().any(|heal| (heal.step, heal.popup) == (line.number, line.is_popup));
        let Some(by) = healed.filter(|_| !is_noted) else { return };
        let moved = if spot.is_some_and(|spot| spot.moved) { ", in another place" } else { "" };
        self.context.notes.push(format!("healed: found by {}{moved}", by.name()));
        self.outcome.healed.push(Heal {
            step: line.number,
            popup: line.is_popup,
            name: line.step.name.clone(),
            by,
            frame: seen.scene.frame.clone(),
            rect: spot.and_then(|spot| spot.rect),
            at: spot.map(|spot| spot.at),
        });
    }

    /// Gives a step that only looks its place in the trace.
    pub(super) fn record_look(&mut self, line: &Line, seen: &Arc<Seen>, found: &str) -> Flow<()> {
        let mut entry = Entry::new(format!("{}: {found}", line.title()), Deed::Wait, Origin::Gesture, Intent::Wait);
        entry.candidate.id = 1;
        let turn = Turn { seen: Arc::clone(seen), entries: vec![entry], advisories: Vec::new() };
        let choice = Choice { by: Chosen::Policy, pick: Pick::new(1, format!("{} of the script", line.title())) };
        self.context.conclude(turn, Some(choice), Ok(Arc::clone(seen))).map(drop)
    }

    /// Ends the trace's open step, whose effect `after` shows.
    pub(super) fn conclude(&mut self, after: &Arc<Seen>) -> Flow<()> {
        if let Some((turn, choice, notes)) = self.open.take() {
            self.context.notes.splice(..0, notes);
            self.context.conclude(turn, Some(choice), Ok(Arc::clone(after)))?;
        }
        self.check_log()
    }
}
