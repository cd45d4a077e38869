//! Fuzz targets. Each gives its bytes to a family of parsers, and uses what they accept. None may panic.
//!
//! `acceptance/fuzz` links this with libFuzzer, and the tests run it on the seeds and on what it has found.

mod pack;
mod stored;
mod words;

use std::sync::LazyLock;

type Target = fn(&[u8]);

const TARGETS: [(&str, Target); 3] = [("pack", pack::run), ("stored", stored::run), ("words", words::run)];

/// What libFuzzer calls. `FUZZ_TARGET` names the target.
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
    CHOSEN(unsafe { std::slice::from_raw_parts(data, size) });
    0
}

/// Several files in one input. Each begins with a line of `=== NAME`.
fn files(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut files: Vec<(String, Vec<u8>)> = Vec::new();
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        match (line.strip_prefix(b"=== "), files.last_mut()) {
            (Some(name), _) => files.push((String::from_utf8_lossy(name).trim().into(), Vec::new())),
            (None, Some((_, contents))) => contents.extend(line),
            (None, None) => {}
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn no_seed_or_earlier_finding_panics() {
        for (name, run) in super::TARGETS {
            let inputs: Vec<_> =
                fs::read_dir(format!("seeds/{name}")).unwrap().map(|file| file.unwrap().path()).collect();
            assert!(!inputs.is_empty(), "{name} has no seed");
            for path in inputs {
                println!("{}", path.display());
                run(&fs::read(path).unwrap());
            }
        }
    }
}
