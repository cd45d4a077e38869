//! One sight of a character, and how like another it is.
//!
//! Either cut-out may hold a piece of scenery, but hardly ever the same piece. So only what both of them hold can
//! count against the two being one character.

use super::align::Scene;
use super::art::{Art, FINE};
use super::compare::{Overlap, agreement};
use super::cutout::Cutout;
use super::palette::Palette;
use super::planes::Planes;
use super::stored::pack;
use crate::shrink::Window;
use crate::{Frame, Rect};

/// Head, body and legs: two characters may wear the same colours the other way up.
const BANDS: usize = 3;
/// The share of edges that may differ. It is more than for items, because faces and limbs move.
const SLACK: f32 = 0.6;
/// What a pixel weighs that is in a view's cut-out and not in the sighting's.
const UNSHARED_WEIGHT: f32 = 0.1;
/// The parts of the score that the pixels decide, the colours of the whole cut-outs, and those of what both hold.
const PARTS: [f32; 3] = [0.65, 0.15, 0.2];
/// A colour is foreign to a character that has less of it than this share of what the other has.
const FOREIGN: f32 = 0.3;
/// The mismatch of a pixel whose colour has just noticeably changed.
const CHANGED: f32 = 0.25;
/// What it costs that a part has changed to a foreign colour, for its area. Hair is a tenth, and enough to differ by.
const RECOLOURED_COST: f32 = 3.0;
/// Passes of smoothing, and the mismatch after them, that leave the inside of a shirt and nothing of an eye or a mouth.
const BROAD: (usize, f32) = (4, 0.8);
/// What such a broad patch of another colour costs, for its area.
const PATCHED_COST: f32 = 1.5;

#[derive(Debug, Clone)]
pub(super) struct View {
    pub packed: Vec<u8>,
    pub art: Art,
    pub palette: Palette,
}

impl View {
    pub fn new(crop: &Cutout) -> Self {
        let art = Art::new(crop);
        Self { packed: pack(crop), palette: Palette::new(&art.fine, BANDS), art }
    }
}

/// A character in the frame at hand.
pub(super) struct Seen {
    pub view: View,
    rect: Rect,
    scene: Scene,
    /// How much of each part of `rect` is the character.
    outline: Planes,
}

/// How an earlier view fits what is seen.
#[derive(Debug, Clone, Copy)]
pub(super) struct Likeness {
    /// Up to 1.
    pub score: f32,
    /// The share of the sighting's cut-out that the view lies on, and the box around that.
    pub explained: f32,
    pub rect: Rect,
    /// The share of the view that is neither in the sighting's cut-out nor to be seen beside it.
    pub absent: f32,
}

impl Seen {
    pub fn new(frame: &Frame<'_>, rect: Rect, crop: &Cutout) -> Self {
        let outline = Planes::split::<1>(crop.resized(FINE, FINE).alpha.bytes(), FINE).map(|alpha| alpha / 255.0);
        Self { view: View::new(crop), rect, scene: Scene::new(frame, rect), outline }
    }

    pub fn likeness(&self, view: &View) -> Likeness {
        let overlap = Overlap::new(&self.scene, &view.art, self.scene.place(&view.art));
        let (then, now) = (&overlap.art.alpha, self.outline.through(self.scene.target, overlap.window, FINE));
        let both = now.clone().with(then, |now, then| now * then);
        let (mismatch, colours) = (overlap.mismatch(SLACK), overlap.mismatch(f32::INFINITY));
        let absent = mismatch.clone().with(&now, |mismatch, now| mismatch * (1.0 - now)).dot(then);

        let agreements = [
            agreement(&mismatch, &now.with(then, |now, then| then * then * now.max(UNSHARED_WEIGHT))),
            view.palette.likeness(&self.view.palette),
            Palette::of_part(&overlap.art.colour, &both).likeness(&Palette::of_part(&overlap.seen, &both)),
        ];
        let changed = colours.with(&both, |mismatch, both| mismatch * both);
        let costs = RECOLOURED_COST * recoloured(&overlap, &changed, &view.palette, &self.view.palette)
            + PATCHED_COST * changed.blur(BROAD.0).map(|changed| f32::from(changed > BROAD.1)).sum();
        let agreed: f32 = agreements.iter().zip(PARTS).map(|(agreement, part)| agreement * part).sum();

        let area = |window: Window| window.width * window.height;
        let whole = self.outline.sum() * area(self.scene.target) / area(overlap.window);
        Likeness {
            score: agreed - costs / both.sum().max(1.0),
            explained: both.sum() / whole.max(1.0),
            rect: self.around(&both, overlap.window).unwrap_or(self.rect),
            absent: absent / then.sum().max(1.0),
        }
    }

    /// The box in the frame around the solid part of a `mask` that lies on `window` of the scene.
    fn around(&self, mask: &Planes, window: Window) -> Option<Rect> {
        let solid = (0..mask.area()).filter(|&at| mask.values[at] > 0.5);
        let part = solid.map(|at| Rect::new(at % FINE, at / FINE, 1, 1)).reduce(Rect::union)?;
        let pixel = |origin: usize, offset: f32, extent: f32, at: usize| {
            (origin as f32 + (offset + at as f32 / FINE as f32 * extent) * self.scene.zoom) as usize
        };
        let target = self.scene.target;
        let [left, right] = [part.x, part.right()].map(|x| pixel(self.rect.x, window.x - target.x, window.width, x));
        let [top, bottom] = [part.y, part.bottom()].map(|y| pixel(self.rect.y, window.y - target.y, window.height, y));
        Rect::new(left, top, right.saturating_sub(left), bottom.saturating_sub(top)).intersect(self.rect)
    }
}

/// The area where the view has a colour that the sighting lacks, and the sighting one that the view lacks.
///
/// A moved arm or an open mouth fails one of the two tests. Other hair passes both.
fn recoloured(overlap: &Overlap, changed: &Planes, view: &Palette, seen: &Palette) -> f32 {
    let is_foreign = |at: usize| {
        let (before, now) = (overlap.art.colour.rgb(at), overlap.seen.rgb(at));
        seen.share(before) < FOREIGN * view.share(before) && view.share(now) < FOREIGN * seen.share(now)
    };
    let pixels = changed.values.iter().enumerate();
    pixels.filter(|&(at, &changed)| changed >= CHANGED && is_foreign(at)).map(|(_, changed)| changed).sum()
}
