//! Waiting for a step's screen with no closer a look than a fingerprint and a few patches.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tapsight_protocol::{Action, Stop};
use tapsight_vision::{FindOptions, Fingerprint, Frame, Image, PixelFormat, Point, Template};

use super::cue::{Cue, Likeness, Sighting, Spot};
use super::{Ready, Run};
use crate::behaviour::Lens;
use crate::link::{End, Flow};
use crate::observation::{Look, Motion, Observation};
use crate::observe::Seen;

/// The time between glances.
pub const GLANCE: Duration = Duration::from_millis(100);
/// How long a screen that never rests, or a target that bobs, is given to stand still.
pub const RESTLESS: Duration = Duration::from_millis(1200);
/// The time between two readings of a screen's text.
pub const READ_AGAIN: Duration = Duration::from_millis(400);
/// A target that moves less than this many pixels between two glances stands still.
const STILL: f32 = 2.0;
/// Fingerprints this near differ by a glint or a bobbing pin.
const GLINT: f32 = 0.03;
/// A fingerprint can miss a small pop-up, so every cue is looked for twice a second whatever it says.
const MAX_REUSED: usize = 4;
/// How far a pulsing button grows and shrinks.
const PULSE: f32 = 1.1;
/// How long a button is given to light up, or to go out.
const HOVER: Duration = Duration::from_millis(900);
/// Where the pointer is put out of the way, as parts of the screen. The corners stop a run on a desktop.
const ASIDE: (f32, f32) = (0.01, 0.5);

/// The cues that are looked for together. Pop-ups come last.
pub struct Watch {
    cues: Arc<[Cue]>,
    popups: usize,
    memory: Arc<Mutex<Memory>>,
}

/// What perception keeps between looks. Decisions never read it.
#[derive(Default)]
struct Memory {
    last: Option<(Fingerprint, Vec<Sighting>)>,
    /// How many glances in a row have taken those over.
    reused: usize,
    /// The frame of the latest close look.
    close: Option<Image>,
}

/// One look, and what it shows of each cue.
pub struct Glance {
    pub observation: Observation,
    pub sightings: Vec<Sighting>,
    /// The known pop-up that is in front.
    pub popup: Option<usize>,
}

/// How a wait ends.
pub enum Arrival {
    Ready(Ready),
    PopUp(usize),
    /// The pop-up that was to be dismissed is no longer there.
    Gone,
    Late,
}

impl Watch {
    pub fn new(own: impl IntoIterator<Item = Cue>, popups: &[Cue]) -> Self {
        let cues = own.into_iter().chain(popups.iter().cloned()).collect();
        Self { cues, popups: popups.len(), memory: Arc::default() }
    }

    /// Its first cue.
    pub fn cue(&self) -> &Cue {
        &self.cues[0]
    }
}

