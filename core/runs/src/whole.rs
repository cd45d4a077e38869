//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, Result};

/// Writes a file, and any folders above it, so that a kill, a power cut or a full disk leaves the old or the new.
pub fn write_whole(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    replace(path.as_ref(), |file| file.write_all(bytes).and_then(|()| file.sync_all()))
}

/// Fills a hidden draft beside `path`, which a pack ignores, and gives it that name in a single move.
pub(crate) fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
    let draft = path.with_file_name(format!(".tapsight-{}-{number}.tmp", std::process::id()));
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = File::create(&draft)?;
        if let Ok(old) = fs::metadata(path) {
            file.set_permissions(old.permissions())?;
        }
        fill(&mut file)?;
        drop(file);
        fs::rename(&draft, path)
    };
    write().map_err(|cause| {
        // There may be nothing to remove, and the first error is the one to tell.
        let _ = fs::remove_file(&draft);
        Error::write(path, cause)
    })
}
