//! Scripts: `exec`, `roam`, and what the functions of a connected game take and give.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyType;
use serde_json::Value;
use tapsight::screen::seconds;
use tapsight::script::{Limits, Roam, Script, Vet};
use tapsight::{Chooser, Player, Setup};

use crate::errors::{InputError, OrRaise, in_range};

use crate::geometry::{BoxTuple, box_tuple};

use crate::host::{DeviceArg, options, pack_arg};
use crate::interrupt::Raised;
use crate::json::{dumps, plain};
use crate::run::Run;
use crate::study::memory_at;

/// One thing on the screen, as `detect_screen_elements` gives it.
#[pyclass(frozen, module = "tapsight")]
pub struct ScreenElement(pub tapsight::script::ScreenElement);

#[pymethods]
impl ScreenElement {
    /// `(x, y, width, height)`.
    #[getter]
    fn r#box(&self) -> BoxTuple {
        box_tuple(self.0.rect)
    }

    /// The middle of the box.
    #[getter]
    fn center(&self) -> (f32, f32) {
        self.0.center().into()
    }

    /// The name of its template, gallery picture or element.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// What it says.
    #[getter]
    fn text(&self) -> Option<&str> {
        self.0.text.as_deref()
    }

    /// The number on or beside a named icon.
    #[getter]
    fn count(&self) -> Option<i64> {
        self.0.count
    }

    /// How sure perception is of it, from 0 to 1.
    #[getter]
    fn score(&self) -> f32 {
        self.0.score
    }

    fn __repr__(&self) -> String {
        format!("<ScreenElement {}>", self.0)
    }
}

/// What `ask` gives for a JSON Schema, or as an instance for a Pydantic model.
pub fn fitting<'py>(
    schema: &Bound<'py, PyAny>,
    ask: impl FnOnce(&Value, Option<Vet>) -> PyResult<Value>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, is_model) = (schema.py(), schema.is_instance_of::<PyType>() && schema.hasattr("model_json_schema")?);
    let given = if is_model { schema.call_method0("model_json_schema")? } else { schema.clone() };
    let wrong = |cause: String| InputError::new_err(format!("a schema is a JSON Schema or a Pydantic model: {cause}"));
    let text: String = match given.extract() {
        Ok(text) => text,
        Err(_) => dumps(&given).map_err(|error| wrong(error.to_string()))?,
    };
    let json: Value = serde_json::from_str(&text).map_err(|cause| wrong(cause.to_string()))?;
    if !is_model {
        return plain(py, &ask(&json, None)?);
    }
    // A model's own validators are no part of its JSON Schema.
    let validate = schema.getattr("model_validate_json")?;
    let shared = validate.clone().unbind();
    let vet: Vet = Box::new(move |data: &Value| {
        Python::attach(|py| shared.call1(py, (data.to_string(),)).map(drop).map_err(|error| error.to_string()))
    });
    validate.call1((ask(&json, Some(vet))?.to_string(),))
}

/// The pack, the lifted guards and the model, as `connect`, `exec` and `roam` take them.
pub fn player(
    py: Python<'_>,
    pack: Option<&Bound<'_, PyAny>>,
    allow: Option<Vec<String>>,
    chooser: tapsight::Result<Chooser<'static>>,
) -> PyResult<Player<'static>> {
    let setup = Setup { options: options(allow, None), pack: pack_arg(pack.cloned())?, ..Setup::default() };
    Ok(Player {
        setup: py.detach(|| setup.identifying(false)).or_raise()?.reading_text(),
        chooser: chooser.or_raise()?,
    })
}

fn limits(timeout: Option<f64>, actions: Option<usize>, calls: Option<usize>) -> PyResult<Limits> {
    let (usual, time) = (Limits::default(), timeout.map(|time| seconds(time, "timeout")).transpose().or_raise()?);
    Ok(Limits {
        time: time.unwrap_or(usual.time),
        actions: actions.unwrap_or(usual.actions),
        questions: calls.unwrap_or(usual.questions),
    })
}

