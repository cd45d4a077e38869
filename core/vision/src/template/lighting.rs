//! How a patch's light and colour differ from the template's, leaving aside the cells that show something else.

use fearless_simd::{f32x16, prelude::*};

use super::lanes::{LANES, load, zero};
use super::sample::Planes;
use super::view::{CHROMA_WEIGHT, View};

/// A residual of this many variances, plus `NOISE`, marks a cell as showing something else.
const OUTLIER: f32 = 0.5;
/// The variance that compression adds to a flat area.
const NOISE: f32 = 9.0;

/// The patch is about `gain * template + offsets`, with the template less its means.
#[derive(Clone, Copy)]
pub struct Lighting {
    pub gain: f32,
    pub offsets: [f32; 3],
}

impl Lighting {
    /// A robust fit. With `unchanged` it starts from the template's own lighting, else from a plain fit.
    #[inline(always)]
    pub fn fit<S: Simd>(simd: S, view: &View, patch: &Planes, unchanged: bool) -> Self {
        let own = Self { gain: 1.0, offsets: view.means };
        let first = own.refit(simd, view, patch, if unchanged { 1.0 } else { 0.0 });
        first.refit(simd, view, patch, 1.0)
    }

    /// The squares of what remains of 16 cells, in the template's terms.
    #[inline(always)]
    pub fn residual<S: Simd>(&self, simd: S, view: &View, patch: &Planes, at: usize) -> f32x16<S> {
        let mut squares = zero(simd);
        for (plane, weight) in [1.0, CHROMA_WEIGHT, CHROMA_WEIGHT].into_iter().enumerate() {
            let relit = (load(simd, &patch[plane], at) - self.offsets[plane]) * (1.0 / self.gain);
            let apart = relit - load(simd, &view.planes[plane], at);
            squares = (apart * weight).mul_add(apart, squares);
        }
        squares
    }

    /// The say that cells with these squared residuals keep.
    #[inline(always)]
    pub fn trust<S: Simd>(view: &View, squares: f32x16<S>) -> f32x16<S> {
        let doubt = squares.mul_add(1.0 / (OUTLIER * view.energy + NOISE), 1.0);
        (doubt * doubt).recip()
    }

    #[inline(always)]
    fn refit<S: Simd>(self, simd: S, view: &View, patch: &Planes, wariness: f32) -> Self {
        let (mut total, mut sums, mut squares) = (zero(simd), [[zero(simd); 3]; 2], [zero(simd); 2]);
        for at in (0..view.planes[3].len()).step_by(LANES) {
            let weight =
                load(simd, &view.planes[3], at) * Self::trust(view, self.residual(simd, view, patch, at) * wariness);
            total += weight;
            for (side, planes) in [&view.planes, patch].into_iter().enumerate() {
                for (plane, share) in [1.0, CHROMA_WEIGHT, CHROMA_WEIGHT].into_iter().enumerate() {
                    let value = load(simd, &planes[plane], at);
                    sums[side][plane] = weight.mul_add(value, sums[side][plane]);
                    squares[side] = (weight * value).mul_add(value * share, squares[side]);
                }
            }
        }
        let total = total.reduce_sum().max(1e-20);
        let (mut means, mut energies) = ([[0.0; 3]; 2], [0.0; 2]);
        for side in 0..2 {
            for plane in 0..3 {
                means[side][plane] = sums[side][plane].reduce_sum() / total;
            }
            let [luma, blue, red] = means[side];
            let energy = squares[side].reduce_sum() / total - luma * luma - CHROMA_WEIGHT * (blue * blue + red * red);
            energies[side] = energy.max(0.0) + NOISE / 4.0;
        }
        let gain = (energies[1] / energies[0]).sqrt();
        Self { gain, offsets: [0, 1, 2].map(|plane| means[1][plane] - gain * means[0][plane]) }
    }
}
