//! Every legal swap of a board, ranked. It needs no pixels.
//!
//! ```
//! use tapsight_vision::{Board, Place};
//!
//! let board: Board = "AABA/CDCD".parse()?;
//! let swaps = board.swaps();
//! assert_eq!((swaps[0].from, swaps[0].to), (Place::new(0, 3), Place::new(0, 2)));
//! # Ok::<(), tapsight_vision::Error>(())
//! ```

mod cascade;
mod grid;
mod rules;
mod swap;

pub use rules::{Goal, Rules, Target};
pub use swap::{Cleared, Shape, Swap};

use crate::board::{Board, Place};
use cascade::Cascade;
use grid::{Grid, Key, Role};
use swap::Matches;

/// Flags for the ways in which a cell's piece can move into a match.
const DOWN: Key = 1;
const UP: Key = 2;
const RIGHT: Key = 4;
const LEFT: Key = 8;

impl Board {
    /// Every swap that makes a line of three or more, best first. [`Solver`] takes rules and goals.
    pub fn swaps(&self) -> Vec<Swap> {
        let mut solver = Solver::default();
        solver.solve(self, &[]);
        solver.ranked
    }
}

/// Lists swaps under one game's rules. It keeps its memory, so that a later solve allocates only
/// for a larger board or a longer list.
#[derive(Debug, Default, Clone)]
pub struct Solver {
    /// The rules of the next solve.
    pub rules: Rules,
    grid: Grid,
    cascade: Cascade,
    moves: Vec<Key>,
    ranked: Vec<Swap>,
}

impl Solver {
    /// A solver for a game with these rules.
    pub fn new(rules: Rules) -> Self {
        Self { rules, ..Self::default() }
    }

    /// Every legal swap, once each, ranked by certainty, then gain toward `goals`, obstacles hit and size.
    pub fn solve(&mut self, board: &Board, goals: &[Goal]) -> &[Swap] {
        self.grid.load(board, self.rules);
        self.cascade.load(&self.grid, board.cols);
        self.flag_moves();
        self.ranked.clear();
        self.ranked.reserve(board.rows * board.cols / 2);
        for col in 0..board.cols {
            for row in 0..board.rows {
                let place = Place { row, col };
                let at = self.grid.index(place);
                if self.moves[at] & DOWN | self.moves[at + 1] & UP != 0 {
                    self.try_swap(board, goals, place, Place::new(row + 1, col));
                }
                if self.moves[at] & RIGHT | self.moves[at + self.grid.stride] & LEFT != 0 {
                    self.try_swap(board, goals, place, Place::new(row, col + 1));
                }
            }
        }
        self.ranked.sort_unstable_by_key(Swap::rank);
        &self.ranked
    }

    fn flag_moves(&mut self) {
        let always = |role: &Role| self.rules.bonuses_always_swap && *role == Role::Bonus;
        self.moves.clear();
        self.moves.extend(self.grid.roles.iter().map(|role| Key::from(always(role)) * (DOWN | UP | RIGHT | LEFT)));
        let stride = self.grid.stride as isize;
        for (flag, step, side) in [(DOWN, 1, stride), (UP, -1, stride), (RIGHT, stride, 1), (LEFT, -stride, 1)] {
            self.grid.flag_moves(step, side, self.rules.squares, flag, &mut self.moves);
        }
    }

    /// Lists the swap of a flagged pair, provided that both cells can move.
    fn try_swap(&mut self, board: &Board, goals: &[Goal], a: Place, b: Place) {
        let (at_a, at_b) = (self.grid.index(a), self.grid.index(b));
        if !(self.grid.roles[at_a].moves() && self.grid.roles[at_b].moves()) {
            return;
        }
        // Exchanging two of a kind changes nothing, so any match through them stood already.
        let differ = self.grid.keys[at_a] != self.grid.keys[at_b];
        self.cascade.begin(a, b);
        let ends = [(a, at_a), (b, at_b)].map(|(place, at)| {
            let grid = &self.cascade.grid;
            let fires = self.rules.bonuses_always_swap && grid.roles[at] == Role::Bonus;
            let matches = grid.matches(at, self.rules.squares).filter(|_| differ);
            matches.or(fires.then(Matches::default)).map(|matches| (place, matches))
        });
        for (place, matches) in ends.into_iter().flatten() {
            self.cascade.clear(place, matches);
        }
        let involved = self.cascade.wave().iter().chain([&a, &b]);
        let certainty = involved.map(|&place| board[place].confidence).fold(1.0, f32::min);
        let effect = self.cascade.finish(&self.grid, self.rules, goals);
        let [shape_a, shape_b] = ends.map(|end| end.map(|(_, matches)| matches.shape()));
        let (from, to) = if shape_a > shape_b { (b, a) } else { (a, b) };
        self.ranked.push(Swap {
            from,
            to,
            start: board.center(from),
            end: board.center(to),
            shape: shape_a.max(shape_b).unwrap_or(Shape::Bonus),
            cleared: Cleared { ends, len: effect.cleared },
            cascade: effect.cascade,
            gain: effect.gain,
            obstacles: effect.obstacles,
            certainty,
        });
    }
}