/// Runs the Luau script in `file` on a device, a Game or a SampleGame, in a sandbox and under the guards.
///
/// It is stopped after `timeout` seconds, `max_actions` inputs or `max_calls` model calls. The rest is as for `play`.
#[pyfunction]
#[pyo3(signature = (
    file, device, *, pack = None, allow = None, timeout = None, max_actions = None, max_calls = None, model = None,
    model_url = None, model_timeout = None, images = true, out = None,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn exec(
    py: Python<'_>,
    file: PathBuf,
    device: DeviceArg<'_>,
    pack: Option<Bound<'_, PyAny>>,
    allow: Option<Vec<String>>,
    timeout: Option<f64>,
    #[pyo3(from_py_with = in_range)] max_actions: Option<usize>,
    #[pyo3(from_py_with = in_range)] max_calls: Option<usize>,
    model: Option<String>,
    model_url: Option<String>,
    model_timeout: Option<f64>,
    images: bool,
    out: Option<PathBuf>,
) -> PyResult<Run> {
    let script =
        Script { limits: limits(timeout, max_actions, max_calls)?, ..tapsight::script::load(file).or_raise()? };
    let mut player = player(py, pack.as_ref(), allow, Chooser::named(model, model_url, model_timeout, images))?;
    player.setup = Setup { behaviour: Some(Arc::new(script)), ..player.setup }.exporting();
    device.play(py, player, out, true, None, &Raised::default())
}

/// Lets a model set itself tasks toward `goal` and write scripts for them. Those that work are kept in `memory`.
///
/// `tasks` is how many it sets, or a list of your own. A script that fails is written anew up to `repairs` times. To add
/// skills to the pack, see `learn` and `accept`. The rest is as for `exec` and `play`.
#[pyfunction]
#[pyo3(signature = (
    device, *, pack = None, goal = None, tasks = None, repairs = None, steps = None, memory = None, allow = None,
    timeout = None, max_actions = None, max_calls = None, model = None, model_url = None, model_timeout = None,
    images = true, max_tokens = None, out = None,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn roam(
    py: Python<'_>,
    device: DeviceArg<'_>,
    pack: Option<Bound<'_, PyAny>>,
    goal: Option<String>,
    tasks: Option<Tasks>,
    #[pyo3(from_py_with = in_range)] repairs: Option<usize>,
    #[pyo3(from_py_with = in_range)] steps: Option<usize>,
    memory: Option<PathBuf>,
    allow: Option<Vec<String>>,
    timeout: Option<f64>,
    #[pyo3(from_py_with = in_range)] max_actions: Option<usize>,
    #[pyo3(from_py_with = in_range)] max_calls: Option<usize>,
    model: Option<String>,
    model_url: Option<String>,
    model_timeout: Option<f64>,
    images: bool,
    #[pyo3(from_py_with = in_range)] max_tokens: Option<u64>,
    out: Option<PathBuf>,
) -> PyResult<Run> {
    let mut roam = Roam { goal, limits: limits(timeout, max_actions, max_calls)?, ..Roam::default() };
    roam.repairs = repairs.unwrap_or(roam.repairs);
    match tasks {
        Some(Tasks::Most(most)) => roam.most_tasks = most,
        Some(Tasks::These(tasks)) => roam.tasks = tasks,
        None => {}
    }
    let player = player(py, pack.as_ref(), allow, Chooser::named(model, model_url, model_timeout, images))?;
    let memory = memory_at(memory);
    let mut player = Player { setup: player.setup.exporting(), ..player }.roaming(roam, &memory).or_raise()?;
    let options = &mut player.setup.options;
    (options.steps, options.tokens) = (steps, max_tokens.unwrap_or(options.tokens));
    let run = device.play(py, player, out, true, None, &Raised::default())?;
    let (folder, pack) = (run.folder.as_deref(), pack.and_then(|pack| pack.extract::<PathBuf>().ok()));
    py.detach(|| folder.map(|folder| memory.keep_roam(folder, pack.as_deref())).transpose()).or_raise()?;
    Ok(run)
}

#[derive(FromPyObject)]
enum Tasks {
    #[pyo3(annotation = "int")]
    Most(usize),
    #[pyo3(annotation = "list[str]")]
    These(Vec<String>),
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(exec, module)?)?;
    module.add_function(wrap_pyfunction!(roam, module)?)?;
    module.add_class::<ScreenElement>()
}
