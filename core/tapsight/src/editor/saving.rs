//! One press of Save: the page's edits, and the cases that go with them.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use tapsight_pack::{Pack, VERSION, read_document};

use super::draft::{Draft, Edit};
use super::folder::{CASES, Change, Folder};
use super::frames::{Frames, Shot, Source};
use super::look::Looker;
use crate::cases::Expected;
use crate::text::ReadText;
use crate::{Image, PixelFormat, Result, cases};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Save {
    /// What it does, for the Undo button.
    pub label: String,
    /// The revision that the page showed when the tester began.
    seen: u64,
    pub edits: Vec<Edit>,
    /// The frame that the tester pointed at. It becomes a case.
    frame: Option<Source>,
}

impl Save {
    /// `pack` is what the edits make, through which the page has usually looked at every saved frame already.
    pub fn changes(
        &self,
        pack: Arc<Pack>,
        folder: &Folder,
        frames: &mut Frames,
        looker: &mut Looker,
    ) -> Result<Vec<Change>> {
        let mut draft = Draft::new(folder, frames, &self.edits)?;
        let listing = folder.listing();
        let names = listing.keys().filter_map(|file| file.strip_prefix(CASES)?.strip_prefix('/')?.strip_suffix(".png"));
        let pointed = self.frame.as_ref().map(|source| frames.get(source, folder)).transpose()?;
        let (mut own_name, mut altered) = (None, Vec::new());
        for name in names.filter(|_| pointed.is_some() || self.edits.iter().any(Edit::changes_sight)) {
            // A picture that cannot be read is for `pack test` to report.
            let Ok(shot) = frames.get(&picture(name), folder) else { continue };
            if pointed.as_ref().is_some_and(|pointed| same_pixels(&pointed.image, &shot.image)) {
                own_name = Some(name.to_owned());
            } else if gist(looker, &folder.pack, &shot)? != gist(looker, &pack, &shot)? {
                altered.push(name.to_owned());
            }
        }
        // The page has shown what the edits do to each saved frame, so its case is to expect that from now on.
        let own_case = own_name.as_deref().and_then(|name| Some((name.to_owned(), file_of(folder, name)?)));
        let passing = passing(folder, looker, altered).into_iter();
        let cases = passing.filter_map(|name| file_of(folder, &name).map(|file| (name, file)));
        for (name, file) in cases.chain(own_case.clone()) {
            let shot = frames.get(&picture(&name), folder)?;
            self.amendments(&pack, folder, looker, &shot, &file)?
                .iter()
                .try_for_each(|edit| draft.edit(edit, frames))?;
        }
        if let Some(shot) = pointed.filter(|_| own_case.is_none()) {
            let screen = looker.see(&pack, &shot)?.0.screen;
            let name = own_name.or_else(|| free_name(folder, &screen?));
            // Not every screen's name can be a file's.
            keep(&mut draft, looker, &pack, &shot, name.as_deref())
                .or_else(|_| keep(&mut draft, looker, &pack, &shot, None))?;
        }
        let changes = draft.into_changes();
        folder.check_unchanged(&changes, self.seen).map(|()| changes)
    }

    /// What the edits change in the case `file`. Its comments and all else that it expects stay as they are.
    fn amendments(
        &self,
        pack: &Arc<Pack>,
        folder: &Folder,
        looker: &Looker,
        shot: &Shot,
        file: &str,
    ) -> Result<Vec<Edit>> {
        // One that cannot be read is for `pack test` to report.
        let Ok(case) = read_document::<Expected>(file, &folder.read(file)?.unwrap_or_default(), VERSION) else {
            return Ok(Vec::new());
        };
        let (frame, reader) = (shot.image.frame(), looker.reader(shot));
        let text = reader.as_ref().map(|reader| reader as &dyn ReadText);
        // A frame that is kept again with no edits is accepted as it is seen now.
        let was = if self.edits.is_empty() {
            case
        } else {
            cases::expected(&folder.pack, &frame, text.filter(|_| case.text))?
        };
        let both = keys_of(&was).into_iter().zip(keys_of(&cases::expected(pack, &frame, text)?));
        let set =
            |(key, value): (&str, _)| Edit::Set { file: file.into(), path: vec![key.into()], value, before: None };
        Ok(both.filter(|(was, is)| was != is).map(|(_, is)| set(is)).collect())
    }
}

