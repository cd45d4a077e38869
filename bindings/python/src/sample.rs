//! The sample game.

use std::time::Duration;

use pyo3::prelude::*;
use tapsight::agent::Stop;
use tapsight::sample::{self, Options, Style};
use tapsight::{Action, Device, PixelFormat};

use crate::board::Board;
use crate::errors::{InputError, OrRaise};
use crate::picture::Picture;

/// A seeded match-3 game, drawn in code. Its clock moves only when it is touched or told to sleep.
#[pyclass(module = "tapsight")]
pub struct SampleGame(pub sample::SampleGame);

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
        seed: u64,
        size: Option<[usize; 2]>,
        style: Option<&str>,
        taps_only: bool,
        move_limit: Option<u32>,
    ) -> PyResult<Self> {
        let (usual, style) = (Options::default(), style.map(str::parse).transpose().or_raise()?);
        let [width, height] = size.unwrap_or([usual.width, usual.height]);
        sample::SampleGame::new(Options { seed, width, height, style, taps_only, move_limit }).map(Self).or_raise()
    }

    /// The screen as it is now.
    fn capture(&mut self, py: Python<'_>) -> PyResult<Picture> {
        py.detach(|| self.0.capture().map(|frame| frame.convert(PixelFormat::Rgb).into())).or_raise()
    }

    /// Presses and releases at a point.
    fn tap(&mut self, at: (f32, f32)) -> PyResult<()> {
        self.0.perform(&Action::Tap { at: at.into() }).or_raise()
    }

    /// Drags from one point to another.
    fn drag(&mut self, start: (f32, f32), end: (f32, f32)) -> PyResult<()> {
        self.0.perform(&Action::Drag { from: start.into(), to: end.into() }).or_raise()
    }

    /// Moves the game's clock on, and returns at once.
    fn sleep(&mut self, seconds: f64) -> PyResult<()> {
        self.0.sleep(Duration::try_from_secs_f64(seconds).map_err(|cause| InputError::new_err(cause.to_string()))?);
        Ok(())
    }

    /// The game's own account of itself, to check a player with.
    fn truth(&self, py: Python<'_>) -> PyResult<Truth> {
        let truth = self.0.truth();
        let sample::Truth { settled, accepted_swaps, illegal_swaps, ignored_inputs, moves_left, score, .. } = truth;
        let board = Py::new(py, Board::wrap(truth.board, None))?;
        let outcome = truth.outcome.map(|outcome| Stop::from(outcome).name());
        Ok(Truth { board, settled, accepted_swaps, illegal_swaps, ignored_inputs, moves_left, score, outcome })
    }

    fn _repr_png_(&mut self, py: Python<'_>) -> PyResult<Vec<u8>> {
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
