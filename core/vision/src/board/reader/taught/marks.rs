//! From a person's few corrections to a whole board: each applies to every cell that looks the same.

use serde::{Deserialize, Serialize};

use super::super::eye::Eye;
use super::super::grid::Grid;
use super::super::guide::Guide;
use super::super::reading::Reading;
use super::super::{BoardReader, Hints, search};
use super::lesson::check_grid;
use super::patch::{Probe, Sheet, Weights};
use super::{Nearness, Taught, TaughtBoard, by_kind, number_of};
use crate::{Board, Cell, Content, Error, Frame, Place, Rect, Result};

/// A cell looks the same as a marked one within this many times the usual gap between twins on this board, plus
/// `LEAST_TWIN_GAP`, which is 4 levels. Half of all twins are further apart than is usual.
const TWIN_SPREAD: f32 = 3.0;
const LEAST_TWIN_GAP: f32 = 16.0;
/// And within this squared distance in the network's embedding: even odds of being one kind.
const SAME_LOOK: f32 = 8.0;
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

/// Gives each cell the meaning of the nearest marked cell that it looks the same as. Returns the cells that follow no
/// mark and are not borne out by a twin.
fn spread(frame: &Frame<'_>, board: &mut Board, marked: &[Option<Cell>]) -> Vec<usize> {
    let grid = Grid::of(board);
    let (sheet, sights) = (Sheet::new(frame, &grid), Eye::with(|eye| eye.see(frame, &grid)));
    let plain = |cell: &Cell| cell.kind.filter(|_| cell.content == Content::Piece);
    // A kind that is marked may be two, and the pixels that part them would pass for its ground.
    let mut kinds = by_kind(board.cells.iter().map(plain));
    kinds.retain(|_, cells| cells.iter().all(|&index| marked[index].is_none()));
    let weights = Weights::learn(kinds.into_values().map(|cells| (&sheet, cells)));

    let patches: Vec<_> = (0..marked.len()).map(|index| sheet.patch(index, [0, 0])).collect();
    let near: Vec<Vec<Nearness>> = (0..marked.len())
        .map(|index| {
            let mut probe = Probe::new(&sheet, index);
            let to = |other: usize| {
                let (patch, look) = (&patches[other], sights[index].look.distance(&sights[other].look));
                let gap = if look < SAME_LOOK {
                    probe.least_gap(patch, &weights)
                } else {
                    probe.gap(patch, &weights, [0, 0])
                };
                Nearness { gap, look }
            };
            (0..marked.len()).map(to).collect()
        })
        .collect();
    let reach = TWIN_SPREAD * usual_gap(board, &near) + LEAST_TWIN_GAP;
    let same = |near: &Nearness| near.gap.core < reach && near.look < SAME_LOOK;

    let (seen, mut loners) = (board.cells.clone(), Vec::new());
    for (index, near) in near.iter().enumerate() {
        let marks = marked.iter().zip(near).filter_map(|(mark, near)| Some(((*mark)?, near)));
        let nearest = marks.filter(|(_, near)| same(near)).min_by(|a, b| a.1.cost().total_cmp(&b.1.cost()));
        let meaning = |at: usize| (seen[at].content, seen[at].kind, seen[at].sure());
        let has_twin = || (0..seen.len()).any(|at| at != index && meaning(at) == meaning(index) && same(&near[at]));
        match marked[index].or(nearest.map(|(cell, _)| cell)) {
            Some(cell) => board.cells[index] = cell,
            None if seen[index].content == Content::Hole => {}
            None if plain(&seen[index]).is_some() && seen[index].sure() && has_twin() => {}
            None => loners.push(index),
        }
    }
    loners
}

/// The median, over the cells that hold something, of the gap to the second nearest cell.
fn usual_gap(board: &Board, near: &[Vec<Nearness>]) -> f32 {
    let nth = |mut gaps: Vec<f32>, at: usize| {
        gaps.sort_by(f32::total_cmp);
        gaps.get(at).copied().unwrap_or_default()
    };
    let filled = near.iter().zip(&board.cells).filter(|(_, cell)| cell.content != Content::Hole);
    // The nearest of all is the cell itself.
    let gaps: Vec<f32> = filled.map(|(near, _)| nth(near.iter().map(|near| near.gap.core).collect(), 2)).collect();
    let middle = gaps.len() / 2;
    nth(gaps, middle)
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
