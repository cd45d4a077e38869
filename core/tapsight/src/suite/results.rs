//! What came of a suite: the one record from which its JUnit file and its index are made.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use tapsight_runs::{JUNIT, write_together};

use super::{Shard, junit, page};
use crate::files::read_within;
use crate::{Error, Result};

/// The record, in a suite's folder of results.
pub const RESULTS: &str = "suite.json";
/// The page that lists every case with its reports.
pub const INDEX: &str = "index.html";
/// The folder, beside those, of every try's files.
pub const ATTEMPTS: &str = "attempts";
pub const NOT_BEGUN: &str = "the suite ended before this case began";
/// The version of the record's format.
const VERSION: u32 = 1;
/// A few hundred runs through several levels each.
const MAX_DISK_MB: u32 = 2000;
/// Many times the record of the largest suite.
const MAX_RECORD_MIB: u64 = 256;

/// How a suite, a case or one try of it went.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The game did not do what was expected.
    Failed,
    /// Nothing was learnt about the game: the device, the set-up or a precondition failed.
    CouldNotRun,
    /// The suite was ended before this was.
    #[default]
    Unfinished,
    /// It passed on a retry.
    Flaky,
    /// It passed at once.
    Passed,
    /// The suite says not to run it.
    Skipped,
}

impl Verdict {
    /// The worst first.
    pub(super) const ALL: [Self; 6] =
        [Self::Failed, Self::CouldNotRun, Self::Unfinished, Self::Flaky, Self::Passed, Self::Skipped];

    /// Whether it lets a build through.
    pub fn is_pass(self) -> bool {
        matches!(self, Self::Passed | Self::Flaky | Self::Skipped)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Failed => "failed",
            Self::CouldNotRun => "could not run",
            Self::Unfinished => "unfinished",
            Self::Flaky => "flaky",
            Self::Passed => "passed",
            Self::Skipped => "skipped",
        })
    }
}

/// One try of a case. Paths start at the folder of the results.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attempt {
    /// Passed, failed, could not run or unfinished.
    pub verdict: Verdict,
    /// Why it ended, as one word.
    pub stop: String,
    /// The same in words, with the particulars.
    pub reason: String,
    /// The real time that it took, with the reset and the set-up.
    pub seconds: f64,
    /// What it ran on, if that could be opened.
    pub device: Option<String>,
    /// The build that was there.
    pub build: Option<String>,
    /// Where its files are.
    pub folder: String,
    /// Its reports, the main one first.
    pub reports: Vec<String>,
    /// Its last frame.
    pub picture: Option<String>,
    /// The size of its files.
    pub bytes: u64,
    /// Its files were deleted, to keep within the cap on disk use.
    pub pruned: bool,
}

/// How one case went.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseResult {
    /// Its name in the suite.
    pub name: String,
    /// What its tries add up to.
    pub verdict: Verdict,
    /// The reason of the try that says most.
    pub reason: String,
    /// Each try.
    pub attempts: Vec<Attempt>,
    /// In a fleet, each worker that was lost while it had this case, and how.
    pub lost_workers: Vec<String>,
}

impl CaseResult {
    /// The first try that failed, or else the last that did not pass. A failure stands unless a later try passes.
    pub(super) fn telling(&self) -> Option<&Attempt> {
        let failed = self.attempts.iter().find(|attempt| attempt.verdict == Verdict::Failed);
        failed.or(self.attempts.iter().rfind(|attempt| attempt.verdict != Verdict::Passed)).or(self.attempts.last())
    }

    pub(super) fn sum_up(&mut self) {
        let Some(Attempt { verdict, reason, .. }) = self.telling().cloned() else { return };
        let came_good = verdict != Verdict::Passed && self.attempts.iter().any(|it| it.verdict == Verdict::Passed);
        (self.verdict, self.reason) = (if came_good { Verdict::Flaky } else { verdict }, reason);
    }

    pub(super) fn seconds(&self) -> f64 {
        self.attempts.iter().fold(0.0, |sum, attempt| sum + attempt.seconds)
    }
}

impl fmt::Display for CaseResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A reason may quote the screen or a crash log, and a terminal obeys control characters.
        let line = format!("{}: {}", self.name, self.reason).replace(char::is_control, " ");
        write!(f, "{:13}  {line}", self.verdict)
    }
}

/// What came of a suite, or of one shard of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Results {
    /// The version of this format.
    pub version: u32,
    /// The release that wrote it.
    pub tapsight: String,
    /// The suite's name.
    pub suite: String,
    /// The worst of its cases' verdicts.
    pub verdict: Verdict,
    /// The build under test.
    pub build: Option<String>,
    /// The devices that it ran on.
    pub devices: Vec<String>,
    /// When it began, in seconds since 1970.
    pub started: u64,
    /// Which part this is.
    pub shard: Option<Shard>,
    /// Equal for the shards of one suite and pack.
    pub fingerprint: String,
    /// The cases of all shards, in order.
    pub plan: Vec<String>,
    /// The cases of this one.
    pub cases: Vec<CaseResult>,
    /// The cap on disk use.
    pub max_disk_mb: u32,
    /// What a reader should know, such as that a shard is missing.
    pub notes: Vec<String>,
    /// Where it is.
    #[serde(skip)]
    pub folder: PathBuf,
}

