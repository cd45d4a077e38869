//! Whether the pieces on a grid are a match-3 deal. The cell network's word counts, within the rules of the game.

use super::grid::Grid;
use super::impostors::{is_behind_dialog, is_gray, shows_regions};
use super::kinds::Group;
use super::mosaic::Mosaic;
use super::net::{Embedding, Sight, probability};
use crate::Cell;

/// With fewer kinds that recur, or fewer pieces, no game could be played.
const MIN_KINDS: usize = 3;
pub const MIN_PIECES: usize = 9;
/// Of the pairs of twins in a deal, about half lie an odd number of cells apart along either axis.
const MIN_ODD_PAIRS: f32 = 0.15;
/// A cascade, or a first deal that the game has yet to clear, leaves some lines of three standing. With more than this
/// share of the pieces in lines, it is rather a game in which groups are tapped away.
const MAX_LINED: f32 = 0.4;
/// The most belief in another game's board: enough where one is expected, and not otherwise.
const OTHER_GAME_BELIEF: f32 = 0.25;
/// In a deal, most pieces have a twin within this squared distance. Tiles that merely resemble each other, as those of
/// mahjong do, lie five times as far apart.
const TIGHT: f32 = 0.5;
/// What each further unit of that distance takes from the log odds.
const LOOSE_COST: f32 = 4.0;
/// Without colour, kinds that differ by hue alone look the same. The signs of it are a standing line, and two other
/// kinds whose looks are within this squared distance, or which have these log odds of being one.
const NEAR_LOOKS: f32 = 1.2;
const NEAR_KINDS: f32 = 3.0;

/// The probability that this is a match-3 board that can be played.
pub fn belief(mosaic: &Mosaic<'_>, sights: &[Sight], cells: &[Cell], groups: &[Group]) -> f32 {
    let pieces: Vec<&Sight> = sights.iter().zip(cells).filter(|(_, cell)| cell.movable()).map(|it| it.0).collect();
    let kinds: Vec<&Group> = groups.iter().filter(|group| group.members.len() > 1).collect();
    let lined = lined(&mosaic.grid, cells);
    if kinds.len() < MIN_KINDS || pieces.len() < MIN_PIECES || lined > 0 && is_gray(mosaic, cells) {
        return 0.0;
    }
    let odds = pieces.iter().map(|sight| sight.board).sum::<f32>() / pieces.len() as f32;
    let most = if lined as f32 > MAX_LINED * pieces.len() as f32 { OTHER_GAME_BELIEF } else { 1.0 };
    // Copies of taught cells are whole, undimmed and told apart, and a person has said that they make a board.
    if 2 * pieces.iter().filter(|sight| sight.advice.copy).count() > pieces.len() {
        return probability(odds).min(most);
    }
    let run_together = is_gray(mosaic, cells) && has_near_kinds(sights, &kinds);
    if run_together || is_half_pitch(&mosaic.grid, groups) || is_behind_dialog(mosaic, cells) {
        return 0.0;
    }
    let most = if shows_regions(mosaic, cells) { OTHER_GAME_BELIEF } else { most };
    probability(odds - LOOSE_COST * (looseness(&pieces) - TIGHT).max(0.0)).min(most)
}

/// The median squared distance from a piece to the one that is most like it.
fn looseness(pieces: &[&Sight]) -> f32 {
    let nearest = |(index, piece): (usize, &&Sight)| {
        let others = pieces.iter().enumerate().filter(|(other, _)| *other != index);
        others.map(|(_, other)| piece.kind.distance(&other.kind)).fold(f32::MAX, f32::min)
    };
    let mut distances: Vec<f32> = pieces.iter().enumerate().map(nearest).collect();
    *distances.select_nth_unstable_by(pieces.len() / 2, f32::total_cmp).1
}

/// Whether two kinds barely differ.
fn has_near_kinds(sights: &[Sight], kinds: &[&Group]) -> bool {
    let look = |group: &Group| Embedding::mean(group.members.iter().map(|&index| &sights[index].look));
    let near = |a: &Group, b: &Group| look(a).distance(&look(b)) < NEAR_LOOKS || a.kind.affinity(&b.kind) > NEAR_KINDS;
    kinds.iter().enumerate().any(|(index, a)| kinds[..index].iter().any(|b| near(a, b)))
}

/// How many pieces stand in a line of three.
fn lined(grid: &Grid, cells: &[Cell]) -> usize {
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
