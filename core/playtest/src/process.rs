//! Another program, with a bare environment, which ends with us along with whatever it started.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// What programs need to start at all, and to spell text as the operator does.
const BASIC: [&str; 6] = ["PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "SYSTEMROOT", "PATHEXT"];
/// The value of a variable whose name holds one of these is kept out of every file.
const SECRET_NAMES: [&str; 5] = ["KEY", "TOKEN", "SECRET", "PASSWORD", "PROXY"];
/// A shorter value is a placeholder or a switch, and blanking it would spoil other text.
const SHORTEST_SECRET: usize = 8;
/// How much of a program's side output is kept: the end, which has the cause.
const TAIL_BYTES: usize = 64 << 10;
/// How long the last of that output is waited for. Something that the program started may hold the pipe open.
const TAIL_WAIT: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_millis(5);

/// The basic variables and those that are named, with `home` as the place for whatever it saves.
pub fn environment(named: &[String], home: &Path) -> BTreeMap<String, OsString> {
    let ours = ["HOME", "TMPDIR"].map(|name| (name.to_owned(), home.into()));
    let names = BASIC.into_iter().chain(named.iter().map(String::as_str));
    ours.into_iter().chain(names.filter_map(|name| Some((name.into(), std::env::var_os(name)?)))).collect()
}

/// The keys among the variables that are named.
pub fn secrets(named: &[String]) -> Vec<String> {
    let is_secret = |name: &&String| {
        let name = name.to_uppercase();
        name != "NO_PROXY" && SECRET_NAMES.iter().any(|part| name.contains(part))
    };
    let values = named.iter().filter(is_secret).filter_map(|name| std::env::var(name).ok());
    values.map(|value| value.trim().to_owned()).filter(|value| value.len() >= SHORTEST_SECRET).collect()
}

pub fn redact(text: String, secrets: &[String]) -> String {
    secrets.iter().fold(text, |text, secret| text.replace(secret, "[key]"))
}

/// The file that a command's first word names.
pub fn locate(program: &str) -> Option<PathBuf> {
    if Path::new(program).components().count() > 1 {
        return Some(PathBuf::from(program)).filter(|path| path.is_file());
    }
    let names = [program.to_owned(), format!("{program}{}", std::env::consts::EXE_SUFFIX)];
    let folders = std::env::var_os("PATH")?;
    let mut paths = std::env::split_paths(&folders).flat_map(|folder| names.clone().map(|name| folder.join(name)));
    std::path::absolute(paths.find(|path| path.is_file())?).ok()
}

pub fn command(words: &[impl AsRef<OsStr>], folder: &Path, environment: &BTreeMap<String, OsString>) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).current_dir(folder).env_clear().envs(environment);
    command
}

/// A running program.
pub struct Process(Child);

impl Process {
    /// Starts it in a session of its own, out of reach of the operator's Ctrl-C. On Linux it also ends when this
    /// thread does, however that comes about.
    pub fn start(mut command: Command) -> io::Result<Self> {
        #[cfg(unix)]
        {
            // SAFETY: the child's standard input is open by the time that the closure runs.
            let input = unsafe { std::os::fd::BorrowedFd::borrow_raw(0) };
            let detach = move || {
                rustix::process::setsid()?;
                // This fails unless its input is a terminal, which then becomes its own.
                let _ = rustix::process::ioctl_tiocsctty(input);
                #[cfg(target_os = "linux")]
                rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
                Ok(())
            };
            // SAFETY: the closure makes only system calls, and neither allocates nor locks.
            unsafe { std::os::unix::process::CommandExt::pre_exec(&mut command, detach) };
        }
        command.spawn().map(Self)
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// How it ended, if it does so within `time`.
    pub fn end_within(&mut self, time: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.0.try_wait().ok().flatten() {
                None if start.elapsed() < time => thread::sleep(POLL),
                status => return status,
            }
        }
    }

    /// Whether it is computing or waiting for a processor, where the system says. Its silence then means nothing.
    pub fn is_busy(&self) -> bool {
        fn is_busy(id: &str) -> bool {
            let read = |file: String| std::fs::read_to_string(format!("/proc/{id}/{file}")).unwrap_or_default();
            read("stat".into()).rsplit_once(") ").is_some_and(|(_, rest)| rest.starts_with(['R', 'D']))
                || read(format!("task/{id}/children")).split_whitespace().any(is_busy)
        }
        is_busy(&self.id().to_string())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only where it has ended already.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// Keeps the end of a stream, so that its writer neither blocks nor fills the memory.
pub struct Tail {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Tail {
    pub fn of(mut stream: impl Read + Send + 'static) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&bytes);
        let reader = thread::spawn(move || {
            let mut piece = vec![0; TAIL_BYTES];
            while let Ok(length @ 1..) = stream.read(&mut piece) {
                let mut bytes = shared.lock().unwrap_or_else(PoisonError::into_inner);
                bytes.extend_from_slice(&piece[..length]);
                let excess = bytes.len().saturating_sub(TAIL_BYTES);
                bytes.drain(..excess);
            }
        });
        Self { bytes, reader }
    }

    /// What has come since the last call.
    pub fn take(&self) -> String {
        let bytes = std::mem::take(&mut *self.bytes.lock().unwrap_or_else(PoisonError::into_inner));
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// The same, from a program that has ended.
    pub fn take_last(&self) -> String {
        let start = Instant::now();
        while !self.reader.is_finished() && start.elapsed() < TAIL_WAIT {
            thread::sleep(POLL);
        }
        self.take()
    }
}
