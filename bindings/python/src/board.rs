//! Boards and their cells.

use std::borrow::Cow;
use std::collections::BTreeMap;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyTuple};
use tapsight::solver::{self, Solver};
use tapsight::{BoardReport, Lattice, Place};

use crate::errors::{InputError, OrRaise, in_range};
use crate::geometry::{BoxTuple, box_tuple};
use crate::image_arg::ImageArg;
use crate::json::plain;
use crate::picture::Picture;
use crate::swaps::{GoalKey, Rules, Swap, goals_on};

/// A match-3 board, read from pixels or supplied by the game.
///
/// To supply one, give rows of letters such as "AABA/CDCD", or a list of rows. An item of a row is a kind (an int),
/// None for a hole, or one cell's letters such as "#". `origin` is the centre of the top left cell, and `pitch` the
/// distance between columns and between rows.
#[pyclass(frozen, module = "tapsight")]
pub struct Board {
    board: tapsight::Board,
    /// What to draw on.
    source: Option<ImageArg>,
    /// Made on first use, since a player that wants only swaps should not pay for them.
    cells: PyOnceLock<Py<PyTuple>>,
}

impl Board {
    pub fn wrap(board: tapsight::Board, source: Option<ImageArg>) -> Self {
        Self { board, source, cells: PyOnceLock::new() }
    }

    pub fn inner(&self) -> &tapsight::Board {
        &self.board
    }

    fn report<'a>(&'a self, swaps: &'a [solver::Swap]) -> BoardReport<'a> {
        BoardReport { board: Some(&self.board), swaps }
    }

    fn given_or_plain(&self, swaps: Option<Vec<Bound<'_, Swap>>>) -> Vec<solver::Swap> {
        swaps.map_or_else(|| self.board.swaps(), |swaps| swaps.iter().map(|swap| swap.get().0).collect())
    }
}

fn supplied_cell(item: &Bound<'_, PyAny>, place: Place) -> PyResult<tapsight::Cell> {
    let cell = if item.is_none() {
        Some(tapsight::Cell::HOLE)
    } else if let Ok(letters) = item.extract::<&str>() {
        letters.parse::<tapsight::Board>().ok().filter(|one| one.cells.len() == 1).map(|one| one.cells[0])
    } else {
        item.extract().ok().map(tapsight::Cell::piece)
    };
    cell.ok_or_else(|| {
        InputError::new_err(format!(
            "bad board: {place} is {item:?}, not a kind from 0 to 255, None or a cell's letters"
        ))
    })
}

