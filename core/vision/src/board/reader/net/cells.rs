//! The network that looks at a mosaic of cells, and says what each holds and which are of one kind.

use std::array;
use std::sync::LazyLock;

use super::super::taught::Advice;
use super::Map;
use super::relation::{Relation, RelationMaps};
use crate::Content;
use crate::net::{Layer, Weights};

/// Pixels of the mosaic along a cell's side.
pub const CELL_SIDE: usize = 24;
const EMBEDDING: usize = 32;
/// The squared distance between embeddings at which "same kind" has even odds.
const SAME_KIND_DISTANCE: f32 = 8.0;

/// A point that is close to those of other pieces of its kind.
#[derive(Debug, Clone, Copy, Default)]
pub struct Embedding([f32; EMBEDDING]);

impl Embedding {
    /// The log odds that the two are of one kind.
    #[inline]
    pub fn affinity(&self, other: &Self) -> f32 {
        SAME_KIND_DISTANCE - self.distance(other)
    }

    /// The squared distance between them.
    #[inline]
    pub fn distance(&self, other: &Self) -> f32 {
        // Eight sums side by side, which the compiler may not make of one sum.
        let mut sums = [0.0; 8];
        for (a, b) in self.0.as_chunks::<8>().0.iter().zip(other.0.as_chunks::<8>().0) {
            sums = array::from_fn(|lane| sums[lane] + (a[lane] - b[lane]) * (a[lane] - b[lane]));
        }
        sums.iter().sum()
    }

    /// This, moved as far as `to` lies from `from`.
    pub fn moved(&self, from: &Self, to: &Self) -> Self {
        Self(array::from_fn(|index| self.0[index] + to.0[index] - from.0[index]))
    }

    /// The mean of several.
    pub fn mean<'a>(all: impl ExactSizeIterator<Item = &'a Self>) -> Self {
        let share = (all.len() as f32).recip();
        all.fold(Self::default(), |sum, one| Self(array::from_fn(|index| sum.0[index] + one.0[index] * share)))
    }
}

/// The probabilities of what a cell holds. They sum to 1.
#[derive(Debug, Clone, Copy)]
pub struct Odds {
    pub hole: f32,
    pub piece: f32,
    /// A powered piece of some kind.
    pub bonus: f32,
    /// A powered piece of no kind.
    pub special: f32,
    pub locked: f32,
    pub obstacle: f32,
    /// Hidden, or on its way to another cell.
    pub covered: f32,
}

impl Odds {
    pub fn movable(&self) -> f32 {
        self.piece + self.bonus + self.special
    }

    /// The likeliest content, and its probability.
    pub fn likeliest(&self) -> (Content, f32) {
        let movable = if self.piece >= self.bonus + self.special { Content::Piece } else { Content::Bonus };
        let others = [
            (movable, self.movable()),
            (Content::Locked, self.locked),
            (Content::Obstacle, self.obstacle),
            (Content::Unknown, self.covered),
        ];
        others.into_iter().fold((Content::Hole, self.hole), |best, other| if other.1 >= best.1 { other } else { best })
    }

    /// The mean of several opinions.
    pub fn mean(all: impl ExactSizeIterator<Item = Self>) -> Self {
        let share = (all.len() as f32).recip();
        let parts =
            all.map(|odds| [odds.hole, odds.piece, odds.bonus, odds.special, odds.locked, odds.obstacle, odds.covered]);
        parts.fold([0.0; 7], |sum, one| array::from_fn(|index| sum[index] + one[index] * share)).into()
    }
}

impl From<[f32; 7]> for Odds {
    fn from([hole, piece, bonus, special, locked, obstacle, covered]: [f32; 7]) -> Self {
        Self { hole, piece, bonus, special, locked, obstacle, covered }
    }
}

/// What the network makes of one cell.
#[derive(Debug, Clone)]
pub struct Sight {
    pub odds: Odds,
    /// The log odds that the mosaic shows a match-3 board, cut along its lattice.
    pub board: f32,
    /// From the middle of this part of the mosaic to the cell's true centre, in cells along x and y.
    pub offset: [f32; 2],
    /// In the light of the other cells. It compares within one mosaic alone.
    pub kind: Embedding,
    /// By the cell's own pixels. It compares from frame to frame.
    pub look: Embedding,
    /// What taught boards add.
    pub advice: Advice,
}

/// Maps that are kept from call to call.
#[derive(Debug, Default)]
pub struct CellMaps {
    looks: Map,
    cells: Map,
    relation: RelationMaps,
}

struct CellReader {
    stem: Layer,
    down4: Layer,
    mix4: Layer,
    down8: Layer,
    cell: Layer,
    deep: Layer,
    look: Layer,
    enter: Layer,
    relations: [Relation; 3],
    kind: Layer,
    head: Layer,
}

static CELL_READER: LazyLock<CellReader> = LazyLock::new(|| {
    let weights = Weights::new(include_bytes!("../weights/cells.safetensors"));
    CellReader {
        stem: weights.conv("stem", 2),
        down4: weights.conv("down4", 2),
        mix4: weights.conv("mix4", 1),
        down8: weights.conv("down8", 2),
        cell: weights.conv("cell", 3),
        deep: weights.conv("deep", 1),
        look: weights.linear("look"),
        enter: weights.linear("enter"),
        relations: array::from_fn(|index| Relation::new(&weights, index)),
        kind: weights.linear("kind"),
        head: weights.linear("head"),
    }
});

/// Each cell of `mosaic`, row after row. `mosaic` and `spare` are overwritten.
pub fn see_cells(mosaic: &mut Map, spare: &mut Map, maps: &mut CellMaps) -> Vec<Sight> {
    let (net, x, CellMaps { looks, cells, relation }) = (&*CELL_READER, mosaic, maps);
    net.stem.apply(x, spare);
    net.down4.apply(spare, x);
    net.mix4.apply(x, spare);
    x.add(spare, 1);
    net.down8.apply(x, spare);
    net.cell.apply(spare, x);
    net.deep.apply(x, spare);
    x.add(spare, 1);
    net.look.apply(x, looks);
    net.enter.apply(x, cells);
    for layer in &net.relations {
        layer.apply(cells, relation);
    }
    x.normalise(cells);
    net.head.apply(x, cells);
    net.kind.apply(x, spare);
    spare.add(looks, 1);
    cells.places().map(|(row, col)| sight(cells.at(row, col), spare.at(row, col), looks.at(row, col))).collect()
}

fn sight(said: &[f32], kind: &[f32], look: &[f32]) -> Sight {
    let top = said[..7].iter().copied().fold(f32::MIN, f32::max);
    let weights: [f32; 7] = array::from_fn(|index| (said[index] - top).exp());
    let total: f32 = weights.iter().sum();
    let embedding = |values: &[f32]| Embedding(array::from_fn(|index| values[index]));
    Sight {
        odds: weights.map(|weight| weight / total).into(),
        board: said[7],
        offset: [said[8], said[9]],
        kind: embedding(kind),
        look: embedding(look),
        advice: Advice::default(),
    }
}
