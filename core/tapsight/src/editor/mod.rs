//! The pack editor: a page on loopback in which a tester teaches a game by pointing.
//!
//! The page decides what to change, as a list of edits. This side shows what they would do, and saves them safely.

mod draft;
mod folder;
mod frames;
mod history;
mod live;
mod look;
mod page;
mod requests;
mod saving;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tapsight_runs::Trace;

use self::folder::Folder;
use self::frames::Frames;
use self::live::Live;
use self::look::Looker;
use self::requests::Desk;
use crate::error::bad_input;
use crate::inspect::loopback::Loopback;
use crate::text::ReadText;
use crate::{Device, Error, Result, files};

const MANIFEST: &str = "pack.yaml";

/// What the page has to work on when it opens. It can also take pictures and runs from the browser.
#[derive(Default)]
pub struct Sources {
    /// A live game.
    pub device: Option<Box<dyn Device>>,
    /// What was launched on it, so that the page can start it again.
    pub app: Option<String>,
    /// What reads text.
    pub text: Option<Arc<dyn ReadText>>,
}

/// A server on loopback for the page that edits one pack.
pub struct Editor {
    server: Loopback,
    folder: Folder,
    frames: Frames,
}

impl Editor {
    /// Opens the pack in `folder`, or starts one where that is missing or empty, and listens on `port`, or with 0 on
    /// any free one. Each of `material` is a screenshot or a run's folder.
    pub fn new(folder: &Path, material: &[PathBuf], port: u16) -> Result<Self> {
        let mut frames = Frames::default();
        for path in material {
            match path.is_dir() {
                true => Trace::read(path).map(|_| frames.runs.push(path.clone()))?,
                false => files::load(path).map(|_| frames.screenshots.push(path.clone()))?,
            }
        }
        let server = Loopback::bind(port)?;
        start_pack(folder)?;
        Ok(Self { server, folder: Folder::open(folder), frames })
    }

    /// The page's address. Whoever has it can change the pack and play the game from this machine.
    pub fn url(&self) -> String {
        self.server.url()
    }

    /// Answers requests until `stop` says so.
    pub fn serve(self, sources: Sources, stop: impl Fn() -> bool) -> Result<()> {
        let (live, looker) = (Live::new(sources.device, sources.app), Looker::new(sources.text));
        let mut desk = Desk::new(self.folder, self.frames, live, looker);
        self.server.serve(stop, |path, body| desk.answer(path, body))
    }
}

/// A pack with nothing in it, since an example's screens would be taken for the game's.
fn start_pack(folder: &Path) -> Result<()> {
    if folder.is_file() {
        return Err(bad_input(format_args!(
            "{} is a file: name a pack's folder, and unpack a zip first",
            folder.display()
        )));
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let names: Vec<String> = names.filter(|name| !name.starts_with('.')).collect();
    if names.iter().any(|name| tapsight_pack::Files::name_of(name).as_deref() == Some(MANIFEST)) {
        return Ok(());
    }
    if !names.is_empty() {
        return Err(bad_input(format_args!("{} holds no {MANIFEST}: name a pack, or a new folder", folder.display())));
    }
    let whole = std::path::absolute(folder).map_err(|cause| Error::write(folder, cause))?;
    let name = whole.file_name().unwrap_or_default().to_string_lossy();
    let about = "# What tapsight knows about this game. Change it with `tapsight pack edit`, or here: notes are kept.";
    let manifest =
        format!("{about}\nversion: {}\nname: {}\n", tapsight_pack::VERSION, crate::rewrite::spell::text(&name));
    files::write_whole(folder.join(MANIFEST), manifest.as_bytes())
}
