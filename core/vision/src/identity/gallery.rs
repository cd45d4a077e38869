//! Named references, and which of them a box shows.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Embedder;
use super::art::Art;
use super::compare::{Promise, overlaps};
use super::cutout::{Cutout, KEPT_SIDE};
use super::key::{keys, likenesses, nearest};
use super::sketch::{self, Sketch};
use super::stored::{Kind, Reader, Writer, pack};
use super::verdict::{Fit, Sought};
use crate::{Error, Frame, Rect, Result, threads};

const STORED: Kind = Kind("TSGL", "gallery");
/// Far more than any game has things, and about 4 GB.
const MAX_REFERENCES: usize = 100_000;
/// References that are embedded together.
const BATCH: usize = 64;
/// Trying this many references takes as long as one embedding, so a smaller gallery is tried whole and never embedded.
const TRIED_WHOLE: usize = 320;
/// Of a larger one, so many are sketched: among 5,000, the model put the right one there 99 times in 100.
const SKETCHED: usize = 256;
/// Those that are then lined up: the model's first, and the best sketches that are so close to the very best.
const BY_MODEL: usize = 4;
const BY_SKETCH: usize = 10;
const SKETCH_SPREAD: f32 = 0.2;
/// In a small gallery, a rough fit under this share of the best one has never turned out to be the right one.
const ANY_HOPE: Promise = Promise { share: 0.68, least: f32::MIN };
/// A shortlist is all of look-alikes, so more is asked. Fewer than one right reference in 100 fits worse.
const GOOD_HOPE: Promise = Promise { share: 0.8, least: 0.33 };
/// The share of a box's width and height that is embedded. The rest is mostly frame, badges and count.
const INNER: f32 = 0.8;

/// The name of what a box shows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Match {
    /// The reference's name.
    pub name: String,
    /// From 0 to 1, where 1 is a perfect match.
    pub score: f32,
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} score {:.2}", self.name, self.score)
    }
}

/// Names items and portraits from one or more references for each name.
#[derive(Debug, Clone)]
pub struct Gallery {
    embedder: Embedder,
    references: Vec<Reference>,
    /// The references' keys, one after another. Up to [`TRIED_WHOLE`] references need none.
    keys: Vec<i8>,
}

#[derive(Debug, Clone)]
struct Reference {
    name: String,
    packed: Vec<u8>,
    art: Art,
    sketch: Sketch,
}

impl Reference {
    fn new(name: &str, packed: Vec<u8>, crop: &Cutout) -> Self {
        let art = Art::new(crop);
        Self { name: name.into(), packed, sketch: Sketch::new(&art), art }
    }
}

impl Gallery {
    /// A gallery with no references.
    pub fn new(embedder: Embedder) -> Self {
        Self { embedder, references: Vec::new(), keys: Vec::new() }
    }

