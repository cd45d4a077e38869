//! The folder that a run leaves: its trace, its frames, the agent's inputs, a report and a JUnit file.

mod error;
mod folder;
mod frames;
mod inputs;
mod junit;
mod lines;
mod recorder;
mod report;
mod trace;
mod whole;

pub use error::{Error, Result};
pub use folder::{
    ANIMATION, AUDIT, EARLIER, FRAMES, JUNIT, REPORT, REPORT_DATA, RunFolder, SINGLE_FILE, TRACE, inside, set_aside,
};
pub use frames::{encode_jpeg, encode_jpeg_at, frame_name};
pub use inputs::decide_again;
pub use junit::text as markup_text;
pub use recorder::{Recorder, new_header};
pub use report::{page, page_with_data, rebuild_report, served_page, static_page};
pub use trace::{Trace, VERSION};
pub use whole::{write_output, write_together, write_whole};

/// The colours and type of the inspector, for other pages to share.
pub const THEME: &str = include_str!("../web/kit/theme.css");
