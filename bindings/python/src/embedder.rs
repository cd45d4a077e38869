//! Pictures as vectors, and the search by patch features.

use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use tapsight::identity;
use tapsight::models::{Dinov2, Precision};

use crate::errors::{InputError, OrRaise, in_range};
use crate::image_arg::ImageArg;
use crate::templates::shown_hits;

/// DINOv2-small, looking at pictures at `size` pixels a side: a multiple of 14.
///
/// `precision` is "int8" or "full". Give one embedder to several galleries and registries, and they share the model.
#[pyclass(frozen, module = "tapsight")]
pub struct Embedder(pub identity::Embedder, pub Recipe);

/// What an embedder was asked for, from which it can be made again: its size, and whether its precision is full.
pub type Recipe = (Option<usize>, bool);

impl Embedder {
    pub fn of(py: Python<'_>, recipe @ (size, is_full): Recipe) -> PyResult<Self> {
        let precision = if is_full { Precision::Full } else { Precision::Int8 };
        let embedder = py.detach(|| identity::embedder_with(precision)).or_raise()?;
        Ok(Self(size.into_iter().try_fold(embedder, identity::Embedder::with_size).or_raise()?, recipe))
    }

    /// The one that the caller gave, or else the default.
    pub fn or_default(py: Python<'_>, given: Option<&Self>) -> PyResult<Self> {
        given.map_or_else(|| Self::of(py, Recipe::default()), |given| Ok(Self(given.0.clone(), given.1)))
    }
}

#[pymethods]
impl Embedder {
    #[new]
    #[pyo3(signature = (*, size=None, precision="int8"))]
    fn new(py: Python<'_>, #[pyo3(from_py_with = in_range)] size: Option<usize>, precision: &str) -> PyResult<Self> {
        match precision {
            "int8" | "full" => Self::of(py, (size, precision == "full")),
            other => Err(InputError::new_err(format!("the precision is \"int8\" or \"full\": got {other:?}"))),
        }
    }

    /// The model, its precision and the size. Vectors compare only where this is equal.
    #[getter]
    fn name(&self) -> String {
        self.0.name()
    }

    /// A float32 array with a unit-length row for each image.
    fn embed<'py>(&self, py: Python<'py>, images: Vec<ImageArg>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let vectors = py.detach(|| self.0.embed(&images.iter().map(ImageArg::frame).collect::<Vec<_>>())).or_raise()?;
        PyArray1::from_vec(py, vectors.concat()).reshape([images.len(), Dinov2::DIMENSIONS])
    }

    /// A float32 array of rows, columns and a unit vector, for about `count` patches that cover the image.
    #[pyo3(signature = (image, count=256))]
    fn patches<'py>(
        &self,
        py: Python<'py>,
        image: ImageArg,
        #[pyo3(from_py_with = in_range)] count: usize,
    ) -> PyResult<Bound<'py, PyArray3<f32>>> {
        let map = py.detach(|| self.0.patches(&image.frame(), count)).or_raise()?;
        let shape = [map.rows, map.columns, map.depth()];
        PyArray1::from_vec(py, map.values).reshape(shape)
    }

    /// Where `reference` is on `screen`, best first, however it is turned, mirrored or posed.
    fn find<'py>(&self, py: Python<'py>, reference: ImageArg, screen: ImageArg) -> PyResult<Bound<'py, PyAny>> {
        let hits = py.detach(|| self.0.find(&reference.frame(), &screen.frame())).or_raise()?;
        shown_hits(py, screen, hits)
    }

    fn __repr__(&self) -> String {
        format!("<Embedder {}>", self.0.name())
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Embedder>()
}
