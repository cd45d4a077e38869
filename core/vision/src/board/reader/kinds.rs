//! Groups pieces into kinds, without being told how many there are.

use super::grid::Grid;
use super::mosaic::Mosaic;
use super::net::{Embedding, Sight};

/// Pieces with these log odds are grouped at once, which leaves a few groups to weigh in place of hundreds.
const TWINS: f32 = 6.0;
/// What each line of three that a merge would make takes from its log odds. A settled board has no such line, but
/// some games deal them, so a clear likeness still wins.
const LINE_COST: f32 = 2.5;
/// The most that lines can take.
const MAX_LINE_COST: f32 = 4.5;
/// Splitting a kind only loses swaps, while merging two invents illegal ones, so a merge needs more than even odds.
const MERGE: f32 = 0.5;
/// Two looks of one kind have some pixels that agree to within this many levels. Each doubling of that takes
/// `UNLIKE_COST` from the log odds.
const ALIKE: f32 = 12.0;
const UNLIKE_COST: f32 = 1.7;

/// Cells of one kind, by index.
#[derive(Debug)]
pub struct Group {
    pub members: Vec<usize>,
    /// The mean of their embeddings in this mosaic.
    pub kind: Embedding,
}

impl Group {
    pub fn new(sights: &[Sight], members: Vec<usize>) -> Self {
        Self { kind: Embedding::mean(members.iter().map(|&index| &sights[index].kind)), members }
    }
}

/// The kinds among `pieces`, in the order of their first cells.
pub fn group(mosaic: &Mosaic<'_>, sights: &[Sight], pieces: impl Iterator<Item = usize>) -> Vec<Group> {
    let mut twins: Vec<Vec<usize>> = Vec::new();
    for index in pieces {
        match twins.iter_mut().find(|twins| sights[twins[0]].kind.affinity(&sights[index].kind) > TWINS) {
            Some(twins) => twins.push(index),
            None => twins.push(vec![index]),
        }
    }
    let mut groups: Vec<Group> = twins.into_iter().map(|members| Group::new(sights, members)).collect();
    while let Some((a, b)) = best_merge(mosaic, &groups) {
        let mut members = groups.remove(b).members;
        members.append(&mut groups[a].members);
        groups[a] = Group::new(sights, members);
    }
    groups
}

fn best_merge(mosaic: &Mosaic<'_>, groups: &[Group]) -> Option<(usize, usize)> {
    let (mut best, mut bar) = (None, MERGE);
    for (b, second) in groups.iter().enumerate() {
        for (a, first) in groups[..b].iter().enumerate() {
            let affinity = first.kind.affinity(&second.kind);
            if affinity > bar {
                let lines = (LINE_COST * new_lines(&mosaic.grid, first, second) as f32).min(MAX_LINE_COST);
                let unlike = (mosaic.least_difference(&first.members, &second.members) / ALIKE).log2().max(0.0);
                let odds = affinity - lines - UNLIKE_COST * unlike;
                if odds > bar {
                    (best, bar) = (Some((a, b)), odds);
                }
            }
        }
    }
    best
}

/// How many lines of three take cells from both groups.
fn new_lines(grid: &Grid, a: &Group, b: &Group) -> usize {
    let mut sides = vec![0_u8; grid.rows * grid.cols];
    for (side, group) in [(1, a), (2, b)] {
        group.members.iter().for_each(|&index| sides[index] = side);
    }
    let lines = grid.lines().map(|line| line.map(|index| sides[index]));
    lines.filter(|line| !line.contains(&0) && line.contains(&1) && line.contains(&2)).count()
}
