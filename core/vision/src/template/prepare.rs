//! Turns a caller's picture into the models that are searched for.

use super::model::{Mode, Model};
use super::sample::Pose;
use super::silhouette::{self, Ink, Surround};
use super::view::View;
use crate::{Error, Frame, Image, PixelFormat, Rect, Result};

/// The longest side of a template: twice that of a whole 4K screen.
pub const MAX_SIDE: usize = 8192;
/// Alpha below this share of the greatest is a glow or a shadow, which does not widen the picture.
const HAZE: f32 = 0.25;
/// A picture with less variance than this is flat: compression alone would drown its structure.
const FLAT: f32 = 2.0 * 2.0;
/// A masked picture has an outline to go by, which says more than faint shading inside it.
const FLAT_INSIDE_MASK: f32 = 4.0 * 4.0;

/// The visible part of a template, with premultiplied alpha, and the whole template's box in its pixels.
pub fn trim(template: &Frame) -> Result<(Image, Pose)> {
    let (width, height) = (template.width(), template.height());
    if width.max(height) > MAX_SIDE {
        return Err(Error::BadInput(format!(
            "the template is {width}x{height}, over the limit of {MAX_SIDE} pixels a side"
        )));
    }
    let image = template.convert(PixelFormat::Rgba);
    let alphas = || image.bytes().iter().copied().skip(3).step_by(4);
    let most = alphas().max().unwrap_or(0);
    let visible = alphas().enumerate().filter(|&(_, alpha)| f32::from(alpha) > HAZE * f32::from(most));
    let bounds = visible.map(|(at, _)| Rect::new(at % width, at / width, 1, 1)).reduce(Rect::union);
    let bounds = bounds
        .ok_or_else(|| Error::BadInput("the template is fully transparent, so there is nothing to look for".into()))?;
    let mut picture = image.frame().crop(bounds)?.to_image();
    for pixel in picture.bytes_mut().as_chunks_mut::<4>().0 {
        let alpha = u32::from(pixel[3]) * 255 / u32::from(most);
        *pixel = [pixel[0], pixel[1], pixel[2], 255].map(|value| ((u32::from(value) * alpha + 127) / 255) as u8);
    }
    let whole = Pose::covering(template);
    Ok((picture, Pose { x: whole.x - bounds.x as f32, y: whole.y - bounds.y as f32, ..whole }))
}

/// One model, or two for a flat template. It may stand alone or be a tile among others, and without its colour it may
/// be lighter or darker than its surround.
pub fn models(picture: &Image, whole: Pose, ignore_color: bool) -> Result<Vec<Model>> {
    let mut picture = picture.clone();
    if ignore_color {
        let gray = picture.frame().convert(PixelFormat::Gray);
        let pixels = picture.bytes_mut().as_chunks_mut::<4>().0;
        pixels.iter_mut().zip(gray.bytes()).for_each(|(pixel, &luma)| pixel[..3].fill(luma));
    }
    let model = Model::new(picture, whole, if ignore_color { Mode::Luma } else { Mode::Color });
    let view = View::new(&model.picture.frame(), model.mode, model.finest_cell(1.0));
    if view.variance >= if view.is_masked() { FLAT_INSIDE_MASK } else { FLAT } {
        return Ok(vec![model]);
    }
    let (picture, own) = (model.picture.frame(), Ink::Rgb(view.mean_rgb()));
    let may_be_tile = !view.is_masked() && Surround::Thin.ring(&picture) < Surround::Wide.ring(&picture);
    let looks: &[_] = match (ignore_color, may_be_tile) {
        (true, _) => &[(Ink::Light, Surround::Wide), (Ink::Dark, Surround::Wide)],
        (false, true) => &[(own, Surround::Wide), (own, Surround::Thin)],
        (false, false) => &[(own, Surround::Wide)],
    };
    let silhouette = |&(ink, surround): &(Ink, Surround)| {
        let (shape, moved) = silhouette::outline(&picture, whole, surround)?;
        let mut model = Model::new(shape, moved, Mode::Silhouette(ink, surround));
        if surround == Surround::Thin {
            model.stand_in = Some(silhouette::outline(&picture, whole, Surround::Wide)?.0);
        }
        Ok(model)
    };
    looks.iter().map(silhouette).collect()
}
