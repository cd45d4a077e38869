//! `tapsight exec` and `tapsight roam`.

use std::path::PathBuf;
use std::sync::Arc;

use tapsight::agent::PlayOptions;
use tapsight::learn::{DEFAULT_FOLDER, Memory};
use tapsight::screen::seconds;
use tapsight::script::{self, Limits, Roam, Script};
use tapsight::{Event, Player, Result, Setup, load_pack};

use crate::agent_args::{ModelArgs, ReportArgs};
use crate::device::DeviceArgs;
use crate::host::{play, tell};
use crate::interrupt::Interrupt;
use crate::output::{note, print};

#[derive(clap::Args)]
pub struct ExecArgs {
    /// The Luau script
    file: PathBuf,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
pub struct RoamArgs {
    /// What the tasks should lead to
    #[arg(long, value_name = "TEXT")]
    goal: Option<String>,
    /// Do this task in place of those that the model would set. One that a skill does needs no model
    #[arg(long, value_name = "TEXT", conflicts_with = "tasks")]
    task: Vec<String>,
    /// End after N tasks
    #[arg(long, value_name = "N", default_value_t = Roam::default().most_tasks)]
    tasks: usize,
    /// Write a script that fails anew up to N times
    #[arg(long, value_name = "N", default_value_t = Roam::default().repairs)]
    repairs: usize,
    /// Give up after N steps
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// Where skills and their proposals are kept
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    memory: PathBuf,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
struct Common {
    #[command(flatten)]
    device: DeviceArgs,
    /// What is known about the game: a folder or a zip file
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
    /// Lift a guard: purchase, ad, destructive, developer, unread, or one of the pack's
    #[arg(long, value_name = "GUARD", value_delimiter = ',')]
    allow: Vec<String>,
    /// Stop a script after this long
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::default().time.as_secs_f64())]
    timeout: f64,
    /// Stop a script at more than N keys, clicks and strides
    #[arg(long, value_name = "N", default_value_t = Limits::default().actions)]
    max_actions: usize,
    /// Stop a script at more than N model calls
    #[arg(long, value_name = "N", default_value_t = Limits::default().questions)]
    max_calls: usize,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    model: ModelArgs,
}

impl Common {
    fn limits(&self) -> Result<Limits> {
        Ok(Limits { time: seconds(self.timeout, "--timeout")?, actions: self.max_actions, questions: self.max_calls })
    }

    fn player(&self) -> Result<Player<'static>> {
        let options =
            PlayOptions { tokens: self.model.max_tokens, allow: self.allow.clone(), ..PlayOptions::default() };
        let pack = Arc::new(self.pack.as_ref().map(load_pack).transpose()?.unwrap_or_default());
        let setup = Setup { options, pack, ..Setup::default() }.identifying(false)?.reading_text().exporting();
        Ok(Player { setup, chooser: self.model.chooser()? })
    }

    /// Runs on the device. What scripts print goes to the standard output, unless that is kept for JSON.
    fn run(&self, player: &mut Player<'_>) -> Result<bool> {
        player.check()?;
        let interrupt = Interrupt::catch();
        play(player, &mut *self.device.connect()?, &self.report, &interrupt, |event| match event {
            Event::Script(script) if !self.report.json => {
                // The run goes on with no one to read it.
                let _ = script.output.iter().try_for_each(print);
                note(script);
            }
            event => tell(event),
        })
    }
}

pub fn exec(args: &ExecArgs) -> Result<bool> {
    let common = &args.common;
    let (script, mut player) = (Script { limits: common.limits()?, ..script::load(&args.file)? }, common.player()?);
    player.setup.behaviour = Some(Arc::new(script));
    common.run(&mut player)
}

pub fn roam(args: RoamArgs) -> Result<bool> {
    let RoamArgs { goal, task: tasks, tasks: most_tasks, repairs, steps, memory: folder, common } = args;
    let (player, memory) = (common.player()?, Memory::new(&folder));
    let roam = Roam { goal, tasks, most_tasks, repairs, limits: common.limits()?, ..Roam::default() };
    let mut player = player.roaming(roam, &memory)?;
    player.setup.options.steps = steps;
    let passed = common.run(&mut player);
    let Some(run) = &player.setup.folder else { return passed };
    // What was learnt before a failure is worth keeping too, and the failure is the news.
    let findings = memory.keep_roam(run.path(), common.pack.as_deref());
    if let Some((findings, pack)) = findings.as_ref().ok().filter(|it| !it.proposals.is_empty()).zip(common.pack) {
        findings
            .proposals
            .iter()
            .for_each(|proposal| note(format_args!("proposed {}: {}", proposal.id, proposal.file)));
        note(format_args!(
            "Read them in {}. To add one to the pack: tapsight learn --pack {} --memory {} --accept ID",
            findings.report.display(),
            pack.display(),
            folder.display()
        ));
    }
    passed.and_then(|passed| findings.map(|_| passed))
}
