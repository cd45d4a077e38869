//! What a suite's tries take on the disk, and deleting those that prove nothing.
//!
//! Only a case that passed at once gets a list of its files, and only a file on such a list is ever deleted. So
//! neither a failure's evidence nor anything that a person put there can be.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Attempt, CaseResult, Results, Verdict};
use crate::Result;
use crate::files::write_whole;

/// The files that a try which passed has left, with their sizes, in its folder.
const LIST: &str = "files.json";

/// The ordinary files under `folder`, by their paths from it, with their sizes. No link is followed.
pub fn files_under(folder: &Path) -> BTreeMap<String, u64> {
    let (mut files, mut open) = (BTreeMap::new(), vec![String::new()]);
    while let Some(prefix) = open.pop() {
        for entry in fs::read_dir(folder.join(&prefix)).into_iter().flatten().flatten() {
            let (Ok(name), Ok(about)) = (entry.file_name().into_string(), entry.metadata()) else { continue };
            if about.is_dir() {
                open.push(format!("{prefix}{name}/"));
            } else if about.is_file() {
                files.insert(format!("{prefix}{name}"), about.len());
            }
        }
    }
    files
}

/// A try's folder, unless it is missing or a link leads it elsewhere.
pub fn folder_of(attempt: &Attempt, results: &Path) -> Option<PathBuf> {
    let folder = results.canonicalize().ok()?.join(&attempt.folder);
    (!attempt.folder.is_empty() && folder.canonicalize().ok()? == folder).then_some(folder)
}

/// Takes the size of each try, and lists the files of one that may be deleted later.
pub fn measure(case: &mut CaseResult, results: &Path) -> Result<()> {
    for attempt in &mut case.attempts {
        let Some(folder) = folder_of(attempt, results) else { continue };
        let files = files_under(&folder);
        attempt.bytes = files.values().sum();
        if case.verdict == Verdict::Passed && !files.contains_key(LIST) {
            write_whole(folder.join(LIST), &serde_json::to_vec(&files).expect("a list is plain data"))?;
        }
    }
    Ok(())
}

pub fn size(results: &Results) -> u64 {
    results.cases.iter().flat_map(|case| &case.attempts).fold(0, |sum, attempt| sum.saturating_add(attempt.bytes))
}

/// Deletes the runs of cases that passed, in order, until `excess` bytes are freed. True if it deleted any.
pub fn prune(results: &mut Results, excess: &mut u64) -> bool {
    let passed = results.cases.iter_mut().filter(|case| case.verdict == Verdict::Passed);
    let mut is_changed = false;
    for attempt in passed.flat_map(|case| &mut case.attempts).filter(|attempt| attempt.bytes > 0) {
        if *excess > 0 && folder_of(attempt, &results.folder).and_then(|folder| delete(&folder)).is_some() {
            *excess = excess.saturating_sub(attempt.bytes);
            (attempt.bytes, attempt.pruned, attempt.picture, is_changed) = (0, true, None, true);
            attempt.reports.clear();
        }
    }
    is_changed
}

/// Deletes the files that are still as the folder's list has them, and the folders that this leaves empty.
fn delete(folder: &Path) -> Option<()> {
    let listed: BTreeMap<String, u64> = serde_json::from_slice(&fs::read(folder.join(LIST)).ok()?).ok()?;
    for (name, size) in files_under(folder) {
        // A file that is open elsewhere stays, which is no reason to stop testing.
        if listed.get(&name) == Some(&size) && fs::remove_file(folder.join(&name)).is_ok() {
            let mut above = Path::new(&name).ancestors().skip(1);
            while above.next().is_some_and(|inner| fs::remove_dir(folder.join(inner)).is_ok()) {}
        }
    }
    fs::remove_file(folder.join(LIST)).ok()?;
    // The try's folder, and then the case's.
    let _ = folder.ancestors().take(2).try_for_each(fs::remove_dir);
    Some(())
}
