//! Candidates from marks: the host's elements, the pack's templates, and what was seen or read.

use tapsight_pack::Role;
use tapsight_pack::words::{Words, squeeze};
use tapsight_protocol::{Action, Origin, Remover};
use tapsight_vision::marks::{Sign, Source};
use tapsight_vision::{Mark, Marks, Rect};

use crate::context::Context;
use crate::observe::{SURE, Seen};
use crate::turn::{CUT, Entry, Intent};
use crate::words::{self, quote};

/// The most characters of a caption that a label holds.
const CAPTION: usize = 48;
/// After this many swaps in a row that were not accepted, a prompt beside the board may be what holds the game up.
const HELD_UP: usize = 2;
/// A padlock closes a mark up to this many times its own area. A larger one is the panel that holds it.
const LOCK_REACH: usize = 30;
/// Shapes below this score are mostly scenery, and would only cost tokens.
const UNLIKELY: f32 = 0.3;
/// From this score a shape is worth a guess, and a padlock or a cross is believed.
const LIKELY: f32 = 0.5;
/// How far the sides of two levels on one map differ.
const SAME_SIZE: f32 = 0.12;
/// The side of the grid by which levels with no number are told apart.
const PLACES: usize = 12;

impl Context {
    pub(crate) fn taps(&self, seen: &Seen) -> Vec<Entry> {
        let Some(marks) = &seen.scene.marks else { return Vec::new() };
        let with_role = |role| seen.scene.sight.hits.iter().filter(move |hit| hit.role == role).map(|hit| hit.rect);
        let locks: Vec<Rect> = with_role(Role::Lock).chain(padlocks(marks)).collect();
        let pointed = with_role(Role::Pointer).find_map(|pointer| pointed_at(marks, pointer));
        let entry = |mark: &Mark| {
            let intent = if pointed == Some(mark.number) { Intent::Tutorial } else { self.intent(mark, marks, seen) };
            let preferred = self.mission.prefer.iter().position(|wanted| is_called(mark, marks, wanted));
            let mut entry = tap(mark, seen.bounds(), preferred.map_or(intent, Intent::Preferred));
            let is_repeat = || marks.marks.iter().any(|other| other.score > mark.score && other.text == mark.text);
            let is_bare =
                mark.source == Source::Shape && (mark.text.as_ref().is_none_or(String::is_empty) || is_repeat());
            if mark.behind {
                entry.remove(Remover::Screen, "behind", "it lies behind the dialog");
            } else if locks.iter().any(|lock| is_locked(mark.rect, *lock)) {
                entry.remove(Remover::Screen, "locked", "a padlock is on it");
            } else if is_bare && mark.score < UNLIKELY && entry.intent == Intent::Other {
                entry.remove(Remover::Screen, CUT, "it is unlikely to be a button");
            }
            if self.is_trimming(seen, &entry) {
                entry.intent = Intent::Unknown;
            } else if entry.intent == Intent::Back && self.history.was_led_to(seen) {
                entry.intent = Intent::Retreat;
            }
            entry
        };
        marks.marks.iter().map(entry).collect()
    }

