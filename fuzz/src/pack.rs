//! A pack, as a zip or as its files, with its map, its taught boards and its cases.

use std::sync::Arc;

use tapsight::agent::guards::Guards;
use tapsight::map::Survey;
use tapsight::pack::Eyes;
use tapsight::{Rect, cases, pack_from_files, pack_from_zip};

use crate::{Outcome, input};

pub fn run(bytes: &[u8]) -> Outcome {
    let files = input::files(bytes);
    let pack = match bytes.starts_with(b"PK") {
        true => pack_from_zip(bytes),
        false => pack_from_files(files.clone().into_iter().collect()),
    }?;
    Guards::new(&pack, &[]);
    pack.board_hints(Rect::new(0, 0, 320, 200));
    Eyes::new(Arc::new(pack));
    if files.contains_key("map.yaml") {
        drop(Survey::open(input::folder(&files)?.path())?.save()?.to_string());
    }
    if files.keys().any(|name| name.starts_with("cases/")) {
        drop(cases::test(input::folder(&files)?.path(), &cases::Options::default())?.to_string());
    }
    Ok(())
}
