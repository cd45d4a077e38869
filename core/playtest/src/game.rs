//! The game under test, as the operator fixes it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tapsight::agent::PlayOptions;
use tapsight::pack::{Condition, Pack};
use tapsight::{Result, load_pack};

use crate::bad;

/// The guard of a text game's own commands, such as `save`.
pub(crate) const META: &str = "meta";

/// Which game is played, and what counts as finishing it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Game {
    /// Any device, or `pipe:COMMAND`, `terminal:COMMAND` or `jsonl:COMMAND`.
    pub device: String,
    /// The game is finished once this holds, as well as when it says so itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finish: Option<Condition>,
    /// The files and folders that make up the build, beyond those that the command names.
    pub files: Vec<PathBuf>,
    /// The guards that are lifted, and the commands of a text game that may be typed all the same.
    pub allow: Vec<String>,
    /// What the notebook holds from the start, such as the manual.
    pub notes: Vec<String>,
    /// What is known about the game. A player sees none of it but the names of icons.
    pub pack: Option<PathBuf>,
    /// A WebDriver session's capabilities.
    pub capabilities: Option<String>,
    /// What to start on the device.
    pub launch: Option<String>,
    /// Whether to read the text on a screen.
    pub read_text: bool,
    /// The device starts afresh each time, and the same moves give the same screens.
    pub replays: bool,
    /// Lines that are typed before a player arrives, such as a seed.
    pub setup: Vec<String>,
    /// What a text game prints when it waits for a line.
    pub prompt: Vec<String>,
    /// A line that holds one of these is private.
    pub hide: Vec<String>,
    /// More ways in which a text game says that it does not understand.
    pub confused: Vec<String>,
    /// More commands that a player may not type.
    pub forbid: Vec<String>,
    /// What is typed for `move`.
    #[serde(rename = "move")]
    pub go: String,
    /// What is typed for `talk` with no text.
    pub talk: String,
    /// What is typed for `talk` with a text.
    pub ask: String,
    /// The variables that the game's process gets, by name.
    pub env: Vec<String>,
    /// The folder that the process runs in. By default it is an empty one.
    pub folder: Option<PathBuf>,
    /// The seconds in which the process must answer.
    pub timeout: u32,
    /// The milliseconds of silence that end an answer with no prompt.
    pub quiet_ms: u32,
    /// Where its relative paths start.
    #[serde(skip)]
    pub base: PathBuf,
}

impl Default for Game {
    /// A turn takes milliseconds, and an interpreter's start on a busy machine seconds.
    fn default() -> Self {
        Self {
            device: String::new(),
            finish: None,
            files: Vec::new(),
            allow: Vec::new(),
            notes: Vec::new(),
            pack: None,
            capabilities: None,
            launch: None,
            read_text: true,
            replays: false,
            setup: Vec::new(),
            prompt: vec![">".into()],
            hide: Vec::new(),
            confused: Vec::new(),
            forbid: Vec::new(),
            go: "go {target}".into(),
            talk: "talk to {target}".into(),
            ask: "ask {target} about {text}".into(),
            env: Vec::new(),
            folder: None,
            timeout: 20,
            quiet_ms: 400,
            base: PathBuf::new(),
        }
    }
}

/// How a game is reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wire {
    Device,
    Pipe,
    Terminal,
    JsonLines,
}

impl Game {
    pub(crate) fn wire(&self) -> Wire {
        match self.family() {
            "pipe" => Wire::Pipe,
            "terminal" => Wire::Terminal,
            "jsonl" => Wire::JsonLines,
            _ => Wire::Device,
        }
    }

    pub(crate) fn family(&self) -> &str {
        self.device.split([':', '@', ',']).next().unwrap_or_default()
    }

    /// Whether each opening is a game of its own, and not a screen that goes on without us.
    pub(crate) fn is_private(&self) -> bool {
        self.wire() != Wire::Device || self.family() == "sample"
    }

    pub(crate) fn can_replay(&self) -> bool {
        self.is_private() || self.replays
    }

