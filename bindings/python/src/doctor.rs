//! What is installed, and what is missing.

use pyo3::prelude::*;

use crate::json::plain;

/// What is installed, what is missing and how to get it, as dicts of name, needed_for, state, found and advice.
#[pyfunction]
fn doctor(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    plain(py, &py.detach(tapsight::doctor::checks))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(doctor, module)?)
}
