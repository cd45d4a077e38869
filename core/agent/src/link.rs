//! The mailbox between a behaviour and its host.

use std::future::poll_fn;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;
use std::time::Duration;

use tapsight_protocol::{Action, Outcome, Stop};

use crate::behaviour::{Probe, RunScript};
use crate::machine::{Notice, Reply, Request};
use crate::observation::{Look, Observation};

/// The most logged errors that one step keeps. A game can log one in every frame.
const MAX_ERRORS: usize = 20;

/// Why a behaviour cannot go on, or need not.
#[derive(Debug, Clone, PartialEq)]
pub struct End {
    pub stop: Stop,
    pub reason: String,
    /// No other mission may follow.
    pub ends_run: bool,
}

impl End {
    pub fn mission(stop: Stop, reason: impl Into<String>) -> Self {
        Self { stop, reason: reason.into(), ends_run: false }
    }

    pub fn run(stop: Stop, reason: impl Into<String>) -> Self {
        Self { ends_run: true, ..Self::mission(stop, reason) }
    }
}

/// A value, or why the behaviour ends.
pub type Flow<T> = Result<T, End>;

/// A time as a trace has it. A quotient of whole milliseconds has a short decimal form, which reads back exactly.
pub fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}

/// What a behaviour and its host leave for each other.
#[derive(Default)]
pub struct Mailbox {
    now: Duration,
    pub request: Option<Request>,
    pub reply: Option<Reply>,
    /// What the host is to run on the frame that is asked for.
    pub probe: Option<Probe>,
    /// What runs a pack's scripts, if the host has Luau.
    pub run_script: Option<RunScript>,
    /// Once this is set, every request fails with it, so that the behaviour winds up by itself.
    pub halt: Option<End>,
    /// That is because the game has closed.
    pub is_closed: bool,
    pub notices: Vec<Notice>,
    /// The game's own word that it is won or lost ends the run.
    pub heeds_outcome: bool,
    /// What the game has logged, the step's inputs, and why any was not sent. The step takes them.
    pub errors: Vec<String>,
    pub sent: Vec<Action>,
    pub refusals: Vec<String>,
}

/// The lock is never contended: it lets a host move the agent between threads.
#[derive(Clone, Default)]
pub struct Link(Arc<Mutex<Mailbox>>);

impl Link {
    pub fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Time is kept in whole milliseconds, as a trace keeps it. For a clock that goes back, it stands still.
    pub fn advance(&self, now: Duration) {
        let mut mailbox = self.mailbox();
        mailbox.now = mailbox.now.max(Duration::from_millis(now.as_millis() as u64));
    }

    pub fn now(&self) -> Duration {
        self.mailbox().now
    }

    pub fn notify(&self, notice: Notice) {
        self.mailbox().notices.push(notice);
    }

    /// Suspends the behaviour until the host has dealt with `request`.
    pub async fn request(&self, request: Request) -> Flow<Option<Reply>> {
        let mut unsent = Some(request);
        poll_fn(|_| {
            let mut mailbox = self.mailbox();
            // A reply that came before the halt still counts: it may be a model's, and paid for.
            match (mailbox.reply.take(), mailbox.halt.clone(), unsent.take()) {
                (Some(reply), _, None) => Poll::Ready(Ok(Some(reply))),
                (_, Some(end), _) => Poll::Ready(Err(end)),
                (None, None, None) => Poll::Ready(Ok(None)),
                (_, None, request) => {
                    mailbox.request = request;
                    Poll::Pending
                }
            }
        })
        .await
    }

    /// A look at the screen, taken after this call, whether or not the game is over.
    pub async fn peek(&self, look: Look) -> Flow<Observation> {
        let Some(Reply::Observation(mut observation)) = self.request(Request::Observe(look)).await? else {
            unreachable!("the agent resumes only on the reply that was asked for");
        };
        let errors = &mut self.mailbox().errors;
        errors.append(&mut observation.errors);
        errors.truncate(MAX_ERRORS);
        Ok(*observation)
    }

    /// A look at a game that is not over.
    pub async fn look(&self, look: Look) -> Flow<Observation> {
        let observation = self.peek(look).await?;
        match observation.outcome.filter(|_| self.mailbox().heeds_outcome) {
            Some(Outcome::Won) => Err(End::run(Stop::Won, "the game says that it is won")),
            Some(Outcome::Lost) => Err(End::run(Stop::Lost, "the game says that it is lost")),
            None => Ok(observation),
        }
    }

    /// Sends an input, unchecked. It is for `Context::act`, and the gestures of a swap that it has let through.
    /// False where the device turned it down.
    pub async fn send(&self, action: Action) -> Flow<bool> {
        if let Some(end) = self.mailbox().halt.clone() {
            return Err(end);
        }
        let reply = self.request(Request::Act(action.clone())).await;
        match (&reply, action) {
            (_, Action::Hover { .. }) => {}
            (Ok(Some(Reply::Refused(why))), _) => self.mailbox().refusals.push(why.clone()),
            (_, action) => self.mailbox().sent.push(action),
        }
        reply.map(|refusal| refusal.is_none())
    }

    pub async fn sleep(&self, time: Duration) -> Flow<()> {
        self.request(Request::WaitUntil(self.now() + time)).await.map(drop)
    }
}
