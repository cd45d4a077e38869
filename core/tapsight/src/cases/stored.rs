//! Cases as files: `cases/NAME.png`, and `cases/NAME.yaml` with what is expected of it.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::error::{bad_file, bad_input};
use crate::pack::{Named, PICTURE_ENDINGS, Pack, Problems, VERSION, WrittenBoard, read_document};
use crate::rewrite::{self, TextFile};
use crate::{Board, Error, Frame, PixelFormat, Rect, Result, files};

pub const FOLDER: &str = "cases";
const MAX_NAME: usize = 60;

/// A frame and what is said of it, ready to be saved in a pack.
#[derive(Debug, Clone)]
pub struct Kept {
    /// The name of both files.
    pub name: String,
    /// Paths in the pack with their contents, to be written in this order.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Kept {
    /// The picture comes first: by itself it is no case, so a save that is cut short breaks nothing.
    pub(crate) fn new(folder: &str, name: String, frame: &Frame<'_>, yaml: String) -> Self {
        let png = files::encode_png(&frame.convert(PixelFormat::Rgb).frame());
        Self {
            files: vec![(format!("{folder}/{name}.png"), png), (format!("{folder}/{name}.yaml"), yaml.into())],
            name,
        }
    }

    /// Writes the files into the pack in `folder`. Of a YAML file that is there, only the values that differ are rewritten.
    pub fn save(&self, folder: &Path) -> Result<()> {
        if !folder.is_dir() {
            return Err(bad_input(format!("{} is no folder: unpack it first", folder.display())));
        }
        let placed = self.files.iter().map(|(file, bytes)| in_place(folder.join(file), bytes));
        let placed = placed.collect::<Result<Vec<_>>>()?;
        Ok(tapsight_runs::write_together(placed.iter().map(|(path, bytes)| (path.clone(), &bytes[..])))?)
    }
}

/// Where `new` goes, and what is written there so that an earlier file keeps its name, comments and encoding.
fn in_place(path: PathBuf, new: &[u8]) -> Result<(PathBuf, Vec<u8>)> {
    let names = [path.clone(), path.with_extension("yml")];
    let Some(path) = names.into_iter().find(|it| it.exists() && path.extension().is_some_and(|it| it == "yaml")) else {
        return Ok((path, new.into()));
    };
    let refusal = |cause: &dyn std::fmt::Display| bad_file(&path, format_args!("{cause}. Mend it, or delete it"));
    let old = files::read_written(&path).map_err(|cause| refusal(&cause))?;
    crate::pack::decode_text(&old).map_err(|_| refusal(&"it is neither UTF-8 nor UTF-16"))?;
    let old = TextFile::new(&old);
    let text = rewrite::adopt(&old.text, old.eol, &String::from_utf8_lossy(new));
    let text = text.ok_or_else(|| refusal(&"it is no YAML, or its layout is too unusual to keep its comments"))?;
    Ok((path, old.with(&text)))
}

/// A name that is the same for the same pixels.
pub fn name_of(what: &str, frame: &Frame<'_>) -> String {
    let hash = xxh3_64_with_seed(frame.convert(PixelFormat::Rgb).bytes(), frame.width() as u64);
    format!("{what}-{:08x}", hash as u32)
}

/// Refuses a name that is not one file's on every system.
pub fn checked_name(name: &str) -> Result<String> {
    let is_plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_' | ' ' | '@');
    if (1..=MAX_NAME).contains(&name.chars().count()) && name.chars().all(is_plain) && name.trim() == name {
        return Ok(name.into());
    }
    let cause = format!("{name:?} cannot name a case: use up to {MAX_NAME} letters, digits, spaces, `-` and `_`");
    Err(bad_input(cause))
}

/// Text as YAML, of which JSON is a part.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn list(names: &[String]) -> String {
    format!("[{}]", names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", "))
}

pub fn board_yaml(WrittenBoard { rect: [x, y, width, height], kinds, cells }: &WrittenBoard) -> String {
    let rows: String = cells.iter().map(|row| ["    - ", &quoted(row), "\n"].concat()).collect();
    format!("board:\n  box: [{x:.2}, {y:.2}, {width:.2}, {height:.2}]\n  kinds: {}\n  cells:\n{rows}", list(kinds))
}

/// A template, and where it is.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spot {
    pub name: String,
    #[serde(rename = "box")]
    pub rect: Rect,
}

/// What a case's file says. What it leaves out is not checked.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expected {
    pub version: u32,
    /// Text was read.
    pub text: bool,
    pub screen: Option<String>,
    pub templates: Vec<Spot>,
    /// The templates that the pack had, and that are not in view.
    pub absent: Vec<String>,
    pub counters: Named<i64>,
    pub board: Option<WrittenBoard>,
    pub no_board: bool,
}

