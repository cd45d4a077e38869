//! The C ABI. `boundary` holds all pointer and panic handling, and each area has a file.
//!
//! Doc comments here become `include/tapsight.h`: run `scripts/header` after a change.

// Types carry their C names. Every function has the one safety contract that opens the header.
#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod board;
mod boundary;
#[cfg(feature = "models")]
mod embedder;
mod fingerprint;
mod frame;
#[cfg(feature = "models")]
mod identity;
mod marks;
#[cfg(feature = "models")]
mod models;
mod overlay;
mod pack;
mod play;
mod reader;
mod replay;
mod request;
#[cfg(feature = "sample")]
mod sample;
mod screen;
mod session;
mod status;
mod supplied;
mod swaps;
mod templates;
#[cfg(feature = "models")]
mod text;

use boundary::call;
use status::ts_status;

/// Goes up when a change breaks programs built against an older header.
pub const TS_ABI_VERSION: u32 = 1;

/// The `TS_ABI_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn ts_abi_version() -> u32 {
    TS_ABI_VERSION
}

/// The library reads text and tells identities.
pub const TS_FEATURE_MODELS: u32 = 1;
/// It asks chat models.
pub const TS_FEATURE_LLM: u32 = 2;
/// It plays on devices.
pub const TS_FEATURE_DEVICES: u32 = 4;
/// It holds the sample game.
pub const TS_FEATURE_SAMPLE: u32 = 8;

/// The `TS_FEATURE_*` bits that the library was built with. The embed build has none.
#[unsafe(no_mangle)]
pub extern "C" fn ts_features() -> u32 {
    let features = [
        (cfg!(feature = "models"), TS_FEATURE_MODELS),
        (cfg!(feature = "llm"), TS_FEATURE_LLM),
        (cfg!(feature = "devices"), TS_FEATURE_DEVICES),
        (cfg!(feature = "sample"), TS_FEATURE_SAMPLE),
    ];
    features.iter().filter(|(built, _)| *built).map(|(_, bit)| bit).sum()
}

/// Sets how many threads perception uses. With 1 all work runs on the caller's thread. 0 restores the default.
#[unsafe(no_mangle)]
pub extern "C" fn ts_set_threads(count: u32) -> ts_status {
    call(|| {
        tapsight::threads::set_threads(count as usize);
        Ok(())
    })
}

/// Ends each session's run, and joins the library's threads. Call it before unloading the library. Handles stay
/// valid, and later calls work.
#[unsafe(no_mangle)]
pub extern "C" fn ts_shutdown() -> ts_status {
    call(|| {
        tapsight::shutdown();
        Ok(())
    })
}
