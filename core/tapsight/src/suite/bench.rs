//! Running cases on one device, and telling a failure from a case that could not run.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use tapsight_agent::PlayOptions;
use tapsight_pack::SuiteFile;
use tapsight_runs::{AUDIT, REPORT, RunFolder};

use super::case::Case;
use super::station::Station;
use super::{Attempt, CaseResult, Options, Suite, Verdict};
use crate::error::bad_input;
use crate::{AppState, Chooser, DeviceError, Error, Event, Fault, Player, Result, Setup, Stop, Summary};

/// The folder, inside a try's, of its set-up's run.
const SETUP: &str = "setup";
/// Pages that say more than the inspector does, where a run leaves one.
const OWN_PAGES: [&str; 1] = [AUDIT[0]];
/// A crash log can be long, and the whole of it is in the trace.
const LONGEST_REASON: usize = 2000;
const BROKEN_OFF: &str = "the suite was ended while this case ran";

/// What a suite is doing.
#[derive(Clone, Copy)]
pub enum Progress<'a> {
    /// A try begins, or goes on to its next part. It is the case's last, and is unfinished.
    Trying(&'a CaseResult),
    /// Something happened in a run.
    Event(&'a Event),
    /// Nothing has, and this is a chance to break off.
    Waiting,
    /// A case is over.
    Done(&'a CaseResult),
}

/// One device, and all that is needed to run any case of a suite on it.
pub struct Bench {
    suite: Suite,
    station: Station,
    /// What every run starts from.
    setup: Setup,
    player: Player<'static>,
    retries: Option<u32>,
    is_broken_off: bool,
}

impl Bench {
    /// Checks the options. It opens no device.
    pub fn new(suite: &Suite, options: &Options) -> Result<Self> {
        let Options { model, model_url, model_timeout, images, ask, max_tokens, crosshair, .. } = options.clone();
        if options.retries > Some(SuiteFile::MAX_RETRIES) {
            return Err(bad_input(format!("retries is at most {}", SuiteFile::MAX_RETRIES)));
        }
        let usual = PlayOptions::default();
        let play = PlayOptions { tokens: max_tokens.unwrap_or(usual.tokens), ask, crosshair, ..usual };
        let setup = Setup { options: play, pack: Arc::clone(&suite.pack), ..Setup::default() };
        let setup = setup.identifying(suite.file.characters)?;
        let setup = if options.text.or(suite.file.text).unwrap_or(true) { setup.reading_text() } else { setup };
        #[cfg(feature = "study")]
        let setup = setup.exporting();
        let chooser = Chooser::named(model, model_url, model_timeout, images.unwrap_or(true))?;
        let player = Player { setup: setup.clone(), chooser };
        player.check()?;
        let station = Station::new(suite, options)?;
        Ok(Self { suite: suite.clone(), station, setup, player, retries: options.retries, is_broken_off: false })
    }

    /// Connects to the device and installs the build, unless that is done. A case does so by itself.
    pub fn open(&mut self) -> Result<()> {
        self.station.open().map(drop)
    }

    /// Whether the last case was broken off, or a person took over the device. No other should follow it.
    pub fn is_broken_off(&self) -> bool {
        self.is_broken_off
    }

    /// Tries a case until it passes or has no retry left. Its files go under `out`, the folder of the results.
    pub fn run_case(
        &mut self,
        name: &str,
        out: &Path,
        mut progress: impl FnMut(Progress<'_>) -> ControlFlow<()>,
    ) -> Result<CaseResult> {
        let suite = self.suite.clone();
        let case = suite.case(name)?;
        let mut result = case.untried();
        self.is_broken_off = false;
        for number in 0..=case.retries(self.retries) {
            if result.verdict.is_pass() || self.is_broken_off {
                break;
            }
            let folder = format!("{}/{}", case.folder, number + 1);
            let (stop, reason) = ("unfinished".into(), BROKEN_OFF.into());
            result.attempts.push(Attempt { folder, stop, reason, ..Attempt::default() });
            let (started, progress) = (Instant::now(), &mut progress);
            Try { bench: self, case, out, result: &mut result, progress, started, is_testing: false }.run()?;
            result.sum_up();
        }
        Ok(result)
    }
}

/// The last try of `result`, under way.
struct Try<'a> {
    bench: &'a mut Bench,
    case: &'a Case,
    out: &'a Path,
    result: &'a mut CaseResult,
    progress: &'a mut dyn FnMut(Progress<'_>) -> ControlFlow<()>,
    started: Instant,
    /// The set-up is over, so what goes wrong now may be the game's fault.
    is_testing: bool,
}

impl Try<'_> {
    fn run(mut self) -> Result<()> {
        let (verdict, stop, reason) = match self.work() {
            Err(error) if error.fault() == Fault::Output => return Err(error),
            Ok(summary) if summary.passed => (Verdict::Passed, summary.stop.unwrap_or(Stop::Done), summary.reason),
            Ok(summary) if summary.stop != Some(Stop::Interrupted) => self.judge(summary),
            _ if self.bench.is_broken_off => (Verdict::Unfinished, Stop::Interrupted, BROKEN_OFF.into()),
            Ok(summary) => self.judge(summary),
            Err(error) => self.blame(error),
        };
        let (seconds, out) = (self.started.elapsed().as_millis() as f64 / 1000.0, self.out);
        let attempt = self.attempt();
        (attempt.verdict, attempt.stop, attempt.seconds) = (verdict, stop.name().into(), seconds);
        attempt.reason = reason.chars().take(LONGEST_REASON).collect();
        attempt.reports.splice(..0, OWN_PAGES.map(|page| format!("{}/{page}", attempt.folder)));
        attempt.reports.retain(|report| out.join(report).exists());
        Ok(())
    }

    fn attempt(&mut self) -> &mut Attempt {
        let attempt = self.result.attempts.last_mut().expect("a try is listed before it begins");
        attempt.device.clone_from(&self.bench.station.name);
        attempt.build.clone_from(&self.bench.station.build);
        attempt
    }

    /// The summary of the set-up if that failed, and otherwise of the case.
    fn work(&mut self) -> Result<Summary> {
        self.announce()?;
        let Bench { station, suite, is_broken_off, .. } = &mut *self.bench;
        let progress = &mut *self.progress;
        station.prepare(self.case, &suite.folder, &mut || {
            *is_broken_off = *is_broken_off || progress(Progress::Waiting).is_break();
            *is_broken_off
        })?;
        if let Some((pack, task)) = self.case.setup(&self.bench.suite.pack) {
            let mut setup = Setup { pack: Arc::new(pack), ..self.bench.setup.clone() };
            setup.options.task = task;
            let summary = self.play(setup)?;
            if !summary.passed {
                return Ok(summary);
            }
        }
        self.is_testing = true;
        self.play(self.bench.setup.clone())
    }

    fn announce(&mut self) -> Result<()> {
        self.result.sum_up();
        self.bench.is_broken_off |= (self.progress)(Progress::Trying(self.result)).is_break();
        if self.bench.is_broken_off { Err(Error::CouldNotRun(BROKEN_OFF.into())) } else { Ok(()) }
    }

    fn play(&mut self, setup: Setup) -> Result<Summary> {
        let (case, is_testing) = (self.case, self.is_testing);
        let attempt = self.attempt();
        let folder = if is_testing { attempt.folder.clone() } else { format!("{}/{SETUP}", attempt.folder) };
        attempt.reports.insert(0, format!("{folder}/{REPORT}"));
        self.announce()?;
        let Bench { station, player, is_broken_off, .. } = &mut *self.bench;
        player.setup = Setup { folder: Some(RunFolder::create(Some(&self.out.join(&folder)))?), ..setup };
        let (mut last_frame, started, progress) = (None, Instant::now(), &mut *self.progress);
        let limit = case.spec.seconds.filter(|_| is_testing);
        let is_late = || limit.is_some_and(|limit| started.elapsed().as_secs() >= limit.into());
        let watch = |event: Option<&Event>| {
            if let Some(Event::MissionEnd(end)) = event {
                last_frame = end.frame.clone().or(last_frame.take());
            }
            *is_broken_off |= progress(event.map_or(Progress::Waiting, Progress::Event)).is_break();
            if *is_broken_off || is_late() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let device = station.open()?;
        let summary = if is_testing { case.run(player, device, watch) } else { player.run(device, watch) };
        self.attempt().picture = last_frame.map(|frame| format!("{folder}/{frame}"));
        match (summary?, limit) {
            (summary, Some(limit)) if summary.stop == Some(Stop::Interrupted) && is_late() => {
                let reason = format!("the case's limit of {limit} seconds is reached");
                Ok(Summary { stop: Some(Stop::Limit), reason, ..summary })
            }
            (summary, _) => Ok(summary),
        }
    }

    fn judge(&self, summary: Summary) -> (Verdict, Stop, String) {
        match summary.stop.unwrap_or(Stop::Error) {
            stop if stop.could_not_run() => (Verdict::CouldNotRun, stop, summary.reason),
            stop if !self.is_testing => (Verdict::CouldNotRun, stop, format!("the set-up failed: {}", summary.reason)),
            stop => (Verdict::Failed, stop, summary.reason),
        }
    }

    fn blame(&mut self, error: Error) -> (Verdict, Stop, String) {
        let station = &mut self.bench.station;
        match &error {
            Error::CouldNotRun(cause) => return (Verdict::CouldNotRun, Stop::Error, cause.clone()),
            // The next case would launch the game under that person's hands.
            Error::Device(DeviceError::Interrupted(cause)) => {
                self.bench.is_broken_off = true;
                return (Verdict::Unfinished, Stop::Interrupted, cause.clone());
            }
            Error::Device(DeviceError::Unavailable(_) | DeviceError::Uncertain(_) | DeviceError::Closed(_)) => {
                // A window or a tab goes with the game that crashes in it, which is no fault of the device.
                let state = self.is_testing.then(|| station.open().ok()?.app_state().ok()).flatten();
                station.close();
                if let Some(AppState::Crashed { evidence }) = state {
                    return (Verdict::Failed, Stop::Crashed, format!("the game crashed: {evidence}"));
                }
            }
            _ => {}
        }
        (Verdict::CouldNotRun, Stop::Error, error.to_string())
    }
}
