//! Looking for a target frame after frame, and explaining why it was not there.

use std::time::Duration;

use super::target::{saying, sort_for_reading};
use super::{Failure, Found, Game, Miss, Target, Wanted};
use crate::error::bad_input;
use crate::overlay::{Canvas, Color};
use crate::pack::words::squeeze;
use crate::runs::RunFolder;
use crate::{Element, Error, FindOptions, Image, files};

/// Three frames at 60 Hz, so that something that moves is seen to.
pub(super) const PAUSE: Duration = Duration::from_millis(50);
/// Text that is less like the wanted text than this is not worth naming.
const NEAR: f64 = 0.3;

/// A frame, and the text on it where that has been asked for.
pub(super) struct Look {
    pub image: Image,
    read: Vec<Found>,
    listed: Vec<Element>,
}

fn line(element: &Element) -> Found {
    Found { rect: element.rect, text: Some(element.text.clone()), score: 1.0 }
}

fn inside(target: &Target, found: &Found) -> bool {
    target.region.is_none_or(|region| region.contains(found.rect.center()))
}

fn options(target: &Target) -> FindOptions {
    FindOptions { region: target.region, ..FindOptions::default() }
}

impl Game {
    /// Looks until `done` is content or the time is up, and gives what the last look found.
    pub(super) fn watch(
        &mut self,
        target: &Target,
        to_press: bool,
        timeout: Duration,
        mut done: impl FnMut(&[Found]) -> bool,
    ) -> Result<Vec<Found>, Failure> {
        let started = self.device.now();
        let mut looks = 0;
        // Where finding nothing ends the wait, any look may be the last, and must ask a slow list too.
        let awaits_absence = done(&[]);
        loop {
            // One slow look, such as the one that loads a model, must not use up the wait.
            let last = timeout.is_zero() || (looks >= 2 && self.device.now() - started >= timeout);
            let found = self.search(target, to_press, last || awaits_absence)?;
            if done(&found) || last {
                return Ok(found);
            }
            self.sleep(PAUSE)?;
            looks += 1;
        }
    }

    fn search(&mut self, target: &Target, to_press: bool, last: bool) -> Result<Vec<Found>, Error> {
        let mut look = Look { image: self.device.capture()?.to_image(), read: Vec::new(), listed: Vec::new() };
        let found = match &target.wanted {
            Wanted::Point(_) => Err(bad_input("a point can be pressed, and not looked for")),
            Wanted::Text(text) if text.trim().is_empty() => Err(bad_input("the text to look for is empty")),
            Wanted::Text(text) => self.search_text(&mut look, target, text, to_press, last),
            Wanted::Template(template) => {
                template.find_all(&look.image.frame(), &options(target)).map_err(Error::from).map(|hits| {
                    let best = hits.into_iter().take(if target.index.is_some() { usize::MAX } else { 1 });
                    best.map(|hit| Found { rect: hit.rect, text: None, score: hit.score }).collect()
                })
            }
        };
        self.size = Some((look.image.width(), look.image.height()));
        self.last = Some(look);
        let mut found = found?;
        sort_for_reading(&mut found);
        Ok(match target.index {
            Some(index) => found.into_iter().nth(index).into_iter().collect(),
            None => found,
        })
    }

    /// The device's own list comes before pixels, unless it is slow. Then it is the last resort.
    fn search_text(
        &mut self,
        look: &mut Look,
        target: &Target,
        text: &str,
        to_press: bool,
        last: bool,
    ) -> Result<Vec<Found>, Error> {
        let matching = |lines: Vec<Found>| {
            let lines: Vec<Found> = lines.into_iter().filter(|it| inside(target, it)).collect();
            saying(&lines, text, target.exact.unwrap_or(to_press))
        };
        // A dialog's title often repeats its button.
        let among = |elements: &[Element]| {
            let controls = matching(elements.iter().filter(|it| it.tappable && to_press).map(line).collect());
            if controls.is_empty() { matching(elements.iter().map(line).collect()) } else { controls }
        };
        let quick = self.device.has_quick_elements();
        if quick {
            look.listed = self.device.elements()?;
        }
        let mut found = among(&look.listed);
        if found.is_empty() {
            look.read = self.read(&look.image)?;
            found = matching(look.read.clone());
        }
        if found.is_empty() && last && !quick {
            look.listed = self.device.elements()?;
            found = among(&look.listed);
        }
        Ok(found)
    }

    fn read(&mut self, image: &Image) -> Result<Vec<Found>, Error> {
        #[cfg(feature = "models")]
        if self.text.is_none() {
            self.text = Some(crate::TextReader::shared()?.tracker());
        }
        let lines = self.text.as_mut().map_or(Ok(Vec::new()), |tracker| tracker.read_all(&image.frame()))?;
        Ok(lines
            .into_iter()
            .map(|line| Found { rect: line.rect, text: Some(line.text), score: line.confidence })
            .collect())
    }

    fn look(&self) -> &Look {
        self.last.as_ref().expect("a miss follows a look")
    }

    /// The failure for a target that never came, with what came nearest.
    pub(super) fn absent(&self, target: &Target, timeout: Duration) -> Failure {
        let (look, message) = (self.look(), format!("{target} did not appear in {timeout:.1?}"));
        let mut canvas = Canvas::new(&look.image.frame());
        let nearest = match &target.wanted {
            Wanted::Template(template) => {
                template.near_miss(&look.image.frame(), &options(target)).ok().flatten().map(|miss| {
                    canvas.near_miss(&miss);
                    miss.to_string()
                })
            }
            Wanted::Text(text) => nearest_line(look, text).map(|Found { rect, text, .. }| {
                canvas.outline(rect, Color::RED).tag(rect, "nearest", Color::RED);
                format!("{:?} at {rect}", text.unwrap_or_default())
            }),
            Wanted::Point(_) => None,
        };
        target.region.into_iter().for_each(|region| _ = canvas.outline(region, Color::YELLOW));
        let nearest = nearest.map_or("Nothing comes close".into(), |nearest| format!("The nearest is {nearest}"));
        self.missed(format!("{message}. {nearest}."), canvas)
    }

    /// The failure for a target that is there, and should not be as it is.
    pub(super) fn miss(&self, message: String, found: &[Found]) -> Failure {
        let mut canvas = Canvas::new(&self.look().image.frame());
        for (index, found) in found.iter().enumerate() {
            canvas.outline(found.rect, Color::RED).tag(found.rect, &index.to_string(), Color::RED);
        }
        self.missed(message + ".", canvas)
    }

    pub(super) fn missed(&self, message: String, canvas: Canvas) -> Failure {
        let picture = canvas.finish();
        let save = || {
            let path = std::path::absolute(RunFolder::create(None).ok()?.path().join("missed.png")).ok()?;
            files::save_png(&picture.frame(), &path).ok().map(|()| path)
        };
        // The miss matters more than a folder that cannot be written, and it carries the picture.
        let path = self.save_misses.then(save).flatten();
        Failure::Missed(Box::new(Miss { message, picture, path }))
    }
}

fn nearest_line(look: &Look, wanted: &str) -> Option<Found> {
    let likeness = |found: &Found| {
        let (seen, wanted) = (squeeze(found.text.as_deref().unwrap_or_default()), squeeze(wanted));
        // A line that holds the words comes before one that is merely spelt alike.
        strsim::normalized_levenshtein(&seen, &wanted) + f64::from(seen.contains(&wanted))
    };
    let lines = look.read.iter().cloned().chain(look.listed.iter().map(line));
    lines.filter(|it| likeness(it) >= NEAR).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
