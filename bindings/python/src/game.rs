//! `connect`, and the tester's calls on what it gives.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use tapsight::screen::seconds;
use tapsight::{Action, AppState, Chooser, Failure, PixelFormat, Point};

use crate::errors::{DeviceError, OrRaise, milliseconds};
use crate::json::{dumps, plain};
use crate::picture::Picture;
use crate::script::{self, ScreenElement};
use crate::shared::Shared;
use crate::target::{Found, aim, aimed};

pyo3::import_exception!(tapsight.errors, GuardError);
pyo3::import_exception!(tapsight.errors, ScreenError);

/// Connects to "adb[:SERIAL]", "webdriver:URL", "desktop[@TITLE]", "x11[:DISPLAY][@TITLE]" or "sample[:SEED][@WxH]".
///
/// `capabilities` are a WebDriver session's: a dict, JSON text or a file. Use it in a `with` block, or `close` it.
///
/// `pack`, `allow` and the model are as for `play`, and serve `caption_screen`, `detect_screen_elements`, `press_key`,
/// `click_at` and `move_toward`.
#[pyfunction]
#[pyo3(signature = (
    device, capabilities = None, *, timeout = None, pack = None, allow = None, model = None, model_url = None,
    model_timeout = None, images = true,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn connect(
    py: Python<'_>,
    device: &str,
    capabilities: Option<Bound<'_, PyAny>>,
    timeout: Option<f64>,
    pack: Option<Bound<'_, PyAny>>,
    allow: Option<Vec<String>>,
    model: Option<String>,
    model_url: Option<String>,
    model_timeout: Option<f64>,
    images: bool,
) -> PyResult<Py<Game>> {
    let player = script::player(py, pack.as_ref(), allow, Chooser::named(model, model_url, model_timeout, images))?;
    let timeout = timeout.map(|timeout| seconds(timeout, "timeout")).transpose().or_raise()?;
    let as_text = |given: Bound<'_, PyAny>| match given.extract::<PathBuf>() {
        Ok(text) => Ok(text.to_string_lossy().into_owned()),
        Err(_) => dumps(&given),
    };
    let capabilities = capabilities.map(as_text).transpose()?;
    let capabilities = capabilities.as_deref().map(tapsight::read_capabilities).transpose().or_raise()?;
    let mut game = tapsight::Game::new(
        py.detach(|| tapsight::connect_with(device, &capabilities.unwrap_or_default())).or_raise()?,
    );
    game.equip(player).or_raise()?;
    game.timeout = timeout.unwrap_or(game.timeout);
    // The exception stays pending until `Game::with` takes it.
    game.cancelled = || Python::attach(|py| py.check_signals().map_err(|error| error.restore(py)).is_err());
    let state = Arc::new(Shared::new(Some(game)));
    let game = Py::new(py, Game(Arc::clone(&state)))?;
    // Python does not free every object at exit, and a session on a device farm costs money until it is ended.
    py.import("weakref")?.call_method1("finalize", (&game, Py::new(py, Game(state))?.getattr(py, "close")?))?;
    Ok(game)
}

/// A game on a device. A target is text, a template (a Template, an image or its path), a Found or a point.
///
/// Calls that take a target also take `timeout`, `region`, `index` and `exact`.
#[pyclass(frozen, weakref, module = "tapsight")]
pub struct Game(Arc<Shared<Option<tapsight::Game>>>);

impl Game {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&mut tapsight::Game) -> Result<T, Failure> + Send,
    ) -> PyResult<T> {
        match self.0.with(py, |game| game.as_mut().map(call)).ok_or_else(closed)? {
            Ok(result) => Ok(result),
            Err(Failure::Error(error)) => Err(error).or_raise(),
            Err(Failure::Guarded(why)) => Err(GuardError::new_err(why)),
            Err(Failure::Cancelled) => Err(PyErr::fetch(py)),
            Err(Failure::Missed(miss)) => {
                Err(ScreenError::new_err((miss.to_string(), Picture::from(miss.picture), miss.path)))
            }
        }
    }

    fn perform(&self, py: Python<'_>, action: Action) -> PyResult<()> {
        self.with(py, |game| game.perform(action))
    }

    /// Lends the device for a run. Meanwhile the game counts as closed, so that a callback that uses it cannot deadlock.
    pub fn lend<T>(&self, py: Python<'_>, run: impl FnOnce(&mut dyn tapsight::Device) -> PyResult<T>) -> PyResult<T> {
        let mut game = self.0.with(py, Option::take).ok_or_else(closed)?;
        let result = run(&mut *game.device);
        self.0.with(py, |slot| *slot = Some(game));
        result
    }
}

