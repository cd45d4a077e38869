//! Recording a person: frames and inputs go in, and a thread of its own writes the run.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

use tapsight_protocol::person::Stroke;
use tapsight_protocol::{Input, Summary};
use tapsight_runs::RunFolder;

use super::scribe::{Message, Scribe};
use crate::error::bad_input;
use crate::{Device, DeviceError, Error, Frame, Point, Result};

/// The time between frames. No one presses a button sooner than this after it appears.
const FRAME_GAP: Duration = Duration::from_millis(50);
/// Frames that may wait for the thread. More are dropped, so that a slow disk costs no memory.
const BACKLOG: usize = 4;
/// A window that closes this soon after an input was closed by it. Later, a person has reached for its frame.
const QUITS_WITHIN: Duration = Duration::from_secs(1);
/// The note by which a script knows that.
pub(super) const QUIT: &str = "the last input closed the game";

/// A person's input with the frame before each action, written as a run. No call but the last blocks.
///
/// Times are on any one clock that never goes back. Typed text is stored as asterisks, and covered in the frames.
pub struct Recording(Mutex<State>);

struct State {
    writer: Option<(Sender<Message>, JoinHandle<Result<Summary>>)>,
    /// Each frame that waits holds a clone.
    backlog: Arc<()>,
    /// The time and the size of the latest frame.
    latest: Option<(Duration, (usize, usize))>,
    press: Option<Stroke>,
}

impl State {
    fn send(&mut self, message: Message) -> Result<()> {
        let (sender, _) = self.writer.as_ref().ok_or_else(|| bad_input("the recording is finished"))?;
        // The thread ends early only where it cannot write.
        sender.send(message).or_else(|_| self.finish().map(drop))
    }

    fn finish(&mut self) -> Result<Summary> {
        let (sender, thread) = self.writer.take().ok_or_else(|| bad_input("the recording is finished"))?;
        drop(sender);
        thread.join().map_err(|_| Error::CouldNotRun("internal error: the recording's thread panicked".into()))?
    }

    fn size(&self) -> Result<(usize, usize)> {
        self.latest.map(|(_, size)| size).ok_or_else(|| bad_input("a recording needs a frame before its first input"))
    }
}

impl Recording {
    /// Begins the run's files. With `keep_text`, what is typed is stored as it is.
    pub fn start(folder: RunFolder, keep_text: bool) -> Result<Self> {
        let (scribe, (sender, messages)) = (Scribe::new(folder, keep_text)?, mpsc::channel());
        let thread = Builder::new().name("tapsight-recording".into()).spawn(move || scribe.run(messages));
        let thread = thread.map_err(|cause| Error::CouldNotRun(format!("no thread could be started: {cause}")))?;
        Ok(Self(Mutex::new(State {
            writer: Some((sender, thread)),
            backlog: Arc::default(),
            latest: None,
            press: None,
        })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a frame is due at `now`. That is twenty times a second.
    pub fn wants_frame(&self, now: Duration) -> bool {
        let state = self.state();
        state.latest.is_none_or(|(at, _)| now >= at + FRAME_GAP) && Arc::strong_count(&state.backlog) <= BACKLOG
    }

    /// Takes one copy of a frame that was captured at `at`.
    pub fn frame(&self, frame: &Frame<'_>, at: Duration) -> Result<()> {
        let image = frame.to_image();
        let mut state = self.state();
        state.latest = Some((at, (image.width(), image.height())));
        let ticket = Arc::clone(&state.backlog);
        state.send(Message::Frame(at, image, ticket))
    }

    /// Tells where the pointer is, and whether it is down. A press and its release become a tap, a long press, a drag
    /// or a swipe.
    pub fn pointer(&self, point: Point, is_down: bool, at: Duration) -> Result<()> {
        let mut state = self.state();
        let size = state.size()?;
        let inside = |at: f32, side: usize| if at.is_nan() { 0.0 } else { at.clamp(0.0, side as f32 - 0.5) };
        let point = Point::new(inside(point.x, size.0), inside(point.y, size.1));
        match (state.press.take(), is_down) {
            (None, false) => {}
            (None, true) => state.press = Some(Stroke::down(at, point)),
            (Some(mut press), _) => {
                press.moved(at, point);
                if !is_down {
                    return state.send(Message::Input(press.up(at, size)));
                }
                state.press = Some(press);
            }
        }
        Ok(())
    }

    /// Adds a whole gesture, a key or typed text.
    pub fn input(&self, input: Input) -> Result<()> {
        let mut state = self.state();
        state.size()?;
        state.send(Message::Input(input))
    }

    /// Ends the run's files, and joins the thread.
    pub fn finish(&self) -> Result<Summary> {
        self.state().finish()
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        // Whoever cares for the outcome has asked for it.
        let _ = self.finish();
    }
}

/// Records a person on a device, until `progress` breaks off or the game's window is closed.
///
/// `progress` is called about twenty times a second from when input is listened for, with each press that was made.
/// It is told of no key.
pub fn record(
    device: &mut dyn Device,
    folder: impl FnOnce() -> Result<RunFolder>,
    keep_text: bool,
    mut progress: impl FnMut(&[Input]) -> ControlFlow<()>,
) -> Result<Summary> {
    let first = device.capture()?.to_image();
    let began = device.now();
    device.person_input()?;
    let recording = Recording::start(folder()?, keep_text)?;
    recording.frame(&first.frame(), began)?;
    let (mut presses, mut is_last, mut latest) = (Vec::new(), false, None);
    while !is_last {
        is_last = progress(&presses).is_break();
        let due = device.now() + FRAME_GAP;
        let inputs = device.person_input()?;
        presses = inputs.iter().filter(|input| input.action.path().is_some()).cloned().collect();
        latest = inputs.last().map(|input| input.at).or(latest);
        inputs.into_iter().try_for_each(|input| recording.input(input))?;
        let now = device.now();
        // Its time is taken afterwards, so that a frame from before a press cannot show that press.
        match device.capture().map(|frame| frame.to_image()) {
            Ok(image) if recording.wants_frame(Duration::MAX) => recording.frame(&image.frame(), device.now())?,
            // Another window is in front for a while, and is none of our business.
            Ok(_) | Err(DeviceError::Interrupted(_) | DeviceError::Stale(_)) => {}
            Err(error) => {
                let inputs = device.person_input().unwrap_or_default();
                let is_soon = inputs.last().map(|input| input.at).or(latest).is_some_and(|at| now < at + QUITS_WITHIN);
                inputs.into_iter().try_for_each(|input| recording.input(input))?;
                if is_soon && matches!(error, DeviceError::Closed(_)) {
                    recording.state().send(Message::Note(QUIT.into()))?;
                }
                recording.state().send(Message::Note(format!("the recording ends here: {error}")))?;
                break;
            }
        }
        device.sleep(due.saturating_sub(device.now()));
    }
    recording.finish()
}
