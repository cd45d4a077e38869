//! Which vector instructions the kernels use.

use std::sync::LazyLock;

use fearless_simd::Level;

/// The best that the processor has. `TAPSIGHT_NO_AVX512` keeps to AVX2, to test and time what most users run.
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Level::new().as_avx2().filter(|_| std::env::var_os("TAPSIGHT_NO_AVX512").is_some()) {
            return Level::Avx2(avx2);
        }
        Level::new()
    });
    *LEVEL
}
