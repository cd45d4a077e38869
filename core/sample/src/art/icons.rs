//! Icons, each in a square from -1 to 1.

use tiny_skia::Path;

use super::pen::{GOLD, Ink, Pen, WHITE, Xy, downward, ink};
use super::shapes::{arc, circle, heart, line, oval, polygon, ring, rounded, slab};
use super::{outdoors, people};
use crate::Stuff;

/// One for each quality of an item.
const TINTS: [u32; 10] =
    [0x7c8594, 0xcfd8e3, 0xffc62e, 0x9c6b3c, 0x8fe3ff, 0xf4512c, 0x6a5be0, 0x3fae49, 0xf3ee9a, 0xff85b0];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Icon {
    Play,
    Next,
    Retry,
    Close,
    Back,
    Gear,
    Pause,
    Lock,
    Flag,
    Bag,
    Book,
    House,
    Video,
    Trash,
    Code,
    Pencil,
    Speech,
    Gem,
    Gems,
    Coin,
    Hammer,
    Star,
    Stone,
    Pin,
    Gift,
    Bell,
    Warning,
    BankCard,
    BrokenHeart,
    Castle,
    Swap {
        across: bool,
    },
    /// Which thing, and of which quality.
    Thing(usize, usize),
    Person(usize),
    Stuff(Stuff),
    Hero,
    Bush,
    Chest,
    Workbench,
    Joystick,
    Hand,
    Grid,
    Leaf,
    Tree,
}

/// A shape that is lit from above, inside a darker edge.
pub fn solid(pen: &mut Pen, path: &Path, color: Ink) {
    pen.edged(path, downward(-1.0, 1.0, &[color.lit(0.3), color.lit(-0.08)]), 0.055, color.lit(-0.5));
}

