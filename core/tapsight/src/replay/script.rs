//! A script with its pictures, checked once.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tapsight_agent::replay::format::{self, Document, Flaw, Notes, VERSION};
use tapsight_agent::replay::{Cue, Known, Line, Replay, WAIT};
use tapsight_pack::{Problem, Problems, lines_of, read_document};

use crate::error::bad_input;
use crate::{Error, Fingerprint, Result, Setup, Template, files, load_pack, threads};

/// Far more than a screenshot takes.
const MAX_MIB: u64 = 64;
/// The start of the environment variable that gives a script's variable.
const VARIABLE: &str = "TAPSIGHT_VAR_";
const ENDINGS: [&str; 2] = ["jpg", "png"];

/// Gives a file of a script by its path from the script's folder.
type Source<'a> = &'a (dyn Fn(&str) -> std::io::Result<Vec<u8>> + Sync);

/// Steps to repeat. It never changes, and a clone shares its pictures.
#[derive(Clone)]
pub struct Script {
    replay: Replay,
    pack: Option<PathBuf>,
}

impl Script {
    /// Reads and checks a script, and the pictures beside it. An error lists every problem.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (name, folder) = (path.display().to_string(), path.parent().unwrap_or(Path::new("")));
        let text =
            files::read_written(path).map_err(|cause| bad_input(format!("cannot read the script {name}: {cause}")))?;
        let script = Self::read(&name, &text, &|file| files::read_within(folder.join(file), MAX_MIB))?;
        Ok(Self { pack: script.pack.map(|pack| folder.join(pack)), ..script })
    }

    /// The same for files in memory, by their paths from the script's folder. The script is the one YAML file among
    /// them, and its `pack` is not followed.
    pub fn from_files(files: &BTreeMap<String, &[u8]>) -> Result<Self> {
        let scripts: Vec<_> =
            files.iter().filter(|(name, _)| name.ends_with(".yaml") || name.ends_with(".yml")).collect();
        let [(name, text)] = scripts[..] else {
            return Err(bad_input(format!("a script's files hold one .yaml file, and these hold {}", scripts.len())));
        };
        let source =
            |file: &str| files.get(file).map(|bytes| bytes.to_vec()).ok_or(std::io::ErrorKind::NotFound.into());
        Ok(Self { pack: None, ..Self::read(name, text, &source)? })
    }

    fn read(name: &str, text: &[u8], source: Source<'_>) -> Result<Self> {
        let document = document(name, text)?;
        let folder = pictures(name, &document);
        let file = |name: &str, ending: &str| {
            let is_plain = !name.contains(['/', '\\', ':']);
            let path = format!("{folder}/{name}.{ending}");
            // A script must mean the same where file names have no case.
            let in_lower_case =
                |cause| source(&format!("{folder}/{}.{ending}", name.to_lowercase())).map_err(|_| cause);
            let bytes = if is_plain {
                source(&path).or_else(in_lower_case)
            } else {
                Err(std::io::ErrorKind::InvalidFilename.into())
            };
            bytes.map_err(|cause| format!("cannot read {path:?}: {cause}"))
        };
        let picture = |name: &str, first: usize| {
            let bytes =
                file(name, ENDINGS[first]).or_else(|cause| file(name, ENDINGS[1 - first]).map_err(|_| cause))?;
            let image = files::decode(&bytes).map_err(|cause| format!("the picture {name:?}: {cause}"))?;
            Ok::<_, String>((bytes, image))
        };
        let screen = |name: &&String| {
            let (bytes, image) = picture(name, 0)?;
            let mut notes: Notes = match file(name, "json") {
                Ok(json) => serde_json::from_slice(&json).map_err(|cause| format!("{folder}/{name}.json: {cause}"))?,
                Err(_) => Notes::default(),
            };
            if notes.version > VERSION {
                return Err(format!("{folder}/{name}.json: {}", too_new(notes.version)));
            }
            let frame = image.frame();
            let cut = |&rect| Some((rect, Template::new(&frame.crop(rect).ok()?).ok()?));
            let landmarks = notes.landmarks.iter().filter_map(cut).collect();
            let print = notes.fingerprint.take().unwrap_or_else(|| Fingerprint::new(&frame));
            let (name, bounds) = (String::clone(name), frame.bounds());
            Ok(Arc::new(Known { name, bounds, picture: bytes.into(), print, landmarks, notes }))
        };
        let names: BTreeSet<&String> =
            document.all().flat_map(|(_, step)| step.screen.iter().chain(exits(step))).collect();
        let names: Vec<&String> = names.into_iter().collect();
        let screens: BTreeMap<&String, Result<Arc<Known>, String>> =
            names.iter().copied().zip(threads::map(&names, screen)).collect();

        let (mut flaws, mut replay) = (Vec::new(), Replay::default());
        for (path, step) in document.all() {
            let mut note = |key: &str, cause: String| flaws.push(([&path[..], &[key.into()]].concat(), cause));
            let mut known = |key, name| screens[name].clone().map_err(|cause| note(key, cause)).ok();
            let exits = exits(step).filter_map(|name| known("until", name)).collect();
            let screen = step.screen.as_ref().and_then(|name| known("screen", name));
            let (key, target) = step.target().map_or(("name", None), |(key, target)| (key, Some(target.clone())));
            let patch = target.as_ref().and_then(|target| target.patch.as_ref()).and_then(|name| {
                let patch =
                    picture(name, 1).and_then(|(_, image)| Template::new(&image.frame()).map_err(|it| it.to_string()));
                patch.map_err(|cause| note(key, cause)).ok()
            });
            let cue = Cue { screen, target, patch };
            let boxes = step.read.iter().flat_map(|(_, reading)| reading.rect).map(format::rect).chain(cue.rect());
            let points: Vec<_> = boxes.map(|rect| rect.center()).chain(cue.at()).collect();
            if let Some(bounds) =
                cue.screen.as_ref().map(|it| it.bounds).filter(|it| points.iter().any(|at| !it.contains(*at)))
            {
                note(key, format!("a place lies outside its screen of {}x{} pixels", bounds.width, bounds.height));
            }
            let is_popup = path[0] == "popups";
            let lines = if is_popup { &mut replay.popups } else { &mut replay.steps };
            let wait = Duration::from_secs_f32(step.wait.or(document.wait).unwrap_or(WAIT));
            lines.push(Line { number: lines.len() + 1, is_popup, step: step.clone(), cue, exits, wait });
        }
        refuse(name, text, flaws)?;
        replay.name = Some(document.name).filter(|name| !name.is_empty()).unwrap_or_else(|| stem(name));
        Ok(Self { replay, pack: document.pack.map(PathBuf::from) })
    }

    /// Its steps, each with its patch, and the pictures and notes of its screens.
    #[cfg(feature = "suite")]
    pub(crate) fn contents(&self) -> Vec<u8> {
        let mut contents = Vec::new();
        for line in self.replay.steps.iter().chain(&self.replay.popups) {
            contents.extend(format!("{:?}", (line.is_popup, &line.step, line.wait)).bytes());
            line.cue.patch.iter().for_each(|patch| contents.extend_from_slice(patch.image().bytes()));
            for screen in line.cue.screen.iter().chain(&line.exits) {
                contents.extend_from_slice(&screen.picture);
                contents.extend(format!("{:?}", screen.notes).bytes());
            }
        }
        contents
    }

    #[cfg(feature = "suite")]
    pub(crate) fn pack(&self) -> Option<&Path> {
        self.pack.as_deref()
    }

    /// The guards that its steps lift.
    #[cfg(feature = "suite")]
    pub(crate) fn lifted(&self) -> impl Iterator<Item = &String> {
        self.replay.steps.iter().chain(&self.replay.popups).flat_map(|line| &line.step.allow)
    }

    /// The names of the variables that it types.
    pub fn variables(&self) -> BTreeSet<String> {
        self.replay.steps.iter().chain(&self.replay.popups).flat_map(|line| line.step.variables()).collect()
    }
}

