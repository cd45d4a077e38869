//! DINOv2-small on a kernel of our own, given its weights.
//!
//! An engine rounds a whole tensor to 8 bits with one scale, and holds the weights again for each size or caller.
//! Here each token has its own scale, any size is free, and all threads share one copy.

use super::PATCH;
pub use crate::layers::bytes_a_step;
use crate::layers::{Dense, LANES, Norm, Rounded, Then, attend};
use crate::threads;

/// How many layers it has.
pub const LAYERS: usize = 12;
/// The length of a token's vector.
pub const WIDTH: usize = 384;
/// The part of it that one head of attention takes.
pub const HEAD: usize = 64;
/// The numbers that a patch comes as.
pub const PATCH_VALUES: usize = 3 * PATCH * PATCH;
/// What keeps a norm from dividing by zero.
pub const EPSILON: f32 = 1e-6;
/// Tokens that go through a layer together. What they make on the way still fits a core's own cache.
const MOST_TOGETHER: usize = 7 * LANES;

/// The weights of a linear layer, or with one input those of a norm.
pub struct Linear {
    /// A row of inputs for each output.
    pub weights: Vec<f32>,
    /// One for each output.
    pub bias: Vec<f32>,
}

impl Linear {
    /// The length of a row.
    pub fn inputs(&self) -> usize {
        self.weights.len() / self.bias.len()
    }

    fn dense(&self, int8: bool) -> Dense {
        let inputs = self.inputs();
        Dense::new(inputs, &self.bias, int8, |input, output| self.weights[output * inputs + input])
    }

    fn norm(self) -> Norm {
        Norm { gain: self.weights, bias: self.bias, epsilon: EPSILON }
    }
}

/// One layer's weights, with its scales folded in.
pub struct Weights {
    /// Before attention, and before the perceptron.
    pub norms: [Linear; 2],
    /// To queries, to keys and to values.
    pub parts: [Linear; 3],
    /// From what attention gathered.
    pub join: Linear,
    /// The perceptron's two steps.
    pub perceptron: [Linear; 2],
    /// Whether a few of the perceptron's values are so far above the rest that it must stay in floats.
    pub has_outliers: bool,
}

struct Layer {
    norms: [Norm; 2],
    split: Dense,
    join: Dense,
    perceptron: [Dense; 2],
}

/// The whole network.
pub struct Transformer {
    projection: Dense,
    layers: Vec<Layer>,
    norm: Norm,
}

impl Transformer {
    /// Asks for each of [`LAYERS`] in turn, so that all the weights are never held twice. With `int8`, it computes in
    /// 8 bits on a processor that has some [`bytes_a_step`].
    pub fn new<E: Send>(
        projection: &Linear,
        layer: impl Fn(usize) -> Result<Weights, E> + Sync,
        norm: Linear,
        int8: bool,
    ) -> Result<Self, E> {
        let layers = threads::map_range(LAYERS, |index| {
            let Weights { norms, parts, join, perceptron, has_outliers } = layer(index)?;
            let weights = parts.each_ref().map(|part| &part.weights[..]).concat();
            Ok::<_, E>(Layer {
                norms: norms.map(Linear::norm),
                split: Linear { weights, bias: parts.map(|part| part.bias).concat() }.dense(int8),
                join: join.dense(int8),
                perceptron: perceptron.map(|step| step.dense(int8 && !has_outliers)),
            })
        });
        let layers = layers.into_iter().collect::<Result<_, E>>()?;
        Ok(Self { projection: projection.dense(false), layers, norm: norm.norm() })
    }

    /// The vectors of one picture's tokens, from a row of [`PATCH_VALUES`] and a position's vector for each. The work
    /// is cut up for `workers` threads, which changes no result.
    pub fn vectors(&self, patches: &[f32], positions: &[f32], workers: usize) -> Vec<f32> {
        let (mut tokens, count) = (positions.to_vec(), positions.len() / WIDTH);
        let together = count.div_ceil(count.div_ceil(MOST_TOGETHER).next_multiple_of(workers)).next_multiple_of(LANES);
        threads::for_each_chunk(&mut tokens, together * WIDTH, |index, tokens| {
            let patches = &patches[index * together * PATCH_VALUES..][..tokens.len() / WIDTH * PATCH_VALUES];
            self.projection.apply(patches, tokens, Then::Add, &mut Rounded::default());
        });
        let mut parts = vec![0.0; 3 * tokens.len()];
        for Layer { norms, split, join, perceptron: [widen, narrow] } in &self.layers {
            threads::for_each_chunk(&mut parts, together * 3 * WIDTH, |index, parts| {
                let tokens = &tokens[index * together * WIDTH..][..parts.len() / 3];
                split.apply(&norms[0].of(tokens), parts, Then::Store, &mut Rounded::default());
            });
            threads::for_each_chunk(&mut tokens, together * WIDTH, |index, tokens| {
                let (first, rounded) = (index * together, &mut Rounded::default());
                let gathered = attend::<HEAD>(&parts, WIDTH, first..first + tokens.len() / WIDTH);
                join.apply(&gathered, tokens, Then::Add, rounded);
                narrow.apply(&widen.of(&norms[1].of(tokens), Then::Gelu), tokens, Then::Add, rounded);
            });
        }
        self.norm.of(&tokens)
    }
}
