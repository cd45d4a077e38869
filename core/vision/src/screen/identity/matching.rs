//! Whether a line's lettering is found in another picture.

use fearless_simd::dispatch;

use super::lettering::{Line, MARK, Mark};
use crate::cpu;
use crate::screen::plane::Plane;

/// The likeness from which a mark counts as the same letters. Rescaled text scores over 0.8, and other text near 0.
const SAME_LETTERS: f32 = 0.75;
/// The least share of a mark's contrast that its twin must have. Resampling can halve that of fine print.
const FAINTEST: f32 = 0.35;
/// Moves in half columns and whole rows, nearest first. Text lands on other pixels at another resolution.
const NUDGES: [(isize, isize); 11] =
    [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1), (-2, 0), (2, 0), (-1, -1), (1, -1), (-1, 1), (1, 1)];

/// For each mark of `line` in `own`, whether it is at its place in one of `views`. A line moves as a whole.
pub(super) fn kept_marks(line: &Line, own: &Plane, views: &[Plane]) -> Vec<bool> {
    dispatch!(cpu::level(), _ => best_place(line, own, views))
}

#[inline(always)]
fn best_place(line: &Line, own: &Plane, views: &[Plane]) -> Vec<bool> {
    let count = |kept: &[bool]| kept.iter().filter(|&&kept| kept).count();
    let (mut best, mut tried) = (vec![false; line.marks.len()], Vec::new());
    for view in views {
        for nudge in NUDGES {
            tried.clear();
            for mark in &line.marks {
                tried.push(is_kept(mark, own, view, nudge));
            }
            if count(&tried) > count(&best) {
                std::mem::swap(&mut best, &mut tried);
                if count(&best) == best.len() {
                    return best;
                }
            }
        }
    }
    best
}

/// Whether `view` has the slopes of `mark` once it is moved by half columns and rows, which must stay inside it.
#[inline(always)]
pub(super) fn is_kept(mark: &Mark, own: &Plane, view: &Plane, (across, down): (isize, isize)) -> bool {
    let (mut product, mut our_energy, mut their_energy) = (0, 0, 0);
    for y in mark.rows.clone() {
        let ours = slopes(own.row(y), 2 * mark.x);
        let theirs = slopes(view.row(y.wrapping_add_signed(down)), (2 * mark.x).wrapping_add_signed(across));
        for (a, b) in ours.into_iter().zip(theirs) {
            let (a, b) = (i32::from(a), i32::from(b));
            product += a * b;
            our_energy += a * a;
            their_energy += b * b;
        }
    }
    let (ours, theirs) = (our_energy as f32, their_energy as f32);
    product as f32 > SAME_LETTERS * (ours * theirs).sqrt() && theirs > FAINTEST * FAINTEST * ours
}

/// Slopes over two columns, from a place given in half columns. Slopes over one would follow the pixel grid.
#[inline(always)]
fn slopes(row: &[u8], halves: usize) -> [i16; MARK] {
    let (left, right) = (&row[halves / 2 - 1..][..MARK + 2], &row[halves.div_ceil(2) - 1..][..MARK + 2]);
    let at = |x: usize| i16::from(left[x]) + i16::from(right[x]);
    std::array::from_fn(|x| at(x + 2) - at(x))
}
