//! `tapsight explore` and `tapsight goto`.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use tapsight::agent::PlayOptions;
use tapsight::map::{NEW_PACK, Outline, Survey};
use tapsight::{Player, Result, Setup, Summary, load_pack};

use crate::agent_args::{AgentArgs, AskArgs, ModelArgs, ReportArgs};
use crate::device::DeviceArgs;
use crate::host::{conclude, host, play, tell};
use crate::interrupt::Interrupt;
use crate::output::print_as;

#[derive(clap::Args)]
pub struct ExploreArgs {
    /// The pack's folder, where the map is saved or extended. A new folder becomes a pack
    /// [default: pack in the run's folder]
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
    #[command(flatten)]
    walk: WalkArgs,
}

// Only the model can say that a goal in words is reached, so it is always asked.
#[derive(clap::Args)]
#[command(mut_arg("ask", |ask| ask.hide(true)))]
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
    #[command(flatten)]
    asking: AskArgs,
}

#[derive(clap::Args)]
struct WalkArgs {
    #[command(flatten)]
    device: DeviceArgs,
    /// Stop after N steps, swaps included [default: 2000 for explore, and 500 for goto]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    #[command(flatten)]
    agent: AgentArgs,
    #[command(flatten)]
    report: ReportArgs,
}

impl WalkArgs {
    fn complete(&self, mut setup: Setup) -> Result<Setup> {
        setup.options.steps = self.steps;
        self.agent.complete(setup)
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
    let new_folder = || walk.report.new_folder();
    let (survey, folder) = match pack {
        Some(pack) => (Survey::open(pack)?, None),
        None => {
            let folder = new_folder()?;
            (Survey::open(folder.path().join(NEW_PACK))?, Some(folder))
        }
    };
    let mut player = Player { setup: walk.complete(survey.setup())?, ..Player::default() };
    player.check()?;
    let interrupt = Interrupt::catch();
    let mut device = walk.device.connect()?;
    let folder = folder.map_or_else(new_folder, Ok)?;
    let summary = host(&mut player, &mut *device, &folder, &interrupt, tell);
    // What was found before a device failed is kept.
    let (outline, summary) = (survey.save()?, summary?);
    let explored = Explored { summary: &summary, outline: &outline };
    print_as(walk.report.json, &explored, format_args!("{summary}\n{outline}"))?;
    conclude(&summary, &folder)
}

pub fn goto(GotoArgs { target, pack, walk, model, asking }: GotoArgs) -> Result<bool> {
    let options = PlayOptions { tokens: model.max_tokens, crosshair: asking.crosshair, ..PlayOptions::default() };
    let setup = walk.complete(Setup { options, pack: Arc::new(load_pack(pack)?), ..Setup::default() })?;
    let mut player = Player { setup, chooser: model.chooser()? }.going_to(&target);
    player.check()?;
    let interrupt = Interrupt::catch();
    play(&mut player, &mut *walk.device.connect()?, &walk.report, &interrupt, tell)
}
