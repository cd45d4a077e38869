//! Files into a pack: each file is read by itself, and then what they say of each other is checked.

mod check;
mod files;
mod lessons;
mod map;
mod names;
mod node;
mod pictures;
mod text;
mod typed;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use self::files::Files;
use self::files::{MANIFEST, ROUTING};
pub use self::node::plain_key;
use self::node::{Node, Value};
pub use self::pictures::{Decode, MAX_TEMPLATE_PIXELS};
pub use self::text::decode as decode_text;
use crate::{Condition, Map, Pack, Problems, Skill};

/// The version of the format that this release reads.
pub const VERSION: u32 = 1;
/// The endings, in lower case, of the files that count as pictures.
pub const PICTURE_ENDINGS: [&str; 5] = ["png", "jpg", "jpeg", "webp", "bmp"];
/// All of a pack's YAML and Markdown. It bounds the memory of their trees.
const MAX_TEXT_BYTES: usize = 8 << 20;

/// What may stand at the top of a skill.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FrontMatter {
    /// What the skill is about.
    description: String,
    /// For other tools. tapsight names a skill by its file.
    #[serde(rename = "name")]
    _name: String,
}

/// Reads any YAML file that people write, as a pack's files are read. Each problem names `file` and a line.
///
/// A `version` past `newest` is the only problem that is told, since the other keys may be right for a later release.
pub fn read_document<T: DeserializeOwned + Default>(file: &str, bytes: &[u8], newest: u32) -> Result<T, Problems> {
    let mut problems = Problems::default();
    let value = match versioned(bytes, newest) {
        Ok(root) => typed::read(file, &root, &mut problems),
        Err((line, cause)) => {
            problems.add(file, line, cause);
            T::default()
        }
    };
    problems.or(value)
}

fn versioned(bytes: &[u8], newest: u32) -> Result<Node, text::Flaw> {
    let root = Node::parse(&text::decode(bytes)?)?;
    if let (Value::Map(_), Node { line, value: Value::Text(version) }) = (&root.value, root.key("version"))
        && version.parse().is_ok_and(|version: u32| version > newest)
    {
        return Err((Some(*line), format!("it has version {version}, and this release reads version {newest}")));
    }
    Ok(root)
}

/// The line of each path of keys and indices in such a file, or of as much of the path as it has.
pub fn lines_of<'a>(bytes: &[u8], paths: impl Iterator<Item = &'a [String]>) -> Vec<Option<usize>> {
    let root = text::decode(bytes).and_then(|text| Node::parse(&text)).ok();
    let line = |path: &[String]| {
        let root = root.as_ref()?;
        Some(
            path.iter()
                .fold(root, |node, key| key.parse().map_or_else(|_| node.key(key), |index| node.item(index)))
                .line,
        )
    };
    paths.map(line).collect()
}

impl Pack {
    /// Reads and checks a pack. `decode` turns a picture's file into pixels.
    pub fn read(files: &Files, decode: Decode) -> Result<Self, Problems> {
        Self::read_again(files, decode, &Self::default(), &Files::default())
    }

    /// The same, but quicker: the pictures that are unchanged from `earlier`, which was read from `earlier_files`, are
    /// taken from it. They do not count toward the limit on pixels.
    pub fn read_again(files: &Files, decode: Decode, earlier: &Self, earlier_files: &Files) -> Result<Self, Problems> {
        let mut reading = Reading { problems: files.problems.clone(), ..Reading::default() };
        if !files.contents.contains_key(MANIFEST) {
            reading.problems.add("", None, format_args!("it has no {MANIFEST}: `tapsight pack new` writes one"));
            return reading.problems.or(Self::default());
        }
        let entries = files.contents.iter().map(|(file, bytes)| Entry::new(file, bytes));
        let (boards, entries): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.folder == lessons::FOLDER);
        let (pictures, texts): (Vec<_>, Vec<_>) = entries.into_iter().partition(Entry::is_picture);
        if texts.iter().map(|entry| entry.bytes.len().min(text::MAX_BYTES)).sum::<usize>() > MAX_TEXT_BYTES {
            return Err(Problems::of_pack(format_args!("its text is over the limit of {} MiB", MAX_TEXT_BYTES >> 20)));
        }
        texts.iter().for_each(|entry| reading.text_file(entry));
        let Reading { mut pack, mut problems, trees } = reading;
        if pack.manifest.version > VERSION {
            // Its other keys may be right for a later release.
            let cause = format!("it has version {}, and this release reads version {VERSION}", pack.manifest.version);
            problems = Problems::default();
            problems.add(MANIFEST, trees.get(MANIFEST).map(|tree| tree.root.key("version").line), cause);
            return Err(problems);
        }
        pack.lessons = lessons::read(&boards, decode, &mut problems);
        pictures::read(&pictures, decode, (earlier, earlier_files), &mut pack, &mut problems);
        let known = names::Known::new(&pack, pictures.iter().chain(&texts), trees.contains_key(MANIFEST));
        check::check(&pack, &known, &trees, &mut problems);
        pack.name_pictured_screens();
        problems.or(pack)
    }

    /// Adds a screen for each picture in `screens/` that `pack.yaml` does not speak of.
    fn name_pictured_screens(&mut self) {
        let screens = &mut self.manifest.screens;
        for picture in &self.pictures {
            let name = &picture.name;
            if screens.iter().all(|(screen, condition)| screen != name && !condition.names_picture(name)) {
                screens.0.push((name.clone(), Condition { picture: Some(name.clone()), ..Condition::default() }));
            }
        }
    }
}

