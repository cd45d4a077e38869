//! The pictures that the page works on. It names one by a [`Source`], and never by a path on this machine.

use std::collections::VecDeque;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use serde::{Deserialize, Serialize};
use tapsight_pack::{Pack, Sight};
use tapsight_runs::{FRAMES, inside};
use xxhash_rust::xxh3::xxh3_64;

use super::folder::{Folder, is_picture};
use crate::error::bad_input;
use crate::text::TextLine;
use crate::{Board, Fingerprint, Image, Marks, Result, files};

/// As much as a pack may hold, so that any folder of sprites that fits one can be brought in.
const MAX_UPLOADED_BYTES: usize = 512 << 20;
/// The page holds on to one capture, and a few more may be on their way to it.
const CAPTURES: usize = 8;
/// Decoded frames that are kept: twenty phone screenshots.
const MAX_DECODED_BYTES: usize = 160 << 20;
/// Frames whose text and marks are remembered, at about 100 KB each.
const READINGS: usize = 512;

/// Where a picture comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// A file of the pack.
    Pack(String),
    /// A capture or an upload, by the name that it was given.
    Held(String),
    /// A screenshot that the command named, by its index.
    Screenshot(usize),
    /// A run's index, and one of its frames.
    Run(usize, String),
}

/// What a pack sees in a frame, and its board.
pub type Viewed = (Sight, Option<Board>);

/// What has been made of a frame, so that it is made only once.
#[derive(Default)]
pub struct Reading {
    pub marks: OnceLock<Marks>,
    pub all_text: OnceLock<Vec<TextLine>>,
    pub fingerprint: OnceLock<Fingerprint>,
    /// Through the packs that are still in use: the saved one, and the latest draft.
    pub sights: Mutex<Vec<(Weak<Pack>, Viewed)>>,
}

pub struct Shot {
    pub image: Image,
    pub reading: Arc<Reading>,
}

#[derive(Default)]
pub struct Frames {
    pub screenshots: Vec<PathBuf>,
    pub runs: Vec<PathBuf>,
    /// In each of these the newest comes first.
    uploads: VecDeque<(String, Vec<u8>)>,
    captures: VecDeque<(String, Vec<u8>)>,
    decoded: VecDeque<(u64, Arc<Shot>)>,
    readings: VecDeque<(u64, Arc<Reading>)>,
}

impl Frames {
    /// Holds a picture's file from the page, once it is known to be one.
    pub fn upload(&mut self, bytes: Vec<u8>) -> Result<Source> {
        files::decode(&bytes)?;
        let source = hold(&mut self.uploads, bytes);
        keep_within(&mut self.uploads, MAX_UPLOADED_BYTES, Vec::len);
        Ok(source)
    }

    pub fn add_capture(&mut self, png: Vec<u8>) -> Source {
        let source = hold(&mut self.captures, png);
        self.captures.truncate(CAPTURES);
        source
    }

    /// A picture's file.
    pub fn bytes(&self, source: &Source, folder: &Folder) -> Result<Vec<u8>> {
        let bytes = match source {
            Source::Pack(name) if is_picture(name) => folder.read(name)?,
            Source::Pack(_) => None,
            Source::Held(name) => {
                self.captures.iter().chain(&self.uploads).find(|(own, _)| own == name).map(|(_, bytes)| bytes.clone())
            }
            Source::Screenshot(index) => self.screenshots.get(*index).and_then(|path| fs::read(path).ok()),
            Source::Run(index, name) => self.runs.get(*index).and_then(|run| fs::read(inside(run, FRAMES, name)?).ok()),
        };
        bytes.ok_or_else(|| bad_input("that picture is not there: choose it again"))
    }

    pub fn get(&mut self, source: &Source, folder: &Folder) -> Result<Arc<Shot>> {
        let bytes = self.bytes(source, folder)?;
        let hash = xxh3_64(&bytes);
        let reading = take(&mut self.readings, &hash).unwrap_or_default();
        self.readings.push_front((hash, Arc::clone(&reading)));
        self.readings.truncate(READINGS);
        let shot = match take(&mut self.decoded, &hash) {
            Some(shot) => shot,
            None => Arc::new(Shot { image: files::decode(&bytes)?, reading }),
        };
        self.decoded.push_front((hash, Arc::clone(&shot)));
        keep_within(&mut self.decoded, MAX_DECODED_BYTES, |shot| shot.image.bytes().len());
        Ok(shot)
    }
}

fn hold(held: &mut VecDeque<(String, Vec<u8>)>, bytes: Vec<u8>) -> Source {
    let name = format!("{:016x}", xxh3_64(&bytes));
    take(held, &name);
    held.push_front((name.clone(), bytes));
    Source::Held(name)
}

fn take<K: PartialEq, T>(things: &mut VecDeque<(K, T)>, key: &K) -> Option<T> {
    things.remove(things.iter().position(|(own, _)| own == key)?).map(|(_, thing)| thing)
}

fn keep_within<K, T>(things: &mut VecDeque<(K, T)>, limit: usize, size: impl Fn(&T) -> usize) {
    let mut total = 0;
    things.retain(|(_, thing)| {
        total += size(thing);
        total <= limit
    });
}
