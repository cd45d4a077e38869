//! Actions as calls of Android's `input` command.

use base64::prelude::*;
use tapsight_protocol::{Action, DeviceError};
use tapsight_vision::Point;

use super::shell::quote;
use crate::gesture::{self, LONG_PRESS, STAGE, Step};
use crate::keys::{Chord, Key};

/// From Android 12, `input` starts no Java process, so a gesture can be made of several calls.
const QUICK_INPUT: u32 = 31;
const SWIPE_MS: u128 = 120;
/// Where a drag cannot come to rest, it is slow, so that a list scrolls on as little as it can.
const SLOW_DRAG_MS: u128 = 500;
const KEYCODE_BACK: u16 = 4;
const KEYCODE_0: u16 = 7;
const KEYCODE_A: u16 = 29;
const SIGN_KEYCODES: [(char, u16); 15] = [
    ('*', 17),
    ('#', 18),
    (',', 55),
    ('.', 56),
    (' ', 62),
    ('`', 68),
    ('-', 69),
    ('=', 70),
    ('[', 71),
    (']', 72),
    ('\\', 73),
    (';', 74),
    ('\'', 75),
    ('/', 76),
    ('+', 81),
];
/// The keyboard app that types any text that is broadcast to it.
pub const ADB_KEYBOARD: &str = "com.android.adbkeyboard/.AdbIME";

/// The command for an action that uses the pointer. `place` takes frame pixels to the units of input.
pub fn touch(action: &Action, sdk: u32, place: impl Fn(Point) -> Point) -> String {
    let at = |point| format!("{:.2} {:.2}", place(point).x, place(point).y);
    let (from, to) = action.path().unwrap_or_default();
    let milliseconds = match action {
        Action::Drag { .. } | Action::Push { .. } if sdk >= QUICK_INPUT => return drag(action, at),
        // Here a finger cannot rest, so the stick tilts for as long as it should be held.
        Action::Push { hold_ms, .. } => STAGE.as_millis() + u128::from(*hold_ms),
        Action::Drag { .. } => SLOW_DRAG_MS,
        Action::Swipe { .. } => SWIPE_MS,
        Action::LongPress { .. } => LONG_PRESS.as_millis(),
        // `input tap` lasts no time at all, which a game that polls once a frame misses.
        _ => STAGE.as_millis(),
    };
    format!("input swipe {} {} {milliseconds}", at(from), at(to))
}

fn drag(action: &Action, at: impl Fn(Point) -> String) -> String {
    let (mut calls, mut finger, mut down) = (Vec::new(), String::new(), false);
    for step in gesture::steps(action) {
        calls.extend(match step {
            Step::Move(point) => {
                finger = at(point);
                down.then(|| format!("input motionevent MOVE {finger}"))
            }
            Step::Down => {
                down = true;
                Some(format!("input motionevent DOWN {finger}"))
            }
            Step::Up => Some(format!("input motionevent UP {finger}")),
            // A call takes about a frame by itself.
            Step::Wait(time) => (time > STAGE / 2).then(|| format!("sleep {:.3}", time.as_secs_f32())),
        });
    }
    // It outlives a lost connection, so that the finger is lifted.
    format!("(trap '' HUP PIPE; {})", calls.join("; "))
}

pub fn back() -> String {
    format!("input keyevent {KEYCODE_BACK}")
}

fn keycode(key: Key) -> Option<u16> {
    match key {
        Key::Named(named) => Some(named.android),
        Key::Char(digit @ '0'..='9') => Some(KEYCODE_0 + (digit as u16 - '0' as u16)),
        Key::Char(letter @ 'a'..='z') => Some(KEYCODE_A + (letter as u16 - 'a' as u16)),
        Key::Char(sign) => SIGN_KEYCODES.iter().find(|(known, _)| *known == sign).map(|&(_, code)| code),
    }
}

/// `usage` is what `input` prints when it is given nothing. An option that it lacks would be taken for a key.
pub fn press(name: &str, hold_ms: u32, usage: &str) -> Result<String, DeviceError> {
    let refusal = |why: &str| DeviceError::Unsupported(format!("cannot press {name} over adb: {why}"));
    let Chord { keys, hold } = Chord::parse(name, hold_ms)?;
    let codes: Option<Vec<String>> = keys.iter().map(|&key| keycode(key).map(|code| code.to_string())).collect();
    let (codes, hold) = (codes.ok_or_else(|| refusal("Android has no such key"))?.join(" "), hold.as_millis());
    match keys.len() {
        1 if usage.contains("--duration") => Ok(format!("input keyevent --duration {hold} {codes}")),
        1 if hold_ms == 0 => Ok(format!("input keyevent {codes}")),
        1 => Err(refusal("this version of Android cannot hold a key")),
        _ if usage.contains("keycombination [-t") => Ok(format!("input keycombination -t {hold} {codes}")),
        _ => Err(refusal("this version of Android cannot press a chord")),
    }
}

/// The command that types `text`, or `None` where it holds more than `input text` knows, which is ASCII.
pub fn type_ascii(text: &str) -> Option<String> {
    let mut calls = vec![":".to_owned()];
    // `input text` reads "%s" as a space, so a piece ends at each percent sign.
    for piece in text.replace('\r', "").split_inclusive(['%', '\n', '\t']) {
        let typed = piece.trim_end_matches(['\n', '\t']);
        if !typed.chars().all(|letter| matches!(letter, ' '..='~')) {
            return None;
        }
        calls.extend((!typed.is_empty()).then(|| format!("input text {}", quote(typed))));
        let ending = piece[typed.len()..].chars().filter_map(Key::typing).filter_map(keycode);
        calls.extend(ending.map(|code| format!("input keyevent {code}")));
    }
    Some(calls.join("; "))
}

/// The command that has [`ADB_KEYBOARD`] type `text`.
pub fn type_any(text: &str) -> String {
    let message = quote(&BASE64_STANDARD.encode(text));
    format!("am broadcast -p com.android.adbkeyboard -a ADB_INPUT_B64 --es msg {message} >/dev/null")
}
