//! What a whole dialog or screen is about. A bare Yes is as harmful as the question above it.

use std::sync::LazyLock;

use tapsight_pack::words::Words;
use tapsight_vision::marks::{Sign, Source};
use tapsight_vision::{Mark, Rect};

use super::lexicon::Lexicon;
use super::price::Price;
use super::scene::{DECLINE, HARMLESS, LIKELY, Scene, Stance, is_worded, without_digits};
use super::{Blocked, DESTRUCTIVE, DEVELOPER, PURCHASE, phrases};

const EVERYWHERE: Rect = Rect::new(0, 0, usize::MAX, usize::MAX);
/// A mark over this many lines of its text tall is a card or a panel, and that text is no caption.
const BUTTON_LINES: usize = 4;
/// A button is at least this share as wide as its caption. A narrower shape is a word that was taken for one.
const CAPTION_SHARE: f32 = 0.75;
/// A heading is at least this share of the tallest line. A build's watermark is smaller.
const HEADING: f32 = 0.5;
/// A dialog reaches about this many lines below its question.
const DIALOG_LINES: usize = 12;
const SUBJECT: &str = "the dialog that it confirms";

static OVER: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::of(phrases::OVER));
static SHOPS: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::of(phrases::SHOPS));
static ASKING: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::of(phrases::ASKING));

/// What a dialog or a screen is about, where that is guarded.
#[derive(Debug)]
pub struct Topic {
    pub blocked: Blocked,
    /// Where anything but a way out may confirm it. Elsewhere only a caption that says yes does.
    pub area: Option<Rect>,
    /// The captions that are safe from it, besides the ways out.
    pub spares: &'static [Stance],
}

