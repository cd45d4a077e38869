//! A rough lining up of hundreds of references at once, as one matrix product.
//!
//! A sketch holds which way the edges run, and the colours, in cells of two coarse pixels. Neither depends on what
//! lies behind the art, so a reference's is made once, and a box has one for each place and size.

use super::align::{SLACK, Scene};
use super::art::{Art, COARSE};
use super::planes::{Planes, dot};
use crate::layers::{Dense, Then};

const CELLS: usize = COARSE / 2;
/// The outermost cells are mostly backdrop, and their colours are left out.
const COLOURED: std::ops::Range<usize> = 1..CELLS - 1;
const EDGE_VALUES: usize = 2 * CELLS * CELLS;
/// Each coloured cell has its red, green and blue, and the sum of their squares.
const VALUES: usize = EDGE_VALUES + 4 * (CELLS - 2) * (CELLS - 2);
/// The squared contrast at which an edge counts half.
const FAINT: f32 = 125.0;
/// The contrast that an outline is taken to have with whatever is behind it.
const OUTLINE: f32 = 120.0;
/// How far from the middle, in half sides, edges count in a reference and in a box, and colours in both.
const OWN_REACH: f32 = 0.9;
const SEEN_REACH: f32 = 0.8;
const COLOUR_REACH: f32 = 0.6;
/// What the mean squared distance of colours, with channels from 0 to 1, costs beside the correlation of the edges.
const COLOUR_COST: f32 = 6.0;
/// The share of the side that is sketched of a reference without an outline. The rest is its tile or frame.
const INNER: f32 = 2.0 / 3.0;

/// A reference, as the factors and the addend that turn a box's sketch into a likeness.
#[derive(Debug, Clone)]
pub(super) struct Sketch {
    factors: Vec<f32>,
    addend: f32,
}

impl Sketch {
    pub fn new(art: &Art) -> Self {
        let cutout = if art.outlined { art.coarse.clone() } else { art.fine.middle(INNER, COARSE) };
        let alpha = Planes::split::<1>(cutout.alpha.bytes(), COARSE).map(|alpha| alpha / 255.0);
        let own = Planes::split::<3>(cutout.colour.bytes(), COARSE);
        let usual = |plane: usize| {
            (own.values[plane * own.area()..][..own.area()].iter().sum::<f32>() / alpha.sum().max(1.0)) as u8
        };
        let mut shown = art.render(&cutout, [0, 1, 2].map(usual)).colour;
        shown.values.extend(alpha.values.iter().map(|alpha| alpha * OUTLINE));

        let mut edges = Vec::with_capacity(EDGE_VALUES);
        push_edges(&pooled(&directions(&shown)), 0, 0, &mut edges);
        let edges = Planes { side: CELLS, values: edges };
        let weighted = edges.clone().with(&bell(OWN_REACH), |edge, weight| edge * weight);
        let length = (weighted.dot(&edges) + f32::EPSILON).sqrt();
        let mut factors = weighted.map(|value| value / length).values;

        // The weighted sum of (own - seen)², multiplied out.
        let (own, alpha, middle) = (pooled(&own), pooled(&alpha), bell(COLOUR_REACH));
        let weight = |(x, y): (usize, usize)| cell(&alpha, 0, 2 * x, 2 * y).powi(2) * cell(&middle, 0, x, y);
        let (cost, mut addend) = (COLOUR_COST / coloured().map(weight).sum::<f32>().max(f32::EPSILON), 0.0);
        for (x, y) in coloured() {
            let (cost, solid) = (cost * weight((x, y)), cell(&alpha, 0, 2 * x, 2 * y).max(f32::EPSILON));
            let [red, green, blue, squares] = colour(&own, 2 * x, 2 * y, solid);
            factors.extend([2.0 * red, 2.0 * green, 2.0 * blue, -1.0].map(|factor| factor * cost));
            addend -= squares * cost;
        }
        Self { factors, addend }
    }
}

