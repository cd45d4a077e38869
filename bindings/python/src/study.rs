//! Comparing models, and learning from runs.

use std::path::PathBuf;

use pyo3::prelude::*;
use tapsight::Chooser;
use tapsight::compare::Options;
use tapsight::learn::{DEFAULT_BANK, DEFAULT_FOLDER, Memory};

use crate::errors::{OrRaise, in_range};
use crate::interrupt::Raised;
use crate::json::plain;
use crate::swaps::Rules;

/// Puts the boards in `sources`, which are the paths of pictures or of runs, to each of `models` ("NAME" or "NAME@URL").
///
/// Each question is put `repeats` times (3), both as a choice among the solver's swaps and for raw coordinates. A run
/// gives up to `frames` boards (8). It returns what it saves in `out` as compare.json, beside a picture of the answers.
/// `model_url` is the server of the models that name none.
#[pyfunction]
#[pyo3(signature = (sources, models, *, repeats = None, frames = None, rules = None, model_url = None, model_timeout = None, out = None))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn compare<'py>(
    py: Python<'py>,
    sources: Vec<PathBuf>,
    models: Vec<String>,
    #[pyo3(from_py_with = in_range)] repeats: Option<usize>,
    #[pyo3(from_py_with = in_range)] frames: Option<usize>,
    rules: Option<&Rules>,
    model_url: Option<&str>,
    model_timeout: Option<f64>,
    out: Option<PathBuf>,
) -> PyResult<Bound<'py, PyAny>> {
    let usual = Options::default();
    let (repeats, frames) = (repeats.unwrap_or(usual.repeats), frames.unwrap_or(usual.frames));
    let options = Options { repeats, frames, rules: rules.map_or(usual.rules, |rules| rules.0), out };
    let result = interruptible(py, |cancelled| {
        let mut models = tapsight::compare::models(&models, model_url, model_timeout)?;
        tapsight::compare::compare(&sources, &mut models, &options, cancelled)
    })?;
    plain(py, &result)
}

/// Remembers the runs in these folders, and proposes changes to the folder `pack` from all its runs so far.
///
/// It returns a dict of runs, proposals, notes and report, and changes nothing: see `accept`. `memory` is a folder, by
/// default ./tapsight-memory, and `hindsight` the URL of a server that keeps the runs instead. A `model` or a
/// `model_url` improves the wording.
#[pyfunction]
#[pyo3(signature = (runs, *, pack = None, memory = None, hindsight = None, bank = None, model = None, model_url = None))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn learn<'py>(
    py: Python<'py>,
    runs: Vec<PathBuf>,
    pack: Option<PathBuf>,
    memory: Option<PathBuf>,
    hindsight: Option<&str>,
    bank: Option<&str>,
    model: Option<String>,
    model_url: Option<String>,
) -> PyResult<Bound<'py, PyAny>> {
    let findings = interruptible(py, |cancelled| {
        let memory = match hindsight {
            Some(url) => memory_at(memory).on_hindsight(url, bank.unwrap_or(DEFAULT_BANK))?,
            None => memory_at(memory),
        };
        memory.learn(&runs, pack.as_deref(), Chooser::named(model, model_url, None, false)?.into_model(), cancelled)
    })?;
    plain(py, &findings)
}

/// Makes the change that `learn` proposed under this id, and returns its diff. It is refused if the file has changed.
#[pyfunction]
#[pyo3(signature = (id, *, pack, memory = None))]
fn accept(py: Python<'_>, id: &str, pack: PathBuf, memory: Option<PathBuf>) -> PyResult<String> {
    py.detach(|| memory_at(memory).accept(id, &pack)).map(|proposal| proposal.diff).or_raise()
}

pub fn memory_at(folder: Option<PathBuf>) -> Memory {
    Memory::new(folder.unwrap_or(DEFAULT_FOLDER.into()))
}

/// Runs with the GIL released, and raises what a signal raised meanwhile.
fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&mut dyn FnMut() -> bool) -> tapsight::Result<T> + Send,
) -> PyResult<T> {
    let raised = Raised::default();
    raised.or(py, py.detach(|| work(&mut || raised.signals().is_break())))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(compare, module)?)?;
    module.add_function(wrap_pyfunction!(learn, module)?)?;
    module.add_function(wrap_pyfunction!(accept, module)?)
}
