//! Mapping a game, and finding the way on that map.
//!
//! A `Sketch` is what one look shows of a screen. The `Atlas` says which of the map's screens that is, and grows the
//! map. A `Walker` takes one way at a time, for both behaviours.

mod atlas;
mod explore;
mod glimpse;
mod goto;
mod naming;
mod route;
mod seek;
mod sketch;
mod walker;
mod ways;

pub use self::explore::{Chart, Explore};
pub use self::goto::GoTo;
