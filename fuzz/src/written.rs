//! The YAML that people write outside a pack, and changes to any YAML.

use serde_json::Value;
use tapsight::pack::lines_of;
use tapsight::replay::Script;
use tapsight::suite::{Options, Suite};
use tapsight_playtest::Config;

use crate::Outcome;
use crate::input::{self, Files};

/// The keys, the new value or none, and the key that it is to stand above.
type Edit = (Vec<String>, Option<Value>, Option<String>);

pub fn run(bytes: &[u8]) -> Outcome {
    let files = input::files(bytes);
    if let Some((edits, text)) = files.get("edits").zip(files.get("text")) {
        return rewrite(edits, str::from_utf8(text)?);
    }
    if files.contains_key("script.yaml") {
        Script::from_files(&files.iter().map(|(name, bytes)| (name.clone(), &bytes[..])).collect())?.variables();
        return Ok(());
    }
    // These formats name other files, which must be the input's own.
    if may_lead_outside(&files) {
        return Err("it may name a file outside its folder".into());
    }
    let folder = input::folder(&files)?;
    match files.contains_key("playtest.yaml") {
        true => drop(Config::load(&folder.path().join("playtest.yaml"))?),
        false => drop(Suite::load(folder.path())?.plan(&Options::default())?),
    }
    Ok(())
}

/// Readers drop some characters that cannot be seen, so only those of ASCII count here.
fn may_lead_outside(files: &Files) -> bool {
    files.values().filter(|bytes| !bytes.starts_with(b"\x89PNG")).any(|bytes| {
        let signs: String = bytes.iter().filter(|byte| byte.is_ascii_graphic()).map(|&byte| char::from(byte)).collect();
        ["/", "\\", "..", ".'", ".\""].iter().any(|sign| signs.contains(sign))
    })
}

/// What the pack's reader could parse before a change, it can after.
fn rewrite(edits: &[u8], text: &str) -> Outcome {
    let parses = |text: &str| lines_of(text.as_bytes(), [&[][..]].into_iter())[0].is_some();
    let (mut text, eol) = (text.to_owned(), if text.contains("\r\n") { "\r\n" } else { "\n" });
    for edit in serde_json::Deserializer::from_slice(edits).into_iter::<Edit>() {
        let (path, value, before) = edit?;
        let changed = tapsight::change_yaml(&text, eol, &path, value.as_ref(), before.as_deref());
        let changed = changed.ok_or_else(|| format!("{path:?} cannot be changed"))?;
        assert!(parses(&changed) || !parses(&text), "{text:?} became {changed:?}");
        text = changed;
    }
    Ok(())
}
