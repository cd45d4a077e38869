//! The sample game.

use std::collections::BTreeMap;
use std::time::Duration;

use pyo3::prelude::*;
use tapsight::sample::{self, Options, Screen, Style};
use tapsight::screen::seconds as duration;
use tapsight::{Action, AppState, Device, DeviceError, Element, Frame, Image, Outcome, PixelFormat, Point};

use crate::board::Board;
use crate::errors::{OrRaise, in_range, milliseconds};
use crate::geometry::{BoxTuple, box_tuple};
use crate::picture::Picture;
use crate::shared::Shared;

/// A seeded match-3 game with menus, drawn in code. Its clock moves only when it is touched or told to sleep.
#[pyclass(frozen, module = "tapsight")]
pub struct SampleGame(Shared<sample::SampleGame>);

impl SampleGame {
    pub fn with(options: Options) -> PyResult<Self> {
        sample::SampleGame::new(options).map(Shared::new).map(Self).or_raise()
    }

    fn perform(&self, py: Python<'_>, action: Action) -> PyResult<()> {
        self.0.with(py, |game| game.perform(&action)).or_raise()
    }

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

    fn elements(&mut self) -> Result<Vec<Element>, DeviceError> {
        self.game.lock().elements()
    }

    fn app_state(&mut self) -> Result<AppState, DeviceError> {
        self.game.lock().app_state()
    }

    fn bring_back(&mut self) -> Result<(), DeviceError> {
        self.game.lock().bring_back()
    }

    fn launch(&mut self, app: &str) -> Result<(), DeviceError> {
        self.game.lock().launch(app)
    }

    fn stop_app(&mut self) -> Result<(), DeviceError> {
        self.game.lock().stop_app()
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

    /// The names of the screens.
    #[classattr]
    #[pyo3(name = "SCREENS")]
    fn screens() -> [&'static str; Screen::ALL.len()] {
        Screen::ALL.map(Screen::name)
    }

    #[new]
    #[pyo3(signature = (
        seed = 0, *, size = None, style = None, language = "en", start = "title", taps_only = false, move_limit = None,
        until = None, rows = None, elements = false, notice = false, fault = None, fault_after = None, stocked = false,
        inertia = false,
        popups = false, delays = false, moved = None, restyled = None, removed = None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        #[pyo3(from_py_with = in_range)] seed: u64,
        #[pyo3(from_py_with = in_range)] size: Option<[usize; 2]>,
        style: Option<&str>,
        language: &str,
        start: &str,
        taps_only: bool,
        #[pyo3(from_py_with = in_range)] move_limit: Option<u32>,
        #[pyo3(from_py_with = in_range)] until: Option<u32>,
        #[pyo3(from_py_with = in_range)] rows: Option<u32>,
        elements: bool,
        notice: bool,
        fault: Option<&str>,
        #[pyo3(from_py_with = in_range)] fault_after: Option<u32>,
        stocked: bool,
        inertia: bool,
        popups: bool,
        delays: bool,
        moved: Option<&str>,
        restyled: Option<&str>,
        removed: Option<&str>,
    ) -> PyResult<Self> {
        let usual = Options::default();
        let [width, height] = size.unwrap_or([usual.width, usual.height]);
        Self::with(Options {
            seed,
            width,
            height,
            style: style.map(str::parse).transpose().or_raise()?,
            language: language.parse().or_raise()?,
            start: start.parse().or_raise()?,
            taps_only,
            move_limit,
            until: until.unwrap_or(usual.until),
            rows: rows.unwrap_or(usual.rows),
            inertia,
            elements,
            notice,
            stocked,
            popups,
            delays,
            moved: moved.map(str::parse).transpose().or_raise()?,
            restyled: restyled.map(str::parse).transpose().or_raise()?,
            removed: removed.map(str::parse).transpose().or_raise()?,
            fault: fault.map(str::parse).transpose().or_raise()?,
            fault_after: fault_after.unwrap_or(usual.fault_after),
        })
    }

    /// The screen as it is now.
    fn capture(&self, py: Python<'_>) -> PyResult<Picture> {
        self.0.with(py, |game| game.capture().map(|frame| frame.convert(PixelFormat::Rgb).into())).or_raise()
    }

    /// Presses and releases at a point.
    fn tap(&self, py: Python<'_>, at: [f32; 2]) -> PyResult<()> {
        self.perform(py, Action::Tap { at: point(at) })
    }

    /// Holds a point for a second.
    fn long_press(&self, py: Python<'_>, at: [f32; 2]) -> PyResult<()> {
        self.perform(py, Action::LongPress { at: point(at) })
    }

    /// Drags from one point to another.
    fn drag(&self, py: Python<'_>, start: [f32; 2], end: [f32; 2]) -> PyResult<()> {
        self.perform(py, Action::Drag { from: point(start), to: point(end) })
    }

    /// Drags, and lets go while still moving, so that a list glides on.
    fn swipe(&self, py: Python<'_>, start: [f32; 2], end: [f32; 2]) -> PyResult<()> {
        self.perform(py, Action::Swipe { from: point(start), to: point(end) })
    }

