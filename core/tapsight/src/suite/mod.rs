//! Suites: many cases on one build, with one JUnit file and one index of reports.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//! use tapsight::suite::{Options, Suite};
//!
//! let results = Suite::load("suite.yaml")?.run(&Options::default(), |_| ControlFlow::Continue(()))?;
//! println!("{results}");
//! # Ok::<(), tapsight::Error>(())
//! ```
//!
//! [`Suite::run`] joins a [`Bench`], which runs cases on one device, to a [`Ledger`], which keeps their results. A
//! fleet has a bench for each device, and one ledger.

mod bench;
mod case;
mod digest;
mod disk;
mod junit;
mod ledger;
mod merge;
mod options;
mod page;
mod results;
mod station;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tapsight_pack::{Pack, SuiteFile, VERSION, read_document};
use xxhash_rust::xxh3::xxh3_64;

pub use self::bench::{Bench, Progress};
use self::case::Case;
pub use self::ledger::Ledger;
pub use self::merge::merge;
pub use self::options::{Options, Shard};
pub use self::results::{Attempt, CaseResult, INDEX, RESULTS, Results, Verdict};
use crate::error::bad_input;
use crate::files::read_written;
use crate::{Error, Result, load_pack};

/// What a suite's file is called, where only its folder is named.
const USUAL_FILE: &str = "suite.yaml";

/// A suite's file, its pack and its cases' files, all checked. A clone shares them.
#[derive(Clone)]
pub struct Suite {
    name: String,
    /// Where its paths start.
    folder: PathBuf,
    file: Arc<SuiteFile>,
    pack: Arc<Pack>,
    pack_digest: Option<u64>,
    cases: Arc<[Case]>,
}

impl Suite {
    /// Reads a suite's file, or the `suite.yaml` of a folder. An error lists every problem in it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = if path.as_ref().is_dir() { path.as_ref().join(USUAL_FILE) } else { path.as_ref().into() };
        let shown = path.display().to_string();
        let unread = |cause: std::io::Error| bad_input(format!("cannot read the suite {shown}: {cause}"));
        let bytes = read_written(&path).map_err(unread)?;
        let folder = std::path::absolute(path.with_file_name(".")).map_err(unread)?;
        let refusal = |problems| bad_input(format!("cannot use the suite:\n{problems}"));
        let file: SuiteFile = read_document(&shown, &bytes, VERSION).map_err(refusal)?;
        let own = || folder.join("pack.yaml").exists().then(|| folder.clone());
        let source = file.pack.as_ref().map(|pack| within(&folder, pack)).or_else(own);
        let pack = source.as_ref().map(load_pack).transpose()?.unwrap_or_default();
        let pack_digest = source.as_deref().map(digest::of_pack).transpose()?;
        file.check(&shown, &bytes, &pack).map_err(refusal)?;
        let cases = file.cases.iter().enumerate().map(|(at, (name, spec))| {
            Case::new(at, name, spec, &file, &pack, &folder)
                .map_err(|cause| bad_input(format!("cannot use the case {name:?} of {shown}: {cause}")))
        });
        let cases = cases.collect::<Result<_>>()?;
        let name = file.name.clone().or(Some(pack.manifest.name.clone())).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into());
        Ok(Self { name, folder, file: Arc::new(file), pack: Arc::new(pack), pack_digest, cases })
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names of its cases, in order.
    pub fn cases(&self) -> impl Iterator<Item = &str> + Clone {
        self.file.cases.names()
    }

    /// Runs its cases on one device, and goes on after a failure. The results are stored as they come.
    ///
    /// `progress` may break it off. It is an error only where the options are wrong or nothing can be written.
    pub fn run(&self, options: &Options, mut progress: impl FnMut(Progress<'_>) -> ControlFlow<()>) -> Result<Results> {
        let (plan, mut bench) = (self.plan(options)?, Bench::new(self, options)?);
        // Any other failure is that of each case, so that a CI server gets a report of it.
        if plan.cases.iter().any(|case| case.verdict == Verdict::Unfinished)
            && let Err(error) = bench.open()
            && error.fault() == crate::Fault::Input
        {
            return Err(error);
        }
        let mut ledger = Ledger::begin(plan, options.out.as_deref())?;
        let Results { folder, cases: planned, .. } = ledger.save()?.clone();
        for planned in planned {
            let mut unsaved = None;
            let case = bench.run_case(&planned.name, &folder, |step| {
                let stored = match step {
                    Progress::Trying(case) => ledger.record(case.clone()).map(drop),
                    _ => ledger.save_if_due(),
                };
                if let Err(error) = stored {
                    unsaved = Some(error);
                    return ControlFlow::Break(());
                }
                progress(step)
            })?;
            unsaved.map_or(Ok(()), Err)?;
            // The plan has a skipped case already.
            if case != planned {
                ledger.record(case.clone())?;
            }
            if progress(Progress::Done(&case)).is_break() || bench.is_broken_off() {
                break;
            }
        }
        ledger.save().cloned()
    }

    /// The results before any case has run, for a [`Ledger`].
    pub fn plan(&self, options: &Options) -> Result<Results> {
        if let Some(unknown) = options.cases.iter().find(|name| self.cases().all(|other| other != *name)) {
            return Err(self.no_case(unknown));
        }
        let is_chosen = |name: &&str| options.cases.is_empty() || options.cases.iter().any(|other| other == name);
        let mut plan = Results::new(&self.name, self.cases().filter(is_chosen).map(String::from).collect());
        // What was read, so that a checkout with other line ends gives the same.
        let digests: Vec<_> = self.cases.iter().map(|case| case.digests).collect();
        let said =
            serde_json::to_vec(&(&*self.file, self.pack_digest, &plan.plan, digests)).expect("a suite is plain data");
        plan.fingerprint = format!("{:016x}", xxh3_64(&said));
        plan.build.clone_from(&options.build);
        plan.max_disk_mb = options.max_disk_mb.or(self.file.max_disk_mb).unwrap_or(plan.max_disk_mb);
        plan.shard = options.shard;
        let cases = std::mem::take(&mut plan.cases).into_iter().enumerate();
        let ours = cases.filter(|(at, _)| options.shard.is_none_or(|shard| shard.has(*at)));
        plan.cases = ours.map(|(_, case)| self.case(&case.name).map(Case::untried)).collect::<Result<_>>()?;
        plan.sum_up();
        Ok(plan)
    }

    fn case(&self, name: &str) -> Result<&Case> {
        self.cases.iter().find(|case| case.name == name).ok_or_else(|| self.no_case(name))
    }

    fn no_case(&self, name: &str) -> Error {
        let likeness = |other: &&str| strsim::damerau_levenshtein(name, other);
        bad_input(format!("no case {name:?}: the nearest is {:?}", self.cases().min_by_key(likeness).unwrap_or("")))
    }
}

/// A path of a suite's file, which may have been written on Windows.
fn within(folder: &Path, path: &str) -> PathBuf {
    folder.join(path.replace('\\', "/"))
}
