//! Teaching a board, and a pack's tests.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use tapsight::board::{Correction, Placement};
use tapsight::pack::{self, Teaching};
use tapsight::{Content, Image, Place, cases, teach};

use crate::board::Board;
use crate::errors::{InputError, OrRaise, in_range};
use crate::geometry::BoxArg;
use crate::image_arg::ImageArg;
use crate::json::plain;
use crate::pack::Pack;
use crate::shared::Shared;

/// The board of one screenshot, as it is being corrected. `Pack.teach` starts one.
#[pyclass(frozen, module = "tapsight")]
pub struct Lesson {
    pack: Arc<pack::Pack>,
    folder: PathBuf,
    image: Arc<Image>,
    teaching: Shared<Teaching>,
}

impl Lesson {
    pub fn new(pack: Arc<pack::Pack>, folder: PathBuf, image: Image) -> Self {
        let teaching = Shared::new(teach::earlier(&pack, &image.frame()));
        Self { pack, folder, image: Arc::new(image), teaching }
    }

    /// The board after `change`, which is kept only if it is taken.
    fn changed(&self, py: Python<'_>, change: impl FnOnce(&mut Teaching) + Send) -> PyResult<Option<Board>> {
        let board = self.teaching.with(py, |teaching| {
            let mut changed = teaching.clone();
            change(&mut changed);
            let board = teach::preview(&self.pack, &self.image.frame(), &changed)?;
            if board.is_some() {
                *teaching = changed;
            }
            Ok::<_, tapsight::Error>(board)
        });
        Ok(board.or_raise()?.map(|board| Board::wrap(board, Some(self.image.clone().into()))))
    }
}

#[pymethods]
impl Lesson {
    /// The board with the corrections so far, or None where none is found. Every kind has a name.
    #[getter]
    fn board(&self, py: Python<'_>) -> PyResult<Option<Board>> {
        self.changed(py, |_| {})
    }

    /// Puts the grid in place, and returns the board. `box` is around all cells, and may be a little off.
    ///
    /// Marks are by row and column, so the earlier ones are dropped.
    fn grid(
        &self,
        py: Python<'_>,
        r#box: BoxArg,
        #[pyo3(from_py_with = in_range)] rows: usize,
        #[pyo3(from_py_with = in_range)] cols: usize,
    ) -> PyResult<Option<Board>> {
        let grid = Some(Placement { rect: r#box.0, rows, cols });
        self.changed(py, |teaching| *teaching = Teaching { grid, marks: Vec::new() })
    }

    /// Says what a cell holds, and so every cell that looks the same. Returns the board.
    ///
    /// `content` is "piece", "bonus", "locked", "obstacle", "hole" or "unknown". `kind` is any name, old or new.
    #[pyo3(signature = (row, col, content = "piece", *, kind = None))]
    fn mark(
        &self,
        py: Python<'_>,
        #[pyo3(from_py_with = in_range)] row: usize,
        #[pyo3(from_py_with = in_range)] col: usize,
        content: &str,
        kind: Option<String>,
    ) -> PyResult<Board> {
        let content: Content = serde_json::from_value(content.to_lowercase().into())
            .map_err(|cause| InputError::new_err(format!("bad content: {cause}. A kind goes in `kind=`")))?;
        let mark = Correction { cell: Place::new(row, col), content, kind };
        let board = self.changed(py, |teaching| teaching.marks.push(mark))?;
        board.ok_or_else(|| InputError::new_err("no board is found in this image: call `grid` first"))
    }

    /// Keeps the whole board, as it now stands, in the pack's folder. Returns the pack with what it has learnt.
    fn save(&self, py: Python<'_>) -> PyResult<Pack> {
        let saved = self.teaching.with(py, |teaching| {
            let teach::Lesson { name, files, .. } = teach::lesson(&self.pack, &self.image.frame(), teaching)?;
            cases::Kept { name, files }.save(&self.folder)
        });
        saved.or_raise()?;
        Pack::new(&(&self.folder).into_pyobject(py)?)
    }
}

/// What a pack's tests found. It is true where all passed, and prints as `tapsight pack test` does.
#[pyclass(frozen, module = "tapsight")]
pub struct PackReport(pub cases::Report);

#[pymethods]
impl PackReport {
    /// Whether every case passed.
    #[getter]
    fn passed(&self) -> bool {
        self.0.passed
    }

    /// Each case's "name", "frame", "passed" and "differences".
    #[getter]
    fn cases<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0.cases)
    }

    /// The new frames that show the screen of no case.
    #[getter]
    fn unmatched(&self) -> Vec<String> {
        self.0.unmatched.clone()
    }

    /// One page of HTML, with what was expected beside what is seen.
    fn html(&self) -> String {
        self.0.page()
    }

    fn __bool__(&self) -> bool {
        self.0.passed
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Lesson>()?;
    module.add_class::<PackReport>()
}

/// A new build's frame: a path, which may be a folder or a run, or any other image.
#[derive(FromPyObject)]
pub enum NewFrame {
    Path(PathBuf),
    Image(ImageArg),
}
