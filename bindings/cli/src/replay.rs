//! `tapsight record`, `tapsight script` and `tapsight replay`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use tapsight::agent::PlayOptions;
use tapsight::replay::{self, MakeOptions, Script};
use tapsight::runs::RunFolder;
use tapsight::{Player, Result, Setup, default_text, load_pack};

use crate::agent_args::{ModelArgs, ReportArgs};
use crate::device::DeviceArgs;
use crate::host::{conclude, host, tell};
use crate::interrupt::Interrupt;
use crate::output::{note, print, print_as};

#[derive(clap::Args)]
pub struct RecordArgs {
    #[command(flatten)]
    device: DeviceArgs,
    /// Where the recording goes [default: a new folder in ./tapsight-runs]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// End after this long [default: at Ctrl-C, or when the game's window closes]
    #[arg(long, value_name = "SECONDS")]
    seconds: Option<f64>,
    /// Store what is typed, passwords too [default: asterisks, and the field is covered in the frames]
    #[arg(long)]
    keep_text: bool,
}

#[derive(clap::Args)]
pub struct ScriptArgs {
    /// The folder of a recording, or of any run
    run: PathBuf,
    /// The script to write. Its pictures go in a folder beside it.
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// Let the recorded steps that this guard would stop go ahead
    #[arg(long, value_name = "GUARD", value_delimiter = ',')]
    allow: Vec<String>,
    /// The variables that stand for the typed texts, in order [default: text_1 and so on, for hidden text]
    #[arg(long = "var", value_name = "NAME", value_delimiter = ',')]
    variables: Vec<String>,
    /// A pack for its replays to use
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
    /// Read no text, and so need no OCR model
    #[arg(long)]
    no_text: bool,
    /// Replace a script that is already there
    #[arg(long)]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// The script
    file: PathBuf,
    #[command(flatten)]
    device: DeviceArgs,
    /// The value of a variable. Give a password as TAPSIGHT_VAR_NAME instead, where other users cannot see it.
    #[arg(long = "var", value_name = "NAME=VALUE")]
    variables: Vec<String>,
    /// Write the steps that healed into the script, and keep its comments
    #[arg(long)]
    update: bool,
    /// What is known about the game [default: the script's pack]
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
    /// Lift a guard for every step
    #[arg(long, value_name = "GUARD", value_delimiter = ',')]
    allow: Vec<String>,
    /// Read no text, and so need no model
    #[arg(long)]
    no_text: bool,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn record(args: &RecordArgs) -> Result<bool> {
    let limit = args.seconds.map(|seconds| tapsight::screen::seconds(seconds, "--seconds")).transpose()?;
    let interrupt = Interrupt::catch();
    let (mut device, mut began, mut path) = (args.device.connect()?, None, PathBuf::new());
    let folder = || Ok(RunFolder::create(args.out.as_deref()).inspect(|folder| path = folder.path().into())?);
    let summary = replay::record(&mut *device, folder, args.keep_text, |presses| {
        let began = began.get_or_insert_with(|| {
            note("Recording. Play the game, and press Ctrl-C here to end.");
            Instant::now()
        });
        presses.iter().for_each(|press| note(&press.action));
        let is_over = interrupt.is_set() || limit.is_some_and(|limit| began.elapsed() >= limit);
        if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    print(format_args!("{} in {}", summary.reason, path.display()))?;
    note(format_args!("Next: tapsight script {} -o FILE.yaml", path.display()));
    Ok(summary.steps > 0)
}

pub fn script(args: ScriptArgs) -> Result<bool> {
    let text = (!args.no_text).then(default_text);
    let options =
        MakeOptions { allow: args.allow, variables: args.variables, pack: args.pack, text, force: args.force };
    let made = replay::make_script(&args.run, &args.out, &options)?;
    print_as(args.json, &made, format_args!("{}: {made}", args.out.display())).map(|()| true)
}

pub fn replay(args: ReplayArgs) -> Result<bool> {
    // The argument is not repeated, since it may be the password alone.
    let unsplit = || tapsight::VisionError::BadInput("--var takes NAME=VALUE".into());
    let split =
        |given: &String| given.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or_else(unsplit);
    let variables = args.variables.iter().map(split).collect::<Result<_, _>>()?;
    let (model, pack) = (args.model, Arc::new(args.pack.map(load_pack).transpose()?.unwrap_or_default()));
    let options = PlayOptions { tokens: model.max_tokens, allow: args.allow, ..PlayOptions::default() };
    let text = (!args.no_text).then(default_text);
    let setup = Setup { options, pack, text: text.clone(), ..Setup::default() };
    let setup = setup.replaying(Script::load(&args.file)?, &variables)?.exporting();
    let mut player = Player { setup, chooser: model.chooser()? };
    player.check()?;
    let interrupt = Interrupt::catch();
    let (mut device, folder) = (args.device.connect()?, args.report.new_folder()?);
    let summary = host(&mut player, &mut *device, &folder, &interrupt, tell)?;
    print_as(args.report.json, &summary, &summary)?;
    let replayed = summary.replay.clone().unwrap_or_default();
    for heal in &replayed.healed {
        let kind = if heal.popup { "pop-up" } else { "step" };
        note(format_args!("Healed by {}: {kind} {} {:?}", heal.by.name(), heal.step, heal.name));
    }
    match replayed.healed.is_empty() || replayed.done < replayed.steps {
        true => {}
        false if args.update => {
            let count = replay::update_script(&args.file, folder.path(), text)?;
            note(format_args!("Updated {count} steps of {}.", args.file.display()));
        }
        false => note("The script is unchanged. --update takes the heals into it."),
    }
    conclude(&summary, &folder)
}
