//! Cuts a run into pieces: one for each step, and an outline that is all that the page needs to open.

use serde::Serialize;
use tapsight_protocol::{Action, Deed, Event, Header, Remover, Step};

/// The piece that holds the header, the end of the outline, and how many full sheets come before that.
const LATEST: &str = "latest";
/// Entries in a sheet of the outline. Fewer would mean more files to open, and more would slow each step's write.
const SHEET: usize = 500;
const STEP: &str = "step-";

/// A named JSON value.
pub struct Piece {
    pub name: String,
    pub json: String,
}

impl Piece {
    pub fn new(name: String, value: &impl Serialize) -> Self {
        Self { name, json: json(value) }
    }

    pub fn is_step(&self) -> bool {
        self.name.starts_with(STEP)
    }
}

/// Every event of a run, with each step cut down to a row.
#[derive(Debug)]
pub struct Outline {
    header: String,
    full_sheets: usize,
    entries: Vec<String>,
}

impl Outline {
    pub fn new(header: &Header) -> Self {
        Self { header: json(header), full_sheets: 0, entries: Vec::new() }
    }

    /// Takes an event in, and gives the pieces that it completes.
    pub fn add(&mut self, event: &Event) -> impl Iterator<Item = Piece> + use<> {
        let (entry, step) = match event {
            Event::Step(step) => (row(step), Some(Piece::new(format!("{STEP}{}", step.number), step))),
            _ => (json(event), None),
        };
        // The header has its own place.
        self.entries.extend((!matches!(event, Event::Run(_))).then_some(entry));
        let sheet = (self.entries.len() == SHEET).then(|| {
            self.full_sheets += 1;
            let json = format!("[{}]", std::mem::take(&mut self.entries).join(","));
            Piece { name: format!("outline-{}", self.full_sheets), json }
        });
        step.into_iter().chain(sheet)
    }

    pub fn latest(&self) -> Piece {
        let Self { header, full_sheets, entries } = self;
        let json = format!(r#"{{"header":{header},"sheets":{full_sheets},"entries":[{}]}}"#, entries.join(","));
        Piece { name: LATEST.into(), json }
    }
}

/// An array, which `web/inspector/run.js` names again: keys would double the outline.
fn row(step: &Step) -> String {
    let (chosen, choice, time, usage) = (step.chosen(), step.choice.as_ref(), step.time, step.usage);
    let removals = step.candidates.iter().filter_map(|candidate| candidate.removed.as_ref());
    let tenths = |milliseconds: f64| (milliseconds * 10.0).round() / 10.0;
    json(&(
        step.number,
        kind(step),
        chosen.map(|chosen| &chosen.label),
        &step.before.screen,
        choice.map(|choice| choice.by),
        choice.map(|choice| &choice.pick.reason),
        step.effect,
        removals.filter(|removal| removal.by == Remover::Guard).count(),
        step.notes.len(),
        step.seconds,
        [time.perception, time.agent, time.chooser, time.trace].map(tenths),
        [usage.calls, usage.input_tokens, usage.output_tokens],
        &step.before.frame,
    ))
}

/// What gives a step its colour.
fn kind(step: &Step) -> &'static str {
    match step.chosen().map(|chosen| &chosen.deed) {
        Some(Deed::Swap { .. }) => "swap",
        Some(Deed::Input { action }) => match step.actions.last().unwrap_or(action) {
            Action::Tap { .. } | Action::LongPress { .. } | Action::Hover { .. } => "tap",
            Action::Drag { .. } | Action::Swipe { .. } | Action::Push { .. } | Action::Wheel { .. } => "drag",
            Action::Key { .. } | Action::Text { .. } | Action::Back => "key",
        },
        Some(Deed::Wait) => "wait",
        Some(Deed::End) | None => "none",
    }
}

/// With no `<`, no text can end the element that holds it.
fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a run is plain data").replace('<', "\\u003c")
}
