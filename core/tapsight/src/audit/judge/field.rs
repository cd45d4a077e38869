//! Reads one field as often as it takes, and says whether it is as expected.
//!
//! The reader is never told what to expect, so a real difference cannot be read away. A difference counts only where
//! readings of several kinds, on every page that shows it, all give the same other value.

use super::form::{Form, Likeness};
use crate::audit::album::Album;
use crate::audit::findings::Status;
use crate::audit::icons::Icons;
use crate::audit::table::commonest;
use crate::audit::value::{Kind, Value, plain};
use crate::shrink::{Shrinker, Window};
use crate::text::{ReadText, SURE};
use crate::{Frame, Rect, Result};

/// Each closer look: the room added at the ends and above and below, in the box's heights, and how much wider it is drawn.
const LOOKS: [(f32, f32, f32); 5] =
    [(0.0, 0.0, 1.0), (0.3, 0.15, 1.0), (0.15, 0.1, 1.35), (0.15, 0.1, 0.8), (0.45, 0.05, 1.15)];
/// The height at which those are drawn, which is the recogniser's own.
const LOOK_HEIGHT: usize = 48;
/// How many other pages are read too.
const OTHER_PAGES: usize = 2;
/// The share of the readings that must agree for a match, and for a difference.
const MATCHING: f32 = 0.66;
const DIFFERING: f32 = 0.8;
/// Clean words in four fonts were all read with more confidence than this.
const GUESS: f32 = 0.72;
/// The confidence that all readings need, to tell characters apart that are easily confused.
const CERTAIN: f32 = 0.95;
/// What is left of a right reading's confidence where it has `x` for `×`, and where it has `I` or `l`.
const CROSS_DOUBT: f32 = 0.55;
const BAR_DOUBT: f32 = 0.85;

/// What reads the pixels of an album.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub album: &'a Album,
    pub text: &'a dyn ReadText,
    pub icons: Option<&'a Icons>,
}

#[derive(Debug, Clone, Default)]
pub struct Field {
    /// The box of each of its lines, in the list's pixels.
    pub rects: Vec<Rect>,
    /// Each with its confidence.
    pub readings: Vec<(String, f32)>,
    /// It was not read from pixels, or is an icon that was found.
    pub is_exact: bool,
    /// Why what is read there may be something else than this field.
    pub unsure: Option<&'static str>,
    pub is_reread: bool,
    /// One of its characters is drawn as a look-alike would be.
    pub is_odd: bool,
}

#[derive(Debug, Clone)]
pub struct Verdict {
    pub status: Status,
    pub shown: String,
    pub note: String,
}

/// A confidence, less the doubt between characters that are taken as one here.
fn trust((text, confidence): &(String, f32)) -> f32 {
    let has_cross = text.contains(['x', 'X', '×']) && text.contains(|c: char| c.is_ascii_digit());
    let doubt = if has_cross { CROSS_DOUBT } else { 1.0 } * if text.contains(['I', 'l']) { BAR_DOUBT } else { 1.0 };
    if text.is_empty() { 1.0 } else { (confidence / doubt).min(1.0) }
}

impl Field {
    /// The readings that give the commonest value.
    fn leaders(&self, form: &Form) -> Vec<&(String, f32)> {
        let leader = commonest(self.readings.iter().map(|(text, _)| form.key(text))).map(|(key, _)| key);
        self.readings.iter().filter(|(text, _)| Some(form.key(text)) == leader).collect()
    }

    /// The likeliest line.
    pub fn best(&self, form: &Form) -> &str {
        self.leaders(form).into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or("", |(text, _)| text)
    }

    /// Whether its value is known, whatever it should be.
    pub fn is_legible(&self, form: &Form) -> bool {
        let leaders = self.leaders(form);
        let trusted = leaders.iter().map(|it| trust(it)).sum::<f32>() >= SURE * leaders.len() as f32;
        self.is_exact
            || !leaders.is_empty() && trusted && leaders.len() as f32 >= DIFFERING * self.readings.len() as f32
    }

    pub fn reread(&mut self, reader: Reader<'_>, kind: Kind) -> Result<()> {
        if self.is_exact || std::mem::replace(&mut self.is_reread, true) {
            return Ok(());
        }
        if let Some(icons) = reader.icons.filter(|_| kind == Kind::Icon) {
            for (page, rect) in self.rects.iter().flat_map(|&rect| reader.album.views(rect)).take(1 + OTHER_PAGES) {
                if let Some(name) = icons.name(&reader.album.image(page)?.frame(), rect)? {
                    (self.readings, self.is_exact, self.unsure) = (vec![(name, 1.0)], true, None);
                    return Ok(());
                }
            }
            self.unsure = Some("its icon is none of the pictures that were given");
            return Ok(());
        }
        let views: Vec<_> = self.rects.iter().map(|&rect| reader.album.views(rect)).collect();
        let pages = views.iter().map(Vec::len).min().unwrap_or(0).min(1 + OTHER_PAGES);
        let looks = LOOKS.iter().map(|look| (0, look)).chain((1..pages).map(|page| (page, &LOOKS[1])));
        for (view, look) in looks.filter(|_| pages > 0) {
            let (mut texts, mut confidence) = (Vec::new(), 1.0_f32);
            for (page, rect) in views.iter().map(|views| views[view]) {
                let line = read(reader.text, &reader.album.image(page)?.frame(), rect, *look)?;
                confidence = confidence.min(line.confidence);
                texts.push(line.text);
            }
            self.readings.push((plain(&texts.join(" ")), confidence));
        }
        Ok(())
    }

