//! Swaps, and the rules and goals that the solver takes.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use tapsight::board::Kind;
use tapsight::solver::{self, Goal, Target};

use crate::errors::InputError;

/// One legal swap of two neighbouring cells.
#[pyclass(frozen, eq, module = "tapsight")]
#[derive(PartialEq)]
pub struct Swap(pub solver::Swap);

#[pymethods]
impl Swap {
    /// The centre of the piece to drag.
    #[getter]
    fn start(&self) -> (f32, f32) {
        self.0.start.into()
    }

    /// The centre of the cell to drag it to.
    #[getter]
    fn end(&self) -> (f32, f32) {
        self.0.end.into()
    }

    /// The `(row, col)` of the start and of the end.
    #[getter]
    fn places(&self) -> ((usize, usize), (usize, usize)) {
        (self.0.from.into(), self.0.to.into())
    }

    /// "three", "four", "five", "l", "t", "square", or "bonus" where it is legal with no match.
    #[getter]
    fn shape(&self) -> String {
        format!("{:?}", self.0.shape).to_lowercase()
    }

    /// The `(row, col)` of each cell that the swap itself clears.
    #[getter]
    fn cleared(&self) -> Vec<(usize, usize)> {
        self.0.cleared.places().into_iter().map(Into::into).collect()
    }

    /// How many more cells are matched as pieces fall, whatever the refills are.
    #[getter]
    fn cascade(&self) -> u32 {
        self.0.cascade
    }

    /// Progress toward the goals, the cascade included.
    #[getter]
    fn gain(&self) -> u32 {
        self.0.gain
    }

    /// How many obstacles and locks are hit, the cascade included.
    #[getter]
    fn obstacles(&self) -> u32 {
        self.0.obstacles
    }

    /// The lowest confidence among its cells.
    #[getter]
    fn certainty(&self) -> f32 {
        self.0.certainty
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.places().into_pyobject(py)?.hash()
    }

    fn __repr__(&self) -> String {
        format!("<Swap {} to {}, {}, clears {}>", self.0.from, self.0.to, self.shape(), self.0.cleared.len())
    }
}

/// How a game departs from plain match-3, where only a line of three or more makes a swap legal.
#[pyclass(frozen, eq, module = "tapsight")]
#[derive(PartialEq)]
pub struct Rules(pub solver::Rules);

#[pymethods]
impl Rules {
    #[new]
    #[pyo3(signature = (
        *, squares = false, bonuses_always_swap = false, locked_pieces_match = false, matches_hit_obstacles = false
    ))]
    fn new(squares: bool, bonuses_always_swap: bool, locked_pieces_match: bool, matches_hit_obstacles: bool) -> Self {
        Self(solver::Rules { squares, bonuses_always_swap, locked_pieces_match, matches_hit_obstacles })
    }

    fn __repr__(&self) -> String {
        format!("<{:?}>", self.0)
    }
}

/// What a goal counts, as Python names it.
#[derive(FromPyObject, PartialEq, Eq, PartialOrd, Ord)]
pub enum GoalKey {
    Kind(Kind),
    Name(String),
}

pub fn goals_on(board: &tapsight::Board, goals: BTreeMap<GoalKey, u32>) -> PyResult<Vec<Goal>> {
    let target = |key| match key {
        GoalKey::Kind(kind) => Ok(Target::Kind(kind)),
        GoalKey::Name(name) => match (name.as_str(), (0..=Kind::MAX).find(|&kind| board.name(kind) == Some(&name))) {
            (_, Some(kind)) => Ok(Target::Kind(kind)),
            ("obstacles", None) => Ok(Target::Obstacles),
            ("locks", None) => Ok(Target::Locks),
            _ => Err(InputError::new_err(format!(
                "the goal {name:?} is not \"obstacles\", \"locks\" or one of the board's names {:?}",
                board.names
            ))),
        },
    };
    goals.into_iter().map(|(key, remaining)| Ok(Goal { target: target(key)?, remaining })).collect()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Rules>()?;
    module.add_class::<Swap>()
}
