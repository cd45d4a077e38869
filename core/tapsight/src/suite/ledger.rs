//! A folder of results while it is written.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Instant;

use tapsight_runs::{EARLIER, JUNIT, RunFolder, set_aside};

use super::results::ATTEMPTS;
use super::{CaseResult, INDEX, RESULTS, Results, disk};
use crate::error::bad_input;
use crate::{Error, Result};

/// Locked by whoever writes the folder. The system lets go of it when that process is killed.
const LOCK: &str = ".suite.lock";
/// The results are written whole, so doing that at each change would take the square of their size. With more cases
/// than this, a save waits so many times as long as the last one took.
const FEW_CASES: usize = 50;
const SAVE_PAUSE: u32 = 20;

/// Keeps a suite's results on the disk as they come, and within the cap on disk use.
pub struct Ledger {
    results: Results,
    /// The earlier results of this suite that count toward the cap, oldest first, with their sizes.
    earlier: Vec<(PathBuf, u64)>,
    /// Where each case is in the results.
    places: HashMap<String, usize>,
    is_saved: bool,
    /// When a change is next written.
    due: Instant,
    _lock: File,
}

impl Ledger {
    /// Begins the folder `out`, or a new one in `./tapsight-runs`. Results that are there move to `earlier/0001` and
    /// so on inside it. Until a case is recorded, it counts as unfinished.
    pub fn begin(mut results: Results, out: Option<&Path>) -> Result<Self> {
        let folder = match out {
            Some(out) => fs::create_dir_all(out).map(|()| out.into()).map_err(|cause| Error::write(out, cause))?,
            None => RunFolder::create(None)?.path().to_owned(),
        };
        let lock = lock(&folder)?;
        if folder.join(ATTEMPTS).exists() && !folder.join(RESULTS).exists() {
            return Err(Error::write(
                &folder,
                format!("it has a folder {ATTEMPTS:?} that no suite left: name another"),
            ));
        }
        // The record goes last, so that a kill in between never leaves the tries without it.
        set_aside(&folder, &[ATTEMPTS, INDEX, JUNIT, RESULTS]).map_err(|cause| Error::write(&folder, cause))?;
        let nights = if out.is_some() { folder.join(EARLIER) } else { folder.with_file_name("") };
        let mut nights: Vec<Results> = fs::read_dir(nights)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .filter(|entry| entry.file_name().to_str().is_some_and(|name| name.parse::<u32>().is_ok()))
            .filter_map(|entry| Results::read(entry.path()).ok().filter(|night| night.suite == results.suite))
            .collect();
        nights.sort_by(|a, b| (a.started, &a.folder).cmp(&(b.started, &b.folder)));
        let earlier = nights.into_iter().map(|night| (night.folder.clone(), disk::size(&night))).collect();
        results.folder = folder;
        results.sum_up();
        results.save()?;
        let places = results.cases.iter().map(|case| case.name.clone()).zip(0..).collect();
        Ok(Self { results, earlier, places, is_saved: true, due: Instant::now(), _lock: lock })
    }

    /// Takes how a case went, or how it is going, and gives it summed up. Its tries' files are in the folder already.
    pub fn record(&mut self, mut case: CaseResult) -> Result<&CaseResult> {
        let at = *self.places.get(&case.name).ok_or_else(|| bad_input(format!("no case {:?}", case.name)))?;
        case.sum_up();
        disk::measure(&mut case, &self.results.folder)?;
        (self.results.cases[at], self.is_saved) = (case, false);
        self.save_if_due()?;
        Ok(&self.results.cases[at])
    }

    /// Adds something that a reader of the results should know.
    pub fn note(&mut self, text: String) -> Result<()> {
        self.results.notes.push(text);
        self.is_saved = false;
        self.save_if_due()
    }

    /// Writes what is not on the disk yet, and gives the results. A large suite's last cases need this.
    pub fn save(&mut self) -> Result<&Results> {
        if !self.is_saved {
            let started = Instant::now();
            self.results.sum_up();
            self.keep_within_cap()?;
            self.results.save()?;
            (self.is_saved, self.due) = (true, Instant::now() + started.elapsed() * SAVE_PAUSE);
        }
        Ok(&self.results)
    }

    pub(super) fn save_if_due(&mut self) -> Result<()> {
        if self.results.cases.len() <= FEW_CASES || Instant::now() >= self.due {
            self.save()?;
        }
        Ok(())
    }

    fn keep_within_cap(&mut self) -> Result<()> {
        let used = disk::size(&self.results) + self.earlier.iter().map(|(_, bytes)| bytes).sum::<u64>();
        let mut excess = used.saturating_sub(u64::from(self.results.max_disk_mb) * 1_000_000);
        let mut spent = 0;
        for (folder, bytes) in &mut self.earlier {
            if excess == 0 {
                break;
            }
            // It is read again under its lock, since it may be a shard that goes on, or hold other results by now.
            let Ok(_lock) = lock(folder) else { continue };
            let Some(mut night) = Results::read(&folder).ok().filter(|it| it.suite == self.results.suite) else {
                continue;
            };
            if disk::prune(&mut night, &mut excess) {
                night.save()?;
            }
            *bytes = disk::size(&night);
            spent += *bytes;
        }
        disk::prune(&mut self.results, &mut excess);
        let cap = self.results.max_disk_mb;
        let whose = if spent > 0 { "these results and the earlier ones beside them" } else { "these results" };
        let note = format!("{whose} are over the cap of {cap} MB, because the evidence of a failure is never deleted");
        if excess > 0 && !self.results.notes.contains(&note) {
            self.results.notes.push(note);
        }
        Ok(())
    }
}

fn lock(folder: &Path) -> Result<File> {
    let file = File::options().create(true).truncate(false).write(true).open(folder.join(LOCK));
    let file = file.map_err(|cause| Error::write(folder, cause))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => {
            Err(Error::write(folder, "another suite is still writing there: give each shard a folder of its own"))
        }
        // Some network drives have no locks, and can still be written.
        _ => Ok(file),
    }
}
