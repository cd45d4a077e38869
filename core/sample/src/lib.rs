//! The sample game: a seeded match-3, drawn in code, on a virtual clock.
//!
//! A player gets it as a [`Device`](tapsight_protocol::Device), and sees pixels alone. Tests may also
//! ask for its [`Truth`].
//!
//! ```
//! use tapsight_protocol::{Action, Device};
//! use tapsight_sample::SampleGame;
//!
//! let mut game = SampleGame::new("sample:7@640x480".parse()?)?;
//! assert_eq!(game.capture()?.width(), 640);
//! let swap = game.truth().board.swaps()[0];
//! game.perform(&Action::Drag { from: swap.start, to: swap.end })?;
//! assert_eq!(game.truth().accepted_swaps, 1);
//! # Ok::<(), tapsight_protocol::DeviceError>(())
//! ```

mod art;
mod game;
mod layout;
mod level;
mod options;
mod play;
mod scene;
mod truth;

pub use game::SampleGame;
pub use options::{Options, Style};
pub use truth::Truth;
