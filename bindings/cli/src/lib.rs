//! The `tapsight` command as a library, which the Python wheel reuses. Each subcommand has a file.

mod agent_args;
mod audit;
mod board;
mod compare;
mod device;
mod diff;
mod doctor;
mod find;
mod game;
mod host;
mod identify;
mod interrupt;
mod learn;
mod map;
mod marks;
mod models;
mod output;
mod pack;
mod pack_edit;
mod pack_test;
mod play;
mod playtest;
mod read;
mod replay;
mod report;
mod script;
mod suite;
mod trace;

use std::ffi::OsString;

use clap::{Parser, Subcommand};
use tapsight::Fault;
pub use tapsight_playtest::Program;

const AFTER_HELP: &str = "Start with `tapsight demo`. `tapsight COMMAND --help` lists a command's options.\n\n\
    Exit status: 0 found or passed, 1 not found or failed, 2 bad input or usage, 3 could not run.";

/// Test and play games from their pixels.
#[derive(Parser)]
#[command(name = "tapsight", bin_name = "tapsight", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads for perception [default: one for each core, up to 8]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<usize>,
}

// In the order of docs/cli.md: getting started, screenshots, games, packs and runs.
#[derive(Subcommand)]
enum Command {
    /// Clear three levels of the built-in sample game, from its title and its pixels alone, offline
    Demo(play::DemoArgs),
    /// Say what is installed, what is missing and how to get it. Exits with 1 where something is set up wrongly
    Doctor(doctor::Args),
    /// List the phones, windows and screens that can be connected to
    Devices(device::ListArgs),
    /// Save one frame of a device
    Capture(device::CaptureArgs),
    /// List or download the models that read text and identify pictures
    #[command(subcommand)]
    Models(models::Command),
    /// Read the match-3 board in a screenshot, and list its legal swaps
    Board(board::Args),
    /// Number what can be tapped in a screenshot, with its text
    Marks(marks::Args),
    /// Read the text in a screenshot, or in boxes of it
    Read(read::Args),
    /// Find a template, or a folder of them, in a screenshot
    Find(find::Args),
    /// Say whether two screenshots show the same screen, what changed and how far it scrolled
    Diff(diff::Args),
    /// Name the item or portrait in a box, from a gallery of references
    Identify(identify::IdentifyArgs),
    /// Find the characters in a screenshot, and give each a stable four-digit ID
    Characters(identify::CharactersArgs),
    /// Play a game: get through its menus and levels, or run a mission or a workflow
    Play(Box<play::Args>),
    /// Run a suite of cases on a build, with one JUnit file and one index of reports
    Test(Box<suite::Args>),
    /// Record a person's input, with the frame before each action
    Record(replay::RecordArgs),
    /// Turn a recording, or any run, into a script that can be read, edited and replayed
    Script(replay::ScriptArgs),
    /// Replay a script: each step waits for its screen, and finds its target again
    Replay(Box<replay::ReplayArgs>),
    /// Try each safe button of a game, and save a map of its screens in a pack
    Explore(Box<map::ExploreArgs>),
    /// Go to a screen of the pack's map, by its name or by a goal in words
    Goto(Box<map::GotoArgs>),
    /// Read every row of a list or a grid, and compare it with a master file
    Audit(Box<audit::Args>),
    /// Run a Luau script on a game, in a sandbox and under the guards
    Exec(Box<script::ExecArgs>),
    /// Let a model set itself tasks and write scripts for them, and keep those that work as skills
    Roam(Box<script::RoamArgs>),
    /// Find out whether models that are new to a game can finish it, and where they get stuck
    #[command(subcommand)]
    Playtest(playtest::Command),
    /// Serve a game to a player that knows nothing of it, as an MCP server on stdio with four tools
    Gateway(playtest::GatewayArgs),
    /// Make, edit, check or test a pack: the folder that describes one game
    #[command(subcommand)]
    Pack(pack::Command),
    /// Read a run's trace, also that of a run that was killed
    Trace(trace::Args),
    /// Write a run's report again, export it as one file or an animated picture, or merge a suite's shards
    Report(report::Args),
    /// Follow a run in the browser while it goes on
    Watch(report::WatchArgs),
    /// Compare how well chat models pick swaps on saved boards, from a list and by coordinates
    Compare(compare::Args),
    /// Propose changes to a pack from what recurs across runs, or accept one
    Learn(learn::Args),
}

impl Command {
    /// True where something was found or passed.
    fn run(self, program: &Program) -> tapsight::Result<bool> {
        match self {
            Self::Demo(args) => play::demo(&args),
            Self::Board(args) => board::run(&args),
            Self::Play(args) => play::run(*args),
            Self::Test(args) => suite::run(*args),
            Self::Doctor(args) => doctor::run(&args),
            Self::Audit(args) => audit::run(*args),
            Self::Gateway(args) => playtest::gateway(args, program),
            Self::Playtest(command) => playtest::run(command, program),
            Self::Explore(args) => map::explore(*args),
            Self::Goto(args) => map::goto(*args),
            Self::Record(args) => replay::record(&args),
            Self::Script(args) => replay::script(args),
            Self::Replay(args) => replay::replay(*args),
            Self::Exec(args) => script::exec(&args),
            Self::Roam(args) => script::roam(*args),
            Self::Trace(args) => trace::run(&args),
            Self::Compare(args) => compare::run(args),
            Self::Learn(args) => learn::run(args),
            Self::Report(args) => report::run(args),
            Self::Watch(args) => report::watch(&args),
            Self::Devices(args) => device::list(&args),
            Self::Capture(args) => device::capture(&args),
            Self::Find(args) => find::run(&args),
            Self::Read(args) => read::run(&args),
            Self::Marks(args) => marks::run(&args),
            Self::Diff(args) => diff::run(&args),
            Self::Identify(args) => identify::identify(&args),
            Self::Characters(args) => identify::characters(&args),
            Self::Pack(command) => pack::run(&command),
            Self::Models(command) => models::run(command),
        }
    }
}

/// Runs the command line, whose first word is the program's name, and gives the exit status.
pub fn run(args: impl IntoIterator<Item = OsString>, program: &Program) -> u8 {
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(usage) => {
            // With the terminal gone there is no one left to tell.
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    if let Some(count) = cli.threads {
        tapsight::threads::set_threads(count);
    }
    match cli.command.run(program) {
        Ok(true) => 0,
        Ok(false) => 1,
        Err(error) => {
            output::note(format_args!("tapsight: {error}"));
            match error.fault() {
                Fault::Image | Fault::Input => 2,
                Fault::Device | Fault::Model | Fault::Output => 3,
            }
        }
    }
}
