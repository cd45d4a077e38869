//! The thread of a recording: it pairs each input with the frame before it, and writes the run.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use tapsight_protocol::person::HIDDEN;
use tapsight_protocol::{Choice, Chosen, Effect, Event, Input, Pick, Step, Summary, View};
use tapsight_runs::{Logbook, RunFolder};

use crate::play::veil::Veil;
use crate::{Action, Fingerprint, Image, Point, Result, Stop};

/// How many frames are kept. An input is told when it ends, and needs the frame from before it began.
const FRAMES: usize = 16;
/// A character's key that is down for less than this was typed. Any longer, and it would repeat in a field.
const HELD_MS: u32 = 600;
const PASTE: [&str; 4] = ["ctrl+v", "meta+v", "cmd+v", "shift+insert"];

pub enum Message {
    /// With a ticket that counts it as waiting.
    Frame(Duration, Image, Arc<()>),
    Input(Input),
    Note(String),
}

pub struct Scribe {
    book: Logbook,
    keep_text: bool,
    /// Each frame that differs from the one before, with the time from which it was shown.
    frames: VecDeque<(Duration, Image)>,
    veil: Veil,
    /// The latest input with its frame, until the next one shows its effect.
    open: Option<(Input, View, Fingerprint)>,
    span: Option<(Duration, Duration)>,
}

/// The character that a key types, where it may be part of a password.
fn character(key: &str, hold_ms: u32) -> Option<String> {
    let (modifiers, last) = key.rsplit_once('+').filter(|(_, last)| !last.is_empty()).unwrap_or(("", key));
    let has = |name| modifiers.split('+').any(|modifier| modifier == name);
    // AltGr is both, or is not told at all.
    let is_command = has("ctrl") != has("alt") || ["meta", "cmd", "super", "win"].into_iter().any(has);
    let last = if last == "plus" { "+" } else { last };
    let is_character = last.chars().count() == 1 || last.ends_with('+');
    let typed = if has("shift") { last.to_uppercase() } else { last.into() };
    (is_character && !is_command && hold_ms < HELD_MS).then_some(typed)
}

/// Whether an input may put text into a field: by typing, or by pasting.
fn writes(action: &Action) -> bool {
    let pastes = |key: &str| PASTE.iter().any(|chord| chord.eq_ignore_ascii_case(key));
    matches!(action, Action::Text { .. }) || matches!(action, Action::Key { key, .. } if pastes(key))
}

impl Scribe {
    pub fn new(folder: RunFolder, keep_text: bool) -> Result<Self> {
        let book = Logbook::begin(folder, "record", "Record a person's input.")?;
        Ok(Self { book, keep_text, frames: VecDeque::new(), veil: Veil::default(), open: None, span: None })
    }

    pub fn run(mut self, messages: Receiver<Message>) -> Result<Summary> {
        for message in messages {
            match message {
                Message::Frame(at, image, _ticket) => self.keep(at, image),
                Message::Input(input) => self.take(input)?,
                Message::Note(text) => self.book.event(&Event::Note { text })?,
            }
        }
        let (began, ended) = self.span.unwrap_or_default();
        let frame = self.store(ended, None)?.map(|(view, ..)| view.frame);
        let reason = format!("{} inputs recorded", self.book.steps());
        Ok(self.book.end(Stop::Done, reason, ended.saturating_sub(began).as_secs_f64(), frame)?)
    }

    /// Older frames are thinned out, so that a long drag still finds one from before it.
    fn keep(&mut self, at: Duration, image: Image) {
        self.span = Some((self.span.map_or(at, |(began, _)| began), at));
        if self.frames.back().is_none_or(|(_, last)| *last != image) {
            self.frames.push_back((at, image));
        }
        if self.frames.len() > FRAMES {
            let time = |index: usize| self.frames[index].0;
            let loss = |index: &usize| {
                let gap = time(index + 1).saturating_sub(time(index.saturating_sub(1))).as_secs_f32();
                let age = at.saturating_sub(time(*index)).as_secs_f32();
                // No gesture lasts this many seconds.
                const FORGOTTEN: f32 = 20.0;
                if *index > 0 {
                    gap / age
                } else if at.saturating_sub(time(1)).as_secs_f32() > FORGOTTEN {
                    0.0
                } else {
                    f32::MAX
                }
            };
            let least = (0..FRAMES).min_by(|a, b| loss(a).total_cmp(&loss(b)));
            self.frames.remove(least.unwrap_or_default());
        }
    }

    fn take(&mut self, Input { at, action }: Input) -> Result<()> {
        let typing = match &mut self.open {
            Some((Input { action: Action::Text { text }, .. }, ..)) => Some(text),
            _ => None,
        };
        let action = match action {
            Action::Key { key, hold_ms } if !self.keep_text || hold_ms == 0 => match character(&key, hold_ms) {
                Some(text) => Action::Text { text },
                None if key == "space" && typing.is_some() && hold_ms < HELD_MS => Action::Text { text: " ".into() },
                None => Action::Key { key, hold_ms },
            },
            other => other,
        };
        match (typing, &action) {
            (_, Action::Hover { .. }) => {}
            (Some(text), Action::Text { text: more }) => *text += more,
            (Some(text), Action::Key { key, .. }) if key == "backspace" && !text.is_empty() => _ = text.pop(),
            _ => {
                let pressed = action.path().map(|(from, _)| from);
                let Some((view, print, raw)) = self.store(at, pressed)? else { return Ok(()) };
                if !self.keep_text && writes(&action) {
                    self.veil.typing(&self.frames[raw].1);
                } else {
                    self.veil.input(pressed);
                }
                self.open = Some((Input { at, action }, view, print));
            }
        }
        Ok(())
    }

    /// Stores the frame that was shown just before `at`, and with it ends the open step. Also gives its index.
    fn store(&mut self, at: Duration, pressed: Option<Point>) -> Result<Option<(View, Fingerprint, usize)>> {
        let index = self.frames.iter().rposition(|(since, _)| *since <= at).unwrap_or_default();
        let Some(mut image) = self.frames.get(index).map(|(_, image)| image.clone()) else { return Ok(None) };
        self.veil.cover(&mut image, pressed);
        let (frame, print) = (self.book.frame(&image)?, Fingerprint::new(&image.frame()));
        let mut view = View { frame, size: (image.width(), image.height()), screen_id: 1, ..View::default() };
        if let Some((input, before, then)) = self.open.take() {
            view.screen_id = before.screen_id + u32::from(!then.same_screen(&print));
            let step = self.step(input, before, &view, at);
            self.book.event(&Event::Step(Box::new(step)))?;
        }
        Ok(Some((view, print, index)))
    }

    fn step(&self, Input { at, mut action }: Input, before: View, after: &View, until: Duration) -> Step {
        if let (Action::Text { text }, false) = (&mut action, self.keep_text) {
            *text = HIDDEN.repeat(text.chars().count());
        }

        let effect = match () {
            _ if after.screen_id != before.screen_id => Effect::NewScreen,
            _ if after.frame != before.frame => Effect::Changed,
            _ => Effect::Nothing,
        };
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        let choice = Choice { by: Chosen::Person, pick: Pick::new(1, "") };
        let step = self.book.next_step(seconds(at), before, action.to_string(), action, choice);
        Step { effect, after: after.frame.clone(), seconds: seconds(until.saturating_sub(at)), ..step }
    }
}
