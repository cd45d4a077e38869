//! What stands in the meadow or goes into the inventory, each in a square from -1 to 1.

use super::icons::{solid, thing};
use super::pen::{GOLD, Pen, WHITE, ink};
use super::shapes::{arc, circle, line, oval, polygon, ring, rounded, slab};
use crate::Stuff;

pub fn stuff(pen: &mut Pen, stuff: Stuff) {
    let (timber, leaf) = (ink(0x9c6234), ink(0x2f8f3a));
    match stuff {
        Stuff::Wood => pen.placed((0.0, 0.0), 1.0, -30.0, |pen| {
            solid(pen, &slab((0.0, 0.0), 0.8, 0.36, 0.2), timber);
            solid(pen, &oval((0.62, 0.0), 0.24, 0.35), ink(0xf0cf96));
            [-0.14, 0.14].into_iter().for_each(|y| pen.stroke(&line(&[(y - 0.5, y), (y, y)]), 0.07, timber.lit(-0.5)));
        }),
        Stuff::Stone => {
            let outline = [(-0.85, 0.6), (-0.7, -0.2), (-0.15, -0.7), (0.55, -0.45), (0.88, 0.6)];
            solid(pen, &rounded(&outline, 0.15), ink(0x8b919c));
            pen.stroke(&line(&[(-0.15, -0.6), (0.05, 0.0), (0.6, 0.25)]), 0.08, ink(0x4d525c));
            pen.stroke(&line(&[(0.05, 0.0), (-0.35, 0.45)]), 0.08, ink(0x4d525c));
        }
        Stuff::Berry => {
            solid(pen, &oval((0.2, -0.62), 0.45, 0.2), leaf);
            for (x, y) in [(-0.38, -0.08), (0.38, -0.05), (0.0, 0.48)] {
                solid(pen, &circle((x, y), 0.38), ink(0x5b3fd0));
                pen.fill(&circle((x - 0.12, y - 0.12), 0.08), WHITE);
            }
        }
        Stuff::Iron => {
            solid(pen, &polygon(&[(-0.6, -0.1), (0.6, -0.1), (0.88, 0.55), (-0.88, 0.55)]), ink(0x56708f));
            solid(pen, &polygon(&[(-0.4, -0.55), (0.4, -0.55), (0.6, -0.1), (-0.6, -0.1)]), ink(0xc9dcf0));
        }
        Stuff::Pickaxe => pen.placed((0.0, 0.0), 0.95, 35.0, |pen| {
            solid(pen, &slab((0.0, 0.15), 0.12, 0.8, 0.1), timber);
            solid(pen, &rounded(&[(-0.9, -0.2), (0.0, -0.95), (0.9, -0.2), (0.0, -0.45)], 0.2), ink(0x3fb6c9));
        }),
        Stuff::Mushroom => {
            solid(pen, &slab((0.0, 0.4), 0.26, 0.45, 0.2), ink(0xf3e3c3));
            solid(pen, &rounded(&[(-0.95, 0.15), (-0.6, -0.8), (0.6, -0.8), (0.95, 0.15)], 0.4), ink(0xe0662b));
            [(-0.4, -0.2), (0.05, -0.5), (0.42, -0.15)].into_iter().for_each(|at| pen.fill(&circle(at, 0.14), WHITE));
        }
        Stuff::Fish => {
            solid(pen, &polygon(&[(0.3, 0.0), (0.88, -0.5), (0.88, 0.5)]), ink(0x2b6fd6));
            solid(pen, &oval((-0.2, 0.0), 0.68, 0.44), ink(0x4aa8f0));
            pen.fill(&circle((-0.52, -0.1), 0.1), ink(0x1a2340));
            pen.stroke(&arc((-0.25, -0.3), (-0.05, 0.0), (-0.25, 0.3)), 0.07, WHITE);
        }
        Stuff::Apple => {
            solid(pen, &oval((0.0, 0.2), 0.72, 0.66), ink(0xdc2a35));
            pen.stroke(&line(&[(0.0, -0.35), (-0.08, -0.8)]), 0.12, timber.lit(-0.4));
            solid(pen, &oval((0.34, -0.66), 0.3, 0.15), leaf);
        }
        Stuff::Potion => thing(pen, 0, ink(0xff85b0)),
        Stuff::Shield => thing(pen, 1, ink(0x1f9c8a)),
        Stuff::Ring => thing(pen, 2, ink(0xb04be0)),
        Stuff::Key => thing(pen, 3, GOLD),
    }
}

pub fn hero(pen: &mut Pen) {
    solid(pen, &rounded(&[(-0.4, 0.1), (0.4, 0.1), (0.62, 0.9), (-0.62, 0.9)], 0.2), ink(0x2b5fe6));
    solid(pen, &circle((0.0, -0.15), 0.48), ink(0xffd9b8));
    solid(pen, &rounded(&[(-0.75, -0.35), (0.0, -1.0), (0.75, -0.35)], 0.12), ink(0xe5403f));
    [-0.18, 0.18].into_iter().for_each(|x| pen.fill(&oval((x, -0.05), 0.07, 0.11), ink(0x2b2350)));
}

pub fn bush(pen: &mut Pen) {
    solid(pen, &rounded(&ring(16, &[0.98, 0.76]), 0.15), ink(0x1f6b35));
    for at in [(-0.3, -0.25), (0.32, -0.1), (-0.05, 0.35)] {
        pen.fill(&circle(at, 0.18), ink(0x4fae55));
    }
}

pub fn chest(pen: &mut Pen) {
    solid(pen, &slab((0.0, 0.3), 0.85, 0.42, 0.08), ink(0x8a4a20));
    solid(pen, &slab((0.0, -0.36), 0.88, 0.32, 0.3), ink(0xb4672d));
    [-0.52, 0.52].into_iter().for_each(|x| pen.fill(&slab((x, 0.02), 0.09, 0.68, 0.0), GOLD));
    solid(pen, &slab((0.0, 0.02), 0.15, 0.2, 0.06), GOLD);
}

pub fn workbench(pen: &mut Pen) {
    [-0.6, 0.6].into_iter().for_each(|x| solid(pen, &slab((x, 0.48), 0.14, 0.38, 0.0), ink(0x6e4424)));
    solid(pen, &slab((0.0, 0.08), 0.9, 0.17, 0.05), ink(0xe0b070));
    let anvil = [(-0.7, -0.72), (0.5, -0.72), (0.5, -0.48), (0.2, -0.4), (0.4, -0.15), (-0.35, -0.15), (-0.2, -0.42)];
    solid(pen, &polygon(&anvil), ink(0x4a5263));
}

pub fn joystick(pen: &mut Pen) {
    pen.edged(&circle((0.0, 0.0), 0.92), ink(0x2b2350), 0.05, WHITE);
    for quarter in 0..4 {
        pen.placed((0.0, 0.0), 1.0, quarter as f32 * 90.0, |pen| {
            pen.fill(&polygon(&[(-0.16, -0.62), (0.0, -0.82), (0.16, -0.62)]), WHITE)
        });
    }
    solid(pen, &circle((0.0, 0.0), 0.42), ink(0xc3ccd9));
}

pub fn hand(pen: &mut Pen) {
    pen.fill(&slab((0.08, 0.42), 0.6, 0.48, 0.35), WHITE);
    for (x, top) in [(-0.38, -0.6), (-0.07, -0.82), (0.24, -0.76), (0.55, -0.5)] {
        pen.stroke(&line(&[(x, 0.2), (x, top)]), 0.25, WHITE);
    }
    pen.stroke(&line(&[(-0.4, 0.55), (-0.82, 0.08)]), 0.26, WHITE);
}
