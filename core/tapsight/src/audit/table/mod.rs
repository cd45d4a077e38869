//! Tables from files as people save them.

mod delimited;
mod header;
mod json;
mod sheet;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::plan::Plan;
use super::value::{Kind, Value, key, name_key, plain, tokens};
use crate::Result;
use crate::error::bad_file;
use crate::files::read_within;

/// A HAR file with pictures in it is the largest of these files.
const MAX_MIB: u64 = 256;
/// Ten times the longest list that the sample game has.
const MAX_ROWS: usize = 1_000_000;
const MAX_CELLS: usize = 5_000_000;
const MAX_COLUMNS: usize = 1_000;
const OVER: &str = "it is over the limit of";
/// A line with more tokens is a sentence, and is not searched for the values in it.
const MAX_TOKENS: usize = 16;

/// One cell as a file has it.
#[derive(Debug, Clone, Default)]
struct Raw {
    text: String,
    /// The number, where the file stores one and not its spelling.
    number: Option<f64>,
    /// Why it has no value.
    flaw: Option<String>,
}

/// The cells of a file or a sheet, before the header is known.
#[derive(Debug, Default)]
struct Grid {
    name: String,
    /// Each row that is not empty, with its line.
    rows: Vec<(usize, Vec<Raw>)>,
    /// What parts the cells of a text file.
    separator: Option<u8>,
}

#[derive(Debug, Clone)]
pub struct Column {
    pub name: String,
    pub kind: Kind,
    /// Why one of its cells has no value.
    flaw: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Table {
    /// Its sheet, or its place in JSON.
    pub name: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Value>>,
    /// The line of each row in its file.
    pub lines: Vec<usize>,
    /// What was left out.
    pub notes: Vec<String>,
}

/// The rows that hold each value of a column.
pub type Index = HashMap<String, Vec<usize>>;

impl Table {
    /// The column with this name, whatever its case and spacing.
    pub fn column(&self, name: &str) -> Option<usize> {
        let exact = self.columns.iter().position(|column| column.name == name);
        exact.or_else(|| self.columns.iter().position(|column| name_key(&column.name) == name_key(name)))
    }

    pub fn index(&self, column: usize, kind: Kind) -> Index {
        let mut index = Index::new();
        for (at, row) in self.rows.iter().enumerate().filter(|(_, row)| !row[column].text.is_empty()) {
            index.entry(kind.key(&row[column])).or_default().push(at);
        }
        index
    }

    /// The different values of a column, as keys.
    pub fn values(&self, column: usize, kind: Kind) -> HashSet<String> {
        self.rows.iter().filter(|row| !row[column].text.is_empty()).map(|row| kind.key(&row[column])).collect()
    }

    /// Which of these columns says best what a row is called: the first of text that has nearly the most values.
    pub fn name_among(&self, columns: &[usize]) -> Option<usize> {
        let variety = |&column: &usize| {
            let kind = self.columns[column].kind;
            (kind == Kind::Text, self.values(column, kind).len())
        };
        let (is_text, most) = columns.iter().map(variety).max()?;
        columns.iter().filter(|it| variety(it) >= (is_text, most / 2)).min().copied()
    }

    /// Every value of the columns of text, as keys.
    pub fn words(&self) -> std::collections::BTreeSet<String> {
        let texts = self.rows.iter().flat_map(|row| row.iter().filter(|value| value.amounts.is_empty()));
        texts.map(|value| key(&value.text)).filter(|word| !word.is_empty()).collect()
    }

    /// Why it cannot be the master, where the plan names a column that it has not.
    pub fn lacks(&self, plan: &Plan) -> Option<String> {
        self.lacks_any(plan.fields.iter().chain(&plan.key).chain(plan.areas.keys()).chain(plan.from.keys()))
    }

    /// The first of these columns that it has not, in words.
    pub fn lacks_any<'a>(&self, mut named: impl Iterator<Item = &'a String>) -> Option<String> {
        let name = named.find(|name| self.column(name).is_none())?;
        let names: Vec<_> = self.columns.iter().map(|column| format!("{:?}", column.name)).collect();
        Some(format!("there is no column {name:?}: the columns are {}", names.join(", ")))
    }

