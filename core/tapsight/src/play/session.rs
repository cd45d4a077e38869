//! One run, driven from outside: frames and replies in, requests out, and the trace written on the way.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tapsight_agent::behaviour::{Behaviour, Lens};
use tapsight_agent::{Agent, Notice, PlayOptions, Reply, Request, Scene};
use tapsight_pack::Pack;
use tapsight_protocol::{Action, Event, Header, Jpeg, Summary, Time};
use tapsight_runs::{Recorder, RunFolder, new_header};

use super::cast::Cast;
use super::drawing;
use super::perceiver::{Perceiver, Supplied};
use super::scenes::Scenes;
#[cfg(feature = "study")]
use crate::export::{Collector, Exporter};
use crate::identity::Embedder;
use crate::text::ReadText;
use crate::{Frame, Hints, Result};

pub const NO_TEXT: &str =
    "text is not read, so only boards, templates, the game's elements and close and back icons are used";
const NO_EMBEDDER: &str = "there is no model that tells pictures apart, so galleries and characters are not used";

/// What a run is made of. The default plays with no pack, reads no text and writes nothing.
#[derive(Clone, Default)]
pub struct Setup {
    /// What to do, and within which limits.
    pub options: PlayOptions,
    /// What to do in place of the task in `options`, such as a replay.
    pub behaviour: Option<Arc<dyn Behaviour>>,
    /// What is known about the game.
    pub pack: Arc<Pack>,
    /// What is known about its board, in place of what the pack says.
    pub hints: Hints,
    /// What reads text. If its model cannot be had, the run goes on without, and says so.
    pub text: Option<Arc<dyn ReadText>>,
    /// What tells pictures apart, for the pack's galleries and for `characters`.
    pub embedder: Option<Embedder>,
    /// Find characters, and give each a four-digit ID.
    pub characters: bool,
    /// Where the trace goes.
    pub folder: Option<RunFolder>,
    /// The model's name, for the trace.
    pub model: Option<String>,
    /// Where spans go, from a thread of their own. The poll that ends the run may wait a moment for the last.
    #[cfg(feature = "study")]
    pub collector: Option<Collector>,
}

/// The agent with its perception and its trace. It never waits, and touches no device or network.
///
/// ```
/// use std::time::Duration;
/// use tapsight::agent::Request;
/// use tapsight::{Image, PixelFormat, Session, Setup, Supplied};
///
/// let (mut session, mut now) = (Session::new(Setup::default())?, Duration::ZERO);
/// let screen = Image::blank(640, 480, PixelFormat::Rgb)?;
/// loop {
///     match session.poll(now)? {
///         Request::Observe(_) => session.feed(&screen.frame(), now, &Supplied::default())?,
///         Request::Act(action) => println!("{action}"),
///         Request::WaitUntil(time) => now = time,
///         Request::Done(stop) => break assert_eq!(stop.name(), "black"),
///         _ => {}
///     }
/// }
/// # Ok::<(), tapsight::Error>(())
/// ```
pub struct Session {
    agent: Agent,
    perceiver: Perceiver,
    embedder: Option<Embedder>,
    recorder: Option<Recorder>,
    #[cfg(feature = "study")]
    exporter: Option<Exporter>,
    events: Vec<Event>,
    summary: Summary,
    /// The picture for the next question.
    picture: Option<Jpeg>,
    /// The game's errors, from frames that were not looked at.
    errors: Vec<String>,
    /// The texts of the errors that the pack allows, and whether each has been noted.
    allowed: Vec<(String, bool)>,
    /// The real time since the last step, and since when a chooser has been at work.
    time: Time,
    asked: Option<Instant>,
}

