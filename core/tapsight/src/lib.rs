//! Test and play games from their pixels.
//!
//! This is the crate to depend on. It re-exports perception, and adds what touches the outside: files and devices.

mod board_report;
mod error;
pub mod files;

pub use board_report::BoardReport;
pub use error::{Error, Fault, Result};
pub use tapsight_protocol::{Action, Device, DeviceError, Outcome};
pub use tapsight_vision::Error as VisionError;
pub use tapsight_vision::*;
