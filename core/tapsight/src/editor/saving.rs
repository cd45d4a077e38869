//! One press of Save: the page's edits, and the cases that go with them.

use std::sync::Arc;

use serde::Deserialize;
use tapsight_pack::Pack;

use super::draft::{Draft, Edit};
use super::folder::{CASES, Change, Folder};
use super::frames::{Frames, Shot, Source};
use super::look::Looker;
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
        for name in passing(folder, looker, altered) {
            keep(&mut draft, looker, &pack, &*frames.get(&picture(&name), folder)?, Some(&name))?;
        }
        if let Some(shot) = pointed {
            let screen = looker.see(&pack, &shot)?.0.screen;
            let name = own_name.or_else(|| free_name(folder, &screen?));
            // Not every screen's name can be a file's.
            keep(&mut draft, looker, &pack, &shot, name.as_deref())
                .or_else(|_| keep(&mut draft, looker, &pack, &shot, None))?;
        }
        let changes = draft.into_changes();
        folder.check_unchanged(&changes, self.seen).map(|()| changes)
    }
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
