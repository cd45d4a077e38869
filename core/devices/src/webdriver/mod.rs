//! A browser or a phone behind a W3C WebDriver server: chromedriver and its like, Appium, or WebDriverAgent.

mod actions;
mod app;
mod build;
mod devtools;
mod endpoint;
mod session;
mod view;

use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use base64::prelude::*;
use serde_json::{Value, json};
use tapsight_protocol::{About, Action, AppState, Device, DeviceError};
use tapsight_vision::{Element, Frame, Image};

use self::app::App;
use self::session::{Dialect, EXECUTE, Session, script};
use self::view::View;
use crate::ahead::{Ahead, Camera};
use crate::gesture::{self, STAGE};
use crate::keys::{Chord, Key};
use crate::{Fallible, tree};

/// Turns a PNG or JPEG file's contents into pixels, or says why not.
type Decode = fn(&[u8]) -> Result<Image, String>;

struct Screenshots {
    session: Arc<Session>,
    decode: Decode,
}

impl Camera for Screenshots {
    type Shot = Image;

    fn shoot(&mut self) -> Result<Image, DeviceError> {
        let mut encoded = match self.session.ask("/screenshot", None)? {
            Value::String(encoded) => encoded,
            _ => return Err(self.session.endpoint.failed("the screenshot is missing")),
        };
        // Some servers break it into lines.
        if encoded.contains('\n') {
            encoded.retain(|letter| !letter.is_whitespace());
        }
        let image =
            BASE64_STANDARD.decode(encoded).map_err(|cause| cause.to_string()).and_then(|file| (self.decode)(&file));
        image.map_err(|cause| self.session.endpoint.failed(format_args!("bad screenshot: {cause}")))
    }
}

/// A WebDriver session. Frames are in device pixels, and dropping it ends the session.
pub struct WebDriver {
    session: Arc<Session>,
    camera: Ahead<Screenshots>,
    shot: Option<Image>,
    app: App,
    devtools: bool,
    /// Nothing has been launched in the session.
    is_untouched: bool,
    opened: Instant,
}

impl WebDriver {
    /// Starts a session. `capabilities` is null, a flat object, or one with `alwaysMatch` or `firstMatch`. `decode`
    /// turns a screenshot's file into pixels.
    pub fn open(url: &str, capabilities: &Value, decode: Decode) -> Result<Self, DeviceError> {
        let session = Arc::new(Session::start(url, capabilities)?);
        let (camera, app) = (Ahead::new(Screenshots { session: Arc::clone(&session), decode }), App::of(&session));
        let devtools = session.dialect == Dialect::Browser && devtools::is_usable(&session);
        Ok(Self { session, camera, shot: None, app, devtools, is_untouched: true, opened: Instant::now() })
    }

    /// The last capture's size.
    fn seen(&mut self) -> Result<(usize, usize), DeviceError> {
        let shot = match &mut self.shot {
            Some(shot) => shot,
            none => none.insert(self.camera.capture()?),
        };
        Ok((shot.width(), shot.height()))
    }

    fn unsupported(&self, why: &str) -> DeviceError {
        DeviceError::Unsupported(format!("{}: {why}", self.session.endpoint.name))
    }

    fn order(&self, path: &str, body: &Value) -> Result<(), DeviceError> {
        self.session.order(path, body).map_err(|cause| {
            self.session.release();
            self.session.blame(cause)
        })
    }

    fn point(&mut self, action: &Action) -> Result<(), DeviceError> {
        let size = self.seen()?;
        gesture::check_inside(&self.session.endpoint.name, action, size)?;
        let view = View::ask(&self.session, size)?;
        if view.touch && matches!(action, Action::Hover { .. }) {
            return Ok(());
        }
        if let Action::Wheel { at, notches } = *action {
            return match view.touch {
                true => Err(self.unsupported("a touch screen has no wheel")),
                false => self.order("/actions", &actions::wheel(view.to_action(at), notches)),
            };
        }
        if self.devtools {
            return devtools::perform(&self.session, action, view).map_err(|cause| self.session.blame(cause));
        }
        self.order("/actions", &actions::pointer(action, view.touch, |point| view.to_action(point)))
    }

    fn press(&self, name: &str, hold_ms: u32) -> Result<(), DeviceError> {
        let chord = Chord::parse(name, hold_ms)?;
        match (self.session.dialect, &chord.keys[..]) {
            (Dialect::Browser | Dialect::Android, _) => self.order("/actions", &actions::chord(&chord)),
            (_, [key @ (Key::Char(_) | Key::ENTER | Key::TAB | Key::BACKSPACE)]) if hold_ms == 0 => {
                self.order("/actions", &actions::typing([*key].into_iter()))
            }
            _ => Err(self.unsupported("iOS takes characters, enter, tab and backspace, with no chord or hold")),
        }
    }

