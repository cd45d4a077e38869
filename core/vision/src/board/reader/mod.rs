//! Reads a match-3 board from pixels, with no knowledge of the game.
//!
//! A first read: [`search`] shows the frame to the finder network, [`lattice`] fits a grid to its votes, the cell
//! network looks at each cell, and [`reading`] and [`kinds`] make a board of what it saw. [`deal`] and
//! [`impostors`] say whether that is a match-3 board in play.
//!
//! Later reads: the [`tracker`] knows the looks that have been named, and the networks run again only for a new one.
//! The [`roster`] keeps kinds' numbers, and [`history`] and [`lessons`] correct what one frame cannot tell.
//!
//! Boards that a person has corrected are [`taught`], and overrule the cell network where a cell looks like theirs.

mod deal;
mod drift;
mod examples;
mod eye;
mod grid;
mod guide;
mod hints;
mod history;
mod impostors;
mod kinds;
mod lattice;
mod lessons;
mod mosaic;
mod net;
mod opinion;
mod reading;
mod roster;
mod search;
mod signature;
mod taught;
mod tracker;

use self::drift::Drift;
use self::eye::Eye;
use self::guide::Guide;
pub use self::hints::Hints;
use self::history::History;
use self::lessons::Lessons;
use self::roster::Roster;
pub use self::taught::{Correction, Placement, TaughtBoard, correct_board};
use self::tracker::Tracker;
use super::{Board, Lattice, Place};
use crate::{Frame, Rect, Result};

/// The board in a frame of any match-3 game, or `None` where there is none.
pub fn read_board(frame: &Frame<'_>) -> Option<Board> {
    let reading = Eye::with(|eye| Guide::default().find(eye, frame, frame.bounds(), None))?;
    let grid = reading.grid;
    Some(Board { lattice: grid.lattice, rows: grid.rows, cols: grid.cols, cells: reading.cells, names: Vec::new() })
}

/// Reads frame after frame of one game, and keeps its geometry and kind ids stable.
#[derive(Debug, Default)]
pub struct BoardReader {
    guide: Guide,
    roster: Roster,
    tracker: Option<Tracker>,
    drift: Drift,
    history: History,
    lessons: Lessons,
    board: Board,
    /// Whether `board` is what the latest frame showed.
    in_sight: bool,
    layout: u32,
}

impl BoardReader {
    /// A reader that knows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A reader that is told something about the game.
    pub fn with_hints(hints: Hints) -> Result<Self> {
        let guide = Guide::new(&hints)?;
        let board = Board { names: guide.names.clone(), ..Board::default() };
        Ok(Self { roster: guide.roster(), guide, board, ..Self::default() })
    }

    /// The board in the next frame, or `None` where there is none or its pieces are too much in motion to place.
    /// While every cell shows a look that it has met, this allocates nothing.
    pub fn read(&mut self, frame: &Frame<'_>) -> Option<&Board> {
        self.in_sight = self.update(frame).is_some();
        if !self.in_sight {
            self.history.interrupt();
        } else if self.history.reshaped(&self.board) {
            self.tracker = None;
            return self.read(frame);
        }
        self.in_sight.then_some(&self.board)
    }

    /// Whether the last three reads agree, idle sparkle and hints aside. The reader knows no clock.
    pub fn settled(&self) -> bool {
        self.history.settled()
    }

    /// Goes up when a new layout is noticed: another place, size, shape or set of pieces. Kind ids are stable within
    /// one layout.
    pub fn layout(&self) -> u32 {
        self.layout
    }

    /// Teaches the reader that the game refused to swap `a` and `b` on the board `before`. Call it once the pieces
    /// are back in their places and that frame has been read.
    pub fn refused(&mut self, before: &Board, a: Place, b: Place) {
        let unchanged =
            |place| before.get(place).zip(self.board.get(place)).is_some_and(|(old, new)| old.kind == new.kind);
        if let Some(tracker) = self.tracker.as_ref().filter(|_| self.in_sight && unchanged(a) && unchanged(b)) {
            self.lessons.refused(&self.board, tracker, a, b, self.history.arrivals());
        }
    }

    /// Forgets all but the hints.
    pub fn reset(&mut self) {
        (self.tracker, self.roster, self.history) = (None, self.guide.roster(), History::default());
    }

    fn update(&mut self, frame: &Frame<'_>) -> Option<()> {
        let region = self.guide.region.map_or(Some(frame.bounds()), |region| region.intersect(frame.bounds()))?;
        let (bounds, frame) = (frame.bounds(), frame.crop(region).ok()?);
        self.tracker.take_if(|tracker| !tracker.fits(&frame));
        if !self.tracker.as_mut().is_some_and(|tracker| tracker.recognise(&frame)) {
            self.read_afresh(&frame, bounds)?;
        }
        let tracker = self.tracker.as_ref()?;
        let (grid, lattice) = (tracker.board, tracker.board.lattice);
        let lattice = Lattice { x0: lattice.x0 + region.x as f32, y0: lattice.y0 + region.y as f32, ..lattice };
        self.board.reset(lattice, grid.rows, grid.cols);
        self.lessons.expire(tracker);
        for (place, cell) in grid.places().zip(&mut self.board.cells) {
            *cell = self.lessons.cell(tracker, place, self.history.arrivals());
        }
        self.history.note(&mut self.board);
        Some(())
    }

    fn read_afresh(&mut self, frame: &Frame<'_>, bounds: Rect) -> Option<()> {
        let known = self.tracker.as_ref().map(|tracker| tracker.board);
        let mut reading = Eye::with(|eye| self.guide.find(eye, frame, bounds, known))?;
        let same_art = self.roster.knows(&reading);
        if same_art && known.is_some_and(|known| self.drift.doubts(&known, &reading)) {
            return None;
        }
        if !same_art {
            self.roster = self.guide.roster();
        }
        if !same_art || known != Some(reading.grid) {
            (self.tracker, self.history, self.lessons) = Default::default();
            self.layout = self.layout.wrapping_add(1);
        }
        self.roster.renumber(&mut reading);
        self.guide.examples.correct(frame, &mut reading);
        self.tracker.get_or_insert_with(|| Tracker::new(frame, reading.grid)).learn(frame, &reading.cells);
        Some(())
    }
}