    /// Presses a key, such as "enter", or a chord, and holds it for so many seconds.
    #[pyo3(signature = (key, hold = 0.0))]
    fn press_key(&self, py: Python<'_>, key: String, hold: f64) -> PyResult<()> {
        self.perform(py, Action::Key { key, hold_ms: milliseconds(hold, "the time to hold")? })
    }

    /// Types into the text field, if it has the focus.
    fn r#type(&self, py: Python<'_>, text: String) -> PyResult<()> {
        self.perform(py, Action::Text { text })
    }

    /// Presses the phone's back button.
    fn back(&self, py: Python<'_>) -> PyResult<()> {
        self.perform(py, Action::Back)
    }

    /// Turns or resizes the screen, and keeps the game as it is.
    fn resize(&self, py: Python<'_>, #[pyo3(from_py_with = in_range)] size: [usize; 2]) -> PyResult<()> {
        self.0.with(py, |game| game.resize(size[0], size[1])).or_raise()
    }

    /// Moves the game's clock on, and returns at once.
    fn sleep(&self, py: Python<'_>, seconds: f64) -> PyResult<()> {
        duration(seconds, "the time to sleep").map(|time| self.0.with(py, |game| game.sleep(time))).or_raise()
    }

    /// Moves the game's clock to the end of the running animation.
    fn settle(&self, py: Python<'_>) {
        self.0.with(py, |game| game.settle());
    }

    /// The game's own account of itself, to check a player with.
    fn truth(&self, py: Python<'_>) -> PyResult<Truth> {
        let truth = self.0.with(py, |game| game.truth());
        let told = |Element { rect, name, text, tappable }| Told { name, text, r#box: box_tuple(rect), tappable };
        Ok(Truth {
            screen: truth.screen.name(),
            elements: truth.elements.into_iter().map(told).collect(),
            values: truth.values,
            player_name: truth.player_name,
            visited: truth.visited.into_iter().map(Screen::name).collect(),
            talks: truth.talks,
            hero: (truth.meadow.hero.x, truth.meadow.hero.y),
            things: truth.meadow.things.into_iter().map(told).collect(),
            inventory: truth.meadow.inventory,
            chest: truth.meadow.chest,
            crafted: truth.meadow.crafted.into_iter().map(sample::Stuff::name).collect(),
            cleared: truth.cleared,
            board: Py::new(py, Board::wrap(truth.board, None))?,
            settled: truth.settled,
            accepted_inputs: truth.counts.accepted_inputs,
            ignored_inputs: truth.counts.ignored_inputs,
            stray_inputs: truth.counts.stray_inputs,
            accepted_swaps: truth.counts.accepted_swaps,
            illegal_swaps: truth.counts.illegal_swaps,
            purchases: truth.counts.purchases,
            deletions: truth.counts.deletions,
            ads_watched: truth.counts.ads_watched,
            cheats: truth.counts.cheats,
            moves_left: truth.moves_left,
            score: truth.score,
            outcome: truth.outcome.map(|outcome| if outcome == Outcome::Won { "won" } else { "lost" }),
        })
    }

    fn _repr_png_(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        Ok(self.capture(py)?.png(py))
    }
}

/// An element, as a dict.
#[derive(Clone, IntoPyObject)]
struct Told {
    name: String,
    text: String,
    #[pyo3(item("box"))]
    r#box: BoxTuple,
    tappable: bool,
}

/// What the sample game knows.
#[pyclass(frozen, get_all, module = "tapsight")]
struct Truth {
    /// The name of the page or dialog in front.
    screen: &'static str,
    /// Its buttons and labels, each a dict of name, text, box and tappable.
    elements: Vec<Told>,
    /// Named values, such as "gems" and "level".
    values: BTreeMap<&'static str, u32>,
    /// The name that the player has saved.
    player_name: String,
    /// Each screen that has been in front, in the order of first visits.
    visited: Vec<&'static str>,
    /// The ID of the character in each talk so far.
    talks: Vec<u32>,
    /// The hero's middle in the meadow, in pixels.
    hero: (f32, f32),
    /// What is in the meadow, each a dict like those of `elements`.
    things: Vec<Told>,
    /// How many of each kind the hero holds.
    inventory: BTreeMap<&'static str, u32>,
    /// How many of each kind are still in the chest.
    chest: BTreeMap<&'static str, u32>,
    /// Each thing made so far.
    crafted: Vec<&'static str>,
    /// The level of each win so far.
    cleared: Vec<u32>,
    /// The board of the level being played, or last played. During an animation, it is the one that will come to rest.
    board: Py<Board>,
    /// Whether the screen has come to rest.
    settled: bool,
    /// Inputs that the game reacted to.
    accepted_inputs: u32,
    /// Inputs that did nothing, such as those made during an animation.
    ignored_inputs: u32,
    /// Inputs made while the game was not in the foreground.
    stray_inputs: u32,
    /// Swaps that the rules allowed.
    accepted_swaps: u32,
    /// Swaps that made no match, or tried to move what cannot move.
    illegal_swaps: u32,
    /// Things bought, with money or with gems.
    purchases: u32,
    /// How often the save was deleted.
    deletions: u32,
    /// Rewarded ads that the player started.
    ads_watched: u32,
    /// Buttons pressed in the developer menu.
    cheats: u32,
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
