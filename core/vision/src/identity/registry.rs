//! A number for each character, the same whenever it is seen again.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::closeup::Closeup;
use super::cutout::Cutout;
use super::key::nearest;
use super::stored::{Kind, Reader, Writer};
use super::view::{Likeness, Seen, View};
use super::{Embedder, figures};
use crate::{Error, Frame, Rect, Result, threads};

const STORED: Kind = Kind("TSRG", "registry");
const IDS: std::ops::RangeInclusive<u16> = 1001..=9999;
/// Boxes that are looked at together.
const BATCH: usize = 16;
/// Views that are laid over a sighting, chosen by their colours. It is room for all those of three look-alikes.
const SHORTLIST: usize = 16;
/// The least score of the same character.
const SAME: f32 = 0.76;
/// A poor cut-out may once have made a second ID. Of IDs whose scores are this close, the oldest is given.
const CLOSE: f32 = 0.15;
/// A sighting in this range is surely the character, and unlike enough to be worth keeping as another view.
const WORTH_KEEPING: std::ops::Range<f32> = 0.79..0.9;
const MOST_VIEWS: usize = 5;
/// A cut-out of which a known character explains less than this also holds scenery, or someone else.
const ALONE: f32 = 0.7;
/// A view of which so much is absent beside the character held something else too, which must not get its ID.
const IMPURE: f32 = 0.25;

/// One character in one frame.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    /// From 1001 to 9999, in the order in which characters were first seen.
    pub id: u16,
    /// Where it is.
    #[serde(rename = "box")]
    pub rect: Rect,
    /// How like its earlier views it is, up to 1. For a new character, how like the nearest other one.
    pub score: f32,
    /// Whether this sighting made the ID.
    pub new: bool,
}

impl fmt::Display for Sighting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.new {
            true => write!(f, "{} {} new", self.id, self.rect),
            false => write!(f, "{} {} score {:.2}", self.id, self.rect, self.score),
        }
    }
}

/// Gives each character a four-digit ID, and the same one when it is seen again.
#[derive(Debug, Clone)]
pub struct Registry {
    embedder: Embedder,
    /// Each with its ID.
    views: Vec<(u16, View)>,
}

impl Registry {
    /// A registry that knows no one. The embedder's model must be DINOv2-small, at any precision.
    pub fn new(embedder: Embedder) -> Self {
        Self { embedder, views: Vec::new() }
    }

    /// How many characters it knows.
    pub fn len(&self) -> usize {
        self.views.iter().map(|(id, _)| usize::from(id - IDS.start()) + 1).max().unwrap_or(0)
    }

    /// Whether it knows no one.
    pub fn is_empty(&self) -> bool {
        self.views.is_empty()
    }

    /// Finds the characters in a frame, from left to right, and registers those that are new.
    pub fn see(&mut self, frame: &Frame<'_>) -> Result<Vec<Sighting>> {
        let mut boxes = figures::find(&self.embedder, frame)?;
        boxes.sort_by_key(|rect| (rect.x + rect.right(), rect.y));
        Ok(self.see_boxes(frame, &boxes)?.into_iter().flatten().collect())
    }

    /// The same for the character in each box. `None` where a box shows none.
    pub fn see_boxes(&mut self, frame: &Frame<'_>, boxes: &[Rect]) -> Result<Vec<Option<Sighting>>> {
        boxes.iter().try_for_each(|&rect| frame.crop(rect).map(drop))?;
        let mut sightings = Vec::with_capacity(boxes.len());
        for batch in boxes.chunks(BATCH) {
            for view in Closeup::all(&self.embedder, frame, batch)? {
                let figure = figures::cut(&view, frame.bounds())?;
                sightings.push(figure.map(|(crop, rect)| self.register(frame, rect, &crop)).transpose()?);
            }
        }
        Ok(sightings)
    }

    fn register(&mut self, frame: &Frame<'_>, rect: Rect, crop: &Cutout) -> Result<Sighting> {
        let seen = Seen::new(frame, rect, crop);
        let colours: Vec<f32> = self.views.iter().map(|(_, view)| view.palette.likeness(&seen.view.palette)).collect();
        let fits = threads::map(&nearest(&colours, SHORTLIST), |&at| (at, seen.likeness(&self.views[at].1)));
        let best = fits.iter().map(|(_, fit)| fit.score).fold(0.0, f32::max);
        let known = fits.into_iter().filter(|(_, fit)| fit.score >= SAME.max(best - CLOSE));
        let known: Vec<(u16, usize, Likeness)> = known.map(|(at, fit)| (self.views[at].0, at, fit)).collect();
        let Some(&(id, _, fit)) = known.iter().min_by(|a, b| a.0.cmp(&b.0).then(b.2.score.total_cmp(&a.2.score)))
        else {
            let full = || Error::BadInput(format!("the registry is full: it has given all {} IDs", IDS.len()));
            let id = IDS.clone().nth(self.len()).ok_or_else(full)?;
            self.views.push((id, seen.view));
            return Ok(Sighting { id, rect, score: best, new: true });
        };
        if fit.explained < ALONE {
            return Ok(Sighting { id, rect: fit.rect, score: fit.score, new: false });
        }
        let has_room = self.views.iter().filter(|(other, _)| *other == id).count() < MOST_VIEWS;
        match known.iter().find(|(other, _, fit)| *other == id && fit.absent > IMPURE) {
            Some(&(_, at, _)) => self.views[at].1 = seen.view,
            None if has_room && WORTH_KEEPING.contains(&fit.score) => self.views.push((id, seen.view)),
            None => {}
        }
        Ok(Sighting { id, rect, score: fit.score, new: false })
    }

    /// The stored form. It holds pictures and no vectors, so any embedder and later releases open it.
    ///
    /// Its fields are each view's ID and crop.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(STORED);
        for (id, view) in &self.views {
            writer.number(usize::from(*id)).run(&view.packed);
        }
        writer.finish()
    }

    /// Opens what [`Registry::to_bytes`] gave.
    pub fn from_bytes(embedder: Embedder, bytes: &[u8]) -> Result<Self> {
        let (mut reader, mut views) = (Reader::new(STORED, bytes)?, Vec::new());
        while !reader.is_done() {
            let (id, packed) = (reader.number()?, reader.run()?);
            let id = u16::try_from(id).ok().filter(|id| IDS.contains(id) && views.len() < IDS.len() * MOST_VIEWS);
            views.push((id.ok_or_else(|| STORED.damaged())?, View::new(&STORED.unpack(packed)?)));
        }
        Ok(Self { embedder, views })
    }
}
