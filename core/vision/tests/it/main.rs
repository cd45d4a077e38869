//! The crate's one integration-test binary.

mod board_model;
mod frames;
mod overlay;
mod screens;
mod shrink;
mod solver;
mod templates;
mod threads;
