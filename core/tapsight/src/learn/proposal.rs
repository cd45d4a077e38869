//! Lessons as lines for a pack's files. A proposal only ever adds to the end of one, so nothing of a person's is lost.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;
use tapsight_pack::{Pack, decode_text};

use super::digest::hash;
use super::lessons::{Kind, Lesson};
use super::{VERSION, unreadable};
use crate::error::bad_input;
use crate::files::write_whole;
use crate::{Error, Result, load_pack};

/// The lines of a file that a diff shows before the new ones.
const CONTEXT: usize = 3;
/// Short enough to type.
const ID_DIGITS: usize = 8;

/// A change to one file of a pack, which is not made until it is accepted.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Proposal {
    /// The version of the format.
    pub version: u32,
    /// What it is accepted by. It differs for any other file, text or change.
    pub id: String,
    /// The file, within the pack.
    pub file: String,
    /// A hash of the file as it was, or `None` where there was none.
    pub base: Option<String>,
    /// The lines to add.
    pub lines: Vec<String>,
    /// The same as a unified diff.
    pub diff: String,
    /// Why.
    pub lessons: Vec<Lesson>,
}

impl Lesson {
    /// What any wording of it must hold. A line of a skill that holds it all has taught it already.
    pub(super) fn essentials(&self, pack: &Pack) -> Vec<String> {
        let mission = self.mission.as_ref().and_then(|name| pack.missions.get(name));
        let goal = mission.map(|mission| mission.goal.split_whitespace().collect::<Vec<_>>().join(" "));
        let is_warning = matches!(self.kind, Kind::Detour | Kind::Failure | Kind::Loop);
        let action = if is_warning { format!("not {}", self.action) } else { self.action.clone() };
        let goal = goal.map(|goal| goal.trim_end_matches('.').to_owned());
        goal.into_iter().chain([action]).collect()
    }

    /// Whether `line` says the same, and not the opposite.
    pub(super) fn is_said_by(&self, line: &str, pack: &Pack) -> bool {
        let (line, forbids) = (line.to_lowercase(), format!("not {}", self.action).to_lowercase());
        let essentials: Vec<String> = self.essentials(pack).iter().map(|words| words.to_lowercase()).collect();
        essentials.iter().all(|words| line.contains(words)) && line.contains(&forbids) == essentials.contains(&forbids)
    }

    /// Whether the pack has the screen, and has yet to learn this.
    pub(super) fn is_news(&self, pack: &Pack) -> bool {
        let skills = pack.skills_for(Some(&self.screen), &[]);
        pack.manifest.screens.names().any(|screen| screen == self.screen)
            && !skills.iter().flat_map(|skill| skill.body.lines()).any(|line| self.is_said_by(line, pack))
    }
}

/// One proposal for each skill that gains lines.
pub fn for_skills(lessons: Vec<Lesson>, pack: &Pack, folder: &Path) -> Result<Vec<Proposal>> {
    let mut by_skill = BTreeMap::<String, (Vec<String>, Vec<Lesson>)>::new();
    for lesson in lessons {
        let own = format!("screens/{}", lesson.screen);
        let routed = pack.routing.screens.get(&lesson.screen).map_or(Some(&own), |skills| skills.last());
        let Some(skill) = routed.cloned() else { continue };
        let line = if skill == own { lesson.text.clone() } else { format!("On {}: {}", lesson.screen, lesson.text) };
        let (lines, lessons) = by_skill.entry(skill).or_default();
        lines.push(line);
        lessons.push(lesson);
    }
    let proposal = |(skill, (lines, lessons))| Proposal::new(folder, format!("{skill}.md"), lines, lessons);
    by_skill.into_iter().map(proposal).collect()
}

