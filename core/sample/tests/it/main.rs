//! The crate's one integration-test binary.

mod input;
mod levels;
mod pictures;

use tapsight_protocol::{Action, Device};
use tapsight_sample::{Options, SampleGame};
use tapsight_vision::Swap;

fn small(seed: u64) -> Options {
    Options { seed, width: 320, height: 240, ..Options::default() }
}

/// Drags the first swap of the true board, and leaves the animation running.
fn drag_best(game: &mut SampleGame) -> Swap {
    let swap = game.truth().board.swaps()[0];
    game.perform(&Action::Drag { from: swap.start, to: swap.end }).unwrap();
    swap
}
