//! Packs.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use tapsight::pack;
use tapsight::text::ReadText;
use tapsight::{BoardReader, Error, Rect, cases, default_text};

use crate::board::Board;
use crate::embedder::Embedder;
use crate::errors::{InputError, OrRaise, in_range};
use crate::identity::Gallery;
use crate::image_arg::ImageArg;
use crate::json::plain;
use crate::reader;
use crate::teach::{Lesson, NewFrame, PackReport};
use crate::text::TextReader;

pyo3::import_exception!(tapsight.errors, PackError);

/// What tapsight knows about one game, from a folder, a zip file or a zip file's bytes.
///
/// A pack with problems raises `PackError`, which lists them all.
#[pyclass(frozen, module = "tapsight")]
pub struct Pack {
    pub pack: Arc<pack::Pack>,
    pub source: Py<PyAny>,
}

#[pymethods]
impl Pack {
    #[new]
    pub fn new(source: &Bound<'_, PyAny>) -> PyResult<Self> {
        let py = source.py();
        let pack = if let Ok(zip) = source.cast::<PyBytes>().map(|zip| zip.as_bytes()) {
            py.detach(|| tapsight::pack_from_zip(zip))
        } else {
            let path: PathBuf = source.extract()?;
            py.detach(|| tapsight::load_pack(path))
        };
        if let Err(error @ Error::Pack { problems, .. }) = &pack {
            return Err(PackError::new_err((error.to_string(), plain(py, &problems.problems)?.unbind())));
        }
        Ok(Self { pack: Arc::new(pack.or_raise()?), source: source.clone().unbind() })
    }

    /// Writes a small pack with comments into a new or empty folder, and opens it.
    #[staticmethod]
    fn create(folder: &Bound<'_, PyAny>) -> PyResult<Self> {
        tapsight::new_pack(folder.extract::<PathBuf>()?).or_raise()?;
        Self::new(folder)
    }

    /// The game's name.
    #[getter]
    fn name(&self) -> &str {
        &self.pack.manifest.name
    }

    /// The names of its screens, in the order in which they are tried.
    #[getter]
    fn screens(&self) -> Vec<&str> {
        self.pack.manifest.screens.names().collect()
    }

    /// The names of its missions.
    #[getter]
    fn missions(&self) -> Vec<&String> {
        self.pack.missions.keys().collect()
    }

    /// The names of its workflows.
    #[getter]
    fn workflows(&self) -> Vec<&String> {
        self.pack.workflows.keys().collect()
    }

    /// The skills that a model is given on a screen, by name.
    #[pyo3(signature = (screen=None, capabilities=Vec::new()))]
    fn skills<'py>(
        &self,
        py: Python<'py>,
        screen: Option<&str>,
        capabilities: Vec<String>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let skills = self.pack.skills_for(screen, &capabilities);
        pyo3::types::IntoPyDict::into_py_dict(skills.into_iter().map(|skill| (&skill.name, &skill.body)), py)
    }

    /// One of the folders of `galleries/`, ready to identify with.
    #[pyo3(signature = (name, *, embedder=None))]
    fn gallery(&self, py: Python<'_>, name: &str, embedder: Option<&Embedder>) -> PyResult<Gallery> {
        let Embedder(embedder, recipe) = Embedder::or_default(py, embedder)?;
        py.detach(|| self.pack.gallery(name, embedder)).map(|gallery| Gallery(gallery.into(), recipe)).or_raise()
    }

    /// What the pack makes of an image: its "screen", "hits", "counters" and "goals".
    ///
    /// With `text=False` nothing is read, and no model is needed.
    #[pyo3(signature = (image, *, text=true))]
    fn see<'py>(&self, py: Python<'py>, image: ImageArg, text: bool) -> PyResult<Bound<'py, PyAny>> {
        let reader = text.then(|| TextReader::shared(py)).transpose()?;
        let text = reader.as_ref().map(|reader| &reader.0 as &dyn ReadText);
        let sight = py.detach(|| cases::see(&self.pack, &image.frame(), text));
        plain(py, &sight.or_raise()?)
    }

    /// The board in an image, as the pack's taught boards, pieces and `board` keys have it read, or None.
    fn read_board(&self, py: Python<'_>, image: ImageArg) -> PyResult<Option<Board>> {
        let read = py.detach(|| {
            let frame = image.frame();
            BoardReader::with_hints(self.pack.board_hints(frame.bounds())).map(|mut it| it.read(&frame).cloned())
        });
        Ok(read.or_raise()?.map(|board| Board::wrap(board, Some(image))))
    }

    /// A reader that knows the same, for frame after frame of this `size`, as (width, height).
    fn board_reader(
        &self,
        py: Python<'_>,
        #[pyo3(from_py_with = in_range)] size: [usize; 2],
    ) -> PyResult<reader::BoardReader> {
        reader::BoardReader::with_hints(py, self.pack.board_hints(Rect::new(0, 0, size[0], size[1])))
    }

    /// Starts to correct the board in an image, from whatever has been taught on that image before.
    fn teach(&self, py: Python<'_>, image: ImageArg) -> PyResult<Lesson> {
        Ok(Lesson::new(self.pack.clone(), self.folder(py)?, image.frame().to_image()))
    }

    /// Keeps an image as a case that expects what the pack sees in it now, and returns the case's name.
    #[pyo3(signature = (image, name=None, *, text=true))]
    fn keep(&self, py: Python<'_>, image: ImageArg, name: Option<&str>, text: bool) -> PyResult<String> {
        let (folder, reader) = (self.folder(py)?, text.then(default_text));
        let kept = py.detach(|| {
            let kept = cases::keep(&self.pack, &image.frame(), name, reader.as_deref())?;
            kept.save(&folder).map(|()| kept.name)
        });
        kept.or_raise()
    }

    /// Runs the cases in the pack's folder, as that is now.
    ///
    /// `frames` are a new build's images, folders of them or runs. Each is checked against the case of its screen.
    #[pyo3(signature = (frames=Vec::new(), *, text=true))]
    fn test(&self, py: Python<'_>, frames: Vec<NewFrame>, text: bool) -> PyResult<PackReport> {
        let (folder, reader) = (self.folder(py)?, text.then(default_text));
        let report = py.detach(|| {
            let mut options = cases::Options { text: reader.as_deref(), ..Default::default() };
            for (at, frame) in frames.iter().enumerate() {
                match frame {
                    NewFrame::Path(path) => options.frames.push(path.clone()),
                    NewFrame::Image(image) => options.images.push((format!("frames[{at}]"), image.frame().to_image())),
                }
            }
            cases::test(&folder, &options)
        });
        report.map(PackReport).or_raise()
    }

    /// The pack as it was read, as plain data.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &*self.pack)
    }

    fn __getnewargs__(&self, py: Python<'_>) -> (Py<PyAny>,) {
        (self.source.clone_ref(py),)
    }

    fn __repr__(&self) -> String {
        format!("<Pack {:?}: {}>", self.name(), self.pack)
    }
}

impl Pack {
    fn folder(&self, py: Python<'_>) -> PyResult<PathBuf> {
        let folder = self.source.extract::<PathBuf>(py).ok().filter(|path| path.is_dir());
        folder.ok_or_else(|| InputError::new_err("a pack is taught and tested in its folder: open that"))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Pack>()
}
