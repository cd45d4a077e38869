//! Glossy sweets, among lollipop hills.

use super::Theme;
use crate::art::pen::{Pen, WHITE, downward, ink, outward};
use crate::art::shapes::{arc, circle, droplet, heart, line, oval, ring, rounded, slab};

pub static THEME: Theme = Theme {
    piece,
    scenery,
    sky: [ink(0x74c8ff), ink(0xc9c4ff), ink(0xffd3e8)],
    rim: ink(0xfff4fa),
    tray: ink(0x2f2a63),
    cells: [ink(0x453f86), ink(0x3c3779)],
    card: ink(0xffe3f0),
    text: ink(0x5a2a6e),
    accent: ink(0xe8438f),
    wood: ink(0xc98a4b),
    round: 0.26,
    gap: 0.018,
    aspect: 1.06,
};

fn piece(pen: &mut Pen, kind: usize) {
    let (color, shape, glint) = match kind {
        0 => (0xf5283f, heart(), (-0.4, -0.34)),
        1 => (0x2196ff, circle((0.0, 0.0), 0.73), (-0.28, -0.38)),
        2 => (0xffd21f, droplet(), (-0.2, -0.2)),
        3 => (0x35cc3f, slab((0.0, 0.0), 0.66, 0.66, 0.42), (-0.28, -0.36)),
        4 => (0xb445f5, rounded(&ring(12, &[1.0, 0.56]), 0.4), (-0.2, -0.3)),
        _ => (0xff8415, oval((0.0, 0.0), 0.56, 0.48), (-0.2, -0.22)),
    };
    let color = ink(color);
    let (body, edge) = (outward((-0.15, -0.25), 1.2, &[color.lit(0.4), color, color.lit(-0.35)]), color.lit(-0.5));
    pen.placed((0.0, 0.0), 1.0, if kind == 5 { -35.0 } else { 0.0 }, |pen| {
        if kind == 5 {
            for side in [-1.0, 1.0] {
                let wrapper =
                    rounded(&[(0.3 * side, 0.0), (0.95 * side, -0.44), (0.86 * side, 0.0), (0.95 * side, 0.44)], 0.12);
                pen.edged(&wrapper, color.lit(0.2), 0.04, edge);
            }
        }
        pen.shadow(&shape);
        pen.edged(&shape, body, 0.04, edge);
    });
    match kind {
        1 => pen.stroke(&arc((-0.68, 0.08), (0.0, 0.44), (0.68, 0.08)), 0.13, color.lit(0.6)),
        4 => pen.fill(&circle((0.0, 0.02), 0.2), color.lit(0.55)),
        _ => {}
    }
    pen.placed((0.0, 0.0), 0.8, if kind == 5 { -35.0 } else { 0.0 }, |pen| {
        pen.fill(&shape, downward(-0.8, 0.1, &[WHITE.alpha(0.45), WHITE.alpha(0.0)]));
    });
    pen.placed(glint, 1.0, -40.0, |pen| pen.fill(&oval((0.0, 0.0), 0.19, 0.095), WHITE.alpha(0.92)));
}

fn scenery(pen: &mut Pen, top: f32) {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..26 {
        let center = (rng.f32() - 0.5, -rng.f32() * top);
        pen.fill(&circle(center, 0.006 + rng.f32() * 0.03), WHITE.alpha(0.2));
    }
    for (x, height, radius, color) in
        [(-0.42, 0.27, 0.055, 0xff6fae), (0.41, 0.31, 0.062, 0x58cfc0), (0.47, 0.19, 0.036, 0xffb347)]
    {
        pen.placed((x, -height), radius, 0.0, |pen| {
            pen.stroke(&line(&[(0.0, 0.0), (0.0, 6.0)]), 0.16, WHITE);
            pen.fill(&circle((0.0, 0.0), 1.0), ink(color));
            let swirl = ring(40, &[1.0]).into_iter().cycle().take(110).enumerate();
            let swirl: Vec<_> =
                swirl.map(|(step, (x, y))| (x * step as f32 / 125.0, y * step as f32 / 125.0)).collect();
            pen.stroke(&line(&swirl), 0.13, WHITE.alpha(0.85));
        });
    }
    for (x, width, height, color) in
        [(-0.36, 0.36, 0.15, 0xffb3d6), (0.38, 0.34, 0.13, 0xe0b3ff), (0.0, 0.62, 0.075, 0xff8fc0)]
    {
        pen.fill(&oval((x, 0.0), width, height), ink(color));
    }
}
