//! From what was seen to what is reported.

pub mod data;
pub mod field;
mod form;
mod glyphs;
mod leftover;
pub mod links;
mod pair;
mod rows;
pub mod screen;
mod slot;
mod strip;

use super::album::Doubt;
use super::findings::{Check, Row, Status};
use super::table::Table;
use crate::Rect;

/// A list is in the master's order where this share of its rows follow their neighbours there too.
const IN_ORDER: f32 = 0.9;

/// A row that was seen.
#[derive(Debug, Clone, Default)]
pub struct Entry {
    /// Its row of the master.
    pub master: Option<usize>,
    pub checks: Vec<Check>,
    /// Its box, and that of its name, in the list's pixels.
    pub place: Option<Rect>,
    pub target: Option<Rect>,
    /// Its own page, among the details.
    pub page: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Judged {
    /// In the list's order.
    pub entries: Vec<Entry>,
    /// The master's columns that were checked, and the one that names a row.
    pub columns: Vec<usize>,
    pub name: usize,
    /// Why a column may have been passed over.
    pub doubt: Option<String>,
}

/// A row of the report, with what its pictures are cut from.
pub type Pictured = (Row, Option<Rect>, Option<usize>);

impl Judged {
    /// Every row of the list, and those of the master that it lacks where they would be.
    pub fn rows(&self, master: Option<&Table>, doubts: &[Doubt]) -> Vec<Pictured> {
        let mut rows: Vec<_> = self
            .entries
            .iter()
            .enumerate()
            .map(|(at, entry)| ((at + 1, 0), self.row(master, at, entry, doubts)))
            .collect();
        let Some(master) = master else { return rows.into_iter().map(|(_, row)| row).collect() };
        let mut places = vec![None; master.rows.len()];
        let paired: Vec<_> =
            self.entries.iter().enumerate().filter_map(|(at, entry)| Some((at, entry.master?))).collect();
        paired.iter().for_each(|&(at, row)| places[row] = Some(at));
        let in_order = paired.windows(2).filter(|pair| pair[0].1 < pair[1].1).count() as f32
            >= IN_ORDER * paired.len().saturating_sub(1) as f32;
        let (mut row, mut above) = (0, None);
        for run in places.chunk_by(|a, b| a.is_none() && b.is_none()) {
            let below = places.get(row + run.len()).copied().flatten();
            let [from, to] =
                [above, below].map(|at: Option<usize>| at.filter(|_| in_order).and_then(|at| self.entries[at].place));
            let span = from.map_or(0, |it| it.y)..to.map_or(usize::MAX, Rect::bottom);
            let doubt = doubts.iter().find(|it| it.span.start < span.end && span.start < it.span.end);
            // Its picture is of the place where it should be.
            let place = from
                .zip(to)
                .map(|(a, b)| a.union(b))
                .filter(|it| it.height < 4 * from.map_or(0, |it| it.height))
                .or(from)
                .or(to);
            for absent in (row..row + run.len()).filter(|_| run[0].is_none()) {
                let order = (if in_order { above.map_or(0, |at| at + 1) } else { usize::MAX }, absent + 1);
                rows.push((order, (self.absent(master, absent, doubt), place.filter(|_| doubt.is_none()), None)));
            }
            (row, above) = (row + run.len(), run[0].or(above));
        }
        rows.sort_by_key(|(order, _)| *order);
        rows.into_iter().map(|(_, row)| row).collect()
    }

    fn row(&self, master: Option<&Table>, at: usize, entry: &Entry, doubts: &[Doubt]) -> Pictured {
        let has = |status: Status| entry.checks.iter().any(|check| check.status == status);
        let doubt = doubts
            .iter()
            .find(|it| it.span.end < usize::MAX && entry.place.is_some_and(|place| it.span.contains(&place.y)));
        let is_stranger = master.is_some() && entry.master.is_none();
        let is_at_rim = at == 0 && doubts.iter().any(|it| it.span.start == 0)
            || at + 1 == self.entries.len() && doubts.iter().any(|it| it.span.end == usize::MAX);
        let is_cut_off = (is_at_rim || doubt.is_some()) && (is_stranger || has(Status::Different));
        let is_blurred = entry.checks.iter().any(|it| it.status == Status::Unreadable && it.column != "detail");
        let (status, note) = match doubt {
            Some(doubt) if is_stranger => (Status::Unreadable, format!("it may be counted twice: {}", doubt.why)),
            _ if is_cut_off => (Status::Unreadable, "only a part of it may have been in sight".into()),
            _ if is_stranger && is_blurred => {
                (Status::Unreadable, "it cannot be read well enough to say which row it is".into())
            }
            _ if is_stranger => (Status::Extra, String::new()),
            _ if has(Status::Different) => (Status::Different, String::new()),
            _ if has(Status::Unreadable) => (Status::Unreadable, String::new()),
            _ => (Status::Matched, String::new()),
        };
        let column = master.map_or("name", |master| &master.columns[self.name].name);
        let own = entry.checks.iter().find(|check| check.column == column);
        let own = own.and_then(|it| {
            [Some(&it.expected), Some(&it.shown), it.data.as_ref()].into_iter().flatten().find(|it| !it.is_empty())
        });
        let name = own.cloned().unwrap_or_else(|| format!("row {}", at + 1));
        let line = master.zip(entry.master).map(|(master, row)| master.lines[row]);
        (
            Row {
                status,
                name,
                position: Some(at + 1),
                line,
                fields: entry.checks.clone(),
                note,
                crop: None,
                detail_crop: None,
            },
            entry.place,
            entry.page,
        )
    }

    fn absent(&self, master: &Table, row: usize, doubt: Option<&Doubt>) -> Row {
        let status = if doubt.is_some() { Status::Unreadable } else { Status::Missing };
        let check = |at: usize| Check {
            column: master.columns[at].name.clone(),
            expected: master.rows[row][at].text.clone(),
            status,
            ..Check::default()
        };
        Row {
            status,
            name: master.rows[row][self.name].text.clone(),
            position: None,
            line: Some(master.lines[row]),
            fields: (0..master.columns.len()).filter(|at| self.columns.contains(at)).map(check).collect(),
            note: doubt
                .map(|doubt| format!("it was not seen, and may have been skipped: {}", doubt.why))
                .unwrap_or_default(),
            crop: None,
            detail_crop: None,
        }
    }

    /// A doubt in words, with the rows that it lies between.
    pub fn describe(rows: &[Pictured], doubt: &Doubt) -> String {
        let seen = || rows.iter().filter_map(|(row, place, _)| Some((row.position?, &row.name, (*place)?.y)));
        let name = |(position, name, _): (usize, &String, usize)| format!("row {position}, {name:?}");
        let from = seen().rfind(|row| row.2 <= doubt.span.start).map_or("the top".into(), name);
        let to = seen().find(|row| row.2 >= doubt.span.end).map_or("the end".into(), name);
        format!("from {from} to {to}: {}", doubt.why)
    }
}
