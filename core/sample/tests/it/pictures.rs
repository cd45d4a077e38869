//! The screen shows the truth.

use std::time::Duration;

use tapsight_protocol::{Action, Device};
use tapsight_sample::{Options, SampleGame, Style};
use tapsight_vision::{Content, Image, Place, Rect};

use crate::{drag_best, small};

const TICK: Duration = Duration::from_millis(50);

fn picture(game: &mut SampleGame) -> Image {
    game.capture().unwrap().to_image()
}

#[test]
fn pieces_look_alike_exactly_where_their_kinds_are_equal() {
    for style in Style::ALL {
        for (width, height) in [(240, 240), (5120, 241), (360, 780), (240, 5120)] {
            let mut game = SampleGame::new(Options { width, height, style: Some(style), ..small(0) }).unwrap();
            let (board, image) = (game.truth().board, picture(&mut game));
            assert_eq!((image.width(), image.height()), (width, height));
            assert!(board.lattice.dx >= 16.0 && image.frame().crop(board.bounds()).is_ok());
            let look = |place: Place| {
                let (center, reach) = (board.center(place), board.lattice.dx as usize / 4);
                image
                    .frame()
                    .crop(Rect::new(center.x as usize - reach, center.y as usize - reach, 2 * reach, 2 * reach))
                    .unwrap()
                    .to_image()
            };
            // Cells are chequered, so only those of one shade are compared.
            let plain =
                || board.places().filter(|&at| board[at].content == Content::Piece && (at.row + at.col) % 2 == 0);
            for (a, b) in plain().flat_map(|a| plain().map(move |b| (a, b))) {
                assert_eq!(look(a) == look(b), board[a].kind == board[b].kind, "{style} {width}x{height}: {a} {b}");
            }
        }
    }
}

#[test]
fn a_frame_does_not_depend_on_the_captures_before_it() {
    for seed in 0..5 {
        let (mut watched, mut unwatched) =
            (SampleGame::new(small(seed)).unwrap(), SampleGame::new(small(seed)).unwrap());
        for tick in 0..150 + seed * 3 {
            for game in [&mut watched, &mut unwatched] {
                if tick % 50 == 0 {
                    drag_best(game);
                }
                game.sleep(TICK);
            }
            assert!(watched.capture().unwrap().bytes().chunks(4).all(|pixel| pixel[3] == u8::MAX));
        }
        assert_eq!(picture(&mut watched), picture(&mut unwatched), "seed {seed}");
    }
}

#[test]
fn the_screen_moves_until_the_truth_is_settled() {
    let mut game = SampleGame::new(small(2)).unwrap();
    drag_best(&mut game);
    let mut frames = Vec::new();
    while !game.truth().settled {
        frames.push(picture(&mut game));
        game.sleep(TICK);
    }
    assert!(frames.len() >= 10);
    assert!(frames.windows(3).all(|three| three[0] != three[2]));
}

#[test]
fn a_refused_swap_slides_back_and_an_idle_board_sparkles_then_hints() {
    let (mut game, mut idle) = (SampleGame::new(small(1)).unwrap(), SampleGame::new(small(1)).unwrap());
    let (board, start) = (game.truth().board, picture(&mut idle));
    let changed = |a: &Image, b: &Image| a.bytes().chunks(4).zip(b.bytes().chunks(4)).filter(|(a, b)| a != b).count();
    let useless = |a: &Place| board.swaps().iter().all(|swap| swap.from != *a && swap.to != *a);
    let from = board.places().find(useless).unwrap();
    game.perform(&Action::Drag { from: board.center(from), to: board.center(Place::new(from.row + 1, from.col)) })
        .unwrap();
    game.sleep(2 * TICK);
    assert!(changed(&picture(&mut game), &start) > 200);
    game.settle();
    idle.sleep(game.now());
    assert_eq!(picture(&mut game), picture(&mut idle));
    let sparkle = changed(&picture(&mut idle), &start);
    idle.sleep(Duration::from_millis(5450) - idle.now());
    let hint = changed(&picture(&mut idle), &start);
    assert!((1..150).contains(&sparkle) && hint > 300, "{sparkle} and {hint} pixels changed");
}
