//! What corrected boards teach. Each of their cells is an example, which overrules the networks for the cells that
//! look like it, and leaves the others to them.
//!
//! [`patch`] compares pixels, and [`advice`] weighs that against the networks. [`guesses`] fills in what one board did
//! not show, and [`sprites`] finds a board that the finder misses. [`marks`] makes a corrected board from a person's
//! few corrections.

mod advice;
mod guesses;
mod icons;
mod lesson;
mod marks;
mod nearness;
mod patch;
mod spread;
mod sprites;

use std::collections::BTreeMap;

pub use self::advice::{Advice, Naming};
pub use self::lesson::TaughtBoard;
pub use self::marks::{Correction, Placement, correct_board};
use self::nearness::Nearness;
use self::patch::{Gap, Patch, Probe, Sheet, Weights};
use self::sprites::Sprites;
use super::eye::Eye;
use super::grid::Grid;
use super::net::{Embedding, Sight};
use super::roster::MAX_KINDS;
use crate::board::Kind;
use crate::{Cell, Content, Error, Frame, Place, Rect, Result};

/// An example this close to another of its meaning, over the whole cell, adds nothing: 4 levels.
const REPEAT: f32 = 16.0;
/// The most examples of one meaning, which bounds the time of a read. Holes reach it first, being all scenery.
const MAX_ALIKE: usize = 48;
/// The log odds of being a board that a taught board is lifted to, and by which any copy of its pieces is lifted.
const TRUST: f32 = 3.0;
/// The refined gap is sought for this many examples of each meaning.
const REFINED: usize = 2;
/// No shift makes up for this much cost.
const HOPELESS: f32 = 3.0;

/// What a cell holds, with a kind by the reader's own numbers.
type Meaning = (Content, Option<Kind>);

#[derive(Debug)]
struct Example {
    patch: Patch,
    look: Embedding,
    /// It was [guessed](guesses), and not seen.
    guessed: bool,
}

/// A taught board's place.
#[derive(Debug)]
struct Spot {
    lesson: TaughtBoard,
    /// Pieces beside it were said to be no part of it, so it must not grow.
    bounded: bool,
}

#[derive(Debug, Default)]
pub struct Taught {
    examples: Vec<(Meaning, Vec<Example>)>,
    weights: Option<Box<Weights>>,
    /// What a copy adds to the log odds of being a board.
    lift: f32,
    spots: Vec<Spot>,
    /// What the network took for pieces stood beside a taught board.
    has_icons: bool,
    sprites: Option<Sprites>,
}

impl Taught {
    /// Kinds that `names` lacks are added to it.
    pub fn new(lessons: &[TaughtBoard], names: &mut Vec<String>) -> Result<Self> {
        let mut this = Self::default();
        if lessons.is_empty() {
            return Ok(this);
        }
        let mut sheets = Vec::new();
        for lesson in lessons {
            let (picture, grid) = lesson.picture();
            sheets.push((Sheet::new(&picture, &grid), meanings(lesson, &grid, names)?));
        }
        let kinds = sheets.iter().flat_map(|(sheet, meanings)| {
            let plain = meanings.iter().map(|meaning| meaning.filter(|(content, _)| *content == Content::Piece)?.1);
            by_kind(plain).into_values().map(move |cells| (sheet, cells))
        });
        let weights = Weights::learn(kinds);
        for (lesson, (sheet, meanings)) in lessons.iter().zip(&sheets) {
            let (picture, grid) = lesson.picture();
            let sights = Eye::with(|eye| eye.see(&picture, &grid));
            let bounded = this.learn(&grid, sheet, meanings, &sights, &weights);
            this.spots.extend(lesson.placed.then(|| Spot { lesson: lesson.clone(), bounded }));
        }
        for (meaning, guess) in guesses::guesses(&this.examples, &weights) {
            this.alike(meaning, true).push(guess);
        }
        Ok(Self { weights: Some(Box::new(weights)), sprites: Sprites::new(&lessons[0]), ..this })
    }

    /// The examples of one meaning. Guesses of a lock or a bonus keep apart from what was seen.
    fn alike(&mut self, meaning: Meaning, guessed: bool) -> &mut Vec<Example> {
        let fits = |(known, alike): &(Meaning, Vec<Example>)| {
            *known == meaning && (meaning.0 == Content::Piece || alike[0].guessed == guessed)
        };
        let at = self.examples.iter().position(fits).unwrap_or_else(|| {
            self.examples.push((meaning, Vec::new()));
            self.examples.len() - 1
        });
        &mut self.examples[at].1
    }

    pub fn is_empty(&self) -> bool {
        self.weights.is_none()
    }

    /// The grid around the taught pieces in `frame`, which is a part of one with these `bounds`.
    pub fn find_pieces(&self, frame: &Frame<'_>, bounds: Rect) -> Option<Grid> {
        self.sprites.as_ref()?.find(frame, [bounds.width as f32, bounds.height as f32])
    }

