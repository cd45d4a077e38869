//! Reads every row of a list or a grid, and compares it with a master file.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//! use tapsight::audit::{Audit, Plan};
//!
//! let audit = Audit::new(Plan { master: Some("shop.xlsx".into()), ..Plan::default() })?;
//! let findings = audit.run(&mut *tapsight::connect("adb")?, tapsight::Setup::default(), |_| ControlFlow::Continue(()))?;
//! println!("{findings}");
//! # Ok::<(), tapsight::Error>(())
//! ```

mod album;
mod findings;
mod icons;
mod judge;
mod plan;
mod report;
mod run;
mod table;
mod value;
mod walk;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use tapsight_runs::RunFolder;

pub use self::findings::{Check, Findings, Row, Status};
use self::icons::Icons;
use self::judge::links::Linker;
use self::judge::{Judged, data};
pub use self::plan::{Decimal, Plan, Source};
use self::run::Run;
use self::table::Table;
use crate::error::{bad_file, bad_input};
use crate::{Device, Event, Player, Result, Setup, Stop, Summary};

/// A [`Plan`] whose files have been read and checked.
#[derive(Debug, Clone)]
pub struct Audit {
    plan: Arc<Plan>,
    /// The tables that may be the master, and those that may be the game's rows.
    masters: Arc<Vec<Table>>,
    data: Arc<Vec<Table>>,
    icons: Option<Icons>,
}

impl Audit {
    /// Reads the plan's files.
    pub fn new(plan: Plan) -> Result<Self> {
        let data =
            plan.rows.as_ref().map(|path| table::load(path, plan.at.as_deref(), &Plan::default())).transpose()?;
        Self::of(plan, data.unwrap_or_default())
    }

