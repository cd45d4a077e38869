//! What the functions that run the agent share: their arguments, and the run itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::prelude::*;
use tapsight::agent::PlayOptions;
use tapsight::runs::RunFolder;
use tapsight::{Device, Event, Player, Setup, connect, default_text};

use crate::errors::OrRaise;
use crate::game::Game;
use crate::interrupt::Raised;
use crate::pack::Pack;
use crate::run::{Run, Step};
use crate::sample::SampleGame;

#[derive(FromPyObject)]
pub enum DeviceArg<'py> {
    #[pyo3(annotation = "str")]
    Spec(String),
    Game(Bound<'py, Game>),
    SampleGame(Bound<'py, SampleGame>),
}

impl DeviceArg<'_> {
    /// Opens or borrows the device for a run.
    pub fn lend<T>(&self, py: Python<'_>, run: impl FnOnce(&mut dyn Device) -> PyResult<T>) -> PyResult<T> {
        match self {
            Self::Spec(spec) => run(&mut *py.detach(|| connect(spec)).or_raise()?),
            Self::Game(game) => game.get().lend(py, run),
            Self::SampleGame(game) => run(&mut game.get().device()),
        }
    }

    /// A whole run. Bad options open no device, and a device that cannot be opened leaves no folder.
    pub fn play(
        &self,
        py: Python<'_>,
        mut player: Player<'_>,
        out: Option<PathBuf>,
        save: bool,
        on_step: Option<&Py<PyAny>>,
        raised: &Raised,
    ) -> PyResult<Run> {
        player.check().or_raise()?;
        self.lend(py, |device| {
            player.setup.folder = new_folder(out.as_deref(), save)?;
            host(py, player, device, on_step, raised)
        })
    }
}

/// A Pack, what one is made from, or none.
pub fn pack_arg(pack: Option<Bound<'_, PyAny>>) -> PyResult<Arc<tapsight::pack::Pack>> {
    Ok(match pack.map(Bound::cast_into::<Pack>) {
        None => Arc::default(),
        Some(Ok(pack)) => Arc::clone(&pack.get().pack),
        Some(Err(other)) => Pack::new(&other.into_inner())?.pack,
    })
}

pub fn options(allow: Option<Vec<String>>, max_tokens: Option<u64>) -> PlayOptions {
    let usual = PlayOptions::default();
    PlayOptions { allow: allow.unwrap_or_default(), tokens: max_tokens.unwrap_or(usual.tokens), ..usual }
}

/// `setup` with the models that `text` and `characters` ask for, and the collector that the environment names.
pub fn complete(py: Python<'_>, setup: Setup, text: bool, characters: bool) -> PyResult<Setup> {
    py.detach(|| Setup { text: text.then(default_text), ..setup }.exporting().identifying(characters)).or_raise()
}

pub fn new_folder(out: Option<&Path>, save: bool) -> PyResult<Option<RunFolder>> {
    save.then(|| RunFolder::create(out)).transpose().or_raise()
}

/// Runs with the GIL released, and takes it back between looks for Ctrl-C and the callbacks.
pub fn host(
    py: Python<'_>,
    mut player: Player<'_>,
    device: &mut dyn Device,
    on_step: Option<&Py<PyAny>>,
    raised: &Raised,
) -> PyResult<Run> {
    let (mut events, folder) = (Vec::new(), player.setup.folder.as_ref().map(|folder| folder.path().to_owned()));
    let summary = py.detach(|| {
        player.run(device, |event| {
            events.extend(event.cloned());
            raised.attend(|py| match (on_step, event) {
                (Some(callback), Some(Event::Step(step))) => {
                    callback.call1(py, (Step(step.clone(), folder.clone()),)).map(drop)
                }
                _ => Ok(()),
            })
        })
    });
    Ok(Run { summary: raised.or(py, summary)?, events, folder })
}
