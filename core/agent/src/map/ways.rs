//! The candidates of one look as ways, and which of the map's ways each is.

use tapsight_pack::words::squeeze;
use tapsight_pack::{Means, ScreenKind, Way};
use tapsight_protocol::{Origin, Remover};
use tapsight_vision::marks::{Sign, Source};
use tapsight_vision::{Mark, Rect};

use super::glimpse::{Glimpse, look_distance};
use super::sketch::{Sketch, Wording};
use crate::observe::SURE;
use crate::turn::{Entry, Intent, Turn};
use crate::words::{self, shorten};

/// From this score a shape is worth a tap: on a page, where a thing in a game's world may be a door, and elsewhere.
const POSSIBLE: f32 = 0.25;
const LIKELY: f32 = 0.5;
/// A line with more words is a sentence, and no button.
const CAPTION_WORDS: usize = 5;
const CAPTION_LETTERS: usize = 48;
/// Boxes that overlap by this much are one thing.
const SAME_BOX: f32 = 0.5;
/// Icons whose looks are this near are the same anywhere, and those this near in the same place.
const SAME_LOOK: f32 = 1.3;
const NEAR_LOOK: f32 = 3.5;
/// In percent of the frame.
const SAME_PLACE: u32 = 4;
/// How far the sides of two rows of one list differ.
const SAME_SIZE: f32 = 0.2;
/// One button that offers an ad makes no ad of its screen.
const AD_SIGNS: usize = 2;
/// The headings of screens whose icons and labels are switches.
const SETTINGS: &str = "settings setting options option preferences config 設定 オプション";

/// Whole captions, squeezed, of buttons that write a file or reach other people.
const OUTWARD: &str = "save savegame saveas export import editor leveleditor mapeditor share send post invite upload \
    login signin signup register rate rateus セーブ 保存 エディタ シェア 共有 送信 投稿 招待 ログイン 登録";

/// Of the captions that leave, these leave only a level.
const GIVE_UP: [&str; 3] = ["giveup", "あきらめる", "リタイア"];

/// Something in view that could be done.
#[derive(Debug, Clone)]
pub struct Offer {
    pub entry: Entry,
    /// As the map would keep it.
    pub way: Way,
}

/// What is worth knowing of in `turn`, guarded or not, in the agent's own order.
pub fn offers(turn: &Turn, sketch: &Sketch, glimpse: &Glimpse) -> Vec<Offer> {
    let mut offers: Vec<Offer> = Vec::new();
    let plain = |by| Way { by, ..Way::default() };
    for entry in &turn.entries {
        let way = match (&entry.mark, entry.candidate.origin) {
            (Some(mark), _) if is_target(turn, sketch, entry, mark) => tap(turn, sketch, entry, mark),
            (Some(_), _) => continue,
            _ if entry.is_swap() && entry.is_offered() => plain(Means::Play),
            (_, Origin::Gesture) if entry.intent != Intent::Booster => {
                Way { name: entry.what.clone(), ..plain(Means::Gesture) }
            }
            _ if entry.what == "scroll down" => plain(Means::Scroll),
            _ if entry.what == "go back" => plain(Means::Back),
            _ if entry.intent == Intent::Wait => plain(Means::Wait),
            _ => continue,
        };
        let is_repeat = |other: &Offer| match other.entry.candidate.rect.zip(entry.candidate.rect) {
            Some((a, b)) if way.by == Means::Tap => {
                let (own, whole) = (Wording::new(&way.text), Wording::new(&other.way.text));
                a.overlap(b) >= SAME_BOX || (a.contains(b.center()) && own.is_in(&whole))
            }
            _ => way.by == Means::Play && other.way.by == Means::Play,
        };
        if !offers.iter().any(is_repeat) {
            let removal = entry.candidate.removed.as_ref().filter(|removal| removal.by == Remover::Guard);
            let way = match removal {
                Some(removal) => Way { guard: removal.name.clone(), untried: removal.why.clone(), ..way },
                None => way,
            };
            let look = entry.candidate.rect.filter(|_| is_icon(&way)).map(|rect| glimpse.look(rect));
            offers.push(Offer { entry: entry.clone(), way: Way { look: look.unwrap_or_default(), ..way } });
        }
    }
    if is_ad(&offers) {
        let is_touch = |offer: &Offer| !matches!(offer.way.by, Means::Back | Means::Wait) && !is_exit(&offer.entry);
        for offer in offers.iter_mut().filter(|offer| is_touch(offer) && offer.way.guard.is_empty()) {
            offer.way.untried = "it may be part of an ad".into();
        }
    }
    offers
}

