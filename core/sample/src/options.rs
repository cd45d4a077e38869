//! Which game to play, and how it looks.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use tapsight_protocol::DeviceError;

/// Below this a cell is under 16 pixels. The top is past a 5K screen.
const SIDES: RangeInclusive<usize> = 240..=5120;

/// Everything that decides a game. The same options and inputs always give the same frames.
///
/// It parses from a device name, `sample[:SEED][@WxH]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Options {
    /// Decides the level, its refills and, unless `style` is set, the art.
    pub seed: u64,
    /// Pixels across, from 240 to 5120.
    pub width: usize,
    /// Pixels down, from 240 to 5120.
    pub height: usize,
    /// The art. It has no effect on the level.
    pub style: Option<Style>,
    /// Ignore drags, and any tap within 150 ms of the one before, as some games do.
    pub taps_only: bool,
    /// Replaces the level's own move limit.
    pub move_limit: Option<u32>,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 0, width: 1280, height: 720, style: None, taps_only: false, move_limit: None }
    }
}

impl Options {
    pub(crate) fn check(self) -> Result<Self, DeviceError> {
        let Self { width, height, .. } = self;
        if SIDES.contains(&width) && SIDES.contains(&height) {
            return Ok(self);
        }
        let (least, most) = SIDES.into_inner();
        Err(DeviceError::BadSpec(format!(
            "the sample game cannot be {width}x{height}: each side is {least} to {most} pixels"
        )))
    }
}

impl FromStr for Options {
    type Err = DeviceError;

    fn from_str(spec: &str) -> Result<Self, DeviceError> {
        let bad = |cause: &str| {
            DeviceError::BadSpec(format!("{spec:?} {cause}: write sample[:SEED][@WxH], as in sample:7@800x600"))
        };
        let mut options = Self::default();
        let (name, size) = spec.split_once('@').map_or((spec, None), |(name, size)| (name, Some(size)));
        match name.split_once(':') {
            Some(("sample", seed)) => {
                options.seed = seed.parse().map_err(|_| bad("has a seed that is not a whole number"))?
            }
            None if name == "sample" => {}
            _ => return Err(bad("does not name the sample game")),
        }
        if let Some(size) = size {
            let sides =
                size.split_once(['x', 'X']).and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
            (options.width, options.height) = sides.ok_or_else(|| bad("has a size that is not two whole numbers"))?;
        }
        options.check()
    }
}

/// A set of art. It prints as, and parses from, its name in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Style {
    /// Glossy sweets, in cells that are not square.
    Sweets,
    /// Faceted gems on a dark ground.
    Gems,
    /// Flat tiles with white symbols, on a light ground.
    Flat,
    /// Pixel art before a brick wall, which is a lattice of its own.
    Pixel,
    /// Round faces that share one outline.
    Faces,
}

impl Style {
    /// Every style. Seeds take them in turn.
    pub const ALL: [Self; 5] = [Self::Sweets, Self::Gems, Self::Flat, Self::Pixel, Self::Faces];

    /// Its name.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Sweets => "sweets",
            Self::Gems => "gems",
            Self::Flat => "flat",
            Self::Pixel => "pixel",
            Self::Faces => "faces",
        }
    }

    pub(crate) fn of_seed(seed: u64) -> Self {
        Self::ALL[(seed % Self::ALL.len() as u64) as usize]
    }
}

impl fmt::Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Style {
    type Err = DeviceError;

    fn from_str(name: &str) -> Result<Self, DeviceError> {
        Self::ALL.into_iter().find(|style| style.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known = Self::ALL.map(Self::name).join(", ");
            DeviceError::BadSpec(format!("the sample game has no style {name:?}: it has {known}"))
        })
    }
}
