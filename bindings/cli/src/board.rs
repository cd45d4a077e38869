//! `tapsight board`.

use std::path::PathBuf;

use tapsight::solver::Solver;
use tapsight::{BoardReader, BoardReport, Result, files, load_pack};

use crate::game::GameArgs;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// A screenshot: PNG, JPEG, WebP or BMP
    image: PathBuf,
    /// A pack, for its taught boards, pieces and rules
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args) -> Result<bool> {
    let image = files::load(&args.image)?;
    args.game.check_region(&image.frame())?;
    let pack = args.pack.as_ref().map(load_pack).transpose()?.unwrap_or_default();
    let mut reader = BoardReader::with_hints(args.game.hints()?.or(pack.board_hints(image.frame().bounds())))?;
    let mut solver = Solver::new(args.game.rules(pack.manifest.board.rules));
    let board = reader.read(&image.frame());
    let report = BoardReport { board, swaps: board.map_or(&[], |board| solver.solve(board, &[])) };
    args.output.report(&report, report, || report.overlay(&image.frame()))?;
    Ok(board.is_some())
}
