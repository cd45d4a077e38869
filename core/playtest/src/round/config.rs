//! The file that says what a round is: the game, who plays it, and what passes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use minijinja::{Environment, UndefinedBehavior, context};
use serde::{Deserialize, Serialize};
use tapsight::Result;
use tapsight::files::read_written;
use tapsight::pack::{Named, decode_text, read_document};

use super::verdict::Criteria;
use crate::fingerprint::{Build, digest_of};
use crate::log::VERSION;
use crate::player::Player;
use crate::{Game, Program, bad, unreadable};

const PROMPT: &str = include_str!("../../templates/prompt.txt");
const MANNERS: [(&str, &str); 3] = [
    ("thorough", "You are thorough. You read everything, look at everything, and try each thing before you move on."),
    ("hasty", "You are hasty. You skim, skip what you can, and take the most obvious way forward."),
    ("careful", "You are careful. You think before each move, avoid what looks risky, and keep notes."),
];
const QUESTIONS: [&str; 3] = [
    "What did you take the goal to be?",
    "Where were you stuck or confused, and why?",
    "What one change would have helped you most?",
];
/// Each is a game and a player, all running at once.
const MAX_PERSONAS: usize = 32;
/// Where rounds go, beside the file.
const OUT: &str = "tapsight-playtests";

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Document {
    game: Game,
    version: Option<u32>,
    player: Player,
    personas: Option<Named<Written>>,
    criteria: Criteria,
    limits: Limits,
    hints: Vec<String>,
    questions: Option<Vec<String>>,
    prompt: Option<PathBuf>,
    out: Option<PathBuf>,
}

/// A persona as it is written.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    manner: Option<String>,
    player: Option<Player>,
    device: Option<String>,
}

/// When a play is cut short.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Limits {
    pub moves: usize,
    /// These two count anew after a resume.
    pub seconds: u64,
    pub tokens: u64,
    /// The seconds that a player is given for the closing questions.
    pub closing: u64,
}

impl Default for Limits {
    /// Several times what a first level takes a model.
    fn default() -> Self {
        Self { moves: 300, seconds: 3600, tokens: 1_000_000, closing: 180 }
    }
}

/// One seat at a round.
#[derive(Debug, Clone)]
pub(crate) struct Persona {
    pub name: String,
    pub prompt: String,
    pub player: Player,
    pub game: Game,
}

/// A play-test's configuration, checked.
#[derive(Debug, Clone)]
pub struct Config {
    /// The game.
    pub game: Game,
    /// The folder of its rounds.
    pub out: PathBuf,
    pub(crate) path: PathBuf,
    pub(crate) personas: Vec<Persona>,
    pub(crate) criteria: Criteria,
    pub(crate) limits: Limits,
    pub(crate) hints: Vec<String>,
    pub(crate) questions: Vec<String>,
}

impl Config {
    /// Reads a YAML file. Its relative paths start at its folder.
    pub fn load(given: &Path) -> Result<Self> {
        let document: Document = read_document(&given.to_string_lossy(), &read(given)?, VERSION).map_err(bad)?;
        let path = std::path::absolute(given).map_err(|cause| unreadable(given, cause))?;
        Self::new(document, path).map_err(|cause| bad(format_args!("{}: {cause}", given.display())))
    }

