//! Plays 100,000 steps with a trace, through screens and buttons that are always new, and fails unless memory stays flat.
//!
//! Usage: long-run [STEPS]. It reads its own size from `/proc`, so it needs Linux.

use std::ops::ControlFlow;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use tapsight::runs::RunFolder;
use tapsight::{Action, Device, DeviceError, Element, Event, Frame, Hints, PixelFormat, Player, Rect};

const SIZE: (usize, usize) = (48, 32);
/// What memory may grow by after the first tenth of the run, in which the caches fill.
const MOST_GROWTH_KB: u64 = 2048;

/// The pages that share a picture. A new screen costs twenty times as much as a step.
const CHAPTER: usize = 40;

/// A story with a button to the next page.
struct Story {
    pixels: Vec<u8>,
    random: fastrand::Rng,
    page: usize,
    now: Duration,
}

impl Device for Story {
    fn capture(&mut self) -> Result<Frame<'_>, DeviceError> {
        Ok(Frame::packed(&self.pixels, SIZE.0, SIZE.1, PixelFormat::Gray).unwrap())
    }

    fn perform(&mut self, _: &Action) -> Result<(), DeviceError> {
        self.page += 1;
        if self.page.is_multiple_of(CHAPTER) {
            self.pixels.fill_with(|| self.random.u8(40..));
        }
        // A corner shows that the page has turned.
        let shade = [0, u8::MAX][self.page % 2];
        self.pixels.chunks_mut(SIZE.0).take(4).for_each(|row| row[..4].fill(shade));
        Ok(())
    }

    fn elements(&mut self) -> Result<Vec<Element>, DeviceError> {
        Ok(vec![Element {
            rect: Rect::new(8, 8, 30, 16),
            name: format!("next-{}", self.page),
            text: "Next".into(),
            tappable: true,
        }])
    }

    fn now(&self) -> Duration {
        self.now
    }

    fn sleep(&mut self, time: Duration) {
        self.now += time;
    }
}

fn resident_kb() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    status.split("RssAnon:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse().ok()).unwrap()
}

fn main() -> ExitCode {
    let steps: usize = std::env::args().nth(1).map_or(100_000, |steps| steps.parse().unwrap());
    let (folder, mut player, mut sizes) = (tempfile::tempdir().unwrap(), Player::default(), Vec::new());
    player.setup.options.steps = Some(steps);
    player.setup.folder = Some(RunFolder::create(Some(folder.path())).unwrap());
    // No board fits in one row, so its network rests.
    player.setup.hints = Hints { region: Some(Rect::new(0, 0, SIZE.0, 1)), ..Hints::default() };
    let mut story =
        Story { pixels: vec![99; SIZE.0 * SIZE.1], random: fastrand::Rng::with_seed(1), page: 0, now: Duration::ZERO };
    let start = Instant::now();
    let watch = |event: Option<&Event>| {
        if let Some(Event::Step(step)) = event
            && step.number.is_multiple_of(steps / 10)
        {
            sizes.push(resident_kb());
            println!("step {}: {} KB after {:.0?}", step.number, resident_kb(), start.elapsed());
        }
        ControlFlow::Continue(())
    };
    let summary = player.run(&mut story, watch).unwrap();
    println!("{summary}");
    ExitCode::from(u8::from(summary.steps != steps || sizes[9] > sizes[0] + MOST_GROWTH_KB))
}