impl Session {
    /// Refuses options that do not suit the pack, and begins the trace.
    pub fn new(setup: Setup) -> Result<Self> {
        let Setup { options, behaviour, pack, hints, text, embedder, characters, folder, model, .. } = setup;
        let agent = Agent::behaving(behaviour.clone(), options.clone(), Arc::clone(&pack))?;
        #[cfg(feature = "script")]
        let agent = agent.with_scripts(tapsight_script::run_pack_script);
        let behaviour = behaviour.map(|behaviour| behaviour.name());
        let header = Header {
            pack: Some(pack.manifest.name.clone()).filter(|name| !name.is_empty()),
            model,
            ..new_header(behaviour.clone().or_else(|| options.task.name().map(String::from)))
        };
        let board_only = options.board_only(&pack);
        let note = match board_only {
            true => Some("this is a whole desktop, so only board moves are made: choose a window or a pack for more"),
            false => text.is_none().then_some(NO_TEXT),
        };
        let unnamed = (embedder.is_none() && (characters || !pack.galleries.is_empty())).then_some(NO_EMBEDDER);
        let cast =
            embedder.clone().map(|embedder| Cast::new(embedder, &pack, characters)).transpose()?.unwrap_or_default();
        let mut scenes = Scenes::new(&pack, text.filter(|_| !board_only), cast);
        scenes.notes.extend(note.into_iter().chain(unnamed).map(String::from));
        #[cfg(feature = "study")]
        let exporter = setup.collector.and_then(|collector| Exporter::start(collector, &header, &mut scenes.notes));
        Ok(Self {
            #[cfg(feature = "study")]
            exporter,
            agent,
            embedder,
            allowed: pack.manifest.allow_errors.iter().map(|text| (text.clone(), false)).collect(),
            perceiver: Perceiver::new(pack, hints, scenes),
            recorder: folder.map(|folder| Recorder::new(folder, header, &options, behaviour)).transpose()?,
            events: Vec::new(),
            summary: Summary::default(),
            picture: None,
            errors: Vec::new(),
            time: Time::default(),
            asked: None,
        })
    }

    /// Runs until it needs something. `now` is the time on any clock that never goes back.
    ///
    /// It fails only where the trace cannot be written. The run is then over, and the next poll says so.
    pub fn poll(&mut self, now: Duration) -> Result<Request> {
        let mut request = match self.agent.waits_on(now) {
            Some(request) => request.clone(),
            None => self.advance(now).inspect_err(|error| {
                self.recorder = None;
                self.reply(Reply::Failure(error.to_string()));
            })?,
        };
        if let Request::Ask(question) = &mut request {
            question.image.clone_from(&self.picture);
        }
        Ok(request)
    }

    /// Answers [`Request::Observe`] with a frame that was captured at `now`, and after that request was made.
    /// At any other time only the errors are taken.
    pub fn feed(&mut self, frame: &Frame<'_>, now: Duration, supplied: &Supplied) -> Result<()> {
        supplied.errors.iter().for_each(|error| self.log(error));
        let Some(&Request::Observe(look)) = self.agent.waits_on(now) else { return Ok(()) };
        let mut observation = timed(&mut self.time.perception, || self.perceiver.observe(frame, now, look, supplied))?;
        if let Some(probe) = self.agent.take_probe() {
            let (text, embedder) = (self.perceiver.scenes.text.as_deref(), self.embedder.as_ref());
            let lens = Lens { frame, scene: observation.scene.as_ref(), elements: &supplied.elements, text, embedder };
            observation.finding = timed(&mut self.time.perception, || probe(lens));
        }
        observation.errors = std::mem::take(&mut self.errors);
        self.reply(Reply::Observation(Box::new(observation)));
        Ok(())
    }

    /// Answers any other request, or ends the run.
    pub fn reply(&mut self, reply: Reply) {
        self.time.chooser += self.asked.take().map_or(0.0, milliseconds_since);
        if let Some(recorder) = &mut self.recorder {
            timed(&mut self.time.trace, || recorder.reply(&reply));
        }
        #[cfg(feature = "study")]
        if let (Some(exporter), Reply::Answer(answer)) = (&mut self.exporter, &reply) {
            exporter.answered(answer);
        }
        self.agent.reply(reply);
    }

    /// What has happened since the last call, as the trace has it.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// The run so far.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Adds a note to the trace, at the next poll.
    pub fn note(&mut self, text: String) {
        self.perceiver.scenes.notes.push(text);
    }

    /// What the latest close look found.
    pub fn scene(&self) -> Option<&Scene> {
        self.perceiver.scenes.latest.as_ref().map(|shot| &shot.scene)
    }

