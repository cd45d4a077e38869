//! Hashes of the folders that a suite reads, which are equal on every machine that has the same checkout.

use std::path::Path;

use tapsight_pack::{Files, decode_text};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::error::bad_file;
use crate::template_files::pictures_in;
use crate::{Error, Result};

/// Of all of a pack's files. Text counts as it is read, whatever its line ends.
pub fn of_pack(path: &Path) -> Result<u64> {
    let files = Files::open(path).map_err(|problems| Error::Pack { name: path.display().to_string(), problems })?;
    let own = |bytes: &[u8]| decode_text(bytes).map_or_else(|_| xxh3_64(bytes), |text| xxh3_64(text.as_bytes()));
    Ok(joined(files.iter().map(|(name, bytes)| (name, own(bytes)))))
}

pub fn of_pictures(folder: &Path) -> Result<u64> {
    let pictures = pictures_in(folder)?;
    let own = |path: &Path| std::fs::read(path).map(|bytes| xxh3_64(&bytes)).map_err(|cause| bad_file(path, cause));
    let named = pictures.iter().map(|(name, path)| Ok((name.as_str(), own(path)?)));
    named.collect::<Result<Vec<_>>>().map(joined)
}

fn joined<'a>(named: impl IntoIterator<Item = (&'a str, u64)>) -> u64 {
    let mut all = Xxh3::new();
    for (name, own) in named {
        all.update(name.as_bytes());
        all.update(&own.to_le_bytes());
    }
    all.digest()
}