pub fn draw(pen: &mut Pen, icon: Icon) {
    let white = |pen: &mut Pen, width: f32, points: &[Xy]| pen.stroke(&line(points), width, WHITE);
    match icon {
        Icon::Play => pen.fill(&rounded(&[(-0.65, -0.95), (0.95, 0.0), (-0.65, 0.95)], 0.3), WHITE),
        Icon::Next => {
            [-0.7, 0.1].into_iter().for_each(|x| white(pen, 0.34, &[(x, -0.68), (x + 0.62, 0.0), (x, 0.68)]));
        }
        Icon::Retry => {
            white(pen, 0.3, &ring(24, &[0.66])[5..]);
            pen.fill(&polygon(&[(-0.2, -1.0), (0.5, -0.62), (-0.2, -0.22)]), WHITE);
        }
        Icon::Close => [-0.6, 0.6].into_iter().for_each(|y| white(pen, 0.38, &[(-0.6, y), (0.6, -y)])),
        Icon::Back => {
            white(pen, 0.34, &[(-0.08, -0.66), (-0.74, 0.0), (-0.08, 0.66)]);
            white(pen, 0.34, &[(-0.7, 0.0), (0.76, 0.0)]);
        }
        Icon::Gear => {
            pen.stroke(&circle((0.0, 0.0), 0.5), 0.42, WHITE);
            for tooth in 0..8 {
                pen.placed((0.0, 0.0), 1.0, tooth as f32 * 45.0, |pen| {
                    pen.fill(&slab((0.0, 0.76), 0.18, 0.2, 0.08), WHITE)
                });
            }
        }
        Icon::Pause => [-0.38, 0.38].into_iter().for_each(|x| pen.fill(&slab((x, 0.0), 0.23, 0.75, 0.15), WHITE)),
        Icon::Lock => {
            pen.stroke(&slab((0.0, -0.25), 0.42, 0.58, 0.42), 0.22, WHITE);
            pen.fill(&slab((0.0, 0.32), 0.72, 0.54, 0.2), WHITE);
            pen.fill(&oval((0.0, 0.32), 0.14, 0.24), ink(0x5a6170));
        }
        Icon::Flag => {
            white(pen, 0.2, &[(-0.6, -0.85), (-0.6, 0.85)]);
            pen.fill(&polygon(&[(-0.6, -0.85), (0.85, -0.85), (0.45, -0.35), (0.85, 0.15), (-0.6, 0.15)]), WHITE);
        }
        Icon::Bag => {
            pen.stroke(&slab((0.0, -0.35), 0.34, 0.5, 0.4), 0.16, WHITE);
            pen.fill(&rounded(&[(-0.66, -0.35), (0.66, -0.35), (0.82, 0.92), (-0.82, 0.92)], 0.18), WHITE);
        }
        Icon::Book => {
            for side in [-1.0, 1.0] {
                let page = [(0.08 * side, -0.5), (0.95 * side, -0.78), (0.95 * side, 0.55), (0.08 * side, 0.83)];
                pen.fill(&rounded(&page, 0.12), WHITE);
            }
        }
        Icon::House => {
            let half = [(0.98, -0.02), (0.68, -0.02), (0.68, 0.88), (0.2, 0.88), (0.2, 0.25)];
            pen.fill(&mirrored((0.0, -0.92), &half), WHITE);
        }
        Icon::Video => {
            pen.stroke(&slab((0.0, 0.0), 0.88, 0.66, 0.25), 0.2, WHITE);
            pen.fill(&polygon(&[(-0.24, -0.36), (0.38, 0.0), (-0.24, 0.36)]), WHITE);
        }
        Icon::Trash => {
            white(pen, 0.2, &[(-0.75, -0.6), (0.75, -0.6)]);
            white(pen, 0.2, &[(-0.2, -0.82), (0.2, -0.82)]);
            pen.fill(&rounded(&[(-0.62, -0.36), (0.62, -0.36), (0.5, 0.92), (-0.5, 0.92)], 0.15), WHITE);
        }
        Icon::Code => {
            [-1.0, 1.0]
                .into_iter()
                .for_each(|side| white(pen, 0.2, &[(0.45 * side, -0.45), (0.88 * side, 0.0), (0.45 * side, 0.45)]));
            white(pen, 0.18, &[(0.16, -0.7), (-0.16, 0.7)]);
        }
        Icon::Pencil => {
            pen.placed((0.0, 0.0), 1.0, 45.0, |pen| {
                pen.fill(&mirrored((0.0, 1.15), &[(0.27, 0.6), (0.27, -1.0)]), WHITE)
            });
        }
        Icon::Speech => {
            pen.fill(&oval((0.0, -0.12), 0.92, 0.68), WHITE);
            pen.fill(&polygon(&[(-0.55, 0.2), (0.05, 0.45), (-0.7, 0.9)]), WHITE);
        }
        Icon::Gem => {
            solid(pen, &mirrored((0.0, 0.88), &[(0.92, -0.22), (0.5, -0.75)]), ink(0xf03fa8));
            pen.fill(&mirrored((0.0, 0.8), &[(0.36, -0.22), (0.0, -0.72)]), WHITE.alpha(0.4));
            pen.stroke(&line(&[(-0.86, -0.22), (0.86, -0.22)]), 0.06, WHITE.alpha(0.7));
        }
        Icon::Gems => {
            for (at, size, degrees) in
                [((-0.48, -0.2), 0.48, -16.0), ((0.48, -0.2), 0.48, 16.0), ((0.0, 0.25), 0.66, 0.0)]
            {
                pen.placed(at, size, degrees, |pen| draw(pen, Icon::Gem));
            }
        }
        Icon::Coin => {
            solid(pen, &circle((0.0, 0.0), 0.88), GOLD);
            pen.stroke(&circle((0.0, 0.0), 0.56), 0.12, GOLD.lit(-0.25));
        }
        Icon::Hammer => pen.placed((0.0, 0.0), 0.95, 40.0, |pen| {
            solid(pen, &slab((0.0, 0.3), 0.14, 0.8, 0.12), ink(0xd99a4e));
            solid(pen, &slab((0.0, -0.55), 0.66, 0.33, 0.16), ink(0xc3ccd9));
        }),
        Icon::Star => solid(pen, &rounded(&ring(10, &[0.98, 0.5]), 0.14), GOLD),
        Icon::Stone => solid(pen, &circle((0.0, 0.0), 0.8), ink(0xf2dfb4)),
        Icon::Pin => solid(pen, &mirrored((0.0, 0.88), &[(0.8, -0.05), (0.34, -0.05), (0.34, -0.85)]), ink(0xff4757)),
        Icon::Gift => {
            [-0.3, 0.3].into_iter().for_each(|x| solid(pen, &oval((x, -0.64), 0.32, 0.22), GOLD));
            solid(pen, &slab((0.0, 0.32), 0.7, 0.58, 0.1), ink(0xe5403f));
            solid(pen, &slab((0.0, -0.28), 0.84, 0.2, 0.08), ink(0xe5403f));
            solid(pen, &slab((0.0, 0.2), 0.14, 0.7, 0.0), GOLD);
        }
        Icon::Bell => {
            solid(pen, &circle((0.0, 0.68), 0.22), ink(0xd9640f));
            solid(
                pen,
                &rounded(&[(-0.5, -0.88), (0.5, -0.88), (0.6, 0.2), (1.05, 0.62), (-1.05, 0.62), (-0.6, 0.2)], 0.45),
                GOLD,
            );
        }
        Icon::Warning => {
            solid(pen, &rounded(&[(0.0, -0.95), (1.0, 0.8), (-1.0, 0.8)], 0.25), ink(0xe5403f));
            white(pen, 0.2, &[(0.0, -0.3), (0.0, 0.18)]);
            pen.fill(&circle((0.0, 0.52), 0.12), WHITE);
        }
        Icon::BankCard => {
            solid(pen, &slab((0.0, 0.0), 0.92, 0.62, 0.18), ink(0x2b6fd6));
            pen.fill(&slab((0.0, -0.26), 0.92, 0.12, 0.0), ink(0x1a2340));
            pen.fill(&slab((-0.5, 0.26), 0.22, 0.15, 0.06), GOLD);
        }
        Icon::BrokenHeart => {
            pen.placed((0.0, 0.0), 1.1, 0.0, |pen| solid(pen, &heart(), ink(0xe5405f)));
            white(pen, 0.1, &[(0.0, -0.42), (-0.16, -0.1), (0.14, 0.14), (-0.08, 0.42), (0.0, 0.76)]);
        }
        Icon::Castle => {
            solid(pen, &slab((0.0, 0.5), 0.7, 0.4, 0.0), ink(0xb9c2d0));
            for (x, top) in [(-0.66, -0.1), (0.66, -0.1), (0.0, -0.42)] {
                solid(pen, &slab((x, (top + 0.9) / 2.0), 0.2, (0.9 - top) / 2.0, 0.0), ink(0xd7dde8));
                solid(pen, &polygon(&[(x - 0.26, top), (x, top - 0.48), (x + 0.26, top)]), ink(0xe5403f));
                pen.fill(&oval((x, top + 0.28), 0.06, 0.11), ink(0x2b2350));
            }
        }
        Icon::Swap { across } => pen.placed((0.0, 0.0), 1.0, if across { 90.0 } else { 0.0 }, |pen| {
            let half = [(0.55, -0.25), (0.2, -0.25), (0.2, 0.25), (0.55, 0.25), (0.0, 0.88)];
            pen.edged(&mirrored((0.0, -0.88), &half), WHITE, 0.1, ink(0x2b2350));
        }),
        Icon::Thing(which, quality) => thing(pen, which, ink(TINTS[quality])),
        Icon::Person(who) => people::draw(pen, who),
        Icon::Stuff(stuff) => outdoors::stuff(pen, stuff),
        Icon::Hero => outdoors::hero(pen),
        Icon::Bush => outdoors::bush(pen),
        Icon::Chest => outdoors::chest(pen),
        Icon::Workbench => outdoors::workbench(pen),
        Icon::Joystick => outdoors::joystick(pen),
        Icon::Hand => outdoors::hand(pen),
        Icon::Grid => ring(4, &[0.62]).into_iter().for_each(|(x, y)| {
            pen.fill(&slab(((x - y) * 0.7, (x + y) * 0.7), 0.35, 0.35, 0.12), WHITE);
        }),
        Icon::Leaf => {
            pen.fill(&rounded(&[(-0.7, -0.6), (0.9, -0.9), (0.6, 0.7), (-0.7, 0.7)], 0.6), WHITE);
            pen.stroke(&line(&[(-0.8, 0.8), (0.35, -0.35)]), 0.16, ink(0x3cb531));
        }
        Icon::Tree => {
            let half = [(0.55, -0.15), (0.3, -0.15), (0.8, 0.55), (0.16, 0.55), (0.16, 0.95)];
            pen.fill(&mirrored((0.0, -0.95), &half), WHITE);
        }
    }
}

