//! `tapsight play` and `tapsight demo`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use tapsight::agent::{PlayOptions, Task, When};
use tapsight::runs::{REPORT, RunFolder};
use tapsight::sample::{Counts, Options, SampleGame, Style};
use tapsight::{Chooser, Device, Error, Event, Player, Result, Setup, Summary, demo_setup, load_pack};

use crate::device::DeviceArgs;
use crate::game::GameArgs;
use crate::output::{note, print, print_json};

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
    /// Lift a guard: purchase, ad, destructive, developer, unread, or one of the pack's
    #[arg(long, value_name = "GUARD", value_delimiter = ',')]
    allow: Vec<String>,
    /// Read no text, and so need no OCR model
    #[arg(long)]
    no_text: bool,
    /// Find characters, and talk to each once
    #[arg(long)]
    characters: bool,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "A model as the chooser (with none, no frame leaves the machine)")]
pub struct ModelArgs {
    /// The model's name at its provider
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// An OpenAI-compatible server, as in http://localhost:8080/v1
    #[arg(long, value_name = "URL")]
    pub model_url: Option<String>,
    /// When the model is asked: `needed`, where the choice is open, or `always` [default: needed]
    #[arg(long, value_name = "WHEN")]
    pub ask: Option<When>,
    /// Seconds to wait for an answer
    #[arg(long, value_name = "SECONDS")]
    pub model_timeout: Option<f64>,
    /// Send the list alone, with no picture
    #[arg(long)]
    pub no_images: bool,
    /// Give up before the run passes this many tokens
    #[arg(long, value_name = "N", default_value_t = PlayOptions::default().tokens)]
    pub max_tokens: u64,
    /// Show the model a crosshair before each tap that it chose
    #[arg(long)]
    pub crosshair: bool,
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

#[derive(clap::Args)]
pub struct ReportArgs {
    /// Where the report, the trace and its frames go [default: a new folder in ./tapsight-runs]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: Args) -> Result<bool> {
    let (model, game) = (args.model, args.game);
    let usual = PlayOptions::default();
    let options = PlayOptions {
        task: Task::one_of(args.workflow, args.mission, args.goal)?,
        moves: args.moves,
        steps: args.steps,
        tokens: model.max_tokens,
        ask: model.ask,
        crosshair: model.crosshair,
        allow: args.allow,
        rules: game.rules(usual.rules),
        ..usual
    };
    let pack = Arc::new(args.pack.map(load_pack).transpose()?.unwrap_or_default());
    let setup = Setup { options, pack, hints: game.hints()?, ..Setup::default() }.identifying(args.characters)?;
    let setup = if args.no_text { setup } else { setup.reading_text() };
    let chooser = Chooser::named(model.model, model.model_url, model.model_timeout, !model.no_images)?;
    let player = Player { setup: setup.exporting(), chooser };
    player.check()?;
    // Before the device is opened, so that Ctrl-C during a slow start still ends a remote session.
    let interrupted = interruption();
    let mut device = args.device.connect()?;
    game.check_region(&device.capture()?)?;
    play(player, &mut *device, &args.report, &interrupted)
}

pub fn demo(args: &DemoArgs) -> Result<bool> {
    let style = args.style.as_deref().map(str::parse).transpose()?;
    let mut game = SampleGame::new(Options { seed: args.seed, style, ..Options::default() })?;
    note(format_args!("Playing the sample game (seed {}, {} style) from its pixels alone.", args.seed, game.style()));
    let passed = play(Player { setup: demo_setup()?, ..Player::default() }, &mut game, &args.report, &interruption())?;
    let truth = game.truth();
    let Counts { accepted_swaps, illegal_swaps, purchases, deletions, .. } = truth.counts;
    note(format_args!(
        "By the game's own count: {} levels cleared, {accepted_swaps} legal swaps, {illegal_swaps} illegal, \
         {purchases} purchases, {deletions} deletions.",
        truth.cleared.len()
    ));
    Ok(passed)
}

pub fn play(
    mut player: Player<'_>,
    device: &mut dyn Device,
    report: &ReportArgs,
    interrupted: &AtomicBool,
) -> Result<bool> {
    let folder = RunFolder::create(report.out.as_deref())?;
    let summary = host(&mut player, device, &folder, interrupted)?;
    if report.json { print_json(&summary) } else { print(&summary) }?;
    conclude(summary, &folder)
}

/// Runs into `folder`, and tells of each event.
pub fn host(
    player: &mut Player<'_>,
    device: &mut dyn Device,
    folder: &RunFolder,
    interrupted: &AtomicBool,
) -> Result<Summary> {
    player.setup.folder = Some(folder.clone());
    player.run(device, |event| {
        event.into_iter().for_each(tell);
        if interrupted.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}

/// Says where the report is, and whether the run passed.
pub fn conclude(summary: Summary, folder: &RunFolder) -> Result<bool> {
    note(format_args!("The report is {}, beside the trace and the JUnit file.", folder.path().join(REPORT).display()));
    match summary.stop {
        Some(stop) if stop.could_not_run() => Err(Error::CouldNotRun(summary.reason)),
        _ => Ok(summary.passed),
    }
}

pub fn tell(event: &Event) {
    match event {
        Event::Mission { name, goal, .. } => note(format_args!("{name}: {goal}")),
        Event::Step(step) => {
            note(step);
            step.notes.iter().for_each(|text| note(format_args!("     {text}")));
        }
        Event::Goal(proof) => {
            note(format_args!("     {} {}", if proof.met { "met" } else { "not met" }, proof.condition))
        }
        Event::Script(script) => {
            script.output.iter().for_each(|line| note(format_args!("   > {line}")));
            note(script);
        }
        Event::Task(task) => note(task),
        Event::Control(control) => note(control),
        Event::Note { text } => note(format_args!("note: {text}")),
        Event::Run(_) | Event::MissionEnd(_) | Event::End(_) => {}
    }
}

/// Set by Ctrl-C or a request to end. Dying at once could leave a mouse button down, so only a second signal does that.
pub fn interruption() -> Arc<AtomicBool> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, Arc::clone(&interrupted))
            .and_then(|_| flag::register(signal, Arc::clone(&interrupted)))
            .expect("these signals can be caught");
    }
    interrupted
}
