//! Applies each marked cell to the cells that look the same, on whatever ground they stand.

use std::collections::BTreeMap;

use super::super::eye::Eye;
use super::super::grid::Grid;
use super::super::net::Sight;
use super::by_kind;
use super::nearness::Nearness;
use super::patch::{Patch, Probe, Sheet, Weights};
use crate::board::Kind;
use crate::{Board, Cell, Content, Frame};

/// Two cells look the same within this many times the usual gap between twins on this board, plus `LEAST_TWIN_GAP`,
/// which is 5 levels.
const TWIN_SPREAD: f32 = 3.0;
const LEAST_TWIN_GAP: f32 = 25.0;
/// And within this squared distance in the network's embedding: even odds of being one kind.
const SAME_LOOK: f32 = 8.0;
/// Within this one the network sees no difference. Only such cells are compared between shifts, which would also
/// bring two kinds that barely differ within reach.
const TWIN_LOOK: f32 = 0.5;
/// The cells that the usual gap is taken from, and that each of them is compared with. It bounds the time.
const SAMPLE: usize = 100;

struct Cells {
    sheet: Sheet,
    patches: Vec<Patch>,
    sights: Vec<Sight>,
}

impl Cells {
    /// How near each of `others` is to the cell at `index`, if it is of a like look at all.
    fn near(&self, index: usize, others: &[usize], weights: &Weights) -> Vec<(usize, Nearness)> {
        let mut probe = Probe::new(&self.sheet, index);
        let looks = others.iter().map(|&other| (other, self.sights[index].look.distance(&self.sights[other].look)));
        let near = |(other, look): (usize, f32)| {
            (other, Nearness { gap: probe.least_gap(&self.patches[other], weights), look, guessed: false })
        };
        looks.filter(|&(other, look)| other != index && look < SAME_LOOK).map(near).collect()
    }

    /// The gap within which two of the `filled` cells look the same. It follows from the median gap to the second
    /// nearest cell, which is the noise of this frame.
    fn reach(&self, filled: &[usize], weights: &Weights) -> f32 {
        let nth = |mut gaps: Vec<f32>, at: usize| {
            gaps.sort_by(f32::total_cmp);
            gaps.get(at).copied()
        };
        let sample = &filled[..filled.len().min(SAMPLE)];
        let second =
            |&index: &usize| nth(self.near(index, sample, weights).iter().map(|it| it.1.gap.core).collect(), 1);
        let gaps: Vec<f32> = sample.iter().filter_map(second).collect();
        let middle = gaps.len() / 2;
        TWIN_SPREAD * nth(gaps, middle).unwrap_or_default() + LEAST_TWIN_GAP
    }
}

fn plain_kind(cell: &Cell) -> Option<Kind> {
    cell.kind.filter(|_| cell.content == Content::Piece)
}

/// Gives each cell the meaning of the nearest marked cell that it looks the same as. Returns the cells that follow no
/// mark, and are neither holes nor plain pieces that a twin bears out.
pub fn spread(frame: &Frame<'_>, board: &mut Board, marked: &[Option<Cell>]) -> Vec<usize> {
    let (grid, seen) = (Grid::of(board), board.cells.clone());
    let (sheet, all): (_, Vec<usize>) = (Sheet::new(frame, &grid), (0..seen.len()).collect());
    let patches = all.iter().map(|&index| sheet.patch(index, [0, 0])).collect();
    let cells = Cells { sheet, patches, sights: Eye::with(|eye| eye.see(frame, &grid)) };
    let kinds = by_kind(seen.iter().map(plain_kind));
    // A marked kind may be two, and the pixels that part them would pass for its ground. So the others show the ground.
    let weights_without = |own: Option<Kind>| {
        Weights::learn(kinds.iter().filter(|(kind, _)| Some(**kind) != own).map(|(_, of)| (&cells.sheet, of.clone())))
    };
    let (usual, mut by_own) = (weights_without(None), BTreeMap::new());
    let filled: Vec<usize> = all.iter().copied().filter(|&index| seen[index].content != Content::Hole).collect();
    let reach = cells.reach(&filled, &usual);

    let mut costs = vec![None; seen.len()];
    for (index, mark) in marked.iter().enumerate().filter_map(|(index, mark)| Some((index, (*mark)?))) {
        let own = plain_kind(&seen[index]);
        let weights = &*by_own.entry(own).or_insert_with(|| weights_without(own));
        // Twins that are drawn a fraction of a pixel apart agree best between two shifts.
        let (mut probe, mut alike) = (Probe::new(&cells.sheet, index), cells.near(index, &all, weights));
        for (other, near) in alike.iter_mut().filter(|(_, near)| near.look < TWIN_LOOK) {
            near.gap.core = probe.finest_core(&cells.patches[*other], weights, near.gap);
        }
        let (mut near, far): (Vec<_>, Vec<_>) = alike.into_iter().partition(|(_, near)| near.gap.core < reach);
        // Those that are still too far from the mark may not be from a cell between.
        let between: Vec<usize> = near.iter().map(|(other, _)| *other).collect();
        near.extend(far.into_iter().filter(|(other, near)| {
            near.gap.core < TWIN_SPREAD * reach
                && cells.near(*other, &between, weights).iter().any(|(_, near)| near.gap.core < reach)
        }));
        let same = near.into_iter().map(|(other, near)| (other, near.cost()));
        for (other, cost) in same.chain([(index, f32::MIN)]) {
            if costs[other].is_none_or(|least| cost < least) {
                (costs[other], board.cells[other]) = (Some(cost), mark);
            }
        }
    }
    let has_twin = |index: usize| {
        let twins = plain_kind(&seen[index]).filter(|_| seen[index].sure()).map_or(&[][..], |kind| &kinds[&kind][..]);
        cells.near(index, twins, &usual).iter().any(|(_, near)| near.gap.core < reach)
    };
    filled.into_iter().filter(|&index| costs[index].is_none() && !has_twin(index)).collect()
}
