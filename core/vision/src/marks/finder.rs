//! Finds the marks of one frame after another.

use std::fmt;
use std::sync::Arc;

use super::decode::Scene;
use super::eye::Eye;
use super::merge::{ON, merge};
use super::numbers::Numbers;
use super::{Element, Mark, Marks, Source};
use crate::text::{ReadText, TextLine, TextTracker, sort_for_reading};
use crate::{Error, Frame, Rect, Result};

/// The most elements, and the most hits, that one frame may come with.
pub const MAX_GIVEN: usize = 5000;
/// A chooser cannot weigh many more marks than this. Past it only likely ones are listed, up to [`MOST`].
const USUAL: usize = 40;
const MOST: usize = 120;
const LIKELY: f32 = 0.5;
/// A shape this many times as wide as high is a button, which is read even if no line was seen on it.
const WORDY: f32 = 1.8;
/// The share of such a button's height that is left out on each side, as its rim.
const RIM: f32 = 0.2;
/// A line whose sides have moved by less than this share of its height keeps its box, and so its reading.
const STILL: f32 = 0.1;

/// What the host knows of a frame besides its pixels.
#[derive(Debug, Clone, Copy, Default)]
pub struct Given<'a> {
    /// From the game or its UI tree.
    pub elements: &'a [Element],
    /// The hits of templates, by name.
    pub hits: &'a [(&'a str, Rect)],
}

/// Lists what can be tapped. From frame to frame it looks only at what changed, and marks keep their numbers.
///
/// ```
/// use tapsight_vision::marks::Given;
/// use tapsight_vision::{Image, MarkFinder, PixelFormat, Rect};
///
/// let screen = Image::blank(720, 1280, PixelFormat::Rgb)?;
/// let given = Given { hits: &[("play", Rect::new(260, 900, 200, 80))], ..Given::default() };
/// let found = MarkFinder::new(None).find(&screen.frame(), &given)?;
/// assert_eq!((found.marks[0].number, found.marks[0].name.as_deref()), (1, Some("play")));
/// # Ok::<(), tapsight_vision::Error>(())
/// ```
#[derive(Default)]
pub struct MarkFinder {
    eye: Eye,
    text: Option<TextTracker>,
    /// The boxes that were last read.
    read: Vec<Rect>,
    numbers: Numbers,
}

impl fmt::Debug for MarkFinder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MarkFinder").field("reads_text", &self.text.is_some()).finish_non_exhaustive()
    }
}

impl MarkFinder {
    /// Without a reader of text, marks come without captions.
    pub fn new(text: Option<Arc<dyn ReadText>>) -> Self {
        Self { text: text.map(TextTracker::new), ..Self::default() }
    }

    /// The marks of the next frame.
    pub fn find(&mut self, frame: &Frame<'_>, given: &Given<'_>) -> Result<Marks> {
        let most = given.elements.len().max(given.hits.len());
        if most > MAX_GIVEN {
            return Err(Error::BadInput(format!(
                "{most} elements or hits on one frame is over the limit of {MAX_GIVEN}"
            )));
        }
        let mut scene = self.eye.see(frame);
        scene.veil_dim(frame, given.hits.iter().map(|hit| hit.1).chain(given.elements.iter().map(|it| it.rect)));
        let in_front = |rect: &Rect| !scene.dialog.as_ref().is_some_and(|dialog| dialog.hides(*rect));
        scene.lines.retain(in_front);
        let said = given.elements.iter().filter(|element| !element.text.is_empty() && in_front(&element.rect));
        let mut found = Marks {
            marks: merge(&scene, given, frame.bounds()),
            cut: 0,
            dialog: scene.dialog.as_ref().map(|dialog| dialog.rect),
            lines: said.map(|said| TextLine { rect: said.rect, text: said.text.clone(), confidence: 1.0 }).collect(),
        };
        let mut illegible = Vec::new();
        if let Some(tracker) = &mut self.text {
            let still = |rect| self.read.iter().copied().find(|&last| is_still(last, rect)).unwrap_or(rect);
            self.read = unread(&scene, &found).map(still).collect();
            illegible = tracker.read_boxes(frame, &self.read)?;
            found.lines.extend(illegible.extract_if(.., |line| line.is_legible()));
        }
        sort_for_reading(&mut found.lines);
        if self.text.is_some() {
            caption(&mut found, &illegible);
        }
        found.cut = found.marks.drain(worth_listing(&found.marks)..).count();
        self.numbers.assign(&mut found.marks);
        Ok(found)
    }
}

/// The boxes that may hold text which no element has spelt out.
fn unread<'a>(scene: &'a Scene, found: &'a Marks) -> impl Iterator<Item = Rect> + 'a {
    let buttons = found.marks.iter().filter(|mark| is_button(mark)).map(|mark| mark.rect);
    let wordless = buttons.filter(|&rect| scene.lines.iter().all(|line| line.share_in(rect) < ON)).map(|rect| {
        let rim = (rect.height as f32 * RIM) as usize;
        Rect::new(rect.x + rim, rect.y + rim, rect.width - 2 * rim, rect.height - 2 * rim)
    });
    let is_new = |rect: &Rect| found.lines.iter().all(|said| rect.share_in(said.rect) < ON);
    scene.lines.iter().copied().chain(wordless).filter(is_new)
}

fn is_button(mark: &Mark) -> bool {
    !mark.behind && mark.score > LIKELY && mark.rect.width as f32 > WORDY * mark.rect.height as f32
}

/// How many of the ranked marks to keep. What the host pointed at is never one too many.
fn worth_listing(marks: &[Mark]) -> usize {
    let is_wanted = |&(rank, mark): &(usize, &Mark)| {
        let is_given = matches!(mark.source, Source::Element | Source::Template);
        rank < USUAL || !mark.behind && (is_given || rank < MOST && mark.score > LIKELY)
    };
    marks.iter().enumerate().take_while(is_wanted).count()
}

fn is_still(last: Rect, now: Rect) -> bool {
    let sides = |rect: Rect| [rect.x, rect.y, rect.right(), rect.bottom()];
    sides(last)
        .into_iter()
        .zip(sides(now))
        .all(|(last_side, side)| last_side.abs_diff(side) as f32 <= STILL * now.height as f32)
}

/// Gives each mark the lines that are on it, and drops those marks of text that turned out to be art.
fn caption(found: &mut Marks, illegible: &[TextLine]) {
    for mark in found.marks.iter_mut().filter(|mark| mark.text.is_none() && !mark.behind) {
        let own =
            found.lines.iter().filter(|line| line.rect.share_in(mark.rect) > ON || mark.rect.share_in(line.rect) > ON);
        let text = own.map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
        // A button with words that cannot be made out might say anything, so it must not pass for a blank one.
        let is_worded = || illegible.iter().any(|line| !line.text.is_empty() && line.rect.share_in(mark.rect) > ON);
        let is_unread = text.is_empty() && is_button(mark) && is_worded();
        mark.text = (!is_unread).then_some(text);
    }
    found.marks.retain(|mark| mark.source != Source::Text || mark.text.as_ref().is_some_and(|text| !text.is_empty()));
}
