//! The tensors of the published file, by the layer that they belong to.

use std::io::{Read, Seek, SeekFrom};
use std::sync::Mutex;

use safetensors::Dtype;
use safetensors::tensor::Metadata;
use tapsight_vision::identity::net::{Linear, PATCH_VALUES, WIDTH, Weights};

use crate::net::lock;
use crate::store::Parts;

/// The side of the grid of positions that it learnt.
pub const GRID: usize = 37;
const HIDDEN: usize = 4 * WIDTH;
/// The published list of tensors has 23 KB.
const MOST_HEADER_BYTES: u64 = 1 << 20;

/// The cause, where the file does not hold DINOv2-small.
pub type Result<T> = std::result::Result<T, String>;

/// It reads a tensor at a time, so that the file and the weights that are made of it are never both in memory.
pub struct Published {
    file: Mutex<Box<dyn Parts>>,
    header: Metadata,
    /// Where the tensors start.
    start: u64,
}

/// What comes before the first layer.
pub struct Stem {
    pub projection: Linear,
    /// What is added to the class token, and to a patch at each place of the grid.
    pub class: Vec<f32>,
    pub grid: Vec<f32>,
}

impl Published {
    pub fn new(mut file: Box<dyn Parts>) -> Result<Self> {
        let (mut length, mut header) = ([0; 8], Vec::new());
        file.read_exact(&mut length).map_err(|cause| cause.to_string())?;
        let limit = u64::from_le_bytes(length).min(MOST_HEADER_BYTES);
        (&mut file).take(limit).read_to_end(&mut header).map_err(|cause| cause.to_string())?;
        let start = (length.len() + header.len()) as u64;
        let header = serde_json::from_slice(&header).map_err(|cause| format!("it lists no tensors ({cause})"))?;
        Ok(Self { file: Mutex::new(file), header, start })
    }

    pub fn stem(&self) -> Result<Stem> {
        let projection = self.linear("embeddings.patch_embeddings.projection", PATCH_VALUES, WIDTH)?;
        let mut class = self.floats("embeddings.position_embeddings", (1 + GRID * GRID) * WIDTH)?;
        let grid = class.split_off(WIDTH);
        // The class token's row of the input is zero, so the projection gives it only the bias.
        let token = self.floats("embeddings.cls_token", WIDTH)?;
        class.iter_mut().zip(token.iter().zip(&projection.bias)).for_each(|(sum, (token, bias))| *sum += token - bias);
        Ok(Stem { projection, class: class.to_vec(), grid })
    }

    pub fn layer(&self, index: usize) -> Result<Weights> {
        let linear = |name, inputs, outputs| self.linear(&format!("encoder.layer.{index}.{name}"), inputs, outputs);
        let scaled = |name, inputs, scale| -> Result<Linear> {
            let Linear { mut weights, mut bias } = linear(name, inputs, WIDTH)?;
            let factors = self.floats(&format!("encoder.layer.{index}.{scale}.lambda1"), WIDTH)?;
            for ((row, bias), factor) in weights.chunks_exact_mut(inputs).zip(&mut bias).zip(factors) {
                row.iter_mut().for_each(|weight| *weight *= factor);
                *bias *= factor;
            }
            Ok(Linear { weights, bias })
        };
        Ok(Weights {
            norms: [linear("norm1", 1, WIDTH)?, linear("norm2", 1, WIDTH)?],
            parts: [
                linear("attention.attention.query", WIDTH, WIDTH)?,
                linear("attention.attention.key", WIDTH, WIDTH)?,
                linear("attention.attention.value", WIDTH, WIDTH)?,
            ],
            join: scaled("attention.output.dense", WIDTH, "layer_scale1")?,
            perceptron: [linear("mlp.fc1", WIDTH, HIDDEN)?, scaled("mlp.fc2", HIDDEN, "layer_scale2")?],
            // A few of the first layer's values are fifteen times the rest. In 8 bits they would triple the whole error.
            has_outliers: index == 0,
        })
    }

    pub fn last_norm(&self) -> Result<Linear> {
        self.linear("layernorm", 1, WIDTH)
    }

    fn linear(&self, name: &str, inputs: usize, outputs: usize) -> Result<Linear> {
        let weights = self.floats(&format!("{name}.weight"), inputs * outputs)?;
        Ok(Linear { weights, bias: self.floats(&format!("{name}.bias"), outputs)? })
    }

    fn floats(&self, name: &str, count: usize) -> Result<Vec<f32>> {
        let tensor = self.header.info(name).filter(|tensor| tensor.dtype == Dtype::F32);
        let span =
            tensor.map(|tensor| tensor.data_offsets).filter(|(from, to)| to.checked_sub(*from) == Some(4 * count));
        let (from, _) = span.ok_or_else(|| format!("it has no tensor {name} of {count} 32-bit floats"))?;
        let (mut values, mut file) = (vec![0.0_f32; count], lock(&self.file));
        // They are little-endian, as every machine that we run on is.
        let sought = file.seek(SeekFrom::Start(self.start.saturating_add(from as u64)));
        let read = sought.and_then(|_| file.read_exact(bytemuck::cast_slice_mut(&mut values)));
        read.map(|()| values).map_err(|cause| format!("cannot read its tensor {name}: {cause}"))
    }
}
