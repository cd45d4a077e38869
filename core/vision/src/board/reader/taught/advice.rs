//! Weighs the taught examples against what the cell network saw.
//!
//! A cell's content follows the examples that it is close to, and otherwise the network. For its kind, the clear copies
//! on the board are named first. The network then says which of them each other piece goes with, which it does well on
//! any ground, and so a kind that was never taught stays a kind of its own.

use super::super::grid::Grid;
use super::super::net::{Embedding, Odds, Sight};
use super::nearness::{LOOK_NOISE, Nearness};
use super::patch::{Probe, Sheet};
use super::{Meaning, Taught, by_kind, icons};
use crate::board::Kind;
use crate::{Content, Frame};

/// Unless one in this many of the things on a grid is a copy of a taught one, it is other art, such as a second skin,
/// and the examples keep out of it.
const COPIES_SHARE: usize = 6;
/// From this [cost](Nearness::cost) on, an example says nothing about a cell.
const UNRELATED: f32 = 8.8;
/// The cost that takes one from the log odds.
const COST_PER_ODDS: f32 = 0.4;
/// The network's probabilities are taken to be at least this, so that a copy can overrule its surest word.
const LEAST_ODDS: f32 = 0.01;
/// A piece names its kind by itself below this [cost](Nearness::kind_cost), if it leads the next kind by `CLEAR_LEAD`.
const ANCHOR: f32 = 5.7;
const CLEAR_LEAD: f32 = 0.7;
/// With less of a lead a plain piece gets no kind, and with less than the second a bonus or a locked piece gets none.
const LEAD: f32 = 0.1;
const DRESSED_LEAD: f32 = 1.0;
/// The most squared distance in the network's embedding from a plain piece to those of its kind: well past even
/// odds, as the examples speak for it too. Bonuses of two kinds look much alike, so those must be far closer.
const SAME_KIND: f32 = 15.0;
const DRESSED_SAME_KIND: f32 = 3.0;
/// They do not speak for it from this gap in the core, 30 levels, and then the network must give better than even odds.
/// That is for plain pieces alone, since a glow or a lock makes any piece unlike its kind.
const UNLIKE: f32 = 900.0;
const UNLIKE_SAME_KIND: f32 = 8.0;
/// Within this gap in the core, 20 levels, a piece shows through well enough to be named as a plain one is.
const BARE: f32 = 400.0;
/// The weight of that distance's logarithm, beside the examples' cost.
const COMPANY: f32 = 1.3;
/// A piece that the network is this sure of is not taken for an icon, unless it has been fooled by this game's icons.
const SURE_PIECE: f32 = 0.97;

/// What the examples say of a cell's kind.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Naming {
    /// It is none of theirs, so the network groups it.
    #[default]
    New,
    /// It has no kind, or might be either of two.
    Kindless,
    Named(Kind),
}

impl Naming {
    pub fn kind(self) -> Option<Kind> {
        if let Self::Named(kind) = self { Some(kind) } else { None }
    }
}

/// What the examples say of a cell, beyond its odds.
#[derive(Debug, Clone, Copy, Default)]
pub struct Advice {
    pub naming: Naming,
    /// Whether it is a copy of one.
    pub copy: bool,
}

/// A cell's nearness to each meaning.
struct Near(Vec<(Meaning, Nearness)>);

impl Taught {
    /// Corrects the `sights` of the cells of `grid`.
    pub fn advise(&self, frame: &Frame<'_>, grid: &Grid, sights: &mut [Sight]) {
        let Some(weights) = &self.weights else { return };
        let sheet = Sheet::new(frame, grid);
        let near =
            |(index, sight): (usize, &Sight)| Near(self.compare(&mut Probe::new(&sheet, index), &sight.look, weights));
        let all: Vec<Near> = sights.iter().enumerate().map(near).collect();
        let filled = sights.iter().filter(|sight| sight.odds.hole < 0.5).count();
        if all.iter().filter(|near| near.copies_something()).count() * COPIES_SHARE < filled {
            return;
        }
        let mut evidence = Vec::new();
        for (sight, near) in sights.iter_mut().zip(&all) {
            let doubted = self.has_icons || sight.odds.movable() < SURE_PIECE;
            sight.odds = near.odds(&sight.odds);
            let content = sight.odds.likeliest().0;
            let copy = near.nearest(content).map(|(_, near)| near).filter(|near| near.is_copy());
            let gap = copy.filter(|_| content != Content::Hole).map(|copy| copy.gap.core);
            evidence.push(icons::Evidence { gap, doubted });
            if let Some(copy) = copy {
                sight.advice.copy = true;
                sight.board += self.lift;
                sight.offset = copy.gap.offset().unwrap_or(sight.offset);
            }
        }
        icons::drop_icons(grid, sights, &evidence);
        let anchors: Vec<_> = sights.iter().zip(&all).map(|(sight, near)| near.anchor(sight)).collect();
        let company: Vec<(Kind, Vec<Embedding>)> = by_kind(anchors.iter().copied())
            .into_iter()
            .map(|(kind, cells)| (kind, cells.iter().map(|&index| sights[index].kind).collect()))
            .collect();
        for ((sight, near), anchor) in sights.iter_mut().zip(&all).zip(anchors) {
            sight.advice.naming = anchor.map_or_else(|| near.naming(sight, &company), Naming::Named);
        }
    }
}

impl Near {
    fn copies_something(&self) -> bool {
        self.0.iter().any(|((content, _), near)| *content != Content::Hole && near.is_copy())
    }

    fn nearest(&self, content: Content) -> Option<&(Meaning, Nearness)> {
        self.0.iter().filter(|((own, _), _)| *own == content).min_by(|a, b| a.1.cost().total_cmp(&b.1.cost()))
    }

