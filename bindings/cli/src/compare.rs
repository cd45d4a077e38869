//! `tapsight compare`.

use std::path::PathBuf;

use tapsight::compare::{Options, compare, models};
use tapsight::{Error, Result};

use crate::game::{Rule, with_rules};
use crate::interrupt::Interrupt;
use crate::output::{note, print_as};

#[derive(clap::Args)]
pub struct Args {
    /// Screenshots of boards, or the folders of runs
    #[arg(required = true, value_name = "IMAGE_OR_RUN")]
    sources: Vec<PathBuf>,
    /// A model, with @URL after it for an OpenAI-compatible server; repeat it for each model
    #[arg(long = "model", value_name = "NAME[@URL]", required_unless_present = "model_url")]
    models: Vec<String>,
    /// The server of each model that names none
    #[arg(long, value_name = "URL")]
    model_url: Option<String>,
    /// Seconds to wait for an answer
    #[arg(long, value_name = "SECONDS")]
    model_timeout: Option<f64>,
    /// How often each question is put to each model
    #[arg(long, value_name = "N", default_value_t = Options::default().repeats)]
    repeats: usize,
    /// The most frames that are taken from one run
    #[arg(long, value_name = "N", default_value_t = Options::default().frames)]
    frames: usize,
    /// Rules beyond three in a line, for screenshots
    #[arg(long = "rule", value_name = "RULE", value_delimiter = ',')]
    rules: Vec<Rule>,
    /// Where the results and pictures go [default: a new folder, tapsight-compare-N]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print every answer and score as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<bool> {
    let names = if args.models.is_empty() { vec!["default".into()] } else { args.models };
    let mut models = models(&names, args.model_url.as_deref(), args.model_timeout)?;
    let rules = with_rules(Options::default().rules, &args.rules);
    let (options, interrupt) =
        (Options { repeats: args.repeats, frames: args.frames, rules, out: args.out }, Interrupt::catch());
    let result = compare(&args.sources, &mut models, &options, &mut || interrupt.is_set())?;
    print_as(args.json, &result, &result)?;
    note(format_args!("Each answer is drawn on its frame in {}", result.folder.display()));
    if result.problems.is_empty() { Ok(true) } else { Err(Error::CouldNotRun(result.problems.join("; "))) }
}
