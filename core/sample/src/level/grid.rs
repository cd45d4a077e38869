//! What stands on the board, and which of it lines up.
//!
//! None of this uses tapsight's solver, so the game's count of illegal swaps is a check on it.

use std::ops::{Index, IndexMut};

use tapsight_vision::Place;
use tapsight_vision::board::Kind;

/// What a bonus blasts when it is matched.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Power {
    Row,
    Column,
    /// The eight cells around it.
    Bomb,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tile {
    Hole,
    /// Cleared, and about to be refilled.
    Empty,
    Piece(Kind),
    Bonus(Kind, Power),
    /// Swaps with anything that moves, and clears that kind.
    Star,
    /// Matches but cannot move. A match frees it.
    Roped(Kind),
    /// Breaks after this many hits.
    Crate(u8),
}

impl Tile {
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Piece(kind) | Self::Bonus(kind, _) | Self::Roped(kind) => Some(kind),
            _ => None,
        }
    }

    pub fn moves(self) -> bool {
        matches!(self, Self::Piece(_) | Self::Bonus(..) | Self::Star)
    }
}

#[derive(Debug, Clone)]
pub struct Grid {
    pub rows: usize,
    pub cols: usize,
    pub tiles: Vec<Tile>,
}

impl Grid {
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        let cols = self.cols;
        (0..self.tiles.len()).map(move |at| Place::new(at / cols, at % cols))
    }

    /// The place so many rows and columns away, if the board reaches there.
    pub fn step(&self, from: Place, rows: isize, cols: isize) -> Option<Place> {
        let place = Place::new(from.row.checked_add_signed(rows)?, from.col.checked_add_signed(cols)?);
        (place.row < self.rows && place.col < self.cols).then_some(place)
    }

    pub fn exchange(&mut self, a: Place, b: Place) {
        (self[a], self[b]) = (self[b], self[a]);
    }

    /// Every whole run of three or more of a kind.
    pub fn lines(&self) -> Vec<Vec<Place>> {
        let across = (0..self.rows).map(|row| (0..self.cols).map(|col| Place { row, col }).collect::<Vec<_>>());
        let down = (0..self.cols).map(|col| (0..self.rows).map(|row| Place { row, col }).collect());
        let mut lines = Vec::new();
        for lane in across.chain(down) {
            let runs = lane.chunk_by(|&a, &b| self[a].kind().is_some() && self[a].kind() == self[b].kind());
            lines.extend(runs.filter(|run| run.len() >= 3).map(<[Place]>::to_vec));
        }
        lines
    }

    /// A swap that lines up three loose pieces. Only these keep a board from being shuffled, so a
    /// player who knows nothing of ropes and stars is never stuck.
    pub fn plain_move(&self) -> Option<(Place, Place)> {
        let mut loose = self.clone();
        loose
            .tiles
            .iter_mut()
            .filter(|tile| tile.kind().is_none() || !tile.moves())
            .for_each(|tile| *tile = Tile::Hole);
        let mut pairs = self.places().flat_map(|a| [(0, 1), (1, 0)].map(|(rows, cols)| (a, self.step(a, rows, cols))));
        pairs.find_map(|(a, b)| {
            let b = b.filter(|&b| loose[a].moves() && loose[b].moves())?;
            loose.exchange(a, b);
            let lined_up = !loose.lines().is_empty();
            loose.exchange(a, b);
            lined_up.then_some((a, b))
        })
    }
}

impl Index<Place> for Grid {
    type Output = Tile;

    fn index(&self, place: Place) -> &Tile {
        &self.tiles[place.row * self.cols + place.col]
    }
}

impl IndexMut<Place> for Grid {
    fn index_mut(&mut self, place: Place) -> &mut Tile {
        &mut self.tiles[place.row * self.cols + place.col]
    }
}
