//! Characters that are drawn unlike the rest of their kind in a column.
//!
//! The text model reads what fits, so `1O5` is 105 to it. But a list is set in one font, in which that `O` is wider than
//! every zero.

use std::collections::BTreeMap;

use super::field::{Field, Reader};
use super::form::Form;
use super::slot::quantile;
use crate::{Frame, PixelFormat, Result};

/// How a look-alike differs from the character that it is read as.
#[derive(Debug, Clone, Copy)]
enum Tell {
    Wider,
    Narrower,
    Taller,
}

/// A character, those that nearly every font draws in its size, and how its look-alike differs.
const LOOK_ALIKES: [(char, &str, Tell); 5] = [
    ('0', "0689", Tell::Wider),
    ('1', "1", Tell::Narrower),
    ('o', "oe", Tell::Taller),
    ('O', "O", Tell::Narrower),
    ('l', "l", Tell::Wider),
];
/// By how much, in the height of the field's lettering. `O` is wider than `0` by a fifth of that or more, and two
/// characters that touch are wider by more than `1` is than `l`.
const TELLING: std::ops::Range<f32> = 0.14..0.55;
/// Less than this many pixels is where the character happens to fall on the grid.
const LEAST_PIXELS: f32 = 2.0;
/// So many of a character show what is usual for it, with no help from its kin.
const ENOUGH: usize = 5;

/// One character's ink, and the height of its field's tallest.
#[derive(Debug, Clone, Copy)]
struct Glyph {
    field: usize,
    width: f32,
    height: f32,
    line: f32,
}

/// The places of those of a column's `fields` that hold such a character.
pub fn odd_ones(reader: Reader<'_>, form: &Form, fields: &[&Field]) -> Result<Vec<usize>> {
    let mut all: BTreeMap<char, Vec<Glyph>> = BTreeMap::new();
    for (at, field) in fields.iter().enumerate().filter(|(_, field)| !field.is_exact) {
        let letters: Vec<char> = field.best(form).chars().filter(|c| *c != ' ').collect();
        // An ideograph or a kana may be several blots.
        let ([rect], true) = (&field.rects[..], letters.iter().all(|&c| c <= '×')) else { continue };
        let Some(picture) = reader.album.crop(*rect)? else { continue };
        let blots = blots(&picture.frame().convert(PixelFormat::Gray).frame());
        let line = blots.iter().map(|blot| blot.1).fold(0.0, f32::max);
        for (&letter, &(width, height)) in letters.iter().zip(&blots).filter(|_| letters.len() == blots.len()) {
            all.entry(letter).or_default().push(Glyph { field: at, width, height, line });
        }
    }
    let mut odd = Vec::new();
    for (letter, kin, tell) in LOOK_ALIKES {
        let own = all.get(&letter).map_or(&[][..], Vec::as_slice);
        let kin = kin.chars().filter(|&it| it == letter || own.len() < ENOUGH);
        let kin: Vec<&Glyph> = kin.filter_map(|it| all.get(&it)).flatten().collect();
        let size = |glyph: &Glyph| match tell {
            Tell::Wider => glyph.width,
            Tell::Narrower => -glyph.width,
            Tell::Taller => glyph.height,
        };
        let usual = quantile(kin.iter().map(|it| size(it)), 0.45);
        let usual_share = quantile(kin.iter().map(|it| size(it) / it.line), 0.45);
        // Both in pixels and for its line, since a long value may be set smaller.
        let is_odd = |glyph: &&Glyph| {
            let (more, share) = (size(glyph) - usual, size(glyph) / glyph.line - usual_share);
            more >= LEAST_PIXELS && TELLING.contains(&(more / glyph.line)) && share >= TELLING.start
        };
        odd.extend(own.iter().filter(is_odd).map(|glyph| glyph.field));
    }
    Ok(odd)
}

/// The width and the height of each stretch of ink that blank columns part from the next, on a plain ground.
fn blots(gray: &Frame<'_>) -> Vec<(f32, f32)> {
    let ground = quantile(gray.rows().flatten().map(|&level| f32::from(level)), 0.5) as u8;
    let half = gray.rows().flatten().map(|level| level.abs_diff(ground)).max().unwrap_or(0) / 2;
    let mut spans: Vec<Option<(usize, usize)>> = vec![None; gray.width()];
    for (y, row) in gray.rows().enumerate() {
        for (span, _) in spans.iter_mut().zip(row).filter(|(_, level)| level.abs_diff(ground) > half) {
            *span = Some((span.map_or(y, |(top, _)| top), y + 1));
        }
    }
    let size = |columns: &[Option<(usize, usize)>]| {
        let (top, bottom) = columns.iter().flatten().copied().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some((columns.len() as f32, (bottom - top) as f32))
    };
    spans.split(Option::is_none).filter_map(size).collect()
}
