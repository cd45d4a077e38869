//! The words that the agent, the devices and their hosts share.

#[macro_use]
mod words;

mod action;
mod candidate;
mod device;
mod event;
pub mod gesture;
pub mod person;
mod question;
mod replayed;
mod roaming;
mod step;

pub use action::Action;
pub use candidate::{Candidate, Deed, Offer, Origin, Pick, Removal, Remover};
pub use device::{About, AppState, Device, DeviceError, Input, Outcome};
pub use event::{Event, Header, MissionEnd, Proof, Stop, Summary};
pub use question::{Answer, CANCEL_POLL, Jpeg, Model, NoAnswer, Question, Usage};
pub use replayed::{Check, Heal, Healer, Replayed};
pub use roaming::{Control, ScriptRun, TaskEnd};
pub use step::{Choice, Chosen, Effect, Step, Time, View};
pub use tapsight_vision::Element;
