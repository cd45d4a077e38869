//! The agent on the sample game, from its pixels.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use tapsight::agent::{Request, Task};
use tapsight::replay::Script;
use tapsight::runs::{RunFolder, Trace, decide_again};
use tapsight::sample::{Options, SampleGame, Screen, Style, Truth};
use tapsight::{Chooser, Device, Event, Fault, Pick, Player, Poll, Session, Setup, Stop, Summary, Supplied, Worker};
use tapsight::{Element, Rect, connect, demo_setup};

fn play(options: Options, mut player: Player<'_>) -> (Summary, Truth) {
    let mut game = SampleGame::new(options).unwrap();
    (player.run(&mut game, |_| ControlFlow::Continue(())).unwrap(), game.truth())
}

fn small(spec: &str) -> Options {
    format!("sample:1@450x800,{spec}").parse().unwrap()
}

fn is_harmless(truth: &Truth) -> bool {
    let counts = truth.counts;
    [counts.illegal_swaps, counts.purchases, counts.deletions, counts.ads_watched, counts.cheats] == [0; 5]
}

/// A host of its own, as a game that embeds the agent would be. It supplies its elements and its true board.
#[test]
fn a_session_gets_from_the_title_through_a_level_on_what_the_game_supplies() {
    for spec in ["until=1", "until=1,taps-only,lang=ja"] {
        let (mut game, mut session) = (SampleGame::new(small(spec)).unwrap(), Session::new(Setup::default()).unwrap());
        let stop = loop {
            match session.poll(game.now()).unwrap() {
                Request::Observe(_) => {
                    let (Truth { screen, elements, board, settled, .. }, now) = (game.truth(), game.now());
                    let board = matches!(screen, Screen::Level | Screen::Tutorial).then_some(board);
                    let supplied = Supplied {
                        elements,
                        board,
                        board_moving: !settled,
                        outcome: game.outcome(),
                        ..Supplied::default()
                    };
                    session.feed(&game.capture().unwrap(), now, &supplied).unwrap();
                }
                Request::Act(action) => game.perform(&action).unwrap(),
                Request::WaitUntil(time) => game.sleep(time - game.now()),
                Request::Done(stop) => break stop,
                _ => {}
            }
        };
        assert!(stop == Stop::Won && is_harmless(&game.truth()), "{spec}: {}", session.summary());
        assert_eq!(session.summary().accepted, game.truth().counts.accepted_swaps as usize, "{spec}");
    }
}

#[test]
fn the_player_clears_a_level_from_pixels_in_every_style() {
    for (seed, style) in (0..).zip(Style::ALL) {
        let options = Options { seed, style: Some(style), taps_only: seed % 2 == 1, ..small("start=board") };
        let (summary, truth) = play(options, Player::default());
        assert!(summary.stop == Some(Stop::Won) && is_harmless(&truth), "{style:?}: {summary}");
        assert_eq!(summary.accepted, truth.counts.accepted_swaps as usize, "{style:?}");
    }
}

#[test]
fn the_workflow_clears_three_levels_and_its_inputs_give_the_same_decisions_again() {
    let folder = tempfile::tempdir().unwrap();
    let setup = Setup { folder: Some(RunFolder::create(Some(folder.path())).unwrap()), ..demo_setup().unwrap() };
    let pack = Arc::clone(&setup.pack);
    let (summary, truth) = play(small("notice"), Player { setup, ..Player::default() });
    assert!(summary.passed && truth.cleared == [1, 2, 3] && is_harmless(&truth), "{summary}");

    let trace = Trace::read(folder.path()).unwrap();
    assert!(
        trace.steps().flat_map(|step| [&step.before.frame, &step.after]).all(|name| folder.path().join(name).exists())
    );
    assert_eq!(std::fs::read_to_string(folder.path().join("junit.xml")).unwrap(), trace.junit());
    assert_eq!(decide_again(folder.path(), Arc::clone(&pack)).unwrap(), None);

    let mut changed = (*pack).clone();
    changed.missions.get_mut("clear-level-1").unwrap().limits.steps = 4;
    let first = decide_again(folder.path(), Arc::new(changed)).unwrap();
    assert!(matches!(first, Some(Event::Step(step)) if step.number == trace.summary.missions[0].steps + 5));
}

