//! The functions of scripts on a connected game. They run on the agent, so its guards apply.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tapsight_agent::Request;
use tapsight_script::{Aim, Call, Calls, Failure as Failed, Given, ScreenElement, Vet};

use super::{Failure, Game, Target, Wanted};
use crate::error::bad_input;
use crate::overlay::Canvas;
use crate::play::player::{Host, refusal};
use crate::{Error, Player, Result, Session, Stop, VisionError};

/// What the functions work with.
#[derive(Default)]
pub(super) struct Functions {
    player: Player<'static>,
    /// It lasts from call to call, so that templates are planned once and screens keep their numbers.
    running: Option<(Session, Arc<Calls>)>,
}

impl Functions {
    fn start(&self) -> Result<(Session, Arc<Calls>)> {
        let (mut setup, calls) = (self.player.completed(), Arc::new(Calls::default()));
        // The caller asks each question itself, so there is no run to give a budget.
        setup.options.tokens = u64::MAX;
        setup.behaviour = Some(calls.clone());
        #[cfg(feature = "models")]
        if setup.text.is_none() {
            setup = setup.reading_text();
        }
        Ok((Session::new(setup)?, calls))
    }
}

impl Game {
    /// Gives the functions below the pack, the lifted guards and the model of `player`. They need none of those.
    pub fn equip(&mut self, player: Player<'static>) -> Result<()> {
        player.check()?;
        self.functions = Functions { player, running: None };
        Ok(())
    }

    /// The template or gallery picture of the pack that a target is, if it is that name and no more.
    pub(super) fn icon_named<'a>(&self, target: &'a Target) -> Option<&'a str> {
        let Target { wanted: Wanted::Text(name), region: None, index: None, exact: None, .. } = target else {
            return None;
        };
        tapsight_script::is_icon(&self.functions.player.setup.pack, name).then_some(name)
    }

    /// Asks the model about the screen, and gives data that fits a JSON Schema and passes `vet`. Any other is retried.
    pub fn caption_screen(&mut self, prompt: &str, schema: &Value, vet: Option<Vet>) -> Result<Value, Failure> {
        let Given::Data(data) = self.call(Call::Caption(prompt.into(), schema.clone(), vet))? else { unreachable!() };
        Ok(data)
    }

    /// Everything that fits a description. The name of a known icon, or a text in view, needs no model.
    pub fn detect_screen_elements(&mut self, description: &str) -> Result<Vec<ScreenElement>, Failure> {
        let Given::Elements(found) = self.call(Call::Detect(description.into()))? else { unreachable!() };
        Ok(found)
    }

    /// Waits for an icon of the pack, or for a text.
    pub fn wait_for_element(&mut self, name: &str, timeout: Option<Duration>) -> Result<ScreenElement, Failure> {
        let call = Call::WaitFor(name.into(), timeout.unwrap_or(self.timeout));
        let Given::Element(found) = self.call(call)? else { unreachable!() };
        Ok(*found)
    }

    /// Presses a key or a chord, unless a guard objects. With no `hold`, the device chooses how long.
    pub fn press_key(&mut self, key: &str, hold: Duration) -> Result<(), Failure> {
        self.call(Call::Press(key.into(), hold)).map(drop)
    }

    /// Clicks an element that is still there, what a description finds, or a point, unless a guard objects.
    pub fn click_at(&mut self, aim: impl Into<Aim>) -> Result<(), Failure> {
        self.call(Call::Click(aim.into())).map(drop)
    }

    /// Walks the hero up to an element, or to the nearest thing that a description finds.
    pub fn move_toward(&mut self, aim: impl Into<Aim>) -> Result<(), Failure> {
        self.call(Call::Move(aim.into())).map(drop)
    }

    /// A session that is left in the middle of a call is dropped, and the next call starts another.
    fn call(&mut self, call: Call) -> Result<Given, Failure> {
        let (mut session, calls) = self.functions.running.take().map_or_else(|| self.functions.start(), Ok)?;
        calls.begin(call);
        let (is_cancelled, mut was_cancelled, mut elements) = (self.cancelled, false, None);
        let result = loop {
            let request = session.poll(self.device.now())?;
            session.take_events();
            let mut cancelled = || {
                was_cancelled = was_cancelled || is_cancelled();
                was_cancelled
            };
            if cancelled() {
                return Err(Failure::Cancelled);
            } else if let Some(result) = calls.take_result() {
                break result;
            } else if let Request::Act(action) = request {
                // By way of the game, so that the input is in the test's report. Its point is from the latest frame.
                let label = action.to_string();
                self.size = None;
                let sent = match self.send(action, label, false) {
                    Err(Error::Device(error)) => Err(error),
                    other => other.map(Ok)?,
                };
                refusal(sent)?.into_iter().for_each(|reply| session.reply(reply));
            } else {
                let chooser = &mut self.functions.player.chooser;
                let mut host = Host { session: &mut session, device: &mut *self.device, chooser, elements };
                host.serve(request, &mut cancelled)?;
                elements = host.elements;
            }
        };
        if !matches!(result, Err(Failed::End(_))) {
            self.functions.running = Some((session, calls));
        }
        result.or_else(|failed| {
            Err(match failed {
                Failed::BadInput(cause) => bad_input(cause).into(),
                Failed::Model(cause) => VisionError::Model(cause).into(),
                Failed::End(end) if end.stop == Stop::Error => VisionError::Model(end.reason).into(),
                Failed::Stopped(cause) => Failure::Guarded(cause),
                failed => {
                    let canvas = Canvas::new(&self.device.capture()?);
                    self.missed(failed.into_cause(), canvas)
                }
            })
        })
    }
}
