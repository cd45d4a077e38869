//! What users of other template matchers complain about.

use super::art::{Art, Dice, GREEN, Screen, WHITE, assert_hits, gray};

#[test]
fn a_template_is_found_at_other_resolutions() {
    for art in [Art::button("Continue", GREEN, WHITE), Art::icon(48.0, 1)] {
        for scale in [0.5, 0.67, 0.75, 1.0, 1.25, 1.5, 2.0] {
            let mut screen = Screen::busy(400, 240, 2);
            let place = screen.draw(&art, 71.3, 90.6, scale);
            let hits = screen.find(&art);
            assert_hits(&hits, &[place]);
            assert!((hits[0].scale / scale - 1.0).abs() < 0.02, "{hits:?} at {scale}");
        }
    }
}

#[test]
fn greyed_dimmed_and_recoloured_twins_are_no_hits() {
    for art in [Art::button("Claim", GREEN, WHITE), Art::icon(48.0, 3)] {
        let mut screen = Screen::busy(320, 260, 4);
        let live = screen.draw(&art, 20.0, 10.0, 1.1);
        screen.draw(&art.clone().recolored(gray), 20.0, 70.0, 1.1);
        screen.draw(&art.clone().recolored(|color| color.map(|value| value / 10 * 7)), 20.0, 130.0, 1.1);
        screen.draw(&art.clone().recolored(|[r, g, b]| [g, r, b]), 20.0, 190.0, 1.1);
        assert_hits(&screen.find(&art), &[live]);
    }
}

#[test]
fn a_button_with_other_text_is_no_hit() {
    for (text, other) in [
        ("Level 12", "Level 13"),
        ("Sound On", "Sound Off"),
        ("Retry", "Reply"),
        ("Buy", "Buy 10"),
        ("Stage 1-3", "Stage 1-8"),
    ] {
        for scale in [0.8, 1.0, 1.6] {
            let (button, mut screen) = (Art::button(text, GREEN, WHITE), Screen::busy(300, 200, 5));
            let place = screen.draw(&button, 30.0, 20.0, scale);
            screen.draw(&Art::button(other, GREEN, WHITE), 30.0, 110.0, scale);
            assert_hits(&screen.find(&button), &[place]);
        }
    }
}

#[test]
fn an_item_with_another_rim_or_emblem_is_no_hit() {
    let item = |rim, emblem| {
        Art::disc(72.0, rim).under(Art::icon(64.0, 17)).under(Art::disc(18.0, [20, 60, 90])).under(emblem)
    };
    let (gold, purple) = ([240, 190, 30], [170, 110, 220]);
    let (dash, bar) = (|| Art::plate(13.0, 4.0, WHITE), || Art::plate(4.0, 13.0, WHITE));
    for scale in [0.8, 1.0, 1.5] {
        let mut screen = Screen::busy(400, 140, 18);
        let place = screen.draw(&item(gold, dash()), 10.0, 15.0, scale);
        screen.draw(&item(purple, dash()), 140.0, 15.0, scale);
        screen.draw(&item(gold, bar()), 270.0, 15.0, scale);
        assert_hits(&screen.find(&item(gold, dash())), &[place]);
    }
}

#[test]
fn alpha_is_a_mask_whatever_lies_behind() {
    let (icon, mut screen) = (Art::icon(40.0, 6), Screen::busy(300, 100, 7));
    screen.draw(&Art::plate(80.0, 100.0, WHITE), 0.0, 0.0, 1.0);
    screen.draw(&Art::plate(80.0, 100.0, [0; 3]), 80.0, 0.0, 1.0);
    let places = [20.0, 100.0, 220.0].map(|x| screen.draw(&icon, x, 30.0, 1.0));
    let hits = screen.find(&icon);
    assert_hits(&hits, &places);
    assert!(hits.iter().all(|hit| hit.score > 0.95), "{hits:?}");
}

