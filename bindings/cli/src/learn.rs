//! `tapsight learn`.

use std::path::PathBuf;

use tapsight::learn::{DEFAULT_BANK, DEFAULT_FOLDER, Memory};
use tapsight::{Chooser, Result};

use crate::output::{note, print, print_as};

#[derive(clap::Args)]
pub struct Args {
    /// The folders of runs to remember. Those that were remembered before count too
    #[arg(value_name = "RUN", required_unless_present = "pack")]
    runs: Vec<PathBuf>,
    /// The folder of the pack that they were played with
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
    /// Make these proposed changes to the pack
    #[arg(long, value_name = "ID", value_delimiter = ',', requires = "pack", conflicts_with_all = ["runs", "json"])]
    accept: Vec<String>,
    /// Where runs, proposals and the report are kept
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    memory: PathBuf,
    /// Keep runs on this Hindsight server, whose key is HINDSIGHT_API_KEY
    #[arg(long, value_name = "URL")]
    hindsight: Option<String>,
    /// The bank on that server
    #[arg(long, value_name = "NAME", default_value = DEFAULT_BANK, requires = "hindsight")]
    bank: String,
    /// A model that improves the wording
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Its OpenAI-compatible server
    #[arg(long, value_name = "URL")]
    model_url: Option<String>,
    /// Print the proposals as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<bool> {
    let memory = Memory::new(args.memory);
    if let Some(pack) = args.pack.as_ref().filter(|_| !args.accept.is_empty()) {
        return args.accept.iter().try_for_each(|id| print(memory.accept(id, pack)?.diff.trim_end())).map(|()| true);
    }
    let memory = match &args.hindsight {
        Some(url) => memory.on_hindsight(url, &args.bank)?,
        None => memory,
    };
    let model = Chooser::named(args.model, args.model_url, None, false)?.into_model();
    let findings = memory.learn(&args.runs, args.pack.as_deref(), model, &mut || false)?;
    print_as(args.json, &findings, &findings)?;
    note(format_args!("\nThis report is {}", findings.report.display()));
    if !findings.proposals.is_empty() {
        note("Nothing has changed. To make a change: tapsight learn --pack DIR --accept ID");
    }
    Ok(true)
}
