//! The game as a device: a clock, a screen, a finger, and a phone around them.

use std::time::Duration;

use tapsight_protocol::{About, Action, AppState, Device, DeviceError, Element, Outcome};
use tapsight_vision::Frame;

use crate::art::{Draw, Painter, Theme};
use crate::flow::Command;
use crate::pages::{self, Page};
use crate::state::State;
use crate::{Fault, Options, Screen, Style, Truth, input};

const CRASH_LOG: &str = "FATAL EXCEPTION: main\nNullReferenceException in Trail.Update, as fault=crash asked";

/// The sample game. Its clock moves only with [`Device::sleep`] and [`Device::perform`].
#[derive(Debug)]
pub struct SampleGame {
    state: State,
    health: Health,
    /// Inputs still to come before the fault, until it has struck.
    fuse: Option<u32>,
    /// Made at the first capture, so that a game played from its truth draws nothing.
    painter: Option<Painter>,
    /// What the device was opened with.
    given: Options,
    /// The save is gone, so the next launch starts a new game.
    is_erased: bool,
    /// When the last new game started. Its own clock begins at zero, so that each gives the same frames.
    epoch: Duration,
}

#[derive(Debug, PartialEq)]
enum Health {
    Running,
    Stopped,
    Crashed,
    /// It shows these and takes no input.
    Hung(Vec<Draw>),
    /// It is behind the home screen for good.
    Banished,
}

impl SampleGame {
    /// Starts the game. Fails for an option that is out of range.
    pub fn new(options: Options) -> Result<Self, DeviceError> {
        let state = State::new(options.check()?);
        let mut game = Self {
            state,
            health: Health::Running,
            fuse: Some(options.fault_after),
            painter: None,
            given: options,
            is_erased: false,
            epoch: Duration::ZERO,
        };
        game.burn(0);
        Ok(game)
    }

    /// The art that it is drawn in.
    pub fn style(&self) -> Style {
        self.state.style
    }

    /// What is really on the screen, and the game's own counts.
    pub fn truth(&self) -> Truth {
        Truth::of(&self.state)
    }

    /// Moves the clock to the end of the running animation, if there is one. Like the truth, it is for tests.
    pub fn settle(&mut self) {
        // The end of a level's last animation starts that of its result.
        while self.state.now < self.state.rests_at() {
            self.sleep(self.state.rests_at() - self.state.now);
        }
    }

    /// Turns or resizes the screen, and keeps the game as it is. A game that has hung stays at its size.
    pub fn resize(&mut self, width: usize, height: usize) -> Result<(), DeviceError> {
        let options = Options { width, height, ..self.state.options }.check()?;
        if !matches!(self.health, Health::Hung(_)) {
            self.state.resize(options);
            self.painter = None;
        }
        Ok(())
    }

    /// A new game, with any options that follow a comma in `app`. A fault that has struck comes again only after a
    /// game with other options, so a second try of the same thing passes.
    fn begin_anew(&mut self, app: &str) -> Result<(), DeviceError> {
        let Options { width, height, .. } = self.state.options;
        let options = Options { width, height, ..self.given }.with(app.split(',').skip(1))?;
        let is_spent = options == self.state.options && self.fuse.is_none();
        let mut state = State::new(options);
        state.counts = self.state.counts;
        (self.epoch, self.fuse) = (self.now(), (!is_spent).then_some(options.fault_after));
        (self.state, self.health, self.painter, self.is_erased) = (state, Health::Running, None, false);
        self.burn(0);
        Ok(())
    }

    fn burn(&mut self, inputs: u32) {
        self.fuse = self.fuse.map(|left| left.saturating_sub(inputs));
        let Some(fault) = self.fuse.take_if(|left| *left == 0).and(self.state.options.fault) else { return };
        match fault {
            Fault::Freeze => self.health = Health::Hung(pages::draws(&self.state)),
            Fault::Black => self.health = Health::Hung(vec![Draw::shade(self.state.play.layout.screen, u8::MAX)]),
            Fault::Crash => self.leave(Health::Crashed),
            Fault::Leave => self.leave(Health::Running),
            Fault::StayAway => self.leave(Health::Banished),
        }
    }

