//! A text game on a pipe or a terminal: a line goes in, and prose comes out until the next prompt.

use std::time::Duration;

use tapsight::Result;
use tapsight::pack::words::says;

use super::filter::{Filter, plain};
use super::lines::{Lines, Silence};
use super::{Backend, Opened};
use crate::fingerprint::digest;
use crate::game::Wire;
use crate::view::{Detail, Kind, Move, Refusal, Status, Turn, View};
use crate::{Game, shorten};

/// How the common parsers say that they do not understand.
const CONFUSED: [&str; 12] = [
    "don't understand",
    "do not understand",
    "didn't understand",
    "only understood you",
    "don't know the word",
    "don't know that word",
    "don't know how",
    "not a verb",
    "beg your pardon",
    "can't see any such thing",
    "unknown command",
    "huh",
];
/// A parser's complaint is a sentence or two. In a longer answer the same words belong to the story.
const COMPLAINT_LENGTH: usize = 200;
/// What looks like a prompt may be the middle of an answer, whose rest is then on its way.
const AFTER_PROMPT: Duration = Duration::from_millis(2);
const PLACE_LENGTH: usize = 80;
/// More than any prompt with its colours.
const PROMPT_BYTES: usize = 256;

struct TextGame {
    lines: Lines,
    filter: Filter,
    game: Game,
}

pub fn open(game: &Game) -> Result<Opened> {
    let mut text = TextGame { filter: Filter::new(game)?, lines: Lines::start(game)?, game: game.clone() };
    let mut first = text.answer("");
    if game.wire() == Wire::Pipe && first.detail.private["output"] == "" && first.detail.trouble.contains("hung") {
        first.detail.trouble += ". Many programs hold back what they print to a pipe: try terminal:";
    }
    for line in &game.setup {
        if first.view.status == Status::Playing {
            text.lines.send(line);
            first = text.answer(line);
        }
    }
    Ok((Box::new(text), first))
}

impl Backend for TextGame {
    fn check(&self, made: &Move) -> Result<(), Refusal> {
        let line = self.line(made);
        self.filter.check_words(&line)?;
        // A parser may take each part of the line for a command, but the operator's own wording is trusted.
        self.filter.check_command(&made.target)?;
        self.filter.check_command(&made.text)
    }

    fn make(&mut self, made: &Move, _: &str) -> Result<Turn> {
        let line = self.line(made);
        self.lines.send(&line);
        Ok(self.answer(&line))
    }
}

impl TextGame {
    fn line(&self, made: &Move) -> String {
        let form = match made.kind {
            Kind::Choose | Kind::Say => return made.text.clone(),
            Kind::Move => &self.game.go,
            Kind::Talk if made.text.is_empty() => &self.game.talk,
            Kind::Talk => &self.game.ask,
        };
        form.replace("{target}", &made.target).replace("{text}", &made.text)
    }

    fn without_prompt<'a>(&self, text: &'a str) -> Option<&'a str> {
        let text = text.trim_end_matches(' ');
        self.game.prompt.iter().find_map(|prompt| text.strip_suffix(prompt.trim_end()))
    }

    /// Waits for the prompt, or else for a silence in which the game is not at work.
    fn wait(&mut self, typed: &str) -> Result<(), Silence> {
        let quiet = Duration::from_millis(self.game.quiet_ms.into());
        loop {
            let buffer = &self.lines.buffer;
            let tail = plain(&String::from_utf8_lossy(&buffer[buffer.len().saturating_sub(PROMPT_BYTES)..]));
            let is_prompted = self.without_prompt(&tail).is_some();
            let has_answered = buffer.len() > PROMPT_BYTES || !["", typed].contains(&tail.trim());
            let time = if is_prompted { AFTER_PROMPT } else { quiet.max(AFTER_PROMPT) };
            if !self.lines.listen(time)? && (is_prompted || has_answered && !self.lines.is_busy()) {
                return Ok(());
            }
        }
    }

    fn answer(&mut self, typed: &str) -> Turn {
        let status = match self.wait(typed) {
            Ok(()) => Status::Playing,
            Err(Silence::Ended) => Status::Over,
            Err(Silence::Broken(trouble)) => return self.lines.stop(trouble),
        };
        let output = self.lines.take(self.lines.buffer.len());
        let whole = plain(&output);
        let answer = self.without_prompt(&whole).unwrap_or(&whole).trim();
        let is_echo = |line: &str| !typed.is_empty() && line.trim_start_matches(['>', ' ']).trim_end() == typed;
        let answer = answer.split_once('\n').filter(|(first, _)| is_echo(first)).map_or(answer, |(_, rest)| rest);

        let status = if self.filter.is_finish(answer, typed) { Status::Won } else { status };
        let kinds = [Kind::Say, Kind::Move, Kind::Talk].into_iter().filter(|_| status == Status::Playing).collect();
        let view = View { status, text: self.filter.public(answer), kinds, ..View::default() };
        let detail = Detail {
            place: shorten(view.text.lines().next().unwrap_or_default(), PLACE_LENGTH),
            scene: digest(view.text.as_bytes()),
            not_understood: view.text.len() <= COMPLAINT_LENGTH && CONFUSED.iter().any(|words| says(answer, words))
                || self.game.confused.iter().any(|words| says(answer, words)),
            trouble: String::new(),
            private: self.lines.private(output.into()),
        };
        Turn { view, detail, picture: None }
    }
}
