//! From the finder's votes to a grid: gather those that speak of one board, and fit a wave along each axis.

use std::f32::consts::TAU;

use num_complex::Complex32;

use super::eye::Survey;
use super::grid::Grid;
use super::net::STRIDE;
use crate::{Lattice, Place, Point, Rect};

/// A vote counts from this probability. It is low because the cell network has the last word.
const ON_BOARD: f32 = 0.2;
/// Votes that touch belong to one patch unless their pitches differ by more than this factor.
const SAME_PITCH: f32 = 1.25;
/// The true pitch is sought within this factor of the finder's own guess.
const PITCH_RANGE: f32 = 1.2;
/// Pitches tried. Between two of them the far side of the largest board moves by a fiftieth of a cell.
const PITCH_STEPS: usize = 256;
/// Islands of one board lie within this many cells of each other.
const MAX_GAP: f32 = 4.0;
/// How well an island must follow the lattice of the main patch: 1 is perfectly, and 0 is not at all.
const IN_STEP: f32 = 0.6;
/// A cell is on the board where its votes reach this share of the strongest cell's.
const CELL_SHARE: f32 = 0.35;

/// Votes that touch and agree on the pitch.
pub struct Patch {
    members: Vec<usize>,
    /// The finder's guess, along x and y.
    pub pitch: [f32; 2],
    /// About how many cells of a board it stands for.
    pub cells: f32,
    /// In frame pixels.
    pub bounds: Rect,
}

impl Patch {
    fn new(survey: &Survey, members: Vec<usize>) -> Self {
        let votes = || members.iter().map(|&index| &survey.votes[index]);
        let weight: f32 = votes().map(|vote| vote.on_board).sum();
        let pitch = [0, 1].map(|axis| votes().map(|vote| vote.on_board * vote.pitch[axis]).sum::<f32>() / weight);
        let [width, height] = survey.step.map(|step| step * STRIDE as f32);
        let spot = |&index: &usize| {
            let Point { x, y } = survey.point(index);
            Rect::new((x - width / 2.0) as usize, (y - height / 2.0) as usize, width as usize + 1, height as usize + 1)
        };
        let bounds = members.iter().map(spot).reduce(Rect::union).unwrap_or_default();
        Self { members, pitch, cells: weight * width * height / (pitch[0] * pitch[1]), bounds }
    }
}

fn alike(a: [f32; 2], b: [f32; 2]) -> bool {
    (1.0 / SAME_PITCH..SAME_PITCH).contains(&(a[0] * a[1] / (b[0] * b[1])).sqrt())
}

/// The patches of a survey, the largest in cells first.
pub fn patches(survey: &Survey) -> Vec<Patch> {
    let Survey { votes, cols, .. } = survey;
    let mut free: Vec<bool> = votes.iter().map(|vote| vote.on_board >= ON_BOARD).collect();
    let mut patches = Vec::new();
    for seed in 0..votes.len() {
        if !std::mem::take(&mut free[seed]) {
            continue;
        }
        let (mut members, mut next) = (vec![seed], 0);
        while let Some(&index) = members.get(next) {
            let (left, right) = (index % cols > 0, index % cols + 1 < *cols);
            let sides =
                [left.then(|| index - 1), right.then_some(index + 1), index.checked_sub(*cols), Some(index + cols)];
            for side in sides.into_iter().flatten() {
                if free.get(side) == Some(&true) && alike(votes[side].pitch, votes[index].pitch) {
                    free[side] = false;
                    members.push(side);
                }
            }
            next += 1;
        }
        patches.push(Patch::new(survey, members));
    }
    patches.sort_by(|a, b| b.cells.total_cmp(&a.cells));
    patches
}

