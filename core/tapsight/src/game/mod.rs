//! A tester's short calls on a device: tap this, wait for that.

#[cfg(feature = "script")]
mod functions;
mod log;
mod search;
mod target;

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

pub use self::target::{Found, Target, Wanted};
use crate::text::TextTracker;
use crate::{Action, Device, DeviceError, Error, Frame, Image, Point};

/// Long enough for a loading screen.
const TIMEOUT: Duration = Duration::from_secs(10);
/// How long a sleep goes without asking whether it is cancelled.
const NAP: Duration = Duration::from_millis(200);
/// A window that is being dragged, or a phone in the middle of turning, is given this many more looks.
const STALE_RETRIES: usize = 10;

/// Why a call on a [`Game`] failed.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The screen was not as expected.
    #[error("{0}")]
    Missed(Box<Miss>),
    /// A guard forbids the input, so nothing was sent.
    #[error("{0}")]
    Guarded(String),
    /// [`Game::cancelled`] said to stop waiting.
    #[error("the wait was cancelled")]
    Cancelled,
    /// The device, a model or an argument failed.
    #[error(transparent)]
    Error(Error),
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

/// A screen that was not as expected.
#[derive(Debug)]
pub struct Miss {
    /// What was expected, and what came nearest.
    pub message: String,
    /// The last frame, with that drawn on it.
    pub picture: Image,
    /// Where the picture was saved.
    pub path: Option<PathBuf>,
}

impl fmt::Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.path.iter().try_for_each(|path| write!(f, "\nThe screen is in {}", path.display()))
    }
}

/// A game under test. Calls that take a target wait for it to appear, and to hold still.
///
/// ```no_run
/// let mut game = tapsight::Game::new(tapsight::connect("adb")?);
/// game.device.launch("com.example.gems")?;
/// game.tap(&"Play".into())?;
/// game.wait_for(&"Level 1".into())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Game {
    /// The device, for launching, keys, text and all else that needs no target.
    pub device: Box<dyn Device>,
    /// How long to wait for a target that does not say.
    pub timeout: Duration,
    /// What reads text that the device does not list. With `None`, the default models do.
    pub text: Option<TextTracker>,
    /// Whether the picture of a miss is saved, in a new folder of `./tapsight-runs`.
    pub save_misses: bool,
    /// Asked between looks whether to give up a wait.
    pub cancelled: fn() -> bool,
    /// The last frame that was searched, to show in a miss.
    last: Option<search::Look>,
    /// The size of the last frame that the test was given or searched.
    size: Option<(usize, usize)>,
    log: Option<log::Log>,
    #[cfg(feature = "script")]
    functions: functions::Functions,
}

impl Game {
    /// A game on this device.
    pub fn new(device: Box<dyn Device>) -> Self {
        Self {
            device,
            timeout: TIMEOUT,
            text: None,
            save_misses: true,
            cancelled: || false,
            last: None,
            size: None,
            log: None,
            #[cfg(feature = "script")]
            functions: functions::Functions::default(),
        }
    }

