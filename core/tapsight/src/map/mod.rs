//! Mapping a game, and going to a screen by that map.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//! use tapsight::map::Survey;
//! use tapsight::{Player, Setup};
//!
//! let mut device = tapsight::connect("sample")?;
//! let survey = Survey::open("my-pack")?;
//! let mut player = Player { setup: survey.setup().reading_text(), ..Player::default() };
//! let explored = player.run(&mut *device, |_| ControlFlow::Continue(()));
//! println!("{}", survey.save()?);
//! explored?;
//!
//! let pack = tapsight::load_pack("my-pack")?.into();
//! let mut player = Player { setup: Setup { pack, ..Setup::default() }.reading_text(), ..Player::default() }.going_to("shop");
//! assert!(player.run(&mut *device, |_| ControlFlow::Continue(()))?.passed);
//! # Ok::<(), tapsight::Error>(())
//! ```

mod graph;
mod outline;
mod yaml;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tapsight_agent::map::{Chart, Explore, GoTo};
use tapsight_pack::{Map, Pack, decode_text};
use tapsight_runs::encode_jpeg_at;

pub use self::outline::{Outline, Transition, Untried};
use crate::error::bad_input;
use crate::files::write_whole;
use crate::{Chooser, Error, Player, Result, Setup, load_pack};

/// The folder, within a run's, of the pack that is made where none is named.
pub const NEW_PACK: &str = "pack";
/// The picture of the graph, and the folder of each screen's own, beside the map.
const PICTURE: &str = "map.svg";
const PICTURES: &str = "map";
/// Where a map goes that was edited while a run was extending it.
const EDITED: &str = "map-edited.yaml";
const QUALITY: u8 = 80;
const BARE_PACK: &str = "# What tapsight knows about the game. The map is in map.yaml.\nversion: 1\n";

/// One exploration of a game, from a pack's folder and back into it.
#[derive(Debug)]
pub struct Survey {
    folder: PathBuf,
    pack: Arc<Pack>,
    /// The map's file as it was at the start.
    original: Option<Vec<u8>>,
    explore: Arc<Explore>,
}

impl Survey {
    /// Reads the pack in `folder`. A folder that is new or empty becomes a pack when the map is saved.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        if folder.is_file() {
            let cause = format!("{} is a file, and the map is saved into a pack's folder", folder.display());
            return Err(bad_input(cause));
        }
        let is_new = fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_none());
        let pack = if is_new { Pack::default() } else { load_pack(folder)? };
        let original = fs::read(folder.join(Map::FILE)).ok();
        Ok(Self { folder: folder.into(), pack: Arc::new(pack), original, explore: Arc::default() })
    }

    /// A run that explores with this pack. Without text, only what the pack's templates show is tapped.
    pub fn setup(&self) -> Setup {
        Setup { behaviour: Some(self.explore.clone()), pack: Arc::clone(&self.pack), ..Setup::default() }
    }

    /// Writes the map and its picture, however the run ended. Where it saw no screen, nothing is written.
    pub fn save(self) -> Result<Outline> {
        let Some(Chart { mut map, pictures }) = self.explore.take() else {
            return Ok(Outline::new(&self.pack, &self.pack.map, None));
        };
        let at = |name: &str| self.folder.join(name);
        let picture_file = |number: u32| at(PICTURES).join(format!("{number}.jpg"));
        if self.pack.manifest.version == 0 {
            write_whole(at("pack.yaml"), BARE_PACK.as_bytes())?;
        }
        let highest = map.screens.iter().map(|(_, screen)| screen.picture).max().unwrap_or(0);
        for (number, (screen, picture)) in (highest.saturating_add(1)..u32::MAX).zip(pictures) {
            let jpeg = encode_jpeg_at(&picture, QUALITY).map_err(|cause| Error::write(picture_file(number), cause))?;
            write_whole(picture_file(number), &jpeg)?;
            map[screen].picture = number;
        }
        let edited = fs::read(at(Map::FILE)).ok().filter(|now| Some(now) != self.original.as_ref());
        if let Some(edited) = &edited {
            write_whole(at(EDITED), edited)?;
        }
        let original = self.original.as_deref().and_then(|bytes| decode_text(bytes).ok()).unwrap_or_default();
        write_whole(at(Map::FILE), yaml::write(&map, &original).as_bytes())?;

        let numbers = map.screens.iter().map(|(_, screen)| screen.picture);
        let jpegs: BTreeMap<u32, Vec<u8>> =
            numbers.filter_map(|number| Some((number, fs::read(picture_file(number)).ok()?))).collect();
        write_whole(at(PICTURE), graph::draw(&map, &jpegs).as_bytes())?;
        let outline = Outline::new(&self.pack, &map, Some((at(Map::FILE), at(PICTURE))));
        Ok(Outline { set_aside: edited.map(|_| at(EDITED)), ..outline })
    }
}

impl Player<'_> {
    /// The same, set to go to a screen of its pack's map. With a model, `target` may be any goal in words.
    pub fn going_to(mut self, target: &str) -> Self {
        self.setup.behaviour = Some(Arc::new(GoTo::new(target, matches!(self.chooser, Chooser::Model(_)))));
        self
    }
}
