//! The guards on one screen, and what each mark says by itself.

use std::sync::LazyLock;

use tapsight_pack::words::{Words, narrow};
use tapsight_pack::{Role, Sight};
use tapsight_vision::marks::{Sign, Source};
use tapsight_vision::text::TextLine;
use tapsight_vision::{Mark, Marks, Point, Rect};

use super::lexicon::Lexicon;
use super::topic::Topic;
use super::{Blocked, DEVELOPER, FORBIDDEN, Guards, PURCHASE, UNREAD, phrases};

/// Below this, a line is mostly misread: it may be in a script that the reader does not know.
const LEGIBLE: f32 = 0.35;
/// A mark with a lower score is more likely art than a button.
pub const LIKELY: f32 = 0.5;
/// A cross or an arrow is often read as a letter or two. More is a caption, which says what the button does.
const STRAY_LETTERS: usize = 2;
/// An answer is as short as "Yes, continue". Anything longer is a sentence that happens to hold such a word.
const ANSWER_LETTERS: usize = 14;
/// A button this many times as wide as it is tall has room for an icon beside its number.
const WIDE: f32 = 1.7;

pub static DECLINE: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::of(phrases::DECLINE));
static CONFIRM: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::of(phrases::CONFIRM));
static GO_ON: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::of(phrases::GO_ON));
pub static HARMLESS: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::of(phrases::HARMLESS));
static DEVELOPER_CAPTIONS: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::of(phrases::DEVELOPER_CAPTIONS));

/// Which side of a question a mark is on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    /// Cancel, a cross, Back.
    WayOut,
    /// Play, Retry, Next.
    Harmless,
    /// Yes, OK.
    Confirms,
    /// Continue.
    GoesOn,
    Other,
}

/// The guards' view of one screen.
#[derive(Debug)]
pub struct Scene<'a> {
    pub(super) guards: &'a Guards,
    pub(super) marks: &'a Marks,
    pub(super) sight: &'a Sight,
    /// The stance of each mark, and what it is blocked for by itself.
    judged: Vec<(Stance, Option<Blocked>)>,
    /// The guarded templates in view.
    zones: Vec<(Rect, Blocked)>,
    topic: Option<Topic>,
}

impl Guards {
    /// Judges one screen.
    pub fn screen<'a>(&'a self, marks: &'a Marks, sight: &'a Sight) -> Scene<'a> {
        let zones = sight.hits.iter().filter_map(|hit| {
            let rule = self.rules.iter().find(|rule| rule.templates.contains(&hit.name));
            let guard = if hit.role == Role::Forbidden { FORBIDDEN } else { &rule?.name };
            Some((hit.rect, Blocked::new(guard, format!("the template {:?} is on it", hit.name))))
        });
        let mut scene = Scene { guards: self, marks, sight, judged: Vec::new(), zones: zones.collect(), topic: None };
        scene.judged = marks.marks.iter().map(|mark| scene.judge(mark)).collect();
        if self.is_on(PURCHASE) && scene.is_a_shop() {
            for (mark, (stance, own)) in marks.marks.iter().zip(&mut scene.judged) {
                let why = match mark.text.as_deref() {
                    _ if *stance == Stance::WayOut => continue,
                    Some(text) if text.contains(char::is_numeric) => "it shows a number in a shop",
                    Some(_) if !is_worded(mark) && mark.name.is_none() && mark.score >= LIKELY => {
                        "it is an icon in a shop, and may buy at once"
                    }
                    _ => continue,
                };
                own.get_or_insert_with(|| Blocked::new(PURCHASE, why));
            }
        }
        scene.topic = scene.guarded_screen().or_else(|| scene.guarded_dialog());
        scene
    }
}

