//! A report as one file, with its frames inside.

use std::collections::BTreeSet;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use tapsight_runs::{FRAMES, Trace, encode_jpeg_at, inside, page_with_data, write_output};

use super::scaled;
use crate::{Event, Result, files, threads};

/// Bytes of frames in a file. In base64, and with the steps, that stays under the 25 MB that trackers and mail take.
const FILE_BUDGET: u64 = 15_000_000;
/// A notebook keeps its outputs, and is saved often.
const NOTEBOOK_BUDGET: u64 = 2_500_000;
/// A notebook holds the last steps in full, since a run's trouble is at its end.
const NOTEBOOK_STEPS: usize = 100;
/// The JPEG quality of frames that are over the budget.
const QUALITY: u8 = 65;
/// What that leaves of a stored frame's bytes for each pixel, with room for the denser detail of a smaller picture.
const SHARE_LEFT: f32 = 0.7;
/// Captions cannot be read on a frame whose longer side is less, so the budget gives way.
const LEAST_SIDE: f32 = 480.0;

/// Writes a run's report as one file that needs nothing beside it. It lists every step, and holds those of `steps` in
/// full. Frames are made smaller where they would take it past 25 MB.
pub fn save_single_file(run: &Path, steps: &RangeInclusive<usize>, path: &Path) -> Result<()> {
    let page = single_page(run, &Trace::read(run)?, steps, FILE_BUDGET);
    Ok(write_output(path, page.as_bytes())?)
}

/// The report as an element for a notebook's output. Its script can reach nothing of the notebook.
pub fn notebook_html(run: &Path) -> Result<String> {
    let trace = Trace::read(run)?;
    let steps = trace.summary.steps.saturating_sub(NOTEBOOK_STEPS) + 1..=usize::MAX;
    let page = single_page(run, &trace, &steps, NOTEBOOK_BUDGET).replace('&', "&amp;").replace('\'', "&#39;");
    let style = "width:100%;height:720px;border:1px solid #8884;border-radius:8px";
    Ok(format!("<iframe title='tapsight run' sandbox='allow-scripts' style='{style}' srcdoc='{page}'></iframe>"))
}

/// A frame that is missing or damaged is left out, and the page says so in its place.
fn single_page(run: &Path, trace: &Trace, steps: &RangeInclusive<usize>, budget: u64) -> String {
    let names = trace.events.iter().flat_map(|event| match event {
        Event::Step(step) if steps.contains(&step.number) => vec![&step.before.frame, &step.after],
        Event::Goal(proof) => vec![&proof.frame],
        Event::Task(task) => vec![&task.frame],
        Event::MissionEnd(end) => end.frame.iter().collect(),
        _ => Vec::new(),
    });
    let names: BTreeSet<&String> = names.collect();
    let stored: Vec<_> = names.into_iter().filter_map(|name| Some((&**name, inside(run, FRAMES, name)?))).collect();
    let bytes: u64 = stored.iter().filter_map(|(_, path)| Some(path.metadata().ok()?.len())).sum();
    let frames = threads::map(&stored, |(name, path)| {
        let jpeg = if bytes <= budget { fs::read(path).ok() } else { smaller(path, budget as f32 / bytes as f32) }?;
        Some((*name, format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(jpeg))))
    });
    page_with_data(trace, steps, &frames.into_iter().flatten().collect::<Vec<_>>())
}

/// The frame in about `share` of its bytes.
fn smaller(path: &Path, share: f32) -> Option<Vec<u8>> {
    let image = files::load(path).ok()?;
    let least = LEAST_SIDE / image.width().max(image.height()) as f32;
    encode_jpeg_at(&scaled(&image.frame(), (share / SHARE_LEFT).sqrt().max(least).min(1.0)), QUALITY).ok()
}
