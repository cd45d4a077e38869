//! The agent as its host sees it.

use std::future::Future;
use std::pin::Pin;
use std::task::{self, Poll, Waker};
use std::time::Duration;

use tapsight_protocol::{Action, Outcome};
use tapsight_vision::{Board, BoardReader, Frame};

use crate::context::Context;
use crate::play::{PlayOptions, play};
use crate::report::{Event, Stop, Summary};

/// What perception made of one frame.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Observation {
    /// The frame's width and height.
    pub size: (usize, usize),
    /// The board, if there is one.
    pub board: Option<Board>,
    /// Whether the last few frames agree on it.
    pub settled: bool,
    /// Kinds can be compared between observations of one layout.
    pub layout: u32,
    /// How the game ended, where the host knows that it has.
    pub outcome: Option<Outcome>,
}

impl Observation {
    /// Reads the next frame of a game.
    pub fn read(reader: &mut BoardReader, frame: &Frame<'_>) -> Self {
        let (size, board) = ((frame.width(), frame.height()), reader.read(frame).cloned());
        Self { size, board, settled: reader.settled(), layout: reader.layout(), outcome: None }
    }
}

/// What the agent needs from its host next.
#[derive(Debug, Clone, PartialEq)]
pub enum Request {
    /// Look at the screen, and [`Agent::feed`] the result. It is asked again until then.
    Observe,
    /// Make this gesture, and poll again when it is over. It is asked once.
    Act(Action),
    /// Poll again at this time. An earlier poll does no harm.
    WaitUntil(Duration),
    /// The run is over.
    Done(Stop),
}

/// A behaviour, paused wherever it needs its host.
pub struct Agent {
    context: Context,
    behaviour: Pin<Box<dyn Future<Output = Stop> + Send>>,
    summary: Summary,
}

impl Agent {
    /// An agent that plays the match-3 board on the screen.
    pub fn play(options: PlayOptions) -> Self {
        let context = Context::default();
        Self { behaviour: Box::pin(play(context.clone(), options)), context, summary: Summary::default() }
    }

    /// Runs until it needs something. `now` is the time on any clock that never goes back.
    pub fn poll(&mut self, now: Duration) -> Request {
        if let Some(stop) = self.summary.stop {
            return Request::Done(stop);
        }
        self.context.mailbox().advance(now);
        let state = self.behaviour.as_mut().poll(&mut task::Context::from_waker(Waker::noop()));
        let mut mailbox = self.context.mailbox();
        self.summary.steps.append(&mut mailbox.steps);
        match state {
            Poll::Ready(stop) => Request::Done(*self.summary.stop.insert(stop)),
            Poll::Pending => mailbox.request.take().expect("a behaviour waits on its context alone"),
        }
    }

    /// Answers [`Request::Observe`]. One that was not asked for is dropped, since it may predate the last action.
    pub fn feed(&mut self, observation: Observation) {
        self.context.mailbox().observation = Some(observation);
    }

    /// What has happened since the last call. Each event concerns the last observation that was fed.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.context.mailbox().events)
    }

    /// Ends the run from outside. The next poll is [`Request::Done`].
    pub fn interrupt(&mut self) {
        self.summary.stop.get_or_insert(Stop::Interrupted);
    }

    /// The run so far.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}
