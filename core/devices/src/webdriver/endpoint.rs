//! HTTP to a WebDriver server. No message from here holds a credential.

use std::io::ErrorKind;
use std::time::Duration;

use base64::prelude::*;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use tapsight_protocol::DeviceError;
use ureq::http::{Method, Request, Uri};

const CONNECT_LIMIT: Duration = Duration::from_secs(20);
/// A held key or a slow page takes the most.
pub const COMMAND_LIMIT: Duration = Duration::from_secs(120);
/// Several times a 4K screenshot of noise.
const MAX_REPLY_BYTES: u64 = 1 << 28;
/// Servers append stack traces and whole pages to their messages.
const LONGEST_MESSAGE: usize = 600;
/// A capability whose name holds one of these is a credential.
const SECRET_NAMES: [&str; 5] = ["key", "password", "secret", "token", "user"];
/// Anything shorter would blot out parts of ordinary words, and protects nothing.
const SHORTEST_SECRET: usize = 4;
/// Some device farms put a token in the path. Words such as `wd`, `hub` and `selenium` are shorter than this.
const SHORTEST_PATH_TOKEN: usize = 12;

/// Why a command failed.
#[derive(Debug)]
pub enum Failure {
    /// It was not sent.
    Unreached(String),
    /// It may have arrived.
    Lost(String),
    /// The server answered with an error.
    Refused(String),
}

impl Failure {
    pub fn is_passing(&self) -> bool {
        !matches!(self, Self::Refused(_))
    }

    pub fn text(&self) -> &str {
        let (Self::Unreached(text) | Self::Lost(text) | Self::Refused(text)) = self;
        text
    }
}

pub struct Endpoint {
    agent: ureq::Agent,
    /// The URL without its credentials, up to the query, and the query.
    url: (String, String),
    authorization: Option<String>,
    secrets: Vec<String>,
    /// The scheme, host and port alone.
    pub name: String,
    /// Whether it is on this machine.
    pub is_local: bool,
}

impl Endpoint {
    pub fn new(url: &str, capabilities: &Value) -> Result<Self, DeviceError> {
        let bad = || DeviceError::BadSpec("a WebDriver device is written like webdriver:http://localhost:4723".into());
        let (scheme, rest) = url.trim().split_once("://").ok_or_else(bad)?;
        let (login, rest) = rest.rsplit_once('@').map_or((None, rest), |(login, rest)| (Some(login), rest));
        // Such a URL has two readings, and the wrong one would send the password to another host.
        if login.is_some_and(|login| login.contains(['/', '?', '#'])) {
            let advice = "in a WebDriver URL, write a password's / ? # as %2F %3F %23, and any @ after the host as %40";
            return Err(DeviceError::BadSpec(advice.into()));
        }
        let uri: Uri = format!("{}://{rest}", scheme.to_lowercase()).parse().map_err(|_| bad())?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) = (uri.scheme_str(), uri.authority()) else {
            return Err(bad());
        };
        // "user:password" with no host must not be taken for a host, and shown.
        if authority.port().is_none() && authority.as_str() != authority.host() {
            return Err(bad());
        }
        let decoded = login.map(|login| percent_decode_str(login).decode_utf8_lossy().into_owned());
        let token = decoded
            .as_ref()
            .map(|it| BASE64_STANDARD.encode(if it.contains(':') { it.clone() } else { format!("{it}:") }));

