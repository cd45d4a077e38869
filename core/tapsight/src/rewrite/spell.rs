//! Values as YAML, in the style of the manual's examples.

use serde_json::Value;

/// Other tools would not read these as text.
const RESERVED: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];

/// A text, in quotes only where it needs them.
pub fn text(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || " -_.'()/!+".contains(c))
        && !RESERVED.contains(&text.to_lowercase().as_str());
    if is_plain { text.into() } else { Value::from(text).to_string() }
}

/// A value on one line.
pub fn inline(value: &Value) -> String {
    match value {
        Value::String(words) => text(words),
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Object(entries) => {
            format!("{{{}}}", entries.iter().map(|(key, value)| entry(key, value)).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// `key: value`.
pub fn entry(key: &str, value: &Value) -> String {
    format!("{}: {}", text(key), inline(value))
}

/// `- value`, where a mapping with one key needs no braces.
pub fn item(value: &Value) -> String {
    match value.as_object().filter(|entries| entries.len() == 1).and_then(|entries| entries.iter().next()) {
        Some((key, value)) => format!("- {}", entry(key, value)),
        None => format!("- {}", inline(value)),
    }
}

/// `key:`, and then a line for each thing in `value`.
pub fn section(key: &str, value: &Value) -> Vec<String> {
    let lines: Vec<String> = match value {
        Value::Object(entries) => entries.iter().map(|(key, value)| entry(key, value)).collect(),
        Value::Array(items) => items.iter().map(item).collect(),
        _ => return vec![entry(key, value)],
    };
    std::iter::once(format!("{}:", text(key))).chain(lines.iter().map(|line| format!("  {line}"))).collect()
}
