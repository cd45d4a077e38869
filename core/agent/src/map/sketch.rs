//! What one look shows of a screen, without what changes while it stays that screen: numbers, art and what is behind
//! a dialog.

use tapsight_pack::words::Words;
use tapsight_pack::{MapScreen, ScreenKind};
use tapsight_vision::text::TextLine;
use tapsight_vision::{Marks, Rect};

use super::glimpse::Glimpse;
use crate::observe::Seen;
use crate::turn::{Intent, Turn};
use crate::words::shorten;

/// A heading's middle is within this part of the screen or dialog from the top, and from the middle across.
const HEADING_DOWN: f32 = 0.24;
const HEADING_ACROSS: f32 = 0.12;
/// A heading is at least this share of the tallest line.
const HEADING_HEIGHT: f32 = 0.6;
/// Enough to tell any two screens apart, and few enough to read in the file.
const MAX_WORDS: usize = 60;
const MAX_LETTERS: usize = 40;
/// In a word this long, one letter may be misread.
const LONG_WORD: usize = 5;
/// Two screens have one layout where this share of the lines of the one with more stand in the same places.
const SAME_ROWS: f32 = 0.45;
/// Two dialogs have one frame where they overlap by this much.
const SAME_FRAME: f32 = 0.75;

/// The words of some text, each once, with no numbers.
#[derive(Debug, Clone, Default)]
pub struct Wording(Vec<(String, Words)>);

