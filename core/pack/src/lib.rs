//! What tapsight knows about one game: a folder of data, checked once, and what it makes of a frame.

mod eyes;
mod format;
mod judge;
mod pack;
mod problem;
mod read;
#[cfg(test)]
mod schemas;
mod sight;
pub mod words;

pub use eyes::{Eyes, Seen};
pub use format::*;
pub use judge::Facts;
pub use pack::{BUILT_IN_GUARDS, Pack, Picture};
pub use problem::{Problem, Problems};
pub use read::{
    Decode, Files, MAX_TEMPLATE_PIXELS, PICTURE_ENDINGS, VERSION, decode_text, lines_of, plain_key, read_document,
};
pub use sight::{Found, GoalCount, Sight};
