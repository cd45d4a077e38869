//! A level being played: gestures in, and an animation over time out.

use std::time::Duration;

use tapsight_protocol::Outcome;
use tapsight_vision::{Place, Point};

use crate::layout::Layout;
use crate::level::{Level, Motion, Step};

/// Under `taps_only`, a tap sooner than this after another is lost.
const TAP_GAP: Duration = Duration::from_millis(150);
/// A drag shorter than this part of a cell is a tap.
const DRAG_REACH: f32 = 0.35;

const SWAP_TIME: Duration = Duration::from_millis(180);
const POP_TIME: Duration = Duration::from_millis(200);
const DEAL_TIME: Duration = Duration::from_millis(500);
/// The time to fall one row. A longer fall gathers speed.
const FALL_TIME: Duration = Duration::from_millis(170);

/// What became of the player's gestures.
#[derive(Debug, Default, Clone, Copy)]
pub struct Counts {
    pub accepted: u32,
    pub illegal: u32,
    pub ignored: u32,
}

#[derive(Debug)]
pub struct Play {
    pub level: Level,
    pub layout: Layout,
    pub counts: Counts,
    pub selected: Option<Place>,
    /// When the last animation ends, or ended.
    pub rests_at: Duration,
    taps_only: bool,
    last_tap: Option<Duration>,
    steps: Vec<Step>,
    started: Duration,
}

impl Play {
    pub fn new(level: Level, layout: Layout, taps_only: bool) -> Self {
        let (counts, zero) = (Counts::default(), Duration::ZERO);
        Self {
            level,
            layout,
            counts,
            selected: None,
            rests_at: zero,
            taps_only,
            last_tap: None,
            steps: Vec::new(),
            started: zero,
        }
    }

    /// The step that is running, and how far along it is, from 0 to 1.
    pub fn step(&self, now: Duration) -> Option<(&Step, f32)> {
        let mut into = now - self.started;
        self.steps.iter().find_map(|step| {
            let (length, before) = (length(step), into);
            into = into.saturating_sub(length);
            (before < length).then(|| (step, before.div_duration_f32(length)))
        })
    }

    pub fn outcome(&self, now: Duration) -> Option<Outcome> {
        self.level.outcome().filter(|_| now >= self.rests_at)
    }

    /// Takes one press and its release.
    pub fn gesture(&mut self, from: Point, to: Point, pressed: Duration, released: Duration) {
        let taken = self.take(from, to, pressed, released);
        self.counts.ignored += u32::from(taken.is_none());
    }

    fn take(&mut self, from: Point, to: Point, pressed: Duration, released: Duration) -> Option<()> {
        let listening = pressed >= self.rests_at && self.level.outcome().is_none();
        let place = self.layout.place_at(from).filter(|_| listening)?;
        let (right, down) = ((to.x - from.x) / self.layout.lattice.dx, (to.y - from.y) / self.layout.lattice.dy);
        if right.hypot(down) < DRAG_REACH {
            return self.tap(place, pressed, released);
        }
        if self.taps_only {
            return None;
        }
        let (rows, cols) = if down.abs() > right.abs() { (down.signum(), 0.0) } else { (0.0, right.signum()) };
        self.swap(place, self.level.grid.step(place, rows as isize, cols as isize), released);
        Some(())
    }

    fn tap(&mut self, place: Place, pressed: Duration, released: Duration) -> Option<()> {
        if self.taps_only && self.last_tap.is_some_and(|last| pressed - last < TAP_GAP) {
            return None;
        }
        self.last_tap = Some(released);
        match self.selected.take() {
            Some(first) if first.touches(place) => self.swap(first, Some(place), released),
            Some(first) if first == place => {}
            _ if self.level.grid[place].moves() => self.selected = Some(place),
            _ => return None,
        }
        Some(())
    }

    /// `to` is `None` for a drag off the board's edge.
    fn swap(&mut self, from: Place, to: Option<Place>, now: Duration) {
        self.selected = None;
        self.steps.clear();
        match to.is_some_and(|to| self.level.swap(from, to, &mut self.steps)) {
            true => self.counts.accepted += 1,
            false => self.counts.illegal += 1,
        }
        self.started = now;
        self.rests_at = now.saturating_add(self.steps.iter().map(length).sum());
    }
}

fn length(step: &Step) -> Duration {
    match &step.motion {
        Motion::Swap(..) => SWAP_TIME,
        Motion::Pop(_) => POP_TIME,
        Motion::Fall(falls) => FALL_TIME.mul_f32(longest(falls).sqrt()),
        Motion::Deal => DEAL_TIME,
    }
}

/// The longest of some falls, in rows.
pub fn longest(falls: &[(Place, usize)]) -> f32 {
    falls.iter().map(|&(_, rows)| rows).max().unwrap_or(0) as f32
}
