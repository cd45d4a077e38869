//! The sample game.

use std::time::Duration;

use pyo3::prelude::*;
use tapsight::agent::Stop;
use tapsight::sample::{self, Options, Style};
use tapsight::screen::seconds as duration;
use tapsight::{Action, Device, DeviceError, Frame, Image, Outcome, PixelFormat, Point};

use crate::board::Board;
use crate::errors::{OrRaise, in_range};
use crate::picture::Picture;
use crate::shared::Shared;

/// A seeded match-3 game, drawn in code. Its clock moves only when it is touched or told to sleep.
#[pyclass(frozen, module = "tapsight")]
pub struct SampleGame(Shared<sample::SampleGame>);

impl SampleGame {
    /// The game as a device that holds it for one call at a time, so that a run's callback can use it too.
    pub fn device(&self) -> impl Device {
        Turns { game: &self.0, screen: None }
    }
}

struct Turns<'a> {
    game: &'a Shared<sample::SampleGame>,
    screen: Option<Image>,
}

impl Device for Turns<'_> {
    fn capture(&mut self) -> Result<Frame<'_>, DeviceError> {
        Ok(self.screen.insert(self.game.lock().capture()?.to_image()).frame())
    }

    fn perform(&mut self, action: &Action) -> Result<(), DeviceError> {
        self.game.lock().perform(action)
    }

    fn now(&self) -> Duration {
        self.game.lock().now()
    }

    fn sleep(&mut self, time: Duration) {
        self.game.lock().sleep(time);
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.lock().outcome()
    }
}

fn point([x, y]: [f32; 2]) -> Point {
    Point { x, y }
}

#[pymethods]
impl SampleGame {
    /// The names of the art styles.
    #[classattr]
    #[pyo3(name = "STYLES")]
    fn styles() -> [&'static str; Style::ALL.len()] {
        Style::ALL.map(Style::name)
    }

    #[new]
    #[pyo3(signature = (seed = 0, *, size = None, style = None, taps_only = false, move_limit = None))]
    pub fn new(
        #[pyo3(from_py_with = in_range)] seed: u64,
        #[pyo3(from_py_with = in_range)] size: Option<[usize; 2]>,
        style: Option<&str>,
        taps_only: bool,
        #[pyo3(from_py_with = in_range)] move_limit: Option<u32>,
    ) -> PyResult<Self> {
        let (usual, style) = (Options::default(), style.map(str::parse).transpose().or_raise()?);
        let [width, height] = size.unwrap_or([usual.width, usual.height]);
        let game = sample::SampleGame::new(Options { seed, width, height, style, taps_only, move_limit });
        game.map(Shared::new).map(Self).or_raise()
    }

    /// The screen as it is now.
    fn capture(&self, py: Python<'_>) -> PyResult<Picture> {
        self.0.with(py, |game| game.capture().map(|frame| frame.convert(PixelFormat::Rgb).into())).or_raise()
    }

    /// Presses and releases at a point.
    fn tap(&self, py: Python<'_>, at: [f32; 2]) -> PyResult<()> {
        self.0.with(py, |game| game.perform(&Action::Tap { at: point(at) })).or_raise()
    }

    /// Drags from one point to another.
    fn drag(&self, py: Python<'_>, start: [f32; 2], end: [f32; 2]) -> PyResult<()> {
        self.0.with(py, |game| game.perform(&Action::Drag { from: point(start), to: point(end) })).or_raise()
    }

    /// Moves the game's clock on, and returns at once.
    fn sleep(&self, py: Python<'_>, seconds: f64) -> PyResult<()> {
        duration(seconds, "the time to sleep").map(|time| self.0.with(py, |game| game.sleep(time))).or_raise()
    }

    /// The game's own account of itself, to check a player with.
    fn truth(&self, py: Python<'_>) -> PyResult<Truth> {
        let truth = self.0.with(py, |game| game.truth());
        let sample::Truth { settled, accepted_swaps, illegal_swaps, ignored_inputs, moves_left, score, .. } = truth;
        let board = Py::new(py, Board::wrap(truth.board, None))?;
        let outcome = truth.outcome.map(|outcome| Stop::from(outcome).name());
        Ok(Truth { board, settled, accepted_swaps, illegal_swaps, ignored_inputs, moves_left, score, outcome })
    }

    fn _repr_png_(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        Ok(self.capture(py)?.png(py))
    }
}

/// What the sample game knows.
#[pyclass(frozen, get_all, module = "tapsight")]
struct Truth {
    /// The true board. During an animation, it is the one that will come to rest.
    board: Py<Board>,
    /// Whether the screen shows that board.
    settled: bool,
    /// Swaps that the rules allowed.
    accepted_swaps: u32,
    /// Swaps that made no match, or tried to move what cannot move.
    illegal_swaps: u32,
    /// Gestures that did nothing, such as those made during an animation.
    ignored_inputs: u32,
    /// Moves until the level is lost.
    moves_left: u32,
    /// Points so far.
    score: u32,
    /// "won", "lost", or None while the level goes on.
    outcome: Option<&'static str>,
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<SampleGame>()?;
    module.add_class::<Truth>()
}
