//! A run as a GIF: each step's frame with what was done on it, and then the verdict.

use std::ops::RangeInclusive;
use std::path::Path;

use tapsight_runs::{FRAMES, Trace, inside};

use super::scaled;
use crate::error::bad_input;
use crate::overlay::{Canvas, Color};
use crate::{Error, Image, PixelFormat, Point, Result, Step, files, threads};

/// The longer side. Captions can be read, and a step takes about 100 kB.
const SIDE: f32 = 560.0;
/// How long a step and the last frame are shown, in hundredths of a second.
const DELAY: (u16, u16) = (70, 250);
/// The palette is fitted to one pixel in so many. More pixels show no gain on game art.
const SAMPLING: i32 = 20;

/// Writes these steps of a run as a GIF that loops.
pub fn save_gif(run: &Path, steps: &RangeInclusive<usize>, path: &Path) -> Result<()> {
    let trace = Trace::read(run)?;
    let steps: Vec<&Step> = trace.steps().filter(|step| steps.contains(&step.number)).collect();
    let (Some(first), Some(last)) = (steps.first(), steps.last()) else {
        let count = trace.summary.steps;
        return Err(bad_input(format!("there is no step to show: the run has {count}")));
    };
    let (width, height) = first.before.size;
    let size = [width, height].map(|side| (side as f32 * SIDE / width.max(height) as f32).max(1.0) as usize);
    let mut pictures = threads::map(&steps, |step| {
        let (mut canvas, place) = fitted(run, &step.before.frame, size)?;
        draw(&mut canvas, step, place);
        Ok(captioned(canvas, size, step.to_string().trim_start(), Color::WHITE, DELAY.0))
    });
    let (verdict, color) = match trace.summary.stop {
        Some(stop) if last.number == trace.summary.steps => match trace.summary.passed {
            true => (format!("passed: {}", stop.name()), Color::GREEN),
            false => (format!("failed: {}", stop.name()), Color::RED),
        },
        _ => (format!("after step {}", last.number), Color::WHITE),
    };
    pictures.push(fitted(run, &last.after, size).map(|(canvas, _)| captioned(canvas, size, &verdict, color, DELAY.1)));
    let pictures = pictures.into_iter().collect::<Result<Vec<_>>>()?;
    let gif = encode(&pictures, size).map_err(|cause| Error::write(path, cause))?;
    Ok(tapsight_runs::write_output(path, &gif)?)
}

/// A stored frame in the middle of a canvas of `size`, as a screen may turn. With it comes where its points went.
fn fitted(run: &Path, name: &str, [width, height]: [usize; 2]) -> Result<(Canvas, impl Fn(Point) -> Point + use<>)> {
    let missing = || Error::Decode { name: run.join(name).display().to_string(), cause: "the run lacks it".into() };
    let image = files::load(inside(run, FRAMES, name).ok_or_else(missing)?)?;
    let scale = (width as f32 / image.width() as f32).min(height as f32 / image.height() as f32);
    let small = scaled(&image.frame(), scale);
    let (left, top) = ((width - small.width()) / 2, (height - small.height()) / 2);
    let mut pixels = vec![0; width * height * 3];
    for (to, row) in pixels.chunks_exact_mut(width * 3).skip(top).zip(small.frame().rows()) {
        to[left * 3..][..row.len()].copy_from_slice(row);
    }
    let canvas = Canvas::new(&Image::new(pixels, width, height, PixelFormat::Rgb)?.frame());
    Ok((canvas, move |at: Point| Point::new(at.x * scale + left as f32, at.y * scale + top as f32)))
}

fn draw(canvas: &mut Canvas, step: &Step, place: impl Fn(Point) -> Point) {
    for (from, to) in step.actions.iter().filter_map(|action| action.path()) {
        match from == to {
            true => canvas.label("tap", place(from), Color::GREEN),
            false => canvas.arrow(place(from), place(to), Color::GREEN),
        };
    }
}

fn captioned(mut canvas: Canvas, size: [usize; 2], text: &str, color: Color, delay: u16) -> gif::Frame<'static> {
    canvas.tag([0, 0, size[0], size[1]].into(), text, color);
    let [width, height] = size.map(|side| side as u16);
    let mut picture = gif::Frame::from_rgb_speed(width, height, canvas.finish().bytes(), SAMPLING);
    picture.delay = delay;
    picture.make_lzw_pre_encoded();
    picture
}

fn encode(pictures: &[gif::Frame<'_>], [width, height]: [usize; 2]) -> Result<Vec<u8>, gif::EncodingError> {
    let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    pictures.iter().try_for_each(|picture| encoder.write_lzw_pre_encoded_frame(picture))?;
    encoder.into_inner()
}
