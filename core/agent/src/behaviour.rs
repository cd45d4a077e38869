//! What a run can do in place of a mission, and the words that such a behaviour is written in.

use std::future::Future;
use std::pin::Pin;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tapsight_pack::{Mission, Pack};
use tapsight_protocol::{Choice, Chosen, Effect, Pick, Removal};
use tapsight_vision::identity::Embedder;
use tapsight_vision::text::ReadText;
use tapsight_vision::{Element, Frame, Result};

pub use crate::context::Context;
pub use crate::link::{End, Flow};
use crate::observation::{Look, Observation, Scene};
pub use crate::observe::{SETTLE_LIMIT, Seen};
pub use crate::turn::{Entry, Intent, Turn};
pub use crate::words::{quote, shorten};

/// A behaviour under way. `Ok` is a pass, with what was done in a few words.
pub type Work<'a> = Pin<Box<dyn Future<Output = Flow<String>> + Send + 'a>>;

/// A plain `async fn` over a [`Context`]. The trace shows it as one mission.
///
/// It may wait on its context alone. Whatever it makes, it keeps for its owner to take after the run.
pub trait Behaviour: Send + Sync {
    /// Its name in the trace.
    fn name(&self) -> String;

    /// Its goal in words, and the guards that it lifts.
    fn mission(&self) -> Mission;

    /// Refuses a pack that it cannot work with, before a device is opened.
    fn check(&self, _pack: &Pack) -> Result<()> {
        Ok(())
    }

    /// Whether a person has spelt out all that it does, so that it may act on a whole desktop with no pack.
    fn is_spelt_out(&self) -> bool {
        false
    }

    /// Does the work.
    fn work<'a>(&'a self, context: &'a mut Context) -> Work<'a>;
}

/// A script under way. `Ok` is whether it returned true, or for a step anything but false.
pub type Scripted<'a> = Pin<Box<dyn Future<Output = Flow<bool>> + Send + 'a>>;

/// Runs the pack's script of this name, as a step or with `false` as a condition. The embed build has none.
pub type RunScript = for<'a> fn(&'a mut Context, &'a str, bool) -> Scripted<'a>;

/// A frame, and the means to look into it.
#[derive(Clone, Copy)]
pub struct Lens<'a> {
    /// The pixels, which are only lent.
    pub frame: &'a Frame<'a>,
    /// What a look of [`Look::Counters`] or closer found on it.
    pub scene: Option<&'a Scene>,
    /// What the device or the game lists on it, at a look of [`Look::Marks`].
    pub elements: &'a [Element],
    /// What reads text, if the run has it.
    pub text: Option<&'a dyn ReadText>,
    /// What tells pictures apart, if the run has it.
    pub embedder: Option<&'a Embedder>,
}

/// Perception that a behaviour brings along. The host runs it on a frame, for [`Observation::finding`].
pub type Probe = Box<dyn FnOnce(Lens<'_>) -> serde_json::Value + Send>;

impl Context {
    /// One look at the screen as it is this moment, and what `probe` finds on that frame.
    pub async fn examine<T: Serialize + DeserializeOwned>(
        &self,
        look: Look,
        probe: impl FnOnce(Lens<'_>) -> T + Send + 'static,
    ) -> Flow<(Observation, T)> {
        self.link.mailbox().probe = Some(Box::new(|lens| serde_json::to_value(probe(lens)).unwrap_or_default()));
        let mut observation = self.link.look(look).await?;
        let finding = serde_json::from_value(observation.finding.take()).map_err(|cause| {
            End::run(tapsight_protocol::Stop::Error, format!("the frame was not examined: {cause}"))
        })?;
        Ok((observation, finding))
    }

    /// Makes a step of one input that the behaviour spells out, unless a guard objects on `seen`.
    ///
    /// An entry with a box is sent only while the screen still lists that thing there.
    pub async fn attempt(&mut self, seen: &Arc<Seen>, entry: Entry, reason: &str) -> Flow<Result<Effect, Removal>> {
        let deed = entry.candidate.deed.clone();
        let turn = self.list(seen, Some(entry));
        let twins = turn.entries.iter().filter(|entry| entry.candidate.deed == deed);
        let strictest = twins.min_by_key(|entry| entry.is_safe()).expect("the entry was just listed");
        if let Some(removal) = strictest.candidate.removed.clone().filter(|_| !strictest.is_safe()) {
            return Ok(Err(removal));
        }
        let pick = Pick::new(strictest.candidate.id, reason);
        self.act(turn, Some(Choice { by: Chosen::Policy, pick })).await.map(Ok)
    }
}
