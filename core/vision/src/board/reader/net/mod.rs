//! The two small networks that do the seeing. `training/networks.py` defines the same layers and fits their weights.
//!
//! They run on a kernel of our own, because an inference engine would not fit in a game's build.

mod cells;
mod finder;
mod layer;
mod map;
mod relation;

pub use cells::{CELL_SIDE, CellMaps, Embedding, Odds, Sight, see_cells};
pub use finder::{FinderMaps, STRIDE, Vote, find};
pub use map::Map;

/// The probability that goes with log odds.
pub fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
