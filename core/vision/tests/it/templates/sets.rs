//! Sets of templates, the matcher, and their overlays.

use tapsight_vision::overlay::Canvas;
use tapsight_vision::{FindOptions, Matcher, Rect, Template, TemplateSet};

use super::art::{Art, GREEN, Screen, WHITE, assert_hits};

#[test]
fn a_set_of_hundreds_names_each_occurrence() {
    let icons: Vec<Art> = (0..300).map(|seed| Art::icon(40.0, seed * 7919)).collect();
    let set =
        TemplateSet::new(icons.iter().enumerate().map(|(index, icon)| (index.to_string(), icon.template()))).unwrap();
    let mut screen = Screen::busy(400, 100, 1);
    let shown = [3, 150, 299].map(|index| (index.to_string(), screen.draw(&icons[index], index as f32, 20.0, 1.2)));
    let hits = set.find_all(&screen.image().frame(), &FindOptions::at_scale(1.2)).unwrap();
    assert_eq!((hits.len(), hits.values().flatten().count()), (300, 3));
    shown.iter().for_each(|(name, place)| assert_hits(&hits[name], &[*place]));
}

#[test]
fn the_better_template_gets_a_place_but_a_part_is_no_rival() {
    let button = Art::button("OK", GREEN, WHITE);
    let paler = button.clone().recolored(|color| color.map(|value| value.saturating_add(8)));
    let mut screen = Screen::busy(300, 100, 3);
    let place = screen.draw(&button, 40.0, 30.0, 1.0);
    assert_hits(&screen.find(&paler), &[place]);
    let inside = Rect::new(80, 38, 40, 24);
    let image = screen.image();
    let label = Template::new(&image.frame().crop(inside).unwrap()).unwrap();
    let set =
        TemplateSet::new([("a paler one", paler.template()), ("button", button.template()), ("label", label)]).unwrap();
    let hits = set.find_all(&image.frame(), &FindOptions::default()).unwrap();
    assert_hits(&hits["a paler one"], &[]);
    assert_hits(&hits["button"], &[place]);
    assert_hits(&hits["label"], &[inside]);
}

#[test]
fn a_name_may_come_only_once() {
    let template = Art::icon(24.0, 4).template();
    let error = TemplateSet::new([("gem", template.clone()), ("gem", template)]).unwrap_err();
    assert_eq!(error.to_string(), "two templates are named \"gem\"");
}

#[test]
fn a_matcher_learns_the_scale_and_survives_a_change_of_it() {
    let icon = Art::icon(40.0, 5);
    let mut matcher =
        Matcher::new(TemplateSet::new([("gem", icon.template())]).unwrap(), FindOptions::default()).unwrap();
    assert_eq!(matcher.scale(), None);
    for (x, scale) in [(20.0, 1.5), (20.0, 1.5), (200.0, 1.5), (100.0, 0.7)] {
        let mut screen = Screen::busy(300, 120, 6);
        let place = screen.draw(&icon, x, 30.0, scale);
        let (name, hit) = matcher.find_any(&screen.image().frame()).unwrap().unwrap();
        assert_eq!(name, "gem");
        assert_hits(&[hit], &[place]);
        assert!((matcher.scale().unwrap() / scale - 1.0).abs() < 0.02);
    }
}

#[test]
fn an_overlay_boxes_the_hit_and_leaves_the_rest() {
    let (icon, mut screen) = (Art::icon(40.0, 7), Screen::plain(300, 200, [90; 3]));
    screen.draw(&icon, 50.0, 60.0, 1.0);
    let mut canvas = Canvas::new(&screen.image().frame());
    canvas.hits(&screen.find(&icon));
    let drawn = canvas.finish();
    assert_ne!(drawn.frame().rgb(50, 99), [90; 3]);
    assert_eq!(drawn.frame().rgb(200, 150), [90; 3]);
}
