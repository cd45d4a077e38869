//! From what the cell network saw to cells with kinds and confidences.

use super::eye::Eye;
use super::grid::Grid;
use super::kinds::{self, Group};
use super::mosaic::Mosaic;
use super::net::{Embedding, Odds, Sight, probability};
use super::taught::{Advice, Naming, Taught, by_kind};
use super::{deal, opinion};
use crate::board::{Kind, SURE};
use crate::{Cell, Content, Frame, Place};

/// The least rows and columns.
pub const MIN_SIDE: usize = 4;
/// The log odds by which a piece must be nearer to its own kind than to any other, or it is given none.
const CLEAR_KIND: f32 = 1.0;
/// A mere likeness to a piece must not get an obstacle swapped, so a piece with no twin has to be this probable.
const LONE_PIECE: f32 = 0.8;
/// A strange bonus may be another kind's, so one takes the kind that it resembles only from this confidence.
const PLAIN_BONUS: f32 = 0.85;

/// One look at a grid.
#[derive(Debug)]
pub struct Reading {
    pub grid: Grid,
    pub cells: Vec<Cell>,
    /// For each cell, an embedding that compares from frame to frame.
    pub looks: Vec<Embedding>,
    /// For each cell, what taught boards said.
    pub advice: Vec<Advice>,
    /// The lasting numbers of the first kinds, which were taught.
    pub named: Vec<Kind>,
    /// The probability that this is a match-3 board.
    pub belief: f32,
}

impl Reading {
    /// One look at `board` and the ring around it.
    pub fn of(eye: &mut Eye, frame: &Frame<'_>, board: Grid, taught: &Taught) -> Self {
        let grid = board.ringed();
        let sights = opinion::form(eye, frame, &grid, taught);
        Self::new(grid, &sights, &eye.mosaic(&grid))
    }

    pub fn new(grid: Grid, sights: &[Sight], mosaic: &Mosaic<'_>) -> Self {
        let mut cells: Vec<Cell> = sights.iter().map(|sight| likeliest(&sight.odds)).collect();
        let advice: Vec<Advice> = sights.iter().map(|sight| sight.advice).collect();
        let taught = by_kind(advice.iter().map(|advice| advice.naming.kind()));
        let named: Vec<Kind> = taught.keys().copied().collect();
        let mut groups: Vec<Group> = taught.into_values().map(|members| Group::new(sights, members)).collect();
        let has_kind = |&index: &usize| {
            cells[index].movable() && sights[index].odds.special < 0.5 && advice[index].naming == Naming::New
        };
        groups.extend(kinds::group(mosaic, sights, (0..cells.len()).filter(has_kind)));
        give_kinds(&mut cells, sights, &groups);
        for (cell, sight) in cells.iter_mut().zip(sights).filter(|(_, sight)| sight.advice.naming != Naming::New) {
            let kind = named.iter().position(|&kind| sight.advice.naming == Naming::Named(kind));
            *cell = Cell { kind: kind.map(|kind| kind as Kind), ..likeliest(&sight.odds) };
        }
        drop_strays(&grid, &mut cells);

        let belief = deal::belief(mosaic, sights, &cells, &groups);
        Self { grid, cells, looks: sights.iter().map(|sight| sight.look).collect(), advice, named, belief }
    }

    /// The places that surely belong to the board.
    pub fn occupied(&self) -> impl Iterator<Item = Place> {
        self.grid.places().zip(&self.cells).filter(|(_, cell)| is_occupied(cell)).map(|(place, _)| place)
    }

    /// The part of the grid that is the board, if it is large enough for one.
    pub fn board(&self) -> Option<Grid> {
        self.grid.around(self.occupied()).filter(|board| board.rows.min(board.cols) >= MIN_SIDE)
    }

    /// The same reading on `board`, another part of the lattice. Cells that were not looked at are holes.
    pub fn on(&self, board: Grid) -> Self {
        let index = |place: Place| self.grid.place_at(board.lattice.center(place)).map(|place| self.grid.index(place));
        let seen = |place| index(place).map(|at| (self.cells[at], self.looks[at], self.advice[at])).unwrap_or_default();
        let (cells, looks, advice) = board.places().map(seen).collect();
        Self { grid: board, cells, looks, advice, named: self.named.clone(), ..*self }
    }

    /// The lasting number of a cell's kind, if it was taught. It holds until the reading is renumbered.
    pub fn taught_kind(&self, cell: &Cell) -> Option<Kind> {
        self.named.get(usize::from(cell.kind?)).copied()
    }

    /// How many of the things that stand on it are copies of taught ones.
    pub fn copies(&self) -> usize {
        self.cells.iter().zip(&self.advice).filter(|(cell, advice)| is_occupied(cell) && advice.copy).count()
    }

    /// Whether over a third are. The rest may be on other grounds, or be scenery that passes for obstacles.
    pub fn is_as_taught(&self) -> bool {
        3 * self.copies() > self.occupied().count()
    }
}

fn is_occupied(cell: &Cell) -> bool {
    cell.sure() && !matches!(cell.content, Content::Hole | Content::Unknown)
}

/// A thing that has neither a neighbour nor a twin is part of the scenery.
fn drop_strays(grid: &Grid, cells: &mut [Cell]) {
    for place in grid.places() {
        let own = cells[grid.index(place)];
        let company = |(other, cell): (Place, &Cell)| {
            other != place && is_occupied(cell) && (other.touches(place) || own.kind.is_some() && cell.kind == own.kind)
        };
        if is_occupied(&own) && !grid.places().zip(cells.iter()).any(company) {
            cells[grid.index(place)] = Cell { confidence: 1.0 - own.confidence, ..Cell::HOLE };
        }
    }
}

fn likeliest(odds: &Odds) -> Cell {
    match odds.likeliest() {
        (Content::Unknown, _) => Cell::UNKNOWN,
        (content, confidence) => Cell { content, kind: None, confidence: confidence.min(1.0) },
    }
}

fn give_kinds(cells: &mut [Cell], sights: &[Sight], groups: &[Group]) {
    let kinds = || (0..=Kind::MAX).zip(groups);
    for (kind, group) in kinds() {
        for &index in &group.members {
            let affinity = |group: &Group| sights[index].kind.affinity(&group.kind);
            let rivals = kinds().filter(|(other, rival)| *other != kind && rival.members.len() > 1);
            let lead = affinity(group) - rivals.map(|(_, rival)| affinity(rival)).fold(f32::MIN, f32::max);
            let cell = &mut cells[index];
            if group.members.len() == 1 {
                cell.kind = (cell.content == Content::Piece).then_some(kind);
            } else if cell.content == Content::Bonus && cell.confidence < PLAIN_BONUS {
                cell.kind = None;
            } else if lead >= CLEAR_KIND {
                cell.kind = Some(kind);
                cell.confidence = cell.confidence.min(probability(lead));
            } else {
                cell.content = Content::Piece;
            }
        }
    }
    for (cell, sight) in cells.iter_mut().zip(sights) {
        let has_twin = cell.kind.is_some_and(|kind| groups[usize::from(kind)].members.len() > 1);
        if cell.movable() && !has_twin && cell.confidence < LONE_PIECE {
            cell.confidence *= SURE / LONE_PIECE;
        }
        if cell.content == Content::Locked {
            let nearest = kinds()
                .map(|(kind, group)| (kind, sight.kind.affinity(&group.kind)))
                .max_by(|a, b| a.1.total_cmp(&b.1));
            cell.kind = nearest.filter(|(_, affinity)| *affinity >= CLEAR_KIND).map(|(kind, _)| kind);
        }
    }
}
