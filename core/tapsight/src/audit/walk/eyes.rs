//! Turns a frame into lines: the device's elements, text that was read, and icons that were found.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tapsight_agent::behaviour::Lens;

use crate::audit::Audit;
use crate::audit::icons::Icons;
use crate::audit::plan::Source;
use crate::audit::table::parts;
use crate::audit::value::plain;
use crate::screen::changed_regions;
use crate::text::{ReadText, TextLine};
use crate::{Element, Frame, Image, Rect, Result};

/// On so many frames the text detector runs beside the marks' own, quicker one.
const TRIAL_LOOKS: usize = 4;
/// The share of the detector's words and numbers that the quicker one must find, to go on alone.
const ENOUGH: f32 = 0.97;
/// A line that reads worse than this is art.
const LEGIBLE: f32 = 0.25;

/// Where a line comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// OCR.
    Read,
    /// An element, whose text is exact.
    Told,
    /// OCR that only checks the elements.
    Check,
    Icon,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub rect: Rect,
    /// Plain text, or an icon's name.
    pub text: String,
    pub confidence: f32,
    pub origin: Origin,
}

pub struct Eyes {
    audit: Audit,
    text: Arc<dyn ReadText>,
    /// The text values of each table that may be the master.
    words: Vec<BTreeSet<String>>,
    /// Which of them it is. The first look settles this, and an automatic source.
    pub table: usize,
    pub source: Source,
    pub icons: Option<Icons>,
    /// The frame last read.
    pub last: Option<Image>,
    /// Its lines, and whether they are of the whole of it.
    known: Option<(Vec<Line>, bool)>,
    /// How many frames have been read since the trial began.
    looks: usize,
    /// The detector's lines, and how many of them the marks had too.
    trial: (usize, usize),
}

impl Eyes {
    pub fn new(audit: &Audit, text: Arc<dyn ReadText>) -> Self {
        let words = audit.masters.iter().map(|table| table.words()).collect();
        let source = if audit.masters.is_empty() { Source::Both } else { audit.plan.read };
        Self {
            audit: audit.clone(),
            text,
            words,
            table: 0,
            source,
            icons: audit.icons.clone(),
            last: None,
            known: None,
            looks: 0,
            trial: (0, 0),
        }
    }

    /// Forgets what the first look settled.
    pub fn start_again(&mut self) {
        *self = Self::new(&self.audit, Arc::clone(&self.text));
    }

    /// Reads the next frames with all care, as the first ones were.
    pub fn look_closely(&mut self) {
        (self.looks, self.known) = (0, None);
    }

    /// Where the list may be.
    pub fn region(&self, screen: Rect) -> Rect {
        self.audit.plan.region.map_or(screen, |region| region.within(screen))
    }

    /// Whether the line holds a value of the master.
    pub fn knows(&self, line: &Line) -> bool {
        line.origin == Origin::Icon || self.words.get(self.table).is_some_and(|words| holds(words, line))
    }

    /// Whether the frame is the one last read, to the eye.
    pub fn is_unchanged(&self, frame: &Frame<'_>) -> bool {
        let last = self.last.as_ref().map(Image::frame).filter(|last| last.bounds() == frame.bounds());
        last.is_some_and(|last| changed_regions(&last, frame).is_empty())
    }

