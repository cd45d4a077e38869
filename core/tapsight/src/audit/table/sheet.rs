//! The sheets of an XLSX file, with their cells as a spreadsheet shows them.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::{Grid, OVER, Raw, Table, Tally, check_size, header};
use crate::audit::plan::Plan;
use crate::audit::value::name_key;

/// Several times what the most cells that are allowed take.
const MAX_UNPACKED: u64 = 1 << 30;
/// The most that a spreadsheet shows.
const MAX_DECIMALS: usize = 30;

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The sheet called `only`, or every visible sheet that has a table.
pub fn tables(bytes: &[u8], only: Option<&str>, plan: &Plan) -> Result<Vec<Table>, String> {
    let damaged = |cause: &dyn std::fmt::Display| format!("it is damaged, or is no XLSX file ({cause})");
    if unpacked_size(bytes).map_err(|cause| damaged(&cause))? > MAX_UNPACKED {
        return Err("it unpacks to over the limit of 1 GiB".into());
    }
    let mut book: Book<'_> = Xlsx::new(Cursor::new(bytes)).map_err(|cause| damaged(&cause))?;
    let sheets: Vec<_> = book.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet).cloned().collect();
    let is_wanted = |sheet: &&calamine::Sheet| {
        only.map_or(sheet.visible == SheetVisible::Visible, |only| name_key(only) == name_key(&sheet.name))
    };
    let (mut tables, mut problem) = (Vec::new(), None);
    let (mut read, mut built) = (Tally::default(), Tally::default());
    for sheet in sheets.iter().filter(is_wanted) {
        match header::table(grid(&mut book, &sheet.name, &mut read)?, plan, &mut built) {
            Ok(table) => tables.push(table),
            // Such a sheet may be the master, and must not be passed over.
            Err(cause) if cause.starts_with(OVER) => return Err(cause),
            Err(cause) => problem = problem.or(Some(format!("sheet {:?}: {cause}", sheet.name))),
        }
    }
    if tables.is_empty() {
        let names: Vec<_> = sheets.iter().map(|sheet| format!("{:?}", sheet.name)).collect();
        let absent =
            || format!("there is no sheet {:?}: the sheets are {}", only.unwrap_or("in view"), names.join(", "));
        return Err(problem.unwrap_or_else(absent));
    }
    Ok(tables)
}

fn unpacked_size(bytes: &[u8]) -> Result<u64, rawzip::Error> {
    let (archive, mut size) = (rawzip::ZipArchive::from_slice(bytes)?, 0_u64);
    let mut entries = archive.entries();
    while let Some(entry) = entries.next_entry()? {
        size = size.saturating_add(entry.uncompressed_size_hint());
    }
    Ok(size)
}

fn grid(book: &mut Book<'_>, name: &str, tally: &mut Tally) -> Result<Grid, String> {
    let damaged = |cause: XlsxError| format!("sheet {name:?} is damaged ({cause})");
    let mut cells: BTreeMap<(u32, u32), Raw> = BTreeMap::new();
    let mut keep = |cells: &mut BTreeMap<_, _>, (row, column): (u32, u32), raw: Raw| {
        tally.admit(1, raw.text.len() + raw.flaw.as_ref().map_or(0, String::len))?;
        cells.insert((row, column), raw);
        check_size(0, 0, column as usize + 1)
    };
    let flawed = |at: (u32, u32), what: &str| Raw {
        flaw: Some(format!("sheet {name:?}, cell {} {what}, or name the other columns with --field", address(at))),
        ..Raw::default()
    };
    let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let format = format.map_or("", |format| &format.format_code);
        let raw = match cell.get_value() {
            DataRef::Empty => continue,
            DataRef::Int(number) => formatted(*number as f64, format),
            DataRef::Float(number) => formatted(*number, format),
            DataRef::SharedString(text) => Raw::text(text),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => Raw::text(text),
            DataRef::Bool(truth) => Raw::text(if *truth { "TRUE" } else { "FALSE" }),
            DataRef::DateTime(time) => Raw::text(&moment(time, format)),
            DataRef::Error(error) => flawed(cell.get_position(), &format!("holds the error {error}: mend it")),
        };
        keep(&mut cells, cell.get_position(), raw)?;
    }
    drop(reader);
    let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        if cell.formula.is_some() && !cells.contains_key(&cell.pos) {
            let what = "has a formula whose result was not saved: open the file in a spreadsheet and save it";
            keep(&mut cells, cell.pos, flawed(cell.pos, what))?;
        }
    }
    drop(reader);
    // What is merged downward holds for each row. What is merged across is a title.
    let last_row = cells.keys().next_back().map_or(0, |&(row, _)| row);
    for merged in book.merge_cells_by_sheet_name(name).map_err(damaged)? {
        let Some(raw) = cells.get(&merged.start).cloned() else { continue };
        for row in merged.start.0.saturating_add(1)..=merged.end.0.min(last_row) {
            keep(&mut cells, (row, merged.start.1), raw.clone())?;
        }
    }
    let mut rows: Vec<(usize, Vec<Raw>)> = Vec::new();
    for ((row, column), raw) in cells.into_iter().filter(|(_, raw)| !raw.text.is_empty() || raw.flaw.is_some()) {
        let line = row as usize + 1;
        let mut row = rows.pop_if(|last| last.0 == line).map_or_else(Vec::new, |last| last.1);
        tally.admit(column as usize - row.len(), 0)?;
        row.resize(column as usize, Raw::default());
        row.push(raw);
        rows.push((line, row));
    }
    Ok(Grid { name: name.into(), rows, separator: None })
}

/// Such as `AB12`.
fn address((row, column): (u32, u32)) -> String {
    let places = std::iter::successors(Some(column), |column| (column / 26).checked_sub(1));
    let letters: Vec<char> = places.map(|place| char::from(b'A' + (place % 26) as u8)).collect();
    format!("{}{}", letters.iter().rev().collect::<String>(), u64::from(row) + 1)
}

/// A number to the 15 digits that a spreadsheet keeps, so that 0.1 + 0.2 is 0.3.
pub fn shortest(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

/// A number with the decimals and the percent sign of its format. The rest of a format does not change a value.
fn formatted(number: f64, format: &str) -> Raw {
    let code: String = format.split(';').next().unwrap_or("").split('"').step_by(2).collect();
    let (shown, unit) = if code.contains('%') { (number * 100.0, "%") } else { (number, "") };
    let decimals = code
        .split_once('.')
        .map_or(0, |(_, rest)| rest.chars().take_while(|c| "0#?".contains(*c)).take(MAX_DECIMALS).count());
    let rounds = code.contains(['0', '#']) && !code.contains(['E', 'e', '/']) && !code.ends_with(',');
    let text = if rounds {
        // A spreadsheet rounds the decimal digits, and a half away from zero.
        let scale = 10f64.powi(decimals.min(15) as i32);
        format!("{:.decimals$}", shortest(shown * scale).parse().unwrap_or(0.0_f64).round() / scale)
    } else {
        shortest(shown)
    };
    Raw { text: text + unit, number: Some(shown), flaw: None }
}

fn moment(time: &ExcelDateTime, format: &str) -> String {
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    let format = format.to_lowercase();
    let date = format.contains(['y', 'd']).then(|| format!("{year}-{month:02}-{day:02}"));
    let parts = [('h', hour), (':', minute), ('s', second)].into_iter().filter(|(sign, _)| format.contains(*sign));
    let clock = parts.map(|(_, part)| format!("{part:02}")).collect::<Vec<_>>().join(":");
    date.map_or(clock.clone(), |date| format!("{date} {clock}"))
}
