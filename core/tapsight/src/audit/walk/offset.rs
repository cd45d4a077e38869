//! How far a list moved between two looks, by the lines that both have.
//!
//! Pixels alone cannot tell one row from the next where only a digit differs, and a fixed background or header pulls
//! them toward no move at all. Lines can: an offset fits where like lands on like, and nothing lands on something else.

use std::collections::{HashMap, HashSet};

use super::eyes::{Line, Origin};
use crate::Rect;
use crate::audit::value::key;

/// How far a line's box wanders from look to look, in its heights and at least in pixels.
const WANDER: (f32, f32) = (0.15, 3.0);
/// A reading with less confidence contradicts nothing. `x5` has about 0.5, since it may as well be `×5`.
const CREDIBLE: f32 = 0.4;
/// A misread is forgiven among so many lines that agree.
const TWINS_PER_CONFLICT: usize = 5;
/// The share of the lines that stay where they are when the list does, whatever blinks.
const STILL: f32 = 0.7;
/// How many offsets are weighed: more than a screen has rows.
const MAX_FITS: usize = 48;

/// A line as it is compared.
#[derive(Debug, Clone)]
pub struct Mark {
    pub rect: Rect,
    /// Its text, less what two readings of it may differ in.
    gist: String,
    credible: bool,
}

/// The lines that can be followed. A countdown cannot.
pub fn marks(lines: &[Line]) -> Vec<Mark> {
    let ticks = |text: &str| text.as_bytes().windows(3).any(|run| matches!(run, [b'0'..=b'9', b':', b'0'..=b'9']));
    let mark = |line: &Line| Mark { rect: line.rect, gist: gist(&line.text), credible: line.confidence >= CREDIBLE };
    lines.iter().filter(|line| line.origin != Origin::Check && !ticks(&line.text)).map(mark).collect()
}

pub fn gist(text: &str) -> String {
    key(text).replace(['l', '|'], "i").replace(|c: char| !c.is_alphanumeric(), "")
}

impl Mark {
    fn slack(&self) -> f32 {
        (WANDER.0 * self.rect.height as f32).clamp(WANDER.1, 2.0 * WANDER.1)
    }

    /// How far up it would have moved to be `other`, if it could be.
    fn rise_to(&self, other: &Self) -> Option<f32> {
        let (here, there) = (self.rect.center(), other.rect.center());
        (self.gist == other.gist && (here.x - there.x).abs() <= 3.0 * self.slack()).then_some(here.y - there.y)
    }

    fn is_at(&self, rise: f32, others: &[Self]) -> bool {
        others.iter().any(|other| self.rise_to(other).is_some_and(|found| (found - rise).abs() <= self.slack()))
    }

    fn contradicts(&self, rise: f32, other: &Self) -> bool {
        let (a, b) = (self.rect, other.rect);
        let is_level = (a.center().y - rise - b.center().y).abs() < a.height.min(b.height) as f32 / 3.0;
        // One look may have split what the other took for one line.
        let is_part = || {
            a.width.abs_diff(b.width) > a.height && (self.gist.contains(&other.gist) || other.gist.contains(&self.gist))
        };
        let is_like = 3 * a.height.min(b.height) > 2 * a.height.max(b.height) && self.credible && other.credible;
        is_level && a.x < b.right() && b.x < a.right() && is_like && self.gist != other.gist && !is_part()
    }
}

/// Whether the line is at the same place among `others`.
pub fn stays(line: &Line, others: &[Mark]) -> bool {
    Mark { rect: line.rect, gist: gist(&line.text), credible: true }.is_at(0.0, others)
}

/// Whether the list, which is about in `view`, is where it was.
pub fn is_still(before: &[Mark], after: &[Mark], view: Rect) -> bool {
    let inside =
        |marks: &[Mark]| marks.iter().filter(|it| view.contains(it.rect.center())).cloned().collect::<Vec<_>>();
    let (old, new) = (inside(before), inside(after));
    let (kept, gone): (Vec<_>, Vec<_>) = old.iter().partition(|mark| mark.is_at(0.0, after));
    let is_lone = |mark: &Mark, marks: &[Mark]| marks.iter().filter(|other| mark.rise_to(other).is_some()).count() == 1;
    let has_moved =
        |mark: &&Mark| mark.credible && mark.gist.len() > 1 && is_lone(mark, before) && is_lone(mark, after);
    let needed = STILL * old.len().max(new.len()) as f32;
    // A box that is only drawn otherwise overlaps its old self.
    let left = |mark: &&Mark| {
        has_moved(mark) && !after.iter().any(|it| it.gist == mark.gist && it.rect.overlap(mark.rect) > 0.5)
    };
    kept.len() as f32 >= needed && !gone.iter().any(left)
}

