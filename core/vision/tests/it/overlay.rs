//! Overlays land where they are told to, and leave the rest of the frame alone.

use tapsight_vision::overlay::{self, Canvas, Color};
use tapsight_vision::{Board, Frame, Image, Lattice, PixelFormat, Point, Rect, RowOrder};

const BACKDROP: [u8; 3] = [90; 3];

fn screen(width: usize, height: usize) -> Image {
    Image::new(BACKDROP.repeat(width * height), width, height, PixelFormat::Rgb).unwrap()
}

fn count(image: &Image, rect: Rect, Color(red, green, blue): Color) -> usize {
    let part = image.frame().crop(rect).unwrap().to_image();
    part.bytes().chunks(3).filter(|pixel| *pixel == [red, green, blue]).count()
}

#[test]
fn a_blank_canvas_is_the_frame_whatever_its_layout_and_alpha() {
    let bytes = [1, 2, 3, 0, 99, 4, 5, 6, 7];
    let frame = Frame::new(&bytes, 1, 2, 5, PixelFormat::Bgra, RowOrder::BottomUp).unwrap();
    assert_eq!(Canvas::new(&frame).finish().bytes(), [6, 5, 4, 3, 2, 1]);
}

#[test]
fn a_box_is_drawn_on_its_border_with_its_tag_above() {
    let (screen, rect) = (screen(1600, 400), Rect::new(100, 100, 200, 80));
    let mut canvas = Canvas::new(&screen.frame());
    canvas.outline(rect, Color::GREEN).tag(rect, "play", Color::YELLOW);
    let image = canvas.finish();
    assert_eq!(count(&image, Rect::new(100, 180, 200, 1), Color::GREEN), 200);
    assert_eq!(image.frame().rgb(200, 140), BACKDROP);
    assert!(count(&image, Rect::new(100, 70, 70, 30), Color::YELLOW) > 300);
    assert!(count(&image, Rect::new(110, 78, 35, 16), Color::INK) > 30, "the letters are missing");
}

#[test]
fn a_label_stays_inside_the_frame() {
    let mut canvas = Canvas::new(&screen(200, 100).frame());
    canvas.label("17", Point::new(900.0, -50.0), Color::YELLOW);
    assert!(count(&canvas.finish(), Rect::new(175, 0, 25, 16), Color::YELLOW) > 50);
}

#[test]
fn odd_input_draws_nothing_wrong() {
    let screen = screen(40, 30);
    let mut canvas = Canvas::new(&screen.frame());
    let (spot, nowhere) = (Point::new(5.0, 5.0), Point::new(f32::NAN, f32::INFINITY));
    canvas.arrow(nowhere, spot, Color::RED).line(spot, nowhere, Color::RED).label(" \n", spot, Color::RED);
    canvas.outline(Rect::new(usize::MAX, 500, usize::MAX, 0), Color::RED).tint(Rect::new(50, 0, 9, 9), Color::RED);
    assert_eq!(canvas.clone().finish(), screen);
    canvas.label(&"宝石".repeat(100_000), spot, Color::RED);
    assert_ne!(canvas.finish(), screen);
}

#[test]
fn a_board_shows_kinds_and_the_best_swap_but_not_its_holes() {
    let mut board: Board = "AABA/#?[C].".parse().unwrap();
    board.lattice = Lattice { x0: 70.0, y0: 70.0, dx: 100.0, dy: 100.0 };
    let image = overlay::board(&screen(440, 240).frame(), &board, &board.swaps());
    let cell = |row: usize, col: usize| Rect::new(25 + 100 * col, 25 + 100 * row, 90, 90);
    for (row, col, color) in [(0, 0, Color::nth(0)), (0, 2, Color::nth(1)), (1, 0, Color::GRAY), (1, 1, Color::RED)] {
        assert!(count(&image, cell(row, col), color) > 100, "no badge on row {row}, column {col}");
    }
    assert_eq!(count(&image, Rect::new(290, 70, 70, 1), Color::GREEN), 70);
    assert_eq!(count(&image, cell(1, 3), Color(90, 90, 90)), 90 * 90);
}
