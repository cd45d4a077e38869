//! Missions and workflows.

use tapsight_agent::{PlayOptions, Task};
use tapsight_protocol::{Action, Event, Stop};

use crate::host::Run;
use crate::stage::Stage;

const GAME: &str = "title: Shop>shop, Play>map\n shop: Buy gems>thanks, Back>title\n thanks: Back>title\n \
    map: 1>error, 2>prize\n error: Back>map\n prize: \"Well done\"";
const MANIFEST: &str = "== pack.yaml\nversion: 1\nscreens: {title: {text: a}, shop: {text: b}, map: {text: c}, error: {text: d}, thanks: {text: e}}\n";

fn mission(yaml: &str) -> (PlayOptions, String) {
    let options = PlayOptions { task: Task::Mission("m".into()), ..PlayOptions::default() };
    (options, format!("{MANIFEST}== missions/m.yaml\ngoal: Test it\n{yaml}"))
}

fn run(yaml: &str) -> (Run, Stage) {
    let (mut stage, (options, files)) = (Stage::new(GAME), mission(yaml));
    (stage.play(options, &files), stage)
}

#[test]
fn steps_are_followed_and_each_goal_has_the_frame_that_proved_it() {
    let (run, stage) =
        run("steps: [{tap_text: shop}, {wait_for: {screen: shop}}, {type: hi}]\nsuccess: {screen: map, visited: shop}");
    assert_eq!((run.summary.passed, &stage.taps[..]), (true, &["Shop", "Back", "Play"][..]));
    assert_eq!(stage.inputs[1], Action::Text { text: "hi".into() });
    let proofs = run.events.iter().filter_map(|event| if let Event::Goal(proof) = event { Some(proof) } else { None });
    let proofs: Vec<_> = proofs.map(|proof| (&*proof.condition, proof.met, &*proof.frame, proof.step)).collect();
    assert_eq!(proofs, [("visited: shop", true, "shop", 1), ("screen: map", true, "map", 4)]);
}

#[test]
fn a_guard_holds_against_a_step_unless_the_mission_allows_it_by_name() {
    let steps = "steps: [{tap_text: Shop}, {tap_text: Buy gems}]";
    let (refused, stage) = run(steps);
    assert!(!refused.summary.passed && refused.summary.reason.contains("step 2 may not") && stage.taps == ["Shop"]);
    assert!(!run(&format!("{steps}\nallow: ad")).0.summary.passed);
    assert_eq!(run(&format!("{steps}\nallow: purchase")).1.taps, ["Shop", "Buy gems"]);
}

#[test]
fn a_step_taps_no_caption_that_only_mentions_its_words() {
    let (options, files) = mission("steps: [{tap_text: Play}, {tap_text: Accept}]");
    let mut stage = Stage::new("title: How to play, 1 Play now>terms\n terms: Do not accept");
    assert_eq!((stage.play(options, &files).summary.stop, &stage.taps[..]), (Some(Stop::Failed), &["1 Play now"][..]));
}

#[test]
fn preconditions_and_limits_have_their_own_stops() {
    assert_eq!(run("requires: {screen: map}\nsuccess: {screen: shop}").0.summary.stop, Some(Stop::Unmet));
    let limited = run("success: {screen: thanks}\nlimits: {steps: 2}").0.summary;
    assert_eq!((limited.stop, limited.steps), (Some(Stop::Limit), 2));
}

#[test]
fn a_retry_avoids_what_failed_before_and_a_failed_stage_branches() {
    let files = format!(
        "{MANIFEST}== missions/win.yaml\ngoal: Win\nsuccess: {{text: Well done}}\nfailure: {{screen: error}}\n\
         == missions/leave.yaml\ngoal: Leave\nsuccess: {{screen: map}}\n\
         == workflows/w.yaml\nstages:\n  win: {{retries: 1, on_pass: pass, on_fail: leave}}\n  leave: {{on_pass: win}}"
    );
    let mut stage = Stage::new(GAME);
    let run = stage.play(PlayOptions { task: Task::Workflow("w".into()), ..PlayOptions::default() }, &files);
    let missions: Vec<_> = run.summary.missions.iter().map(|end| (&*end.name, end.passed)).collect();
    assert_eq!(missions, [("win", false), ("win", false), ("leave", true), ("win", true)]);
    assert_eq!((run.summary.passed, &stage.taps[..]), (true, &["Play", "1", "Back", "2"][..]));
    let ruled_out = &run.steps.last().unwrap().advisories;
    assert_eq!(ruled_out, &[r#"tap "1": an earlier mission failed after it"#]);
}

#[test]
fn a_condition_for_a_model_is_two_questions_and_both_must_be_yes() {
    let (options, files) =
        mission("success: {screen: title, ask: {whole: Is it a title?, detail: Is it red?}}\nlimits: {steps: 1}");
    for (detail, passed) in [("yes", true), ("no", false)] {
        let answer = |it: &tapsight_protocol::Question| {
            Some(if it.prompt.starts_with("Is it a") { "yes" } else { detail }.into())
        };
        let run = Stage::new(GAME).ask(options.clone(), &files, answer);
        assert!(run.summary.passed == passed && run.questions[1].prompt.starts_with("Is it red?"));
        assert_eq!(run.summary.usage.calls, run.questions.len() as u64);
    }
}

#[test]
fn typed_text_reaches_the_game_and_not_the_trace() {
    let (run, stage) = run("steps: [{type: hunter2}]");
    assert_eq!(stage.inputs, [Action::Text { text: "hunter2".into() }]);
    assert_eq!(run.steps[0].actions, [Action::Text { text: "*******".into() }]);
    assert!(!format!("{:?}", run.steps).contains("hunter2"));
}

#[test]
fn a_gesture_called_wait_does_not_take_waiting_off_the_list() {
    let (options, files) = mission("prefer: wait\nsuccess: {screen: shop}\nlimits: {steps: 3}");
    let files = files.replace("version: 1\n", "version: 1\ngestures: {wait: {key: space}}\n");
    let run = Stage::new("title: Quit").play(options, &files);
    assert_eq!((run.summary.stop, run.summary.steps), (Some(Stop::Limit), 3));
}

#[test]
fn a_build_with_no_luau_cannot_run_a_mission_that_has_a_script() {
    let (run, stage) = run(
        "steps: [{tap_text: Shop}]\nfailure: {all: [{screen: error}, {script: s}]}\n== scripts/s.luau\nreturn true",
    );
    assert_eq!((run.summary.stop, stage.taps.len()), (Some(Stop::Error), 0));
    assert!(run.summary.reason.contains("has no Luau"));
}
