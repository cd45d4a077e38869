//! Frames in, observations out. It looks no closer than it is asked to.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use tapsight_agent::{DIM, Look, Motion, Observation};
use tapsight_pack::Pack;

use super::churn::Churn;
use super::light;
use super::scenes::Scenes;
use crate::{Board, BoardReader, Element, Frame, Hints, Outcome, Rect, Result, ScreenWatcher, VisionError};

/// What a game knows about a frame without looking at it. Each part is optional, and comes before pixels.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Supplied {
    /// Its buttons and labels. They are used only where [`Look::Marks`] is asked for.
    pub elements: Vec<Element>,
    /// Its true board, with the lattice in the frame's pixels.
    pub board: Option<Board>,
    /// That board is being animated, and takes no input.
    pub board_moving: bool,
    /// Named values. Whole numbers serve as counters in a mission's conditions.
    pub values: BTreeMap<String, serde_json::Value>,
    /// The errors that it has logged since the last frame. Any fails the mission.
    pub errors: Vec<String>,
    /// How it ended, if it has.
    pub outcome: Option<Outcome>,
}

pub struct Perceiver {
    pack: Arc<Pack>,
    hints: Hints,
    pub reader: BoardReader,
    /// The frames for which the reader was made.
    bounds: Rect,
    churn: Churn,
    watcher: ScreenWatcher,
    /// The latest input.
    acted: Option<Duration>,
    pub scenes: Scenes,
}

impl Perceiver {
    pub fn new(pack: Arc<Pack>, hints: Hints, scenes: Scenes) -> Self {
        Self {
            pack,
            hints,
            reader: BoardReader::new(),
            bounds: Rect::default(),
            churn: Churn::default(),
            watcher: ScreenWatcher::new(),
            acted: None,
            scenes,
        }
    }

    /// Notes an input that is about to be made.
    pub fn acted(&mut self, now: Duration) {
        self.watcher.acted(now);
        self.acted = Some(now);
    }

    pub fn observe(
        &mut self,
        frame: &Frame<'_>,
        now: Duration,
        look: Look,
        supplied: &Supplied,
    ) -> Result<Observation> {
        let size = (frame.width(), frame.height());
        let mut observation = Observation { size, outcome: supplied.outcome, ..Observation::default() };
        if look >= Look::Board {
            self.read_board(frame, look, supplied, &mut observation)?;
        }
        // While a board is in play its reader tells of rest, and that is most of all frames.
        if look != Look::Board || observation.board.is_none() || observation.light.shade >= DIM {
            observation.motion = self.watch(frame, now);
        }
        if look >= Look::Counters {
            observation.scene = Some(self.scenes.look(frame, look, observation.board.as_ref(), supplied)?);
        }
        Ok(observation)
    }

    fn read_board(
        &mut self,
        frame: &Frame<'_>,
        look: Look,
        supplied: &Supplied,
        observation: &mut Observation,
    ) -> Result<()> {
        if let Some(board) = &supplied.board {
            (observation.board, observation.settled) = (Some(board.clone()), !supplied.board_moving);
        } else if let Some(board) = self.churn.skip(frame).filter(|_| look == Look::Board) {
            (observation.board, observation.layout) = (Some(board.clone()), self.reader.layout());
        } else {
            self.fit_reader(frame.bounds())?;
            observation.board = self.reader.read(frame).cloned();
            self.churn.note(observation.board.as_ref());
            (observation.settled, observation.layout) = (self.reader.settled(), self.reader.layout());
        }
        if let Some(board) = &observation.board {
            observation.light = light::measure(frame, board);
        }
        Ok(())
    }

    /// A pack gives the board's place as parts of the screen, so each size of frame has its own hints.
    fn fit_reader(&mut self, bounds: Rect) -> Result<()> {
        if bounds == self.bounds {
            return Ok(());
        }
        let (own, packed) = (self.hints.clone(), self.pack.board_hints(bounds));
        if let Some(rect) = own.region.filter(|region| region.intersect(bounds).is_none()) {
            return Err(VisionError::OutsideFrame { rect, width: bounds.width, height: bounds.height }.into());
        }
        (self.reader, self.bounds) = (BoardReader::with_hints(own.or(packed))?, bounds);
        Ok(())
    }

    fn watch(&mut self, frame: &Frame<'_>, now: Duration) -> Motion {
        let state = self.watcher.feed(frame, now);
        self.acted.take_if(|acted| now.saturating_sub(state.still_for) > *acted);
        match state {
            _ if state.black => Motion::Black,
            _ if state.frozen => Motion::Frozen,
            _ if self.acted.is_some() => Motion::Unmoved,
            _ if state.settled => Motion::Calm,
            _ => Motion::Moving,
        }
    }
}
