//! Buttons, frames and labels. They are measured in the pages' units, from their own middles.

use super::font::outline;
use super::icons::{self, Icon};
use super::pen::{BLACK, GOLD, Ink, Pen, WHITE, Xy, downward, ink};
use super::shapes::{circle, line, polygon, slab};

const PAPER: Ink = ink(0xfff6e0);
const NAVY: Ink = ink(0x2b2350);
/// Capitals take this part of a line's height.
const CAPITALS: f32 = 0.54;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tone {
    Green,
    Blue,
    Orange,
    Red,
    Purple,
    Grey,
    /// Text on paper.
    Ink,
    /// Text on scenery, with a dark edge.
    White,
}

impl Tone {
    fn ink(self) -> Ink {
        match self {
            Self::Green => ink(0x3cb531),
            Self::Blue => ink(0x2b8be6),
            Self::Orange => ink(0xf78a16),
            Self::Red => ink(0xe5403f),
            Self::Purple => ink(0x9552dd),
            Self::Grey => ink(0x7d8596),
            Self::Ink => ink(0x59371c),
            Self::White => WHITE,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Look {
    /// Centred lines of text.
    Label(Tone),
    /// One line of text that starts at the left.
    Entry,
    Icon(Icon),
    Button(Tone, Option<Icon>),
    /// A button with a price in gems after its text.
    Priced(u32),
    Round(Tone, Icon),
    /// A disc with a number on it.
    Stop(Tone),
    Tab(Icon),
    /// How much of a currency is held.
    Purse(Icon),
    Switch(bool),
    Field {
        focused: bool,
        prompt: bool,
    },
    Ribbon,
    Card,
    Frame,
    /// The meadow's ground, inside its fence.
    Lawn,
    /// A place for one stack of things.
    Slot,
    /// A scroll bar's.
    Thumb,
    /// The tutorial's, around its two cells.
    Outline,
    Logo,
}

/// `(rx, ry)` is half its width and height.
pub fn draw(pen: &mut Pen, look: Look, text: &str, (rx, ry): Xy) {
    let inset = |by: f32, round: f32| slab((0.0, 0.0), rx - by, ry - by, round);
    let icon_at = |pen: &mut Pen, icon, at, size| pen.placed(at, size, 0.0, |pen| icons::draw(pen, icon));
    match look {
        Look::Label(tone) => paragraph(pen, tone, text, (rx, ry)),
        Look::Entry => {
            let height = 2.0 * ry * CAPITALS;
            let width = outline(text, height).map_or(0.0, |letters| letters.bounds().width()).min(2.0 * rx - 1.0);
            pen.text(text, (width / 2.0 + 0.5 - rx, 0.0), height, width, Tone::Ink.ink());
        }
        Look::Icon(icon) => icon_at(pen, icon, (0.0, 0.0), rx),
        Look::Button(tone, icon) => {
            key(pen, tone.ink(), (rx, ry), 0.75 * ry);
            let indent = icon.map_or(0.0, |icon| {
                icon_at(pen, icon, (1.1 * ry - rx, -0.4), 0.6 * ry);
                1.3 * ry
            });
            pen.text(text, (indent / 2.0, -0.4), 0.66 * ry, 2.0 * rx - indent - 0.9 * ry, WHITE);
        }
        Look::Priced(gems) => {
            key(pen, Tone::Green.ink(), (rx, ry), 0.75 * ry);
            pen.text(text, (-7.5, -0.4), 0.56 * ry, 2.0 * rx - 21.0, WHITE);
            icon_at(pen, Icon::Gem, (rx - 13.5, -0.4), 3.2);
            pen.text(&gems.to_string(), (rx - 6.3, -0.4), 0.62 * ry, 7.0, WHITE);
        }
        Look::Round(tone, icon) => {
            disc(pen, tone.ink(), rx);
            icon_at(pen, icon, (0.0, -0.04 * rx), 0.56 * rx);
        }
        Look::Stop(tone) => {
            disc(pen, tone.ink(), rx);
            pen.text(text, (0.0, -0.04 * rx), 0.74 * rx, 1.2 * rx, WHITE);
        }
        Look::Tab(icon) => {
            key(pen, Tone::Purple.ink(), (rx, ry), 4.5);
            icon_at(pen, icon, (0.0, -3.4), 4.6);
            pen.text(text, (0.0, 4.6), 3.3, 2.0 * rx - 5.0, WHITE);
        }
        Look::Purse(icon) => {
            pen.edged(&inset(0.6, ry), NAVY, 0.4, WHITE.alpha(0.7));
            icon_at(pen, icon, (1.15 * ry - rx, 0.0), 0.72 * ry);
            pen.text(text, (0.7 * ry, 0.0), 0.82 * ry, 2.0 * rx - 2.8 * ry, WHITE);
        }
        Look::Switch(on) => {
            let color = if on { Tone::Green } else { Tone::Grey }.ink();
            pen.edged(&inset(0.6, 1.3 * ry), color, 0.4, color.lit(-0.4));
            pen.fill(&circle((if on { rx - ry } else { ry - rx }, 0.0), 0.7 * ry), WHITE);
        }
        Look::Field { focused, prompt } => {
            pen.edged(&inset(0.8, 2.0), WHITE, 0.6, if focused { Tone::Blue } else { Tone::Grey }.ink());
            let room = 2.0 * rx - 8.0;
            pen.text(text, (0.0, 0.0), 4.4, room, if prompt { Tone::Grey.ink() } else { NAVY });
            if focused {
                let end = outline(text, 4.4).map_or(0.0, |letters| letters.bounds().width().min(room) / 2.0 + 1.2);
                pen.stroke(&line(&[(end, -3.6), (end, 3.6)]), 0.5, Tone::Blue.ink());
            }
        }
        Look::Ribbon => {
            let (x, y, color) = (rx - 0.7, ry - 0.7, ink(0xc8327c));
            let band = polygon(&[(-x, -y), (x, -y), (x - 0.5 * y, 0.0), (x, y), (-x, y), (0.5 * y - x, 0.0)]);
            pen.edged(&band, downward(-y, y, &[color.lit(0.12), color.lit(-0.08)]), 0.5, color.lit(-0.45));
            pen.text(text, (0.0, 0.0), 0.78 * ry, 2.0 * (rx - ry) - 1.0, WHITE);
        }
        Look::Card => pen.edged(&inset(0.6, 3.5), PAPER, 0.5, ink(0xc9a46a)),
        Look::Frame => {
            pen.edged(&inset(0.8, 9.0), ink(0xf0b453), 0.6, ink(0x8a5420));
            pen.edged(&inset(3.0, 7.0), PAPER, 0.35, ink(0xc98a35));
        }
        Look::Lawn => pen.edged(&inset(1.0, 3.0), ink(0x8fd065), 1.0, ink(0x8a5420)),
        Look::Slot => pen.edged(&inset(0.5, 2.5), ink(0xf0dfba), 0.35, ink(0xc9a46a)),
        Look::Thumb => pen.edged(&inset(0.25, 1.0), WHITE, 0.2, NAVY),
        Look::Outline => pen.stroke(&inset(0.4, 1.2), 0.7, GOLD),
        Look::Logo => logo(pen, text),
    }
}

/// A raised button.
fn key(pen: &mut Pen, color: Ink, (rx, ry): Xy, round: f32) {
    pen.edged(&slab((0.0, 0.0), rx - 0.6, ry - 0.6, round), color.lit(-0.3), 0.5, color.lit(-0.55));
    let face = slab((0.0, -0.5), rx - 0.6, ry - 1.1, round);
    pen.fill(&face, downward(-ry, ry, &[color.lit(0.22), color, color.lit(-0.06)]));
    pen.stroke(&line(&[(round - rx, 1.5 - ry), (rx - round, 1.5 - ry)]), 0.6, WHITE.alpha(0.4));
}

fn disc(pen: &mut Pen, color: Ink, radius: f32) {
    pen.edged(&circle((0.0, 0.0), 0.92 * radius), WHITE, 0.06 * radius, color.lit(-0.55));
    pen.fill(&circle((0.0, 0.0), 0.82 * radius), color.lit(-0.3));
    pen.fill(&circle((0.0, -0.04 * radius), 0.78 * radius), downward(-radius, radius, &[color.lit(0.22), color]));
}

/// Every line gets the size at which the longest fits.
fn paragraph(pen: &mut Pen, tone: Tone, text: &str, (rx, ry): Xy) {
    /// A short text in a box that is meant for two lines keeps the size of those.
    const TALLEST_ON_PAPER: f32 = 10.0;
    let count = text.lines().count().max(1) as f32;
    let pitch = if tone == Tone::Ink && 2.0 * ry / count > TALLEST_ON_PAPER + 1.0 { ry } else { 2.0 * ry / count };
    let lines: Vec<_> = text.lines().map(|words| outline(words, pitch * CAPITALS)).collect();
    let widest = lines.iter().flatten().map(|letters| letters.bounds().width()).fold(0.0, f32::max);
    for (index, letters) in lines.iter().enumerate() {
        let Some(letters) = letters else { continue };
        let at = (0.0, (index as f32 - (count - 1.0) / 2.0) * pitch);
        pen.placed(at, (1.9 * rx / widest).min(1.0), 0.0, |pen| match tone {
            Tone::White => pen.edged(letters, WHITE, 0.06 * pitch, NAVY),
            _ => pen.fill(letters, tone.ink()),
        });
    }
}

fn logo(pen: &mut Pen, text: &str) {
    let colors = [[ink(0xfff27a), ink(0xff9d1c)], [ink(0xb5f3ff), ink(0x3a9cf2)]];
    for ((word, at), colors) in text.split(' ').zip([(-8.0, -11.0), (4.0, 10.0)]).zip(colors) {
        let Some(letters) = outline(word, 17.0) else { continue };
        pen.placed((at.0, at.1 + 1.2), 1.0, -4.0, |pen| pen.stroke(&letters, 5.0, BLACK.alpha(0.3)));
        pen.placed(at, 1.0, -4.0, |pen| {
            pen.stroke(&letters, 5.0, WHITE);
            pen.edged(&letters, downward(-9.0, 9.0, &colors), 1.4, NAVY);
        });
    }
    pen.placed((27.0, -13.0), 9.0, 12.0, |pen| icons::draw(pen, Icon::Star));
    pen.placed((-33.0, 13.0), 7.0, -14.0, |pen| icons::draw(pen, Icon::Gem));
}
