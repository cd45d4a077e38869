//! The agent as its host sees it.

use std::future::Future;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{self, Waker};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tapsight_pack::Pack;
use tapsight_protocol::{Action, Answer, AppState, Candidate, Event, Offer, Pick, Question, Stop};
use tapsight_vision::{Board, Place, Point, Rect, Result};

use crate::behaviour::{Behaviour, Probe, RunScript};
use crate::context::Context;
use crate::link::{End, Link};
use crate::observation::{Look, Observation};
use crate::options::PlayOptions;
use crate::workflow;

/// What the agent needs from its host next.
#[derive(Debug, Clone, PartialEq)]
pub enum Request {
    /// Look at the screen, and reply with what is there. It is asked again until then.
    Observe(Look),
    /// Make this gesture, and poll again when it is over. It is asked once.
    Act(Action),
    /// Poll again at this time. An earlier poll does no harm.
    WaitUntil(Duration),
    /// Put this to the model, and reply with [`Reply::Answer`]. It is asked again until then.
    Ask(Question),
    /// Reply with [`Reply::Pick`]. It is asked again until then.
    Choose(Offer),
    /// Reply with [`Reply::App`] before the next poll, if the state of the app is known. It is asked once.
    CheckApp,
    /// Bring the app back to the foreground. It is asked once.
    BringBack,
    /// The run is over.
    Done(Stop),
}

/// What a host tells the agent. One that was not asked for is dropped, since it may predate the last action.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    /// To [`Request::Observe`].
    Observation(Box<Observation>),
    /// To [`Request::Ask`].
    Answer(Answer),
    /// To [`Request::Choose`]. `None` leaves the choice to the built-in policy.
    Pick(Option<Pick>),
    /// To [`Request::CheckApp`].
    App(AppState),
    /// To [`Request::Act`] or [`Request::BringBack`]: it cannot be done, for this reason, and nothing was sent.
    Refused(String),
    /// At any time: end the run. The next poll is [`Request::Done`].
    Interrupt,
    /// At any time: the host cannot go on, for this reason. The next poll is [`Request::Done`].
    Failure(String),
    /// The same, where the game has closed with no sign of a crash. That may be what its last input was for.
    Closed(String),
}

/// What the agent tells its host on the side.
#[derive(Debug, Clone, PartialEq)]
pub enum Notice {
    /// A line for the trace.
    Event(Event),
    /// Events will name the frame of the latest scene, so it should be stored.
    KeepFrame,
    /// The next question goes with the frame of the latest scene, and this drawn on it.
    Draw(Drawing),
    /// The game turned down the swap of these cells, which this board allowed. Tell the reader.
    Misread(Board, Place, Place),
    /// This is about to be typed on the frame of the latest scene, and must be kept out of all that is stored.
    Secret(String),
    /// Store a picture's file beside the frame of the latest scene.
    Compare {
        /// The picture.
        expected: Arc<[u8]>,
        /// What to outline on it.
        rect: Option<Rect>,
        /// The file for both, in the run's folder.
        name: &'static str,
    },
}

/// What a model is shown on a frame.
#[derive(Debug, Clone, PartialEq)]
pub enum Drawing {
    /// Nothing.
    Plain,
    /// Each of these, with its number.
    Candidates(Vec<Candidate>),
    /// A lone crosshair.
    Crosshair(Point),
}

/// A behaviour, paused wherever it needs its host.
pub struct Agent {
    link: Link,
    behaviour: Pin<Box<dyn Future<Output = Stop> + Send>>,
    /// The latest request, until it has had its reply.
    open: Option<Request>,
}

impl Agent {
    /// An agent for the task in `options`. The default pack stands for none.
    pub fn new(options: PlayOptions, pack: Arc<Pack>) -> Result<Self> {
        Self::behaving(None, options, pack)
    }

    /// The same, with a behaviour in place of that task.
    pub fn behaving(behaviour: Option<Arc<dyn Behaviour>>, options: PlayOptions, pack: Arc<Pack>) -> Result<Self> {
        options.check(&pack)?;
        behaviour.iter().try_for_each(|behaviour| behaviour.check(&pack))?;
        let link = Link::default();
        let behaviour = Box::pin(workflow::run(Context::new(link.clone(), options, pack), behaviour));
        Ok(Self { link, behaviour, open: None })
    }

    /// The same with what runs a pack's scripts. Without that, a mission that has one could not run.
    pub fn with_scripts(self, run_script: RunScript) -> Self {
        self.link.mailbox().run_script = Some(run_script);
        self
    }

    /// What to run on the frame that answers [`Request::Observe`], for [`Observation::finding`].
    pub fn take_probe(&mut self) -> Option<Probe> {
        self.link.mailbox().probe.take()
    }

    /// The request that a poll at `now` would merely repeat.
    pub fn waits_on(&self, now: Duration) -> Option<&Request> {
        self.open.as_ref().filter(|request| match request {
            Request::Observe(_) | Request::Ask(_) | Request::Choose(_) | Request::Done(_) => true,
            Request::WaitUntil(time) => now < *time,
            Request::Act(_) | Request::CheckApp | Request::BringBack => false,
        })
    }

    /// Runs until it needs something. `now` is the time on any clock that never goes back.
    pub fn poll(&mut self, now: Duration) -> Request {
        if let Some(request) = self.waits_on(now) {
            return request.clone();
        }
        self.link.advance(now);
        let request = match self.behaviour.as_mut().poll(&mut task::Context::from_waker(Waker::noop())) {
            task::Poll::Ready(stop) => Request::Done(stop),
            task::Poll::Pending => self.link.mailbox().request.take().expect("a behaviour waits on its link alone"),
        };
        self.open.insert(request).clone()
    }

    /// Answers the latest request.
    pub fn reply(&mut self, reply: Reply) {
        let mut mailbox = self.link.mailbox();
        match (&self.open, reply) {
            (Some(Request::Done(_)), _) => return,
            (_, Reply::Interrupt) => mailbox.halt = Some(End::run(Stop::Interrupted, "interrupted")),
            (_, Reply::Failure(reason)) => mailbox.halt = Some(End::run(Stop::Error, reason)),
            (_, Reply::Closed(reason)) => {
                (mailbox.halt, mailbox.is_closed) = (Some(End::run(Stop::Error, reason)), true)
            }
            (Some(Request::Observe(_)), reply @ Reply::Observation(_))
            | (Some(Request::Ask(_)), reply @ Reply::Answer(_))
            | (Some(Request::Choose(_)), reply @ Reply::Pick(_))
            | (Some(Request::CheckApp), reply @ Reply::App(_))
            | (Some(Request::Act(_) | Request::BringBack), reply @ Reply::Refused(_)) => mailbox.reply = Some(reply),
            _ => return,
        }
        self.open = None;
    }

    /// What it has said since the last call. Deal with these after each poll, before the next observation.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.link.mailbox().notices)
    }
}
