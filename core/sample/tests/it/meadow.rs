//! The top-down area.

use tapsight_protocol::Action;
use tapsight_sample::{Options, SampleGame, Screen, Stuff};
use tapsight_vision::Point;

use crate::{act, center, game, tap};

fn press(game: &mut SampleGame, key: &str, hold_ms: u32) -> Screen {
    act(game, Action::Key { key: key.into(), hold_ms })
}

/// Drags the joystick toward a thing until the hero is beside it, with a step aside after each that gained nothing.
fn walk_to(game: &mut SampleGame, name: &str) {
    let (target, stick) = (center(game, name), center(game, "joystick"));
    let near = if name.contains('-') { 12.0 } else { 40.0 };
    let mut aside = 0;
    for _ in 0..200 {
        let hero = game.truth().meadow.hero;
        let (gap, (x, y)) = (hero.distance(target), (target.x - hero.x, target.y - hero.y));
        if gap < near {
            return;
        }
        let (x, y) = if aside > 0 { (-y, x) } else { (x, y) };
        act(game, Action::Drag { from: stick, to: Point::new(stick.x + 30.0 * x / gap, stick.y + 30.0 * y / gap) });
        let stuck = game.truth().meadow.hero.distance(hero) < 2.0;
        aside = if stuck && aside == 0 { 2 } else { (aside - 1).max(0) };
    }
    panic!("{name} is out of reach");
}

#[test]
fn the_recipe_takes_both_the_field_and_the_chest() {
    let mut game = game("start=village");
    assert_eq!(tap(&mut game, "meadow"), Screen::Meadow);
    for name in ["wood-1", "wood-2"] {
        walk_to(&mut game, name);
        press(&mut game, "e", 0);
    }
    walk_to(&mut game, "workbench");
    assert_eq!((tap(&mut game, "use craft"), game.truth().meadow.crafted), (Screen::Workbench, vec![]));
    press(&mut game, "escape", 0);
    walk_to(&mut game, "chest");
    assert_eq!((press(&mut game, "e", 0), tap(&mut game, "take-all close")), (Screen::Chest, Screen::Meadow));
    walk_to(&mut game, "workbench");
    tap(&mut game, "use craft close");
    let meadow = game.truth().meadow;
    assert_eq!((meadow.crafted, meadow.chest.len()), (vec![Stuff::Pickaxe], 0));
    assert_eq!((meadow.inventory.get("wood"), meadow.inventory.get("pickaxe")), (None, Some(&1)));
    assert_eq!([press(&mut game, "Tab", 0), press(&mut game, "tab", 0)], [Screen::Inventory, Screen::Meadow]);
}

#[test]
fn held_keys_walk_the_way_of_the_screen_and_never_into_what_is_solid() {
    for seed in 0..300 {
        let (width, height) = if seed % 2 == 0 { (360, 640) } else { (640, 360) };
        let mut game =
            SampleGame::new(Options { seed, width, height, start: Screen::Meadow, ..Options::default() }).unwrap();
        for (key, (x, y)) in [("up", (0.0, -1.0)), ("d", (1.0, 0.0)), ("down+left", (-1.0, 1.0)), ("w", (0.0, -1.0))] {
            let before = game.truth().meadow.hero;
            press(&mut game, key, 700);
            let meadow = game.truth().meadow;
            assert!((meadow.hero.x - before.x) * x + (meadow.hero.y - before.y) * y > -1.0, "seed {seed}: {key}");
            let bushes = meadow.things.iter().filter(|thing| thing.name.starts_with("bush"));
            assert!(bushes.map(|bush| bush.rect.center().distance(meadow.hero)).all(|gap| gap > 32.0), "seed {seed}");
        }
    }
}
