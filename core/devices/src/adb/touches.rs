//! A person's touches, read from the kernel's events with `getevent`.

use std::collections::HashMap;
use std::io::BufRead;
use std::net::{Shutdown, TcpStream};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tapsight_protocol::person::Stroke;
use tapsight_protocol::{Action, Input};
use tapsight_vision::{Point, Rect};

use super::shell::{Output, Shell};
use crate::Fallible;

const AXES: [&str; 2] = ["ABS_MT_POSITION_X", "ABS_MT_POSITION_Y"];
const LIFTED: &str = "ffffffff";

/// The least and greatest value of each axis, for each touch screen's path.
type Ranges = HashMap<String, [(f32, f32); 2]>;

pub struct Touches {
    socket: TcpStream,
    reader: Option<JoinHandle<()>>,
    lines: Receiver<(Duration, String)>,
    ranges: Ranges,
    /// The first finger, in parts of the unturned panel. The kernel only reports an axis when it changes.
    finger: [f32; 2],
    first_slot: bool,
    down: bool,
    stroke: Option<Stroke>,
    /// Where the on-screen keyboard last was.
    keyboard: Vec<Rect>,
}

impl Touches {
    pub fn start(shell: &mut Shell, clock: Instant) -> Fallible<Self> {
        let ranges = ranges(&shell.query("getevent -lp")?);
        if ranges.is_empty() {
            return Err("getevent lists no touch screen".into());
        }
        let socket = shell.server.start(&shell.serial, "getevent -l")?;
        socket.set_read_timeout(None)?;
        let (output, (sender, lines)) = (Output::new(socket.try_clone()?), mpsc::channel());
        let read =
            move || _ = output.lines().map_while(Result::ok).try_for_each(|line| sender.send((clock.elapsed(), line)));
        let reader = Some(thread::Builder::new().name("tapsight-touches".into()).spawn(read)?);
        Ok(Self {
            socket,
            reader,
            lines,
            ranges,
            finger: [0.0; 2],
            first_slot: true,
            down: false,
            stroke: None,
            keyboard: Vec::new(),
        })
    }

    /// Where the on-screen keyboard is by this dump of its window, or was by the last. A touch there spells a letter.
    pub fn keyboard(&mut self, dump: &str) -> Vec<Rect> {
        let is_shown = ["isVisible=true", "isOnScreen=true"].iter().any(|sign| dump.contains(sign));
        // Such as `touchable region=SkRegion((0,1398,1080,2220))`, with more boxes where the keyboard floats.
        let region = dump.lines().find_map(|line| line.split_once("touchable region=SkRegion(")).filter(|_| is_shown);
        let rect = |corners: &str| {
            let sides: Vec<usize> = corners.split(',').map_while(|side| side.trim().parse().ok()).collect();
            let [left, top, right, bottom] = sides[..] else { return None };
            Some(Rect::new(left, top, right.saturating_sub(left), bottom.saturating_sub(top)))
        };
        let now: Vec<Rect> = region.iter().flat_map(|(_, boxes)| boxes.split(['(', ')'])).filter_map(rect).collect();
        [std::mem::replace(&mut self.keyboard, now.clone()), now].concat()
    }

    /// What has been finished since the last call. `place` takes parts of the panel to a frame of `size`.
    pub fn take(&mut self, size: (usize, usize), place: impl Fn((f32, f32)) -> Point) -> Fallible<Vec<Input>> {
        let mut inputs = Vec::new();
        loop {
            let (at, line) = match self.lines.try_recv() {
                Ok(line) => line,
                Err(TryRecvError::Disconnected) if inputs.is_empty() => {
                    return Err("the connection was lost, so input may be missing".into());
                }
                Err(_) => return Ok(inputs),
            };
            let [path, _, code, value] = line.split_whitespace().collect::<Vec<_>>()[..] else { continue };
            if (code, value) == ("KEY_BACK", "DOWN") {
                inputs.push(Input { at, action: Action::Back });
            }
            let Some(ranges) = self.ranges.get(path.trim_end_matches(':')) else { continue };
            let number = i64::from_str_radix(value, 16).unwrap_or_default();
            match code {
                "ABS_MT_SLOT" => self.first_slot = number == 0,
                "ABS_MT_TRACKING_ID" if self.first_slot => self.down = value != LIFTED,
                "BTN_TOUCH" => self.down = value == "DOWN",
                "SYN_REPORT" => match (self.down, &mut self.stroke) {
                    (true, Some(stroke)) => stroke.moved(at, place(self.finger.into())),
                    (true, None) => self.stroke = Some(Stroke::down(at, place(self.finger.into()))),
                    (false, stroke) => inputs.extend(stroke.take().map(|stroke| stroke.up(at, size))),
                },
                _ => {
                    if let Some(axis) = AXES.iter().position(|&axis| axis == code).filter(|_| self.first_slot) {
                        let (least, most) = ranges[axis];
                        self.finger[axis] = (number as f32 - least + 0.5) / (most - least + 1.0);
                    }
                }
            }
        }
    }
}

impl Drop for Touches {
    fn drop(&mut self) {
        // Either fails only where the reader has ended already.
        let _ = (self.socket.shutdown(Shutdown::Both), self.reader.take().map(JoinHandle::join));
    }
}

/// Reads `add device 1: /dev/input/event2`, and under it `ABS_MT_POSITION_X : value 0, min 0, max 1079, ...`.
pub fn ranges(listing: &str) -> Ranges {
    let screen = |device: &str| {
        let range = |axis: &str| {
            let line = device.split_once(axis)?.1.lines().next()?;
            let number = |name: &str| line.split_once(name)?.1.split(',').next()?.trim().parse().ok();
            number("min").zip(number("max"))
        };
        Some((device.split_whitespace().nth(1)?.to_owned(), [range(AXES[0])?, range(AXES[1])?]))
    };
    listing.split("add device").filter_map(screen).collect()
}
