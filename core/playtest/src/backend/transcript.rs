//! The usual trace for a game of words, so that its play opens in the inspector. Each answer is drawn as a page.

use std::time::Instant;

use tapsight::overlay::text_outline;
use tapsight::runs::{Logbook, RunFolder};
use tapsight::text::TextLine;
use tapsight::{
    Action, Candidate, Choice, Chosen, Deed, Effect, Event, Image, Marks, Origin, Pick, PixelFormat, Rect, Result,
    Step, Stop, Summary,
};
use tiny_skia::{Color, FillRule, Paint, Pixmap, Transform};

use super::{Backend, GOAL, NAME};
use crate::view::{Kind, Move, Refusal, Status, Turn, View};

/// The page, in pixels. Its rows hold the 80 columns that text games wrap at.
const PAGE: (usize, usize) = (720, 400);
const COLUMNS: usize = 80;
const MARGIN: usize = 16;
const ROW: usize = 21;
const CAPITALS: f32 = 11.0;

pub struct Transcript {
    game: Box<dyn Backend>,
    book: Logbook,
    started: Instant,
    /// The latest answer, and the same as the trace has it.
    latest: Turn,
    page: tapsight::View,
    scenes: Vec<String>,
}

impl Transcript {
    pub fn new(game: Box<dyn Backend>, folder: RunFolder, first: &Turn) -> Result<Self> {
        let (book, started) = (Logbook::begin(folder, NAME, GOAL)?, Instant::now());
        let (latest, page, scenes) = Default::default();
        let mut transcript = Self { game, book, started, latest, page, scenes };
        transcript.turn_to(first)?;
        Ok(transcript)
    }

    /// Stores the page of a turn. True where that is another than the last.
    fn turn_to(&mut self, turn: &Turn) -> Result<bool> {
        let (image, lines) = draw(&turn.view)?;
        let frame = self.book.frame(&image)?;
        let known = self.scenes.iter().position(|scene| *scene == turn.detail.scene);
        self.scenes.extend(known.is_none().then(|| turn.detail.scene.clone()));
        self.page = tapsight::View {
            frame,
            size: PAGE,
            screen_id: known.unwrap_or(self.scenes.len() - 1) as u32,
            screen: Some(turn.detail.place.clone()).filter(|place| !place.is_empty()),
            marks: Some(Marks { lines, ..Marks::default() }),
            ..Default::default()
        };
        Ok(std::mem::replace(&mut self.latest, turn.clone()).detail.scene != turn.detail.scene)
    }

    fn end(&mut self) -> Result<Summary> {
        let (stop, reason) = match self.latest.view.status {
            Status::Won => (Stop::Won, "the player finished".into()),
            Status::Lost => (Stop::Lost, "the game says that it is lost".into()),
            Status::Over => (Stop::Lost, "the game ended unfinished".into()),
            Status::Stopped => (Stop::Crashed, self.latest.detail.trouble.clone()),
            Status::Playing => (Stop::Interrupted, "the play ended before the game did".into()),
        };
        Ok(self.book.end(stop, reason, self.seconds(), Some(self.page.frame.clone()))?)
    }

    fn seconds(&self) -> f64 {
        self.started.elapsed().as_millis() as f64 / 1000.0
    }
}

impl Backend for Transcript {
    fn check(&self, made: &Move) -> Result<(), Refusal> {
        self.game.check(made)
    }

    fn make(&mut self, made: &Move, reason: &str) -> Result<Turn> {
        let (at, before, view) = (self.seconds(), self.page.clone(), &self.latest.view);
        let mut labels: Vec<String> = view.candidates.iter().map(|listed| listed.label.clone()).collect();
        let chosen = view.position(&made.target).filter(|_| made.kind == Kind::Choose).unwrap_or_else(|| {
            labels.push(made.to_string());
            labels.len() - 1
        });
        let action = Action::Text { text: labels[chosen].clone() };
        let candidate = |(label, id): (String, u32)| {
            let deed = Deed::Input { action: Action::Text { text: label.clone() } };
            Candidate { id, label, deed, rect: None, origin: Origin::Text, certainty: 1.0, removed: None }
        };
        let turn = self.game.make(made, reason)?;
        let effect = match self.turn_to(&turn)? {
            _ if turn.detail.not_understood => Effect::Refused,
            true => Effect::Changed,
            false => Effect::Nothing,
        };
        let notes = [turn.detail.trouble.as_str(), turn.detail.private["errors"].as_str().unwrap_or_default().trim()];
        let choice = Choice { by: Chosen::Host, pick: Pick::new(chosen as u32 + 1, reason) };
        let step = Step {
            candidates: labels.into_iter().zip(1..).map(candidate).collect(),
            effect,
            after: self.page.frame.clone(),
            notes: notes.into_iter().filter(|note| !note.is_empty()).map(String::from).collect(),
            seconds: ((self.seconds() - at) * 1000.0).round() / 1000.0,
            ..self.book.next_step(at, before, String::new(), action, choice)
        };
        self.book.event(&Event::Step(Box::new(step)))?;
        Ok(turn)
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        // The log has all that matters, and there is no one left to tell.
        let _ = self.end();
    }
}

/// The page, and every row of its text. What does not fit on the page is still among the rows.
fn draw(view: &View) -> Result<(Image, Vec<TextLine>)> {
    let choices = view.candidates.iter().map(|listed| format!("{}. {}", listed.id, listed.label));
    let paragraphs = view.text.lines().chain([""]).map(String::from).chain(choices);
    let (mut page, mut ink) = (Pixmap::new(PAGE.0 as u32, PAGE.1 as u32).expect("it has a size"), Paint::default());
    page.fill(Color::from_rgba8(22, 25, 32, 255));
    ink.set_color_rgba8(232, 234, 240, 255);
    let mut lines = Vec::new();
    for (text, row) in paragraphs.flat_map(|paragraph| wrap(&paragraph)).zip(0..) {
        let y = (MARGIN + row * ROW).min(PAGE.1);
        if let Some(letters) = (y < PAGE.1).then(|| text_outline(&text, CAPITALS)).flatten() {
            let place = Transform::from_translate(MARGIN as f32 - letters.bounds().left(), (y + ROW / 2) as f32);
            page.fill_path(&letters, &ink, FillRule::Winding, place, None);
        }
        let rect = Rect::new(MARGIN, y, PAGE.0 - 2 * MARGIN, ROW);
        lines.extend((!text.is_empty()).then_some(TextLine { rect, text, confidence: 1.0 }));
    }
    Ok((Image::new(page.take(), PAGE.0, PAGE.1, PixelFormat::Rgba)?, lines))
}

fn wrap(paragraph: &str) -> Vec<String> {
    let mut rows = vec![String::new()];
    for word in paragraph.split_inclusive(' ') {
        match rows.last_mut().filter(|row| row.chars().count() + word.trim_end().chars().count() <= COLUMNS) {
            Some(row) => *row += word,
            None => rows.push(word.into()),
        }
    }
    rows
}