impl Results {
    /// Results in which none of these cases has run yet.
    pub fn new(suite: &str, cases: Vec<String>) -> Self {
        let untried =
            |name: &String| CaseResult { name: name.clone(), reason: NOT_BEGUN.into(), ..CaseResult::default() };
        Self {
            version: VERSION,
            tapsight: env!("CARGO_PKG_VERSION").into(),
            suite: suite.into(),
            started: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            cases: cases.iter().map(untried).collect(),
            plan: cases,
            max_disk_mb: MAX_DISK_MB,
            ..Self::default()
        }
    }

    /// Reads the results in a folder, also those of a suite that goes on or was killed.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self> {
        let path = folder.as_ref().join(RESULTS);
        let bad = |cause: String| Error::Run(tapsight_runs::Error::Read { path: path.clone(), cause });
        let bytes = read_within(&path, MAX_RECORD_MIB).map_err(|cause| bad(cause.to_string()))?;
        let damaged = |cause| bad(format!("it is damaged or cut off: {cause}"));
        let record: serde_json::Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        match record["version"].as_u64() {
            Some(version) if version == u64::from(VERSION) => {}
            Some(version) => return Err(bad(format!("it has version {version}, and this release reads {VERSION}"))),
            None => return Err(bad("it is not the results of a suite".into())),
        }
        let results = Self { folder: folder.as_ref().into(), ..serde_json::from_value(record).map_err(damaged)? };
        let attempts = results.cases.iter().flat_map(|case| &case.attempts);
        let paths = attempts.flat_map(|it| [&it.folder].into_iter().chain(&it.reports).chain(&it.picture));
        // Results may come from anyone, and their paths are linked to, copied from and pruned.
        if let Some(path) = paths.into_iter().find(|path| !is_among_attempts(path)) {
            return Err(bad(format!("it names {path:?}, which is outside its {ATTEMPTS} folder")));
        }
        Ok(results)
    }

    /// Writes the record, the JUnit file and the index, together or not at all.
    pub fn save(&self) -> Result<()> {
        let record = serde_json::to_vec_pretty(self).expect("results are plain data");
        let (junit, index) = (junit::render(self), page::render(self));
        let files = [(RESULTS, &record[..]), (JUNIT, junit.as_bytes()), (INDEX, index.as_bytes())];
        Ok(write_together(files.map(|(name, bytes)| (self.folder.join(name), bytes)))?)
    }

    /// How many cases have this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases.iter().filter(|case| case.verdict == verdict).count()
    }

    /// Works out the verdict, the build and the devices from the cases.
    pub(super) fn sum_up(&mut self) {
        self.verdict = Verdict::ALL.into_iter().find(|verdict| self.count(*verdict) > 0).unwrap_or(Verdict::Skipped);
        for attempt in self.cases.iter().flat_map(|case| &case.attempts) {
            if let Some(device) = attempt.device.as_ref().filter(|device| !self.devices.contains(device)) {
                self.devices.push(device.clone());
            }
            let Some(build) = &attempt.build else { continue };
            let note = format!("some cases ran on another build: {build}");
            if self.build.get_or_insert_with(|| build.clone()) != build && !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }

    /// When it began, as in 2026-01-31T02:00:00, in UTC.
    pub(super) fn timestamp(&self) -> String {
        // Years are counted from March, so that a leap day ends one, in eras of 400 years from the year 0.
        let (days, time) = (self.started / 86_400 + 719_468, self.started % 86_400);
        let (era, day) = (days / 146_097, days % 146_097);
        let year = (day - day / 1460 + day / 36_524 - day / 146_096) / 365;
        let day = day - (365 * year + year / 4 - year / 100);
        let month = (5 * day + 2) / 153;
        let (year, day) = (era * 400 + year + u64::from(month >= 10), day - (153 * month + 2) / 5 + 1);
        let clock = format!("{:02}:{:02}:{:02}", time / 3600, time / 60 % 60, time % 60);
        format!("{year}-{:02}-{day:02}T{clock}", (month + 2) % 12 + 1)
    }
}

fn is_among_attempts(path: &str) -> bool {
    let is_plain = |part: &str| {
        !part.trim_matches('.').is_empty()
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'))
    };
    path.split_once('/').is_some_and(|(top, rest)| top == ATTEMPTS && rest.split('/').all(is_plain))
}

/// The counts, as in "1 failed, 3 passed".
impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = Verdict::ALL.map(|verdict| (self.count(verdict), verdict));
        let counts: Vec<_> = counts.iter().filter(|it| it.0 > 0).map(|(count, it)| format!("{count} {it}")).collect();
        f.write_str(&if counts.is_empty() { "no case".into() } else { counts.join(", ") })
    }
}