#[test]
fn a_badge_on_a_corner_does_not_hide_an_icon() {
    let (icon, mut screen) = (Art::plate(64.0, 64.0, [40, 60, 120]).spotted(8), Screen::busy(200, 150, 9));
    let place = screen.draw(&icon, 50.0, 40.0, 1.0);
    screen.draw(&Art::disc(20.0, [240, 20, 20]), 98.0, 36.0, 1.0);
    assert_hits(&screen.find(&icon), &[place]);
}

#[test]
fn a_flat_template_finds_its_patch_and_nothing_else() {
    let red = [200, 40, 40];
    let patch = Art::plate(30.0, 20.0, red);
    assert_hits(&Screen::plain(200, 150, red).find(&patch), &[]);
    assert_hits(&Screen::plain(200, 150, WHITE).find(&patch), &[]);

    let mut screen = Screen::busy(300, 200, 10);
    let places = [screen.draw(&patch, 40.0, 50.0, 1.0), screen.draw(&patch, 0.0, 0.0, 1.5)];
    screen.draw(&Art::plate(30.0, 20.0, [40, 40, 200]), 140.0, 50.0, 1.0);
    screen.draw(&Art::plate(100.0, 100.0, red), 190.0, 90.0, 1.0);
    assert_hits(&screen.find(&patch), &places);
}

#[test]
fn flat_tiles_are_found_across_thin_gaps() {
    let (red, blue) = (Art::plate(36.0, 36.0, [220, 30, 30]), Art::plate(36.0, 36.0, [30, 30, 220]));
    let (mut screen, mut places) = (Screen::plain(200, 130, WHITE), Vec::new());
    for (at, kind) in "rrbrbrbbrrbrrbr".chars().enumerate() {
        let (x, y) = ((6 + at % 5 * 38) as f32, (8 + at / 5 * 38) as f32);
        let place = screen.draw(if kind == 'r' { &red } else { &blue }, x, y, 1.0);
        places.extend((kind == 'r').then_some(place));
    }
    assert_hits(&screen.find(&red), &places);
}

#[test]
fn a_flat_shape_with_alpha_is_found_by_its_outline() {
    let (disc, mut screen) = (Art::disc(32.0, WHITE), Screen::busy(300, 200, 11));
    let place = screen.draw(&disc, 40.0, 50.0, 1.3);
    screen.draw(&Art::plate(32.0, 32.0, WHITE), 120.0, 50.0, 1.0);
    screen.draw(&Art::plate(100.0, 100.0, WHITE), 190.0, 90.0, 1.0);
    assert_hits(&screen.find(&disc), &[place]);
}

#[test]
fn a_tiny_template_finds_only_itself() {
    for side in [1.0, 2.0, 4.0, 6.0, 9.0] {
        let speck =
            if side < 4.0 { Art::plate(side, side, [255, 0, 255]) } else { Art::plate(side, side, WHITE).spotted(12) };
        let mut screen = Screen::busy(200, 150, 13);
        let place = screen.draw(&speck, 77.0, 60.0, 1.0);
        assert_hits(&screen.find(&speck), &[place]);
    }
}

#[test]
fn find_all_has_no_cap_and_lists_each_occurrence_once() {
    let (icon, mut screen, mut dice) = (Art::icon(24.0, 14), Screen::plain(900, 600, [30, 30, 50]), Dice(15));
    let mut draw = |at: usize| {
        screen.draw(&icon, (at % 30 * 30) as f32 + dice.roll(4.0), (at / 30 * 30) as f32 + dice.roll(4.0), 1.0)
    };
    let places: Vec<_> = (0..600).map(&mut draw).collect();
    assert_hits(&screen.find(&icon), &places);
}

#[test]
fn occurrences_in_the_corners_are_found() {
    let (button, mut screen) = (Art::button("Back", GREEN, WHITE), Screen::busy(333, 207, 16));
    let places = [(0.0, 0.0), (213.0, 0.0), (0.0, 167.0), (213.0, 167.0)].map(|(x, y)| screen.draw(&button, x, y, 1.0));
    assert_hits(&screen.find(&button), &places);
    let whole = button.image();
    assert_hits(&button.template().find_all(&whole.frame(), &Default::default()).unwrap(), &[whole.frame().bounds()]);
}
