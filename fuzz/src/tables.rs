//! A master against the game's rows, each as CSV, JSON, HAR or XLSX.

use std::io::Write;

use rawzip::ZipArchiveWriter;
use rawzip::path::EntryPath;
use tapsight::audit::{Audit, Plan};
use tapsight::runs::RunFolder;

use crate::Outcome;
use crate::input::{self, Files};

/// The files are `master` and `rows`. With no master, the other files are its parts: changes to a zip would only ever
/// break its checksums.
pub fn run(bytes: &[u8]) -> Outcome {
    let mut files = input::files(bytes);
    let rows = files.remove("rows").ok_or("there are no rows")?;
    let master = files.remove("master").map_or_else(|| zip(&files), Ok)?;
    let folder = input::folder(&[("master".into(), master), ("rows".into(), rows)].into())?;
    let [master, rows] = ["master", "rows"].map(|name| Some(folder.path().join(name)));
    let audit = Audit::new(Plan { master, rows, ..Plan::default() })?;
    drop(audit.compare(Some(&RunFolder::create(Some(folder.path()))?))?.to_string());
    Ok(())
}

fn zip(files: &Files) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    for (name, contents) in files {
        let (mut entry, config) = archive.new_file(EntryPath::verbatim(name.as_bytes())).start()?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(contents)?;
        let (_, descriptor) = writer.finish()?;
        entry.finish(descriptor)?;
    }
    archive.finish()?;
    Ok(bytes)
}
