//! Reading what runs leave. `run-v1` is the sample game from its title to one swap, as version 1 wrote it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tapsight_agent::PlayOptions;
use tapsight_protocol::{Event, Header, MissionEnd, Stop, Summary};
use tapsight_runs::{Recorder, RunFolder, Trace, VERSION, decide_again, frame_name};
use tapsight_vision::{Image, PixelFormat};

fn stored() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/run-v1")
}

fn read(text: &[u8]) -> Result<Trace, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("trace.jsonl"), text).unwrap();
    Trace::read(folder.path()).map_err(|error| error.to_string())
}

fn recorder(folder: &Path) -> Recorder {
    let header = Header { version: VERSION, task: Some("a \"b\"".into()), ..Header::default() };
    Recorder::new(RunFolder::create(Some(folder)).unwrap(), header, &PlayOptions::default(), None).unwrap()
}

#[test]
fn a_run_of_version_1_opens() {
    let trace = Trace::read(stored()).unwrap();
    let labels: Vec<_> = trace.steps().map(|step| &step.chosen().unwrap().label).collect();
    assert!(labels[..2] == [r#"tap "play""#, r#"tap "level-1""#] && labels[2].starts_with("swap"));
    assert_eq!((trace.summary.stop, trace.summary.accepted), (Some(Stop::MovesDone), 1));
    // A later release may decide otherwise, but must be able to read the inputs.
    assert!(decide_again(stored(), Arc::default()).is_ok());
}

#[test]
fn a_trace_that_is_cut_off_anywhere_keeps_its_whole_lines() {
    let text = fs::read(stored().join("trace.jsonl")).unwrap();
    let header = text.iter().position(|&byte| byte == b'\n').unwrap();
    for length in (header + 1..text.len() - 1).step_by(97) {
        let trace = read(&text[..length]).unwrap();
        assert_eq!(trace.events.len() + 1, text[..=length].iter().filter(|&&byte| byte == b'\n').count());
        assert!(!trace.summary.passed && trace.junit().contains(r#"errors="1""#));
    }
}

#[test]
fn damage_and_a_later_version_are_named() {
    let text = fs::read_to_string(stored().join("trace.jsonl")).unwrap();
    let error = |text: &str| read(text.as_bytes()).unwrap_err();
    assert!(error(&text.replacen(r#""version":1"#, r#""version":2"#, 1)).contains("has version 2"));
    assert!(error(&text.replacen(r#""event":"step""#, "oops", 1)).contains("trace.jsonl: line 4"));
    assert!(error("").contains("does not begin as a trace"));
}

#[test]
fn a_frame_is_stored_once_and_an_earlier_run_is_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    let images =
        [(16, 8), (8, 16), (16, 8)].map(|(width, height)| Image::blank(width, height, PixelFormat::Bgra).unwrap());
    let mut first = recorder(folder.path());
    images.iter().for_each(|image| first.frame(&frame_name(image), image).unwrap());
    assert!(RunFolder::create(Some(folder.path())).unwrap_err().to_string().contains("still writing"));
    first.event(&Event::End(Summary::default())).unwrap();
    drop((recorder(folder.path()), first));
    let count = |inner: &str| folder.path().join(inner).read_dir().unwrap().count();
    assert_eq!((count("earlier/0001/frames"), count("frames")), (2, 0));
}

#[test]
fn junit_fails_only_the_deciding_try_and_keeps_text_as_text() {
    let end = |passed, stop| MissionEnd {
        name: "m".into(),
        passed,
        stop,
        reason: "<a>&\0".into(),
        steps: 1,
        seconds: 1.5,
        frame: None,
    };
    let junit = |missions: Vec<MissionEnd>| {
        let (folder, last) = (tempfile::tempdir().unwrap(), missions.last().unwrap().clone());
        let summary = Summary { passed: last.passed, stop: Some(last.stop), missions, ..Summary::default() };
        recorder(folder.path()).event(&Event::End(summary)).unwrap();
        fs::read_to_string(folder.path().join("junit.xml")).unwrap()
    };
    let retried = junit(vec![end(false, Stop::Limit), end(true, Stop::Done)]);
    assert!(retried.contains(r#"name="a &quot;b&quot;" tests="2" failures="0" errors="0" time="3.000" skipped="1""#));
    assert!(junit(vec![end(false, Stop::Limit)]).contains(r#"<failure type="limit" message="&lt;a&gt;&amp; "/>"#));
    assert!(junit(vec![end(false, Stop::Unmet)]).contains(r#"failures="0" errors="1""#));
}
