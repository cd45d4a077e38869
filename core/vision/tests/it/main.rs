//! The crate's one integration-test binary.

mod board_model;
mod frames;
mod shrink;
mod threads;
