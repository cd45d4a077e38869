//! `tapsight pack`.

use std::path::PathBuf;

use serde_json::json;
use tapsight::{Error, Result};

use crate::output::{print, print_as, print_json};
use crate::pack_test;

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
    /// Run a pack's kept frames again, and show what is seen otherwise
    #[command(after_help = "Exit status: 0 passed, 1 failed, 2 bad input or no cases, 3 could not run.")]
    Test(pack_test::TestArgs),
    /// Keep screenshots as cases, with what the pack sees in them now
    Keep(pack_test::KeepArgs),
}

pub fn run(command: &Command) -> Result<bool> {
    match command {
        Command::Test(args) => pack_test::test(args),
        Command::Keep(args) => pack_test::keep(args),
        Command::New { folder } => {
            tapsight::new_pack(folder)?;
            print(format_args!("Wrote a pack. Start with {}.", folder.join("pack.yaml").display())).map(|()| true)
        }
        Command::Edit(args) => crate::pack_edit::run(args),
        Command::Check { pack: path, json } => match tapsight::load_pack(path) {
            Ok(pack) if *json => print_json(&json!({"problems": [], "cut": 0, "pack": pack})).map(|()| true),
            Ok(pack) => print(format_args!("No problems: {pack}")).map(|()| true),
            Err(Error::Pack { problems, .. }) if path.exists() => print_as(*json, &problems, &problems).map(|()| false),
            Err(error) => Err(error),
        },
    }
}
