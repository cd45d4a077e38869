//! What the built-in networks run on. It is a kernel of our own, because an inference engine would not fit in a
//! game's build.

mod layer;
mod map;
mod weights;
mod word;

pub use layer::Layer;
pub use map::Map;
pub use weights::Weights;

/// The probability that goes with log odds.
pub fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
