//! A WebDriver session, which is ended when it is dropped.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};
use tapsight_protocol::DeviceError;
use ureq::http::Method;

use super::endpoint::{COMMAND_LIMIT, Endpoint, Failure};
use crate::retry::retry;

/// A device farm may queue a request, and Appium may build WebDriverAgent first.
const START_LIMIT: Duration = Duration::from_secs(600);
const SHORT_LIMIT: Duration = Duration::from_secs(30);
/// Appium ends a session after a minute without a command, which a slow model or a person at a prompt outlasts.
const APPIUM_IDLE_SECONDS: u32 = 1800;

/// What is at the other end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// A browser on a computer. The frame is its viewport.
    Browser,
    /// Appium on Android.
    Android,
    /// Appium on iOS.
    Ios,
    /// WebDriverAgent, with no Appium between.
    Agent,
}

pub struct Session {
    pub endpoint: Endpoint,
    pub dialect: Dialect,
    /// The capabilities that the server granted.
    pub granted: Value,
    /// Those that were asked for, to start again with.
    pub wanted: Value,
    /// Empty while there is no session.
    path: Mutex<String>,
}

impl Session {
    pub fn start(url: &str, capabilities: &Value) -> Result<Self, DeviceError> {
        let capabilities = capabilities.get("capabilities").unwrap_or(capabilities);
        let mut capabilities = match capabilities {
            Value::Null => json!({ "alwaysMatch": {} }),
            Value::Object(it) if it.contains_key("alwaysMatch") || it.contains_key("firstMatch") => {
                capabilities.clone()
            }
            Value::Object(_) => json!({ "alwaysMatch": capabilities }),
            _ => {
                return Err(DeviceError::BadSpec(
                    "capabilities are a JSON object, as in {\"browserName\": \"chrome\"}".into(),
                ));
            }
        };
        allow_idling(&mut capabilities);
        let endpoint = Endpoint::new(url, &capabilities)?;
        // Device farms have no status, and that does not matter.
        let status = match endpoint.send(Method::GET, "/status", None, SHORT_LIMIT) {
            Err(Failure::Unreached(cause)) => return Err(endpoint.failed(format_args!("cannot connect: {cause}"))),
            status => status.unwrap_or_default(),
        };
        let (path, granted) = begin(&endpoint, &capabilities)?;
        let dialect = match granted["platformName"].as_str().unwrap_or_default().to_lowercase().as_str() {
            _ if status["ios"].is_object() => Dialect::Agent,
            // chromedriver can drive Chrome on a phone by itself, and then knows only the page.
            "android" if granted["chrome"].is_null() => Dialect::Android,
            "ios" => Dialect::Ios,
            _ => Dialect::Browser,
        };
        let session = Self { endpoint, dialect, granted, wanted: capabilities, path: Mutex::new(path) };
        session.prepare_phone();
        Ok(session)
    }

    /// Ends this session, and begins another like it.
    pub fn renew(&self) -> Result<(), DeviceError> {
        self.end();
        let (path, _) = begin(&self.endpoint, &self.wanted)?;
        *self.path.lock().unwrap_or_else(PoisonError::into_inner) = path;
        Ok(())
    }

    /// A farm bills a session until it is ended, so a broken connection gets a second try.
    fn end(&self) {
        let path = std::mem::take(&mut *self.path.lock().unwrap_or_else(PoisonError::into_inner));
        let end = || self.endpoint.send(Method::DELETE, &path, None, SHORT_LIMIT);
        if !path.is_empty() {
            let _ = end().or_else(|cause| if cause.is_passing() { end() } else { Err(cause) });
        }
    }

    fn route(&self, rest: &str) -> String {
        format!("{}{rest}", self.path.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// A command that may take as long as starting a session does.
    pub fn await_long(&self, path: &str, body: &Value) -> Result<(), Failure> {
        self.endpoint.send(Method::POST, &self.route(path), Some(body), START_LIMIT).map(drop)
    }

    /// A driver that lacks either command has no need of it.
    fn prepare_phone(&self) {
        if matches!(self.dialect, Dialect::Android | Dialect::Ios) {
            // In a web view's context, screenshots and touches have different origins.
            let _ = self.query("/context", Some(json!({ "name": "NATIVE_APP" })));
        }
        // A game never idles, so each command would wait until these run out.
        let settings = match self.dialect {
            Dialect::Browser => return,
            Dialect::Android => json!({ "waitForIdleTimeout": 0 }),
            Dialect::Ios | Dialect::Agent => json!({ "waitForIdleTimeout": 0, "animationCoolOffTimeout": 0 }),
        };
        let _ = self.query("/appium/settings", Some(json!({ "settings": settings })));
    }

    fn send(&self, path: &str, body: Option<&Value>) -> Result<Value, Failure> {
        let method = if body.is_some() { Method::POST } else { Method::GET };
        self.endpoint.send(method, &self.route(path), body, COMMAND_LIMIT)
    }

    /// A command that does no harm twice: a POST if it has a body, and otherwise a GET.
    pub fn query(&self, path: &str, body: Option<Value>) -> Result<Value, Failure> {
        retry(Failure::is_passing, || self.send(path, body.as_ref()))
    }

    /// Like `query`, with the failure as this device's.
    pub fn ask(&self, path: &str, body: Option<Value>) -> Result<Value, DeviceError> {
        self.query(path, body).map_err(|cause| self.endpoint.failed(cause.text()))
    }

    /// An input, which is only tried again where it surely was not sent.
    pub fn order(&self, path: &str, body: &Value) -> Result<(), Failure> {
        retry(|cause| matches!(cause, Failure::Unreached(_)), || self.send(path, Some(body))).map(drop)
    }

    /// The failure of an input, as this device's.
    pub fn blame(&self, cause: Failure) -> DeviceError {
        match cause {
            Failure::Lost(cause) => DeviceError::Uncertain(format!(
                "{}: the input may or may not have arrived: {cause}",
                self.endpoint.name
            )),
            cause => self.endpoint.failed(cause.text()),
        }
    }

    /// Lets go of whatever a failed input left pressed. Phones have no such command, and their gestures are whole.
    pub fn release(&self) {
        let _ = self.endpoint.send(Method::DELETE, &self.route("/actions"), None, SHORT_LIMIT);
    }
}

/// Where the capabilities are for Appium, and name no limit of their own.
fn allow_idling(capabilities: &mut Value) {
    let text = capabilities.to_string();
    if text.contains("\"appium:") && !text.contains("newCommandTimeout") {
        let always = &mut capabilities["alwaysMatch"];
        if always.is_object() || always.is_null() {
            always["appium:newCommandTimeout"] = APPIUM_IDLE_SECONDS.into();
        }
    }
}

/// A new session's path, and the capabilities that it was granted.
fn begin(endpoint: &Endpoint, capabilities: &Value) -> Result<(String, Value), DeviceError> {
    let started = endpoint.send(Method::POST, "/session", Some(&json!({ "capabilities": capabilities })), START_LIMIT);
    let mut started = started.map_err(|cause| endpoint.failed(format_args!("no session: {}", cause.text())))?;
    let Some(id) = started["sessionId"].as_str() else {
        return Err(endpoint.failed("no session: the server does not speak W3C WebDriver"));
    };
    Ok((format!("/session/{id}"), started["capabilities"].take()))
}

/// The body of a command that runs a script, or one of Appium's `mobile:` methods.
pub fn script(script: &str, argument: Value) -> Value {
    json!({ "script": script, "args": [argument] })
}

pub const EXECUTE: &str = "/execute/sync";

impl Drop for Session {
    fn drop(&mut self) {
        self.end();
    }
}
