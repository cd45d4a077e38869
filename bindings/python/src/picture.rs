//! Pictures that the library makes, such as overlays.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::{PyArray1, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use tapsight::{Image, PixelFormat, files};

use crate::errors::{InputError, OrRaise};
use crate::image_arg::ImageArg;

/// A picture that shows itself in a notebook, and that any function here takes as an image.
///
/// `Picture(image)` decodes or copies an image as every other function would see it.
#[pyclass(frozen, module = "tapsight")]
pub struct Picture(Arc<Image>);

impl From<Image> for Picture {
    /// Python knows only red-first pixels.
    fn from(image: Image) -> Self {
        Self(Arc::new(match image.format() {
            PixelFormat::Bgr | PixelFormat::Bgra => image.frame().convert(PixelFormat::Rgb),
            _ => image,
        }))
    }
}

impl Picture {
    /// The pixels, shared.
    pub fn image(&self) -> Arc<Image> {
        Arc::clone(&self.0)
    }

    /// The picture as a PNG, for a result's `_repr_png_`.
    pub fn png(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| files::encode_png(&self.0.frame()))
    }
}

#[pymethods]
impl Picture {
    #[new]
    fn new(py: Python<'_>, image: ImageArg) -> Self {
        py.detach(|| image.into_image().into())
    }

    /// `(width, height)` in pixels.
    #[getter]
    fn size(&self) -> (usize, usize) {
        (self.0.width(), self.0.height())
    }

    /// Writes the picture as a PNG.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| files::save_png(&self.0.frame(), path)).or_raise()
    }

    /// A copy as a uint8 array: HxW for gray, HxWx3 for RGB, HxWx4 for RGBA.
    fn to_numpy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
        let shape = [self.0.height(), self.0.width(), self.0.format().bytes()];
        PyArray1::from_slice(py, self.0.bytes()).reshape(if shape[2] == 1 { &shape[..2] } else { &shape[..] })
    }

    /// For `numpy.asarray`, which then converts to `dtype` itself.
    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        #[expect(unused_variables, reason = "NumPy passes it")] dtype: Option<Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
        if copy == Some(false) { Err(InputError::new_err("a Picture's array is a copy")) } else { self.to_numpy(py) }
    }

    fn _repr_png_(&self, py: Python<'_>) -> Vec<u8> {
        self.png(py)
    }

    fn __repr__(&self) -> String {
        format!("<Picture {}x{} {}>", self.0.width(), self.0.height(), self.0.format())
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Picture>()
}
