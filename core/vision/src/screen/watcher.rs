//! Following a screen from frame to frame: has it settled, gone black or frozen?

use std::time::Duration;

use super::changes::{Sample, Sampler, grid_size};
use super::grid::Grid;
use crate::{Error, Frame, Rect, Result};

/// The most cells that are watched: 24 pixels a side at 1080p.
const MOST_CELLS: usize = 80 * 45;
/// The brightest channel of a black screen. Video with a limited range puts black at 16.
const BLACK: u8 = 20;
/// A black screen may have one lit cell in this many, which allows for a mouse pointer but not for a word.
const LIT_CELL_IN: usize = 800;
/// The largest share of the screen that wandering motion, such as snow, may stir on a settled screen.
const MOST_AMBIENT: f32 = 0.15;
/// How far wandering motion may rise above the least that it has been.
const AMBIENT_SWING: usize = 2;
/// The most that a frame's time may lie before the latest, as when a slow capture began before some input. An earlier
/// time is on another clock, such as that of the next recording.
const MOST_LATE: Duration = Duration::from_secs(2);

/// How long a [`ScreenWatcher`] waits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Patience {
    /// The stillness after which a screen has settled. The default of 250 ms outlasts the pauses within a cascade.
    pub quiet: Duration,
    /// The time after which something that keeps moving is taken never to stop. It is forgotten after a rest half as
    /// long. The default of 3 s outlasts a transition.
    pub restless: Duration,
    /// The time after which input that changed nothing means a frozen screen. The default of 10 s outlasts a hitch.
    pub frozen: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self { quiet: Duration::from_millis(250), restless: Duration::from_secs(3), frozen: Duration::from_secs(10) }
    }
}

impl Patience {
    /// The waits that are given, in seconds, and the defaults for the rest.
    pub fn from_seconds(quiet: Option<f64>, restless: Option<f64>, frozen: Option<f64>) -> Result<Self> {
        let wait = |given: Option<f64>, name, default| given.map_or(Ok(default), |given| seconds(given, name));
        let default = Self::default();
        Ok(Self {
            quiet: wait(quiet, "quiet", default.quiet)?,
            restless: wait(restless, "restless", default.restless)?,
            frozen: wait(frozen, "frozen", default.frozen)?,
        })
    }
}

/// A time or a wait that was given in seconds, as the argument `name`.
pub fn seconds(value: f64, name: &str) -> Result<Duration> {
    Duration::try_from_secs_f64(value)
        .map_err(|_| Error::BadInput(format!("{name} is {value}, but seconds must be finite and not negative")))
}

/// What a screen is doing.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ScreenState {
    /// Nothing has moved for a while, apart from what never stops.
    pub settled: bool,
    /// The frame is black.
    pub black: bool,
    /// Nothing at all has changed, long after some input.
    pub frozen: bool,
    /// How long nothing at all has changed.
    pub still_for: Duration,
    /// The share of the screen that never stops moving, and is therefore ignored.
    pub restless: f32,
}

/// Is fed successive frames with their times, and learns which regions never stop moving.
#[derive(Debug, Clone, Default)]
pub struct ScreenWatcher {
    patience: Patience,
    sampler: Sampler,
    history: Option<History>,
    /// The latest time that was given. A clock that steps back a little is held here.
    now: Duration,
    /// The latest input, and the first since the picture changed.
    acted: Option<Duration>,
    unanswered: Option<Duration>,
}

/// What is known about frames of one size.
#[derive(Debug, Clone)]
struct History {
    bounds: Rect,
    started: Duration,
    changed: Duration,
    /// Each cell as it was when it last changed.
    reference: Sample,
    /// Each cell's current spell of motion.
    spells: Vec<Option<Spell>>,
    restless: Grid,
    /// Since when something has always been stirring, and the fewest cells that it has stirred.
    ambient: Option<(Duration, usize)>,
}

#[derive(Debug, Clone, Copy)]
struct Spell {
    first: Duration,
    last: Duration,
}

impl ScreenWatcher {
    /// A watcher with the default patience.
    pub fn new() -> Self {
        Self::default()
    }

    /// A watcher that waits as long as it is told.
    pub fn with_patience(patience: Patience) -> Self {
        Self { patience, ..Self::default() }
    }

    /// Notes that the game was given input at `now`. The screen must then be quiet anew before it has settled.
    pub fn acted(&mut self, now: Duration) {
        self.advance(now);
        self.acted = Some(self.now);
        self.unanswered.get_or_insert(self.now);
        if let Some(history) = &mut self.history {
            history.end_passing_spells();
        }
    }

