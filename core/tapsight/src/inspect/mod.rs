//! Showing a run elsewhere than in its folder: as one file, in a notebook, as an animation, or live.

mod animation;
pub(crate) mod loopback;
mod single;
mod watch;

use std::ops::RangeInclusive;

pub use animation::save_gif;
pub use single::{notebook_html, save_single_file};
pub use watch::Watch;

use crate::shrink::Shrinker;
use crate::{Frame, Image};

/// Step numbers that take in any run.
pub const ALL_STEPS: RangeInclusive<usize> = 1..=usize::MAX;

fn scaled(frame: &Frame<'_>, scale: f32) -> Image {
    let [width, height] = [frame.width(), frame.height()].map(|side| ((side as f32 * scale).round() as usize).max(1));
    Shrinker::new().shrink(frame, width, height).to_image()
}
