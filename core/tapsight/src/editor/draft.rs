//! What the page asks to change, and the pack that would come of it. Nothing here writes.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use tapsight_pack::{Pack, Teaching};

use super::folder::{Change, Folder, has_ending, is_case, is_picture};
use super::frames::{Frames, Source};
use crate::error::bad_input;
use crate::rewrite::{self, TextFile};
use crate::shrink::Shrinker;
use crate::{Frame, Rect, Result, files, teach};

/// The deepest key that the page sets is the third.
const MAX_PATH: usize = 8;

/// One change to one file, which is named by its path in the pack.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Edit {
    /// Gives a key of a YAML file a value, or with none removes the key.
    Set {
        file: String,
        path: Vec<String>,
        value: Option<Value>,
        before: Option<String>,
    },
    /// Writes a skill.
    Text {
        file: String,
        text: String,
    },
    /// Writes a picture, or a box of it.
    Picture {
        file: String,
        from: Source,
        #[serde(rename = "box")]
        rect: Option<Rect>,
    },
    /// Writes the lesson of a corrected board.
    Teach {
        frame: Source,
        teaching: Teaching,
    },
    Delete {
        file: String,
    },
}

impl Edit {
    /// Whether it may change what the pack makes of a frame.
    pub fn changes_sight(&self) -> bool {
        match self {
            Self::Set { file, .. } => file == super::MANIFEST,
            Self::Delete { file } => !is_case(file),
            Self::Text { .. } => false,
            Self::Picture { .. } | Self::Teach { .. } => true,
        }
    }
}

/// Changes on their way to a folder, by file.
pub struct Draft<'a> {
    folder: &'a Folder,
    changes: BTreeMap<String, Change>,
}

impl<'a> Draft<'a> {
    pub fn new(folder: &'a Folder, frames: &mut Frames, edits: &[Edit]) -> Result<Self> {
        let mut this = Self { folder, changes: BTreeMap::new() };
        edits.iter().try_for_each(|edit| this.edit(edit, frames)).map(|()| this)
    }

    pub fn edit(&mut self, edit: &Edit, frames: &mut Frames) -> Result<()> {
        match edit {
            Edit::Set { file, path, value, before }
                if has_ending(file, &["yaml", "yml"]) && (1..=MAX_PATH).contains(&path.len()) =>
            {
                let old = self.text(file)?;
                let text =
                    rewrite::change(&old.text, old.eol, path, value.as_ref(), before.as_deref()).ok_or_else(|| {
                        let key = path.join(": ");
                        bad_input(format_args!(
                            "`{key}` in {file} is laid out in a way that only a text editor can change"
                        ))
                    })?;
                self.put(file, Some(old.with(&text)))
            }
            Edit::Text { file, text } if has_ending(file, &["md", "markdown"]) => {
                let old = self.text(file)?;
                self.put(file, Some(old.with(&text.replace('\n', old.eol))))
            }
            Edit::Picture { file, from, rect: None } if is_picture(file) => {
                self.put(file, Some(frames.bytes(from, self.folder)?))
            }
            Edit::Picture { file, from, rect: Some(rect) } if has_ending(file, &["png"]) => {
                let shot = frames.get(from, self.folder)?;
                let cut_from = self.folder.pack.manifest.cut_from.filter(|_| file.starts_with("templates/"));
                self.put(file, Some(cut(&shot.image.frame(), *rect, cut_from)?))
            }
            Edit::Teach { frame, teaching } => {
                let shot = frames.get(frame, self.folder)?;
                self.put_all(teach::lesson(&self.folder.pack, &shot.image.frame(), teaching)?.files)
            }
            Edit::Delete { file } => self.put(file, None),
            Edit::Set { file, .. } | Edit::Text { file, .. } | Edit::Picture { file, .. } => {
                Err(bad_input(format_args!("{file:?} cannot be changed in that way")))
            }
        }
    }

    fn change(&mut self, name: &str) -> Result<&mut Change> {
        if !self.changes.contains_key(name) {
            let before = self.folder.read(name)?;
            self.changes.insert(name.into(), Change { name: name.into(), after: before.clone(), before });
        }
        Ok(self.changes.get_mut(name).expect("it has just been added"))
    }

    fn text(&mut self, name: &str) -> Result<TextFile> {
        Ok(TextFile::new(self.change(name)?.after.as_deref().unwrap_or_default()))
    }

    /// Writes a case or a lesson. One that is there keeps its comments.
    pub fn put_all(&mut self, files: Vec<(String, Vec<u8>)>) -> Result<()> {
        for (name, mut contents) in files {
            if has_ending(&name, &["yaml"]) && self.change(&name)?.after.is_some() {
                let old = self.text(&name)?;
                let text = rewrite::adopt(&old.text, old.eol, &String::from_utf8_lossy(&contents));
                let unusual =
                    || bad_input(format_args!("{name} is laid out in a way that only a text editor can change"));
                contents = old.with(&text.ok_or_else(unusual)?);
            }
            self.put(&name, Some(contents))?;
        }
        Ok(())
    }

    fn put(&mut self, name: &str, contents: Option<Vec<u8>>) -> Result<()> {
        self.change(name).map(|change| change.after = contents)
    }

    /// The pack as it would be.
    pub fn pack(&self) -> Result<Arc<Pack>> {
        if self.changes.is_empty() {
            return Ok(Arc::clone(&self.folder.pack));
        }
        let mut files = self.folder.files.clone();
        for change in self.changes.values().filter(|change| !is_case(&change.name)) {
            files.put(&change.name, change.after.clone());
        }
        self.folder.load(&files).map(Arc::new).map_err(bad_input)
    }

    pub fn into_changes(self) -> Vec<Change> {
        self.changes.into_values().filter(|change| change.before != change.after).collect()
    }
}

/// A box of a frame as a PNG. A pack with `cut_from` looks for its templates at that size alone.
fn cut(frame: &Frame<'_>, rect: Rect, cut_from: Option<[u32; 2]>) -> Result<Vec<u8>> {
    let part = frame.crop(rect)?;
    let own = frame.width().min(frame.height()) as f32;
    let scale = cut_from.map_or(1.0, |[width, height]| width.min(height) as f32 / own);
    let [width, height] = [rect.width, rect.height].map(|side| ((side as f32 * scale).round() as usize).max(1));
    if (width, height) == (rect.width, rect.height) {
        // A screenshot's alpha is no mask.
        return Ok(files::encode_png(&part.convert(crate::PixelFormat::Rgb).frame()));
    }
    crate::frame::check_size(width, height)?;
    Ok(files::encode_png(&Shrinker::new().shrink(&part, width, height)))
}
