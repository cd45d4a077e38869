//! The crate's one integration-test binary.

mod input;
mod levels;
mod meadow;
mod menus;
mod phone;
mod pictures;

use tapsight_protocol::{Action, Device};
use tapsight_sample::{Options, SampleGame, Screen};
use tapsight_vision::{Point, Swap};

fn game(options: &str) -> SampleGame {
    SampleGame::new(format!("sample@360x640,{options}").parse().unwrap()).unwrap()
}

fn center(game: &SampleGame, name: &str) -> Point {
    let truth = game.truth();
    truth.element(name).unwrap_or_else(|| panic!("{} has no {name}", truth.screen)).rect.center()
}

/// Taps these elements in turn, and gives the screen that they lead to.
fn tap(game: &mut SampleGame, names: &str) -> Screen {
    for name in names.split(' ') {
        act(game, Action::Tap { at: center(game, name) });
    }
    game.truth().screen
}

fn act(game: &mut SampleGame, action: Action) -> Screen {
    game.perform(&action).unwrap();
    game.settle();
    game.truth().screen
}

fn small(seed: u64) -> Options {
    Options { seed, width: 320, height: 240, ..Options::board() }
}

/// Drags the first swap of the true board, and leaves the animation running.
fn drag_best(game: &mut SampleGame) -> Swap {
    let swap = game.truth().board.swaps()[0];
    game.perform(&Action::Drag { from: swap.start, to: swap.end }).unwrap();
    swap
}
