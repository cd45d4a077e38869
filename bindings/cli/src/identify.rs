//! `tapsight identify` and `tapsight characters`.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;
use tapsight::identity::{Match, Registry, embedder, load_gallery, load_registry, save_gallery, save_registry};
use tapsight::overlay::Canvas;
use tapsight::{Rect, Result, files};

use crate::game::parse_region;
use crate::output::Output;

#[derive(clap::Args)]
pub struct IdentifyArgs {
    /// A saved gallery, or a folder of references: NAME.png, or several pictures in NAME/
    gallery: PathBuf,
    /// A screenshot, or a picture of one item
    image: PathBuf,
    /// Name what this box shows. May be repeated [default: the whole image]
    #[arg(long = "box", value_name = "X,Y,W,H", value_parser = parse_region)]
    boxes: Vec<Rect>,
    /// Save the gallery as one file, which opens much faster than a folder
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub struct CharactersArgs {
    /// A screenshot: PNG, JPEG, WebP or BMP
    image: PathBuf,
    /// Keep the IDs in this file from run to run. It is made if it is missing
    #[arg(long, value_name = "FILE")]
    registry: Option<PathBuf>,
    /// Look only in this box. May be repeated [default: find the characters]
    #[arg(long = "box", value_name = "X,Y,W,H", value_parser = parse_region)]
    boxes: Vec<Rect>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Answer {
    #[serde(rename = "box")]
    rect: Rect,
    #[serde(rename = "match")]
    found: Option<Match>,
}

impl Answer {
    fn words(&self) -> String {
        self.found.as_ref().map_or("none of these".into(), Match::to_string)
    }
}

pub fn identify(args: &IdentifyArgs) -> Result<bool> {
    let image = files::load(&args.image)?;
    let (frame, gallery) = (image.frame(), load_gallery(embedder()?, &args.gallery)?);
    args.save.iter().try_for_each(|path| save_gallery(&gallery, path))?;
    let boxes = if args.boxes.is_empty() { vec![frame.bounds()] } else { args.boxes.clone() };
    let answers = boxes.into_iter().map(|rect| Ok(Answer { rect, found: gallery.identify(&frame, rect)? }));
    let answers = answers.collect::<Result<Vec<_>>>()?;
    let lines: Vec<_> = answers.iter().map(|answer| format!("{} {}", answer.rect, answer.words())).collect();
    args.output.report(&json!({ "answers": answers }), lines.join("\n"), || {
        Canvas::draw(&frame, |canvas| {
            answers.iter().fold(canvas, |canvas, it| canvas.answer(it.rect, it.found.as_ref()))
        })
    })?;
    Ok(answers.iter().any(|answer| answer.found.is_some()))
}

pub fn characters(args: &CharactersArgs) -> Result<bool> {
    let image = files::load(&args.image)?;
    let mut registry = match args.registry.as_ref().filter(|path| path.exists()) {
        Some(path) => load_registry(embedder()?, path)?,
        None => Registry::new(embedder()?),
    };
    let frame = image.frame();
    let sightings = match args.boxes.as_slice() {
        [] => registry.see(&frame)?,
        boxes => registry.see_boxes(&frame, boxes)?.into_iter().flatten().collect(),
    };
    args.registry.iter().try_for_each(|path| save_registry(&registry, path))?;
    let text = sightings.iter().map(ToString::to_string).reduce(|all, line| all + "\n" + &line);
    args.output.report(&json!({ "characters": sightings }), text.unwrap_or("no characters".into()), || {
        Canvas::draw(&frame, |canvas| canvas.sightings(&sightings))
    })?;
    Ok(!sightings.is_empty())
}
