//! The pack's folder: what it holds now, who changed it, and the only code that writes to it.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use tapsight_pack::{Files, PICTURE_ENDINGS, Pack, Problems};

use crate::error::bad_input;
use crate::packs::decode_picture;
use crate::{Error, Result, files};

/// The kept frames, which a pack does not load.
pub const CASES: &str = "cases";
/// What some system does not allow in a file's name, so that a pack opens wherever it is sent.
const UNPORTABLE: &str = "\\:*?\"<>|";
/// Every system takes a name of this many bytes.
const MAX_NAME_BYTES: usize = 200;

/// One file as it was and as it is to be. `None` is no file.
#[derive(Clone)]
pub struct Change {
    pub name: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

#[derive(PartialEq)]
struct Stamp {
    /// The name on disk, which may differ in case from that in the pack.
    path: PathBuf,
    written: Option<SystemTime>,
    length: u64,
}

pub struct Folder {
    root: PathBuf,
    stamps: BTreeMap<String, Stamp>,
    /// The revision in which each file last changed, came or went.
    changed: BTreeMap<String, u64>,
    /// Counts up whenever any file changes.
    pub revision: u64,
    pub files: Files,
    /// The last pack that loaded.
    pub pack: Arc<Pack>,
    /// Why the files as they are now do not load.
    pub problems: Option<Problems>,
}

impl Folder {
    pub fn open(root: &Path) -> Self {
        let (stamps, changed, files, pack) = Default::default();
        let mut this = Self { root: root.into(), stamps, changed, revision: 0, files, pack, problems: None };
        this.refresh();
        this
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Each file, with the revision in which it last changed.
    pub fn listing(&self) -> BTreeMap<&str, u64> {
        self.stamps.keys().map(|name| (name.as_str(), self.changed[name])).collect()
    }

    /// Takes in what has changed on disk.
    pub fn refresh(&mut self) {
        let mut stamps = BTreeMap::new();
        list(&self.root, "", &mut stamps);
        if stamps == self.stamps && self.revision > 0 {
            return;
        }
        self.revision += 1;
        for name in stamps.keys().chain(self.stamps.keys()).filter(|name| stamps.get(*name) != self.stamps.get(*name)) {
            self.changed.insert(name.clone(), self.revision);
        }
        self.stamps = stamps;
        match Files::open(&self.root).and_then(|files| Ok((self.load(&files)?, files))) {
            Ok((pack, files)) => (self.pack, self.files, self.problems) = (Arc::new(pack), files, None),
            Err(problems) => self.problems = Some(problems),
        }
    }

    /// The pack that `files` make.
    pub fn load(&self, files: &Files) -> Result<Pack, Problems> {
        Pack::read_again(files, decode_picture, &self.pack, &self.files)
    }

    /// A file's contents on disk.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match fs::read(self.path(name)?) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|cause| bad_input(format_args!("cannot read {name}: {cause}"))),
        }
    }

