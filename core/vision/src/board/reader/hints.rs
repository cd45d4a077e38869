//! What the caller knows about a game.

use super::reading::MIN_SIDE;
use super::search::MAX_SIDE;
use crate::{Error, Image, Rect, Result};

/// The sizes that may be hinted: from the least that is taken for a board, to the most that leaves room for a ring.
const SIDES: std::ops::RangeInclusive<usize> = MIN_SIDE..=MAX_SIDE - 2;
/// Games have a dozen kinds at most, and each may be shown in several states.
const MAX_EXAMPLES: usize = 128;

/// What the caller knows about a game. Each part is optional.
#[derive(Debug, Clone, Default)]
pub struct Hints {
    /// The part of the frame that holds the board. Nothing outside it is looked at.
    pub region: Option<Rect>,
    /// The board's rows and columns. Where no such board is found, a `region` is divided evenly into them.
    pub size: Option<(usize, usize)>,
    /// A name and a picture for each kind of piece: a cell cut from a screenshot, or a sprite with alpha. A name may
    /// come several times. Kinds are numbered in the order in which their names first come.
    pub examples: Vec<(String, Image)>,
}

impl Hints {
    pub(super) fn check(&self) -> Result<()> {
        let bad = |cause: String| Err(Error::BadInput(cause));
        if let Some(region) = self.region.filter(|region| region.is_empty()) {
            return bad(format!("the hinted region {region} is empty"));
        }
        if let Some((rows, cols)) = self.size.filter(|(rows, cols)| !SIDES.contains(rows) || !SIDES.contains(cols)) {
            let (least, most) = (SIDES.start(), SIDES.end());
            return bad(format!(
                "the hinted size is {rows} rows by {cols} columns, and each must be {least} to {most}"
            ));
        }
        if self.examples.len() > MAX_EXAMPLES {
            return bad(format!("{} example pieces are over the limit of {MAX_EXAMPLES}", self.examples.len()));
        }
        Ok(())
    }
}
