//! The library's one schema as Python's dicts and lists, and back.

use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use serde::Serialize;
use serde_json::Value;

use crate::errors::InputError;

/// A result as plain data.
pub fn plain<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (serde_json::to_string(value).expect("a result is plain data"),))
}

/// Plain data as JSON text.
pub fn dumps(value: &Bound<'_, PyAny>) -> PyResult<String> {
    value.py().import("json")?.call_method1("dumps", (value,))?.extract()
}

/// Plain data in which paths may stand for text. An error about a value names no line of a text that no one saw.
pub fn value_of(data: &Bound<'_, PyAny>) -> PyResult<Value> {
    let py = data.py();
    let paths = [("default", py.import("os")?.getattr("fspath")?)].into_py_dict(py)?;
    let text: String = py.import("json")?.call_method("dumps", (data,), Some(&paths))?.extract()?;
    serde_json::from_str(&text).map_err(|cause| InputError::new_err(format!("bad option: {cause}")))
}
