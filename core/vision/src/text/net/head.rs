//! The last layer, cut down to the characters that are wanted.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::FEATURES;
use super::map::Map;
use crate::cpu;
use crate::layers::{Dense, LANES, Rounded, Then};
use crate::text::Step;

/// Steps that are scored together. Their scores stay in the cache.
const STEPS: usize = 8;
/// Scores this far under a step's best add nothing to its sum that matters.
const NEGLIGIBLE: f32 = 10.0;
/// A step offers at most this many characters, of at least this probability.
const OPTIONS: usize = 6;
const UNLIKELY: f32 = 0.002;

/// One output of the published network that is kept.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Class {
    /// Its place among the network's outputs.
    pub index: usize,
    /// What it reads as. `None` is the gap between characters.
    pub character: Option<char>,
    /// What is taken off its score, for being rare in the language.
    pub handicap: f32,
}

/// Turns features into characters.
pub struct Head {
    dense: Dense,
    characters: Vec<Option<char>>,
}

impl Head {
    /// `weights` has a row for each of the [`FEATURES`], as long as `bias`.
    ///
    /// # Panics
    /// If a class is not one of the outputs.
    pub fn new(weights: &[f32], bias: &[f32], classes: &[Class]) -> Self {
        let mut kept: Vec<f32> = classes.iter().map(|class| bias[class.index] - class.handicap).collect();
        kept.resize(classes.len().next_multiple_of(LANES), f32::MIN);
        let weight =
            |input: usize, at: usize| classes.get(at).map_or(0.0, |class| weights[input * bias.len() + class.index]);
        let characters = classes.iter().map(|class| class.character).collect();
        Self { dense: Dense::new(FEATURES, &kept, true, weight), characters }
    }

    /// What may stand at each step.
    pub fn steps(&self, features: &[f32]) -> Vec<Step> {
        let (mut steps, mut scores, mut rounded) = (Vec::new(), Map::default(), Rounded::default());
        for features in features.chunks(STEPS * FEATURES) {
            let scores = scores.reshape(1, features.len() / FEATURES, self.dense.outputs);
            self.dense.apply(features, scores, Then::Store, &mut rounded);
            for scores in scores.chunks_exact(self.dense.outputs) {
                steps.push(dispatch!(cpu::level(), simd => self.step(simd, scores)));
            }
        }
        steps
    }

    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, scores: &[f32]) -> Step {
        let vectors = scores.as_chunks::<LANES>().0;
        let mut best = f32x16::splat(simd, f32::MIN);
        for scores in vectors {
            best = best.max(f32x16::from_slice(simd, scores));
        }
        let (best, mut step) = (best.reduce_max(), Step::new());
        for (scores, characters) in vectors.iter().zip(self.characters.chunks(LANES)) {
            if f32x16::from_slice(simd, scores).simd_gt(best - NEGLIGIBLE).any_true() {
                let near = characters.iter().zip(scores).filter(|(_, score)| **score > best - NEGLIGIBLE);
                step.extend(near.map(|(&character, score)| (character, (score - best).exp())));
            }
        }
        let sum: f32 = step.iter().map(|option| option.1).sum();
        step.iter_mut().for_each(|option| option.1 /= sum);
        step.retain(|option| option.1 >= UNLIKELY);
        step.sort_by(|a, b| b.1.total_cmp(&a.1));
        step.truncate(OPTIONS);
        step
    }
}
