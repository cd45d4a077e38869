use tapsight_vision::screen::{changed_regions, scroll_offset};
use tapsight_vision::{Image, Rect};

use super::scene::{INK, Scene, WHITE, home, home_on, shop};

fn scroll(before: &Image, after: &Image) -> Option<(i32, i32)> {
    scroll_offset(&before.frame(), &after.frame()).unwrap().map(|scroll| (scroll.dx, scroll.dy))
}

#[test]
fn each_change_gets_one_close_box_in_the_later_frame() {
    let later = home().fill([200, 100, 100, 60], [255, 0, 0]).fill([20, 330, 6, 6], WHITE);
    for scale in [1, 2, 3] {
        let regions = changed_regions(&home().0.frame(), &later.captured(640 * scale, 360 * scale).frame());
        assert_eq!(regions.len(), 2, "{regions:?}");
        for (region, truth) in regions.into_iter().zip([[200, 100, 100, 60], [20, 330, 6, 6]]) {
            let truth = Rect::from(truth.map(|value| value * scale));
            let slack = (region.width - truth.width).max(region.height - truth.height);
            assert!(region.union(truth) == region && slack <= 24, "{region} for {truth}");
        }
    }
}

#[test]
fn noise_and_rescaling_are_no_change_but_a_slight_dimming_is() {
    assert_eq!(changed_regions(&home().0.frame(), &home().captured(1024, 576).frame()), []);
    assert!(changed_regions(&home().0.frame(), &home().dimmed(8).0.frame())[0].area() > 1280 * 640);
}

#[test]
fn a_list_of_like_rows_scrolls_under_its_header() {
    // 40 and 120 are whole rows, so that only the names show the move.
    for units in [0, 1, 4, 17, 40, 62, 99, 120, 203] {
        assert_eq!(scroll(&shop(0, 0).0, &shop(0, units).captured(1280, 720)), Some((0, -2 * units as i32)));
        assert_eq!(scroll(&shop(0, units).0, &shop(0, 0).0), Some((0, 2 * units as i32)));
    }
    let (_, dy) = scroll(&shop(0, 0).captured(1000, 563), &shop(0, 55).captured(1000, 563)).unwrap();
    assert!((dy + 86).abs() <= 1, "{dy}");
}

#[test]
fn a_map_pans_in_both_directions_while_a_counter_changes() {
    let world = Scene::new(640, INK).art([0, 0, 640, 360], 5).0;
    let view = |left: usize, top: usize, coins| {
        home_on(640, 0, 1, coins).paint([130, 50, 380, 240], |x, y, _| world.frame().rgb(left + x, top + y)).0
    };
    assert_eq!(scroll(&view(200, 20, "15"), &view(63, 111, "9,800")), Some((137, -91)));
}

#[test]
fn other_changes_and_endless_patterns_have_no_offset() {
    for other in [home().dialog("Leave the game?"), home_on(640, 0, 1, "7"), shop(0, 0)] {
        assert_eq!(scroll(&home().0, &other.0), None);
    }
    let tiles = |shift: usize| {
        let tile = |x: usize, y: usize, _| if x % 90 < 60 && (y + shift) % 90 < 60 { WHITE } else { INK };
        Scene::new(640, INK).paint([0, 0, 640, 360], tile).0
    };
    assert_eq!(scroll(&tiles(0), &tiles(25)), None);
    let error = scroll_offset(&home().0.frame(), &home().captured(64, 36).frame()).unwrap_err();
    assert!(error.to_string().contains("1280x720 and 64x36"), "{error}");
}
