//! Auditing a list.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use tapsight::audit::{Audit, Plan, Status};
use tapsight::{Device, Error, Setup};

use crate::errors::{InputError, OrRaise};
use crate::host::{DeviceArg, new_folder, pack_arg};
use crate::interrupt::Raised;
use crate::json::{plain, value_of};

/// Reads every row of the list on a device, and compares it with a `master` file in CSV, XLSX or JSON.
///
/// `rows` are the game's own: a JSON or HAR file, or lists and dicts. With those and a master no device is needed. With
/// neither, the pixels are checked against the device's elements. `file` is an audit's YAML file, and the other
/// keywords are its keys: sheet, header, encoding, decimal, at, from_, key, fields, areas, region, read, icons, gallery,
/// detail, close and allow. The report goes to `out`, by default a new folder in ./tapsight-runs, unless `save` is false.
#[pyfunction]
#[pyo3(signature = (device = None, master = None, *, rows = None, file = None, pack = None, out = None, save = true, **options))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn audit(
    py: Python<'_>,
    device: Option<DeviceArg<'_>>,
    master: Option<PathBuf>,
    rows: Option<Bound<'_, PyAny>>,
    file: Option<PathBuf>,
    pack: Option<Bound<'_, PyAny>>,
    out: Option<PathBuf>,
    save: bool,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Findings> {
    let mut given = serde_json::Map::new();
    for (name, value) in options.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
        let (name, value) = (name.extract::<String>()?, value_of(&value)?);
        let is_one = matches!(&*name, "key" | "fields" | "allow") && value.is_string();
        given.insert(name.trim_end_matches('_').into(), if is_one { vec![value].into() } else { value });
    }
    let given: Plan = serde_json::from_value(given.into()).map_err(|cause| InputError::new_err(cause.to_string()))?;
    let path = rows.as_ref().and_then(|rows| rows.extract::<PathBuf>().ok());
    let told = rows.filter(|_| path.is_none()).map(|rows| value_of(&rows)).transpose()?;
    let audit = py.detach(|| {
        let plan =
            file.map(Plan::load).transpose()?.unwrap_or_default().overruled_by(Plan { master, rows: path, ..given });
        match &told {
            Some(rows) => Audit::with_rows(plan, rows),
            None => Audit::new(plan),
        }
    });
    let audit = audit.or_raise()?;
    let folder = || new_folder(out.as_deref(), save);
    let Some(device) = device else {
        let folder = if audit.needs_device() { None } else { folder()? };
        return py.detach(|| audit.compare(folder.as_ref())).or_raise().map(Findings);
    };
    let pack = pack_arg(pack)?;
    let run = |device: &mut dyn Device| {
        let (setup, raised) = (Setup { pack, folder: folder()?, ..Setup::default() }, Raised::default());
        raised.or(py, py.detach(|| audit.run(device, setup, |_| raised.signals())))
    };
    let findings = device.lend(py, run)?;
    Error::of_run(&findings.summary).map_or(Ok(Findings(findings)), Err).or_raise()
}

/// What an audit found. It is true where it passed.
///
/// A row is a dict of status, name, position, line, note, crop, detail_crop and fields, which are dicts of column,
/// expected, shown, data, status and note.
#[pyclass(frozen, module = "tapsight")]
pub struct Findings(pub tapsight::audit::Findings);

impl Findings {
    fn having<'py>(&self, py: Python<'py>, status: Status) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0.rows.iter().filter(|row| row.status == status).collect::<Vec<_>>())
    }
}

#[pymethods]
impl Findings {
    /// Every row matched, and none can have been skipped.
    #[getter]
    fn passed(&self) -> bool {
        self.0.passed
    }

    /// Every row, in the list's order.
    #[getter]
    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0.rows)
    }

    /// The rows that are as the master has them.
    #[getter]
    fn matched<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.having(py, Status::Matched)
    }

    /// The rows that surely show something else.
    #[getter]
    fn different<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.having(py, Status::Different)
    }

    /// The master's rows that the list lacks.
    #[getter]
    fn missing<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.having(py, Status::Missing)
    }

    /// The list's rows that the master lacks.
    #[getter]
    fn extra<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.having(py, Status::Extra)
    }

    /// The rows that could not be read well enough to tell, or may have been skipped.
    #[getter]
    fn unreadable<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.having(py, Status::Unreadable)
    }

    /// The master's columns that were checked.
    #[getter]
    fn checked(&self) -> Vec<String> {
        self.0.checked.clone()
    }

    /// Those that the list was not seen to show.
    #[getter]
    fn unchecked(&self) -> Vec<String> {
        self.0.unchecked.clone()
    }

    /// Each place where rows may have been skipped.
    #[getter]
    fn doubts(&self) -> Vec<String> {
        self.0.doubts.clone()
    }

    /// The report's page. The CSV file and the crops lie beside it.
    #[getter]
    fn report(&self) -> Option<PathBuf> {
        self.0.report.clone()
    }

    /// All of it, as `tapsight audit --json` prints it.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0)
    }

    fn __bool__(&self) -> bool {
        self.0.passed
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Findings {}>", self.0.tally())
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(audit, module)?)?;
    module.add_class::<Findings>()
}
