//! Named pictures of pieces, which overrule the networks' grouping.

use super::eye::Eye;
use super::grid::Grid;
use super::net::{CELL_SIDE, Embedding};
use super::reading::Reading;
use super::signature::{self, EXACT_COPY, Signature, VALUES};
use super::taught::Naming;
use crate::board::Kind;
use crate::shrink::Shrinker;
use crate::{Cell, Content, Error, Frame, Image, PixelFormat, Result};

/// A cell is a copy of an example within 14 levels a channel, which allows for a crop that is a little off.
const COPY: u32 = 14 * VALUES;
/// The log odds by which another example must suit a piece better than that of its group.
const CLEARLY_BETTER: f32 = 1.0;
/// What a sprite is laid on, and the share of a cell that it is taken to fill.
const GROUND: u8 = 70;
const SPRITE_FILL: f32 = 0.9;

#[derive(Debug)]
struct Example {
    kind: Kind,
    look: Embedding,
    /// For a crop of a whole cell. A sprite's ground and size in the cell are unknown.
    signature: Option<Signature>,
}

#[derive(Debug, Default)]
pub struct Examples {
    /// By kind.
    pub names: Vec<String>,
    examples: Vec<Example>,
}

impl Examples {
    pub fn new(pictures: &[(String, Image)]) -> Result<Self> {
        let mut this = Self::default();
        for (name, picture) in pictures {
            let picture = picture.frame().convert(PixelFormat::Rgba);
            let alphas = || picture.bytes().iter().skip(3).step_by(4);
            if alphas().all(|&alpha| alpha == 0) {
                return Err(Error::BadInput(format!("the example piece {name:?} is fully transparent")));
            }
            let opaque = alphas().all(|&alpha| alpha == u8::MAX);
            let kind = this.names.iter().position(|known| known == name).unwrap_or_else(|| {
                this.names.push(name.clone());
                this.names.len() - 1
            });
            let whole = Grid::filling(picture.frame().bounds(), 1, 1);
            let signature = opaque.then(|| signature::averaged(&picture.frame(), &whole)[0]);
            this.examples.push(Example { kind: kind as Kind, look: look_of(picture, opaque)?, signature });
        }
        Ok(this)
    }

    /// The look of a kind's first example.
    pub fn look_of(&self, kind: Kind) -> Option<Embedding> {
        self.examples.iter().find(|example| example.kind == kind).map(|example| example.look)
    }

    /// Corrects a reading whose kinds have their lasting numbers, but for the cells that taught boards have settled.
    pub fn correct(&self, frame: &Frame<'_>, reading: &mut Reading) {
        if self.examples.is_empty() {
            return;
        }
        let signatures = signature::averaged(frame, &reading.grid);
        let cells = reading.cells.iter_mut().zip(&reading.looks).zip(signatures).zip(&reading.advice);
        for (((cell, look), signature), _) in cells.filter(|(_, advice)| !advice.copy && advice.naming == Naming::New) {
            match self.nearest(&signature) {
                Some((..EXACT_COPY, kind)) => *cell = Cell::piece(kind),
                Some((..COPY, kind)) if matches!(cell.content, Content::Bonus | Content::Locked) => {
                    cell.kind = Some(kind)
                }
                Some((..COPY, kind)) if cell.content != Content::Hole => *cell = Cell::piece(kind),
                _ if cell.kind.is_some() => cell.kind = self.better_kind(look, cell.kind).or(cell.kind),
                _ => {}
            }
        }
    }

    /// Whether most cells of `grid` are copies of examples.
    pub fn fill(&self, frame: &Frame<'_>, grid: &Grid) -> bool {
        let is_copy = |signature: &&Signature| matches!(self.nearest(signature), Some((..COPY, _)));
        2 * signature::averaged(frame, grid).iter().filter(is_copy).count() > grid.rows * grid.cols
    }

    /// The distance to the nearest example that was cut from a screenshot, and its kind.
    fn nearest(&self, signature: &Signature) -> Option<(u32, Kind)> {
        self.examples.iter().filter_map(|example| Some((example.signature?.distance(signature), example.kind))).min()
    }

    fn better_kind(&self, look: &Embedding, kind: Option<Kind>) -> Option<Kind> {
        let odds = || self.examples.iter().map(|example| (example.kind, example.look.affinity(look)));
        let own = odds().filter(|(other, _)| Some(*other) == kind).map(|(_, odds)| odds).reduce(f32::max);
        // A group that no example claimed is a kind of its own, unless the likeness is plain.
        let bar = own.map_or(4.0 * CLEARLY_BETTER, |own| own.max(0.0) + CLEARLY_BETTER);
        odds().filter(|(_, odds)| *odds > bar).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(kind, _)| kind)
    }
}

/// The look of an RGBA picture as the middle cell among copies of itself.
fn look_of(mut picture: Image, opaque: bool) -> Result<Embedding> {
    for pixel in picture.bytes_mut().as_chunks_mut::<4>().0 {
        let alpha = u16::from(pixel[3]);
        *pixel = pixel.map(|value| ((u16::from(value) * alpha + u16::from(GROUND) * (255 - alpha)) / 255) as u8);
    }
    let (width, height) = (picture.width() as f32, picture.height() as f32);
    let fill = if opaque { [1.0; 2] } else { [width, height].map(|side| SPRITE_FILL * side / width.max(height)) };
    let [across, down] = fill.map(|fill| ((fill * CELL_SIDE as f32).round() as usize).max(1));
    let mut shrinker = Shrinker::new();
    let small = shrinker.shrink(&picture.frame(), across, down);
    let side = 3 * CELL_SIDE;
    let pixel = |index: usize| {
        let x = (index % CELL_SIDE).wrapping_sub((CELL_SIDE - across) / 2);
        let y = (index / side % CELL_SIDE).wrapping_sub((CELL_SIDE - down) / 2);
        if x < across && y < down { small.rgb(x, y) } else { [GROUND; 3] }
    };
    let mosaic = Image::new((0..side * side).flat_map(pixel).collect(), side, side, PixelFormat::Rgb)?;
    let grid = Grid::filling(mosaic.frame().bounds(), 3, 3);
    Ok(Eye::with(|eye| eye.see(&mosaic.frame(), &grid)[4].look))
}
