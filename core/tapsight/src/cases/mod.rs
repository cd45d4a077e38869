//! A pack's own tests. A case is a frame, kept with what the pack made of it.
//!
//! [`keep`] makes a case's files, and [`test`] runs them all again, and on a new build's frames of the same screens.

mod check;
mod report;
mod stored;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use self::check::misread_cells;
use self::check::{Looked, look};
pub use self::report::{Difference, Outcome, Report, Subject};
pub use self::stored::Kept;
use self::stored::{Case, Spot};
pub(crate) use self::stored::{Expected, board_yaml, name_of, quoted};
use crate::error::bad_input;
use crate::pack::{Named, Pack, Sight, VERSION, WrittenBoard};
use crate::text::ReadText;
use crate::{Fingerprint, Frame, Image, Result, files, load_pack, runs, threads};

/// How many of the new frames that show a case's screen are tried. Some of a run's frames are in mid-animation.
const MAX_TRIES: usize = 8;

/// What [`test`] runs.
#[derive(Default)]
pub struct Options<'a> {
    /// Without it, what was read from text is not checked.
    pub text: Option<&'a dyn ReadText>,
    /// The names of the cases to run. With none, all.
    pub only: Vec<String>,
    /// A new build's screenshots, folders of them, and runs.
    pub frames: Vec<PathBuf>,
    /// The same in memory, each with a name.
    pub images: Vec<(String, Image)>,
}

/// The files of a case that expects what `pack` sees in `frame` now. With no `name`, one follows from the pixels.
pub fn keep(pack: &Arc<Pack>, frame: &Frame<'_>, name: Option<&str>, text: Option<&dyn ReadText>) -> Result<Kept> {
    let name = name.map_or_else(|| Ok(name_of("frame", frame)), stored::checked_name)?;
    Ok(Kept::new(stored::FOLDER, name, frame, expected(pack, frame, text)?.to_yaml()))
}

/// What `pack` makes of one frame: its screen, templates, counters and goals.
pub fn see(pack: &Arc<Pack>, frame: &Frame<'_>, text: Option<&dyn ReadText>) -> Result<Sight> {
    look(pack, frame, text).map(|looked| looked.sight)
}

/// What a case would expect of `frame` now.
pub(crate) fn expected(pack: &Arc<Pack>, frame: &Frame<'_>, text: Option<&dyn ReadText>) -> Result<Expected> {
    let text = text.filter(|_| pack.reads_text());
    let Looked { hits, sight, board } = look(pack, frame, text)?;
    let mut absent: Vec<String> = pack.templates.iter().map(|template| template.name.clone()).collect();
    absent.sort();
    absent.dedup();
    absent.retain(|name| hits.iter().all(|hit| hit.name != *name));
    Ok(Expected {
        version: VERSION,
        text: text.is_some(),
        screen: sight.screen,
        templates: hits.into_iter().map(|hit| Spot { name: hit.name, rect: hit.rect }).collect(),
        absent,
        counters: Named(sight.counters.into_iter().collect()),
        no_board: board.is_none(),
        board: board.as_ref().map(WrittenBoard::from),
    })
}

