//! The agent as a behaviour sees it: a few things to await.

use std::future::poll_fn;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;
use std::time::Duration;

use tapsight_protocol::Action;

use crate::machine::{Observation, Request};
use crate::report::{Event, Step};

/// What a behaviour and its host leave for each other.
#[derive(Default)]
pub struct Mailbox {
    now: Duration,
    pub request: Option<Request>,
    pub observation: Option<Observation>,
    pub events: Vec<Event>,
    pub steps: Vec<Step>,
}

impl Mailbox {
    /// A host whose clock goes back after all finds that time stands still.
    pub fn advance(&mut self, now: Duration) {
        self.now = self.now.max(now);
    }
}

/// A behaviour's only way to the world. The lock is never contended: it lets a host move the agent between threads.
#[derive(Clone, Default)]
pub struct Context(Arc<Mutex<Mailbox>>);

impl Context {
    pub fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn now(&self) -> Duration {
        self.mailbox().now
    }

    /// A look at the screen, taken after this call.
    pub async fn observe(&self) -> Observation {
        self.mailbox().observation = None;
        self.wait(|mailbox| mailbox.observation.take().ok_or(Request::Observe)).await
    }

    /// Every input goes through here.
    pub async fn act(&self, action: Action) {
        let mut unsent = Some(action);
        self.wait(|_| unsent.take().map_or(Ok(()), |action| Err(Request::Act(action)))).await;
    }

    pub async fn sleep(&self, time: Duration) {
        let until = self.now() + time;
        self.wait(|mailbox| if mailbox.now >= until { Ok(()) } else { Err(Request::WaitUntil(until)) }).await;
    }

    pub fn report(&self, event: Event) {
        let mut mailbox = self.mailbox();
        if let Event::Finished { step, .. } = &event {
            mailbox.steps.push(*step);
        }
        mailbox.events.push(event);
    }

    /// Hands the host a request at each poll, until `check` has an answer.
    async fn wait<T>(&self, mut check: impl FnMut(&mut Mailbox) -> Result<T, Request>) -> T {
        poll_fn(|_| {
            let mut mailbox = self.mailbox();
            match check(&mut mailbox) {
                Ok(answer) => Poll::Ready(answer),
                Err(request) => {
                    mailbox.request = Some(request);
                    Poll::Pending
                }
            }
        })
        .await
    }
}
