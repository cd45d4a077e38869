//! `tapsight play` and `tapsight demo`.

use std::path::PathBuf;
use std::sync::Arc;

use tapsight::agent::{PlayOptions, Task};
use tapsight::sample::{Counts, Options, SampleGame, Style};
use tapsight::{Player, Result, Setup, demo_setup, load_pack};

use crate::agent_args::{AgentArgs, AskArgs, ModelArgs, ReportArgs};
use crate::device::DeviceArgs;
use crate::game::GameArgs;
use crate::host::{play, tell};
use crate::interrupt::Interrupt;
use crate::output::note;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    device: DeviceArgs,
    /// What is known about the game: a folder or a zip file
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
    /// Run this workflow of the pack
    #[arg(long, value_name = "NAME", group = "task", requires = "pack")]
    workflow: Option<String>,
    /// Run this mission of the pack
    #[arg(long, value_name = "NAME", group = "task", requires = "pack")]
    mission: Option<String>,
    /// Have the model work toward this goal
    #[arg(long, value_name = "TEXT", group = "task")]
    goal: Option<String>,
    /// End after N swaps, accepted or not [default: when the game ends or is stuck]
    #[arg(long, value_name = "N")]
    moves: Option<usize>,
    /// Give up after N steps [default: each mission's limit, or 1000]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    #[command(flatten)]
    agent: AgentArgs,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    asking: AskArgs,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(clap::Args)]
pub struct DemoArgs {
    /// Decides the levels
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The art [default: by the seed]
    #[arg(long, value_parser = Style::ALL.map(Style::name))]
    style: Option<String>,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<bool> {
    let (model, game) = (args.model, args.game);
    let usual = PlayOptions::default();
    let options = PlayOptions {
        task: Task::one_of(args.workflow, args.mission, args.goal)?,
        moves: args.moves,
        steps: args.steps,
        tokens: model.max_tokens,
        ask: args.asking.ask,
        crosshair: args.asking.crosshair,
        rules: game.rules(usual.rules),
        ..usual
    };
    let pack = Arc::new(args.pack.map(load_pack).transpose()?.unwrap_or_default());
    let setup = args.agent.complete(Setup { options, pack, hints: game.hints()?, ..Setup::default() })?;
    let mut player = Player { setup, chooser: model.chooser()? };
    player.check()?;
    let interrupt = Interrupt::catch();
    let mut device = args.device.connect()?;
    game.check_region(&device.capture()?)?;
    play(&mut player, &mut *device, &args.report, &interrupt, tell)
}

pub fn demo(args: &DemoArgs) -> Result<bool> {
    let style = args.style.as_deref().map(str::parse).transpose()?;
    let mut game = SampleGame::new(Options { seed: args.seed, style, ..Options::default() })?;
    note(format_args!("Playing the sample game (seed {}, {} style) from its pixels alone.", args.seed, game.style()));
    let mut player = Player { setup: demo_setup()?, ..Player::default() };
    let passed = play(&mut player, &mut game, &args.report, &Interrupt::catch(), tell)?;
    let truth = game.truth();
    let Counts { accepted_swaps, illegal_swaps, purchases, deletions, .. } = truth.counts;
    note(format_args!(
        "By the game's own count: {} levels cleared, {accepted_swaps} legal swaps, {illegal_swaps} illegal, \
         {purchases} purchases, {deletions} deletions.",
        truth.cleared.len()
    ));
    Ok(passed)
}
