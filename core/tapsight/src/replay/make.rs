//! A recording, or any run, as a script that a person can read.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use tapsight_agent::PlayOptions;
use tapsight_agent::replay::WAIT;
use tapsight_agent::replay::format::{Target, VERSION};
use tapsight_runs::Trace;

use super::Script;
use super::outline::{Beat, Moment, Outline, is_hidden};
use super::script::stem;
use super::studio::{Studio, caption};
use crate::error::bad_input;
use crate::rewrite::spell;
use crate::text::ReadText;
use crate::{Action, Error, Result, load_pack};

/// A step that came later than this share of the usual wait gets a wait of its own: so many times what it took.
const SLOW: f64 = 0.8;
const MARGIN: f64 = 2.0;
/// Beyond this, the person was away.
const LONGEST_WAIT: f64 = 120.0;

/// The most words of a caption that a step's name has.
const NAME_WORDS: usize = 4;

/// How to make a script.
#[derive(Clone, Default)]
pub struct MakeOptions {
    /// The guards that are lifted for each recorded step that they would stop. Otherwise a replay stops there.
    pub allow: Vec<String>,
    /// The variables that stand for the typed texts, in order. Hidden text always becomes one.
    pub variables: Vec<String>,
    /// A pack for the script to name.
    pub pack: Option<PathBuf>,
    /// What reads text. Without it, targets have patches alone.
    pub text: Option<Arc<dyn ReadText>>,
    /// Replace a script that is already there.
    pub force: bool,
}

/// What a new script holds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Made {
    /// How many steps, segments included.
    pub steps: usize,
    /// How many of them are segments.
    pub segments: usize,
    /// How many known pop-ups.
    pub popups: usize,
    /// The variables that a replay needs.
    pub variables: Vec<String>,
    /// What its author should look at.
    pub notes: Vec<String>,
}

impl fmt::Display for Made {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} steps, of which {} are segments, and {} known pop-ups", self.steps, self.segments, self.popups)?;
        if !self.variables.is_empty() {
            write!(f, "\nIt needs these variables: {}", self.variables.join(", "))?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}

/// Analyses the run in the folder `run`, and writes the script `file` with a folder of pictures beside it.
pub fn make_script(run: impl AsRef<Path>, file: impl AsRef<Path>, options: &MakeOptions) -> Result<Made> {
    let (run, file) = (run.as_ref(), file.as_ref());
    let (name, folder) = (stem(&file.to_string_lossy()), file.parent().unwrap_or(Path::new("")));
    let pictures = format!("{name}.pictures");
    if let Some(old) =
        [file.into(), folder.join(&pictures)].iter().find(|path: &&PathBuf| path.exists() && !options.force)
    {
        return Err(bad_input(format!("{} is already there: choose another name, or force it", old.display())));
    }
    if let Some(name) =
        options.variables.iter().find(|it| it.is_empty() || !it.chars().all(|c| c.is_alphanumeric() || c == '_'))
    {
        return Err(bad_input(format!("a variable's name is made of letters, digits and _, unlike {name:?}")));
    }
    let pack = options.pack.as_ref().map(load_pack).transpose()?.unwrap_or_default();
    PlayOptions { allow: options.allow.clone(), ..PlayOptions::default() }.check(&pack)?;
    let (trace, mut studio) = (Trace::read(run)?, Studio::new(options.text.clone(), []));
    let Outline { beats, popups, quits } = Outline::of(run, &trace, &mut studio, &pack, options)?;
    if beats.is_empty() {
        return Err(bad_input(format!("the run in {} has no input to repeat", run.display())));
    }
    let mut writer = Writer { options, made: Made { popups: popups.len(), ..Made::default() }, text: String::new() };
    writer.text =
        format!("# Replay it with `tapsight replay`.\nversion: {VERSION}\npictures: {}\n", spell::text(&pictures));
    if let Some(pack) = &options.pack {
        writer.text +=
            &format!("pack: {}\n", spell::text(&relative(pack, folder).map_err(|it| Error::write(file, it))?));
    }
    writer.text += "\nsteps:\n";
    beats.iter().enumerate().for_each(|(index, beat)| writer.beat(beat, beats.get(index + 1)));
    if quits {
        writer.line("quits", true);
    }
    writer.text += if popups.is_empty() { "" } else { "\n# These are dismissed at any step.\npopups:\n" };
    popups.iter().for_each(|popup| writer.moment(popup, None));
    studio.keep_only(&writer.text).save(&folder.join(pictures), (file, writer.text.as_bytes()))?;
    Script::load(file).map(|_| writer.made)
}

/// The way from `folder` to `path`, so that the two can move together.
fn relative(path: &Path, folder: &Path) -> std::io::Result<String> {
    std::fs::create_dir_all(Path::new(".").join(folder))?;
    let (path, folder) = (path.canonicalize()?, Path::new(".").join(folder).canonicalize()?);
    let shared = folder.ancestors().enumerate().find_map(|(up, above)| Some((up, path.strip_prefix(above).ok()?)));
    let Some((up, down)) = shared else { return Ok(path.to_string_lossy().into_owned()) };
    Ok(format!("./{}{}", "../".repeat(up), down.to_string_lossy().replace('\\', "/")))
}