/// A badge and an Install button are an ad, on which a touch anywhere may open the store.
pub fn is_ad(offers: &[Offer]) -> bool {
    offers.iter().filter(|offer| offer.way.guard == "ad").count() >= AD_SIGNS
}

fn is_target(turn: &Turn, sketch: &Sketch, entry: &Entry, mark: &Mark) -> bool {
    let (text, middle) = (mark.text.as_deref().unwrap_or("").trim(), mark.rect.center());
    let is_barred = entry.candidate.removed.as_ref().is_some_and(|it| it.by == Remover::Screen) && !entry.is_safe();
    let is_known = mark.name.is_some() || entry.intent < Intent::Unknown || entry.intent == Intent::Retreat;
    // A cross may float off its dialog's corner.
    let in_front = mark.rect.intersect(sketch.front).is_some() || entry.intent == Intent::Close;
    let on_board = turn.seen.live.as_ref().is_some_and(|live| live.board.bounds().contains(middle));
    let words = Wording::new(text);
    let is_prose = text.split_whitespace().count() > CAPTION_WORDS || text.ends_with(['.', ':', '。']);
    let is_heading = words.is_in(&sketch.heading) && sketch.heading.is_in(&words);
    // Menus that are plain text have no shapes, but the text of a dialog or beside a board is its message.
    let is_label = !words.is_empty() && !is_prose && sketch.kind == ScreenKind::Page;
    let least = if sketch.kind == ScreenKind::Page { POSSIBLE } else { LIKELY };
    let is_shape = mark.score >= if is_prose { SURE } else { least } && mark.source != Source::Text;
    let is_worthwhile = !is_heading && sketch.kind != ScreenKind::Tutorial && (is_shape || is_label);
    !is_barred && !mark.behind && in_front && (!on_board || mark.name.is_some()) && (is_known || is_worthwhile)
}

fn tap(turn: &Turn, sketch: &Sketch, entry: &Entry, mark: &Mark) -> Way {
    let is_number = mark.text.as_deref().is_none_or(|text| Wording::new(text).len() <= 1);
    let is_level = matches!(entry.intent, Intent::Level(..)) && is_number && mark.score >= SURE;
    if is_level && sketch.kind == ScreenKind::Page && entry.is_safe() {
        return Way { by: Means::Level, ..Way::default() };
    }
    let text = mark.text.as_deref().unwrap_or("");
    let sign = mark.sign.filter(|sign| matches!(sign, Sign::Close | Sign::Back) && Wording::new(text).is_empty());
    let mut way = Way {
        text: if text.chars().count() > 1 || !Wording::new(text).is_empty() {
            shorten(text, CAPTION_LETTERS)
        } else {
            String::new()
        },
        name: shorten(mark.name.as_deref().unwrap_or(""), CAPTION_LETTERS),
        sign: sign.map_or("", Sign::name).into(),
        place: Some(percent(mark.rect, turn.seen.bounds())),
        ..Way::default()
    };
    way.untried = caution(turn, sketch, entry, mark).unwrap_or("").into();
    way
}

/// Why a tap that no guard forbids is still no part of looking around.
fn caution(turn: &Turn, sketch: &Sketch, entry: &Entry, mark: &Mark) -> Option<&'static str> {
    let text = mark.text.as_deref().unwrap_or("");
    let is_leaving =
        |text: &str| words::intent(text) == Some(Intent::Other) && !GIVE_UP.contains(&squeeze(text).as_str());
    let asks_to_leave = || {
        let is_question = |line: &str| line.contains(['?', '？']) && words::speaks_of_leaving(line);
        sketch.kind == ScreenKind::Dialog && sketch.lines.iter().any(|line| is_question(&line.text))
    };
    let is_settings = !sketch.heading.shared(&Wording::new(SETTINGS)).is_empty();
    let is_button = mark.source != Source::Text && mark.score >= SURE && !text.ends_with(':');
    let is_way_on = entry.intent < Intent::Unknown || entry.intent == Intent::Retreat;
    // Over a board, Quit and Restart end only the level.
    if (is_leaving(text) || (asks_to_leave() && !is_exit(entry))) && turn.seen.board.is_none() {
        Some("it may end the game")
    } else if entry.intent == Intent::Unknown && words::ANEW.contains(&squeeze(text).as_str()) {
        Some("it may replace the save")
    } else if OUTWARD.split_whitespace().any(|caption| caption == squeeze(text)) {
        Some("it may write or send something")
    } else if is_settings && !is_way_on && (!is_button || Wording::new(text).is_empty()) {
        Some("it may change a setting")
    } else {
        None
    }
}

