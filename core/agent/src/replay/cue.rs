//! What a step waits for, and how far a frame shows it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tapsight_vision::screen::Comparison;
use tapsight_vision::{Fingerprint, Frame, Hit, Point, Rect, Template};

use super::format::{self, Notes, Target};
use super::layout::{Layout, carry, rank};

/// The share of a screen's landmarks, by width, that makes it that screen. Another message in a dialog takes more away.
const SAME: f32 = 0.7;
/// The share that makes it a changed version of that screen.
const RELATED: f32 = 0.35;
/// The least score of a patch that is away from its place.
const SURELY_MOVED: f32 = 0.9;

/// A screen of the recording.
#[derive(Debug)]
pub struct Known {
    pub name: String,
    pub bounds: Rect,
    /// Its picture's file, to show beside a screen that is not it.
    pub picture: Arc<[u8]>,
    pub print: Fingerprint,
    pub landmarks: Vec<(Rect, Template)>,
    pub notes: Notes,
}

/// A screen, a target, or a target on a screen.
#[derive(Debug, Clone, Default)]
pub struct Cue {
    pub screen: Option<Arc<Known>>,
    pub target: Option<Target>,
    pub patch: Option<Template>,
}

/// How like its recorded screen a frame is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Likeness {
    #[default]
    Other,
    Related,
    Same,
}

/// Where a target is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// `None` for a bare place.
    pub rect: Option<Rect>,
    pub at: Point,
    pub scale: f32,
    /// It is not where the recording has it.
    pub moved: bool,
}

/// What one frame shows of a cue.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub likeness: Likeness,
    /// The fingerprints' distance.
    pub distance: f32,
    pub spot: Option<Spot>,
}

impl Known {
    pub fn layout(&self, frame: Rect) -> Layout {
        Layout { then: self.bounds, now: frame }
    }

    /// Where a landmark is now. Of several that look the same, the nearest counts.
    fn locate(&self, (rect, patch): &(Rect, Template), frame: &Frame<'_>) -> Option<Hit> {
        let (layout, then) = (self.layout(frame.bounds()), rect.center());
        let gap = |hit: &Hit| layout.stretch(then).distance(hit.rect.center());
        let hits = layout.find(patch, frame).into_iter();
        hits.filter(|hit| layout.is_in_place(then, hit.rect.center(), hit.scale))
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// Goes by the landmarks, apart from those at `target`, which may have been moved or taken away.
    /// One button is on many screens, so it takes two things in view, of which the target may be one.
    fn likeness(&self, frame: &Frame<'_>, target: Option<Rect>, has_target: bool) -> Likeness {
        let is_apart = |(rect, _): &&(Rect, Template)| target.is_none_or(|target| target.intersect(*rect).is_none());
        let landmarks = || self.landmarks.iter().filter(is_apart);
        let (all, mut missing) = (landmarks().map(|(rect, _)| rect.width).sum::<usize>() as f32, 0.0);
        let mut in_view = landmarks().count() + usize::from(has_target);
        for landmark in landmarks().filter(|landmark| self.locate(landmark, frame).is_none()) {
            in_view -= 1;
            missing += landmark.0.width as f32;
            if missing > (1.0 - RELATED) * all {
                return Likeness::Other;
            }
        }
        match all > 0.0 {
            true if missing <= (1.0 - SAME) * all && in_view >= 2 => Likeness::Same,
            false if target.is_none() => Likeness::Other,
            _ => Likeness::Related,
        }
    }

    /// Where a point of the recording is now, and at what scale, going by the nearest landmark that is in view.
    pub fn project(&self, at: Point, frame: &Frame<'_>) -> (Point, f32) {
        let mut nearest: Vec<_> = self.landmarks.iter().collect();
        nearest.sort_by_key(|(rect, _)| rect.center().distance(at) as u32);
        let layout = self.layout(frame.bounds());
        match nearest.into_iter().find_map(|landmark| Some((landmark.0, self.locate(landmark, frame)?))) {
            Some((then, now)) if !(layout.is_uniform() && layout.is_exact(then.center(), now.rect.center())) => {
                (carry(at, then, now.rect.center(), now.scale), now.scale)
            }
            _ => (layout.stretch(at), layout.fit()),
        }
    }
}

impl Cue {
    /// Where its target was cut.
    pub fn rect(&self) -> Option<Rect> {
        self.target.as_ref()?.rect.map(format::rect)
    }

    /// Where its target was pressed.
    pub fn at(&self) -> Option<Point> {
        self.target.as_ref()?.at.map(format::point).or(self.rect().map(Rect::center))
    }

    /// Whether only marks can show its target.
    pub fn goes_by_words(&self) -> bool {
        self.patch.is_none() && self.target.as_ref().is_some_and(Target::is_worded)
    }

    pub fn sight(&self, frame: &Frame<'_>, print: &Fingerprint) -> Sighting {
        let Some(screen) = &self.screen else {
            return Sighting { likeness: Likeness::Same, distance: Comparison::SAME_BELOW, spot: None };
        };
        let Comparison { same, distance, .. } = screen.print.compare(print);
        let spot = match (&self.patch, self.at()) {
            (Some(patch), Some(at)) => self.find(patch, at, screen.layout(frame.bounds()), frame),
            (None, Some(at)) if !self.goes_by_words() => {
                let (at, scale) = screen.project(at, frame);
                frame.bounds().contains(at).then_some(Spot { rect: None, at, scale, moved: false })
            }
            _ => None,
        };
        let has_target = spot.is_some_and(|spot| spot.rect.is_some());
        let likeness = if same { Likeness::Same } else { screen.likeness(frame, self.rect(), has_target) };
        Sighting { likeness, distance, spot }
    }

    /// The one hit that can be meant. Where that is in doubt there is none.
    fn find(&self, patch: &Template, at: Point, layout: Layout, frame: &Frame<'_>) -> Option<Spot> {
        let (then, hits) = (self.rect()?, layout.find(patch, frame));
        let is_in_place = |hit: &Hit| layout.is_in_place(then.center(), hit.rect.center(), hit.scale);
        let exact = || only(&hits, |hit| layout.is_exact(then.center(), hit.rect.center()));
        let hit = match self.target.as_ref()?.twin {
            Some([nth, of]) if hits.len() == of as usize => only(&hits, |hit| rank(hit.rect, &hits) == nth),
            Some(_) => exact(),
            None => exact().or_else(|| only(&hits, is_in_place)).or_else(|| only(&hits, |_| true)),
        }?;
        let moved = !is_in_place(hit);
        let at = carry(at, then, hit.rect.center(), hit.scale);
        let is_sure = (!moved || hit.score >= SURELY_MOVED) && frame.bounds().contains(at);
        is_sure.then_some(Spot { rect: Some(hit.rect), at, scale: hit.scale, moved })
    }
}

/// The one of `all` that fits, unless there are several.
pub fn only<T>(all: &[T], fits: impl Fn(&T) -> bool) -> Option<&T> {
    let mut fitting = all.iter().filter(|one| fits(one));
    fitting.next().filter(|_| fitting.next().is_none())
}
