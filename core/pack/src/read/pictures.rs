//! The pictures of a pack, each kept in the form that its folder calls for.

use std::sync::atomic::{AtomicUsize, Ordering};

use tapsight_vision::{BoardReader, Fingerprint, Image, Rect, Template, threads};

use super::{Entry, Files};
use crate::{Pack, Picture, Problems};

/// Turns a picture's file into pixels, or says why it cannot.
pub type Decode = fn(&[u8]) -> Result<Image, String>;

/// Two hundred phone screenshots. A small file can unpack to a large picture, so bytes are no bound.
const MAX_PIXELS: usize = 500_000_000;
/// A template takes several times the memory of its pixels, which is over 1 GB for this many.
pub const MAX_TEMPLATE_PIXELS: usize = 100_000_000;

enum Kept {
    Template(Template),
    Screen(Fingerprint),
    Whole(Image),
}

pub fn read(entries: &[Entry<'_>], decode: Decode, earlier: (&Pack, &Files), pack: &mut Pack, problems: &mut Problems) {
    let [pixels, of_templates] = [0, 0].map(AtomicUsize::new);
    let limits = [(&pixels, MAX_PIXELS, "pictures"), (&of_templates, MAX_TEMPLATE_PIXELS, "templates")];
    let passed = || limits.iter().find(|(count, most, _)| count.load(Ordering::Relaxed) > *most);
    let keep = |entry: &Entry<'_>| {
        if let Some(kept) = unchanged(entry, earlier) {
            return Ok(kept);
        }
        let image = decode(entry.bytes)?;
        let area = image.width() * image.height();
        pixels.fetch_add(area, Ordering::Relaxed);
        of_templates.fetch_add(if entry.folder == "templates" { area } else { 0 }, Ordering::Relaxed);
        Ok::<_, String>(match entry.folder {
            "templates" => Kept::Template(Template::new(&image.frame()).map_err(|cause| cause.to_string())?),
            "screens" => Kept::Screen(Fingerprint::new(&image.frame())),
            _ => Kept::Whole(image),
        })
    };
    let all = threads::map(entries, |entry| passed().is_none().then(|| keep(entry)));
    if let Some((_, most, what)) = passed() {
        let limit = most / 1_000_000;
        return problems.add("", None, format_args!("its {what} are over the limit of {limit} megapixels in all"));
    }
    for (entry, kept) in entries.iter().zip(all.into_iter().flatten()) {
        match (kept, entry.name.split_once('/')) {
            (Err(cause), _) => problems.add(entry.file, None, cause),
            (Ok(Kept::Template(template)), _) => pack.templates.push(picture(entry, entry.name, template)),
            (Ok(Kept::Screen(fingerprint)), _) => pack.pictures.push(picture(entry, entry.name, fingerprint)),
            (Ok(Kept::Whole(image)), _) if entry.folder == "pieces" => {
                pack.pieces.push(picture(entry, entry.name, image))
            }
            (Ok(Kept::Whole(image)), Some((gallery, name))) => {
                pack.galleries.entry(gallery.into()).or_default().push(picture(entry, name, image))
            }
            (Ok(Kept::Whole(_)), None) => {
                problems.add(entry.file, None, "a gallery is a folder, as in galleries/characters/NAME.png")
            }
        }
    }
    let hints = tapsight_vision::Hints { region: None, ..pack.board_hints(Rect::default()) };
    if (hints.size.is_some() || !hints.examples.is_empty() || !hints.taught.is_empty())
        && let Err(cause) = BoardReader::with_hints(hints)
    {
        problems.add("", None, format_args!("the board's `size`, pieces/ or boards/ cannot be used: {cause}"));
    }
}

/// What an earlier reading made of this very picture, where that is costly to make.
fn unchanged(entry: &Entry<'_>, (pack, files): (&Pack, &Files)) -> Option<Kept> {
    fn content<T: Clone>(pictures: &[Picture<T>], file: &str) -> Option<T> {
        let at = pictures.binary_search_by(|picture| picture.file.as_str().cmp(file)).ok()?;
        Some(pictures[at].content.clone())
    }
    files.contents.get(entry.file).filter(|bytes| *bytes == entry.bytes)?;
    match entry.folder {
        "templates" => content(&pack.templates, entry.file).map(Kept::Template),
        "screens" => content(&pack.pictures, entry.file).map(Kept::Screen),
        _ => pack.galleries.values().find_map(|gallery| content(gallery, entry.file)).map(Kept::Whole),
    }
}

fn picture<T>(entry: &Entry<'_>, name: &str, content: T) -> Picture<T> {
    Picture { name: name.into(), file: entry.file.into(), content }
}