/// A shape that is the same on both sides, from a point on its axis and then those of its right half.
fn mirrored(tip: Xy, right: &[Xy]) -> Path {
    let left = right.iter().rev().filter(|point| point.0 != 0.0).map(|&(x, y)| (-x, y));
    polygon(&[tip].into_iter().chain(right.iter().copied()).chain(left).collect::<Vec<_>>())
}

pub fn thing(pen: &mut Pen, which: usize, color: Ink) {
    let hoop = |pen: &mut Pen, at, radius| {
        pen.stroke(&circle(at, radius), 0.3, color.lit(-0.5));
        pen.stroke(&circle(at, radius), 0.19, color);
    };
    match which {
        0 => {
            solid(pen, &slab((0.0, -0.55), 0.2, 0.35, 0.06), ink(0xd99a4e));
            solid(pen, &circle((0.0, 0.25), 0.64), color);
            pen.stroke(&arc((-0.4, 0.25), (-0.38, -0.08), (-0.1, -0.14)), 0.1, WHITE);
        }
        1 => {
            solid(pen, &mirrored((0.0, -0.9), &[(0.75, -0.62), (0.64, 0.35), (0.0, 0.9)]), color);
            pen.fill(&polygon(&ring(8, &[0.45, 0.16])), WHITE);
        }
        2 => {
            hoop(pen, (0.0, 0.25), 0.55);
            pen.placed((0.0, -0.52), 0.42, 0.0, |pen| solid(pen, &polygon(&ring(6, &[0.95])), color));
        }
        _ => {
            solid(
                pen,
                &polygon(&[(-0.1, -0.1), (0.1, -0.1), (0.1, 0.45), (0.45, 0.45), (0.45, 0.9), (-0.1, 0.9)]),
                color,
            );
            hoop(pen, (0.0, -0.46), 0.34);
        }
    }
}
