//! Turns a seed into a level.

use fastrand::Rng;
use tapsight_vision::board::Kind;
use tapsight_vision::solver::{Goal, Target};

use super::grid::{Grid, Power, Tile};
use super::{Level, Progress};

/// `o` is a piece, `r` a roped one, `b` a bonus, `1` and `2` crates that take so many hits, and `.` a hole.
const PLANS: [&str; 7] = [
    ".ooooooo. ooooooooo oorooboro ooooooooo oooo2oooo ooboooooo 1ooroooo1 .11ooo11.",
    "oooooooo oooooooo oooooooo oooooooo oooooooo oooooooo oooooooo oooooooo",
    "..ooooo.. .ooooooo. ooooooooo oooo1oooo ooo1.1ooo oooo1oooo ooooooboo .ooooooo. ..ooooo..",
    "ooooooo ooooooo oroooro ooobooo ooooooo oroooro ooooooo 1ooooo1 2112112",
    ".ooo.ooo. ooooooooo ooooooooo ooroooroo ooooboooo .ooooooo. ..ooroo.. ...ooo...",
    "oooooooo o1oooo1o oooooooo ooorrooo oobooooo o2oooo2o oooooooo oo1oo1oo",
    "ooooooooo ooooooooo .oooooob. .oo121oo. ooooooooo ooooooooo rooo.ooor",
];

/// How many pieces of each goal's kind are wanted, by how many kinds there are. Fewer kinds cascade
/// more. Each takes a player with no eye for goals about 20 moves.
const WANTED: [(Kind, u32); 2] = [(5, 44), (6, 23)];
/// Such a player's unluckiest games take over twice the usual number of moves.
const MOVE_LIMIT: u32 = 60;
/// One crate in this many must be broken. The last ones take aim, which that player lacks.
const CRATES_PER_GOAL: u32 = 3;

impl Level {
    pub fn new(seed: u64, move_limit: Option<u32>) -> Self {
        let mut rng = Rng::with_seed(seed);
        let plan = PLANS[(seed % PLANS.len() as u64) as usize];
        let (kinds, wanted) = WANTED[usize::from(rng.bool())];
        let tiles: Vec<Tile> = plan.chars().filter(|&mark| mark != ' ').map(|mark| tile(mark, &mut rng)).collect();
        let rows = plan.split(' ').count();
        let crates = tiles.iter().filter(|tile| matches!(tile, Tile::Crate(_))).count() as u32;

        let first = rng.u8(..kinds);
        let second = (first + rng.u8(1..kinds)) % kinds;
        let goals = [
            (Target::Kind(first), wanted),
            (Target::Kind(second), wanted),
            (Target::Obstacles, crates / CRATES_PER_GOAL),
        ];
        let goals = goals.into_iter().filter(|goal| goal.1 > 0).map(|(target, remaining)| Goal { target, remaining });
        let progress = Progress { goals: goals.collect(), moves_left: move_limit.unwrap_or(MOVE_LIMIT), score: 0 };
        let grid = Grid { rows, cols: tiles.len() / rows, tiles };
        let mut level = Self { grid, progress, kinds, rng, shuffles: 0 };
        level.deal(|tile| tile.kind().is_some());
        level
    }

    /// Gives the chosen tiles new kinds, so that no line stands and there is a move.
    pub(super) fn deal(&mut self, chosen: impl Fn(Tile) -> bool) {
        let mut stale: Vec<_> = self.grid.places().collect();
        loop {
            for place in stale {
                let (tile, kind) = (&mut self.grid[place], self.rng.u8(..self.kinds));
                if let (true, Tile::Piece(old) | Tile::Bonus(old, _) | Tile::Roped(old)) = (chosen(*tile), tile) {
                    *old = kind;
                }
            }
            stale = self.grid.lines().concat();
            if stale.is_empty() {
                if self.grid.plain_move().is_some() {
                    return;
                }
                stale = self.grid.places().collect();
            }
        }
    }
}

/// Kinds are dealt later.
fn tile(mark: char, rng: &mut Rng) -> Tile {
    match mark {
        '.' => Tile::Hole,
        '1' => Tile::Crate(1),
        '2' => Tile::Crate(2),
        'r' => Tile::Roped(0),
        'b' => Tile::Bonus(0, [Power::Row, Power::Column, Power::Bomb][usize::from(rng.u8(..3))]),
        _ => Tile::Piece(0),
    }
}
