//! Hosting the agent: perception for it, a session around it, and the loop that drives a session on a device.

mod cast;
mod churn;
#[cfg(feature = "sample")]
mod demo;
pub(crate) mod drawing;
pub(crate) mod light;
pub(crate) mod parts;
mod perceiver;
pub(crate) mod player;
mod scenes;
mod session;
pub(crate) mod veil;
mod worker;

#[cfg(feature = "sample")]
pub use demo::demo_setup;
pub use drawing::{draw_step, for_model as draw_for_model};
#[cfg(feature = "models")]
pub use parts::default_text;
pub use perceiver::Supplied;
pub use player::{Chooser, Player};
pub use session::{Session, Setup};
pub use worker::{Input, Poll, Stroke, Worker, shutdown};
