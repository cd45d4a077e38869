//! `tapsight diff`.

use std::path::PathBuf;

use tapsight::screen::Diff;
use tapsight::{Result, files};

use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 the same screen, 1 another screen, 2 bad input or usage, 3 could not run.")]
pub struct Args {
    /// The earlier screenshot
    before: PathBuf,
    /// The later screenshot, in whose pixels the regions are given
    after: PathBuf,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<bool> {
    let (before, after) = (files::load(&args.before)?, files::load(&args.after)?);
    let diff = Diff::new(&before.frame(), &after.frame());
    args.output.report(&diff, &diff, || diff.overlay(&after.frame()))?;
    Ok(diff.comparison.same)
}
