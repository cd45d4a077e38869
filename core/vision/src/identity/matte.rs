//! Which pixels of a close view are the thing's own, from a rough guess and the picture's colours.

use super::planes::Planes;
use crate::Image;

/// A guess is never taken to be surer than this, so that colour can overrule it.
const DOUBT: f32 = 0.02;
/// The step in levels between two neighbours at which a third of a guess still passes, and what passes with no step.
const BARRIER: f32 = 15.0;
const PASSING: f32 = 0.95;
/// Twice down and across gets round a corner.
const SWEEPS: usize = 4;
/// Levels of a channel that count as one colour when the thing's colours are told from those around it.
const STEP: usize = 22;
const SHADES: usize = 256 / STEP + 1;
/// The mask has stopped changing after this many rounds.
const ROUNDS: usize = 3;
/// A loose piece with less than this share of the main one's weight is scenery.
const LEAST_PIECE: f32 = 0.25;
/// How far from the middle, in half sides, pixels add to a piece's weight.
const REACH: f32 = 0.6;

/// How much of each pixel of a square RGB `picture` is the thing, from 0 to 1.
pub(super) fn matte(picture: &Image, guess: Planes) -> Planes {
    let pixels = picture.bytes().as_chunks().0;
    let guess = evened(pixels, guess).map(|guess| guess.clamp(DOUBT, 1.0 - DOUBT));
    without_loose_pieces(&by_colour(pixels, &guess))
}

/// Evens the guess out over each area of one colour. So the sky around a head is judged with the rest of the sky.
fn evened(pixels: &[[u8; 3]], guess: Planes) -> Planes {
    let side = guess.side;
    let passing = |a: usize, b: usize| {
        let step = pixels[a].iter().zip(pixels[b]).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0);
        PASSING * (-(f32::from(step) / BARRIER).powi(2)).exp()
    };
    // For each pixel, the sum of the guesses that reach it, and of their weights.
    let mut sums: Vec<[f32; 2]> = guess.values.iter().map(|&guess| [guess, 1.0]).collect();
    for (along, between) in [(side, 1), (1, side)].into_iter().cycle().take(SWEEPS) {
        for start in (0..side).map(|line| line * between) {
            let at = |index: usize| start + index * along;
            let gates: Vec<f32> = (1..side).map(|index| passing(at(index - 1), at(index))).collect();
            let own: Vec<[f32; 2]> = (0..side).map(|index| sums[at(index)]).collect();
            let (mut forward, mut back) = ([0.0; 2], [0.0; 2]);
            for (near, far) in (1..side).zip((0..side - 1).rev()) {
                for part in 0..2 {
                    forward[part] = (forward[part] + own[near - 1][part]) * gates[near - 1];
                    back[part] = (back[part] + own[far + 1][part]) * gates[far];
                    sums[at(near)][part] += forward[part];
                    sums[at(far)][part] += back[part];
                }
            }
        }
    }
    Planes { side, values: sums.into_iter().map(|[sum, weight]| sum / weight).collect() }
}

/// Weighs each pixel's guess by how much more usual its colour is in the thing than around it.
fn by_colour(pixels: &[[u8; 3]], guess: &Planes) -> Planes {
    let bin = |rgb: &[u8; 3]| rgb.iter().fold(0, |bin, &value| bin * SHADES + usize::from(value) / STEP);
    let (bins, mut mask): (Vec<usize>, _) = (pixels.iter().map(bin).collect(), guess.clone());
    for _ in 0..ROUNDS {
        let mut counts = vec![(0.5, 0.5); SHADES.pow(3)];
        for (&bin, own) in bins.iter().zip(&mask.values) {
            counts[bin] = (counts[bin].0 + own, counts[bin].1 + 1.0 - own);
        }
        let total = mask.sum();
        let balance = (mask.area() as f32 - total).max(1.0) / total.max(1.0);
        for ((own, guess), &bin) in mask.values.iter_mut().zip(&guess.values).zip(&bins) {
            let odds = guess / (1.0 - guess) * counts[bin].0 / counts[bin].1 * balance;
            *own = odds / (1.0 + odds);
        }
        mask = mask.blur(1);
    }
    mask
}

/// Keeps the main piece, and large ones above or below it. What stands beside it is a neighbour.
fn without_loose_pieces(mask: &Planes) -> Planes {
    let (side, middle) = (mask.side, Planes::bell(mask.side, [(-1.0, 1.0); 2], REACH));
    // A piece includes its faint rim, which leads nowhere.
    let (mut taken, mut pieces) = (vec![false; mask.area()], Vec::<(f32, Vec<usize>)>::new());
    for first in (0..mask.area()).filter(|&at| mask.values[at] > 0.5) {
        let (mut open, mut piece) = (vec![(first % side, first / side)], Vec::new());
        while let Some((x, y)) = open.pop() {
            if x < side && y < side && !std::mem::replace(&mut taken[y * side + x], true) {
                piece.push(y * side + x);
                if mask.values[y * side + x] > 0.5 {
                    open.extend([(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))]);
                }
            }
        }
        pieces.push((piece.iter().map(|&at| middle.values[at]).sum::<f32>(), piece));
    }
    let mut kept = Planes { side, values: vec![0.0; mask.area()] };
    if let Some((most, main)) = pieces.iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
        let is_in_line = |piece: &[usize]| {
            let middle = piece.iter().map(|at| at % side).sum::<usize>() / piece.len();
            main.iter().any(|at| at % side == middle)
        };
        let own = pieces.iter().filter(|(weight, piece)| *weight > LEAST_PIECE * most && is_in_line(piece));
        own.flat_map(|(_, piece)| piece).for_each(|&at| kept.values[at] = mask.values[at]);
    }
    kept
}
