//! Packs from folders and zips, and a new one to start from.

use std::fs;
use std::path::Path;

use tapsight_pack::{Files, Pack, Problems};

use crate::error::bad_input;
use crate::{Error, Result, files};

/// The files of a new pack.
const NEW_PACK: [(&str, &str); 4] = [
    ("pack.yaml", include_str!("new_pack/pack.yaml")),
    ("missions/start.yaml", include_str!("new_pack/missions/start.yaml")),
    ("workflows/smoke.yaml", include_str!("new_pack/workflows/smoke.yaml")),
    ("common/basics.md", include_str!("new_pack/common/basics.md")),
];

/// Reads and checks the pack in a folder or a zip file. An error lists every problem.
pub fn load_pack(path: impl AsRef<Path>) -> Result<Pack> {
    read(path.as_ref().display().to_string(), Files::open(path.as_ref()))
}

/// Like [`load_pack`], for a zip file's contents.
pub fn pack_from_zip(zip: &[u8]) -> Result<Pack> {
    read("in memory".into(), Files::from_zip(zip))
}

/// Like [`load_pack`], for files that are already in memory.
pub fn pack_from_files(files: Files) -> Result<Pack> {
    read("in memory".into(), Ok(files))
}

fn read(name: String, files: Result<Files, Problems>) -> Result<Pack> {
    let pack = files.and_then(|files| Pack::read(&files, decode_picture));
    #[cfg(feature = "script")]
    let pack = pack.and_then(crate::script::compiled);
    pack.map_err(|problems| Error::Pack { name, problems })
}

/// A pack's problems name the file themselves.
pub(crate) fn decode_picture(bytes: &[u8]) -> Result<crate::Image, String> {
    files::decode(bytes)
        .map_err(|error| if let Error::Decode { cause, .. } = error { cause } else { error.to_string() })
}

/// Writes a small pack with comments into `folder`, which must be new or empty.
pub fn new_pack(folder: impl AsRef<Path>) -> Result<()> {
    let folder = folder.as_ref();
    let shown =
        |entry: std::io::Result<fs::DirEntry>| !entry.is_ok_and(|it| it.file_name().as_encoded_bytes()[0] == b'.');
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.any(shown)) {
        return Err(bad_input(format!("{} is not empty: name a new folder", folder.display())));
    }
    tapsight_runs::write_together(NEW_PACK.map(|(file, text)| (folder.join(file), text.as_bytes())))?;
    ["templates", "screens"]
        .map(|name| folder.join(name))
        .iter()
        .try_for_each(|inside| fs::create_dir_all(inside).map_err(|cause| Error::write(inside, cause)))
}
