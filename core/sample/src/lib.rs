//! The sample game: a seeded match-3 with a mobile game's menus, drawn in code, on a virtual clock.
//!
//! A player gets it as a [`Device`](tapsight_protocol::Device), and sees pixels alone. Tests may also
//! ask for its [`Truth`].
//!
//! ```
//! use tapsight_protocol::{Action, Device};
//! use tapsight_sample::{SampleGame, Screen};
//!
//! let mut game = SampleGame::new("sample:8@640x480,lang=ja".parse()?)?;
//! assert_eq!(game.capture()?.width(), 640);
//! let at = game.truth().element("play").expect("the title has it").rect.center();
//! game.perform(&Action::Tap { at })?;
//! assert_eq!(game.truth().screen, Screen::Map);
//! # Ok::<(), tapsight_protocol::DeviceError>(())
//! ```

mod art;
mod chance;
mod content;
mod flow;
mod game;
mod input;
mod layout;
mod level;
mod meadow;
mod names;
mod options;
mod pages;
mod play;
mod scene;
mod scroll;
mod state;
mod truth;

pub use game::SampleGame;
pub use names::{Button, Fault, Language, Screen, Stuff, Style};
pub use options::{LEVELS, Options};
pub use truth::{Counts, MeadowTruth, Truth};
