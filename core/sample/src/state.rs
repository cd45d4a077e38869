//! All that the game remembers.

use std::iter::successors;
use std::time::Duration;

use crate::art::Theme;
use crate::chance::Chance;
use crate::layout::Layout;
use crate::level::Level;
use crate::meadow::Meadow;
use crate::pages::Page;
use crate::play::Play;
use crate::scroll::Scroll;
use crate::{Counts, Options, Screen, Style};

/// A dialog slides in for this long, and takes no input until it has.
pub const SLIDE_TIME: Duration = Duration::from_millis(160);
/// Far apart, so that no level of one seed is a level of a near seed.
const SEEDS_PER_LEVEL: u64 = 1_000_003;
/// A multiple of the number of board shapes, so that a retry keeps its shape and deals new pieces.
const SEEDS_PER_RETRY: u64 = 7_000;

/// What deleting the save takes away.
#[derive(Debug, Clone)]
pub struct Save {
    /// The highest level cleared.
    pub cleared: u32,
    pub gems: u32,
    pub coins: u32,
    pub hammers: u32,
    pub name: String,
    pub sound: bool,
    pub music: bool,
}

impl Default for Save {
    fn default() -> Self {
        Self { cleared: 0, gems: 120, coins: 500, hammers: 3, name: String::new(), sound: true, music: true }
    }
}

#[derive(Debug)]
pub struct State {
    pub options: Options,
    pub style: Style,
    pub now: Duration,
    /// The open screens, with the one in front last. Never empty.
    pub stack: Vec<Screen>,
    /// When the one in front came there.
    pub shown_at: Duration,
    pub save: Save,
    /// The level being played, or last played.
    pub play: Play,
    pub level: u32,
    pub retries: u32,
    pub scroll: Scroll,
    pub meadow: Meadow,
    /// The ware, item or character that the dialog in front is about.
    pub subject: usize,
    /// How many of a character's lines have been dismissed.
    pub line: usize,
    /// What is in the text field, while it has the focus.
    pub draft: Option<String>,
    pub chance: Chance,
    pub counts: Counts,
    pub visited: Vec<Screen>,
    pub talks: Vec<u32>,
    pub cleared: Vec<u32>,
}

impl State {
    pub fn new(options: Options) -> Self {
        let style = options.style.unwrap_or(Style::of_seed(options.seed));
        let mut stack: Vec<Screen> = successors(Some(options.start), |screen| screen.parent()).collect();
        stack.reverse();
        let mut play = deal(&options, style, 1, 0, Duration::ZERO);
        match options.start {
            Screen::Tutorial => play.teach(),
            Screen::Lost => play.level.progress.moves_left = 0,
            Screen::Won => play.level.progress.goals.iter_mut().for_each(|goal| goal.remaining = 0),
            _ => {}
        }
        let cleared = u32::from(options.start == Screen::Won);
        Self {
            options,
            style,
            now: Duration::ZERO,
            stack,
            shown_at: Duration::ZERO,
            save: Save { cleared, ..Save::default() },
            play,
            level: 1,
            retries: 0,
            scroll: Scroll::default(),
            meadow: Meadow::new(&options),
            subject: 0,
            line: 0,
            draft: None,
            chance: Chance::new(options.seed),
            counts: Counts::default(),
            visited: vec![options.start],
            talks: Vec::new(),
            cleared: Vec::new(),
        }
    }

    pub fn screen(&self) -> Screen {
        *self.stack.last().expect("the first screen never closes")
    }

    /// The page in front, or the one behind the dialog in front.
    pub fn page(&self) -> Screen {
        *self.stack.iter().rfind(|screen| !screen.is_dialog()).expect("the first screen is a page")
    }

    pub fn open(&mut self, screen: Screen) {
        self.stack.push(screen);
        self.show();
    }

    pub fn close(&mut self) {
        self.stack.pop();
        self.show();
        // A level may have ended while it was covered.
        self.pass(Duration::ZERO);
    }

    /// Closes everything, and opens these over the title.
    pub fn go(&mut self, screens: &[Screen]) {
        self.stack = [&[Screen::Title], screens].concat();
        self.show();
    }

    fn show(&mut self) {
        (self.shown_at, self.draft) = (self.now, None);
        if !self.visited.contains(&self.screen()) {
            self.visited.push(self.screen());
        }
    }

    pub fn start_level(&mut self, level: u32, retries: u32) {
        (self.level, self.retries) = (level, retries);
        self.play = deal(&self.options, self.style, level, retries, self.now);
        let taught = self.save.cleared > 0 || retries > 0;
        if !taught {
            self.play.teach();
        }
        self.go(&[Screen::Map, if taught { Screen::Level } else { Screen::Tutorial }]);
    }

    pub fn resize(&mut self, options: Options) {
        self.play.layout = lay_out(&options, self.style, &self.play.level);
        self.options = options;
        self.scroll.pull(0.0, 0.0, Page::of(self, Screen::Items).scroll_end, self.now);
    }

    /// When the dialog in front has slid in, or did. One that the game starts on is there at once.
    pub fn slid_at(&self) -> Duration {
        let slides = self.screen().is_dialog() && !self.shown_at.is_zero();
        if slides { self.shown_at.saturating_add(SLIDE_TIME) } else { self.shown_at }
    }

    /// When everything comes to rest, or did.
    pub fn rests_at(&self) -> Duration {
        self.play.rests_at.max(self.scroll.rests_at()).max(self.slid_at())
    }
}

fn deal(options: &Options, style: Style, level: u32, retries: u32, now: Duration) -> Play {
    let offset = u64::from(level - 1) * SEEDS_PER_LEVEL + u64::from(retries) * SEEDS_PER_RETRY;
    let level = Level::new(options.seed.wrapping_add(offset), options.move_limit);
    let layout = lay_out(options, style, &level);
    Play::new(level, layout, options.taps_only, now)
}

fn lay_out(options: &Options, style: Style, level: &Level) -> Layout {
    Layout::new(options.width, options.height, level, Theme::of(style).aspect, options.start != Screen::Board)
}
