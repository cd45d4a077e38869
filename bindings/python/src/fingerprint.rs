//! Knowing a screen again.

use std::borrow::Cow;

use pyo3::prelude::*;
use pyo3::types::PyString;
use tapsight::screen;

use crate::errors::OrRaise;
use crate::image_arg::ImageArg;
use crate::json::plain;

/// What is kept of an image in order to know its screen again.
#[pyfunction]
fn fingerprint(py: Python<'_>, image: ImageArg) -> Fingerprint {
    Fingerprint(py.detach(|| screen::Fingerprint::new(&image.frame())))
}

/// Whether two images or fingerprints show the same screen.
///
/// Animation, counters, banners, size and compression do not matter. A dialog, its text and the chosen tab do.
#[pyfunction]
fn same_screen(py: Python<'_>, a: ScreenArg, b: ScreenArg) -> bool {
    py.detach(|| a.fingerprint().same_screen(&b.fingerprint()))
}

/// An argument that is a fingerprint, or an image to take one from.
enum ScreenArg {
    Known(Py<Fingerprint>),
    Image(ImageArg),
}

impl ScreenArg {
    fn fingerprint(&self) -> Cow<'_, screen::Fingerprint> {
        match self {
            Self::Known(known) => Cow::Borrowed(&known.get().0),
            Self::Image(image) => Cow::Owned(screen::Fingerprint::new(&image.frame())),
        }
    }
}

impl FromPyObject<'_, '_> for ScreenArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.cast::<Fingerprint>() {
            Ok(known) => Ok(Self::Known(known.to_owned().unbind())),
            Err(_) => object.extract().map(Self::Image),
        }
    }
}

/// A screen's fingerprint. Store `bytes(it)` or `str(it)`, and open either with `Fingerprint(stored)`.
#[pyclass(frozen, eq, module = "tapsight")]
#[derive(PartialEq)]
pub struct Fingerprint(screen::Fingerprint);

#[pymethods]
impl Fingerprint {
    #[new]
    fn new(stored: &Bound<'_, PyAny>) -> PyResult<Self> {
        match stored.cast::<PyString>() {
            Ok(text) => text.to_str()?.parse(),
            Err(_) => screen::Fingerprint::from_bytes(&stored.extract::<Cow<'_, [u8]>>()?),
        }
        .map(Self)
        .or_raise()
    }

    /// From 0 for equal pictures to 1. Below 0.5 they show the same screen.
    fn distance(&self, py: Python<'_>, other: ScreenArg) -> f32 {
        self.compare(py, other).0.distance
    }

    /// The verdict on this screen and another, with its reason and evidence.
    fn compare(&self, py: Python<'_>, other: ScreenArg) -> Comparison {
        Comparison(py.detach(|| self.0.compare(&other.fingerprint())))
    }

    fn __bytes__(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| self.0.to_bytes())
    }

    fn __getnewargs__(&self, py: Python<'_>) -> (Vec<u8>,) {
        (self.__bytes__(py),)
    }

    fn __str__(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.to_string())
    }

    fn __repr__(&self) -> String {
        format!("<{:?}>", self.0)
    }
}

/// The verdict on two screens. It is true where they are the same.
#[pyclass(frozen, module = "tapsight")]
pub struct Comparison(pub screen::Comparison);

#[pymethods]
impl Comparison {
    /// Whether they are the same screen.
    #[getter]
    fn same(&self) -> bool {
        self.0.same
    }

    /// From 0 for equal pictures to 1.
    #[getter]
    fn distance(&self) -> f32 {
        self.0.distance
    }

    /// Why they are not the same: "shape", "layout", "dialog", "text", "tab" or "shade". None where they are.
    #[getter]
    fn reason(&self) -> Option<&'static str> {
        self.0.reason.map(screen::Reason::name)
    }

    /// What was measured, by name.
    #[getter]
    fn evidence<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0.evidence)
    }

    fn __bool__(&self) -> bool {
        self.0.same
    }

    fn __repr__(&self) -> String {
        format!("<Comparison: {}>", self.0)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(fingerprint, module)?)?;
    module.add_function(wrap_pyfunction!(same_screen, module)?)?;
    module.add_class::<Fingerprint>()?;
    module.add_class::<Comparison>()
}
