//! Decisions, with no I/O.
//!
//! To its host an [`Agent`] is a state machine: poll it, do what it asks, and reply. It never sees a pixel or a clock
//! of its own, so the same replies at the same times give the same run.

mod act;
mod ask;
// Its types are for the crates of tapsight itself, and may change with any release.
#[doc(hidden)]
pub mod behaviour;
mod board;
mod choose;
mod conditions;
#[allow(missing_docs)]
mod context;
mod crosshair;
pub mod guards;
#[allow(missing_docs)]
mod health;
mod history;
#[allow(missing_docs)]
mod link;
mod machine;
pub mod map;
mod mission;
mod observation;
#[allow(missing_docs)]
mod observe;
mod options;
mod prompt;
// Its types are for `tapsight::replay`.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod replay;
mod sources;
#[allow(missing_docs)]
mod stall;
#[allow(missing_docs)]
mod turn;
mod words;
mod workflow;

pub use ask::{choice_question, find_object, object_schema, parse_choice};
pub use board::{DIM, cell_box};
pub use machine::{Agent, Drawing, Notice, Reply, Request};
pub use observation::{Light, Look, Motion, Observation, Scene};
pub use options::{ChooserKind, PlayOptions, Task, When};
