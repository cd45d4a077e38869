//! Mapping a game, and going to a screen by that map.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use tapsight::agent::PlayOptions;
use tapsight::map::{NEW_PACK, Outline, Survey};
use tapsight::{Chooser, Player, Setup};

use crate::errors::{InputError, OrRaise, in_range};
use crate::pack::Pack;

use crate::host::{DeviceArg, complete, host, new_folder, options, pack_arg};
use crate::interrupt::Raised;
use crate::json::plain;
use crate::run::Run;

/// What exploring found, and what it left untried.
#[pyclass(frozen, module = "tapsight")]
#[derive(Serialize, Deserialize)]
pub struct Exploration {
    outline: Outline,
    run: Run,
}

#[pymethods]
impl Exploration {
    /// Whether it ended in good order: with nothing left to try, or at its limit.
    #[getter]
    fn passed(&self) -> bool {
        self.run.summary.passed
    }

    /// The run, with its steps and its report.
    #[getter]
    fn run(&self) -> Run {
        self.run.clone()
    }

    /// The names of the map's screens.
    #[getter]
    fn screens(&self) -> Vec<String> {
        self.outline.screens.clone()
    }

    /// Those of them that this run found.
    #[getter(new)]
    fn new_screens(&self) -> Vec<String> {
        self.outline.new.clone()
    }

    /// A dict of screen, way and to for each way to another screen.
    #[getter]
    fn transitions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.outline.transitions)
    }

    /// A dict of screen, way, guard and why for each way that was left.
    #[getter]
    fn untried<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.outline.untried)
    }

    /// The screens that the pack names and the map lacks.
    #[getter]
    fn unreached(&self) -> Vec<String> {
        self.outline.unreached.clone()
    }

    /// The folder of the pack that holds the map, unless no screen was seen.
    #[getter]
    fn pack(&self) -> Option<PathBuf> {
        Some(self.outline.file.as_ref()?.parent()?.into())
    }

    /// The picture of the graph, an SVG file.
    #[getter]
    fn picture(&self) -> Option<PathBuf> {
        self.outline.picture.clone()
    }

    fn _repr_svg_(&self) -> Option<String> {
        std::fs::read_to_string(self.outline.picture.as_ref()?).ok()
    }

    fn __str__(&self) -> String {
        format!("{}\n{}", self.run.summary, self.outline)
    }

    fn __repr__(&self) -> String {
        format!("<Exploration: {} screens, {} ways untried>", self.outline.screens.len(), self.outline.untried.len())
    }
}

/// Walks a game within the guards, and saves the map of its screens in the folder `pack`, or extends the one there.
///
/// A new folder becomes a pack, by default one in the run's folder. The other arguments are those of `play`.
#[pyfunction]
#[pyo3(signature = (
    device, *, pack = None, steps = None, allow = None, text = true, characters = false, out = None, save = true,
    on_step = None,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn explore(
    py: Python<'_>,
    device: DeviceArg<'_>,
    pack: Option<Bound<'_, PyAny>>,
    #[pyo3(from_py_with = in_range)] steps: Option<usize>,
    allow: Option<Vec<String>>,
    text: bool,
    characters: bool,
    out: Option<PathBuf>,
    save: bool,
    on_step: Option<Py<PyAny>>,
) -> PyResult<Exploration> {
    let folder = if pack.is_none() { new_folder(out.as_deref(), save)? } else { None };
    let path: PathBuf = match (pack, &folder) {
        (Some(pack), _) => pack.cast::<Pack>().map_or(&pack, |pack| pack.get().source.bind(py)).extract()?,
        (None, Some(folder)) => folder.path().join(NEW_PACK),
        (None, None) => return Err(InputError::new_err("where no run is saved, the map needs a pack's folder")),
    };
    let survey = py.detach(|| Survey::open(path)).or_raise()?;
    let options = PlayOptions { steps, ..options(allow, None) };
    let setup = complete(py, Setup { options, ..survey.setup() }, text, characters)?;
    let mut player = Player { setup, ..Player::default() };
    player.check().or_raise()?;
    let run = device.lend(py, |device| {
        player.setup.folder = if folder.is_some() { folder } else { new_folder(out.as_deref(), save)? };
        host(py, player, device, on_step.as_ref(), &Raised::default())
    });
    // What was found before a failure or a Ctrl-C is kept.
    let outline = py.detach(|| survey.save()).or_raise()?;
    Ok(Exploration { outline, run: run? })
}

/// Goes to a screen of the pack's map. `target` is its name or, with a model, any goal in words.
///
/// The model picks only among the map's screens and then among the candidates there. The other arguments are those
/// of `play`.
#[pyfunction]
#[pyo3(signature = (
    device, target, *, pack, steps = None, allow = None, model = None, model_url = None, model_timeout = None,
    images = true, max_tokens = None, text = true, characters = false, out = None, save = true, on_step = None,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn goto(
    py: Python<'_>,
    device: DeviceArg<'_>,
    target: &str,
    pack: Bound<'_, PyAny>,
    #[pyo3(from_py_with = in_range)] steps: Option<usize>,
    allow: Option<Vec<String>>,
    model: Option<String>,
    model_url: Option<String>,
    model_timeout: Option<f64>,
    images: bool,
    #[pyo3(from_py_with = in_range)] max_tokens: Option<u64>,
    text: bool,
    characters: bool,
    out: Option<PathBuf>,
    save: bool,
    on_step: Option<Py<PyAny>>,
) -> PyResult<Run> {
    let options = PlayOptions { steps, ..options(allow, max_tokens) };
    let setup = complete(py, Setup { options, pack: pack_arg(Some(pack))?, ..Setup::default() }, text, characters)?;
    let chooser = Chooser::named(model, model_url, model_timeout, images).or_raise()?;
    device.play(py, Player { setup, chooser }.going_to(target), out, save, on_step.as_ref(), &Raised::default())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Exploration>()?;
    module.add_function(wrap_pyfunction!(explore, module)?)?;
    module.add_function(wrap_pyfunction!(goto, module)?)
}
