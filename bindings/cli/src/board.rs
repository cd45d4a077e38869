//! `tapsight board`.

use std::path::PathBuf;

use tapsight::solver::{Rules, Solver};
use tapsight::{BoardReport, Result, files};

use crate::game::GameArgs;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// A screenshot: PNG, JPEG, WebP or BMP
    image: PathBuf,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args) -> Result<bool> {
    let image = files::load(&args.image)?;
    args.game.check_region(&image.frame())?;
    let (mut reader, mut solver) = (args.game.reader()?, Solver::new(args.game.rules(Rules::default())));
    let board = reader.read(&image.frame());
    let report = BoardReport { board, swaps: board.map_or(&[], |board| solver.solve(board, &[])) };
    args.output.report(&report, report, || report.overlay(&image.frame()))?;
    Ok(board.is_some())
}
