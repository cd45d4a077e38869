//! `tapsight board`.

use std::path::PathBuf;

use tapsight::{Result, files, read_board};

use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// A screenshot: PNG, JPEG, WebP or BMP
    image: PathBuf,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<bool> {
    let image = files::load(&args.image)?;
    let board = read_board(&image.frame());
    let text = board.as_ref().map_or("no board".into(), ToString::to_string);
    args.output.report(&board, text, || image.clone())?;
    Ok(board.is_some())
}
