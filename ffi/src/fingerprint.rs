//! Knowing a screen again.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use tapsight::screen::{Fingerprint, Reason};

use crate::boundary::{self, Versioned, call, make, make_string, required};
use crate::frame::ts_frame;
use crate::status::ts_status;

/// The screens are the same.
pub const TS_REASON_NONE: u32 = 0;
/// The frames' shapes are too far apart to hold one layout.
pub const TS_REASON_SHAPE: u32 = 1;
/// Too little text and layout is shared.
pub const TS_REASON_LAYOUT: u32 = 2;
/// A panel with new text covers part of one.
pub const TS_REASON_DIALOG: u32 = 3;
/// A dialog says something else.
pub const TS_REASON_TEXT: u32 = 4;
/// Another tab is chosen.
pub const TS_REASON_TAB: u32 = 5;
/// One is dimmed or has other colours.
pub const TS_REASON_SHADE: u32 = 6;

/// What is kept of a frame in order to know its screen again. It never changes, so threads may share it.
pub struct ts_fingerprint(Fingerprint);

/// The verdict on two screens.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_comparison {
    /// `sizeof(ts_comparison)`.
    pub struct_size: u32,
    /// 1 where they are the same screen, else 0.
    pub same: u32,
    /// One of `TS_REASON_*`.
    pub reason: u32,
    /// From 0 for equal pictures to 1. Below 0.5 they are the same screen.
    pub distance: f32,
}

// SAFETY: `repr(C)`, its size comes first, and all of its fields may be zero.
unsafe impl Versioned for ts_comparison {}

/// Takes a frame's fingerprint. Free the result with `ts_fingerprint_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_fingerprint_new(
    frame: *const ts_frame,
    out: Option<&mut MaybeUninit<*mut ts_fingerprint>>,
) -> ts_status {
    // SAFETY: the header's contract.
    make(out, || Ok(ts_fingerprint(Fingerprint::new(&unsafe { ts_frame::view(frame, "frame") }?))))
}

/// Fills `out` with the verdict on two screens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_fingerprint_compare(
    a: Option<&ts_fingerprint>,
    b: Option<&ts_fingerprint>,
    out: *mut ts_comparison,
) -> ts_status {
    call(|| {
        let verdict = required(a, "a")?.0.compare(&required(b, "b")?.0);
        let reason = verdict.reason.map_or(TS_REASON_NONE, |reason| match reason {
            Reason::Shape => TS_REASON_SHAPE,
            Reason::Layout => TS_REASON_LAYOUT,
            Reason::Dialog => TS_REASON_DIALOG,
            Reason::Text => TS_REASON_TEXT,
            Reason::Tab => TS_REASON_TAB,
            Reason::Shade => TS_REASON_SHADE,
        });
        let verdict = ts_comparison { struct_size: 0, same: verdict.same.into(), reason, distance: verdict.distance };
        // SAFETY: the header's contract.
        unsafe { boundary::write(out, "out", verdict) }
    })
}

/// A fingerprint as Base64 text, which later releases open. Free the result with `ts_string_free`.
#[unsafe(no_mangle)]
pub extern "C" fn ts_fingerprint_to_text(
    fingerprint: Option<&ts_fingerprint>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> ts_status {
    make_string(out, || Ok(required(fingerprint, "fingerprint")?.0.to_string()))
}

/// Opens what `ts_fingerprint_to_text` gave. Free the result with `ts_fingerprint_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_fingerprint_from_text(
    text: *const c_char,
    out: Option<&mut MaybeUninit<*mut ts_fingerprint>>,
) -> ts_status {
    // SAFETY: the header's contract.
    make(out, || Ok(ts_fingerprint(unsafe { boundary::text(text, "text") }?.parse()?)))
}

/// Frees a fingerprint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_fingerprint_free(fingerprint: *mut ts_fingerprint) {
    // SAFETY: the header's contract.
    unsafe { boundary::free(fingerprint) }
}
