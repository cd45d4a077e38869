//! Turns the network's outputs into boxes in the frame.

use super::Sign;
use super::lines::lines;
use super::net::STRIDES;
use crate::net::{Map, probability};
use crate::{Frame, Point, Rect};

/// The outputs that describe a box: its log odds, and the logs of the distances to its sides.
pub const BOX: usize = 5;
/// A shape adds these signs.
const SIGNS: [Sign; 4] = [Sign::Close, Sign::Back, Sign::Lock, Sign::Price];
/// Where the outputs that only one stride has begin: the veil and then the text at 8, the dialog at 32.
pub const EXTRAS: usize = BOX + SIGNS.len();
/// Cells with lower log odds, about 3%, cast no vote.
const LEAST_LOG_ODDS: f32 = -3.5;
/// Votes that overlap this much are for one shape.
const SAME_SHAPE: f32 = 0.5;
/// More votes than this are cut, weakest first, so that noise cannot make the pairing slow.
const MOST_VOTES: usize = 2000;
/// A box is dimmed where its brightest pixel has less than this share of the dialog's. Games dim by 40% or more.
const DIM: f32 = 0.62;
/// This share of a button's height holds some of its caption, which is bright where the button is the dialog's own.
const PEEPS: f32 = 0.38;
/// So many rows of a box are enough to find its brightest pixel.
const ROWS: usize = 24;

/// What the network saw.
#[derive(Debug, Default)]
pub struct Scene {
    /// Likeliest first.
    pub shapes: Vec<Shape>,
    pub lines: Vec<Rect>,
    pub dialog: Option<Dialog>,
}

#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub rect: Rect,
    pub score: f32,
    pub sign: Option<Sign>,
}

#[derive(Debug)]
pub struct Dialog {
    pub rect: Rect,
    /// For each cell, whether it is dimmed or blurred. A close button may stand apart from its dialog.
    veiled: Vec<bool>,
    /// The boxes that their own pixels show to be dimmed.
    dimmed: Vec<Rect>,
    cols: usize,
    cell: (f32, f32),
}

impl Scene {
    /// Veils what is plainly dim beside the dialog. The network takes a button that stands out from dark art for lit.
    pub fn veil_dim(&mut self, frame: &Frame<'_>, given: impl Iterator<Item = Rect>) {
        let Some(dialog) = &mut self.dialog else { return };
        // The dialog's own cross may be grey, and stand apart.
        let reach = dialog.rect.grown(dialog.rect.width / 8, dialog.rect.height / 4);
        let is_own = |shape: &&Shape| shape.sign == Some(Sign::Close) && reach.contains(shape.rect.center());
        let crosses: Vec<Rect> = self.shapes.iter().filter(is_own).map(|shape| shape.rect).collect();
        let least = DIM * brightest(frame, dialog.rect);
        let is_dim = |rect: &Rect| {
            let is_open = !dialog.hides(*rect) && !crosses.iter().any(|cross| cross.contains(rect.center()));
            is_open && dialog.outer_part(*rect).is_some_and(|part| brightest(frame, part) < least)
        };
        let boxes = self.shapes.iter().map(|shape| shape.rect).chain(self.lines.iter().copied()).chain(given);
        dialog.dimmed = boxes.filter(is_dim).collect();
    }
}

fn brightest(frame: &Frame<'_>, rect: Rect) -> f32 {
    let Some(rect) = rect.intersect(frame.bounds()) else { return 0.0 };
    let rows = (rect.y..rect.bottom()).step_by(rect.height.div_ceil(ROWS));
    rows.flat_map(|y| (rect.x..rect.right()).flat_map(move |x| frame.rgb(x, y))).max().map_or(0.0, f32::from)
}

impl Dialog {
    pub fn hides(&self, rect: Rect) -> bool {
        let point = rect.center();
        let (col, row) = ((point.x / self.cell.0) as usize, (point.y / self.cell.1) as usize);
        let is_veiled = self.veiled.get(row * self.cols + col).is_none_or(|&veiled| veiled);
        !self.rect.contains(point) && is_veiled || self.dimmed.contains(&rect)
    }

    /// All of a box that is apart from it, or the part of one that peeps out above or below.
    fn outer_part(&self, rect: Rect) -> Option<Rect> {
        let Some(inner) = rect.intersect(self.rect) else { return Some(rect) };
        let (y, height) = (if inner.y == rect.y { inner.bottom() } else { rect.y }, rect.height - inner.height);
        (height as f32 >= PEEPS * rect.height as f32).then_some(Rect { y, height, ..rect })
    }

