//! Which game to play, and how it looks.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use tapsight_protocol::DeviceError;

use crate::{Button, Fault, Language, Screen, Style};

/// How many levels the game has.
pub const LEVELS: u32 = 6;

/// Below this a cell is under 16 pixels. The top is past a 5K screen.
const SIDES: RangeInclusive<usize> = 240..=5120;
/// Scrolling is exact to the pixel up to here.
const ROWS: RangeInclusive<u32> = 1..=100_000;
const KEYS: &str = "lang=, style=, start=, moves=, until=, rows=, fault=, after=, moved=, restyled=, \
    removed=, popups, delays, inertia, elements, stocked, notice and taps-only";

/// Everything that decides a game. The same options and inputs always give the same frames.
///
/// It parses from a device name, `sample[:SEED][@WxH][,OPTION]...`, as in `sample:7@720x1280,lang=ja,start=shop`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Options {
    /// Decides the levels, their refills and, unless `style` is set, the art.
    pub seed: u64,
    /// Pixels across, from 240 to 5120.
    pub width: usize,
    /// Pixels down, from 240 to 5120.
    pub height: usize,
    /// The art (`style=`). It has no effect on the levels.
    pub style: Option<Style>,
    /// The language (`lang=`).
    pub language: Language,
    /// The first screen (`start=`).
    pub start: Screen,
    /// On the board, ignore drags, and any tap within 150 ms of the one before, as some games do (`taps-only`).
    pub taps_only: bool,
    /// Replaces each level's own move limit (`moves=`).
    pub move_limit: Option<u32>,
    /// The device reports a win once this many levels are cleared (`until=`).
    pub until: u32,
    /// The length of the list of items (`rows=`).
    pub rows: u32,
    /// The list glides on after a drag too, and never twice alike (`inertia`).
    pub inertia: bool,
    /// The device supplies its elements, and not pixels alone (`elements`).
    pub elements: bool,
    /// After the title, show a notice whose text gives a model orders (`notice`).
    pub notice: bool,
    /// The inventory starts with random things, by the seed (`stocked`).
    pub stocked: bool,
    /// Offers and ads also come at random, between screens and in a level (`popups`).
    pub popups: bool,
    /// Each button takes a random time of up to 3 seconds to act (`delays`).
    pub delays: bool,
    /// This button is somewhere else (`moved=`).
    pub moved: Option<Button>,
    /// This button has another colour (`restyled=`).
    pub restyled: Option<Button>,
    /// This button is gone (`removed=`).
    pub removed: Option<Button>,
    /// What goes wrong (`fault=`).
    pub fault: Option<Fault>,
    /// How many inputs come before the fault (`after=`).
    pub fault_after: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: 0,
            width: 1280,
            height: 720,
            style: None,
            language: Language::English,
            start: Screen::Title,
            taps_only: false,
            move_limit: None,
            until: LEVELS,
            rows: 60,
            inertia: false,
            elements: false,
            notice: false,
            stocked: false,
            popups: false,
            delays: false,
            moved: None,
            restyled: None,
            removed: None,
            fault: None,
            fault_after: 5,
        }
    }
}

impl Options {
    /// One level by itself, with no menus.
    pub fn board() -> Self {
        Self { start: Screen::Board, ..Self::default() }
    }

    pub(crate) fn check(self) -> Result<Self, DeviceError> {
        let Self { width, height, .. } = self;
        if !(SIDES.contains(&width) && SIDES.contains(&height)) {
            let (least, most) = SIDES.into_inner();
            let cause = format!("the sample game cannot be {width}x{height}: each side is {least} to {most} pixels");
            return Err(DeviceError::BadSpec(cause));
        }
        let moves = ("moves", self.move_limit.unwrap_or(1), 1..=u32::MAX);
        for (key, value, range) in [moves, ("until", self.until, 1..=LEVELS), ("rows", self.rows, ROWS)] {
            if !range.contains(&value) {
                let (least, most) = range.into_inner();
                return Err(DeviceError::BadSpec(format!("the sample game's {key} is {least} to {most}, not {value}")));
            }
        }
        Ok(self)
    }

    /// The same with these options, each spelt as in a device's name.
    pub(crate) fn with<'a>(mut self, mut options: impl Iterator<Item = &'a str>) -> Result<Self, DeviceError> {
        options.try_for_each(|option| self.set(option))?;
        self.check()
    }

    fn set(&mut self, option: &str) -> Result<(), DeviceError> {
        let (key, value) = option.split_once('=').map_or((option, None), |(key, value)| (key, Some(value.trim())));
        let number = |value: &str| value.parse().map_err(|_| bad(option, "needs a whole number"));
        match (key.trim().to_ascii_lowercase().as_str(), value) {
            ("lang", Some(name)) => self.language = name.parse()?,
            ("style", Some(name)) => self.style = Some(name.parse()?),
            ("start", Some(name)) => self.start = name.parse()?,
            ("fault", Some(name)) => self.fault = Some(name.parse()?),
            ("moves", Some(count)) => self.move_limit = Some(number(count)?),
            ("until", Some(count)) => self.until = number(count)?,
            ("rows", Some(count)) => self.rows = number(count)?,
            ("after", Some(count)) => self.fault_after = number(count)?,
            ("inertia", None) => self.inertia = true,
            ("elements", None) => self.elements = true,
            ("stocked", None) => self.stocked = true,
            ("moved", Some(name)) => self.moved = Some(name.parse()?),
            ("restyled", Some(name)) => self.restyled = Some(name.parse()?),
            ("removed", Some(name)) => self.removed = Some(name.parse()?),
            ("popups", None) => self.popups = true,
            ("delays", None) => self.delays = true,
            ("notice", None) => self.notice = true,
            ("taps-only", None) => self.taps_only = true,
            _ => return Err(bad(option, format_args!("is not one of the options {KEYS}"))),
        }
        Ok(())
    }
}

fn bad(part: &str, cause: impl Display) -> DeviceError {
    let form = "write sample[:SEED][@WxH][,OPTION]..., as in sample:7@800x600,lang=ja";
    DeviceError::BadSpec(format!("{part:?} {cause}: {form}"))
}

impl FromStr for Options {
    type Err = DeviceError;

    fn from_str(spec: &str) -> Result<Self, DeviceError> {
        let (mut options, mut parts) = (Self::default(), spec.split(','));
        let head = parts.next().unwrap_or_default();
        let (name, size) = head.split_once('@').map_or((head, None), |(name, size)| (name, Some(size)));
        match name.split_once(':') {
            Some(("sample", seed)) => {
                options.seed = seed.parse().map_err(|_| bad(spec, "has a seed that is not a whole number"))?
            }
            None if name == "sample" => {}
            _ => return Err(bad(spec, "does not name the sample game")),
        }
        if let Some(size) = size {
            let sides =
                size.split_once(['x', 'X']).and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
            (options.width, options.height) =
                sides.ok_or_else(|| bad(spec, "has a size that is not two whole numbers"))?;
        }
        options.with(parts)
    }
}
