//! State that Python's threads take turns on.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;

/// What a class that changes keeps inside, so that a second caller waits instead of failing.
pub struct Shared<T>(Mutex<T>);

impl<T: Send> Shared<T> {
    pub fn new(state: T) -> Self {
        Self(Mutex::new(state))
    }

    /// Works on the state with the GIL released, so that waiting for another thread's turn blocks no one else.
    pub fn with<R: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut T) -> R + Send) -> R {
        py.detach(|| work(&mut self.lock()))
    }

    /// For a caller that has released the GIL.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
