//! What only time tells: whether the board has settled, which cells never rest, and which kinds never move.

use crate::board::Kind;
use crate::{Board, Cell, Content};

/// Reads in a row that must agree with the one before.
const SETTLED_READS: u32 = 2;
/// When more cells than this have lately changed, pieces are moving. A hint lights up to four.
const MAX_FLICKERING: usize = 4;
/// A cell that changes this often on a still board is restless. A swap that springs back changes a cell four times.
const RESTLESS_CHANGES: u8 = 7;
/// It is calm again after this many reads without a change, and one more for each further change: the cell that a
/// refill passes through calms down quickly, and one that blinks slowly for ever does not.
const CALM_READS: u8 = 4;
/// Reads without a change after which a cell's changes are forgotten.
const REST_READS: u8 = 24;
/// Reads of a still board after which its holes are its shape, and not a pause in a cascade.
const SHAPE_READS: u32 = 12;
/// Another shape differs in more than one cell out of this many. Fewer are cells that play has emptied or filled.
const SHAPE_PARTS: usize = 8;
/// After this many pieces have arrived in new cells, a kind that was never among them is an obstacle. One of seven
/// kinds that are dealt evenly stays away that long once in 200,000 times.
const ARRIVALS: u32 = 80;

/// What a cell means for play. A glint that makes a piece look like a bonus is no change.
type Meaning = (bool, Option<Kind>);

fn meaning(cell: &Cell) -> Meaning {
    (cell.movable(), cell.kind.filter(|_| cell.movable()))
}

#[derive(Debug, Clone, Copy, Default)]
struct Past {
    latest: Meaning,
    /// On the last settled board.
    settled: Meaning,
    /// When the shape was last taken.
    hole: Option<bool>,
    changes: u8,
    rest: u8,
}

impl Past {
    fn restless(&self) -> bool {
        self.changes.checked_sub(RESTLESS_CHANGES).is_some_and(|further| self.rest < CALM_READS + further)
    }
}

#[derive(Debug, Default)]
pub struct History {
    cells: Vec<Past>,
    still_reads: u32,
    arrivals: u32,
    /// By kind: whether a piece of it has arrived in a new cell. Empty before the first settled board.
    arrived: Vec<bool>,
}

impl History {
    pub fn settled(&self) -> bool {
        self.still_reads >= SETTLED_READS
    }

    /// How many pieces have arrived in new cells, from one settled board to the next.
    pub fn arrivals(&self) -> u32 {
        self.arrivals
    }

    /// Notes a frame that showed no board.
    pub fn interrupt(&mut self) {
        self.still_reads = 0;
        self.cells.iter_mut().for_each(|past| *past = Past { latest: Meaning::default(), changes: 0, ..*past });
    }

    /// Notes the next board of one layout, and corrects it by what came before.
    pub fn note(&mut self, board: &mut Board) {
        self.cells.resize(board.cells.len(), Past::default());
        let (mut changed, mut stirred) = (false, 0);
        for (past, cell) in self.cells.iter_mut().zip(&board.cells) {
            let was_restless = past.restless();
            if past.latest == meaning(cell) {
                past.rest = past.rest.saturating_add(1);
            } else {
                (past.latest, past.rest, past.changes) = (meaning(cell), 0, past.changes.saturating_add(1));
            }
            if past.rest >= REST_READS {
                past.changes = 0;
            }
            changed |= was_restless != past.restless() || past.rest == 0 && !was_restless;
            stirred += usize::from(past.changes > 0);
        }
        if stirred > MAX_FLICKERING {
            self.cells.iter_mut().for_each(|past| past.changes = 0);
        }
        self.still_reads = if changed { 0 } else { self.still_reads.saturating_add(1) };
        if self.still_reads == SETTLED_READS {
            self.note_arrivals();
        }
        for (past, cell) in self.cells.iter().zip(&mut board.cells) {
            let stays = |kind: Kind| self.arrivals >= ARRIVALS && !self.arrived[usize::from(kind)];
            if past.restless() {
                *cell = Cell::UNKNOWN;
            } else if cell.content == Content::Piece && past.settled == past.latest && cell.kind.is_some_and(stays) {
                *cell = Cell { content: Content::Obstacle, kind: None, ..*cell };
            }
        }
    }

    fn note_arrivals(&mut self) {
        let first = self.arrived.is_empty();
        self.arrived.resize(usize::from(Kind::MAX) + 1, false);
        for past in &mut self.cells {
            if let (false, (_, Some(kind))) = (first || past.settled == past.latest, past.latest) {
                self.arrived[usize::from(kind)] = true;
                self.arrivals = self.arrivals.saturating_add(1);
            }
            past.settled = past.latest;
        }
    }

    /// Whether the board has come to rest in another shape than it last rested in.
    pub fn reshaped(&mut self, board: &Board) -> bool {
        if self.still_reads != SHAPE_READS {
            return false;
        }
        let mut differing = 0;
        for (past, cell) in self.cells.iter_mut().zip(&board.cells) {
            let hole = cell.content == Content::Hole;
            differing += usize::from(past.hole.replace(hole) == Some(!hole));
        }
        differing * SHAPE_PARTS > board.cells.len()
    }
}
