//! The analysis of a recorded frame: what makes it its screen, and what was pressed on it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use tapsight_agent::replay::format::{Notes, Target, VERSION};
use tapsight_agent::replay::layout::{Layout, around, face, rank};
use tapsight_pack::words::Words;
use tapsight_runs::{FRAMES, encode_jpeg, inside};

use crate::error::bad_input;
use crate::marks::{Given, Source};
use crate::play::veil::is_veiled;
use crate::text::{ReadText, SURE};
use crate::{Board, Error, Fingerprint, Frame, Image, Mark, MarkFinder, Marks, Point, Rect, Result, Template, View};
use crate::{files, read_board};

/// A mark with this score is a button, and not a shape in the scenery.
const PLAIN: f32 = 0.9;
/// From these it is a button rather than the card around it, and worth a thought at all.
const PROBABLE: f32 = 0.65;
const LIKELY: f32 = 0.4;
/// Enough landmarks to tell screens apart. Each costs a search at every glance.
const LANDMARKS: usize = 8;
/// Taller lettering is a logo, and smaller shapes are specks. Both are parts of the shorter side.
const TALLEST_LINE: f32 = 0.12;
const SMALLEST: f32 = 0.04;
/// The side of a patch around a press that is on no mark, and the most of any patch, as the same parts.
const BARE_PATCH: f32 = 0.12;
const LARGEST_PATCH: f32 = 0.8;
/// A patch whose green varies by less is of one colour, and is found everywhere.
const FLAT: u8 = 24;
/// The most words and characters of a file's name.
const NAME: (usize, usize) = (4, 40);

/// A frame, looked at closely.
pub struct Shot {
    pub image: Image,
    pub print: Fingerprint,
    pub marks: Marks,
    /// The board that can be played on it.
    pub board: Option<Board>,
    /// The pack's name for it.
    name: Option<String>,
}

/// Looks at frames, and gathers the files of a script's folder.
pub struct Studio {
    text: Option<Arc<dyn ReadText>>,
    /// Each file's name and contents.
    files: Vec<(String, Vec<u8>)>,
    /// In lower case, with no ending.
    taken: BTreeSet<String>,
}

/// A frame of a run, which may come from anyone.
pub fn frame_of(run: &Path, name: &str) -> Result<Image> {
    files::load(inside(run, FRAMES, name).ok_or_else(|| bad_input(format!("{} lacks {name:?}", run.display())))?)
}

/// The board on `frame`, unless a dialog lies over it.
pub fn open_board(frame: &Frame<'_>) -> Option<Board> {
    read_board(frame).filter(|board| {
        let light = crate::play::light::measure(frame, board);
        !light.covered || !light.lit.is_empty()
    })
}

fn is_flat(picture: &Frame<'_>) -> bool {
    let greens = (0..picture.height()).flat_map(|y| (0..picture.width()).map(move |x| picture.rgb(x, y)[1]));
    let (least, most) = greens.fold((u8::MAX, 0), |(least, most), green| (least.min(green), most.max(green)));
    most - least < FLAT
}

fn has_digits(text: &str) -> bool {
    text.contains(char::is_numeric)
}

impl Shot {
    fn part(&self, share: f32) -> f32 {
        share * self.image.width().min(self.image.height()) as f32
    }

    /// The likeliest button under a point, or else the line of text there.
    pub fn mark_at(&self, at: Point) -> Option<&Mark> {
        let here = self.marks.marks.iter().filter(|mark| !mark.behind && mark.rect.contains(at));
        let usable = here.filter(|mark| mark.score >= LIKELY || mark.source == Source::Text);
        // Of a card and the button on it, the button is meant.
        usable.min_by_key(|mark| (mark.score < PROBABLE, mark.source == Source::Text, mark.rect.area()))
    }

    /// Its sure lines of text. Digits are counters and clocks, which change.
    fn lines(&self) -> impl Iterator<Item = &crate::text::TextLine> {
        let is_wording = |text: &str| !has_digits(text) && Words::new(text).len() > 1;
        self.marks.lines.iter().filter(move |line| line.confidence >= SURE && is_wording(&line.text))
    }

