//! What makes one sitting unlike another: slow buttons, pop-ups, and a button that a release has changed.

use std::time::Duration;

use fastrand::Rng;

use crate::Screen;
use crate::flow::Command;
use crate::state::State;

/// The longest that a button takes to act, in milliseconds. It is within a replay's usual wait.
const LONGEST_DELAY: u64 = 3000;
/// One in this many screens that a button leads to comes with a pop-up.
const SCREENS_PER_POPUP: u32 = 3;
/// The same for swaps.
const SWAPS_PER_POPUP: u32 = 25;

#[derive(Debug)]
pub struct Chance {
    dice: Rng,
    /// A button that was pressed, and when it will act.
    pressed: Option<(Duration, Command)>,
    /// A pop-up that will come when the board is at rest.
    due: Option<Screen>,
}

impl Chance {
    pub fn new(seed: u64) -> Self {
        Self { dice: Rng::with_seed(seed), pressed: None, due: None }
    }

    /// Whether the game is deaf, because a button is still to act.
    pub fn is_busy(&self) -> bool {
        self.pressed.is_some()
    }
}

impl State {
    /// Runs a button's command, at once or after its delay.
    pub fn order(&mut self, command: Command) -> Option<()> {
        if !self.options.delays {
            return self.obey(command);
        }
        let delay = Duration::from_millis(self.chance.dice.u64(..LONGEST_DELAY));
        self.chance.pressed = Some((self.now + delay, command));
        Some(())
    }

    fn obey(&mut self, command: Command) -> Option<()> {
        let before = self.screen();
        self.run(command)?;
        if self.screen() != before
            && matches!(self.screen(), Screen::Map | Screen::Level)
            && let Some(popup) = self.roll(SCREENS_PER_POPUP)
        {
            self.open(popup);
        }
        Some(())
    }

    /// May have a pop-up follow the swap that was just made.
    pub fn tempt_fate(&mut self) {
        self.chance.due = self.roll(SWAPS_PER_POPUP);
    }

    fn roll(&mut self, one_in: u32) -> Option<Screen> {
        let dice = &mut self.chance.dice;
        (self.options.popups && dice.u32(..one_in) == 0).then(|| if dice.bool() { Screen::Offer } else { Screen::Ad })
    }

    /// Moves the clock on, with whatever falls due on the way.
    pub fn live(&mut self, time: Duration) {
        let until = self.now.saturating_add(time);
        if let Some((at, command)) = self.chance.pressed.take_if(|(at, _)| *at <= until) {
            self.pass(at.saturating_sub(self.now));
            self.obey(command);
        }
        let rests_at = self.play.rests_at;
        if let Some(popup) = self.chance.due.take_if(|_| rests_at <= until) {
            self.pass(rests_at.saturating_sub(self.now));
            if self.screen() == Screen::Level {
                self.open(popup);
            }
        }
        self.pass(until - self.now);
    }
}