    /// Whether anything of the game itself has a fingerprint. What is on a phone or behind a URL has none.
    pub(crate) fn is_fingerprinted(&self) -> bool {
        self.is_private() || !self.files.is_empty() || self.command().is_ok_and(|words| !words.is_empty())
    }

    /// The words of the game's command, or of what a desktop launches.
    pub(crate) fn command(&self) -> Result<Vec<String>> {
        match (self.wire(), &self.launch) {
            (Wire::Device, Some(app)) if matches!(self.family(), "x11" | "desktop") => words(app, &self.base),
            (Wire::Device, _) => Ok(Vec::new()),
            _ => words(self.device.split_once(':').unwrap_or_default().1, &self.base),
        }
    }

    pub(crate) fn load_pack(&self) -> Result<Pack> {
        Ok(self.pack.as_ref().map(|path| load_pack(self.base.join(path))).transpose()?.unwrap_or_default())
    }

    /// Refuses what would silently never apply.
    pub(crate) fn check(&self) -> Result<()> {
        let (is_device, pack) = (self.wire() == Wire::Device, self.load_pack()?);
        let is_typed = matches!(self.wire(), Wire::Pipe | Wire::Terminal);
        let misplaced = [
            (
                "`launch` and `capabilities` are for devices",
                !is_device && (self.launch.is_some() || self.capabilities.is_some()),
            ),
            ("`setup` is for pipe: and terminal: games", !is_typed && !self.setup.is_empty()),
            ("`hide` cannot hide anything in a device's picture", is_device && !self.hide.is_empty()),
            ("`device` is missing: name one, or pipe:, terminal: or jsonl: and a command", self.device.is_empty()),
            ("`timeout` must be 1 second or more", self.timeout == 0),
        ];
        if let Some((cause, _)) = misplaced.iter().find(|(_, is_so)| *is_so) {
            return Err(bad(cause));
        }
        if is_device {
            PlayOptions { allow: self.allow.clone(), ..PlayOptions::default() }.check(&pack)?;
        }
        self.command()?;
        self.finish.iter().try_for_each(|finish| self.check_finish(finish, &pack))
    }

    fn check_finish(&self, condition: &Condition, pack: &Pack) -> Result<()> {
        let Condition { text, any, all, not, .. } = condition.clone();
        let by_text = Condition { text, any, all, not, ..Condition::default() };
        let mut screens = condition.screen.iter().chain(&condition.visited);
        if *condition == Condition::default() {
            return Err(bad("`finish` says nothing, and so would hold at once"));
        } else if condition.ask.is_some() || condition.script.is_some() {
            return Err(bad("`finish` takes no `ask` or `script`: only what is seen grades a play-test"));
        } else if self.wire() != Wire::Device && *condition != by_text {
            return Err(bad("a text game's `finish` takes only `text`, `any`, `all` and `not`"));
        } else if !self.read_text && !condition.text.is_empty() {
            return Err(bad("`finish` goes by text, and no text is read"));
        } else if let Some(name) = screens.find(|name| pack.manifest.screens.get(name).is_none()) {
            return Err(bad(format_args!("`finish` names the screen {name:?}, which the pack does not have")));
        }
        let mut parts = condition.any.iter().chain(&condition.all).chain(condition.not.as_deref());
        parts.try_for_each(|part| self.check_finish(part, pack))
    }
}

/// A command line's words. No shell is involved. The command runs in another folder, so a word that names a file in
/// `base` becomes its whole path.
pub(crate) fn words(command: &str, base: &Path) -> Result<Vec<String>> {
    let words = shlex::split(command).filter(|words| !words.is_empty());
    let words = words.ok_or_else(|| bad(format_args!("the command {command:?} is empty, or a quote is not closed")))?;
    let whole = |word: String| {
        let path = base.join(&word);
        let is_path = path.is_file() || path.is_dir() && word.contains('/');
        if is_path { path.components().collect::<PathBuf>().to_string_lossy().into_owned() } else { word }
    };
    Ok(words.into_iter().map(whole).collect())
}
