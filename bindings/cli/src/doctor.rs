//! `tapsight doctor`.

use tapsight::Result;
use tapsight::doctor::{Check, Health, checks};

use crate::output::{note, print, print_json};

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<bool> {
    let checks = checks();
    let is_sound = checks.iter().all(|check| check.state != Health::Broken);
    if args.json {
        return print_json(&serde_json::json!({ "ok": is_sound, "checks": checks })).map(|()| is_sound);
    }
    for Check { name, needed_for, state, found, advice } in &checks {
        print(format_args!("{:9}{name:16}{found}", format!("{state:?}").to_lowercase()))?;
        advice.iter().try_for_each(|advice| print(format_args!("{:25}For {needed_for}: {advice}", "")))?;
    }
    if is_sound && checks.iter().any(|check| check.state == Health::Missing) {
        note("\nNothing is broken. What is missing is needed only for the use that is named under it.");
    }
    Ok(is_sound)
}
