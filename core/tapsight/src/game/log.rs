//! A tester's calls as a run, so that a failed test has the same report as any other.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tapsight_protocol::person::HIDDEN;
use tapsight_runs::{Logbook, REPORT, RunFolder};

use super::{Failure, Game};
use crate::screen::changed_regions;
use crate::{Action, Choice, Chosen, DeviceError, Effect, Event, Image, Pick, Proof, Result, Step, Stop, View};

pub(super) struct Log {
    book: Logbook,
    report: PathBuf,
    began: Duration,
    /// The last step with its frame. Its effect is known from the next frame that is kept.
    open: Option<(Step, Image)>,
}

impl Log {
    /// Stores a frame, which ends the open step, and gives its name.
    fn keep(&mut self, image: &Image, now: Duration) -> Result<String> {
        let name = self.book.frame(image)?;
        if let Some((mut step, before)) = self.open.take() {
            if before.frame().bounds() == image.frame().bounds() {
                step.changed = changed_regions(&before.frame(), &image.frame());
            }
            step.effect = if name == step.before.frame { Effect::Nothing } else { Effect::Changed };
            (step.after, step.seconds) = (name.clone(), now.as_secs_f64() - step.at);
            self.book.event(&Event::Step(Box::new(step)))?;
        }
        Ok(name)
    }

    fn step(&mut self, image: Image, now: Duration, label: String, mut action: Action) -> Result<()> {
        let frame = self.keep(&image, now)?;
        if let Action::Text { text } = &mut action {
            *text = HIDDEN.repeat(text.chars().count());
        }
        let before = View { frame, size: (image.width(), image.height()), ..View::default() };
        let choice = Choice { by: Chosen::Host, pick: Pick::new(1, "the test says so") };
        self.open = Some((self.book.next_step(now.as_secs_f64(), before, label, action, choice), image));
        Ok(())
    }
}

impl Game {
    /// From now on, writes each input and each check with its frame, as a run called `name`. It goes to `folder`, or
    /// to a new one in `./tapsight-runs`.
    pub fn begin_report(&mut self, name: &str, folder: Option<&Path>) -> Result<()> {
        let folder = RunFolder::create(folder)?;
        let report = folder.path().join(REPORT);
        let book = Logbook::begin(folder, name, "Do what the test says.")?;
        self.log = Some(Log { book, report, began: self.device.now(), open: None });
        Ok(())
    }

    /// Ends that run with the screen as it is now, and gives its report. `failure` says why the test failed.
    pub fn end_report(&mut self, failure: Option<&str>) -> Result<Option<PathBuf>> {
        let Some(mut log) = self.log.take() else { return Ok(None) };
        // The device may be what failed, and the report is wanted most then.
        let (image, now) = (self.device.capture().map(|frame| frame.to_image()).ok(), self.device.now());
        let image = image.or_else(|| Some(log.open.as_ref()?.1.clone()));
        let frame = image.map(|image| log.keep(&image, now)).transpose()?;
        let (stop, reason) = failure.map_or((Stop::Done, "the test passed"), |why| (Stop::Failed, why));
        log.book.end(stop, reason.into(), (now - log.began).as_secs_f64(), frame)?;
        Ok(Some(log.report))
    }

    /// Makes a gesture. `label` says what it is aimed at, and `is_seen` that the last look found that.
    pub(super) fn send(&mut self, action: Action, label: String, is_seen: bool) -> Result<()> {
        let Some(log) = &mut self.log else { return Ok(self.device.perform(&action)?) };
        let image = match self.last.as_ref().filter(|_| is_seen) {
            Some(look) => look.image.clone(),
            None => self.device.capture()?.to_image(),
        };
        // That capture would hide from the device that the screen has turned since the test worked out its point.
        let size = (image.width(), image.height());
        if self.size.replace(size).is_some_and(|known| known != size) && action.path().is_some() {
            return Err(
                DeviceError::Stale("the screen has turned or changed size since the last capture".into()).into()
            );
        }
        let now = self.device.now();
        self.device.perform(&action)?;
        log.step(image, now, label, action)
    }

    /// Notes in the report that `condition` was seen to hold, or was missed.
    pub(super) fn checked<T>(&mut self, condition: String, outcome: Result<T, Failure>) -> Result<T, Failure> {
        let image = match &outcome {
            Ok(_) => self.last.as_ref().map(|look| &look.image),
            Err(Failure::Missed(miss)) => Some(&miss.picture),
            Err(_) => None,
        };
        if let Some((log, image)) = self.log.as_mut().zip(image) {
            let frame = log.keep(image, self.device.now())?;
            log.book.event(&Event::Goal(Proof { condition, met: outcome.is_ok(), frame, step: log.book.steps() }))?;
        }
        outcome
    }
}
