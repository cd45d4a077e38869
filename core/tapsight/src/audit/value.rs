//! Text and numbers in the forms in which they are compared.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::template_files::is_picture;

const CURRENCIES: [char; 7] = ['$', '¥', '€', '£', '₩', '₹', '₽'];
/// What may stand beside a number in a master's cell, and leave it a number.
const UNITS: [&str; 9] = ["x", "×", "%", "+", "円", "個", "枚", "回", "\\"];
/// Suffixes that shorten a number, each with what it multiplies by.
const SCALES: [(char, f64); 6] = [('K', 1e3), ('k', 1e3), ('M', 1e6), ('B', 1e9), ('万', 1e4), ('億', 1e8)];

/// The text with ordinary widths, signs and spaces.
pub fn plain(text: &str) -> String {
    let simple = text.nfkc().filter(|c| !matches!(c, '\u{feff}' | '\u{200b}' | '\u{ad}' | '\u{1a}')).map(|c| match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '−' | '‐' | '–' => '-',
        '〜' => '~',
        other => other,
    });
    let text = simple.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ");
    date(&text).unwrap_or(text)
}

/// `2024/1/5` and `2024年1月5日` as `2024-01-05`.
fn date(text: &str) -> Option<String> {
    let mut parts = text.trim_end_matches('日').split(['-', '/', '年', '月']);
    let mut part = |digits: Range<usize>| parts.next().filter(|it| digits.contains(&it.len()))?.parse::<u16>().ok();
    let (year, month, day) = (part(4..5)?, part(1..3)?, part(1..3)?);
    parts.next().is_none().then(|| format!("{year}-{month:02}-{day:02}"))
}

/// Plain text by which rows are looked up: no case and no spaces.
pub fn key(plain: &str) -> String {
    plain.chars().filter(|c| *c != ' ').flat_map(char::to_lowercase).map(|c| if c == '×' { 'x' } else { c }).collect()
}

/// The same for a column's or an icon's name, so that `Iron Sword` is `icons/iron_sword.png`.
pub fn name_key(name: &str) -> String {
    let stem = name.rsplit_once('.').filter(|(_, end)| is_picture(end)).map_or(name, |(stem, _)| stem);
    let leaf = stem.rsplit(['/', '\\']).next().unwrap_or(stem);
    key(&plain(leaf)).replace(|c: char| !c.is_alphanumeric(), "")
}

/// A word, a number or one sign.
#[derive(Debug, Clone)]
pub struct Token {
    pub at: Range<usize>,
    pub is_number: bool,
}

/// The tokens of plain text.
pub fn tokens(text: &str) -> Vec<Token> {
    // In a line with words, `1 200` may as well be two numbers.
    let spaces_group = text.chars().filter(|c| c.is_alphabetic()).count() <= 2;
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let is_minus = first == '-' && !text[..at].ends_with(char::is_alphanumeric);
        let digits = number_length(&rest[usize::from(is_minus)..], spaces_group);
        let length = match first {
            _ if digits > 0 => digits + usize::from(is_minus),
            _ if first.is_alphabetic() => word_length(rest),
            _ => first.len_utf8(),
        };
        if first != ' ' {
            found.push(Token { at: at..at + length, is_number: digits > 0 });
        }
        at += length;
    }
    found
}

/// A word ends where the script changes, as in `剣x3`.
fn word_length(text: &str) -> usize {
    let is_latin = |c: char| c < '\u{3000}';
    let latin = text.starts_with(is_latin);
    text.find(|c: char| !c.is_alphabetic() || is_latin(c) != latin).unwrap_or(text.len())
}

fn number_length(text: &str, spaces_group: bool) -> usize {
    let digits = |from: usize| text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits(0);
    while end > 0 {
        end += match text.as_bytes()[end..] {
            [b',' | b'.' | b'\'', b'0'..=b'9', ..] => 1 + digits(end + 1),
            // OCR often sees a space after the comma.
            [b',', b' ', ..] if spaces_group && digits(end + 2) == 3 => 5,
            [b' ', ..] if spaces_group && digits(end + 1) == 3 => 4,
            _ => break,
        };
    }
    let mut after = text[end..].chars();
    let scale = after.next().filter(|c| end > 0 && SCALES.iter().any(|(scale, _)| scale == c));
    end + scale.filter(|_| !after.next().is_some_and(|c| c.is_ascii_alphabetic())).map_or(0, char::len_utf8)
}

