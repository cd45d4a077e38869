//! The reader that follows one game from frame to frame.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use tapsight::{Board, BoardReader, Hints, Rect};

use crate::board::{ts_board, ts_place};
use crate::boundary::{self, Versioned, call, make, required};
use crate::frame::{ts_frame, ts_rect};
use crate::status::{Failure, Result, ts_status};

/// Reads frame after frame of one game, and keeps its geometry and kinds stable.
pub struct ts_reader {
    reader: BoardReader,
    last: ts_board,
}

/// A picture of one kind of piece.
#[repr(C)]
pub struct ts_example {
    /// What to call the kind.
    pub name: *const c_char,
    /// One piece, cropped to its cell.
    pub frame: *const ts_frame,
}

/// What the caller knows about a game. A part that is left zero is not known. The reader copies what it needs.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_hints {
    /// `sizeof(ts_hints)`.
    pub struct_size: u32,
    /// The part of the frame that holds the board.
    pub region: ts_rect,
    /// The board's rows.
    pub rows: u32,
    /// The board's columns.
    pub cols: u32,
    /// One for each kind, which gets its index as its number.
    pub examples: *const ts_example,
    /// How many `examples` there are.
    pub example_count: usize,
}

// SAFETY: `repr(C)`, its size comes first, and all of its fields may be zero.
unsafe impl Versioned for ts_hints {}

impl ts_hints {
    /// The hints that C passed, or none for null. Every pointer is null or valid.
    pub(crate) unsafe fn read(hints: *const Self) -> Result<Hints> {
        // SAFETY: this function's own contract.
        unsafe { boundary::read_optional(hints, "hints")?.map_or_else(|| Ok(Hints::default()), |hints| hints.owned()) }
    }

    unsafe fn owned(self) -> Result<Hints> {
        let mut examples = Vec::new();
        // SAFETY: this function's own contract.
        unsafe {
            for example in boundary::array(self.examples, self.example_count, "examples")? {
                let name = boundary::text(example.name, "an example's name")?;
                examples.push((name.into(), ts_frame::view(example.frame, "an example's frame")?.to_image()));
            }
        }
        let region = Some(Rect::from(self.region)).filter(|&region| region != Rect::default());
        let size = Some((self.rows as usize, self.cols as usize)).filter(|&size| size != (0, 0));
        Ok(Hints { region, size, examples, taught: Vec::new() })
    }
}

/// What a reader makes of the frames so far.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_reader_state {
    /// `sizeof(ts_reader_state)`.
    pub struct_size: u32,
    /// Not 0 where the last few frames agree, idle sparkle and hints aside.
    pub settled: u32,
    /// Goes up when a new layout is noticed. Kinds can be compared within one layout.
    pub layout: u32,
}

// SAFETY: `repr(C)`, its size comes first, and all of its fields may be zero.
unsafe impl Versioned for ts_reader_state {}

/// Makes a reader. `hints` may be null. Free the result with `ts_reader_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_reader_new(
    hints: *const ts_hints,
    out: Option<&mut MaybeUninit<*mut ts_reader>>,
) -> ts_status {
    make(out, || {
        // SAFETY: the header's contract.
        let hints = unsafe { ts_hints::read(hints) }?;
        Ok(ts_reader { reader: BoardReader::with_hints(hints)?, last: ts_board { board: Board::default() } })
    })
}

/// Reads the next frame, or gives `TS_NOT_FOUND`. The reader owns the board, which lasts until its next read or its
/// end. While it tracks a board, this allocates nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_reader_read(
    reader: Option<&mut ts_reader>,
    frame: *const ts_frame,
    out: Option<&mut MaybeUninit<*const ts_board>>,
) -> ts_status {
    call(|| {
        let out = required(out, "out")?.write(std::ptr::null());
        let ts_reader { reader, last } = required(reader, "reader")?;
        // SAFETY: the header's contract.
        let frame = unsafe { ts_frame::view(frame, "frame") }?;
        last.board.clone_from(reader.read(&frame).ok_or_else(Failure::not_found)?);
        *out = last;
        Ok(())
    })
}

/// Fills `out` with whether the board has settled, and its layout's number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_reader_get_state(reader: Option<&ts_reader>, out: *mut ts_reader_state) -> ts_status {
    call(|| {
        let reader = &required(reader, "reader")?.reader;
        let state = ts_reader_state { struct_size: 0, settled: reader.settled().into(), layout: reader.layout() };
        // SAFETY: the header's contract.
        unsafe { boundary::write(out, "out", state) }
    })
}

/// Teaches the reader that the game refused to swap two cells of the board that it last found. Call it once the pieces
/// are back in their places.
#[unsafe(no_mangle)]
pub extern "C" fn ts_reader_refused(reader: Option<&mut ts_reader>, a: ts_place, b: ts_place) -> ts_status {
    call(|| {
        let ts_reader { reader, last } = required(reader, "reader")?;
        last.board.check_swap(a.into(), b.into())?;
        reader.refused(&last.board, a.into(), b.into());
        Ok(())
    })
}

/// Makes the reader forget all but its hints.
#[unsafe(no_mangle)]
pub extern "C" fn ts_reader_reset(reader: Option<&mut ts_reader>) -> ts_status {
    call(|| required(reader, "reader").map(|handle| handle.reader.reset()))
}

/// Frees a reader, and with it the board that it last gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_reader_free(reader: *mut ts_reader) {
    // SAFETY: the header's contract.
    unsafe { boundary::free(reader) }
}
