//! Finds the header among titles and notes, and makes a table of what lies under it.

use std::collections::HashSet;

use super::{Column, Grid, Raw, Table, Tally, commonest};
use crate::audit::plan::{Decimal, Plan};
use crate::audit::value::{Amount, Kind, Value, key, lone_number};

/// How many rows may stand above the header.
const MAX_ABOVE: usize = 30;
/// A row of these under the header is for the game's importer.
const TYPES: [&str; 10] = ["int", "integer", "long", "float", "double", "number", "string", "str", "text", "bool"];
const TOTALS: [&str; 6] = ["total", "totals", "grandtotal", "sum", "合計", "総計"];
/// How many lines a note names.
const MAX_NAMED: usize = 10;

fn filled(row: &[Raw]) -> impl Iterator<Item = (usize, &Raw)> {
    row.iter().enumerate().filter(|(_, cell)| !cell.text.is_empty() || cell.flaw.is_some())
}

fn numbers(row: &[Raw]) -> usize {
    row.iter().filter(|cell| lone_number(&cell.text).is_some()).count()
}

/// The header names every column that is in use, each differently, and has fewer numbers than the rows do.
fn find(rows: &[(usize, Vec<Raw>)]) -> Option<usize> {
    let width = commonest(rows.iter().map(|(_, row)| filled(row).count()).filter(|&count| count > 1));
    // Titles and notes can outnumber the rows of a short table, but a stray comma does not make one of a plain list.
    let width =
        width.filter(|(_, count)| *count > 1 && 3 * count > rows.len().saturating_sub(MAX_ABOVE)).map_or(1, |it| it.0);
    let body = || rows.iter().map(|(_, row)| row).filter(|row| filled(row).count() >= width);
    let usual = commonest(body().map(|row| numbers(row)))?.0.max(1);
    let is_header = |at: usize, unnamed: usize| {
        rows.get(at).is_some_and(|(_, row)| {
            let names: HashSet<_> = filled(row).map(|(_, cell)| &cell.text).collect();
            names.len() + unnamed >= width && names.len() >= width.min(2) && numbers(row) < usual
        })
    };
    let first = (0..=1).find_map(|unnamed| (0..MAX_ABOVE).find(|&at| is_header(at, unnamed)))?;
    // A block of notes can look like a header, but then an empty line parts it from the real one.
    let block = first..(first..MAX_ABOVE).find(|&at| !is_header(at, 0)).unwrap_or(MAX_ABOVE);
    let is_parted = |&at: &usize| at > first && rows[at].0 > rows[at - 1].0 + 1;
    let has_numbers = body().any(|row| numbers(row) > 0);
    // With no numbers, every row looks like a header, and only a lone title is told from one.
    let is_title = width == 1 && rows.get(first + 2).is_some() && !is_parted(&(first + 2));
    Some(block.filter(is_parted).rfind(|&at| has_numbers || is_title && at == first + 1).unwrap_or(first))
}

/// Why the header on line `own` may not be it: a row `above`, which is as wide, may be the header or one of its rows.
/// One with a number and a gap under it gives a version or a date.
fn rival(above: &[(usize, Vec<Raw>)], own: usize) -> Option<String> {
    let is_parted = above.last().is_some_and(|(line, _)| line + 1 < own);
    let has_digits = |row: &[Raw]| row.iter().any(|cell| cell.text.contains(|c: char| c.is_ascii_digit()));
    let (line, _) = above.iter().find(|(_, row)| !(is_parted && has_digits(row)))?;
    Some(format!("line {line} or line {own} could name the columns: give --header {line} or --header {own}"))
}

