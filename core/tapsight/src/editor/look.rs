//! What a pack, saved or not, makes of a frame, and what it nearly found there.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, PoisonError};

use serde::{Deserialize, Serialize};
use tapsight_pack::words::Words;
use tapsight_pack::{Condition, Eyes, Facts, Pack, Seen, Sight};

use super::frames::{Reading, Shot, Viewed};
use crate::identity::{Gallery, embedder};
use crate::marks::Given;
use crate::screen::Comparison;
use crate::text::{ReadText, TextLine};
use crate::{Board, BoardReader, Fingerprint, Frame, MarkFinder, Marks, NearMiss, Rect, Result, VisionError};

/// What the page wants to know besides the pack's sight. Each costs time.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wanted {
    /// The templates whose near misses to look for.
    misses: Vec<String>,
    conditions: Vec<Condition>,
    /// Boxes in which to read the text.
    read: Vec<Rect>,
    /// Whether to name what the galleries know, among the marks and in these `boxes`.
    characters: bool,
    boxes: Vec<Rect>,
}

#[derive(Serialize)]
pub struct Look {
    size: (usize, usize),
    sight: Sight,
    marks: Marks,
    board: Option<Board>,
    misses: BTreeMap<String, NearMiss>,
    verdicts: Vec<Verdict>,
    read: Vec<TextLine>,
    characters: Vec<(Rect, crate::identity::Match)>,
    /// Why no text is read.
    no_text: Option<String>,
}

/// Whether a condition holds, and where it does not, what came close.
#[derive(Serialize)]
struct Verdict {
    holds: Option<bool>,
    near_text: Option<TextLine>,
    near_picture: Option<Comparison>,
}

/// Looks through any pack. It holds the models, which the packs share.
pub struct Looker {
    text: Option<Arc<dyn ReadText>>,
    no_text: Option<String>,
    /// That of the last pack whose characters were asked for.
    gallery: Option<(Arc<Pack>, Gallery)>,
}

impl Looker {
    pub fn new(text: Option<Arc<dyn ReadText>>) -> Self {
        let no_text = text.is_none().then(|| "it was turned off".into());
        Self { text, no_text, gallery: None }
    }

    pub fn text(&self) -> Option<Arc<dyn ReadText>> {
        self.text.clone()
    }

    /// The text reader, for this frame alone.
    pub fn reader<'a>(&'a self, shot: &'a Shot) -> Option<Remembering<'a>> {
        Some(Remembering { reader: self.text.as_deref()?, reading: &shot.reading })
    }

