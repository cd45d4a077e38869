//! The colours that a template is made of.
//!
//! Other lettering on the same button is drawn in the template's own colours. A badge or a new background brings
//! colours that it does not have, and that is how the two are told apart.

use super::sample::Planes;
use super::view::weighted_mean;

/// Bytes of luma and of chroma in one bin. A colour also counts for the bins around its own.
const BIN: [f32; 3] = [16.0, 10.0, 10.0];
const SIDES: [usize; 3] = [18, 28, 28];
const STRIDES: [usize; 3] = [SIDES[1] * SIDES[2], SIDES[2], 1];
const BINS: usize = SIDES[0] * STRIDES[0];
/// A colour that covers less of the template than this is a speck, not one of its own.
const MIN_SHARE: f32 = 0.02;
/// A colour that covers this much is a main one.
const MAIN_SHARE: f32 = 0.12;
/// Steps from a main colour to the mean, enough to leave no bin out.
const BLENDS: usize = 8;

pub struct Palette {
    own: Vec<u64>,
    /// The chance that two cells have about the same colour: high for lettering on a plate, low for a painting.
    pub plainness: f32,
}

impl Palette {
    /// The palette of luma, chromas and weights.
    pub fn new(planes: &Planes) -> Self {
        let bins: Vec<usize> =
            (0..planes[3].len()).map(|at| bin([planes[0][at], planes[1][at], planes[2][at]])).collect();
        let mut shares = vec![0.0; BINS];
        bins.iter().zip(&planes[3]).for_each(|(&bin, weight)| shares[bin] += weight);
        let exact = shares.clone();
        spread(&mut shares);
        // Edges blend the main colours, so whatever lies between one of them and the mean is the template's own too.
        let (mean, mut blends) = ([0, 1, 2].map(|plane| weighted_mean(&planes[plane], &planes[3])), vec![0.0; BINS]);
        let mut seen = vec![false; BINS];
        for (at, &main) in bins.iter().enumerate() {
            if exact[main] > 0.0 && shares[main] >= MAIN_SHARE && !std::mem::replace(&mut seen[main], true) {
                for part in (0..=BLENDS).map(|step| step as f32 / BLENDS as f32) {
                    blends[bin([0, 1, 2].map(|plane| mean[plane] + (planes[plane][at] - mean[plane]) * part))] = 1.0;
                }
            }
        }
        spread(&mut blends);
        blends.iter_mut().zip(&shares).for_each(|(blend, share)| *blend += share);
        let bits =
            |shares: &[f32]| shares.iter().rev().fold(0, |bits, &share| bits << 1 | u64::from(share >= MIN_SHARE));
        let plainness = bins.iter().zip(&planes[3]).map(|(&bin, weight)| shares[bin] * weight).sum();
        Self { own: blends.chunks(64).map(bits).collect(), plainness }
    }

    #[inline]
    pub fn holds(&self, color: [f32; 3]) -> bool {
        let bin = bin(color);
        self.own[bin / 64] >> (bin % 64) & 1 == 1
    }
}

/// Adds to each bin the 26 around it.
fn spread(bins: &mut [f32]) {
    for stride in STRIDES {
        let before = bins.to_vec();
        let neighbours = before.iter().zip(&before[2 * stride..]);
        bins[stride..].iter_mut().zip(neighbours).for_each(|(bin, (back, on))| *bin += back + on);
    }
}

/// The outermost bins stay empty, so that spreading never wraps around.
#[inline]
fn bin([luma, blue, red]: [f32; 3]) -> usize {
    let index = |axis: usize, value: f32| (((value / BIN[axis]) as usize).min(SIDES[axis] - 3) + 1) * STRIDES[axis];
    index(0, luma) + index(1, blue + 128.0) + index(2, red + 128.0)
}
