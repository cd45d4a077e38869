//! The ways to reach a game. Each turns a move into a [`Turn`], with its public and private parts kept apart.

mod device;
mod filter;
mod json;
mod lines;
mod text;
mod transcript;

use tapsight::Result;
use tapsight::runs::RunFolder;

use self::transcript::Transcript;
use crate::game::Wire;
use crate::view::{Move, Refusal, Status, Turn};
use crate::{Game, refused};

/// What the trace calls a play, and its goal.
const NAME: &str = "play-test";
const GOAL: &str = "Finish the game, knowing nothing of it.";
/// Enough of a game's last line of errors to name the cause.
const SAID: usize = 300;

/// A game that has been started. It ends when this is dropped.
pub trait Backend {
    /// Refuses what a guard objects to. The gateway has checked the kind and the candidate.
    fn check(&self, _made: &Move) -> Result<(), Refusal> {
        Ok(())
    }

    /// A game that fails gives a turn that says so. An error means that the trace cannot be written.
    fn make(&mut self, made: &Move, reason: &str) -> Result<Turn>;
}

/// A game, and what it shows.
pub type Opened = (Box<dyn Backend>, Turn);

/// Starts a game, with its trace in `folder`, and gives what it shows first. `goes_on` where it is a screen on which
/// the play has begun already.
pub fn open(game: &Game, folder: Option<RunFolder>, goes_on: bool) -> Result<Opened> {
    let (backend, first) = match game.wire() {
        Wire::Device => device::open(game, folder.clone())?,
        Wire::Pipe | Wire::Terminal => text::open(game)?,
        Wire::JsonLines => json::open(game)?,
    };
    if first.view.status == Status::Stopped {
        let said = first.detail.private["errors"].as_str().and_then(|errors| errors.trim().lines().last());
        let said = said.map_or(String::new(), |line| format!(" ({})", crate::shorten(line, SAID)));
        return Err(refused(format_args!("the game did not start: {}{said}", first.detail.trouble)));
    } else if first.view.status != Status::Playing && !goes_on {
        // An introduction that names the goal, or a phone left on the last screen, would pass any player.
        let cause = match first.view.status {
            Status::Won => {
                "is finished before the first move: start it afresh, or give a `finish` that only its end shows"
            }
            _ => "is over before the first move",
        };
        return Err(refused(format_args!("the game {cause}")));
    }
    match folder.filter(|_| game.wire() != Wire::Device) {
        Some(folder) => Ok((Box::new(Transcript::new(backend, folder, &first)?), first)),
        None => Ok((backend, first)),
    }
}

/// Gives each line of `bytes` to each parser of what games and players say. It is for fuzzing.
#[doc(hidden)]
pub fn parse_every_way(bytes: &[u8]) {
    let filter = filter::Filter::new(&Game::default()).expect("it has no pack to read");
    let text = String::from_utf8_lossy(bytes);
    filter.public(&text);
    for line in text.lines() {
        let (value, answer) = json::Answer::parse(line);
        let _ = (filter.check_command(line), crate::gateway::arguments::action(&value));
        let _ = answer.and_then(Result::ok).map(|answer| answer.view(&filter, "", &mut Vec::new()));
    }
}
