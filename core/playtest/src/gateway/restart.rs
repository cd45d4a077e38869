//! Opening a play, which may have been begun by a gateway that is gone.
//!
//! A game that is our own process died with that gateway. It is started again and given the logged moves, and a move
//! that was logged without a reply is then made, for the first time in that game. A real screen has lived on, and may
//! or may not have had that move. It is never sent again.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tapsight::Result;
use tapsight::runs::{EARLIER, RunFolder, TRACE};

use super::Gateway;
use crate::backend::{self, Opened};
use crate::fingerprint::Build;
use crate::history::{History, Pending};
use crate::log::{self, Chain, Entry, Log, Start};
use crate::view::{Refusal, Shown, Status, View};
use crate::{Game, refused, shorten};

/// Enough of two views to see how they differ.
const SHOWN: usize = 120;

/// A play's folder that is ours, with a log that holds.
pub struct Opening {
    folder: PathBuf,
    lock: File,
    chain: Chain,
    pub history: History,
}

impl Opening {
    pub fn new(folder: &Path) -> Result<Self> {
        let lock = log::lock(folder)?;
        let (history, chain) = History::read(folder).map_err(refused)?;
        Ok(Self { folder: folder.into(), lock, chain, history })
    }

    /// Refuses to go on with a play of another build.
    pub fn check(&self, build: &Build) -> Result<()> {
        let changed = self.history.start.as_ref().map(|start| start.build.differences(build)).unwrap_or_default();
        if changed.is_empty() {
            return Ok(());
        }
        let (folder, changed) = (self.folder.display(), changed.join(", "));
        Err(refused(format_args!(
            "the play in {folder} was begun on another build, and cannot go on. Changed: {changed}"
        )))
    }

    /// Starts the game. With `exactly`, a screen that lived on must still show what the log ends with.
    pub fn start(self, game: &Game, start: Start, secrets: &[String], exactly: bool) -> Result<Gateway> {
        self.check(&start.build)?;
        let Self { folder, lock, chain, history } = self;
        let (had_trace, torn) = (folder.join(TRACE).exists(), chain.torn);
        let caught_up = catch_up(game, &history, RunFolder::create(Some(&folder))?, exactly);
        let (backend, turn) = caught_up.inspect_err(|_| put_back(&folder, had_trace))?;
        let (log, manual) = (Log::open(&folder, chain, secrets)?, game.notes.clone());
        let mut gateway = Gateway { backend, log, _lock: lock, history, picture: turn.picture, manual, closed: None };
        let is_new = gateway.history.start.is_none();
        gateway.write(if is_new {
            Entry::Start(Box::new(start))
        } else {
            Entry::Resume { torn, player: start.player }
        })?;

        let History { opening, latest, moves, pending, .. } = &gateway.history;
        let (revision, moves) = (latest.revision + u64::from(opening.is_some()), moves.len());
        let needs_view = match latest.view.status {
            _ if opening.is_none() => true,
            Status::Stopped => true,
            Status::Playing => !game.can_replay() && (pending.is_some() || !latest.view.looks_like(&turn.view)),
            Status::Won | Status::Lost | Status::Over => false,
        };
        if let Some(Pending { id, request, .. }) = pending.clone().filter(|_| !game.can_replay()) {
            let message = "The gateway stopped during this move, which may or may not have been made. Call state.";
            gateway.refuse(id, request, Refusal::new("uncertain", message))?;
        }
        if needs_view {
            gateway.write(Entry::View { reply: Shown { revision, moves, view: turn.view }, detail: turn.detail })?;
        }
        gateway.make_pending()?;
        Ok(gateway)
    }
}

fn catch_up(game: &Game, history: &History, folder: RunFolder, exactly: bool) -> Result<Opened> {
    let name = folder.path().display().to_string();
    let differs = |cause: String| refused(format_args!("the play in {name} cannot go on: {cause}"));
    if game.can_replay() {
        return replay(game, history, Some(folder))?.map_err(differs);
    }
    let (backend, turn) = backend::open(game, Some(folder), history.opening.is_some())?;
    // The move that was under way may be what has changed the screen, and the player is told so.
    let is_bound = exactly && history.pending.is_none() && history.cut_short().is_some();
    match history.standing().filter(|view| is_bound && !view.looks_like(&turn.view)) {
        Some(logged) => Err(differs(format!("the device has moved on: {}", difference(logged, &turn.view)))),
        None => Ok((backend, turn)),
    }
}

/// A new game that has been given the moves of `history`, or else the first public reply that differs.
pub fn replay(game: &Game, history: &History, folder: Option<RunFolder>) -> Result<Result<Opened, String>> {
    let (mut backend, mut turn) = backend::open(game, folder, false)?;
    if let Some((logged, _)) = history.opening.as_ref().filter(|(logged, _)| *logged != turn.view) {
        return Ok(Err(format!("the replay differs at the start: {}", difference(logged, &turn.view))));
    }
    for (logged, number) in history.moves.iter().zip(1_usize..) {
        // A log may come from anyone, and the guards hold against it as against a player.
        if let Err(refusal) = backend.check(&logged.made) {
            return Ok(Err(format!("move {number} is not allowed ({})", refusal.why)));
        }
        turn = backend.make(&logged.made, &logged.reason)?;
        if turn.view != logged.view {
            return Ok(Err(format!("the replay differs at move {number}: {}", difference(&logged.view, &turn.view))));
        }
    }
    Ok(Ok((backend, turn)))
}

/// Both views, from shortly before where they part.
fn difference(logged: &View, now: &View) -> String {
    let [logged, now] = [logged, now].map(|view| serde_json::to_string(view).expect("a view is plain data"));
    let same = logged.chars().zip(now.chars()).take_while(|(a, b)| a == b).count();
    let from = |text: &str| shorten(&text.chars().skip(same.saturating_sub(SHOWN / 3)).collect::<String>(), SHOWN);
    format!("the log has `{}`, and the game shows `{}`", from(&logged), from(&now))
}

/// A refused restart must leave the play's own trace in place, and not the part that was replayed.
fn put_back(folder: &Path, had_trace: bool) {
    let earlier = fs::read_dir(folder.join(EARLIER)).into_iter().flatten().flatten().map(|entry| entry.path()).max();
    // At worst the trace stays where it was set aside.
    if let Some(earlier) = earlier.filter(|_| had_trace && RunFolder::create(Some(folder)).is_ok()) {
        for entry in fs::read_dir(&earlier).into_iter().flatten().flatten() {
            let _ = fs::rename(entry.path(), folder.join(entry.file_name()));
        }
        let _ = fs::remove_dir(earlier);
    }
}