fn locked(memory: &Mutex<Memory>) -> MutexGuard<'_, Memory> {
    memory.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Memory {
    /// Most glances at a screen differ by a glint. Only the first cue's target is then looked for again.
    fn sight(&mut self, cues: &[Cue], frame: &Frame<'_>, is_close: bool) -> Vec<Sighting> {
        let print = Fingerprint::new(frame);
        match &self.last {
            Some((last, sightings)) if *last == print => return sightings.clone(),
            Some((last, sightings)) if !is_close && self.reused < MAX_REUSED && last.distance(&print) < GLINT => {
                self.reused += 1;
                let mut sightings = sightings.clone();
                if let Some(cue) = cues.first().filter(|cue| cue.patch.is_some()) {
                    sightings[0] = cue.sight(frame, &print);
                }
                return sightings;
            }
            _ => self.reused = 0,
        }
        let sightings = cues.iter().map(|cue| cue.sight(frame, &print)).collect();
        self.last.insert((print, sightings)).1.clone()
    }

    /// Whether `frame` still shows the screen of the close look, with no new pop-up, and what was at `spot`.
    fn is_unchanged(&mut self, watch: &[Cue], popups: usize, frame: &Frame<'_>, spot: Option<Spot>) -> Option<bool> {
        let then = self.close.take().filter(|then| then.frame().bounds() == frame.bounds())?;
        let (print, before) = self.last.clone()?;
        let after = self.sight(watch, frame, true);
        let now = &self.last.as_ref()?.0;
        if print == *now {
            return Some(true);
        }
        let is_new =
            |(old, new): (&Sighting, &Sighting)| new.likeness == Likeness::Same && old.likeness != new.likeness;
        let is_known = watch[0].screen.is_some() && after[0].likeness == Likeness::Same;
        if before.iter().zip(&after).rev().take(popups).any(is_new) || !(is_known || print.same_screen(now)) {
            return Some(false);
        }
        let Some(rect) = spot.and_then(|spot| spot.rect) else { return Some(true) };
        // A capture's fourth byte is no mask.
        let patch = then.frame().crop(rect).ok()?.convert(PixelFormat::Rgb);
        let region = Some(rect.grown(rect.width / 2, rect.height / 2));
        let options = FindOptions { region, ..FindOptions::at_scale(1.0 / PULSE..=PULSE) };
        let hit = Template::new(&patch.frame()).ok()?.find(frame, &options).ok()??;
        Some(hit.rect.center().distance(rect.center()) < rect.width.min(rect.height) as f32 / 2.0)
    }
}

