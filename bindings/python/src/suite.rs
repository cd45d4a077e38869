//! Suites, and the two halves of one that `tapsight.fleet` is made of.

use std::ops::ControlFlow;
use std::path::PathBuf;

use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::de::DeserializeOwned;
use tapsight::runs::JUNIT;
use tapsight::suite::{self, INDEX, Options, Progress, Results};

use crate::errors::{InputError, OrRaise};
use crate::interrupt::Raised;
use crate::json::{plain, value_of};
use crate::shared::Shared;

type Object<'py> = Bound<'py, PyAny>;

/// Plain data, in which paths may stand for text, as one of the library's types.
fn parsed<T: DeserializeOwned>(value: &Object<'_>) -> PyResult<T> {
    serde_json::from_value(value_of(value)?).map_err(|cause| InputError::new_err(format!("bad option: {cause}")))
}

fn options_of(given: Option<&Bound<'_, PyDict>>) -> PyResult<Options> {
    given.map_or_else(|| Ok(Options::default()), |given| parsed(given))
}

/// Runs with the GIL released, and takes it back for Ctrl-C and for `attend`. What either raises breaks it off.
fn attended<T: Send>(
    py: Python<'_>,
    attend: impl Fn(Python<'_>, Progress<'_>) -> PyResult<()> + Sync,
    work: impl FnOnce(&mut dyn FnMut(Progress<'_>) -> ControlFlow<()>) -> tapsight::Result<T> + Send,
) -> PyResult<T> {
    let raised = Raised::default();
    raised.or(py, py.detach(|| work(&mut |progress| raised.attend(|py| attend(py, progress)))))
}

/// The cases to run on a build, from a suite's file or a folder that holds a suite.yaml.
#[pyclass(frozen, module = "tapsight")]
pub struct Suite {
    suite: suite::Suite,
    /// What it was read from.
    #[pyo3(get)]
    path: PathBuf,
}

#[pymethods]
impl Suite {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        Ok(Self { suite: py.detach(|| suite::Suite::load(&path)).or_raise()?, path })
    }

    /// What reports call it.
    #[getter]
    fn name(&self) -> &str {
        self.suite.name()
    }

    /// The names of its cases, in order.
    #[getter]
    fn cases(&self) -> Vec<&str> {
        self.suite.cases().collect()
    }

    /// Equal for copies of one suite and pack.
    #[getter]
    fn fingerprint(&self) -> PyResult<String> {
        self.suite.plan(&Options::default()).map(|plan| plan.fingerprint).or_raise()
    }

    /// Runs its cases on one device, and goes on after a failure. `on_case` is called with each case's result.
    ///
    /// The options are those of `tapsight test`: device, capabilities, app, install, build, out, shard ("2/4"), cases,
    /// retries, max_disk_mb, text, model, model_url, model_timeout, images, ask, max_tokens and crosshair.
    #[pyo3(signature = (*, on_case = None, **options))]
    fn run(
        &self,
        py: Python<'_>,
        on_case: Option<Py<PyAny>>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<SuiteResults> {
        let options = options_of(options)?;
        let attend = |py: Python<'_>, progress: Progress<'_>| match (&on_case, progress) {
            (Some(callback), Progress::Done(case)) => callback.call1(py, (plain(py, case)?,)).map(drop),
            _ => Ok(()),
        };
        attended(py, attend, |progress| self.suite.run(&options, progress)).map(SuiteResults)
    }

    fn __getnewargs__(&self) -> (PathBuf,) {
        (self.path.clone(),)
    }

    fn __repr__(&self) -> String {
        format!("<Suite {:?}: {} cases>", self.name(), self.cases().len())
    }
}

/// What came of a suite. `SuiteResults(folder)` reads them, also those of one that goes on or was killed.
#[pyclass(frozen, mapping, module = "tapsight")]
pub struct SuiteResults(Results);

#[pymethods]
impl SuiteResults {
    #[new]
    fn new(folder: PathBuf) -> PyResult<Self> {
        Results::read(folder).map(Self).or_raise()
    }

    /// Whether every case passed, on a retry or not, or was skipped.
    #[getter]
    fn passed(&self) -> bool {
        self.0.verdict.is_pass()
    }

    /// Each case's verdict by name: "passed", "flaky", "failed", "could_not_run", "unfinished" or "skipped".
    #[getter]
    fn verdicts<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain(py, &tapsight::pack::Named(self.0.cases.iter().map(|case| (case.name.clone(), case.verdict)).collect()))
    }

    /// The build under test.
    #[getter]
    fn build(&self) -> Option<&str> {
        self.0.build.as_deref()
    }

    /// The devices that it ran on.
    #[getter]
    fn devices(&self) -> Vec<String> {
        self.0.devices.clone()
    }

    /// What a reader should know, such as that a shard is missing.
    #[getter]
    fn notes(&self) -> Vec<String> {
        self.0.notes.clone()
    }

    /// Where they are.
    #[getter]
    fn folder(&self) -> PathBuf {
        self.0.folder.clone()
    }

    /// The page that lists every case with its reports.
    #[getter]
    fn index(&self) -> PathBuf {
        self.0.folder.join(INDEX)
    }

    /// The JUnit file.
    #[getter]
    fn junit(&self) -> PathBuf {
        self.0.folder.join(JUNIT)
    }

    /// All of it, as suite.json has it.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain(py, &self.0)
    }

    /// One case, as a dict of name, verdict, reason, attempts and lost_workers.
    fn __getitem__<'py>(&self, py: Python<'py>, name: String) -> PyResult<Object<'py>> {
        plain(py, self.0.cases.iter().find(|case| case.name == name).ok_or_else(|| PyKeyError::new_err(name))?)
    }

    /// So that `assert suite.run()` cannot pass by mistake.
    fn __bool__(&self) -> bool {
        self.passed()
    }

    fn __getnewargs__(&self) -> (PathBuf,) {
        (self.folder(),)
    }

    fn __repr__(&self) -> String {
        format!("<SuiteResults {:?}: {}>", self.0.suite, self.0)
    }
}

