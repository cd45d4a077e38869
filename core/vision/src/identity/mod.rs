//! Which character or item is this?
//!
//! A model's features say what is roughly alike, and where a character stands. They hardly tell look-alikes apart, so
//! the verdict comes from lining a reference up with the pixels.

mod align;
mod art;
mod closeup;
mod compare;
mod cutout;
mod embed;
mod embedder;
mod figures;
mod gallery;
mod key;
mod locate;
mod matte;
pub mod net;
mod palette;
mod planes;
mod regions;
mod registry;
mod sketch;
mod stored;
mod verdict;
mod view;

pub use self::embed::{Embed, Features, PATCH};
pub use self::embedder::{Embedder, PatchMap};
pub use self::gallery::{Gallery, Match};
pub use self::registry::{Registry, Sighting};