fn closed() -> PyErr {
    DeviceError::new_err("the game is closed, or is being played")
}

#[pymethods]
impl Game {
    /// Starts an app by its package or bundle id, opens a URL, or on a desktop runs a program and takes its window.
    fn launch(&self, py: Python<'_>, app: &str) -> PyResult<()> {
        self.with(py, |game| game.launch(app))
    }

    /// Stops an app, with `erase` erases its save, and launches it.
    #[pyo3(signature = (app, *, erase = false))]
    fn restart(&self, py: Python<'_>, app: &str, erase: bool) -> PyResult<()> {
        self.with(py, |game| game.restart(app, erase))
    }

    /// Installs a build: an APK over adb, or a file or URL that Appium can reach.
    fn install(&self, py: Python<'_>, build: PathBuf) -> PyResult<()> {
        self.with(py, |game| Ok(game.device.install(&build.to_string_lossy())?))
    }

    /// From now on, writes each input and each check with its frame, as a run called `name`.
    #[pyo3(signature = (name, out = None))]
    fn begin_report(&self, py: Python<'_>, name: &str, out: Option<PathBuf>) -> PyResult<()> {
        self.with(py, |game| Ok(game.begin_report(name, out.as_deref())?))
    }

    /// Ends that run with the screen as it is now, and gives its report's path. `failure` says why the test failed.
    #[pyo3(signature = (failure = None))]
    fn end_report(&self, py: Python<'_>, failure: Option<&str>) -> PyResult<Option<PathBuf>> {
        self.with(py, |game| Ok(game.end_report(failure)?))
    }

