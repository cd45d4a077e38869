//! Match-3 boards: what one is, and how to read one from pixels.

mod cell;
mod letters;
mod model;
mod reader;

pub use cell::{Cell, Content, Kind, SURE};
pub use model::{Board, Lattice, MAX_SIDE, Place};
pub use reader::{BoardReader, Correction, Hints, Placement, TaughtBoard, correct_board, read_board};