    /// The pack's word comes first, then the caption, the picture, and the name that the game gives it.
    fn intent(&self, mark: &Mark, marks: &Marks, seen: &Seen) -> Intent {
        let role = seen.scene.sight.hits.iter().find(|hit| mark.name.as_ref() == Some(&hit.name)).map(|hit| hit.role);
        let by_words = [&mark.text, &mark.name].into_iter().flatten().find_map(|caption| words::intent(caption));
        // Any speck can pass for an arrow, and a real one is large and plain.
        let sign = mark.sign.filter(|sign| mark.score >= if *sign == Sign::Back { SURE } else { LIKELY });
        let level = || level_number(mark, marks, seen.dialog().is_some());
        match (role, by_words, sign) {
            (Some(Role::Tutorial), ..) => Intent::Tutorial,
            (Some(Role::Progress), ..) => Intent::Progress(0),
            (Some(Role::Level), ..) => Intent::Level(0, level().unwrap_or(0)),
            (Some(Role::Close), ..) | (_, None, Some(Sign::Close)) => Intent::Close,
            (Some(Role::Back), ..) | (_, None, Some(Sign::Back)) => Intent::Back,
            (_, Some(Intent::Progress(_)), _) if self.may_replace_a_save(mark, marks, seen) => Intent::Other,
            // A heading may say "Play" too.
            (_, Some(Intent::Progress(rank)), _) if mark.score < LIKELY => Intent::Progress(usize::MAX / 2 + rank),
            (_, Some(Intent::Progress(rank)), _) => Intent::Progress(1 + rank),
            (_, Some(intent), _) => intent,
            _ if mark.name.as_deref().and_then(words::character_id).is_some() => Intent::Character,
            _ => match level().or_else(|| unread_level(mark, marks, seen.bounds())) {
                // A level that the pack calls open comes before them all.
                Some(number) => Intent::Level(1 + self.history.entered(number), number),
                None if mark.source == Source::Text || mark.score < LIKELY => Intent::Other,
                None => Intent::Unknown,
            },
        }
    }

    /// New Game beside Continue, unless Continue has done nothing, as it does where there is no save.
    fn may_replace_a_save(&self, mark: &Mark, marks: &Marks, seen: &Seen) -> bool {
        let is_one_of = |mark: &Mark, captions: &[&str]| {
            !mark.behind && mark.text.as_deref().is_some_and(|text| captions.contains(&squeeze(text).as_str()))
        };
        let mut saves = marks.marks.iter().filter(|other| is_one_of(other, &words::SAVED)).peekable();
        is_one_of(mark, &words::ANEW)
            && saves.peek().is_some()
            && !saves.any(|save| self.history.is_vain(seen, &tap(save, seen.bounds(), Intent::Other)))
    }

    /// Whether it is one of the buttons around a board in play, where Retry or a cross would throw the level away.
    fn is_trimming(&self, seen: &Seen, entry: &Entry) -> bool {
        let (Some(live), Some(at)) = (&seen.live, entry.tap()) else { return false };
        let is_prompt = match entry.intent {
            Intent::Preferred(_) | Intent::Tutorial | Intent::Other => return false,
            Intent::Level(..) => return true,
            Intent::Acknowledge => self.hand.failures >= HELD_UP,
            _ => false,
        };
        !is_prompt && !live.board.bounds().contains(at) && !seen.dialog().is_some_and(|dialog| dialog.contains(at))
    }
}

/// Whether a mission means this mark by `wanted`: its name, or how its caption or a line on it begins.
pub(crate) fn is_called(mark: &Mark, marks: &Marks, wanted: &str) -> bool {
    let (words, caption) = (Words::new(wanted), Words::new(mark.text.as_deref().unwrap_or_default()));
    let mut lines = marks.lines.iter().filter(|line| mark.rect.contains(line.rect.center()));
    mark.name.as_deref() == Some(wanted)
        || caption.begin_with(&words)
        || caption.say(&words) && lines.any(|line| Words::new(&line.text).begin_with(&words))
}

fn padlocks(marks: &Marks) -> impl Iterator<Item = Rect> {
    let is_lock = |mark: &&Mark| mark.sign == Some(Sign::Lock) && mark.score >= LIKELY && !mark.behind;
    marks.marks.iter().filter(is_lock).map(|mark| mark.rect)
}

