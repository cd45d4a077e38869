//! The live device: the tester plays it through the page, or lends it to the agent to try a mission.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde::Serialize;
use tapsight_devices::{Adb, Desktop, Listed};
use tapsight_runs::RunFolder;
use tempfile::TempDir;

use crate::error::bad_input;
use crate::{Action, Device, DeviceError, Error, Player, Result, Setup, connect};

const SAMPLE: &str = "sample";
/// The most that a virtual clock is moved on for one look, so that a game waits while its tester is busy.
const MAX_CATCH_UP: Duration = Duration::from_secs(1);

type Lent = JoinHandle<(Box<dyn Device>, Result<()>)>;

pub struct Live {
    device: Option<Box<dyn Device>>,
    /// What starts the game again.
    app: Option<String>,
    /// The real time and the device's, when it was last used.
    used: Option<(Instant, Duration)>,
    trial: Option<(Lent, Arc<AtomicBool>)>,
    /// Why the last trial could not run.
    failure: Option<String>,
    /// The trials' runs, which go when the editor ends.
    scratch: Vec<TempDir>,
}

#[derive(Serialize)]
pub struct Status<'a> {
    connected: bool,
    can_restart: bool,
    trying: bool,
    failure: Option<&'a str>,
}

impl Live {
    pub fn new(device: Option<Box<dyn Device>>, app: Option<String>) -> Self {
        Self { device, app, used: None, trial: None, failure: None, scratch: Vec::new() }
    }

    pub fn status(&mut self) -> Status<'_> {
        if self.trial.as_ref().is_some_and(|(thread, _)| thread.is_finished()) {
            self.end_trial();
        }
        let (trying, failure) = (self.trial.is_some(), self.failure.as_deref());
        Status { connected: trying || self.device.is_some(), can_restart: self.app.is_some(), trying, failure }
    }

    /// The phones and windows that are here now. One that cannot be listed is as good as absent.
    pub fn choices() -> Vec<Listed> {
        let sample = Listed { spec: SAMPLE.into(), description: "the built-in sample game".into(), problem: None };
        let found = [Adb::list(), Desktop::list()].into_iter().flatten().flatten();
        found.chain(cfg!(feature = "sample").then_some(sample)).collect()
    }

    /// The page may choose only from the list, and so cannot point tapsight at any address.
    pub fn connect(&mut self, spec: &str) -> Result<()> {
        if Self::choices().iter().all(|listed| listed.spec != spec) {
            return Err(bad_input("that device is not there any more"));
        }
        self.end_trial();
        (self.device, self.app, self.used) = (Some(connect(spec)?), (spec == SAMPLE).then(String::new), None);
        Ok(())
    }

    /// The device, whose clock has kept up with the real one.
    pub fn device(&mut self) -> Result<&mut Box<dyn Device>> {
        let cause =
            if self.status().trying { "a mission is being tried: stop it first" } else { "no game is connected" };
        let device = self.device.as_mut().ok_or_else(|| bad_input(cause))?;
        if let Some((then, own)) = self.used {
            let behind = then.elapsed().saturating_sub(device.now().saturating_sub(own));
            device.sleep(behind.min(MAX_CATCH_UP));
        }
        self.used = Some((Instant::now(), device.now()));
        Ok(device)
    }

    /// Makes the tester's own input, which no guard judges.
    pub fn act(&mut self, action: &Action) -> Result<()> {
        let device = self.device()?;
        match device.perform(action) {
            Err(DeviceError::Interrupted(_)) if bring_forward(&mut **device)? => Ok(device.perform(action)?),
            done => Ok(done?),
        }
    }

    pub fn restart(&mut self) -> Result<()> {
        let app =
            self.app.clone().ok_or_else(|| bad_input("only a game that --launch started can be started again"))?;
        let device = self.device()?;
        device.reset_app(&app, false)?;
        Ok(device.launch(&app)?)
    }

    /// Starts the agent on a thread of its own, and gives the folder of its run.
    pub fn start_trial(&mut self, setup: Setup) -> Result<PathBuf> {
        bring_forward(&mut **self.device()?)?;
        let scratch = tempfile::tempdir().map_err(|cause| Error::write(std::env::temp_dir(), cause))?;
        let (folder, stop) = (RunFolder::create(Some(scratch.path()))?, Arc::new(AtomicBool::new(false)));
        let mut player = Player { setup: Setup { folder: Some(folder.clone()), ..setup }, ..Player::default() };
        player.check()?;
        let (mut device, stopped) = (self.device.take().expect("it was there above"), Arc::clone(&stop));
        let thread = thread::spawn(move || {
            let progress = |_: Option<&_>| match stopped.load(Ordering::Relaxed) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            };
            let outcome = player.run(&mut *device, progress).map(drop);
            (device, outcome)
        });
        (self.trial, self.failure) = (Some((thread, stop)), None);
        self.scratch.push(scratch);
        Ok(folder.path().into())
    }

    /// Breaks a trial off, between two gestures, and takes the device back.
    pub fn end_trial(&mut self) {
        let Some((thread, stop)) = self.trial.take() else { return };
        stop.store(true, Ordering::Relaxed);
        (self.device, self.failure) = match thread.join() {
            Ok((device, outcome)) => (Some(device), outcome.err().map(|error| error.to_string())),
            Err(_) => (None, Some("tapsight itself failed".into())),
        };
    }
}

/// A desktop gives no input to a game while another window is in front. Here that is the tester's browser, which has
/// just asked for the input. True where the game was behind.
fn bring_forward(device: &mut dyn Device) -> Result<bool, DeviceError> {
    let is_behind = matches!(device.app_state(), Err(DeviceError::Interrupted(_)));
    if is_behind { device.bring_back().map(|()| true) } else { Ok(false) }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.end_trial();
    }
}
