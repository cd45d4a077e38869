//! Recording a person inside a game, and the scripts that a session replays.

use std::collections::BTreeMap;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::Path;

use tapsight::replay::{Recording, Script};
use tapsight::runs::RunFolder;
use tapsight::{Action, Point};

use crate::boundary::{self, call, make, required};
use crate::frame::ts_frame;
use crate::pack::ts_file;
use crate::session::seconds;
use crate::status::{Failure, Result, ts_status};

/// A script with its pictures, for `ts_play_options`. It never changes, so threads and sessions may share it.
pub struct ts_script(pub(crate) Script);

/// Reads and checks a script, and the pictures beside it. An error lists every problem, with its line. Free the
/// result with `ts_script_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_script_load(
    path: *const c_char,
    out: Option<&mut MaybeUninit<*mut ts_script>>,
) -> ts_status {
    // SAFETY: the header's contract.
    make(out, || Ok(ts_script(Script::load(unsafe { boundary::text(path, "path") }?)?)))
}

/// Like `ts_script_load`, for files that are in memory: one .yaml file, and its pictures by their paths from its
/// folder. Free the result with `ts_script_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_script_from_files(
    files: *const ts_file,
    file_count: usize,
    out: Option<&mut MaybeUninit<*mut ts_script>>,
) -> ts_status {
    // SAFETY: the header's contract.
    make(out, || unsafe {
        let named = |file: &ts_file| file.view().map(|(path, bytes)| (path.into(), bytes));
        let files: Result<BTreeMap<_, _>> = boundary::array(files, file_count, "files")?.iter().map(named).collect();
        Ok(ts_script(Script::from_files(&files?)?))
    })
}

/// Frees a script. Sessions that use it go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_script_free(script: *mut ts_script) {
    // SAFETY: the header's contract.
    unsafe { boundary::free(script) }
}

/// A person's input with the frame before each action, which a thread of its own writes as a run. Any threads may
/// call it, and only `ts_recording_finish` and `ts_recording_free` block. Times are in seconds, on any one clock of
/// the game's that never goes back. Free it before `ts_shutdown`.
pub struct ts_recording(Recording);

/// Begins a recording in `folder`. Typed text is stored as asterisks and covered in the frames, unless `keep_text` is
/// not 0. Free the result with `ts_recording_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_recording_start(
    folder: *const c_char,
    keep_text: u32,
    out: Option<&mut MaybeUninit<*mut ts_recording>>,
) -> ts_status {
    make(out, || {
        // SAFETY: the header's contract.
        let folder = RunFolder::create(Some(Path::new(unsafe { boundary::text(folder, "folder") }?)))?;
        Ok(ts_recording(Recording::start(folder, keep_text != 0)?))
    })
}

/// Gives `TS_OK` where a frame is due at `now`, which is twenty times a second, and otherwise `TS_DROPPED`.
#[unsafe(no_mangle)]
pub extern "C" fn ts_recording_wants_frame(recording: Option<&ts_recording>, now: f64) -> ts_status {
    call(|| {
        required(recording, "recording")?.0.wants_frame(seconds(now, "now")?).then_some(()).ok_or_else(Failure::dropped)
    })
}

/// Gives a frame that was captured at the time `captured`, at the cost of one copy. One that is not due costs nothing
/// and gives `TS_DROPPED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_recording_frame(
    recording: Option<&ts_recording>,
    frame: *const ts_frame,
    captured: f64,
) -> ts_status {
    call(|| {
        // SAFETY: the header's contract.
        let (recording, frame) = (&required(recording, "recording")?.0, unsafe { ts_frame::view(frame, "frame") }?);
        let at = seconds(captured, "captured")?;
        if recording.wants_frame(at) { Ok(recording.frame(&frame, at)?) } else { Err(Failure::dropped()) }
    })
}

/// Tells where the pointer is in the frame's pixels, and whether it is down. Call it when either changes, or in each
/// frame. A press and its release become a tap, a long press, a drag or a swipe.
#[unsafe(no_mangle)]
pub extern "C" fn ts_recording_pointer(
    recording: Option<&ts_recording>,
    x: f32,
    y: f32,
    down: u32,
    now: f64,
) -> ts_status {
    call(|| Ok(required(recording, "recording")?.0.pointer(Point::new(x, y), down != 0, seconds(now, "now")?)?))
}

fn add(recording: Option<&ts_recording>, action: Action, at: f64) -> Result<()> {
    Ok(required(recording, "recording")?.0.input(tapsight::replay::Input { at: seconds(at, "the time")?, action })?)
}

/// Tells of a key or a chord, such as "enter" or "ctrl+s", that went down at the time `pressed` and has come up after
/// `held` seconds. A character's key counts as typed text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_recording_key(
    recording: Option<&ts_recording>,
    key: *const c_char,
    pressed: f64,
    held: f64,
) -> ts_status {
    call(|| {
        let hold_ms = seconds(held, "held")?.as_millis().try_into().unwrap_or(u32::MAX);
        // SAFETY: the header's contract.
        add(recording, Action::Key { key: unsafe { boundary::text(key, "key") }?.into(), hold_ms }, pressed)
    })
}

/// Tells of typed text. Leave out the presses on an on-screen keyboard that spelt it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_recording_text(
    recording: Option<&ts_recording>,
    text: *const c_char,
    now: f64,
) -> ts_status {
    // SAFETY: the header's contract.
    call(|| add(recording, Action::Text { text: unsafe { boundary::text(text, "text") }?.into() }, now))
}

/// Ends the recording and its thread, and says whether all of it was written.
#[unsafe(no_mangle)]
pub extern "C" fn ts_recording_finish(recording: Option<&ts_recording>) -> ts_status {
    call(|| Ok(required(recording, "recording")?.0.finish().map(drop)?))
}

/// Ends a recording that is not finished, and frees it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_recording_free(recording: *mut ts_recording) {
    // SAFETY: the header's contract.
    unsafe { boundary::free(recording) }
}