    /// An error that the pack allows becomes a note, the first time that it comes.
    fn log(&mut self, error: &str) {
        let error = &*self.perceiver.scenes.veil.scrub(error);
        match self.allowed.iter_mut().find(|(text, _)| error.contains(text.as_str())) {
            None => self.errors.push(error.into()),
            Some((_, noted)) if *noted => {}
            Some((_, noted)) => {
                *noted = true;
                self.note(format!("the game logged an error that the pack allows: {error}"));
            }
        }
    }

    fn advance(&mut self, now: Duration) -> Result<Request> {
        self.recorder.iter_mut().for_each(|recorder| recorder.poll(now));
        let request = timed(&mut self.time.agent, || self.agent.poll(now));
        let notes = std::mem::take(&mut self.perceiver.scenes.notes).into_iter();
        let notices = notes.map(|text| Notice::Event(Event::Note { text })).chain(self.agent.take_notices());
        // All are dealt with, so that a full disk loses nothing from the summary.
        let outcomes: Vec<Result<()>> = notices.map(|notice| self.heed(notice)).collect();
        outcomes.into_iter().collect::<Result<()>>()?;
        #[cfg(feature = "study")]
        if let (Some(exporter), Request::Ask(question)) = (&mut self.exporter, &request) {
            exporter.asked(question);
        }
        match &request {
            Request::Act(Action::Hover { .. }) => {}
            Request::Act(Action::Text { .. }) => self.perceiver.acted(now),
            Request::Act(action) => {
                self.perceiver.scenes.veil.input(action.path().map(|(at, _)| at));
                self.perceiver.acted(now);
            }
            Request::Ask(_) | Request::Choose(_) => self.asked = Some(Instant::now()),
            _ => {}
        }
        Ok(request)
    }

    fn heed(&mut self, notice: Notice) -> Result<()> {
        let scenes = &mut self.perceiver.scenes;
        match notice {
            Notice::Misread(board, a, b) => self.perceiver.reader.refused(&board, a, b),
            Notice::Draw(drawing) => {
                let draw = || drawing::for_model(&scenes.latest.as_ref()?.image.frame(), &drawing);
                self.picture = timed(&mut self.time.chooser, draw);
            }
            Notice::KeepFrame => {
                scenes.kept.clone_from(&scenes.latest);
                if let Some((recorder, shot)) = self.recorder.as_mut().zip(scenes.kept.as_ref()) {
                    timed(&mut self.time.trace, || recorder.frame(&shot.scene.frame, &shot.image))?;
                }
            }
            Notice::Secret(text) => {
                scenes.latest.iter().for_each(|shot| scenes.veil.typing_secret(&shot.image, text.clone()))
            }
            Notice::Compare { expected, rect, name } => {
                if let Some((recorder, shot)) = self.recorder.as_mut().zip(scenes.latest.as_ref()) {
                    recorder.frame(name, &drawing::beside(&crate::files::decode(&expected)?, rect, &shot.image)?)?;
                }
            }
            Notice::Event(event) => self.record(event)?,
        }
        Ok(())
    }

    /// The agent knows no real time, so that is filled in here.
    fn record(&mut self, mut event: Event) -> Result<()> {
        match &mut event {
            Event::Step(step) => step.time += std::mem::take(&mut self.time),
            Event::End(summary) => {
                summary.time = self.summary.time;
                summary.time += self.time;
            }
            _ => {}
        }
        #[cfg(feature = "study")]
        if let Some(text) = Exporter::follow(&mut self.exporter, &event) {
            // A disk that cannot take the note is reported with the event itself.
            let _ = self.record(Event::Note { text });
        }
        self.summary.add(&event);
        let written = self.recorder.as_mut().map(|recorder| timed(&mut self.time.trace, || recorder.event(&event)));
        self.events.push(event);
        Ok(written.unwrap_or(Ok(()))?)
    }
}

fn timed<T>(total: &mut f64, work: impl FnOnce() -> T) -> T {
    let (start, result) = (Instant::now(), work());
    *total += milliseconds_since(start);
    result
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_micros() as f64 / 1000.0
}