/// The cells of the board that `main` is a part of. Its islands are taken out of `others`.
pub fn fit(survey: &Survey, mut main: Patch, others: &mut Vec<Patch>) -> Option<Grid> {
    loop {
        let lattice = fit_lattice(survey, &main);
        let Some(island) = others.iter().position(|other| is_island(survey, &main, &lattice, other)) else {
            return extent(survey, &main, lattice);
        };
        main.members.extend(others.remove(island).members);
        main = Patch::new(survey, main.members);
    }
}

/// A lattice whose first cell lies before the patch.
fn fit_lattice(survey: &Survey, patch: &Patch) -> Lattice {
    let start = survey.point(0);
    let [(x0, dx), (y0, dy)] =
        [(0, start.x, patch.bounds.x), (1, start.y, patch.bounds.y)].map(|(axis, start, edge)| {
            let line = |index: usize| [index % survey.cols, index / survey.cols][axis];
            let mut lines = vec![Complex32::ZERO; line(survey.votes.len() - 1) + 1];
            for &index in &patch.members {
                lines[line(index)] += survey.votes[index].phase[axis] * survey.votes[index].on_board;
            }
            let spacing = survey.step[axis] * STRIDE as f32;
            let (centre, pitch) = fit_wave(&lines, patch.pitch[axis] / spacing);
            let (centre, pitch) = (start + centre * spacing, pitch * spacing);
            (centre + ((edge as f32 - centre) / pitch).floor() * pitch, pitch)
        });
    Lattice { x0, y0, dx, dy }
}

/// A crest and the length of the wave that `lines` follow best, both in lines.
pub fn fit_wave(lines: &[Complex32], guess: f32) -> (f32, f32) {
    let pitches = (0..=PITCH_STEPS).map(|step| guess * PITCH_RANGE.powf(2.0 * step as f32 / PITCH_STEPS as f32 - 1.0));
    let responses = pitches.map(|pitch| {
        let turn = Complex32::cis(-TAU / pitch);
        (lines.iter().rev().fold(Complex32::ZERO, |sum, line| sum * turn + line), pitch)
    });
    let (response, pitch) = responses.max_by(|a, b| a.0.norm_sqr().total_cmp(&b.0.norm_sqr())).unwrap_or_default();
    (-response.arg() / TAU * pitch, pitch)
}

fn is_island(survey: &Survey, main: &Patch, lattice: &Lattice, other: &Patch) -> bool {
    let joint = main.bounds.union(other.bounds);
    let gap = |joint: usize, a: usize, b: usize, pitch: f32| joint.saturating_sub(a + b) as f32 / pitch;
    let near = gap(joint.width, main.bounds.width, other.bounds.width, lattice.dx) <= MAX_GAP
        && gap(joint.height, main.bounds.height, other.bounds.height, lattice.dy) <= MAX_GAP;
    let in_step = |axis: usize| {
        let (mut agreement, mut total) = (0.0, 0.0);
        for &index in &other.members {
            let phase = survey.votes[index].phase[axis];
            agreement += (phase * Complex32::cis(-TAU * lattice.locate(survey.point(index))[axis])).re;
            total += phase.norm();
        }
        agreement >= IN_STEP * total
    };
    near && alike(main.pitch, other.pitch) && in_step(0) && in_step(1)
}

/// The cells that the patch's votes cover.
fn extent(survey: &Survey, patch: &Patch, lattice: Lattice) -> Option<Grid> {
    let count = |pixels: usize, pitch: f32| (pixels as f32 / pitch) as usize + 3;
    let grid =
        Grid { lattice, rows: count(patch.bounds.height, lattice.dy), cols: count(patch.bounds.width, lattice.dx) };
    let mut support = vec![0.0_f32; grid.rows * grid.cols];
    for &index in &patch.members {
        if let Some(place) = grid.place_at(survey.point(index)) {
            support[grid.index(place)] += survey.votes[index].on_board;
        }
    }
    let enough = support.iter().copied().fold(0.0, f32::max) * CELL_SHARE;
    grid.around(grid.places().filter(|&place: &Place| support[grid.index(place)] > enough))
}
