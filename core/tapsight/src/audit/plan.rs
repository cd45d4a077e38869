//! What an audit is told.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use crate::error::{bad_file, bad_input};
use crate::files::read_written;
use crate::pack::{Area, read_document};
use crate::{Result, VisionError};

/// The version of an audit's file.
const VERSION: u32 = 1;

/// What to compare, and how. A master alone is enough: all else is found from it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    /// The version of this format, which is 1.
    pub version: Option<u32>,
    /// What the list should hold: a CSV, XLSX or JSON file.
    pub master: Option<PathBuf>,
    /// The master's sheet. With none, the one that fits the list best.
    pub sheet: Option<String>,
    /// The master's line that names its columns, where several could.
    pub header: Option<usize>,
    /// The master's encoding, where it is neither UTF-8 nor UTF-16.
    pub encoding: Option<String>,
    /// The master's mark for decimals, where its numbers do not tell.
    pub decimal: Option<Decimal>,
    /// The rows as the game has them: a JSON, HAR, CSV or XLSX file.
    pub rows: Option<PathBuf>,
    /// A part of the URL or the path at which those rows are. With none, the list that fits best.
    pub at: Option<String>,
    /// For a column of the master, the field of those rows that it is, where names and values do not tell.
    pub from: BTreeMap<String, String>,
    /// The columns that say which row is which. Rows that differ in them are missing and extra, and never different.
    pub key: Vec<String>,
    /// The columns to check, each of which must be found. With none, all that are found.
    pub fields: Vec<String>,
    /// For a column that is not found by its values, where the list's first row shows it.
    pub areas: BTreeMap<String, Area>,
    /// Where the list is on the screen.
    pub region: Option<Area>,
    /// Where the screen's text is taken from.
    pub read: Source,
    /// A folder of templates, each named as the master names that icon.
    pub icons: Option<PathBuf>,
    /// The same as a gallery, which also knows an icon in a frame or under a badge.
    pub gallery: Option<PathBuf>,
    /// Open each row's own page, and check the columns that it shows.
    pub detail: bool,
    /// The caption of what closes that page. With none, its cross or the back key.
    pub close: Option<String>,
    /// The guards to lift.
    pub allow: Vec<String>,
}

/// What comes before a number's decimals.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decimal {
    /// `1,200.50`.
    Point,
    /// `1.200,50`.
    Comma,
}

/// Where the screen's text is taken from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The elements where they hold the rows, and otherwise the pixels.
    #[default]
    Auto,
    /// OCR.
    Pixels,
    /// The DOM or the UI tree.
    Elements,
    /// The elements, with the pixels checked against them.
    Both,
}

fn word<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, VisionError> {
    T::deserialize(text.into_deserializer())
        .map_err(|cause: serde::de::value::Error| VisionError::BadInput(cause.to_string()))
}

impl FromStr for Decimal {
    type Err = VisionError;

    fn from_str(text: &str) -> Result<Self, VisionError> {
        word(text)
    }
}

impl FromStr for Source {
    type Err = VisionError;

    fn from_str(text: &str) -> Result<Self, VisionError> {
        word(text)
    }
}

impl Plan {
    /// Reads a YAML file. The paths in it start at its folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = read_written(path).map_err(|cause| bad_file(path, cause))?;
        let plan: Self = read_document(&path.display().to_string(), &bytes, VERSION).map_err(bad_input)?;
        // It would pass for an audit with no master.
        if plan == Self::default() {
            return Err(bad_file(path, "it is empty"));
        }
        plan.check().map_err(|cause| bad_file(path, cause))?;
        Ok(plan.within(path.parent().unwrap_or(Path::new(""))))
    }

    /// The same, with its paths starting at `folder`.
    pub fn within(mut self, folder: &Path) -> Self {
        for path in [&mut self.master, &mut self.rows, &mut self.icons, &mut self.gallery].into_iter().flatten() {
            *path = folder.join(&*path);
        }
        self
    }

    /// The same, with all that `other` says in place of what this does.
    pub fn overruled_by(self, other: Self) -> Self {
        let list = |own: Vec<String>, other: Vec<String>| if other.is_empty() { own } else { other };
        Self {
            version: self.version,
            master: other.master.or(self.master),
            sheet: other.sheet.or(self.sheet),
            header: other.header.or(self.header),
            encoding: other.encoding.or(self.encoding),
            decimal: other.decimal.or(self.decimal),
            rows: other.rows.or(self.rows),
            at: other.at.or(self.at),
            from: self.from.into_iter().chain(other.from).collect(),
            key: list(self.key, other.key),
            fields: list(self.fields, other.fields),
            areas: self.areas.into_iter().chain(other.areas).collect(),
            region: other.region.or(self.region),
            read: if other.read == Source::Auto { self.read } else { other.read },
            icons: other.icons.or(self.icons),
            gallery: other.gallery.or(self.gallery),
            detail: self.detail || other.detail,
            close: other.close.or(self.close),
            allow: [self.allow, other.allow].concat(),
        }
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let is_area = |Area([left, top, width, height]): &Area| {
            [(left, width), (top, height)]
                .iter()
                .all(|&(&from, &size)| from >= 0.0 && size > 0.0 && from + size <= 100.01)
        };
        match self {
            Self { version: Some(version), .. } if *version != VERSION => {
                Err(format!("it is of version {version}, and this release reads version {VERSION}"))
            }
            Self { icons: Some(_), gallery: Some(_), .. } => Err("give icons or a gallery, and not both".into()),
            _ if !self.region.iter().chain(self.areas.values()).all(is_area) => {
                Err("a region or an area is left, top, width and height, in percent of the screen".into())
            }
            _ => Ok(()),
        }
    }
}
