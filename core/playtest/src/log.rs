//! The operator's log of one play: a chain of JSON lines, each with the hash of the one before.
//!
//! A chain cannot show that its own end is missing or changed. So a second file, written after each line, holds the
//! count of lines and the hash of the last.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tapsight::Result;
use tapsight::files::{read_within, write_whole};

use crate::fingerprint::{Build, digest};
use crate::process::redact;
use crate::round::Isolation;
use crate::view::{Detail, Move, Shown};
use crate::{Game, refused, unwritable};

/// The version of the log and of a round's files.
pub const VERSION: u32 = 1;
pub const LOG: &str = "log.jsonl";
pub const HEAD: &str = "head.json";
const LOCK: &str = "lock";
/// Several times the longest line that the limits on a game's output allow.
const MAX_LINE: u64 = 32 << 20;
/// For any file of a round but its logs. A summary holds what its players reported.
pub const MAX_MIB: u64 = 256;
/// A client that restarts its server does not always wait for the old one to end.
const LOCK_WAIT: Duration = Duration::from_secs(2);
const LOCK_POLL: Duration = Duration::from_millis(20);

/// The first line.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Start {
    pub version: u32,
    pub build: Build,
    /// The game and the folder that its paths start in, where it can be replayed with no configuration.
    pub game: Option<(Game, PathBuf)>,
    /// In a round: its id, who plays, as what, and the prompt that they are given.
    pub round: String,
    pub persona: String,
    pub player: String,
    pub prompt: String,
    pub hinted: bool,
}

/// An `action` call, as it is compared with a repeat.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub revision: u64,
    #[serde(flatten)]
    pub made: Move,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Entry {
    Start(Box<Start>),
    /// What the game shows with no move: at its start, or after a restart.
    View {
        reply: Shown,
        detail: Detail,
    },
    /// A move is about to be made. This is on the disk before the game hears of it.
    Input {
        id: String,
        request: Request,
        reason: String,
    },
    /// What came of it.
    Reply {
        reply: Shown,
        detail: Detail,
    },
    /// A move was not made, or is not known to have been.
    Refusal {
        id: String,
        request: Request,
        reply: Value,
        why: String,
    },
    /// Any other call.
    Call {
        tool: String,
        input: Value,
        reply: Value,
    },
    /// A gateway has taken the play up again. `torn` is how many bytes of an unfinished line it dropped.
    Resume {
        torn: u64,
        /// In a round, who plays from here on.
        #[serde(default)]
        player: String,
    },
    Isolation(Isolation),
    /// The player has gone: of its own will, or cut short for a reason.
    End {
        cut_short: Option<String>,
    },
}

#[derive(Serialize, Deserialize)]
struct Line<E> {
    /// Milliseconds since 1970.
    time: u64,
    prev: String,
    #[serde(flatten)]
    entry: E,
}

/// Where a log ends.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    pub lines: usize,
    pub hash: String,
}

/// A log whose chain holds.
#[derive(Debug, Clone, Default)]
pub struct Chain {
    pub head: Head,
    bytes: u64,
    /// The bytes of a line that a kill left unfinished.
    pub torn: u64,
}

