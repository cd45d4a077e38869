//! Reads a known board without the networks, for as long as every cell shows a look that they have already named.

use super::grid::Grid;
use super::signature::{Sampler, Signature, VALUES};
use crate::{Cell, Content, Frame, Place};

/// Signatures this close show the same look: 3 levels a channel, which covers the noise of a video stream.
const SAME_LOOK: u32 = 3 * VALUES;
/// A look reaches this fraction of the way to the nearest one that means something else, and no further.
const REACH: u32 = 3;
/// Looks kept. An animated board shows new ones without end, and then the library starts again.
const MAX_LOOKS: usize = 768;

#[derive(Debug, Clone, Copy)]
struct Look {
    signature: Signature,
    total: u32,
    radius: u32,
    cell: Cell,
}

impl Look {
    #[inline]
    fn matches(&self, signature: &Signature, total: u32) -> bool {
        self.total.abs_diff(total) < self.radius && self.signature.distance(signature) < self.radius
    }

    /// Whether the two mean the same for play. A glint may make one of two twins a bonus, and that is no dispute.
    fn agrees(&self, other: &Self) -> bool {
        let meaning = |cell: Cell| (cell.movable(), cell.kind, Some(cell.content).filter(|_| !cell.movable()));
        meaning(self.cell) == meaning(other.cell)
    }

    /// Whether it means the same in any cell. Scenery does not, and a piece of no kind may yet get a twin.
    fn travels(&self) -> bool {
        let Cell { content, kind, .. } = self.cell;
        self.cell.sure() && (kind.is_some() || matches!(content, Content::Bonus | Content::Locked | Content::Obstacle))
    }
}

/// Watches a board and the ring of cells around it, where a larger board would show.
#[derive(Debug)]
pub struct Tracker {
    pub board: Grid,
    size: (usize, usize),
    sampler: Sampler,
    /// From the latest frame, ring included.
    signatures: Vec<Signature>,
    /// What each of those cells was last known to show.
    current: Vec<Look>,
    library: Vec<Look>,
}

impl Tracker {
    pub fn new(frame: &Frame<'_>, board: Grid) -> Self {
        let (size, sampler) = ((frame.width(), frame.height()), Sampler::new(frame, &board.ringed()));
        Self { board, size, sampler, signatures: Vec::new(), current: Vec::new(), library: Vec::new() }
    }

    pub fn fits(&self, frame: &Frame<'_>) -> bool {
        self.size == (frame.width(), frame.height())
    }

    /// Whether every cell of `frame` shows a known look. If not, the cells are stale until the next `learn`.
    pub fn recognise(&mut self, frame: &Frame<'_>) -> bool {
        self.sampler.sample(frame, &mut self.signatures);
        let ringed = self.board.ringed();
        for ((place, signature), current) in ringed.places().zip(&self.signatures).zip(&mut self.current) {
            let total = signature.total();
            if current.matches(signature, total) {
                continue;
            }
            match (self.library.iter().find(|look| look.matches(signature, total)), ringed.on_rim(place)) {
                (Some(look), false) => *current = *look,
                (None, true) => {}
                (Some(_), true) | (None, false) => return false,
            }
        }
        true
    }

    /// Remembers that the board in `frame` holds `cells`.
    pub fn learn(&mut self, frame: &Frame<'_>, cells: &[Cell]) {
        self.sampler.sample(frame, &mut self.signatures);
        let (ringed, mut inner) = (self.board.ringed(), cells.iter().copied());
        self.current.clear();
        self.current.extend(ringed.places().zip(&self.signatures).map(|(place, &signature)| {
            let cell = if ringed.on_rim(place) { None } else { inner.next() };
            Look { signature, total: signature.total(), radius: SAME_LOOK, cell: cell.unwrap_or(Cell::HOLE) }
        }));
        if self.library.len() + cells.len() > MAX_LOOKS {
            self.library.clear();
        }
        let inside = |index: &usize| !ringed.on_rim(Place::new(index / ringed.cols, index % ringed.cols));
        let indices = || (0..ringed.rows * ringed.cols).filter(inside);
        // The latest word on a look is the one that stands.
        self.library.retain(|old| {
            indices()
                .map(|index| &self.current[index])
                .all(|new| new.agrees(old) || !old.matches(&new.signature, new.total))
        });
        for index in indices() {
            let mut look = self.current[index];
            let reach = |other: &Look| {
                if other.agrees(&look) { SAME_LOOK } else { other.signature.distance(&look.signature) / REACH }
            };
            self.library.iter_mut().for_each(|other| other.radius = other.radius.min(reach(other)));
            look.radius =
                indices().map(|index| &self.current[index]).chain(&self.library).map(reach).fold(SAME_LOOK, u32::min);
            if look.travels() && !self.library.iter().any(|known| known.matches(&look.signature, look.total)) {
                self.library.push(look);
            }
            // A cell that has not changed at all keeps its meaning, however like another it is.
            self.current[index].radius = look.radius.max(1);
        }
    }

    pub fn cell(&self, place: Place) -> Cell {
        self.current[self.index(place)].cell
    }

    pub fn signature(&self, place: Place) -> &Signature {
        &self.signatures[self.index(place)]
    }

    fn index(&self, place: Place) -> usize {
        (place.row + 1) * (self.board.cols + 2) + place.col + 1
    }
}
