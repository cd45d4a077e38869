//! Record a person or take an agent's run, make a script of it, and replay that anywhere.
//!
//! ```no_run
//! use std::collections::BTreeMap;
//! use std::ops::ControlFlow;
//! use tapsight::replay::Script;
//! use tapsight::{Player, Setup};
//!
//! let variables = BTreeMap::from([("password".into(), "correct horse".into())]);
//! let setup = Setup::default().reading_text().replaying(Script::load("log-in.yaml")?, &variables)?;
//! let mut player = Player { setup, ..Player::default() };
//! let summary = player.run(&mut *tapsight::connect("adb")?, |_| ControlFlow::Continue(()))?;
//! println!("{summary}: {:?}", summary.replay);
//! # Ok::<(), tapsight::Error>(())
//! ```

#[cfg(feature = "editor")]
mod make;
#[cfg(feature = "editor")]
mod outline;
mod recording;
mod scribe;
mod script;
#[cfg(feature = "editor")]
mod studio;
#[cfg(feature = "editor")]
mod update;

#[cfg(feature = "editor")]
pub use make::{Made, MakeOptions, make_script};
pub use recording::{Recording, record};
pub use script::Script;
pub use tapsight_protocol::Input;
#[cfg(feature = "editor")]
pub use update::update_script;
