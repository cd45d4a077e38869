//! What changed between frames, and whether a screen has come to rest.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use tapsight::screen::{Diff, Patience, ScreenWatcher, changed_regions, is_black, scroll_offset, seconds};
use tapsight::{Frame, Rect};

use crate::boundary::{self, Versioned, call, make, make_string, required};
use crate::frame::{ts_frame, ts_rect};
use crate::status::{Failure, Result, ts_status};

/// How far the contents of a screen moved. Scrolling down a list moves it up, so `dy` is then negative.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_scroll {
    /// Pixels to the right.
    pub dx: i32,
    /// Pixels downward.
    pub dy: i32,
    /// How alike the edges are after the move, up to 1.
    pub score: f32,
}

/// Follows a screen from frame to frame, and learns which regions never stop moving.
pub struct ts_watcher(ScreenWatcher);

/// How long a watcher waits, in seconds. 0 stands for the default.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_patience {
    /// `sizeof(ts_patience)`.
    pub struct_size: u32,
    /// The stillness after which a screen has settled: 0.25.
    pub quiet: f32,
    /// The time after which something that keeps moving is ignored: 3.
    pub restless: f32,
    /// The time after which input that changed nothing means a frozen screen: 10.
    pub frozen: f32,
}

// SAFETY: `repr(C)`, its size comes first, and all of its fields may be zero.
unsafe impl Versioned for ts_patience {}

/// What a screen is doing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_screen_state {
    /// `sizeof(ts_screen_state)`.
    pub struct_size: u32,
    /// 1 where nothing has moved for a while, apart from what never stops.
    pub settled: u32,
    /// 1 where the frame is black.
    pub black: u32,
    /// 1 where nothing at all has changed, long after some input.
    pub frozen: u32,
    /// For how many seconds nothing at all has changed.
    pub still_for: f32,
    /// The share of the screen that never stops moving.
    pub restless: f32,
}

// SAFETY: `repr(C)`, its size comes first, and all of its fields may be zero.
unsafe impl Versioned for ts_screen_state {}

/// Both frames of a call. The pointers and their pixels are null or valid for the call.
unsafe fn views<'a>(before: *const ts_frame, after: *const ts_frame) -> Result<(Frame<'a>, Frame<'a>)> {
    // SAFETY: this function's own contract.
    unsafe { Ok((ts_frame::view(before, "before")?, ts_frame::view(after, "after")?)) }
}

/// Hands over what `find` gives. `regions` has room for `capacity` boxes.
unsafe fn give_regions(
    regions: *mut ts_rect,
    capacity: usize,
    total: Option<&mut MaybeUninit<usize>>,
    find: impl FnOnce() -> Result<Vec<Rect>>,
) -> ts_status {
    call(|| {
        let total = required(total, "total")?.write(0);
        let found = find()?;
        // SAFETY: this function's own contract.
        unsafe { boundary::fill(regions, capacity, "regions", found.iter().map(|&rect| rect.into())) }?;
        *total = found.len();
        Ok(())
    })
}

/// Writes the largest `capacity` boxes of `after` that differ from `before`. `total` gets how many there are in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_changed_regions(
    before: *const ts_frame,
    after: *const ts_frame,
    regions: *mut ts_rect,
    capacity: usize,
    total: Option<&mut MaybeUninit<usize>>,
) -> ts_status {
    // SAFETY: the header's contract.
    unsafe { give_regions(regions, capacity, total, || views(before, after).map(|(a, b)| changed_regions(&a, &b))) }
}

/// How far the contents moved between two frames of one size: zero where nothing changed. The status is
/// `TS_NOT_FOUND` where the change is no scroll, or where several offsets fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_scroll_offset(
    before: *const ts_frame,
    after: *const ts_frame,
    out: Option<&mut MaybeUninit<ts_scroll>>,
) -> ts_status {
    call(|| {
        let out = required(out, "out")?.write(ts_scroll { dx: 0, dy: 0, score: 0.0 });
        // SAFETY: the header's contract.
        let (before, after) = unsafe { views(before, after) }?;
        let scroll = scroll_offset(&before, &after)?.ok_or_else(Failure::not_found)?;
        *out = ts_scroll { dx: scroll.dx, dy: scroll.dy, score: scroll.score };
        Ok(())
    })
}

/// Sets `out` to 1 where a frame shows nothing but black, and perhaps a mouse pointer, and else to 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_is_black(frame: *const ts_frame, out: Option<&mut MaybeUninit<u32>>) -> ts_status {
    call(|| {
        // SAFETY: the header's contract.
        required(out, "out")?.write(is_black(&unsafe { ts_frame::view(frame, "frame") }?).into());
        Ok(())
    })
}

/// How two frames differ, as `tapsight diff --json` prints it. Free the result with `ts_string_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_diff_json(
    before: *const ts_frame,
    after: *const ts_frame,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> ts_status {
    make_string(out, || {
        // SAFETY: the header's contract.
        let (before, after) = unsafe { views(before, after) }?;
        Ok(serde_json::to_string(&Diff::new(&before, &after)).expect("a diff is plain data"))
    })
}

/// Makes a watcher. `patience` may be null. Free the result with `ts_watcher_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_watcher_new(
    patience: *const ts_patience,
    out: Option<&mut MaybeUninit<*mut ts_watcher>>,
) -> ts_status {
    make(out, || {
        if patience.is_null() {
            return Ok(ts_watcher(ScreenWatcher::new()));
        }
        // SAFETY: the header's contract.
        let ts_patience { quiet, restless, frozen, .. } = unsafe { boundary::read(patience, "patience") }?;
        let given = |wait: f32| (wait != 0.0).then_some(f64::from(wait));
        let patience = Patience::from_seconds(given(quiet), given(restless), given(frozen))?;
        Ok(ts_watcher(ScreenWatcher::with_patience(patience)))
    })
}

/// Takes the next frame, captured at `now` seconds on any steady clock, and fills `out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_watcher_feed(
    watcher: Option<&mut ts_watcher>,
    frame: *const ts_frame,
    now: f64,
    out: *mut ts_screen_state,
) -> ts_status {
    call(|| {
        // SAFETY: the header's contract.
        let frame = unsafe { ts_frame::view(frame, "frame") }?;
        let state = required(watcher, "watcher")?.0.feed(&frame, seconds(now, "now")?);
        let state = ts_screen_state {
            struct_size: 0,
            settled: state.settled.into(),
            black: state.black.into(),
            frozen: state.frozen.into(),
            still_for: state.still_for.as_secs_f32(),
            restless: state.restless,
        };
        // SAFETY: the header's contract.
        unsafe { boundary::write(out, "out", state) }
    })
}

/// Notes that the game was given input at `now` seconds. The screen must then be quiet anew before it has settled.
#[unsafe(no_mangle)]
pub extern "C" fn ts_watcher_acted(watcher: Option<&mut ts_watcher>, now: f64) -> ts_status {
    call(|| {
        required(watcher, "watcher")?.0.acted(seconds(now, "now")?);
        Ok(())
    })
}

/// Writes the largest `capacity` boxes that never stop moving. `total` gets how many there are in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_watcher_restless(
    watcher: Option<&ts_watcher>,
    regions: *mut ts_rect,
    capacity: usize,
    total: Option<&mut MaybeUninit<usize>>,
) -> ts_status {
    // SAFETY: the header's contract.
    unsafe { give_regions(regions, capacity, total, || Ok(required(watcher, "watcher")?.0.restless_regions())) }
}

/// Frees a watcher.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_watcher_free(watcher: *mut ts_watcher) {
    // SAFETY: the header's contract.
    unsafe { boundary::free(watcher) }
}