/// Runs the cases of the pack in `folder`: each on its own frame, and on the new frames that show its screen.
pub fn test(folder: &Path, options: &Options<'_>) -> Result<Report> {
    let pack = Arc::new(load_pack(folder)?);
    if !folder.is_dir() {
        return Err(bad_input(format!("{} is no folder: a pack is tested in its folder", folder.display())));
    }
    let mut cases = stored::read(folder, &pack)?;
    if let Some(name) = options.only.iter().find(|name| cases.iter().all(|case| case.name != **name)) {
        return Err(bad_input(format!("{} has no case called {name:?}", folder.display())));
    }
    if cases.is_empty() {
        return Err(bad_input(format!(
            "{} has no cases: `tapsight pack edit` and `pack keep` make them",
            folder.display()
        )));
    }
    cases.retain(|case| options.only.is_empty() || options.only.contains(&case.name));
    let new = NewFrame::all(options)?;
    let homes = homes(&cases, &new)?;
    let mut report = Report::default();
    for (at, case) in cases.iter().enumerate() {
        let kept = files::load(&case.picture)?;
        report.cases.push(check::check(&pack, case, &kept.frame(), None, options.text)?);
        let mut alike: Vec<_> =
            new.iter().zip(&homes).filter_map(|(new, home)| Some((new, home.filter(|home| home.0 == at)?.1))).collect();
        alike.sort_by(|a, b| a.1.total_cmp(&b.1));
        let check = |new: &NewFrame<'_>| {
            check::check(&pack, case, &kept.frame(), Some((&new.name, &new.load()?.frame())), options.text)
        };
        // One that a person has named is at rest, so no other may stand in for it.
        let (named, others): (Vec<_>, Vec<_>) = alike.into_iter().partition(|(new, _)| new.is_named_after(case));
        for (new, _) in named {
            report.cases.push(check(new)?);
        }
        let mut best: Option<Outcome> = None;
        for (new, _) in others.into_iter().take(MAX_TRIES) {
            if best.as_ref().is_none_or(|best| !best.passed) {
                let outcome = check(new)?;
                best = best.filter(|best| best.differences.len() <= outcome.differences.len()).or(Some(outcome));
            }
        }
        report.cases.extend(best);
    }
    report.unmatched =
        new.iter().zip(&homes).filter(|(_, home)| home.is_none()).map(|(new, _)| new.name.clone()).collect();
    let none_matched = !new.is_empty() && report.unmatched.len() == new.len();
    report.passed = !none_matched && report.cases.iter().all(|case| case.passed);
    Ok(report)
}

/// A frame of a new build. One in a file is read when it is needed, since a run has thousands.
struct NewFrame<'a> {
    name: String,
    image: Option<&'a Image>,
}

impl<'a> NewFrame<'a> {
    fn all(options: &'a Options<'_>) -> Result<Vec<Self>> {
        let mut all: Vec<_> =
            options.images.iter().map(|(name, image)| Self { name: name.clone(), image: Some(image) }).collect();
        for path in &options.frames {
            let folder = Some(path.join(runs::FRAMES)).filter(|frames| frames.is_dir()).unwrap_or_else(|| path.clone());
            let paths = if folder.is_dir() { stored::pictures_in(&folder)? } else { vec![folder] };
            if paths.is_empty() {
                return Err(bad_input(format!("{} holds no pictures", path.display())));
            }
            all.extend(paths.iter().map(|path| Self { name: path.display().to_string(), image: None }));
        }
        Ok(all)
    }

    fn is_named_after(&self, case: &Case) -> bool {
        Path::new(&self.name).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(&case.name))
    }

    fn load(&self) -> Result<Image> {
        self.image.map_or_else(|| files::load(&self.name), |image| Ok(image.clone()))
    }
}

/// For each new frame, the case that it is named after or else that shows its screen, and how far it is from that.
fn homes(cases: &[Case], new: &[NewFrame<'_>]) -> Result<Vec<Option<(usize, f32)>>> {
    if new.is_empty() {
        return Ok(Vec::new());
    }
    let kept = threads::map(cases, |case| Ok(Fingerprint::new(&files::load(&case.picture)?.frame())));
    let kept: Vec<Fingerprint> = kept.into_iter().collect::<Result<_>>()?;
    let homes = threads::map(new, |new| {
        let print = Fingerprint::new(&new.load()?.frame());
        let named = cases.iter().position(|case| new.is_named_after(case));
        Ok(named.map(|at| (at, 0.0)).or_else(|| {
            let same = kept.iter().map(|kept| kept.compare(&print)).enumerate().filter(|(_, verdict)| verdict.same);
            same.map(|(at, verdict)| (at, verdict.distance)).min_by(|a, b| a.1.total_cmp(&b.1))
        }))
    });
    homes.into_iter().collect()
}