impl Expected {
    pub fn to_yaml(&self) -> String {
        let mut yaml = format!("# What `tapsight pack test` expects of the picture.\nversion: {}\n", self.version);
        yaml += if self.text { "text: true\n" } else { "" };
        yaml.extend(self.screen.iter().map(|screen| format!("screen: {}\n", quoted(screen))));
        yaml += if self.templates.is_empty() { "" } else { "templates:\n" };
        for Spot { name, rect: Rect { x, y, width, height } } in &self.templates {
            let _ = writeln!(yaml, "  - {{name: {}, box: [{x}, {y}, {width}, {height}]}}", quoted(name));
        }
        yaml.extend((!self.absent.is_empty()).then(|| format!("absent: {}\n", list(&self.absent))));
        yaml += if self.counters.is_empty() { "" } else { "counters:\n" };
        yaml.extend(self.counters.iter().map(|(name, value)| format!("  {}: {value}\n", quoted(name))));
        yaml += if self.no_board { "no_board: true\n" } else { "" };
        yaml.extend(self.board.iter().map(board_yaml));
        yaml
    }
}

pub struct Case {
    pub name: String,
    pub picture: PathBuf,
    pub expected: Expected,
    pub board: Option<Board>,
    /// It is one of `boards/`.
    pub taught: bool,
}

/// A YAML file, and the picture of its name.
struct Listed {
    name: String,
    yaml: PathBuf,
    picture: Option<PathBuf>,
}

fn listed(pack: &Path, folder: &str) -> Result<Vec<Listed>> {
    let folder = pack.join(folder);
    // A pack cannot reach outside its folder.
    let unlinked = |path: &Path| match path.is_symlink() {
        true => Err(bad_input(format!("{} is a link: copy it in", path.display()))),
        false => Ok(()),
    };
    unlinked(&folder)?;
    let (pictures, yamls) = (pictures_in(&folder)?, files_in(&folder, &["yaml", "yml"])?);
    pictures.iter().chain(&yamls).try_for_each(|path| unlinked(path))?;
    let by_name: HashMap<_, _> = pictures.iter().rev().map(|picture| (picture.file_stem(), picture)).collect();
    let listed = yamls.into_iter().map(|yaml| Listed {
        name: yaml.file_stem().unwrap_or_default().to_string_lossy().into(),
        picture: by_name.get(&yaml.file_stem()).map(|&picture| picture.clone()),
        yaml,
    });
    Ok(listed.collect())
}

pub fn pictures_in(folder: &Path) -> Result<Vec<PathBuf>> {
    files_in(folder, &PICTURE_ENDINGS)
}

/// In the order of their names, and with no hidden file. A folder that is missing has none.
fn files_in(folder: &Path, endings: &[&str]) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = match listing {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        listing => listing.map_err(|cause| bad_file(folder, cause))?,
    };
    paths.retain(|path| {
        let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let wanted = path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)));
        wanted && !hidden && path.is_file()
    });
    paths.sort();
    Ok(paths)
}

/// The cases in `folder`, and then the taught boards of its `pack`.
pub fn read(folder: &Path, pack: &Pack) -> Result<Vec<Case>> {
    let (mut cases, mut problems) = (Vec::new(), Problems::default());
    for listed in listed(folder, FOLDER)? {
        cases.extend(case(listed).map_err(|more| problems.extend(more)).ok());
    }
    if !problems.problems.is_empty() {
        return Err(Error::Pack { name: folder.display().to_string(), problems });
    }
    cases.extend(pack.lessons.iter().map(|lesson| Case {
        name: lesson.name.clone(),
        picture: folder.join(&lesson.file),
        expected: Expected::default(),
        board: Some(lesson.content.taught.board().clone()),
        taught: true,
    }));
    Ok(cases)
}

fn case(Listed { name, yaml, picture }: Listed) -> Result<Case, Problems> {
    let file = format!("{FOLDER}/{}", yaml.file_name().unwrap_or_default().to_string_lossy());
    let problem = |cause: String| Problems::of_file(&file, cause);
    let bytes = files::read_written(&yaml).map_err(|cause| problem(cause.to_string()))?;
    let expected: Expected = read_document(&file, &bytes, VERSION)?;
    let Expected { screen, templates, absent, counters, board, no_board, .. } = &expected;
    if screen.is_none()
        && templates.is_empty()
        && absent.is_empty()
        && counters.is_empty()
        && board.is_none()
        && !no_board
    {
        return Err(problem("it expects nothing, so it would always pass".into()));
    }
    let picture = picture.ok_or_else(|| problem(format!("its picture {FOLDER}/{name}.png is missing")))?;
    let board = board.as_ref().map(WrittenBoard::board).transpose().map_err(|cause| problem(cause.to_string()))?;
    Ok(Case { name, picture, expected, board, taught: false })
}
