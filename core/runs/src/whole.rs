//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Writes a file, and any folders above it, so that a kill, a power cut or a full disk leaves the old or the new.
pub fn write_whole(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    write_together([(path, bytes)])
}

/// The same for files that belong together. None is replaced until the disk has taken all, and then they are in order.
pub fn write_together<'a>(files: impl IntoIterator<Item = (impl AsRef<Path>, &'a [u8])>) -> Result<()> {
    let drafts = files.into_iter().map(|(path, bytes)| {
        let path = path.as_ref();
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|cause| Error::write(path, cause))?;
        Draft::new(path, bytes, File::sync_all)
    });
    drafts.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Draft::commit)
}

/// Writes what can be made again, such as a report, so that a kill or a full disk leaves the old or the new. It does
/// not wait for the disk.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    Draft::new(path, bytes, |_| Ok(()))?.commit()
}

/// The same at a path that a user has named. A link, a pipe or a device there is written to, and never replaced.
pub fn write_output(path: &Path, bytes: &[u8]) -> Result<()> {
    match path.symlink_metadata() {
        Ok(about) if !about.is_file() => fs::write(path, bytes).map_err(|cause| Error::write(path, cause)),
        _ => replace(path, bytes),
    }
}

/// A hidden file beside `path`, which a pack ignores. It is removed unless it takes that name.
struct Draft {
    hidden: Option<PathBuf>,
    path: PathBuf,
}

impl Draft {
    fn new(path: &Path, bytes: &[u8], finish: fn(&File) -> io::Result<()>) -> Result<Self> {
        // Processes in two containers can share a folder and have one number, and a fork has its parent's randomness.
        let hidden =
            path.with_file_name(format!(".tapsight-{:x}.tmp", RandomState::new().hash_one(std::process::id())));
        let write = || {
            let mut file = File::create_new(&hidden)?;
            if let Ok(old) = fs::metadata(path) {
                file.set_permissions(old.permissions())?;
            }
            file.write_all(bytes).and_then(|()| finish(&file))
        };
        let (written, draft) = (write(), Self { hidden: Some(hidden), path: path.into() });
        written.map(|()| draft).map_err(|cause| Error::write(path, cause))
    }

    fn commit(mut self) -> Result<()> {
        let moved = self.hidden.iter().try_for_each(|hidden| fs::rename(hidden, &self.path));
        moved.map(|()| self.hidden = None).map_err(|cause| Error::write(&self.path, cause))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // There may be nothing to remove, and the first error is the one to tell.
        let _ = self.hidden.take().map(fs::remove_file);
    }
}
