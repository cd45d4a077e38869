//! A script's file, as people write it.

use std::collections::BTreeSet;
use std::convert::Infallible;

use serde::{Deserialize, Serialize};
use tapsight_pack::{Condition, Named};
use tapsight_vision::{Point, Rect};

use super::check::Comparison;

/// The version of scripts, and of the notes beside their pictures.
pub const VERSION: u32 = 1;
/// A day. More is a slip, such as milliseconds.
const LONGEST_WAIT: f32 = 86_400.0;
/// Longer than anyone holds a key.
const LONGEST_HOLD_MS: u32 = 600_000;

/// Steps to repeat, and pop-ups to dismiss on the way.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Document {
    pub version: u32,
    pub name: String,
    /// The folder of its screens and patches, from its own.
    pub pictures: String,
    /// A pack, from the same place.
    pub pack: Option<String>,
    /// The seconds that a step waits.
    pub wait: Option<f32>,
    pub steps: Vec<Step>,
    pub popups: Vec<Step>,
}

/// Waits for its screen, reads and checks, and then does at most one thing.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    pub name: String,
    pub screen: Option<String>,
    pub wait: Option<f32>,
    /// The guards that its author lifts for it.
    pub allow: Vec<String>,
    /// The guards that objected to its recording. They stand where a replay cannot read what they went by.
    pub guarded: Vec<String>,
    pub read: Named<Reading>,
    pub check: Vec<String>,
    pub tap: Option<Target>,
    pub long_press: Option<Target>,
    pub drag: Option<Target>,
    pub swipe: Option<Target>,
    pub key: Option<String>,
    pub hold_ms: u32,
    #[serde(rename = "type")]
    pub typed: Option<String>,
    pub back: bool,
    pub play: Option<Play>,
    pub tap_through: Option<Target>,
    /// What ends a segment. With neither this nor `moves`, the next step's screen does.
    pub until: Option<Condition>,
    pub moves: Option<u32>,
    /// The game may close after it, if it is the last.
    pub quits: bool,
}

/// What a segment can play.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Play {
    Board,
}

/// What is pressed. Places are in the pixels of the step's screen.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Target {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// Its name in the game or the pack, or what its icon shows.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<[u32; 2]>,
    /// Where the patch was cut.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub rect: Option<[u32; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    /// Which it is, in reading order, of how many that look the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub twin: Option<[u32; 2]>,
}

/// Where a value is.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reading {
    /// The name of the game's value or element, or of the pack's counter. By default it is the reading's own.
    pub from: Option<String>,
    #[serde(rename = "box")]
    pub rect: Option<[u32; 4]>,
    /// The words that stand before it or above it.
    pub label: Option<String>,
    #[serde(rename = "as")]
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Number,
    Text,
}

/// What analysis found on a screen. It lies beside the screen's picture, as JSON.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    pub version: u32,
    pub dialog: bool,
    /// Its lines of text, less those with digits.
    pub words: Vec<String>,
    /// What stays when its art and its counters change.
    pub landmarks: Vec<Rect>,
    /// All its likely buttons.
    pub marks: Vec<Rect>,
    pub fingerprint: Option<tapsight_vision::Fingerprint>,
}

/// Something that is wrong with a script: the keys and indices that lead to it, and its cause.
pub type Flaw = (Vec<String>, String);

pub fn point([x, y]: [u32; 2]) -> Point {
    Point::new(x as f32 + 0.5, y as f32 + 0.5)
}

pub fn rect(sides: [u32; 4]) -> Rect {
    sides.map(|side| side as usize).into()
}

