//! The picture that the cell network is shown, for the few things that plain pixels tell better than it does.

use super::grid::Grid;
use super::net::CELL_SIDE;
use crate::{Frame, Place};

/// Pixels along each side of a cell that are mostly ground, or may show a neighbour.
const RIM: usize = CELL_SIDE / 4;
const MIDDLE: usize = CELL_SIDE - 2 * RIM;

pub struct Mosaic<'a> {
    pub picture: Frame<'a>,
    /// The cells of that picture.
    pub grid: Grid,
}

impl Mosaic<'_> {
    /// A pixel by its offset from the corner of a cell.
    pub fn pixel(&self, place: Place, x: usize, y: usize) -> [u8; 3] {
        self.picture.row(place.row * CELL_SIDE + y).as_chunks().0[place.col * CELL_SIDE + x]
    }

    /// The pixels in the middle half of the cell at `index`.
    pub fn middle(&self, index: usize) -> impl Iterator<Item = [u8; 3]> {
        let [top, left] = [index / self.grid.cols, index % self.grid.cols].map(|cells| cells * CELL_SIDE + RIM);
        (top..top + MIDDLE).flat_map(move |y| &self.picture.row(y).as_chunks().0[left..left + MIDDLE]).copied()
    }

    /// The levels within which a quarter of the pixels of two sets of cells agree. It is small for one piece that is
    /// partly hidden, glints or pulls a face, and large for two pieces of one shape and other colours.
    pub fn least_difference(&self, a: &[usize], b: &[usize]) -> f32 {
        let mut differences = [[0.0_f32; 3]; MIDDLE * MIDDLE];
        for (cells, sign) in [(a, 1.0), (b, -1.0)] {
            let share = sign / cells.len() as f32;
            for &index in cells {
                for (sums, pixel) in differences.iter_mut().zip(self.middle(index)) {
                    sums.iter_mut().zip(pixel).for_each(|(sum, level)| *sum += share * f32::from(level));
                }
            }
        }
        let mut most = differences.map(|pixel| pixel.into_iter().map(f32::abs).fold(0.0, f32::max));
        *most.select_nth_unstable_by(MIDDLE * MIDDLE / 4, f32::total_cmp).1
    }
}