    /// Takes in one board, and says whether copies of its pieces stand in the ring around it.
    fn learn(
        &mut self,
        grid: &Grid,
        sheet: &Sheet,
        meanings: &[Option<Meaning>],
        sights: &[Sight],
        weights: &Weights,
    ) -> bool {
        let (ring, inner): (Vec<Place>, Vec<Place>) = grid.places().partition(|&place| grid.on_rim(place));
        let (mut bounded, mut odds) = (false, Vec::new());
        for place in inner.into_iter().chain(ring) {
            let index = grid.index(place);
            let Some(meaning) = meanings[index] else { continue };
            let (mut probe, look) = (Probe::new(sheet, index), sights[index].look);
            odds.extend((meaning.0 == Content::Piece).then_some(sights[index].board));
            if grid.on_rim(place) && sights[index].odds.hole < 0.5 {
                self.has_icons |= sights[index].odds.movable() > 0.5;
                let mut near = self.compare(&mut probe, &look, weights).into_iter();
                // As an example of a hole, this would take true pieces off the board.
                if near.any(|((content, _), near)| content != Content::Hole && near.is_repeat()) {
                    bounded = true;
                    continue;
                }
            }
            let alike = self.alike(meaning, false);
            if alike.len() < MAX_ALIKE && alike.iter().all(|it| probe.gap(&it.patch, weights, [0, 0]).whole > REPEAT) {
                alike.push(Example { patch: sheet.patch(index, [0, 0]), look, guessed: false });
            }
        }
        let believed = odds.iter().sum::<f32>() / odds.len().max(1) as f32;
        self.lift = self.lift.max(TRUST + (TRUST - believed).max(0.0));
        bounded
    }

    /// How near a cell is to each meaning. The core and the look are the least among its examples, since the one that
    /// is nearest as a whole may only have the same ground.
    fn compare(&self, probe: &mut Probe<'_>, look: &Embedding, weights: &Weights) -> Vec<(Meaning, Nearness)> {
        let mut all: Vec<Vec<(&Example, Nearness)>> = Vec::new();
        for (_, alike) in &self.examples {
            let near = |it: &Example| Nearness {
                gap: probe.gap(&it.patch, weights, [0, 0]),
                look: look.distance(&it.look),
                guessed: it.guessed,
            };
            let mut near: Vec<_> = alike.iter().zip(alike.iter().map(near)).collect();
            near.sort_by(|a, b| a.1.cost().total_cmp(&b.1.cost()));
            all.push(near);
        }
        let least = all.iter().map(|near| near[0].1.cost()).fold(f32::MAX, f32::min);
        let nearest = all.into_iter().map(|mut near| {
            for (example, near) in near.iter_mut().take(REFINED).filter(|(_, near)| near.cost() < least + HOPELESS) {
                near.gap = probe.least_gap(&example.patch, weights);
            }
            let all = || near.iter().map(|(_, near)| *near);
            let best = all().min_by(|a, b| a.cost().total_cmp(&b.cost())).expect("a meaning has an example");
            let core = all().map(|near| near.gap.core).fold(f32::MAX, f32::min);
            let look = all().map(|near| near.look).fold(f32::MAX, f32::min);
            Nearness { gap: Gap { core, ..best.gap }, look, ..best }
        });
        self.examples.iter().map(|(meaning, _)| *meaning).zip(nearest).collect()
    }

    /// The look of a kind that has been taught.
    pub fn look_of(&self, kind: Kind) -> Option<Embedding> {
        let of_kind = self.examples.iter().filter(|((_, own), _)| *own == Some(kind));
        of_kind.min_by_key(|((content, _), _)| *content != Content::Piece).map(|(_, alike)| alike[0].look)
    }

    /// The grids that were dragged into place, for the part `region` of a frame with these `bounds`, and whether each
    /// must keep its size.
    pub fn grids(&self, bounds: Rect, region: Rect) -> Vec<(Grid, bool)> {
        let mut grids: Vec<(Grid, bool)> = Vec::new();
        for spot in &self.spots {
            let mut grid = spot.lesson.grid_in([bounds.width as f32, bounds.height as f32]);
            (grid.lattice.x0, grid.lattice.y0) = (grid.lattice.x0 - region.x as f32, grid.lattice.y0 - region.y as f32);
            if !grids.iter().any(|(known, bounded)| !bounded && known.holds(&grid)) {
                grids.push((grid, spot.bounded));
            }
        }
        grids
    }
}

/// What each cell of a lesson's `grid` teaches. The ring is holes.
fn meanings(lesson: &TaughtBoard, grid: &Grid, names: &mut Vec<String>) -> Result<Vec<Option<Meaning>>> {
    let board = lesson.board();
    let mut meaning = |place: Place| {
        let cell = if grid.on_rim(place) { Cell::HOLE } else { board[Place::new(place.row - 1, place.col - 1)] };
        let kind = cell.kind.and_then(|kind| board.name(kind)).map(|name| number_of(name, names)).transpose()?;
        let says_nothing = cell.content == Content::Unknown || cell.content == Content::Piece && kind.is_none();
        Ok((!says_nothing).then_some((cell.content, kind)))
    };
    grid.places().map(&mut meaning).collect()
}

/// The kind called `name`, which is added if it is new.
fn number_of(name: &str, names: &mut Vec<String>) -> Result<Kind> {
    let at = names.iter().position(|known| known == name).unwrap_or_else(|| {
        names.push(name.into());
        names.len() - 1
    });
    let too_many = || Error::BadInput(format!("the kind {name:?} is over the limit of {} kinds", MAX_KINDS - 1));
    (at + 1 < MAX_KINDS).then_some(at as Kind).ok_or_else(too_many)
}

/// The indices of the cells of each kind.
pub fn by_kind(kinds: impl Iterator<Item = Option<Kind>>) -> BTreeMap<Kind, Vec<usize>> {
    let mut cells = BTreeMap::<_, Vec<_>>::new();
    kinds
        .enumerate()
        .filter_map(|(at, kind)| kind.zip(Some(at)))
        .for_each(|(kind, at)| cells.entry(kind).or_default().push(at));
    cells
}