    /// Whether most of the rest is dimmed or blurred. A logo or a plain panel can have a dialog's outline.
    fn is_modal(&self) -> bool {
        let middle = |index: usize| {
            Point::new(
                ((index % self.cols) as f32 + 0.5) * self.cell.0,
                ((index / self.cols) as f32 + 0.5) * self.cell.1,
            )
        };
        let outside = self.veiled.iter().enumerate().filter(|&(index, _)| !self.rect.contains(middle(index)));
        outside.map(|(_, &veiled)| if veiled { 1 } else { -1 }).sum::<i32>() > 0
    }
}

/// Left, top, right and bottom, in pixels of the picture.
pub type Sides = [f32; 4];

/// The box that the cell at `(row, col)` describes.
pub fn sides(said: &[f32], row: usize, col: usize, stride: usize) -> Sides {
    let (x, y) = (col as f32 + 0.5, row as f32 + 0.5);
    let [left, top, right, bottom] = [1, 2, 3, 4].map(|index| said[index].exp());
    [x - left, y - top, x + right, y + bottom].map(|side| side * stride as f32)
}

struct Vote {
    rect: Rect,
    score: f32,
    signs: [f32; SIGNS.len()],
}

pub fn decode(heads: [&Map; 3], frame: Rect) -> Scene {
    let cell = (frame.width as f32 / heads[0].cols as f32, frame.height as f32 / heads[0].rows as f32);
    let in_frame = |[left, top, right, bottom]: Sides| {
        let [x, right] = [left, right].map(|side| (side * cell.0 / STRIDES[0] as f32).round() as usize);
        let [y, bottom] = [top, bottom].map(|side| (side * cell.1 / STRIDES[0] as f32).round() as usize);
        Rect::new(x, y, right.saturating_sub(x), bottom.saturating_sub(y)).intersect(frame)
    };
    let votes = |level: usize, first: usize, least: f32| {
        let map = heads[level];
        map.places().filter(move |&(row, col)| map.at(row, col)[first] > least).filter_map(move |(row, col)| {
            let said = map.at(row, col);
            let rect = in_frame(sides(&said[first..], row, col, STRIDES[level]))?;
            Some(Vote { rect, score: probability(said[first]), signs: std::array::from_fn(|sign| said[BOX + sign]) })
        })
    };
    let dialog = elect(votes(2, EXTRAS, 0.0).collect()).first().map(|shape| Dialog {
        rect: shape.rect,
        veiled: heads[0].places().map(|(row, col)| heads[0].at(row, col)[EXTRAS] > 0.0).collect(),
        dimmed: Vec::new(),
        cols: heads[0].cols,
        cell,
    });
    Scene {
        dialog: dialog.filter(Dialog::is_modal),
        shapes: elect((0..heads.len()).flat_map(|level| votes(level, 0, LEAST_LOG_ODDS)).collect()),
        lines: lines(heads[0]).into_iter().filter_map(in_frame).collect(),
    }
}

/// One shape for each group of votes that agree, with their mean box and signs.
fn elect(mut votes: Vec<Vote>) -> Vec<Shape> {
    votes.sort_by(|a, b| b.score.total_cmp(&a.score));
    votes.truncate(MOST_VOTES);
    let mut groups: Vec<Vec<Vote>> = Vec::new();
    for vote in votes {
        match groups.iter_mut().find(|group| group[0].rect.overlap(vote.rect) > SAME_SHAPE) {
            Some(group) => group.push(vote),
            None => groups.push(vec![vote]),
        }
    }
    groups.iter().map(|group| shape(group)).collect()
}

fn shape(votes: &[Vote]) -> Shape {
    let total: f32 = votes.iter().map(|vote| vote.score.powi(2)).sum();
    let mean =
        |value: &dyn Fn(&Vote) -> f32| votes.iter().map(|vote| value(vote) * vote.score.powi(2)).sum::<f32>() / total;
    let side = |side: fn(Rect) -> usize| mean(&|vote| side(vote.rect) as f32).round() as usize;
    let (x, y) = (side(|rect| rect.x), side(|rect| rect.y));
    let signs = SIGNS.into_iter().enumerate().map(|(index, sign)| (sign, mean(&|vote| vote.signs[index])));
    Shape {
        rect: Rect::new(x, y, side(Rect::right).saturating_sub(x).max(1), side(Rect::bottom).saturating_sub(y).max(1)),
        score: votes[0].score,
        sign: signs.filter(|&(_, log_odds)| log_odds > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(sign, _)| sign),
    }
}
