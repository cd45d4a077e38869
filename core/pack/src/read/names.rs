//! The names that a pack defines. A file that cannot be read still counts, so that one fault is reported once.

use std::collections::BTreeSet;

use super::Entry;
use crate::{BUILT_IN_GUARDS, Pack};

/// The names of one sort of thing.
pub struct Names {
    /// What one is called in a message.
    pub what: &'static str,
    /// `None` where the file that defines them cannot be read, so that any name may be right.
    pub all: Option<BTreeSet<String>>,
}

impl Names {
    pub fn new(what: &'static str, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { what, all: Some(names.into_iter().map(Into::into).collect()) }
    }
}

pub struct Known {
    pub templates: Names,
    pub pictures: Names,
    pub screens: Names,
    pub counters: Names,
    pub gestures: Names,
    pub guards: Names,
    pub missions: Names,
    pub scripts: Names,
    pub skills: Names,
    pub capabilities: Names,
}

impl Known {
    pub fn new<'a>(pack: &Pack, entries: impl Iterator<Item = &'a Entry<'a>> + Clone, has_manifest: bool) -> Self {
        let in_folder = |folder: &'static str, picture: bool| {
            let inside = entries.clone().filter(move |entry| entry.folder == folder && entry.is_picture() == picture);
            inside.map(|entry| entry.name)
        };
        let manifest = &pack.manifest;
        let of_manifest = |names: Names| Names { all: names.all.filter(|_| has_manifest), ..names };
        let is_a_screen = |name: &&str| manifest.screens.iter().all(|(_, condition)| !condition.names_picture(name));
        let pictured = in_folder("screens", true).filter(is_a_screen).map(String::from);
        let skills = ["common", "screens", "capabilities"]
            .into_iter()
            .flat_map(|folder| in_folder(folder, false).map(move |name| format!("{folder}/{name}")));
        let is_luau = |entry: &&Entry<'_>| matches!(entry.extension.as_str(), "luau" | "lua");
        let scripts = entries.clone().filter(|entry| entry.folder == "scripts").filter(is_luau);
        let routed = pack.routing.capabilities.names().map(String::from);
        Self {
            templates: Names::new("template", in_folder("templates", true)),
            pictures: Names::new("picture in screens/ called", in_folder("screens", true)),
            screens: of_manifest(Names::new("screen", manifest.screens.names().map(String::from).chain(pictured))),
            counters: of_manifest(Names::new("counter", manifest.counters.names().chain([crate::Sight::MOVES]))),
            gestures: of_manifest(Names::new("gesture", manifest.gestures.names())),
            guards: of_manifest(Names::new("guard", manifest.guards.names().chain(BUILT_IN_GUARDS))),
            missions: Names::new("mission", in_folder("missions", false)),
            scripts: Names::new("script", scripts.map(|entry| entry.name)),
            skills: Names::new("skill", skills),
            capabilities: Names::new("capability", in_folder("capabilities", false).map(String::from).chain(routed)),
        }
    }
}