    fn odds(&self, seen: &Odds) -> Odds {
        let gain = |is: fn(Meaning, bool) -> bool| {
            let costs = self.0.iter().filter(|(meaning, near)| is(*meaning, near.guessed)).map(|(_, near)| near.cost());
            ((UNRELATED - costs.fold(UNRELATED, f32::min)) / COST_PER_ODDS).exp()
        };
        let gains = [
            gain(|(content, _), _| content == Content::Piece),
            gain(|(content, kind), guessed| content == Content::Bonus && (kind.is_some() || guessed)),
            gain(|meaning, guessed| meaning == (Content::Bonus, None) && !guessed),
        ];
        // Whether it moves is weighed first, so that the network's doubt between the three sorts costs nothing.
        let movable = (seen.movable() + LEAST_ODDS) * gains.into_iter().fold(1.0, f32::max);
        let sorts = [(seen.piece, gains[0]), (seen.bonus, gains[1]), (seen.special, gains[2])];
        let sorts = sorts.map(|(odds, gain)| (odds + LEAST_ODDS) * gain);
        let [piece, bonus, special] = sorts.map(|sort| sort / sorts.iter().sum::<f32>() * movable);
        let hole = (seen.hole + LEAST_ODDS) * gain(|(content, _), _| content == Content::Hole);
        let locked = (seen.locked + LEAST_ODDS) * gain(|(content, _), _| content == Content::Locked);
        let obstacle = (seen.obstacle + LEAST_ODDS) * gain(|(content, _), _| content == Content::Obstacle);
        let all = [hole, piece, bonus, special, locked, obstacle, seen.covered];
        all.map(|odds| odds / all.iter().sum::<f32>()).into()
    }

    /// The kinds of plain pieces, each with its nearness.
    fn kinds(&self) -> impl Iterator<Item = (Kind, Nearness)> {
        self.0
            .iter()
            .filter(|((content, _), _)| *content == Content::Piece)
            .filter_map(|((_, kind), near)| Some(((*kind)?, *near)))
    }

    /// Whether it is nearer to a plain piece than to any bonus, as where bright scenery behind it passes for a glow.
    fn is_bare(&self) -> bool {
        let bonus = self.nearest(Content::Bonus).map_or(UNRELATED, |(_, near)| near.cost());
        self.nearest(Content::Piece).is_some_and(|(_, near)| near.gap.core < BARE && near.cost() < bonus)
    }

    /// The kind of a plain piece that is clearly one of the taught ones.
    fn anchor(&self, sight: &Sight) -> Option<Kind> {
        let (kind, cost, lead) = leader(self.kinds().map(|(kind, near)| (kind, near.kind_cost())))?;
        (sight.odds.likeliest().0 == Content::Piece && cost < ANCHOR && lead > CLEAR_LEAD).then_some(kind)
    }

    /// The kind of any other cell, by the `company` of the anchors of each kind.
    fn naming(&self, sight: &Sight, company: &[(Kind, Vec<Embedding>)]) -> Naming {
        let content = sight.odds.likeliest().0;
        let dressed = matches!(content, Content::Bonus | Content::Locked);
        if content != Content::Piece && !dressed {
            return Naming::New;
        }
        let seen = self.0.iter().filter(|((own, _), near)| *own == content && !near.guessed);
        match seen.min_by(|a, b| a.1.cost().total_cmp(&b.1.cost())).filter(|(_, near)| dressed && near.is_repeat()) {
            Some(((_, Some(kind)), near)) if near.is_twin() => return Naming::Named(*kind),
            Some(((Content::Bonus, None), _)) => return Naming::Kindless,
            _ if sight.odds.special >= 0.5 => return Naming::Kindless,
            _ => {}
        }
        let apart = |kind: Kind, near: Nearness| match company.iter().find(|(other, _)| *other == kind) {
            Some((_, anchors)) => anchors.iter().map(|it| it.distance(&sight.kind)).sum::<f32>() / anchors.len() as f32,
            None => near.look,
        };
        let costs = self.kinds().map(|(kind, near)| {
            let apart = apart(kind, near);
            let same_kind = if dressed || near.gap.core < UNLIKE { SAME_KIND } else { UNLIKE_SAME_KIND };
            ((kind, apart, same_kind), near.kind_cost() + COMPANY * (apart + LOOK_NOISE).ln())
        });
        // Where only a guess speaks for a bonus, a copy of a plain piece is of that piece's kind either way.
        let guessed = self.nearest(content).is_some_and(|(_, near)| content == Content::Bonus && near.guessed);
        let dressed = dressed && !(guessed && self.kinds().any(|(_, near)| near.is_copy()));
        let reach =
            if dressed && !(content == Content::Bonus && self.is_bare()) { DRESSED_SAME_KIND } else { SAME_KIND };
        let least_lead = if dressed { DRESSED_LEAD } else { LEAD };
        match leader(costs) {
            Some(((_, apart, same_kind), ..)) if apart >= same_kind => Naming::New,
            Some(((kind, apart, _), _, lead)) if apart < reach && lead > least_lead => Naming::Named(kind),
            Some(_) => Naming::Kindless,
            None => Naming::New,
        }
    }
}

/// The thing of least cost, that cost, and how much more the next one has.
fn leader<T>(costs: impl Iterator<Item = (T, f32)>) -> Option<(T, f32, f32)> {
    let mut costs: Vec<_> = costs.collect();
    costs.sort_by(|a, b| a.1.total_cmp(&b.1));
    let next = costs.get(1).map_or(f32::MAX, |(_, cost)| *cost);
    costs.into_iter().next().map(|(first, cost)| (first, cost, next - cost))
}
