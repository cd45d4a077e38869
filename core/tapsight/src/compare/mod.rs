//! The same saved frames, put to several models in two ways. No answer is ever carried out.

mod case;
mod score;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::Serialize;
use tapsight_protocol::{Model, NoAnswer, Usage};
use tapsight_runs::encode_jpeg;

pub use case::Case;
pub use score::Score;

use crate::error::bad_input;
use crate::overlay::{Canvas, Color};
use crate::play::parts::chat_model;
use crate::{Error, Image, Place, Point, Result, Rules, files};

/// The version of `compare.json`.
const VERSION: u32 = 1;
const RESULTS: &str = "compare.json";
/// Each call may cost money, so a slip of a digit is refused.
const MAX_CALLS: usize = 100_000;
/// What a server is sent in place of another's key.
const PLACEHOLDER_KEY: &str = "none";

/// Two cells that change places, the first in reading order first.
pub type Move = (Place, Place);

/// How a model is asked for a move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// It picks one of the solver's swaps by number, as in a run.
    Choose,
    /// It gives the pixels to drag between.
    Coordinates,
}

impl Mode {
    const ALL: [Self; 2] = [Self::Choose, Self::Coordinates];

    fn name(self) -> &'static str {
        if self == Self::Choose { "choose" } else { "coordinates" }
    }
}

/// How much to ask, and where the results go.
#[derive(Debug, Clone)]
pub struct Options {
    /// How often each question is put to each model.
    pub repeats: usize,
    /// The most frames that are taken from one run.
    pub frames: usize,
    /// The rules for pictures. A run's swaps stand as it listed them.
    pub rules: Rules,
    /// By default a new folder, `tapsight-compare-1` and so on.
    pub out: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self { repeats: 3, frames: 8, rules: Rules::default(), out: None }
    }
}

/// One question to one model, and what the solver makes of the answer.
#[derive(Debug, Clone, Serialize)]
pub struct Trial {
    /// Which of the frames, from 0.
    pub frame: usize,
    /// Which of the models, from 0.
    pub model: usize,
    /// How it was asked.
    pub mode: Mode,
    /// Its words, if it answered.
    pub reply: Option<String>,
    /// Why it did not.
    pub error: Option<String>,
    /// The drag that it asks for, in frame pixels.
    pub drag: Option<(Point, Point)>,
    /// The cells that this would exchange.
    pub swap: Option<Move>,
    /// Whether the solver allows that.
    pub legal: bool,
    /// How long the answer took.
    pub seconds: f64,
    /// What it cost.
    pub usage: Usage,
}

/// All that was asked and answered. It prints as a table.
#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    /// The version of the format.
    pub version: u32,
    /// Where `compare.json`, `compare.md` and the pictures are.
    pub folder: PathBuf,
    /// A row for each model and mode.
    pub scores: Vec<Score>,
    /// Why it is not complete: a model that cannot be used, or an interruption.
    pub problems: Vec<String>,
    /// The frames.
    pub frames: Vec<Case>,
    /// Every answer.
    pub trials: Vec<Trial>,
}

/// The model that each `NAME@URL` or `URL` stands for, or `NAME` at `server` or else at its provider. `timeout` is in
/// seconds.
///
/// `TAPSIGHT_MODEL_KEY` is one server's key. It goes to `server`, or else to the only one that is named.
pub fn models(specs: &[String], server: Option<&str>, timeout: Option<f64>) -> Result<Vec<Box<dyn Model>>> {
    let places = specs.iter().map(|spec| place(spec, server)).collect::<Result<Vec<_>>>()?;
    let origin = |url: &str| url.split('/').take(3).collect::<String>().to_lowercase();
    let servers: BTreeSet<String> = places.iter().filter_map(|(_, url)| url.map(origin)).collect();
    let keyed = server.map(origin).or_else(|| servers.first().cloned().filter(|_| servers.len() == 1));
    let model = |&(name, url): &(&str, Option<&str>)| {
        let key = url.filter(|url| Some(origin(url)) != keyed).map(|_| PLACEHOLDER_KEY.into());
        chat_model(name.into(), url.map(String::from), key, timeout, true)
    };
    places.iter().map(model).collect()
}

/// A model's name and its server.
fn place<'a>(spec: &'a str, server: Option<&'a str>) -> Result<(&'a str, Option<&'a str>)> {
    let is_url = |text: &str| text.starts_with("http://") || text.starts_with("https://");
    let at = spec.match_indices('@').map(|(at, _)| at).find(|at| is_url(&spec[at + 1..]));
    Ok(match at {
        _ if is_url(spec) => ("default", Some(spec)),
        Some(at) => (&spec[..at], Some(&spec[at + 1..])),
        // Taken for a name, it would send the frames to that name's provider. A dated name such as `model@20250101` may.
        None if spec.split_once('@').is_some_and(|(_, after)| !after.bytes().all(|byte| byte.is_ascii_digit())) => {
            let cause = "the address after a model's @ must begin with http:// or https://";
            return Err(bad_input(cause));
        }
        None => (spec, server),
    })
}

