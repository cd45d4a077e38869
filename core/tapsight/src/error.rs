//! One error for every face of the library.

use std::path::{Path, PathBuf};

use crate::{DeviceError, Summary, VisionError};

/// Anything that can go wrong. Its text names the file or device, and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Perception refused an argument.
    #[error(transparent)]
    Vision(#[from] VisionError),
    /// A picture could not be read.
    #[error("cannot read {name}: {cause}")]
    Decode {
        /// The file's path, or what else the bytes were.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A pack cannot be used.
    #[error("cannot use the pack {name}:\n{problems}")]
    Pack {
        /// Its path, or what else it was.
        name: String,
        /// Everything that is wrong with it.
        problems: crate::pack::Problems,
    },
    /// A file or folder could not be written.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// Where.
        path: PathBuf,
        /// Why not.
        cause: String,
    },
    /// A run's folder could not be written or read.
    #[error(transparent)]
    Run(#[from] tapsight_runs::Error),
    /// A run ended because its model or its precondition failed, which is not the same as a failed test.
    #[error("could not run: {0}")]
    CouldNotRun(String),
    /// A device failed.
    #[error(transparent)]
    Device(#[from] DeviceError),
}

/// Whose fault an [`Error`] is. Exit statuses, C status codes and Python exceptions all follow from this.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// A picture or frame cannot be used.
    Image,
    /// Some other argument cannot be used.
    Input,
    /// The device cannot be used.
    Device,
    /// A model is missing, or would not run.
    Model,
    /// The results cannot be written.
    Output,
}

impl Error {
    /// Whose fault it is.
    pub fn fault(&self) -> Fault {
        match self {
            Self::Decode { .. } | Self::Vision(VisionError::BadFrame(_) | VisionError::TooLarge { .. }) => Fault::Image,
            Self::Vision(VisionError::Model(_)) => Fault::Model,
            Self::Vision(_) | Self::Device(DeviceError::BadSpec(_) | DeviceError::BadAction(_)) => Fault::Input,
            Self::Pack { .. } => Fault::Input,
            Self::Run(tapsight_runs::Error::Read { .. }) => Fault::Input,
            Self::Device(_) | Self::CouldNotRun(_) => Fault::Device,
            Self::Write { .. } | Self::Run(_) => Fault::Output,
        }
    }

    /// The error of a run that could not be made, which is not the same as one that failed.
    pub fn of_run(summary: &Summary) -> Option<Self> {
        summary.stop.filter(|stop| stop.could_not_run()).map(|_| Self::CouldNotRun(summary.reason.clone()))
    }

    pub(crate) fn write(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self::Write { path: path.into(), cause: cause.to_string() }
    }
}

#[cfg(feature = "llm")]
impl From<crate::llm::Error> for Error {
    fn from(error: crate::llm::Error) -> Self {
        match error {
            crate::llm::Error::BadOption(cause) => bad_input(cause),
            crate::llm::Error::Unavailable(cause) => VisionError::Model(cause).into(),
        }
    }
}

/// An argument that cannot be used.
pub(crate) fn bad_input(cause: impl ToString) -> Error {
    VisionError::BadInput(cause.to_string()).into()
}

/// A file or folder that the user named, and that cannot be used.
pub(crate) fn bad_file(path: &Path, cause: impl ToString) -> Error {
    bad_input(format_args!("{}: {}", path.display(), cause.to_string()))
}

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
