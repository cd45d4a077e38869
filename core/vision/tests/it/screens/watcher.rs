use std::ops::Range;
use std::time::Duration;

use tapsight_vision::screen::{ScreenState, ScreenWatcher, is_black};
use tapsight_vision::{Image, Point};

use super::scene::{INK, Scene, WHITE, hash, home};

/// The time of a tick. There are 20 in a second.
fn at(tick: usize) -> Duration {
    Duration::from_millis(50 * tick as u64)
}

fn watch(watcher: &mut ScreenWatcher, ticks: Range<usize>, draw: impl Fn(Scene, usize) -> Scene) -> Vec<ScreenState> {
    let ground = home();
    ticks.map(|tick| watcher.feed(&draw(ground.clone(), tick).0.frame(), at(tick))).collect()
}

fn first_settled(states: &[ScreenState]) -> Option<usize> {
    states.iter().position(|state| state.settled)
}

fn spinner(scene: Scene, tick: usize) -> Scene {
    scene.fill([590 + 10 * (tick % 3), 320, 10, 20], WHITE)
}

/// A piece that slides for `length` ticks after `start`.
fn slide(scene: Scene, tick: usize, start: usize, length: usize) -> Scene {
    scene.fill([200 + 8 * tick.saturating_sub(start).min(length), 150, 30, 30], [0; 3])
}

#[test]
fn a_screen_settles_one_quiet_period_after_its_last_motion() {
    let states = watch(&mut ScreenWatcher::new(), 0..30, |scene, tick| slide(scene, tick, 0, 20));
    assert_eq!(first_settled(&states), Some(25));
    assert_eq!(states[29].still_for, at(9));
}

#[test]
fn a_spinner_is_learned_and_forgotten_while_other_motion_still_counts() {
    let mut watcher = ScreenWatcher::new();
    assert_eq!(first_settled(&watch(&mut watcher, 0..70, spinner)), Some(61));
    let [region] = watcher.restless_regions()[..] else { panic!("{:?}", watcher.restless_regions()) };
    assert!(region.contains(Point::new(1210.0, 660.0)) && region.width < 140, "{region}");

    watcher.acted(at(70));
    let states = watch(&mut watcher, 70..90, |scene, tick| slide(spinner(scene, tick), tick, 70, 10));
    assert_eq!(first_settled(&states), Some(15));

    watch(&mut watcher, 90..125, |scene, _| scene);
    assert_eq!(watcher.restless_regions(), []);
}

#[test]
fn quick_play_does_not_teach_that_the_board_never_stops() {
    let states = watch(&mut ScreenWatcher::new(), 0..128, |scene, tick| slide(scene, tick % 16, 0, 8));
    assert!(states.iter().enumerate().all(|(tick, state)| state.settled == (tick % 16 >= 13) && state.restless == 0.0));
}

#[test]
fn a_slow_fade_does_not_pass_for_stillness() {
    let fade = |scene: Scene, tick: usize| {
        scene.paint([0, 0, 640, 360], |_, _, c| c.map(|v| v.saturating_sub(3 * tick as u8)))
    };
    assert_eq!(first_settled(&watch(&mut ScreenWatcher::new(), 0..30, fade)), None);
}

#[test]
fn wandering_snow_is_ignored_in_time_but_a_dialog_is_not() {
    let snow = |scene: Scene, tick: usize| {
        (0..6).fold(scene, |scene, flake| {
            scene.fill([hash(flake) % 640, (hash(flake + 9) + 3 * tick) % 360, 4, 4], WHITE)
        })
    };
    let mut watcher = ScreenWatcher::new();
    assert!(watch(&mut watcher, 0..80, snow)[65..].iter().all(|state| state.settled));
    let states = watch(&mut watcher, 80..90, |scene, tick| snow(scene, tick).dialog("Leave the game?"));
    assert_eq!(first_settled(&states), Some(5));
}

#[test]
fn only_a_screen_that_ignores_input_is_frozen() {
    let (mut watcher, still) = (ScreenWatcher::new(), home().0);
    let frozen_at = |watcher: &mut ScreenWatcher, image: &Image, tick| watcher.feed(&image.frame(), at(tick)).frozen;
    assert!(!frozen_at(&mut watcher, &still, 0) && !frozen_at(&mut watcher, &still, 1000));
    watcher.acted(at(1000));
    watcher.acted(at(1150));
    assert!(!frozen_at(&mut watcher, &still, 1199) && frozen_at(&mut watcher, &home().captured(1280, 720), 1200));
    assert!(!frozen_at(&mut watcher, &spinner(home(), 0).0, 1201));
}

#[test]
fn a_turned_device_or_a_clock_that_steps_back_is_not_settled() {
    let mut watcher = ScreenWatcher::new();
    assert!(watch(&mut watcher, 0..10, |scene, _| scene)[9].settled);
    let turned = home().captured(360, 640);
    assert!(!watcher.feed(&turned.frame(), at(100)).settled && !watcher.feed(&turned.frame(), at(3)).settled);
}

#[test]
fn a_clock_that_starts_again_is_not_waited_for() {
    let mut watcher = ScreenWatcher::new();
    watcher.acted(Duration::from_secs(1_800_000_000));
    assert_eq!(first_settled(&watch(&mut watcher, 0..10, |scene, _| scene)), Some(5));
}

#[test]
fn black_allows_noise_and_a_pointer_but_not_a_word_or_a_dim_screen() {
    let black = || Scene::new(640, [6; 3]);
    assert!(is_black(&black().captured(1920, 1080).frame()));
    assert!(is_black(&black().fill([300, 200, 6, 9], WHITE).0.frame()));
    for lit in [black().text(292, 175, "Loading", WHITE), home().dimmed(2), Scene::new(640, INK)] {
        assert!(!is_black(&lit.0.frame()));
    }
}
