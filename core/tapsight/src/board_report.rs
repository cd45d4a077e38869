//! A board with its swaps, as every interface shows it.

use std::fmt;

use serde::Serialize;

use crate::solver::Swap;
use crate::{Board, Frame, Image, Lattice, PixelFormat, overlay};

/// The side of a cell in a diagram, in pixels.
const DIAGRAM_CELL: usize = 48;

/// The one JSON shape of a reading, in the CLI, Python and C. It prints as letters and a table.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct BoardReport<'a> {
    /// `None` where there is no board.
    pub board: Option<&'a Board>,
    /// Best first.
    pub swaps: &'a [Swap],
}

impl BoardReport<'_> {
    /// As one line of JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a board is plain data")
    }

    /// The frame that it was read from, with the grid, the kinds and the swaps drawn on.
    pub fn overlay(&self, frame: &Frame<'_>) -> Image {
        self.board.map_or_else(|| frame.convert(PixelFormat::Rgb), |board| overlay::board(frame, board, self.swaps))
    }

    /// The same drawing on a plain ground, for a board that has no frame.
    pub fn diagram(&self) -> Image {
        let pitch = DIAGRAM_CELL as f32;
        let lattice = Lattice { x0: pitch / 2.0, y0: pitch / 2.0, dx: pitch, dy: pitch };
        let board = Board { lattice, ..self.board.cloned().unwrap_or_default() };
        let moved = |swap: &Swap| Swap { start: board.center(swap.from), end: board.center(swap.to), ..*swap };
        let ground =
            Image::blank(board.cols.max(1) * DIAGRAM_CELL, board.rows.max(1) * DIAGRAM_CELL, PixelFormat::Gray);
        let ground = ground.expect("a board has few enough cells to draw");
        overlay::board(&ground.frame(), &board, &self.swaps.iter().map(moved).collect::<Vec<_>>())
    }
}

impl fmt::Display for BoardReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(board) = self.board else { return f.write_str("no board") };
        let (rows, cols, Lattice { dx, dy, .. }) = (board.rows, board.cols, board.lattice);
        writeln!(
            f,
            "{rows} rows of {cols} cells, each {dx:.1}x{dy:.1} px, in the box {}\n\n{board}\n",
            board.bounds()
        )?;
        write!(f, "legal swaps: {}", self.swaps.len())?;
        for Swap { from, to, start, end, shape, cleared, cascade, .. } in self.swaps {
            let (places, points) = (format!("{from} to {to}"), format!("{start} to {end}"));
            write!(f, "\n  {places:<17} {points:<29} {shape:?}, clears {}", cleared.len())?;
            if *cascade > 0 {
                write!(f, " and then {cascade}")?;
            }
        }
        Ok(())
    }
}
