//! The kinds that a reader has met, so that each keeps its number from frame to frame.

use std::cmp::Reverse;

use super::net::Embedding;
use super::reading::Reading;
use super::taught::by_kind;
use crate::board::Kind;

/// Moving or glinting pieces make small groups that look much like their true kind. So a known kind's log odds gain
/// this much for each doubling of the most pieces that it has had.
const SIZE_BONUS: f32 = 1.5;
/// What the kind of a named example counts as having had: about its share of a usual board.
const NAMED_SIZE: usize = 10;
/// Kinds kept. The numbers above are for those that refusals split off.
pub const MAX_KINDS: usize = 200;

#[derive(Debug, Clone)]
struct Known {
    look: Embedding,
    /// The most pieces of it in one reading.
    size: usize,
    /// Taught boards alone say which pieces are of it.
    taught: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Roster {
    kinds: Vec<Known>,
}

impl Roster {
    /// A roster whose first kinds have these looks, each with whether it was taught.
    pub fn new(looks: impl Iterator<Item = (Embedding, bool)>) -> Self {
        Self { kinds: looks.map(|(look, taught)| Known { look, size: NAMED_SIZE, taught }).collect() }
    }

    /// Whether most pieces are of known kinds, and there is room for the rest. If not, this is other art.
    pub fn knows(&self, reading: &Reading) -> bool {
        let pieces = || reading.cells.iter().zip(&reading.looks).filter(|(cell, _)| cell.kind.is_some());
        let known = pieces().filter(|(cell, look)| {
            reading.taught_kind(cell).is_some() || self.kinds.iter().any(|known| known.look.affinity(look) > 0.0)
        });
        2 * known.count() >= pieces().count() && self.kinds.len() < MAX_KINDS
    }

    /// Gives the reading's kinds their lasting numbers. Two kinds of one reading never get the same.
    pub fn renumber(&mut self, reading: &mut Reading) {
        let groups: Vec<Vec<usize>> = by_kind(reading.cells.iter().map(|cell| cell.kind)).into_values().collect();
        let looks: Vec<_> =
            groups.iter().map(|members| Embedding::mean(members.iter().map(|&index| &reading.looks[index]))).collect();

        // The largest choose first, and those that match nothing are then numbered in the order of their cells.
        let mut order: Vec<usize> = (0..groups.len()).collect();
        order.sort_by_key(|&group| Reverse(groups[group].len()));
        let mut numbers: Vec<Option<usize>> =
            groups.iter().map(|members| reading.taught_kind(&reading.cells[members[0]]).map(usize::from)).collect();
        order.retain(|&group| numbers[group].is_none());
        for group in order {
            let free = self.kinds.iter().enumerate();
            let free = free.filter(|(number, known)| !known.taught && !numbers.contains(&Some(*number)));
            let odds = free.filter_map(|(number, known)| {
                let affinity = known.look.affinity(&looks[group]);
                let size = known.size.min(groups[group].len());
                (affinity > 0.0).then(|| (number, affinity + SIZE_BONUS * (size as f32).log2()))
            });
            numbers[group] = odds.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(number, _)| number);
        }
        for ((members, look), number) in groups.iter().zip(looks).zip(numbers) {
            let number = number.or_else(|| {
                (self.kinds.len() < MAX_KINDS).then(|| {
                    self.kinds.push(Known { look, size: 0, taught: false });
                    self.kinds.len() - 1
                })
            });
            if let Some(number) = number.filter(|&number| members.len() >= self.kinds[number].size) {
                self.kinds[number] = Known { look, size: members.len(), ..self.kinds[number] };
            }
            members.iter().for_each(|&index| reading.cells[index].kind = number.map(|number| number as Kind));
        }
    }
}
