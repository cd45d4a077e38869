//! Compares what a person wrote with what was read on a screen, whatever the case, width, spacing and punctuation,
//! and through the slips that OCR makes between characters that look alike. A number is another number all the same.

pub use tapsight_vision::text::narrow;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// What a price is in. OCR drops these, but does not read one as another.
const CURRENCIES: [char; 7] = ['$', '¥', '€', '£', '₩', '₹', '₽'];
/// The letter for a sign between two digits, as in `1.5`, `3-2` and `12:30`.
const JOINT: char = '.';

/// Whether `seen` holds the words of `wanted`. `Replay` does not say `Play`, and nor does `Level 12` say `Level 1`.
pub fn says(seen: &str, wanted: &str) -> bool {
    Words::new(seen).say(&Words::new(wanted))
}

/// The letters and digits of a text, ready to be compared.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Words {
    letters: Vec<char>,
    /// Whether a word may start at each letter, and after the last.
    breaks: Vec<bool>,
    currencies: Vec<char>,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Gap,
    Lower,
    Upper,
    Digit,
    /// Of a script that is written with no spaces.
    Other,
}

impl Words {
    /// Prepares `text`.
    pub fn new(text: &str) -> Self {
        let (mut this, mut before) = (Self::default(), Class::Gap);
        // Accents and voicing marks are the first thing that OCR loses.
        let text: Vec<char> = text.nfkd().filter(|&c| !is_combining_mark(c) && !matches!(c, '\'' | '’')).collect();
        this.currencies = CURRENCIES.into_iter().filter(|sign| text.contains(sign)).collect();
        for (at, &c) in text.iter().enumerate() {
            // After kana, the long vowel, the kanji for one and a dash are all read as each other.
            let is_long = before == Class::Other && matches!(c, '一' | '-' | '—' | '―');
            let c = if is_long && this.letters.last().is_some_and(|last| ('ァ'..='ヶ').contains(last)) {
                'ー'
            } else {
                c
            };
            let class = match c {
                '0'..='9' => Class::Digit,
                _ if c.is_lowercase() => Class::Lower,
                _ if c.is_uppercase() => Class::Upper,
                _ if c.is_alphanumeric() => Class::Other,
                _ => Class::Gap,
            };
            let mut starts =
                class == Class::Other || (class != before && (before, class) != (Class::Upper, Class::Lower));
            if (before, class) == (Class::Gap, Class::Digit) {
                starts = this.join_digits(&text[..at], &text[at..]);
            }
            match (class, this.letters.last_mut(), plain(c)) {
                (Class::Gap, ..) => {}
                (_, Some(last @ 'r'), 'n') if !starts => *last = 'm',
                (_, Some(last @ 'v'), 'v') if !starts => *last = 'w',
                (.., letter) => {
                    this.letters.push(letter);
                    this.breaks.push(starts);
                }
            }
            before = class;
        }
        this.breaks.push(true);
        this
    }

    /// Keeps the sign that `before` ends in, where that parts two digits. False where `after` goes on with that number.
    fn join_digits(&mut self, before: &[char], after: &[char]) -> bool {
        let Some(last) = before.iter().rposition(|c| c.is_alphanumeric()).filter(|&at| before[at].is_ascii_digit())
        else {
            return true;
        };
        let gap: String = before[last + 1..].iter().collect();
        let is_point = |sign: &str| matches!(sign, "." | ",");
        let groups = is_point(gap.trim()) && after.iter().take_while(|c| c.is_ascii_digit()).count() == 3;
        if !groups && matches!(gap.trim(), "." | "," | ":" | "/" | "-") {
            self.letters.push(JOINT);
            self.breaks.push(!is_point(&gap));
        }
        !is_point(&gap)
    }

    /// How many letters and digits it has.
    pub fn len(&self) -> usize {
        self.letters.len()
    }

