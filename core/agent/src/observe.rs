//! Waiting for a screen that can be acted on, and looking no closer than is needed.

use std::sync::Arc;
use std::time::Duration;

use tapsight_pack::Role;
use tapsight_protocol::{Stop, View};
use tapsight_vision::{Board, Hit, Marks, Place, Rect};

use crate::board::{DIM, Still, settle};
use crate::context::Context;
use crate::link::{End, Flow};
use crate::machine::Notice;
use crate::observation::{Look, Motion, Observation, Scene};

/// The time between glances at a screen that moves.
const GLANCE: Duration = Duration::from_millis(100);
/// How long a screen is given to answer an input, and to come to rest. Most menus never stop glittering, and the
/// second look before a tap catches one that is still sliding in.
pub const SETTLE_LIMIT: Duration = Duration::from_millis(1200);
/// How long a screen may be black. Loading screens are, for a while.
const BLACK_LIMIT: Duration = Duration::from_secs(15);
/// How often a board is waited for again, where it was gone once it had come to rest.
const BOARD_TRIES: usize = 3;
/// A dim board that has been waited on for this long, with no dialog in front, is taken as it is.
const DARKER_AFTER: Duration = Duration::from_secs(5);
/// The part of a board that a panel holds if it is the board's own frame, and no dialog.
const FRAMED: f32 = 0.9;

/// The score of a mark that is plainly a button.
pub const SURE: f32 = 0.85;

/// A screen that has been looked at closely.
#[derive(Debug, Clone)]
pub struct Seen {
    pub at: Duration,
    pub size: (usize, usize),
    pub motion: Motion,
    pub scene: Scene,
    /// The board as it was read, whether or not it can be played.
    pub board: Option<Board>,
    /// The board, where it is at rest and takes input.
    pub live: Option<Still>,
    /// The cells to which a tutorial confines it.
    pub lit: Vec<Place>,
}

impl Seen {
    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.size.0, self.size.1)
    }

    /// The dialog, unless plain buttons outside it are in no way behind it. That is a shape in the scenery.
    pub fn dialog(&self) -> Option<Rect> {
        let Marks { dialog, marks, .. } = self.scene.marks.as_ref()?;
        let in_use = marks.iter().filter(|mark| mark.score >= SURE && !mark.behind);
        dialog.filter(|dialog| in_use.clone().all(|mark| mark.rect.intersect(*dialog).is_some()))
    }

    pub fn view(&self) -> View {
        let Scene { frame, screen_id, sight, marks, values, .. } = &self.scene;
        let hit = |found: &tapsight_pack::Found| Hit { rect: found.rect, score: found.score, scale: 1.0 };
        let counters = sight.counters.iter().map(|(name, &count)| (name.clone(), count.into()));
        View {
            frame: frame.clone(),
            size: self.size,
            screen_id: *screen_id,
            screen: sight.screen.clone(),
            board: self.live.as_ref().map(|still| &still.board).or(self.board.as_ref()).cloned(),
            marks: marks.clone(),
            hits: sight.hits.iter().map(|found| (found.name.clone(), hit(found))).collect(),
            values: counters.chain(values.clone()).collect(),
        }
    }
}

impl Context {
    /// The screen at rest. It is looked at anew only after an input or a [`Context::pause`].
    pub async fn observe(&mut self) -> Flow<Arc<Seen>> {
        if let Some(seen) = self.latest.clone().filter(|_| self.is_current) {
            return Ok(seen);
        }
        if let Some(limit) = self.hurry {
            if limit > GLANCE {
                self.calm_within(limit).await?
            } else {
                self.link.sleep(limit).await?
            }
            let observation = self.link.look(Look::Marks).await?;
            return Ok(self.adopt(observation));
        }
        let seen = match self.between_swaps().await? {
            Some(seen) => seen,
            None if self.board_only() => {
                let still = settle(&self.link, self.hand.watching(true)).await?;
                let observation = self.link.look(Look::Counters).await?;
                Seen { live: Some(still), ..self.seen(observation) }
            }
            None => self.survey().await?,
        };
        Ok(self.keep(seen))
    }

    /// Makes a close look the latest screen. Its board is not played.
    pub fn adopt(&mut self, observation: Observation) -> Arc<Seen> {
        let seen = Seen { live: None, lit: Vec::new(), ..self.seen(observation) };
        self.keep(seen)
    }

    /// [`Context::observe`] with marks, also on a board.
    pub async fn observe_marks(&mut self) -> Flow<Arc<Seen>> {
        let seen = self.observe().await?;
        if seen.scene.marks.is_some() || self.board_only() {
            return Ok(seen);
        }
        let closer = self.look_again(&seen, Look::Marks).await?;
        Ok(self.keep(closer))
    }

    /// Lets time pass, after which the screen must be looked at again.
    pub async fn pause(&mut self, time: Duration) -> Flow<()> {
        self.is_current = false;
        self.link.sleep(time).await
    }

    /// The screen as it is this moment. A board that has moved since `earlier` is not live.
    pub async fn look_again(&self, earlier: &Seen, look: Look) -> Flow<Seen> {
        let mut seen = self.seen(self.link.look(look).await?);
        if seen.lit.is_empty() {
            seen.live = seen.live.and_then(|now| earlier.live.clone().filter(|still| still.goes_on_in(&now)));
        }
        Ok(seen)
    }

