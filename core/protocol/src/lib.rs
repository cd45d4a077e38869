//! The words that the agent, the devices and their hosts share.

mod action;
mod device;

pub use action::Action;
pub use device::{Device, DeviceError, Outcome};
