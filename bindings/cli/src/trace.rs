//! `tapsight trace`.

use std::path::PathBuf;
use std::sync::Arc;

use tapsight::runs::{Trace, decide_again};
use tapsight::{Result, load_pack};

use crate::host::tell;
use crate::output::{print, print_json};

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    run: PathBuf,
    /// Print the summary as one JSON object
    #[arg(long, group = "form")]
    json: bool,
    /// Print the run as JUnit XML
    #[arg(long, group = "form")]
    junit: bool,
    /// Feed the run's inputs to the agent, and pass if it decides the same
    #[arg(long, group = "form")]
    decide_again: bool,
    /// The pack to decide again with
    #[arg(long, value_name = "DIR", requires = "decide_again")]
    pack: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<bool> {
    if args.decide_again {
        let pack = args.pack.as_ref().map(load_pack).transpose()?.unwrap_or_default();
        let first = decide_again(&args.run, Arc::new(pack))?;
        print(if first.is_some() { "the decisions differ, from this one on:" } else { "the decisions are the same" })?;
        return Ok(first.inspect(tell).is_none());
    }
    let trace = Trace::read(&args.run)?;
    if args.json {
        print_json(&trace.summary)?;
    } else if args.junit {
        print(trace.junit().trim_end())?;
    } else {
        trace.events.iter().for_each(tell);
        print(&trace.summary)?;
    }
    Ok(trace.summary.passed)
}
