//! What is counted in a play, and the criteria that alone decide a round.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::history::{History, Made};
use crate::view::Status;

/// So many moves in a row with nothing new are a stall. Fewer are a look around, or a walk back.
const STALL: usize = 5;
/// How many of a stall's moves are named.
const TRIED: usize = 3;

/// What a round must show. With none given, every persona finishes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Criteria {
    /// How many personas must finish, each within the rest.
    pub finishers: Option<usize>,
    /// The most moves, the most that are not understood, and the most in one stall.
    pub moves: Option<usize>,
    pub not_understood: Option<usize>,
    pub stall: Option<usize>,
}

/// What a round or one play of it says of the game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    /// The criteria are met.
    Pass,
    /// They are not.
    Fail,
    /// That hangs on a play that was cut short.
    Incomplete,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        ["PASS", "FAIL", "INCOMPLETE"][self as usize]
    }
}

/// Moves in a row that led to nothing new.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stall {
    /// Its first move, from 1, and how many it took.
    pub first: usize,
    pub moves: usize,
    /// The last new thing before it, and where most of it was spent.
    pub after: String,
    pub place: String,
    /// What was tried most.
    pub tried: Vec<String>,
    /// The play ended in it.
    pub to_the_end: bool,
}

impl Stall {
    pub fn last(&self) -> usize {
        self.first.saturating_add(self.moves.saturating_sub(1))
    }
}

impl Criteria {
    pub fn in_words(&self) -> String {
        let who = self.finishers.map_or("every persona finishes".into(), |count| format!("{count} or more finish"));
        let bounds =
            self.bounds([0; 3]).into_iter().filter_map(|(most, _, what)| Some(format!("at most {} {what}", most?)));
        std::iter::once(who).chain(bounds).collect::<Vec<_>>().join(", with ")
    }

    fn bounds(&self, [moves, not_understood, stall]: [usize; 3]) -> [(Option<usize>, usize, &'static str); 3] {
        [
            (self.moves, moves, "moves"),
            (self.not_understood, not_understood, "moves not understood"),
            (self.stall, stall, "moves in one stall"),
        ]
    }

    /// The bound that a play has gone past. Nothing that follows can mend that, so the play need not go on.
    pub fn breach(&self, history: &History) -> Option<String> {
        let not_understood = history.moves.iter().filter(|made| made.detail.not_understood).count();
        let stall = self.stall.and_then(|_| stalls(history, 1).iter().map(|stall| stall.moves).max()).unwrap_or(0);
        let mut bounds = self.bounds([history.moves.len(), not_understood, stall]).into_iter();
        bounds.find_map(|(most, count, what)| Some(format!("more than {} {what}", most.filter(|&most| count > most)?)))
    }

    /// One play's verdict, with its reason.
    pub fn of_play(&self, history: &History) -> (Verdict, String) {
        match (self.breach(history), history.cut_short(), history.latest.view.status) {
            (Some(breach), ..) => (Verdict::Fail, breach),
            (_, Some(reason), _) => (Verdict::Incomplete, reason),
            (.., Status::Won) => (Verdict::Pass, "finished".into()),
            (.., Status::Lost) => (Verdict::Fail, "lost".into()),
            (.., Status::Over) => (Verdict::Fail, "the game ended unfinished".into()),
            _ => (Verdict::Fail, "gave up".into()),
        }
    }

    /// A play that was cut short counts for neither side. It leaves the round open only where it could turn it.
    pub fn of_round(&self, plays: &[Verdict]) -> Verdict {
        let count = |wanted| plays.iter().filter(|&&verdict| verdict == wanted).count();
        match self.finishers.unwrap_or(plays.len()).max(1) {
            needed if count(Verdict::Pass) >= needed => Verdict::Pass,
            needed if count(Verdict::Pass) + count(Verdict::Incomplete) < needed => Verdict::Fail,
            _ => Verdict::Incomplete,
        }
    }
}

/// The stalls that a summary shows.
pub fn long_stalls(history: &History) -> Vec<Stall> {
    stalls(history, STALL)
}

fn stalls(history: &History, shortest: usize) -> Vec<Stall> {
    let Some((_, opening)) = &history.opening else { return Vec::new() };
    let (mut seen, mut after, mut first, mut found) = (BTreeSet::from([&opening.scene]), &opening.place, 0, Vec::new());
    for at in 0..=history.moves.len() {
        let next = history.moves.get(at).map(|made| &made.detail);
        if next.is_some_and(|detail| detail.not_understood || !seen.insert(&detail.scene)) {
            continue;
        }
        let moves: &[Made] = &history.moves[first..at];
        if moves.len() >= shortest {
            let places = moves.iter().filter(|made| !made.detail.not_understood).map(|made| &made.detail.place);
            found.push(Stall {
                first: first + 1,
                moves: moves.len(),
                after: after.clone(),
                place: commonest(places).into_iter().next().map_or(after.clone(), |(place, _)| place),
                tried: commonest(moves.iter().map(|made| &made.label)).into_iter().take(TRIED).map(times).collect(),
                to_the_end: next.is_none(),
            });
        }
        (first, after) = (at + 1, next.map_or(after, |detail| &detail.place));
    }
    found
}

/// Each text once, with its count, the commonest first.
pub fn commonest<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<(String, usize)> {
    let mut counts = BTreeMap::<&String, usize>::new();
    texts.for_each(|text| *counts.entry(text).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().map(|(text, count)| (text.clone(), count)).collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts
}

pub fn times((text, count): (String, usize)) -> String {
    if count == 1 { text } else { format!("{text} ({count} times)") }
}
