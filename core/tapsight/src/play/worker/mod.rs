//! A session on a thread of its own, for a game that hosts the agent and must not stutter.

mod desk;
mod playback;
mod thread;

use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

use tapsight_agent::{Look, Reply};
use tapsight_protocol::{Event, Offer, Pick, Summary};

use self::desk::{Desk, Need};
use self::playback::Next;
pub use self::playback::{Input, Stroke};
use self::thread::Thread;
use crate::board_check::BoardWatch;
use crate::error::bad_input;
use crate::{Error, Frame, Player, Rect, Result, Session, Supplied};

/// The most logged errors that wait for the next frame, and the most bytes of each: a message and a deep stack.
const MAX_ERRORS: (usize, usize) = (64, 4096);

/// Every worker that [`shutdown`] may have to end.
static WORKERS: Mutex<Vec<Weak<Running>>> = Mutex::new(Vec::new());

/// What a [`Worker`] wants of its game.
#[derive(Debug, Clone, PartialEq)]
pub enum Poll {
    /// Nothing: it is at work.
    Busy,
    /// Nothing, until this time.
    Wait(Duration),
    /// A frame, through [`Worker::submit`]. It is asked again until then.
    Frame(Look),
    /// This input. It is asked once.
    Input(Input),
    /// A pick, through [`Worker::choose`]. It is asked again until then.
    Choose(Arc<Offer>),
    /// Nothing more: the run is over.
    Done(Arc<Summary>),
}

/// Runs a [`Session`] beside a game. Perception, the trace and model calls are on its own thread, so no call but
/// [`Worker::wait`] and the drop blocks. Times are on the game's clock.
///
/// ```
/// use std::time::Duration;
/// use tapsight::{Image, PixelFormat, Player, Poll, Supplied, Worker};
///
/// let worker = Worker::start(Player::default(), false)?;
/// let (screen, mut now) = (Image::blank(320, 240, PixelFormat::Rgba)?, Duration::ZERO);
/// loop {
///     match worker.poll(now) {
///         Poll::Frame(_) => _ = worker.submit(&screen.frame(), now, Supplied::default()),
///         Poll::Input(input) => println!("{:?} at {}", input.stroke, input.at),
///         Poll::Done(summary) => break assert!(!summary.passed),
///         Poll::Wait(time) => now = time,
///         _ => worker.wait(Duration::from_secs(1)),
///     }
/// }
/// # Ok::<(), tapsight::Error>(())
/// ```
pub struct Worker(Arc<Running>);

