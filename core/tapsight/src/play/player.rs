//! The loop that drives a session on a device.

use std::ops::ControlFlow;

use tapsight_agent::{ChooserKind, Look, Reply, Request};
use tapsight_protocol::{Event, Model, Offer, Pick, Summary};

use super::{Session, Setup, Supplied};
use crate::screen::changed_regions;
use crate::{Device, DeviceError, Element, Error, Image, Result};

type Choose<'a> = dyn FnMut(&Offer) -> Option<Pick> + Send + 'a;

/// Who chooses among the candidates.
#[derive(Default)]
pub enum Chooser<'a> {
    /// The built-in policy. No frame leaves the machine.
    #[default]
    Policy,
    /// A model.
    Model(Box<dyn Model>),
    /// A function. Where it gives `None`, the built-in policy chooses.
    Callback(Box<Choose<'a>>),
    /// The game that polls a [`crate::Worker`]. On a device there is none, so the built-in policy chooses.
    Host,
}

/// Plays a game on a device, by that device's clock.
///
/// ```no_run
/// use std::ops::ControlFlow;
///
/// let mut player = tapsight::Player::default();
/// player.setup.options.moves = Some(10);
/// let summary = player.run(&mut *tapsight::connect("x11::0")?, |_| ControlFlow::Continue(()))?;
/// println!("{summary}");
/// # Ok::<(), tapsight::Error>(())
/// ```
#[derive(Default)]
pub struct Player<'a> {
    /// What the run is made of. The kind of chooser and of screen are filled in.
    pub setup: Setup,
    /// Who chooses.
    pub chooser: Chooser<'a>,
}

impl Player<'_> {
    /// Refuses options that do not suit the pack or the chooser, before a device is opened or a folder made.
    pub fn check(&self) -> Result<()> {
        self.setup.behaviour.iter().try_for_each(|behaviour| behaviour.check(&self.setup.pack))?;
        Ok(self.completed().options.check(&self.setup.pack)?)
    }

    pub(crate) fn completed(&self) -> Setup {
        let mut setup = self.setup.clone();
        (setup.options.chooser, setup.model) = match &self.chooser {
            Chooser::Policy => (ChooserKind::Policy, None),
            Chooser::Model(model) => (ChooserKind::Model, Some(model.name().into())),
            Chooser::Callback(_) | Chooser::Host => (ChooserKind::Host, None),
        };
        setup
    }

    /// Plays until the agent stops. Where the device fails, the trace is ended properly before the error is returned.
    ///
    /// `progress` is given each event, and `None` several times a second. It may break off the run, which is then
    /// never in the middle of a gesture.
    pub fn run(
        &mut self,
        device: &mut dyn Device,
        mut progress: impl FnMut(Option<&Event>) -> ControlFlow<()>,
    ) -> Result<Summary> {
        let mut setup = self.completed();
        let is_spelt_out = setup.behaviour.as_ref().is_some_and(|behaviour| behaviour.is_spelt_out());
        setup.options.whole_desktop = device.is_whole_desktop() && !is_spelt_out;
        let mut host = Host { session: &mut Session::new(setup)?, device, chooser: &mut self.chooser, elements: None };
        let (mut failure, mut broken_off) = (None, false);
        loop {
            let request = host.session.poll(host.device.now());
            for event in host.session.take_events() {
                broken_off |= progress(Some(&event)).is_break();
            }
            let mut cancelled = || {
                broken_off = broken_off || progress(None).is_break();
                broken_off
            };
            let served = match request {
                Ok(Request::Done(_)) => {
                    let summary = host.session.summary().clone();
                    return failure.filter(|error| !(summary.passed && is_closed(error))).map_or(Ok(summary), Err);
                }
                Ok(Request::Act(action)) if cancelled() => {
                    host.session.reply(Reply::Refused(format!("the run was broken off before it could {action}")));
                    Ok(())
                }
                Ok(_) if cancelled() => Ok(()),
                request => request.and_then(|request| host.serve(request, &mut cancelled)),
            };
            if let Err(error) = served {
                let reply = if is_closed(&error) { Reply::Closed } else { Reply::Failure };
                host.session.reply(reply(error.to_string()));
                failure.get_or_insert(error);
            } else if broken_off {
                host.session.reply(Reply::Interrupt);
            }
        }
    }
}

fn is_closed(error: &Error) -> bool {
    matches!(error, Error::Device(DeviceError::Closed(_)))
}

pub(crate) struct Host<'a, 'b> {
    pub session: &'a mut Session,
    pub device: &'a mut dyn Device,
    pub chooser: &'a mut Chooser<'b>,
    /// The device's elements, with the frame that they go with.
    pub elements: Option<(Image, Vec<Element>)>,
}

impl Host<'_, '_> {
    pub fn serve(&mut self, request: Request, cancelled: &mut dyn FnMut() -> bool) -> Result<()> {
        let reply = match (request, &mut *self.chooser) {
            (Request::Observe(look), _) => return self.look(look),
            (Request::Act(action), _) => refusal(self.device.perform(&action))?,
            (Request::BringBack, _) => refusal(self.device.bring_back())?,
            (Request::CheckApp, _) => Some(Reply::App(self.device.app_state()?)),
            (Request::WaitUntil(time), _) => {
                self.device.sleep(time.saturating_sub(self.device.now()));
                None
            }
            (Request::Ask(question), Chooser::Model(model)) => Some(Reply::Answer(model.ask(&question, cancelled))),
            (Request::Choose(offer), Chooser::Callback(choose)) => Some(Reply::Pick(choose(&offer))),
            (Request::Choose(_), Chooser::Host) => Some(Reply::Pick(None)),
            (Request::Ask(_) | Request::Choose(_) | Request::Done(_), _) => {
                unreachable!("only its own chooser is asked")
            }
        };
        reply.into_iter().for_each(|reply| self.session.reply(reply));
        Ok(())
    }

    fn look(&mut self, look: Look) -> Result<()> {
        let (now, mut supplied) =
            (self.device.now(), Supplied { outcome: self.device.outcome(), ..Supplied::default() });
        let frame = self.device.capture()?;
        if look != Look::Marks {
            return self.session.feed(&frame, now, &supplied);
        }
        // A phone takes up to seconds to list its elements, so it is asked again only where the picture has changed.
        let image = frame.to_image();
        let is_same =
            |old: &Image| old.frame().bounds() == frame.bounds() && changed_regions(&old.frame(), &frame).is_empty();
        let known = self.elements.take().filter(|(old, elements)| !elements.is_empty() && is_same(old));
        supplied.elements = match known.map_or_else(|| self.device.elements(), |(_, elements)| Ok(elements)) {
            Err(DeviceError::Unsupported(_) | DeviceError::Stale(_)) => Vec::new(),
            elements => elements?,
        };
        self.session.feed(&image.frame(), now, &supplied)?;
        self.elements = Some((image, supplied.elements));
        Ok(())
    }
}

/// An input that the device turned down, with nothing sent, is for the agent to deal with.
pub(crate) fn refusal(result: Result<(), DeviceError>) -> Result<Option<Reply>> {
    match result {
        // Whether an input arrived over a lost connection shows on the screen, like any other effect.
        Ok(()) | Err(DeviceError::Uncertain(_)) => Ok(None),
        Err(DeviceError::BadAction(why) | DeviceError::Unsupported(why) | DeviceError::Stale(why)) => {
            Ok(Some(Reply::Refused(why)))
        }
        Err(error) => Err(Error::Device(error)),
    }
}
