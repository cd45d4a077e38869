//! Whether a folder was played in where it lies. One that was sent or copied may name any program as its game.

use std::fs;
use std::path::Path;

use tapsight::Result;
use tapsight::files::write_whole;

use crate::refused;

const ORIGIN: &str = ".origin";

/// What the file system knows of a folder, and no archive of it can carry.
fn stamp(folder: &Path) -> String {
    let Ok(facts) = fs::metadata(folder) else { return String::new() };
    #[cfg(unix)]
    let place = std::os::unix::fs::MetadataExt::ino(&facts);
    #[cfg(not(unix))]
    let place = folder.canonicalize().ok();
    format!("{place:?} {:?}", facts.created().ok())
}

/// Marks a folder in which a new round or play begins.
pub fn claim(folder: &Path) -> Result<()> {
    write_whole(folder.join(ORIGIN), stamp(folder).as_bytes())
}

/// Refuses to start the game that any other folder names.
pub fn check(folder: &Path) -> Result<()> {
    if fs::read(folder.join(ORIGIN)).is_ok_and(|own| !own.is_empty() && own == stamp(folder).as_bytes()) {
        return Ok(());
    }
    Err(refused(format_args!(
        "{} was played elsewhere, and a replay would start the program that it names: give --replay if you trust it, \
         or --no-replay to check its logs alone",
        folder.display()
    )))
}
