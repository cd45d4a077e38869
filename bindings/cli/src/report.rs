//! `tapsight report` and `tapsight watch`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use tapsight::inspect::{ALL_STEPS, Watch, save_gif, save_single_file};
use tapsight::runs::{ANIMATION, SINGLE_FILE, TRACE, rebuild_report};
use tapsight::suite::{INDEX, RESULTS, Results, merge};
use tapsight::{Result, VisionError};

use crate::interrupt::Interrupt;
use crate::output::{note, print};

#[derive(clap::Args)]
pub struct Args {
    /// The folder of a run or of a suite's results, or with --merge those of the shards
    #[arg(required = true)]
    run: Vec<PathBuf>,
    /// Join the shards of a suite, and exit as the whole suite would have
    #[arg(long, group = "export", conflicts_with = "steps")]
    merge: bool,
    /// Print the merged results as one JSON object
    #[arg(long, requires = "merge")]
    json: bool,
    /// Make one file with the frames inside, to attach to a ticket
    #[arg(long, group = "export")]
    single_file: bool,
    /// Make an animated picture
    #[arg(long, group = "export")]
    gif: bool,
    /// Where that goes [default: run.html or run.gif in the run's folder, or a new folder in ./tapsight-runs]
    #[arg(long, value_name = "PATH", requires = "export")]
    out: Option<PathBuf>,
    /// Put only these steps in it, as in 40-60
    #[arg(long, value_name = "FIRST-LAST", requires = "export", value_parser = step_range)]
    steps: Option<RangeInclusive<usize>>,
}

#[derive(clap::Args)]
pub struct WatchArgs {
    /// The run's folder. It need not exist yet
    run: PathBuf,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long)]
    port: Option<u16>,
}

pub fn run(args: Args) -> Result<bool> {
    if args.merge {
        return crate::suite::conclude(&merge(&args.run, args.out.as_deref())?, args.json);
    }
    let [run] = &args.run[..] else {
        return Err(VisionError::BadInput("name one folder, or add --merge for a suite's shards".into()).into());
    };
    let steps = args.steps.unwrap_or(ALL_STEPS);
    let path = if args.gif {
        let path = args.out.unwrap_or_else(|| run.join(ANIMATION));
        save_gif(run, &steps, &path).map(|()| path)?
    } else if args.single_file {
        let path = args.out.unwrap_or_else(|| run.join(SINGLE_FILE));
        save_single_file(run, &steps, &path).map(|()| path)?
    } else if run.join(RESULTS).exists() {
        Results::read(run)?.save().map(|()| run.join(INDEX))?
    } else {
        rebuild_report(run)?
    };
    print(path.display()).map(|()| true)
}

pub fn watch(args: &WatchArgs) -> Result<bool> {
    let (watch, interrupt) = (Watch::new(&args.run, args.port.unwrap_or(0))?, Interrupt::catch());
    print(watch.url())?;
    let doing = if args.run.join(TRACE).exists() { "Following the run" } else { "Waiting for a run" };
    note(format_args!("{doing} in {}. Ctrl-C ends this, and not the run.", args.run.display()));
    watch.serve(|| interrupt.is_set()).map(|()| true)
}

fn step_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("give the first and the last step's number, as in 40-60"),
    }
}
