//! Which character or item is this? Perception's types, with their model and their files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use tapsight_vision::identity::*;

use crate::error::bad_file;
use crate::files::write_whole;
use crate::template_files::pictures_in;
use crate::{Error, Result, VisionError, files, threads};

/// More than the fullest gallery takes.
const MAX_FILE_BYTES: u64 = 8 << 30;
/// The letters and the version with which a stored form starts.
const HEAD_BYTES: u64 = 5;
/// Pictures of a folder that are held decoded at once.
const BATCH: usize = 64;

/// DINOv2-small in 8 bits at 112 pixels, from the default models. All such embedders share one model.
#[cfg(feature = "models")]
pub fn embedder() -> Result<Embedder> {
    embedder_with(crate::models::Precision::default())
}

/// The same at a chosen precision.
#[cfg(feature = "models")]
pub fn embedder_with(precision: crate::models::Precision) -> Result<Embedder> {
    Ok(Embedder::new(crate::models::Dinov2::shared(precision)?))
}

/// Opens a saved gallery, or makes one from a folder. There `sword.png` is a reference for "sword", and so is every
/// picture in a folder called `sword`.
pub fn load_gallery(embedder: Embedder, path: impl AsRef<Path>) -> Result<Gallery> {
    let path = path.as_ref();
    if !path.is_dir() {
        return Gallery::from_bytes(embedder, &read(path)?).map_err(|error| blame(path, error));
    }
    let mut gallery = Gallery::new(embedder);
    for batch in pictures_in(path)?.chunks(BATCH) {
        let images = threads::map(batch, |(_, path)| files::load(path)).into_iter().collect::<Result<Vec<_>>>()?;
        let names = batch.iter().map(|(name, _)| name.split_once('/').map_or(name.as_str(), |(folder, _)| folder));
        let references: Vec<_> = names.zip(images.iter().map(|image| image.frame())).collect();
        gallery.add(&references).map_err(|error| blame(path, error))?;
    }
    Ok(gallery)
}

/// Opens a saved registry.
pub fn load_registry(embedder: Embedder, path: impl AsRef<Path>) -> Result<Registry> {
    Registry::from_bytes(embedder, &read(path.as_ref())?).map_err(|error| blame(path.as_ref(), error))
}

/// Writes a gallery's file. If that fails, a file that was there is unharmed.
pub fn save_gallery(gallery: &Gallery, path: impl AsRef<Path>) -> Result<()> {
    write_whole(path.as_ref(), &gallery.to_bytes())
}

/// Writes a registry's file. If that fails, a file that was there is unharmed.
pub fn save_registry(registry: &Registry, path: impl AsRef<Path>) -> Result<()> {
    write_whole(path.as_ref(), &registry.to_bytes())
}

/// A file's contents. Of one that is none of ours only the start is read, which is enough to refuse it.
fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || -> io::Result<Vec<u8>> {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        (&file).take(HEAD_BYTES).read_to_end(&mut bytes)?;
        if bytes.starts_with(b"TS") {
            file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    };
    read().map_err(|cause| bad_file(path, cause))
}

/// Names the file where it is at fault, and not where the model is.
fn blame(path: &Path, error: VisionError) -> Error {
    if matches!(error, VisionError::BadInput(_)) { bad_file(path, error) } else { error.into() }
}
