//! The page or app under test.

use serde_json::{Value, json};
use tapsight_protocol::{AppState, DeviceError};

use super::endpoint::Failure;
use super::session::{Dialect, EXECUTE, Session, script};

/// The states that Appium and XCTest give an app.
const NOT_RUNNING: u64 = 1;
const IN_FRONT: u64 = 4;

pub enum App {
    None,
    /// Where the page ended up after its redirects.
    Page {
        url: String,
    },
    Installed {
        id: String,
    },
}

/// The scheme and host of a URL, without any credentials.
fn site(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.split(':').next().unwrap_or_default().into() };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    format!("{scheme}://{}", authority.rsplit('@').next().unwrap_or_default())
}

/// One command about an app, by its route in WebDriverAgent or its method in Appium.
pub fn command(session: &Session, id: &str, route: &str, method: &str) -> (String, Value) {
    match session.dialect {
        Dialect::Agent => (format!("/wda/apps/{route}"), json!({ "bundleId": id, "shouldWaitForQuiescence": false })),
        // Otherwise it fails where the app takes half a second to go, or the system starts a service of it again.
        Dialect::Android if method == "terminateApp" => {
            (EXECUTE.into(), script("mobile: terminateApp", json!({ "appId": id, "timeout": 0 })))
        }
        Dialect::Android => (EXECUTE.into(), script(&format!("mobile: {method}"), json!({ "appId": id }))),
        _ => (EXECUTE.into(), script(&format!("mobile: {method}"), json!({ "bundleId": id }))),
    }
}

pub fn order(session: &Session, (path, body): (String, Value)) -> Result<(), DeviceError> {
    session.order(&path, &body).map_err(|cause| session.blame(cause))
}

pub fn open(session: &Session, url: &str) -> Result<(), DeviceError> {
    order(session, ("/url".into(), json!({ "url": url })))
}

impl App {
    /// The app that the capabilities started.
    pub fn of(session: &Session) -> Self {
        let names = ["appPackage", "appium:appPackage", "bundleId", "appium:bundleId", "CFBundleIdentifier"];
        let id = names.iter().find_map(|&name| session.granted[name].as_str());
        id.filter(|id| !matches!(*id, "" | "com.apple.springboard"))
            .map_or(Self::None, |id| Self::Installed { id: id.into() })
    }

    pub fn launch(session: &Session, app: &str) -> Result<Self, DeviceError> {
        match (session.dialect, app.contains(':')) {
            (Dialect::Browser, false) => Err(DeviceError::BadAction(format!(
                "{}: a browser opens a whole URL, as in https://example.com/game or file:///games/index.html",
                session.endpoint.name
            ))),
            (Dialect::Browser, true) => {
                open(session, app)?;
                Ok(Self::Page { url: session.ask("/url", None)?.as_str().unwrap_or(app).into() })
            }
            (_, true) => open(session, app).map(|()| Self::None),
            (_, false) => order(session, command(session, app, "launch", "activateApp"))
                .map(|()| Self::Installed { id: app.into() }),
        }
    }

    pub fn bring_back(&self, session: &Session) -> Result<(), DeviceError> {
        match self {
            Self::None => Err(none(session)),
            Self::Page { url } => open(session, url),
            Self::Installed { id } => order(session, command(session, id, "activate", "activateApp")),
        }
    }

    pub fn stop(&mut self, session: &Session) -> Result<(), DeviceError> {
        match &*self {
            Self::None => Err(none(session)),
            Self::Page { .. } => open(session, "about:blank"),
            Self::Installed { id } => order(session, command(session, id, "terminate", "terminateApp")),
        }
        .map(|()| *self = Self::None)
    }

    pub fn state(&self, session: &Session) -> Result<AppState, DeviceError> {
        match self {
            Self::None => Ok(AppState::Unknown),
            Self::Page { url } => match session.query("/url", None).map(|now| site(now.as_str().unwrap_or_default())) {
                Ok(now) if now == site(url) => Ok(AppState::Foreground),
                Ok(front) => Ok(AppState::Background { front }),
                Err(Failure::Refused(message)) if message.contains("crash") => {
                    Ok(AppState::Crashed { evidence: message })
                }
                Err(cause) => Err(session.endpoint.failed(cause.text())),
            },
            Self::Installed { id } => {
                let (path, body) = command(session, id, "state", "queryAppState");
                Ok(match session.ask(&path, Some(body))?.as_u64() {
                    Some(IN_FRONT) => AppState::Foreground,
                    Some(NOT_RUNNING) => AppState::Crashed { evidence: format!("{id} is no longer running") },
                    Some(2 | 3) => AppState::Background { front: "another app".into() },
                    _ => AppState::Unknown,
                })
            }
        }
    }
}

fn none(session: &Session) -> DeviceError {
    DeviceError::Unsupported(format!("{}: no app was launched", session.endpoint.name))
}
