use tapsight::{Frame, Rect, RowOrder, read_board};

use super::*;

#[test]
fn every_style_is_read_exactly_in_landscape_and_portrait() {
    for (seed, style) in (0..).zip(Style::ALL) {
        for (width, height) in [(960, 540), (540, 1100)] {
            let mut game = game(seed, style, width, height);
            assert_exact(&read_board(&picture(&mut game).frame()).unwrap(), &game.truth().board);
        }
    }
}

#[test]
fn boards_of_every_stated_size_are_found_anywhere() {
    let cases = [
        (4, 4, (0.0, 0.0), (90.0, 90.0), (360, 360)),
        (20, 20, (210.0, 15.0), (28.0, 28.0), (900, 600)),
        (5, 14, (20.0, 300.0), (50.0, 50.0), (800, 600)),
        (9, 7, (100.0, 40.0), (60.0, 48.0), (700, 500)),
        (8, 8, (1500.0, 800.0), (16.0, 16.0), (1920, 1080)),
        (8, 8, (2900.0, 300.0), (16.0, 16.0), (3840, 2160)),
    ];
    for (rows, cols, corner, pitch, (width, height)) in cases {
        let truth = deal(3, rows, cols, corner, pitch);
        let read =
            read_board(&painted(&truth, width, height).frame()).unwrap_or_else(|| panic!("{rows}x{cols} in {width}"));
        assert_eq!((read.rows, read.cols), (rows, cols));
        assert_exact(&read, &truth);
        let last = Place::new(rows - 1, cols - 1);
        assert!(read.center(last).distance(truth.center(last)) < 0.1 * pitch.0);
    }
}

#[test]
fn islands_make_one_board_with_holes() {
    let mut truth = deal(1, 8, 10, (60.0, 40.0), (48.0, 48.0));
    truth.places().filter(|place| (4..6).contains(&place.col)).for_each(|place| truth[place] = Cell::HOLE);
    let read = read_board(&painted(&truth, 640, 480).frame()).unwrap();
    assert_exact(&read, &truth);
    assert_eq!(read[Place::new(3, 4)].content, Content::Hole);
}

#[test]
fn pixel_format_and_row_order_change_nothing() {
    let image = picture(&mut game(2, Style::Gems, 640, 480));
    let bgra = image.frame().convert(PixelFormat::Bgra);
    let upturned: Vec<u8> = bgra.frame().rows().rev().flat_map(|row| [row, &[0; 12]].concat()).collect();
    let frame = Frame::new(&upturned, 640, 480, 640 * 4 + 12, PixelFormat::Bgra, RowOrder::BottomUp).unwrap();
    assert_eq!(read_board(&frame).unwrap(), read_board(&image.frame()).unwrap());
}

#[test]
fn patterns_that_nobody_dealt_are_no_board() {
    let grid = deal(0, 8, 8, (40.0, 40.0), (50.0, 50.0));
    let patterns: [fn(Place) -> usize; 4] =
        [|_| 0, |at| at.row % 5, |at| (at.row + at.col) % 2, |at| at.row / 2 % 2 * 3 + at.col / 3];
    for pattern in patterns {
        assert_eq!(read_board(&painted_in(&grid, 480, 480, |place| Some(COLOURS[pattern(place)])).frame()), None);
    }
}

#[test]
fn a_few_standing_lines_are_a_cascade_and_many_are_another_game() {
    let mut board = deal(2, 8, 8, (40.0, 40.0), (50.0, 50.0));
    for row in 0..8 {
        (0..4).for_each(|col| board[Place::new(row, row % 5 + col)] = Cell::piece(row as u8 % 6));
        match (row, read_board(&painted(&board, 480, 480).frame())) {
            (..3, read) => assert_exact(&read.unwrap(), &board),
            (6.., read) => assert_eq!(read, None),
            _ => {}
        }
    }
}

#[test]
fn a_gray_frame_is_read_unless_its_kinds_have_run_together() {
    let truth = deal_of(4, 1, 9, 9, (20.0, 20.0), (40.0, 40.0));
    for format in [PixelFormat::Gray, PixelFormat::Rgb] {
        let read = |levels: [u8; 4]| {
            let image = painted_in(&truth, 400, 400, |place| Some([levels[usize::from(truth[place].kind?)]; 3]));
            read_board(&image.frame().convert(format).frame())
        };
        assert_exact(&read([65, 125, 190, 255]).unwrap(), &truth);
        assert_eq!(read([65, 65, 190, 255]), None);
    }
}

fn fill(image: &mut Image, rect: Rect, colour: [u8; 3]) {
    let width = image.frame().width();
    for row in image.bytes_mut().as_chunks_mut().0.chunks_mut(width).skip(rect.y).take(rect.height) {
        row[rect.x..rect.right()].fill(colour);
    }
}

#[test]
fn a_bright_panel_is_a_hole_among_bright_pieces_and_a_dialog_among_dim_ones() {
    let mut truth = deal(4, 9, 9, (20.0, 20.0), (50.0, 50.0));
    let hidden = |place: &Place| (3..6).contains(&place.row) && (2..7).contains(&place.col);
    truth.places().filter(hidden).for_each(|place| truth[place] = Cell::HOLE);
    let read = |light: f32, panel: [u8; 3]| {
        let mut image = painted(&truth, 490, 490);
        image.bytes_mut().iter_mut().for_each(|level| *level = (f32::from(*level) * light) as u8);
        fill(&mut image, Rect::new(120, 170, 250, 150), panel);
        read_board(&image.frame())
    };
    assert_exact(&read(1.0, [245, 235, 210]).unwrap(), &truth);
    assert_exact(&read(0.6, [147, 141, 126]).unwrap(), &truth);
    assert_eq!(read(0.6, [245, 235, 210]), None);
}

#[test]
fn tiles_that_join_their_like_are_regions_of_another_game() {
    let truth = deal_of(5, 6, 10, 10, (20.0, 20.0), (40.0, 40.0));
    let read = |joined: bool| {
        let mut image = painted_in(&truth, 440, 440, |_| None);
        for place in truth.places() {
            let side = |next: Place| {
                if joined && truth.get(next).is_some_and(|it| it.kind == truth[place].kind) { 40 } else { 37 }
            };
            let (width, height) =
                (side(Place::new(place.row, place.col + 1)), side(Place::new(place.row + 1, place.col)));
            let colour = COLOURS[usize::from(truth[place].kind.unwrap())];
            fill(&mut image, Rect::new(21 + place.col * 40, 21 + place.row * 40, width, height), colour);
        }
        read_board(&image.frame())
    };
    assert_exact(&read(false).unwrap(), &truth);
    assert_eq!(read(true), None);
}

#[test]
fn blank_noisy_and_odd_frames_are_no_board() {
    let mut dice = fastrand::Rng::with_seed(1);
    for (width, height) in [(1, 1), (3, 2), (40, 30), (20_000, 1), (2, 9_000), (800, 600)] {
        let mut image = Image::blank(width, height, PixelFormat::Rgb).unwrap();
        assert_eq!(read_board(&image.frame()), None);
        dice.fill(image.bytes_mut());
        assert_eq!(read_board(&image.frame()), None);
    }
}
