//! The adb server's protocol: a request is its length in four hex digits, and the answer starts with OKAY or FAIL.

use std::env;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{Fallible, Listed};

const DEFAULT_PORT: &str = "5037";
/// The longest silence. A held key and the start of a large game take the most.
const SILENCE_LIMIT: Duration = Duration::from_secs(90);

/// Where the server is, by the variables that `adb` itself reads.
#[derive(Debug, Clone)]
pub struct Server(String);

/// A line of `adb devices -l`.
pub struct Phone {
    pub serial: String,
    state: String,
    model: String,
}

impl Phone {
    /// Why it cannot be used, and what to do.
    pub fn problem(&self) -> Option<String> {
        let advice = match self.state.as_str() {
            "device" => return None,
            "unauthorized" | "authorizing" => "unlock it and allow USB debugging in the dialog on its screen",
            "offline" | "connecting" => "plug it in again, or run `adb reconnect offline`",
            "no permissions" => "add a udev rule for it and join the plugdev group, then plug it in again",
            _ => "start Android on it",
        };
        Some(format!("its state is \"{}\": {advice}", self.state))
    }

    pub fn listed(&self) -> Listed {
        let description = format!("Android {}", self.model).trim_end().into();
        Listed { spec: format!("adb:{}", self.serial), description, problem: self.problem() }
    }
}

impl Server {
    /// Finds the server, and has `adb` start it if it is not running.
    pub fn find() -> Fallible<Self> {
        let variable = |name, default: &str| env::var(name).ok().filter(|it| !it.is_empty()).unwrap_or(default.into());
        let host = variable("ANDROID_ADB_SERVER_ADDRESS", "127.0.0.1");
        let socket =
            variable("ADB_SERVER_SOCKET", &format!("tcp:{}", variable("ANDROID_ADB_SERVER_PORT", DEFAULT_PORT)));
        let address = socket.strip_prefix("tcp:").ok_or("ADB_SERVER_SOCKET must be like tcp:HOST:PORT")?;
        let server = Self(if address.contains(':') { address.into() } else { format!("{host}:{address}") });
        if TcpStream::connect(&server.0).is_err_and(|error| error.kind() == ErrorKind::ConnectionRefused) {
            let mut start = Command::new("adb");
            start.arg("start-server").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
            start.status().map_err(|cause| {
                format!("no adb server runs, and `adb` cannot be run ({cause}): put Android's platform-tools on PATH")
            })?;
        }
        Ok(server)
    }

    fn request(&self, request: &str) -> io::Result<TcpStream> {
        let mut stream = TcpStream::connect(&self.0)
            .map_err(|cause| io::Error::new(cause.kind(), format!("no adb server at {}: {cause}", self.0)))?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(SILENCE_LIMIT))?;
        stream.set_write_timeout(Some(SILENCE_LIMIT))?;
        ask(&mut stream, request)?;
        Ok(stream)
    }

    pub fn phones(&self) -> io::Result<Vec<Phone>> {
        // A serial can hold spaces, so only the short list, which has a tab, can be split.
        let (short, long) = (text(&mut self.request("host:devices")?)?, text(&mut self.request("host:devices-l")?)?);
        let phone = |line: &str| {
            let (serial, state) = line.split_once('\t')?;
            let mut words = long
                .lines()
                .filter_map(|line| line.strip_prefix(serial)?.strip_prefix(' '))
                .flat_map(str::split_whitespace);
            let model = words.find_map(|word| word.strip_prefix("model:")).unwrap_or_default().replace('_', " ");
            let state = state.split(['(', ';']).next()?.trim().into();
            Some(Phone { serial: serial.into(), state, model })
        };
        Ok(short.lines().filter_map(phone).collect())
    }

    /// Whether the phone has the shell protocol that keeps binary output whole. It came with Android 7.
    pub fn has_shell_v2(&self, serial: &str) -> io::Result<bool> {
        let features = text(&mut self.request(&format!("host-serial:{serial}:features"))?)?;
        Ok(features.split(',').any(|feature| feature == "shell_v2"))
    }

    /// Starts a command on the phone, with no terminal.
    pub fn start(&self, serial: &str, command: &str) -> io::Result<TcpStream> {
        self.open(serial, &format!("shell,v2,raw:{command}"))
    }

    /// Starts a command whose input and output are the stream's bare bytes.
    pub fn exec(&self, serial: &str, command: &str) -> io::Result<TcpStream> {
        self.open(serial, &format!("exec:{command}"))
    }

    fn open(&self, serial: &str, service: &str) -> io::Result<TcpStream> {
        let mut stream = self.request(&format!("host:transport:{serial}"))?;
        ask(&mut stream, service)?;
        Ok(stream)
    }
}

fn ask(stream: &mut TcpStream, request: &str) -> io::Result<()> {
    stream.write_all(format!("{:04x}{request}", request.len()).as_bytes())?;
    match &word(stream)? {
        b"OKAY" => Ok(()),
        b"FAIL" => Err(io::Error::other(text(stream)?)),
        _ => Err(not_adb()),
    }
}

fn word(stream: &mut TcpStream) -> io::Result<[u8; 4]> {
    let mut word = [0; 4];
    stream.read_exact(&mut word).map(|()| word)
}

fn text(stream: &mut TcpStream) -> io::Result<String> {
    let length = usize::from_str_radix(&String::from_utf8_lossy(&word(stream)?), 16).map_err(|_| not_adb())?;
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

fn not_adb() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "what answers is not an adb server")
}
