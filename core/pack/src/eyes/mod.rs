//! Looks at frames through a pack. What it remembers from frame to frame only saves time.

mod counters;
mod goals;
mod misses;
mod number;

use std::sync::Arc;

use tapsight_vision::template::{DEFAULT_THRESHOLD, Scales};
use tapsight_vision::text::{ReadText, TextLine};
use tapsight_vision::{Board, FindOptions, Fingerprint, Frame, Matcher, Rect, Result, TemplateSet, threads};

use self::counters::Counters;
use crate::{Facts, Found, Pack, Sight};

/// How far a game's art may be from the scale that the screen's sides suggest: a notch or a bar takes a little.
const SCALE_MARGIN: f32 = 1.08;

/// What else is known about a frame. Each part is optional.
#[derive(Clone, Copy, Default)]
pub struct Seen<'a> {
    /// All of its text, where that has been read.
    pub lines: Option<&'a [TextLine]>,
    /// Its board.
    pub board: Option<&'a Board>,
    /// Reads what `lines` lack.
    pub text: Option<&'a dyn ReadText>,
}

/// Looks at the frames of one device through a pack.
pub struct Eyes {
    pack: Arc<Pack>,
    /// For frames with these bounds.
    matcher: Option<(Rect, Matcher)>,
    /// The last fingerprint, and the pictures that showed the same screen.
    pictured: Option<(Fingerprint, Vec<String>)>,
    /// The last screen that had to be searched for text, and its lines.
    read: Option<(Fingerprint, Vec<TextLine>)>,
    counters: Counters,
}

impl Eyes {
    /// Eyes that have seen nothing yet.
    pub fn new(pack: Arc<Pack>) -> Self {
        Self { pack, matcher: None, pictured: None, read: None, counters: Counters::default() }
    }

    /// The pack's templates in `frame`, from the top down. Only pixels that have changed are searched again.
    pub fn find_templates(&mut self, frame: &Frame<'_>) -> Result<Vec<Found>> {
        let pack = &*self.pack;
        if pack.templates.is_empty() {
            return Ok(Vec::new());
        }
        let matcher = match &mut self.matcher {
            Some((bounds, matcher)) if *bounds == frame.bounds() => matcher,
            other => &mut other.insert((frame.bounds(), matcher(pack, frame.bounds())?)).1,
        };
        let (hits, mut found) = (matcher.find_all(frame)?, Vec::new());
        for picture in pack.templates.iter().filter(|picture| !hits[&picture.file].is_empty()) {
            let spec = pack.manifest.templates.get(&picture.name);
            let least = spec.and_then(|spec| spec.threshold).unwrap_or(DEFAULT_THRESHOLD);
            let role = spec.map(|spec| spec.role).unwrap_or_default();
            let good = hits[&picture.file].iter().filter(|hit| hit.score >= least);
            found.extend(good.map(|hit| Found { name: picture.name.clone(), role, rect: hit.rect, score: hit.score }));
        }
        found.sort_by_key(|hit| (hit.rect.y, hit.rect.x));
        Ok(found)
    }

    /// Names the screen and reads its counters and goals. `hits` are what [`Self::find_templates`] gave for `frame`.
    pub fn see(&mut self, frame: &Frame<'_>, hits: Vec<Found>, seen: &Seen<'_>) -> Result<Sight> {
        let mut sight = Sight { hits, pictures: self.pictures(frame), board: seen.board.is_some(), ..Sight::default() };
        let pack = Arc::clone(&self.pack);
        let manifest = &pack.manifest;
        let name_by = |lines: Option<&[TextLine]>| {
            let facts = Facts { sight: &sight, lines, visited: &[], answers: &[], verdicts: &[] };
            manifest.screens.iter().find(|(_, condition)| condition.holds(&facts) == Some(true)).map(|(name, _)| name)
        };
        let mut screen = name_by(seen.lines);
        // The lines that come with marks are found quickly, and small print is missed. The reader's search is thorough.
        if let (None, Some(_), Some(text)) = (screen, seen.lines, seen.text)
            && manifest.screens.iter().any(|(_, condition)| condition.reads_text())
        {
            screen = name_by(Some(self.small_print(frame, text)?));
        }
        sight.hits.retain(|hit| manifest.templates.get(&hit.name).is_none_or(|spec| is_on(&spec.screens, screen)));
        sight.board &= is_on(&manifest.board.screens, screen);
        sight.screen = screen.map(String::from);
        let seen = Seen { board: seen.board.filter(|_| sight.board), ..*seen };
        self.counters.read(manifest, frame, &seen, &mut sight)?;
        Ok(sight)
    }

    /// All of a screen's text, which is read once for as long as the screen stays.
    fn small_print(&mut self, frame: &Frame<'_>, text: &dyn ReadText) -> Result<&[TextLine]> {
        let now = Fingerprint::new(frame);
        let read = match self.read.take().filter(|(before, _)| before.same_screen(&now)) {
            Some(read) => read,
            None => (now, text.read_all(frame)?),
        };
        Ok(&self.read.insert(read).1)
    }

    fn pictures(&mut self, frame: &Frame<'_>) -> Vec<String> {
        let pictures = &self.pack.pictures;
        if pictures.is_empty() {
            return Vec::new();
        }
        let now = Fingerprint::new(frame);
        if let Some((_, names)) = self.pictured.as_ref().filter(|(before, _)| *before == now) {
            return names.clone();
        }
        let verdicts = threads::map(pictures, |picture| picture.content.compare(&now));
        // Where two references pass for the same screen, only the nearer one counts.
        let same = pictures.iter().zip(verdicts).filter(|(_, verdict)| verdict.same);
        let nearest = same.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        self.pictured.insert((now, nearest.iter().map(|(picture, _)| picture.name.clone()).collect())).1.clone()
    }
}

/// Whether something that is limited to `screens` counts on `screen`.
fn is_on(screens: &[String], screen: Option<&str>) -> bool {
    screens.is_empty() || screens.iter().any(|name| Some(name.as_str()) == screen)
}

fn matcher(pack: &Pack, bounds: Rect) -> Result<Matcher> {
    let set = TemplateSet::new(pack.templates.iter().map(|picture| (&picture.file, picture.content.clone())))?;
    let thresholds = pack.manifest.templates.iter().filter_map(|(_, spec)| spec.threshold);
    let scale = pack.manifest.cut_from.map(|from| scales(from, bounds)).unwrap_or_default();
    Matcher::new(
        set,
        FindOptions { scale, threshold: thresholds.fold(DEFAULT_THRESHOLD, f32::min), ..Default::default() },
    )
}

/// A game scales its art by the screen's short side, by its long side, or by something between, however it is turned.
fn scales([width, height]: [u32; 2], bounds: Rect) -> Scales {
    let across = bounds.width.min(bounds.height) as f32 / width.min(height) as f32;
    let down = bounds.width.max(bounds.height) as f32 / width.max(height) as f32;
    Scales { min: across.min(down) / SCALE_MARGIN, max: across.max(down) * SCALE_MARGIN }
}
