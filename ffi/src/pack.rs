//! Packs, from a path or from memory.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use tapsight::pack::Pack;

use crate::boundary::{self, make, make_string, required};
use crate::status::{Result, ts_status};

/// What tapsight knows about one game. It never changes, so threads and sessions may share it.
pub struct ts_pack(pub(crate) Arc<Pack>);

/// One file of a pack, in memory.
#[repr(C)]
pub struct ts_file {
    /// Its path from the pack's folder, such as "templates/play.png".
    pub path: *const c_char,
    /// Its contents.
    pub bytes: *const u8,
    /// How many bytes those are.
    pub length: usize,
}

impl ts_file {
    /// Its path and its contents. Both pointers are null or valid.
    pub(crate) unsafe fn view<'a>(&self) -> Result<(&'a str, &'a [u8])> {
        // SAFETY: this function's own contract.
        unsafe {
            Ok((
                boundary::text(self.path, "a file's path")?,
                boundary::array(self.bytes, self.length, "a file's bytes")?,
            ))
        }
    }
}

/// Reads and checks the pack in a folder or a zip file. An error lists every problem, with its file and line. Free
/// the result with `ts_pack_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_pack_load(path: *const c_char, out: Option<&mut MaybeUninit<*mut ts_pack>>) -> ts_status {
    // SAFETY: the header's contract.
    make(out, || Ok(ts_pack(Arc::new(tapsight::load_pack(unsafe { boundary::text(path, "path") }?)?))))
}

/// Like `ts_pack_load`, for a zip file's contents. Free the result with `ts_pack_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_pack_from_zip(
    bytes: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<*mut ts_pack>>,
) -> ts_status {
    // SAFETY: the header's contract.
    make(out, || Ok(ts_pack(Arc::new(tapsight::pack_from_zip(unsafe { boundary::array(bytes, length, "bytes") }?)?))))
}

/// Like `ts_pack_load`, for files that are in memory. Free the result with `ts_pack_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_pack_from_files(
    files: *const ts_file,
    file_count: usize,
    out: Option<&mut MaybeUninit<*mut ts_pack>>,
) -> ts_status {
    // SAFETY: the header's contract.
    make(out, || unsafe {
        let files =
            boundary::array(files, file_count, "files")?.iter().map(|file| file.view()).collect::<Result<_>>()?;
        Ok(ts_pack(Arc::new(tapsight::pack_from_files(files)?)))
    })
}

/// The pack as it was read, as JSON: its manifest, missions and workflows. Free the result with `ts_string_free`.
#[unsafe(no_mangle)]
pub extern "C" fn ts_pack_json(pack: Option<&ts_pack>, out: Option<&mut MaybeUninit<*mut c_char>>) -> ts_status {
    make_string(out, || Ok(serde_json::to_string(&*required(pack, "pack")?.0).expect("a pack is plain data")))
}

/// Frees a pack. Sessions that use it go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_pack_free(pack: *mut ts_pack) {
    // SAFETY: the header's contract.
    unsafe { boundary::free(pack) }
}