    /// The same for a plan in a YAML file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(Plan::load(path)?)
    }

    /// Like [`Self::new`], with the game's rows as JSON that its host gave, in place of a file.
    pub fn with_rows(plan: Plan, rows: &serde_json::Value) -> Result<Self> {
        let data =
            table::from_json(rows, plan.at.as_deref()).map_err(|cause| bad_input(format!("the rows: {cause}")))?;
        Self::of(Plan { rows: None, ..plan }, data)
    }

    fn of(plan: Plan, mut data: Vec<Table>) -> Result<Self> {
        plan.check().map_err(bad_input)?;
        let (path, mut masters) = match &plan.master {
            Some(path) => (&**path, table::load(path, plan.sheet.as_deref(), &plan)?),
            // The game's own rows are then what the screen is held to.
            None => (plan.rows.as_deref().unwrap_or(Path::new("the rows")), std::mem::take(&mut data)),
        };
        let has_columns = |table: &Table| table.lacks(&plan).is_none();
        if let Some(cause) = masters.first().and_then(|it| it.lacks(&plan)).filter(|_| !masters.iter().any(has_columns))
        {
            return Err(bad_file(path, cause));
        }
        masters.retain(has_columns);
        if let [only] = &masters[..] {
            only.flaw(&plan).map_or(Ok(()), |cause| Err(bad_file(path, cause)))?;
        }
        Ok(Self { icons: Icons::load(&plan)?, plan: Arc::new(plan), masters: Arc::new(masters), data: Arc::new(data) })
    }

    /// False where it has both a master and the game's rows, which [`Self::compare`] needs no screen for.
    pub fn needs_device(&self) -> bool {
        self.data.is_empty()
    }

    /// Scrolls through the list that the device shows. With a folder in `setup`, the report goes there beside the trace.
    ///
    /// `progress` is as for [`Player::run`].
    pub fn run(
        &self,
        device: &mut dyn Device,
        setup: Setup,
        progress: impl FnMut(Option<&Event>) -> ControlFlow<()>,
    ) -> Result<Findings> {
        let setup = if setup.text.is_some() { setup } else { setup.reading_text() };
        let run = Arc::new(Run::new(self.clone(), &setup));
        let mut player = Player { setup: Setup { behaviour: Some(run.clone()), ..setup }, ..Player::default() };
        player.check()?;
        let summary = player.run(device, progress)?;
        match run.take() {
            Some(findings) => Ok(Findings { summary, ..findings? }),
            None => Ok(Findings { doubts: vec![summary.reason.clone()], summary, ..Findings::default() }),
        }
    }

    /// Compares the game's rows with the master, with no screen.
    pub fn compare(&self, folder: Option<&RunFolder>) -> Result<Findings> {
        let fit = |master: &&Table| Linker::new(master, &self.plan).best(&self.data).map(|(_, shared)| shared);
        let master = self.masters.iter().rev().max_by_key(fit).filter(|_| !self.needs_device());
        let master =
            master.ok_or_else(|| bad_input("an audit needs a device, or else both a master and the game's rows"))?;
        let (judged, from) = self.judge_data(master)?;
        let mut findings = self.findings(Some(master), &judged, &from);
        findings.rows = judged.rows(Some(master), &[]).into_iter().map(|(row, ..)| row).collect();
        conclude(&mut findings, folder)?;
        let stop = if findings.passed { Stop::Done } else { Stop::Failed };
        findings.summary =
            Summary { passed: findings.passed, stop: Some(stop), reason: findings.tally(), ..Summary::default() };
        Ok(findings)
    }

    /// Its options and its tables, which are the same wherever its files lie.
    #[cfg(feature = "suite")]
    pub(crate) fn contents(&self) -> String {
        let plan = Plan { master: None, rows: None, icons: None, gallery: None, ..Plan::clone(&self.plan) };
        let tables = self.masters.iter().chain(self.data.iter()).map(|table| {
            let names: Vec<_> = table.columns.iter().map(|column| &column.name).collect();
            (names, table.rows.iter().flatten().map(|value| &value.text).collect::<Vec<_>>())
        });
        format!("{:?}", (plan, tables.collect::<Vec<_>>()))
    }

    /// The folder of its icons.
    #[cfg(feature = "suite")]
    pub(crate) fn pictures(&self) -> Option<&Path> {
        self.plan.icons.as_deref().or(self.plan.gallery.as_deref())
    }

    /// The game's rows against the master, and what to call them.
    fn judge_data(&self, master: &Table) -> Result<(Judged, String)> {
        self.accept(master)?;
        let best = Linker::new(master, &self.plan).best(&self.data).map(|(data, _)| data);
        if let Some(cause) = best.and_then(|data| data.lacks_any(self.plan.from.values())) {
            return Err(bad_input(format!("the game's rows: {cause}")));
        }
        let judged = best
            .and_then(|data| Some((data::judge(master, data, &self.plan)?, label(self.plan.rows.as_deref(), data))));
        judged.ok_or_else(|| {
            bad_input("the game's rows share no column with the master: say which field is which with `from`")
        })
    }

    /// Refuses the sheet that was chosen among several, if it cannot be used.
    fn accept(&self, master: &Table) -> Result<()> {
        let path = self.plan.master.as_deref().unwrap_or(Path::new("the rows"));
        master.flaw(&self.plan).map_or(Ok(()), |cause| Err(bad_file(path, cause)))
    }

    /// All but the rows.
    fn findings(&self, master: Option<&Table>, judged: &Judged, source: &str) -> Findings {
        let Some(master) = master else {
            return Findings { subject: "The screen's pixels against its elements".into(), ..Findings::default() };
        };
        let (checked, unchecked): (Vec<_>, Vec<_>) =
            master.wanted(&self.plan).into_iter().partition(|it| judged.columns.contains(it));
        let asked = self
            .plan
            .fields
            .iter()
            .chain(&self.plan.key)
            .filter(|name| master.column(name).is_some_and(|it| unchecked.contains(&it)));
        let advice = if self.needs_device() { "give its place with --area" } else { "name its field with --from" };
        let unfound = asked.map(|name| format!("the column {name:?} was not found by its values: {advice}"));
        let names = |columns: &[usize]| columns.iter().map(|&it| master.columns[it].name.clone()).collect();
        Findings {
            subject: format!(
                "{source} against {}",
                label(self.plan.master.as_deref().or(self.plan.rows.as_deref()), master)
            ),
            checked: names(&checked),
            unchecked: names(&unchecked),
            doubts: unfound.chain(judged.doubt.clone()).collect(),
            notes: master.notes.clone(),
            ..Findings::default()
        }
    }
}

fn label(path: Option<&Path>, table: &Table) -> String {
    let file = path.and_then(Path::file_name).map_or("the game's rows".into(), |name| name.to_string_lossy());
    if table.name.is_empty() { file.into() } else { format!("{file} ({})", table.name) }
}

fn conclude(findings: &mut Findings, folder: Option<&RunFolder>) -> Result<()> {
    findings.passed = findings.doubts.is_empty() && findings.count(Status::Matched) == findings.rows.len().max(1);
    folder.map_or(Ok(()), |folder| report::write(folder.path(), findings))
}
