//! What the rows show that no column of the master explains. A column that is wrong in every row is not found by its
//! values, and must not pass for one that the list does not show.

use super::rows::Layout;
use super::slot::{Edge, SLACK};
use super::strip::{Cell, Strip};
use crate::audit::table::Table;
use crate::audit::value::{Kind, key, lone_number};

/// Why the audit may have passed over a column. `wanted` are those that it was to check.
pub fn doubt(strip: &Strip, table: &Table, wanted: &[usize], layout: &Layout) -> Option<String> {
    let is_unfound = |&&column: &&usize| layout.slots.iter().all(|slot| slot.column != column);
    let lanes = lanes(strip, layout);
    wanted.iter().filter(is_unfound).find_map(|&column| {
        let (name, kind) = (&table.columns[column].name, table.columns[column].kind);
        let values = table.index(column, kind);
        let fits = |cell: &&&Cell| match kind {
            Kind::Number => lone_number(&cell.line.text.replace('X', "x")).is_some(),
            _ => values.contains_key(&key(&cell.line.text)),
        };
        let is_shown = |lane: &&Vec<&Cell>| 2 * lane.iter().filter(fits).count() > layout.rows.len().max(2);
        let lane = lanes.iter().filter(|_| !is_id(name)).find(is_shown)?;
        let example = &lane.iter().find(fits)?.line.text;
        Some(format!(
            "the rows show values such as {example:?} that fit no column, and may be a wrong {name:?}: give its place \
             with --area, or name the columns to check with --field"
        ))
    })
}

/// Nearly every master has one, and hardly a list shows it.
fn is_id(name: &str) -> bool {
    name.ends_with("ID") || name.ends_with("Id") || name.rsplit(['_', '-', ' ']).next() == Some("id")
}

/// The cells that no slot has taken, by where they stand in their rows. The rows' own numbers are left out.
fn lanes<'a>(strip: &'a Strip, layout: &Layout) -> Vec<Vec<&'a Cell>> {
    let (mut lanes, reach) = (Vec::new(), layout.pitch / 2.0);
    for edge in [Edge::Left, Edge::Middle, Edge::Right] {
        let mut placed: Vec<(f32, usize)> = Vec::new();
        for seat in layout.rows.iter().map(|row| &row.seat) {
            let is_free = |&at: &usize| {
                let cell = &strip.cells[at];
                let is_in_row = seat.across.contains(&cell.line.rect.center().x);
                is_in_row && !layout.taken[at] && !cell.is_icon()
            };
            let free = strip.between(seat.y - reach..seat.y + reach).filter(is_free);
            placed.extend(free.map(|at| (edge.of(strip.cells[at].line.rect) - seat.x, at)));
        }
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        for lane in placed.chunk_by_mut(|a, b| b.0 - a.0 <= SLACK * strip.cells[a.1].height()) {
            lane.sort_by_key(|&(_, at)| at);
            lanes.push(lane.iter().map(|&(_, at)| &strip.cells[at]).collect::<Vec<_>>());
        }
    }
    lanes.retain(|lane| !counts_up(lane));
    lanes
}

fn counts_up(lane: &[&Cell]) -> bool {
    let numbers: Vec<u64> = lane.iter().filter_map(|cell| cell.line.text.parse().ok()).collect();
    2 * numbers.windows(2).filter(|pair| pair[0].checked_add(1) == Some(pair[1])).count() >= lane.len()
}
