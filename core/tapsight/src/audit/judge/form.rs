//! How a line spells a field's value, and whether a reading is the value that was expected.

use tapsight_pack::words::Words;

use crate::audit::table::{commonest, parts};
use crate::audit::value::{Amount, Kind, Token, Value, is_other_money, key, name_key, tokens};

/// The share of the rows that must agree for something to be usual.
const USUAL: f32 = 0.8;

/// Which of a line's tokens are the value. For a number, only numbers are counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cut {
    /// So many are passed over at the start, and so many taken.
    Head(usize, usize),
    /// The same from the end.
    Tail(usize, usize),
    /// All but so many at the start and at the end.
    Inner(usize, usize),
}

pub const WHOLE: Cut = Cut::Inner(0, 0);

#[derive(Debug, Clone, PartialEq)]
pub struct Form {
    pub kind: Kind,
    pub cut: Cut,
    /// Decimals follow a comma.
    comma: bool,
    /// The text is set in capitals.
    capitals: bool,
    /// What usually stands around the value, by [`outline`].
    around: Option<String>,
}

/// How near a reading is to a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    /// Only `I` and `l` are exchanged, which many fonts draw alike.
    Twin,
    /// It differs in what OCR cannot be trusted with, for this reason.
    Blurred(&'static str),
    /// It differs in characters that OCR confuses at times.
    Near,
    Other,
}

/// Where a line holds a value: the tokens before it, its own and those after it, and whether decimals follow a comma.
#[derive(Debug, Clone, Copy)]
pub struct Sighting(usize, usize, usize, bool);

pub fn sightings(kind: Kind, text: &str, value: &Value) -> Vec<Sighting> {
    match kind {
        _ if value.text.is_empty() => Vec::new(),
        Kind::Icon => {
            (name_key(text) == name_key(&value.text)).then_some(Sighting(0, 1, 0, false)).into_iter().collect()
        }
        Kind::Text => {
            let (wanted, all) = (key(&value.text), tokens(text).len());
            let found =
                key(text).contains(&wanted).then(|| parts(text)).into_iter().flatten().filter(|part| part.0 == wanted);
            found.map(|(_, before, after)| Sighting(before, all - before - after, after, false)).collect()
        }
        Kind::Number => {
            let numbers = counted(kind, text);
            let sighting = |(at, token): (usize, &Token)| {
                let comma = [false, true].into_iter().find(|&comma| is_amount(text, token, comma, value))?;
                Some(Sighting(at, 1, numbers.len() - 1 - at, comma))
            };
            numbers.iter().enumerate().filter_map(sighting).collect()
        }
    }
}

fn counted(kind: Kind, text: &str) -> Vec<Token> {
    tokens(text).into_iter().filter(|token| kind != Kind::Number || token.is_number).collect()
}

/// A master often has 0.15 for 15%.
fn is_amount(text: &str, token: &Token, comma: bool, value: &Value) -> bool {
    let is_share = text[token.at.end..].trim_start().starts_with('%') && !value.text.contains('%');
    let shows = |shown: &Amount, wanted: &Amount| {
        shown.shows(wanted) || is_share && (shown.value() - 100.0 * wanted.value()).abs() < 1e-9
    };
    Amount::parse(&text[token.at.clone()], comma).is_some_and(|shown| value.amounts.iter().any(|it| shows(&shown, it)))
}

/// The letters of a text, with `#` for each number.
fn outline(text: &str) -> String {
    let piece = |token: Token| {
        if token.is_number { "#".into() } else { key(&text[token.at]).replace(|c: char| !c.is_alphabetic(), "") }
    };
    tokens(text).into_iter().map(piece).collect()
}

/// The text without the spaces that OCR adds and drops at will.
fn tight(text: &str) -> String {
    let letters: Vec<char> = text.replace('×', "x").chars().collect();
    let is_times = |at: usize| matches!(letters.get(at..), Some(['x', '0'..='9', ..] | ['x', ' ', '0'..='9', ..]));
    let is_latin = |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(char::is_ascii_alphabetic);
    let kept = (0..letters.len())
        .filter(|&at| letters[at] != ' ' || is_latin(at.checked_sub(1)) && is_latin(Some(at + 1)) && !is_times(at + 1));
    kept.map(|at| letters[at]).collect::<String>().replace(['·', '•'], "・").replace('\\', "¥")
}

