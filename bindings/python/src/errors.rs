//! The library's errors as Python's exceptions, which `errors.py` declares, and the checks that arguments share.

use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use tapsight::{Error, Fault};

pyo3::import_exception!(tapsight.errors, DeviceError);
pyo3::import_exception!(tapsight.errors, ImageError);
pyo3::import_exception!(tapsight.errors, InputError);
pyo3::import_exception!(tapsight.errors, ModelError);
pyo3::import_exception!(tapsight.errors, OutputError);

/// Stands in for `?`, which cannot convert between two other crates' errors.
pub trait OrRaise<T> {
    /// Turns the error into the exception that suits it.
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(Into::into).map_err(|error| match error.fault() {
            Fault::Image => ImageError::new_err(error.to_string()),
            Fault::Input => InputError::new_err(error.to_string()),
            Fault::Device => DeviceError::new_err(error.to_string()),
            // Ctrl-C ends a model's work with an error, and is the real news.
            Fault::Model => {
                Python::attach(|py| py.check_signals()).err().unwrap_or_else(|| ModelError::new_err(error.to_string()))
            }
            Fault::Output => OutputError::new_err(error.to_string()),
        })
    }
}

/// Extracts an argument that holds whole numbers. One that is out of range is bad input, and no `OverflowError`.
pub fn in_range<'py, T: FromPyObjectOwned<'py>>(argument: &Bound<'py, PyAny>) -> PyResult<T> {
    argument.extract().map_err(Into::into).map_err(|error: PyErr| {
        if error.is_instance_of::<PyOverflowError>(argument.py()) {
            InputError::new_err(format!("a number is negative or too large: got {argument}"))
        } else {
            error
        }
    })
}

/// The seconds for which a key is held, as an action has them.
pub fn milliseconds(seconds: f64, name: &str) -> PyResult<u32> {
    Ok(tapsight::screen::seconds(seconds, name).or_raise()?.as_millis().try_into().unwrap_or(u32::MAX))
}

/// The same exception, about the item of a mapping that is called `name`.
pub fn blame(py: Python<'_>, name: &str, error: PyErr) -> PyErr {
    PyErr::from_type(error.get_type(py), format!("{name}: {}", error.value(py)))
}
