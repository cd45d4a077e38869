//! Gestures as timed steps of a pointer, the same on every device.

use std::time::Duration;

use tapsight_vision::{Point, Rect};

use crate::{Action, DeviceError};

/// How long each stage of a gesture lasts. A game that polls 20 times a second still sees every stage.
pub const STAGE: Duration = Duration::from_millis(55);
/// Twice what Android and iOS count as a long press.
pub const LONG_PRESS: Duration = Duration::from_millis(1000);
/// A drag passes through points between its ends, because games look for motion past a threshold.
const SLIDE_STEPS: u16 = 6;
/// One step of a slide: a frame at 60 Hz.
const SLIDE_STEP: Duration = Duration::from_millis(16);
/// Android takes a finger's speed from its last 100 ms, so after this rest a list does not scroll on.
const REST: Duration = Duration::from_millis(110);

/// One step of the pointer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Step {
    /// Go there.
    Move(Point),
    /// Press.
    Down,
    /// Release.
    Up,
    /// Stay as it is.
    Wait(Duration),
}

/// The steps of an action, which are none where it does not use the pointer.
pub fn steps(action: &Action) -> Vec<Step> {
    let Some((from, to)) = action.path() else { return Vec::new() };
    let slide = (1..=SLIDE_STEPS).flat_map(|step| {
        [Step::Wait(SLIDE_STEP), Step::Move(from.toward(to, f32::from(step) / f32::from(SLIDE_STEPS)))]
    });
    let held: Vec<Step> = match action {
        Action::Hover { .. } | Action::Wheel { .. } => return vec![Step::Move(to)],
        Action::LongPress { .. } => vec![Step::Wait(LONG_PRESS)],
        Action::Drag { .. } => {
            [Step::Wait(STAGE - SLIDE_STEP)].into_iter().chain(slide).chain([Step::Wait(REST)]).collect()
        }
        Action::Swipe { .. } => [Step::Wait(STAGE - SLIDE_STEP)].into_iter().chain(slide).collect(),
        Action::Push { hold_ms, .. } => {
            let hold = Duration::from_millis((*hold_ms).into()).max(STAGE);
            vec![Step::Wait(STAGE), Step::Move(to), Step::Wait(hold)]
        }
        _ => vec![Step::Wait(STAGE)],
    };
    [Step::Move(from), Step::Down].into_iter().chain(held).chain([Step::Up]).collect()
}

/// Refuses an action that leaves a frame of this size. A system would press at the nearest edge instead.
pub fn check_inside(device: &str, action: &Action, (width, height): (usize, usize)) -> Result<(), DeviceError> {
    match action.path() {
        Some((from, to)) if ![from, to].iter().all(|&point| Rect::new(0, 0, width, height).contains(point)) => {
            Err(DeviceError::BadAction(format!("{device}: cannot {action} on {width}x{height} pixels")))
        }
        _ => Ok(()),
    }
}
