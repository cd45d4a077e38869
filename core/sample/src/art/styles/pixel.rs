//! Pixel art, in a dungeon.

use super::Theme;
use crate::art::pen::{Pen, WHITE, ink};
use crate::art::shapes::slab;

pub static THEME: Theme = Theme {
    piece,
    scenery,
    sky: [ink(0x1a1622); 3],
    rim: ink(0x8b93af),
    tray: ink(0x14111c),
    cells: [ink(0x333247); 2],
    card: ink(0x221f30),
    text: ink(0xf4f0dc),
    accent: ink(0xffc94a),
    wood: ink(0xa86f3c),
    round: 0.0,
    gap: 0.03,
    aspect: 1.0,
};

/// A heart, a flask, a coin, a slime, a toadstool and a skull, side by side. `o` is the piece's colour,
/// `+` and `-` its light and shade, `w` white, `k` black and `t` tan.
const SHEET: [&str; 12] = [
    "............ ....tttt.... ....++++.... ............ ...oooooo... ...oooooo...",
    ".+++o..oooo. ....tttt.... ..++oooooo.. .....++..... ..o+wwoooo-. .oowwoooooo.",
    "++woooooooo- ....w..w.... .+woo----oo. ....++oo.... .o+owwoowwo- oowoooooooo-",
    "+wooooooooo- ....w..w.... .+oo-oooo+o. ...+woooo... owoooooowwo- ooooooooooo-",
    "+oooooooooo- ...w++++w... +oo-oo+oo+o- ..+woooooo.. wwooowwoooo- okkkooookkk-",
    "ooooooooooo- ..w+oooooo.. +oo-oo+oo+o- .+ooooooooo. oooooww-oo-- okkkooookkk-",
    ".ooooooooo-. .w+woooooo-. +oo-oo+oo+o- .+owkooowko. .----------. okkkooookkk-",
    "..ooooooo-.. .+woooooo+-. +oo-oo+oo+o- +ookkoookko- ....tttt.... .ooookkooo-.",
    "...ooooo-... .+oooo+ooo-. .ooo-oooo+-. +oooooooooo- ...twtttt... ..oooooo--..",
    "....ooo-.... .ooooooooo-. .oooo++++--. oooookkooo-- ...twtttt... ..ooooooo-..",
    ".....o-..... ..oooooo--.. ..oooooo--.. oooooooo---- ...tttttt... ..okokkoko..",
    "............ ...------... ....----.... .----------. ....tttt.... ..o.o..o.-..",
];
const SIDE: usize = SHEET.len();
const DOT: f32 = 2.0 / 15.0;

fn piece(pen: &mut Pen, kind: usize) {
    let (color, black) = (ink([0xe83548, 0x3b8cf0, 0xf7c230, 0x52c848, 0xb050e0, 0xdcdad0][kind]), ink(0x0e0b16));
    let dots = SHEET.iter().enumerate().flat_map(|(row, line)| {
        let marks = line.bytes().skip(kind * (SIDE + 1)).take(SIDE).enumerate().filter(|&(_, mark)| mark != b'.');
        marks.map(move |(col, mark)| ([col, row].map(|at| (at as f32 + 0.5 - SIDE as f32 / 2.0) * DOT).into(), mark))
    });
    pen.smooth = false;
    for (center, _) in dots.clone() {
        pen.fill(&slab(center, DOT * 1.5, DOT * 0.5, 0.0), black);
        pen.fill(&slab(center, DOT * 0.5, DOT * 1.5, 0.0), black);
    }
    for (center, mark) in dots {
        let shade = match mark {
            b'+' => color.lit(0.4),
            b'-' => color.lit(-0.35),
            b'w' => WHITE,
            b'k' => black,
            b't' => ink(0xe0bf94),
            _ => color,
        };
        pen.fill(&slab(center, DOT * 0.5, DOT * 0.5, 0.0), shade);
    }
    pen.smooth = true;
}

fn scenery(pen: &mut Pen, top: f32) {
    const BRICK: (f32, f32) = (0.07, 0.034);
    let mut rng = fastrand::Rng::with_seed(2);
    pen.smooth = false;
    for row in 0..=(top / BRICK.1) as i32 {
        for col in -8..=8 {
            let (x, y) = ((col as f32 + (row % 2) as f32 / 2.0) * BRICK.0, (-row as f32 - 0.5) * BRICK.1);
            let color = ink(if rng.u8(..9) == 0 { 0x3a4f45 } else { 0x4a3a4e }).lit(-rng.f32() * 0.35);
            pen.fill(&slab((x, y), BRICK.0 * 0.47, BRICK.1 * 0.44, 0.0), color);
            pen.fill(&slab((x, y - BRICK.1 * 0.38), BRICK.0 * 0.47, BRICK.1 * 0.06, 0.0), color.lit(0.1));
        }
    }
    pen.smooth = true;
}
