//! Gestures and keys as W3C actions.

use std::time::Duration;

use serde_json::{Value, json};
use tapsight_protocol::Action;
use tapsight_vision::Point;

use crate::gesture::{self, STAGE, Step};
use crate::keys::{Chord, Key};

fn pause(time: Duration) -> Value {
    json!({ "type": "pause", "duration": time.as_millis() as u64 })
}

/// `place` takes frame pixels to the server's units, as `[x, y]`.
pub fn pointer(action: &Action, touch: bool, place: impl Fn(Point) -> [Value; 2]) -> Value {
    let (mut actions, mut waited) = (Vec::new(), Duration::ZERO);
    for step in gesture::steps(action) {
        match step {
            Step::Wait(time) => waited += time,
            Step::Move(point) => {
                let ([x, y], duration) = (place(point), std::mem::take(&mut waited).as_millis() as u64);
                actions
                    .push(json!({ "type": "pointerMove", "origin": "viewport", "x": x, "y": y, "duration": duration }));
            }
            Step::Down => {
                // A game must see a mouse arrive. WebDriverAgent takes a pause here for a second touch.
                actions.extend((!touch).then(|| pause(STAGE)));
                actions.push(json!({ "type": "pointerDown", "button": 0 }));
            }
            Step::Up => {
                actions.extend((!waited.is_zero()).then(|| pause(waited)));
                actions.push(json!({ "type": "pointerUp", "button": 0 }));
            }
        }
    }
    let kind = if touch { "touch" } else { "mouse" };
    json!({ "actions": [{ "type": "pointer", "id": kind, "parameters": { "pointerType": kind }, "actions": actions }] })
}

pub fn wheel([x, y]: [Value; 2], notches: i8) -> Value {
    /// One notch in CSS pixels, as on macOS. It is the finest that browsers have.
    const NOTCH: i32 = 40;
    let down = NOTCH * i32::from(notches);
    let turn = json!({ "type": "scroll", "origin": "viewport", "x": x, "y": y, "deltaX": 0, "deltaY": down });
    json!({ "actions": [{ "type": "wheel", "id": "wheel", "actions": [turn] }] })
}

fn stroke(kind: &str, key: Key) -> Value {
    let value = match key {
        Key::Char(letter) => letter,
        Key::Named(named) => named.webdriver,
    };
    json!({ "type": kind, "value": value })
}

fn keyboard(actions: impl Iterator<Item = Value>) -> Value {
    json!({ "actions": [{ "type": "key", "id": "keyboard", "actions": actions.collect::<Vec<_>>() }] })
}

pub fn chord(Chord { keys, hold }: &Chord) -> Value {
    let ups = keys.iter().rev().map(|&key| stroke("keyUp", key));
    keyboard(keys.iter().map(|&key| stroke("keyDown", key)).chain([pause(*hold)]).chain(ups))
}

pub fn typing(keys: impl Iterator<Item = Key>) -> Value {
    keyboard(keys.flat_map(|key| [stroke("keyDown", key), stroke("keyUp", key)]))
}
