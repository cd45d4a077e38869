//! `boards/NAME.yaml`: a board that a person has corrected, beside its screenshot.

use serde::{Deserialize, Serialize};
use tapsight_vision::board::{Correction, Placement, TaughtBoard};
use tapsight_vision::{Board, Lattice, Result};

/// What a person has said about one frame's board.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Teaching {
    /// Where the board is. With none, the reader finds it.
    pub grid: Option<Placement>,
    /// What cells hold. A later mark on a cell replaces an earlier one.
    pub marks: Vec<Correction>,
}

/// A board as a file holds it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenBoard {
    /// Left, top, width and height around the cells, in pixels of the picture.
    #[serde(rename = "box")]
    pub rect: [f32; 4],
    /// The names of the kinds A, B, C and so on.
    #[serde(default)]
    pub kinds: Vec<String>,
    /// Rows of letters.
    pub cells: Vec<String>,
}

impl WrittenBoard {
    /// The board, or why this is none.
    pub fn board(&self) -> Result<Board> {
        let Board { rows, cols, cells, .. } = self.cells.join("\n").parse()?;
        let [x, y, width, height] = self.rect;
        let (dx, dy) = (width / cols as f32, height / rows as f32);
        let lattice = Lattice { x0: x + dx / 2.0, y0: y + dy / 2.0, dx, dy };
        Ok(Board { names: self.kinds.clone(), ..Board::new(lattice, rows, cols, cells)? })
    }
}

impl From<&Board> for WrittenBoard {
    /// Only the kinds that stand on the board get letters, since there are few.
    fn from(board: &Board) -> Self {
        let mut kinds: Vec<_> = board.cells.iter().filter_map(|cell| cell.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let mut lettered = board.clone();
        for cell in &mut lettered.cells {
            cell.kind = cell.kind.and_then(|kind| kinds.binary_search(&kind).ok()?.try_into().ok());
        }
        let Lattice { x0, y0, dx, dy } = board.lattice;
        Self {
            rect: [x0 - dx / 2.0, y0 - dy / 2.0, dx * board.cols as f32, dy * board.rows as f32],
            kinds: kinds.iter().map_while(|&kind| board.name(kind).map(String::from)).collect(),
            cells: lettered.to_string().lines().map(String::from).collect(),
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LessonFile {
    /// The reader of documents has checked it.
    #[serde(rename = "version")]
    _version: u32,
    pub board: WrittenBoard,
    /// The reader did not find the board by itself.
    #[serde(default)]
    pub placed: bool,
    #[serde(default)]
    pub marks: Vec<Correction>,
}

/// One of a pack's corrected boards.
#[derive(Debug, Clone)]
pub struct Lesson {
    /// What readers learn from.
    pub taught: TaughtBoard,
    /// The corrections that led to it, from which a person may go on.
    pub marks: Vec<Correction>,
}