    /// Stops the app.
    fn stop(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |game| Ok(game.device.stop_app()?))
    }

    /// `(state, detail)`: "foreground", "background" with what is in front, "crashed" with the log, or "unknown".
    fn app_state(&self, py: Python<'_>) -> PyResult<(&'static str, Option<String>)> {
        Ok(match self.with(py, |game| Ok(game.device.app_state()?))? {
            AppState::Unknown => ("unknown", None),
            AppState::Foreground => ("foreground", None),
            AppState::Background { front } => ("background", Some(front)),
            AppState::Crashed { evidence } => ("crashed", Some(evidence)),
        })
    }

    /// The screen as it is now.
    fn capture(&self, py: Python<'_>) -> PyResult<Picture> {
        self.with(py, |game| Ok(game.capture()?.convert(PixelFormat::Rgb).into()))
    }

    /// The device's UI tree or the page's DOM, as dicts of `box`, `name`, `text` and `tappable`.
    fn elements<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let elements = self.with(py, |game| {
            game.capture()?;
            Ok(game.device.elements()?)
        })?;
        plain(py, &elements)
    }

    /// What a person has done since the last call, as `(seconds, action)`. The first call starts listening.
    fn person_input<'py>(&self, py: Python<'py>) -> PyResult<Vec<(f64, Bound<'py, PyAny>)>> {
        let inputs = self.with(py, |game| Ok(game.device.person_input()?))?;
        inputs.iter().map(|input| Ok((input.at.as_secs_f64(), plain(py, &input.action)?))).collect()
    }

    /// Where the target is, or None. It looks once, unless it is given a timeout.
    #[pyo3(signature = (target, **options))]
    fn find(&self, target: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> PyResult<Option<Found>> {
        let (py, target) = (target.py(), aimed(target, options)?);
        Ok(self.with(py, |game| game.find(&target))?.map(Found))
    }

    /// Whether `find` finds it.
    #[pyo3(signature = (target, **options))]
    fn exists(&self, target: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> PyResult<bool> {
        Ok(self.find(target, options)?.is_some())
    }

    /// Waits for the target, which may also name an icon of the pack. Raises ScreenError, with the frame, if it does not come.
    #[pyo3(signature = (target, **options))]
    fn wait_for(&self, target: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> PyResult<Found> {
        let (py, target) = (target.py(), aimed(target, options)?);
        self.with(py, |game| game.wait_for(&target)).map(Found)
    }

    /// The same as `wait_for`.
    #[pyo3(signature = (target, **options))]
    fn assert_exists(&self, target: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> PyResult<Found> {
        self.wait_for(target, options)
    }

    /// Waits until the target is not on the screen. Raises ScreenError if it stays.
    #[pyo3(signature = (target, **options))]
    fn assert_not_exists(&self, target: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> PyResult<()> {
        let (py, target) = (target.py(), aimed(target, options)?);
        self.with(py, |game| game.wait_until_gone(&target))
    }

    /// Waits for the target to appear and hold still, and taps its middle.
    #[pyo3(signature = (target, **options))]
    fn tap(&self, target: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> PyResult<()> {
        let (py, target) = (target.py(), aimed(target, options)?);
        self.with(py, |game| game.tap(&target))
    }

    /// Like `tap`, held for a second.
    #[pyo3(signature = (target, **options))]
    fn long_press(&self, target: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> PyResult<()> {
        let (py, target) = (target.py(), aimed(target, options)?);
        self.with(py, |game| game.long_press(&target))
    }

    /// Flicks from one target to another, so that a list scrolls on.
    #[pyo3(signature = (start, end, **options))]
    fn swipe(
        &self,
        start: &Bound<'_, PyAny>,
        end: &Bound<'_, PyAny>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<()> {
        let (from, to) = (aimed(start, options)?, aimed(end, options)?);
        self.with(start.py(), |game| game.swipe(&from, &to))
    }

    /// Drags one target onto another, and comes to rest there.
    #[pyo3(signature = (start, end, **options))]
    fn drag(
        &self,
        start: &Bound<'_, PyAny>,
        end: &Bound<'_, PyAny>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<()> {
        let (from, to) = (aimed(start, options)?, aimed(end, options)?);
        self.with(start.py(), |game| game.drag(&from, &to))
    }

    /// Asks the model about the screen, and gives data that fits a JSON Schema, or an instance of a Pydantic model.
    fn caption_screen<'py>(&self, prompt: &str, schema: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        script::fitting(schema, |json, vet| self.with(schema.py(), |game| game.caption_screen(prompt, json, vet)))
    }

    /// Everything that fits a description. The name of a known icon, or a text in view, needs no model.
    fn detect_screen_elements(&self, py: Python<'_>, description: &str) -> PyResult<Vec<ScreenElement>> {
        Ok(self.with(py, |game| game.detect_screen_elements(description))?.into_iter().map(ScreenElement).collect())
    }

    /// Like `press`, under the guards. Raises GuardError where one objects.
    #[pyo3(signature = (key, hold = 0.0))]
    fn press_key(&self, py: Python<'_>, key: &str, hold: f64) -> PyResult<()> {
        let hold = seconds(hold, "hold").or_raise()?;
        self.with(py, |game| game.press_key(key, hold))
    }

    /// Clicks an element that is still there, the one thing that a description finds, or a point, under the guards.
    #[pyo3(signature = (target, y = None))]
    fn click_at(&self, target: &Bound<'_, PyAny>, y: Option<f32>) -> PyResult<()> {
        let aim = y.map_or_else(|| aim(target), |y| Ok(Point { x: target.extract()?, y }.into()))?;
        self.with(target.py(), |game| game.click_at(aim))
    }

    /// Walks the hero up to an element, or to the nearest thing that a description finds.
    fn move_toward(&self, target: &Bound<'_, PyAny>) -> PyResult<()> {
        let aim = aim(target)?;
        self.with(target.py(), |game| game.move_toward(aim))
    }

    /// Types into whatever has the focus.
    fn r#type(&self, py: Python<'_>, text: String) -> PyResult<()> {
        self.perform(py, Action::Text { text })
    }

    /// Presses a key or a chord, such as "enter" or "ctrl+s", for `hold` seconds if that is given.
    #[pyo3(signature = (key, hold = 0.0))]
    fn press(&self, py: Python<'_>, key: String, hold: f64) -> PyResult<()> {
        self.perform(py, Action::Key { key, hold_ms: milliseconds(hold, "hold")? })
    }

    /// Android's back button, or Escape.
    fn back(&self, py: Python<'_>) -> PyResult<()> {
        self.perform(py, Action::Back)
    }

    /// Lets time pass on the device's clock.
    fn sleep(&self, py: Python<'_>, seconds: f64) -> PyResult<()> {
        let time = self::seconds(seconds, "the time to sleep").or_raise()?;
        self.with(py, |game| game.sleep(time))
    }

    /// Ends a WebDriver session, and a program that was launched on a desktop. A second call does nothing.
    fn close(&self, py: Python<'_>) {
        self.0.with(py, |game| *game = None);
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (*_error))]
    fn __exit__(&self, py: Python<'_>, _error: &Bound<'_, PyAny>) {
        self.close(py);
    }

    fn _repr_png_(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        Ok(self.capture(py)?.png(py))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(connect, module)?)?;
    module.add_class::<Game>()?;
    module.add_class::<Found>()
}