    fn new(document: Document, path: PathBuf) -> Result<Self> {
        let Document { mut game, version, player, personas, criteria, limits, hints, questions, prompt, out } =
            document;
        if let Some(version) = version.filter(|&version| version != VERSION) {
            return Err(bad(format_args!("it has version {version}, and this release reads version {VERSION}")));
        }
        game.base = path.parent().unwrap_or(&path).into();
        game.check()?;
        let template = match prompt.map(|file| game.base.join(file)) {
            Some(file) => decode_text(&read(&file)?).map_err(|(_, cause)| unreadable(&file, cause))?,
            None => PROMPT.into(),
        };
        let questions = questions.unwrap_or_else(|| QUESTIONS.map(String::from).into());
        let usual = || MANNERS.map(|(name, _)| (name.to_owned(), Written::default())).into();
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        let seat = |(name, written): (String, Written)| {
            let known = MANNERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
            let manner = written.manner.or(known.map(|(_, manner)| (*manner).into()));
            let manner = manner.ok_or_else(|| bad(format_args!("the persona {name:?} needs a `manner`")))?;
            let values = context!(persona => name.clone(), manner => manner, hints => hints.clone(), questions => questions.clone());
            let prompt = templates.render_named_str("prompt", &template, values).map_err(bad)?;
            let own = Game { device: written.device.unwrap_or_else(|| game.device.clone()), ..game.clone() };
            Ok(Persona { name, prompt, player: written.player.unwrap_or_else(|| player.clone()), game: own })
        };
        let personas = personas.map_or_else(usual, |named| named.0).into_iter().map(seat).collect::<Result<_>>()?;
        let out = game.base.join(out.unwrap_or_else(|| Path::new(OUT).join(path.file_stem().unwrap_or_default())));
        let config = Self { game, out, path, personas, criteria, limits, hints, questions };
        config.check().map(|()| config)
    }

    fn check(&self) -> Result<()> {
        let (count, mut names) = (self.personas.len(), BTreeSet::from(["lock".to_owned()]));
        if !(1..=MAX_PERSONAS).contains(&count) {
            return Err(bad(format_args!("a round takes 1 to {MAX_PERSONAS} personas, and this has {count}")));
        } else if self.criteria.finishers.is_some_and(|finishers| !(1..=count).contains(&finishers)) {
            return Err(bad(format_args!("`finishers` must be from 1 to {count}, the number of personas")));
        } else if [self.limits.moves as u64, self.limits.seconds, self.limits.tokens].contains(&0) {
            return Err(bad("a limit of 0 would end each play at once"));
        }
        for Persona { name, game, .. } in &self.personas {
            if !is_folder_name(name) || !names.insert(name.to_lowercase()) {
                return Err(bad(format_args!(
                    "{name:?} cannot name a persona's folder: use letters, digits and hyphens"
                )));
            } else if game.device != self.game.device && (self.game.is_private() || game.is_private()) {
                return Err(bad(format_args!("{name}: a persona's own `device` is for another phone or display")));
            }
        }
        Ok(())
    }

    /// Refuses what only a round needs, and a lone gateway does not.
    pub(crate) fn check_players(&self) -> Result<()> {
        let mut screens = BTreeSet::new();
        for Persona { name, player, game, .. } in &self.personas {
            let blame = |cause: &dyn std::fmt::Display| bad(format_args!("{}: {name}: {cause}", self.path.display()));
            player.check(&game.base).map_err(|cause| blame(&cause))?;
            player.variables()?;
            // A WebDriver server gives each session a browser of its own.
            if !game.is_private() && game.family() != "webdriver" && !screens.insert(&game.device) {
                return Err(blame(&"personas play at once, so each needs a `device` of its own"));
            }
        }
        Ok(())
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.personas.iter().map(|persona| persona.name.clone()).collect()
    }

    /// What a play that began now would be played on.
    pub(crate) fn build(&self, program: &Program) -> Result<Build> {
        let mut build = Build::of(&self.game, program, Some(&self.path), None)?;
        let prompts: Vec<&String> = self.personas.iter().map(|persona| &persona.prompt).collect();
        build.fingerprints.extend([
            ("criteria".into(), digest_of(&(&self.criteria, self.names(), &self.game.finish))),
            ("prompts".into(), digest_of(&(prompts, &self.questions))),
            ("hints".into(), digest_of(&self.hints)),
        ]);
        Ok(build)
    }
}

pub(super) fn is_folder_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    read_written(path).map_err(|cause| unreadable(path, cause))
}
