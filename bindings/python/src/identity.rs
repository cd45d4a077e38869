//! Galleries of named references, and the registry of characters.

use std::path::PathBuf;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use pyo3::prelude::*;
use pyo3::types::{PyList, PyMapping, PyTuple};
use tapsight::identity;

use crate::embedder::{Embedder, Recipe};
use crate::errors::{OrRaise, blame};
use crate::geometry::{BoxArg, BoxTuple, box_tuple};
use crate::image_arg::ImageArg;
use crate::notebook::{self, shown};
use crate::shared::Shared;

/// The name of what a box shows.
#[pyclass(frozen, eq, module = "tapsight")]
#[derive(PartialEq)]
pub struct Match(pub identity::Match);

#[pymethods]
impl Match {
    /// The reference's name.
    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }

    /// From 0 to 1, where 1 is a perfect match.
    #[getter]
    fn score(&self) -> f32 {
        self.0.score
    }

    fn _repr_png_<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        notebook::png(this)
    }

    fn __repr__(&self) -> String {
        format!("<Match {}>", self.0)
    }
}

/// Names items and portraits from references, whose alpha is their mask.
///
/// It takes a mapping from names to an image or a list of them, a folder of pictures, or a file that `save` wrote.
#[pyclass(frozen, module = "tapsight")]
pub struct Gallery(pub RwLock<identity::Gallery>, pub Recipe);

impl Gallery {
    /// For a caller that has released the GIL.
    pub fn read(&self) -> RwLockReadGuard<'_, identity::Gallery> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Gallery {
    #[new]
    #[pyo3(signature = (references=None, *, embedder=None))]
    fn new(py: Python<'_>, references: Option<&Bound<'_, PyAny>>, embedder: Option<&Embedder>) -> PyResult<Self> {
        let Embedder(embedder, recipe) = Embedder::or_default(py, embedder)?;
        if let Some(Ok(path)) = references.map(|references| references.extract::<PathBuf>()) {
            return py
                .detach(|| identity::load_gallery(embedder, path))
                .map(|known| Self(known.into(), recipe))
                .or_raise();
        }
        let gallery = Self(RwLock::new(identity::Gallery::new(embedder)), recipe);
        if let Some(references) = references {
            gallery.add(py, references.cast()?)?;
        }
        Ok(gallery)
    }

    /// Adds references: a mapping from names to an image or a list of them. A name keeps those that it had.
    fn add(&self, py: Python<'_>, references: &Bound<'_, PyMapping>) -> PyResult<()> {
        let mut named = Vec::new();
        for item in references.items()? {
            let (name, value): (String, Bound<'_, PyAny>) = item.extract()?;
            let several = value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>();
            let images = if several { value.extract::<Vec<ImageArg>>() } else { value.extract().map(|one| vec![one]) };

            named.extend(
                images.map_err(|error| blame(py, &name, error))?.into_iter().map(|image| (name.clone(), image)),
            );
        }
        let frames: Vec<_> = named.iter().map(|(name, image)| (name.as_str(), image.frame())).collect();
        py.detach(|| self.0.write().unwrap_or_else(PoisonError::into_inner).add(&frames)).or_raise()
    }

    /// The names, in order.
    #[getter]
    fn names(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| self.read().names().into_iter().map(String::from).collect())
    }

    /// What `box`, or the whole image, shows. None for a stranger, a look-alike, or art that two names share.
    #[pyo3(signature = (image, r#box=None))]
    fn identify<'py>(&self, py: Python<'py>, image: ImageArg, r#box: Option<BoxArg>) -> PyResult<Bound<'py, PyAny>> {
        let rect = r#box.map_or(image.frame().bounds(), |rect| rect.0);
        let found = py.detach(|| self.read().identify(&image.frame(), rect)).or_raise()?;
        shown(py, image, found, |found| found.map(Match), move |canvas, found| canvas.answer(rect, found.as_ref()))
    }

    /// Writes one file, with the references' pictures.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| identity::save_gallery(&self.read(), path)).or_raise()
    }

    /// How many references it has.
    fn __len__(&self, py: Python<'_>) -> usize {
        py.detach(|| self.read().len())
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("<Gallery of {} references>", self.__len__(py))
    }
}

/// One character in one frame.
#[pyclass(frozen, eq, module = "tapsight")]
#[derive(PartialEq)]
pub struct Sighting(pub identity::Sighting);

#[pymethods]
impl Sighting {
    /// From 1001 to 9999, in the order in which characters were first seen.
    #[getter]
    fn id(&self) -> u16 {
        self.0.id
    }

    /// `(x, y, width, height)`.
    #[getter]
    fn r#box(&self) -> BoxTuple {
        box_tuple(self.0.rect)
    }

    /// The middle of the box.
    #[getter]
    fn center(&self) -> (f32, f32) {
        self.0.rect.center().into()
    }

    /// How like its earlier views it is, up to 1. For a new character, how like the nearest other one.
    #[getter]
    fn score(&self) -> f32 {
        self.0.score
    }

    /// Whether this sighting made the ID.
    #[getter(new)]
    fn is_new(&self) -> bool {
        self.0.new
    }

    fn __repr__(&self) -> String {
        format!("<Sighting {}>", self.0)
    }
}

/// Gives each character a four-digit ID, and the same one when it is seen again. `path` is a file that `save` wrote.
#[pyclass(frozen, module = "tapsight")]
pub struct Registry(pub Shared<identity::Registry>, pub Recipe);

#[pymethods]
impl Registry {
    #[new]
    #[pyo3(signature = (path=None, *, embedder=None))]
    fn new(py: Python<'_>, path: Option<PathBuf>, embedder: Option<&Embedder>) -> PyResult<Self> {
        let Embedder(embedder, recipe) = Embedder::or_default(py, embedder)?;
        Ok(Self(
            Shared::new(match path {
                Some(path) => py.detach(|| identity::load_registry(embedder, path)).or_raise()?,
                None => identity::Registry::new(embedder),
            }),
            recipe,
        ))
    }

    /// Finds the characters in a frame, from left to right, and registers those that are new.
    fn see<'py>(&self, py: Python<'py>, image: ImageArg) -> PyResult<Bound<'py, PyAny>> {
        let seen = self.0.with(py, |registry| registry.see(&image.frame())).or_raise()?;
        let wrap = |seen: Vec<_>| seen.into_iter().map(Sighting).collect::<Vec<_>>();
        shown(py, image, seen, wrap, |canvas, seen| canvas.sightings(seen))
    }

    /// The same for the character in each box. None where a box shows none.
    fn see_boxes(&self, py: Python<'_>, image: ImageArg, boxes: Vec<BoxArg>) -> PyResult<Vec<Option<Sighting>>> {
        let boxes: Vec<_> = boxes.into_iter().map(|rect| rect.0).collect();
        let sightings = self.0.with(py, |registry| registry.see_boxes(&image.frame(), &boxes)).or_raise()?;
        Ok(sightings.into_iter().map(|sighting| sighting.map(Sighting)).collect())
    }

    /// Writes one file, with a few pictures of each character.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.0.with(py, |registry| identity::save_registry(registry, path)).or_raise()
    }

    /// How many characters it knows.
    fn __len__(&self, py: Python<'_>) -> usize {
        self.0.with(py, |registry| registry.len())
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("<Registry of {} characters>", self.__len__(py))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Match>()?;
    module.add_class::<Gallery>()?;
    module.add_class::<Sighting>()?;
    module.add_class::<Registry>()
}
