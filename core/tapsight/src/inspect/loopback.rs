//! A server that answers only its own page, on this machine.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use tiny_http::{Header, Method, Request, Response, Server};

use crate::{Error, Result};

/// Keep the token out of other sites' logs, and the answers out of their pages and of caches.
const HEADERS: [(&str, &str); 5] = [
    ("Cache-Control", "no-store"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
    ("X-Frame-Options", "DENY"),
];

/// How soon a wish to stop is noticed.
const PATIENCE: Duration = Duration::from_millis(100);
/// More than a 4K screenshot takes with no compression.
const MAX_BODY_BYTES: usize = 64 << 20;
const PLAIN: &str = "text/plain; charset=utf-8";
pub const HTML: &str = "text/html; charset=utf-8";

pub enum Answer {
    /// A media type, and a body.
    Content(&'static str, Vec<u8>),
    /// Why the request cannot be met.
    Refused(String),
    Missing,
    Forbidden,
}

pub struct Loopback {
    server: Server,
    port: u16,
    /// The start of every path, so that the page's relative addresses carry it.
    token: String,
}

impl Loopback {
    /// With port 0 the system picks one.
    pub fn bind(port: u16) -> Result<Self> {
        Self::listen(port).map_err(|cause| Error::CouldNotRun(format!("port {port}: {cause}")))
    }

    fn listen(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|cause| io::Error::other(cause.to_string()))?;
        Ok(Self {
            port: listener.local_addr()?.port(),
            server: Server::from_listener(listener, None).map_err(io::Error::other)?,
            token: format!("{:032x}", u128::from_le_bytes(secret)),
        })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// Answers requests until `stop` says so. `answer` gets the path after the token of each that is admitted, and the
    /// body of a POST.
    pub fn serve(
        &self,
        stop: impl Fn() -> bool,
        mut answer: impl FnMut(&str, Option<Vec<u8>>) -> Answer,
    ) -> Result<()> {
        while !stop() {
            let request = self.server.recv_timeout(PATIENCE).map_err(|cause| Error::CouldNotRun(cause.to_string()))?;
            request.into_iter().for_each(|request| self.respond(request, &mut answer));
        }
        Ok(())
    }

    fn respond(&self, mut request: Request, answer: impl FnOnce(&str, Option<Vec<u8>>) -> Answer) {
        let path = self.admit(&request).map(String::from);
        let answer = path.map(|path| body_of(&mut request).map_or_else(Answer::Refused, |body| answer(&path, body)));
        let (status, media, body) = match answer.unwrap_or(Answer::Forbidden) {
            Answer::Content(media, body) => (200, media, body),
            Answer::Refused(cause) => (400, PLAIN, cause.into()),
            Answer::Missing => (404, PLAIN, b"There is no such file.".into()),
            Answer::Forbidden => (403, PLAIN, b"Open the address that tapsight printed.".into()),
        };
        let mut response = Response::from_data(body).with_status_code(status);
        for (name, value) in HEADERS.into_iter().chain([("Content-Type", media)]) {
            response.add_header(Header::from_bytes(name, value).expect("these are ASCII"));
        }
        // A browser drops the requests that it no longer needs.
        let _ = request.respond(response);
    }

    /// The Host check stops a site whose name is pointed at this machine. Any port passes, as a tunnel may change it.
    fn admit<'a>(&self, request: &'a Request) -> Option<&'a str> {
        let header = |name| request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.as_str());
        let host = header("Host")?;
        let is_local = matches!(host.split(':').next(), Some("127.0.0.1" | "localhost"));
        let is_own = header("Origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host));
        let (token, path) = request.url().split('?').next()?.strip_prefix('/')?.split_once('/')?;
        // Every byte is compared, so that the time tells nothing.
        let difference = token.bytes().zip(self.token.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
        let has_token = token.len() == self.token.len() && difference == 0;
        (is_local && is_own && has_token && matches!(request.method(), Method::Get | Method::Post)).then_some(path)
    }
}

fn body_of(request: &mut Request) -> Result<Option<Vec<u8>>, String> {
    if *request.method() != Method::Post {
        return Ok(None);
    }
    let mut body = Vec::new();
    request.as_reader().take(MAX_BODY_BYTES as u64 + 1).read_to_end(&mut body).map_err(|cause| cause.to_string())?;
    if body.len() > MAX_BODY_BYTES {
        return Err(format!("it is over the limit of {} MiB", MAX_BODY_BYTES >> 20));
    }
    Ok(Some(body))
}
