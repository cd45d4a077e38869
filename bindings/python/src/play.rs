//! Playing a game.

use std::path::PathBuf;

use pyo3::prelude::*;
use tapsight::agent::{PlayOptions, Task};
use tapsight::sample::Options;
use tapsight::{Chooser, Offer, Pick, Player, Setup, demo_setup};

use crate::errors::{InputError, OrRaise, in_range};
use crate::host::{DeviceArg, complete, host, new_folder, options, pack_arg};
use crate::interrupt::Raised;
use crate::json::{dumps, plain};
use crate::reader::BoardReader;
use crate::run::Run;
use crate::sample::SampleGame;
use crate::swaps::Rules;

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
    let usual = options(allow, max_tokens);
    let options = PlayOptions {
        task: Task::one_of(workflow, mission, goal).or_raise()?,
        moves,
        steps,

        ask: ask.map(str::parse).transpose().or_raise()?,
        crosshair,

        rules: rules.map_or(usual.rules, |rules| rules.0),
        ..usual
    };
    let pack = pack_arg(pack)?;
    let setup =
        Setup { options, pack, hints: reader.map(|reader| reader.1.clone()).unwrap_or_default(), ..Setup::default() };
    let setup = complete(py, setup, text, characters)?;
    let raised = Raised::default();
    let chooser = match (Chooser::named(model, model_url, model_timeout, images).or_raise()?, &chooser) {
        (named, None) => named,
        (Chooser::Policy, Some(callback)) => {
            Chooser::Callback(Box::new(|offer| raised.keep(Python::attach(|py| choose(callback.bind(py), offer)))?))
        }
        _ => return Err(InputError::new_err("give a chooser or a model, and not both")),
    };
    device.play(py, Player { setup, chooser }, out, save, on_step.as_ref(), &raised)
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
    let setup = Setup { folder: new_folder(out.as_deref(), true)?, ..py.detach(demo_setup).or_raise()? };
    host(py, Player { setup, ..Player::default() }, &mut game.device(), None, &Raised::default())
}

fn choose(callback: &Bound<'_, PyAny>, offer: &Offer) -> PyResult<Option<Pick>> {
    let answer = callback.call1((plain(callback.py(), offer)?,))?;
    if let Ok(id) = answer.extract::<Option<u32>>() {
        return Ok(id.map(|id| Pick::new(id, "")));
    }
    let json = dumps(&answer)?;
    let wrong =
        |cause| InputError::new_err(format!("a chooser returns an id, a dict or None, but got {answer}: {cause}"));
    serde_json::from_str(&json).map(Some).map_err(wrong)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(demo, module)?)?;
    module.add_function(wrap_pyfunction!(play, module)?)
}
