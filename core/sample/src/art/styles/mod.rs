//! The sets of art. Each draws six kinds of piece, in a square from -1 to 1.

mod faces;
mod flat;
mod gems;
mod pixel;
mod sweets;

use super::pen::{Ink, Pen};
use crate::Style;

#[derive(Debug)]
pub struct Theme {
    /// Draws a piece of a kind.
    pub(super) piece: fn(&mut Pen, usize),
    /// Draws what stands before the sky, on a screen whose top is this far above the origin.
    pub(super) scenery: fn(&mut Pen, f32),
    /// From the top down.
    pub(super) sky: [Ink; 3],
    /// The edge of the board and the cards.
    pub(super) rim: Ink,
    /// What shows between cells.
    pub(super) tray: Ink,
    /// Chequered.
    pub(super) cells: [Ink; 2],
    pub(super) card: Ink,
    pub(super) text: Ink,
    pub(super) accent: Ink,
    pub(super) wood: Ink,
    /// How round corners are, and half the gap between cells, as parts of a cell.
    pub(super) round: f32,
    pub(super) gap: f32,
    /// A cell's height over its width: at least 1.
    pub aspect: f32,
}

impl Theme {
    pub fn of(style: Style) -> &'static Self {
        match style {
            Style::Sweets => &sweets::THEME,
            Style::Gems => &gems::THEME,
            Style::Flat => &flat::THEME,
            Style::Pixel => &pixel::THEME,
            Style::Faces => &faces::THEME,
        }
    }
}
