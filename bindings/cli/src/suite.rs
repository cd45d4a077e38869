//! `tapsight test`, and `tapsight report --merge`.

use std::path::PathBuf;

use tapsight::runs::JUNIT;
use tapsight::suite::{INDEX, Options, Progress, Results, Shard, Suite, Verdict};
use tapsight::{Error, Result};

use crate::agent_args::{AskArgs, ModelArgs};
use crate::host::tell;
use crate::interrupt::Interrupt;
use crate::output::{note, print, print_as};

#[derive(clap::Args)]
pub struct Args {
    /// The suite's file, or a folder that holds a suite.yaml
    suite: PathBuf,
    /// As for `play` [default: the suite's]
    #[arg(long, env = "TAPSIGHT_DEVICE", hide_env_values = true)]
    device: Option<String>,
    /// A WebDriver session's capabilities: a JSON object, or a file that holds one
    #[arg(long, value_name = "JSON")]
    capabilities: Option<String>,
    /// The app under test: a package or bundle id, a URL, or a program [default: the suite's]
    #[arg(long, visible_alias = "launch", value_name = "APP")]
    app: Option<String>,
    /// First install this build [default: the suite's]
    #[arg(long, value_name = "FILE")]
    install: Option<String>,
    /// What reports call the build [default: the app, its version and a hash of its file]
    #[arg(long, value_name = "NAME")]
    build: Option<String>,
    /// Run only the Ith of N parts, from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run only this case; repeat it for more
    #[arg(long = "case", value_name = "NAME")]
    cases: Vec<String>,
    /// How many more times a case that does not pass is tried [default: the suite's, or 1]
    #[arg(long, value_name = "N")]
    retries: Option<u32>,
    /// Past this, delete the runs of cases that passed [default: the suite's, or 2000]
    #[arg(long, value_name = "MB")]
    max_disk_mb: Option<u32>,
    /// Read no text, and so need no OCR model
    #[arg(long)]
    no_text: bool,
    /// Where the JUnit file, the index and the reports go [default: a new folder in ./tapsight-runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    /// Show every step
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    asking: AskArgs,
}

pub fn run(args: Args) -> Result<bool> {
    let Args { device, app, install, build, shard, cases, retries, max_disk_mb, out, model, .. } = args;
    let options = Options {
        device,
        capabilities: args.capabilities.map(Into::into),
        app,
        install,
        build,
        out,
        shard,
        cases,
        retries,
        max_disk_mb,
        text: args.no_text.then_some(false),
        model: model.model,
        model_url: model.model_url,
        model_timeout: model.model_timeout,
        images: Some(!model.no_images),
        ask: args.asking.ask,
        max_tokens: Some(model.max_tokens),
        crosshair: args.asking.crosshair,
    };
    let (suite, interrupt) = (Suite::load(&args.suite)?, Interrupt::catch());
    let results = suite.run(&options, |progress| {
        match progress {
            Progress::Event(event) if args.verbose => tell(event),
            Progress::Done(case) if args.json => note(case),
            // The results are in their folder, whatever has become of the terminal.
            Progress::Done(case) => drop(print(case)),
            _ => {}
        }
        interrupt.flow()
    })?;
    conclude(&results, args.json)
}

/// Prints the totals. The exit status is that of the worst case.
pub fn conclude(results: &Results, json: bool) -> Result<bool> {
    print_as(json, results, format_args!("{}: {results}", results.suite))?;
    results.notes.iter().for_each(|text| note(format_args!("note: {text}")));
    note(format_args!("The index is {}, beside {JUNIT}.", results.folder.join(INDEX).display()));
    match results.verdict {
        Verdict::CouldNotRun | Verdict::Unfinished => {
            let open = results.count(Verdict::CouldNotRun) + results.count(Verdict::Unfinished);
            Err(Error::CouldNotRun(format!("{open} of {} cases", results.cases.len())))
        }
        verdict => Ok(verdict.is_pass()),
    }
}
