//! Real screens behind the [`Device`](tapsight_protocol::Device) trait.

mod adb;
mod ahead;
mod desktop;
mod keys;
mod retry;
mod tree;
mod webdriver;

use serde::Serialize;

pub use adb::{Adb, parse_every_way};
pub use desktop::Desktop;
use tapsight_protocol::gesture;
pub use webdriver::WebDriver;

/// A failure below a device, which adds its own name to make a [`DeviceError`](tapsight_protocol::DeviceError).
type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A device that was found.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Listed {
    /// What to connect to.
    pub spec: String,
    /// What it is.
    pub description: String,
    /// Why it cannot be used yet, and what to do about it.
    pub problem: Option<String>,
}
