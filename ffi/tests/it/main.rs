//! Checks the header. The functions are tested from C, by the programs in `tests/c`.

use std::path::Path;

#[test]
fn header_matches_the_sources() {
    let ffi = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(ffi.join("cbindgen.toml")).unwrap();
    let mut fresh = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src(ffi.join("src/lib.rs")).generate().unwrap().write(&mut fresh);
    let header = ffi.join("../include/tapsight.h");
    if std::env::var_os("TAPSIGHT_WRITE_HEADER").is_some() {
        std::fs::write(&header, &fresh).unwrap();
    }
    assert!(std::fs::read(header).unwrap() == fresh, "include/tapsight.h is out of date: run scripts/header");
}