/// `built` counts the tables of one file.
pub fn table(grid: Grid, plan: &Plan, built: &mut Tally) -> Result<Table, String> {
    if grid.rows.is_empty() {
        return Err("it is empty".into());
    }
    let at = match plan.header {
        Some(line) => {
            grid.rows.iter().position(|row| row.0 == line).ok_or(format!("it has no header on line {line}"))?
        }
        None => find(&grid.rows).ok_or("it has no header: its first row must name the columns")?,
    };
    let Grid { name, mut rows, separator } = grid;
    let mut body = rows.split_off(at + 1);
    let (header_line, header) = rows.pop().unwrap_or_default();
    let named: Vec<usize> = filled(&header).map(|(column, _)| column).collect();
    let spills = |row: &[Raw]| separator.is_some() && filled(row).any(|(column, _)| column >= header.len());
    let last = body.last().map(|(line, _)| *line);
    let has_numbers = body.iter().skip(1).any(|(_, row)| numbers(row) > 0);
    // Under the header, a row with no number and no first cell gives units.
    let units = body.first().filter(|(_, row)| {
        has_numbers && numbers(row) == 0 && filled(row).next().map(|it| it.0) > named.first().copied()
    });
    let units = units.map(|(line, _)| *line);
    let is_aside = |(line, row): &mut (usize, Vec<Raw>)| {
        let words = || filled(row).map(|(_, cell)| key(&cell.text));
        let first = words().next().unwrap_or_default();
        let is_lone = filled(row).count() == 1 && (named.len() > 2 || named.len() == 2 && first.starts_with('#'));
        is_lone
            || Some(*line) == units
            || words().eq(filled(&header).map(|(_, cell)| key(&cell.text)))
            || named.len() > 1 && words().all(|word| TYPES.contains(&&*word))
            || Some(*line) == last && TOTALS.contains(&first.trim_end_matches(':'))
    };
    // What is above the header and as wide as it may be the true header, or a row.
    rows.retain(|(_, row)| filled(row).count() >= named.len().max(2));
    let doubt = rival(&rows, header_line).filter(|_| plan.header.is_none());
    let describe = |(line, row): (usize, Vec<Raw>)| {
        format!("line {line} ({:?})", filled(&row).next().map_or("", |(_, cell)| &cell.text))
    };
    let aside: Vec<String> = rows.into_iter().chain(body.extract_if(.., is_aside)).map(describe).collect();
    if let Some((line, row)) = body.iter().find(|(_, row)| spills(row)) {
        return Err(format!(
            "line {line} has {} cells, and the header on line {header_line} has {}: put quotes around a value that \
             holds the separator",
            row.len(),
            header.len()
        ));
    }
    if body.is_empty() {
        return Err(format!("it has no rows under its header on line {header_line}"));
    }
    built.admit_table(body.len(), named.len())?;
    let mut table = build(Grid { name, rows: body, separator }, &header, plan.decimal);
    table.columns.iter_mut().for_each(|column| column.flaw = doubt.clone().or(column.flaw.take()));
    if !aside.is_empty() {
        let (named, more) = aside.split_at(aside.len().min(MAX_NAMED));
        let more = if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
        table.notes.push(format!("left out of the master as headings, notes or totals: {}{more}", named.join(", ")));
    }
    Ok(table)
}

/// The table of these rows, with a column for each name in `header`.
pub fn build(Grid { name, rows: body, separator }: Grid, header: &[Raw], decimal: Option<Decimal>) -> Table {
    let named: Vec<usize> = filled(header).map(|(column, _)| column).collect();
    let blank = &Raw::default();
    let cells = |column: usize| body.iter().map(move |(line, row)| (*line, row.get(column).unwrap_or(blank)));
    let of_file = decimal.or_else(|| named.iter().find_map(|&column| evidence(cells(column))));
    let mut table = Table { name, rows: vec![Vec::new(); body.len()], ..Table::default() };
    for &column in &named {
        let mark = decimal.or_else(|| evidence(cells(column))).or(of_file);
        // Where a semicolon parts the cells, a point often groups thousands.
        let is_dotted = |cell: &Raw| lone_number(&cell.text).is_some_and(|number| number.contains('.'));
        let doubt = cells(column).find(|(_, cell)| mark.is_none() && separator == Some(b';') && is_dotted(cell));
        let doubt = doubt.map(|(line, cell)| {
            format!(
                "line {line}: {} could be decimals or thousands: give --decimal point or --decimal comma",
                cell.text
            )
        });
        let values: Vec<Value> = cells(column).map(|(_, cell)| value(cell, mark == Some(Decimal::Comma))).collect();
        let count = |is: fn(&Value) -> bool| values.iter().filter(|value| is(value)).count();
        let is_numeric = 2 * count(|it| !it.amounts.is_empty()) > count(|it| !it.text.is_empty());
        let twins = named.iter().filter(|&&other| other < column && header[other].text == header[column].text).count();
        let name = &header[column].text;
        table.columns.push(Column {
            name: if twins == 0 { name.clone() } else { format!("{name} {}", twins + 1) },
            kind: if is_numeric { Kind::Number } else { Kind::Text },
            flaw: cells(column).find_map(|(_, cell)| cell.flaw.clone()).or(doubt),
        });
        table.rows.iter_mut().zip(values).for_each(|(row, value)| row.push(value));
    }
    table.lines = body.iter().map(|(line, _)| *line).collect();
    table
}

/// The mark for decimals, by the first number that can be read in one way only.
fn evidence<'a>(mut cells: impl Iterator<Item = (usize, &'a Raw)>) -> Option<Decimal> {
    cells.find_map(|(_, cell)| {
        let number = lone_number(&cell.text).filter(|_| cell.number.is_none())?;
        match [false, true].map(|comma| Amount::parse(number, comma).is_some()) {
            [true, false] => Some(Decimal::Point),
            [false, true] => Some(Decimal::Comma),
            _ => None,
        }
    })
}

fn value(cell: &Raw, comma: bool) -> Value {
    let mut value = Value::new(cell.text.clone(), comma && cell.number.is_none());
    // A spreadsheet always signs its exponents, and a code such as 1E5 has no sign.
    let has_exponent = ["E+", "E-", "e+", "e-"].iter().any(|sign| cell.text.contains(sign));
    let number = cell.number.or_else(|| cell.text.replace(',', ".").parse().ok().filter(|_| has_exponent));
    value.amounts.extend(number.and_then(|number| Amount::parse(&super::sheet::shortest(number), false)));
    value.amounts.dedup();
    value
}
