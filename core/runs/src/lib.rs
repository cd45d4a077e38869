//! The folder that a run leaves: its trace, its frames, the agent's inputs, a report and a JUnit file.

mod error;
mod folder;
mod frames;
mod inputs;
mod junit;
mod lines;
mod logbook;
mod recorder;
mod report;
mod trace;
mod whole;

pub use error::{Error, Result};
pub use folder::{ANIMATION, AUDIT, EARLIER, FRAMES, JUNIT, REPORT, REPORT_DATA, RunFolder, SINGLE_FILE, TRACE};
pub use frames::{encode_jpeg, encode_jpeg_at, frame_name};
pub use inputs::decide_again;
pub use logbook::Logbook;
pub use recorder::{Recorder, new_header};
pub use report::rebuild_report;
pub use trace::{Trace, VERSION};
// These are for the crates of tapsight itself, and may change with any release.
#[doc(hidden)]
pub use {
    folder::{inside, next_numbered, set_aside},
    junit::text as markup_text,
    report::{page, page_with_data, served_page, static_page},
    whole::{write_output, write_together, write_whole},
};

/// The colours and type of the inspector, for other pages to share.
#[doc(hidden)]
pub const THEME: &str = include_str!("../web/kit/theme.css");
