//! What the caller knows about a game.

use super::reading::MIN_SIDE;
use super::search::MAX_SIDE;
use super::taught::TaughtBoard;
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
    /// Boards that a person has corrected. They overrule `examples`, and their kinds are numbered after those.
    pub taught: Vec<TaughtBoard>,
}

impl Hints {
    /// These hints, with each part that they lack taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            region: self.region.or(other.region),
            size: self.size.or(other.size),
            examples: if self.examples.is_empty() { other.examples } else { self.examples },
            taught: if self.taught.is_empty() { other.taught } else { self.taught },
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let bad = |cause: String| Err(Error::BadInput(cause));
        if let Some(region) = self.region.filter(|region| region.is_empty()) {
            return bad(format!("the hinted region {region} is empty"));
        }
        self.size.map_or(Ok(()), |(rows, cols)| check_size("the hinted size", rows, cols))?;
        if self.taught.len() > TaughtBoard::MOST {
            return bad(format!("{} taught boards are over the limit of {}", self.taught.len(), TaughtBoard::MOST));
        }
        if self.examples.len() > MAX_EXAMPLES {
            return bad(format!("{} example pieces are over the limit of {MAX_EXAMPLES}", self.examples.len()));
        }
        Ok(())
    }
}

pub(super) fn check_size(what: &str, rows: usize, cols: usize) -> Result<()> {
    if SIDES.contains(&rows) && SIDES.contains(&cols) {
        return Ok(());
    }
    let (least, most) = (SIDES.start(), SIDES.end());
    Err(Error::BadInput(format!("{what} is {rows} rows by {cols} columns, and each must be {least} to {most}")))
}