fn supplied_rows(rows: &Bound<'_, PyAny>) -> PyResult<Vec<Vec<tapsight::Cell>>> {
    // One more than is allowed, so that an endless iterator is refused like a large board.
    let limit = tapsight::board::MAX_SIDE + 1;
    let cells = |(row, items): (usize, PyResult<Bound<'_, PyAny>>)| {
        let items = items?;
        // Bytes would pass for a row of kinds.
        let cells = items.try_iter().ok().filter(|_| !items.is_instance_of::<PyBytes>()).ok_or_else(|| {
            InputError::new_err(format!("bad board: row {row} is {items:?}, not a str or a list of cells"))
        })?;
        cells.take(limit).enumerate().map(|(col, item)| supplied_cell(&item?, Place { row, col })).collect()
    };
    rows.try_iter()?.take(limit).enumerate().map(cells).collect()
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (cells, *, origin = [0.0, 0.0], pitch = [1.0, 1.0], names = Vec::new()))]
    fn new(cells: &Bound<'_, PyAny>, origin: [f32; 2], pitch: [f32; 2], names: Vec<String>) -> PyResult<Self> {
        let lattice = Lattice { x0: origin[0], y0: origin[1], dx: pitch[0], dy: pitch[1] };
        let text = cells.extract::<String>().or_else(|_| cells.extract::<Vec<String>>().map(|lines| lines.join("\n")));
        let board = match text {
            Ok(text) => (text.parse::<tapsight::Board>())
                .and_then(|board| tapsight::Board::new(lattice, board.rows, board.cols, board.cells)),
            Err(_) => tapsight::Board::from_rows(lattice, supplied_rows(cells)?),
        };
        Ok(Self::wrap(tapsight::Board { names, ..board.or_raise()? }, None))
    }

    /// How many rows.
    #[getter]
    fn rows(&self) -> usize {
        self.board.rows
    }

    /// How many columns.
    #[getter]
    fn cols(&self) -> usize {
        self.board.cols
    }

    /// The box around all cells.
    #[getter]
    fn r#box(&self) -> BoxTuple {
        box_tuple(self.board.bounds())
    }

    /// The pixels between columns, and between rows.
    #[getter]
    fn pitch(&self) -> (f32, f32) {
        (self.board.lattice.dx, self.board.lattice.dy)
    }

    /// `cells[row][col]`, from the top left.
    #[getter]
    fn cells(&self, py: Python<'_>) -> PyResult<&Py<PyTuple>> {
        let board = &self.board;
        self.cells.get_or_try_init(py, || {
            let row = |row| PyTuple::new(py, (0..board.cols).map(|col| Cell::on(board, Place { row, col })));
            Ok(PyTuple::new(py, (0..board.rows).map(row).collect::<PyResult<Vec<_>>>()?)?.unbind())
        })
    }

    /// Every legal swap, best first: by certainty, then gain toward goals, obstacles hit and size.
    ///
    /// `goals` gives how many more are wanted of a kind (by number or name), of "obstacles" or of "locks".
    #[pyo3(signature = (rules = None, goals = None))]
    fn swaps(
        &self,
        rules: Option<&Rules>,
        #[pyo3(from_py_with = in_range)] goals: Option<BTreeMap<GoalKey, u32>>,
    ) -> PyResult<Vec<Swap>> {
        let goals = goals_on(&self.board, goals.unwrap_or_default())?;
        let mut solver = Solver::new(rules.map(|rules| rules.0).unwrap_or_default());
        Ok(solver.solve(&self.board, &goals).iter().copied().map(Swap).collect())
    }

    /// The grid, the kinds and the swaps, drawn on `image`.
    ///
    /// With no image, a board from `read_board` is drawn on its own, and any other on a plain ground.
    #[pyo3(signature = (image = None, swaps = None))]
    fn overlay(&self, py: Python<'_>, image: Option<ImageArg>, swaps: Option<Vec<Bound<'_, Swap>>>) -> Picture {
        let swaps = self.given_or_plain(swaps);
        let (report, ground) = (self.report(&swaps), image.as_ref().or(self.source.as_ref()));
        py.detach(|| ground.map_or_else(|| report.diagram(), |ground| report.overlay(&ground.frame()))).into()
    }

    /// Each cell of a game's own board that `image` surely shows as something else, which finds rendering bugs.
    ///
    /// Each is a dict of its place, what the game has told and what is seen, in the game's kinds.
    fn check<'py>(&self, py: Python<'py>, image: ImageArg) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &py.detach(|| tapsight::check_board(&image.frame(), &self.board)).or_raise()?)
    }

    /// The board and its swaps, as `tapsight board --json` prints them.
    #[pyo3(signature = (swaps = None))]
    fn to_json(&self, swaps: Option<Vec<Bound<'_, Swap>>>) -> String {
        self.report(&self.given_or_plain(swaps)).to_json()
    }

    fn _repr_png_(&self, py: Python<'_>) -> Vec<u8> {
        self.overlay(py, None, None).png(py)
    }

    fn __str__(&self) -> String {
        self.board.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Board {}x{} {}>", self.board.rows, self.board.cols, self.board.to_string().replace('\n', "/"))
    }
}

/// One cell of a board.
#[pyclass(frozen, get_all, module = "tapsight")]
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Cell {
    /// `(row, col)`.
    place: (usize, usize),
    /// Its centre in the frame.
    center: (f32, f32),
    /// "piece", "bonus", "locked", "obstacle", "hole" or "unknown".
    content: Cow<'static, str>,
    /// Pieces of one kind match. None where it is unknown or not a piece.
    kind: Option<u8>,
    /// The kind's name, where examples or the game gave one.
    name: Option<String>,
    /// From 0 to 1. Below 0.5 the cell takes part in no swap.
    confidence: f32,
    /// Whether it surely holds something that a swap can move.
    movable: bool,
}

impl Cell {
    fn on(board: &tapsight::Board, place: Place) -> Self {
        let cell = board[place];
        let kind = cell.kind.filter(|_| cell.sure());
        Self {
            place: place.into(),
            center: board.center(place).into(),
            content: cell.content.name().into(),
            kind,
            name: kind.and_then(|kind| board.name(kind)).map(String::from),
            confidence: cell.confidence,
            movable: cell.movable(),
        }
    }
}

#[pymethods]
impl Cell {
    fn __repr__(&self) -> String {
        let kind = self.kind.map(|kind| format!(" of kind {kind}")).unwrap_or_default();
        format!("<Cell {} {}{kind}, confidence {:.2}>", Place::from(self.place), self.content, self.confidence)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Board>()?;
    module.add_class::<Cell>()
}
