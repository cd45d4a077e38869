//! Round faces that differ only in colour and mood, in a meadow.

use super::Theme;
use crate::art::pen::{Ink, Pen, WHITE, downward, ink};
use crate::art::shapes::{arc, circle, line, oval, polygon, slab};

pub static THEME: Theme = Theme {
    piece,
    scenery,
    sky: [ink(0x56b8f0), ink(0xa8e2fa), ink(0xeafbe0)],
    rim: ink(0x8a5a33),
    tray: ink(0xd9bd8a),
    cells: [ink(0xfaedcd), ink(0xeedbb0)],
    card: ink(0xfaedcd),
    text: ink(0x54351c),
    accent: ink(0x3f8f3a),
    wood: ink(0xb87a42),
    round: 0.3,
    gap: 0.0,
    aspect: 1.0,
};

const DARK: Ink = ink(0x2b1d2a);

fn piece(pen: &mut Pen, kind: usize) {
    let color = ink([0xf2493f, 0x3fa2f2, 0xffcd29, 0x62c23c, 0x9560e0, 0xff9ccb][kind]);
    let head = slab((0.0, 0.0), 0.8, 0.77, 0.76);
    pen.shadow(&head);
    pen.edged(&head, downward(-0.8, 0.8, &[color.lit(0.25), color, color.lit(-0.14)]), 0.05, color.lit(-0.5));
    for side in [-1.0, 1.0] {
        eye(pen, kind, side);
    }
    match kind {
        0 => pen.stroke(&arc((-0.24, 0.46), (0.0, 0.24), (0.24, 0.46)), 0.08, DARK),
        1 => pen.fill(&oval((0.0, 0.4), 0.13, 0.17), DARK),
        2 => {
            pen.edged(&arc((-0.34, 0.18), (0.0, 0.92), (0.34, 0.18)), DARK, 0.02, DARK);
            pen.fill(&oval((0.0, 0.45), 0.13, 0.08), ink(0xff7080));
        }
        3 => {
            pen.fill(&polygon(&[(0.06, 0.42), (0.26, 0.36), (0.2, 0.6)]), WHITE);
            pen.stroke(&arc((-0.34, 0.3), (0.0, 0.54), (0.34, 0.3)), 0.08, DARK);
        }
        4 => pen.stroke(&line(&[(-0.16, 0.38), (0.16, 0.38)]), 0.08, DARK),
        _ => pen.stroke(&arc((-0.14, 0.28), (0.0, 0.46), (0.14, 0.28)), 0.07, DARK),
    }
}

fn eye(pen: &mut Pen, kind: usize, side: f32) {
    let x = 0.3 * side;
    match kind {
        2 => pen.stroke(&arc((x - 0.14, -0.1), (x, -0.38), (x + 0.14, -0.1)), 0.09, DARK),
        4 => pen.stroke(&arc((x - 0.16, -0.08), (x, 0.12), (x + 0.16, -0.08)), 0.09, DARK),
        5 => {
            pen.fill(&oval((x * 1.6, 0.2), 0.15, 0.1), ink(0xf2609e));
            pen.fill(&oval((x, -0.08), 0.11, 0.15), DARK);
            pen.fill(&circle((x - 0.03, -0.14), 0.045), WHITE);
        }
        _ => {
            pen.fill(&oval((x, -0.12), 0.2, 0.23), WHITE);
            pen.fill(&circle((x + if kind == 3 { 0.07 } else { 0.0 }, -0.09), 0.11), DARK);
        }
    }
    if kind == 0 {
        pen.stroke(&line(&[(x * 1.7, -0.42), (x * 0.35, -0.25)]), 0.11, DARK);
    }
}

fn scenery(pen: &mut Pen, top: f32) {
    pen.fill(&circle((0.43, 0.07 - top), 0.05), ink(0xfff0a0));
    for (x, part, size) in [(-0.42, 0.8, 0.03), (0.4, 0.6, 0.026), (-0.1, 0.94, 0.024), (0.16, 0.88, 0.02)] {
        for (right, up, radius) in [(-1.1, 0.0, 0.7), (0.0, 0.35, 1.05), (1.15, 0.05, 0.75)] {
            pen.fill(&circle((x + right * size, -part * top - up * size), radius * size), WHITE);
        }
    }
    for (x, width, height, color) in
        [(0.34, 0.42, 0.19, 0xa5dc7c), (-0.36, 0.44, 0.15, 0x82cc62), (0.1, 0.7, 0.08, 0x5fb84e)]
    {
        pen.fill(&oval((x, 0.0), width, height), ink(color));
    }
    let mut rng = fastrand::Rng::with_seed(6);
    for _ in 0..30 {
        let center = (rng.f32() - 0.5, -rng.f32() * 0.07);
        pen.edged(&circle(center, 0.002), ink(0xffd23f), 0.003, WHITE);
    }
}
