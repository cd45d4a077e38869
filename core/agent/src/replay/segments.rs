//! The stretches that differ each time: playing a board, and tapping through a scene.

use std::sync::Arc;
use std::time::Duration;

use tapsight_pack::{Condition, Facts, Sight};
use tapsight_protocol::{Choice, Chosen, Effect, Pick, Stop};

use super::cue::{Cue, Known, Likeness, Sighting};
use super::format::parts;
use super::watch::{GLANCE, READ_AGAIN};
use super::{Line, Ready, Run};
use crate::choose::SHUFFLE_LIMIT;
use crate::link::{End, Flow};
use crate::observation::{Look, Motion, Observation, Scene};
use crate::observe::Seen;
use crate::turn::Intent;

/// Several times the longest level or cut-scene. A segment that needs more has missed its exit.
const MAX_INPUTS: u32 = 1000;
/// How soon a board on which nothing could be played is tried again.
const TRY_AGAIN: Duration = Duration::from_secs(1);
/// The part of its wait after which a tap that changed nothing is made again.
const PATIENCE: f32 = 0.8;
/// Taps in a row that change nothing, after which a scene is taken to be stuck.
const MAX_VAIN: usize = 10;

/// What ends a segment.
struct Exit {
    condition: Option<Condition>,
    screens: Vec<Arc<Known>>,
    /// It is the next step's screen, so that step can say what is wrong where it does not come.
    is_next: bool,
}

impl Exit {
    fn of(line: &Line, next: Option<&Line>) -> Self {
        let next = next.and_then(|next| next.cue.screen.clone());
        let on_next = next.as_ref().map(|next| Condition { screen: vec![next.name.clone()], ..Condition::default() });
        match &line.step.until {
            None if line.step.moves.is_some() => Self { condition: None, screens: Vec::new(), is_next: false },
            None => Self { condition: on_next, screens: next.into_iter().collect(), is_next: true },
            until => Self { is_next: *until == on_next, condition: until.clone(), screens: line.exits.clone() },
        }
    }

    fn cues(&self) -> impl Iterator<Item = Cue> {
        self.screens.iter().map(|screen| Cue { screen: Some(Arc::clone(screen)), ..Cue::default() })
    }

    /// Whether more than screens and the board decide it.
    fn needs_marks(&self) -> bool {
        let is_plain = |part: &Condition| {
            part.text.is_empty() && part.counter.is_empty() && part.template.is_empty() && part.picture.is_none()
        };
        !self.condition.iter().flat_map(parts).all(is_plain)
    }

    /// `sightings` end with those of its screens.
    fn holds(&self, sightings: &[Sighting], scene: Option<&Scene>, board: bool) -> bool {
        let shown =
            sightings.iter().rev().zip(self.screens.iter().rev()).filter(|(it, _)| it.likeness == Likeness::Same);
        let screen = shown.min_by(|a, b| a.0.distance.total_cmp(&b.0.distance)).map(|(_, screen)| screen.name.clone());
        let sight = Sight { screen, board, ..scene.map(|scene| scene.sight.clone()).unwrap_or_default() };
        let facts =
            Facts { sight: &sight, lines: scene.and_then(Scene::text), visited: &[], answers: &[], verdicts: &[] };
        self.condition.as_ref().is_some_and(|condition| condition.holds(&facts) == Some(true))
    }
}

fn shows_board(observation: &Observation) -> bool {
    observation.board.is_some() && (!observation.light.covered || !observation.light.lit.is_empty())
}

