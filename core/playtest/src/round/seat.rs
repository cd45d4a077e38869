//! One persona's play: its gateway, and its player in a process of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::json;
use tapsight::Result;
use tapsight::files::write_whole;
use tempfile::TempDir;

use super::config::{Config, Persona};
use crate::fingerprint::Build;
use crate::game::words;
use crate::gateway::{Gateway, Opening};
use crate::log::{Entry, Start, VERSION};
use crate::mcp::{Door, POLL};
use crate::player::{BRIEF, Brief, TICKET};
use crate::process::{self, Process, Tail};
use crate::{Program, refused, shorten};

/// The end of what the player printed, in its play's folder.
const OUTPUT: &str = "player.log";
const PROMPT: &str = "prompt.txt";
const MCP_CONFIG: &str = "mcp.json";
/// Enough of a player's last line to name why it failed.
const LAST_WORDS: usize = 400;

/// How far a player was kept from the answers. Nothing here is a sandbox: a player runs as the operator's user.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Isolation {
    /// All of the next three hold.
    pub verified: bool,
    /// The system confirms that the process works in an empty folder of its own.
    pub empty_folder: bool,
    /// The system confirms that it has no variable but those in `variables`.
    pub minimal_environment: bool,
    /// It is tapsight's own player, which has no means to do anything but call the four tools.
    pub only_the_tools: bool,
    pub variables: Vec<String>,
}

impl Isolation {
    fn of(process: &Process, room: &Path, variables: Vec<String>, only_the_tools: bool) -> Self {
        let about = PathBuf::from(format!("/proc/{}", process.id()));
        let is_there =
            fs::read_link(about.join("cwd")).is_ok_and(|folder| room.canonicalize().is_ok_and(|it| it == folder));
        let empty_folder = is_there && fs::read_dir(room).is_ok_and(|mut entries| entries.next().is_none());
        let minimal_environment = fs::read(about.join("environ")).is_ok_and(|all| {
            let all = String::from_utf8_lossy(&all);
            let names: BTreeSet<&str> = all.split('\0').filter_map(|entry| Some(entry.split_once('=')?.0)).collect();
            names == variables.iter().map(String::as_str).collect()
        });
        let verified = empty_folder && minimal_environment && only_the_tools;
        Self { verified, empty_folder, minimal_environment, only_the_tools, variables }
    }

    pub fn in_words(&self) -> String {
        let doubts = [
            (self.only_the_tools, "the client may have tools of its own"),
            (self.empty_folder, "its folder was not seen to be empty"),
            (self.minimal_environment, "its environment was not seen to be minimal"),
        ];
        let doubts: Vec<&str> = doubts.into_iter().filter_map(|(holds, doubt)| (!holds).then_some(doubt)).collect();
        if self.verified { "verified".into() } else { format!("not verified: {}", doubts.join(", and ")) }
    }
}

pub struct Seat<'a> {
    pub config: &'a Config,
    pub persona: &'a Persona,
    pub program: &'a Program,
    pub folder: PathBuf,
    pub round: String,
    pub build: &'a Build,
    pub interrupted: &'a AtomicBool,
    pub tell: &'a (dyn Fn(&str) + Sync),
}

/// A player's process, and the folders that are removed after it.
struct Seated {
    process: Process,
    output: Tail,
    variables: Vec<String>,
    room: TempDir,
    _brief: TempDir,
}

