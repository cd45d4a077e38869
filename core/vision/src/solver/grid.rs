//! The solver's own copy of a board, laid out for speed.

use std::ops::RangeInclusive;

use super::Rules;
use super::swap::{CORNERS, Matches};
use crate::board::{Board, Cell, Content, Place};

/// Empty cells above and below each column, shared between columns, so that no look two cells away
/// needs a test for the edge.
const ROW_PADDING: usize = 2;
/// Empty columns on each side. The scan for swaps looks two cells past a cell's neighbour.
const COL_PADDING: usize = 3;

/// A cell's kind plus one, or [`NO_MATCH`].
pub(super) type Key = u16;
pub(super) const NO_MATCH: Key = 0;

/// How a cell behaves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Piece,
    Bonus,
    Locked,
    Obstacle,
    /// A hole, the padding, or a cell whose content is not known.
    Blank,
    /// Matched, and about to leave.
    Leaving,
}

impl Role {
    pub fn moves(self) -> bool {
        matches!(self, Self::Piece | Self::Bonus)
    }
}

/// Two planes, column after column, since pieces fall along columns.
#[derive(Debug, Default, Clone)]
pub(super) struct Grid {
    pub keys: Vec<Key>,
    pub roles: Vec<Role>,
    /// From a cell to the one on its right. The one below it is next in memory.
    pub stride: usize,
}

impl Grid {
    pub fn load(&mut self, board: &Board, rules: Rules) {
        self.stride = board.rows + ROW_PADDING;
        let len = self.stride * (board.cols + 2 * COL_PADDING);
        self.keys.clear();
        self.keys.resize(len, NO_MATCH);
        self.roles.clear();
        self.roles.resize(len, Role::Blank);
        for row in 0..board.rows {
            for (col, cell) in board.row(row).iter().enumerate() {
                let at = self.index(Place { row, col });
                (self.keys[at], self.roles[at]) = encode(cell, rules);
            }
        }
    }

    pub fn copy_all(&mut self, source: &Self) {
        self.keys.clone_from(&source.keys);
        self.roles.clone_from(&source.roles);
        self.stride = source.stride;
    }

    pub fn copy_columns(&mut self, source: &Self, cols: RangeInclusive<usize>) {
        let span = self.index(Place::new(0, *cols.start()))..self.index(Place::new(0, cols.end() + 1));
        self.keys[span.clone()].copy_from_slice(&source.keys[span.clone()]);
        self.roles[span.clone()].copy_from_slice(&source.roles[span]);
    }

    #[inline]
    pub fn index(&self, place: Place) -> usize {
        (place.col + COL_PADDING) * self.stride + place.row
    }

    pub fn exchange(&mut self, a: Place, b: Place) {
        let (a, b) = (self.index(a), self.index(b));
        self.keys.swap(a, b);
        self.roles.swap(a, b);
    }

    /// Sets `bit` in `flags[i]` where the piece at `i` would be in a match after a move by `step`.
    /// `side` is the step across that. The loop has no branch, so it compiles to vector code.
    pub fn flag_moves(&self, step: isize, side: isize, squares: bool, bit: Key, flags: &mut [Key]) {
        let first = self.index(Place::new(0, 0));
        let len = self.keys.len() - 2 * first;
        let plane =
            |steps: isize, sides: isize| &self.keys[first.wrapping_add_signed(steps * step + sides * side)..][..len];
        let (own, there, ahead, far) = (plane(0, 0), plane(1, 0), plane(2, 0), plane(3, 0));
        let (left, far_left, right, far_right) = (plane(1, -1), plane(1, -2), plane(1, 1), plane(1, 2));
        let (ahead_left, ahead_right) = (plane(2, -1), plane(2, 1));
        let flags = &mut flags[first..][..len];
        for i in 0..len {
            let is = |plane: &[Key]| plane[i] == own[i];
            let (ahead, left, right) = (is(ahead), is(left), is(right));
            let line = ahead & is(far) | left & (right | is(far_left)) | right & is(far_right);
            let square = squares & ahead & (left & is(ahead_left) | right & is(ahead_right));
            flags[i] |= Key::from((line | square) & !is(there) & (own[i] != NO_MATCH)) * bit;
        }
    }

    /// The matches through the cell at `at`, if there are any.
    #[inline]
    pub fn matches(&self, at: usize, squares: bool) -> Option<Matches> {
        let (key, stride) = (self.keys[at], self.stride as isize);
        let is = |offset: isize| self.keys[at.wrapping_add_signed(offset)] == key;
        let line = |step: isize| is(-step) & (is(step) | is(-2 * step)) | is(step) & is(2 * step);
        let mut found = Matches::default();
        if squares {
            for (bit, (row, col)) in CORNERS.into_iter().enumerate() {
                found.squares |= u8::from(is(row) & is(col * stride) & is(row + col * stride)) << bit;
            }
        }
        let (along, across) = (line(1), line(stride));
        if !((along | across | (found.squares != 0)) & (key != NO_MATCH)) {
            return None;
        }
        let run = |step: isize| (1..).take_while(|cells| is(cells * step)).count() as u8;
        if along {
            (found.up, found.down) = (run(-1), run(1));
        }
        if across {
            (found.left, found.right) = (run(-stride), run(stride));
        }
        Some(found)
    }
}

fn encode(cell: &Cell, rules: Rules) -> (Key, Role) {
    let key = cell.kind.map_or(NO_MATCH, |kind| Key::from(kind) + 1);
    match cell.content {
        _ if !cell.sure() => (NO_MATCH, Role::Blank),
        Content::Piece => (key, Role::Piece),
        Content::Bonus => (key, Role::Bonus),
        Content::Locked if rules.locked_pieces_match => (key, Role::Locked),
        Content::Obstacle => (NO_MATCH, Role::Obstacle),
        Content::Locked | Content::Hole | Content::Unknown => (NO_MATCH, Role::Blank),
    }
}
