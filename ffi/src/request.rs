//! What a session wants of its game.

use std::ffi::c_char;

use tapsight::agent::Look;
use tapsight::{Action, Input, Poll, Stroke};

use crate::boundary::Versioned;
use crate::frame::ts_point;

/// Nothing: the session's thread is at work.
pub const TS_REQUEST_BUSY: u32 = 0;
/// Nothing, before the time `until`.
pub const TS_REQUEST_WAIT: u32 = 1;
/// Capture a frame for `ts_session_submit`. It is asked again until one is taken.
pub const TS_REQUEST_FRAME: u32 = 2;
/// Move the pointer to `at`. Like each input, it is asked once.
pub const TS_REQUEST_MOVE: u32 = 3;
/// Press at `at`.
pub const TS_REQUEST_PRESS: u32 = 4;
/// Release at `at`. A game that takes gestures whole needs no other pointer input: see `gesture` and `from`.
pub const TS_REQUEST_RELEASE: u32 = 5;
/// Press the key or chord `text`, such as "enter" or "ctrl+s".
pub const TS_REQUEST_KEY_DOWN: u32 = 6;
/// Release it.
pub const TS_REQUEST_KEY_UP: u32 = 7;
/// Type `text`.
pub const TS_REQUEST_TYPE: u32 = 8;
/// Call `ts_session_choose`. It is asked again until then.
pub const TS_REQUEST_CHOOSE: u32 = 9;
/// The run is over: see `passed` and `text`.
pub const TS_REQUEST_DONE: u32 = 10;

/// The request is no input.
pub const TS_GESTURE_NONE: u32 = 0;
/// A press and a release in one place.
pub const TS_GESTURE_TAP: u32 = 1;
/// The same, a second apart.
pub const TS_GESTURE_LONG_PRESS: u32 = 2;
/// A press, a slide that comes to rest, and a release.
pub const TS_GESTURE_DRAG: u32 = 3;
/// A slide that is released at speed.
pub const TS_GESTURE_SWIPE: u32 = 4;
/// A move with nothing pressed, which takes the pointer out of the way. A touch screen leaves it out.
pub const TS_GESTURE_HOVER: u32 = 5;
/// A key or a chord.
pub const TS_GESTURE_KEY: u32 = 6;
/// Typing.
pub const TS_GESTURE_TEXT: u32 = 7;
/// Going back, which comes as the key "escape".
pub const TS_GESTURE_BACK: u32 = 8;

/// A supplied board would be used.
pub const TS_WANTS_BOARD: u32 = 1;
/// Supplied values would be used.
pub const TS_WANTS_VALUES: u32 = 2;
/// Supplied elements would be used.
pub const TS_WANTS_ELEMENTS: u32 = 4;

/// What a session wants of its game. A field that its kind does not name is zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_request {
    /// `sizeof(ts_request)`.
    pub struct_size: u32,
    /// One of `TS_REQUEST_*`.
    pub kind: u32,
    /// For a wait: the time at which it ends.
    pub until: f64,
    /// For a frame: `TS_WANTS_*` bits. A game need not gather what is not wanted.
    pub wants: u32,
    /// For an input: the `TS_GESTURE_*` that it is a part of.
    pub gesture: u32,
    /// For an input: where the pointer is.
    pub at: ts_point,
    /// For an input: where its gesture began.
    pub from: ts_point,
    /// For an input: the width of the frame that it was decided on.
    pub width: u32,
    /// For an input: that frame's height.
    pub height: u32,
    /// For a choice: the id that the built-in policy would pick, or 0.
    pub suggested: u32,
    /// At the end: 1 where the run passed.
    pub passed: u32,
    /// The key, the text to type, the summary in a line, or "". The session owns it until its next poll.
    pub text: *const c_char,
}

// SAFETY: `repr(C)`, its size comes first, and all of its fields may be zero.
unsafe impl Versioned for ts_request {}

impl ts_request {
    /// The request, and the text that it is to point to.
    pub(crate) fn new(poll: &Poll) -> (Self, String) {
        // SAFETY: all of its fields may be zero.
        let none = Self { gesture: TS_GESTURE_NONE, text: c"".as_ptr(), ..unsafe { std::mem::zeroed() } };
        let request = match poll {
            Poll::Busy => Self { kind: TS_REQUEST_BUSY, ..none },
            // Rounded up, so that a game that sets its clock to this has waited long enough.
            Poll::Wait(time) => Self { kind: TS_REQUEST_WAIT, until: time.as_secs_f64().next_up(), ..none },
            Poll::Frame(look) => {
                let parts = [
                    (Look::Board, TS_WANTS_BOARD),
                    (Look::Counters, TS_WANTS_VALUES),
                    (Look::Marks, TS_WANTS_ELEMENTS),
                ];
                let wants = parts.iter().filter(|(least, _)| look >= least).map(|(_, bit)| bit).sum();
                Self { kind: TS_REQUEST_FRAME, wants, ..none }
            }
            Poll::Input(input) => return (none.with_input(input), input.text().into()),
            Poll::Choose(offer) => Self { kind: TS_REQUEST_CHOOSE, suggested: offer.suggested.unwrap_or(0), ..none },
            Poll::Done(summary) => {
                return (Self { kind: TS_REQUEST_DONE, passed: summary.passed.into(), ..none }, summary.to_string());
            }
        };
        (request, String::new())
    }

    fn with_input(self, input: &Input) -> Self {
        let kind = match input.stroke {
            Stroke::Move => TS_REQUEST_MOVE,
            Stroke::Press => TS_REQUEST_PRESS,
            Stroke::Release => TS_REQUEST_RELEASE,
            Stroke::KeyDown => TS_REQUEST_KEY_DOWN,
            Stroke::KeyUp => TS_REQUEST_KEY_UP,
            Stroke::Type => TS_REQUEST_TYPE,
        };
        let gesture = match input.action {
            Action::Tap { .. } => TS_GESTURE_TAP,
            Action::LongPress { .. } => TS_GESTURE_LONG_PRESS,
            Action::Drag { .. } | Action::Push { .. } => TS_GESTURE_DRAG,
            Action::Swipe { .. } => TS_GESTURE_SWIPE,
            Action::Hover { .. } | Action::Wheel { .. } => TS_GESTURE_HOVER,
            Action::Key { .. } => TS_GESTURE_KEY,
            Action::Text { .. } => TS_GESTURE_TEXT,
            Action::Back => TS_GESTURE_BACK,
        };
        let from = input.action.path().map_or(input.at, |(from, _)| from).into();
        Self {
            kind,
            gesture,
            at: input.at.into(),
            from,
            width: input.size.0 as u32,
            height: input.size.1 as u32,
            ..self
        }
    }
}
