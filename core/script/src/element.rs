//! What is on a screen, as scripts and models are told of it.

use std::fmt;

use serde::{Deserialize, Serialize};
use tapsight_agent::behaviour::{Seen, quote};
use tapsight_pack::words::squeeze;
use tapsight_vision::marks::{Sign, Source};
use tapsight_vision::text::{TextLine, Unit, parse_number};
use tapsight_vision::{Mark, Point, Rect};

/// The most characters of a name or a caption that a message or a prompt repeats.
pub const QUOTED: usize = 100;
/// Two hits that overlap this much are of one thing.
const SAME_PLACE: f32 = 0.6;
/// A nameless, wordless shape below this score is scenery.
const UNLIKELY: f32 = 0.3;
/// The widest gap between an icon and its count, in sides of the icon.
const COUNT_REACH: f32 = 0.6;
/// What it adds to that gap that a number is above an icon or before it. In a grid, that one is a neighbour's.
const WRONG_SIDE: f32 = 0.5;

/// One thing on a screen. Only perception makes one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ScreenElement {
    /// Where it is.
    #[serde(rename = "box")]
    pub rect: Rect,
    /// The name of its template, gallery picture or element.
    pub name: Option<String>,
    /// What it says.
    pub text: Option<String>,
    /// The number on or beside a named icon, where one was read with confidence.
    pub count: Option<i64>,
    /// How sure perception is of it, from 0 to 1.
    pub score: f32,
    /// What the guards judge it by.
    pub(crate) mark: Mark,
    /// The number and the name of the screen that it was on.
    screen: (u32, Option<String>),
    /// Whether a dialog was open there.
    in_dialog: bool,
}

impl ScreenElement {
    fn new(mark: Mark, seen: &Seen) -> Self {
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let (name, text) = (given(&mark.name), given(&mark.text));
        let screen = (seen.scene.screen_id, seen.scene.sight.screen.clone());
        Self { rect: mark.rect, name, text, count: None, score: mark.score, mark, screen, in_dialog: has_dialog(seen) }
    }

    /// The middle of its box.
    pub fn center(&self) -> Point {
        self.rect.center()
    }

    /// Whether `now` is this same thing, where it was. Another dialog's OK in the same place is not.
    pub(crate) fn lives_on_in(&self, now: &Self) -> bool {
        let caption = |element: &Self| element.text.as_deref().map(squeeze);
        let (same_number, same_name) = (self.screen.0 == now.screen.0, self.screen.1 == now.screen.1);
        let same_screen = same_number || same_name && self.screen.1.is_some();
        let is_same = match self.name {
            // A world gets new numbers as it scrolls, and its icons live on.
            Some(_) => same_name && (same_screen || !(self.in_dialog || now.in_dialog)),
            None => caption(self) == caption(now) && same_screen,
        };
        is_same && self.name == now.name && now.rect.contains(self.center()) && self.rect.contains(now.center())
    }

    /// What it is, without its place.
    pub(crate) fn title(&self) -> String {
        match (self.name.as_ref().or(self.text.as_ref()), self.mark.sign) {
            (Some(words), _) => quote(words, QUOTED),
            (None, Some(sign)) => format!("the {} icon", sign.name()),
            (None, None) => "a picture with no name".into(),
        }
    }
}

/// Text from the screen is in JSON quotes.
impl fmt::Display for ScreenElement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.title(), self.center())?;
        match (self.count, self.name.as_ref().and(self.text.as_ref())) {
            (Some(count), _) => write!(f, ", count {count}"),
            (None, Some(text)) => write!(f, ", saying {}", quote(text, QUOTED)),
            (None, None) => Ok(()),
        }
    }
}

/// Whether a dialog is open. Where bright buttons beside a panel leave that in doubt, a cross on it decides.
pub fn has_dialog(seen: &Seen) -> bool {
    let Some((panel, marks)) = seen.scene.marks.as_ref().and_then(|marks| Some((marks.dialog?, &marks.marks))) else {
        return false;
    };
    seen.dialog().is_some()
        || marks.iter().any(|mark| mark.sign == Some(Sign::Close) && mark.rect.intersect(panel).is_some())
}