    /// Whether it is `value` beyond doubt, with no closer look.
    pub fn is_plainly(&self, form: &Form, value: &Value) -> bool {
        let is_it = |reading: &(String, f32)| {
            form.compare(&reading.0, value, self.is_exact) == Likeness::Same && trust(reading) >= SURE
        };
        !self.readings.is_empty() && self.readings.iter().all(is_it)
    }

    pub fn judge(&mut self, reader: Reader<'_>, form: &Form, value: &Value) -> Result<Verdict> {
        if !self.is_plainly(form, value) {
            self.reread(reader, form.kind)?;
        }
        let likenesses: Vec<_> =
            self.readings.iter().map(|(text, _)| form.compare(text, value, self.is_exact)).collect();
        let count = |is: &dyn Fn(Likeness) -> bool| likenesses.iter().filter(|&&it| is(it)).count();
        let (same, all) = (count(&|it| it == Likeness::Same), likenesses.len());
        let best = self.best(form);
        let likeness = form.compare(best, value, self.is_exact);
        let is_certain =
            self.readings.iter().all(|reading| trust(reading) >= CERTAIN && form.key(&reading.0) == form.key(best));
        // Where the reader cannot tell `I` from `l`, the font does not.
        let is_twin =
            count(&|it| it <= Likeness::Twin) == all && self.readings.iter().any(|reading| reading.1 < CERTAIN);
        let only_blurs = same > 0
            && count(&|it| it < Likeness::Near) == all
            && !matches!(likeness, Likeness::Blurred(_) if form.kind == Kind::Number);
        // Art where nothing is expected reads as scraps.
        let is_blank = value.text.is_empty() && !self.is_exact && (!self.is_legible(form) || best.is_empty());
        // The recogniser leans toward words, and what is left of `P0tion` is a `Potion` that it is not sure of.
        let is_word = form.kind == Kind::Text && value.text.is_ascii() && !value.text.contains(['I', 'l']);
        let is_guess = is_word && same > 0 && self.readings.iter().map(trust).sum::<f32>() < GUESS * all as f32;
        let (status, note) = match likeness {
            _ if is_guess && !is_blank => (Status::Unreadable, "it reads as expected, but not surely"),
            _ if self.is_odd && same > 0 => {
                (Status::Unreadable, "it reads as expected, but a character is drawn unlike that in the other rows")
            }
            _ if all > 0 && (same as f32 >= MATCHING * all as f32 || is_twin || only_blurs) || is_blank => {
                (Status::Matched, "")
            }
            _ if self.unsure.is_some() => (Status::Unreadable, self.unsure.unwrap_or_default()),
            _ if same > 0 || !self.is_legible(form) => (Status::Unreadable, "its readings are unsure, or disagree"),
            Likeness::Blurred(why) => (Status::Unreadable, why),
            Likeness::Twin | Likeness::Near if !is_certain => {
                (Status::Unreadable, "it differs only in characters that are easily confused")
            }
            _ => (Status::Different, ""),
        };
        let agreeing = likenesses.iter().position(|&it| it == Likeness::Same).filter(|_| status == Status::Matched);
        let shown = if is_blank { "" } else { agreeing.map_or(best, |at| &self.readings[at].0) };
        Ok(Verdict { status, shown: form.shown(shown).into(), note: note.into() })
    }
}

fn read(
    text: &dyn ReadText,
    frame: &Frame<'_>,
    rect: Rect,
    (ends, above, stretch): (f32, f32, f32),
) -> Result<crate::text::TextLine> {
    let own = Window::from(rect);
    let (across, down) = (ends * own.height, above * own.height);
    let window =
        Window { x: own.x - across, y: own.y - down, width: own.width + 2.0 * across, height: own.height + 2.0 * down };
    let width = (window.width / window.height * stretch * LOOK_HEIGHT as f32).clamp(8.0, 8192.0) as usize;
    let mut shrinker = Shrinker::new();
    let picture = shrinker.shrink_window(frame, window, width, LOOK_HEIGHT);
    Ok(text.read_box(&picture, picture.bounds())?)
}
