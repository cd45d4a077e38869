//! Recording, scripts and replay.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use pyo3::prelude::*;
use tapsight::replay::{self as replaying, Input, MakeOptions, Script};
use tapsight::runs::RunFolder;
use tapsight::screen::seconds as duration;
use tapsight::{Action, Chooser, Device, Player, Point, Setup, default_text};

use crate::errors::{InputError, OrRaise, in_range, milliseconds};
use crate::image_arg::ImageArg;

use crate::host::{DeviceArg, options, pack_arg};
use crate::interrupt::Raised;
use crate::json::plain;
use crate::run::Run;

/// Records a person's input on a device, with the frame before each action, and gives that run.
///
/// It ends after `seconds`, when `until` returns true, when the game's window closes, or at Ctrl-C. Typed text is
/// stored as asterisks and covered in the frames, unless `keep_text` is true.
#[pyfunction]
#[pyo3(signature = (device, *, out = None, seconds = None, until = None, keep_text = false))]
fn record(
    py: Python<'_>,
    device: DeviceArg<'_>,
    out: Option<PathBuf>,
    seconds: Option<f64>,
    until: Option<Py<PyAny>>,
    keep_text: bool,
) -> PyResult<Run> {
    let limit = seconds.map(|seconds| duration(seconds, "seconds")).transpose().or_raise()?;
    let (mut path, mut raised) = (PathBuf::new(), None);
    device.lend(py, |device: &mut dyn Device| {
        let began = Instant::now();
        let folder = || Ok(RunFolder::create(out.as_deref()).inspect(|folder| path = folder.path().into())?);
        let is_over = |py: Python<'_>| match py.check_signals() {
            Err(_) => Ok(true),
            Ok(()) => until.as_ref().map_or(Ok(false), |until| until.call0(py)?.is_truthy(py)),
        };
        let progress = |_: &[Input]| {
            let is_over = Python::attach(is_over).map_err(|error| raised = Some(error)).unwrap_or(true);
            let is_over = is_over || limit.is_some_and(|limit| began.elapsed() >= limit);
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        py.detach(|| replaying::record(device, folder, keep_text, progress)).or_raise()
    })?;
    raised.map_or_else(|| Run::new(py, path), Err)
}

/// A recording that its host feeds: frames, and what the person does. Times are seconds on any one clock.
#[pyclass(frozen, module = "tapsight")]
struct Recording(replaying::Recording, PathBuf);

impl Recording {
    fn input(&self, action: Action, time: f64) -> PyResult<()> {
        self.0.input(Input { at: duration(time, "the time").or_raise()?, action }).or_raise()
    }
}

#[pymethods]
impl Recording {
    #[new]
    #[pyo3(signature = (out = None, *, keep_text = false))]
    fn new(out: Option<PathBuf>, keep_text: bool) -> PyResult<Self> {
        let folder = RunFolder::create(out.as_deref()).or_raise()?;
        let path = folder.path().into();
        Ok(Self(replaying::Recording::start(folder, keep_text).or_raise()?, path))
    }

    /// Gives the screen as it was at `time`.
    fn frame(&self, py: Python<'_>, image: ImageArg, time: f64) -> PyResult<()> {
        let (frame, at) = (image.frame(), duration(time, "the time").or_raise()?);
        py.detach(|| self.0.frame(&frame, at)).or_raise()
    }

    /// Tells where the pointer is, and whether it is down.
    fn pointer(&self, at: [f32; 2], down: bool, time: f64) -> PyResult<()> {
        self.0.pointer(Point::new(at[0], at[1]), down, duration(time, "the time").or_raise()?).or_raise()
    }

    /// Tells of a key or a chord that went down at `time`, and was held for so many seconds.
    #[pyo3(signature = (key, time, hold = 0.0))]
    fn key(&self, key: String, time: f64, hold: f64) -> PyResult<()> {
        self.input(Action::Key { key, hold_ms: milliseconds(hold, "the time to hold")? }, time)
    }