    fn notes(&self) -> Notes {
        let (frame, marks) = (self.image.frame(), self.marks.marks.iter().filter(|mark| !mark.behind));
        let is_stable = |mark: &&Mark| mark.score >= PLAIN && !mark.text.as_deref().is_some_and(has_digits);
        let buttons = marks.clone().filter(is_stable).map(|mark| face(mark.rect));
        // Where text is not read, a line's place still tells.
        let unread =
            marks.clone().filter(|mark| mark.source == Source::Text && mark.text.is_none()).map(|mark| mark.rect);
        let lines =
            self.lines().map(|line| line.rect).chain(unread).filter(|it| it.height as f32 <= self.part(TALLEST_LINE));
        let mut landmarks: Vec<Rect> = Vec::new();
        for rect in buttons.chain(lines) {
            let is_on_board = self.board.as_ref().is_some_and(|board| board.bounds().intersect(rect).is_some());
            let is_sized = (self.part(SMALLEST)..=self.image.width() as f32).contains(&(rect.width as f32));
            let is_plain = frame.crop(rect).is_ok_and(|picture| !is_flat(&picture) && !is_veiled(&picture));
            if is_sized && is_plain && !is_on_board && landmarks.iter().all(|other| !other.contains(rect.center())) {
                landmarks.push(rect);
            }
        }
        landmarks.sort_by_key(|rect| std::cmp::Reverse(rect.width));
        landmarks.truncate(LANDMARKS);
        Notes {
            version: VERSION,
            dialog: self.marks.dialog.is_some() && self.board.is_none(),
            words: self.lines().map(|line| line.text.clone()).collect(),
            landmarks,
            marks: marks
                .filter(|mark| mark.score >= LIKELY && mark.source != Source::Text)
                .map(|mark| mark.rect)
                .collect(),
            fingerprint: Some(self.print.clone()),
        }
    }

    /// Whether it has enough to be known by.
    pub fn is_telling(&self) -> bool {
        let notes = self.notes();
        notes.landmarks.len().max(notes.words.len()) > 1
    }
}

impl Studio {
    /// No file will have the name of one in `taken`.
    pub fn new(text: Option<Arc<dyn ReadText>>, taken: impl IntoIterator<Item = String>) -> Self {
        Self { text, files: Vec::new(), taken: taken.into_iter().map(|name| name.to_lowercase()).collect() }
    }

    /// `view` lends the names that a pack or the game gave.
    pub fn look(&self, image: Image, view: &View) -> Result<Shot> {
        let frame = image.frame();
        let mut marks = MarkFinder::new(self.text.clone()).find(&frame, &Given::default())?;
        // A pack's template is often the icon on a button, and the whole button is what to know again.
        for told in view.marks.iter().flat_map(|marks| &marks.marks).filter(|it| it.name.is_some() && !it.behind) {
            let holds =
                |mark: &&mut Mark| !mark.behind && mark.score >= PLAIN && mark.rect.contains(told.rect.center());
            match marks.marks.iter_mut().filter(holds).min_by_key(|mark| mark.rect.area()) {
                Some(button) => button.name = button.name.take().or(told.name.clone()),
                None => marks.marks.push(told.clone()),
            }
        }
        let board = open_board(&frame);
        // A board's own frame can pass for a dialog, and so can a shape in the scenery.
        let is_outside = |dialog: Rect| {
            marks.marks.iter().any(|it| it.score >= PLAIN && !it.behind && it.rect.intersect(dialog).is_none())
        };
        if marks.dialog.is_some_and(is_outside) || board.is_some() {
            marks.dialog = None;
        }
        Ok(Shot { print: Fingerprint::new(&frame), image, marks, board, name: view.screen.clone() })
    }

