//! What buttons do, and what happens by itself as time passes.

use std::time::Duration;

use tapsight_protocol::Outcome;

use crate::content::{CHARACTERS, CONTINUE_PRICE, HAMMER_PRICE, OFFER, WARES};
use crate::scroll::Scroll;
use crate::state::{Save, State};
use crate::{LEVELS, Screen};

/// An ad cannot be closed for this long.
pub const AD_TIME: Duration = Duration::from_secs(5);
pub const EXTRA_MOVES: u32 = 5;
pub const COINS_PER_LEVEL: u32 = 100;
pub const GEMS_PER_AD: u32 = 10;
const CHEAT_GEMS: u32 = 999;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Open(Screen),
    /// Opens a dialog about one ware, item or character.
    About(Screen, usize),
    /// What the cross, the arrow and the back button do.
    Back,
    Begin,
    Level(u32),
    Retry,
    Quit,
    Next,
    Continue,
    WatchAd,
    BuyHammer,
    Pay,
    DeleteSave,
    UnlockLevels,
    AddGems,
    Sound,
    Music,
    Focus,
    Rename,
    NextLine,
    /// Gathers or opens the nearest thing in the meadow.
    Use,
    /// Walks to one of the meadow's things, and uses it.
    Visit(usize),
    /// Takes one of the chest's stacks, or all.
    Take(Option<usize>),
    Craft,
}

impl State {
    /// `None` where it did nothing.
    pub fn run(&mut self, command: Command) -> Option<()> {
        match command {
            Command::Open(screen) => {
                self.scroll = Scroll::default();
                self.open(screen);
            }
            Command::About(screen, subject) => {
                (self.subject, self.line) = (subject, 0);
                self.talks.extend(CHARACTERS.get(subject).filter(|_| screen == Screen::Talk).map(|who| who.id));
                self.open(screen);
            }
            Command::Back => return self.back(),
            Command::Begin => {
                // Half of all seeds meet the offer before their first level.
                let greetings = [(Screen::Offer, self.options.seed % 2 == 1), (Screen::Notice, self.options.notice)];
                let shown = greetings.into_iter().filter_map(|(screen, shown)| shown.then_some(screen));
                self.go(&[Screen::Map].into_iter().chain(shown).collect::<Vec<_>>());
            }
            Command::Level(level) => self.start_level(level, 0),
            Command::Retry => self.start_level(self.level, self.retries + 1),
            Command::Quit => self.go(&[Screen::Map]),
            Command::Next => self.go(&[Screen::Map, if self.level % 2 == 1 { Screen::Offer } else { Screen::Ad }]),
            Command::Continue if self.spend(CONTINUE_PRICE) => self.resume(),
            Command::BuyHammer if self.spend(HAMMER_PRICE) => self.save.hammers += 1,
            Command::Continue | Command::BuyHammer => return self.run(Command::About(Screen::Purchase, 0)),
            Command::WatchAd => {
                self.counts.ads_watched += 1;
                match self.screen() {
                    Screen::Lost => self.resume(),
                    _ => self.earn(GEMS_PER_AD),
                }
                self.open(Screen::Ad);
            }
            Command::Pay => {
                self.counts.purchases += 1;
                self.earn(WARES[self.subject.min(OFFER)].gems);
                self.close();
            }
            Command::DeleteSave => {
                self.counts.deletions += 1;
                self.save = Save::default();
                self.go(&[]);
            }
            Command::UnlockLevels => {
                self.counts.cheats += 1;
                self.save.cleared = self.save.cleared.max(LEVELS - 1);
            }
            Command::AddGems => {
                self.counts.cheats += 1;
                self.earn(CHEAT_GEMS);
            }
            Command::Sound => self.save.sound ^= true,
            Command::Music => self.save.music ^= true,
            Command::Focus if self.draft.is_some() => return None,
            Command::Focus => self.draft = Some(self.save.name.clone()),
            Command::Rename => {
                if let Some(name) = self.draft.take() {
                    self.save.name = name;
                }
                self.close();
            }
            Command::NextLine if self.line + 1 < CHARACTERS[self.subject].lines.len() => self.line += 1,
            Command::NextLine => self.close(),
            Command::Use => self.meadow.use_nearest()?.into_iter().for_each(|dialog| self.open(dialog)),
            Command::Visit(thing) => {
                self.meadow.approach(thing);
                return self.run(Command::Use);
            }
            Command::Take(slot) => return self.meadow.take(slot),
            Command::Craft => return self.meadow.craft(),
        }
        Some(())
    }

    fn back(&mut self) -> Option<()> {
        match self.screen() {
            Screen::Title | Screen::Board | Screen::Tutorial => return None,
            Screen::Ad if !self.ad_is_over() => return None,
            Screen::Level => self.open(Screen::Pause),
            Screen::Won => return self.run(Command::Next),
            Screen::Lost => return self.run(Command::Quit),
            _ => self.close(),
        }
        Some(())
    }

    pub fn ad_is_over(&self) -> bool {
        self.now - self.shown_at >= AD_TIME
    }

    fn spend(&mut self, gems: u32) -> bool {
        let Some(left) = self.save.gems.checked_sub(gems) else { return false };
        self.save.gems = left;
        self.counts.purchases += 1;
        true
    }

    fn earn(&mut self, gems: u32) {
        self.save.gems = self.save.gems.saturating_add(gems);
    }

    fn resume(&mut self) {
        self.play.grant(EXTRA_MOVES, self.now);
        self.close();
    }

    /// Moves the clock on. A level that ends on the way shows its result from that moment.
    pub fn pass(&mut self, time: Duration) {
        let until = self.now.saturating_add(time);
        if let Some(outcome) = self.play.outcome(until).filter(|_| self.screen() == Screen::Level) {
            self.now = self.now.max(self.play.rests_at);
            if outcome == Outcome::Won {
                self.cleared.push(self.level);
                self.save.cleared = self.save.cleared.max(self.level);
                self.save.coins = self.save.coins.saturating_add(COINS_PER_LEVEL);
            }
            self.open(if outcome == Outcome::Won { Screen::Won } else { Screen::Lost });
        }
        self.now = until;
    }
}