    fn leave(&mut self, health: Health) {
        self.health = health;
        if self.state.screen() != Screen::Home {
            self.state.open(Screen::Home);
        }
    }
}

impl Device for SampleGame {
    fn capture(&mut self) -> Result<Frame<'_>, DeviceError> {
        let State { style, play, .. } = &self.state;
        let draws = match &self.health {
            Health::Hung(draws) => draws.clone(),
            _ => pages::draws(&self.state),
        };
        let screen = play.layout.screen;
        let painter = self.painter.get_or_insert_with(|| Painter::new(Theme::of(*style), screen, pages::unit(screen)));
        Ok(painter.paint(self.state.page().has_board().then_some((&play.layout, &play.level.grid)), draws))
    }

    fn perform(&mut self, action: &Action) -> Result<(), DeviceError> {
        let screen = self.state.play.layout.screen;
        if action.path().is_some_and(|(from, to)| !(screen.contains(from) && screen.contains(to))) {
            let size = format!("{}x{}", screen.width, screen.height);
            return Err(DeviceError::BadAction(format!("{action} is outside the sample game's {size} screen")));
        }
        if matches!(action, Action::Wheel { .. }) {
            return Err(DeviceError::Unsupported("the sample game is a touch screen, and has no wheel".into()));
        }
        if matches!(action, Action::Hover { .. }) {
            return Ok(());
        }
        let pressed = self.state.now;
        self.sleep(input::duration(action));
        if self.state.screen() == Screen::Home {
            self.state.counts.stray_inputs += 1;
        } else if self.health == Health::Running && self.state.take(action, pressed).is_some() {
            self.state.counts.accepted_inputs += 1;
        } else {
            self.state.counts.ignored_inputs += 1;
        }
        self.burn(1);
        Ok(())
    }

    fn now(&self) -> Duration {
        self.epoch + self.state.now
    }

    fn sleep(&mut self, time: Duration) {
        self.state.live(time);
    }

    fn outcome(&self) -> Option<Outcome> {
        let State { options, play, cleared, now, .. } = &self.state;
        match options.start {
            Screen::Board => play.outcome(*now),
            _ => cleared.contains(&options.until).then_some(Outcome::Won),
        }
    }

    fn elements(&mut self) -> Result<Vec<Element>, DeviceError> {
        let supplied = self.state.options.elements && self.health == Health::Running;
        Ok(if supplied { Page::of(&self.state, self.state.screen()).elements() } else { Vec::new() })
    }

    fn app_state(&mut self) -> Result<AppState, DeviceError> {
        Ok(match (&self.health, self.state.screen()) {
            (Health::Crashed, _) => AppState::Crashed { evidence: CRASH_LOG.into() },
            (_, Screen::Home) => AppState::Background { front: Screen::Home.to_string() },
            _ => AppState::Foreground,
        })
    }

    fn bring_back(&mut self) -> Result<(), DeviceError> {
        match self.health {
            Health::Stopped | Health::Crashed => return self.launch("sample"),
            Health::Running if self.state.screen() == Screen::Home => _ = self.state.run(Command::Back),
            _ => {}
        }
        Ok(())
    }

    /// Starts the game afresh with its save, whatever `app` is.
    fn launch(&mut self, app: &str) -> Result<(), DeviceError> {
        if self.is_erased {
            return self.begin_anew(app);
        }
        if self.health != Health::Banished {
            self.health = Health::Running;
            match self.state.options.start {
                Screen::Board => self.state.stack = vec![Screen::Board],
                _ => self.state.go(&[]),
            }
        }
        Ok(())
    }

    fn stop_app(&mut self) -> Result<(), DeviceError> {
        self.leave(Health::Stopped);
        Ok(())
    }

    fn reset_app(&mut self, _app: &str, erase: bool) -> Result<(), DeviceError> {
        self.is_erased |= erase;
        self.stop_app()
    }

    fn about(&mut self, _app: Option<&str>) -> Result<About, DeviceError> {
        let Options { seed, width, height, .. } = self.given;
        let device = format!("the sample game (sample:{seed}@{width}x{height})");
        Ok(About { device, version: Some(env!("CARGO_PKG_VERSION").into()) })
    }
}
