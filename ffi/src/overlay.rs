//! Findings drawn on a copy of a frame, and a way to look at one.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use tapsight::files;
use tapsight::overlay::{self, Canvas};
use tapsight::screen::Diff;

use crate::board::ts_board;
use crate::boundary::{self, call, make, required};
use crate::frame::{ts_frame, ts_image};
use crate::status::ts_status;
use crate::swaps::{solver_for, ts_rules};
use crate::templates::ts_hits;

/// A copy of `frame` with the board's grid, kinds and swaps drawn on. `rules` may be null. Free the result with
/// `ts_image_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_board_overlay(
    board: Option<&ts_board>,
    rules: *const ts_rules,
    frame: *const ts_frame,
    out: Option<&mut MaybeUninit<*mut ts_image>>,
) -> ts_status {
    make(out, || {
        let board = &required(board, "board")?.board;
        // SAFETY: the header's contract.
        let (frame, (mut solver, goals)) = unsafe { (ts_frame::view(frame, "frame")?, solver_for(rules)?) };
        Ok(ts_image(overlay::board(&frame, board, solver.solve(board, &goals))))
    })
}

/// A copy of `frame` with the hits drawn on. Free the result with `ts_image_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_hits_overlay(
    hits: Option<&ts_hits>,
    frame: *const ts_frame,
    out: Option<&mut MaybeUninit<*mut ts_image>>,
) -> ts_status {
    make(out, || {
        // SAFETY: the header's contract.
        let (frame, hits) = (unsafe { ts_frame::view(frame, "frame") }?, required(hits, "hits")?);
        Ok(ts_image(Canvas::draw(&frame, |canvas| canvas.named_hits(&hits.named))))
    })
}

/// A copy of `after` with the changed regions, the scroll and the verdict drawn on. Free the result with
/// `ts_image_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_diff_overlay(
    before: *const ts_frame,
    after: *const ts_frame,
    out: Option<&mut MaybeUninit<*mut ts_image>>,
) -> ts_status {
    make(out, || {
        // SAFETY: the header's contract.
        let (before, after) = unsafe { (ts_frame::view(before, "before")?, ts_frame::view(after, "after")?) };
        Ok(ts_image(Diff::new(&before, &after).overlay(&after)))
    })
}

/// Writes a frame as a PNG file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_frame_save(frame: *const ts_frame, path: *const c_char) -> ts_status {
    // SAFETY: the header's contract.
    call(|| unsafe { Ok(files::save_png(&ts_frame::view(frame, "frame")?, boundary::text(path, "path")?)?) })
}
