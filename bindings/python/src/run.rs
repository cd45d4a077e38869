//! What comes of playing.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tapsight::inspect::{ALL_STEPS, notebook_html, save_gif, save_single_file};
use tapsight::runs::{REPORT, Trace};
use tapsight::{Event, Stop, Summary};

use crate::errors::{InputError, OrRaise};
use crate::json::plain;
use crate::picture::Picture;

/// A run. `Run(folder)` reads one from its trace, also one that goes on or was killed.
#[pyclass(frozen, module = "tapsight")]
#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    pub summary: Summary,
    pub events: Vec<Event>,
    /// Where its trace is, if it was saved.
    #[pyo3(get)]
    pub folder: Option<PathBuf>,
}

#[pymethods]
impl Run {
    #[new]
    pub fn new(py: Python<'_>, folder: PathBuf) -> PyResult<Self> {
        let Trace { events, summary, .. } = py.detach(|| Trace::read(&folder)).or_raise()?;
        Ok(Self { summary, events, folder: Some(folder) })
    }

    /// Whether it passed.
    #[getter]
    fn passed(&self) -> bool {
        self.summary.passed
    }

    /// Why it ended, as one word such as "done", "won" or "no_progress". None where it has not.
    #[getter]
    fn stop(&self) -> Option<&'static str> {
        self.summary.stop.map(Stop::name)
    }

    /// The same in words, with the particulars.
    #[getter]
    fn reason(&self) -> &str {
        &self.summary.reason
    }

    /// How many swaps the game accepted.
    #[getter]
    fn accepted(&self) -> usize {
        self.summary.accepted
    }

    /// How many requests went to a model.
    #[getter]
    fn calls(&self) -> u64 {
        self.summary.usage.calls
    }

    /// How many tokens those took.
    #[getter]
    fn tokens(&self) -> u64 {
        self.summary.usage.tokens()
    }

    /// Every step.
    #[getter]
    fn steps(&self) -> Vec<Step> {
        let step = |event: &Event| {
            if let Event::Step(step) = event { Some(Step(step.clone(), self.folder.clone())) } else { None }
        };
        self.events.iter().filter_map(step).collect()
    }

    /// What it had to say outside any step, such as that text is not read.
    #[getter]
    fn notes(&self) -> Vec<&str> {
        self.events
            .iter()
            .filter_map(|event| if let Event::Note { text } = event { Some(&**text) } else { None })
            .collect()
    }

    /// A replay's healed steps, each a dict of step, popup, name, by, frame, box and at.
    #[getter]
    fn healed<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.replayed().healed)
    }

    /// What a replay read, by name. A value that could not be read is None.
    #[getter]
    fn values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.replayed().values)
    }

    /// A replay's checks, each a dict of step, check, found and passed, which is None where a value was unreadable.
    #[getter]
    fn checks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.replayed().checks)
    }

    /// Each script that ran, as a dict of name, source, written, output, result, error, steps and frame.
    #[getter]
    fn scripts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let scripts =
            self.events.iter().filter_map(|event| if let Event::Script(it) = event { Some(it) } else { None });
        plain(py, &scripts.collect::<Vec<_>>())
    }

    /// Each task of `roam`, as a dict of task, check, done, reason, learnt, step and frame.
    #[getter]
    fn tasks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let tasks = self.events.iter().filter_map(|event| if let Event::Task(it) = event { Some(it) } else { None });
        plain(py, &tasks.collect::<Vec<_>>())
    }

    /// Its totals and missions, as the last line of its trace has them.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.summary)
    }

    /// A flat dict for each step, as `pandas.DataFrame` takes them. Times that end in _ms are real time.
    fn table<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.steps().iter().map(Step::row).collect::<Vec<_>>())
    }

    /// The inspector, or a table where there are no frames to show.
    fn _repr_html_(&self, py: Python<'_>) -> PyResult<String> {
        if let Some(folder) = self.folder.as_deref().filter(|folder| folder.exists()) {
            return py.detach(|| notebook_html(folder)).or_raise();
        }
        let notebook = py.import("tapsight._notebook")?;
        notebook.call_method1("run_html", (self.summary.to_string(), self.table(py)?))?.extract()
    }

    /// The page that shows it, if it was saved.
    #[getter]
    fn report(&self) -> Option<PathBuf> {
        self.folder.as_ref().map(|folder| folder.join(REPORT))
    }

    /// Writes its report as one file, with the frames inside. `steps` is the first and the last to hold in full.
    #[pyo3(signature = (path, *, steps=None))]
    fn save_report(&self, py: Python<'_>, path: PathBuf, steps: Option<(usize, usize)>) -> PyResult<()> {
        let folder = self.saved()?;
        py.detach(|| save_single_file(folder, &range(steps), &path)).or_raise()
    }

    /// Writes it as an animated picture. `steps` is the first and the last to show.
    #[pyo3(signature = (path, *, steps=None))]
    fn save_gif(&self, py: Python<'_>, path: PathBuf, steps: Option<(usize, usize)>) -> PyResult<()> {
        let folder = self.saved()?;
        py.detach(|| save_gif(folder, &range(steps), &path)).or_raise()
    }

    fn __repr__(&self) -> String {
        format!("<Run {}>", self.summary)
    }
}

