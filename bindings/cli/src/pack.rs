//! `tapsight pack`.

use std::path::PathBuf;

use serde_json::json;
use tapsight::{Error, Result};

use crate::output::{print, print_json};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a small pack with comments, to start from
    New {
        /// A folder that is new or empty
        folder: PathBuf,
    },
    /// Teach a game by pointing at it, in a page in your browser
    Edit(Box<crate::pack_edit::Args>),
    /// List every problem in a pack, with its file and line
    #[command(after_help = "Exit status: 0 no problem, 1 problems, 2 bad usage or no such pack.")]
    Check {
        /// A folder or a zip file
        pack: PathBuf,
        /// Print one JSON object: the problems, or else the pack as it was read
        #[arg(long)]
        json: bool,
    },
}

pub fn run(command: &Command) -> Result<bool> {
    match command {
        Command::New { folder } => {
            tapsight::new_pack(folder)?;
            print(format_args!("Wrote a pack. Start with {}.", folder.join("pack.yaml").display())).map(|()| true)
        }
        Command::Edit(args) => crate::pack_edit::run(args),
        Command::Check { pack: path, json } => match tapsight::load_pack(path) {
            Ok(pack) if *json => print_json(&json!({"problems": [], "cut": 0, "pack": pack})).map(|()| true),
            Ok(pack) => print(format_args!("No problems: {pack}")).map(|()| true),
            Err(Error::Pack { problems, .. }) if path.exists() => {
                if *json { print_json(&problems) } else { print(problems) }.map(|()| false)
            }
            Err(error) => Err(error),
        },
    }
}
