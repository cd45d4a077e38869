//! A whole pack, checked and ready for use.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use tapsight_vision::identity::{Embedder, Gallery};
use tapsight_vision::{Error, Fingerprint, Frame, Hints, Image, Rect, Result, Template};

use crate::{Lesson, Manifest, Map, Mission, Problems, Routing, Skill, Workflow};

/// The guards that are always on, by the names that a mission's `allow` uses.
pub const BUILT_IN_GUARDS: [&str; 5] = ["purchase", "ad", "destructive", "developer", "unread"];

/// One picture of a pack.
#[derive(Debug, Clone, Serialize)]
#[serde(bound = "")]
pub struct Picture<T> {
    /// What it shows. Several pictures may share a name: `play.png` and `play@ja.png` are both `play`.
    pub name: String,
    /// Its file in the pack.
    pub file: String,
    /// What is kept of it.
    #[serde(skip)]
    pub content: T,
}

impl Picture<Image> {
    /// As a gallery takes it. A folder inside a gallery's holds the pictures of one thing.
    fn reference(&self) -> (&str, Frame<'_>) {
        (self.name.split('/').next().unwrap_or_default(), self.content.frame())
    }
}

/// What tapsight knows about one game. The default knows nothing, and stands for no pack.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Pack {
    /// `pack.yaml`.
    pub manifest: Manifest,
    /// `missions/`, by name.
    pub missions: BTreeMap<String, Mission>,
    /// `workflows/`, by name.
    pub workflows: BTreeMap<String, Workflow>,
    /// The Markdown files of `common/`, `screens/` and `capabilities/`, by name.
    pub skills: BTreeMap<String, Skill>,
    /// The Luau files of `scripts/`, by name.
    pub scripts: BTreeMap<String, String>,
    /// `routing.yaml`.
    pub routing: Routing,
    /// `map.yaml`.
    pub map: Map,
    /// `templates/`.
    pub templates: Vec<Picture<Template>>,
    /// The pictures of `screens/`.
    pub pictures: Vec<Picture<Fingerprint>>,
    /// `pieces/`.
    pub pieces: Vec<Picture<Image>>,
    /// `boards/`.
    pub lessons: Vec<Picture<Lesson>>,
    /// The folders of `galleries/`, by name.
    pub galleries: BTreeMap<String, Vec<Picture<Image>>>,
}

impl Pack {
    /// The skills that apply on `screen` to a mission with these capabilities, each once.
    pub fn skills_for(&self, screen: Option<&str>, capabilities: &[String]) -> Vec<&Skill> {
        let Routing { always, screens, capabilities: by_capability } = &self.routing;
        let common = || self.skills.keys().filter(|name| name.starts_with("common/")).cloned().collect();
        let mut names: Vec<String> = always.clone().unwrap_or_else(common);
        let routes = capabilities.iter().map(|name| (by_capability, "capabilities", name.as_str()));
        for (table, folder, name) in routes.chain(screen.map(|name| (screens, "screens", name))) {
            names.extend(table.get(name).cloned().unwrap_or_else(|| vec![format!("{folder}/{name}")]));
        }
        let firsts = names.iter().enumerate().filter(|(at, name)| !names[..*at].contains(name));
        firsts.filter_map(|(_, name)| self.skills.get(name)).collect()
    }

    /// The folder of `galleries/` called `name`, ready to identify with.
    pub fn gallery(&self, name: &str, embedder: Embedder) -> Result<Gallery> {
        let Some(pictures) = self.galleries.get(name) else {
            let mut problems = Problems::default();
            problems.unknown("", None, "gallery", name, self.galleries.keys().map(String::as_str));
            return Err(Error::BadInput(problems.to_string()));
        };
        let references: Vec<_> = pictures.iter().map(Picture::reference).collect();
        let mut gallery = Gallery::new(embedder);
        gallery.add(&references).map(|()| gallery)
    }

    /// The pictures of all its galleries together.
    pub fn joint_gallery(&self, embedder: Embedder) -> Result<Gallery> {
        let pictures = self.galleries.values().flatten();
        let references: Vec<_> = pictures.map(Picture::reference).collect();
        let mut gallery = Gallery::new(embedder);
        gallery.add(&references).map(|()| gallery)
    }

    /// The name of each template and of each picture of a gallery.
    pub fn icon_names(&self) -> impl Iterator<Item = &str> {
        let pictured = self.galleries.values().flatten().map(|picture| picture.reference().0);
        self.templates.iter().map(|template| template.name.as_str()).chain(pictured)
    }

    /// What a board reader should know about frames with these bounds.
    pub fn board_hints(&self, bounds: Rect) -> Hints {
        let board = &self.manifest.board;
        Hints {
            region: board.area.map(|area| area.within(bounds)),
            size: board.size.map(|[rows, cols]| (rows, cols)),
            examples: self.pieces.iter().map(|piece| (piece.name.clone(), piece.content.clone())).collect(),
            taught: self.lessons.iter().map(|lesson| lesson.content.taught.clone()).collect(),
        }
    }

    /// Whether it knows a screen by its text, or has a counter.
    pub fn reads_text(&self) -> bool {
        !self.manifest.counters.is_empty() || self.manifest.screens.iter().any(|(_, condition)| condition.reads_text())
    }
}

/// How much it holds.
impl fmt::Display for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            (self.manifest.screens.0.len(), "screen"),
            (self.templates.len(), "template"),
            (self.missions.len(), "mission"),
            (self.workflows.len(), "workflow"),
            (self.skills.len(), "skill"),
        ];
        f.write_str(
            &counts.map(|(count, what)| format!("{count} {what}{}", if count == 1 { "" } else { "s" })).join(", "),
        )
    }
}
