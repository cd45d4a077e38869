//! What a game allows and what a level asks for, as data.

use serde::{Deserialize, Serialize};

use crate::board::Kind;

/// How a game departs from plain match-3. The default is the rule that every such game shares:
/// a swap is legal when it makes a line of three or more.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// A 2x2 square of one kind is a match.
    pub squares: bool,
    /// A bonus may be swapped with any movable neighbour, match or not.
    pub bonuses_always_swap: bool,
    /// A locked piece cannot move, but is part of a match of its kind, which hits its lock.
    pub locked_pieces_match: bool,
    /// An obstacle is hit by a match in a cell beside it.
    pub matches_hit_obstacles: bool,
}

/// Something that the level asks for, and how much of it is still wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Goal {
    /// What counts.
    pub target: Target,
    /// How many more count. A swap gains nothing by going past this.
    pub remaining: u32,
}

/// What a [`Goal`] counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// Matched pieces of this kind.
    Kind(Kind),
    /// Hits on obstacles, under [`Rules::matches_hit_obstacles`].
    Obstacles,
    /// Hits on locks, under [`Rules::locked_pieces_match`].
    Locks,
}
