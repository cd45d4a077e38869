//! Play that needs only pixels: the functions that scripts call, the sandbox that runs them, and the agents that write
//! them. Like the agent that it is built on, it does no I/O.

mod answer;
mod calls;
mod caption;
mod detect;
mod element;
mod failure;
mod keys;
mod pilot;
mod roam;
mod sandbox;
mod schema;
mod script;
mod small_print;
mod walk;

pub use calls::{Aim, Call, Calls, Given, Vet};
pub use detect::is_icon;
pub use element::ScreenElement;
pub use failure::Failure;
pub use pilot::Limits;
pub use roam::Roam;
pub use sandbox::{MAX_SOURCE_BYTES, syntax_error};
pub use script::{Script, run_pack_script};
