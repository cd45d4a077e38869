//! A linear layer of the graph, in full precision or in 8 bits.

use tapsight_vision::identity::net::Linear;

use super::Precision;
use crate::onnx::Builder;

/// Adding this to a small float leaves the nearest whole number in its low bits, with no call to a library.
const ROUNDER: f32 = 12_582_912.0;
/// Rows that are transposed together, so that their cache lines are used up before they are evicted.
const BAND: usize = 16;

pub fn apply(layer: &Linear, onnx: &mut Builder, x: &str, precision: Precision) -> String {
    let shape = [layer.inputs(), layer.bias.len()];
    let bias = onnx.constant(&shape[1..], &layer.bias);
    if precision == Precision::Full {
        let weights = onnx.constant(&shape, &transposed(&layer.weights, layer.inputs()));
        let product = onnx.node("MatMul", &[x, &weights], &[]);
        return onnx.node("Add", &[&product, &bias], &[]);
    }
    let (whole, steps) = quantised(layer);
    let weights = onnx.constant(&shape, &transposed(&whole, layer.inputs()));
    let (steps, zero) = (onnx.constant(&shape[1..], &steps), onnx.constant(&[], &[0_i8]));
    onnx.node("com.microsoft:DynamicQuantizeMatMul", &[x, &weights, &steps, &zero, &bias], &[])
}

/// The weights as whole numbers, and the size of one step for each output.
fn quantised(layer: &Linear) -> (Vec<i8>, Vec<f32>) {
    let mut whole = Vec::with_capacity(layer.weights.len());
    let steps = layer.weights.chunks_exact(layer.inputs()).map(|row| {
        // The bits of positive floats sort as the floats do, and their maximum vectorises.
        let largest = row.iter().map(|weight| weight.abs().to_bits()).fold(0, u32::max);
        let step = (f32::from_bits(largest) / f32::from(i8::MAX)).max(f32::MIN_POSITIVE);
        whole.extend(row.iter().map(|weight| (weight / step + ROUNDER).to_bits() as i8));
        step
    });
    let steps = steps.collect();
    (whole, steps)
}

fn transposed<T: Copy + Default>(values: &[T], columns: usize) -> Vec<T> {
    let rows = values.len() / columns;
    let mut turned = vec![T::default(); values.len()];
    for (index, band) in values.chunks(BAND * columns).enumerate() {
        let height = band.len() / columns;
        for (column, row) in turned.chunks_exact_mut(rows).enumerate() {
            for (down, value) in row[index * BAND..][..height].iter_mut().enumerate() {
                *value = band[down * columns + column];
            }
        }
    }
    turned
}
