//! The targets as libFuzzer calls them.

use std::sync::LazyLock;

use tapsight_fuzz::{TARGETS, Target};

/// Runs the target that `FUZZ_TARGET` names.
///
/// # Safety
/// `data` points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> i32 {
    static CHOSEN: LazyLock<Target> = LazyLock::new(|| {
        tapsight::threads::set_threads(1);
        let name = std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET names the target");
        TARGETS.iter().find(|(known, _)| *known == name).expect("FUZZ_TARGET is a known target").1
    });
    // SAFETY: by this function's contract.
    let outcome = CHOSEN(unsafe { std::slice::from_raw_parts(data, size) });
    drop(outcome.map_err(|refusal| refusal.to_string()));
    0
}
