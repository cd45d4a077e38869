//! Faceted gems, in a cave.

use super::Theme;
use crate::art::pen::{Pen, WHITE, downward, ink};
use crate::art::shapes::{circle, polygon, ring};

pub static THEME: Theme = Theme {
    piece,
    scenery,
    sky: [ink(0x0a0d26), ink(0x1d1a4a), ink(0x47246b)],
    rim: ink(0xc9a24e),
    tray: ink(0x0c0d1c),
    cells: [ink(0x23253f), ink(0x16172b)],
    card: ink(0x16172b),
    text: ink(0xfff3d6),
    accent: ink(0xe6bd5e),
    wood: ink(0x94633a),
    round: 0.1,
    gap: 0.0,
    aspect: 1.0,
};

fn piece(pen: &mut Pen, kind: usize) {
    let cut = |x: f32, y: f32, corner: f32| {
        let (near_x, near_y) = (x - corner, y - corner);
        vec![
            (-near_x, -y),
            (near_x, -y),
            (x, -near_y),
            (x, near_y),
            (near_x, y),
            (-near_x, y),
            (-x, near_y),
            (-x, -near_y),
        ]
    };
    let (color, corners) = match kind {
        0 => (0xe81e3c, cut(0.68, 0.68, 0.2)),
        1 => (0x2a86f5, vec![(-0.46, -0.62), (0.46, -0.62), (0.82, -0.18), (0.0, 0.8), (-0.82, -0.18)]),
        2 => (0xf7c619, ring(4, &[0.86, 0.72])),
        3 => (0x17c45f, ring(6, &[0.8])),
        4 => (0xbb3fe8, vec![(0.0, -0.78), (0.82, 0.66), (-0.82, 0.66)]),
        _ => (0xc3d0de, ring(10, &[0.76])),
    };
    let (color, outline) = (ink(color), polygon(&corners));
    pen.shadow(&outline);
    pen.edged(&outline, color, 0.035, color.lit(-0.65));
    let middle = corners.iter().map(|corner| corner.1).sum::<f32>() / corners.len() as f32;
    let table: Vec<_> = corners.iter().map(|&(x, y)| (x * 0.52, middle + (y - middle) * 0.52 - 0.02)).collect();
    for index in 0..corners.len() {
        let next = (index + 1) % corners.len();
        let (a, b) = (corners[index], corners[next]);
        // The light comes from the upper left.
        let facing = (0.8 * (b.0 - a.0) - 0.6 * (b.1 - a.1)) / (b.0 - a.0).hypot(b.1 - a.1);
        pen.fill(&polygon(&[a, b, table[next], table[index]]), color.lit(facing * 0.45));
        pen.fill(&polygon(&[a, table[next], table[index]]), color.lit(facing * 0.45 - 0.12));
    }
    pen.fill(&polygon(&table), downward(-0.4, 0.5, &[color.lit(0.35), color.lit(-0.05)]));
    pen.stroke(&polygon(&table), 0.025, WHITE.alpha(0.55));
    pen.placed(table[0], 0.2, 0.0, |pen| pen.fill(&polygon(&ring(8, &[1.0, 0.22])), WHITE));
}

fn scenery(pen: &mut Pen, top: f32) {
    let mut rng = fastrand::Rng::with_seed(9);
    for _ in 0..120 {
        let center = (rng.f32() - 0.5, -rng.f32() * top);
        pen.fill(&circle(center, 0.0005 + rng.f32() * 0.0012), WHITE.alpha(0.2 + rng.f32() * 0.5));
    }
    for _ in 0..34 {
        let x = rng.f32() - 0.5;
        let (height, color) = (0.05 + x * x * rng.f32() * 1.1, ink(0x5b3aa8).lit(-rng.f32() * 0.55));
        pen.placed((x, 0.02), height, rng.f32() * 40.0 - 20.0, |pen| {
            for (side, face) in [(-0.13, color.lit(0.12)), (0.13, color.lit(-0.25))] {
                pen.fill(&polygon(&[(0.0, 0.0), (side * 0.7, 0.0), (side, -0.78), (0.0, -1.0)]), face);
            }
        });
    }
}
