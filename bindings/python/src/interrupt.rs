//! Ctrl-C, and the exceptions of callbacks, during work that runs with the GIL released.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use pyo3::prelude::*;

use crate::errors::OrRaise;

/// Taking the GIL can mean waiting for another thread's turn, so it is not done for each run.
const GAP: Duration = Duration::from_millis(100);

thread_local! {
    /// When signals were last looked for. It is `None` on all but the importing thread, which as a rule is the main
    /// one: no other gets signals.
    static CHECKED: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// The first exception that came up during some work. It breaks the work off, and is raised when that has wound up.
#[derive(Default)]
pub struct Raised(OnceLock<PyErr>);

impl Raised {
    /// Takes the GIL to look for signals and to make `call`, unless something has been raised already.
    pub fn attend(&self, call: impl FnOnce(Python<'_>) -> PyResult<()>) -> ControlFlow<()> {
        if self.0.get().is_none() {
            self.keep(Python::attach(|py| py.check_signals().and_then(|()| call(py))));
        }
        if self.0.get().is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// The same with no call to make.
    pub fn signals(&self) -> ControlFlow<()> {
        self.attend(|_| Ok(()))
    }

    /// What a callback gave, unless it raised.
    pub fn keep<T>(&self, result: PyResult<T>) -> Option<T> {
        result.map_err(|error| self.0.set(error)).ok()
    }

    /// The exception, or with none the work's own result.
    pub fn or<T>(&self, py: Python<'_>, result: tapsight::Result<T>) -> PyResult<T> {
        self.0.get().map_or_else(|| result.or_raise(), |error| Err(error.clone_ref(py)))
    }
}

/// Whether to break off a download, or a long row of model runs.
fn is_wanted() -> bool {
    if CHECKED.get().is_none_or(|checked| checked.elapsed() < GAP) {
        return false;
    }
    CHECKED.set(Some(Instant::now()));
    let is_raised = Python::attach(|py| py.check_signals()).is_err();
    if is_raised {
        // Some callers go on without their model, so the signal is left pending for whoever looks next.
        // SAFETY: it takes no argument, and may be called with or without the GIL.
        unsafe { pyo3::ffi::PyErr_SetInterrupt() };
    }
    is_raised
}

pub fn install() {
    CHECKED.set(Some(Instant::now()));
    tapsight::models::interrupt_when(is_wanted);
}