    /// Has the frame of the moment stored, as the evidence of an end.
    pub async fn last_look(&mut self) {
        if let Ok(observation) = self.link.peek(Look::Counters).await {
            let seen = self.seen(observation);
            self.keep(seen);
            self.is_current = false;
        }
    }

    /// After an accepted swap the board is known to be at rest, and marks are needed only where something else is new.
    async fn between_swaps(&mut self) -> Flow<Option<Seen>> {
        let (Some(still), Some(before)) = (self.hand.fresh.take(), self.latest.clone()) else { return Ok(None) };
        let wants_marks = !self.board_only() && (self.options.asks_always() || self.needs_steering());
        let earlier = Seen { live: Some(still), ..Seen::clone(&before) };
        let seen = self.look_again(&earlier, if wants_marks { Look::Marks } else { Look::Counters }).await?;
        let (now, then) = (&seen.scene, &before.scene);
        let prompts = now.sight.hits.iter().any(|hit| matches!(hit.role, Role::Tutorial | Role::Pointer));
        let usual = now.screen_id == then.screen_id && !prompts && seen.lit.is_empty();
        Ok((seen.live.is_some() && (usual || wants_marks || self.board_only())).then_some(seen))
    }

    async fn survey(&mut self) -> Flow<Seen> {
        if self.history.waited >= DARKER_AFTER
            && self.latest.as_ref().is_some_and(|seen| seen.board.is_some() && seen.dialog().is_none())
        {
            self.hand.forget_shade();
        }
        let mut tries = 0;
        loop {
            self.calm().await?;
            let seen = self.seen(self.link.look(Look::Marks).await?);
            // A tutorial's hand keeps its board from ever resting, and the game takes one swap only.
            if seen.live.is_none() || !seen.lit.is_empty() {
                return Ok(seen);
            }
            tries += 1;
            let live = match settle(&self.link, self.hand.watching(false)).await {
                Ok(still) => Some(still),
                Err(End { stop: Stop::NoBoard, .. }) => None,
                Err(end) => return Err(end),
            };
            let seen = self.look_again(&Seen { live, ..seen }, Look::Marks).await?;
            if seen.live.is_some() || tries == BOARD_TRIES {
                return Ok(seen);
            }
        }
    }

    /// Waits until the screen has answered the last input and come to rest, or has had its time for that.
    async fn calm(&mut self) -> Flow<()> {
        self.calm_within(SETTLE_LIMIT).await
    }

    /// The same for no longer than `limit`.
    async fn calm_within(&mut self, limit: Duration) -> Flow<()> {
        let start = self.link.now();
        let mut since = start;
        loop {
            let motion = self.link.look(Look::Glance).await?.motion;
            let now = self.link.now();
            match motion {
                Motion::Black if now - start >= BLACK_LIMIT => {
                    self.check_app().await?;
                    return Err(End::run(Stop::Black, format!("the screen was black for {} s", BLACK_LIMIT.as_secs())));
                }
                Motion::Black => since = now,
                Motion::Calm | Motion::Frozen => return Ok(()),
                Motion::Moving | Motion::Unmoved if now - since >= limit => return Ok(()),
                Motion::Moving | Motion::Unmoved => {}
            }
            self.link.sleep(GLANCE).await?;
        }
    }

    /// One observation by itself. Its board counts as live unless something is in the way.
    fn seen(&self, mut observation: Observation) -> Seen {
        let (at, mut scene) = (self.link.now(), observation.scene.take().unwrap_or_default());
        let dim = observation.light.shade >= DIM;
        if let (Some(marks), Some(board)) = (&mut scene.marks, &observation.board) {
            let area = board.bounds();
            marks.dialog.take_if(|panel| !dim && panel.shared_area(area) as f32 >= FRAMED * area.area() as f32);
            if marks.dialog.is_none() {
                marks.marks.iter_mut().for_each(|mark| mark.behind = false);
            }
            drop_pieces(marks, board);
        }
        let behind_dialog = dim && scene.marks.as_ref().is_some_and(|marks| marks.dialog.is_some());
        let screens = &self.pack.manifest.board.screens;
        let elsewhere = !screens.is_empty() && scene.sight.screen.as_ref().is_some_and(|name| !screens.contains(name));
        let in_the_way = elsewhere || behind_dialog && observation.light.lit.is_empty();
        let live = self.hand.watching(false).reading(&observation, at).filter(|_| !in_the_way);
        let Observation { size, motion, board, light, .. } = observation;
        Seen { at, size, motion, scene, board, lit: if live.is_some() { light.lit } else { Vec::new() }, live }
    }

    fn keep(&mut self, seen: Seen) -> Arc<Seen> {
        self.link.notify(Notice::KeepFrame);
        self.is_current = true;
        Arc::clone(self.latest.insert(Arc::new(seen)))
    }
}

/// A piece looks like an icon, and a tap on one is half of a swap that nothing has verified.
fn drop_pieces(marks: &mut Marks, board: &Board) {
    let (dialog, cell) = (marks.dialog, board.lattice.dx * board.lattice.dy);
    marks.marks.retain(|mark| {
        let center = mark.rect.center();
        let on_a_piece = board.place_at(center).is_some_and(|place| board[place].sure());
        let is_control = mark.name.is_some() || dialog.is_some_and(|dialog| dialog.contains(center));
        let has_words =
            mark.text.as_ref().is_some_and(|text| text.chars().count() > 1) && mark.rect.area() as f32 > cell;
        !on_a_piece || is_control || has_words
    });
}
