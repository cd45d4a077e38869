//! Joining the shards of a suite.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{CaseResult, Ledger, RESULTS, Results, Shard, Verdict, disk};
use crate::error::bad_input;
use crate::{Error, Result};

/// Joins the shards' results in `out`, or in a new folder of `./tapsight-runs`, with a copy of their reports.
///
/// Each of `parts` is a shard's folder, or a folder of such folders. A shard that is there twice, or is of another
/// suite or build, is refused. The cases of a missing one could not run, so the results do not pass.
pub fn merge(parts: &[PathBuf], out: Option<&Path>) -> Result<Results> {
    let parts: Vec<Results> =
        parts.iter().flat_map(|part| folders(part, out)).map(Results::read).collect::<Result<_>>()?;
    let first = parts.first().ok_or_else(|| bad_input("there is nothing to merge: name the shards' folders"))?;
    let mut by_shard: HashMap<usize, &Results> = HashMap::new();
    for part in &parts {
        belongs(part, first, parts.iter().find(|part| part.build.is_some()).unwrap_or(first))?;
        if let Some(twin) = by_shard.insert(shard_of(part).index, part) {
            let (one, other, shard) = (twin.folder.display(), part.folder.display(), shard_of(part));
            return Err(bad_input(format!("cannot merge: {one} and {other} are both shard {shard}")));
        }
        if out.is_some_and(|out| is_same(out, &part.folder)) {
            return Err(bad_input(format!("cannot merge into {}, which is one of the parts", part.folder.display())));
        }
    }
    let count = shard_of(first).count;
    let mut whole = Results::new(&first.suite, first.plan.clone());
    (whole.fingerprint, whole.max_disk_mb) = (first.fingerprint.clone(), first.max_disk_mb);
    whole.started = parts.iter().map(|part| part.started).min().unwrap_or_default();
    whole.build = parts.iter().find_map(|part| part.build.clone());
    // The shards' verdicts go in only when their evidence has, so that a kill cannot leave a pass with none.
    let mut ledger = Ledger::begin(whole, out)?;
    let mut whole = ledger.save()?.clone();
    let mut known: HashMap<&str, &CaseResult> = HashMap::new();
    for part in &parts {
        if !copy_attempts(part, &whole.folder)? {
            whole.notes.push(format!("shard {} came without some of its reports", shard_of(part)));
        }
        known.extend(part.cases.iter().map(|case| (case.name.as_str(), case)));
        whole.notes.extend(part.notes.iter().map(|note| format!("shard {}: {note}", shard_of(part))));
    }
    let missing = |index| format!("shard {} is missing", Shard { index, count });
    whole.notes.extend((1..=count).filter(|index| !by_shard.contains_key(index)).map(missing));
    for (at, case) in whole.cases.iter_mut().enumerate() {
        match known.get(case.name.as_str()) {
            Some(known) => case.clone_from(known),
            None => (case.verdict, case.reason) = (Verdict::CouldNotRun, missing(at % count + 1)),
        }
    }
    whole.sum_up();
    whole.save().map(|()| whole)
}

/// A suite that was not split is its own one shard.
fn shard_of(part: &Results) -> Shard {
    part.shard.unwrap_or(Shard { index: 1, count: 1 })
}

fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// The folders of results that `part` stands for. An earlier merge into `out` is not one of them.
fn folders(part: &Path, out: Option<&Path>) -> Vec<PathBuf> {
    if part.is_file() {
        return vec![part.with_file_name(".")];
    }
    let inner = fs::read_dir(part).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut inner: Vec<_> =
        inner.filter(|inner| inner.join(RESULTS).exists() && !out.is_some_and(|out| is_same(out, inner))).collect();
    inner.sort();
    if inner.is_empty() || part.join(RESULTS).exists() { vec![part.into()] } else { inner }
}

/// `named` is a part that knows its build, if any does.
fn belongs(part: &Results, first: &Results, named: &Results) -> Result<()> {
    let (ours, theirs) = (shard_of(part), shard_of(first));
    let (other, cause) = match (&part.build, &named.build) {
        _ if part.suite != first.suite => (first, format!("is of the suite {:?}, not {:?}", part.suite, first.suite)),
        _ if part.fingerprint != first.fingerprint || part.plan != first.plan => {
            (first, "ran another version of the suite, its pack or a case's files, or another choice of cases".into())
        }
        _ if ours.count != theirs.count => (first, format!("is shard {ours}, and the other is {theirs}")),
        (Some(a), Some(b)) if a != b => (named, format!("tested the build {a:?}, not {b:?}")),
        _ => return Ok(()),
    };
    let (part, other) = (part.folder.display(), other.folder.display());
    Err(bad_input(format!("cannot merge {part} with {other}: it {cause}")))
}

/// False where a try's files are missing.
fn copy_attempts(part: &Results, into: &Path) -> Result<bool> {
    let mut is_whole = true;
    for attempt in part.cases.iter().flat_map(|case| &case.attempts) {
        let Some(folder) = disk::folder_of(attempt, &part.folder) else {
            is_whole &= attempt.bytes == 0;
            continue;
        };
        for name in disk::files_under(&folder).keys() {
            let (from, to) = (folder.join(name), into.join(&attempt.folder).join(name));
            // A link takes no room. Across disks there can be none.
            let copy = |_| fs::copy(&from, &to).map(drop);
            let copied =
                fs::create_dir_all(to.with_file_name("")).and_then(|()| fs::hard_link(&from, &to).or_else(copy));
            copied.map_err(|cause| Error::write(&to, cause))?;
        }
    }
    Ok(is_whole)
}