/// A number, exactly.
#[derive(Debug, Clone, PartialEq)]
pub struct Amount {
    /// With no grouping and no idle zeros, and a point for decimals.
    pub digits: String,
    /// What its last digit is worth, where it is shortened as in `12.4K`.
    step: Option<f64>,
}

impl Amount {
    /// Reads a number's token. `comma` says that decimals follow a comma.
    pub fn parse(token: &str, comma: bool) -> Option<Self> {
        let scale = SCALES.iter().find_map(|&(suffix, scale)| Some((token.strip_suffix(suffix)?, scale)));
        let token = scale.map_or(token, |(token, _)| token).replace(", ", ",");
        let (sign, token) = token.strip_prefix('-').map_or(("", &*token), |rest| ("-", rest));
        let (whole, fraction) = token.split_once(if comma { ',' } else { '.' }).unwrap_or((token, ""));
        let groups: Vec<&str> = whole.split([',', '.', '\'', ' ']).collect();
        let leads = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
        let is_grouped = groups.len() == 1 || leads && groups[1..].iter().all(|group| group.len() == 3);
        let whole = groups.concat();
        if !is_grouped || whole.is_empty() || !whole.bytes().chain(fraction.bytes()).all(|c| c.is_ascii_digit()) {
            return None;
        }
        let digits = match (whole.trim_start_matches('0'), fraction.trim_end_matches('0')) {
            ("", "") => "0".into(),
            (whole, "") => format!("{sign}{whole}"),
            (whole, fraction) => format!("{sign}{whole:0>1}.{fraction}"),
        };
        let Some((_, scale)) = scale else { return Some(Self { digits, step: None }) };
        let digits = (digits.parse::<f64>().ok()? * scale).round().to_string();
        Some(Self { digits, step: Some(scale / 10f64.powi(fraction.len() as i32)) })
    }

    pub fn value(&self) -> f64 {
        self.digits.parse().unwrap_or(f64::NAN)
    }

    /// Whether it is a right way to show `other`. A shortened number may be rounded or cut.
    pub fn shows(&self, other: &Self) -> bool {
        let is_near = |step: f64| (-step / 2.0..step).contains(&(other.value().abs() - self.value().abs()));
        self.digits == other.digits || self.value() * other.value() > 0.0 && self.step.is_some_and(is_near)
    }
}

/// The number's token, where plain text is one number with at most a currency or a unit.
pub fn lone_number(text: &str) -> Option<&str> {
    let is_unit = |token: &str| UNITS.contains(&token) || token.starts_with(CURRENCIES);
    let mut others = tokens(text).into_iter().filter(|token| !is_unit(&text[token.at.clone()]));
    others.next().filter(|token| token.is_number && others.next().is_none()).map(|token| &text[token.at])
}

/// Whether both have a currency sign, and not the same one.
pub fn is_other_money(a: &str, b: &str) -> bool {
    currency(a).zip(currency(b)).is_some_and(|(a, b)| a != b)
}

fn currency(text: &str) -> Option<char> {
    text.chars().find_map(|c| if c == '円' { Some('¥') } else { CURRENCIES.contains(&c).then_some(c) })
}

/// One cell of a table.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Value {
    /// What it says, as plain text.
    pub text: String,
    /// What it may be shown as, if it is a number: as it is written, and then before a sheet's format rounded it.
    pub amounts: Vec<Amount>,
}

impl Value {
    pub fn new(text: String, comma: bool) -> Self {
        Self { amounts: lone_number(&text).and_then(|token| Amount::parse(token, comma)).into_iter().collect(), text }
    }
}

/// How a field is compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Text,
    Number,
    Icon,
}

impl Kind {
    /// What is equal for values that are the same.
    pub fn key(self, value: &Value) -> String {
        match (self, value.amounts.first()) {
            (Self::Icon, _) => name_key(&value.text),
            (Self::Number, Some(amount)) => amount.digits.clone(),
            _ => key(&value.text),
        }
    }
}
