//! Devices by name.

use serde_json::Value;
use tapsight_devices::{Adb, Desktop, WebDriver};

use crate::pack::decode_text;
use crate::{Device, DeviceError, Result, files};

const SPECS: &str =
    "sample[:SEED][@WxH][,OPTION], adb[:SERIAL], webdriver:URL, desktop[@TITLE] or x11[:DISPLAY][@TITLE]";

/// Opens `sample[:SEED][@WxH][,OPTION]`, `adb[:SERIAL]`, `webdriver:URL`, `desktop[@TITLE]`, or
/// `x11[:DISPLAY][@TITLE]` as in `x11::0@Gweled`.
pub fn connect(spec: &str) -> Result<Box<dyn Device>> {
    connect_with(spec, &Value::Null)
}

/// Like [`connect`], with the capabilities of a WebDriver session.
pub fn connect_with(spec: &str, capabilities: &Value) -> Result<Box<dyn Device>> {
    let (family, rest) = spec.split_at(spec.find([':', '@', ',']).unwrap_or(spec.len()));
    let (place, title) = rest.split_once('@').map_or((rest, None), |(place, title)| (place, Some(title)));
    let bad = |cause: String| Err(DeviceError::BadSpec(cause).into());
    Ok(match (family, place.strip_prefix(':')) {
        ("webdriver", _) => {
            let decode = |file: &[u8]| files::decode(file).map_err(|cause| cause.to_string());
            Box::new(WebDriver::open(rest.get(1..).unwrap_or_default(), capabilities, decode)?)
        }
        _ if capabilities.as_object().map_or(!capabilities.is_null(), |given| !given.is_empty()) => {
            return bad(format!("capabilities are for webdriver:URL, and not for {family:?}"));
        }
        #[cfg(feature = "sample")]
        ("sample", _) => Box::new(tapsight_sample::SampleGame::new(spec.parse()?)?),
        // An unset variable in a script must not choose some other screen.
        ("adb" | "x11" | "desktop", place) if place == Some("") || title == Some("") => {
            return bad(format!("something is missing in {spec:?}: use {SPECS}"));
        }
        ("adb", Some(_)) => Box::new(Adb::open(Some(&rest[1..]))?),
        ("adb", None) if rest.is_empty() => Box::new(Adb::open(None)?),
        ("x11", display) if display.is_some() || place.is_empty() => Box::new(Desktop::x11(display, title)?),
        ("desktop", _) if place.is_empty() => Box::new(Desktop::local(title)?),
        // The rest is left out, because it may be a URL with a password.
        _ => {
            return bad(format!(
                "no device {:?}: use {SPECS}",
                format!("{family}{}", if rest.is_empty() { "" } else { "..." })
            ));
        }
    })
}

/// Reads capabilities from a JSON object, or from the file of this name.
pub fn read_capabilities(given: &str) -> Result<Value> {
    // A shell may have eaten or left quotes, and what was meant as JSON must not be shown as a file's name.
    let inline = given.contains('{');
    let name = if inline { "the capabilities".into() } else { format!("the capabilities in {given}") };
    let bad = |cause: &dyn std::fmt::Display| DeviceError::BadSpec(format!("cannot read {name}: {cause}"));
    let text = if inline {
        given.into()
    } else {
        let bytes = files::read_written(given).map_err(|cause| bad(&cause))?;
        decode_text(&bytes)
            .map_err(|(line, cause)| bad(&line.map_or(cause.clone(), |line| format!("line {line}: {cause}"))))?
    };
    match serde_json::from_str(&text).map_err(|cause| bad(&format_args!("it is not JSON: {cause}")))? {
        object @ Value::Object(_) => Ok(object),
        _ => Err(bad(&"it is not a JSON object").into()),
    }
}
