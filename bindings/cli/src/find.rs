//! `tapsight find`.

use std::path::PathBuf;

use serde::Serialize;
use tapsight::overlay::Canvas;
use tapsight::template::{DEFAULT_THRESHOLD, NamedHits, Scales};
use tapsight::{FindOptions, Frame, Hit, NearMiss, Rect, Result, files, load_template, load_templates};

use crate::game::parse_region;
use crate::output::{Output, note};

#[derive(clap::Args)]
pub struct Args {
    /// The picture to look for, or a folder of them
    template: PathBuf,
    /// A screenshot: PNG, JPEG, WebP or BMP
    image: PathBuf,
    /// The size on screen over the template's own: a number or MIN..MAX [default: 0.5..2]
    #[arg(long)]
    scale: Option<Scales>,
    /// Search only this box
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_region)]
    region: Option<Rect>,
    /// The least score of a hit, up to 1
    #[arg(long, default_value_t = DEFAULT_THRESHOLD)]
    threshold: f32,
    /// Also find greyed, dimmed and tinted twins
    #[arg(long)]
    ignore_color: bool,
    /// Search by DINOv2's patch features, for a thing that is turned, mirrored or in another pose
    #[arg(long, conflicts_with_all = ["scale", "region", "threshold", "ignore_color"])]
    any_pose: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<bool> {
    let &Args { scale, region, threshold, ignore_color, .. } = args;
    let options = FindOptions { scale: scale.unwrap_or_default(), region, threshold, ignore_color };
    let image = files::load(&args.image)?;
    if args.any_pose {
        find_any_pose(args, &image.frame())
    } else if args.template.is_dir() {
        find_set(args, &image.frame(), &options)
    } else {
        find_one(args, &image.frame(), &options)
    }
}

fn find_one(args: &Args, frame: &Frame, options: &FindOptions) -> Result<bool> {
    let template = load_template(&args.template)?;
    let hits = template.find_all(frame, options)?;
    let (width, height) = template.size();
    if hits.is_empty() && width > frame.width() && height > frame.height() {
        note("tapsight: the template is larger than the screenshot (the order is TEMPLATE IMAGE)");
    }
    let near_miss = if hits.is_empty() { template.near_miss(frame, options)? } else { None };
    let text = match near_miss {
        Some(miss) => format!("not found; nearest: {miss}"),
        None => lines(hits.iter().map(ToString::to_string)),
    };
    args.output.report(&Report { hits: &hits, near_miss }, text, || {
        Canvas::draw(frame, |canvas| near_miss.iter().fold(canvas.hits(&hits), Canvas::near_miss))
    })?;
    Ok(!hits.is_empty())
}

fn find_any_pose(args: &Args, frame: &Frame) -> Result<bool> {
    let reference = files::load(&args.template)?;
    let hits = tapsight::identity::embedder()?.find(&reference.frame(), frame)?;
    let (report, text) = (Report { hits: &hits, near_miss: None }, lines(hits.iter().map(ToString::to_string)));
    args.output.report(&report, text, || Canvas::draw(frame, |canvas| canvas.hits(&hits)))?;
    Ok(!hits.is_empty())
}

fn find_set(args: &Args, frame: &Frame, options: &FindOptions) -> Result<bool> {
    let hits = load_templates(&args.template)?.find_all(frame, options)?;
    let text = lines(hits.iter().flat_map(|(name, hits)| hits.iter().map(move |hit| format!("{name}: {hit}"))));
    args.output
        .report(&SetReport { templates: &hits }, text, || Canvas::draw(frame, |canvas| canvas.named_hits(&hits)))?;
    Ok(hits.values().any(|hits| !hits.is_empty()))
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.reduce(|all, line| all + "\n" + &line).unwrap_or("not found".into())
}

#[derive(Serialize)]
struct Report<'a> {
    hits: &'a [Hit],
    near_miss: Option<NearMiss>,
}

#[derive(Serialize)]
struct SetReport<'a> {
    templates: &'a NamedHits,
}
