//! The findings as a page and as CSV, with a picture of each row.

use std::fmt::Write;
use std::path::Path;

use tapsight_runs::{AUDIT, REPORT, encode_jpeg_at, markup_text as escape, static_page};

use super::findings::{Check, Findings, Row, Status};
use crate::shrink::Shrinker;
use crate::{Error, Image, Result, files};

const AUDIT_PAGE: &str = AUDIT[0];
const AUDIT_CSV: &str = AUDIT[1];
const AUDIT_CROPS: &str = AUDIT[2];
/// Small type stays legible.
const QUALITY: u8 = 85;
/// A wider picture is shrunk to this, which is twice what the page shows.
const MAX_WIDTH: usize = 960;

/// Stores a picture, and gives its path within the run's folder.
pub fn save_crop(folder: &Path, name: &str, image: &Image) -> Result<String> {
    let name = format!("{AUDIT_CROPS}/{name}.jpg");
    let (width, path) = (image.width().min(MAX_WIDTH), folder.join(&name));
    let small =
        Shrinker::new().shrink(&image.frame(), width, (image.height() * width).div_ceil(image.width())).to_image();
    files::write_whole(&path, &encode_jpeg_at(&small, QUALITY).map_err(|cause| Error::write(&path, cause))?)?;
    Ok(name)
}

pub fn write(folder: &Path, findings: &mut Findings) -> Result<()> {
    files::write_whole(folder.join(AUDIT_CSV), &table(findings))?;
    files::write_whole(folder.join(AUDIT_PAGE), page(findings).as_bytes())?;
    findings.report = Some(folder.join(AUDIT_PAGE));
    Ok(())
}

/// Each column that some row has, in the order in which they first come.
fn columns(findings: &Findings) -> Vec<&str> {
    let mut columns = Vec::new();
    let seen = findings.rows.iter().filter(|row| row.position.is_some()).chain(&findings.rows);
    for check in seen.flat_map(|row| &row.fields) {
        if !columns.contains(&&*check.column) {
            columns.push(&check.column);
        }
    }
    columns
}

/// A cell that a spreadsheet takes as text. It may split the line at another separator, so those are covered too.
fn inert(cell: &str) -> String {
    let is_number = cell
        .strip_prefix('-')
        .is_some_and(|rest| !rest.is_empty() && rest.bytes().all(|c| c.is_ascii_digit() || c == b'.'));
    let mut safe = String::new();
    for piece in cell.split_inclusive([';', '\t', '\n', '\r']) {
        if piece.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) && !is_number {
            safe.push('\'');
        }
        safe += piece;
    }
    safe
}

fn table(findings: &Findings) -> Vec<u8> {
    let (columns, checks) = (columns(findings), || findings.rows.iter().flat_map(|row| &row.fields));
    type Side = (&'static str, fn(&Check) -> Option<&String>);
    let mut sides: Vec<Side> = vec![("expected", |it| Some(&it.expected))];
    sides.extend((findings.pages > 0).then_some::<Side>(("shown", |it| Some(&it.shown))));
    sides.extend(checks().any(|it| it.data.is_some()).then_some::<Side>(("data", |it| it.data.as_ref())));
    // Without the mark, Excel takes UTF-8 for the system's own encoding.
    let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    let mut record = |cells: Vec<String>| {
        writer.write_record(cells.iter().map(|cell| inert(cell))).expect("rows are of one width, and in memory")
    };
    let heads = columns.iter().flat_map(|column| sides.iter().map(move |(side, _)| format!("{column} {side}")));
    record(
        ["status", "name", "position", "line", "problems", "crop"].map(String::from).into_iter().chain(heads).collect(),
    );
    for row in &findings.rows {
        let number = |number: Option<usize>| number.map(|it| it.to_string()).unwrap_or_default();
        let own = [
            row.status.name().into(),
            row.name.clone(),
            number(row.position),
            number(row.line),
            row.problems(),
            row.crop.clone().unwrap_or_default(),
        ];
        let values = columns.iter().flat_map(|column| {
            let check = row.fields.iter().find(|check| check.column == *column);
            sides.iter().map(move |(_, of)| check.and_then(of).cloned().unwrap_or_default())
        });
        record(own.into_iter().chain(values).collect());
    }
    writer.into_inner().expect("it is in memory")
}

fn mood(status: Status) -> &'static str {
    match status {
        Status::Matched => "good",
        Status::Unreadable => "warn",
        _ => "bad",
    }
}

