//! Which panel shows the main display, how it is turned, and where its pixels lie.

use tapsight_protocol::DeviceError;
use tapsight_vision::Point;

use super::shell::Shell;
use crate::tree::four_numbers;

const QUERY: &str = "dumpsys display | grep DisplayViewport";

/// Android's `DisplayViewport` of display 0, which is the one that gets input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Viewport {
    /// The panel's id for `screencap -d`. A foldable has two, and changes between them.
    pub panel: Option<u64>,
    /// Quarter turns from the panel's natural way up.
    pub turns: u8,
    /// The size in the units of input, which `wm size` can change.
    pub logical: (f32, f32),
    /// The turned panel's size, and the edges of the picture on it.
    device: (f32, f32),
    physical: [f32; 4],
}

impl Viewport {
    pub fn ask(shell: &mut Shell) -> Result<Self, DeviceError> {
        let dump = shell.query(QUERY)?;
        let found = dump.split("DisplayViewport{").skip(1).find_map(Self::parse);
        found.ok_or_else(|| shell.failed("it has no main display yet: wait until Android has started"))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let after = |name: &str| Some(text.split_once(name)?.1);
        let number = |name: &str| after(name)?.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u64>().ok();
        if !text.contains("valid=true") || number("displayId=")? != 0 {
            return None;
        }
        let [_, _, width, height] = four_numbers(after("logicalFrame=")?)?;
        Some(Self {
            panel: number("uniqueId='local:").filter(|&id| id != 0),
            turns: (number("orientation=")? % 4) as u8,
            logical: (width, height),
            device: (number("deviceWidth=")? as f32, number("deviceHeight=")? as f32),
            physical: four_numbers(after("physicalFrame=")?)?,
        })
    }

    /// Whether a frame of this size is the right way round for this viewport.
    pub fn fits(&self, (width, height): (usize, usize)) -> bool {
        [self.logical, self.device].iter().any(|(wide, high)| (width > height) == (wide > high))
    }

    /// The edges of the logical display in a frame. `screencap` gives that display, or on older systems the panel.
    fn edges(&self, (width, height): (usize, usize)) -> [f32; 4] {
        let size = (width as f32, height as f32);
        if size != self.logical && size == self.device { self.physical } else { [0.0, 0.0, size.0, size.1] }
    }

    pub fn to_input(self, point: Point, frame: (usize, usize)) -> Point {
        let [left, top, right, bottom] = self.edges(frame);
        Point::new(
            (point.x - left) * self.logical.0 / (right - left),
            (point.y - top) * self.logical.1 / (bottom - top),
        )
    }

    pub fn to_frame(self, point: Point, frame: (usize, usize)) -> Point {
        let [left, top, right, bottom] = self.edges(frame);
        Point::new(left + point.x * (right - left) / self.logical.0, top + point.y * (bottom - top) / self.logical.1)
    }

    /// A touch, in parts of the unturned panel's width and height, in the units of input.
    pub fn touched(self, (across, down): (f32, f32)) -> Point {
        let turned = [(across, down), (down, 1.0 - across), (1.0 - across, 1.0 - down), (1.0 - down, across)];
        let (across, down) = turned[usize::from(self.turns)];
        let [left, top, right, bottom] = self.physical;
        let (x, y) = (across * self.device.0 - left, down * self.device.1 - top);
        Point::new(x * self.logical.0 / (right - left), y * self.logical.1 / (bottom - top))
    }
}
