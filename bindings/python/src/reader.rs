//! Reading boards from images.

use pyo3::prelude::*;
use pyo3::types::PyMapping;
use tapsight::Hints;

use crate::board::Board;
use crate::errors::{OrRaise, in_range};
use crate::geometry::BoxArg;
use crate::image_arg::ImageArg;
use crate::shared::Shared;
use crate::swaps::Swap;

/// The match-3 board in a screenshot of any game, or None where there is none.
///
/// The board refers to the image, to draw itself on. For a stream of frames, use a BoardReader.
#[pyfunction]
fn read_board(py: Python<'_>, image: ImageArg) -> Option<Board> {
    py.detach(|| tapsight::read_board(&image.frame())).map(|board| Board::wrap(board, Some(image)))
}

/// Reads frame after frame of one game, much faster than `read_board`, and keeps geometry and kinds stable.
///
/// The hints are optional: the board's `region` as a box, its `size` as (rows, cols), and `examples` as
/// {name: image of one piece}.
#[pyclass(frozen, module = "tapsight")]
pub struct BoardReader(Shared<tapsight::BoardReader>, pub Hints);

impl BoardReader {
    pub fn with_hints(py: Python<'_>, hints: Hints) -> PyResult<Self> {
        Ok(Self(Shared::new(py.detach(|| tapsight::BoardReader::with_hints(hints.clone())).or_raise()?), hints))
    }
}

#[pymethods]
impl BoardReader {
    #[new]
    #[pyo3(signature = (*, region = None, size = None, examples = None))]
    fn new(
        py: Python<'_>,
        region: Option<BoxArg>,
        #[pyo3(from_py_with = in_range)] size: Option<[usize; 2]>,
        examples: Option<&Bound<'_, PyMapping>>,
    ) -> PyResult<Self> {
        let examples: Vec<(String, ImageArg)> = examples.map_or(Ok(Vec::new()), |named| named.items()?.extract())?;
        let examples = examples.into_iter().map(|(name, image)| (name, image.frame().to_image())).collect();
        let region = region.map(|region| region.0);
        Self::with_hints(py, Hints { region, size: size.map(Into::into), examples, taught: Vec::new() })
    }

    /// The board in the next frame, or None. It does not keep the frame alive.
    fn read(&self, py: Python<'_>, image: ImageArg) -> Option<Board> {
        self.0.with(py, |reader| reader.read(&image.frame()).cloned()).map(|board| Board::wrap(board, None))
    }

    /// Whether the last few frames agree, idle sparkle and hints aside.
    #[getter]
    fn settled(&self, py: Python<'_>) -> bool {
        self.0.with(py, |reader| reader.settled())
    }

    /// Goes up when a new layout is noticed. Kinds can be compared within one layout.
    #[getter]
    fn layout(&self, py: Python<'_>) -> u32 {
        self.0.with(py, |reader| reader.layout())
    }

    /// Teaches the reader that the game refused this swap of this board.
    fn refused(&self, py: Python<'_>, board: &Board, swap: &Swap) -> PyResult<()> {
        let (board, from, to) = (board.inner(), swap.0.from, swap.0.to);
        board.check_swap(from, to).or_raise()?;
        self.0.with(py, |reader| reader.refused(board, from, to));
        Ok(())
    }

    /// Forgets all but the hints.
    fn reset(&self, py: Python<'_>) {
        self.0.with(py, tapsight::BoardReader::reset);
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(read_board, module)?)?;
    module.add_class::<BoardReader>()
}
