//! What a map holds and what it lacks, for a person or a program.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tapsight_pack::{Map, Pack, Way};

/// What a map holds, and what was left untried.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// The names of its screens.
    pub screens: Vec<String>,
    /// Those of them that this run found.
    pub new: Vec<String>,
    /// Each way that leads to another screen.
    pub transitions: Vec<Transition>,
    /// Each way that was not taken, or not to its end.
    pub untried: Vec<Untried>,
    /// The screens that the pack names and the map lacks.
    pub unreached: Vec<String>,
    /// The map's file, if it was written.
    pub file: Option<PathBuf>,
    /// The picture of the graph.
    pub picture: Option<PathBuf>,
    /// Where the map's file was kept, if it was edited during the run.
    pub set_aside: Option<PathBuf>,
}

/// A way from one screen to another.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transition {
    /// Where it starts.
    pub screen: String,
    /// What is done.
    pub way: String,
    /// Where it has led.
    pub to: String,
}

/// Something that could be done, and was not.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Untried {
    /// Where it is.
    pub screen: String,
    /// What would be done.
    pub way: String,
    /// The guard that forbids it, if that is why.
    pub guard: Option<String>,
    /// Why it was left.
    pub why: String,
}

pub fn is_untried(way: &Way) -> bool {
    way.to.is_empty() || !way.untried.is_empty()
}

impl Outline {
    pub(super) fn new(pack: &Pack, map: &Map, files: Option<(PathBuf, PathBuf)>) -> Self {
        let transitions = map.ways().flat_map(|(from, _, way)| {
            let ends = map.ends(way).filter(move |&to| to != from);
            ends.map(move |to| Transition {
                screen: map.name(from).into(),
                way: way.to_string(),
                to: map.name(to).into(),
            })
        });
        let untried = map.ways().filter(|(.., way)| is_untried(way)).map(|(screen, _, way)| Untried {
            screen: map.name(screen).into(),
            way: way.to_string(),
            guard: Some(way.guard.clone()).filter(|guard| !guard.is_empty()),
            why: if way.skip && way.untried.is_empty() {
                "the map says to skip it".into()
            } else {
                way.untried.clone()
            },
        });
        let is_unreached = |name: &&str| map.screens.iter().all(|(_, screen)| screen.pack != *name);
        let (file, picture) = files.unzip();
        Self {
            screens: map.screens.names().map(String::from).collect(),
            new: map.screens.names().skip(pack.map.screens.0.len()).map(String::from).collect(),
            transitions: transitions.collect(),
            untried: untried.collect(),
            unreached: pack.manifest.screens.names().filter(is_unreached).map(String::from).collect(),
            file,
            picture,
            set_aside: None,
        }
    }
}

/// What was left for one reason on one screen shares a line.
impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (screens, new, transitions) = (self.screens.len(), self.new.len(), self.transitions.len());
        write!(f, "{screens} screens ({new} new) and {transitions} transitions: {}", self.screens.join(", "))?;
        let mut lines: Vec<(&str, String, Vec<&str>)> = Vec::new();
        for Untried { screen, way, guard, why } in &self.untried {
            let why = guard.as_ref().map_or_else(|| why.clone(), |guard| format!("the guard {guard}"));
            match lines.iter_mut().find(|line| line.0 == screen && line.1 == why) {
                Some(line) => line.2.push(way),
                None => lines.push((screen, why, vec![way])),
            }
        }
        if !lines.is_empty() {
            write!(f, "\nLeft untried:")?;
        }
        lines.iter().try_for_each(|(screen, why, ways)| write!(f, "\n  {screen}: {} ({why})", ways.join(", ")))?;
        if !self.unreached.is_empty() {
            write!(f, "\nIn the pack, and not reached: {}", self.unreached.join(", "))?;
        }
        if let Some((file, picture)) = self.file.as_ref().zip(self.picture.as_ref()) {
            write!(f, "\nThe map is {}, and its picture {}.", file.display(), picture.display())?;
        }
        self.set_aside.iter().try_for_each(|kept| write!(f, "\nIt was edited meanwhile: that is {}.", kept.display()))
    }
}
