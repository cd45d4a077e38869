//! A person's input to the chosen window, through the RECORD extension. Input to other windows is never kept.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tapsight_protocol::person::Stroke;
use tapsight_protocol::{Action, Input};
use tapsight_vision::Point;
use x11rb::connection::Connection;
use x11rb::protocol::record::{self, ConnectionExt as _, Range, Range8};
use x11rb::protocol::xproto::{self, ConnectionExt as _, KeyButMask, Keycode, MotionNotifyEvent};
use x11rb::rust_connection::RustConnection;
use x11rb::x11_utils::TryParse;

use super::keyboard::Keymap;
use super::{LEFT_BUTTON, Server};
use crate::Fallible;
use crate::desktop::system::{Area, Spot};
use crate::keys::Key;

/// The categories of RECORD's replies.
const FROM_SERVER: u8 = 0;
const START_OF_DATA: u8 = 4;
const EVENT_BYTES: usize = 32;
/// How long an event that the server has sent may take to be judged.
const IN_TRANSIT: Duration = Duration::from_millis(5);
/// A key that is down for longer than this was held, and not typed.
const TYPED: Duration = Duration::from_millis(250);

pub struct Listener {
    server: Arc<Server>,
    context: record::Context,
    pub window: Option<u32>,
    inputs: Receiver<Input>,
    thread: Option<JoinHandle<Fallible<()>>>,
}

impl Listener {
    /// `feed` is a second connection, which recording takes over.
    pub fn start(server: &Arc<Server>, feed: RustConnection, window: Option<u32>, clock: Instant) -> Fallible<Self> {
        let context = server.connection.generate_id()?;
        let device_events = Range8 { first: xproto::KEY_PRESS_EVENT, last: xproto::MOTION_NOTIFY_EVENT };
        let (everyone, range) = (record::CS::ALL_CLIENTS.into(), Range { device_events, ..Range::default() });
        let created = server.connection.record_create_context(context, 0, &[everyone], &[range]);
        created.map_err(|cause| format!("recording needs the RECORD extension: {cause}"))?.check()?;
        let ((sender, inputs), (started, start)) = (mpsc::channel(), mpsc::channel());
        let pointer = server.pointer()?;
        let mut hands = Hands {
            server: Arc::clone(server),
            window,
            began: (0, Duration::ZERO),
            pointer,
            press: None,
            keys: Vec::new(),
            sender,
        };
        let thread = thread::Builder::new().name("tapsight-listener".into()).spawn(move || {
            for reply in feed.record_enable_context(context)? {
                let reply = reply?;
                match reply.category {
                    START_OF_DATA => {
                        hands.began = (reply.server_time, clock.elapsed());
                        started.send(())?;
                    }
                    FROM_SERVER => reply.data.chunks(EVENT_BYTES).try_for_each(|event| hands.follow(event))?,
                    _ => {}
                }
            }
            Ok(())
        })?;
        // Should it fail instead, `take` says why.
        let _ = start.recv();
        Ok(Self { server: Arc::clone(server), context, window, inputs, thread: Some(thread) })
    }

