use tapsight_vision::screen::{Comparison, Fingerprint, Reason};
use tapsight_vision::{Image, PixelFormat};

use super::scene::{INK, Scene, WHITE, hash, home, home_on, shop};

fn compare(a: &Image, b: &Image) -> Comparison {
    let (a, b) = (Fingerprint::new(&a.frame()), Fingerprint::new(&b.frame()));
    assert_eq!(a.compare(&b), b.compare(&a), "the order matters");
    a.compare(&b)
}

#[track_caller]
fn assert_verdict(a: &Scene, b: &Scene, expected: Option<Reason>) {
    for later in [b.0.clone(), b.captured(b.0.width() * 5 / 8, 450), b.captured(b.0.width() * 3 / 2, 1080)] {
        let verdict = compare(&a.0, &later);
        assert_eq!((verdict.same, verdict.reason), (expected.is_none(), expected), "{later:?}: {verdict:?}");
    }
}

#[test]
fn art_counters_and_banners_do_not_make_another_screen() {
    assert_verdict(&home(), &home(), None);
    assert_verdict(&home(), &home_on(640, 0, 2, "7"), None);
    let banner = home().fill([440, 320, 190, 34], [200, 60, 90]).text(448, 332, "Summer sale ends soon", WHITE);
    assert_verdict(&home(), &banner, None);
    assert_verdict(
        &home().dimmed(4).dialog("Leave the game?"),
        &home_on(640, 0, 2, "7").dimmed(4).dialog("Leave the game?"),
        None,
    );
}

#[test]
fn a_wider_device_shows_the_same_screen() {
    assert_verdict(&home(), &home_on(780, 0, 1, "12,400"), None);
    assert_verdict(&home(), &home_on(780, 37, 1, "12,400"), None);
    let picture = home().0;
    let barred = Scene::new(860, [0; 3]).paint([150, 0, 640, 360], |x, y, _| picture.frame().rgb(x, y));
    assert_verdict(&home(), &barred, None);
}

#[test]
fn a_dialog_makes_another_screen_with_or_without_dimming() {
    for tenths in [10, 7, 3] {
        assert!(!compare(&home().0, &home().dimmed(tenths).dialog("Leave the game?").0).same, "{tenths}");
    }
    let drawer = home().fill([470, 30, 170, 330], WHITE).text(490, 60, "Notifications", INK);
    assert_verdict(&home(), &drawer, Some(Reason::Dialog));
    assert_verdict(&home(), &home().dimmed(6), Some(Reason::Shade));
}

#[test]
fn dialogs_that_differ_only_in_their_text_are_told_apart() {
    for tenths in [10, 4] {
        let [a, b] =
            ["Spend 50 gems to go on?", "Delete your saved game?"].map(|text| home().dimmed(tenths).dialog(text));
        assert_verdict(&a, &b, Some(Reason::Text));
    }
    let asking = |text| home().dimmed(4).dialog(text);
    assert_verdict(&asking("Save game?"), &asking("Quit game?"), Some(Reason::Text));
    assert_verdict(&asking("Refills in 04:59"), &asking("Refills in 04:12"), None);
    let sheet = |text| home().dimmed(4).fill([0, 270, 640, 90], WHITE).text(228, 300, text, INK);
    assert_verdict(&sheet("Spend 50 gems to go on?"), &sheet("Delete your saved game?"), Some(Reason::Text));
}

#[test]
fn another_tab_and_another_menu_are_told_apart() {
    assert!(compare(&shop(0, 0).0, &shop(1, 0).0).evidence.tab_moved);
    for other in [shop(1, 0), shop(0, 17), home()] {
        assert!(!compare(&shop(0, 0).0, &other.0).same);
    }
    assert_eq!(compare(&home().0, &home().captured(360, 640)).reason, Some(Reason::Shape));
}

#[test]
fn bare_screens_are_compared_by_colour() {
    assert_verdict(&Scene::new(640, [0; 3]), &Scene::new(640, [0; 3]), None);
    assert_verdict(&Scene::new(640, [0; 3]), &Scene::new(640, WHITE), Some(Reason::Shade));
    assert_verdict(&Scene::new(640, [200, 60, 60]), &Scene::new(640, [60, 130, 60]), Some(Reason::Shade));
}

#[test]
fn the_distance_grows_with_the_change() {
    let later = [home(), home_on(640, 0, 1, "7"), home_on(640, 0, 2, "7"), shop(0, 0)];
    let distances = later.map(|later| compare(&home().0, &later.0).distance);
    assert!(distances[0] == 0.0 && distances.is_sorted_by(|a, b| a < b) && distances[3] <= 1.0, "{distances:?}");
}

#[test]
fn frames_of_any_shape_compare() {
    let sizes = [(1, 1), (2, 3), (1, 900), (5000, 2), (3000, 3), (33, 47), (400, 300), (300, 170)];
    let noise = |(width, height): (usize, usize)| {
        Image::new((0..width * height).map(|at| hash(at) as u8).collect(), width, height, PixelFormat::Gray).unwrap()
    };
    for (index, &a) in sizes.iter().enumerate() {
        assert_eq!(compare(&noise(a), &noise(a)).distance, 0.0, "{a:?}");
        for &b in &sizes[..index] {
            let diff = tapsight_vision::screen::Diff::new(&noise(a).frame(), &noise(b).frame());
            assert!((0.0..=1.0).contains(&diff.comparison.distance), "{a:?} {b:?}");
        }
    }
}
