//! One file over HTTP: resumed where it is cut off, and fetched again where it is corrupt.

use std::fs::{self, OpenOptions};
use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
use std::io::{self, Read};
use std::path::Path;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ureq::http::{StatusCode, Uri};

use super::{Hub, read_checked};
use crate::manifest::File;

/// Tries that may end with no more of the file than before. One that gains bytes is free.
const FRUITLESS_TRIES: u32 = 3;
/// The pause after the first fruitless try. It grows with each.
const PAUSE: Duration = Duration::from_millis(250);
/// A network that swallows packets must not keep the user waiting.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

enum Failure {
    /// Another try may do better.
    Passing(String),
    Lasting(String),
}

struct Interruptible<R>(R);

impl<R: Read> Read for Interruptible<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        crate::interrupt::check().map_err(io::Error::other)?;
        self.0.read(buffer)
    }
}

/// Completes `part`, and gives its checked contents or else the cause.
pub fn download(hub: &Hub, file: &File, part: &Path) -> Result<Vec<u8>, String> {
    // The endpoint may hold a password, so errors name its host alone.
    let endpoint = hub.endpoint.parse::<Uri>().ok().filter(|uri| uri.scheme().is_some());
    let host = endpoint.as_ref().and_then(Uri::host).ok_or("HF_ENDPOINT is not an http or https URL")?;
    let (agent, bar) = (agent(hub), progress_bar(hub, file));
    let length = || fs::metadata(part).map_or(0, |about| about.len());
    let (mut fruitless, mut most) = (0, length());
    loop {
        let have = length();
        let transfer = if have < file.bytes { append(hub, &agent, file, part, have, &bar) } else { Ok(()) };
        let cause = match transfer {
            Err(Failure::Lasting(cause)) => return Err(format!("{host}: {cause}")),
            Err(Failure::Passing(cause)) => cause,
            Ok(()) if length() < file.bytes => "the file was cut off".into(),
            Ok(()) => match read_checked(part, file) {
                Some(contents) => return Ok(contents),
                None => {
                    fs::remove_file(part).map_err(|cause| format!("cannot delete {}: {cause}", part.display()))?;
                    most = 0;
                    "what it sent does not have the published checksum".into()
                }
            },
        };
        if length() > most {
            most = length();
            continue;
        }
        fruitless += 1;
        if fruitless == FRUITLESS_TRIES {
            return Err(format!("{host}: {cause}"));
        }
        thread::sleep(PAUSE * fruitless);
    }
}

/// Asks for the bytes after the first `have`, and writes what comes.
fn append(
    hub: &Hub,
    agent: &ureq::Agent,
    file: &File,
    part: &Path,
    have: u64,
    bar: &ProgressBar,
) -> Result<(), Failure> {
    let mut request =
        agent.get(format!("{}/{}/resolve/{}/{}", hub.endpoint, file.repository, file.revision, file.name));
    if have > 0 {
        request = request.header("Range", format!("bytes={have}-"));
    }
    if let Some(token) = hub.token() {
        request = request.header("Authorization", format!("Bearer {token}"));
    }
    let response = request.call().map_err(|error| match error {
        ureq::Error::StatusCode(status @ (408 | 429 | 500..)) => Failure::Passing(format!("HTTP status {status}")),
        ureq::Error::StatusCode(401) => Failure::Lasting("HTTP status 401 (check HF_TOKEN)".into()),
        ureq::Error::StatusCode(status) => Failure::Lasting(format!("HTTP status {status}")),
        // In the middle of a download the network was there a moment ago.
        error if bar.position() > 0 => Failure::Passing(error.to_string()),
        error => Failure::Lasting(error.to_string()),
    })?;

    // A server that knows no ranges sends the whole file.
    let start = if response.status() == StatusCode::PARTIAL_CONTENT { have } else { 0 };
    let unwritable = |cause| Failure::Lasting(format!("cannot write {}: {cause}", part.display()));
    let mut out = OpenOptions::new()
        .create(true)
        .write(true)
        .append(start > 0)
        .truncate(start == 0)
        .open(part)
        .map_err(unwritable)?;
    bar.set_position(start);
    let mut body = Interruptible(bar.wrap_read(response.into_body().into_reader().take(file.bytes - start)));
    match io::copy(&mut body, &mut out) {
        Ok(_) => out.sync_all().map_err(unwritable),
        Err(cause) if cause.get_ref().is_some_and(|inner| inner.is::<tapsight_vision::Error>()) => {
            Err(Failure::Lasting(cause.to_string()))
        }
        Err(cause) if matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge) => Err(unwritable(cause)),
        Err(cause) => Err(Failure::Passing(format!("the file was cut off: {cause}"))),
    }
}

/// ureq reads the proxy variables by itself, and drops the token at any redirect.
fn agent(hub: &Hub) -> ureq::Agent {
    tapsight_http::config(false)
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(hub.timeout))
        .build()
        .new_agent()
}

/// It shows only where standard error is a terminal.
fn progress_bar(hub: &Hub, file: &File) -> ProgressBar {
    let bar = if hub.progress { ProgressBar::new(file.bytes) } else { ProgressBar::hidden() };
    let style =
        ProgressStyle::with_template("Downloading {msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes} {eta}");
    bar.with_style(style.expect("the template is valid"))
        .with_message(file.label())
        .with_finish(ProgressFinish::AndClear)
}
