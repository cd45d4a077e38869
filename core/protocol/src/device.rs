//! A screen that can be seen and touched.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tapsight_vision::{Element, Frame};

use crate::Action;

/// Capture and input. A device alone converts frame pixels to its own coordinates.
///
/// It also owns the clock, so that a simulated game runs as fast as it can be drawn.
pub trait Device: Send {
    /// The screen as it is now. The pixels are the device's, until its next call.
    fn capture(&mut self) -> Result<Frame<'_>, DeviceError>;

    /// Makes a gesture, and returns when it is over.
    fn perform(&mut self, action: &Action) -> Result<(), DeviceError>;

    /// The time since the device was opened. It never goes back.
    fn now(&self) -> Duration;

    /// Lets `time` pass.
    fn sleep(&mut self, time: Duration);

    /// How the game ended, where the device knows that it has. This ends a run, and never informs a move.
    fn outcome(&self) -> Option<Outcome> {
        None
    }

    /// What the game or the system says is on the screen, in the pixels of the last capture.
    fn elements(&mut self) -> Result<Vec<Element>, DeviceError> {
        Ok(Vec::new())
    }

    /// Whether [`elements`](Self::elements) takes about as long as a capture. On a phone it takes seconds.
    fn has_quick_elements(&self) -> bool {
        true
    }

    /// Whether a capture is a whole desktop, where other programs can be touched too.
    fn is_whole_desktop(&self) -> bool {
        false
    }

    /// How the app under test is doing.
    fn app_state(&mut self) -> Result<AppState, DeviceError> {
        Ok(AppState::Unknown)
    }

    /// Brings the app under test back to the foreground.
    fn bring_back(&mut self) -> Result<(), DeviceError> {
        Err(DeviceError::Unsupported("this device cannot bring an app to the foreground".into()))
    }

    /// Starts an app, or opens a URL. It becomes the app under test.
    fn launch(&mut self, app: &str) -> Result<(), DeviceError> {
        Err(DeviceError::Unsupported(format!("this device cannot launch {app:?}")))
    }

    /// Stops the app under test.
    fn stop_app(&mut self) -> Result<(), DeviceError> {
        Err(DeviceError::Unsupported("this device cannot stop an app".into()))
    }

    /// Installs a build, in place of any earlier one. `build` is a file, or a URL where the device can fetch one.
    fn install(&mut self, _build: &str) -> Result<(), DeviceError> {
        Err(DeviceError::Unsupported("this device installs nothing: it runs the build from where it is".into()))
    }

    /// Stops `app`, whoever started it. With `erase`, its next launch finds nothing that it had stored.
    fn reset_app(&mut self, app: &str, _erase: bool) -> Result<(), DeviceError> {
        Err(DeviceError::Unsupported(format!("this device cannot reset {app:?}")))
    }

    /// What a report should call this device, and the build of `app` that is on it.
    fn about(&mut self, _app: Option<&str>) -> Result<About, DeviceError> {
        Ok(About { device: "a custom device".into(), version: None })
    }

    /// What a person has done since the last call, oldest first. The first call starts listening.
    fn person_input(&mut self) -> Result<Vec<Input>, DeviceError> {
        Err(DeviceError::Unsupported("this device cannot read a person's input".into()))
    }
}

/// A device and a build, in words that hold no credential.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct About {
    /// Its model and system.
    pub device: String,
    /// The app's version, where the device knows it.
    pub version: Option<String>,
}

/// Something that a person did, as the action that would repeat it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// When it began, on the device's clock.
    pub at: Duration,
    /// What it was.
    pub action: Action,
}

/// How the app under test is doing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum AppState {
    /// The device cannot tell.
    #[default]
    Unknown,
    /// It is in front.
    Foreground,
    /// Something else is in front.
    Background {
        /// What is.
        front: String,
    },
    /// It has crashed, or stopped responding.
    Crashed {
        /// What the system logged.
        evidence: String,
    },
}

/// How a game ended, by its own account.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The level was cleared.
    Won,
    /// The level was failed.
    Lost,
}

/// Why a device could not do its job. Each text names the device and the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DeviceError {
    /// The device's name is misspelt.
    #[error("{0}")]
    BadSpec(String),
    /// The action cannot be made, such as a tap outside the screen. Nothing was sent.
    #[error("{0}")]
    BadAction(String),
    /// This kind of device cannot do that. Nothing was sent.
    #[error("{0}")]
    Unsupported(String),
    /// The screen has turned, moved or changed size since the last capture. Nothing was sent: capture again.
    #[error("{0}")]
    Stale(String),
    /// The connection was lost with an input on its way. It is never sent again: look at the screen for its effect.
    #[error("{0}")]
    Uncertain(String),
    /// A person took over, or another window got in the way. Nothing is left pressed, and the run must stop.
    #[error("{0}")]
    Interrupted(String),
    /// The game's window is gone, and there is no sign of a crash.
    #[error("{0}")]
    Closed(String),
    /// The device cannot be reached, lacks something that is needed, or stopped answering.
    #[error("{0}")]
    Unavailable(String),
}