/// Each key of a case's file, with its value if it has one.
fn keys_of(expected: &Expected) -> [(&'static str, Option<Value>); 7] {
    let Expected { text, screen, templates, absent, counters, board, no_board, .. } = expected;
    let spots: Vec<Value> = templates.iter().map(|spot| json!({"name": spot.name, "box": spot.rect})).collect();
    let board = board.as_ref().map(|board| {
        let rect = board.rect.map(|side| (f64::from(side) * 100.0).round() / 100.0);
        json!({"box": rect, "kinds": board.kinds, "cells": board.cells})
    });
    [
        ("text", text.then(|| json!(true))),
        ("screen", screen.as_ref().map(|screen| json!(screen))),
        ("templates", (!spots.is_empty()).then(|| json!(spots))),
        ("absent", (!absent.is_empty()).then(|| json!(absent))),
        ("counters", (!counters.is_empty()).then(|| json!(counters))),
        ("no_board", no_board.then(|| json!(true))),
        ("board", board),
    ]
}

fn file_of(folder: &Folder, case: &str) -> Option<String> {
    let listing = folder.listing();
    ["yaml", "yml"]
        .map(|ending| format!("{CASES}/{case}.{ending}"))
        .into_iter()
        .find(|file| listing.contains_key(&**file))
}

/// A case is stored without alpha.
fn same_pixels(a: &Image, b: &Image) -> bool {
    let rgb = |image: &Image| image.frame().convert(PixelFormat::Rgb);
    a.frame().bounds() == b.frame().bounds() && rgb(a) == rgb(b)
}

fn picture(case: &str) -> Source {
    Source::Pack(format!("{CASES}/{case}.png"))
}

/// A screen's name, or else that with the first number that no case has.
fn free_name(folder: &Folder, screen: &str) -> Option<String> {
    let taken: Vec<String> = folder.listing().keys().map(|file| file.to_lowercase()).collect();
    let mut names = (1..).map(|number| if number == 1 { screen.into() } else { format!("{screen}-{number}") });
    names.find(|name: &String| !taken.iter().any(|file| file.starts_with(&format!("{CASES}/{name}.").to_lowercase())))
}

/// What a case expects of a frame.
fn gist(looker: &mut Looker, pack: &Arc<Pack>, shot: &Shot) -> Result<impl PartialEq + use<>> {
    let (sight, board) = looker.see(pack, shot)?;
    let hits: Vec<_> = sight.hits.into_iter().map(|hit| (hit.name, hit.rect)).collect();
    Ok((sight.screen, hits, sight.counters, board.map(|board| board.to_string())))
}

/// Those of these cases that pass now. One that fails already must go on failing, whatever else is saved.
fn passing(folder: &Folder, looker: &Looker, only: Vec<String>) -> Vec<String> {
    let text = looker.text();
    let options = cases::Options { text: text.as_deref(), only, ..cases::Options::default() };
    let report = (!options.only.is_empty()).then(|| cases::test(folder.root(), &options).ok()).flatten();
    let outcomes = report.into_iter().flat_map(|report| report.cases);
    outcomes.filter(|outcome| outcome.passed).map(|outcome| outcome.name).collect()
}

fn keep(draft: &mut Draft<'_>, looker: &Looker, pack: &Arc<Pack>, shot: &Shot, name: Option<&str>) -> Result<()> {
    let reader = looker.reader(shot);
    let case = cases::keep(pack, &shot.image.frame(), name, reader.as_ref().map(|reader| reader as &dyn ReadText))?;
    draft.put_all(case.files)
}
