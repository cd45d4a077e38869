//! DINOv2 is published as bare weights. This wires them into an ONNX graph.
//!
//! The inputs are the patches (pictures, tokens, values), and the matrices that resample the grid of positions down
//! and across. The output is a vector for each token.

use tapsight_vision::identity::net::{EPSILON, HEAD, LAYERS, Linear, WIDTH, Weights};
use tract_onnx::pb::ModelProto;

use super::weights::{GRID, Published, Result, Stem};
use super::{Precision, linear};
use crate::onnx::Attribute::{Float, Int, Ints};
use crate::onnx::Builder;
use crate::store::Parts;

const HEADS: usize = WIDTH / HEAD;

/// Which graph to build.
#[derive(Clone, Copy)]
pub struct Shape {
    pub precision: Precision,
    /// Use ONNX Runtime's own operator for attention.
    pub fused: bool,
}

pub fn build(file: Box<dyn Parts>, shape: Shape) -> Result<ModelProto> {
    let (file, mut graph) = (Published::new(file)?, Graph { onnx: Builder::default(), shape });
    let mut x = graph.embed(&file.stem()?);
    for index in 0..LAYERS {
        x = graph.layer(&x, file.layer(index)?);
    }
    let vectors = graph.norm(&x, &file.last_norm()?);
    Ok(graph.onnx.finish(&[&vectors]))
}

struct Graph {
    onnx: Builder,
    shape: Shape,
}

impl Graph {
    fn embed(&mut self, Stem { projection, class, grid }: &Stem) -> String {
        let [patches, down, across] = ["patches", "down", "across"].map(|name| self.onnx.input(name));
        let (class, grid) = (self.onnx.constant(&[1, WIDTH], class), self.onnx.constant(&[GRID, GRID * WIDTH], grid));
        let grid = self.onnx.node("MatMul", &[&down, &grid], &[]);
        let grid = self.reshape(&grid, &[-1, GRID as i64, WIDTH as i64]);
        let grid = self.onnx.node("MatMul", &[&across, &grid], &[]);
        let grid = self.reshape(&grid, &[-1, WIDTH as i64]);
        let positions = self.onnx.node("Concat", &[&class, &grid], &[("axis", Int(0))]);
        let tokens = linear::apply(projection, &mut self.onnx, &patches, Precision::Full);
        self.onnx.node("Add", &[&tokens, &positions], &[])
    }

    fn layer(&mut self, x: &str, weights: Weights) -> String {
        let Weights { norms, parts, join, perceptron: [widen, narrow], has_outliers } = weights;
        let change = self.norm(x, &norms[0]);
        let change = self.attention(&change, parts);
        let change = linear::apply(&join, &mut self.onnx, &change, self.shape.precision);
        let x = self.onnx.node("Add", &[x, &change], &[]);

        let precision = if has_outliers { Precision::Full } else { self.shape.precision };
        let change = self.norm(&x, &norms[1]);
        let change = linear::apply(&widen, &mut self.onnx, &change, precision);
        let change = self.onnx.node("Gelu", &[&change], &[]);
        let change = linear::apply(&narrow, &mut self.onnx, &change, precision);
        self.onnx.node("Add", &[&x, &change], &[])
    }

    fn attention(&mut self, x: &str, mut parts: [Linear; 3]) -> String {
        let Linear { weights, bias } = &mut parts[0];
        weights.iter_mut().chain(bias).for_each(|value| *value /= (HEAD as f32).sqrt());
        let [query, key, value] = parts.map(|part| linear::apply(&part, &mut self.onnx, x, self.shape.precision));
        if !self.shape.fused {
            return self.plain_attention(&query, &key, &value);
        }
        let settings = [("num_heads", Int(HEADS as i64)), ("scale", Float(1.0))];
        self.onnx.node("com.microsoft:MultiHeadAttention", &[&query, &key, &value], &settings)
    }

    fn plain_attention(&mut self, query: &str, key: &str, value: &str) -> String {
        const HEADS_FIRST: &[i64] = &[0, 2, 1, 3];
        let [query, key, value] =
            [(query, HEADS_FIRST), (key, &[0, 2, 3, 1]), (value, HEADS_FIRST)].map(|(x, order)| {
                let heads = self.reshape(x, &[0, 0, HEADS as i64, HEAD as i64]);
                self.onnx.node("Transpose", &[&heads], &[("perm", Ints(order))])
            });
        let scores = self.onnx.node("MatMul", &[&query, &key], &[]);
        let shares = self.onnx.node("Softmax", &[&scores], &[]);
        let mixed = self.onnx.node("MatMul", &[&shares, &value], &[]);
        let mixed = self.onnx.node("Transpose", &[&mixed], &[("perm", Ints(HEADS_FIRST))]);
        self.reshape(&mixed, &[0, 0, WIDTH as i64])
    }

    fn norm(&mut self, x: &str, Linear { weights, bias }: &Linear) -> String {
        let [gain, bias] = [weights, bias].map(|values| self.onnx.constant(&[WIDTH], values));
        self.onnx.node("LayerNormalization", &[x, &gain, &bias], &[("epsilon", Float(EPSILON))])
    }

    /// A zero keeps the side as it is.
    fn reshape(&mut self, x: &str, shape: &[i64]) -> String {
        let shape = self.onnx.constant(&[shape.len()], shape);
        self.onnx.node("Reshape", &[x, &shape], &[])
    }
}
