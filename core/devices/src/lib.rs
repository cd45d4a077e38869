//! Real screens behind the [`Device`](tapsight_protocol::Device) trait.

mod x11;

pub use x11::X11;