    /// Why a cell has no value, in a column that would be checked.
    pub fn flaw(&self, plan: &Plan) -> Option<String> {
        self.wanted(plan).into_iter().find_map(|column| self.columns[column].flaw.clone())
    }

    /// The columns that may be checked.
    pub fn wanted(&self, plan: &Plan) -> Vec<usize> {
        let named = || plan.fields.iter().chain(&plan.key).chain(plan.areas.keys());
        let is_wanted = |&column: &usize| plan.fields.is_empty() || named().any(|it| self.column(it) == Some(column));
        (0..self.columns.len()).filter(is_wanted).collect()
    }
}

/// Each run of the tokens of plain text as a key, with how many tokens come before and after it. The whole is first.
pub fn parts(text: &str) -> Vec<(String, usize, usize)> {
    let tokens = tokens(text);
    let mut parts = vec![(key(text), 0, 0)];
    for first in (0..tokens.len()).filter(|_| tokens.len() <= MAX_TOKENS) {
        for last in (first..tokens.len()).rev().filter(|&last| last - first + 1 < tokens.len()) {
            parts.push((key(&text[tokens[first].at.start..tokens[last].at.end]), first, tokens.len() - 1 - last));
        }
    }
    parts
}

/// The tables of a CSV, XLSX, JSON or HAR file, of which there is at least one. `only` names a sheet or a place in JSON.
/// Of `plan`, only what it says of the file's form counts.
pub fn load(path: &Path, only: Option<&str>, plan: &Plan) -> Result<Vec<Table>> {
    let bytes = read_within(path, MAX_MIB).map_err(|cause| bad_file(path, cause))?;
    let tables = match bytes[..] {
        [b'P', b'K', 3, 4, ..] => sheet::tables(&bytes, only, plan),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            Err("it is an old XLS file, or has a password: save it as XLSX or CSV, with none".into())
        }
        _ => delimited::decode(&bytes, plan.encoding.as_deref()).and_then(|text| match json::is_json(path, &text) {
            true => serde_json::from_str(&text)
                .map_err(|cause| format!("it is not JSON: {cause}"))
                .and_then(|value| json::tables(&value, only)),
            false => Ok(vec![header::table(delimited::grid(&text)?, plan, &mut Tally::default())?]),
        }),
    };
    tables.map_err(|cause| bad_file(path, cause))
}

pub use json::tables as from_json;

impl Raw {
    fn text(text: &str) -> Self {
        Self { text: plain(text), ..Self::default() }
    }
}

/// What has been read of a file, so that one past the limits is refused early.
#[derive(Default)]
struct Tally {
    cells: usize,
    /// A small file can hold much text: a sheet shares and merges its cells, and in JSON a field has its parents' names.
    bytes: usize,
}

impl Tally {
    fn admit(&mut self, cells: usize, bytes: usize) -> Result<(), String> {
        (self.cells, self.bytes) = (self.cells + cells, self.bytes + bytes);
        match self.bytes as u64 > MAX_MIB << 20 {
            true => Err(format!("its text is over the limit of {MAX_MIB} MiB")),
            false => check_size(self.cells, 0, 0),
        }
    }

    /// Counts the empty cells of a table too, for which a file need have no room.
    fn admit_table(&mut self, rows: usize, columns: usize) -> Result<(), String> {
        check_size(0, rows, columns).and_then(|()| self.admit(rows * columns, 0))
    }
}

fn check_size(cells: usize, rows: usize, columns: usize) -> Result<(), String> {
    match cells > MAX_CELLS || rows > MAX_ROWS || columns > MAX_COLUMNS {
        true => Err(format!("{OVER} {MAX_ROWS} rows, {MAX_COLUMNS} columns or {MAX_CELLS} cells")),
        false => Ok(()),
    }
}

/// The item that comes most often, and how often. Among equals it is the greatest.
pub fn commonest<T: Ord>(items: impl IntoIterator<Item = T>) -> Option<(T, usize)> {
    let mut counts = std::collections::BTreeMap::new();
    items.into_iter().for_each(|item| *counts.entry(item).or_insert(0) += 1);
    counts.into_iter().max_by_key(|(_, count)| *count)
}