impl Wording {
    pub fn new(text: &str) -> Self {
        let mut words = Vec::<(String, Words)>::new();
        // OCR puts these two digits for letters inside a word.
        let parts = text.split(|c: char| !c.is_alphabetic() && !matches!(c, '0' | '1' | '\''));
        let parts = parts.flat_map(|part| part.split(move |c: char| !part.is_ascii() && c.is_numeric()));
        for part in parts.map(|part| part.trim_matches(|c: char| !c.is_alphabetic())) {
            let (word, letters) = (Words::new(part), part.chars().filter(|c| c.is_alphabetic()).count());
            // A lone letter is mostly a misread icon, but one kanji is a word.
            let counts = letters > 1 || part.starts_with(|c: char| ('\u{4e01}'..='\u{9fff}').contains(&c));
            if counts && words.len() < MAX_WORDS && !words.iter().any(|(_, known)| known.are(&word)) {
                words.push((part.chars().take(MAX_LETTERS).collect(), word));
            }
        }
        Self(words)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those of its words that `other` has too.
    pub fn shared(&self, other: &Self) -> Self {
        let is_same = |a: &Words, b: &Words| {
            a.are(b) || (a.len() >= LONG_WORD && a.len().abs_diff(b.len()) <= 1 && a.nearly_say(b))
        };
        Self(self.0.iter().filter(|(_, word)| other.0.iter().any(|(_, it)| is_same(word, it))).cloned().collect())
    }

    /// Whether it has words, and `other` has them all.
    pub fn is_in(&self, other: &Self) -> bool {
        !self.is_empty() && self.shared(other).len() == self.len()
    }

    /// From 0 for no word in common to 1 for the same words.
    pub fn likeness(&self, other: &Self) -> f32 {
        2.0 * self.shared(other).len() as f32 / (self.len() + other.len()).max(1) as f32
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|(text, _)| text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

/// What one look shows of a screen, or what the map keeps of that.
#[derive(Debug, Clone)]
pub struct Sketch {
    pub kind: ScreenKind,
    pub pack: String,
    pub heading: Wording,
    pub words: Wording,
    pub look: String,
    /// The dialog, or else the frame.
    pub front: Rect,
    /// The lines that have words. The map does not keep them.
    pub lines: Vec<TextLine>,
}

impl Sketch {
    pub fn new(turn: &Turn, glimpse: &Glimpse) -> Self {
        let seen = &*turn.seen;
        let dialog = seen.scene.marks.as_ref().and_then(|marks| glimpse.dialog(marks)).filter(|_| seen.live.is_none());
        let is_taught = turn.entries.iter().any(|entry| entry.is_swap() && entry.intent == Intent::Tutorial);
        let kind = match (dialog, &seen.live) {
            (Some(_), _) => ScreenKind::Dialog,
            (_, Some(_)) if is_taught => ScreenKind::Tutorial,
            (_, Some(_)) => ScreenKind::Board,
            _ => ScreenKind::Page,
        };
        let front = dialog.unwrap_or(seen.bounds());
        let lines = lines(seen, front);
        let heading = heading(&lines, front).filter(|_| seen.live.is_none());
        Self {
            kind,
            pack: seen.scene.sight.screen.clone().unwrap_or_default(),
            heading: Wording::new(heading.map_or("", |line| &line.text)),
            words: Wording::new(&lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")),
            look: glimpse.look(front),
            front,
            lines,
        }
    }

    pub fn stored(screen: &MapScreen) -> Self {
        Self {
            kind: screen.kind,
            pack: screen.pack.clone(),
            heading: Wording::new(&screen.heading),
            words: Wording::new(&screen.words),
            look: screen.look.clone(),
            front: Rect::default(),
            lines: Vec::new(),
        }
    }

    pub fn to_screen(&self) -> MapScreen {
        let Self { kind, pack, heading, words, look, .. } = self.clone();
        MapScreen { kind, pack, heading: heading.text(), words: words.text(), look, ..MapScreen::default() }
    }

    pub fn has_same_heading(&self, other: &Self) -> bool {
        self.heading.is_in(&other.heading) && other.heading.is_in(&self.heading)
    }

    /// Whether each has a heading that the other shows nowhere.
    pub fn has_other_heading(&self, other: &Self) -> bool {
        let is_lost = |a: &Self, b: &Self| !a.heading.is_empty() && !a.heading.is_in(&b.words);
        is_lost(self, other) && is_lost(other, self)
    }

    /// Whether they are one form filled in differently: some label is in the same place, and so are most lines.
    pub fn has_same_layout(&self, other: &Self) -> bool {
        let level = |a: &TextLine, b: &TextLine| {
            let (a, b) = (a.rect, b.rect);
            let reach = a.height.min(b.height) as f32;
            let aligned = a.x.abs_diff(b.x) as f32 <= reach || (a.center().x - b.center().x).abs() <= reach;
            aligned && (a.center().y - b.center().y).abs() <= reach
        };
        let is_label = |a: &TextLine, b: &TextLine| level(a, b) && Wording::new(&a.text).is_in(&Wording::new(&b.text));
        let placed = self.lines.iter().filter(|a| other.lines.iter().any(|b| level(a, b))).count();
        self.front.overlap(other.front) >= SAME_FRAME
            && placed as f32 >= SAME_ROWS * self.lines.len().max(other.lines.len()) as f32
            && self.lines.iter().any(|a| other.lines.iter().any(|b| is_label(a, b)))
    }
}

/// The text in front. A host's elements have theirs with no line.
fn lines(seen: &Seen, front: Rect) -> Vec<TextLine> {
    let Some(Marks { lines, marks, .. }) = &seen.scene.marks else { return Vec::new() };
    let unlisted = marks.iter().filter(|mark| !lines.iter().any(|line| mark.rect.contains(line.rect.center())));
    let captions = unlisted.filter(|mark| !mark.behind).filter_map(|mark| Some((mark.rect, mark.text.as_deref()?)));
    // A dialog's title often sits on its top edge.
    let in_front = |rect: Rect| front.contains(rect.center()) || (rect.y < front.y && rect.intersect(front).is_some());
    let all = lines.iter().map(|line| (line.rect, line.text.as_str())).chain(captions);
    all.filter(|&(rect, text)| in_front(rect) && !Wording::new(text).is_empty())
        .map(|(rect, text)| TextLine { rect, text: shorten(text, MAX_WORDS * LONG_WORD), confidence: 1.0 })
        .collect()
}

/// The topmost large line near the top, where it is centred, or else is the largest of all and at the left.
fn heading(lines: &[TextLine], front: Rect) -> Option<&TextLine> {
    let tallest = lines.iter().map(|line| line.rect.height).max()?;
    let is_heading = |line: &&TextLine| {
        let (at, middle) = (line.rect.center(), front.center());
        let is_centred = (at.x - middle.x).abs() <= HEADING_ACROSS * front.width as f32;
        let leads = at.x < middle.x && line.rect.height == tallest;
        let is_large = line.rect.height as f32 >= HEADING_HEIGHT * tallest as f32;
        at.y <= front.y as f32 + HEADING_DOWN * front.height as f32 && is_large && (is_centred || leads)
    };
    lines.iter().filter(is_heading).min_by_key(|line| line.rect.y)
}