    fn type_text(&self, text: &str) -> Result<(), DeviceError> {
        match self.session.dialect {
            _ if text.is_empty() => Ok(()),
            Dialect::Agent => self.order("/wda/keys", &json!({ "value": [text] })),
            // Key actions there know only ASCII.
            Dialect::Android => self.order(EXECUTE, &script("mobile: type", json!({ "text": text }))),
            Dialect::Browser | Dialect::Ios => {
                self.order("/actions", &actions::typing(text.chars().filter_map(Key::typing)))
            }
        }
    }
}

fn dom_elements(found: Value, to_frame: impl Fn([f32; 4]) -> Option<tapsight_vision::Rect>) -> Fallible<Vec<Element>> {
    let rows: Vec<(f32, f32, f32, f32, String, String, bool)> = serde_json::from_value(found)?;
    let element = |(left, top, right, bottom, name, text, tappable)| {
        Some(Element { rect: to_frame([left, top, right, bottom])?, name, text, tappable })
    };
    Ok(rows.into_iter().filter_map(element).collect())
}

impl Device for WebDriver {
    fn capture(&mut self) -> Result<Frame<'_>, DeviceError> {
        Ok(self.shot.insert(self.camera.capture()?).frame())
    }

    fn perform(&mut self, action: &Action) -> Result<(), DeviceError> {
        let performed = match (action, self.session.dialect) {
            (Action::Key { key, hold_ms }, _) => self.press(key, *hold_ms),
            (Action::Text { text }, _) => self.type_text(text),
            // The browser's own Back would leave the game.
            (Action::Back, Dialect::Browser) => {
                self.order("/actions", &actions::chord(&Chord { keys: vec![Key::ESCAPE], hold: STAGE }))
            }
            (Action::Back, Dialect::Android) => self.order("/back", &json!({})),
            (Action::Back, _) => Err(self.unsupported("iOS has no back button")),
            _ => self.point(action),
        };
        self.camera.invalidate();
        performed
    }

    fn now(&self) -> Duration {
        self.opened.elapsed()
    }

    fn sleep(&mut self, time: Duration) {
        sleep(time);
    }

    fn elements(&mut self) -> Result<Vec<Element>, DeviceError> {
        let size = self.seen()?;
        let view = match View::ask(&self.session, size) {
            // They would be in the pixels of another frame.
            Err(DeviceError::Stale(_)) => return Ok(Vec::new()),
            view => view?,
        };
        let to_frame = |edges| tree::clipped(view.to_frame(edges), size);
        if self.session.dialect == Dialect::Browser {
            dom_elements(self.session.ask(EXECUTE, Some(script(include_str!("elements.js"), Value::Null)))?, to_frame)
        } else {
            tree::elements(self.session.ask("/source", None)?.as_str().unwrap_or_default(), to_frame)
        }
        .map_err(|cause| self.session.endpoint.failed(cause))
    }

    fn has_quick_elements(&self) -> bool {
        self.session.dialect == Dialect::Browser
    }

    fn app_state(&mut self) -> Result<AppState, DeviceError> {
        self.app.state(&self.session)
    }

    fn bring_back(&mut self) -> Result<(), DeviceError> {
        self.camera.invalidate();
        self.app.bring_back(&self.session)
    }

    fn launch(&mut self, app: &str) -> Result<(), DeviceError> {
        self.camera.invalidate();
        (self.shot, self.is_untouched) = (None, false);
        App::launch(&self.session, app).map(|app| self.app = app)
    }

    fn stop_app(&mut self) -> Result<(), DeviceError> {
        self.camera.invalidate();
        self.app.stop(&self.session)
    }

    fn install(&mut self, build: &str) -> Result<(), DeviceError> {
        self.camera.invalidate();
        build::install(&self.session, build)
    }

    fn reset_app(&mut self, app: &str, erase: bool) -> Result<(), DeviceError> {
        self.camera.invalidate();
        let is_untouched = std::mem::take(&mut self.is_untouched);
        self.app = App::None;
        build::reset(&self.session, app, erase, is_untouched)
    }

    fn about(&mut self, _app: Option<&str>) -> Result<About, DeviceError> {
        Ok(build::about(&self.session))
    }
}
