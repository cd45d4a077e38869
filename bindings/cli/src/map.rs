//! `tapsight explore` and `tapsight goto`.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use tapsight::agent::PlayOptions;
use tapsight::map::{NEW_PACK, Outline, Survey};
use tapsight::runs::RunFolder;
use tapsight::{Chooser, Player, Result, Setup, Summary, load_pack};

use crate::device::DeviceArgs;
use crate::output::{print, print_json};
use crate::play::{ModelArgs, ReportArgs, conclude, host, interruption, play};

#[derive(clap::Args)]
pub struct ExploreArgs {
    /// The pack's folder, where the map is saved or extended. A new folder becomes a pack
    /// [default: pack in the run's folder]
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
    #[command(flatten)]
    walk: WalkArgs,
}

#[derive(clap::Args)]
pub struct GotoArgs {
    /// A screen's name or, with a model, a goal in words
    target: String,
    /// The pack with the map: a folder or a zip file
    #[arg(long, value_name = "DIR")]
    pack: PathBuf,
    #[command(flatten)]
    walk: WalkArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(clap::Args)]
struct WalkArgs {
    #[command(flatten)]
    device: DeviceArgs,
    /// Stop after N steps, swaps included [default: 2000 for explore, and 500 for goto]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// Lift a guard: purchase, ad, destructive, developer, unread, or one of the pack's
    #[arg(long, value_name = "GUARD", value_delimiter = ',')]
    allow: Vec<String>,
    /// Read no text, and so tap only templates, the game's elements, and close and back icons
    #[arg(long)]
    no_text: bool,
    /// Find characters, which are not always taken for buttons
    #[arg(long)]
    characters: bool,
    #[command(flatten)]
    report: ReportArgs,
}

impl WalkArgs {
    fn complete(&self, mut setup: Setup) -> Result<Setup> {
        (setup.options.steps, setup.options.allow) = (self.steps, self.allow.clone());
        let setup = setup.identifying(self.characters)?.exporting();
        Ok(if self.no_text { setup } else { setup.reading_text() })
    }
}

#[derive(Serialize)]
struct Explored<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    #[serde(flatten)]
    outline: &'a Outline,
}

pub fn explore(ExploreArgs { pack, walk }: ExploreArgs) -> Result<bool> {
    let new_folder = || RunFolder::create(walk.report.out.as_deref());
    let (survey, folder) = match pack {
        Some(pack) => (Survey::open(pack)?, None),
        None => {
            let folder = new_folder()?;
            (Survey::open(folder.path().join(NEW_PACK))?, Some(folder))
        }
    };
    let mut player = Player { setup: walk.complete(survey.setup())?, ..Player::default() };
    player.check()?;
    let interrupted = interruption();
    let mut device = walk.device.connect()?;
    let folder = folder.map_or_else(new_folder, Ok)?;
    let summary = host(&mut player, &mut *device, &folder, &interrupted);
    // What was found before a device failed is kept.
    let (outline, summary) = (survey.save()?, summary?);
    match walk.report.json {
        true => print_json(&Explored { summary: &summary, outline: &outline })?,
        false => print(format_args!("{summary}\n{outline}"))?,
    }
    conclude(summary, &folder)
}

pub fn goto(GotoArgs { target, pack, walk, model }: GotoArgs) -> Result<bool> {
    let options = PlayOptions { tokens: model.max_tokens, crosshair: model.crosshair, ..PlayOptions::default() };
    let setup = walk.complete(Setup { options, pack: Arc::new(load_pack(pack)?), ..Setup::default() })?;
    let chooser = Chooser::named(model.model, model.model_url, model.model_timeout, !model.no_images)?;
    let player = Player { setup, chooser }.going_to(&target);
    player.check()?;
    let interrupted = interruption();
    play(player, &mut *walk.device.connect()?, &walk.report, &interrupted)
}
