//! What a play was played on: the commit, and a SHA-256 of each thing that could change its result.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use ring::digest::{Context, SHA256};
use serde::{Deserialize, Serialize};
use tapsight::Result;

use crate::process::locate;
use crate::round::is_round;
use crate::{Game, Program, bad, unreadable};

/// Folders that change by themselves, and are no part of a build.
const SKIPPED: [&str; 2] = [".git", "__pycache__"];
const PIECE_BYTES: usize = 1 << 16;
/// Enough changed files to see what was forgotten.
const MAX_CHANGES: usize = 20;

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn digest(bytes: &[u8]) -> String {
    hex(ring::digest::digest(&SHA256, bytes).as_ref())
}

pub fn digest_of(value: &impl Serialize) -> String {
    digest(&serde_json::to_vec(value).expect("settings are plain data"))
}

/// The start record.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Build {
    /// `None` outside a git repository.
    pub commit: Option<String>,
    /// The first of the files that differ from it.
    pub uncommitted: Vec<String>,
    /// By the name of what each is of.
    pub fingerprints: BTreeMap<String, String>,
}

impl Build {
    /// The fingerprints of the game itself.
    pub const GAME: [&str; 3] = ["files", "executable", "settings"];

    /// `config` must be committed too. Nothing counts in a round's folder, or in `out`, where a lone play is written.
    pub fn of(game: &Game, program: &Program, config: Option<&Path>, out: Option<&Path>) -> Result<Self> {
        let command = game.command()?;
        let missing = |word: &str| bad(format_args!("cannot find the game's program {word:?}"));
        let executable = command.first().map(|word| locate(word).ok_or_else(|| missing(word))).transpose()?;
        let named = command.iter().skip(1).map(PathBuf::from).filter(|path| path.is_absolute() && path.is_file());
        let listed = game.files.iter().chain(&game.pack).chain(&game.folder).map(|path| game.base.join(path));
        let roots: Vec<PathBuf> = named.chain(listed).collect();

        let out = out.and_then(|out| out.canonicalize().ok());
        let (mut files, mut entered) = (Vec::new(), BTreeSet::from_iter(out));
        roots.iter().try_for_each(|root| walk(root, String::new(), &mut entered, &mut files))?;
        let hash = |path: &Path| of_file(path).map_err(|cause| unreadable(path, cause));
        let tapsight = hash(&program.code)?;
        let own = match &executable {
            Some(path) => hash(path)?,
            None if game.family() == "sample" => tapsight.clone(),
            None => String::new(),
        };
        // How long to wait changes no result, and must be free to change before a resume.
        let settings = digest_of(&Game { timeout: 0, quiet_ms: 0, ..game.clone() });
        let fingerprints =
            Self::GAME.into_iter().zip([digest_of(&files), own, settings]).chain([("tapsight", tapsight)]);
        let watched: Vec<PathBuf> = roots.into_iter().chain(executable).chain(config.map(PathBuf::from)).collect();
        let (commit, uncommitted) = commit(&game.base, &watched).unzip();
        Ok(Self {
            commit,
            uncommitted: uncommitted.unwrap_or_default(),
            fingerprints: fingerprints.map(|(name, hash)| (name.into(), hash)).collect(),
        })
    }

    /// The names of the fingerprints that `other` does not share.
    pub fn differences<'a>(&'a self, other: &'a Self) -> Vec<&'a str> {
        let names: BTreeSet<&String> = self.fingerprints.keys().chain(other.fingerprints.keys()).collect();
        let differs = |name: &&String| self.fingerprints.get(*name) != other.fingerprints.get(*name);
        names.into_iter().filter(differs).map(String::as_str).collect()
    }
}

fn of_file(path: &Path) -> io::Result<String> {
    let (mut file, mut context, mut piece) = (File::open(path)?, Context::new(&SHA256), vec![0; PIECE_BYTES]);
    loop {
        match file.read(&mut piece)? {
            0 => return Ok(hex(context.finish().as_ref())),
            length => context.update(&piece[..length]),
        }
    }
}

/// Lists each file with its name below the root, so that a checkout elsewhere has the same fingerprint.
fn walk(path: &Path, name: String, entered: &mut BTreeSet<PathBuf>, files: &mut Vec<(String, String)>) -> Result<()> {
    let failed = |cause| unreadable(path, cause);
    if path.is_file() {
        files.push((name, of_file(path).map_err(failed)?));
    } else if (path.is_dir() && !is_round(path) || name.is_empty())
        && entered.insert(path.canonicalize().map_err(failed)?)
    {
        let leaves = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
        let leaves: BTreeSet<_> = leaves.map_err(failed)?;
        for leaf in leaves.iter().filter(|leaf| SKIPPED.iter().all(|skipped| *leaf != skipped)) {
            walk(&path.join(leaf), format!("{name}/{}", leaf.to_string_lossy()), entered, files)?;
        }
    }
    Ok(())
}

/// The commit, and what differs from it: any tracked file, and a new file among those that are `watched`.
fn commit(folder: &Path, watched: &[PathBuf]) -> Option<(String, Vec<String>)> {
    let git = |words: &[&str]| {
        let output = Command::new("git").arg("--no-optional-locks").args(words).current_dir(folder).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    };
    let head = git(&["rev-parse", "--show-toplevel", "HEAD"])?;
    let (top, commit) = head.trim_end().rsplit_once('\n')?;
    let top = Path::new(top).canonicalize().ok()?;
    let watched: Vec<PathBuf> = watched.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let status = git(&["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"])?;
    let counts = |(state, name): &(&str, &str)| {
        let path = top.join(name);
        let is_skipped = path.ancestors().any(is_round) || name.split('/').any(|part| SKIPPED.contains(&part));
        !is_skipped && (*state != "?? " || watched.iter().any(|root| path.starts_with(root)))
    };
    let changes = status.split('\0').filter_map(|entry| entry.split_at_checked("?? ".len())).filter(counts);
    Some((commit.into(), changes.map(|(_, name)| name.into()).take(MAX_CHANGES).collect()))
}
