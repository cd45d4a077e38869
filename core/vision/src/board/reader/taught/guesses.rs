//! One board shows a lock, a bonus or a coat of jelly with few of the kinds. This guesses how it looks with the others.

use super::patch::Weights;
use super::{Example, Meaning};
use crate::Content;
use crate::board::Kind;

/// Locks or bonuses, and changes of ground, that are put on the other kinds. More add little but time.
const MAX_MODELS: usize = 3;
const MAX_GROUNDS: usize = 2;
/// Two pieces of one kind that are this far apart over the whole cell, 15 levels, stand on different grounds.
const OTHER_GROUND: f32 = 225.0;
/// A guess that is this close to what it was made from, 8 levels, shows nothing new.
const NOTHING_NEW: f32 = 64.0;

/// Further examples, from those that were taught. A guessed lock or bonus has no kind, as it is too rough to name one.
pub fn guesses(taught: &[(Meaning, Vec<Example>)], weights: &Weights) -> Vec<(Meaning, Example)> {
    let plain: Vec<(Kind, &[Example])> = taught
        .iter()
        .filter_map(|((content, kind), alike)| Some((kind.filter(|_| *content == Content::Piece)?, &alike[..])))
        .collect();
    let gap = |a: &Example, b: &Example| a.patch.gap(&b.patch, weights).whole;
    let others = |own: Kind, base: &Example| {
        let others = plain.iter().filter(|(kind, _)| *kind != own);
        others.filter_map(|(kind, alike)| Some((*kind, least(alike.iter(), |it| gap(it, base))?))).collect::<Vec<_>>()
    };
    let mut guesses = Vec::new();
    for content in [Content::Locked, Content::Bonus] {
        let dressed =
            taught.iter().filter(|((own, kind), _)| *own == content && (kind.is_some() || content == Content::Locked));
        for ((_, kind), alike) in dressed.take(MAX_MODELS) {
            let (model, bare) = (&alike[0], plain.iter().filter(|(own, _)| kind.is_none_or(|kind| kind == *own)));
            let bare = bare.flat_map(|(kind, alike)| alike.iter().map(move |it| (*kind, it)));
            let Some((own, base)) = least(bare, |(_, it)| gap(it, model)) else { continue };
            for (_, other) in others(own, base) {
                let look = model.look.moved(&base.look, &other.look);
                let guess = Example { patch: other.patch.dressed(&base.patch, &model.patch), look, guessed: true };
                guesses.extend((gap(&guess, model) > NOTHING_NEW).then_some(((content, None), guess)));
            }
        }
    }
    let mut grounds: Vec<_> = plain
        .iter()
        .filter_map(|&(kind, alike)| {
            let pairs = alike.iter().flat_map(|a| alike.iter().map(move |b| (kind, a, b)));
            least(pairs, |(_, a, b)| -gap(a, b)).filter(|(_, a, b)| gap(a, b) > OTHER_GROUND)
        })
        .collect();
    grounds.sort_by(|a, b| gap(b.1, b.2).total_cmp(&gap(a.1, a.2)));
    for &(own, a, b) in grounds.iter().take(MAX_GROUNDS) {
        for (base, model) in [(a, b), (b, a)] {
            for (kind, other) in others(own, base) {
                let look = other.look.moved(&base.look, &model.look);
                let guess = Example { patch: other.patch.grounded(&base.patch, &model.patch), look, guessed: true };
                guesses.extend((gap(&guess, other) > NOTHING_NEW).then_some(((Content::Piece, Some(kind)), guess)));
            }
        }
    }
    guesses
}

fn least<T>(things: impl Iterator<Item = T>, cost: impl Fn(&T) -> f32) -> Option<T> {
    things.map(|thing| (cost(&thing), thing)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, thing)| thing)
}
