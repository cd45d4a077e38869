//! The files of a pack, in memory. Everything else names them and never a path, so nothing reaches outside.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord, ZipSliceArchive};
use unicode_normalization::UnicodeNormalization;

use crate::Problems;
use crate::problem::nearest;

pub const MANIFEST: &str = "pack.yaml";
pub const ROUTING: &str = "routing.yaml";
/// What is read at the top of a pack. Anything else there is left alone.
const TOP: [&str; 13] = [
    MANIFEST,
    ROUTING,
    crate::Map::FILE,
    "templates",
    "screens",
    "pieces",
    "boards",
    "galleries",
    "missions",
    "workflows",
    "scripts",
    "common",
    "capabilities",
];

/// A gallery of every item of a large game has a few thousand pictures of some tens of kilobytes.
const MAX_FILES: usize = 20_000;
const MAX_BYTES: u64 = 512 << 20;
const MAX_DEPTH: usize = 8;

const LINK: &str = "it is a link, and a pack cannot reach outside its folder: copy the file in";

/// The files of a pack, by their paths from its folder.
#[derive(Debug, Clone, Default)]
pub struct Files {
    pub(super) contents: BTreeMap<String, Vec<u8>>,
    pub(super) problems: Problems,
    bytes: u64,
    listed: usize,
}

impl Files {
    /// Reads a folder, the folder of a `pack.yaml`, or a zip.
    pub fn open(path: &Path) -> Result<Self, Problems> {
        let is_manifest = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(MANIFEST));
        if fs::metadata(path).map_err(Problems::of_pack)?.is_dir() || is_manifest {
            let mut files = Self::default();
            let folder = if is_manifest { path.with_file_name(".") } else { path.to_owned() };
            files.walk(&folder, "")?;
            return Ok(files);
        }
        Self::from_zip(&read(path, MAX_BYTES).map_err(Problems::of_pack)?.ok_or_else(too_large)?)
    }

    /// Unpacks a zip of a pack's folder, or of what is in that folder.
    pub fn from_zip(zip: &[u8]) -> Result<Self, Problems> {
        let damaged = |cause| Problems::of_pack(format_args!("it is neither a folder nor a whole zip file ({cause})"));
        let archive = ZipArchive::from_slice(zip).map_err(damaged)?;
        let (mut files, mut entries, mut listing) = (Self::default(), Vec::new(), archive.entries());
        while let Some(entry) = listing.next_entry().map_err(damaged)? {
            files.count()?;
            entries.push((String::from_utf8_lossy(entry.file_path().as_bytes()).replace('\\', "/"), entry));
        }
        // Entries that share their data would be unpacked again and again.
        if entries.iter().map(|(_, entry)| u128::from(entry.compressed_size_hint())).sum::<u128>() > zip.len() as u128 {
            return Err(Problems::of_pack("the zip file is damaged: its entries overlap"));
        }
        let folders = entries.iter().filter_map(|(name, _)| {
            let (folder, file) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
            (top_name(file) == MANIFEST && stays_inside(name)).then_some(folder)
        });
        let root = folders.min_by_key(|folder| folder.len()).unwrap_or_default();
        for (name, entry) in entries.iter().filter(|(name, _)| !name.ends_with('/')) {
            let inside = if stays_inside(name) { name.strip_prefix(root) } else { Some(name.as_str()) };
            let Some(name) = inside.and_then(|name| files.admit(name)) else { continue };
            if entry.uncompressed_size_hint() > MAX_BYTES - files.bytes {
                return Err(too_large());
            }
            files.bytes += entry.uncompressed_size_hint();
            files.keep(name, unpack(&archive, entry));
        }
        Ok(files)
    }

    /// What a pack calls the file or folder at this path from its own, or `None` for one that is no part of a pack.
    pub fn name_of(path: &str) -> Option<String> {
        Self::default().admit(path)
    }

    /// Each file's name and contents, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.contents.iter().map(|(name, contents)| (name.as_str(), contents.as_slice()))
    }

    /// Replaces the file of this name, or with `None` takes it out.
    pub fn put(&mut self, name: &str, contents: Option<Vec<u8>>) {
        match self.contents.remove(name) {
            Some(old) => self.bytes = self.bytes.saturating_sub(old.len() as u64),
            None => self.count().unwrap_or_else(|problems| self.problems = problems),
        }
        self.bytes += contents.as_ref().map_or(0, |new| new.len() as u64);
        self.contents.extend(contents.map(|new| (name.to_owned(), new)));
        if self.bytes > MAX_BYTES {
            self.problems = too_large();
        }
    }

    fn walk(&mut self, folder: &Path, prefix: &str) -> Result<(), Problems> {
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        for entry in entries.map_err(|cause| Problems::of_pack(format_args!("{}: {cause}", folder.display())))? {
            self.count()?;
            let Some(name) = self.admit(&format!("{prefix}{}", entry.file_name().to_string_lossy())) else { continue };
            let contents = match entry.file_type() {
                Ok(kind) if kind.is_dir() => {
                    self.walk(&entry.path(), &format!("{name}/"))?;
                    continue;
                }
                Ok(kind) if kind.is_symlink() => Err(io::Error::other(LINK)),
                Ok(kind) if !kind.is_file() => Err(io::Error::other("it is not an ordinary file")),
                _ => read(&entry.path(), MAX_BYTES - self.bytes).transpose().ok_or_else(too_large)?,
            };
            self.bytes += contents.as_ref().map_or(0, |contents| contents.len() as u64);
            self.keep(name, contents.map_err(|cause| cause.to_string()));
        }
        Ok(())
    }

    fn count(&mut self) -> Result<(), Problems> {
        self.listed += 1;
        if self.listed > MAX_FILES {
            return Err(Problems::of_pack(format_args!("it is over the limit of {MAX_FILES} files")));
        }
        Ok(())
    }

    /// The name under which a file is kept, or `None` for one that is no part of the pack.
    fn admit(&mut self, name: &str) -> Option<String> {
        if !stays_inside(name) {
            self.problems.add(name, None, "its path leads outside the pack's folder");
            return None;
        }
        // macOS stores が as two characters, and an editor types it as one.
        let name: String = name.nfc().collect();
        let mut parts: Vec<&str> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        if parts.iter().any(|part| is_litter(part)) {
            return None;
        }
        let top = top_name(parts.first()?);
        if !TOP.contains(&top.as_str()) {
            let slip = |known: &&str| strsim::damerau_levenshtein(&top, known) <= 1 || top == format!("{known}.txt");
            if nearest(&top, TOP.into_iter().filter(slip)).is_some() {
                self.problems.unknown(parts[0], None, "part of a pack called", parts[0], TOP.into_iter());
            }
            return None;
        }
        parts[0] = &top;
        if parts.len() > MAX_DEPTH {
            self.problems.add(&name, None, format_args!("it is over the limit of {MAX_DEPTH} folders deep"));
        } else if name.contains(char::REPLACEMENT_CHARACTER) {
            self.problems.add(&name, None, "its name is not UTF-8: rename it, or zip the pack with UTF-8 names");
        } else {
            return Some(parts.join("/"));
        }
        None
    }

    fn keep(&mut self, name: String, contents: Result<Vec<u8>, String>) {
        match contents {
            Err(cause) => self.problems.add(&name, None, cause),
            Ok(_) if self.contents.contains_key(&name) => self.problems.add(&name, None, "the pack has it twice"),
            Ok(contents) => drop(self.contents.insert(name, contents)),
        }
    }
}

