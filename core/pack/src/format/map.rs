//! `map.yaml`: the game's screens, and the ways from one to another.

use serde::{Deserialize, Serialize};

use super::Named;

/// The game's screens, and the ways from one to another. Exploring writes it, and a person may edit it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    /// The version of the format.
    pub version: u32,
    /// By name, in the order in which they were found.
    #[serde(default)]
    pub screens: Named<MapScreen>,
}

/// One screen, and how it is known again.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MapScreen {
    /// Its name when the file was written, so that the ways to it hold where only its key has been changed.
    #[serde(skip_serializing)]
    pub id: String,
    /// What a person says of it, for a model that picks among screens.
    pub about: String,
    /// What sort of screen it is.
    pub kind: ScreenKind,
    /// What `pack.yaml` calls it. That comes before all else that it is known by.
    pub pack: String,
    /// Its heading.
    pub heading: String,
    /// The words that it always shows.
    pub words: String,
    /// Its contents differ from visit to visit, as a list's or a detail page's do.
    pub varies: bool,
    /// It scrolls.
    pub scrolls: bool,
    /// Its colours in a grid of 4 by 4, as three hexadecimal digits each.
    pub look: String,
    /// The number of its picture in `map/`, or 0.
    pub picture: u32,
    /// What can be done on it.
    pub ways: Vec<Way>,
}

/// What sort of screen one is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScreenKind {
    /// It fills the frame.
    #[default]
    Page,
    /// It stands over another. What is behind it is no part of it.
    Dialog,
    /// A board in play.
    Board,
    /// A board that takes only the swap that it points at.
    Tutorial,
}

/// One thing that can be done on a screen, and where it has led.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Way {
    /// What is done.
    pub by: Means,
    /// The caption of what is tapped.
    pub text: String,
    /// The name of its template, element or gesture.
    pub name: String,
    /// `close` or `back`, for such an icon.
    pub sign: String,
    /// The screens that it has led to. Its own stands for no change of screen, and none for not yet tried.
    pub to: Vec<String>,
    /// The guard that forbids it.
    pub guard: String,
    /// Why it has not been tried.
    pub untried: String,
    /// A person says that it must never be taken.
    pub skip: bool,
    /// Left, top, width and height, in percent of the frame.
    #[serde(rename = "box")]
    pub place: Option<[u32; 4]>,
    /// An icon's colours, as a screen's are given.
    pub look: String,
}

/// How a way is taken.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Means {
    /// Tap a button, an icon or a line of text.
    #[default]
    Tap,
    /// Tap an open level, whichever that is by now.
    Level,
    /// Make a gesture of the pack.
    Gesture,
    /// Scroll down.
    Scroll,
    /// Play the board until another screen comes.
    Play,
    /// Android's back button, or Escape.
    Back,
    /// Let it go on by itself.
    Wait,
}

impl Map {
    /// Its file in a pack.
    pub const FILE: &str = "map.yaml";
    /// The version of the format that this release writes.
    pub const VERSION: u32 = 1;

    /// Where the screen with this name is in the list.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.screens.names().position(|other| other == name)
    }

    /// The name of the screen at this place in the list.
    pub fn name(&self, screen: usize) -> &str {
        &self.screens.0[screen].0
    }

    /// The screens to which `way` has led.
    pub fn ends<'a>(&'a self, way: &'a Way) -> impl Iterator<Item = usize> + Clone + 'a {
        way.to.iter().filter_map(|name| self.position(name))
    }

    /// Every way, with its screen and its place in that screen's list.
    pub fn ways(&self) -> impl Iterator<Item = (usize, usize, &Way)> + Clone {
        let screens = self.screens.0.iter().enumerate();
        screens.flat_map(|(from, (_, screen))| screen.ways.iter().enumerate().map(move |(at, way)| (from, at, way)))
    }
}

impl std::ops::Index<usize> for Map {
    type Output = MapScreen;

    fn index(&self, screen: usize) -> &MapScreen {
        &self.screens.0[screen].1
    }
}

impl std::ops::IndexMut<usize> for Map {
    fn index_mut(&mut self, screen: usize) -> &mut MapScreen {
        &mut self.screens.0[screen].1
    }
}

/// What is done, in a few words. Text from the screen is in quotes.
impl std::fmt::Display for Way {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.by {
            Means::Tap if !self.sign.is_empty() => write!(f, "tap the {} icon", self.sign),
            Means::Tap if !self.text.is_empty() => write!(f, "tap {:?}", self.text),
            Means::Tap if !self.name.is_empty() => write!(f, "tap {:?}", self.name),
            Means::Tap => {
                let [x, y, width, height] = self.place.unwrap_or_default().map(u64::from);
                write!(f, "tap the icon at {}%, {}%", x + width / 2, y + height / 2)
            }
            Means::Level => f.write_str("open a level"),
            Means::Gesture => write!(f, "make the gesture {:?}", self.name),
            Means::Scroll => f.write_str("scroll down"),
            Means::Play => f.write_str("play the board"),
            Means::Back => f.write_str("go back"),
            Means::Wait => f.write_str("wait"),
        }
    }
}
