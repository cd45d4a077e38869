//! A pack, as a zip or as its files.

use std::sync::Arc;

use tapsight::agent::guards::Guards;
use tapsight::pack::Eyes;
use tapsight::{Rect, pack_from_files, pack_from_zip};

pub fn run(bytes: &[u8]) {
    let pack = match bytes.starts_with(b"PK") {
        true => pack_from_zip(bytes),
        false => pack_from_files(crate::files(bytes).into_iter().collect()),
    };
    match pack {
        Err(error) => drop(error.to_string()),
        Ok(pack) => {
            Guards::new(&pack, &[]);
            pack.board_hints(Rect::new(0, 0, 320, 200));
            Eyes::new(Arc::new(pack));
        }
    }
}
