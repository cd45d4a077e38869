//! An HTTP server that the user named. Neither its address, its key nor its words reach an error.

use std::time::Duration;

use ureq::http::{HeaderMap, HeaderName, HeaderValue, Method, Request, Uri};

/// Far more than the longest run that a store holds.
const MAX_REPLY_BYTES: u64 = 64 << 20;

#[derive(Clone)]
pub struct Server {
    agent: ureq::Agent,
    url: String,
    headers: HeaderMap,
}

/// Why a request failed.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Refusal {
    #[error("it answered with status {}{}", .0, if matches!(.0, 401 | 403) { ": check the key" } else { "" })]
    Status(u16),
    #[error("it cannot be reached ({0})")]
    Unreachable(String),
}

impl Server {
    pub fn new(url: &str, headers: &[(String, String)], timeout: Duration) -> Result<Self, &'static str> {
        let url = url.trim().trim_end_matches('/');
        let uri = url.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let host = uri.as_ref().and_then(Uri::host).ok_or("its address must begin with http:// or https://")?;
        let header = |(name, value): &(String, String)| {
            Some((name.trim().parse::<HeaderName>().ok()?, value.trim().parse::<HeaderValue>().ok()?))
        };
        let headers = headers.iter().map(header).collect::<Option<_>>().ok_or("a key or header holds a line break")?;
        // A redirect could take a key elsewhere.
        let config = tapsight_http::config(tapsight_http::is_loopback(host));
        let config = config.max_redirects(0).timeout_global(Some(timeout));
        Ok(Self { agent: config.http_status_as_error(false).build().new_agent(), url: url.into(), headers })
    }

    pub fn get(&self, path: &str) -> Result<Vec<u8>, Refusal> {
        self.send(Request::builder().method(Method::GET), path, ())
    }

    pub fn post(&self, path: &str, content_type: &str, body: &[u8]) -> Result<Vec<u8>, Refusal> {
        self.send(Request::builder().method(Method::POST).header("content-type", content_type), path, body)
    }

    fn send(
        &self,
        request: ureq::http::request::Builder,
        path: &str,
        body: impl ureq::AsSendBody,
    ) -> Result<Vec<u8>, Refusal> {
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        let request = request.uri(format!("{}{path}", self.url)).body(body).map_err(ureq::Error::from)?;
        let mut response = self.agent.run(request)?;
        if !response.status().is_success() {
            return Err(Refusal::Status(response.status().as_u16()));
        }
        Ok(response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec()?)
    }
}

impl From<ureq::Error> for Refusal {
    fn from(error: ureq::Error) -> Self {
        // The address may hold a password.
        Self::Unreachable(if matches!(error, ureq::Error::BadUri(_)) {
            "a bad address".into()
        } else {
            error.to_string()
        })
    }
}

/// An environment variable that is set, and not blank.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
