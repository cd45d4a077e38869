//! One play: the four tools over a back end, with every call in the log before its reply leaves.

pub mod arguments;
mod restart;

use std::fs::File;

use serde_json::{Map, Value, json};
use tapsight::Result;

pub use self::restart::{Opening, replay};
use crate::backend::Backend;
use crate::history::{History, Pending, note_in};
use crate::log::{Entry, Log, Request};
use crate::view::{Kind, Refusal, Shown, Status, Turn};

/// The most bytes of one call's arguments, and of a player's notebook: several pages each.
const MAX_ARGUMENTS: usize = 16 << 10;
const MAX_NOTEBOOK: usize = 64 << 10;
/// The most calls of a play, which bounds its log. It is a week of moves at one in six seconds.
const MAX_CALLS: usize = 100_000;

/// What a tool gives back. It is a refusal where its value has an `error`.
pub struct Answer {
    pub value: Value,
    pub picture: Option<Vec<u8>>,
}

pub struct Gateway {
    // The game ends, and its trace with it, before the folder is freed.
    backend: Box<dyn Backend>,
    log: Log,
    _lock: File,
    pub history: History,
    picture: Option<Vec<u8>>,
    manual: Vec<String>,
    /// Why no more moves are taken, where the game would take them.
    pub closed: Option<String>,
}

impl Gateway {
    /// An error means that the log or the trace cannot be written, and that the play cannot go on.
    pub fn call(&mut self, tool: &str, arguments: Map<String, Value>) -> Result<Answer> {
        let mut input = self.log.blank(Value::Object(arguments));
        if self.history.calls >= MAX_CALLS {
            self.closed = Some(format!("the limit of {MAX_CALLS} calls was reached"));
            return Ok(Answer { value: self.refusal(&over()), picture: None });
        }
        let reply = match tool {
            _ if input.to_string().len() > MAX_ARGUMENTS => {
                input = Value::Null;
                Err(Refusal::new("too_long", "The arguments are over the limit of 16 KiB."))
            }
            "action" => match arguments::action(&input) {
                Ok(asked) => match self.history.ledger.get(&asked.id) {
                    None => return self.act(asked).map(|value| Answer { value, picture: None }),
                    Some((first, result)) if *first == asked.request => Ok(result.clone()),
                    Some(_) => Err(Refusal::new(
                        "request_reused",
                        "This requestId was used with other arguments. Nothing was done. Give each move a new one.",
                    )),
                },
                Err(refusal) => Err(refusal),
            },
            "state" => Ok(json!(self.state())),
            "notebook" => self.notebook(note_in(&input)),
            "report" => Ok(json!({"received": true})),
            _ => Err(Refusal::new("no_such_tool", "The tools are action, state, notebook and report.")),
        };
        let picture = self.picture.clone().filter(|_| tool == "state" && reply.is_ok());
        let value = reply.unwrap_or_else(|refusal| self.refusal(&refusal));
        self.write(Entry::Call { tool: crate::shorten(tool, arguments::MAX_ID), input, reply: value.clone() })?;
        Ok(Answer { value, picture })
    }

    pub fn write(&mut self, entry: Entry) -> Result<()> {
        self.log.write(&entry)?;
        self.history.take(entry);
        Ok(())
    }

    /// Whether moves are still taken.
    pub fn is_open(&self) -> bool {
        self.closed.is_none() && self.history.latest.view.status == Status::Playing
    }

    fn state(&self) -> Shown {
        let mut shown = self.history.latest.clone();
        if shown.view.status == Status::Playing && self.closed.is_some() {
            (shown.view.status, shown.view.candidates, shown.view.kinds) = (Status::Over, Vec::new(), Vec::new());
        }
        shown
    }

    fn notebook(&self, note: Option<String>) -> Result<Value, Refusal> {
        let own: Vec<&String> = self.history.own_notes.iter().chain(&note).collect();
        if own.iter().map(|note| note.len()).sum::<usize>() > MAX_NOTEBOOK {
            return Err(Refusal::new("too_long", "The notebook is full, at 64 KiB. The note was not added."));
        }
        Ok(json!({"game": self.manual.iter().chain(&self.history.game_notes).collect::<Vec<_>>(), "own": own}))
    }

    fn act(&mut self, Pending { id, request, reason }: Pending) -> Result<Value> {
        match self.check(&request) {
            Ok(()) => {
                self.write(Entry::Input { id: id.clone(), request, reason })?;
                self.make_pending()?;
            }
            Err(refusal) => self.refuse(id.clone(), request, refusal)?,
        }
        Ok(self.history.ledger[&id].1.clone())
    }

    fn check(&self, Request { revision, made }: &Request) -> Result<(), Refusal> {
        let Shown { revision: latest, view, .. } = &self.history.latest;
        if revision != latest {
            Err(Refusal::new(
                "stale_revision",
                "That revision is stale. Nothing was done. Call state, and decide again.",
            ))
        } else if !self.is_open() {
            Err(over())
        } else if !view.kinds.contains(&made.kind) {
            Err(Refusal::new("wrong_kind", "The game does not take that kind of move now. The state lists its kinds."))
        } else if made.kind == Kind::Choose && view.position(&made.target).is_none() {
            Err(Refusal::new("no_such_candidate", "The target is not the id of one of the candidates."))
        } else {
            self.backend.check(made)
        }
    }

    fn make_pending(&mut self) -> Result<()> {
        let Some(Pending { request, reason, .. }) = self.history.pending.clone() else { return Ok(()) };
        let Turn { view, detail, picture } = self.backend.make(&request.made, &reason)?;
        let moves = self.history.moves.len() + usize::from(view.status != Status::Stopped);
        self.picture = picture;
        self.write(Entry::Reply { reply: Shown { revision: self.history.latest.revision + 1, moves, view }, detail })
    }

    fn refuse(&mut self, id: String, request: Request, refusal: Refusal) -> Result<()> {
        self.write(Entry::Refusal { id, request, reply: self.refusal(&refusal), why: refusal.why })
    }

    fn refusal(&self, refusal: &Refusal) -> Value {
        json!({"error": refusal.code, "message": refusal.message, "revision": self.history.latest.revision})
    }
}

fn over() -> Refusal {
    Refusal::new("over", "The play is over. Send your report.")
}
