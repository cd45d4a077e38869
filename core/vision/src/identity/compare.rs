//! How well lined-up art agrees with what a box shows, pixel by pixel.

use super::align::{Pose, Scene};
use super::art::{Art, FINE, Rendering};
use super::planes::Planes;
use crate::shrink::{Shrinker, Window};
use crate::threads;

/// How many of the best placed references are refined and compared. It holds a family of recoloured twins.
const MOST_COMPARED: usize = 8;
/// Art with fewer pixels than this, on either side, lacks detail that the other has. Both are smoothed once more.
const SHARP_PIXELS: f32 = 42.0;
/// How far a screen's brightness may be from the reference's. Further than that, it is dimmed on purpose.
const GAINS: (f32, f32) = (0.8, 1.25);
/// Levels of difference past which a pixel has little say in the gain, at first and in the end.
const GAIN_LEVELS: [f32; 2] = [40.0, 12.0];
/// The squared contrast that compression alone gives.
const NOISE: f32 = 20.0;
/// The squared contrast from which a pixel counts as detail.
const DETAIL: f32 = 30.0;
/// What a plain pixel weighs beside one of detail. Plain areas agree by chance.
const PLAIN_WEIGHT: f32 = 0.2;
/// Levels of brightness, and of hue, that are a difference in a plain area. Near edges it takes more.
const BRIGHTNESS: f32 = 28.0;
const HUE: f32 = 12.0;

/// Art laid over a scene. All planes are [`FINE`] pixels a side.
pub(super) struct Overlap {
    pub window: Window,
    /// What the scene shows there, at the art's brightness.
    pub seen: Planes,
    pub art: Rendering,
    /// The colour around the art in the scene.
    pub backdrop: [u8; 3],
    /// How much each pixel says: little where it is plain, and nothing outside the art.
    pub weight: Planes,
    /// The share of the edges' strength that differs, from 0 to 2.
    edges: Planes,
    /// The squared difference in colour, where 1 is just noticeable.
    colours: Planes,
}

/// How well a reference must roughly fit to be worth a comparison.
#[derive(Clone, Copy)]
pub(super) struct Promise {
    /// As a share of the best one's likeness.
    pub share: f32,
    /// As a likeness.
    pub least: f32,
}

/// Lays the most promising of `arts` over the scene. Each comes with its tag.
pub(super) fn overlaps<T: Copy + Send + Sync>(
    scene: &Scene,
    arts: &[(T, &Art)],
    promise: Promise,
) -> Vec<(T, Overlap)> {
    let poses = threads::map(arts, |(_, art)| scene.place(art));
    let mut placed: Vec<(_, Pose)> = arts.iter().zip(poses).collect();
    placed.sort_by(|a, b| b.1.likeness.total_cmp(&a.1.likeness));
    let least = placed.first().map_or(0.0, |(_, pose)| pose.likeness * promise.share).max(promise.least);
    placed.retain(|(_, pose)| pose.likeness >= least);
    placed.truncate(MOST_COMPARED);
    threads::map(&placed, |&(&(tag, art), pose)| (tag, Overlap::new(scene, art, pose)))
}

impl Overlap {
    pub fn new(scene: &Scene, art: &Art, pose: Pose) -> Self {
        let mut shrinker = Shrinker::new();
        let window = scene.refine(&mut shrinker, art, pose.window);
        let backdrop = scene.behind(&mut shrinker, art, window);
        let passes = if (art.length as f32).min(window.width * scene.zoom) < SHARP_PIXELS { 2 } else { 1 };
        let mut art = art.render(&art.fine, backdrop);
        art.colour = art.colour.blur(passes);
        let seen = lit_like(scene.view(&mut shrinker, window, FINE).blur(passes), &art);

        let difference = seen.clone().with(&art.colour, |seen, art| seen - art);
        let [ours, theirs, differing] = [&art.colour, &seen, &difference].map(|of| of.detail(3).power().blur(3));
        let edges = ours.clone().with(&theirs, |a, b| a + b + NOISE).with(&differing, |all, part| part / all);
        let difference = difference.blur(2);
        let light = difference.mean(|value| value);
        let hue = difference.with(&light, |value, light| value - light).power();
        let hue = hue.with(&ours, |hue, detail| hue / (HUE * HUE + detail / 2.0));
        let light = light.with(&ours, |light, detail| light * light / (BRIGHTNESS * BRIGHTNESS + 2.0 * detail));
        // Where the art is see-through its colour is a guess.
        let colours = light.with(&hue, |a, b| a + b).with(&art.alpha.clone().blur(2), |all, own| all * own * own);
        let weight = ours.with(&theirs, f32::max).map(|detail| PLAIN_WEIGHT + detail / (detail + DETAIL));
        let weight = weight.with(&art.weight, |detail, art| detail * art);
        Self { window, seen, art, backdrop, weight, edges, colours }
    }

    /// For each pixel, from 0 where the two agree to 1 where they do not. `slack` is the share of edges that may differ.
    pub fn mismatch(&self, slack: f32) -> Planes {
        self.edges.clone().with(&self.colours, |edges, colours| {
            let all = (edges / slack).powi(2) + colours;
            (all / (1.0 + all)).powi(2)
        })
    }
}

/// One minus the weighted mean of a mismatch.
pub(super) fn agreement(mismatch: &Planes, weight: &Planes) -> f32 {
    let total = weight.sum();
    if total > 0.0 { 1.0 - mismatch.dot(weight) / total } else { 0.0 }
}

/// `seen` under the one gain that suits most of the art's pixels.
fn lit_like(seen: Planes, art: &Rendering) -> Planes {
    let mut gain = 1.0;
    for levels in GAIN_LEVELS {
        let error = seen.clone().with(&art.colour, |seen, art| seen * gain - art).power();
        let say = error.with(&art.weight, |error, weight| weight / (1.0 + error / (levels * levels)).powi(2));
        let weighted = seen.clone().with(&say, |seen, say| seen * say);
        gain = ((weighted.dot(&art.colour) + 1.0) / (weighted.dot(&seen) + 1.0)).clamp(GAINS.0, GAINS.1);
    }
    seen.map(|value| value * gain)
}