    /// The screen as it is now.
    pub fn capture(&mut self) -> Result<Frame<'_>, Failure> {
        let frame = self.device.capture()?;
        self.size = Some((frame.width(), frame.height()));
        Ok(frame)
    }

    /// Starts an app, or opens a URL. It becomes the app under test.
    pub fn launch(&mut self, app: &str) -> Result<(), Failure> {
        self.size = None;
        Ok(self.device.launch(app)?)
    }

    /// Stops `app`, with `erase` erases its save, and launches it.
    pub fn restart(&mut self, app: &str, erase: bool) -> Result<(), Failure> {
        self.device.reset_app(app, erase)?;
        self.launch(app)
    }

    /// Makes a gesture that needs no target, such as a key or text.
    pub fn perform(&mut self, action: Action) -> Result<(), Failure> {
        let label = action.to_string();
        Ok(self.send(action, label, false)?)
    }

    /// Lets time pass on the device's clock, unless the wait is cancelled.
    pub fn sleep(&mut self, time: Duration) -> Result<(), Failure> {
        let end = self.device.now().saturating_add(time);
        while let Some(left) = end.checked_sub(self.device.now()).filter(|left| !left.is_zero()) {
            if (self.cancelled)() {
                return Err(Failure::Cancelled);
            }
            self.device.sleep(left.min(NAP));
        }
        Ok(())
    }

    /// Where the target is, or `None`. It looks once, unless the target has a timeout.
    pub fn find(&mut self, target: &Target) -> Result<Option<Found>, Failure> {
        let found = self.watch(target, false, target.timeout.unwrap_or_default(), |found| !found.is_empty())?;
        Ok(found.into_iter().next())
    }

    /// Waits for the target. Plain text that names an icon of the pack finds that icon.
    pub fn wait_for(&mut self, target: &Target) -> Result<Found, Failure> {
        let timeout = target.timeout.unwrap_or(self.timeout);
        #[cfg(feature = "script")]
        if let Some(name) = self.icon_named(target) {
            let found = self.wait_for_element(name, Some(timeout))?;
            return Ok(Found { rect: found.rect, text: found.text, score: found.score });
        }
        let found = self.watch(target, false, timeout, |found| !found.is_empty())?.into_iter().next();
        let outcome = found.ok_or_else(|| self.absent(target, timeout));
        self.checked(format!("{target} appears"), outcome)
    }

    /// Waits until the target is not on the screen.
    pub fn wait_until_gone(&mut self, target: &Target) -> Result<(), Failure> {
        let timeout = target.timeout.unwrap_or(self.timeout);
        let outcome = match &self.watch(target, false, timeout, <[Found]>::is_empty)?[..] {
            [] => Ok(()),
            found => Err(self.miss(format!("{target} is still on the screen after {timeout:.1?}"), found)),
        };
        self.checked(format!("{target} is gone"), outcome)
    }

    /// Taps the target's middle.
    pub fn tap(&mut self, target: &Target) -> Result<(), Failure> {
        self.act([target], |[at]| Action::Tap { at })
    }

    /// Presses the target's middle for a second.
    pub fn long_press(&mut self, target: &Target) -> Result<(), Failure> {
        self.act([target], |[at]| Action::LongPress { at })
    }

    /// Flicks from one target to another, so that a list scrolls on.
    pub fn swipe(&mut self, from: &Target, to: &Target) -> Result<(), Failure> {
        self.act([from, to], |[from, to]| Action::Swipe { from, to })
    }

    /// Drags one target onto another, and comes to rest there.
    pub fn drag(&mut self, from: &Target, to: &Target) -> Result<(), Failure> {
        self.act([from, to], |[from, to]| Action::Drag { from, to })
    }

    fn act<const N: usize>(&mut self, targets: [&Target; N], action: fn([Point; N]) -> Action) -> Result<(), Failure> {
        let mut retries = 0..STALE_RETRIES;
        loop {
            let mut points = [Point::default(); N];
            for (point, target) in points.iter_mut().zip(targets) {
                *point =
                    self.aim(target).or_else(|miss| self.checked(format!("{target} can be pressed"), Err(miss)))?;
            }
            // A bare point was worked out for the old screen, so only the caller can say where it is now.
            let seen = targets.iter().all(|target| !matches!(target.wanted, Wanted::Point(_)));
            let (action, names) = (action(points), targets.map(Target::to_string).join(" to "));
            let label = if seen { format!("{action}: {names}") } else { action.to_string() };
            match self.send(action, label, seen) {
                Err(Error::Device(DeviceError::Stale(_))) if seen && retries.next().is_some() => {}
                performed => return Ok(performed?),
            }
        }
    }

    /// Where to press the target, once two frames in a row agree on that.
    fn aim(&mut self, target: &Target) -> Result<Point, Failure> {
        if let Wanted::Point(point) = target.wanted {
            return Ok(point);
        }
        let timeout = target.timeout.unwrap_or(self.timeout);
        let (mut before, mut still): (Option<Found>, _) = (None, timeout.is_zero());
        let mut found = self.watch(target, true, timeout, |found| {
            still |= matches!((&before, found), (Some(before), [now]) if before.is_near(now));
            before = found.first().cloned();
            still
        })?;
        // Only the last look asks a slow list, so what it alone has needs one more to agree with.
        if !still && found.len() == 1 && !self.device.has_quick_elements() {
            self.sleep(search::PAUSE)?;
            let again = self.watch(target, true, Duration::ZERO, <[Found]>::is_empty)?;
            still = again.len() == 1 && found[0].is_near(&again[0]);
            found = again;
        }
        let message = match &found[..] {
            [] => return Err(self.absent(target, timeout)),
            [found] if still => return Ok(found.rect.center()),
            [_] => format!("{target} did not hold still in {timeout:.1?}"),
            _ => format!("{target} is on the screen {} times: choose one with an index or a region", found.len()),
        };
        Err(self.miss(message, &found))
    }
}