fn exits(step: &format::Step) -> impl Iterator<Item = &String> {
    step.until.iter().flat_map(format::parts).flat_map(|part| &part.screen)
}

fn too_new(version: u32) -> String {
    format!("it has version {version}, and this release reads version {VERSION}")
}

pub(super) fn stem(file: &str) -> String {
    Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The folder of a script's pictures, from its own.
pub(super) fn pictures(file: &str, document: &Document) -> String {
    match document.pictures.trim_end_matches(['/', '\\']) {
        "" => format!("{}.pictures", stem(file)),
        named => named.into(),
    }
}

/// A script's text, with nothing wrong in it.
pub(super) fn document(name: &str, text: &[u8]) -> Result<Document> {
    let document: Document = read_document(name, text, VERSION).map_err(unusable)?;
    refuse(name, text, document.flaws()).map(|()| document)
}

fn refuse(name: &str, text: &[u8], flaws: Vec<Flaw>) -> Result<()> {
    /// One screenful is mended before the next is read.
    const LISTED: usize = 30;
    if flaws.is_empty() {
        return Ok(());
    }
    let (cut, lines) = (flaws.len().saturating_sub(LISTED), lines_of(text, flaws.iter().map(|(path, _)| &path[..])));
    let problem = |((_, cause), line)| Problem { file: name.into(), line, cause, suggestion: None };
    Err(unusable(Problems { problems: flaws.into_iter().zip(lines).take(LISTED).map(problem).collect(), cut }))
}

fn unusable(problems: Problems) -> Error {
    bad_input(format!("cannot use the script:\n{problems}"))
}

impl Setup {
    /// The same, to replay `script`. A variable that is not in `variables` comes from `TAPSIGHT_VAR_NAME`.
    ///
    /// Where it has no pack yet, it gets the one that the script names.
    pub fn replaying(mut self, script: Script, variables: &BTreeMap<String, String>) -> Result<Self> {
        let value = |name: String| {
            let spelt = format!("{VARIABLE}{}", name.to_uppercase().replace('-', "_"));
            match variables.get(&name).cloned().or_else(|| std::env::var(&spelt).ok()) {
                Some(value) => Ok((name, value)),
                None => Err(bad_input(format!("the script types the variable {name:?}: give it, or set {spelt}"))),
            }
        };
        let variables = script.variables().into_iter().map(value).collect::<Result<_>>()?;
        if let Some(pack) = script.pack.filter(|_| self.pack.manifest.version == 0) {
            self.pack = Arc::new(load_pack(pack)?);
        }
        self.behaviour = Some(Arc::new(Replay { variables, ..script.replay }));
        #[cfg(feature = "models")]
        return self.healing();
        #[cfg(not(feature = "models"))]
        Ok(self)
    }
}
