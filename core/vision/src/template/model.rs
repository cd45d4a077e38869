//! A template prepared for one way of looking. Its views and ladders are made on first use, and kept.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::rung::{self, Rung};
use super::sample::Pose;
use super::silhouette::{Ink, Surround};
use super::view::View;
use crate::{Image, Rect};

/// Views are this many to an octave of cell size.
const VIEWS_PER_OCTAVE: f32 = 4.0;
/// Enough views for a cell as wide as the largest template.
const VIEWS: usize = 52;
/// Up to this many pixels a template is compared pixel for pixel. Above it, cells grow as the root of the area.
const FULL_DETAIL: f32 = 1024.0;
/// Ranges of scale whose ladders are kept. A caller rarely uses more than two.
const KEPT_LADDERS: usize = 8;
/// Below this many pixels of opaque area, or on a side, a shrunken template looks like any speck.
const MIN_SHRUNK_AREA: f32 = 100.0;
const MIN_SHRUNK_SIDE: f32 = 6.0;

/// A box within this many pixels of the picture's size may be an unscaled copy.
const NATIVE_PIXELS: f32 = 2.0;

/// What is compared.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    Color,
    Luma,
    /// The picture is a shape, to be found in a map of how near each pixel is to the ink.
    Silhouette(Ink, Surround),
}

/// The least and the greatest scale.
pub type Span = (f32, f32);

pub struct Model {
    /// RGBA with premultiplied alpha, without the template's transparent margins.
    pub picture: Image,
    /// What the scan looks for instead, around the same middle, where the picture is too fine to show in the pyramid.
    pub stand_in: Option<Image>,
    /// The whole template, in the picture's pixels.
    whole: Pose,
    pub mode: Mode,
    /// Pixels' worth of alpha.
    area: f32,
    views: [OnceLock<Box<View>>; VIEWS],
    ladders: Mutex<Vec<(Span, Arc<[Rung]>)>>,
}

impl Model {
    pub fn new(picture: Image, whole: Pose, mode: Mode) -> Self {
        let area = picture.bytes().iter().skip(3).step_by(4).map(|&alpha| u64::from(alpha)).sum::<u64>() as f32 / 255.0;
        let views = std::array::from_fn(|_| OnceLock::new());
        Self { picture, stand_in: None, whole, mode, area, views, ladders: Mutex::default() }
    }

    /// The smallest scale at which the template can still be told from other things. It is never above 1.
    pub fn least_scale(&self) -> f32 {
        let short = self.picture.width().min(self.picture.height()) as f32;
        (MIN_SHRUNK_AREA / self.area).sqrt().max(MIN_SHRUNK_SIDE / short).min(1.0)
    }

    pub fn ladder(&self, span: Span) -> Arc<[Rung]> {
        let mut ladders = self.ladders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, ladder)) = ladders.iter().find(|(kept, _)| *kept == span) {
            return ladder.clone();
        }
        let scanned = self.stand_in.as_ref().unwrap_or(&self.picture);
        let ladder: Arc<[Rung]> = rung::ladder(&scanned.frame(), self.mode, span.0, span.1).into();
        ladders.truncate(KEPT_LADDERS - 1);
        ladders.insert(0, (span, ladder.clone()));
        ladder
    }

    /// The cell, in the picture's pixels, for the final comparison: no finer than either side's own pixels.
    pub fn finest_cell(&self, scale: f32) -> f32 {
        let area = (self.picture.width() * self.picture.height()) as f32;
        (area / FULL_DETAIL).powf(0.25).max(1.0 / scale).max(1.0)
    }

    /// The view whose cells are nearest to `cell` pixels wide.
    pub fn view(&self, cell: f32) -> &View {
        let index = ((cell.log2() * VIEWS_PER_OCTAVE).round() as usize).min(VIEWS - 1);
        let cell = (index as f32 / VIEWS_PER_OCTAVE).exp2();
        self.views[index].get_or_init(|| Box::new(View::new(&self.picture.frame(), self.mode, cell)))
    }

    /// The picture's box at `scale` around a point.
    pub fn pose(&self, x: f32, y: f32, scale: f32) -> Pose {
        Pose { x, y, width: self.picture.width() as f32 * scale, height: self.picture.height() as f32 * scale }
    }

    /// The unscaled box on whole pixels, where `pose` is close to one. A capture from the same device lies there.
    pub fn native(&self, pose: Pose) -> Option<Pose> {
        let own = Pose::covering(&self.picture.frame());
        let close = (pose.width - own.width).abs().max((pose.height - own.height).abs()) < NATIVE_PIXELS;
        close.then(|| Pose { x: (pose.x - own.x).round() + own.x, y: (pose.y - own.y).round() + own.y, ..own })
    }

    pub fn scale(&self, pose: Pose) -> f32 {
        (pose.width * pose.height / (self.picture.width() * self.picture.height()) as f32).sqrt()
    }

    /// The whole template's box, cut to `bounds`, where its picture lies at `pose`.
    pub fn rect(&self, pose: Pose, bounds: Rect) -> Option<Rect> {
        let own = Pose::covering(&self.picture.frame());
        let (wide, high) = (pose.width / own.width, pose.height / own.height);
        let (x, y) = (pose.x + (self.whole.x - own.x) * wide, pose.y + (self.whole.y - own.y) * high);
        Pose { x, y, width: self.whole.width * wide, height: self.whole.height * high }.rect().intersect(bounds)
    }
}