    /// A free name for files, made of `words`.
    fn name(&mut self, words: &str, otherwise: &str) -> String {
        let words = words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>();
        let base: String = words[..words.len().min(NAME.0)].join("-").to_lowercase().chars().take(NAME.1).collect();
        // Windows keeps some short names for devices.
        let is_usable = base.starts_with(char::is_alphabetic) && !["con", "prn", "aux", "nul"].contains(&base.as_str());
        let base = if is_usable { base } else { [otherwise, &base].join("-").trim_end_matches('-').into() };
        let mut names = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}-{number}")));
        names.find(|name| self.taken.insert(name.clone())).expect("some number is free")
    }

    /// Adds a screen's picture and notes, and gives its name. It is named after `name`, an earlier look of it.
    pub fn screen(&mut self, shot: &Shot, name: Option<&str>) -> Result<String> {
        let heading = shot.lines().find(|line| line.rect.y < shot.image.height() / 2).map(|line| line.text.as_str());
        let name = name.map(|old| old.trim_end_matches(|c: char| c.is_ascii_digit()));
        let name = self.name(name.or(shot.name.as_deref()).or(heading).unwrap_or_default(), "screen");
        let picture = encode_jpeg(&shot.image).map_err(|cause| Error::write(&name, cause))?;
        self.files.push((format!("{name}.jpg"), picture));
        self.files.push((format!("{name}.json"), serde_json::to_vec(&shot.notes()).expect("notes are plain data")));
        Ok(name)
    }

    /// What was pressed at `at`. A `slide` that starts on no button may start anywhere, so it gets no patch.
    pub fn target(&mut self, shot: &Shot, at: Point, slide: Option<Point>) -> Target {
        let (frame, mark) = (shot.image.frame(), shot.mark_at(at));
        let pixel = |at: Point| [at.x as u32, at.y as u32];
        let mut target = Target { at: Some(pixel(at)), to: slide.map(pixel), ..Target::default() };
        let is_row = |mark: &&Mark| mark.rect.width as f32 > shot.part(LARGEST_PATCH) || mark.score < PLAIN;
        if slide.is_some() && mark.filter(|mark| !is_row(mark)).is_none() {
            return target;
        }
        // Lines that no mark has, or that one mark has many of, are the rows of a plain list.
        let lines = shot.marks.lines.iter().filter(|line| line.rect.contains(at) && line.confidence >= SURE);
        let line = lines.max_by_key(|line| line.rect.width).filter(|_| mark.is_none_or(|it| it.source == Source::Text));
        let square = |share: f32| around(at, (shot.part(share), shot.part(share)), frame.bounds());
        let rect = match mark {
            _ if line.is_some() => line.map(|line| line.rect),
            Some(mark) if mark.source == Source::Text => Some(mark.rect),
            Some(mark) if mark.rect.height as f32 <= shot.part(LARGEST_PATCH) => Some(face(mark.rect)),
            _ => square(BARE_PATCH),
        };
        if let Some(line) = line {
            target.text.clone_from(&line.text);
        } else if let Some(mark) = mark {
            target.text = mark.text.clone().filter(|text| !Words::new(text).is_empty()).unwrap_or_default();
            let sign = mark.sign.filter(|sign| ["close", "back"].contains(&sign.name())).map(|sign| sign.name().into());
            target.name = sign.or(mark.name.clone()).unwrap_or_default();
        }
        let picture =
            rect.and_then(|rect| frame.crop(rect).ok()).filter(|picture| !is_flat(picture) && !is_veiled(picture));
        let Some((rect, patch)) = rect.zip(picture.and_then(|picture| Template::new(&picture).ok())) else {
            return target;
        };
        let twins = Layout { then: frame.bounds(), now: frame.bounds() }.find(&patch, &frame);
        target.twin = (twins.len() > 1).then(|| [rank(rect, &twins), twins.len() as u32]);
        let name = self.name(&format!("tap {}", caption(&target)), "tap");
        self.files.push((format!("{name}.png"), files::encode_png(&patch.image().frame())));
        Target { rect: Some(<[usize; 4]>::from(rect).map(|side| side as u32)), patch: Some(name), ..target }
    }

    /// Drops the files that `script` does not name, such as those of a pop-up's second coming.
    pub fn keep_only(mut self, script: &str) -> Self {
        let words: BTreeSet<&str> = script.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
        self.files.retain(|(file, _)| file.rsplit_once('.').is_some_and(|(name, _)| words.contains(name)));
        self
    }

    /// Writes the files into `folder`, and with them the script that names them.
    pub fn save(&self, folder: &Path, script: (&Path, &[u8])) -> Result<()> {
        let pictures = self.files.iter().map(|(name, bytes)| (folder.join(name), &bytes[..]));
        Ok(tapsight_runs::write_together(pictures.chain([(script.0.into(), script.1)]))?)
    }
}

/// What a person would call a target. An icon is often read as a letter.
pub fn caption(target: &Target) -> &str {
    if Words::new(&target.text).len() > 1 || target.name.is_empty() { &target.text } else { &target.name }
}
