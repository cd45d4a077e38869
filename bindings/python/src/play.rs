//! Playing a game.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use tapsight::agent::{PlayOptions, Task};
use tapsight::runs::RunFolder;
use tapsight::sample::Options;
use tapsight::{Chooser, Device, Event, Offer, Pick, Player, Setup, connect, demo_setup};

use crate::errors::{InputError, OrRaise, in_range};
use crate::game::Game;
use crate::pack::{Pack, plain};
use crate::reader::BoardReader;
use crate::run::{Run, Step};
use crate::sample::SampleGame;
use crate::swaps::Rules;

#[derive(FromPyObject)]
pub enum DeviceArg<'py> {
    #[pyo3(annotation = "str")]
    Spec(String),
    Game(Bound<'py, Game>),
    SampleGame(Bound<'py, SampleGame>),
}

impl DeviceArg<'_> {
    /// Opens or borrows the device for a run.
    pub fn lend<T>(&self, py: Python<'_>, run: impl FnOnce(&mut dyn Device) -> PyResult<T>) -> PyResult<T> {
        match self {
            Self::Spec(spec) => run(&mut *py.detach(|| connect(spec)).or_raise()?),
            Self::Game(game) => game.get().lend(py, run),
            Self::SampleGame(game) => run(&mut game.get().device()),
        }
    }
}

/// A Pack, what one is made from, or none.
pub fn pack_arg(pack: Option<Bound<'_, PyAny>>) -> PyResult<Arc<tapsight::pack::Pack>> {
    Ok(match pack.map(Bound::cast_into::<Pack>) {
        None => Arc::default(),
        Some(Ok(pack)) => Arc::clone(&pack.get().pack),
        Some(Err(other)) => Pack::new(&other.into_inner())?.pack,
    })
}

/// Plays a game on a device, which is spelt as for --device, or on a Game or a SampleGame.
///
/// It runs the `workflow` or `mission` of the `pack`, a Pack or its path, or works toward a `goal` in words, or else gets on
/// with the game. It ends after `moves` swaps, and gives up after `steps` steps. `allow` lifts guards by name.
///
/// The built-in policy chooses, unless a `model` or a `model_url` is named or a `chooser` is given. That is called with
/// a dict of goal, screen, candidates, suggested and advisories. It returns a candidate's id, a dict of id and any of
/// reason, hold and onto, or None for the suggested one. `ask` is "needed" (a model's default) or "always".
///
/// With `text` false no OCR is used, and with `characters` true each character gets an ID and is talked to once.
/// `reader` lends its hints. The trace goes to `out`, by default a new folder in ./tapsight-runs, unless `save` is
/// false. `on_step` is called after each step.
#[pyfunction]
#[pyo3(signature = (
    device, *, pack = None, workflow = None, mission = None, goal = None, moves = None, steps = None, allow = None,
    chooser = None, model = None, model_url = None, model_timeout = None, images = true, ask = None, max_tokens = None,
    crosshair = false, text = true, characters = false, rules = None, reader = None, out = None, save = true, on_step = None,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn play(
    py: Python<'_>,
    device: DeviceArg<'_>,
    pack: Option<Bound<'_, PyAny>>,
    workflow: Option<String>,
    mission: Option<String>,
    goal: Option<String>,
    #[pyo3(from_py_with = in_range)] moves: Option<usize>,
    #[pyo3(from_py_with = in_range)] steps: Option<usize>,
    allow: Option<Vec<String>>,
    chooser: Option<Py<PyAny>>,
    model: Option<String>,
    model_url: Option<String>,
    model_timeout: Option<f64>,
    images: bool,
    ask: Option<&str>,
    #[pyo3(from_py_with = in_range)] max_tokens: Option<u64>,
    crosshair: bool,
    text: bool,
    characters: bool,
    rules: Option<&Rules>,
    reader: Option<&BoardReader>,
    out: Option<PathBuf>,
    save: bool,
    on_step: Option<Py<PyAny>>,
) -> PyResult<Run> {
    let usual = PlayOptions::default();
    let options = PlayOptions {
        task: Task::one_of(workflow, mission, goal).or_raise()?,
        moves,
        steps,
        tokens: max_tokens.unwrap_or(usual.tokens),
        ask: ask.map(str::parse).transpose().or_raise()?,
        crosshair,
        allow: allow.unwrap_or_default(),
        rules: rules.map_or(usual.rules, |rules| rules.0),
        ..usual
    };
    let pack = pack_arg(pack)?;
    let setup =
        Setup { options, pack, hints: reader.map(|reader| reader.1.clone()).unwrap_or_default(), ..Setup::default() };
    let setup = py.detach(|| setup.exporting().identifying(characters)).or_raise()?;
    let raised = OnceLock::new();
    let chooser = match (Chooser::named(model, model_url, model_timeout, images).or_raise()?, &chooser) {
        (named, None) => named,
        (Chooser::Policy, Some(callback)) => Chooser::Callback(Box::new(|offer| {
            Python::attach(|py| choose(callback.bind(py), offer)).map_err(|error| raised.set(error)).ok()?
        })),
        _ => return Err(InputError::new_err("give a chooser or a model, and not both")),
    };
    let mut player = Player { setup: if text { setup.reading_text() } else { setup }, chooser };
    player.check().or_raise()?;
    let run = |device: &mut dyn Device| {
        player.setup.folder = save.then(|| RunFolder::create(out.as_deref())).transpose().or_raise()?;
        host(py, player, device, on_step.as_ref(), &raised)
    };
    device.lend(py, run)
}