impl Run<'_> {
    pub async fn glance(&mut self, watch: &Watch, look: Look) -> Flow<Glance> {
        let (cues, memory) = (Arc::clone(&watch.cues), Arc::clone(&watch.memory));
        let probe = move |lens: Lens<'_>| {
            let mut memory = locked(&memory);
            memory.close = (look == Look::Marks).then(|| lens.frame.to_image());
            memory.sight(&cues, lens.frame, look == Look::Marks)
        };
        let (observation, mut sightings): (_, Vec<Sighting>) = self.context.examine(look, probe).await?;
        let popups = sightings.split_off(sightings.len() - watch.popups);
        let is_same = |sighting: &&Sighting| sighting.likeness == Likeness::Same;
        // A script may also go through a screen that elsewhere is a pop-up.
        let own = sightings.iter().filter(is_same).map(|own| own.distance).fold(f32::INFINITY, f32::min);
        let has_screen = watch.cues.first().is_some_and(|cue| cue.screen.is_some());
        let in_front = popups.iter().enumerate().filter(|(_, it)| is_same(it) && (it.distance < own || !has_screen));
        let popup = in_front.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance)).map(|(index, _)| index);
        Ok(Glance { observation, sightings, popup })
    }

    /// A look with marks, whose frame is stored. It also ends the trace's last step.
    pub async fn close_look(&mut self, watch: &Watch) -> Flow<(Arc<Seen>, Glance)> {
        let mut glance = self.glance(watch, Look::Marks).await?;
        let seen = self.context.adopt(std::mem::take(&mut glance.observation));
        self.conclude(&seen)?;
        Ok((seen, glance))
    }

    /// Whether a fresh frame still shows what the last close look did. Marks and models take their time.
    pub async fn is_still_there(&mut self, watch: &Watch, spot: Option<Spot>) -> Flow<bool> {
        let (cues, popups, memory) = (Arc::clone(&watch.cues), watch.popups, Arc::clone(&watch.memory));
        let probe = move |lens: Lens<'_>| locked(&memory).is_unchanged(&cues, popups, lens.frame, spot) == Some(true);
        Ok(self.context.examine(Look::Glance, probe).await?.1)
    }

    /// Whether the screen has answered the last input and come to rest, or has had its time for that.
    pub fn is_at_rest(&self, observation: &Observation) -> bool {
        matches!(observation.motion, Motion::Calm | Motion::Frozen) || self.now() >= self.acted + RESTLESS
    }

    /// Waits for the first cue of `watch`, until `deadline`. Its second is the screen of the last input, or that of
    /// the pop-up itself.
    pub async fn await_cue(&mut self, watch: &Watch, deadline: Duration, is_popup: bool) -> Flow<Arrival> {
        let cue = watch.cue();
        // The recording has two pictures, so the last input changed something there.
        let screens = cue.screen.as_ref().zip(watch.cues.get(1).and_then(|before| before.screen.as_ref()));
        let must_change = screens.is_some_and(|(own, before)| !Arc::ptr_eq(own, before));
        let (mut first, mut last, mut read_at, mut hover_at) = (None, None::<Sighting>, Duration::ZERO, Duration::ZERO);
        let mut is_on_it = false;
        loop {
            let Glance { observation, sightings, popup } = self.glance(watch, Look::Glance).await?;
            let (own, now) = (sightings[0], self.now());
            if let Some(popup) = popup {
                return Ok(Arrival::PopUp(popup));
            } else if is_popup && sightings.iter().all(|it| it.likeness != Likeness::Same) {
                return Ok(Arrival::Gone);
            }
            // The screen of the last input may only not have answered yet.
            let is_old = !is_popup && sightings.get(1).is_some_and(|old| old.likeness == Likeness::Same);
            let is_unanswered = is_old && must_change && observation.motion == Motion::Unmoved && now < deadline;
            let is_due = !is_old && cue.screen.is_some() || self.is_at_rest(&observation) && !is_unanswered;
            let is_placed = cue.target.is_none() || cue.goes_by_words() || own.spot.is_some();
            let is_shown = own.likeness == Likeness::Same && is_placed;
            let since = if is_shown { *first.get_or_insert(now) } else { first.take().map_or(now, |_| now) };
            let stands = |last: Sighting| match last.spot.zip(own.spot) {
                Some((then, now)) if now.rect.is_some() => then.at.distance(now.at) <= STILL,
                _ => self.is_at_rest(&observation),
            };
            let is_steady = now > since && last.is_some_and(stands) || now >= since + RESTLESS || now >= deadline;
            if is_shown && is_due && is_steady && now >= read_at {
                read_at = now + if cue.goes_by_words() { READ_AGAIN } else { GLANCE };
                if let Some(ready) = self.confirm(watch).await? {
                    return Ok(Arrival::Ready(ready));
                }
            } else if own.likeness != Likeness::Other && !is_placed && now >= hover_at && self.is_at_rest(&observation)
            {
                (is_on_it, hover_at) = (!is_on_it, now + HOVER);
                self.hover(cue, is_on_it, observation.size).await?;
            }
            if now >= deadline {
                return Ok(Arrival::Late);
            }
            last = Some(own);
            self.context.pause(GLANCE).await?;
        }
    }

    async fn confirm(&mut self, watch: &Watch) -> Flow<Option<Ready>> {
        let (seen, glance) = self.close_look(watch).await?;
        let own = glance.sightings[0];
        let is_right = own.likeness == Likeness::Same && glance.popup.is_none();
        Ok(is_right.then(|| Ready::as_recorded(watch.cue(), seen, own)).flatten())
    }

    /// A button lights up under the pointer. It may have been recorded so, or be so now, so the pointer goes `onto`
    /// its place and aside in turn.
    async fn hover(&mut self, cue: &Cue, onto: bool, (width, height): (usize, usize)) -> Flow<()> {
        let (Some(screen), Some(_), Some(at)) = (cue.screen.clone(), &cue.patch, cue.at()) else { return Ok(()) };
        let probe = move |lens: Lens<'_>| screen.project(at, lens.frame).0;
        let aside = Point::new(ASIDE.0 * width as f32, ASIDE.1 * height as f32);
        let at = if onto { self.context.examine(Look::Glance, probe).await?.1 } else { aside };
        self.context.link.send(Action::Hover { at }).await.map(drop)
    }

    /// Fails where the game has logged an error.
    pub fn check_log(&mut self) -> Flow<()> {
        match std::mem::take(&mut self.context.link.mailbox().errors).first() {
            Some(error) => Err(End::run(Stop::Failed, format!("the game logged an error: {error}"))),
            None => Ok(()),
        }
    }
}
