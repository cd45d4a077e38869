use tapsight_vision::{Board, Cell, Content, Lattice, Place, Point, Rect};

#[test]
fn letters_and_json_round_trip() {
    let board: Board = "A b * # / [C] [?] . ? / Z + A A".parse().unwrap();
    assert_eq!((board.rows, board.cols), (3, 4));
    assert_eq!(board[Place::new(0, 1)], Cell::new(Content::Bonus, Some(1)));
    assert_eq!(board[Place::new(1, 0)], Cell::new(Content::Locked, Some(2)));
    assert_eq!(board.to_string().parse::<Board>().unwrap(), board);
    assert_eq!(serde_json::from_str::<Board>(&serde_json::to_string(&board).unwrap()).unwrap(), board);
}

#[test]
fn text_from_any_editor_gives_the_same_board() {
    for text in ["\u{feff}AABA\r\nCDCD\r\n", "AABA\rCDCD", "\n A\tA B A\n\n C D C D \n"] {
        assert_eq!(text.parse::<Board>(), "AABA/CDCD".parse(), "{text:?}");
    }
}

#[test]
fn malformed_boards_name_the_place() {
    let cause = |text: &str| text.parse::<Board>().unwrap_err().to_string();
    assert!(cause("AB/A").contains("row 1 has 1 cells"));
    assert!(cause("AB/Aé").contains("row 1, column 1"));
    assert!(cause("A[B").contains("row 0, column 1"));
    assert!(cause("rrgr/bybg").contains("capitals"));
    assert!(cause("").contains("0 rows"));
    assert!(cause(&"A".repeat(65)).contains("65 columns"));
}

#[test]
fn an_unsure_piece_does_not_move() {
    let unsure = Cell { confidence: 0.49, ..Cell::piece(0) };
    assert!(Cell::piece(0).movable() && !unsure.movable());
    assert_eq!(unsure.letter(), '?');
}

#[test]
fn places_and_pixels_agree() {
    let board = Board { lattice: Lattice { x0: 30.0, y0: 25.0, dx: 20.0, dy: 30.0 }, .."ABC/BCA".parse().unwrap() };
    assert_eq!(board.bounds(), Rect::new(20, 10, 60, 60));
    assert!(board.places().all(|place| board.place_at(board.center(place)) == Some(place)));
    assert_eq!(board.place_at(Point::new(19.0, 25.0)), None);
    assert_eq!(board.place_at(Point::new(80.0, 25.0)), None);
}
