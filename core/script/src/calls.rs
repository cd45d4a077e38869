//! The functions as data, so that Luau, Rust and Python all reach the one copy of them.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value;
use tapsight_agent::behaviour::{Behaviour, Context, Work};
use tapsight_pack::Mission;
use tapsight_vision::Point;

use crate::element::{ScreenElement, elements};
use crate::failure::{Failure, Outcome};
use crate::pilot::Pilot;

/// What to click on or to walk to.
#[derive(Debug, Clone, PartialEq)]
pub enum Aim {
    /// What perception found, while it is still there.
    Element(Box<ScreenElement>),
    /// What this description finds: the only one for a click, and the nearest for a walk.
    Described(String),
    /// A place in the frame. A script cannot give one.
    Point(Point),
}

impl From<ScreenElement> for Aim {
    fn from(element: ScreenElement) -> Self {
        Self::Element(Box::new(element))
    }
}

impl From<&str> for Aim {
    fn from(description: &str) -> Self {
        Self::Described(description.into())
    }
}

impl From<Point> for Aim {
    fn from(point: Point) -> Self {
        Self::Point(point)
    }
}

/// Says what is wrong with data that fits its schema.
pub type Vet = Box<dyn Fn(&Value) -> Result<(), String> + Send + Sync>;

/// One of the functions, with its arguments.
pub enum Call {
    /// `caption_screen`, with a prompt, a JSON Schema and any further test of the answer.
    Caption(String, Value, Option<Vet>),
    /// `detect_screen_elements`.
    Detect(String),
    /// `read_screen`.
    Read,
    /// `press_key`, with the time to hold it.
    Press(String, Duration),
    /// `click_at`.
    Click(Aim),
    /// `wait_for`, with its time-out.
    WaitFor(String, Duration),
    /// `move_toward`.
    Move(Aim),
    /// `wait`.
    Wait(Duration),
}

/// What a [`Call`] gives.
#[derive(Debug, Clone, PartialEq)]
pub enum Given {
    /// Nothing.
    Nothing,
    /// Data that fits a schema.
    Data(Value),
    /// One element.
    Element(Box<ScreenElement>),
    /// Any number of them.
    Elements(Vec<ScreenElement>),
    /// All that was recognised.
    Screen {
        /// The pack's name for the screen.
        name: Option<String>,
        /// What has a name.
        icons: Vec<ScreenElement>,
        /// The lines of text.
        text: Vec<String>,
        /// The counters that could be read.
        counters: BTreeMap<String, i64>,
    },
}

impl Pilot<'_> {
    pub async fn call(&mut self, call: Call) -> Outcome<Given> {
        self.check_time(Duration::ZERO)?;
        let nothing = |()| Given::Nothing;
        match call {
            Call::Caption(prompt, schema, vet) => self.caption_screen(&prompt, schema, vet).await.map(Given::Data),
            Call::Detect(description) => self.detect_screen_elements(&description).await.map(Given::Elements),
            Call::Press(key, hold) => self.press_key(&key, hold).await.map(nothing),
            Call::Click(aim) => self.click_at(&aim).await.map(nothing),
            Call::WaitFor(what, timeout) => Ok(Given::Element(Box::new(self.wait_for(&what, timeout).await?))),
            Call::Move(aim) => self.move_toward(&aim).await.map(nothing),
            Call::Wait(time) => self.wait(time).await.map(nothing),
            Call::Read => {
                let seen = self.look().await?;
                let (sight, lines) = (&seen.scene.sight, seen.scene.lines());
                Ok(Given::Screen {
                    name: sight.screen.clone(),
                    icons: elements(&seen).into_iter().filter(|element| element.name.is_some()).collect(),
                    text: lines.iter().map(|line| line.text.clone()).collect(),
                    counters: sight.counters.clone(),
                })
            }
        }
    }
}

/// The behaviour of a connected game: it makes the calls that its host hands it, one at a time, and never ends.
#[derive(Default)]
pub struct Calls(Mutex<Tray>);

#[derive(Default)]
struct Tray {
    call: Option<Call>,
    result: Option<Result<Given, Failure>>,
}

impl Calls {
    /// Hands over a call. Serve the agent's requests until it has a result.
    pub fn begin(&self, call: Call) {
        *self.tray() = Tray { call: Some(call), result: None };
    }

    /// The call's result, once it is over. The request that comes with it needs no answer.
    pub fn take_result(&self) -> Option<Result<Given, Failure>> {
        self.tray().result.take()
    }

    fn tray(&self) -> MutexGuard<'_, Tray> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Behaviour for Calls {
    fn name(&self) -> String {
        "calls".into()
    }

    fn mission(&self) -> Mission {
        Mission::default()
    }

    fn work<'a>(&'a self, context: &'a mut Context) -> Work<'a> {
        Box::pin(async move {
            let mut pilot = Pilot::new(context);
            loop {
                let call = self.tray().call.take();
                if let Some(call) = call {
                    pilot.doubt_screen();
                    let result = pilot.call(call).await;
                    self.tray().result = Some(result);
                }
                pilot.context.link.sleep(Duration::ZERO).await?;
            }
        })
    }
}
