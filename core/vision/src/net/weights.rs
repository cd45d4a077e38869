//! The weights that are built into the library: signed bytes, with a half-float scale and bias for each output.

use half::f16;
use safetensors::SafeTensors;
use safetensors::tensor::TensorView;

use super::Layer;

pub struct Weights(SafeTensors<'static>);

impl Weights {
    pub fn new(bytes: &'static [u8]) -> Self {
        Self(SafeTensors::deserialize(bytes).expect("the built-in weights are well formed"))
    }

    /// A layer followed by a ReLU.
    pub fn conv(&self, name: &str, stride: usize) -> Layer {
        self.layer(name, stride, 0.0)
    }

    /// A layer with no activation.
    pub fn linear(&self, name: &str) -> Layer {
        self.layer(name, 1, f32::NEG_INFINITY)
    }

    fn layer(&self, name: &str, stride: usize, floor: f32) -> Layer {
        let floats = |part: &str| -> Vec<f32> {
            self.tensor(name, part).data().as_chunks().0.iter().map(|&half| f16::from_le_bytes(half).into()).collect()
        };
        let weights = self.tensor(name, "weight");
        Layer::new(weights.shape()[0], stride, floor, weights.data(), &floats("scale"), &floats("bias"))
    }

    fn tensor(&self, name: &str, part: &str) -> TensorView<'static> {
        self.0.tensor(&format!("{name}.{part}")).expect("the built-in weights have every layer")
    }
}
