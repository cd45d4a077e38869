use std::collections::HashMap;
use std::time::Duration;

use tapsight::{Action, BoardReader};

use super::*;

fn small(seed: u64) -> Board {
    deal(seed, 8, 8, (40.0, 40.0), (40.0, 40.0))
}

fn read(reader: &mut BoardReader, board: &Board) -> Board {
    reader.read(&painted(board, 480, 440).frame()).unwrap().clone()
}

#[test]
fn kinds_and_geometry_hold_through_a_game() {
    let (mut game, mut reader) = (game(4, Style::Sweets, 640, 480), BoardReader::new());
    let lattice = reader.read(&game.capture().unwrap()).unwrap().lattice;
    let mut numbers = HashMap::new();
    for _ in 0..5 {
        let swap = game.truth().board.swaps()[0];
        game.perform(&Action::Drag { from: swap.start, to: swap.end }).unwrap();
        let mut moved = false;
        while !game.truth().settled {
            reader.read(&game.capture().unwrap());
            moved |= !reader.settled();
            game.sleep(Duration::from_millis(100));
        }
        assert!(moved);
        let (board, truth) = (reader.read(&game.capture().unwrap()).unwrap().clone(), game.truth().board);
        assert_exact(&board, &truth);
        assert_eq!((board.lattice, reader.layout()), (lattice, 1));
        for place in truth.places().filter(|&place| truth[place].content == Content::Piece) {
            let kind = seen(&board, &truth, place).kind;
            assert_eq!(*numbers.entry(truth[place].kind).or_insert(kind), kind);
        }
    }
}

#[test]
fn sparkle_and_hints_leave_a_board_settled() {
    for style in Style::ALL {
        let (mut game, mut reader) = (game(1, style, 640, 480), BoardReader::new());
        for look in 0..40 {
            reader.read(&game.capture().unwrap());
            assert_eq!(reader.settled(), look >= 2, "{style} at look {look}");
            game.sleep(Duration::from_millis(270));
        }
    }
}

#[test]
fn a_joker_becomes_unknown_and_the_rest_settles() {
    let (mut board, mut reader, joker) = (small(1), BoardReader::new(), Place::new(3, 3));
    for turn in 0..12 {
        board[joker] = Cell::piece(turn % 6);
        read(&mut reader, &board);
    }
    assert!(reader.settled());
    assert_eq!(read(&mut reader, &board)[joker], Cell::UNKNOWN);
}

#[test]
fn the_cell_that_a_refill_passed_through_is_soon_read_again() {
    let (mut board, mut reader, top) = (small(1), BoardReader::new(), Place::new(0, 3));
    for turn in 0..8 {
        board[top] = Cell::piece(turn % 6);
        read(&mut reader, &board);
    }
    (0..8).for_each(|_| drop(read(&mut reader, &board)));
    assert!(reader.settled());
    assert_exact(&read(&mut reader, &board), &board);
}

#[test]
fn a_moved_grown_or_reshaped_board_is_a_new_layout() {
    let mut reader = BoardReader::new();
    read(&mut reader, &small(1));
    read(&mut reader, &small(2));
    assert_eq!(reader.layout(), 1);
    let moved = deal(2, 8, 8, (61.0, 17.0), (40.0, 40.0));
    assert_exact(&read(&mut reader, &moved), &moved);
    assert_eq!(reader.layout(), 2);

    let mut grown = deal(3, 9, 9, (61.0, 17.0), (40.0, 40.0));
    (0..20).for_each(|_| assert_exact(&read(&mut reader, &grown), &grown));
    assert_eq!(reader.layout(), 3);
    grown.places().filter(|place| place.row < 2).for_each(|place| grown[place] = Cell::HOLE);
    (0..20).for_each(|_| assert_exact(&read(&mut reader, &grown), &grown));
    assert_eq!((read(&mut reader, &grown).rows, reader.layout()), (7, 4));
}

#[test]
fn a_board_that_leaves_is_not_remembered_as_there() {
    let mut reader = BoardReader::new();
    let before = read(&mut reader, &small(1));
    assert_eq!(reader.read(&Image::blank(480, 440, PixelFormat::Rgb).unwrap().frame()), None);
    assert!(!reader.settled());
    assert_eq!(read(&mut reader, &small(1)).to_string(), before.to_string());
    assert_eq!(reader.layout(), 1);
}

#[test]
fn a_kind_that_never_moves_becomes_an_obstacle() {
    let (mut reader, fixed) = (BoardReader::new(), [(1, 2), (2, 6), (4, 1), (5, 5), (6, 3), (7, 6)].map(Place::from));
    let mut last = Board::default();
    for seed in 0..4 {
        let board = small(seed);
        let colour = |place| {
            Some(if fixed.contains(&place) { [250, 140, 20] } else { COLOURS[usize::from(board[place].kind?)] })
        };
        let image = painted_in(&board, 480, 440, colour);
        (0..3).for_each(|_| last.clone_from(reader.read(&image.frame()).unwrap()));
        assert!(seed > 0 || last[fixed[0]].movable());
    }
    assert!(last.places().all(|place| last[place].movable() != fixed.contains(&place)), "{last}");
}

#[test]
fn a_piece_that_two_swaps_could_not_move_is_locked() {
    let (mut reader, stuck) = (BoardReader::new(), Place::new(4, 4));
    let before = read(&mut reader, &small(1));
    reader.refused(&before, stuck, Place::new(4, 5));
    assert!(read(&mut reader, &small(1))[stuck].movable());
    reader.refused(&before, stuck, Place::new(5, 4));
    let after = read(&mut reader, &small(1));
    assert!(after.places().all(|place| (after[place].content == Content::Locked) == (place == stuck)), "{after}");
}

#[test]
fn a_refusal_splits_a_look_from_the_kind_it_was_taken_for() {
    let (board, mut reader) = (small(1), BoardReader::new());
    let swap = board.swaps()[0];
    let odd = swap.cleared.places().into_iter().find(|&place| place != swap.from && place != swap.to).unwrap();
    let shade =
        |place| Some(COLOURS[usize::from(board[place].kind?)].map(|value| value - if place == odd { 14 } else { 0 }));
    let image = painted_in(&board, 480, 440, shade);
    let before = reader.read(&image.frame()).unwrap().clone();
    assert_exact(&before, &board);
    reader.refused(&before, swap.from, swap.to);
    let after = reader.read(&image.frame()).unwrap();
    assert!(after.places().all(|place| (after[place].kind != before[place].kind) == (place == odd)), "{after}");

    // It may have been a lost input, so the split lapses once play has gone on.
    (0..3).for_each(|_| assert!(reader.read(&image.frame()).is_some()));
    (0..3).for_each(|_| drop(read(&mut reader, &small(2))));
    assert_exact(reader.read(&image.frame()).unwrap(), &board);
}
