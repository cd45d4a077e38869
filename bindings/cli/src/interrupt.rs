//! Ctrl-C, as the subcommands that hold a device or serve a page heed it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Set by Ctrl-C or a request to end. Dying at once could leave a mouse button down, so only a second signal does that.
pub struct Interrupt(pub Arc<AtomicBool>);

impl Interrupt {
    /// Call it before a device is opened, so that Ctrl-C during a slow start still ends a remote session.
    pub fn catch() -> Self {
        let is_set = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, Arc::clone(&is_set))
                .and_then(|_| flag::register(signal, Arc::clone(&is_set)))
                .expect("these signals can be caught");
        }
        Self(is_set)
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// What a run's `progress` answers.
    pub fn flow(&self) -> ControlFlow<()> {
        if self.is_set() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
