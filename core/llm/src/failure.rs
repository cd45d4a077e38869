//! What went wrong with a request, sorted by what can be done about it.

use std::time::{Duration, SystemTime};

use genai::webc;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;

/// A longer wait than this is a quota's end, and as good as for ever.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(24 * 3600);

/// The texts may hold a key until they are redacted.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the question was cancelled")]
    Cancelled,
    #[error("no answer in time")]
    Late,
    #[error("the answer is too long")]
    TooLong,
    #[error("the question is about the picture, and the model is sent none")]
    Blind,
    #[error("cannot connect: {0}")]
    Unreachable(String),
    #[error("the connection broke: {0}")]
    Dropped(String),
    #[error("that is no chat reply: {0}")]
    Garbled(String),
    #[error("the account has no credit: {0}")]
    Unpaid(String),
    #[error("HTTP status {status}: {message}")]
    Status { status: u16, message: String, retry_after: Option<Duration> },
}

impl Failure {
    /// Might the same request work a little later?
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Unreachable(_) | Self::Dropped(_) | Self::Status { status: 408 | 409 | 429 | 500.., .. })
    }

    /// Did the server find fault with the request's form?
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Status { status: 400 | 413 | 415 | 422, .. })
    }

    /// Does the server's complaint hold one of these words? llama.cpp refuses a picture with status 500, and
    /// OpenRouter with 404.
    pub fn blames(&self, words: &[&str]) -> bool {
        let Self::Status { status, message, .. } = self else { return false };
        let message = message.to_lowercase();
        (self.is_refusal() || matches!(status, 404 | 500 | 501)) && words.iter().any(|word| message.contains(word))
    }
}

impl From<genai::Error> for Failure {
    fn from(error: genai::Error) -> Self {
        match error {
            genai::Error::WebModelCall { webc_error, .. } => webc_error.into(),
            // Its own text holds the whole request.
            genai::Error::ChatResponseGeneration { cause, .. } => Self::Garbled(cause),
            other => Self::Garbled(other.to_string()),
        }
    }
}

impl From<webc::Error> for Failure {
    fn from(error: webc::Error) -> Self {
        match error {
            webc::Error::ResponseFailedStatus { status, body, headers } => {
                let json: Value = serde_json::from_str(&body).unwrap_or_default();
                let message = message_in(&json).map_or(body, str::to_owned);
                // OpenAI gives this the status of a rate limit, but no wait mends it.
                if json["error"]["code"] == "insufficient_quota" {
                    return Self::Unpaid(message);
                }
                let retry_after = retry_after(&headers).or_else(|| retry_delay(&json));
                Self::Status {
                    status: status.as_u16(),
                    message,
                    retry_after: retry_after.map(|it| it.min(MAX_RETRY_AFTER)),
                }
            }
            webc::Error::Reqwest(error) => {
                let kind = if error.is_connect() { Self::Unreachable } else { Self::Dropped };
                let error = error.without_url();
                let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
                kind(causes.last().map(ToString::to_string).unwrap_or_default())
            }
            webc::Error::ResponseFailedNotJson { content_type, .. } => {
                Self::Garbled(format!("its type is {content_type:?}"))
            }
            webc::Error::ResponseFailedInvalidJson { cause, .. } => Self::Garbled(cause),
            other => Self::Garbled(other.to_string()),
        }
    }
}

/// The sentence in an error's body, wherever the provider puts it.
fn message_in(body: &Value) -> Option<&str> {
    ["/error/message", "/error", "/message"].iter().find_map(|place| body.pointer(place)?.as_str())
}

/// The header holds seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    seconds(value).or_else(|| httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok())
}

/// Gemini sends no such header, and names the wait in the body, as in `"retryDelay": "45.8s"`.
fn retry_delay(body: &Value) -> Option<Duration> {
    let details = body["error"]["details"].as_array()?;
    details.iter().find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?))
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok()
}
