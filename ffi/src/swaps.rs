//! The solver.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use tapsight::BoardReport;
use tapsight::board::Kind;
use tapsight::solver::{Goal, Rules, Shape, Solver, Swap, Target};

use crate::board::{ts_board, ts_place};
use crate::boundary::{self, Versioned, call, required};
use crate::frame::ts_point;
use crate::status::{Failure, Result, ts_status};

/// A 2x2 square of one kind is a match.
pub const TS_RULE_SQUARES: u32 = 1;
/// A bonus may be swapped with any movable neighbour, match or not.
pub const TS_RULE_BONUSES_ALWAYS_SWAP: u32 = 2;
/// A locked piece cannot move, but is part of a match of its kind.
pub const TS_RULE_LOCKED_PIECES_MATCH: u32 = 4;
/// An obstacle is hit by a match beside it.
pub const TS_RULE_MATCHES_HIT_OBSTACLES: u32 = 8;

/// A goal that counts hits on obstacles.
pub const TS_GOAL_OBSTACLES: i32 = -1;
/// A goal that counts hits on locks.
pub const TS_GOAL_LOCKS: i32 = -2;

/// Something that the level asks for.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_goal {
    /// A kind, or one of `TS_GOAL_*`.
    pub target: i32,
    /// How many more count.
    pub remaining: u32,
}

/// A game's rules and a level's goals. With none, only a line of three or more makes a swap legal.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_rules {
    /// `sizeof(ts_rules)`.
    pub struct_size: u32,
    /// Any of `TS_RULE_*`, joined with `|`.
    pub flags: u32,
    /// What to rank swaps by, after certainty.
    pub goals: *const ts_goal,
    /// How many `goals` there are.
    pub goal_count: usize,
}

// SAFETY: `repr(C)`, its size comes first, and all of its fields may be zero.
unsafe impl Versioned for ts_rules {}

/// The shape of a match.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ts_shape {
    /// No match: the swap is legal because it moves a bonus.
    TS_SHAPE_BONUS = 0,
    /// A line of three.
    TS_SHAPE_THREE = 1,
    /// A 2x2 square.
    TS_SHAPE_SQUARE = 2,
    /// A line of four.
    TS_SHAPE_FOUR = 3,
    /// Two lines that share an end.
    TS_SHAPE_L = 4,
    /// Two lines that meet elsewhere.
    TS_SHAPE_T = 5,
    /// A line of five or more.
    TS_SHAPE_FIVE = 6,
}

/// One legal swap.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_swap {
    /// The piece to drag.
    pub from: ts_place,
    /// Where to drag it.
    pub to: ts_place,
    /// The centre of `from` in the frame.
    pub start: ts_point,
    /// The centre of `to` in the frame.
    pub end: ts_point,
    /// The best shape that it makes.
    pub shape: ts_shape,
    /// How many cells the swap itself clears. `ts_board_json` lists them.
    pub cleared: u32,
    /// How many more are matched as pieces fall, whatever the refills are.
    pub cascade: u32,
    /// Progress toward the goals.
    pub gain: u32,
    /// How many obstacles and locks are hit.
    pub obstacles: u32,
    /// The lowest confidence among its cells.
    pub certainty: f32,
}

impl From<&Swap> for ts_swap {
    fn from(swap: &Swap) -> Self {
        let &Swap { cascade, gain, obstacles, certainty, .. } = swap;
        let shape = match swap.shape {
            Shape::Bonus => ts_shape::TS_SHAPE_BONUS,
            Shape::Three => ts_shape::TS_SHAPE_THREE,
            Shape::Square => ts_shape::TS_SHAPE_SQUARE,
            Shape::Four => ts_shape::TS_SHAPE_FOUR,
            Shape::L => ts_shape::TS_SHAPE_L,
            Shape::T => ts_shape::TS_SHAPE_T,
            Shape::Five => ts_shape::TS_SHAPE_FIVE,
        };
        let (from, to, start, end) = (swap.from.into(), swap.to.into(), swap.start.into(), swap.end.into());
        Self { from, to, start, end, shape, cleared: swap.cleared.len() as u32, cascade, gain, obstacles, certainty }
    }
}

impl ts_goal {
    fn checked(&self) -> Result<Goal> {
        let target = match (self.target, Kind::try_from(self.target)) {
            (_, Ok(kind)) => Target::Kind(kind),
            (TS_GOAL_OBSTACLES, _) => Target::Obstacles,
            (TS_GOAL_LOCKS, _) => Target::Locks,
            (other, _) => {
                return Err(Failure::argument(format!("a goal's target is {other}, not a kind or TS_GOAL_*")));
            }
        };
        Ok(Goal { target, remaining: self.remaining })
    }
}

/// The solver and the goals that C asked for. The pointer, and those in its struct, are null or valid.
pub(crate) unsafe fn solver_for(rules: *const ts_rules) -> Result<(Solver, Vec<Goal>)> {
    if rules.is_null() {
        return Ok(Default::default());
    }
    // SAFETY: this function's own contract.
    let ts_rules { flags, goals, goal_count, .. } = unsafe { boundary::read(rules, "rules") }?;
    // SAFETY: as above.
    let goals = unsafe { boundary::array(goals, goal_count, "goals") }?;
    if flags >= 2 * TS_RULE_MATCHES_HIT_OBSTACLES {
        return Err(Failure::argument(format!("rules->flags is {flags:#x}, which has a bit that is no TS_RULE_*")));
    }
    let rules = Rules {
        squares: flags & TS_RULE_SQUARES != 0,
        bonuses_always_swap: flags & TS_RULE_BONUSES_ALWAYS_SWAP != 0,
        locked_pieces_match: flags & TS_RULE_LOCKED_PIECES_MATCH != 0,
        matches_hit_obstacles: flags & TS_RULE_MATCHES_HIT_OBSTACLES != 0,
    };
    Ok((Solver::new(rules), goals.iter().map(ts_goal::checked).collect::<Result<_>>()?))
}

/// Writes the best `capacity` legal swaps to `swaps`, best first. `total` gets how many there are in all, which may be
/// more. `rules` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_board_swaps(
    board: Option<&ts_board>,
    rules: *const ts_rules,
    swaps: *mut ts_swap,
    capacity: usize,
    total: Option<&mut MaybeUninit<usize>>,
) -> ts_status {
    call(|| {
        let total = required(total, "total")?.write(0);
        // SAFETY: the header's contract.
        let (mut solver, goals) = unsafe { solver_for(rules) }?;
        let found = solver.solve(&required(board, "board")?.board, &goals);
        // SAFETY: the header's contract.
        unsafe { boundary::fill(swaps, capacity, "swaps", found.iter().map(ts_swap::from)) }?;
        *total = found.len();
        Ok(())
    })
}

/// The board and all of its swaps, as `tapsight board --json` prints them. `rules` may be null. Free the result with
/// `ts_string_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_board_json(
    board: Option<&ts_board>,
    rules: *const ts_rules,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> ts_status {
    boundary::make_string(out, || {
        let board = &required(board, "board")?.board;
        // SAFETY: the header's contract.
        let (mut solver, goals) = unsafe { solver_for(rules) }?;
        Ok(BoardReport { board: Some(board), swaps: solver.solve(board, &goals) }.to_json())
    })
}
