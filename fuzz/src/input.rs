//! Several files in one input. Each begins with a line of `=== NAME`.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::sync::LazyLock;
use std::{fs, io};

use tapsight::files::encode_png;
use tapsight::{Image, PixelFormat};
use tempfile::TempDir;

pub type Files = BTreeMap<String, Vec<u8>>;

/// What an empty picture file holds, so that the fuzzer spends no changes on pixels: 6 by 6 cells of 16 px.
static PICTURE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let pixel = |at: usize| {
        let (x, y) = (at % 96, at / 96);
        let kind = (x / 16 + y / 16) % 3;
        [0, 1, 2].map(|channel| if channel == kind && x % 16 > 2 && y % 16 > 2 { 230 } else { 20 })
    };
    let image =
        Image::new((0..96 * 96).flat_map(pixel).collect(), 96, 96, PixelFormat::Rgb).expect("its size is right");
    encode_png(&image.frame())
});

pub fn files(bytes: &[u8]) -> Files {
    let mut files: Vec<(String, Vec<u8>)> = Vec::new();
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        match (line.strip_prefix(b"=== "), files.last_mut()) {
            (Some(name), _) => files.push((String::from_utf8_lossy(name).trim().into(), Vec::new())),
            (None, Some((_, contents))) => contents.extend(line),
            (None, None) => {}
        }
    }
    for (name, contents) in &mut files {
        if contents.is_empty() && (name.ends_with(".png") || name.ends_with(".jpg")) {
            contents.clone_from(&PICTURE);
        }
    }
    files.into_iter().collect()
}

/// The files in a new folder. Nothing is written outside it.
pub fn folder(files: &Files) -> io::Result<TempDir> {
    let folder = tempfile::tempdir()?;
    for (name, contents) in files {
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(io::ErrorKind::InvalidFilename.into());
        }
        let path = folder.path().join(name);
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, contents)?;
    }
    Ok(folder)
}
