//! A game on a screen. The usual agent lists, guards, acts and traces, on a thread of its own, and the player is its
//! chooser.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use serde_json::json;
use tapsight::agent::behaviour::{Behaviour, Context, End, Entry, Flow, Intent, Turn as List, Work};
use tapsight::agent::{Drawing, Look, PlayOptions, Reply, Request};
use tapsight::pack::{Condition, Facts, Mission};
use tapsight::runs::RunFolder;
use tapsight::{
    Choice, Chooser, Chosen, Effect, Offer, Origin, Pick, Player, Remover, Result, Setup, Stop, Summary, connect_with,
    default_text, draw_for_model, read_capabilities,
};

use super::filter::scrub;
use super::{Backend, GOAL, NAME, Opened};
use crate::view::{Detail, Kind, Listed, Move, Status, Turn, View};
use crate::{Game, refused, shorten};

/// How much of a screen's text names it, where no pack does.
const PLACE_LENGTH: usize = 60;

struct Screen {
    picks: Option<Sender<Pick>>,
    turns: Receiver<Turn>,
    agent: Option<JoinHandle<Result<Summary>>>,
}

pub fn open(game: &Game, folder: Option<RunFolder>) -> Result<Opened> {
    let ((picks, picked), (shown, turns)) = (mpsc::channel(), mpsc::channel());
    let setup = Setup {
        options: PlayOptions { allow: game.allow.clone(), ..PlayOptions::default() },
        behaviour: Some(Arc::new(Hosting { finish: game.finish.clone(), shown })),
        pack: Arc::new(game.load_pack()?),
        text: game.read_text.then(default_text),
        folder,
        ..Setup::default()
    }
    .identifying(false)?;
    let from_base = |given: &String| match given.contains('{') {
        true => read_capabilities(given),
        false => read_capabilities(&game.base.join(given).to_string_lossy()),
    };
    let mut device =
        connect_with(&game.device, &game.capabilities.as_ref().map(from_base).transpose()?.unwrap_or_default())?;
    // The program that is launched must be the one that was fingerprinted, wherever we were started.
    let command = game.command()?;
    let command =
        shlex::try_join(command.iter().map(String::as_str)).ok().filter(|line| cfg!(unix) && !line.is_empty());
    command.iter().chain(&game.launch).take(1).try_for_each(|app| device.launch(app))?;
    let agent = thread::spawn(move || {
        let chooser = Chooser::Callback(Box::new(move |_: &Offer| picked.recv().ok()));
        Player { setup, chooser }.run(&mut *device, |_| ControlFlow::Continue(()))
    });
    let mut screen = Screen { picks: Some(picks), turns, agent: Some(agent) };
    let first = screen.turns.recv().or_else(|_| screen.end().and_then(|why| Err(refused(why))))?;
    Ok((Box::new(screen), first))
}

impl Screen {
    /// Waits for the agent to wind up its trace, and gives its reason.
    fn end(&mut self) -> Result<String> {
        self.picks = None;
        match self.agent.take().map(JoinHandle::join) {
            Some(Ok(summary)) => Ok(summary?.reason),
            _ => Ok("the agent failed".into()),
        }
    }
}

impl Backend for Screen {
    fn make(&mut self, made: &Move, reason: &str) -> Result<Turn> {
        if let Some(picks) = &self.picks {
            // An agent that has ended shows below.
            let _ = picks.send(Pick::new(made.target.parse().unwrap_or_default(), reason));
        }
        Ok(self.turns.recv().unwrap_or_else(|_| {
            Turn::stopped(self.end().unwrap_or_else(|error| error.to_string()), serde_json::Value::Null)
        }))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // The log has all that matters, and there is no one left to tell.
        let _ = self.end();
    }
}

/// Shows each screen and takes a pick. Unlike a mission it never gives up: getting stuck is what is being measured.
struct Hosting {
    finish: Option<Condition>,
    shown: Sender<Turn>,
}

impl Behaviour for Hosting {
    fn name(&self) -> String {
        NAME.into()
    }

    fn mission(&self) -> Mission {
        Mission { goal: GOAL.into(), ..Mission::default() }
    }

    fn work<'a>(&'a self, context: &'a mut Context) -> Work<'a> {
        Box::pin(async move {
            let status = match self.host(context).await {
                Ok(status) => status,
                // A level's last move can take the board away before anything else is in sight.
                Err(end) => {
                    let outcome = context.link.peek(Look::Glance).await.ok().and_then(|look| look.outcome);
                    let status = Some(Status::from(outcome)).filter(|status| *status != Status::Playing).ok_or(end)?;
                    self.show(Turn { view: View { status, ..View::default() }, ..Turn::default() });
                    status
                }
            };
            match status {
                Status::Won => Ok("the player finished".into()),
                _ => Err(End::run(Stop::Lost, "the game says that it is lost")),
            }
        })
    }
}