impl<'a> Run<'a> {
    /// Makes the best swap again and again. The exit counts only once the board has been played, since a slow game
    /// may still show the screen that it will come back to.
    pub(super) async fn play(&mut self, line: &'a Line) -> Flow<()> {
        let exit = Exit::of(line, self.replay.steps.get(line.number));
        let watch = self.watch(exit.cues());
        let (look, gap) = if exit.needs_marks() { (Look::Marks, READ_AGAIN) } else { (Look::Board, GLANCE) };
        let (mut tried, mut accepted, mut popups) = (0, 0, 0);
        let (mut since, mut due) = (self.now(), self.now());
        self.context.history.begin_mission();
        while line.step.moves.is_none_or(|moves| accepted < moves) {
            // With no marks, the agent's own look has found nothing but the same board at rest.
            let is_usual = |seen: &Arc<Seen>| seen.live.is_some() && seen.scene.marks.is_none();
            if exit.needs_marks() || !(self.context.is_current && self.context.latest.as_ref().is_some_and(is_usual)) {
                let glance = self.glance(&watch, look).await?;
                let board = shows_board(&glance.observation);
                if let Some(index) = glance.popup {
                    self.dismiss(index, &mut popups).await?;
                    since = self.now();
                    continue;
                } else if tried > 0 && exit.holds(&glance.sightings, glance.observation.scene.as_ref(), board) {
                    break;
                } else if self.now() >= since + line.wait + SHUFFLE_LIMIT {
                    self.context.check_app().await?;
                    match tried {
                        0 => return Err(self.give_up(line, "no board came that could be played").await),
                        _ if exit.is_next => break,
                        _ => return Err(self.give_up(line, "the board is over, and its exit did not come").await),
                    }
                } else if !board || self.now() < due {
                    self.context.pause(gap).await?;
                    continue;
                }
            }
            let seen = self.context.observe().await?;
            self.conclude(&seen)?;
            self.allow(line);
            let turn = self.context.list(&seen, None);
            let is_play = |intent| seen.live.is_some() && matches!(intent, Intent::Swap | Intent::Tutorial);
            let Some(id) = turn.offered().find(|entry| is_play(entry.intent)).map(|entry| entry.candidate.id) else {
                due = self.now() + TRY_AGAIN;
                self.context.pause(GLANCE).await?;
                continue;
            };
            self.context.check_progress(&turn).await?;
            tried += 1;
            if tried > MAX_INPUTS {
                return Err(End::run(
                    Stop::Limit,
                    format!("{}: its exit did not come in {MAX_INPUTS} moves", line.title()),
                ));
            }
            let pick = Pick::new(id, format!("{} of the script plays the board", line.title()));
            let effect = self.context.act(turn, Some(Choice { by: Chosen::Policy, pick })).await?;
            self.check_log()?;
            // The swap that ends a level takes its board away.
            accepted += u32::from(matches!(effect, Effect::Accepted | Effect::NewScreen));
            (since, popups, self.last) = (self.now(), 0, Some(line));
        }
        Ok(())
    }

    /// Taps the target each time that the screen has come to rest, from the step's screen on.
    pub(super) async fn tap_through(&mut self, line: &'a Line) -> Flow<()> {
        let exit = Exit::of(line, self.replay.steps.get(line.number));
        let watch = self.watch([line.cue.clone()].into_iter().chain(exit.cues()));
        let (mut taps, mut vain, mut popups, mut since) = (0, 0, 0, self.now());
        // The screen before a scene may be the one that follows it, too.
        let before = self.last.and_then(|last| last.cue.screen.as_ref());
        let was_there = exit.screens.iter().any(|it| before.is_some_and(|before| before.print.same_screen(&it.print)));
        let by_screens = !exit.screens.is_empty() && !exit.needs_marks();
        loop {
            let glance = self.glance(&watch, Look::Glance).await?;
            let own = glance.sightings[0];
            let may_end = taps > 0 || !was_there;
            if let Some(index) = glance.popup {
                self.dismiss(index, &mut popups).await?;
                since = self.now();
                continue;
            } else if may_end && by_screens && exit.holds(&glance.sightings, None, false) {
                return Ok(());
            }
            let may_tap =
                (taps > 0 || own.likeness == Likeness::Same) && (own.spot.is_some() || line.cue.goes_by_words());
            // A slow game may still answer the last tap, and a second would land on what comes next.
            let is_unanswered =
                glance.observation.motion == Motion::Unmoved && self.now() < since + line.wait.mul_f32(PATIENCE);
            if self.is_at_rest(&glance.observation) && !is_unanswered && (may_tap || !by_screens) {
                let before = self.context.latest.clone();
                let (seen, glance) = self.close_look(&watch).await?;
                if may_end && exit.holds(&glance.sightings, Some(&seen.scene), seen.board.is_some()) {
                    return Ok(());
                }
                vain = if before.is_some_and(|before| before.scene.frame == seen.scene.frame) { vain + 1 } else { 0 };
                self.allow(line);
                let is_free = may_tap && glance.popup.is_none() && vain < MAX_VAIN && taps < MAX_INPUTS;
                // A scene's button goes wherever its speaker does.
                if let Some(ready) = Ready::as_recorded(&line.cue, seen, glance.sightings[0]).filter(|_| is_free)
                    && self.send(line, &watch, Ready { healed: None, ..ready }).await?
                {
                    (taps, popups, since) = (taps + 1, 0, self.now());
                } else {
                    self.context.pause(READ_AGAIN).await?;
                }
            }
            if self.now() >= since + line.wait {
                self.context.check_app().await?;
                return match taps {
                    0 => Err(self.give_up(line, "its screen did not come").await),
                    _ if exit.is_next => Ok(()),
                    _ => Err(self.give_up(line, "the scene is over or stuck, and its exit did not come").await),
                };
            }
            self.context.pause(GLANCE).await?;
        }
    }
}