impl Chain {
    /// Gives each entry in a play's folder to `take`, or says how the log is damaged. No log is an empty one.
    pub fn read(folder: &Path, mut take: impl FnMut(Entry)) -> Result<Self, String> {
        let path = folder.join(LOG);
        let damaged = |cause: String| format!("{} is damaged: {cause}", path.display());
        let vouched: Head = match read_within(folder.join(HEAD), MAX_MIB) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Head::default(),
            read => (read.map_err(|cause| cause.to_string()))
                .and_then(|bytes| serde_json::from_slice(&bytes).map_err(|cause| cause.to_string()))
                .map_err(|cause| damaged(format!("{HEAD} cannot be read: {cause}")))?,
        };
        let mut chain = Self::default();
        let mut file = match File::open(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound && vouched.lines == 0 => return Ok(chain),
            opened => BufReader::new(opened.map_err(|cause| damaged(cause.to_string()))?),
        };
        loop {
            let (mut line, number) = (Vec::new(), chain.head.lines + 1);
            let length = file.by_ref().take(MAX_LINE).read_until(b'\n', &mut line);
            let length = length.map_err(|cause| damaged(cause.to_string()))? as u64;
            let text = match line.strip_suffix(b"\n") {
                _ if length == MAX_LINE => return Err(damaged(format!("line {number} is over the limit of 32 MiB"))),
                None if number <= vouched.lines => {
                    return Err(damaged(format!("it is cut off at line {number} of {}", vouched.lines)));
                }
                None => return Ok(Self { torn: length, ..chain }),
                // A kill can come between a line and its head, but not between two lines and theirs.
                Some(_) if number > vouched.lines + 1 => {
                    return Err(damaged(format!("it goes on past the {} lines that {HEAD} counts", vouched.lines)));
                }
                Some(text) => text,
            };
            let entry = chain.follow(text).map_err(damaged)?;
            if number == vouched.lines && chain.head != vouched {
                return Err(damaged(format!("line {number} was changed")));
            }
            take(entry);
        }
    }

    fn follow(&mut self, text: &[u8]) -> Result<Entry, String> {
        let number = self.head.lines + 1;
        let no_entry = |cause| format!("line {number} is no entry: {cause}");
        let line: Line<Value> = serde_json::from_slice(text).map_err(no_entry)?;
        if let Some(version) =
            line.entry["version"].as_u64().filter(|&version| number == 1 && version != u64::from(VERSION))
        {
            return Err(format!("it has version {version}, and this release reads version {VERSION}"));
        } else if line.prev != self.head.hash {
            return Err(format!("line {number} does not follow on: a line up to there was changed, dropped or added"));
        }
        self.add(text);
        serde_json::from_value(line.entry).map_err(no_entry)
    }

    fn add(&mut self, text: &[u8]) {
        self.head = Head { lines: self.head.lines + 1, hash: digest(text) };
        self.bytes += text.len() as u64 + 1;
    }
}

/// A log that is being written.
pub struct Log {
    folder: PathBuf,
    file: File,
    chain: Chain,
    secrets: Vec<String>,
}

impl Log {
    /// Goes on after the last whole line of `chain`. `secrets` are blanked out of every line.
    pub fn open(folder: &Path, chain: Chain, secrets: &[String]) -> Result<Self> {
        let path = folder.join(LOG);
        let file = OpenOptions::new().create(true).write(true).truncate(false).open(&path);
        let file =
            file.and_then(|file| file.set_len(chain.bytes)).and_then(|()| OpenOptions::new().append(true).open(&path));
        let spelt = |secret: &String| Value::from(secret.as_str()).to_string().trim_matches('"').to_owned();
        let file = file.map_err(|cause| unwritable(&path, cause))?;
        let log = Self { folder: folder.into(), file, chain, secrets: secrets.iter().map(spelt).collect() };
        // The head may be a line behind, and must never be two.
        log.vouch().map(|()| log)
    }

    /// Returns once the line is on the disk.
    pub fn write(&mut self, entry: &Entry) -> Result<()> {
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let line = serde_json::to_string(&Line { time, prev: self.chain.head.hash.clone(), entry });
        let text = redact(line.map_err(|cause| unwritable(&self.folder.join(LOG), cause))?, &self.secrets);
        let written = self.file.write_all(format!("{text}\n").as_bytes()).and_then(|()| self.file.sync_data());
        written.map_err(|cause| unwritable(&self.folder.join(LOG), cause))?;
        self.chain.add(text.as_bytes());
        self.vouch()
    }

    /// A player's words without its keys, before they reach the game or the trace.
    pub fn blank(&self, value: Value) -> Value {
        serde_json::from_str(&redact(value.to_string(), &self.secrets)).unwrap_or_default()
    }

    fn vouch(&self) -> Result<()> {
        write_whole(self.folder.join(HEAD), &serde_json::to_vec(&self.chain.head).expect("a head is plain data"))
    }
}

/// Makes a folder, and keeps it to this process until the file is dropped. A kill frees it too.
pub fn lock(folder: &Path) -> Result<File> {
    let (path, start) = (folder.join(LOCK), Instant::now());
    let file = File::open(&path).or_else(|_| fs::create_dir_all(folder).and_then(|()| File::create(&path)));
    let file = file.map_err(|cause| unwritable(&path, cause))?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if start.elapsed() < LOCK_WAIT => std::thread::sleep(LOCK_POLL),
            Err(TryLockError::WouldBlock) => {
                return Err(refused(format_args!("another tapsight is still at work in {}", folder.display())));
            }
            Err(TryLockError::Error(cause)) => return Err(unwritable(&path, cause)),
        }
    }
}
