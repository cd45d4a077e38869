//! What a caller may say about a search.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::DEFAULT_THRESHOLD;
use crate::{Error, Frame, Rect, Result};

/// No two devices differ by more, and a wider range would only cost time.
pub const SCALE_LIMITS: RangeInclusive<f32> = 0.1..=10.0;

/// The sizes to search, as multiples of the template's. A hit may lie 2.5% outside them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scales {
    /// The least.
    pub min: f32,
    /// The greatest.
    pub max: f32,
}

impl Default for Scales {
    fn default() -> Self {
        Self { min: 0.5, max: 2.0 }
    }
}

impl From<f32> for Scales {
    fn from(scale: f32) -> Self {
        Self { min: scale, max: scale }
    }
}

impl From<RangeInclusive<f32>> for Scales {
    fn from(range: RangeInclusive<f32>) -> Self {
        Self { min: *range.start(), max: *range.end() }
    }
}

impl FromStr for Scales {
    type Err = Error;

    /// Reads `1.5` or `0.8..1.25`.
    fn from_str(text: &str) -> Result<Self> {
        let (min, max) = text.split_once("..").unwrap_or((text, text));
        match (min.parse(), max.parse()) {
            (Ok(min), Ok(max)) => Ok(Self { min, max }),
            _ => Err(Error::BadInput(format!("a scale is a number or MIN..MAX, not {text:?}"))),
        }
    }
}

/// How to search. The defaults suit every template.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FindOptions {
    /// The sizes to search: 0.5 to 2. A known scale is several times faster.
    pub scale: Scales,
    /// Search only here. What lies outside the frame is cut off.
    pub region: Option<Rect>,
    /// The least score of a hit: [`DEFAULT_THRESHOLD`].
    pub threshold: f32,
    /// Go by the pattern of light and dark alone, so that greyed, dimmed and tinted twins are hits too.
    pub ignore_color: bool,
}

impl Default for FindOptions {
    fn default() -> Self {
        Self { scale: Scales::default(), region: None, threshold: DEFAULT_THRESHOLD, ignore_color: false }
    }
}

impl FindOptions {
    /// The defaults, at a known scale or range of scales.
    pub fn at_scale(scale: impl Into<Scales>) -> Self {
        Self { scale: scale.into(), ..Self::default() }
    }

    /// Refuses options that make no sense for any frame.
    pub(super) fn check(&self) -> Result<()> {
        let Scales { min, max } = self.scale;
        let cause = if let Some(scale) = [min, max].into_iter().find(|scale| !SCALE_LIMITS.contains(scale)) {
            format!("the scale {scale} is not between {} and {}", SCALE_LIMITS.start(), SCALE_LIMITS.end())
        } else if min > max {
            format!("the scales run from {min} down to {max}: give the least first")
        } else if !(self.threshold > 0.0 && self.threshold <= 1.0) {
            format!("the threshold {} is not above 0 and at most 1", self.threshold)
        } else if let Some(region) = self.region.filter(|region| region.is_empty()) {
            format!("the region {region} is empty")
        } else {
            return Ok(());
        };
        Err(Error::BadInput(cause))
    }

    /// The part of `frame` to search.
    pub(super) fn area(&self, frame: &Frame<'_>) -> Result<Rect> {
        self.check()?;
        let region = self.region.unwrap_or(frame.bounds());
        region.intersect(frame.bounds()).ok_or_else(|| {
            Error::BadInput(format!("the region {region} lies outside the {}x{} frame", frame.width(), frame.height()))
        })
    }
}
