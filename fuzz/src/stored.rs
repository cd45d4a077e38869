//! What tapsight stores: fingerprints, galleries, registries and runs.

use std::fs;
use std::sync::{Arc, LazyLock};

use miniz_oxide::mz_adler32_oxide;
use tapsight::identity::{Embed, Embedder, Features, Gallery, Registry};
use tapsight::runs::{Trace, decide_again};
use tapsight::{Fingerprint, Frame, VisionError};

/// A model that sees the same in everything.
struct Blind;

impl Embed for Blind {
    fn name(&self) -> String {
        "blind".into()
    }

    fn features(&self, pictures: &[Frame<'_>]) -> Result<Vec<Features>, VisionError> {
        Ok(vec![Features { whole: vec![1.0; 16], patches: vec![1.0; 16 * 64] }; pictures.len()])
    }
}

pub fn run(bytes: &[u8]) {
    if let Ok(print) = Fingerprint::from_bytes(bytes) {
        assert!(print.same_screen(&print));
    }
    // With a right checksum, a change gets as far as the fields.
    if let Some((body, _)) = bytes.split_last_chunk::<4>() {
        let sealed = [body, &mz_adler32_oxide(1, body).to_le_bytes()].concat();
        let embedder = Embedder::new(Arc::new(Blind));
        let _ = Gallery::from_bytes(embedder.clone(), &sealed).map(|gallery| gallery.to_bytes());
        let _ = Registry::from_bytes(embedder, &sealed).map(|registry| registry.to_bytes());
    }
    if let [(_, trace), (_, inputs)] = &crate::files(bytes)[..] {
        static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
        fs::write(FOLDER.path().join("trace.jsonl"), trace).unwrap();
        fs::write(FOLDER.path().join("inputs.jsonl"), inputs).unwrap();
        let _ = Trace::read(FOLDER.path()).map(|trace| (trace.junit(), trace.summary.to_string()));
        let _ = decide_again(FOLDER.path(), Arc::default());
    }
}