    pub fn take(&mut self) -> Fallible<Vec<Input>> {
        if let Some(thread) = self.thread.take_if(|thread| thread.is_finished()) {
            thread.join().map_err(|_| "recording failed")??;
        }
        self.thread.as_ref().ok_or("recording has ended")?;
        // The server holds events back until it has something else to send.
        self.server.pointer()?;
        let mut inputs: Vec<Input> = std::iter::from_fn(|| self.inputs.recv_timeout(IN_TRANSIT).ok()).collect();
        // Quick typists release keys out of order.
        inputs.sort_by_key(|input| input.at);
        Ok(inputs)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // Freeing the context ends the feed. So does a server that is gone.
        let _ = self.server.connection.record_free_context(self.context).map(|request| request.check());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// A key that is down.
struct Down {
    code: Keycode,
    since: Duration,
    /// Its chord and the character that it types. `None` for a modifier that has become part of a chord.
    meaning: Option<(String, Option<char>)>,
    modifier: Option<&'static str>,
}

/// What the person is in the middle of.
struct Hands {
    server: Arc<Server>,
    window: Option<u32>,
    /// One moment on the server's clock and on ours. Events come in batches, so their arrival says little.
    began: (u32, Duration),
    pointer: Spot,
    press: Option<(Stroke, Area)>,
    keys: Vec<Down>,
    sender: Sender<Input>,
}

/// The middle of the frame's pixel at a spot, or of the nearest one.
fn in_frame((x, y): Spot, Area { corner, size }: Area) -> Point {
    let along = |offset: i32, length: u32| offset.clamp(0, length as i32 - 1) as f32 + 0.5;
    Point::new(along(x - corner.0, size.0), along(y - corner.1, size.1))
}

impl Hands {
    fn follow(&mut self, event: &[u8]) -> Fallible<()> {
        // Keys, buttons and motion share a layout. RECORD fills in a position for motion alone.
        let (event, _) = MotionNotifyEvent::try_parse(event)?;
        let at = self.began.1
            + Duration::from_millis(event.time.wrapping_sub(self.began.0).cast_signed().try_into().unwrap_or(0));
        let finished = match (event.response_type, u8::from(event.detail)) {
            (xproto::MOTION_NOTIFY_EVENT, _) => {
                self.pointer = (event.root_x.into(), event.root_y.into());
                self.press.iter_mut().for_each(|(stroke, area)| stroke.moved(at, in_frame(self.pointer, *area)));
                None
            }
            (xproto::BUTTON_PRESS_EVENT, LEFT_BUTTON) => {
                self.press = self.pressed_area()?.map(|area| (Stroke::down(at, in_frame(self.pointer, area)), area));
                None
            }
            (xproto::BUTTON_RELEASE_EVENT, LEFT_BUTTON) => {
                self.press.take().map(|(stroke, area)| stroke.up(at, (area.size.0 as usize, area.size.1 as usize)))
            }
            (xproto::KEY_PRESS_EVENT, code) => self.key_down(code, at).map(|()| None)?,
            (xproto::KEY_RELEASE_EVENT, code) => self.key_up(code, at),
            _ => None,
        };
        Ok(finished.into_iter().try_for_each(|input| self.sender.send(input))?)
    }

    /// The window's area, if the pointer is on it.
    fn pressed_area(&self) -> Fallible<Option<Area>> {
        let covered = self.window.map_or(Ok(None), |id| self.server.cover(id, &[self.pointer]))?.is_some();
        let area = self.server.area(self.window.unwrap_or(self.server.root))?;
        Ok(area.filter(|area| !covered && area.contains(self.pointer)))
    }

    fn key_down(&mut self, code: Keycode, since: Duration) -> Fallible<()> {
        let repeated = self.keys.iter().any(|down| down.code == code);
        if repeated || self.window.map_or(Ok(None), |id| self.server.focus_elsewhere(id))?.is_some() {
            return Ok(());
        }
        let map = Keymap::read(&self.server.connection)?;
        let Some(key) = map.key(code, false) else { return Ok(()) };
        let modifiers: Vec<&str> = self.keys.iter().filter_map(|down| down.modifier).collect();
        let modifier = key.modifier();
        if modifier.is_none() {
            self.keys.iter_mut().filter(|down| down.modifier.is_some()).for_each(|down| down.meaning = None);
        }
        let caps_lock =
            self.server.connection.query_pointer(self.server.root)?.reply()?.mask.contains(KeyButMask::LOCK);
        let shifted = modifiers.contains(&"shift") != (caps_lock && matches!(key, Key::Char(it) if it.is_alphabetic()));
        let typed = match map.key(code, shifted) {
            Some(Key::Char(letter)) if modifiers.iter().all(|&name| name == "shift") => Some(letter),
            _ => None,
        };
        let chord = modifiers.iter().map(|name| format!("{name}+")).collect::<String>() + &key.to_string();
        self.keys.push(Down { code, since, meaning: Some((chord, typed)), modifier });
        Ok(())
    }

    fn key_up(&mut self, code: Keycode, at: Duration) -> Option<Input> {
        let down = self.keys.remove(self.keys.iter().position(|down| down.code == code)?);
        let held = at.saturating_sub(down.since);
        let action = match down.meaning? {
            (key, _) if held > TYPED => Action::Key { key, hold_ms: held.as_millis() as u32 },
            (_, Some(letter)) => Action::Text { text: letter.into() },
            (key, None) => Action::Key { key, hold_ms: 0 },
        };
        Some(Input { at: down.since, action })
    }
}