    /// Takes the next frame, captured at `now` on any steady clock. Another size or another clock starts afresh.
    pub fn feed(&mut self, frame: &Frame<'_>, now: Duration) -> ScreenState {
        self.advance(now);
        let (now, patience) = (self.now, self.patience);
        let size = grid_size(frame, MOST_CELLS);
        let sample = self.sampler.sample(frame, size);
        if self.history.take_if(|history| history.bounds != frame.bounds()).is_some() {
            self.unanswered = None;
        }
        let history = self.history.get_or_insert_with(|| History::new(frame.bounds(), sample.clone(), size, now));
        if history.record(&sample, now, patience) {
            self.unanswered = None;
        }
        let waited = now - history.started.max(self.acted.unwrap_or_default());
        let settled = history.is_calm(now, patience) && waited >= patience.quiet;
        if settled {
            history.end_passing_spells();
        }
        ScreenState {
            settled,
            black: sample_is_black(&sample),
            frozen: self.unanswered.is_some_and(|input| now - input.max(history.started) >= patience.frozen),
            still_for: now - history.changed,
            restless: history.restless.share(),
        }
    }

    /// The boxes that never stop moving, largest first.
    pub fn restless_regions(&self) -> Vec<Rect> {
        self.history.as_ref().map_or(Vec::new(), |history| history.restless.boxes(1, history.bounds))
    }

    fn advance(&mut self, now: Duration) {
        if self.now.saturating_sub(now) > MOST_LATE {
            *self = Self::with_patience(self.patience);
        }
        self.now = self.now.max(now);
    }
}

impl History {
    fn new(bounds: Rect, reference: Sample, (columns, rows): (usize, usize), now: Duration) -> Self {
        let restless = Grid { columns, rows, cells: vec![false; columns * rows] };
        Self {
            bounds,
            started: now,
            changed: now,
            reference,
            spells: vec![None; columns * rows],
            restless,
            ambient: None,
        }
    }

    /// Brings every cell up to date, and says whether any has changed.
    fn record(&mut self, sample: &Sample, now: Duration, patience: Patience) -> bool {
        let changed = self.reference.changes(sample);
        self.reference.adopt(sample, &changed);
        // The rim of an animation is touched only now and then, so motion counts for the neighbours too.
        let stirred = changed.grown();
        for ((spell, restless), &stirred) in self.spells.iter_mut().zip(&mut self.restless.cells).zip(&stirred.cells) {
            if stirred {
                *spell = Some(Spell { first: spell.map_or(now, |spell| spell.first), last: now });
            } else {
                spell.take_if(|spell| now - spell.last > (patience.restless / 2).max(patience.quiet));
            }
            *restless = spell.is_some_and(|spell| spell.last - spell.first >= patience.restless);
        }
        let any = changed.cells.contains(&true);
        if any {
            self.changed = now;
        }
        any
    }

    /// Whether nothing has stirred lately, other than restless cells and motion that wanders without ever ending.
    fn is_calm(&mut self, now: Duration, patience: Patience) -> bool {
        let is_recent =
            |spell: &Option<Spell>| spell.is_some_and(|spell| spell.last == now || now - spell.last < patience.quiet);
        let cells = self.spells.iter().zip(&self.restless.cells);
        let stirring = cells.filter(|&(spell, &restless)| !restless && is_recent(spell)).count();
        if stirring == 0 {
            self.ambient = None;
            return true;
        }
        let (since, least) = self.ambient.get_or_insert((now, usize::MAX));
        // The count takes one quiet period to build up.
        if now - *since >= patience.quiet {
            *least = stirring.min(*least);
        }
        now - *since >= patience.restless
            && stirring <= least.saturating_mul(AMBIENT_SWING)
            && stirring as f32 <= MOST_AMBIENT * self.spells.len() as f32
    }

    /// Starts the count again for cells that are not restless, or quick play would teach that the board never stops.
    fn end_passing_spells(&mut self) {
        for (spell, _) in self.spells.iter_mut().zip(&self.restless.cells).filter(|&(_, &restless)| !restless) {
            if let Some(spell) = spell {
                spell.first = spell.last;
            }
        }
    }
}

/// Whether `frame` shows nothing but black, and perhaps a mouse pointer.
pub fn is_black(frame: &Frame<'_>) -> bool {
    sample_is_black(&Sampler::default().sample(frame, grid_size(frame, MOST_CELLS)))
}

fn sample_is_black(sample: &Sample) -> bool {
    let lit = sample.tints().iter().filter(|tint| tint.iter().any(|&channel| channel > BLACK)).count();
    lit <= sample.tints().len() / LIT_CELL_IN
}
