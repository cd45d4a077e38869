//! How every subcommand reports: results on stdout, notes on stderr, and an overlay in a file.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;
use tapsight::{Error, Image, Result, files};

/// The options of each subcommand that looks at a picture.
#[derive(clap::Args)]
pub struct Output {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Save the picture with the result drawn on it
    #[arg(long, value_name = "OUT.png")]
    overlay: Option<PathBuf>,
}

impl Output {
    /// Prints a result as JSON or as text, and saves its overlay if one was asked for.
    pub fn report(&self, json: &impl Serialize, text: impl Display, overlay: impl FnOnce() -> Image) -> Result<()> {
        if let Some(path) = &self.overlay {
            files::save_png(&overlay().frame(), path)?;
        }
        print_as(self.json, json, text)
    }
}

/// Prints a result as JSON where that was asked for, and otherwise as text.
pub fn print_as(is_json: bool, json: &impl Serialize, text: impl Display) -> Result<()> {
    if is_json { print_json(json) } else { print(text) }
}

/// Prints a value as one line of JSON.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string(value).expect("results are plain data"))
}

/// Prints a line of results. A reader that has seen enough, such as `head`, is no error.
pub fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Write { path: "standard output".into(), cause: error.to_string() })
        }
        _ => Ok(()),
    }
}

/// Prints a line that is not a result. Unlike `eprintln!`, it does not panic when stderr is closed.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
