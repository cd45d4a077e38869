//! A model's files: from memory, the user's folder or the hub.

use std::hash::{BuildHasher, RandomState};
use std::io::{Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use serde::Serialize;
use tapsight_vision::{Error, Result};

use crate::manifest::File;
use crate::{Bytes, Models};

/// Whether a file is on this machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// It is there, and is the published file.
    Ready,
    /// The user gave it, and it is not the published file. It is used as it is.
    Custom,
    /// The cache's copy is cut off or corrupt. It will be fetched again.
    Damaged,
    /// It is not there.
    Missing,
}

/// What `tapsight models list` says of one file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct FileStatus {
    /// The model that it is part of.
    pub model: &'static str,
    /// Its [`label`](File::label).
    pub file: String,
    /// The published file's length.
    pub bytes: u64,
    /// Whether it is there.
    pub state: State,
    /// Where it is looked for. `None` for a file in memory.
    pub path: Option<String>,
}

impl fmt::Display for FileStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = format!("{:?}", self.state).to_lowercase();
        let place = self.path.as_deref().unwrap_or("in memory");
        write!(f, "{:7}{:39}{:5.1} MB  {state:9}{place}", self.model, self.file, self.bytes as f64 / 1e6)
    }
}

/// A file that is read part by part.
pub(crate) trait Parts: Read + Seek + Send {}

impl<T: Read + Seek + Send> Parts for T {}

impl Models {
    /// A file's contents. A copy in the cache is checked, and is downloaded where it is missing or damaged.
    pub fn read(&self, file: &File) -> Result<Bytes> {
        match (self.memory.get(&file.label()), &self.folder) {
            (Some(contents), _) => Ok(contents.clone()),
            (None, Some(folder)) => {
                fs::read(file.path_in(folder)).map(Bytes::from).map_err(|cause| not_in(folder, file, &cause))
            }
            (None, None) => self.hub.get(file).map(Bytes::from),
        }
    }

    /// The same contents, for a reader that need not hold them all at once.
    pub(crate) fn open(&self, file: &File) -> Result<Box<dyn Parts>> {
        let Some(path) = self.path(file) else { return Ok(Box::new(Cursor::new(self.read(file)?))) };
        if self.folder.is_none() || !path.is_file() {
            // This checks the cache's copy, or says what is missing.
            self.read(file)?;
        }
        Ok(Box::new(fs::File::open(path).map_err(|cause| self.unreadable(file, cause))?))
    }

    /// Fails now where [`read`](Self::read) would find nothing. It downloads a missing file, and reads no other.
    pub fn require(&self, file: &File) -> Result<()> {
        if self.path(file).is_none_or(|path| path.is_file()) { Ok(()) } else { self.read(file).map(drop) }
    }

    /// Looks at a file, and downloads nothing.
    pub fn status(&self, file: &File) -> FileStatus {
        let path = self.path(file);
        let published = match &path {
            Some(path) => fs::read(path).ok().map(|contents| file.matches(&contents)),
            None => self.memory.get(&file.label()).map(|contents| file.matches(contents)),
        };
        let state = match published {
            None => State::Missing,
            Some(true) => State::Ready,
            Some(false) if path.is_some() && self.folder.is_none() => State::Damaged,
            Some(false) => State::Custom,
        };
        let path = path.map(|path| path.display().to_string());
        FileStatus { model: file.model, file: file.label(), bytes: file.bytes, state, path }
    }

    /// Gets a file ready for use offline: in the folder if one was named, and otherwise in the cache. A file that is
    /// already in the folder is the user's, and stays.
    pub fn fetch(&self, file: &File) -> Result<FileStatus> {
        match self.path(file) {
            Some(_) if self.folder.is_none() => drop(self.hub.get(file)?),
            Some(path) if !path.is_file() => {
                write_whole(&path, &self.hub.get(file)?)
                    .map_err(|cause| Error::Model(format!("cannot write {}: {cause}", path.display())))?;
            }
            _ => {}
        }
        Ok(self.status(file))
    }

    /// The error for contents that are no model.
    pub(crate) fn unreadable(&self, file: &File, cause: impl fmt::Display) -> Error {
        let place = self.path(file).map_or_else(|| format!("{} in memory", file.label()), |p| p.display().to_string());
        Error::Model(format!(
            "cannot use {place}: {cause}. It may be cut off, or a Git LFS pointer. The published file has {} bytes: \
             delete this one and run `tapsight models fetch {}`",
            file.bytes, file.model
        ))
    }

    fn path(&self, file: &File) -> Option<PathBuf> {
        let on_disk = || self.folder.as_ref().map_or_else(|| self.hub.cached(file), |folder| file.path_in(folder));
        (!self.memory.contains_key(&file.label())).then(on_disk)
    }
}

fn not_in(folder: &Path, file: &File, cause: &io::Error) -> Error {
    Error::Model(format!(
        "cannot read {}: {cause}. Run `tapsight models fetch {} --to {}` on a machine with a network",
        file.path_in(folder).display(),
        file.model,
        folder.display()
    ))
}

/// Others see all of the file or none.
fn write_whole(path: &Path, contents: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    // Processes in two containers can share a folder and have one number.
    let part = path.with_extension(format!("{:x}.incomplete", RandomState::new().hash_one(std::process::id())));
    // A folder's files are not checked when they load, so one must be on the disk before it has its name.
    let written = fs::File::create(&part).and_then(|mut out| out.write_all(contents).and_then(|()| out.sync_all()));
    written.and_then(|()| fs::rename(&part, path)).inspect_err(|_| drop(fs::remove_file(&part)))
}