/// The letters and ASCII signs of a text, with those that are drawn alike as one.
fn drawn(text: &str) -> String {
    const TWINS: &str = "lI|Iー-一-—-力カ口ロ工エ夕タ二ニ八ハ卜トへヘべベぺペりリ";
    let twins: Vec<char> = TWINS.chars().collect();
    let twin = |c: char| twins.as_chunks().0.iter().find(|[from, _]| *from == c).map_or(c, |[_, to]| *to);
    text.chars().map(twin).filter(|c| c.is_alphanumeric() || c.is_ascii_graphic()).collect::<String>().replace(',', ".")
}

impl Form {
    pub fn whole(kind: Kind) -> Self {
        let cut = if kind == Kind::Number { Cut::Head(0, 1) } else { WHOLE };
        Self { kind, cut, comma: false, capitals: false, around: None }
    }

    /// The form that most of these lines have, each with the value in it.
    pub fn learn(kind: Kind, seen: &[(&str, &Value, Sighting)]) -> Self {
        let cuts = seen.iter().flat_map(|&(.., Sighting(before, own, after, _))| {
            let inner = (kind != Kind::Number).then_some(Cut::Inner(before, after));
            [Some(Cut::Head(before, own)), Some(Cut::Tail(after, own)), inner].into_iter().flatten()
        });
        let is_usual = |count: usize| count as f32 >= USUAL * seen.len() as f32;
        let mut form = Self::whole(kind);
        // A line that is mostly the value and no more is all of it, however many words the values have.
        let is_whole = kind != Kind::Number && 2 * seen.iter().filter(|(.., it)| it.0 + it.2 == 0).count() > seen.len();
        form.cut = commonest(cuts).filter(|_| !is_whole).map_or(form.cut, |(cut, _)| cut);
        let has_comma =
            |&&(text, _, Sighting(.., comma)): &&(&str, &Value, Sighting)| text.contains([',', '.']).then_some(comma);
        form.comma = commonest(seen.iter().filter_map(|it| has_comma(&it))).is_some_and(|(comma, _)| comma);
        let is_raised = |(text, value, _): &&(&str, &Value, Sighting)| {
            !text.contains(&value.text) && text.contains(&value.text.to_uppercase())
        };
        form.capitals = 2 * seen.iter().filter(is_raised).count() > seen.len();
        let around = commonest(seen.iter().filter_map(|(text, ..)| Some(form.split(text)?.1)));
        form.around = around.filter(|(_, count)| is_usual(*count)).map(|(around, _)| around);
        form
    }

    /// The value's place in the line, and the outline of the rest.
    fn split(&self, text: &str) -> Option<(Token, String)> {
        let all = counted(self.kind, text);
        let (first, end) = match self.cut {
            Cut::Head(before, own) => (before, before + own),
            Cut::Tail(after, own) => (all.len().checked_sub(after + own)?, all.len() - after),
            Cut::Inner(before, after) => (before, all.len().checked_sub(after)?),
        };
        let own = all.get(first..end)?;
        let at = own.first()?.at.start..own.last()?.at.end;
        let around = format!("{}_{}", outline(&text[..at.start]), outline(&text[at.end..]));
        Some((Token { at, is_number: self.kind == Kind::Number }, around))
    }