impl Hosting {
    async fn host(&self, context: &mut Context) -> Flow<Status> {
        let (mut visited, mut effect, mut waited) = (Vec::new(), None, false);
        loop {
            context.observe().await?;
            context.keep_app().await?;
            let seen = context.observe_marks().await?;
            let mut list = context.list(&seen, None);
            list.entries.retain(|entry| entry.intent != Intent::End);
            let (drawing, (drawn, picture)) = (Drawing::Candidates(list.candidates()), mpsc::channel());
            let (look, _) = context
                .examine(Look::Glance, move |lens| drawn.send(draw_for_model(lens.frame, &drawing)).is_ok())
                .await?;

            let sight = &seen.scene.sight;
            visited.extend(sight.screen.clone().filter(|screen| !visited.contains(screen)));
            let facts = Facts { sight, lines: seen.scene.text(), visited: &visited, answers: &[], verdicts: &[] };
            let is_finished = self.finish.as_ref().is_some_and(|finish| finish.holds(&facts) == Some(true));
            let status = if is_finished { Status::Won } else { look.outcome.into() };

            let errors = std::mem::take(&mut context.link.mailbox().errors);
            let mut turn = describe(&list, status, effect, context.summary.accepted, &errors);
            turn.detail.not_understood = !waited && matches!(effect, Some(Effect::Nothing | Effect::Refused));
            turn.picture = picture.try_recv().ok().flatten().map(|jpeg| jpeg.bytes);
            self.show(turn);
            if status != Status::Playing {
                return Ok(status);
            }
            let (goal, screen) = (context.mission.goal.clone(), sight.screen.clone());
            let offer = Offer { goal, screen, candidates: list.candidates(), suggested: None, advisories: Vec::new() };
            let Some(Reply::Pick(Some(pick))) = context.link.request(Request::Choose(offer)).await? else {
                return Err(End::run(Stop::Interrupted, "the play ended before the game did"));
            };
            waited = list.get(pick.id).is_some_and(|entry| entry.intent == Intent::Wait);
            effect = Some(context.act(list, Some(Choice { by: Chosen::Host, pick })).await?);
        }
    }

    fn show(&self, turn: Turn) {
        // A gateway that has gone sends no pick, which ends the run.
        let _ = self.shown.send(turn);
    }
}

/// The public part is what is written on the screen. The pack's screens and counters and the game's values are not.
fn describe(list: &List, status: Status, effect: Option<Effect>, swaps: usize, errors: &[String]) -> Turn {
    let (seen, scene) = (&list.seen, &list.seen.scene);
    let in_front = |at| seen.dialog().is_none_or(|dialog| dialog.contains(at));
    let lines = scene.lines().iter().filter(|line| in_front(line.rect.center()));
    let lines: Vec<&str> = lines.map(|line| line.text.as_str()).filter(|text| !text.is_empty()).collect();
    let removals = || list.entries.iter().filter_map(|entry| entry.candidate.removed.as_ref());
    let listed = |entry: &Entry| Listed { id: entry.candidate.id.to_string(), label: label(entry) };
    let mut view = View { status, text: scrub(&lines.join("\n")), ..View::default() };
    view.effect = effect.map(Effect::name).unwrap_or_default().into();
    if status == Status::Playing {
        (view.kinds, view.candidates) = (vec![Kind::Choose], list.offered().map(listed).collect());
        view.unlisted = removals().filter(|removal| removal.by == Remover::Guard || removal.name == "cut").count();
    }
    let heading = || format!("screen {} {:?}", scene.screen_id, shorten(&lines.join(" "), PLACE_LENGTH));
    let guarded: Vec<String> = removals().filter(|it| it.by == Remover::Guard).map(ToString::to_string).collect();
    let detail = Detail {
        place: scene.sight.screen.clone().unwrap_or_else(heading),
        scene: format!("{} {swaps}", scene.screen_id),
        private: json!({"frame": scene.frame, "values": seen.view().values, "guarded": guarded, "errors": errors}),
        ..Detail::default()
    };
    Turn { view, detail, picture: None }
}

/// An element's name is the developer's, and may give away what the picture does not.
fn label(entry: &Entry) -> String {
    let Some(mark) = entry.mark.as_ref().filter(|_| entry.candidate.origin == Origin::Element) else {
        return scrub(&entry.candidate.label);
    };
    match mark.text.as_deref().map(str::trim).filter(|text| !text.is_empty()) {
        Some(text) => format!("tap {:?}", shorten(&scrub(text), PLACE_LENGTH)),
        None => "tap an icon".into(),
    }
}
