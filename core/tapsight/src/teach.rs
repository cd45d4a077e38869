//! Teaching a board: a person's corrections of one frame, as files of a pack.

use std::fmt::Write;

use crate::board::{Placement, TaughtBoard, correct_board};
use crate::cases::{Kept, board_yaml, misread_cells, name_of, quoted};
use crate::error::bad_input;
use crate::pack::{Pack, Teaching, VERSION, WrittenBoard};
use crate::{Board, BoardReader, Frame, Hints, Result};

/// A corrected board, ready to be saved in a pack.
#[derive(Debug, Clone)]
pub struct Lesson {
    /// It follows from the frame's pixels, so that teaching a frame again replaces its lesson.
    pub name: String,
    /// The board with every correction applied. All of it is taught.
    pub board: Board,
    /// Paths in the pack with their contents, to be written in this order.
    pub files: Vec<(String, Vec<u8>)>,
}

/// What has been taught on this very frame, if anything.
pub fn earlier(pack: &Pack, frame: &Frame<'_>) -> Teaching {
    let name = name_of("board", frame);
    pack.lessons.iter().find(|lesson| lesson.name == name).map_or_else(Teaching::default, |lesson| {
        let board = lesson.content.taught.board();
        let grid = Placement { rect: board.bounds(), rows: board.rows, cols: board.cols };
        Teaching { grid: Some(grid), marks: lesson.content.marks.clone() }
    })
}

/// The frame's board as the pack reads it, with each mark applied to every cell that looks the same. Every kind has a
/// name. `None` where no board is found and `teaching` has no grid.
pub fn preview(pack: &Pack, frame: &Frame<'_>, teaching: &Teaching) -> Result<Option<Board>> {
    let hints = hints_without(pack, frame, &name_of("board", frame));
    Ok(correct_board(frame, hints, teaching.grid, &teaching.marks)?)
}

/// The files that teach a pack the board that [`preview`] gives.
pub fn lesson(pack: &Pack, frame: &Frame<'_>, teaching: &Teaching) -> Result<Lesson> {
    let name = name_of("board", frame);
    let mut hints = hints_without(pack, frame, &name);
    let unseen = || bad_input("no board is found in this frame: put a grid on it first");
    let board = correct_board(frame, hints.clone(), teaching.grid, &teaching.marks)?.ok_or_else(unseen)?;
    let written = WrittenBoard::from(&board);
    let stored = written.board()?;
    // A placed grid is tried on every frame, so it is kept only where the search does not find the board.
    hints.taught.push(TaughtBoard::new(frame, stored.clone(), false)?);
    let placed = BoardReader::with_hints(hints)?.read(frame).is_none_or(|read| {
        (read.rows, read.cols) != (stored.rows, stored.cols) && !misread_cells(&stored, read).is_empty()
    });

    let mut yaml = format!("# A corrected board. Each cell is an example for the reader.\nversion: {VERSION}\n");
    yaml += &board_yaml(&written);
    yaml += if placed { "placed: true\n" } else { "" };
    yaml += if teaching.marks.is_empty() { "" } else { "marks:\n" };
    for mark in &teaching.marks {
        let kind = mark.kind.as_deref().map(|kind| format!(", kind: {}", quoted(kind))).unwrap_or_default();
        let (row, col, content) = (mark.cell.row, mark.cell.col, mark.content.name());
        let _ = writeln!(yaml, "  - {{cell: [{row}, {col}], content: {content}{kind}}}");
    }
    let Kept { name, files } = Kept::new("boards", name, frame, yaml);
    Ok(Lesson { name, board, files })
}

fn hints_without(pack: &Pack, frame: &Frame<'_>, name: &str) -> Hints {
    let others = pack.lessons.iter().filter(|lesson| lesson.name != name);
    Hints { taught: others.map(|lesson| lesson.content.taught.clone()).collect(), ..pack.board_hints(frame.bounds()) }
}