    /// The value as the line spells it. A number keeps its signs, unless it shares the line.
    pub fn shown<'a>(&self, text: &'a str) -> &'a str {
        let is_alone = self.kind == Kind::Icon
            || self.kind == Kind::Number && counted(self.kind, text).len() == 1 && self.around.is_some();
        self.split(text).filter(|_| !is_alone).map_or(text, |(token, _)| &text[token.at])
    }

    /// What is equal to [`Kind::key`] of the value that the line shows.
    pub fn key(&self, text: &str) -> String {
        let own = self.split(text).map_or(text, |(token, _)| &text[token.at]);
        match self.kind {
            Kind::Icon => name_key(text),
            Kind::Number => Amount::parse(own, self.comma).map_or_else(|| key(own), |amount| amount.digits),
            Kind::Text => key(own),
        }
    }

    /// How the line compares with `value`. An `exact` line was not read from pixels.
    pub fn compare(&self, text: &str, value: &Value, exact: bool) -> Likeness {
        if self.kind == Kind::Icon {
            return if name_key(text) == name_key(&value.text) { Likeness::Same } else { Likeness::Other };
        }
        let split = self.split(text).filter(|_| self.kind == Kind::Text || !value.amounts.is_empty());
        let is_odd = split.as_ref().zip(self.around.as_ref()).is_some_and(|((_, around), usual)| around != usual);
        let likeness = match &split {
            Some((token, _)) if token.is_number => self.compare_number(text, token, value),
            Some((token, _)) => self.compare_text(&text[token.at.clone()], &value.text, exact),
            None => self.compare_text(text, &value.text, exact),
        };
        match likeness {
            Likeness::Same => likeness,
            _ if exact => Likeness::Other,
            _ if is_odd => Likeness::Blurred("what stands around it is not as in the other rows"),
            _ => likeness,
        }
    }

    /// Whether the line is this field's value and another's, with no more than a currency or the like beside them.
    pub fn is_joined(&self, line: &str, own: &str, other: &str) -> bool {
        let is_kept = |c: char| c.is_alphanumeric() || ".+-".contains(c);
        let [all, a, b] = [line, own, other].map(|text| key(text).replace(|c| !is_kept(c), ""));
        let spelt = if self.capitals { own.to_uppercase() } else { own.into() };
        (self.kind == Kind::Number || drawn(line).contains(&drawn(&spelt)))
            && ["", "x"].iter().any(|sign| all == format!("{a}{sign}{b}") || all == format!("{b}{sign}{a}"))
    }

    fn compare_number(&self, text: &str, token: &Token, value: &Value) -> Likeness {
        let (own, digits) =
            (&text[token.at.clone()], |text: &str| text.replace('B', "8").replace(|c: char| !c.is_ascii_digit(), ""));
        if is_amount(text, token, self.comma, value) {
            return if is_other_money(text, &value.text) { Likeness::Near } else { Likeness::Same };
        }
        match Amount::parse(own, self.comma) {
            None => Likeness::Blurred("it is no well-formed number"),
            Some(_) if digits(own) == digits(&value.text) => Likeness::Near,
            Some(_) => Likeness::Other,
        }
    }

    fn compare_text(&self, shown: &str, wanted: &str, exact: bool) -> Likeness {
        let wanted = if self.capitals { wanted.to_uppercase() } else { wanted.into() };
        if exact {
            return if shown == wanted { Likeness::Same } else { Likeness::Other };
        }
        let (a, b) = (tight(shown), tight(&wanted));
        let is_cut = |start: &str| start.len() < a.len() && key(&b).starts_with(&key(start));
        // The recogniser knows the ideographs of the Japanese standards.
        let is_unknown =
            |c: char| c > '\u{24f}' && !a.contains(c) && encoding_rs::SHIFT_JIS.encode(c.encode_utf8(&mut [0; 4])).2;
        match () {
            _ if a == b => Likeness::Same,
            _ if a.replace('l', "I") == b.replace('l', "I") => Likeness::Twin,
            _ if drawn(&a) == drawn(&b) => {
                Likeness::Blurred("it differs only in spaces, symbols or characters that are drawn alike")
            }
            _ if is_cut(a.trim_end_matches('.')) => Likeness::Blurred("the screen cuts it short"),
            _ if b.contains(is_unknown) => Likeness::Blurred("the text model lacks one of its characters"),
            _ if Words::new(&a.replace(' ', "")).are(&Words::new(&b.replace(' ', ""))) => Likeness::Near,
            _ => Likeness::Other,
        }
    }
}
