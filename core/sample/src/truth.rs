//! What the game knows, for tests.

use std::time::Duration;

use tapsight_protocol::Outcome;
use tapsight_vision::solver::Goal;
use tapsight_vision::{Board, Cell, Content};

use crate::level::Tile;
use crate::play::Play;

/// The game's own account of itself. It is for tests to check a player with, never for the player.
#[derive(Debug, Clone, PartialEq)]
pub struct Truth {
    /// The board, with its lattice on the screen. During an animation, it is the board that will come to rest.
    pub board: Board,
    /// Whether the screen shows that board. Sparkles and the hint do not count as movement.
    pub settled: bool,
    /// Swaps that the rules allowed.
    pub accepted_swaps: u32,
    /// Swaps that made no match, or tried to move what cannot move. They cost no move.
    pub illegal_swaps: u32,
    /// Gestures that did nothing: off the board, during an animation, after the end, or refused under `taps_only`.
    pub ignored_inputs: u32,
    /// How often the pieces were dealt again for want of a move.
    pub shuffles: u32,
    /// Moves until the level is lost.
    pub moves_left: u32,
    /// What is still wanted. `Obstacles` counts broken crates.
    pub goals: Vec<Goal>,
    /// Points so far.
    pub score: u32,
    /// How the level ended, once the screen says so.
    pub outcome: Option<Outcome>,
}

impl Truth {
    pub(crate) fn of(play: &Play, now: Duration) -> Self {
        let (grid, progress) = (&play.level.grid, &play.level.progress);
        let cells = grid.tiles.iter().map(|&tile| Cell::new(content(tile), tile.kind())).collect();
        Self {
            board: Board { lattice: play.layout.lattice, rows: grid.rows, cols: grid.cols, cells, names: Vec::new() },
            settled: now >= play.rests_at,
            accepted_swaps: play.counts.accepted,
            illegal_swaps: play.counts.illegal,
            ignored_inputs: play.counts.ignored,
            shuffles: play.level.shuffles,
            moves_left: progress.moves_left,
            goals: progress.goals.clone(),
            score: progress.score,
            outcome: play.outcome(now),
        }
    }
}

fn content(tile: Tile) -> Content {
    match tile {
        Tile::Hole | Tile::Empty => Content::Hole,
        Tile::Piece(_) => Content::Piece,
        Tile::Bonus(..) | Tile::Star => Content::Bonus,
        Tile::Roped(_) => Content::Locked,
        Tile::Crate(_) => Content::Obstacle,
    }
}