    /// Whether it has no letter or digit.
    pub fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }

    /// Whether it is `wanted` and nothing more.
    pub fn are(&self, wanted: &Self) -> bool {
        self.len() == wanted.len() && self.say(wanted)
    }

    /// Whether it holds `wanted` as whole words.
    pub fn say(&self, wanted: &Self) -> bool {
        self.whole_places(wanted).next().is_some()
    }

    /// Whether it begins with those words, but for a number or an icon that was read as a letter. `How to play` does
    /// not begin with `Play`.
    pub fn begin_with(&self, wanted: &Self) -> bool {
        self.whole_places(wanted).any(|at| self.letters[..at].iter().filter(|c| c.is_alphabetic()).count() <= 1)
    }

    /// Whether it holds `wanted` anywhere, also inside a word, as when spaces were lost.
    pub fn hold(&self, wanted: &Self) -> bool {
        self.places(wanted).next().is_some()
    }

    /// Whether it holds `wanted` as whole words, but for one letter that is wrong, lost or added.
    pub fn nearly_say(&self, wanted: &Self) -> bool {
        (0..self.len()).filter(|&at| self.breaks[at]).any(|at| {
            let same = agreeing(&self.letters[at..], &wanted.letters);
            [(1, 1), (0, 1), (1, 0)].into_iter().any(|(seen, lost)| {
                let (from, rest) = (at + same + seen, wanted.letters.get(same + lost..));
                let Some((seen, rest)) = self.letters.get(from..).zip(rest) else { return false };
                agreeing(seen, rest) == rest.len() && self.breaks[from + rest.len()]
            })
        })
    }

    fn whole_places(&self, wanted: &Self) -> impl Iterator<Item = usize> {
        let same_money = self.currencies.is_empty() || wanted.currencies.iter().all(|it| self.currencies.contains(it));
        self.places(wanted).filter(move |&at| same_money && self.breaks[at] && self.breaks[at + wanted.len()])
    }

    fn places(&self, wanted: &Self) -> impl Iterator<Item = usize> {
        let starts = if wanted.is_empty() { 0 } else { (self.len() + 1).saturating_sub(wanted.len()) };
        (0..starts).filter(|&at| agreeing(&self.letters[at..], &wanted.letters) == wanted.len())
    }
}

/// How many letters agree from the start.
fn agreeing(seen: &[char], wanted: &[char]) -> usize {
    let alike = |(seen, wanted): &(&char, &char)| {
        seen == wanted
            || matches!((seen, wanted), ('0', 'o') | ('o', '0') | ('1', 'i') | ('i', '1') | ('5', 's') | ('8', 'b'))
    };
    seen.iter().zip(wanted).take_while(alike).count()
}

/// One character for all that look like `c`, or sound like it.
fn plain(c: char) -> char {
    const HIRAGANA_TO_KATAKANA: u32 = 'ア' as u32 - 'あ' as u32;
    let shifted = |c: char, by: u32| char::from_u32(c as u32 + by).unwrap_or(c);
    match c {
        'l' | 'L' => 'i',
        'ぁ'..='ゖ' => plain(shifted(c, HIRAGANA_TO_KATAKANA)),
        // Each small kana comes just before its large form.
        'ァ' | 'ィ' | 'ゥ' | 'ェ' | 'ォ' | 'ッ' | 'ャ' | 'ュ' | 'ョ' => shifted(c, 1),
        '力' => 'カ',
        '口' => 'ロ',
        '卜' => 'ト',
        '二' => 'ニ',
        '工' => 'エ',
        '夕' => 'タ',
        '八' => 'ハ',
        '人' => '入',
        // The forms that a reader trained on Chinese gives.
        '购' => '購',
        '买' => '買',
        '删' | '刪' => '削',
        '广' | '廣' => '広',
        '动' => '動',
        '视' => '視',
        '课' => '課',
        '开' => '開',
        '发' | '發' => '発',
        '戾' => '戻',
        '闭' => '閉',
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

/// The letters and digits of `text`, in lower case and ordinary width.
pub fn squeeze(text: &str) -> String {
    text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
