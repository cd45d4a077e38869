//! Vector art that can be drawn at any size, as a game would on another device.

use tapsight_vision::overlay::text_outline;
use tapsight_vision::{FindOptions, Hit, Image, PixelFormat, Rect, Template};
use tiny_skia::{FillRule, Paint, Path, PathBuilder, Pixmap, Transform};

pub type Rgb = [u8; 3];

pub const GREEN: Rgb = [70, 170, 60];
pub const WHITE: Rgb = [255, 255, 255];

/// Seeded numbers.
pub struct Dice(pub u64);

impl Dice {
    /// A number from 0 up to `limit`.
    pub fn roll(&mut self, limit: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 31).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        (mixed >> 40) as f32 / (1 << 24) as f32 * limit
    }

    pub fn color(&mut self) -> Rgb {
        [0; 3].map(|_| self.roll(256.0) as u8)
    }
}

/// Filled paths in a box.
#[derive(Clone)]
pub struct Art {
    pub size: (f32, f32),
    parts: Vec<(Path, Rgb)>,
}

fn rectangle(x: f32, y: f32, width: f32, height: f32) -> Path {
    PathBuilder::from_rect(tiny_skia::Rect::from_xywh(x, y, width, height).unwrap())
}

impl Art {
    pub fn plate(width: f32, height: f32, color: Rgb) -> Self {
        Self { size: (width, height), parts: vec![(rectangle(0.0, 0.0, width, height), color)] }
    }

    pub fn disc(side: f32, color: Rgb) -> Self {
        Self {
            size: (side, side),
            parts: vec![(PathBuilder::from_circle(side / 2.0, side / 2.0, side / 2.0).unwrap(), color)],
        }
    }

    pub fn button(text: &str, plate: Rgb, ink: Rgb) -> Self {
        let mut button = Self::plate(120.0, 40.0, plate);
        button
            .parts
            .push((text_outline(text, 15.0).unwrap().transform(Transform::from_translate(60.0, 20.0)).unwrap(), ink));
        button
    }

    /// Spots of many colours on this one.
    pub fn spotted(mut self, seed: u64) -> Self {
        let (mut dice, (width, height)) = (Dice(seed), self.size);
        for _ in 0..(9.0 * width.max(height) / width.min(height)) as usize {
            let (x, y) = (width * (0.28 + dice.roll(0.44)), height * (0.28 + dice.roll(0.44)));
            let radius = width.min(height) * (0.08 + dice.roll(0.1));
            self.parts.push((PathBuilder::from_circle(x, y, radius).unwrap(), dice.color()));
        }
        self
    }

    /// A round icon, with transparent corners.
    pub fn icon(side: f32, seed: u64) -> Self {
        Self::disc(side, Dice(!seed).color()).spotted(seed)
    }

    /// `other`, on the middle of this one.
    pub fn under(mut self, other: Self) -> Self {
        let shift = Transform::from_translate((self.size.0 - other.size.0) / 2.0, (self.size.1 - other.size.1) / 2.0);
        self.parts.extend(other.parts.into_iter().map(|(path, color)| (path.transform(shift).unwrap(), color)));
        self
    }

    pub fn recolored(mut self, change: impl Fn(Rgb) -> Rgb) -> Self {
        self.parts.iter_mut().for_each(|(_, color)| *color = change(*color));
        self
    }

    pub fn image(&self) -> Image {
        let mut screen = Screen(Pixmap::new(self.size.0 as u32, self.size.1 as u32).unwrap());
        screen.draw(self, 0.0, 0.0, 1.0);
        screen.image()
    }

    pub fn template(&self) -> Template {
        Template::new(&self.image().frame()).unwrap()
    }
}

#[derive(Clone)]
pub struct Screen(Pixmap);

impl Screen {
    pub fn plain(width: u32, height: u32, [r, g, b]: Rgb) -> Self {
        let mut pixels = Pixmap::new(width, height).unwrap();
        pixels.fill(tiny_skia::Color::from_rgba8(r, g, b, 255));
        Self(pixels)
    }

    /// A screen full of panels.
    pub fn busy(width: u32, height: u32, seed: u64) -> Self {
        let mut dice = Dice(seed);
        let mut screen = Self::plain(width, height, dice.color());
        for _ in 0..width * height / 900 {
            let panel = Art::plate(4.0 + dice.roll(70.0), 4.0 + dice.roll(70.0), dice.color());
            screen.draw(&panel, dice.roll(width as f32) - 20.0, dice.roll(height as f32) - 20.0, 1.0);
        }
        screen
    }

    /// Draws `art`, and gives its box.
    pub fn draw(&mut self, art: &Art, x: f32, y: f32, scale: f32) -> Rect {
        for (path, [r, g, b]) in &art.parts {
            let mut paint = Paint::default();
            paint.set_color_rgba8(*r, *g, *b, 255);
            self.0.fill_path(path, &paint, FillRule::Winding, Transform::from_row(scale, 0.0, 0.0, scale, x, y), None);
        }
        [x, y, art.size.0 * scale, art.size.1 * scale].map(|value| value.round() as usize).into()
    }

    pub fn image(&self) -> Image {
        let straight = self.0.pixels().iter().map(|pixel| pixel.demultiply());
        let bytes = straight.flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]).collect();
        Image::new(bytes, self.0.width() as usize, self.0.height() as usize, PixelFormat::Rgba).unwrap()
    }

    pub fn find(&self, art: &Art) -> Vec<Hit> {
        self.find_with(art, FindOptions::default())
    }

    pub fn find_with(&self, art: &Art, options: FindOptions) -> Vec<Hit> {
        art.template().find_all(&self.image().frame(), &options).unwrap()
    }
}

pub fn gray([r, g, b]: Rgb) -> Rgb {
    PixelFormat::Gray.rgb(&[((77 * u32::from(r) + 150 * u32::from(g) + 29 * u32::from(b)) >> 8) as u8])
}

/// The shared area over the joint area.
pub fn overlap(a: Rect, b: Rect) -> f32 {
    let shared = a.intersect(b).map_or(0, Rect::area);
    shared as f32 / (a.area() + b.area() - shared) as f32
}

/// There is one hit on each of `boxes`, and no other.
#[track_caller]
pub fn assert_hits(hits: &[Hit], boxes: &[Rect]) {
    let all_found = boxes.iter().all(|&rect| hits.iter().any(|hit| overlap(hit.rect, rect) > 0.75));
    assert!(all_found && hits.len() == boxes.len(), "wanted {boxes:?}, got {hits:?}");
}
