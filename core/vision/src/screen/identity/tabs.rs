//! Noticing that another tab is chosen.

use super::CELL;
use super::evidence::Side;
use super::lettering::MARK;
use crate::screen::changes::colour_gap;

/// The least change in the colour around a label that marks it as chosen or dropped.
const HIGHLIGHT: u8 = 24;
/// How many times that change must exceed the error with which two labels have traded colours.
const TRADED: u8 = 3;

/// Whether two labels in one row or column have traded colours.
pub(super) fn tab_moved(side: &Side<'_>) -> bool {
    let [ours, theirs] = [side.own, side.other].map(|of| of.lines.iter().filter(|l| l.is_text()).map(|l| l.center()));
    let recoloured: Vec<_> = ours
        .map(|at| (at, side.own.tint(at), side.other.tint(side.across(at))))
        .filter(|&(_, was, is)| colour_gap(was, is) >= HIGHLIGHT)
        .filter(|&(at, ..)| theirs.clone().any(|twin| twin.distance(side.across(at)) <= MARK as f32))
        .collect();
    recoloured.iter().any(|&(at, was, is)| {
        recoloured.iter().any(|&(other_at, other_was, other_is)| {
            let in_line = (at.x - other_at.x).abs().min((at.y - other_at.y).abs()) <= CELL as f32;
            in_line && colour_gap(was, other_is).max(colour_gap(is, other_was)) <= colour_gap(was, is) / TRADED
        })
    })
}
