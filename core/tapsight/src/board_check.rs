//! A game's own board against its picture, which finds rendering bugs.

use std::fmt;

use serde::Serialize;

use crate::board::Kind;
use crate::error::bad_input;
use crate::{Board, BoardReader, Cell, Content, Frame, Hints, Place, Result};

/// In how many frames in a row a cell must disagree. A sparkle or a hint is gone from at least one of them.
const FRAMES: usize = 3;
/// Where more than one cell in this many disagrees, the board is covered or dimmed. A whole kind is fewer.
const COVERED_SHARE: usize = 3;

/// A cell whose picture is not what the game says.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Disagreement {
    /// Which.
    pub place: Place,
    /// What the game says.
    pub told: Cell,
    /// What is drawn, in the game's kinds. A piece has none where it looks like no kind of the game.
    pub seen: Cell,
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = |cell: Cell| match cell.kind {
            Some(kind) => format!("{} of kind {kind}", cell.content.name()),
            None if cell.content == Content::Piece => "piece of no kind on the board".into(),
            None => cell.content.name().into(),
        };
        write!(f, "board cell {} is drawn as: {}; the game says: {}", self.place, words(self.seen), words(self.told))
    }
}

/// Each cell of a game's `board` that `frame` surely shows as something else, row after row.
///
/// It needs no pictures of the pieces: each kind is taken to look as most of its pieces do.
pub fn check_board(frame: &Frame<'_>, board: &Board) -> Result<Vec<Disagreement>> {
    frame.crop(board.bounds())?;
    let unseen = || bad_input(format!("the frame shows no board at {}", board.bounds()));
    let mut reader = BoardReader::with_hints(hints(board))?;
    Ok(compare(board, reader.read(frame).ok_or_else(unseen)?))
}

fn hints(board: &Board) -> Hints {
    Hints { region: Some(board.bounds()), size: Some((board.rows, board.cols)), ..Hints::default() }
}

fn compare(told: &Board, seen: &Board) -> Vec<Disagreement> {
    let seen_at = |place| seen.place_at(told.center(place)).map_or(Cell::UNKNOWN, |there| seen[there]);
    let cells: Vec<_> =
        told.places().map(|place| Disagreement { place, told: told[place], seen: seen_at(place) }).collect();
    let sure = || cells.iter().filter(|cell| cell.told.sure() && cell.seen.sure());
    let plain = sure().filter(|cell| cell.told.content == Content::Piece && cell.seen.content == Content::Piece);
    let meanings = pair_up(plain.filter_map(|cell| cell.seen.kind.zip(cell.told.kind)).collect());
    let translated = sure().map(|&cell| {
        let kind = meanings.iter().find(|(look, _)| Some(*look) == cell.seen.kind).map(|&(_, kind)| kind);
        Disagreement { seen: Cell { kind, ..cell.seen }, ..cell }
    });
    translated.filter(|cell| conflict(cell.told, cell.seen)).collect()
}

/// Gives each look at most one kind and each kind at most one look, the commonest pairs first.
pub(crate) fn pair_up(mut pairs: Vec<(Kind, Kind)>) -> Vec<(Kind, Kind)> {
    pairs.sort_unstable();
    let mut runs: Vec<_> = pairs.chunk_by(PartialEq::eq).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    let mut paired: Vec<(Kind, Kind)> = Vec::new();
    for (look, kind) in runs.into_iter().map(|run| run[0]) {
        if paired.iter().all(|other| other.0 != look && other.1 != kind) {
            paired.push((look, kind));
        }
    }
    paired
}

/// Games draw bonuses, locks and obstacles in too many ways to tell them apart for certain, so those count only where
/// nothing is drawn, or a piece of another of the game's kinds.
fn conflict(told: Cell, seen: Cell) -> bool {
    match (told.content, seen.content) {
        (Content::Unknown, _) | (_, Content::Unknown) | (Content::Hole | Content::Obstacle, Content::Hole) => false,
        (_, Content::Hole) | (Content::Piece, Content::Obstacle) => true,
        (Content::Piece, Content::Piece) => told.kind.is_some() && told.kind != seen.kind,
        (Content::Hole | Content::Obstacle, Content::Piece) => seen.kind.is_some(),
        _ => told.kind.zip(seen.kind).is_some_and(|(told, seen)| told != seen),
    }
}

/// Checks frame after frame, and reports each lasting disagreement once.
#[derive(Default)]
pub(crate) struct BoardWatch {
    reader: Option<BoardReader>,
    board: Board,
    /// The cells that have disagreed in each of the last frames, with how many those were.
    suspects: Vec<(Disagreement, usize)>,
    reported: Vec<Place>,
}

impl BoardWatch {
    /// `board` is the game's, where it has one at rest.
    pub fn see(&mut self, frame: &Frame<'_>, board: Option<&Board>) -> Vec<Disagreement> {
        let earlier = std::mem::take(&mut self.suspects);
        let Some(board) = board else { return Vec::new() };
        if (board.lattice, board.rows, board.cols) != (self.board.lattice, self.board.rows, self.board.cols) {
            (self.reader, self.reported) = (BoardReader::with_hints(hints(board)).ok(), Vec::new());
        }
        self.reported.retain(|&place| board.get(place) == self.board.get(place));
        self.board.clone_from(board);
        let Some(seen) = self.reader.as_mut().and_then(|reader| reader.read(frame)) else { return Vec::new() };
        let cells = compare(board, seen);
        if cells.len() * COVERED_SHARE > board.cells.len() {
            return Vec::new();
        }
        let lasted = |cell: &Disagreement| {
            let same = earlier.iter().find(|(old, _)| (old.place, old.told) == (cell.place, cell.told));
            same.map_or(1, |(_, frames)| frames + 1)
        };
        self.suspects = cells.iter().map(|cell| (*cell, lasted(cell))).collect();
        let lasting = self.suspects.iter().filter(|(_, frames)| *frames >= FRAMES).map(|&(cell, _)| cell);
        let news: Vec<_> = lasting.filter(|cell| !self.reported.contains(&cell.place)).collect();
        self.reported.extend(news.iter().map(|cell| cell.place));
        news
    }
}
