//! Which colours a picture has, whatever its pose.

use super::cutout::Cutout;
use super::planes::{Planes, dot, normalise};

/// Shades of each channel. A colour is shared between its nearest, so that a slight tint changes little.
const SHADES: usize = 6;
pub(super) const BINS: usize = SHADES * SHADES * SHADES;

/// The square root of each colour's share of the picture, in each band from top to bottom.
#[derive(Debug, Clone)]
pub(super) struct Palette(pub Vec<f32>);

impl Palette {
    /// Pixels count by their alpha. Each of the `bands` holds an equal part of them.
    pub fn new(cutout: &Cutout, bands: usize) -> Self {
        let mass = |alpha: &[u8]| alpha.iter().map(|&alpha| f32::from(alpha)).sum::<f32>();
        let (total, mut above) = (mass(cutout.alpha.bytes()).max(1.0), 0.0);
        let mut shares = vec![0.0; bands * BINS];
        for (colours, alphas) in cutout.colour.frame().rows().zip(cutout.alpha.frame().rows()) {
            above += mass(alphas);
            let band = (above / total * bands as f32 - 0.5).clamp(0.0, (bands - 1) as f32);
            let (upper, lower, down) = (band.floor() as usize * BINS, band.ceil() as usize * BINS, band.fract());
            for (rgb, &alpha) in colours.as_chunks::<3>().0.iter().zip(alphas).filter(|(_, alpha)| **alpha > 0) {
                let alpha = f32::from(alpha);
                for (bin, part) in bins(rgb.map(|value| f32::from(value) * 255.0 / alpha)) {
                    shares[upper + bin] += alpha * part * (1.0 - down);
                    shares[lower + bin] += alpha * part * down;
                }
            }
        }
        Self::of_shares(shares)
    }

    /// One band, of the pixels of `colour` as far as `mask` holds them.
    pub fn of_part(colour: &Planes, mask: &Planes) -> Self {
        let mut shares = vec![0.0; BINS];
        for (at, weight) in mask.values.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            bins(colour.rgb(at)).into_iter().for_each(|(bin, part)| shares[bin] += weight * part);
        }
        Self::of_shares(shares)
    }

    fn of_shares(mut shares: Vec<f32>) -> Self {
        shares.iter_mut().for_each(|share| *share = share.sqrt());
        normalise(&mut shares);
        Self(shares)
    }

    /// From 0 for no colour in common to 1 for the same shares.
    pub fn likeness(&self, other: &Self) -> f32 {
        dot(&self.0, &other.0)
    }

    /// How much of the picture has about this colour.
    pub fn share(&self, rgb: [f32; 3]) -> f32 {
        let in_all_bands = |bin| self.0.iter().skip(bin).step_by(BINS).map(|root| root * root).sum::<f32>();
        bins(rgb).into_iter().map(|(bin, part)| part * in_all_bands(bin)).sum()
    }
}

/// The eight bins around a colour, and its part in each.
fn bins(rgb: [f32; 3]) -> [(usize, f32); 8] {
    let places = rgb.map(|value| (value / 255.0 * (SHADES - 1) as f32).clamp(0.0, SHADES as f32 - 1.001));
    std::array::from_fn(|corner| {
        places.iter().enumerate().fold((0, 1.0), |(bin, part), (channel, &place)| {
            let (below, up) = (place as usize, corner >> channel & 1);
            let rest = place - below as f32;
            (bin * SHADES + below + up, part * if up == 1 { rest } else { 1.0 - rest })
        })
    })
}
