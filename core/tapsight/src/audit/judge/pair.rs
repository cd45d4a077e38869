//! Which row of the master each row of the list is, whatever their orders.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

/// The likeness that makes two rows one, and that does so for a row in just the place of a missing one.
const ALIKE: f32 = 0.5;
const ALIKE_IN_PLACE: f32 = 0.25;
/// Texts are near from this share of their characters, and then count for this much of being equal.
const NEAR: (f64, f32) = (0.6, 0.9);
/// Up to so many pairs of rows that are left over are all weighed. Past it, only those that share a rare value are.
const ALL_PAIRS: usize = 100_000;
const RARE: usize = 30;
/// The characters of two texts that are compared. The cost grows with their square, and a description may be long.
const COMPARED: usize = 80;

/// A row, as the key of each of its fields.
pub type Keys = Vec<String>;

/// What is known of a field, for pairing.
#[derive(Debug, Clone, Copy)]
pub struct Role {
    /// Rows that differ in it are never one.
    pub is_key: bool,
    /// It can be nearly right.
    pub is_text: bool,
}

struct Pairs {
    of_shown: Vec<Option<usize>>,
    is_used: Vec<bool>,
}

impl Pairs {
    fn join(&mut self, shown: usize, master: usize) -> bool {
        let is_free = self.of_shown[shown].is_none() && self.is_used.get(master) == Some(&false);
        if is_free {
            (self.of_shown[shown], self.is_used[master]) = (Some(master), true);
        }
        is_free
    }

    /// The rows of the master that the neighbours of a row say that it is.
    fn beside(&self, shown: usize) -> [Option<usize>; 2] {
        let after = if shown == 0 { Some(0) } else { self.of_shown[shown - 1].map(|master| master + 1) };
        let before = self
            .of_shown
            .get(shown + 1)
            .map_or(Some(self.is_used.len()), |next| *next)
            .and_then(|it| it.checked_sub(1));
        [after, before].map(|master| master.filter(|&it| self.is_used.get(it) == Some(&false)))
    }

    /// Pairs rows with those that their neighbours point to, down the list and then up.
    fn spread(&mut self, fits: impl Fn(usize, usize) -> bool) {
        let count = self.of_shown.len();
        for (shown, side) in (0..count).map(|it| (it, 0)).chain((0..count).rev().map(|it| (it, 1))) {
            if let Some(master) =
                self.beside(shown)[side].filter(|&it| self.of_shown[shown].is_none() && fits(shown, it))
            {
                self.join(shown, master);
            }
        }
    }
}

/// For each row that is `shown`, its row of the `master`. One that is `vague` was not read well enough to be a stranger.
pub fn pair(master: &[Keys], shown: &[Keys], roles: &[Role], vague: &[bool]) -> Vec<Option<usize>> {
    let mut pairs = Pairs { of_shown: vec![None; shown.len()], is_used: vec![false; master.len()] };
    let mut equals: HashMap<&Keys, VecDeque<usize>> = HashMap::new();
    master.iter().enumerate().for_each(|(at, keys)| equals.entry(keys).or_default().push_back(at));
    let mut counts: HashMap<&Keys, usize> = HashMap::new();
    shown.iter().for_each(|keys| *counts.entry(keys).or_default() += 1);
    for (at, keys) in shown.iter().enumerate().filter(|(_, keys)| counts[keys] == 1) {
        if let Some(rows) = equals.get(keys).filter(|rows| rows.len() == 1) {
            pairs.join(at, rows[0]);
        }
    }
    // Identical rows are told apart by their places, so that the right one is named.
    pairs.spread(|at, row| shown[at] == master[row]);
    for (at, keys) in shown.iter().enumerate() {
        while pairs.of_shown[at].is_none()
            && let Some(row) = equals.get_mut(keys).and_then(VecDeque::pop_front)
        {
            pairs.join(at, row);
        }
    }
    let distinct: Vec<usize> =
        (0..roles.len()).map(|it| master.iter().map(|keys| &keys[it]).collect::<HashSet<_>>().len()).collect();
    let likeness = |at: usize, row: usize| likeness(&shown[at], &master[row], roles, &distinct, master.len());
    let mut weighed: Vec<_> = candidates(&pairs, master, shown)
        .into_iter()
        .map(|(at, row)| {
            let bonus = if pairs.beside(at).contains(&Some(row)) { 0.05 } else { 0.0 };
            (likeness(at, row) + bonus, at, row)
        })
        .collect();
    weighed.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    for &(_, at, row) in weighed.iter().take_while(|it| it.0 > ALIKE) {
        pairs.join(at, row);
    }
    pairs.spread(|at, row| likeness(at, row) >= ALIKE_IN_PLACE);
    pairs.spread(|at, _| vague[at]);
    for &(_, at, row) in weighed.iter().filter(|it| vague[it.1] && it.0 >= ALIKE_IN_PLACE) {
        pairs.join(at, row);
    }
    pairs.of_shown
}

fn candidates(pairs: &Pairs, master: &[Keys], shown: &[Keys]) -> Vec<(usize, usize)> {
    let left: Vec<usize> = (0..shown.len()).filter(|&at| pairs.of_shown[at].is_none()).collect();
    let unused: Vec<usize> = (0..master.len()).filter(|&row| !pairs.is_used[row]).collect();
    if left.len() * unused.len() <= ALL_PAIRS {
        return left.iter().flat_map(|&at| unused.iter().map(move |&row| (at, row))).collect();
    }
    let mut holders: HashMap<(usize, &String), Vec<usize>> = HashMap::new();
    unused
        .iter()
        .for_each(|&row| master[row].iter().enumerate().for_each(|field| holders.entry(field).or_default().push(row)));
    let sharing = |&at: &usize| {
        let rare =
            shown[at].iter().enumerate().filter_map(|field| holders.get(&field)).filter(|rows| rows.len() <= RARE);
        rare.flatten().collect::<BTreeSet<_>>().into_iter().map(move |&row| (at, row))
    };
    left.iter().flat_map(sharing).collect()
}

fn start(text: &str) -> &str {
    text.char_indices().nth(COMPARED).map_or(text, |(end, _)| &text[..end])
}

/// From 0 to 1. A field counts by how many values it has.
fn likeness(shown: &Keys, master: &Keys, roles: &[Role], distinct: &[usize], rows: usize) -> f32 {
    let keys = || (0..roles.len()).filter(|&at| roles[at].is_key);
    if keys().any(|at| shown[at] != master[at]) {
        return 0.0;
    }
    let (mut sum, mut total, mut is_named) = (0.0, 0.0, keys().next().is_some());
    for (at, (a, b)) in shown.iter().zip(master).enumerate() {
        let share = || strsim::normalized_levenshtein(start(a), start(b));
        let near = || roles[at].is_text.then(share).filter(|&share| share >= NEAR.0);
        let is_part = roles[at].is_text && a.chars().count() > 2 && b.contains(a.trim_end_matches('.'));
        let alike = if a == b { 1.0 } else { NEAR.1 * near().or(is_part.then_some(NEAR.0)).unwrap_or(0.0) as f32 };
        let weight = (distinct[at] as f32).ln_1p();
        (sum, total) = (sum + weight * alike, total + weight);
        is_named |= a == b && roles[at].is_text && distinct[at] == rows && !a.is_empty();
    }
    // A name that the master has once is that row, whatever else is wrong.
    if is_named { ALIKE + (1.0 - ALIKE) * (sum / total).max(f32::EPSILON) } else { sum / total }
}
