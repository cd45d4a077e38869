//! A few hundred bytes that say roughly what a picture shows, so that a large gallery is searched at memory's speed.

use fearless_simd::dispatch;

use super::Embedder;
use super::cutout::Cutout;
use super::palette::Palette;
use super::planes::{Planes, normalise};
use crate::{Result, cpu};

/// How far from the middle, in half sides, patches and colours count. Frames, badges and counts lie further out.
const REACH: f32 = 0.6;
/// What the model's vector for the whole weighs beside the middle's patches. It says as much of the frame as of the art.
const WHOLE_WEIGHT: f32 = 0.4;
/// The part of the likeness that colour decides. The model alone hardly tells recoloured twins apart.
const COLOUR_PART: f32 = 0.25;
/// Enough pixels a side to tell the shares of colours.
const COLOUR_SIDE: usize = 16;
/// What a unit vector is multiplied by before it is rounded to bytes. Hardly any of its values is over 0.4.
const SCALE: f32 = 300.0;

/// The key of each picture: the model's vector for the whole and its middle, and then the middle's colours.
pub(super) fn keys(embedder: &Embedder, pictures: &[Cutout]) -> Result<Vec<Vec<i8>>> {
    let shown: Vec<_> = pictures.iter().map(|picture| picture.on_gray(embedder.size())).collect();
    let keys = embedder.look(&shown)?.into_iter().zip(pictures).map(|((mut vector, patches), picture)| {
        let middle = Planes::bell(patches.columns, [(-1.0, 1.0); 2], REACH);
        let total = middle.sum();
        vector.iter_mut().for_each(|value| *value *= WHOLE_WEIGHT);
        for (patch, weight) in patches.vectors().zip(middle.values) {
            vector.iter_mut().zip(patch).for_each(|(sum, value)| *sum += value * weight / total);
        }
        normalise(&mut vector);
        let parts = [(vector, 1.0 - COLOUR_PART), (middle_colours(picture).0, COLOUR_PART)];
        let bytes =
            |(values, part): (Vec<f32>, f32)| values.into_iter().map(move |v| (v * part.sqrt() * SCALE).round() as i8);
        parts.into_iter().flat_map(bytes).collect()
    });
    Ok(keys.collect())
}

fn middle_colours(picture: &Cutout) -> Palette {
    let mut small = picture.resized(COLOUR_SIDE, COLOUR_SIDE);
    let middle = Planes::bell(COLOUR_SIDE, [(-1.0, 1.0); 2], REACH).values;
    for (image, depth) in [(&mut small.colour, 3), (&mut small.alpha, 1)] {
        for (at, value) in image.bytes_mut().iter_mut().enumerate() {
            *value = (f32::from(*value) * middle[at / depth]).round() as u8;
        }
    }
    Palette::new(&small, 1)
}

/// The likeness of `key` to each of the keys that lie one after another in `all`, up to 1.
pub(super) fn likenesses(key: &[i8], all: &[i8]) -> Vec<f32> {
    let wide: Vec<i16> = key.iter().map(|&value| value.into()).collect();
    let mut likenesses = vec![0.0; all.len() / key.len()];
    dispatch!(cpu::level(), _simd => for (likeness, other) in likenesses.iter_mut().zip(all.chunks_exact(key.len())) {
        let mut sum = 0;
        for (&a, &b) in wide.iter().zip(other) {
            sum += i32::from(a) * i32::from(b);
        }
        *likeness = sum as f32 / (SCALE * SCALE);
    });
    likenesses
}

/// The indices of the `count` greatest likenesses, greatest first.
pub(super) fn nearest(likenesses: &[f32], count: usize) -> Vec<usize> {
    let mut best: Vec<(f32, usize)> = likenesses.iter().copied().zip(0..).collect();
    let order = |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    if count < best.len() {
        best.select_nth_unstable_by(count, order);
        best.truncate(count);
    }
    best.sort_unstable_by(order);
    best.into_iter().map(|(_, index)| index).collect()
}