    /// Tells of typed text.
    fn r#type(&self, text: String, time: f64) -> PyResult<()> {
        self.input(Action::Text { text }, time)
    }

    /// Ends it, and gives its run.
    fn finish(&self, py: Python<'_>) -> PyResult<Run> {
        py.detach(|| self.0.finish()).or_raise()?;
        Run::new(py, self.1.clone())
    }
}

#[derive(FromPyObject)]
enum RunArg<'py> {
    Run(Bound<'py, Run>),
    #[pyo3(annotation = "path")]
    Folder(PathBuf),
}

impl RunArg<'_> {
    fn folder(&self) -> PyResult<PathBuf> {
        match self {
            Self::Run(run) => run.get().folder.clone().ok_or_else(|| InputError::new_err("that run was not saved")),
            Self::Folder(folder) => Ok(folder.clone()),
        }
    }
}

/// Turns a recording, or any run, into the script `file`, with a folder of pictures beside it.
///
/// `allow` lets the recorded steps that those guards would stop go ahead. `variables` stand for the typed texts, in
/// order. It gives a dict of steps, segments, popups, variables and notes.
#[pyfunction]
#[pyo3(signature = (run, file, *, allow = None, variables = None, pack = None, text = true, force = false))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn make_script<'py>(
    py: Python<'py>,
    run: RunArg<'_>,
    file: PathBuf,
    allow: Option<Vec<String>>,
    variables: Option<Vec<String>>,
    pack: Option<PathBuf>,
    text: bool,
    force: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let (run, allow, variables) = (run.folder()?, allow.unwrap_or_default(), variables.unwrap_or_default());
    let options = MakeOptions { allow, variables, pack, text: text.then(default_text), force };
    plain(py, &py.detach(|| replaying::make_script(run, file, &options)).or_raise()?)
}

/// Takes the heals of the replay `run` into its script `file`, and gives how many steps changed. Comments stay.
#[pyfunction]
#[pyo3(signature = (file, run, *, text = true))]
fn update_script(py: Python<'_>, file: PathBuf, run: RunArg<'_>, text: bool) -> PyResult<usize> {
    let run = run.folder()?;
    py.detach(|| replaying::update_script(file, run, text.then(default_text))).or_raise()
}

/// Replays the script `file` on a device, which is spelt as for --device, or on a Game or a SampleGame.
///
/// A variable that `variables` lacks comes from TAPSIGHT_VAR_NAME. A model is asked only for a target or a value that
/// is not found here. The run's `healed`, `values` and `checks` say what came of it. The rest is as for `play`.
#[pyfunction]
#[pyo3(signature = (
    file, device, *, variables = None, pack = None, allow = None, model = None, model_url = None, model_timeout = None,
    images = true, max_tokens = None, text = true, out = None, save = true, on_step = None,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn replay(
    py: Python<'_>,
    file: PathBuf,
    device: DeviceArg<'_>,
    variables: Option<BTreeMap<String, String>>,
    pack: Option<Bound<'_, PyAny>>,
    allow: Option<Vec<String>>,
    model: Option<String>,
    model_url: Option<String>,
    model_timeout: Option<f64>,
    images: bool,
    #[pyo3(from_py_with = in_range)] max_tokens: Option<u64>,
    text: bool,
    out: Option<PathBuf>,
    save: bool,
    on_step: Option<Py<PyAny>>,
) -> PyResult<Run> {
    let options = options(allow, max_tokens);
    let setup = Setup { options, pack: pack_arg(pack)?, text: text.then(default_text), ..Setup::default() };
    let setup = py.detach(|| setup.exporting().replaying(Script::load(file)?, &variables.unwrap_or_default()));
    let chooser = Chooser::named(model, model_url, model_timeout, images).or_raise()?;
    device.play(py, Player { setup: setup.or_raise()?, chooser }, out, save, on_step.as_ref(), &Raised::default())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Recording>()?;
    module.add_function(wrap_pyfunction!(record, module)?)?;
    module.add_function(wrap_pyfunction!(make_script, module)?)?;
    module.add_function(wrap_pyfunction!(update_script, module)?)?;
    module.add_function(wrap_pyfunction!(replay, module)?)
}
