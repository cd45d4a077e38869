//! A game's process, which takes lines and may hang, flood or die.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tapsight::Result;
use tempfile::TempDir;

use crate::game::Wire;
use crate::process::{self, Process, Tail};
use crate::view::Turn;
use crate::{Game, refused};

/// The most that a game may print for one move: a hundred screenfuls.
const MAX_ANSWER: usize = 256 << 10;
const PIECE_BYTES: usize = 8 << 10;
/// How many pieces may wait. Past that a game that talks unasked is blocked, and fills no memory.
const PIECES: usize = 16;
/// How long a game that has closed its output is given to end.
const EXIT_WAIT: Duration = Duration::from_secs(2);
/// How much of a flood the log keeps.
const KEPT_BYTES: usize = 4 << 10;

type Ends = (Box<dyn Read + Send>, Box<dyn Write + Send>);

/// Why nothing more will come.
pub enum Silence {
    /// The game ended in good order.
    Ended,
    /// It did not, for this reason.
    Broken(String),
}

pub struct Lines {
    // The process ends before its folder is removed.
    process: Option<Process>,
    _home: TempDir,
    input: Sender<String>,
    output: Receiver<Vec<u8>>,
    errors: Tail,
    timeout: Duration,
    secrets: Vec<String>,
    /// When the last line was sent, and how much has come since.
    asked: Instant,
    heard: usize,
    /// What has come, and has not been taken.
    pub buffer: Vec<u8>,
}

impl Lines {
    pub fn start(game: &Game) -> Result<Self> {
        let words = game.command()?;
        let start = || -> io::Result<Self> {
            let home = tempfile::Builder::new().prefix("game-").tempdir()?;
            let mut environment = process::environment(&game.env, home.path());
            environment.extend([("TERM".into(), "dumb".into()), ("PYTHONUNBUFFERED".into(), "1".into())]);
            let folder = game.folder.as_ref().map_or(home.path().into(), |folder| game.base.join(folder));
            let mut command = process::command(&words, &folder, &environment);
            let (errors, their_errors) = io::pipe()?;
            command.stderr(their_errors);
            let ends = if game.wire() == Wire::Terminal { terminal(&mut command) } else { pipes(&mut command) }?;
            let process = Some(Process::start(command)?);
            let (input, output) = carry(ends);
            let (timeout, secrets) = (Duration::from_secs(game.timeout.into()), process::secrets(&game.env));
            let (errors, asked, buffer) = (Tail::of(errors), Instant::now(), Vec::new());
            Ok(Self { process, _home: home, input, output, errors, timeout, secrets, asked, heard: 0, buffer })
        };
        start().map_err(|cause| refused(format_args!("cannot start the game {:?}: {cause}", words[0])))
    }

    pub fn send(&mut self, line: &str) {
        (self.asked, self.heard) = (Instant::now(), 0);
        // A game that takes no input shows when its answer is waited for.
        let _ = self.input.send(format!("{line}\n"));
    }

    /// Adds to the buffer. False where nothing came within `time`.
    pub fn listen(&mut self, time: Duration) -> Result<bool, Silence> {
        let seconds = self.timeout.as_secs();
        match self.output.recv_timeout(time.min(self.timeout.saturating_sub(self.asked.elapsed()))) {
            Ok(piece) => {
                self.heard += piece.len();
                self.buffer.extend(piece);
                match self.heard > MAX_ANSWER {
                    true => {
                        Err(Silence::Broken(format!("the game flooded: over {} KiB for one move", MAX_ANSWER >> 10)))
                    }
                    false => Ok(true),
                }
            }
            Err(RecvTimeoutError::Timeout) if self.asked.elapsed() < self.timeout => Ok(false),
            Err(RecvTimeoutError::Timeout) => {
                Err(Silence::Broken(format!("the game hung: no whole answer in {seconds} s")))
            }
            Err(RecvTimeoutError::Disconnected) => {
                Err(match self.process.as_mut().and_then(|process| process.end_within(EXIT_WAIT)) {
                    Some(status) if status.success() => Silence::Ended,
                    Some(status) => Silence::Broken(format!("the game crashed with {status}")),
                    None => Silence::Broken("the game closed its output".into()),
                })
            }
        }
    }

    pub fn is_busy(&self) -> bool {
        self.process.as_ref().is_some_and(Process::is_busy)
    }

    /// The first so many bytes of the buffer.
    pub fn take(&mut self, length: usize) -> String {
        let bytes: Vec<u8> = self.buffer.drain(..length).collect();
        process::redact(String::from_utf8_lossy(&bytes).into_owned(), &self.secrets)
    }

    /// The private part of a turn.
    pub fn private(&self, output: Value) -> Value {
        let errors = if self.process.is_some() { self.errors.take() } else { self.errors.take_last() };
        json!({"output": output, "errors": process::redact(errors, &self.secrets)})
    }

    /// Ends the game, and gives the turn that says so.
    pub fn stop(&mut self, trouble: String) -> Turn {
        self.process = None;
        let output = self.take(self.buffer.len().min(KEPT_BYTES));
        Turn::stopped(trouble, self.private(output.into()))
    }
}

/// Threads do the reading and the writing, so that neither can outlast a time-out.
fn carry((mut reader, mut writer): Ends) -> (Sender<String>, Receiver<Vec<u8>>) {
    let ((input, lines), (pieces, output)) = (mpsc::channel::<String>(), mpsc::sync_channel(PIECES));
    thread::spawn(move || lines.iter().try_for_each(|line| writer.write_all(line.as_bytes())));
    thread::spawn(move || {
        let mut piece = [0; PIECE_BYTES];
        while let Ok(length @ 1..) = reader.read(&mut piece)
            && pieces.send(piece[..length].to_vec()).is_ok()
        {}
    });
    (input, output)
}

fn pipes(command: &mut Command) -> io::Result<Ends> {
    let ((their_input, input), (output, their_output)) = (io::pipe()?, io::pipe()?);
    command.stdin(Stdio::from(their_input)).stdout(their_output);
    Ok((Box::new(output), Box::new(input)))
}

/// The library would start the game with its errors on the terminal too, where a player would read them.
#[cfg(unix)]
fn terminal(command: &mut Command) -> io::Result<Ends> {
    use rustix::fs::{Mode, OFlags};
    use rustix::termios::{self, LocalModes, OptionalActions};

    // So tall that no game pages, and so wide that no typed line wraps.
    let size = portable_pty::PtySize { rows: 10_000, cols: 1_000, ..Default::default() };
    let pair = portable_pty::native_pty_system().openpty(size).map_err(io::Error::other)?;
    let name = pair.master.tty_name().ok_or_else(|| io::Error::other("the terminal has no name"))?;
    let theirs = rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?;
    let mut modes = termios::tcgetattr(&theirs)?;
    modes.local_modes.remove(LocalModes::ECHO);
    termios::tcsetattr(&theirs, OptionalActions::Now, &modes)?;
    command.stdin(theirs.try_clone()?).stdout(theirs);
    Ok((
        pair.master.try_clone_reader().map_err(io::Error::other)?,
        pair.master.take_writer().map_err(io::Error::other)?,
    ))
}

#[cfg(not(unix))]
fn terminal(_: &mut Command) -> io::Result<Ends> {
    Err(io::Error::other("a Windows terminal cannot keep a game's errors from the player: use pipe:"))
}
