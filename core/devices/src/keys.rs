//! Keys by name, with the code that each kind of device has for them.

use std::fmt;
use std::time::Duration;

use tapsight_protocol::DeviceError;

use crate::gesture::STAGE;

/// Nobody can abort in the middle of a hold on a remote device, so a hold has a limit.
const LONGEST_HOLD: Duration = Duration::from_secs(60);

/// A key that types no character.
#[derive(Debug, PartialEq, Eq)]
pub struct Named {
    /// What users may call it. The first is what we call it.
    pub names: &'static [&'static str],
    /// From X11's `keysymdef.h`.
    pub keysym: u32,
    /// Android's `KEYCODE_` constant.
    pub android: u16,
    /// The code point that WebDriver gives it.
    pub webdriver: char,
}

const fn named(names: &'static [&'static str], keysym: u32, android: u16, webdriver: char) -> Named {
    Named { names, keysym, android, webdriver }
}

pub const NAMED: &[Named] = &[
    named(&["enter", "return"], 0xFF0D, 66, '\u{E006}'),
    named(&["escape", "esc"], 0xFF1B, 111, '\u{E00C}'),
    named(&["tab"], 0xFF09, 61, '\u{E004}'),
    named(&["backspace"], 0xFF08, 67, '\u{E003}'),
    named(&["delete", "del"], 0xFFFF, 112, '\u{E017}'),
    named(&["insert"], 0xFF63, 124, '\u{E016}'),
    named(&["home"], 0xFF50, 122, '\u{E011}'),
    named(&["end"], 0xFF57, 123, '\u{E010}'),
    named(&["pageup", "page_up"], 0xFF55, 92, '\u{E00E}'),
    named(&["pagedown", "page_down"], 0xFF56, 93, '\u{E00F}'),
    named(&["left", "arrowleft"], 0xFF51, 21, '\u{E012}'),
    named(&["up", "arrowup"], 0xFF52, 19, '\u{E013}'),
    named(&["right", "arrowright"], 0xFF53, 22, '\u{E014}'),
    named(&["down", "arrowdown"], 0xFF54, 20, '\u{E015}'),
    named(&["shift"], 0xFFE1, 59, '\u{E008}'),
    named(&["ctrl", "control"], 0xFFE3, 113, '\u{E009}'),
    named(&["alt", "option"], 0xFFE9, 57, '\u{E00A}'),
    named(&["meta", "cmd", "super", "win"], 0xFFEB, 117, '\u{E03D}'),
    named(&["f1"], 0xFFBE, 131, '\u{E031}'),
    named(&["f2"], 0xFFBF, 132, '\u{E032}'),
    named(&["f3"], 0xFFC0, 133, '\u{E033}'),
    named(&["f4"], 0xFFC1, 134, '\u{E034}'),
    named(&["f5"], 0xFFC2, 135, '\u{E035}'),
    named(&["f6"], 0xFFC3, 136, '\u{E036}'),
    named(&["f7"], 0xFFC4, 137, '\u{E037}'),
    named(&["f8"], 0xFFC5, 138, '\u{E038}'),
    named(&["f9"], 0xFFC6, 139, '\u{E039}'),
    named(&["f10"], 0xFFC7, 140, '\u{E03A}'),
    named(&["f11"], 0xFFC8, 141, '\u{E03B}'),
    named(&["f12"], 0xFFC9, 142, '\u{E03C}'),
];

/// One key of a chord.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    /// The key that types this, in lower case.
    Char(char),
    Named(&'static Named),
}

impl Key {
    pub const ENTER: Self = Self::Named(&NAMED[0]);
    pub const ESCAPE: Self = Self::Named(&NAMED[1]);
    pub const TAB: Self = Self::Named(&NAMED[2]);
    pub const BACKSPACE: Self = Self::Named(&NAMED[3]);

    fn parse(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let mut letters = name.chars();
        // WebDriver takes these for Enter, Meta and the like, which the guards know only by name.
        let is_private = |letter| ('\u{E000}'..='\u{F8FF}').contains(&letter);
        match (letters.next()?, letters.next()) {
            (letter, None) if !letter.is_control() && !is_private(letter) => Some(Self::Char(letter)),
            _ if name == "space" => Some(Self::Char(' ')),
            _ if name == "plus" => Some(Self::Char('+')),
            _ => NAMED.iter().find(|key| key.names.contains(&name.as_str())).map(Self::Named),
        }
    }

    /// Its name, if it is held to change other keys.
    #[cfg(all(unix, not(target_os = "macos")))]
    pub fn modifier(self) -> Option<&'static str> {
        let Self::Named(named) = self else { return None };
        ["shift", "ctrl", "alt", "meta"].into_iter().find(|&name| name == named.names[0])
    }

    /// The key that types a character of a text. A carriage return has none, so that CRLF is one Enter.
    pub fn typing(letter: char) -> Option<Self> {
        match letter {
            '\n' => Some(Self::ENTER),
            '\t' => Some(Self::TAB),
            '\r' => None,
            _ => Some(Self::Char(letter)),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Char(' ') => f.write_str("space"),
            Self::Char('+') => f.write_str("plus"),
            Self::Char(letter) => write!(f, "{letter}"),
            Self::Named(named) => f.write_str(named.names[0]),
        }
    }
}

/// Keys to press together, and for how long.
#[derive(Debug)]
pub struct Chord {
    pub keys: Vec<Key>,
    pub hold: Duration,
}

impl Chord {
    /// Reads a chord such as `ctrl+s`.
    pub fn parse(chord: &str, hold_ms: u32) -> Result<Self, DeviceError> {
        let hold = if hold_ms == 0 { STAGE } else { Duration::from_millis(hold_ms.into()) };
        if hold > LONGEST_HOLD {
            return Err(DeviceError::BadAction(format!("a key can be held for {LONGEST_HOLD:?}, not for {hold:?}")));
        }
        let key = |name: &str| {
            Key::parse(name.trim()).ok_or_else(|| {
                let names = NAMED.iter().map(|key| key.names[0]).collect::<Vec<_>>().join(", ");
                DeviceError::BadAction(format!("no key {name:?} in {chord:?}: use one character, space, plus, {names}"))
            })
        };
        let keys = match Key::parse(chord) {
            Some(key) => vec![key],
            None => chord.split('+').map(key).collect::<Result<_, _>>()?,
        };
        Ok(Self { keys, hold })
    }
}