        let mut secrets: Vec<String> = token.iter().cloned().collect();
        secrets.extend(
            [login, decoded.as_deref()].into_iter().flatten().flat_map(|it| it.splitn(2, ':')).map(String::from),
        );
        secrets.extend(uri.path().split('/').filter(|part| part.len() >= SHORTEST_PATH_TOKEN).map(String::from));
        secrets.extend(
            uri.query()
                .into_iter()
                .flat_map(|query| query.split('&'))
                .filter_map(|pair| pair.rsplit('=').next())
                .map(String::from),
        );
        collect_secrets(capabilities, &mut secrets);
        secrets.retain(|secret| secret.len() >= SHORTEST_SECRET);
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));

        let is_local = tapsight_http::is_loopback(authority.host());
        let config = tapsight_http::config(is_local).http_status_as_error(false).timeout_connect(Some(CONNECT_LIMIT));
        Ok(Self {
            agent: config.build().into(),
            is_local,
            url: (
                format!("{scheme}://{authority}{}", uri.path().trim_end_matches('/')),
                uri.query().map_or(String::new(), |query| format!("?{query}")),
            ),
            authorization: token.map(|token| format!("Basic {token}")),
            secrets,
            name: format!("webdriver:{scheme}://{authority}"),
        })
    }

    /// Sends one command once, and gives the reply's `value`.
    pub fn send(&self, method: Method, path: &str, body: Option<&Value>, limit: Duration) -> Result<Value, Failure> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}{}", self.url.0, self.url.1));
        if let Some(authorization) = &self.authorization {
            request = request.header("Authorization", authorization);
        }
        let unsendable = |cause| self.refused(&format!("cannot make the request: {cause}"));
        let response = match body {
            Some(body) => {
                let request = request.header("Content-Type", "application/json; charset=utf-8").body(body.to_string());
                self.agent
                    .run(self.agent.configure_request(request.map_err(unsendable)?).timeout_global(Some(limit)).build())
            }
            None => self.agent.run(
                self.agent.configure_request(request.body(()).map_err(unsendable)?).timeout_global(Some(limit)).build(),
            ),
        };
        let mut response = response.map_err(|cause| self.broken(&cause))?;
        let bytes = response
            .body_mut()
            .with_config()
            .limit(MAX_REPLY_BYTES)
            .read_to_vec()
            .map_err(|cause| self.broken(&cause))?;
        let (status, value) = (response.status(), serde_json::from_slice::<Value>(&bytes).ok());
        match value.and_then(|mut reply| reply.get_mut("value").map(Value::take)) {
            Some(value) if status.is_success() => Ok(value),
            Some(value) if value["error"].is_string() => {
                let [code, message] = ["error", "message"].map(|name| value[name].as_str().unwrap_or_default());
                Err(self.refused(if message.is_empty() { code } else { message }))
            }
            // A gateway in front of the server says this, and cannot know how far the command got.
            _ if matches!(status.as_u16(), 502..=504) => Err(Failure::Lost(format!("HTTP {status}"))),
            _ if matches!(status.as_u16(), 401 | 403) => {
                Err(self.refused(&format!("HTTP {status}: check the user name and key")))
            }
            _ => Err(self.refused(&format!("HTTP {status}, which is no WebDriver reply: the URL may need /wd/hub"))),
        }
    }

    fn broken(&self, cause: &ureq::Error) -> Failure {
        use ureq::Error::{ConnectionFailed, HostNotFound, Io, Timeout};
        let text = self.scrub(&cause.to_string());
        match cause {
            HostNotFound | ConnectionFailed | Timeout(ureq::Timeout::Connect | ureq::Timeout::Resolve) => {
                Failure::Unreached(text)
            }
            Io(cause) if cause.kind() == ErrorKind::ConnectionRefused => Failure::Unreached(text),
            _ => Failure::Lost(text),
        }
    }

    fn refused(&self, message: &str) -> Failure {
        Failure::Refused(self.scrub(message))
    }

    fn scrub(&self, text: &str) -> String {
        let clean = self.secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "***"));
        clean.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(LONGEST_MESSAGE).collect()
    }

    pub fn failed(&self, cause: impl std::fmt::Display) -> DeviceError {
        DeviceError::Unavailable(format!("{}: {cause}", self.name))
    }
}

fn collect_secrets(value: &Value, secrets: &mut Vec<String>) {
    value.as_array().into_iter().flatten().for_each(|item| collect_secrets(item, secrets));
    for (name, value) in value.as_object().into_iter().flatten() {
        let is_secret = SECRET_NAMES.iter().any(|secret| name.to_lowercase().contains(secret));
        secrets.extend(value.as_str().filter(|_| is_secret).map(String::from));
        collect_secrets(value, secrets);
    }
}