impl Run {
    fn replayed(&self) -> tapsight::Replayed {
        self.summary.replay.as_deref().cloned().unwrap_or_default()
    }

    fn saved(&self) -> PyResult<&Path> {
        self.folder.as_deref().ok_or_else(|| InputError::new_err("this run has no frames, as it had save=False"))
    }
}

fn range(steps: Option<(usize, usize)>) -> RangeInclusive<usize> {
    steps.map_or(ALL_STEPS, |(first, last)| first..=last)
}

/// One choice and what came of it, however many gestures it took.
#[pyclass(frozen, module = "tapsight")]
#[derive(Serialize, Deserialize)]
pub struct Step(pub Box<tapsight::Step>, pub Option<PathBuf>);

impl Step {
    fn row(&self) -> serde_json::Value {
        let step = &self.0;
        let removed = step.candidates.iter().filter(|candidate| candidate.removed.is_some()).count();
        json!({
            "number": step.number, "screen": self.screen(), "label": self.label(), "by": self.by(),
            "reason": self.reason(), "effect": self.effect(), "seconds": step.seconds,
            "candidates": step.candidates.len() - removed, "removed": removed, "tokens": step.usage.tokens(),
            "perception_ms": step.time.perception, "agent_ms": step.time.agent,
            "chooser_ms": step.time.chooser, "trace_ms": step.time.trace,
        })
    }
}

#[pymethods]
impl Step {
    /// From 1.
    #[getter]
    fn number(&self) -> usize {
        self.0.number
    }

    /// The pack's name for the screen.
    #[getter]
    fn screen(&self) -> Option<&str> {
        self.0.before.screen.as_deref()
    }

    /// What was chosen, in a few words. None where no usable answer came.
    #[getter]
    fn label(&self) -> Option<&str> {
        self.0.chosen().map(|chosen| &*chosen.label)
    }

    /// Who chose it: "policy", "model", "memory", "host", "fallback" or "person".
    #[getter]
    fn by(&self) -> Option<&'static str> {
        self.0.choice.as_ref().map(|choice| choice.by.name())
    }

    /// Why.
    #[getter]
    fn reason(&self) -> Option<&str> {
        self.0.choice.as_ref().map(|choice| &*choice.pick.reason)
    }

    /// "accepted", "refused", "new_screen", "changed", "nothing", "unknown" or "withheld".
    #[getter]
    fn effect(&self) -> &'static str {
        self.0.effect.name()
    }

    /// From its frame to its effect, on the device's clock.
    #[getter]
    fn seconds(&self) -> f64 {
        self.0.seconds
    }

    /// All of it, as its line of the trace has it.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0)
    }

    /// Its frame, with the choice in green, the other candidates in white, and in red those that a guard removed.
    fn overlay(&self, py: Python<'_>) -> PyResult<Picture> {
        let folder = self.1.as_ref().ok_or_else(|| InputError::new_err("a run that was not saved has no frames"))?;
        Ok(py.detach(|| tapsight::draw_step(folder, &self.0)).or_raise()?.into())
    }

    fn _repr_png_(&self, py: Python<'_>) -> Option<Vec<u8>> {
        self.overlay(py).ok().map(|picture| picture.png(py))
    }

    fn __repr__(&self) -> String {
        format!("<Step {}>", self.0.to_string().trim_start())
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Run>()?;
    module.add_class::<Step>()
}
