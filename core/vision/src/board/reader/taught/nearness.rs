//! How near a cell is to an example, by its pixels and by the cell network's look of it.
//!
//! Costs are sums of logarithms, so that whichever sense finds a close copy decides, and one that finds none says
//! little. The weights were fitted on generated games.

use super::patch::Gap;

/// What noise alone leaves between twins, which a cost does not go below.
const WHOLE_NOISE: f32 = 20.0;
const CORE_NOISE: f32 = 10.0;
pub const LOOK_NOISE: f32 = 0.5;
/// The weight of the look beside the pixels. It counts less for a kind, as it is what merged the kinds that get taught.
const LOOK_WEIGHT: f32 = 0.6;
const KIND_LOOK_WEIGHT: f32 = 0.25;
/// What a guessed example's cost is let off, since it is only roughly right.
const GUESS_ALLOWANCE: f32 = 0.3;
/// The most gap in the core, and between looks, for a copy (12 levels) and for a twin (6 levels).
const COPY: (f32, f32) = (150.0, 3.0);
const TWIN: (f32, f32) = (40.0, 1.0);
/// The most gap over the whole cell on much the same ground: 17 levels.
const SAME_GROUND: f32 = 300.0;

#[derive(Debug, Clone, Copy)]
pub struct Nearness {
    pub gap: Gap,
    /// The squared distance between the two looks.
    pub look: f32,
    /// The example was [guessed](super::guesses), and not seen.
    pub guessed: bool,
}

impl Nearness {
    /// For telling what a cell holds.
    pub fn cost(&self) -> f32 {
        let pixels = ((self.gap.whole + WHOLE_NOISE) * (self.gap.core + CORE_NOISE)).ln() / 2.0;
        pixels + LOOK_WEIGHT * (self.look + LOOK_NOISE).ln() - if self.guessed { GUESS_ALLOWANCE } else { 0.0 }
    }

    /// For telling kinds apart, in which the ground must not count, and a faint difference must.
    pub fn kind_cost(&self) -> f32 {
        (self.gap.core + CORE_NOISE / 2.0).ln() + KIND_LOOK_WEIGHT * (self.look + LOOK_NOISE).ln()
    }

    /// The same sprite, neither dimmed nor covered.
    pub fn is_copy(&self) -> bool {
        self.gap.core < COPY.0 && self.look < COPY.1
    }

    /// A copy on much the same ground.
    pub fn is_repeat(&self) -> bool {
        self.is_copy() && self.gap.whole < SAME_GROUND
    }

    /// So close that it cannot be the same bonus or lock on another kind.
    pub fn is_twin(&self) -> bool {
        self.gap.core < TWIN.0 && self.look < TWIN.1
    }
}