/// One way in which the list may have moved.
#[derive(Debug, Clone, Copy)]
pub struct Fit {
    /// How far up its contents went.
    pub rise: f32,
    /// What holds the lines that agree, in the earlier frame and in the later.
    pub from: Rect,
    pub to: Rect,
    /// How many different texts agree.
    pub texts: usize,
    conflicts: usize,
}

impl Fit {
    /// No move at all.
    pub const NONE: Self =
        Self { rise: 0.0, from: Rect::new(0, 0, 0, 0), to: Rect::new(0, 0, 0, 0), texts: 0, conflicts: 0 };

    fn score(&self) -> isize {
        self.texts as isize - 2 * self.conflicts as isize
    }
}

/// The offsets that fit best. There are several where rows repeat, and none where the frames do not overlap.
pub fn fits(before: &[Mark], after: &[Mark]) -> Vec<Fit> {
    let mut by_gist: HashMap<&str, Vec<&Mark>> = HashMap::new();
    after.iter().for_each(|mark| by_gist.entry(&mark.gist).or_default().push(mark));
    let mut twins: Vec<(f32, &Mark, &Mark)> = Vec::new();
    for old in before.iter().filter(|mark| !mark.gist.is_empty()) {
        let found =
            by_gist.get(&*old.gist).into_iter().flatten().filter_map(|&new| Some((old.rise_to(new)?, old, new)));
        twins.extend(found.filter(|(rise, ..)| rise.abs() > old.slack()));
    }
    twins.sort_by(|a, b| a.0.total_cmp(&b.0));
    let fit = |group: &[(f32, &Mark, &Mark)]| {
        let (from, to) =
            group.iter().map(|it| (it.1.rect, it.2.rect)).reduce(|a, b| (a.0.union(b.0), a.1.union(b.1)))?;
        let texts = group.iter().map(|it| &it.1.gist).collect::<HashSet<_>>().len();
        (group.len() > 1)
            .then_some((group.len(), Fit { rise: group[group.len() / 2].0, from, to, texts, conflicts: 0 }))
    };
    let mut found: Vec<_> = twins.chunk_by(|a, b| b.0 - a.0 <= WANDER.1).filter_map(fit).collect();
    found.sort_by_key(|(count, fit)| std::cmp::Reverse((fit.texts, *count)));
    found.truncate(MAX_FITS);
    // What stays in its place is a header, which rows pass under.
    let loose = |marks: &'_ [Mark], others: &[Mark]| {
        marks.iter().filter(|it| !it.is_at(0.0, others)).cloned().collect::<Vec<_>>()
    };
    let (old, new) = (loose(before, after), loose(after, before));
    for (_, fit) in &mut found {
        fit.conflicts = old.iter().filter(|mark| new.iter().any(|other| mark.contradicts(fit.rise, other))).count();
    }
    let holds =
        |(count, fit): (usize, Fit)| (fit.conflicts * TWINS_PER_CONFLICT <= count && fit.score() > 0).then_some(fit);
    let mut found: Vec<Fit> = found.into_iter().filter_map(holds).collect();
    if let Some(best) = found.iter().copied().max_by_key(|fit| (fit.score(), std::cmp::Reverse(fit.conflicts))) {
        found.retain(|fit| fit.score() >= best.score() - 1 && fit.conflicts <= best.conflicts);
    }
    found
}

/// Rows at the foot of the view that are all alike.
#[derive(Debug, Clone, Copy)]
pub struct Repeat {
    /// From one to the next.
    pub period: f32,
    /// The top of the lowest line that is not like those under it.
    pub broken_at: Option<usize>,
}

pub fn repeat(marks: &[Mark], view: Rect) -> Option<Repeat> {
    let mut marks: Vec<_> = marks.iter().filter(|it| it.credible && view.contains(it.rect.center())).cloned().collect();
    marks.sort_by_key(|mark| std::cmp::Reverse(mark.rect.y));
    // The very lowest lines may be cut off, so the periods of several are tried.
    let foot = marks.first().map(|mark| mark.rect.y.saturating_sub(mark.rect.height / 2))?;
    let above: Vec<_> = marks.iter().filter(|mark| mark.rect.y < foot).collect();
    let period = |mark: &&Mark| marks.iter().filter_map(|it| mark.rise_to(it)).find(|&rise| rise > mark.slack());
    let run = |period: f32| {
        let has_room = |mark: &&&Mark| mark.rect.y as f32 + period < foot as f32;
        let broken = above.iter().filter(has_room).find(|mark| !mark.is_at(-period, &marks));
        let broken_at = broken.map(|mark| mark.rect.y);
        ((foot - broken_at.unwrap_or(view.y).min(foot)) as f32 >= 2.0 * period).then_some(Repeat { period, broken_at })
    };
    above
        .iter()
        .take(MAX_FITS / 8)
        .filter_map(period)
        .filter_map(run)
        .min_by_key(|it| (it.broken_at, it.period as usize))
}
