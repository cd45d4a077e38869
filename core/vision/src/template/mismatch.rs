//! What is left of each cell of a patch once its lighting is undone, and which cells show something else.

use fearless_simd::prelude::*;

use super::lanes::{LANES, load};
use super::lighting::Lighting;
use super::sample::Planes;
use super::view::View;

/// A cell of a foreign colour covers the template where it misses by this many deviations plus this many bytes.
/// Compression washes colours out of the palette too, but not so far.
const COVERED: (f32, f32) = (0.3, 25.0);
/// Badges and backgrounds are forgiven from this distance from the middle on, and wholly at the second.
const PERIPHERY: (f32, f32) = (0.22, 0.52);
/// The blurred rim of a foreign thing passes through the template's colours, so this many cells around it count too.
const HALO: usize = 2;

pub struct Mismatch {
    /// The squared residual.
    pub squares: Vec<f32>,
    /// The part of the residual that resampling cannot explain.
    pub excess: Vec<f32>,
    /// How far the cell is forgiven, as a badge or as background.
    pub covered: Vec<f32>,
}

impl Mismatch {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, view: &View, patch: &Planes, lighting: Lighting) -> Self {
        let len = view.planes[3].len();
        let (mut squares, mut excess, mut foreign) = (vec![0.0; len], vec![0.0; len], Vec::new());
        let limit = COVERED.0 * view.energy.sqrt() + COVERED.1;
        for at in (0..len).step_by(LANES) {
            let residual = lighting.residual(simd, view, patch, at);
            let beyond = (residual.sqrt() - load(simd, &view.leeway, at)).max(0.0);
            residual.store_slice(&mut squares[at..at + LANES]);
            beyond.store_slice(&mut excess[at..at + LANES]);
            let mut suspects = (beyond.simd_gt(limit) & load(simd, &view.planes[3], at).simd_gt(0.0)).to_bitmask();
            while suspects != 0 {
                let cell = at + suspects.trailing_zeros() as usize;
                suspects &= suspects - 1;
                let relit =
                    |plane: usize| (patch[plane][cell] - lighting.offsets[plane]) / lighting.gain + view.means[plane];
                if !view.palette.holds([relit(0), relit(1), relit(2)]) {
                    foreign.push(cell);
                }
            }
        }
        let mut covered = cover(view, &foreign);
        for at in (0..len).step_by(LANES) {
            (load(simd, &covered, at) * view.outward(simd, at, PERIPHERY)).store_slice(&mut covered[at..at + LANES]);
        }
        Self { squares, excess, covered }
    }
}

/// 1 for the cells around `foreign` ones that join up with the template's edge. Cover comes from outside, whereas a
/// foreign colour within is a recoloured part.
fn cover(view: &View, foreign: &[usize]) -> Vec<f32> {
    let (weights, (cols, rows)) = (&view.planes[3], view.size);
    let mut covered = vec![0.0; weights.len()];
    if foreign.is_empty() {
        return covered;
    }
    let mut open = vec![false; weights.len()];
    let around = |middle: usize, count: usize| middle.saturating_sub(HALO)..(middle + HALO + 1).min(count);
    for cell in foreign {
        around(cell / cols, rows).for_each(|row| open[row * cols..][around(cell % cols, cols)].fill(true));
    }
    let sides = (0..rows).flat_map(|row| [row * cols, row * cols + cols - 1]);
    let ends = (0..cols).chain((rows - 1) * cols..rows * cols);
    let masked = (0..cols * rows).filter(|&cell| weights[cell] == 0.0);
    let mut front: Vec<usize> =
        sides.chain(ends).chain(masked).filter(|&cell| std::mem::take(&mut open[cell])).collect();
    while let Some(cell) = front.pop() {
        covered[cell] = 1.0;
        // A step that wraps around lands on a side, which was taken at the start.
        for next in [cell.wrapping_sub(1), cell + 1, cell.wrapping_sub(cols), cell + cols] {
            if open.get_mut(next).is_some_and(std::mem::take) {
                front.push(next);
            }
        }
    }
    covered
}
