//! Judges rows that are had as data: the game's own JSON against the master, or the pixels against the elements.

use std::collections::HashMap;

use super::form::Form;
use super::links::{Link, Linker};
use super::pair::{Keys, Role, pair};
use super::screen::{Sheet, of_cell};
use super::slot::is_agreed;
use super::{Entry, Judged};
use crate::audit::findings::{Check, Status};
use crate::audit::plan::Plan;
use crate::audit::table::Table;
use crate::audit::value::{Kind, Value, is_other_money};
use crate::{Rect, Result};

fn is_same(kind: Kind, data: &Value, master: &Value) -> bool {
    data.text == master.text
        || kind == Kind::Number
            && !is_other_money(&data.text, &master.text)
            && data.amounts.first().is_some_and(|it| master.amounts.contains(it))
}

/// `None` where the tables share no column.
pub fn judge(master: &Table, data: &Table, plan: &Plan) -> Option<Judged> {
    let (mut links, kind) = (Linker::new(master, plan).links(data).0, |link: &Link| master.columns[link.0].kind);
    loop {
        let keys = |table: &Table, at: fn(&Link) -> usize| -> Vec<Keys> {
            table.rows.iter().map(|row| links.iter().map(|link| kind(link).key(&row[at(link)])).collect()).collect()
        };
        let is_key = |link: &Link| plan.key.iter().any(|name| master.column(name) == Some(link.0));
        let roles: Vec<_> =
            links.iter().map(|link| Role { is_key: is_key(link), is_text: kind(link) == Kind::Text }).collect();
        let columns: Vec<usize> = links.iter().map(|link| link.0).collect();
        let name = master.name_among(&columns)?;
        let pairs = pair(&keys(master, |it| it.0), &keys(data, |it| it.1), &roles, &vec![false; data.rows.len()]);
        let paired = || data.rows.iter().zip(&pairs).filter_map(|(row, pair)| Some((row, &master.rows[(*pair)?])));
        // Values in common may be small numbers that any two columns have.
        let is_real = |link: &Link| {
            let agreed = paired().filter(|(row, wanted)| is_same(kind(link), &row[link.1], &wanted[link.0])).count();
            link.2 || is_agreed(agreed, paired().count(), master, link.0, kind(link))
        };
        let real: Vec<Link> = links.iter().copied().filter(is_real).collect();
        if real.len() < links.len() {
            links = real;
            continue;
        }
        let entry = |(row, pair): (&Vec<Value>, &Option<usize>)| {
            let check = |link: &Link| {
                let (shown, wanted) = (&row[link.1], pair.map(|pair| &master.rows[pair][link.0]));
                let status = wanted.map_or(Status::Extra, |it| {
                    if is_same(kind(link), shown, it) { Status::Matched } else { Status::Different }
                });
                let (column, expected) =
                    (master.columns[link.0].name.clone(), wanted.map(|it| it.text.clone()).unwrap_or_default());
                Check { column, expected, data: Some(shown.text.clone()), status, ..Check::default() }
            };
            Entry { master: *pair, checks: links.iter().map(check).collect(), ..Entry::default() }
        };
        let entries = data.rows.iter().zip(&pairs).map(entry).collect();
        return Some(Judged { entries, columns, name, doubt: None });
    }
}

/// Adds what the data says of each row to what the screen does.
pub fn overlay(screen: &mut Judged, data: Judged) {
    let (known, extra): (Vec<_>, Vec<_>) = data.entries.into_iter().partition(|entry| entry.master.is_some());
    let mut known: HashMap<_, _> = known.into_iter().map(|entry| (entry.master, entry.checks)).collect();
    for entry in screen.entries.iter_mut().filter(|entry| entry.master.is_some()) {
        let absent = || Check {
            column: "data".into(),
            status: Status::Different,
            note: "the data lacks this row".into(),
            ..Check::default()
        };
        for told in known.remove(&entry.master).unwrap_or_else(|| vec![absent()]) {
            match entry.checks.iter_mut().find(|check| check.column == told.column) {
                Some(check) if told.status == Status::Different => {
                    (check.data, check.status) = (told.data, told.status)
                }
                Some(check) => check.data = told.data,
                None => entry.checks.push(told),
            }
        }
    }
    for entry in extra {
        let says = |shown: &Check| {
            entry.checks.iter().any(|it| it.column == shown.column && it.data.as_ref() == Some(&shown.shown))
        };
        if !screen.entries.iter().any(|it| it.master.is_none() && it.checks.iter().any(says)) {
            screen.entries.push(entry);
        }
    }
    screen.columns.extend(data.columns);
}

/// With no master, each element is checked against its pixels. A row is what lies nearest to one of the names, which
/// are the column with the most different texts.
pub fn against_elements(sheet: &Sheet<'_>) -> Result<Vec<Entry>> {
    let mut lanes: HashMap<usize, Vec<usize>> = HashMap::new();
    let cells = &sheet.strip.cells;
    let is_listed = |rect: Rect| sheet.reader.album.moving.is_none_or(|it| rect.y + rect.height >= it.y);
    let listed = || (0..cells.len()).filter(|&at| is_listed(cells[at].line.rect));
    listed().for_each(|at| lanes.entry(cells[at].line.rect.x).or_default().push(at));
    let variety = |(x, lane): &(usize, Vec<usize>)| {
        let words = lane
            .iter()
            .map(|&at| &cells[at].line.text)
            .filter(|it| it.chars().filter(|c| c.is_alphabetic()).count() > 1);
        (words.collect::<std::collections::HashSet<_>>().len(), lane.len(), *x)
    };
    let mut names = lanes.into_iter().max_by_key(variety).unwrap_or_default().1;
    let usual = crate::audit::table::commonest(names.iter().map(|&at| cells[at].line.rect.height)).map_or(0, |it| it.0);
    names.retain(|&at| 8 * cells[at].line.rect.height >= 7 * usual);
    let mut entries = vec![Entry::default(); names.len()];
    let form = Form::whole(Kind::Text);
    for at in listed() {
        let line = &cells[at].line;
        let below = names.partition_point(|&name| cells[name].line.rect.y < line.rect.y);
        let nearest = (below.saturating_sub(1)..names.len().min(below + 1))
            .min_by_key(|&it| cells[names[it]].line.rect.y.abs_diff(line.rect.y));
        let Some(row) = nearest else { continue };
        let column = if names[row] == at { "name".into() } else { format!("text {}", entries[row].checks.len() + 1) };
        let mut check = Check { column, expected: line.text.clone(), shown: line.text.clone(), ..Check::default() };
        sheet.check_pixels(&mut check, &of_cell(&cells[at]), &form)?;
        entries[row].checks.push(Check { data: None, ..check });
        let rect = line.rect.grown(line.rect.height / 2, line.rect.height / 3);
        entries[row].place = Some(entries[row].place.map_or(rect, |place| place.union(rect)));
    }
    Ok(entries)
}