/// Only a model reads skills. A mission's `prefer` steers every chooser, the built-in one too, and spares the question.
pub fn for_missions(lessons: &[Lesson], pack: &Pack, folder: &Path) -> Result<Vec<Proposal>> {
    let mut proposals = Vec::new();
    for (name, mission) in &pack.missions {
        // A preference holds to the end, so a mission that must come back would never get on.
        if !mission.prefer.is_empty() || mission.success.as_ref().is_some_and(|success| !success.visited.is_empty()) {
            continue;
        }
        let own = || lessons.iter().filter(|lesson| lesson.mission.as_ref() == Some(name));
        // It also holds on every screen.
        let misleads = |route: &Lesson| own().any(|other| other.kind == Kind::Detour && other.action == route.action);
        let routes = own().filter(|lesson| lesson.kind == Kind::Route && !misleads(lesson));
        let (mut names, reasons): (Vec<String>, Vec<Lesson>) =
            routes.filter_map(|route| Some((tapped(&route.action)?, route.clone()))).unzip();
        names.dedup();
        let file =
            ["yaml", "yml"].map(|end| format!("missions/{name}.{end}")).into_iter().find(|it| folder.join(it).exists());
        if let Some(file) = file.filter(|_| !names.is_empty()) {
            proposals.push(Proposal::new(folder, file, vec![format!("prefer: {}", json!(names))], reasons)?);
        }
    }
    Ok(proposals)
}

/// The name in `tap "Shop" ("cart")`, or else the whole caption in `tap "Shop"`.
fn tapped(label: &str) -> Option<String> {
    let rest = label.strip_prefix("tap ")?;
    let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
    let caption = strings.next()?.ok()?;
    let name = serde_json::from_str(rest[strings.byte_offset()..].trim().trim_matches(['(', ')'])).ok();
    Some(name.unwrap_or(caption)).filter(|name: &String| !name.ends_with('…'))
}

impl Proposal {
    pub(super) fn new(folder: &Path, file: String, lines: Vec<String>, lessons: Vec<Lesson>) -> Result<Self> {
        let old = read(&inside(folder, &file)?)?;
        let text = old.as_deref().and_then(|bytes| decode_text(bytes).ok()).unwrap_or_default();
        let kept: Vec<&str> = text.lines().collect();
        let skipped = kept.len().saturating_sub(CONTEXT);
        let (shown, from) =
            (kept.len() - skipped, if old.is_some() { format!("a/{file}") } else { "/dev/null".into() });
        let ranges = format!("-{},{shown} +{},{}", skipped + shown.min(1), skipped + 1, shown + lines.len());
        let mut diff = format!("--- {from}\n+++ b/{file}\n@@ {ranges} @@\n");
        diff.extend(kept[skipped..].iter().map(|line| format!(" {line}\n")));
        diff.extend(lines.iter().map(|line| format!("+{line}\n")));
        let base = old.as_deref().map(hash);
        let id = hash(format!("{base:?}{diff}").as_bytes())[..ID_DIGITS].into();
        Ok(Self { version: VERSION, id, file, base, lines, diff, lessons })
    }

    /// Adds the lines, in the file's own encoding and line ends. A change that breaks the pack is taken back.
    pub(super) fn apply(&self, folder: &Path) -> Result<()> {
        let path = inside(folder, &self.file)?;
        let old = read(&path)?;
        if old.as_deref().map(hash) != self.base {
            let (id, path) = (&self.id, path.display());
            return Err(bad_input(format!("{path} has changed since {id} was proposed: run `learn` again")));
        }
        let bytes = old.as_deref().unwrap_or_default();
        let encode = |text: &str| -> Vec<u8> {
            match bytes {
                [0xFF, 0xFE, ..] => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                [0xFE, 0xFF, ..] => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                _ => text.into(),
            }
        };
        let crlf = encode("\r\n");
        let end = if bytes.windows(crlf.len()).any(|window| window == crlf) { "\r\n" } else { "\n" };
        let gap = if bytes.is_empty() || bytes.ends_with(&encode("\n")) { "" } else { end };
        write_whole(&path, &[bytes, &encode(&format!("{gap}{}{end}", self.lines.join(end)))].concat())?;
        load_pack(folder).map(drop).or_else(|error| {
            match &old {
                Some(old) => write_whole(&path, old)?,
                None => fs::remove_file(&path).map_err(|cause| Error::write(&path, cause))?,
            }
            Err(bad_input(format!("nothing was changed, since with {} added: {error}", self.id)))
        })
    }
}

/// A skill's file is named for its screen, and a screen may have any name.
fn inside(folder: &Path, file: &str) -> Result<PathBuf> {
    if !Path::new(file).components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(bad_input(format!("a proposal names a file outside the pack: {file:?}")));
    }
    Ok(folder.join(file))
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        bytes => bytes.map(Some).map_err(|cause| unreadable(path, cause)),
    }
}
