//! Comparing the edges of two pictures, cell by cell.

use fearless_simd::dispatch;

use super::CELL;
use super::evidence::{Share, Side};
use crate::screen::changes::colour_gap;
use crate::screen::plane::Plane;
use crate::{Rect, cpu};

/// The root mean square slope from which a cell holds an edge. Gradients, blur and compression noise stay below.
const EDGE: i32 = 18;
/// The likeness from which a cell's edges count as the same. The same edges half a pixel off still reach it.
const SAME_EDGES: f32 = 0.7;

/// A cell is shaded when its brightness changes by this share. The lightest dimming behind dialogs is about a quarter.
const SHADED: f32 = 1.0 / 6.0;
/// The change in a cell's mean brightness that rounding alone can cause.
const ROUNDING: f32 = 4.0;
/// The change in a channel from which a cell with no edges has another colour.
const RECOLOURED: u8 = 24;
/// The say in the shade of a cell with no edges. It may be sky or art, so it decides only on a bare screen.
const BARE_CELL: f32 = 0.02;

/// Counts of cells.
#[derive(Default)]
pub(super) struct LayoutTally {
    pub kept: Share,
    pub shaded: Share,
}

impl LayoutTally {
    pub fn count(&mut self, side: &Side<'_>) {
        let own = &side.own.luma;
        let views: Vec<_> = side.views.iter().map(|view| compare_cells(own, view)).collect();
        let columns = own.width / CELL;
        for (index, &centred) in views[0].iter().enumerate() {
            let cell = Rect::new(index % columns * CELL, index / columns * CELL, CELL, CELL);
            if let Some(view) = views.iter().position(|cells| cells[index] == Edges::Kept) {
                let (ours, theirs) = (brightness(own, cell), brightness(&side.views[view], cell));
                self.kept.add(true, 1.0);
                self.shaded.add((ours - theirs).abs() > SHADED * ours.max(theirs) + ROUNDING, 1.0);
            } else if !side.is_shown(cell.center()) {
                continue;
            } else if centred == Edges::Changed {
                self.kept.add(false, 1.0);
            } else {
                let gap = colour_gap(side.own.tint(cell.center()), side.other.tint(side.across(cell.center())));
                self.shaded.add(gap > RECOLOURED, BARE_CELL);
            }
        }
    }
}

fn brightness(plane: &Plane, cell: Rect) -> f32 {
    let row = |y: usize| plane.row(y)[cell.x..][..CELL].iter().map(|&value| u32::from(value)).sum::<u32>();
    (cell.y..cell.bottom()).map(row).sum::<u32>() as f32 / cell.area() as f32
}

/// How one cell compares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Edges {
    Changed,
    /// Neither picture has an edge here.
    Absent,
    Kept,
}

/// Each whole cell of two equally large planes, row by row.
pub(super) fn compare_cells(own: &Plane, view: &Plane) -> Vec<Edges> {
    dispatch!(cpu::level(), _ => compare(own, view))
}

#[inline(always)]
fn compare(own: &Plane, view: &Plane) -> Vec<Edges> {
    let (width, inner) = (own.width, own.width - 2);
    let mut cells = Vec::new();
    let (mut products, mut energies) = (vec![0; width], vec![0; width]);
    for top in (0..own.height / CELL).map(|row| row * CELL) {
        products.fill(0);
        energies.fill(0);
        for y in top.max(1)..(top + CELL).min(own.height - 1) {
            let (a, b) = (neighbours(own, y), neighbours(view, y));
            let (products, energies) = (&mut products[1..][..inner], &mut energies[1..][..inner]);
            for x in 0..inner {
                let slope = |from: &[u8], to: &[u8]| i32::from(to[x]) - i32::from(from[x]);
                let (ax, ay, bx, by) = (slope(a[0], a[1]), slope(a[2], a[3]), slope(b[0], b[1]), slope(b[2], b[3]));
                products[x] += ax * bx + ay * by;
                energies[x] += ax * ax + ay * ay + bx * bx + by * by;
            }
        }
        cells.extend(products.chunks_exact(CELL).zip(energies.chunks_exact(CELL)).map(|(products, energies)| {
            let (product, energy): (i32, i32) = (products.iter().sum(), energies.iter().sum());
            if energy < 2 * (CELL * CELL) as i32 * EDGE * EDGE {
                Edges::Absent
            } else if 2.0 * product as f32 > SAME_EDGES * energy as f32 {
                Edges::Kept
            } else {
                Edges::Changed
            }
        }));
    }
    cells
}

/// The pixels to the left of, right of, above and below the inner pixels of row `y`.
#[inline(always)]
fn neighbours(plane: &Plane, y: usize) -> [&[u8]; 4] {
    let inner = plane.width - 2;
    [
        &plane.row(y)[..inner],
        &plane.row(y)[2..][..inner],
        &plane.row(y - 1)[1..][..inner],
        &plane.row(y + 1)[1..][..inner],
    ]
}
