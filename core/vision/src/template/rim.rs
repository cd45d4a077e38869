//! The band just inside a masked template's outline. Games mark an item's rank there, by colour alone.
//!
//! A rim is too thin to move any mean, and looks like cover that reaches in from the edge. But a badge takes one side
//! only, and where a sprite has moved it is the background that shows. A recoloured rim is neither.

use std::f32::consts::TAU;

use super::sample::Planes;

/// Slices around the middle, of which half must agree. A badge or a count takes up to five.
const SECTORS: usize = 16;
/// Cells from the outline to the band's inner edge. A rim that is any wider shows in the means.
const DEPTH: usize = 4;
/// A cell with less than this share of opaque pixels shows the background.
const CLEAR: f32 = 0.25;

#[derive(Default)]
struct Sector {
    band: Vec<usize>,
    clear: Vec<usize>,
}

pub struct Rim([Sector; SECTORS]);

impl Rim {
    /// The rim of the cells that have `weights`, whose opaque shares are `alpha`.
    pub fn new(alpha: &[f32], weights: &[f32], places: &[Vec<f32>; 2], (cols, rows): (usize, usize)) -> Self {
        let mut sectors: [Sector; SECTORS] = Default::default();
        for at in 0..cols * rows {
            let turn = places[1][at].atan2(places[0][at]) / TAU + 0.5;
            let sector = &mut sectors[(turn * SECTORS as f32) as usize % SECTORS];
            let (col, row) = (at % cols, at / cols);
            let near_box = col.min(cols - 1 - col).min(row).min(rows - 1 - row) < DEPTH;
            let near_mask = || {
                (1..=DEPTH).flat_map(|n| [at - n, at + n, at - n * cols, at + n * cols]).any(|at| weights[at] == 0.0)
            };
            if weights[at] > 0.0 && (near_box || near_mask()) {
                sector.band.push(at);
            } else if weights[at] == 0.0 && alpha[at] < CLEAR {
                sector.clear.push(at);
            }
        }
        Self(sectors)
    }

    /// Bytes of chroma by which half of the rim or more has shifted, all one way. `own` is less its `means`.
    pub fn shift(&self, own: &Planes, means: [f32; 3], patch: &Planes) -> f32 {
        let anywhere = mean(patch, self.0.iter().flat_map(|sector| &sector.clear));
        let shifts = self.0.each_ref().map(|sector| {
            let behind = mean(patch, sector.clear.iter()).or(anywhere);
            let (mut worst, mut shift) = (0.0, [0.0; 2]);
            for &at in &sector.band {
                let color = [0, 1, 2].map(|plane| own[plane][at] + means[plane]);
                let apart = [0, 1, 2].map(|plane| patch[plane][at] - color[plane]);
                let chroma = apart[1] * apart[1] + apart[2] * apart[2];
                if chroma > worst {
                    let left = behind.map_or(chroma, |behind| unexplained(apart, color, behind).min(chroma));
                    if left > worst {
                        (worst, shift) = (left, [apart[1], apart[2]].map(|part| part * (left / chroma).sqrt()));
                    }
                }
            }
            shift
        });
        let [blue, red] = [0, 1].map(|part| shifts.iter().map(|shift| shift[part]).sum::<f32>());
        let mut along = shifts.map(|shift| shift[0] * blue + shift[1] * red);
        along.sort_by(f32::total_cmp);
        along[SECTORS / 2].max(0.0) / blue.hypot(red).max(1e-6)
    }
}

fn mean<'a>(patch: &Planes, cells: impl Iterator<Item = &'a usize>) -> Option<[f32; 3]> {
    let (sum, count) = cells
        .fold(([0.0; 3], 0), |(sum, count), &at| ([0, 1, 2].map(|plane| sum[plane] + patch[plane][at]), count + 1));
    (count > 0).then(|| sum.map(|sum| sum / count as f32))
}

/// The square of what is left of `apart` once any blend of `color` with what lies `behind` it is allowed for.
fn unexplained(apart: [f32; 3], color: [f32; 3], behind: [f32; 3]) -> f32 {
    let dot = |a: [f32; 3], b: [f32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let toward = [0, 1, 2].map(|plane| behind[plane] - color[plane]);
    let share = (dot(apart, toward) / (dot(toward, toward) + 1.0)).clamp(0.0, 1.0);
    let left = [0, 1, 2].map(|plane| apart[plane] - share * toward[plane]);
    dot(left, left)
}
