//! Which keys a script may press. A shortcut can open a terminal or a file dialog, which no guard on the screen sees.

use std::time::Duration;

use tapsight_pack::Controls;

pub const ARROWS: [&str; 4] = ["up", "left", "down", "right"];
pub const LETTERS: [&str; 4] = ["w", "a", "s", "d"];
pub const ESCAPE: &str = "escape";
/// With Ctrl or Alt, these switch programs or end the session.
const SWITCHES: [&str; 3] = ["tab", ESCAPE, "delete"];
const MODIFIERS: [&str; 4] = ["shift", "ctrl", "alt", "meta"];
/// A key that is held begins to repeat after a quarter of a second at the soonest.
const BEFORE_REPEAT: Duration = Duration::from_millis(200);

/// The keys of a chord, each by one name, in one order.
pub fn parts(chord: &str) -> Vec<String> {
    let usual = |name: &str| {
        let name = name.trim().to_lowercase();
        match name.as_str() {
            "return" => "enter",
            "esc" => ESCAPE,
            "del" => "delete",
            "control" => "ctrl",
            "option" => "alt",
            "cmd" | "super" | "win" => "meta",
            name => name.strip_prefix("arrow").unwrap_or(name),
        }
        .to_owned()
    };
    let mut parts: Vec<String> = match chord {
        " " => vec!["space".into()],
        "+" => vec!["plus".into()],
        chord => chord.split('+').map(usual).collect(),
    };
    parts.sort();
    parts
}

/// Whether one press could both bring up a question and confirm it, with no look in between.
pub fn confirms_unseen(chord: &str, hold: Duration) -> bool {
    let mut keys = parts(chord);
    keys.retain(|key| !MODIFIERS.contains(&key.as_str()));
    keys.iter().any(|key| key == "enter") && (keys.len() > 1 || hold > BEFORE_REPEAT)
}

/// Why `chord` must not be pressed. `by_model`: no person has asked for it.
pub fn objection(controls: &Controls, chord: &str, by_model: bool) -> Option<&'static str> {
    let keys = parts(chord);
    let listed = controls.keys.iter().chain(controls.walk.iter().flatten()).map(String::as_str);
    let listed: Vec<Vec<String>> = listed.chain([ESCAPE]).map(parts).collect();
    let has = |name: &str| keys.iter().any(|key| key == name);
    let is_function = |key: &String| key.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok());
    let (ctrl, alt, function) = (has("ctrl"), has("alt"), keys.iter().any(is_function));
    let is_plain = !(ctrl || alt || function || has("meta"));
    let is_systems =
        has("meta") || alt && (ctrl || function || has("space")) || (ctrl || alt) && SWITCHES.into_iter().any(has);
    match () {
        _ if listed.contains(&keys) => None,
        _ if is_plain && keys.iter().all(|key| listed.iter().any(|one| *one == [key.as_str()])) => None,
        _ if !controls.keys.is_empty() => Some("it is not among the pack's `controls.keys`"),
        _ if is_systems => Some("it is a shortcut of the system, and not among the pack's `controls.keys`"),
        _ if by_model && !is_plain => {
            Some("a model may press a shortcut only if it is among the pack's `controls.keys`")
        }
        _ => None,
    }
}
