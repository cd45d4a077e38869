//! Whether the pieces on a grid are a match-3 deal. The cell network's word counts, within the rules of the game.

use super::grid::Grid;
use super::kinds::Group;
use super::net::{Sight, probability};
use crate::Cell;

/// With fewer kinds that recur, or fewer pieces, no game could be played.
const MIN_KINDS: usize = 3;
pub const MIN_PIECES: usize = 9;
/// Of the pairs of twins in a deal, about half lie an odd number of cells apart along either axis.
const MIN_ODD_PAIRS: f32 = 0.15;
/// A cascade, or a first deal that the game has yet to clear, leaves some lines of three standing. With more than this
/// share of the pieces in lines, it is rather a game in which groups are tapped away.
const MAX_LINED: f32 = 0.4;
/// The most belief in such a board: enough where one is expected, and not otherwise.
const LINED_BELIEF: f32 = 0.25;

/// The probability that this is a match-3 board, on which `lined` pieces stand in lines.
pub fn belief(grid: &Grid, sights: &[Sight], cells: &[Cell], groups: &[Group], lined: usize) -> f32 {
    let odds = || sights.iter().zip(cells).filter(|(_, cell)| cell.movable()).map(|(sight, _)| sight.board);
    let (pieces, kinds) = (odds().count(), groups.iter().filter(|group| group.members.len() > 1).count());
    // Half a cell is no copy of a taught one.
    let copies = sights.iter().zip(cells).filter(|(sight, cell)| sight.advice.copy && cell.movable()).count();
    if kinds < MIN_KINDS || pieces < MIN_PIECES || 2 * copies <= pieces && is_half_pitch(grid, groups) {
        return 0.0;
    }
    let belief = probability(odds().sum::<f32>() / pieces as f32);
    if lined as f32 > MAX_LINED * pieces as f32 { belief.min(LINED_BELIEF) } else { belief }
}

/// How many pieces stand in a line of three.
pub fn lined(grid: &Grid, cells: &[Cell]) -> usize {
    let mut in_line = vec![false; cells.len()];
    for line in grid.lines() {
        let [a, b, c] = line.map(|index| cells[index].kind.filter(|_| cells[index].movable()));
        if a.is_some() && a == b && b == c {
            line.iter().for_each(|&index| in_line[index] = true);
        }
    }
    in_line.iter().filter(|&&lined| lined).count()
}

/// Whether twins keep to every second row or column, as they do where each true cell has been cut in two.
fn is_half_pitch(grid: &Grid, groups: &[Group]) -> bool {
    let pairs: usize = groups.iter().map(|group| group.members.len() * (group.members.len() - 1) / 2).sum();
    [1, grid.cols].into_iter().zip([grid.cols, grid.rows]).any(|(step, count)| {
        let odd_pairs = groups.iter().map(|group| {
            let odd = group.members.iter().filter(|&index| index / step % count % 2 == 1).count();
            odd * (group.members.len() - odd)
        });
        (odd_pairs.sum::<usize>() as f32) < MIN_ODD_PAIRS * pairs as f32
    })
}
