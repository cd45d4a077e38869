//! The map: its version, and the names that its ways lead to.

use std::collections::HashMap;

use super::{text, typed, versioned};
use crate::{Map, Problems};

/// Reads `map.yaml`. Each way then leads to a screen's present name.
pub fn read(bytes: &[u8], problems: &mut Problems) -> Result<Map, text::Flaw> {
    let (root, mut flaws) = (versioned(bytes, Map::VERSION)?, Problems::default());
    let mut map: Map = typed::read(Map::FILE, &root, &mut flaws);
    if flaws.count() > 0 {
        return Ok(typed::read(Map::FILE, &root, problems));
    }
    // A person may rename a screen with or without the ways to it, so its old name counts first.
    let ids = map.screens.iter().map(|(name, screen)| (screen.id.as_str(), name));
    let names: HashMap<String, String> =
        map.screens.names().map(|name| (name, name)).chain(ids).map(|(old, new)| (old.into(), new.into())).collect();
    let known: Vec<String> = map.screens.names().map(String::from).collect();
    for (name, screen) in &mut map.screens.0 {
        for (index, way) in screen.ways.iter_mut().enumerate() {
            let line = root.key("screens").key(name).key("ways").item(index).line;
            for to in &mut way.to {
                match names.get(to) {
                    Some(name) => to.clone_from(name),
                    None => problems.unknown(Map::FILE, Some(line), "screen", to, known.iter().map(String::as_str)),
                }
            }
        }
    }
    Ok(map)
}