fn cell(check: &Check) -> String {
    let (expected, data) = (escape(&check.expected), check.data.as_deref().map(escape));
    let shown = if check.shown.is_empty() { data.clone() } else { Some(escape(&check.shown)) }.unwrap_or_default();
    let side = |name: &str, text: &str| {
        format!("<div><small>{name}</small> {}</div>", if text.is_empty() { "<i>nothing</i>" } else { text })
    };
    match check.status {
        Status::Matched | Status::Extra => format!("<td>{shown}"),
        Status::Missing => format!("<td class=soft>{expected}"),
        status => format!(
            "<td data-mood={}>{}{}{}<small>{}</small>",
            mood(status),
            side("expected", &expected),
            if check.shown.is_empty() && data.is_some() { String::new() } else { side("shown", &escape(&check.shown)) },
            data.map(|data| side("data", &data)).unwrap_or_default(),
            escape(&check.note)
        ),
    }
}

fn line(row: &Row, columns: &[&str]) -> String {
    let places = [("row", row.position), ("master line", row.line)].into_iter();
    let places: Vec<_> = places.filter_map(|(what, number)| Some(format!("{what} {}", number?))).collect();
    let (status, name) = (row.status.name(), escape(&row.name));
    let mut html = format!(
        "<tr class={status}><td><span class=badge data-mood={}>{status}</span><td><b>{name}</b><small>{}</small><small>{}</small>",
        mood(row.status),
        places.join(" · "),
        escape(&row.note)
    );
    let cells = columns
        .iter()
        .map(|column| row.fields.iter().find(|check| check.column == *column).map_or("<td>".into(), cell));
    html.extend(cells);
    html += "<td class=crops>";
    for crop in row.crop.iter().chain(&row.detail_crop) {
        let _ = write!(html, "<a href=\"{crop}\"><img loading=lazy src=\"{crop}\" alt=\"{name}\"></a>");
    }
    html + "\n"
}

fn page(findings: &Findings) -> String {
    let (columns, verdict) = (columns(findings), if findings.passed { "passed" } else { "failed" });
    let list = |texts: &[String]| texts.iter().map(|text| escape(text)).collect::<Vec<_>>().join(", ");
    let mut html = format!(
        "<header><h1>Audit <span class=badge data-mood={}>{verdict}</span></h1><p>{}</p><p class=soft><a href={AUDIT_CSV}>CSV</a>{}</p></header>\n",
        if findings.passed { "good" } else { "bad" },
        escape(&findings.subject),
        if findings.pages > 0 { format!(" · <a href={REPORT}>Steps</a>") } else { String::new() },
    );
    let mut notice = |mood: &str, head: &str, text: &str| {
        _ = writeln!(html, "<p class=notice data-mood={mood}><b>{head}</b> {text}</p>")
    };
    findings.doubts.iter().for_each(|doubt| notice("warn", "Not covered:", &escape(doubt)));
    if findings.doubts.is_empty() && findings.pages > 0 {
        notice(
            "good",
            "Covered:",
            &format!("from the top to the end, on {} screens that each overlap the next.", findings.pages),
        );
    }
    if !findings.unchecked.is_empty() {
        notice("warn", "Not found in the list, and so not checked:", &list(&findings.unchecked));
    }
    findings.notes.iter().for_each(|note| notice("plain", "Note:", &escape(note)));
    html += "<nav>";
    for status in Status::ALL {
        let (name, count) = (status.name(), findings.count(status));
        let shown = if status != Status::Matched || count == findings.rows.len() { " checked" } else { "" };
        let mood = if count == 0 { "plain" } else { mood(status) };
        let _ =
            write!(html, "<label data-mood={mood}><input type=checkbox id={name}{shown}><b>{count}</b> {name}</label>");
    }
    html += "</nav>\n<table><thead><tr><th><th>Row";
    html.extend(columns.iter().map(|column| format!("<th>{}", escape(column))));
    html += "<th><tbody>\n";
    html.extend(findings.rows.iter().map(|row| line(row, &columns)));
    static_page(include_str!("report.css"), &(html + "</table>\n"))
}