    /// The lines of the list, or of the `whole` frame.
    pub fn read(&mut self, lens: &Lens<'_>, whole: bool) -> Result<Vec<Line>> {
        let (frame, is_first) = (lens.frame, self.last.is_none());
        let image = frame.to_image();
        let is_same = self.last.as_ref().is_some_and(|last| last.bytes() == image.bytes());
        if let Some((lines, _)) = self.known.as_ref().filter(|known| is_same && known.1 == whole) {
            return Ok(lines.clone());
        }
        let region = if whole { frame.bounds() } else { self.region(frame.bounds()) };
        let mut lines = if self.source == Source::Pixels { Vec::new() } else { told(lens.elements, region) };
        if self.source == Source::Auto {
            self.source = if self.best(&lines).1 > 1 { Source::Elements } else { Source::Pixels };
            lines.retain(|_| self.source == Source::Elements);
        }
        if self.source != Source::Elements {
            let origin = if self.source == Source::Both { Origin::Check } else { Origin::Read };
            let line = |it: TextLine| Line { rect: it.rect, text: plain(&it.text), confidence: it.confidence, origin };
            lines.extend(self.text_lines(lens, region, whole)?.into_iter().map(line));
        }
        if is_first {
            self.table = self.best(&lines).0;
        }
        let has_names = lines.iter().any(|line| self.knows(line));
        // A gallery names an icon in a known place, so it is searched for only until that place is known.
        let searches = |icons: &&mut Icons| !(icons.is_gallery() && has_names && self.looks >= TRIAL_LOOKS && !whole);
        if let Some(icons) = self.icons.as_mut().filter(searches) {
            let line = |(text, rect)| Line { rect, text, confidence: 1.0, origin: Origin::Icon };
            let found: Vec<Line> = icons.find(frame, region, !whole)?.into_iter().map(line).collect();
            let is_art = |line: &Line| {
                line.confidence < crate::text::SURE && found.iter().any(|icon| line.rect.overlap(icon.rect) > 0.5)
            };
            lines.retain(|line| !is_art(line));
            lines.extend(found);
        }
        (self.last, self.known, self.looks) = (Some(image), Some((lines.clone(), whole)), self.looks + 1);
        Ok(lines)
    }

    /// The table of which most lines hold a value, and how many do.
    fn best(&self, lines: &[Line]) -> (usize, usize) {
        let count = |words| lines.iter().filter(|line| holds(words, line)).count();
        self.words.iter().map(count).enumerate().rev().max_by_key(|&(_, count)| count).unwrap_or_default()
    }

    fn text_lines(&mut self, lens: &Lens<'_>, region: Rect, whole: bool) -> Result<Vec<TextLine>> {
        let is_wanted = |line: &TextLine| line.confidence >= LEGIBLE && region.contains(line.rect.center());
        // Where there are elements, the marks have their text and not what the pixels say.
        let marks = lens.scene.and_then(|scene| scene.marks.as_ref()).filter(|_| lens.elements.is_empty() && !whole);
        let quick: Option<Vec<_>> = marks.map(|marks| marks.lines.iter().filter(|it| is_wanted(it)).cloned().collect());
        let is_enough = self.looks >= TRIAL_LOOKS && self.trial.1 as f32 >= ENOUGH * self.trial.0.max(1) as f32;
        if let Some(quick) = quick.clone().filter(|_| is_enough && marks.is_some_and(|it| it.dialog.is_none())) {
            return Ok(quick);
        }
        let mut boxes = self.text.find_boxes(lens.frame)?;
        boxes.retain(|rect| region.contains(rect.center()));
        let mut lines = self.text.read_boxes(lens.frame, &boxes)?;
        lines.retain(is_wanted);
        // Both miss lone digits, which are read later in their column's place. A row at the rim is cut off.
        let is_inside = |rect: Rect| rect.y > region.y + rect.height && rect.bottom() + rect.height < region.bottom();
        let counts =
            |line: &&TextLine| self.looks < TRIAL_LOOKS && line.text.chars().count() > 1 && is_inside(line.rect);
        for line in lines.iter().filter(counts) {
            let is_found = quick.iter().flatten().any(|other| other.rect.overlap(line.rect) > 0.6);
            self.trial = (self.trial.0 + 1, self.trial.1 + usize::from(is_found));
        }
        Ok(lines)
    }
}

fn holds(words: &BTreeSet<String>, line: &Line) -> bool {
    parts(&line.text).iter().any(|(part, ..)| words.contains(part))
}

/// The elements with text, but for those whose text is that of others inside them.
fn told(elements: &[Element], region: Rect) -> Vec<Line> {
    let worded = || elements.iter().filter(|it| !it.text.is_empty() && region.contains(it.rect.center()));
    let is_holder = |outer: &&Element| {
        let is_inside =
            |inner: &Element| inner.rect.area() < outer.rect.area() && inner.rect.share_in(outer.rect) > 0.9;
        outer.tappable && worded().any(is_inside)
    };
    let line = |it: &Element| Line { rect: it.rect, text: plain(&it.text), confidence: 1.0, origin: Origin::Told };
    worded().filter(|it| !is_holder(it)).map(line).collect()
}