struct Running {
    desk: Arc<Desk>,
    /// The texts of the errors that the pack allows.
    allowed: Vec<String>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Worker {
    /// Begins the trace, and starts the thread. The run begins with the first poll.
    ///
    /// With `check_board`, each cell whose picture disagrees with a supplied board becomes an [`Event::Note`].
    pub fn start(player: Player<'static>, check_board: bool) -> Result<Self> {
        let (desk, session, watch) =
            (Arc::new(Desk::new()), Session::new(player.completed())?, check_board.then(BoardWatch::default));
        let allowed = player.setup.pack.manifest.allow_errors.clone();
        let work = Thread { desk: Arc::clone(&desk), session, chooser: player.chooser, watch, size: (0, 0) };
        let thread = Builder::new().name("tapsight".into()).spawn(|| work.run());
        let thread = thread.map_err(|cause| Error::CouldNotRun(format!("no thread could be started: {cause}")))?;
        let running = Arc::new(Running { desk, allowed, thread: Mutex::new(Some(thread)) });
        let mut workers = locked(&WORKERS);
        workers.retain(|worker| worker.strong_count() > 0);
        workers.push(Arc::downgrade(&running));
        Ok(Self(running))
    }

    /// Tells the time, and gives what is wanted. Call it once in each frame of the game.
    pub fn poll(&self, now: Duration) -> Poll {
        let mut state = self.0.desk.lock();
        let now = state.now.max(now);
        state.now = now;
        let stopping = state.stopping;
        match &mut state.need {
            Need::Nothing | Need::Copy => return Poll::Busy,
            Need::Done => return Poll::Done(Arc::clone(&state.summary)),
            Need::Gesture(playback) if !stopping || playback.has_begun() => match playback.next(now) {
                Next::Input(input) => return Poll::Input(input),
                Next::Wait(time) => return Poll::Wait(time),
                Next::Over => {}
            },
            Need::Gesture(_) => return Poll::Busy,
            _ if stopping => return Poll::Busy,
            Need::Time(time) if now < *time => return Poll::Wait(*time),
            Need::Time(_) => {}
            Need::Frame(look, _) => return Poll::Frame(*look),
            Need::Pick(offer) => return Poll::Choose(Arc::clone(offer)),
        }
        self.0.desk.resume(state);
        Poll::Busy
    }

    /// Whether a frame that was captured at `at` would be taken.
    pub fn wants_frame(&self, at: Duration) -> bool {
        matches!(self.0.desk.lock().need, Need::Frame(_, since) if at >= since)
    }

    /// Takes one copy of a frame that was captured at `at`, and returns true. A frame that is not wanted, or was
    /// captured before it was asked for, is dropped uncopied, and only its errors are kept.
    pub fn submit(&self, frame: &Frame<'_>, at: Duration, mut supplied: Supplied) -> bool {
        supplied.errors.drain(..).for_each(|error| self.log_error(&error));
        let mut still = {
            let mut state = self.0.desk.lock();
            if !matches!(state.need, Need::Frame(_, since) if at >= since) {
                return false;
            }
            (state.need, state.now) = (Need::Copy, state.now.max(at));
            mem::take(&mut state.still)
        };
        still.copy(frame);
        let mut state = self.0.desk.lock();
        (state.still, state.submitted) = (still, Some((at, supplied)));
        self.0.desk.resume(state);
        true
    }

    /// What [`Poll::Choose`] offers now, if anything.
    pub fn offer(&self) -> Option<Arc<Offer>> {
        if let Need::Pick(offer) = &self.0.desk.lock().need { Some(Arc::clone(offer)) } else { None }
    }

    /// Answers [`Poll::Choose`]. `None` leaves the choice to the built-in policy.
    pub fn choose(&self, pick: Option<Pick>) -> Result<()> {
        self.answer(Reply::Pick(pick), |need| matches!(need, Need::Pick(_)), "no choice is asked for")
    }

    /// Says that the game cannot make the latest input, and has pressed nothing. The rest of its gesture is dropped.
    pub fn refuse(&self, why: String) -> Result<()> {
        let fits = |need: &Need| matches!(need, Need::Gesture(playback) if playback.can_be_refused());
        self.answer(Reply::Refused(why), fits, "no input can be refused now: refuse a gesture at its press, or before")
    }

    /// An answer that comes just after a stop is late through no fault of the game's.
    fn answer(&self, reply: Reply, fits: impl FnOnce(&Need) -> bool, otherwise: &str) -> Result<()> {
        let mut state = self.0.desk.lock();
        if fits(&state.need) {
            state.reply = Some(reply);
            self.0.desk.resume(state);
        } else if !state.stopping {
            return Err(bad_input(otherwise));
        }
        Ok(())
    }

    /// Reports an error that the game has logged. It fails the mission, unless the pack allows it.
    pub fn log_error(&self, error: &str) {
        let error = &error[..error.floor_char_boundary(MAX_ERRORS.1)];
        let errors = &mut self.0.desk.lock().errors;
        // However many allowed errors come, they must leave room for one that is not.
        let allowed = |error: &str| self.0.allowed.iter().find(|text| error.contains(text.as_str()));
        let has_room = match allowed(error) {
            Some(text) => errors.iter().all(|known| allowed(known) != Some(text)),
            None => errors.iter().filter(|known| allowed(known).is_none()).count() < MAX_ERRORS.0,
        };
        if has_room && !errors.iter().any(|known| known == error) {
            errors.push(error.into());
        }
    }

    /// The oldest event that has not been taken. Where too many piled up, a note says how many were cut.
    pub fn next_event(&self) -> Option<Event> {
        let mut state = self.0.desk.lock();
        match mem::take(&mut state.events_cut) {
            0 => state.events.pop_front(),
            cut => Some(Event::Note { text: format!("{cut} events were cut, because nothing took them") }),
        }
    }

    /// The run so far.
    pub fn summary(&self) -> Arc<Summary> {
        Arc::clone(&self.0.desk.lock().summary)
    }

    /// Lends the boxes of what the latest close look found, for an overlay. `read` must not call this worker.
    pub fn boxes<T>(&self, read: impl FnOnce(&[Rect]) -> T) -> T {
        read(&self.0.desk.lock().boxes)
    }

    /// Sleeps while the worker is busy, for up to `limit`. A game on a clock of its own then runs in step with it,
    /// as fast as it can and the same way each time.
    pub fn wait(&self, limit: Duration) {
        let is_busy = |state: &mut desk::State| match &state.need {
            Need::Nothing | Need::Copy => true,
            Need::Done => false,
            Need::Gesture(playback) if playback.has_begun() => false,
            _ => state.stopping,
        };
        drop(self.0.desk.rest.wait_timeout_while(self.0.desk.lock(), limit, is_busy));
    }

    /// Ends the run once the gesture under way is over. Go on polling until [`Poll::Done`].
    pub fn stop(&self) {
        self.0.desk.lock().stopping = true;
        self.0.desk.work.notify_one();
    }
}

impl Running {
    fn close(&self) {
        let mut state = self.desk.lock();
        (state.stopping, state.closing) = (true, true);
        drop(state);
        self.desk.work.notify_one();
        // A callback may end its own session, and cannot wait for itself. Any other caller waits, also the second.
        if !thread::serves(&self.desk) {
            let mut thread = locked(&self.thread);
            // The thread catches its own panics.
            let _ = thread.take().map(JoinHandle::join);
        }
    }
}

/// Ends the run and its trace, and joins the thread. That waits for the frame that is being read, if one is.
impl Drop for Worker {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// Ends every [`Worker`]'s run, and joins all of the library's threads. Later work starts them again.
pub fn shutdown() {
    let workers = mem::take(&mut *locked(&WORKERS));
    workers.iter().filter_map(Weak::upgrade).for_each(|worker| worker.close());
    #[cfg(feature = "models")]
    crate::models::shutdown();
    crate::threads::shutdown();
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
