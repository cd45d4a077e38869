//! The crate's one integration-test binary.

mod files;
mod playing;
mod reader;
