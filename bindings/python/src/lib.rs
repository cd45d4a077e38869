//! `tapsight._native`. Each area has a file, whose `register` adds its names to the module.

mod audit;
mod board;
mod doctor;
mod embedder;
mod errors;
mod fingerprint;
mod game;
mod geometry;
mod host;
mod identity;
mod image_arg;
mod interrupt;
mod json;
mod map;
mod marks;
mod models;
mod notebook;
mod pack;
mod pickling;
mod picture;
mod play;
mod reader;
mod replay;
mod run;
mod sample;
mod screen;
mod script;
mod shared;
mod study;
mod suite;
mod swaps;
mod target;
mod teach;
mod templates;
mod text;

use std::ffi::OsString;

use pyo3::prelude::*;

use crate::errors::in_range;

/// Sets how many threads perception uses. With 1 all work runs on the caller's thread. 0 restores the default.
#[pyfunction]
fn set_threads(py: Python<'_>, #[pyo3(from_py_with = in_range)] count: usize) {
    py.detach(|| tapsight::threads::set_threads(count));
}

/// Runs the `tapsight` command line, and returns its exit status. `command` starts it again, and `code` is this module.
#[pyfunction]
fn run_command(py: Python<'_>, argv: Vec<OsString>, command: Vec<OsString>, code: std::path::PathBuf) -> u8 {
    py.detach(|| tapsight_cli::run(argv, &tapsight_cli::Program { command, code }))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(set_threads, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    audit::register(module)?;
    board::register(module)?;
    doctor::register(module)?;
    embedder::register(module)?;
    fingerprint::register(module)?;
    identity::register(module)?;
    map::register(module)?;
    marks::register(module)?;
    game::register(module)?;
    models::register(module)?;
    pack::register(module)?;
    pickling::register(module)?;
    picture::register(module)?;
    play::register(module)?;
    reader::register(module)?;
    replay::register(module)?;
    run::register(module)?;
    sample::register(module)?;
    screen::register(module)?;
    script::register(module)?;
    study::register(module)?;
    suite::register(module)?;
    swaps::register(module)?;
    teach::register(module)?;
    templates::register(module)?;
    text::register(module)?;
    interrupt::install();
    Ok(())
}