/// `text` with each `${NAME}` replaced. `$$` is a dollar sign.
pub fn fill<E>(text: &str, mut value_of: impl FnMut(&str) -> Result<String, E>) -> Result<String, E> {
    let (mut filled, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('$') {
        filled += before;
        rest = match after.strip_prefix('{').and_then(|after| after.split_once('}')) {
            Some((name, after)) => {
                filled += &value_of(name.trim())?;
                after
            }
            None => {
                filled.push('$');
                after.strip_prefix('$').unwrap_or(after)
            }
        };
    }
    Ok(filled + rest)
}

/// A condition and all that lie inside it.
pub fn parts(condition: &Condition) -> Vec<&Condition> {
    let inner = condition.any.iter().chain(&condition.all).chain(condition.not.as_deref());
    std::iter::once(condition).chain(inner.flat_map(parts)).collect()
}

impl Step {
    /// Its target, and the key that holds it.
    pub fn target(&self) -> Option<(&'static str, &Target)> {
        self.targets().into_iter().find_map(|(key, target)| Some((key, target?)))
    }

    fn targets(&self) -> [(&'static str, Option<&Target>); 5] {
        [
            ("tap", self.tap.as_ref()),
            ("long_press", self.long_press.as_ref()),
            ("drag", self.drag.as_ref()),
            ("swipe", self.swipe.as_ref()),
            ("tap_through", self.tap_through.as_ref()),
        ]
    }

    /// The keys that say what it does.
    pub fn deeds(&self) -> Vec<&'static str> {
        let others = [
            ("key", self.key.is_some()),
            ("type", self.typed.is_some()),
            ("back", self.back),
            ("play", self.play.is_some()),
        ];
        let targets = self.targets().map(|(key, target)| (key, target.is_some()));
        targets.into_iter().chain(others).filter_map(|(key, given)| given.then_some(key)).collect()
    }

    /// The names of the variables that it types.
    pub fn variables(&self) -> Vec<String> {
        let mut names = Vec::new();
        let note = |name: &str| {
            names.push(name.into());
            Ok::<_, Infallible>(String::new())
        };
        let Ok(_) = fill(self.typed.as_deref().unwrap_or_default(), note);
        names
    }

    pub fn is_segment(&self) -> bool {
        self.play.is_some() || self.tap_through.is_some()
    }

    pub fn reads(&self) -> bool {
        !self.read.is_empty() || !self.check.is_empty()
    }

    /// Each flaw, with the key that has it.
    fn flaws(&self, next: Option<&Self>) -> Vec<(&'static str, String)> {
        let (deeds, (key, target)) = (self.deeds(), self.target().unzip());
        let (key, unseen) = (key.unwrap_or("name"), self.screen.is_none());
        let has = |test: fn(&Target) -> bool| target.is_some_and(test);
        let slides = self.drag.is_some() || self.swipe.is_some();
        let is_endless = self.until.is_none() && self.moves.is_none() && next.is_none_or(|next| next.screen.is_none());
        let is_vague = |part: &&Condition| {
            **part == Condition::default() || part.ask.is_some() || part.script.is_some() || !part.visited.is_empty()
        };
        let rules = [
            (
                deeds.len() > 1,
                deeds.last().copied().unwrap_or(key),
                "a step does one thing: give this one a step of its own",
            ),
            (deeds.is_empty() && unseen && !self.reads(), key, "the step does nothing, and waits for no `screen`"),
            (!is_wait(self.wait), "wait", "`wait` takes 0 to 86,400 seconds"),
            (self.hold_ms > 0 && self.key.is_none(), "hold_ms", "`hold_ms` goes with `key`"),
            (self.hold_ms > LONGEST_HOLD_MS, "hold_ms", "`hold_ms` is over the limit of 600,000"),
            (self.typed.is_some() && unseen, "type", "`type` needs a `screen`, or the text could go anywhere"),
            (has(|it| it.at.is_some() || it.patch.is_some()) && unseen, key, "a place or a patch needs a `screen`"),
            (has(|it| it.patch.is_some() && it.rect.is_none()), key, "`patch` needs the `box` that it was cut from"),
            (
                has(|it| it.at.is_none() && it.patch.is_none() && !it.is_worded()),
                key,
                "give `text`, `name`, `patch` or `at`",
            ),
            (
                has(|it| it.twin.is_some_and(|[nth, of]| nth == 0 || nth > of)),
                key,
                "`twin: [2, 5]` is the second of five",
            ),
            (slides && !has(|it| it.at.is_some() && it.to.is_some()), key, "a drag or a swipe needs `at` and `to`"),
            (!slides && has(|it| it.to.is_some()), key, "`to` goes with `drag` or `swipe`"),
            (self.until.is_some() && !self.is_segment(), "until", "`until` goes with `play` or `tap_through`"),
            (self.moves.is_some() && self.play.is_none(), "moves", "`moves` goes with `play`"),
            (self.is_segment() && is_endless, "name", "a segment needs `until`, or a next step with a `screen`"),
            (
                self.until.iter().flat_map(parts).any(|part| is_vague(&part)),
                "until",
                "`until` takes `screen`, `text`, `board`, `counter` or `template`",
            ),
            (
                unseen && self.read.iter().any(|(_, reading)| reading.rect.is_some()),
                "read",
                "a `box` needs the `screen` that it is on",
            ),
        ];
        rules.into_iter().filter(|rule| rule.0).map(|(_, key, cause)| (key, cause.into())).collect()
    }
}

impl Target {
    /// Whether it can be known by words.
    pub fn is_worded(&self) -> bool {
        !self.text.is_empty() || !self.name.is_empty()
    }
}

fn is_wait(seconds: Option<f32>) -> bool {
    seconds.is_none_or(|seconds| (0.0..=LONGEST_WAIT).contains(&seconds))
}

impl Document {
    /// Each step and pop-up, with the keys that lead to it.
    pub fn all(&self) -> impl Iterator<Item = ([String; 2], &Step)> {
        [("steps", &self.steps), ("popups", &self.popups)].into_iter().flat_map(|(list, steps)| {
            steps.iter().enumerate().map(move |(index, step)| ([list.into(), index.to_string()], step))
        })
    }

    /// All that is wrong with it, short of its pictures.
    pub fn flaws(&self) -> Vec<Flaw> {
        let top = [
            (self.version == 0, "version", "it has no `version: 1`"),
            (self.steps.is_empty(), "steps", "it has no steps"),
            (!is_wait(self.wait), "wait", "`wait` takes 0 to 86,400 seconds"),
        ];
        let mut flaws: Vec<Flaw> =
            top.into_iter().filter(|rule| rule.0).map(|(_, key, cause)| (vec![key.into()], cause.into())).collect();
        let mut names = BTreeSet::new();
        for (index, (path, step)) in self.all().enumerate() {
            let mut own = step.flaws(self.steps.get(index + 1));
            let is_plain = step.screen.is_some() && step.deeds().len() == 1 && !step.is_segment() && !step.reads();
            if index >= self.steps.len() && !is_plain {
                own.push(("name", "a pop-up takes a `screen` and one input".into()));
            }
            let twice: Vec<&str> = step.read.names().filter(|name| !names.insert((*name, 1))).collect();
            names.extend(twice.into_iter().map(|name| (name, 2)));
            for check in &step.check {
                let checked =
                    Comparison::parse(check).and_then(|it| it.needs(|name, times| names.contains(&(name, times))));
                own.extend(checked.err().map(|cause| ("check", format!("{check:?}: {cause}"))));
            }
            flaws.extend(own.into_iter().map(|(key, cause)| ([&path[..], &[key.into()]].concat(), cause)));
        }
        flaws
    }
}