/// Joins the results of a suite's shards in `out`. A doubled or foreign shard is refused, and a missing one's cases
/// could not run.
#[pyfunction]
#[pyo3(signature = (shards, *, out = None))]
fn merge_shards(py: Python<'_>, shards: Vec<PathBuf>, out: Option<PathBuf>) -> PyResult<SuiteResults> {
    py.detach(|| suite::merge(&shards, out.as_deref())).map(SuiteResults).or_raise()
}

/// One device that runs a suite's cases. Dropping it lets go of the device.
#[pyclass(frozen, name = "_Bench", module = "tapsight._native")]
struct Bench(Shared<suite::Bench>);

#[pymethods]
impl Bench {
    #[new]
    fn new(py: Python<'_>, suite: &Suite, options: &Object<'_>) -> PyResult<Self> {
        let options = parsed(options)?;
        py.detach(|| suite::Bench::new(&suite.suite, &options)).map(|bench| Self(Shared::new(bench))).or_raise()
    }

    /// Connects, and installs the build, unless that is done.
    fn open(&self, py: Python<'_>) -> PyResult<()> {
        self.0.with(py, suite::Bench::open).or_raise()
    }

    /// The case's result. Its files go under `out`. `check` is called often, and may raise to break it off.
    fn run_case<'py>(&self, py: Python<'py>, name: &str, out: PathBuf, check: Py<PyAny>) -> PyResult<Object<'py>> {
        let attend = |py: Python<'_>, _: Progress<'_>| check.call0(py).map(drop);
        plain(py, &attended(py, attend, |progress| self.0.lock().run_case(name, &out, progress))?)
    }
}

/// A folder of results while it is written. Dropping it lets go of the folder.
#[pyclass(frozen, name = "_Ledger", module = "tapsight._native")]
struct Ledger(Shared<suite::Ledger>);

#[pymethods]
impl Ledger {
    /// `plan` is a Suite, or a name and the names of its cases.
    #[new]
    fn new(plan: &Object<'_>, options: &Object<'_>) -> PyResult<Self> {
        let options: Options = parsed(options)?;
        let plan = match plan.cast::<Suite>() {
            Ok(suite) => suite.get().suite.plan(&options).or_raise()?,
            Err(_) => plan.extract::<(String, Vec<String>)>().map(|(name, cases)| Results::new(&name, cases))?,
        };
        suite::Ledger::begin(plan, options.out.as_deref()).map(|ledger| Self(Shared::new(ledger))).or_raise()
    }

    /// Gives the case summed up.
    fn record<'py>(&self, py: Python<'py>, case: &Object<'_>) -> PyResult<Object<'py>> {
        let case: suite::CaseResult = parsed(case)?;
        plain(py, &self.0.with(py, |ledger| ledger.record(case).cloned()).or_raise()?)
    }

    fn note(&self, py: Python<'_>, text: String) -> PyResult<()> {
        self.0.with(py, |ledger| ledger.note(text)).or_raise()
    }

    /// Writes what is not on the disk yet.
    fn save(&self, py: Python<'_>) -> PyResult<SuiteResults> {
        self.0.with(py, |ledger| ledger.save().cloned()).map(SuiteResults).or_raise()
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Suite>()?;
    module.add_class::<SuiteResults>()?;
    module.add_class::<Bench>()?;
    module.add_class::<Ledger>()?;

    module.add_function(wrap_pyfunction!(merge_shards, module)?)
}