    /// Adds references, whose alpha is their mask. A name may have several. After an error none has been added.
    pub fn add(&mut self, references: &[(&str, Frame<'_>)]) -> Result<()> {
        if self.len() + references.len() > MAX_REFERENCES {
            return Err(Error::BadInput(format!("a gallery holds at most {MAX_REFERENCES} references")));
        }
        let prepared = threads::map(references, |&(name, picture)| {
            let refuse = |cause: &dyn fmt::Display| Error::BadInput(format!("the reference {name:?}: {cause}"));
            if name.is_empty() || name.contains('\0') {
                return Err(refuse(&"a name has at least one character, and no zero"));
            }
            let crop = Cutout::trimmed(&picture, KEPT_SIDE).map_err(|cause| refuse(&cause))?;
            Ok(Reference::new(name, pack(&crop), &crop))
        });
        let known = self.len();
        self.references.extend(prepared.into_iter().collect::<Result<Vec<_>>>()?);
        let embedded = if self.keys.is_empty() { 0 } else { known };
        self.embed_from(embedded).inspect_err(|_| self.references.truncate(known))
    }

    /// Adds the keys of the references from `first` on, where the gallery is large enough to need them.
    fn embed_from(&mut self, first: usize) -> Result<()> {
        if self.len() > TRIED_WHOLE {
            let mut more = Vec::new();
            for batch in self.references[first..].chunks(BATCH) {
                let crops = batch.iter().map(|reference| STORED.unpack(&reference.packed));
                more.extend(keys(&self.embedder, &crops.collect::<Result<Vec<_>>>()?)?.concat());
            }
            self.keys.extend(more);
        }
        Ok(())
    }

    /// How many references it has.
    pub fn len(&self) -> usize {
        self.references.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.references.is_empty()
    }

    /// Its names, each once, in order.
    pub fn names(&self) -> BTreeSet<&str> {
        self.references.iter().map(|reference| reference.name.as_str()).collect()
    }

    /// What `rect` shows. `None` for a stranger, a look-alike, or art that two names share.
    pub fn identify(&self, frame: &Frame<'_>, rect: Rect) -> Result<Option<Match>> {
        frame.crop(rect)?;
        let sought = Sought::new(frame, rect);
        let (tried, promise): (BTreeSet<usize>, _) = match self.len() <= TRIED_WHOLE {
            true => ((0..self.len()).collect(), ANY_HOPE),
            false => (self.shortlist(&sought, &self.likenesses(frame, rect)?), GOOD_HOPE),
        };
        let arts: Vec<_> = tried.into_iter().map(|index| (index, &self.references[index].art)).collect();
        let fit = |(index, overlap): (usize, _)| (index, Fit::new(&sought, &self.references[index].art, &overlap));
        let mut fits: Vec<_> = overlaps(&sought.scene, &arts, promise).into_iter().map(fit).collect();
        fits.sort_by(|a, b| b.1.agreement.total_cmp(&a.1.agreement));
        Ok(self.best(&fits))
    }

    /// The few references of a large gallery that are worth lining up, given the model's likeness to each.
    fn shortlist(&self, sought: &Sought, likenesses: &[f32]) -> BTreeSet<usize> {
        let near = nearest(likenesses, SKETCHED);
        let sketches: Vec<_> = near.iter().map(|&index| &self.references[index].sketch).collect();
        let fits = sketch::likenesses(&sought.scene, &sketches);
        let least = fits.iter().copied().fold(f32::MIN, f32::max) - SKETCH_SPREAD;
        let by_sketch = nearest(&fits, BY_SKETCH).into_iter().filter(|&at| fits[at] >= least);
        (0..BY_MODEL).chain(by_sketch).map(|at| near[at]).collect()
    }

    /// How like each reference the model finds the box.
    fn likenesses(&self, frame: &Frame<'_>, rect: Rect) -> Result<Vec<f32>> {
        let [left, top] = [rect.width, rect.height].map(|side| (side as f32 * (1.0 - INNER) / 2.0) as usize);
        let inner = frame.crop(Rect::new(rect.x + left, rect.y + top, rect.width - 2 * left, rect.height - 2 * top))?;
        let key = keys(&self.embedder, &[Cutout::opaque(&inner, self.embedder.size())])?.remove(0);
        if key.len() * self.len() != self.keys.len() {
            return Err(Error::Model(format!("{} no longer gives vectors of the same length", self.embedder.name())));
        }
        Ok(likenesses(&key, &self.keys))
    }

    /// The name of the first of `fits`, where it is more likely right than not.
    fn best(&self, fits: &[(usize, Fit)]) -> Option<Match> {
        let &(index, best) = fits.first()?;
        let name = &self.references[index].name;
        let rival = fits.iter().find(|(other, _)| self.references[*other].name != *name);
        let log_odds = best.log_odds(rival.map_or(0.0, |(_, fit)| fit.agreement));
        (log_odds >= 0.0).then(|| Match { name: name.clone(), score: best.agreement })
    }

    /// The stored form, with the references' pictures. Later releases open it.
    ///
    /// Its fields are the embedder's name and the keys, and then each reference's name and crop.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(STORED);
        writer
            .run(self.embedder.name().as_bytes())
            .run(&self.keys.iter().map(|&value| value as u8).collect::<Vec<_>>());
        for reference in &self.references {
            writer.run(reference.name.as_bytes()).run(&reference.packed);
        }
        writer.finish()
    }

    /// Opens what [`Gallery::to_bytes`] gave. Where it had another model, size or precision, it is embedded again.
    pub fn from_bytes(embedder: Embedder, bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(STORED, bytes)?;
        let (same, stored_keys) = (reader.text()? == embedder.name(), reader.run()?);
        let mut stored = Vec::new();
        while !reader.is_done() && stored.len() < MAX_REFERENCES {
            stored.push((reader.text()?, reader.run()?));
        }
        if !reader.is_done() || !stored_keys.len().is_multiple_of(stored.len()) {
            return Err(STORED.damaged());
        }
        let references =
            threads::map(&stored, |&(name, packed)| Ok(Reference::new(name, packed.into(), &STORED.unpack(packed)?)));
        let mut gallery =
            Self { embedder, references: references.into_iter().collect::<Result<_>>()?, keys: Vec::new() };
        if same && !stored_keys.is_empty() && gallery.len() > TRIED_WHOLE {
            gallery.keys = stored_keys.iter().map(|&value| value as i8).collect();
        } else {
            gallery.embed_from(0)?;
        }
        Ok(gallery)
    }
}
