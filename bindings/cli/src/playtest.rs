//! `tapsight gateway` and `tapsight playtest`.

use std::path::PathBuf;

use tapsight::pack::Condition;
use tapsight::{Error, Result};
use tapsight_playtest::{Config, Game, Program, Round, Summary, Verdict, play, relay, serve, verify};

use crate::interrupt::Interrupt;
use crate::output::{note, print, print_as, print_json};

#[derive(clap::Args)]
pub struct GatewayArgs {
    /// Any device, as for `play`; or a text game, as `pipe:COMMAND` or `terminal:COMMAND`; or `jsonl:COMMAND`
    /// [env: TAPSIGHT_DEVICE]
    // Clap would take that variable for an option that conflicts with `--config`.
    #[arg(long, conflicts_with = "config")]
    device: Option<String>,
    /// Take the game, with all of its settings, from a play-test's file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Where the log, the trace and the report go. A play that is there already goes on
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A WebDriver session's capabilities: a JSON object, or a file that holds one
    #[arg(long, value_name = "JSON", conflicts_with = "config")]
    capabilities: Option<String>,
    /// First start this: a package or bundle id, a URL, or a program
    #[arg(long, value_name = "APP", conflicts_with = "config")]
    launch: Option<String>,
    /// What is known about the game: a folder or a zip file
    #[arg(long, value_name = "DIR", conflicts_with = "config")]
    pack: Option<PathBuf>,
    /// Lift a guard, or let a text game's own command be typed
    #[arg(long, value_name = "GUARD", value_delimiter = ',', conflicts_with = "config")]
    allow: Vec<String>,
    /// Read no text, and so need no OCR model
    #[arg(long, conflicts_with = "config")]
    no_text: bool,
    /// Type this line into a text game before the player arrives, such as a seed. It can be repeated
    #[arg(long, value_name = "LINE", conflicts_with = "config")]
    setup: Vec<String>,
    /// The game is finished once it shows this text
    #[arg(long, value_name = "TEXT", conflicts_with = "config")]
    finish: Option<String>,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play a round: each persona at once, each in a process of its own
    Run {
        /// The play-test's YAML file
        config: PathBuf,
        #[command(flatten)]
        output: Output,
    },
    /// Go on with a round that was killed or cut short, if its logs replay alike on the same build
    Resume(Which),
    /// Make a round a record of its commit, and grade each play
    Record(Which),
    /// Check the logs of a round or of a gateway, and replay them
    Verify {
        #[command(flatten)]
        which: Which,
        /// Check only the logs, and start no game
        #[arg(long)]
        no_replay: bool,
        /// Start the game that the folder names, also where it was played elsewhere
        #[arg(long, conflicts_with = "no_replay")]
        replay: bool,
    },
    /// Show a round's summary, and write its page again
    Summary(Which),
    /// The built-in player, which a round starts
    #[command(hide = true)]
    Player { brief: PathBuf },
    /// The MCP server that a round's player starts
    #[command(hide = true)]
    Relay { ticket: PathBuf },
}

#[derive(clap::Args)]
pub struct Output {
    /// The folder of the rounds [default: tapsight-playtests/NAME, beside the file]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Which {
    /// The play-test's file, or a round's folder
    #[arg(default_value = "playtest.yaml")]
    path: PathBuf,
    /// The round's number [default: the latest]
    #[arg(long, value_name = "N")]
    round: Option<u64>,
    #[command(flatten)]
    output: Output,
}

impl Which {
    fn find(&self) -> Result<Round> {
        Round::find(&self.path, self.output.out.as_deref(), self.round)
    }
}

pub fn gateway(args: GatewayArgs, program: &Program) -> Result<bool> {
    let game = match args.config {
        Some(path) => Config::load(&path)?.game,
        None => Game {
            device: args.device.or_else(|| std::env::var("TAPSIGHT_DEVICE").ok()).unwrap_or_default(),
            capabilities: args.capabilities,
            launch: args.launch,
            pack: args.pack,
            allow: args.allow,
            read_text: !args.no_text,
            setup: args.setup,
            finish: args.finish.map(|text| Condition { text: vec![text], ..Condition::default() }),
            base: std::env::current_dir().unwrap_or_default(),
            ..Game::default()
        },
    };
    serve(&game, &args.out, program, &Interrupt::catch().0).map(|()| true)
}

pub fn run(command: Command, program: &Program) -> Result<bool> {
    let go = |round: &Round, config: &Config, output: &Output| {
        note(format_args!("Playing the round in {}.", round.folder().display()));
        let summary = round.play(config, program, &Interrupt::catch().0, &|line: &str| note(line))?;
        show(round, &summary, output).and_then(|()| status(&summary))
    };
    match command {
        Command::Run { config, output } => {
            let mut config = Config::load(&config)?;
            config.out = output.out.clone().unwrap_or(config.out);
            go(&Round::create(&config, program)?, &config, &output)
        }
        Command::Resume(which) => which.find().and_then(|round| go(&round, &round.config()?, &which.output)),
        Command::Record(which) => {
            which.find().and_then(|round| show(&round, &round.record(program)?, &which.output)).map(|()| true)
        }
        Command::Summary(which) => {
            let round = which.find()?;
            let summary = round.summary()?;
            show(&round, &summary, &which.output).and_then(|()| status(&summary))
        }
        Command::Verify { which: Which { path, round, output }, no_replay, replay } => {
            let plays = verify(&path, output.out.as_deref(), round, (replay || no_replay).then_some(replay), program)?;
            let holds = plays.iter().all(|play| play.problem.is_none());
            match output.json {
                true => print_json(&serde_json::json!({"holds": holds, "plays": plays})),
                false => plays.iter().try_for_each(print),
            }
            .map(|()| holds)
        }
        Command::Player { brief } => play(&brief).map(|()| true),
        Command::Relay { ticket } => relay(&ticket).map(|()| true),
    }
}

fn show(round: &Round, summary: &Summary, output: &Output) -> Result<()> {
    print_as(output.json, summary, summary)?;
    note(format_args!("The summary is {}, from which each play opens in the inspector.", round.page().display()));
    Ok(())
}

/// A round that decides nothing must neither pass nor fail a build.
fn status(summary: &Summary) -> Result<bool> {
    match summary.verdict {
        _ if summary.hinted => Err(Error::CouldNotRun("a round with hints does not count".into())),
        Verdict::Incomplete => Err(Error::CouldNotRun(format!("the round is INCOMPLETE: {}", summary.reason))),
        verdict => Ok(verdict == Verdict::Pass),
    }
}
