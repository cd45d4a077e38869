//! From a person's few corrections to a whole board: each applies to every cell that looks the same.

use serde::{Deserialize, Serialize};

use super::super::eye::Eye;
use super::super::grid::Grid;
use super::super::guide::Guide;
use super::super::reading::Reading;
use super::super::{BoardReader, Hints, search};
use super::lesson::check_grid;
use super::spread::spread;
use super::{Taught, TaughtBoard, by_kind, number_of};
use crate::{Board, Cell, Content, Error, Frame, Place, Rect, Result};

/// Each cell of the largest board, twice over.
const MAX_MARKS: usize = 1000;
const MAX_NAME: usize = 100;

/// A grid that was dragged into place.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placement {
    /// The box around all cells. Where it is a little off, it is moved onto the pieces.
    #[serde(rename = "box")]
    pub rect: Rect,
    /// How many rows.
    pub rows: usize,
    /// How many columns.
    pub cols: usize,
}

/// What a person says that one cell holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Correction {
    /// Which.
    pub cell: Place,
    /// `Unknown` keeps the cell out of what is taught.
    pub content: Content,
    /// The name of its kind, old or new. A piece needs one, and a bonus or a locked piece may have one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
}

impl Correction {
    fn cell_on(&self, board: &mut Board) -> Result<Cell> {
        let (place, content, rows, cols) = (self.cell, self.content, board.rows, board.cols);
        let is_name = |name: &str| (1..=MAX_NAME).contains(&name.chars().count()) && !name.contains(char::is_control);
        let cause = match (content, self.kind.as_deref().map(str::trim)) {
            _ if board.get(place).is_none() => format!("the board has {rows} rows and {cols} columns"),
            (Content::Unknown, None) => return Ok(Cell::UNKNOWN),
            (Content::Piece, None) => "a piece needs the name of its kind".into(),
            (_, None) => return Ok(Cell::new(content, None)),
            (Content::Hole | Content::Obstacle | Content::Unknown, _) => format!("`{}` takes no kind", content.name()),
            (_, Some(name)) if is_name(name) => {
                return Ok(Cell::new(content, Some(number_of(name, &mut board.names)?)));
            }
            _ => format!("a kind's name is one line of 1 to {MAX_NAME} characters"),
        };
        Err(Error::BadInput(format!("cannot mark {place}: {cause}")))
    }
}

/// The board in `frame` as a reader with these `hints` sees it, on the `grid` if one is given, and with each of `marks`
/// applied to every cell that looks the same. A later mark on a cell replaces an earlier one.
///
/// Every kind has a name: those that had none are `kind-1` and so on. `None` where no grid is given and none is found.
pub fn correct_board(
    frame: &Frame<'_>,
    hints: Hints,
    grid: Option<Placement>,
    marks: &[Correction],
) -> Result<Option<Board>> {
    if marks.len() > MAX_MARKS {
        return Err(Error::BadInput(format!("{} marks are over the limit of {MAX_MARKS}", marks.len())));
    }
    let board = match grid {
        Some(grid) => Some(read_on(frame, &Guide::new(&hints)?, grid)?),
        None => BoardReader::with_hints(hints)?.read(frame).cloned(),
    };
    let Some(mut board) = board else { return Ok(None) };
    name_kinds(&mut board)?;
    let mut marked = vec![None; board.cells.len()];
    for mark in marks {
        let cell = mark.cell_on(&mut board)?;
        marked[Grid::of(&board).index(mark.cell)] = Some(cell);
    }
    if !marks.is_empty() {
        let loners = spread(frame, &mut board, &marked);
        read_again(frame, &mut board, &loners)?;
    }
    Ok(Some(board))
}

fn read_on(frame: &Frame<'_>, guide: &Guide, Placement { rect, rows, cols }: Placement) -> Result<Board> {
    let dragged = Grid::filling(rect, rows, cols);
    check_grid(frame, &dragged)?;
    let (grid, mut reading) = Eye::with(|eye| {
        let grid = Some(search::snapped(eye, frame, dragged, &guide.taught)).filter(|grid| grid.lies_in(frame));
        let grid = grid.unwrap_or(dragged);
        (grid, Reading::of(eye, frame, grid, &guide.taught).on(grid))
    });
    guide.roster().renumber(&mut reading);
    guide.examples.correct(frame, &mut reading);
    Ok(Board { lattice: grid.lattice, rows, cols, cells: reading.cells, names: guide.names.clone() })
}

fn name_kinds(board: &mut Board) -> Result<()> {
    let named = board.names.len();
    for cells in by_kind(board.cells.iter().map(|cell| cell.kind.filter(|&kind| usize::from(kind) >= named))).values() {
        let name = (1..).map(|number| format!("kind-{number}")).find(|name| !board.names.contains(name));
        let kind = number_of(&name.expect("there are more numbers than names"), &mut board.names)?;
        cells.iter().for_each(|&index| board.cells[index].kind = Some(kind));
    }
    Ok(())
}

/// Reads the `loners` with the other cells for examples, so that a bonus or a glinting piece follows its kind.
fn read_again(frame: &Frame<'_>, board: &mut Board, loners: &[usize]) -> Result<()> {
    let (grid, mut known) = (Grid::of(board), board.clone());
    loners.iter().for_each(|&index| known.cells[index] = Cell::UNKNOWN);
    let taught = Taught::new(&[TaughtBoard::new(frame, known, false)?], &mut board.names)?;
    let reading = Eye::with(|eye| Reading::of(eye, frame, grid, &taught)).on(grid);
    for &index in loners {
        let (cell, before) = (reading.cells[index], board.cells[index]);
        let kind = reading.taught_kind(&cell);
        // A kind that is new to the examples keeps the name that it had.
        board.cells[index] = Cell { kind: kind.or(before.kind.filter(|_| cell.kind.is_some())), ..cell };
    }
    Ok(())
}
