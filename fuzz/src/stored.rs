//! What tapsight stores: fingerprints, galleries, registries, runs, recordings, memory, and the results of suites and
//! of play-tests.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use miniz_oxide::mz_adler32_oxide;
use ring::digest::{SHA256, digest};
use serde_json::{Map, Value, json};
use tapsight::identity::{Embed, Embedder, Features, Gallery, Registry};
use tapsight::learn::Memory;
use tapsight::replay::{MakeOptions, make_script};
use tapsight::runs::{Trace, decide_again, page_with_data};
use tapsight::{Fingerprint, Frame, VisionError, suite};
use tapsight_playtest::{Program, Round, verify};

use crate::{Outcome, input};

type Read = fn(&Path) -> Outcome;

/// An input is of the format whose file it has.
const FORMATS: [(&str, Read); 6] = [
    ("inputs.jsonl", |run| Ok(decide_again(run, Arc::default()).map(drop)?)),
    ("trace.jsonl", trace),
    ("frames/first.jpg", recording),
    ("pack/pack.yaml", memory),
    ("1/suite.json", shards),
    ("0001/round.json", round),
];

/// A model that sees the same in everything.
struct Blind;

impl Embed for Blind {
    fn name(&self) -> String {
        "blind".into()
    }

    fn features(&self, pictures: &[Frame<'_>]) -> Result<Vec<Features>, VisionError> {
        Ok(vec![Features { whole: vec![1.0; 16], patches: vec![1.0; 16 * 64] }; pictures.len()])
    }
}

pub fn run(bytes: &[u8]) -> Outcome {
    if !bytes.starts_with(b"=== ") {
        return binary(bytes);
    }
    let files = input::files(bytes);
    let folder = input::folder(&files)?;
    FORMATS.iter().filter(|(file, _)| files.contains_key(*file)).try_for_each(|(_, read)| read(folder.path()))
}

fn binary(bytes: &[u8]) -> Outcome {
    if let Ok(print) = Fingerprint::from_bytes(bytes) {
        assert!(print.same_screen(&print));
        return Ok(());
    }
    // With a right checksum, a change gets as far as the fields.
    let (body, _) = bytes.split_last_chunk::<4>().ok_or("it is too short")?;
    let sealed = [body, &mz_adler32_oxide(1, body).to_le_bytes()].concat();
    let embedder = Embedder::new(Arc::new(Blind));
    let gallery = Gallery::from_bytes(embedder.clone(), &sealed).map(|gallery| drop(gallery.to_bytes()));
    Ok(gallery.or_else(|_| Registry::from_bytes(embedder, &sealed).map(|registry| drop(registry.to_bytes())))?)
}

fn trace(run: &Path) -> Outcome {
    let trace = Trace::read(run)?;
    drop((trace.junit(), trace.summary.to_string(), page_with_data(&trace, &(1..=usize::MAX), &[])));
    drop(Memory::new(run.join("memory")).learn(&[run.into()], None, None, &mut || false)?.to_string());
    Ok(())
}

fn recording(run: &Path) -> Outcome {
    drop(make_script(run, run.join("script.yaml"), &MakeOptions::default())?.to_string());
    Ok(())
}

fn memory(folder: &Path) -> Outcome {
    let (memory, pack) = (Memory::new(folder), folder.join("pack"));
    let findings = memory.learn(&[], Some(&pack), None, &mut || false)?;
    let ids = findings.proposals.iter().map(|proposal| proposal.id.as_str());
    Ok(["aa"].into_iter().chain(ids).try_for_each(|id| memory.accept(id, &pack).map(drop))?)
}

fn shards(folder: &Path) -> Outcome {
    let merged = suite::merge(&[folder.into()], Some(&folder.join("merged")))?;
    suite::Results::read(&merged.folder).expect("what was merged can be read");
    Ok(())
}

/// Nothing is replayed, since that would start the program which the input names.
fn round(rounds: &Path) -> Outcome {
    seal(&rounds.join("0001/hasty"))?;
    verify(rounds, None, None, Some(false), &Program::native())?.iter().for_each(|play| drop(play.to_string()));
    drop(Round::find(rounds, None, None)?.summary()?.to_string());
    Ok(())
}

/// Gives a log that has no head its chain of hashes, so that a change gets as far as the entries.
fn seal(play: &Path) -> Outcome {
    let (log, head) = (play.join("log.jsonl"), play.join("head.json"));
    if !head.exists() {
        let (mut sealed, mut hash) = (String::new(), String::new());
        for line in fs::read_to_string(&log)?.lines() {
            let mut entry: Map<String, Value> = serde_json::from_str(line)?;
            entry.extend([("time".into(), 0.into()), ("prev".into(), hash.into())]);
            let line = Value::from(entry).to_string();
            hash = digest(&SHA256, line.as_bytes()).as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
            sealed.extend([&line, "\n"]);
        }
        fs::write(head, json!({"lines": sealed.lines().count(), "hash": hash}).to_string())?;
        fs::write(log, sealed)?;
    }
    Ok(())
}