    /// Where a file of the pack is, or would be. Any other name is refused, and so is a way through a link.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let outside = || bad_input(format_args!("{name:?} is no place for a file of this pack"));
        let path = match self.stamps.get(name) {
            Some(stamp) => stamp.path.clone(),
            None if name_of(name).as_deref() == Some(name) && name.split('/').all(is_portable) => self.root.join(name),
            None => return Err(outside()),
        };
        let mut steps = path.ancestors().take(name.split('/').count());
        let is_odd = |step: &Path| step.symlink_metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
        if steps.any(is_odd) { Err(outside()) } else { Ok(path) }
    }

    /// Refuses changes to files that have changed since the revision `seen`.
    pub fn check_unchanged(&self, changes: &[Change], seen: u64) -> Result<()> {
        let is_newer = |change: &&Change| self.changed.get(&change.name).is_some_and(|&revision| revision > seen);
        changes.iter().find(is_newer).map_or(Ok(()), |change| Err(overtaken(&change.name)))
    }

    /// Writes the changes one file at a time, in an order that leaves a pack which loads after each.
    pub fn commit(&mut self, changes: &[Change]) -> Result<()> {
        let mut spellings: BTreeMap<String, &str> = self.stamps.keys().map(|it| (it.to_lowercase(), &**it)).collect();
        for Change { name, .. } in changes.iter().filter(|change| change.before.is_none()) {
            if let Some(other) = spellings.insert(name.to_lowercase(), name).filter(|other| other != name) {
                return Err(bad_input(format_args!("{name} and {other} would be one file on Windows and macOS")));
            }
        }
        let ordered = self.order(changes)?;
        let written = changes.iter().try_for_each(|change| self.check_as_before(change)).and_then(|()| {
            ordered.into_iter().try_for_each(|change| {
                // Again, because the files before it took time.
                self.check_as_before(change)?;
                let path = self.path(&change.name)?;
                match &change.after {
                    Some(contents) => files::write_whole(&path, contents),
                    None => fs::remove_file(&path).map_err(|cause| Error::write(&path, cause)),
                }
            })
        });
        // A file can change twice within one tick of the clock that stamps it.
        for change in changes {
            self.stamps.entry(change.name.clone()).and_modify(|stamp| stamp.written = None);
        }
        self.refresh();
        written
    }

    fn check_as_before(&self, change: &Change) -> Result<()> {
        if self.read(&change.name)? == change.before { Ok(()) } else { Err(overtaken(&change.name)) }
    }

    /// Pictures come before the text that names them, and go after it. A case is written once the pack can pass it.
    fn order<'a>(&self, changes: &'a [Change]) -> Result<Vec<&'a Change>> {
        let (cases, own): (Vec<_>, Vec<_>) = changes.iter().partition(|change| is_case(&change.name));
        let (pictures, mut texts): (Vec<_>, Vec<_>) = own.into_iter().partition(|change| is_picture(&change.name));
        let (mut ordered, going): (Vec<_>, Vec<_>) = pictures.into_iter().partition(|change| change.after.is_some());
        let with = |files: &Files, changes: &[&Change]| {
            let mut files = files.clone();
            changes.iter().for_each(|change| files.put(&change.name, change.after.clone()));
            files
        };
        let mut files = with(&self.files, &ordered);
        let whole = with(&with(&files, &texts), &going);
        // Read afresh, because only that counts every picture toward the limits.
        let pack = Pack::read(&whole, decode_picture).map_err(bad_input)?;
        let loads = |files: &Files| Pack::read_again(files, decode_picture, &pack, &whole).is_ok();
        let unsafe_order = || bad_input("this cannot be saved safely in one go: make it as two changes");
        if !ordered.is_empty() && !loads(&files) {
            return Err(unsafe_order());
        }
        while !texts.is_empty() {
            let next = texts.iter().position(|text| loads(&with(&files, &[text]))).ok_or_else(unsafe_order)?;
            files = with(&files, &[texts[next]]);
            ordered.push(texts.remove(next));
        }
        let (pictures, texts): (Vec<_>, Vec<_>) = cases.into_iter().partition(|change| is_picture(&change.name));
        let (coming, gone): (Vec<_>, Vec<_>) = pictures.into_iter().partition(|change| change.after.is_some());
        Ok([ordered, going, coming, texts, gone].concat())
    }
}

pub fn is_picture(name: &str) -> bool {
    has_ending(name, &PICTURE_ENDINGS)
}

pub fn has_ending(name: &str, endings: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| endings.contains(&ending.to_lowercase().as_str()))
}

pub fn is_case(name: &str) -> bool {
    name.split('/').next() == Some(CASES)
}

fn overtaken(name: &str) -> Error {
    bad_input(format_args!("{name} has been changed outside this page, so it was not written over"))
}

fn name_of(path: &str) -> Option<String> {
    let is_kept = is_case(path) && path.split('/').count() <= 2 && !path.contains("/.");
    if is_kept { Some(path.into()) } else { Files::name_of(path) }
}

fn is_portable(part: &str) -> bool {
    let stem = part.split('.').next().unwrap_or_default().to_lowercase();
    let is_port = matches!(stem.as_bytes(), [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']);
    let is_device = is_port || matches!(stem.as_str(), "con" | "prn" | "aux" | "nul");
    (1..=MAX_NAME_BYTES).contains(&part.len())
        && !is_device
        && !part.ends_with([' ', '.'])
        && !part.contains(|c: char| c.is_control() || UNPORTABLE.contains(c))
}

/// Follows no link. What cannot be listed is for the pack's reader to report.
fn list(folder: &Path, prefix: &str, stamps: &mut BTreeMap<String, Stamp>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = name_of(&format!("{prefix}{}", entry.file_name().to_string_lossy()));
        let Some((name, about)) = name.zip(entry.metadata().ok()) else { continue };
        if about.is_dir() {
            list(&entry.path(), &format!("{name}/"), stamps);
        } else {
            stamps.insert(name, Stamp { path: entry.path(), written: about.modified().ok(), length: about.len() });
        }
    }
}
