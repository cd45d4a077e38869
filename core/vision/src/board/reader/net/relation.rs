//! The layer that tells each cell about its twins: how many there are, where they lie, and what they hold.
//!
//! A kind recurs at random and shuns lines of three, while obstacles are laid out in blocks and mirror images. This
//! is how the network can tell them apart in art that it has never seen.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::Map;
use crate::cpu;
use crate::net::{Layer, Weights};

const HEADS: usize = 4;
/// Values in a head's key, in its value, and in its account of the neighbours: one vector each.
const LANES: usize = 16;
/// As (down, right). Any two in a row among the first four, or among the next four, make a line with the cell.
const NEIGHBOURS: [(isize, isize); 12] =
    [(0, -2), (0, -1), (0, 1), (0, 2), (-2, 0), (-1, 0), (1, 0), (2, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];
/// The key of the padding after the last cell: so far off that nothing is like it.
const FAR: f32 = 1e3;

pub struct Relation {
    key: Layer,
    value: Layer,
    near: Layer,
    whole: Layer,
    hidden: Layer,
    out: Layer,
}

#[derive(Debug, Default)]
pub struct RelationMaps {
    own: Map,
    keys: Map,
    values: Map,
    joined: Map,
}

impl Relation {
    pub fn new(weights: &Weights, index: usize) -> Self {
        let name = |layer: &str| format!("relations.{index}.{layer}");
        Self {
            key: weights.linear(&name("key")),
            value: weights.linear(&name("value")),
            near: weights.conv(&name("near"), 1),
            whole: weights.conv(&name("whole"), 1),
            hidden: weights.conv(&name("hidden"), 1),
            out: weights.linear(&name("out")),
        }
    }

    pub fn apply(&self, cells: &mut Map, maps: &mut RelationMaps) {
        let RelationMaps { own, keys, values, joined } = maps;
        own.normalise(cells);
        self.near.apply(own, keys);
        self.whole.apply(own, values);
        let mut whole = vec![0.0; values.channels];
        let share = ((cells.rows * cells.cols) as f32).recip();
        for (row, col) in cells.places() {
            whole.iter_mut().zip(values.at(row, col)).for_each(|(mean, value)| *mean += value * share);
        }
        let twins_at = own.channels + keys.channels + whole.len();
        joined.reshape(cells.rows, cells.cols, twins_at + HEADS * 2 * LANES);
        for (row, col) in cells.places() {
            let mut rest = joined.at_mut(row, col);
            for part in [own.at(row, col), keys.at(row, col), &whole] {
                let (to, later) = rest.split_at_mut(part.len());
                to.copy_from_slice(part);
                rest = later;
            }
        }
        self.key.apply(own, keys);
        self.value.apply(own, values);
        for head in 0..HEADS {
            dispatch!(cpu::level(), simd => attend(simd, keys, values, head, joined, twins_at + head * 2 * LANES));
        }
        self.hidden.apply(joined, keys);
        self.out.apply(keys, values);
        cells.add(values, 1);
    }
}

/// Writes each cell's mean twin and its account of the neighbours to `out`, from channel `at` on.
#[inline(always)]
fn attend<S: Simd>(simd: S, keys: &Map, values: &Map, head: usize, out: &mut Map, at: usize) {
    let groups = (keys.rows * keys.cols).div_ceil(LANES);
    // Sixteen cells a group, with their keys on their side, so that one step compares a cell with all sixteen.
    let (mut turned, mut packed) = (vec![[[FAR; LANES]; LANES]; groups], vec![[[0.0; LANES]; LANES]; groups]);
    for (index, (row, col)) in keys.places().enumerate() {
        for (lanes, &part) in turned[index / LANES].iter_mut().zip(&keys.at(row, col)[head * LANES..]) {
            lanes[index % LANES] = part;
        }
        packed[index / LANES][index % LANES].copy_from_slice(&values.at(row, col)[head * LANES..][..LANES]);
    }
    let zero = f32x16::splat(simd, 0.0);
    let mut likeness = vec![[0.0; LANES]; groups];
    for (row, col) in keys.places() {
        let key = &keys.at(row, col)[head * LANES..][..LANES];
        let mut count = zero;
        for (others, likeness) in turned.iter().zip(&mut likeness) {
            let mut distance = zero;
            for (lanes, &part) in others.iter().zip(key) {
                let gap = f32x16::from_slice(simd, lanes) - part;
                distance = gap.mul_add(gap, distance);
            }
            let root = f32x16::splat(simd, 16.0) / (distance + 16.0);
            let like = (root * root) * (root * root);
            like.store_slice(likeness);
            count += like;
        }
        let mut sums = [zero; 4];
        for (values, likeness) in packed.iter().zip(&likeness) {
            for lane in 0..LANES {
                sums[lane % 4] = f32x16::from_slice(simd, &values[lane]).mul_add(likeness[lane], sums[lane % 4]);
            }
        }
        let count = count.reduce_sum() + 1e-3;
        let (mean, account) = out.at_mut(row, col)[at..][..2 * LANES].split_at_mut(LANES);
        ((sums[0] + sums[1] + sums[2] + sums[3]) / count).store_slice(mean);
        describe(likeness.as_flattened(), keys, (row, col), account);
        account[LANES - 1] = count.ln() / 2.0;
    }
}

/// A cell's likeness to each neighbour and to its two mirror images, and then how nearly it stands in a line.
#[inline(always)]
fn describe(likeness: &[f32], map: &Map, (row, col): (usize, usize), account: &mut [f32]) {
    let like =
        |row: usize, col: usize| if row < map.rows && col < map.cols { likeness[row * map.cols + col] } else { 0.0 };
    for (value, (down, right)) in account.iter_mut().zip(NEIGHBOURS) {
        *value = like(row.wrapping_add_signed(down), col.wrapping_add_signed(right));
    }
    account[12] = like(row, map.cols - 1 - col);
    account[13] = like(map.rows - 1 - row, col);
    account[14] = [0, 1, 2, 4, 5, 6].iter().map(|&first| account[first] * account[first + 1]).fold(0.0, f32::max);
}
