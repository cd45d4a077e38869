//! Candidates drawn on their frame, for a model and for people.

use std::path::Path;

use tapsight_agent::Drawing;
use tapsight_protocol::{Candidate, Deed, Jpeg, Step};
use tapsight_runs::encode_jpeg;

use crate::overlay::{Canvas, Color};
use crate::shrink::Shrinker;
use crate::{Frame, Image, Point, Rect, Result, files};

/// The most pixels of a model's picture, which then costs under 450 tokens. The list holds the text.
const MODEL_AREA: f32 = 768.0 * 432.0;
/// The reach of a crosshair's arms, and the gap that they leave in the middle, in the picture's pixels.
const ARM: (f32, f32) = (26.0, 5.0);

/// How far along a swap's arrow its number stands, so that two swaps of one piece keep theirs apart.
const LABEL_AT: f32 = 0.35;

/// The picture that goes with a question. It is drawn on after shrinking, so that its numbers stay legible.
pub fn for_model(frame: &Frame<'_>, drawing: &Drawing) -> Option<Jpeg> {
    let scale = (MODEL_AREA / frame.bounds().area() as f32).sqrt().min(1.0);
    let [width, height] = [frame.width(), frame.height()].map(|side| ((side as f32 * scale) as usize).max(1));
    let mut canvas = Canvas::new(&Shrinker::new().shrink(frame, width, height));
    match drawing {
        Drawing::Plain => {}
        Drawing::Candidates(candidates) => {
            let (swaps, others): (Vec<_>, Vec<_>) =
                candidates.iter().partition(|it| matches!(it.deed, Deed::Swap { .. }));
            let boxes: Vec<_> = others.iter().filter_map(|it| Some((it.id, scaled(it.rect?, scale), false))).collect();
            canvas.numbered(&boxes, &[]);
            for swap in swaps.iter().rev() {
                draw(&mut canvas, swap, &swap.id.to_string(), scale, Color::nth(swap.id as usize));
            }
        }
        Drawing::Crosshair(at) => {
            for (x, y) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
                let end = |reach: f32| Point::new(at.x * scale + x * reach, at.y * scale + y * reach);
                canvas.line(end(ARM.0), end(ARM.1), Color::RED);
            }
        }
    }
    Some(Jpeg { bytes: encode_jpeg(&canvas.finish()).ok()?, width, height })
}

fn draw(canvas: &mut Canvas, candidate: &Candidate, text: &str, scale: f32, color: Color) {
    let point = |at: Point| Point::new(at.x * scale, at.y * scale);
    match (&candidate.deed, candidate.rect) {
        (&Deed::Swap { start, end, .. }, _) => {
            canvas.arrow(point(start), point(end), color).label(text, point(start.toward(end, LABEL_AT)), color);
        }
        (_, Some(rect)) => {
            let rect = scaled(rect, scale);
            canvas.outline(rect, color).tag(rect, text, color);
        }
        (_, None) => {}
    }
}

fn scaled(rect: Rect, scale: f32) -> Rect {
    Rect::from(<[usize; 4]>::from(rect).map(|side| (side as f32 * scale) as usize))
}

/// The screen that a step expected, with its target, and at the same height the one that came.
pub fn beside(expected: &Image, target: Option<Rect>, actual: &Image) -> Result<Image> {
    let height = expected.height().min(actual.height());
    let half = |image: &Image, target: Option<Rect>, label: &str, color: Color| {
        let scale = height as f32 / image.height() as f32;
        let width = ((image.width() as f32 * scale) as usize).max(1);
        let mut canvas = Canvas::new(&Shrinker::new().shrink(&image.frame(), width, height));
        target.into_iter().for_each(|rect| _ = canvas.outline(scaled(rect, scale), color));
        let whole = Rect::new(0, 0, width, height);
        canvas.outline(whole, color).tag(whole, label, color);
        canvas.finish()
    };
    let (left, right) = (half(expected, target, "expected", Color::GREEN), half(actual, None, "actual", Color::RED));
    let rows: Vec<&[u8]> = left.frame().rows().zip(right.frame().rows()).flat_map(<[_; 2]>::from).collect();
    Ok(Image::new(rows.concat(), left.width() + right.width(), height, left.format())?)
}

/// One step of the run in `folder`, drawn on its frame: the choice in green, the other candidates in white, and in red
/// those that a guard removed.
pub fn draw_step(folder: &Path, step: &Step) -> Result<Image> {
    let image = files::load(folder.join(&step.before.frame))?;
    let frame = image.frame();
    let mut canvas = Canvas::new(&frame);
    if let Some(board) = &step.before.board {
        canvas.board(board);
    }
    for candidate in step.candidates.iter().rev() {
        match &candidate.removed {
            None => draw(&mut canvas, candidate, &candidate.id.to_string(), 1.0, Color::WHITE),
            Some(removal) if removal.by == tapsight_protocol::Remover::Guard => {
                draw(&mut canvas, candidate, &removal.name, 1.0, Color::RED);
            }
            Some(_) => {}
        }
    }
    if let Some(chosen) = step.chosen() {
        draw(&mut canvas, chosen, &chosen.id.to_string(), 1.0, Color::GREEN);
    }
    canvas.tag(frame.bounds(), step.to_string().trim_start(), Color::GREEN);
    Ok(canvas.finish())
}
