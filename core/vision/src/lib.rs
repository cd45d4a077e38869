//! Pixels in, facts out. This crate does no I/O.
//!
//! Every coordinate is in frame pixels from the top left, whatever the frame's row order.

pub mod board;
mod cpu;
mod error;
pub mod frame;
pub mod geometry;
pub mod identity;
mod layers;
pub mod marks;
mod net;
pub mod overlay;
pub mod screen;
pub mod shrink;
pub mod solver;
pub mod template;
pub mod text;
pub mod threads;

pub use board::{Board, BoardReader, Cell, Content, Hints, Lattice, Place, read_board};
pub use error::{Error, Result};
pub use frame::{Frame, Image, PixelFormat, RowOrder};
pub use geometry::{Point, Rect};
pub use marks::{Element, Mark, MarkFinder, Marks};
pub use screen::{Fingerprint, ScreenWatcher, same_screen};
pub use solver::{Goal, Rules, Solver, Swap};
pub use template::{FindOptions, Hit, Matcher, NearMiss, Template, TemplateSet};
