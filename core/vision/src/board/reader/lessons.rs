//! What refused swaps teach: that two looks are not one kind, or that a piece cannot move.

use super::roster::MAX_KINDS;
use super::signature::Tones;
use super::tracker::Tracker;
use crate::board::Kind;
use crate::{Board, Cell, Content, Place};

/// A piece of a refused line is taken for another kind only if it is this far from the others, in levels.
const UNLIKE: f32 = 10.0;
/// And this many times as far as they are from each other.
const ODD_ONE_OUT: f32 = 3.0;
/// One refusal may be a lost input, so a kind's first split lapses once this many pieces have arrived in new cells:
/// a few moves. Its next one lasts.
const TRIAL_ARRIVALS: u32 = 40;

/// A look that was wrongly counted in with `kind`.
#[derive(Debug)]
struct Split {
    kind: Kind,
    odd: Tones,
    /// The look that it did not match.
    usual: Tones,
    /// The count of [arrivals](super::history::History::arrivals) at which it lapses.
    until: u32,
}

/// A cell from which a swap was refused, with what it held and the cell that it was to trade with.
#[derive(Debug)]
struct Strike {
    place: Place,
    kind: Option<Kind>,
    partner: Place,
    locked: bool,
}

#[derive(Debug, Default)]
pub struct Lessons {
    splits: Vec<Split>,
    strikes: Vec<Strike>,
}

impl Lessons {
    /// Learns from the refusal to swap `a` and `b` on `board`, which is what `tracker` last saw.
    pub fn refused(&mut self, board: &Board, tracker: &Tracker, a: Place, b: Place, arrivals: u32) {
        let mut lines = promised_lines(board, a, b).chain(promised_lines(board, b, a));
        let split = lines.find_map(|line| odd_one_out(board, tracker, line));
        if let Some(split) = split.filter(|_| MAX_KINDS + self.splits.len() <= usize::from(Kind::MAX)) {
            let first = self.splits.iter().all(|earlier| earlier.kind != split.kind);
            let until = if first { arrivals.saturating_add(TRIAL_ARRIVALS) } else { u32::MAX };
            return self.splits.push(Split { until, ..split });
        }
        // Two refusals with different partners single out the piece that will not move.
        for (place, partner) in [(a, b), (b, a)] {
            match self.strikes.iter_mut().find(|strike| strike.place == place) {
                Some(strike) => strike.locked |= strike.partner != partner,
                None => self.strikes.push(Strike { place, kind: tracker.cell(place).kind, partner, locked: false }),
            }
        }
    }

    /// The cell at `place`, as the tracker has it and the lessons correct it.
    #[inline]
    pub fn cell(&self, tracker: &Tracker, place: Place, arrivals: u32) -> Cell {
        let mut cell = tracker.cell(place);
        if cell.movable() && self.strikes.iter().any(|strike| strike.locked && strike.place == place) {
            cell.content = Content::Locked;
        }
        for (index, split) in self.splits.iter().enumerate() {
            if cell.kind == Some(split.kind) && arrivals < split.until {
                let tones = tracker.signature(place).tones();
                if split.odd.distance(&tones) < split.usual.distance(&tones) {
                    cell.kind = Some((MAX_KINDS + index) as Kind);
                }
            }
        }
        cell
    }

    /// Drops the strikes against pieces that are gone.
    pub fn expire(&mut self, tracker: &Tracker) {
        self.strikes.retain(|strike| {
            let cell = tracker.cell(strike.place);
            cell.content == Content::Unknown || cell.kind == strike.kind
        });
    }
}

/// Each line of three that moving the piece at `from` to `to` should have made, as the places where its pieces are now.
fn promised_lines(board: &Board, from: Place, to: Place) -> impl Iterator<Item = [Place; 3]> {
    let pairs = [(0, 1), (1, 0)].into_iter().flat_map(|axis| [[-2, -1], [-1, 1], [1, 2]].map(|steps| (axis, steps)));
    pairs.filter_map(move |((down, right), steps): ((isize, isize), [isize; 2])| {
        let [first, second] = steps.map(|step| {
            let place = Place::new(to.row.checked_add_signed(step * down)?, to.col.checked_add_signed(step * right)?);
            (place != from && board.get(place)?.kind? == board[from].kind?).then_some(place)
        });
        Some([from, first?, second?])
    })
}

fn odd_one_out(board: &Board, tracker: &Tracker, line: [Place; 3]) -> Option<Split> {
    (0..3).find_map(|turn| {
        let [odd, usual, third] = [0, 1, 2].map(|step| tracker.signature(line[(turn + step) % 3]).tones());
        let apart = odd.distance(&usual).min(odd.distance(&third));
        let kind = board[line[turn]].kind?;
        (apart > UNLIKE.max(ODD_ONE_OUT * usual.distance(&third))).then_some(Split { kind, odd, usual, until: 0 })
    })
}