/// Asks each model about the boards in `sources`, which are pictures or the folders of runs.
///
/// Once `cancelled` is true it stops, and keeps what it has.
pub fn compare(
    sources: &[PathBuf],
    models: &mut [Box<dyn Model>],
    options: &Options,
    cancelled: &mut dyn FnMut() -> bool,
) -> Result<Comparison> {
    let cases = sources.iter().map(|path| Case::gather(path, options.frames, options.rules));
    let frames = cases.collect::<Result<Vec<_>>>()?.concat();
    let calls = (frames.len() * models.len() * Mode::ALL.len()).saturating_mul(options.repeats);
    if !(1..=MAX_CALLS).contains(&calls) {
        let cause = format!("frames, models and repeats must come to between 1 and {MAX_CALLS} calls: got {calls}");
        return Err(bad_input(cause));
    }
    let folder = make_folder(options.out.as_deref())?;
    let mut result =
        Comparison { version: VERSION, folder, scores: Vec::new(), problems: Vec::new(), frames, trials: Vec::new() };
    let (mut usable, mut gallery) = (vec![true; models.len()], String::new());
    for frame in 0..result.frames.len() {
        let asked = result.ask_all(frame, models, &mut usable, options.repeats, cancelled);
        // The answers so far were paid for, so a frame that is gone loses only itself.
        match asked {
            Ok(pictures) => gallery += &pictures,
            Err(error) => result.problems.push(error.to_string()),
        }
    }
    if cancelled() {
        result.problems.push("it was interrupted".into());
    }
    let rows = models.iter().enumerate().flat_map(|(index, model)| Mode::ALL.map(|mode| (index, model.name(), mode)));
    result.scores = rows.filter_map(|(index, name, mode)| Score::of(&result, index, name, mode)).collect();
    let json = serde_json::to_string_pretty(&result).map_err(|cause| Error::write(&result.folder, cause))?;
    result.save(RESULTS, json.as_bytes())?;
    result.save("compare.md", format!("# Models compared\n\n{result}\n{gallery}").as_bytes())?;
    Ok(result)
}

impl Comparison {
    /// Puts one frame to each model, and gives the Markdown that shows the answers.
    fn ask_all(
        &mut self,
        frame: usize,
        models: &mut [Box<dyn Model>],
        usable: &mut [bool],
        repeats: usize,
        cancelled: &mut dyn FnMut() -> bool,
    ) -> Result<String> {
        let case = self.frames[frame].clone();
        let (image, mut gallery) = (files::load(&case.file)?, format!("\n## Frame {}\n\n", frame + 1));
        for mode in Mode::ALL {
            let question = case.question(mode, &image)?;
            let zoom = question.image.as_ref().map_or(1.0, |jpeg| image.width() as f32 / jpeg.width as f32);
            for (index, model) in models.iter_mut().enumerate() {
                let first = self.trials.len();
                for _ in 0..repeats {
                    if !usable[index] || cancelled() {
                        break;
                    }
                    let (start, answer) = (Instant::now(), model.ask(&question, cancelled));
                    let seconds = start.elapsed().as_secs_f64();
                    if let Err(NoAnswer::Unusable(cause)) = &answer.reply {
                        self.problems.push(format!("{}: {cause}", model.name()));
                        usable[index] = false;
                    } else if answer.reply.is_ok() || !cancelled() {
                        let error = answer.reply.as_ref().err().map(NoAnswer::to_string);
                        let (reply, usage) = (answer.reply.ok(), answer.usage);
                        let read = reply.as_ref().and_then(|reply| case.read(mode, reply, zoom)).unwrap_or_default();
                        let (drag, swap) = (read.drag, read.swap);
                        let legal = swap.is_some_and(|swap| case.legal.contains(&swap));
                        self.trials.push(Trial {
                            frame,
                            model: index,
                            mode,
                            reply,
                            error,
                            drag,
                            swap,
                            legal,
                            seconds,
                            usage,
                        });
                    }
                }
                if first < self.trials.len() {
                    let name = format!("frame-{}-model-{}-{}.jpg", frame + 1, index + 1, mode.name());
                    let picture = draw(&image, &format!("{}: {}", model.name(), mode.name()), &self.trials[first..]);
                    self.save(&name, &encode_jpeg(&picture).map_err(|cause| Error::write(&name, cause))?)?;
                    writeln!(gallery, "![model {}, {}]({name})", index + 1, mode.name())
                        .expect("a string takes any text");
                }
            }
        }
        Ok(gallery)
    }

    fn save(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(name);
        crate::files::write_whole(path, bytes)
    }
}

/// Each answer as a numbered arrow, green where it is legal. One that points past the frame ends at its edge.
fn draw(image: &Image, title: &str, trials: &[Trial]) -> Image {
    let (frame, legal) = (image.frame(), trials.iter().filter(|trial| trial.legal).count());
    let inside = |at: Point| Point::new(at.x.clamp(0.0, image.width() as f32), at.y.clamp(0.0, image.height() as f32));
    let mut canvas = Canvas::new(&frame);
    // First, or it would hide an answer of 0, 0.
    canvas.tag(frame.bounds(), &format!("{title}, {legal} of {} legal", trials.len()), Color::WHITE);
    for (number, trial) in (1_u32..).zip(trials) {
        let Some((start, end)) = trial.drag.map(|(start, end)| (inside(start), inside(end))) else { continue };
        let color = if trial.legal { Color::GREEN } else { Color::RED };
        canvas.arrow(start, end, color).label(&number.to_string(), start, color);
    }
    canvas.finish()
}

fn make_folder(out: Option<&Path>) -> Result<PathBuf> {
    let numbered =
        || (1_u32..).map(|number| PathBuf::from(format!("tapsight-compare-{number}"))).find(|it| !it.exists());
    let folder = out.map(PathBuf::from).or_else(numbered).unwrap_or_default();
    if folder.join(RESULTS).exists() {
        return Err(bad_input(format!("{} holds a comparison: name a new folder", folder.display())));
    }
    fs::create_dir_all(&folder).map_err(|cause| Error::write(&folder, cause))?;
    Ok(folder)
}