pub fn is_exit(entry: &Entry) -> bool {
    matches!(entry.intent, Intent::Close | Intent::Back | Intent::Retreat)
}

fn percent(rect: Rect, frame: Rect) -> [u32; 4] {
    let part = |length: usize, side: usize| ((100 * length + side / 2) / side.max(1)) as u32;
    [(rect.x, frame.width), (rect.y, frame.height), (rect.width, frame.width), (rect.height, frame.height)]
        .map(|(length, side)| part(length, side))
}

fn area(way: &Way) -> Option<Rect> {
    way.place.map(|place| place.map(|part| part as usize)).map(|[x, y, width, height]| Rect::new(x, y, width, height))
}

/// Whether the middle of `way` is within the box of `other`.
pub fn lies_on(way: &Way, other: &Way) -> bool {
    area(way).zip(area(other)).is_some_and(|(own, other)| other.contains(own.center()))
}

/// Whether `offer` is a level where the map has an icon, as it does when a pointer hid the level's number and size.
pub fn is_level_at(offer: &Offer, frame: Rect, known: &Way) -> bool {
    let place = offer.entry.candidate.rect.map(|rect| percent(rect, frame));
    offer.way.by == Means::Level && is_icon(known) && lies_on(&Way { place, ..Way::default() }, known)
}

/// Whether it is known by its look, for want of a name, a sign or words.
pub fn is_icon(way: &Way) -> bool {
    way.by == Means::Tap && way.sign.is_empty() && Wording::new(&way.text).is_empty()
}

/// How far `seen` is from being the map's `known`, or `None` where it is another thing.
pub fn misfit(known: &Way, seen: &Way) -> Option<f32> {
    (known.by == seen.by).then_some(())?;
    let gap = area(known).zip(area(seen)).map_or(0.0, |(a, b)| a.center().distance(b.center()));
    let (old, new) = (Wording::new(&known.text), Wording::new(&seen.text));
    let look = look_distance(&known.look, &seen.look);
    // Among equals, as three buttons that all say Go, the place decides.
    let unlike = match () {
        _ if known.by != Means::Tap => (known.name == seen.name).then_some(0.0),
        _ if !known.name.is_empty() && !seen.name.is_empty() => (known.name == seen.name).then_some(0.0),
        _ if !old.is_empty() || !new.is_empty() => (old.is_in(&new) && new.is_in(&old)).then_some(0.0),
        _ if !known.sign.is_empty() && known.sign == seen.sign => Some(0.0),
        // A price or a count may be any number by now.
        _ if known.text.contains(char::is_numeric) && known.text == seen.text => Some(SAME_LOOK),
        _ => (look <= SAME_LOOK || (look <= NEAR_LOOK && gap <= SAME_PLACE as f32)).then_some(look),
    };
    Some(unlike? + gap / 100.0)
}

/// Whether two taps could be rows of one list, or cells of one grid.
pub fn are_alike(a: &Way, b: &Way) -> bool {
    let is_near = |a: usize, b: usize| a.abs_diff(b) as f32 <= (SAME_SIZE * a.max(b) as f32).max(1.0);
    area(a).zip(area(b)).is_some_and(|(p, q)| {
        // Lines of text have any length, and start at one margin.
        let in_a_column = !is_icon(a) && p.x.abs_diff(q.x) <= 1;
        is_icon(a) == is_icon(b) && is_near(p.height, q.height) && (is_near(p.width, q.width) || in_a_column)
    })
}

pub fn look_alike(a: &Way, b: &Way) -> bool {
    look_distance(&a.look, &b.look) <= SAME_LOOK
}

pub fn share_a_box(a: &Way, b: &Way) -> bool {
    area(a).zip(area(b)).is_some_and(|(a, b)| a.overlap(b) >= SAME_BOX)
}
