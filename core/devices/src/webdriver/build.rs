//! The build behind a session: installing it, erasing what it has stored, and naming what it runs on.

use serde_json::json;
use tapsight_protocol::{About, DeviceError};

use super::app::{command, open, order};
use super::session::{Dialect, EXECUTE, Session, script};

/// The arguments with which Chromium and Firefox use a person's profile, which outlives a session.
const OWN_PROFILE: [&str; 4] = ["user-data-dir", "\"-profile", "\"--profile", "debuggerAddress"];
/// Appium gives Android a minute, which a large game outlasts. This ends just before we stop waiting.
const INSTALL_MS: u32 = 540_000;

fn unsupported(session: &Session, why: &str) -> Result<(), DeviceError> {
    Err(DeviceError::Unsupported(format!("{}: {why}", session.endpoint.name)))
}

/// Appium reads the file on its own machine, or fetches the URL.
pub fn install(session: &Session, build: &str) -> Result<(), DeviceError> {
    let argument = match session.dialect {
        Dialect::Browser => return unsupported(session, "a browser installs nothing: launch the build's URL"),
        Dialect::Agent => return unsupported(session, "WebDriverAgent installs nothing: put Appium in front of it"),
        Dialect::Android => json!({ "appPath": build, "allowTestPackages": true, "timeout": INSTALL_MS }),
        Dialect::Ios => json!({ "app": build }),
    };
    session.await_long(EXECUTE, &script("mobile: installApp", argument)).map_err(|cause| {
        // A link to a build often carries a signature.
        let said = cause.text().replace(build, build.split('?').next().unwrap_or_default());
        session.endpoint.failed(format_args!("cannot install the build: {said}"))
    })
}

/// `is_untouched`: nothing has been launched in this session.
pub fn reset(session: &Session, app: &str, erase: bool, is_untouched: bool) -> Result<(), DeviceError> {
    match session.dialect {
        Dialect::Browser if erase && OWN_PROFILE.iter().any(|word| session.wanted.to_string().contains(word)) => {
            unsupported(session, "the capabilities name a profile of the browser, which is never erased")
        }
        Dialect::Browser if is_untouched => Ok(()),
        // A new session has a new profile. Clearing a page's storage would miss other origins, and a save on unload.
        Dialect::Browser if erase => session.renew(),
        Dialect::Browser => open(session, "about:blank"),
        Dialect::Agent if erase => unsupported(session, "WebDriverAgent cannot erase an app's data"),
        _ => {
            order(session, command(session, app, "terminate", "terminateApp"))?;
            if erase { order(session, command(session, app, "", "clearApp")) } else { Ok(()) }
        }
    }
}

pub fn about(session: &Session) -> About {
    let granted = |name: &str| {
        let value = session.granted[name].as_str().or(session.granted[format!("appium:{name}")].as_str());
        value.map(str::trim).filter(|value| !value.is_empty())
    };
    let words = match session.dialect {
        Dialect::Browser => [granted("browserName"), granted("browserVersion"), granted("platformName")],
        Dialect::Agent => [granted("device"), Some("iOS"), granted("sdkVersion")],
        _ => [granted("deviceModel").or(granted("deviceName")), granted("platformName"), granted("platformVersion")],
    };
    let words: Vec<_> = words.into_iter().flatten().collect();
    About { device: format!("{} ({})", words.join(" "), session.endpoint.name), version: None }
}
