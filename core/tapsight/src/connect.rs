//! Devices by name.

use tapsight_devices::X11;
use tapsight_sample::SampleGame;

use crate::{Device, DeviceError, Result};

/// Opens `sample[:SEED][@WxH]`, or `x11[:DISPLAY]` as in `x11::0`. Plain `x11` is the display that `DISPLAY` names.
pub fn connect(spec: &str) -> Result<Box<dyn Device>> {
    let (family, rest) = spec.split_at(spec.find([':', '@']).unwrap_or(spec.len()));
    match (family, rest.strip_prefix(':')) {
        ("sample", _) => Ok(Box::new(SampleGame::new(spec.parse()?)?)),
        ("x11", Some(display)) if !display.is_empty() => Ok(Box::new(X11::open(Some(display))?)),
        _ if spec == "x11" => Ok(Box::new(X11::open(None)?)),
        _ => Err(DeviceError::BadSpec(format!("no device {spec:?}: use sample[:SEED][@WxH] or x11[:DISPLAY]")).into()),
    }
}
