//! Test and play games from their pixels.
//!
//! This is the crate to depend on. It re-exports perception, and adds what touches the outside: files and devices.

#[cfg(feature = "audit")]
pub mod audit;
mod board_check;
mod board_report;
#[cfg(feature = "inspect")]
pub mod cases;
#[cfg(feature = "study")]
pub mod compare;
#[cfg(feature = "devices")]
mod connect;
#[cfg(all(feature = "models", feature = "study"))]
pub mod doctor;
#[cfg(feature = "editor")]
pub mod editor;
mod error;
#[cfg(feature = "study")]
mod export;
pub mod files;
#[cfg(feature = "devices")]
mod game;
pub mod identity;
#[cfg(feature = "inspect")]
pub mod inspect;
#[cfg(feature = "study")]
pub mod learn;
#[cfg(feature = "map")]
pub mod map;
mod packs;
mod play;
pub mod replay;
#[cfg(feature = "inspect")]
mod rewrite;
#[cfg(feature = "script")]
pub mod script;
#[cfg(feature = "study")]
mod server;
#[cfg(feature = "suite")]
pub mod suite;
#[cfg(feature = "inspect")]
pub mod teach;
mod template_files;

pub use board_check::{Disagreement, check_board};
pub use board_report::BoardReport;
#[cfg(feature = "devices")]
pub use connect::{connect, connect_with, read_capabilities};
pub use error::{Error, Fault, Result};
#[cfg(feature = "study")]
pub use export::Collector;
#[cfg(feature = "devices")]
pub use game::{Failure, Found, Game, Miss, Target, Wanted};
pub use packs::{load_pack, new_pack, pack_from_files, pack_from_zip};
#[cfg(feature = "models")]
pub use play::default_text;
#[cfg(feature = "sample")]
pub use play::demo_setup;
pub use play::{
    Chooser, Input, Player, Poll, Session, Setup, Stroke, Supplied, Worker, draw_for_model, draw_step, shutdown,
};
// It is for fuzzing.
#[cfg(feature = "editor")]
#[doc(hidden)]
pub use rewrite::change as change_yaml;
pub use tapsight_agent as agent;
#[cfg(feature = "devices")]
pub use tapsight_devices as devices;
#[cfg(feature = "llm")]
pub use tapsight_llm as llm;
#[cfg(feature = "models")]
pub use tapsight_models as models;
#[cfg(feature = "models")]
pub use tapsight_models::{TextOptions, TextReader};
pub use tapsight_pack as pack;
pub use tapsight_protocol::*;
pub use tapsight_runs as runs;
#[cfg(feature = "sample")]
pub use tapsight_sample as sample;
pub use tapsight_vision::Error as VisionError;
pub use tapsight_vision::*;
pub use template_files::{load_template, load_templates};