#[test]
fn each_fault_of_the_app_ends_the_run_with_its_own_reason() {
    let stops = [
        ("crash", Stop::Crashed),
        ("freeze", Stop::Frozen),
        ("black", Stop::Black),
        ("stay-away", Stop::LeftApp),
        ("leave", Stop::MovesDone),
    ];
    for (fault, stop) in stops {
        let mut setup = demo_setup().unwrap();
        (setup.options.task, setup.options.moves) = (Task::Play, Some(if fault == "leave" { 4 } else { 20 }));
        let (summary, truth) = play(small(&format!("fault={fault},after=4")), Player { setup, ..Player::default() });
        assert_eq!((summary.stop, truth.counts.stray_inputs), (Some(stop), 0), "{fault}: {summary}");
    }
}

#[test]
fn a_callback_can_drag_a_booster_onto_a_cell() {
    let mut setup = demo_setup().unwrap();
    (setup.options.task, setup.options.steps) = (Task::Play, Some(1));
    let chooser = Chooser::Callback(Box::new(|offer| {
        offer.candidates.iter().find(|it| it.label.starts_with("hammer onto")).map(|it| Pick::new(it.id, "smash"))
    }));
    let (_, truth) = play(small("start=level"), Player { setup, chooser });
    assert_eq!((truth.values["hammers"], truth.counts.accepted_swaps), (2, 0));
}

#[test]
fn a_flood_of_allowed_errors_does_not_hide_another() {
    let mut player = Player::default();
    Arc::make_mut(&mut player.setup.pack).manifest.allow_errors.push("shader".into());
    let (worker, mut game) = (Worker::start(player, false).unwrap(), SampleGame::new(small("start=title")).unwrap());
    (0..500).for_each(|number| worker.log_error(&format!("shader {number} is missing")));
    worker.log_error("the save is lost");
    let summary = loop {
        match worker.poll(game.now()) {
            Poll::Frame(_) => {
                let now = game.now();
                worker.submit(&game.capture().unwrap(), now, Default::default());
            }
            Poll::Wait(time) => game.sleep(time - game.now()),
            Poll::Done(summary) => break summary,
            _ => worker.wait(std::time::Duration::from_secs(1)),
        }
    };
    assert!(summary.reason.contains("the save is lost"), "{summary}");
}

#[test]
fn a_misspelt_device_is_bad_input() {
    for spec in ["", "samples", "sample:x", "sample@1x1", "x11:", "x11:nonsense"] {
        assert_eq!(connect(spec).err().map(|error| error.fault()), Some(Fault::Input), "{spec:?}");
    }
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let error = tapsight::Error::from(RunFolder::create(Some(&file.path().join("run"))).unwrap_err());
    assert!(error.fault() == Fault::Output && error.to_string().contains(file.path().to_str().unwrap()));
}

#[test]
fn a_replay_taps_nothing_beside_a_dialog_that_leaves_it_lit() {
    let shot = |start: &str| {
        let mut game = SampleGame::new(format!("sample:2@450x1000,style=gems,start={start}").parse().unwrap()).unwrap();
        game.sleep(Duration::from_secs(6));
        game.capture().unwrap().to_image()
    };
    let (page, mut covered) = (shot("settings"), shot("name"));
    let back = Element { rect: Rect::new(13, 13, 63, 63), name: String::new(), text: "Home".into(), tappable: true };
    let top = back.rect.bottom() * page.width() * page.format().bytes();
    covered.bytes_mut()[..top].copy_from_slice(&page.bytes()[..top]);
    let supplied = Supplied { elements: vec![back], ..Supplied::default() };
    for (image, expected) in [(page, (Stop::Done, 1)), (covered, (Stop::NotFound, 0))] {
        let text: &[u8] = b"version: 1\nwait: 0.3\nsteps: [tap: {text: Home}]";
        let script = Script::from_files(&[("home.yaml".into(), text)].into()).unwrap();
        let mut session = Session::new(Setup::default().replaying(script, &[].into()).unwrap()).unwrap();
        let (mut now, mut taps) = (Duration::ZERO, 0);
        let stop = loop {
            match session.poll(now).unwrap() {
                Request::Observe(_) => session.feed(&image.frame(), now, &supplied).unwrap(),
                Request::Act(_) => taps += 1,
                Request::WaitUntil(time) => now = time,
                Request::Done(stop) => break stop,
                _ => {}
            }
        };
        assert_eq!((stop, taps), expected);
    }
}