/// How like the scene each of `sketches` is at its best place and size, up to about 1.
pub(super) fn likenesses(scene: &Scene, sketches: &[&Sketch]) -> Vec<f32> {
    let (middle, mut seen) = (bell(SEEN_REACH).values.repeat(2), Vec::new());
    for (size, view) in scene.views.iter().enumerate() {
        let (edges, colours) = (pooled(&directions(view)), pooled(view));
        // Neighbouring sizes stand in for each other, so they take the near and the far places in turn.
        let places = [SLACK - 1 - size % 2, SLACK, SLACK + 1 + size % 2];
        for (left, top) in places.into_iter().flat_map(|top| places.map(|left| (left, top))) {
            let start = seen.len();
            push_edges(&edges, left, top, &mut seen);
            let squares: [f32; EDGE_VALUES] = std::array::from_fn(|at| seen[start + at].powi(2));
            let scale = (dot(&squares, &middle) + 0.1).sqrt().recip();
            seen[start..].iter_mut().for_each(|edge| *edge *= scale);
            coloured().for_each(|(x, y)| seen.extend(colour(&colours, left + 2 * x, top + 2 * y, 1.0)));
        }
    }
    let poses = Dense::new(VALUES, &vec![0.0; seen.len() / VALUES], false, |value, pose| seen[pose * VALUES + value]);
    let factors = sketches.iter().map(|sketch| &sketch.factors[..]).collect::<Vec<_>>().concat();
    let products = poses.of(&factors, Then::Store);
    let best =
        |(products, sketch): (&[f32], &&Sketch)| products.iter().copied().fold(f32::MIN, f32::max) + sketch.addend;
    products.chunks_exact(poses.outputs).zip(sketches).map(best).collect()
}

/// Two planes: the cosine and sine of twice each edge's angle, which are the same whichever side is the brighter.
fn directions(picture: &Planes) -> Planes {
    let (across, down) = (picture.slope(1), picture.slope(picture.side));
    let planes = (picture.values.len() / picture.area()) as f32;
    let both = across.clone().with(&down, |across, down| across * down).mean(|product| 2.0 * product);
    let (across, down) = (across.power(), down.power());
    let power = across.clone().with(&down, |across, down| across + down + FAINT / planes);
    let mut directions = across.with(&down, |across, down| across - down);
    directions.values.extend(both.values);
    let mut directions = directions.with(&power, |direction, power| direction / power);
    // The slopes are wrong along the border.
    let side = picture.side;
    for plane in directions.values.chunks_exact_mut(side * side) {
        for at in 0..side {
            [at, side * (side - 1) + at, at * side, at * side + side - 1].into_iter().for_each(|at| plane[at] = 0.0);
        }
    }
    directions
}

/// The mean of the cell that starts at each pixel. It is wrong in the last row and column.
fn pooled(picture: &Planes) -> Planes {
    let mut pooled = picture.clone();
    for step in [1, picture.side] {
        let further = pooled.values[step..].to_vec();
        pooled.values.iter_mut().zip(further).for_each(|(value, further)| *value = (*value + further) / 2.0);
    }
    pooled
}

fn push_edges(edges: &Planes, left: usize, top: usize, to: &mut Vec<f32>) {
    for plane in edges.values.chunks_exact(edges.area()) {
        for y in 0..CELLS {
            let row = &plane[(top + 2 * y) * edges.side + left..][..COARSE];
            to.extend(row.as_chunks::<2>().0.iter().map(|pair| pair[0]));
        }
    }
}

/// A cell's channels from 0 to 1, where `solid` is the alpha that they are multiplied by, and their squares' sum.
fn colour(colours: &Planes, x: usize, y: usize, solid: f32) -> [f32; 4] {
    let scale = (255.0 * solid).recip();
    let channel = |plane: usize| cell(colours, plane, x, y) * scale;
    let (red, green, blue) = (channel(0), channel(1), channel(2));
    [red, green, blue, red * red + green * green + blue * blue]
}

fn cell(planes: &Planes, plane: usize, x: usize, y: usize) -> f32 {
    planes.values[(plane * planes.side + y) * planes.side + x]
}

fn coloured() -> impl Iterator<Item = (usize, usize)> {
    COLOURED.flat_map(|y| COLOURED.map(move |x| (x, y)))
}

fn bell(reach: f32) -> Planes {
    Planes::bell(CELLS, [(-1.0, 1.0); 2], reach)
}