impl Scene<'_> {
    /// Why `mark` must not be tapped.
    pub fn mark(&self, mark: &Mark) -> Option<Blocked> {
        let known = self.marks.marks.iter().position(|other| other == mark);
        let (stance, own) = known.map_or_else(|| self.judge(mark), |index| self.judged[index].clone());
        let center = mark.rect.center();
        let around = || self.under(center, Some((mark, stance)));
        own.or_else(around).or_else(|| self.by_topic(stance, center)).or_else(|| self.unread(mark, stance))
    }

    /// Why nothing must be pressed at `point`, such as one end of a swap or a drag.
    pub fn point(&self, point: Point) -> Option<Blocked> {
        let here = self
            .each()
            .filter(|(mark, stance, _)| mark.rect.contains(point) && !mark.behind && *stance != Stance::Other);
        let meant = here.max_by(|a, b| a.0.score.total_cmp(&b.0.score)).map(|(mark, stance, _)| (mark, stance));
        self.under(point, meant).or_else(|| self.by_topic(meant.map_or(Stance::Other, |(_, stance)| stance), point))
    }

    /// Why `key` must not be pressed. On a guarded dialog, any key but Escape may be its shortcut.
    pub fn key(&self, key: &str) -> Option<Blocked> {
        let key = key.to_lowercase();
        if matches!(key.as_str(), "escape" | "esc" | "back") {
            return None;
        }
        let is = |names: &[&str]| key.split('+').any(|part| names.contains(&part.trim()));
        let (enter, space) = (is(&["enter", "return"]), key == " " || is(&["space"]));
        let is_enclosed = self.marks.dialog.is_some() || self.is_a_shop();
        // Which button has the focus cannot be seen. Beside a lone one, Space is the game's own key, and jumps or shoots.
        let may_press = |mark: &Mark| match is_enclosed {
            true => enter || space,
            false => self.is_a_deed(mark) && (enter || space && self.is_in_a_menu(mark)),
        };
        let guarded = self.each().filter_map(|(mark, _, own)| Some((mark, own.filter(|_| !mark.behind)?)));
        let focused = || guarded.clone().find(|(mark, _)| may_press(mark)).map(|(_, own)| own);
        self.topic.as_ref().map(|topic| &topic.blocked).or_else(focused).cloned()
    }

    /// Whether a guarded mark is a button that says what it does. A purse or a sentence takes no focus.
    fn is_a_deed(&self, mark: &Mark) -> bool {
        let (text, name) = (mark.text.as_deref().unwrap_or(""), mark.name.as_deref().unwrap_or(""));
        let is_caption =
            mark.source != Source::Text && mark.score >= LIKELY || Words::new(text).len() <= ANSWER_LETTERS;
        is_caption && [text, &without_digits(name)].iter().any(|words| self.guards.caption(words).is_some())
            || self.zones.iter().any(|(rect, _)| mark.rect.contains(rect.center()))
    }

    /// Whether another caption of its size stands next to it, in its row or its column.
    fn is_in_a_menu(&self, mark: &Mark) -> bool {
        let Rect { width, height, .. } = mark.rect;
        let (row, column) = (mark.rect.grown(width, 0), mark.rect.grown(0, 2 * height));
        self.marks.marks.iter().filter(|other| is_worded(other)).map(|other| other.rect).any(|other| {
            let is_next = other.intersect(row).or(other.intersect(column)).is_some();
            is_next && !mark.rect.contains(other.center()) && 4 * other.height.abs_diff(height) <= height
        })
    }

    pub(super) fn each(&self) -> impl Iterator<Item = (&Mark, Stance, Option<&Blocked>)> + Clone {
        self.marks.marks.iter().zip(&self.judged).map(|(mark, (stance, own))| (mark, *stance, own.as_ref()))
    }

    /// What a mark is, and what it is blocked for, whatever the dialog.
    fn judge(&self, mark: &Mark) -> (Stance, Option<Blocked>) {
        let (text, name) = (mark.text.as_deref().unwrap_or(""), mark.name.as_deref().unwrap_or(""));
        let (stance, holds) = (self.stance(mark, text, name), |rect: Rect| mark.rect.contains(rect.center()));
        let zone = self.zones.iter().find(|(rect, _)| holds(*rect)).map(|(_, blocked)| blocked.clone());
        if stance == Stance::WayOut {
            return (stance, zone);
        }
        let guards = self.guards;
        let priced = |other: &Mark| other.sign == Some(Sign::Price) && other.behind == mark.behind;
        // A panel that holds other buttons is judged by its own caption. A press on them is judged by theirs.
        let is_button = |other: &&Mark| {
            other.source != Source::Text
                && other.score >= LIKELY
                && !priced(other)
                && other.rect.area() < mark.rect.area() / 2
        };
        let is_panel = self.marks.marks.iter().filter(is_button).filter(|other| holds(other.rect)).count() > 1;
        let on_it = |rect: Rect| !is_panel && holds(rect);
        let by_sign = || {
            let shown = priced(mark) || self.marks.marks.iter().any(|other| priced(other) && on_it(other.rect));
            (shown && guards.is_on(PURCHASE))
                .then(|| Blocked::new(PURCHASE, "it shows a number beside a currency icon"))
        };
        let by_lines = || {
            let lines = join(self.marks.lines.iter().filter(|line| on_it(line.rect)));
            (lines != text).then(|| guards.of_text("it", &lines))?
        };
        let by_caption = || {
            let short = guards.is_on(DEVELOPER) && DEVELOPER_CAPTIONS.is(&Words::new(text));
            short.then(|| Blocked::new(DEVELOPER, "it is a developer's button"))
        };
        let by_form = || {
            let blocked = || Blocked::new(PURCHASE, "it is a wide button with only a number, as a price is");
            (guards.is_on(PURCHASE) && self.looks_priced(mark)).then(blocked)
        };
        let by_words = || guards.of_text("it", text).or_else(|| guards.of_text("its name", &without_digits(name)));
        (stance, zone.or_else(by_words).or_else(by_lines).or_else(by_sign).or_else(by_caption).or_else(by_form))
    }

    fn stance(&self, mark: &Mark, text: &str, name: &str) -> Stance {
        let role = self.sight.hits.iter().find(|hit| hit.name == name).map(|hit| hit.role);
        let caption = Words::new(text);
        let captioned = caption.len() > STRAY_LETTERS || self.guards.of_text("", text).is_some();
        let is_cross = matches!(text.trim(), "×" | "✕" | "✖" | "╳");
        let drawn = matches!(mark.sign, Some(Sign::Close | Sign::Back)) && !CONFIRM.is_in(&caption);
        // A name such as `shop/purchase-cancel` ends in what the button does.
        let last = name.rsplit(['-', '_', '/', ' ']).find(|word| !matches!(*word, "button" | "btn"));
        // In `buy-back` or `paid-skip` that word is what is bought.
        let last = last.filter(|word| !matches!(*word, "back" | "skip") || self.guards.of_text("", name).is_none());
        let words = if caption.is_empty() { Words::new(last.unwrap_or("")) } else { caption };
        // An icon before a caption is often read as a letter.
        let trimmed =
            text.split_once(' ').filter(|(first, _)| first.chars().count() == 1).map(|(_, rest)| Words::new(rest));
        let unpriced = mark.sign != Some(Sign::Price) && !self.holds_a_price(mark);
        match () {
            _ if matches!(role, Some(Role::Close | Role::Back)) => Stance::WayOut,
            _ if unpriced && (is_cross || DECLINE.is(&words) || (drawn && !captioned)) => Stance::WayOut,
            _ if HARMLESS.is(&words) || trimmed.is_some_and(|words| HARMLESS.is(&words)) => Stance::Harmless,
            _ if words.len() > ANSWER_LETTERS || text.contains(['?', '？']) => Stance::Other,
            _ if CONFIRM.is_in(&words) => Stance::Confirms,
            _ if GO_ON.is_in(&words) => Stance::GoesOn,
            _ => Stance::Other,
        }
    }

    /// A currency icon can be missed. A level's number is on a round or square button, or is one of a count.
    fn looks_priced(&self, mark: &Mark) -> bool {
        let is_wide = mark.rect.width as f32 >= WIDE * mark.rect.height as f32;
        let Some(number) = bare_number(mark).filter(|_| is_wide && mark.source == Source::Shape) else { return false };
        !self.marks.marks.iter().filter_map(bare_number).any(|other| other.abs_diff(number) == 1)
    }

    /// "Skip" and "Keep playing" are no way out where a price is on the same button.
    fn holds_a_price(&self, mark: &Mark) -> bool {
        let is_inside = |other: &&Mark| other.rect.area() < mark.rect.area() && mark.rect.contains(other.rect.center());
        self.marks.marks.iter().filter(is_inside).any(|other| other.sign == Some(Sign::Price) && !other.behind)
    }

    /// What a press at `point` lands on, where that is guarded. `meant` is the mark that it is aimed at.
    fn under(&self, point: Point, meant: Option<(&Mark, Stance)>) -> Option<Blocked> {
        let prevails = |other: &Mark| match meant {
            // A cross in an ad's corner closes it. In the middle of a button it is a misread icon.
            Some((mark, Stance::WayOut)) => {
                let at_the_top = point.y < other.rect.y as f32 + other.rect.height as f32 / 4.0;
                let is_drawn = mark.source == Source::Shape && !is_worded(mark);
                is_drawn && other.score >= mark.score && !at_the_top
            }
            // A loose box may span Retry and the Continue beside it.
            Some((mark, Stance::Harmless)) => other.score >= mark.score.min(LIKELY),
            _ => true,
        };
        let zones = self.zones.iter().map(|(rect, blocked)| (*rect, blocked));
        let marks = self.each().filter(|(mark, ..)| !mark.behind && mark.rect.contains(point) && prevails(mark));
        let marks = marks.filter_map(|(mark, _, own)| Some((mark.rect, own?)));
        zones.chain(marks).find(|(rect, _)| rect.contains(point)).map(|(_, blocked)| blocked.clone())
    }

    fn by_topic(&self, stance: Stance, point: Point) -> Option<Blocked> {
        let topic = self.topic.as_ref().filter(|topic| stance != Stance::WayOut && !topic.spares.contains(&stance))?;
        let says_yes = matches!(stance, Stance::Confirms | Stance::GoesOn);
        (says_yes || topic.area.is_some_and(|area| area.contains(point))).then(|| topic.blocked.clone())
    }

    fn unread(&self, mark: &Mark, stance: Stance) -> Option<Blocked> {
        let is_guess = |line: &TextLine| line.confidence < LEGIBLE && Words::new(&line.text).len() > STRAY_LETTERS;
        let guessed = || {
            let mut lines = self.marks.lines.iter().filter(|line| mark.rect.contains(line.rect.center()));
            lines.clone().any(is_guess) && lines.all(|line| line.confidence < LEGIBLE)
        };
        let unnamed = mark.name.as_deref().is_none_or(str::is_empty);
        let unknown = unnamed && stance != Stance::WayOut && (mark.text.is_none() || guessed());
        (unknown && self.guards.is_on(UNREAD))
            .then(|| Blocked::new(UNREAD, "it has no name, and its text cannot be read"))
    }
}

fn join<'a>(lines: impl Iterator<Item = &'a TextLine>) -> String {
    lines.map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// For text whose numbers are no prices: a name such as `coin-2`, or several lines together.
pub fn without_digits(text: &str) -> String {
    text.replace(|c: char| c.is_numeric(), " ")
}

/// Whether a mark has a caption, and not only an icon that was read as a letter.
pub fn is_worded(mark: &Mark) -> bool {
    mark.text.as_deref().is_some_and(|text| Words::new(text).len() > 1)
}

/// The amount that is all of a mark's caption, but for an icon that was read as a character before it.
fn bare_number(mark: &Mark) -> Option<u64> {
    let text: String = mark.text.as_deref()?.chars().map(narrow).filter(|c| !matches!(c, ',' | ' ')).collect();
    text.strip_prefix(|c: char| !c.is_ascii_digit()).unwrap_or(&text).trim_end_matches(['K', 'k']).parse().ok()
}
