//! A shell on the phone that stays open, so that a command costs one round trip.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;

use tapsight_protocol::DeviceError;

use super::server::Server;
use crate::retry::retry;

/// The ids of the shell protocol's packets. Each packet is an id, a little-endian length and the data.
const STDIN: u8 = 0;
const STDOUT: u8 = 1;
const EXIT: u8 = 3;
/// The most that Android 7's adbd takes in a packet.
const INPUT_PACKET: usize = 4000;
/// The server forwards up to 1 MiB at a time.
const BUFFER: usize = 1 << 20;
/// Four times a 4K screen.
pub const MAX_OUTPUT: usize = 1 << 27;

/// `text` as one word for a POSIX shell.
pub fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// What a command on the phone prints.
pub struct Output<S = TcpStream> {
    stream: BufReader<S>,
    /// What is left of the current packet.
    left: usize,
}

impl<S: Read> Output<S> {
    pub fn new(stream: S) -> Self {
        Self { stream: BufReader::with_capacity(BUFFER, stream), left: 0 }
    }
}

impl<S: Read> BufRead for Output<S> {
    /// Our commands never end by themselves, so an end is a lost connection.
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let lost = || io::Error::new(ErrorKind::ConnectionAborted, "the connection was lost");
        while self.left == 0 {
            let mut header = [0; 5];
            self.stream
                .read_exact(&mut header)
                .map_err(|cause| if cause.kind() == ErrorKind::UnexpectedEof { lost() } else { cause })?;
            let [id, length @ ..] = header;
            match (id, u32::from_le_bytes(length)) {
                (STDOUT, length) => self.left = length as usize,
                (EXIT, _) => return Err(lost()),
                (_, length) => _ = io::copy(&mut self.stream.by_ref().take(length.into()), &mut io::sink())?,
            }
        }
        // With a time-out on the socket, any signal interrupts a read.
        while let Err(cause) = self.stream.fill_buf() {
            if cause.kind() != ErrorKind::Interrupted {
                return Err(cause);
            }
        }
        match self.stream.fill_buf()? {
            [] => Err(lost()),
            bytes => Ok(&bytes[..bytes.len().min(self.left)]),
        }
    }

    fn consume(&mut self, count: usize) {
        self.left -= count;
        self.stream.consume(count);
    }
}

impl<S: Read> Read for Output<S> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(into)?;
        self.consume(count);
        Ok(count)
    }
}

/// The output of one command.
pub struct Reply<'a> {
    pub output: &'a mut Output,
    end: &'a str,
}

impl Reply<'_> {
    /// Adds all that is left of it to `bytes`.
    pub fn finish(self, bytes: &mut Vec<u8>) -> io::Result<()> {
        while !bytes.ends_with(self.end.as_bytes()) {
            let arrived = self.output.fill_buf()?;
            let count = arrived.len();
            if bytes.len() + count > MAX_OUTPUT {
                return Err(io::Error::new(ErrorKind::InvalidData, "the phone's answer is over 128 MiB"));
            }
            bytes.extend_from_slice(arrived);
            self.output.consume(count);
        }
        bytes.truncate(bytes.len() - self.end.len());
        Ok(())
    }

    fn text(self) -> io::Result<String> {
        let mut bytes = Vec::new();
        self.finish(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }
}

pub struct Shell {
    pub server: Server,
    pub serial: String,
    /// Printed after each command. It is random, so that no text or picture holds it.
    end: String,
    open: Option<Output>,
}

impl Shell {
    pub fn new(server: Server, serial: String) -> Self {
        let end = format!("end-{:016x}\n", RandomState::new().hash_one(&serial));
        Self { server, serial, end, open: None }
    }

    pub fn name(&self) -> String {
        format!("adb:{}", self.serial)
    }

    pub fn failed(&self, cause: impl std::fmt::Display) -> DeviceError {
        DeviceError::Unavailable(format!("{}: {cause}", self.name()))
    }

    /// Runs a command that changes nothing, and again if the connection is lost. `read` must finish the reply.
    pub fn query_with<T>(
        &mut self,
        command: &str,
        mut read: impl FnMut(Reply<'_>) -> io::Result<T>,
    ) -> Result<T, DeviceError> {
        retry(|error: &io::Error| error.kind() != ErrorKind::InvalidData, || self.run(command, &mut read)).map_err(
            |cause| {
                let phones = self.server.phones().unwrap_or_default();
                let problem = phones.iter().find(|phone| phone.serial == self.serial).and_then(|phone| phone.problem());
                self.failed(problem.unwrap_or_else(|| cause.to_string()))
            },
        )
    }

    pub fn query(&mut self, command: &str) -> Result<String, DeviceError> {
        self.query_with(command, |reply| reply.text())
    }

    /// Runs a command at most once.
    pub fn order(&mut self, command: &str) -> Result<String, DeviceError> {
        // A connection that was lost while idle is mended here, where nothing is at stake.
        self.query(":")?;
        self.run(command, |reply| reply.text()).map_err(|cause| {
            DeviceError::Uncertain(format!("{}: the input may or may not have arrived: {cause}", self.name()))
        })
    }

    fn run<T>(&mut self, command: &str, read: impl FnOnce(Reply<'_>) -> io::Result<T>) -> io::Result<T> {
        // Only a reply that was read to its end leaves the shell fit for the next command.
        let mut output = match self.open.take() {
            Some(output) => output,
            None => Output::new(self.server.start(&self.serial, "sh")?),
        };
        // The braces keep a command that is cut short from running at all.
        let line = format!("{{ {command}\n}} </dev/null 2>&1; echo {}", self.end);
        let packet = |data: &[u8]| [&[STDIN][..], &(data.len() as u32).to_le_bytes(), data].concat();
        output
            .stream
            .get_mut()
            .write_all(&line.as_bytes().chunks(INPUT_PACKET).flat_map(packet).collect::<Vec<_>>())?;
        let result = read(Reply { output: &mut output, end: &self.end })?;
        self.open = Some(output);
        Ok(result)
    }
}
