//! Blind play-tests: a gateway through which a player sees only what is public, rounds of such players, and records
//! that tie a verdict to a build.

mod backend;
mod fingerprint;
mod game;
mod gateway;
mod history;
mod log;
mod mcp;
mod origin;
mod player;
mod process;
mod round;
mod view;

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};

pub use backend::parse_every_way;
pub use game::Game;
pub use mcp::{relay, serve};
pub use player::play;
pub use round::{Checked, Config, Grade, Round, Summary, Verdict, verify};
use tapsight::{Error, VisionError};

/// The tapsight that is running. From a wheel, the process is Python and the code is a module of it.
#[derive(Debug, Clone)]
pub struct Program {
    /// The words that start it again, in any folder and with a bare environment.
    pub command: Vec<OsString>,
    /// The file that holds its code.
    pub code: PathBuf,
}

impl Program {
    /// This process's own executable.
    pub fn native() -> Self {
        let code = std::env::current_exe().unwrap_or_else(|_| "tapsight".into());
        Self { command: vec![code.clone().into()], code }
    }
}

fn bad(cause: impl Display) -> Error {
    VisionError::BadInput(cause.to_string()).into()
}

fn refused(cause: impl Display) -> Error {
    Error::CouldNotRun(cause.to_string())
}

fn unreadable(path: &Path, cause: impl Display) -> Error {
    bad(format_args!("cannot read {}: {cause}", path.display()))
}

fn unwritable(path: &Path, cause: impl Display) -> Error {
    Error::Write { path: path.into(), cause: cause.to_string() }
}

/// One line of at most so many characters.
fn shorten(text: &str, most: usize) -> String {
    let mut letters = text.trim().chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let short: String = letters.by_ref().take(most).collect();
    if letters.next().is_some() { short + "..." } else { short }
}
