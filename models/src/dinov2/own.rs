//! DINOv2 on the kernel of `tapsight_vision`, with no engine.

use ndarray::{Array2, ArrayD, ArrayView3};
use tapsight_vision::identity::net::{Transformer, WIDTH};
use tapsight_vision::threads;

use super::Precision;
use super::weights::{GRID, Published, Result, Stem};
use crate::store::Parts;

pub struct Own {
    net: Transformer,
    class: Vec<f32>,
    grid: Vec<f32>,
}

impl Own {
    pub fn new(file: Box<dyn Parts>, precision: Precision) -> Result<Self> {
        let file = Published::new(file)?;
        let (Stem { projection, class, grid }, int8) = (file.stem()?, precision == Precision::Int8);
        Ok(Self {
            net: Transformer::new(&projection, |index| file.layer(index), file.last_norm()?, int8)?,
            class,
            grid,
        })
    }

    /// Takes and gives what the [graph](super::graph) does.
    pub fn run(&self, patches: ArrayView3<'_, f32>, down: &Array2<f32>, across: &Array2<f32>) -> ArrayD<f32> {
        let mut positions = self.class.clone();
        for row in resampled(&self.grid, down).chunks_exact(GRID * WIDTH) {
            positions.extend(resampled(row, across));
        }
        let (count, tokens, values) = patches.dim();
        let pictures: Vec<_> = patches.as_slice().expect("the layout is standard").chunks(tokens * values).collect();
        let workers = threads::count().div_ceil(count);
        let vectors = threads::within(|| threads::map(&pictures, |each| self.net.vectors(each, &positions, workers)));
        ArrayD::from_shape_vec(vec![count, tokens, WIDTH], vectors.concat()).expect("each token has a vector")
    }
}

/// A mix of the [`GRID`] equal parts of `values` for each row of `weights`, nearly all of which are zero.
fn resampled(values: &[f32], weights: &Array2<f32>) -> Vec<f32> {
    let length = values.len() / GRID;
    let mut mixes = vec![0.0; weights.nrows() * length];
    for (mix, weights) in mixes.chunks_exact_mut(length).zip(weights.rows()) {
        for (part, weight) in values.chunks_exact(length).zip(weights).filter(|(_, weight)| **weight != 0.0) {
            mix.iter_mut().zip(part).for_each(|(sum, value)| *sum += value * weight);
        }
    }
    mixes
}
