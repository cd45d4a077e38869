//! A player with no model: it follows a list of moves, and then takes whatever it prefers. It tests the set-up of a
//! round, and that a known way through the game is still open.

use serde::{Deserialize, Serialize};
use serde_json::json;
use tapsight::Result;
use tapsight::pack::words::says;

use super::{Player, Tools};
use crate::view::{Kind, Move, Status, View};

/// After so many moves that show nothing new, it is going round in circles. An ad takes a few.
const PATIENCE: usize = 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// The first candidate whose label says this.
    Choose(String),
    Say(String),
    Move(String),
    Talk(String),
}

pub fn play(player: &Player, tools: &mut Tools) -> Result<()> {
    let stuck = loop {
        let (shown, _) = tools.state()?;
        if shown.view.status != Status::Playing {
            return Ok(());
        }
        // The gateway counts the moves, so a resumed play goes on at the right step.
        let made = match player.script.get(shown.moves) {
            Some(step) => spell(step, &shown.view).ok_or_else(|| format!("step {} is not on offer", shown.moves + 1)),
            None if tools.idle >= PATIENCE => Err(format!("{PATIENCE} moves showed nothing new")),
            None => (player.prefer.iter().find_map(|words| choose(words, &shown.view)))
                .ok_or_else(|| "the script has no move for what is here".into()),
        };
        match made.map(|made| tools.act(&shown, &made, "the script says so")) {
            Ok(result) => match result? {
                Ok(_) => {}
                Err(refusal) => break refusal,
            },
            Err(stuck) => break stuck,
        }
    };
    tools.call("report", json!({"confusion": stuck})).map(drop)
}

fn spell(step: &Step, view: &View) -> Option<Move> {
    match step.clone() {
        Step::Choose(words) => choose(&words, view),
        Step::Say(text) => Some(Move { kind: Kind::Say, target: String::new(), text }),
        Step::Move(target) => Some(Move { kind: Kind::Move, target, text: String::new() }),
        Step::Talk(target) => Some(Move { kind: Kind::Talk, target, text: String::new() }),
    }
}

fn choose(words: &str, view: &View) -> Option<Move> {
    let listed = view.candidates.iter().find(|listed| says(&listed.label, words))?;
    Some(Move { kind: Kind::Choose, target: listed.id.clone(), text: String::new() })
}
