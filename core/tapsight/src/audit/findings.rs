//! What an audit found.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Summary;

/// How many rows that are not matched the text form lists.
const MAX_LISTED: usize = 50;

/// How a row, or one field of it, compares with the master.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It is as the master has it.
    #[default]
    Matched,
    /// It surely shows something else.
    Different,
    /// The master has it, and the list does not.
    Missing,
    /// The list has it, and the master does not.
    Extra,
    /// It could not be read well enough to tell, or may have been skipped.
    Unreadable,
}

impl Status {
    /// All of them, in the order of a report.
    pub const ALL: [Self; 5] = [Self::Matched, Self::Different, Self::Missing, Self::Extra, Self::Unreadable];

    /// As it is spelt in JSON and CSV.
    pub fn name(self) -> &'static str {
        ["matched", "different", "missing", "extra", "unreadable"][self as usize]
    }
}

/// One field of a row.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    /// The master's column, with ` (detail)` for one on the row's own page.
    pub column: String,
    /// What the master has.
    pub expected: String,
    /// What the screen shows.
    pub shown: String,
    /// What the game's rows or elements say, where they were checked beside or in place of that.
    pub data: Option<String>,
    /// How they compare.
    pub status: Status,
    /// Why it is unreadable, or how it differs.
    pub note: String,
}

/// A row of the list or of the master.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// The worst of its fields.
    pub status: Status,
    /// What it is called.
    pub name: String,
    /// Its place in the list, from 1.
    pub position: Option<usize>,
    /// Its line in the master's file, or its number in JSON.
    pub line: Option<usize>,
    /// Each column that was checked.
    pub fields: Vec<Check>,
    /// Why it is unreadable, where no field says.
    pub note: String,
    /// Its picture, within the run's folder. A missing row's is of where it should be.
    pub crop: Option<String>,
    /// The picture of its own page.
    pub detail_crop: Option<String>,
}

/// What an audit found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// Every row matched, and none can have been skipped.
    pub passed: bool,
    /// What was compared with what, in words.
    pub subject: String,
    /// The master's columns that were checked.
    pub checked: Vec<String>,
    /// Those that the list was not seen to show.
    pub unchecked: Vec<String>,
    /// How many screens of the list were read.
    pub pages: usize,
    /// Each place where rows may have been skipped, and anything else that was asked for and not done.
    pub doubts: Vec<String>,
    /// What else is good to know.
    pub notes: Vec<String>,
    /// In the list's order, with a missing row where it should be.
    pub rows: Vec<Row>,
    /// The report's page. The CSV file lies beside it.
    pub report: Option<PathBuf>,
    /// The run, as for any other.
    pub summary: Summary,
}

impl Findings {
    /// How many rows have this status.
    pub fn count(&self, status: Status) -> usize {
        self.rows.iter().filter(|row| row.status == status).count()
    }

    /// The counts in one line.
    pub fn tally(&self) -> String {
        let counts = Status::ALL.map(|status| format!("{} {}", self.count(status), status.name())).join(", ");
        counts + if self.doubts.is_empty() { "" } else { ", and the audit is not complete" }
    }
}

impl Row {
    /// What is wrong with it, in words.
    pub fn problems(&self) -> String {
        let problem = |check: &Check| {
            let found = [
                ("shown", Some(&check.shown).filter(|it| !it.is_empty() || check.data.is_none())),
                ("in the data", check.data.as_ref()),
            ];
            let found = found
                .into_iter()
                .filter_map(|(place, text)| Some(format!(", {:?} {place}", text?)))
                .collect::<String>();
            let note = if check.note.is_empty() { String::new() } else { format!(" ({})", check.note) };
            format!("{}: {:?} expected{found}{note}", check.column, check.expected)
        };
        let is_wrong =
            |check: &&Check| matches!(check.status, Status::Different | Status::Unreadable) && self.note.is_empty();
        let fields = self.fields.iter().filter(is_wrong).map(problem);
        fields.chain(Some(self.note.clone()).filter(|it| !it.is_empty())).collect::<Vec<_>>().join("; ")
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = [("row", self.position), ("line", self.line)].into_iter();
        let places: Vec<_> = places.filter_map(|(what, number)| Some(format!("{what} {}", number?))).collect();
        write!(f, "{} {:?} ({})", self.status.name(), self.name, places.join(", "))?;
        Some(self.problems()).filter(|it| !it.is_empty()).iter().try_for_each(|problems| write!(f, ": {problems}"))
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut faulty = self.rows.iter().filter(|row| row.status != Status::Matched);
        faulty.by_ref().take(MAX_LISTED).try_for_each(|row| writeln!(f, "{row}"))?;
        Some(faulty.count()).filter(|&more| more > 0).iter().try_for_each(|more| writeln!(f, "and {more} more"))?;
        self.doubts.iter().try_for_each(|doubt| writeln!(f, "not covered: {doubt}"))?;
        self.notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))?;
        for (what, columns) in
            [("checked", &self.checked), ("not found in the list, and so not checked", &self.unchecked)]
        {
            if !columns.is_empty() {
                writeln!(f, "{what}: {}", columns.iter().map(|it| format!("{it:?}")).collect::<Vec<_>>().join(", "))?;
            }
        }
        write!(f, "{}: {}", if self.passed { "passed" } else { "failed" }, self.tally())
    }
}