impl Condition {
    fn names_picture(&self, name: &str) -> bool {
        self.picture.as_deref() == Some(name) || self.parts().any(|part| part.names_picture(name))
    }
}

/// One file, with its path taken apart.
struct Entry<'a> {
    file: &'a str,
    /// Empty at the top of the pack.
    folder: &'a str,
    /// The path in that folder, with no extension and, for a picture, no `@look`.
    name: &'a str,
    extension: String,
    bytes: &'a [u8],
}

impl<'a> Entry<'a> {
    fn new(file: &'a str, bytes: &'a [u8]) -> Self {
        let (folder, rest) = file.split_once('/').unwrap_or(("", file));
        let (name, extension) = rest.rsplit_once('.').unwrap_or((rest, ""));
        let mut entry = Self { file, folder, name, extension: extension.to_lowercase(), bytes };
        if entry.is_picture() {
            entry.name = name.rsplit_once('@').map_or(name, |(name, _)| name);
        }
        entry
    }

    fn is_picture(&self) -> bool {
        matches!(self.folder, "templates" | "screens" | "pieces" | "galleries")
            && PICTURE_ENDINGS.contains(&self.extension.as_str())
    }
}

/// A YAML file that could be parsed.
struct Tree<'a> {
    folder: &'a str,
    name: &'a str,
    root: Node,
}

#[derive(Default)]
struct Reading<'a> {
    pack: Pack,
    problems: Problems,
    /// By file.
    trees: BTreeMap<&'a str, Tree<'a>>,
}

impl<'a> Reading<'a> {
    fn text_file(&mut self, entry: &Entry<'a>) {
        let name = entry.name.to_owned();
        let outcome = match (entry.folder, entry.extension.as_str()) {
            _ if entry.file == MANIFEST => self.yaml(entry).map(|manifest| self.pack.manifest = manifest),
            _ if entry.file == ROUTING => self.yaml(entry).map(|routing| self.pack.routing = routing),
            _ if entry.file == Map::FILE => map::read(entry.bytes, &mut self.problems).map(|map| self.pack.map = map),
            ("missions", "yaml" | "yml") => self.yaml(entry).and_then(|it| once(&mut self.pack.missions, name, it)),
            ("workflows", "yaml" | "yml") => self.yaml(entry).and_then(|it| once(&mut self.pack.workflows, name, it)),
            ("common" | "screens" | "capabilities", "md" | "markdown") => {
                self.skill(entry).and_then(|skill| once(&mut self.pack.skills, skill.name.clone(), skill))
            }
            ("scripts", "luau" | "lua") => {
                text::decode(entry.bytes).and_then(|source| once(&mut self.pack.scripts, name, source))
            }
            // A team's own tools are often in a folder of this name.
            ("scripts", _) => Ok(()),
            ("missions" | "workflows", _) => Err((None, "its name must end in .yaml".into())),
            ("common" | "capabilities", _) => Err((None, "its name must end in .md".into())),
            ("screens", _) => Err((None, "its name must end in .md, .png, .jpg, .webp or .bmp".into())),
            ("", _) => Err((None, "it must be a folder".into())),
            _ => Err((None, "its name must end in .png, .jpg, .webp or .bmp".into())),
        };
        if let Err((line, cause)) = outcome {
            self.problems.add(entry.file, line, cause);
        }
    }

    fn yaml<T: DeserializeOwned + Default>(&mut self, entry: &Entry<'a>) -> Result<T, text::Flaw> {
        let root = Node::parse(&text::decode(entry.bytes)?)?;
        let value = typed::read(entry.file, &root, &mut self.problems);
        if matches!(root.value, Value::Map(_) | Value::Nothing) {
            self.trees.insert(entry.file, Tree { folder: entry.folder, name: entry.name, root });
        }
        Ok(value)
    }

    fn skill(&mut self, entry: &Entry<'a>) -> Result<Skill, text::Flaw> {
        let text = text::decode(entry.bytes)?;
        let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
        let first = lines.iter().position(|line| !line.is_empty()).unwrap_or(0);
        // A word processor turns three hyphens into a dash.
        let is_fence = |line: &&str| matches!(line.trim_start(), "---" | "—" | "—-" | "–-");
        let (mut front, mut body) = (FrontMatter::default(), &lines[..]);
        if lines.get(first).is_some_and(is_fence) {
            let unclosed = || (Some(first + 1), "the front matter that starts here has no closing `---`".into());
            let end = first + 1 + lines[first + 1..].iter().position(is_fence).ok_or_else(unclosed)?;
            let root = Node::parse(&("\n".repeat(first + 1) + &lines[first + 1..end].join("\n")))?;
            (front, body) = (typed::read(entry.file, &root, &mut self.problems), &lines[end + 1..]);
        }
        let body = body.join("\n").trim().to_owned();
        if body.is_empty() {
            return Err((None, "the skill says nothing".into()));
        }
        Ok(Skill { name: format!("{}/{}", entry.folder, entry.name), description: front.description, body })
    }
}

fn once<T>(things: &mut BTreeMap<String, T>, name: String, thing: T) -> Result<(), text::Flaw> {
    match things.insert(name, thing) {
        None => Ok(()),
        Some(_) => Err((None, "another file has the same name, with another ending".into())),
    }
}