    /// A model that cannot be had is no reason to stop: templates and pictures need none.
    fn marks<'a>(&mut self, shot: &'a Shot) -> Result<&'a Marks> {
        let find = |text| MarkFinder::new(text).find(&shot.image.frame(), &Given::default());
        Ok(once(&shot.reading.marks, || match find(self.text.clone()) {
            Err(VisionError::Model(cause)) => {
                (self.text, self.no_text) = (None, Some(cause));
                find(None)
            }
            marks => marks,
        })?)
    }

    /// What the agent would make of the frame.
    pub fn see(&mut self, pack: &Arc<Pack>, shot: &Shot) -> Result<Viewed> {
        let mut sights = shot.reading.sights.lock().unwrap_or_else(PoisonError::into_inner);
        sights.retain(|(own, _)| own.strong_count() > 0);
        if let Some((_, viewed)) = sights.iter().find(|(own, _)| own.as_ptr() == Arc::as_ptr(pack)) {
            return Ok(viewed.clone());
        }
        let (frame, marks, mut eyes) = (shot.image.frame(), self.marks(shot)?, Eyes::new(Arc::clone(pack)));
        let board = BoardReader::with_hints(pack.board_hints(frame.bounds()))?.read(&frame).cloned();
        let reader = self.reader(shot);
        let text = reader.as_ref().map(|reader| reader as &dyn ReadText);
        let seen = Seen { lines: text.map(|_| &marks.lines[..]), board: board.as_ref(), text };
        let hits = eyes.find_templates(&frame)?;
        let sight = eyes.see(&frame, hits, &seen)?;
        sights.push((Arc::downgrade(pack), (sight.clone(), board.clone())));
        Ok((sight, board))
    }

    pub fn look(&mut self, pack: &Arc<Pack>, shot: &Shot, wanted: &Wanted) -> Result<Look> {
        let ((sight, board), frame) = (self.see(pack, shot)?, shot.image.frame());
        let marks = self.marks(shot)?.clone();
        let mut misses = BTreeMap::new();
        for name in wanted.misses.iter().filter(|name| sight.hits.iter().all(|hit| hit.name != **name)) {
            misses.extend(Eyes::new(Arc::clone(pack)).near_miss(&frame, name)?.map(|miss| (name.clone(), miss)));
        }
        let lines = self.text.as_ref().map(|_| &marks.lines[..]);
        let facts = Facts { sight: &sight, lines, visited: &[], answers: &[], verdicts: &[] };
        let verdicts = wanted.conditions.iter().map(|condition| judge(condition, &facts, pack, shot)).collect();
        let reader = self.text.as_ref().filter(|_| !wanted.read.is_empty());
        let read = reader.map(|reader| reader.read_boxes(&frame, &wanted.read)).transpose()?.unwrap_or_default();
        let mut characters = Vec::new();
        if wanted.characters && !pack.galleries.is_empty() {
            let gallery = self.gallery(pack)?;
            // A box that was drawn on another frame may not fit this one.
            let drawn = wanted.boxes.iter().filter_map(|rect| rect.intersect(frame.bounds()));
            for rect in drawn.chain(marks.marks.iter().map(|mark| mark.rect)) {
                characters.extend(gallery.identify(&frame, rect)?.map(|found| (rect, found)));
            }
        }
        let (size, no_text) = ((frame.width(), frame.height()), self.no_text.clone());
        Ok(Look {
            size,
            board: board.filter(|_| sight.board),
            sight,
            marks,
            misses,
            verdicts,
            read,
            characters,
            no_text,
        })
    }

    fn gallery(&mut self, pack: &Arc<Pack>) -> Result<&Gallery> {
        let kept = match self.gallery.take().filter(|(own, _)| Arc::ptr_eq(own, pack)) {
            Some(kept) => kept,
            None => (Arc::clone(pack), pack.joint_gallery(embedder()?)?),
        };
        Ok(&self.gallery.insert(kept).1)
    }
}

fn judge(condition: &Condition, facts: &Facts<'_>, pack: &Pack, shot: &Shot) -> Verdict {
    let holds = condition.holds(facts);
    let missed = Some(condition).filter(|_| holds == Some(false));
    let near_text = missed.and_then(|it| it.text.first()).map(|text| Words::new(text)).and_then(|wanted| {
        let is_near = |seen: Words| seen.nearly_say(&wanted) || seen.hold(&wanted);
        facts.lines?.iter().find(|line| is_near(Words::new(&line.text))).cloned()
    });
    let near_picture = missed.and_then(|it| it.picture.as_ref()).and_then(|name| {
        let own = shot.reading.fingerprint.get_or_init(|| Fingerprint::new(&shot.image.frame()));
        let looks = pack.pictures.iter().filter(|picture| picture.name == *name);
        looks.map(|picture| picture.content.compare(own)).min_by(|a, b| a.distance.total_cmp(&b.distance))
    });
    Verdict { holds, near_text, near_picture }
}

fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, VisionError>) -> Result<&T, VisionError> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

/// Searches one frame for all its text only once, however many drafts look at it.
pub struct Remembering<'a> {
    reader: &'a dyn ReadText,
    reading: &'a Reading,
}

impl ReadText for Remembering<'_> {
    fn read_boxes(&self, frame: &Frame<'_>, boxes: &[Rect]) -> Result<Vec<TextLine>, VisionError> {
        self.reader.read_boxes(frame, boxes)
    }

    fn find_boxes(&self, frame: &Frame<'_>) -> Result<Vec<Rect>, VisionError> {
        self.reader.find_boxes(frame)
    }

    fn read_all(&self, frame: &Frame<'_>) -> Result<Vec<TextLine>, VisionError> {
        once(&self.reading.all_text, || self.reader.read_all(frame)).cloned()
    }
}