impl Scene<'_> {
    /// A screen that the pack guards, or a developer's menu, whose buttons may say anything.
    pub(super) fn guarded_screen(&self) -> Option<Topic> {
        let named = self.sight.screen.as_ref().and_then(|screen| {
            let rule = self.guards.rules.iter().find(|rule| rule.screens.contains(screen))?;
            Some(Blocked::new(&rule.name, format!("it is on the screen {screen:?}")))
        });
        Some(Topic { blocked: named.or_else(|| self.developer_heading())?, area: Some(EVERYWHERE), spares: &[] })
    }

    /// Whether the heading says so. A currency icon can be missed, and a shop is where that costs most.
    pub(super) fn is_a_shop(&self) -> bool {
        self.headings().into_iter().flatten().any(|text| SHOPS.is(&Words::new(text)))
    }

    fn developer_heading(&self) -> Option<Blocked> {
        let of_heading = |text| self.guards.of_text("the heading", text).filter(|blocked| blocked.guard == DEVELOPER);
        self.headings()?.into_iter().find_map(of_heading)
    }

    /// A heading is in the top row, and is centred or follows the way back. A debug build's button is in a corner.
    fn headings(&self) -> Option<Vec<&str>> {
        let texts = self.texts();
        let top = texts.iter().map(|(rect, _)| rect.bottom()).min()?;
        let tallest = self.marks.lines.iter().map(|line| line.rect.height).max().unwrap_or(0);
        let middle = self.marks.dialog.or_else(|| texts.iter().map(|(rect, _)| *rect).reduce(Rect::union))?.center().x;
        let is_heading = |rect: &Rect| {
            let leads = |mark: &Mark| {
                let level = mark.rect.y < rect.bottom() && rect.y < mark.rect.bottom();
                level && rect.x.abs_diff(mark.rect.right()) < 2 * mark.rect.width
            };
            let placed = (rect.x as f32..rect.right() as f32).contains(&middle)
                || self.each().any(|(mark, stance, _)| stance == Stance::WayOut && leads(mark));
            rect.y < top && rect.height as f32 >= HEADING * tallest as f32 && placed && !self.sight.board
        };
        Some(texts.iter().filter(|(rect, _)| is_heading(rect)).map(|(_, text)| *text).collect())
    }

    /// A dialog that speaks of something guarded. Its frame may not have been seen, so a question counts as one too.
    pub(super) fn guarded_dialog(&self) -> Option<Topic> {
        let messages = self.messages();
        let whole = messages.iter().map(|(_, text)| *text).collect::<Vec<_>>().join(" ");
        let shown = self.each().filter(|(mark, ..)| self.is_in_front(mark.rect) && !mark.behind);
        let has = |wanted: Stance| shown.clone().any(|(_, stance, _)| stance == wanted);
        let declines = shown.clone().any(|(mark, stance, _)| stance == Stance::WayOut && is_worded(mark));
        let asks = is_asking(&whole);
        let has_sides = asks || declines;
        let has_answers = has(Stance::Confirms) || (declines && has(Stance::GoesOn));
        if self.marks.dialog.is_none() && !asks && !has_answers {
            return None;
        }
        let is_priced = messages.iter().any(|(_, text)| Price::of(text, &Words::new(text)) == Some(Price::Plain));
        let can_be_closed = self.marks.dialog.is_some() && has(Stance::WayOut);
        // A report that a purchase is over has only an OK. "Complete your purchase" has a price or a cross.
        if !has_sides && !is_priced && !can_be_closed && OVER.is_in(&Words::new(&whole)) {
            return None;
        }
        // Where there is nothing to turn down, so many coins are a reward.
        let least = if has_sides { Price::Amount } else { Price::Plain };
        // A phrase may wrap, but a price is on one line.
        let by_line = messages.iter().find_map(|(_, text)| self.guards.of_text_from(least, SUBJECT, text));
        let by_sign = || {
            // With no dialog, that is the purse at the top of the screen.
            let first = messages.iter().map(|(rect, _)| rect.bottom()).min().filter(|_| self.marks.dialog.is_none());
            // Words beside an icon pass for a price too. They are guarded themselves, but do not guard a whole page.
            let is_amount = |mark: &Mark| {
                let has_digits = mark.text.as_deref().is_some_and(|text| text.contains(char::is_numeric));
                mark.sign == Some(Sign::Price) && (self.marks.dialog.is_some() || has_digits || !is_worded(mark))
            };
            let priced = shown.clone().any(|(mark, ..)| is_amount(mark) && Some(mark.rect.y) >= first);
            let blocked = || Blocked::new(PURCHASE, format!("{SUBJECT} shows a price"));
            // A character who asks something is no dialog.
            let is_dialog = declines || has(Stance::Confirms) || (asks && self.marks.dialog.is_some());
            (priced && is_dialog && self.guards.is_on(PURCHASE)).then(blocked)
        };
        let blocked = by_line.or_else(|| self.guards.of_text(SUBJECT, &without_digits(&whole))).or_else(by_sign)?;
        // Where a question has no other yes, its Retry or Play is the yes.
        let question = messages.iter().find(|(_, text)| is_asking(text)).map(|(rect, _)| *rect);
        let is_yes = |(mark, stance, own): (&Mark, Stance, Option<&Blocked>)| {
            let is_guarded_button =
                own.is_some() && messages.iter().all(|(rect, _)| mark.rect.intersect(*rect).is_none());
            let answers = question.is_none_or(|question| mark.rect.y >= question.bottom());
            answers && (is_guarded_button || matches!(stance, Stance::Confirms | Stance::GoesOn))
        };
        let has_own_yes = shown.clone().any(is_yes);
        // A loss or a price above a Cancel asks too, with no question mark.
        let warns = declines && (blocked.guard == DESTRUCTIVE || (blocked.guard == PURCHASE && is_priced));
        let spares: &[Stance] = if (asks || warns) && !has_own_yes { &[] } else { &[Stance::Harmless] };
        // With no frame, a question's answers are below it, down to the way out.
        let below = || {
            let (top, line) = question.map(|question| (question.y, question.height))?;
            let ways_out = shown.clone().filter(|(_, stance, _)| *stance == Stance::WayOut);
            let height = ways_out.filter_map(|(mark, ..)| mark.rect.bottom().checked_sub(top)).max();
            Some(Rect::new(0, top, usize::MAX, height.unwrap_or(DIALOG_LINES * line)))
        };
        Some(Topic { blocked, area: self.marks.dialog.or_else(below), spares })
    }

    fn is_in_front(&self, rect: Rect) -> bool {
        // A dialog's title often sits on its top edge.
        self.marks.dialog.is_none_or(|dialog| dialog.intersect(rect).is_some())
    }

    /// All text in front: the lines, and the captions of marks that have none, as a host's elements do.
    fn texts(&self) -> Vec<(Rect, &str)> {
        let (marks, lines) = (&self.marks.marks, &self.marks.lines);
        let unlisted = marks.iter().filter(|mark| !lines.iter().any(|line| mark.rect.contains(line.rect.center())));
        let captions = unlisted.filter_map(|mark| Some((mark.rect, mark.text.as_deref()?)));
        let texts = lines.iter().map(|line| (line.rect, line.text.as_str())).chain(captions);
        texts.filter(|(rect, text)| self.is_in_front(*rect) && !text.trim().is_empty()).collect()
    }

    /// The text in front that is no button's caption.
    fn messages(&self) -> Vec<(Rect, &str)> {
        let (texts, is_framed) = (self.texts(), self.marks.dialog.is_some());
        let question = texts.iter().filter(|(_, text)| is_asking(text)).map(|(rect, _)| rect.y).min();
        let is_caption = |rect: Rect, text: &str| {
            let holds =
                |mark: &Mark| mark.rect.contains(rect.center()) && mark.rect.height <= BUTTON_LINES * rect.height;
            // A dialog's title is often on a ribbon, and its bold words pass for shapes. No answer is above the question.
            let is_title = question.is_some_and(|top| rect.bottom() <= top);
            let is_button = |mark: &Mark| {
                let is_plain = mark.score >= LIKELY && mark.rect.width as f32 >= CAPTION_SHARE * rect.width as f32;
                mark.source != Source::Text && (!is_framed || (is_plain && !is_title))
            };
            let on_button = self.marks.marks.iter().any(|mark| is_button(mark) && holds(mark));
            let words = Words::new(text);
            DECLINE.is(&words) || HARMLESS.is(&words) || (on_button && !is_asking(text))
        };
        texts.into_iter().filter(|(rect, text)| !is_caption(*rect, text)).collect()
    }
}

fn is_asking(text: &str) -> bool {
    // A question mark alone is a help button.
    let ends_a_word = |word: &str| word.contains(['?', '？']) && word.contains(char::is_alphanumeric);
    text.split_whitespace().any(ends_a_word) || ASKING.is_in(&Words::new(text))
}