/// A target on one line, with its words first.
fn spelt(target: &Target) -> String {
    let value = serde_json::to_value(target).expect("a target is plain data");
    let keys = ["text", "name", "at", "to", "patch", "box", "twin"].into_iter();
    format!("{{{}}}", keys.filter_map(|key| Some(spell::entry(key, value.get(key)?))).collect::<Vec<_>>().join(", "))
}

struct Writer<'a> {
    options: &'a MakeOptions,
    made: Made,
    text: String,
}

impl Writer<'_> {
    fn line(&mut self, key: &str, value: impl fmt::Display) {
        let start = if key == "name" { "  - " } else { "    " };
        self.text += &format!("{start}{key}: {value}\n");
    }

    fn until(&mut self, next: &Moment) {
        self.line("until", format_args!("{{screen: {}}}", spell::text(&next.screen)));
    }

    fn beat(&mut self, beat: &Beat, next: Option<&Beat>) {
        let next = if let Some(Beat::Input(next)) = next { Some(&**next) } else { None };
        self.text += if self.made.steps > 0 { "\n" } else { "" };
        self.made.steps += 1;
        match beat {
            Beat::Input(moment) => self.moment(moment, next),
            Beat::Board(swaps) => {
                self.made.segments += 1;
                self.line("name", "Play the board");
                self.line("play", "board");
                match next.filter(|next| !next.has_board) {
                    Some(next) => self.until(next),
                    None => self.line("moves", (*swaps).max(1)),
                }
            }
        }
    }

    fn moment(&mut self, moment: &Moment, next: Option<&Moment>) {
        let called = moment.target.as_ref().map(caption).filter(|caption| !caption.is_empty());
        let called = called.map(|caption| caption.split_whitespace().take(NAME_WORDS).collect::<Vec<_>>().join(" "));
        let on = |verb: &str| {
            called.as_ref().map_or(format!("{verb} on {}", moment.screen), |called| format!("{verb} {called}"))
        };
        let target = moment.target.as_ref().map(spelt).unwrap_or_default();
        let (name, deed) = match &moment.action {
            None => (format!("End on {}", moment.screen), None),
            Some(Action::Tap { .. }) if moment.repeats => ("Tap through".into(), Some(("tap_through", target))),
            Some(Action::Tap { .. }) => (on("Tap"), Some(("tap", target))),
            Some(Action::LongPress { .. }) => (on("Hold"), Some(("long_press", target))),
            Some(Action::Drag { .. }) => (on("Drag"), Some(("drag", target))),
            Some(Action::Swipe { .. }) => (on("Swipe"), Some(("swipe", target))),
            Some(Action::Key { key, .. }) => (format!("Press {key}"), Some(("key", spell::text(key)))),
            Some(Action::Back) => ("Go back".into(), Some(("back", "true".into()))),
            Some(Action::Text { text }) => ("Type".into(), Some(("type", self.typed(text)))),
            Some(other) => {
                self.made.notes.push(format!("Step {} only waits: a script cannot {other}.", self.made.steps));
                (format!("Wait for {}", moment.screen), None)
            }
        };
        self.line("name", spell::text(&name));
        self.line("screen", spell::text(&moment.screen));
        if moment.after > SLOW * f64::from(WAIT) {
            self.line("wait", (MARGIN * moment.after).min(LONGEST_WAIT).ceil());
        }
        deed.into_iter().for_each(|(key, value)| self.line(key, value));
        if let Some(Action::Key { hold_ms: hold @ 1.., .. }) = moment.action {
            self.line("hold_ms", hold);
        }
        if let Some(next) = next.filter(|_| moment.repeats) {
            self.made.segments += 1;
            self.until(next);
        }
        let names = moment.guards.iter().map(|(name, _)| spell::text(name)).collect::<Vec<_>>().join(", ");
        if !names.is_empty() {
            self.line("guarded", format_args!("[{names}]"));
        }
        match moment.guards.iter().find(|(name, _)| !self.options.allow.contains(name)) {
            None if names.is_empty() => {}
            None => self.line("allow", format_args!("[{names}]")),
            Some((guard, why)) => {
                self.line("# allow", format_args!("[{names}]  # A replay stops here without it: {why}."));
                self.made.notes.push(format!("Step {} is guarded ({guard}), and not allowed.", self.made.steps));
            }
        }
    }

    fn typed(&mut self, text: &str) -> String {
        let number = self.text.matches("\n    type: ").count();
        let name = match self.options.variables.get(number) {
            Some(name) => name.clone(),
            None if is_hidden(text) => format!("text_{}", number + 1),
            None => return spell::text(&text.replace('$', "$$")),
        };
        self.made.variables.push(name.clone());
        format!("${{{name}}}")
    }
}