/// Everything that is not behind a dialog, from the top down: the pack's hits, the marks, and the lines of text.
pub fn elements(seen: &Seen) -> Vec<ScreenElement> {
    let (marks, lines) = (seen.scene.marks(), seen.scene.lines());
    let plain = |rect, score, source, text: &str| Mark {
        number: 0,
        rect,
        text: Some(text.into()),
        name: None,
        score,
        source,
        sign: None,
        behind: false,
    };
    let mut hits: Vec<_> = seen.scene.sight.hits.iter().collect();
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut all: Vec<ScreenElement> = Vec::new();
    for hit in hits {
        let is_hidden = seen.dialog().is_some_and(|dialog| !dialog.contains(hit.rect.center()))
            && marks.iter().any(|mark| mark.behind && mark.rect.contains(hit.rect.center()));
        if is_hidden || all.iter().any(|better| better.rect.overlap(hit.rect) > SAME_PLACE) {
            continue;
        }
        let own =
            marks.iter().find(|mark| mark.name.as_ref() == Some(&hit.name) && mark.rect.contains(hit.rect.center()));
        let bare = || Mark { name: Some(hit.name.clone()), ..plain(hit.rect, hit.score, Source::Template, "") };
        let element = ScreenElement::new(own.cloned().unwrap_or_else(bare), seen);
        all.push(ScreenElement { rect: hit.rect, score: hit.score, ..element });
    }
    let icons = all.len();
    for element in marks.iter().filter(|mark| !mark.behind).map(|mark| ScreenElement::new(mark.clone(), seen)) {
        let is_bare = element.name.is_none() && element.text.is_none() && element.mark.sign != Some(Sign::Close);
        // A device may list a button under the name of its template.
        let is_icon = |icon: &ScreenElement| {
            icon.mark == element.mark || (is_bare || icon.name == element.name) && icon.rect.contains(element.center())
        };
        if !(all[..icons].iter().any(is_icon) || is_bare && element.score < UNLIKELY) {
            all.push(element);
        }
    }
    for line in lines.iter().filter(|line| !line.text.trim().is_empty()) {
        let says_it = |other: &ScreenElement| {
            other.rect.contains(line.rect.center()) && other.text.as_deref() == Some(&line.text)
        };
        if !all.iter().any(says_it) {
            all.push(ScreenElement::new(plain(line.rect, line.confidence, Source::Text, &line.text), seen));
        }
    }
    count(&mut all, lines);
    all.sort_by_key(|element| element.rect.y);
    for row in all.chunk_by_mut(|a, b| b.rect.y < a.rect.y + a.rect.height.min(b.rect.height) / 2) {
        row.sort_by_key(|element| element.rect.x);
    }
    all
}

/// Gives each bare number to one icon, the closest pairs first. A doubtful one takes its icon and counts nothing.
fn count(elements: &mut [ScreenElement], lines: &[TextLine]) {
    // One letter is a unit, as in `x3`.
    let is_bare = |line: &&TextLine| {
        let letters = line.text.chars().filter(|c| c.is_alphabetic()).count();
        let whole = parse_number(&line.text).is_some_and(|it| it.unit == Unit::Count && it.value.fract() == 0.0);
        whole && letters <= 1 && !line.text.contains(['$', '¥', '€', '£'])
    };
    let numbers: Vec<&TextLine> = lines.iter().filter(is_bare).collect();
    let mut pairs = Vec::new();
    for (icon, element) in elements.iter().enumerate().filter(|(_, element)| element.name.is_some()) {
        let costs =
            numbers.iter().enumerate().filter_map(|(at, line)| Some((cost(element.rect, line.rect)?, icon, at)));
        pairs.extend(costs);
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut counted, mut used) = (vec![false; elements.len()], vec![false; numbers.len()]);
    for (_, icon, number) in pairs {
        if !counted[icon] && !used[number] {
            (counted[icon], used[number]) = (true, true);
            elements[icon].count = numbers[number].number().map(|number| number.value as i64);
        }
    }
}

/// How badly a number suits an icon, or `None` where it is out of reach.
fn cost(icon: Rect, number: Rect) -> Option<f32> {
    let apart = |a: usize, a_end: usize, b: usize, b_end: usize| b.saturating_sub(a_end).max(a.saturating_sub(b_end));
    let across = apart(icon.x, icon.right(), number.x, number.right());
    let down = apart(icon.y, icon.bottom(), number.y, number.bottom());
    let (side, at) = (icon.width.max(icon.height).max(1) as f32, number.center());
    let (gap, is_before) = ((across + down) as f32 / side, at.y < icon.y as f32 || at.x < icon.x as f32);
    // Among numbers that all touch it, the nearest.
    let nearness = at.distance(icon.center()) / side / 100.0;
    (gap <= COUNT_REACH).then_some(gap + nearness + if is_before { WRONG_SIDE } else { 0.0 })
}
