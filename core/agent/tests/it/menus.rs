//! The built-in policy, the advisories, and the checks around a tap.

use tapsight_agent::PlayOptions;
use tapsight_protocol::{Effect, Stop};

use crate::host::Run;
use crate::stage::Stage;

fn play(stage: &mut Stage) -> Run {
    stage.play(PlayOptions::default(), "")
}

fn removed_by(run: &Run, name: &str) -> Vec<String> {
    let candidates = run.steps.iter().flat_map(|step| &step.candidates);
    let removed = candidates.filter(|it| it.removed.as_ref().is_some_and(|removal| removal.name == name));
    let mut labels: Vec<String> = removed.map(|it| it.label.clone()).collect();
    labels.sort();
    labels.dedup();
    labels
}

#[test]
fn it_takes_progress_buttons_the_lowest_level_and_late_crosses_in_both_languages() {
    let english = "title: Settings, Play>map\n map: 500, 3, 2, 1>offer\n offer: $1.99, No thanks>ad\n \
        ad: Close@5>lost\n lost: Continue for 50 gems, Retry>won\n won:";
    let japanese = "title: 設定, スタート>map\n map: ２, １>offer\n offer: ¥160, あとで>ad\n ad: 閉じる@5>lost\n \
        lost: 広告を見る, リトライ>won\n won:";
    for (game, taps) in [
        (english, ["Play", "1", "No thanks", "Close", "Retry"]),
        (japanese, ["スタート", "１", "あとで", "閉じる", "リトライ"]),
    ] {
        let mut stage = Stage::new(game);
        assert_eq!((play(&mut stage).summary.stop, &stage.taps[..]), (Some(Stop::Won), &taps[..]));
    }
}

#[test]
fn a_button_that_does_nothing_is_dropped_and_the_run_ends_with_a_reason() {
    let mut stage = Stage::new("title: Play, Buy gems, Quit");
    let run = play(&mut stage);
    assert_eq!((run.summary.stop, &stage.taps[..]), (Some(Stop::NoProgress), &["Play", "Play"][..]));
    assert_eq!(removed_by(&run, "no_effect"), [r#"tap "Play""#]);
    assert_eq!(removed_by(&run, "purchase"), [r#"tap "Buy gems""#]);
    assert!(run.summary.reason.contains("on title") && !run.steps.last().unwrap().advisories.is_empty());
}

#[test]
fn a_cycle_of_screens_is_left_by_the_way_not_yet_taken() {
    let mut stage = Stage::new("hall: Back>title, Adventure>won\n title: Play>hall\n won:");
    let run = play(&mut stage);
    assert_eq!((run.summary.stop, removed_by(&run, "cycle")), (Some(Stop::Won), vec![r#"tap "Back""#.to_string()]));
}

#[test]
fn it_guesses_before_it_undoes_its_own_progress() {
    let mut stage =
        Stage::new("title: Play>hall\n hall: Back>title, Garden>garden, Cellar>won\n garden: Back>hall\n won:");
    assert_eq!(play(&mut stage).summary.stop, Some(Stop::Won));
    assert_eq!(stage.taps, ["Play", "Garden", "Back", "Cellar"]);
}

#[test]
fn each_character_is_talked_to_once() {
    let mut stage = Stage::new("village: 1001-mira>talk, 1002-pip>talk, Back>won\n talk: OK>village\n won:");
    let run = play(&mut stage);
    assert_eq!(stage.taps, ["1001-mira", "OK", "1002-pip", "OK", "Back"]);
    assert_eq!(removed_by(&run, "talked_to").len(), 2);
}

#[test]
fn what_pops_up_between_the_choice_and_the_tap_is_not_tapped() {
    let mut stage = Stage::new("title: Play>won\n offer: Special gift, Close>title\n won:");
    stage.pop_up = Some((1, "offer"));
    let run = play(&mut stage);
    assert_eq!((run.steps[0].effect, &stage.taps[..]), (Effect::Withheld, &["Close", "Play"][..]));
}

#[test]
fn an_app_that_leaves_is_brought_back_and_the_way_out_is_not_taken_again() {
    let game = "title: Play>away, Start>won\n away: OK\n won:";
    let mut stage = Stage::new(game);
    assert_eq!((play(&mut stage).summary.stop, &stage.taps[..]), (Some(Stop::Won), &["Play", "Start"][..]));
    let mut stage = Stage::new(game);
    stage.stays_away = true;
    assert_eq!((play(&mut stage).summary.stop, &stage.taps[..]), (Some(Stop::LeftApp), &["Play"][..]));
}

#[test]
fn a_crash_a_black_screen_and_a_logged_error_each_end_the_run() {
    let crashed = play(&mut Stage::new("title: Play>crash\n crash: OK")).summary;
    assert!(crashed.stop == Some(Stop::Crashed) && crashed.reason.contains("SIGSEGV"));
    assert_eq!(play(&mut Stage::new("title: Play>black\n black:")).summary.stop, Some(Stop::Black));
    let mut stage = Stage::new("title: Play>map\n map: 1");
    stage.error = Some("NullReference");
    let run = play(&mut stage);
    assert!(run.summary.stop == Some(Stop::Failed) && run.steps[0].notes[0].contains("NullReference"));
}

#[test]
fn on_a_whole_desktop_nothing_is_tapped_without_a_pack() {
    let options = PlayOptions { whole_desktop: true, ..PlayOptions::default() };
    let mut stage = Stage::new("title: Play>won\n won:");
    assert_eq!((stage.play(options.clone(), "").summary.stop, stage.inputs.len()), (Some(Stop::NoBoard), 0));
    assert_eq!(stage.play(options, "== pack.yaml\nversion: 1").summary.stop, Some(Stop::Won));
}

#[test]
fn a_saved_game_is_continued_and_not_replaced() {
    let mut stage = Stage::new("title: New Game>won, Continue>won\n won:");
    assert_eq!((play(&mut stage).summary.stop, &stage.taps[..]), (Some(Stop::Won), &["Continue"][..]));
    let mut stage = Stage::new("title: New Game>won, Continue>hall, Credits\n hall: Back>title\n won:");
    assert_eq!(play(&mut stage).summary.stop, Some(Stop::NoProgress));
    let mut stage = Stage::new("title: New Game>won, Continue\n won:");
    play(&mut stage);
    assert_eq!(stage.taps, ["Continue", "Continue", "New Game"]);
}