impl Seat<'_> {
    pub fn play(&self, opening: Opening) -> Result<()> {
        let Persona { name, prompt, player, game } = self.persona;
        let start = Start {
            version: VERSION,
            build: self.build.clone(),
            game: None,
            round: self.round.clone(),
            persona: name.clone(),
            player: player.name(),
            prompt: prompt.clone(),
            hinted: !self.config.hints.is_empty(),
        };
        let named = player.variables()?;
        let secrets = process::secrets(&[&named[..], &game.env].concat());
        let (mut gateway, door) = (opening.start(game, start, &secrets, true)?, Door::open()?);
        let mut seated = self.seat(&door, &named)?;
        let ended = self.attend(&mut gateway, &door, &mut seated)?;
        let Seated { process, output, .. } = seated;
        drop(process);
        let output = process::redact(output.take_last(), &secrets);
        write_whole(self.folder.join(OUTPUT), output.as_bytes())?;
        let last_words = output.trim().lines().last().map(|line| format!(": {}", shorten(line, LAST_WORDS)));
        let cut_short = gateway.closed.take().or(ended.map(|how| how + &last_words.unwrap_or_default()));
        let is_decided = self.config.criteria.breach(&gateway.history).is_some();
        gateway.write(Entry::End { cut_short: cut_short.filter(|_| !is_decided) })
    }

    /// What the player is given lies in a second folder, so that its own is empty. Neither says where the game is.
    fn seat(&self, door: &Door, named: &[String]) -> Result<Seated> {
        let Persona { name, prompt, player, game } = self.persona;
        let failed = |cause: io::Error| refused(format_args!("cannot start the player of {name}: {cause}"));
        let mut folders = tempfile::Builder::new();
        #[cfg(unix)]
        folders.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folders = folders.prefix("player-");
        let (room, brief) = (folders.tempdir().map_err(failed)?, folders.tempdir().map_err(failed)?);
        let path = |file: &str| brief.path().join(file).to_string_lossy().into_owned();
        let put = |file: &str, text: &str| fs::write(path(file), text).map_err(failed);
        let own = |words: [&str; 3]| [&self.program.command[..], &words.map(OsString::from)].concat();
        put(TICKET, &door.ticket)?;

        let mut environment: BTreeMap<String, OsString> = process::environment(named, room.path());
        let command = if let Some(line) = &player.command {
            let relay = own(["playtest", "relay", &path(TICKET)]);
            let relay: Vec<_> = relay.iter().map(|word| word.to_string_lossy()).collect();
            put(MCP_CONFIG, &json!({"mcpServers": {"game": {"command": relay[0], "args": relay[1..]}}}).to_string())?;
            put(PROMPT, prompt)?;
            let given = [("mcp_config", path(MCP_CONFIG)), ("prompt_file", path(PROMPT)), ("persona", name.clone())];
            environment
                .extend(given.iter().map(|(key, value)| (format!("TAPSIGHT_{}", key.to_uppercase()), value.into())));
            let given = [&given[..], &[("prompt", prompt.clone())]].concat();
            let fill =
                |word: String| given.iter().fold(word, |word, (key, value)| word.replace(&format!("{{{key}}}"), value));
            words(line, &game.base)?.into_iter().map(fill).map(OsString::from).collect()
        } else {
            let (questions, tokens) = (self.config.questions.clone(), self.config.limits.tokens);
            put(
                BRIEF,
                &json!(Brief { prompt: prompt.clone(), questions, player: player.clone(), tokens }).to_string(),
            )?;
            own(["playtest", "player", &path("")])
        };
        let (output, theirs) = io::pipe().map_err(failed)?;
        let mut command = process::command(&command, room.path(), &environment);
        command.stdin(Stdio::null()).stdout(theirs.try_clone().map_err(failed)?).stderr(theirs);
        let (process, variables) = (Process::start(command).map_err(failed)?, environment.into_keys().collect());
        Ok(Seated { process, output: Tail::of(output), variables, room, _brief: brief })
    }

    /// Serves the player until it ends or is out of time. Gives how it failed, if it did.
    fn attend(&self, gateway: &mut Gateway, door: &Door, seated: &mut Seated) -> Result<Option<String>> {
        let (limits, started) = (self.config.limits, Instant::now());
        let (mut has_called, mut over_since) = (false, None);
        gateway.closed = self.config.criteria.breach(&gateway.history);
        loop {
            if gateway.is_open() && gateway.history.moves.len() >= limits.moves {
                gateway.closed = Some(format!("the limit of {} moves was reached", limits.moves));
            } else if gateway.is_open() && started.elapsed().as_secs() >= limits.seconds {
                gateway.closed = Some(format!("the limit of {} seconds was reached", limits.seconds));
            }
            if self.interrupted.load(Ordering::Relaxed) {
                gateway.closed.get_or_insert_with(|| "it was interrupted".into());
                return Ok(None);
            } else if !gateway.is_open()
                && over_since.get_or_insert_with(Instant::now).elapsed().as_secs() >= limits.closing
            {
                return Ok(None);
            } else if let Ok(call) = door.calls.recv_timeout(POLL) {
                // By its first call the player is surely running, and waits for the answer.
                if !std::mem::replace(&mut has_called, true) {
                    let is_ours = self.persona.player.command.is_none();
                    let isolation =
                        Isolation::of(&seated.process, seated.room.path(), seated.variables.clone(), is_ours);
                    gateway.write(Entry::Isolation(isolation))?;
                }
                let before = gateway.history.moves.len();
                call.put_to(gateway)?;
                if let Some(made) = gateway.history.moves.get(before) {
                    (self.tell)(&format!(
                        "{} {:>3}  {}",
                        self.persona.name,
                        before + 1,
                        shorten(&made.label, LAST_WORDS)
                    ));
                    gateway.closed = self.config.criteria.breach(&gateway.history);
                }
            } else if let Some(status) = seated.process.end_within(Duration::ZERO) {
                return Ok(match status.success() {
                    true => (!has_called).then(|| "the player ended without calling a tool".into()),
                    false => Some(format!("the player failed with {status}")),
                });
            }
        }
    }
}