/// From paths such as `missions/smoke.yaml`, each with its contents.
impl<N: AsRef<str>, B: Into<Vec<u8>>> FromIterator<(N, B)> for Files {
    fn from_iter<I: IntoIterator<Item = (N, B)>>(named: I) -> Self {
        let mut files = Self::default();
        for (name, contents) in named {
            if let Some(name) = files.admit(&name.as_ref().replace('\\', "/")) {
                files.keep(name, Ok(contents.into()));
            }
        }
        files
    }
}

fn top_name(name: &str) -> String {
    name.to_lowercase().replace(".yml", ".yaml")
}

fn stays_inside(name: &str) -> bool {
    let on_a_drive = matches!(name.as_bytes(), [_, b':', ..]);
    !(name.starts_with('/') || on_a_drive || name.split('/').any(|part| part == ".."))
}

/// What editors, file managers and Unity leave beside a person's files.
fn is_litter(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with(['.', '~', '#'])
        || ["~", ".bak", ".swp", ".tmp", ".orig", ".meta"].iter().any(|end| name.ends_with(end))
        || ["__macosx", "thumbs.db", "desktop.ini", "readme.md", "readme.txt"].contains(&name.as_str())
}

fn too_large() -> Problems {
    Problems::of_pack(format_args!("it is over the limit of {} MiB", MAX_BYTES >> 20))
}

/// `None` for a file of more than `limit` bytes.
fn read(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    // A pipe has no length to ask for, so the read is bounded too.
    let fits = file.metadata()?.len() <= limit && file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit;
    Ok(fits.then_some(bytes))
}

fn unpack(archive: &ZipSliceArchive<&[u8]>, entry: &ZipFileHeaderRecord<'_>) -> Result<Vec<u8>, String> {
    if entry.mode().is_symlink() {
        return Err(LINK.into());
    }
    if entry.flags().is_encrypted() {
        return Err("it has a password: zip the pack without one".into());
    }
    let size = entry.uncompressed_size_hint() as usize;
    let data = archive.get_entry(entry.wayfinder()).map_err(|cause| format!("it is damaged ({cause})"))?.data();
    let contents = match entry.compression_method() {
        CompressionMethod::STORE => Some(data.to_vec()),
        CompressionMethod::DEFLATE => miniz_oxide::inflate::decompress_to_vec_with_limit(data, size).ok(),
        _ => return Err("it is compressed in an unusual way: zip the pack with Deflate".into()),
    };
    let whole = contents.filter(|contents| contents.len() == size && rawzip::crc32(contents) == entry.crc32());
    whole.ok_or_else(|| "it is damaged in the zip file".into())
}
