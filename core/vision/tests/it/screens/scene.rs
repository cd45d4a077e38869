//! Made-up game screens. They are laid out on 640x360 units and drawn at any scale.

use tapsight_vision::shrink::Shrinker;
use tapsight_vision::{Image, PixelFormat, Rect};

pub const WHITE: [u8; 3] = [245, 245, 240];
pub const INK: [u8; 3] = [30, 30, 50];
const BLUE: [u8; 3] = [40, 70, 140];
const GOLD: [u8; 3] = [240, 190, 60];

pub fn hash(value: usize) -> usize {
    let mixed = (value as u32).wrapping_add(0x9E37_79B9).wrapping_mul(2_654_435_761);
    ((mixed ^ mixed >> 15).wrapping_mul(2_246_822_519) >> 8) as usize
}

/// A picture with two pixels to a unit.
#[derive(Clone)]
pub struct Scene(pub Image);

impl Scene {
    pub fn new(width: usize, color: [u8; 3]) -> Self {
        Self(Image::new(color.repeat(width * 2 * 720), width * 2, 720, PixelFormat::Rgb).unwrap())
    }

    pub fn paint(
        mut self,
        [x, y, width, height]: [usize; 4],
        color: impl Fn(usize, usize, [u8; 3]) -> [u8; 3],
    ) -> Self {
        let (bounds, pitch) = (self.0.frame().bounds(), self.0.width());
        let area = Rect::new(2 * x, 2 * y, 2 * width, 2 * height).intersect(bounds).unwrap_or_default();
        let pixels = self.0.bytes_mut().as_chunks_mut().0;
        for row in area.y..area.bottom() {
            for column in area.x..area.right() {
                pixels[row * pitch + column] = color(column - 2 * x, row - 2 * y, pixels[row * pitch + column]);
            }
        }
        self
    }

    pub fn fill(self, area: [usize; 4], color: [u8; 3]) -> Self {
        self.paint(area, |_, _, _| color)
    }

    /// Each letter is a pattern of 3 by 5 dots.
    pub fn text(self, x: usize, y: usize, text: &str, color: [u8; 3]) -> Self {
        self.paint([x, y, 8 * text.len(), 10], |x, y, ground| {
            let (letter, column, row) = (text.as_bytes()[x / 16], x % 16 / 4, y / 4);
            if letter != b' ' && column < 3 && hash(letter.into()) >> (3 * row + column) & 1 == 1 {
                color
            } else {
                ground
            }
        })
    }

    /// Patches of colour in slanted rows, as a stand-in for a character or a landscape.
    pub fn art(self, area: [usize; 4], seed: usize) -> Self {
        self.paint(area, |x, y, _| {
            let patch = hash(seed * 9973 + (x + y / 2 + seed * 7) / 46 * 131 + (y + x / 3 + seed * 11) / 52);
            [0, 8, 16].map(|shift| 60 + (patch >> shift) as u8 / 2)
        })
    }

    pub fn button(self, x: usize, y: usize, label: &str, ground: [u8; 3]) -> Self {
        self.fill([x, y, 96, 28], ground).text(
            x + 48 - 4 * label.len(),
            y + 9,
            label,
            if ground == BLUE { WHITE } else { INK },
        )
    }

    pub fn dimmed(self, tenths: u16) -> Self {
        self.paint([0, 0, 9999, 9999], |_, _, color| color.map(|value| (u16::from(value) * tenths / 10) as u8))
    }

    pub fn dialog(self, message: &str) -> Self {
        let panel = self.fill([180, 110, 280, 140], WHITE).text(296, 122, "Notice", INK);
        panel
            .text(320 - 4 * message.len(), 165, message, INK)
            .button(210, 210, "Cancel", BLUE)
            .button(334, 210, "OK", GOLD)
    }

    /// The scene at another size, with noise of a few levels.
    pub fn captured(&self, width: usize, height: usize) -> Image {
        let mut image = Shrinker::new().shrink(&self.0.frame(), width, height).to_image();
        for (index, value) in image.bytes_mut().iter_mut().enumerate() {
            *value = value.saturating_add_signed((hash(index) % 9) as i8 - 4);
        }
        image
    }
}

/// A home screen whose menus are pinned `inset` units from the left and right edges.
pub fn home_on(width: usize, inset: usize, art: usize, coins: &str) -> Scene {
    let mut scene = Scene::new(width, [90, 130, 170]).art([width / 2 - 130, 50, 260, 310], art);
    scene = scene.fill([0, 0, width, 30], INK).text(inset + 12, 10, "Captain Marlow", WHITE);
    scene = scene.text(width - inset - 110, 10, coins, GOLD);
    for (row, labels) in
        [["Quests", "Battle"], ["Heroes", "Arena"], ["Mailbox", "Guild"], ["Options", "Market"]].iter().enumerate()
    {
        scene = scene.button(inset + 16, 90 + 56 * row, labels[0], BLUE);
        scene = scene.button(width - inset - 112, 90 + 56 * row, labels[1], GOLD);
    }
    scene
}

pub fn home() -> Scene {
    home_on(640, 0, 1, "12,400")
}

/// A shop under a fixed header. Its rows differ only in their names.
pub fn shop(tab: usize, scrolled: usize) -> Scene {
    let mut scene = Scene::new(640, [90, 130, 170]);
    for row in scrolled.div_ceil(40)..20 {
        let (y, name) = (40 + 40 * row - scrolled, format!("{:x} {:o}", hash(tab * 50 + row), hash(row + tab) % 4096));
        scene = scene.fill([40, y, 560, 34], WHITE).text(60, y + 12, &name, INK).button(490, y + 3, "Purchase", GOLD);
    }
    scene = scene.fill([0, 0, 640, 80], INK).text(20, 14, "The village market", WHITE);
    let tabs = ["Weapons", "Armour", "Potions"].into_iter().enumerate();
    tabs.fold(scene, |scene, (index, name)| {
        scene.button(40 + 104 * index, 46, name, if index == tab { GOLD } else { BLUE })
    })
}
