//! Colours to draw with.

/// Red, green and blue.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Color(pub u8, pub u8, pub u8);

/// Bright colours, so ordered that the first few differ most. Dark text is legible on each.
const PALETTE: [Color; 12] = [
    Color(255, 110, 110),
    Color(90, 200, 255),
    Color(255, 224, 70),
    Color(100, 230, 120),
    Color(205, 150, 255),
    Color(255, 165, 60),
    Color(90, 240, 225),
    Color(255, 150, 215),
    Color(195, 235, 80),
    Color(150, 165, 255),
    Color(215, 180, 140),
    Color(255, 215, 200),
];

impl Color {
    /// For what is found or chosen.
    pub const GREEN: Self = Self(40, 255, 120);
    /// For what is wrong or refused.
    pub const RED: Self = Self(255, 70, 70);
    /// For what is doubtful or has changed.
    pub const YELLOW: Self = Self(255, 220, 40);
    /// For what does not take part.
    pub const GRAY: Self = Self(190, 195, 205);
    /// For everything else.
    pub const WHITE: Self = Self(255, 255, 255);
    /// The edge around every stroke, and text on bright plates.
    pub const INK: Self = Self(14, 14, 22);

    /// A colour for item `index` of a list. Twelve in a row all differ.
    pub const fn nth(index: usize) -> Self {
        PALETTE[index % PALETTE.len()]
    }

    /// The colour of text that is legible on this one.
    pub(super) fn lettering(self) -> Self {
        let luma = 0.3 * f32::from(self.0) + 0.59 * f32::from(self.1) + 0.11 * f32::from(self.2);
        if luma > 110.0 { Self::INK } else { Self::WHITE }
    }
}
