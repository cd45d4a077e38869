//! Taking a replay's heals into its script, with every comment left where it is.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};
use tapsight_agent::replay::format::{self, Target};
use tapsight_runs::Trace;

use super::script::{document, pictures, stem};
use super::studio::{Studio, frame_of};
use crate::error::bad_input;
use crate::rewrite::{TextFile, change};
use crate::text::ReadText;
use crate::{Point, Result, files};

/// Gives each step that healed in the replay `run` the screen and the target that it found there, and says how many
/// those were. Old pictures stay, and so does a step that reads from boxes of its screen.
///
/// A replay that did not get to its end changes nothing, since a heal may be why.
pub fn update_script(file: impl AsRef<Path>, run: impl AsRef<Path>, text: Option<Arc<dyn ReadText>>) -> Result<usize> {
    let (file, run, name) = (file.as_ref(), run.as_ref(), file.as_ref().display().to_string());
    let refusal = |cause: &str| bad_input(format!("{name} was not changed: {cause}"));
    let trace = Trace::read(run)?;
    let replayed = trace.summary.replay.as_ref().ok_or_else(|| refusal("that run is no replay"))?;
    let bytes = files::read_written(file).map_err(|cause| refusal(&cause.to_string()))?;
    let (script, original) = (document(&name, &bytes)?, TextFile::new(&bytes));
    if replayed.done < replayed.steps {
        return Err(refusal("the replay did not get to its end"));
    }
    let folder = file.parent().unwrap_or(Path::new("")).join(pictures(&name, &script));
    let taken =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| stem(&entry.file_name().to_string_lossy()));
    let (mut studio, mut changes, mut count) = (Studio::new(text, taken), Vec::new(), 0);
    for heal in &replayed.healed {
        let (list, steps) = if heal.popup { ("popups", &script.popups) } else { ("steps", &script.steps) };
        let index = heal.step.wrapping_sub(1);
        let step = steps.get(index).filter(|step| step.name == heal.name && script.steps.len() == replayed.steps);
        let step = step.ok_or_else(|| refusal("it is not the script that was replayed"))?;
        if step.read.iter().any(|(_, reading)| reading.rect.is_some()) {
            continue;
        }
        let healed = trace.steps().find(|step| step.before.frame == heal.frame);
        let shot = studio.look(frame_of(run, &heal.frame)?, &healed.map(|it| it.before.clone()).unwrap_or_default())?;
        let screen = studio.screen(&shot, step.screen.as_deref())?;
        let mut set = |index: usize, keys: &[&str], value: Value| {
            let path = [list, &index.to_string()].iter().chain(keys).map(|key| key.to_string()).collect::<Vec<_>>();
            changes.push((path, value));
        };
        let ends_here =
            |before: &format::Step| before.until.as_ref().is_some_and(|until| until.screen.iter().eq(&step.screen));
        if index > 0 && ends_here(&steps[index - 1]) {
            set(index - 1, &["until", "screen"], json!(screen));
        }
        set(index, &["screen"], json!(screen));
        if let Some(((key, old), at)) = step.target().zip(heal.at) {
            let made = healed.and_then(|step| step.actions.first()?.path());
            let to: Option<Point> = old.to.and(made).map(|(_, to)| to);
            let new = studio.target(&shot, at, to);
            // Where text is not read, the old words are the best that there are.
            let keep = |new: String, old: &String| if new.is_empty() { old.clone() } else { new };
            set(
                index,
                &[key],
                json!(Target { text: keep(new.text, &old.text), name: keep(new.name, &old.name), ..new }),
            );
        }
        count += 1;
    }
    let changed = changes.iter().try_fold(original.text.clone(), |text, (path, value)| {
        change(&text, original.eol, path, Some(value), None).ok_or_else(|| refusal("its layout is too unusual to edit"))
    })?;
    if count > 0 {
        let bytes = original.with(&changed);
        document(&name, &bytes)?;
        studio.save(&folder, (file, &bytes))?;
    }
    Ok(count)
}
