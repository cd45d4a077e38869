//! Why a call did not do what it was asked to.

use tapsight_agent::behaviour::End;

/// Why a call failed. A script can catch the first three, and no other.
#[derive(Debug, Clone, PartialEq)]
pub enum Failure {
    /// An argument cannot be used.
    BadInput(String),
    /// The screen is not as the call needs it.
    Missed(String),
    /// There is no model, or it gave no answer that fits.
    Model(String),
    /// A guard or a limit forbids it. That ends the script, and not the run.
    Stopped(String),
    /// The run is over.
    End(End),
}

impl Failure {
    /// The cause, in words.
    pub fn into_cause(self) -> String {
        match self {
            Self::BadInput(cause) | Self::Missed(cause) | Self::Model(cause) | Self::Stopped(cause) => cause,
            Self::End(end) => end.reason,
        }
    }
}

impl From<End> for Failure {
    fn from(end: End) -> Self {
        Self::End(end)
    }
}

pub type Outcome<T> = Result<T, Failure>;

/// Sets the end of the run apart from the failures after which it goes on.
pub fn unless_over<T>(outcome: Outcome<T>) -> Result<Result<T, String>, End> {
    match outcome {
        Err(Failure::End(end)) => Err(end),
        outcome => Ok(outcome.map_err(Failure::into_cause)),
    }
}
