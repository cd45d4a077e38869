//! What the files of a pack say, key for key. The comments here are also the descriptions in the JSON Schemas.

mod condition;
mod controls;
mod lesson;
mod manifest;
mod map;
mod mission;
mod named;
mod skill;
mod suite;
mod workflow;

pub use condition::{Ask, Bounds, Condition};
pub use controls::{Controls, Joystick};
pub(crate) use lesson::LessonFile;
pub use lesson::{Lesson, Teaching, WrittenBoard};
pub use manifest::{Area, BoardSpec, Counter, Gesture, GuardSpec, Manifest, Role, Side, Swipe, TemplateSpec};
pub use map::{Map, MapScreen, Means, ScreenKind, Way};
pub use mission::{Limits, Mission, Step};
pub use named::Named;
pub use skill::{Routing, Skill};
pub use suite::{Reset, SuiteCase, SuiteFile};
pub use workflow::{END_FAILED, END_PASSED, Next, Stage, Workflow};
