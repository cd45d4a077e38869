//! Options, near misses and refusals.

use tapsight_vision::template::Reason;
use tapsight_vision::{FindOptions, Image, PixelFormat, Rect, Template};

use super::art::{Art, GREEN, Screen, WHITE, assert_hits, gray, overlap};

fn play() -> Art {
    Art::button("Play", GREEN, WHITE)
}

#[test]
fn scale_and_region_narrow_the_search() {
    let mut screen = Screen::busy(500, 320, 1);
    let [small, usual, huge] =
        [(10.0, 0.7), (60.0, 1.0), (130.0, 3.0)].map(|(y, scale)| screen.draw(&play(), 30.0, y, scale));
    assert_hits(&screen.find(&play()), &[small, usual]);
    assert_hits(&screen.find_with(&play(), FindOptions::at_scale(0.7)), &[small]);
    assert_hits(&screen.find_with(&play(), FindOptions::at_scale(0.9..=4.0)), &[usual, huge]);
    let region = Some(Rect::new(21, 53, 9000, 60));
    assert_hits(&screen.find_with(&play(), FindOptions { region, ..Default::default() }), &[usual]);
}

#[test]
fn the_threshold_moves_both_ways() {
    let (button, mut screen) = (Art::button("Level 12", GREEN, WHITE), Screen::busy(300, 200, 2));
    let exact = screen.draw(&button, 30.0, 10.0, 1.0);
    let tinted = screen.draw(&button.clone().recolored(|color| color.map(|value| value - 10)), 30.0, 70.0, 1.0);
    let other = screen.draw(&Art::button("Level 13", GREEN, WHITE), 30.0, 130.0, 1.0);
    let above = |threshold| screen.find_with(&button, FindOptions { threshold, ..Default::default() });
    assert_hits(&above(0.97), &[exact]);
    assert_hits(&above(0.8), &[exact, tinted]);
    assert_hits(&above(0.6), &[exact, tinted, other]);
}

#[test]
fn ignoring_colour_finds_twins_but_not_other_text() {
    let mut screen = Screen::busy(300, 200, 3);
    let greyed = screen.draw(&play().recolored(gray), 30.0, 10.0, 1.2);
    let dimmed = screen.draw(&play().recolored(|color| color.map(|value| value / 2)), 30.0, 70.0, 1.2);
    screen.draw(&Art::button("Plan", GREEN, WHITE), 30.0, 130.0, 1.2);
    assert_hits(
        &screen.find_with(&play(), FindOptions { ignore_color: true, ..Default::default() }),
        &[greyed, dimmed],
    );
}

#[test]
fn a_near_miss_says_what_failed() {
    let near_miss =
        |screen: &Screen| play().template().near_miss(&screen.image().frame(), &Default::default()).unwrap();
    let twins = [
        (play().recolored(gray), 1.0, Reason::Color),
        (Art::button("Plan", GREEN, WHITE), 1.0, Reason::Shape),
        (play(), 2.6, Reason::Scale),
    ];
    for (twin, scale, reason) in twins {
        let mut screen = Screen::busy(400, 200, 4);
        let place = screen.draw(&twin, 30.0, 40.0, scale);
        let miss = near_miss(&screen).unwrap();
        assert!(miss.reason == reason && overlap(miss.place.rect, place) > 0.7, "{miss} for {reason:?}");
        assert_eq!(miss.place.score >= 0.8, reason == Reason::Scale);
        screen.draw(&play(), 200.0, 155.0, 1.0);
        assert_eq!(near_miss(&screen), None);
    }
    assert_eq!(near_miss(&Screen::plain(200, 100, GREEN)), None);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let refusal =
        |width, height| Template::new(&Image::blank(width, height, PixelFormat::Rgba).unwrap().frame()).unwrap_err();
    assert!(refusal(20, 20).to_string().contains("fully transparent"));
    assert!(refusal(9000, 2).to_string().contains("over the limit"));
    let (screen, usual) = (Screen::plain(200, 100, GREEN).image(), FindOptions::default());
    for (options, words) in [
        (FindOptions { region: Some(Rect::new(5, 5, 0, 9)), ..usual }, "is empty"),
        (FindOptions { region: Some(Rect::new(200, 5, 9, 9)), ..usual }, "outside the 200x100 frame"),
        (FindOptions { threshold: f32::NAN, ..usual }, "threshold"),
        (FindOptions::at_scale(0.0), "not between"),
        (FindOptions::at_scale(2.0..=1.0), "least first"),
    ] {
        let error = play().template().find_all(&screen.frame(), &options).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