/// Clears three levels of the sample game from its title, offline, and leaves a report.
#[pyfunction]
#[pyo3(signature = (seed = 0, *, style = None, out = None))]
fn demo(
    py: Python<'_>,
    #[pyo3(from_py_with = in_range)] seed: u64,
    style: Option<&str>,
    out: Option<PathBuf>,
) -> PyResult<Run> {
    let style = style.map(str::parse).transpose().or_raise()?;
    let game = SampleGame::with(Options { seed, style, ..Options::default() })?;
    let folder = RunFolder::create(out.as_deref()).or_raise()?;
    let setup = Setup { folder: Some(folder), ..py.detach(demo_setup).or_raise()? };
    host(py, Player { setup, ..Player::default() }, &mut game.device(), None, &OnceLock::new())
}

fn choose(callback: &Bound<'_, PyAny>, offer: &Offer) -> PyResult<Option<Pick>> {
    let answer = callback.call1((plain(callback.py(), offer)?,))?;
    if let Ok(id) = answer.extract::<Option<u32>>() {
        return Ok(id.map(|id| Pick::new(id, "")));
    }
    let json: String = callback.py().import("json")?.call_method1("dumps", (&answer,))?.extract()?;
    let wrong =
        |cause| InputError::new_err(format!("a chooser returns an id, a dict or None, but got {answer}: {cause}"));
    serde_json::from_str(&json).map(Some).map_err(wrong)
}

/// Runs with the GIL released, and takes it back between looks for Ctrl-C and the callbacks.
pub fn host(
    py: Python<'_>,
    mut player: Player<'_>,
    device: &mut dyn Device,
    on_step: Option<&Py<PyAny>>,
    raised: &OnceLock<PyErr>,
) -> PyResult<Run> {
    let (mut events, folder) = (Vec::new(), player.setup.folder.as_ref().map(|folder| folder.path().to_owned()));
    let summary = py.detach(|| {
        player.run(device, |event| {
            events.extend(event.cloned());
            let attend = |py: Python<'_>| match (on_step, event) {
                (Some(callback), Some(Event::Step(step))) => {
                    callback.call1(py, (Step(step.clone(), folder.clone()),)).map(drop)
                }
                _ => py.check_signals(),
            };
            if raised.get().is_none()
                && let Err(error) = Python::attach(attend)
            {
                raised.get_or_init(|| error);
            }
            if raised.get().is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    });
    if let Some(error) = raised.get() {
        return Err(error.clone_ref(py));
    }
    Ok(Run { summary: summary.or_raise()?, events, folder })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(demo, module)?)?;
    module.add_function(wrap_pyfunction!(play, module)?)
}
