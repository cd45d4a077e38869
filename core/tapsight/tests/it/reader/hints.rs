use tapsight::{BoardReader, Hints, Rect};

use super::*;

fn read_with(hints: Hints, image: &Image) -> Option<Board> {
    BoardReader::with_hints(hints).unwrap().read(&image.frame()).cloned()
}

fn cell_of(image: &Image, board: &Board, place: Place) -> Image {
    let (centre, side) = (board.center(place), board.lattice.dx);
    let rect =
        Rect::new((centre.x - side / 2.0) as usize, (centre.y - side / 2.0) as usize, side as usize, side as usize);
    image.frame().crop(rect).unwrap().to_image()
}

#[test]
fn a_region_picks_one_of_two_boards() {
    let boards = [deal(1, 8, 8, (20.0, 40.0), (44.0, 44.0)), deal(2, 6, 6, (530.0, 100.0), (36.0, 36.0))];
    let mut image = painted(&boards[0], 800, 440);
    let second = painted(&boards[1], 800, 440);
    image.bytes_mut().iter_mut().zip(second.bytes()).for_each(|(a, b)| *a = (*a).max(*b));
    let hints = Hints { region: Some(Rect::new(480, 60, 900, 320)), ..Hints::default() };
    assert_exact(&read_with(hints, &image).unwrap(), &boards[1]);
    assert_eq!(read_with(Hints { region: Some(Rect::new(900, 0, 50, 50)), ..Hints::default() }, &image), None);
}

#[test]
fn a_size_is_kept_to() {
    let image = painted(&deal(1, 8, 8, (40.0, 40.0), (40.0, 40.0)), 400, 400);
    let sized = |rows, cols| read_with(Hints { size: Some((rows, cols)), ..Hints::default() }, &image);
    assert_eq!(sized(7, 8).map(|board| (board.rows, board.cols)), Some((7, 8)));
    assert_eq!(sized(10, 10), None);
}

#[test]
fn examples_name_kinds_and_part_those_that_look_alike() {
    let truth = deal(5, 8, 8, (40.0, 40.0), (40.0, 40.0));
    let mut colours = COLOURS;
    colours[5] = colours[0].map(|value| value - 12);
    let image = painted_in(&truth, 400, 400, |place| Some(colours[usize::from(truth[place].kind?)]));
    let example = |kind: u8| {
        let place = truth.places().find(|&place| truth[place].kind == Some(kind)).unwrap();
        (format!("piece {kind}"), cell_of(&image, &truth, place))
    };
    let read = read_with(Hints { examples: (0..6).map(example).collect(), ..Hints::default() }, &image).unwrap();
    assert_eq!(read.to_string(), truth.to_string());
    assert_eq!(read.name(5), Some("piece 5"));
}

#[test]
fn a_sprite_with_alpha_names_its_kind() {
    let truth = deal(5, 8, 8, (40.0, 40.0), (40.0, 40.0));
    let [red, green, blue] = COLOURS[2];
    let pixel = |at: usize| {
        [red, green, blue, if (at % 64).abs_diff(32).pow(2) + (at / 64).abs_diff(32).pow(2) < 1000 { 255 } else { 0 }]
    };
    let sprite = Image::new((0..64 * 64).flat_map(pixel).collect(), 64, 64, PixelFormat::Rgba).unwrap();
    let hints = Hints { examples: vec![("blue".into(), sprite)], ..Hints::default() };
    let read = read_with(hints, &painted(&truth, 400, 400)).unwrap();
    assert_exact(&read, &truth);
    assert!(truth.places().all(|place| (truth[place].kind == Some(2)) == (read[place].kind == Some(0))), "{read}");
}

#[test]
fn hints_that_make_no_sense_are_refused() {
    let message = |hints: Hints| BoardReader::with_hints(hints).unwrap_err().to_string();
    assert!(message(Hints { size: Some((2, 8)), ..Hints::default() }).contains("2 rows by 8 columns"));
    assert!(message(Hints { region: Some(Rect::new(5, 5, 0, 9)), ..Hints::default() }).contains("is empty"));
    let examples = vec![("ghost".into(), Image::blank(8, 8, PixelFormat::Rgba).unwrap())];
    assert!(message(Hints { examples, ..Hints::default() }).contains("\"ghost\" is fully transparent"));
}

#[test]
fn all_three_hints_make_a_board_of_what_would_be_refused() {
    let mut truth = deal(5, 6, 6, (40.0, 40.0), (50.0, 50.0));
    truth.places().for_each(|place| truth[place] = Cell::piece(place.row as u8 % 2));
    let image = painted(&truth, 400, 400);
    let examples = [0, 1].map(|row| (format!("row {row}"), cell_of(&image, &truth, Place::new(row, 0)))).into();
    let placed = Hints { region: Some(truth.bounds()), size: Some((6, 6)), ..Hints::default() };
    assert_eq!(read_with(placed.clone(), &image), None);
    assert_eq!(read_with(Hints { examples, ..placed }, &image).unwrap().to_string(), truth.to_string());
}
