//! The map as text, with a line for each way and the comments that people have added.

use std::collections::BTreeMap;

use serde_json::Value;
use tapsight_pack::{Map, MapScreen, Means, Way};

const HEAD: &str =
    "# The game's screens and the ways between them. `tapsight explore` extends it, and keeps what you change.
# Rename a screen by its key alone, describe it under `about`, or give a way `skip: true`.
";
/// Bare, YAML would take these for something other than text.
const RESERVED: [&str; 8] = ["null", "true", "false", "yes", "no", "on", "off", "y"];

/// `original` is the text that the map was read from.
pub fn write(map: &Map, original: &str) -> String {
    let comments = comments(map, original);
    let comments_of = |screen, indent: &str| -> String {
        comments.get(&screen).into_iter().flatten().map(|line| format!("{indent}{line}\n")).collect()
    };
    let mut text = format!("{HEAD}{}version: {}\nscreens:\n", comments_of(None, ""), map.version);
    for (index, (name, screen)) in map.screens.iter().enumerate() {
        text += &format!("\n{}  {}:\n    id: {1}\n", comments_of(Some(index), "  "), scalar(name));
        text.extend(screen_fields(screen).into_iter().map(|field| format!("    {field}\n")));
        // What leads somewhere is what a reader looks for.
        let mut ways: Vec<&Way> = screen.ways.iter().collect();
        ways.sort_by_key(|way| (way.to.iter().all(|to| to == name), !way.to.is_empty()));
        text += if ways.is_empty() { "" } else { "    ways:\n" };
        text.extend(ways.into_iter().map(|way| format!("      - {{{}}}\n", way_fields(way).join(", "))));
    }
    text
}

fn screen_fields(screen: &MapScreen) -> Vec<String> {
    let MapScreen { id: _, about, kind, pack, heading, words, varies, scrolls, look, picture, ways: _ } = screen;
    fields([
        ("about", about.as_str().into()),
        ("kind", word(kind)),
        ("pack", pack.as_str().into()),
        ("heading", heading.as_str().into()),
        ("words", words.as_str().into()),
        ("varies", (*varies).into()),
        ("scrolls", (*scrolls).into()),
        ("look", look.as_str().into()),
        ("picture", (*picture).into()),
    ])
}

fn way_fields(way: &Way) -> Vec<String> {
    let Way { by, text, name, sign, to, guard, untried, skip, place, look } = way;
    fields([
        ("by", if *by == Means::Tap { Value::Null } else { word(by) }),
        ("text", text.as_str().into()),
        ("name", name.as_str().into()),
        ("sign", sign.as_str().into()),
        ("to", if let [only] = &to[..] { only.as_str().into() } else { to.clone().into() }),
        ("guard", guard.as_str().into()),
        ("untried", untried.as_str().into()),
        ("skip", (*skip).into()),
        ("box", place.map(Vec::from).into()),
        ("look", look.as_str().into()),
    ])
}

fn word(value: &impl serde::Serialize) -> Value {
    serde_json::to_value(value).expect("a word is plain data")
}

/// `key: value` for each that is not empty.
fn fields<const N: usize>(all: [(&str, Value); N]) -> Vec<String> {
    let is_empty = |value: &Value| {
        value.is_null() || value == "" || value == false || value == 0 || *value == Value::Array(vec![])
    };
    all.into_iter()
        .filter(|(_, value)| !is_empty(value))
        .map(|(key, value)| format!("{key}: {}", spell(&value)))
        .collect()
}

fn spell(value: &Value) -> String {
    match value {
        Value::String(text) => scalar(text),
        Value::Array(items) => format!("[{}]", items.iter().map(spell).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

/// Bare where that is safe, and otherwise as a JSON string, which is YAML too.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'))
        && !RESERVED.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_plain { text.into() } else { Value::from(text).to_string() }
}

/// Each comment, under the screen that it stood in or just above, or under `None` for the top of the file.
fn comments<'a>(map: &Map, original: &'a str) -> BTreeMap<Option<usize>, Vec<&'a str>> {
    let (mut found, mut waiting, mut screen) = (BTreeMap::<_, Vec<_>>::new(), Vec::new(), None);
    for line in original.lines().filter(|line| !HEAD.lines().any(|ours| ours == line.trim_end())) {
        let (data, comment) = line.split_at(comment_start(line));
        waiting.extend(Some(comment.trim_end()).filter(|comment| !comment.is_empty()));
        // The screens are in the order of the file, so only the next can begin here.
        let next = screen.map_or(0, |screen| screen + 1);
        let key = data.trim().strip_suffix(':').map(|key| key.trim_matches(['"', '\'']));
        if key.is_some() && key == map.screens.names().nth(next) {
            screen = Some(next);
        }
        if !data.trim().is_empty() {
            found.entry(screen).or_default().append(&mut waiting);
        }
    }
    found.entry(screen).or_default().append(&mut waiting);
    found
}

/// Where a `#` stands after a space and outside quotes, or else the line's end.
fn comment_start(line: &str) -> usize {
    let (mut quote, mut before) = (None, ' ');
    for (at, c) in line.char_indices() {
        match (quote, c) {
            (None, '#') if before.is_whitespace() => return at,
            (None, '"' | '\'') if matches!(before, ' ' | '[' | '{') => quote = Some(c),
            (Some(open), _) if c == open && before != '\\' => quote = None,
            _ => {}
        }
        before = if before == '\\' { '_' } else { c };
    }
    line.len()
}
