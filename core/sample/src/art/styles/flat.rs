//! Flat tiles with white symbols, on paper.

use super::Theme;
use crate::art::pen::{Pen, WHITE, ink};
use crate::art::shapes::{circle, droplet, heart, line, polygon, ring, rounded, slab};

pub static THEME: Theme = Theme {
    piece,
    scenery,
    sky: [ink(0xf7f1e6); 3],
    rim: ink(0xe2d8c6),
    tray: WHITE,
    cells: [WHITE; 2],
    card: WHITE,
    text: ink(0x2f3a4a),
    accent: ink(0x6d7889),
    wood: ink(0xb99a78),
    round: 0.2,
    gap: 0.0,
    aspect: 1.0,
};

fn piece(pen: &mut Pen, kind: usize) {
    let color = ink([0xef5b5b, 0x3d8fe0, 0xf5b82e, 0x3fbf83, 0x9467d8, 0x46546a][kind]);
    pen.fill(&slab((0.0, 0.03), 0.88, 0.87, 0.34), color.lit(-0.2));
    pen.fill(&slab((0.0, -0.04), 0.88, 0.84, 0.34), color);
    pen.placed((0.0, -0.04), 0.56, 0.0, |pen| match kind {
        0 => pen.fill(&heart(), WHITE),
        1 => pen.fill(&droplet(), WHITE),
        2 => pen.fill(&rounded(&ring(10, &[1.0, 0.47]), 0.12), WHITE),
        3 => pen.fill(
            &polygon(&[(0.25, -0.9), (0.12, -0.18), (0.6, -0.18), (-0.25, 0.9), (-0.12, 0.18), (-0.6, 0.18)]),
            WHITE,
        ),
        4 => pen.stroke(&circle((0.0, 0.0), 0.6), 0.32, WHITE),
        _ => [(0.62, 0.0), (0.0, 0.62)]
            .into_iter()
            .for_each(|(x, y)| pen.stroke(&line(&[(-x, -y), (x, y)]), 0.38, WHITE)),
    });
}

fn scenery(pen: &mut Pen, top: f32) {
    for (center, radius, color) in
        [((-0.42, 0.0), 0.24, 0xf8d9c4), ((0.4, -top), 0.26, 0xcfe6df), ((0.42, -0.07), 0.05, 0xf6e2a6)]
    {
        pen.fill(&circle(center, radius), ink(color));
    }
    pen.stroke(&circle((-0.44, 0.07 - top), 0.09), 0.012, ink(0xdcd5ee));
}