/// A lone digit in fancy type often goes unread. What has the size of two padlocked things is then the open one of
/// their kind. Its place stands for its number: after any that was read, and from the bottom up, as maps run.
fn unread_level(mark: &Mark, marks: &Marks, frame: Rect) -> Option<u32> {
    let is_near = |a: usize, b: usize| a.abs_diff(b) as f32 <= SAME_SIZE * b as f32;
    let alike =
        padlocks(marks).filter(|lock| is_near(mark.rect.width, lock.width) && is_near(mark.rect.height, lock.height));
    let is_wordless = mark.text.as_ref().is_none_or(|text| text.chars().count() <= 1);
    let row = PLACES * mark.rect.y / frame.height.max(1);
    let number = u32::MAX - (PLACES * row + PLACES - PLACES * mark.rect.x / frame.width.max(1)) as u32;
    (is_wordless && mark.sign.is_none() && mark.score >= SURE && alike.count() >= 2).then_some(number)
}

fn is_locked(target: Rect, lock: Rect) -> bool {
    (target.contains(lock.center()) || lock.contains(target.center())) && target.area() <= LOCK_REACH * lock.area()
}

/// The nearest mark that a pointer touches, or would with a step of its own length.
fn pointed_at(marks: &Marks, pointer: Rect) -> Option<u32> {
    let Rect { x, y, width, height } = pointer;
    let reach = Rect::new(x.saturating_sub(width / 2), y.saturating_sub(height / 2), 2 * width, 2 * height);
    let is_target = |mark: &&Mark| mark.source != Source::Text && !pointer.contains(mark.rect.center());
    let near = marks.marks.iter().filter(is_target).filter(|mark| mark.rect.intersect(reach).is_some());
    near.min_by_key(|mark| mark.rect.center().distance(pointer.center()) as u32).map(|mark| mark.number)
}

/// A bare number is a level's if it is the first, or has a neighbour in the count. A heading or a dialog holds none.
fn level_number(mark: &Mark, marks: &Marks, in_dialog: bool) -> Option<u32> {
    let number_of =
        |mark: &Mark| [&mark.text, &mark.name].into_iter().flatten().find_map(|text| words::level_number(text));
    let (number, named) = number_of(mark)?;
    let in_a_row = marks.marks.iter().filter_map(number_of).any(|(other, _)| other.abs_diff(number) == 1);
    let stands_alone = mark.source != Source::Text && !in_dialog && (named || number == 1);
    (number > 0 && (in_a_row || stands_alone)).then_some(number)
}

fn tap(mark: &Mark, frame: Rect, intent: Intent) -> Entry {
    let text = mark.text.as_deref().filter(|text| !text.trim().is_empty());
    let name = mark.name.as_deref().filter(|name| !name.is_empty());
    let label = match (text, name, mark.sign) {
        (Some(text), Some(name), _) if squeeze(text) != squeeze(name) => {
            format!("tap {} ({})", quote(text, CAPTION), quote(name, CAPTION))
        }
        (Some(caption), ..) | (None, Some(caption), _) => format!("tap {}", quote(caption, CAPTION)),
        (None, None, Some(Sign::Close)) => "tap the close icon".into(),
        (None, None, Some(Sign::Back)) => "tap the back icon".into(),
        (None, None, _) => format!("tap an icon, {}", whereabouts(mark.rect, frame)),
    };
    let origin = match mark.source {
        Source::Element => Origin::Element,
        Source::Template => Origin::Template,
        Source::Shape => Origin::Shape,
        Source::Text => Origin::Text,
    };
    let what = name.map(String::from).or(text.map(squeeze)).unwrap_or_else(|| format!("{:?}", mark.sign));
    let mut entry =
        Entry::input(label, Action::Tap { at: mark.rect.center() }, origin, intent).on(what, mark.rect, frame);
    (entry.candidate.certainty, entry.mark) = (mark.score, Some(mark.clone()));
    entry
}

/// For a model that sees no picture.
fn whereabouts(rect: Rect, frame: Rect) -> String {
    let third = |at: f32, side: usize| ((3.0 * at / side.max(1) as f32) as usize).min(2);
    let (row, col) = (third(rect.center().y, frame.height), third(rect.center().x, frame.width));
    format!("{} {}", ["top", "middle", "bottom"][row], ["left", "centre", "right"][col])
}
