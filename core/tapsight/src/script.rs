//! Luau scripts, and the agents that write them. [`Script`] and [`Roam`] each go into [`crate::Setup::behaviour`].
//!
//! ```no_run
//! use std::ops::ControlFlow;
//! use std::sync::Arc;
//!
//! let mut player = tapsight::Player::default();
//! player.setup.behaviour = Some(Arc::new(tapsight::script::load("gather.luau")?));
//! let summary = player.run(&mut *tapsight::connect("adb")?, |_| ControlFlow::Continue(()))?;
//! # Ok::<(), tapsight::Error>(())
//! ```

use std::fs::File;
use std::io::Read;
use std::path::Path;

use tapsight_pack::{Pack, Problem, Problems, decode_text};
pub use tapsight_script::{Aim, Limits, Roam, ScreenElement, Script, Vet};
use tapsight_script::{MAX_SOURCE_BYTES, syntax_error};

use crate::Result;
use crate::error::bad_input;

/// Reads a script, and refuses one that does not compile.
pub fn load(path: impl AsRef<Path>) -> Result<Script> {
    let path = path.as_ref();
    let refusal = |(line, cause): (Option<usize>, String)| {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        bad_input(format_args!("{}{line}: {cause}", path.display()))
    };
    let mut bytes = Vec::new();
    // UTF-16 takes up to twice the bytes. An even count of them is read, so that a longer file is refused for its size.
    let read = File::open(path).and_then(|file| file.take(4 * MAX_SOURCE_BYTES as u64).read_to_end(&mut bytes));
    read.map_err(|cause| refusal((None, cause.to_string())))?;
    let source = decode_text(&bytes).map_err(refusal)?;
    if source.trim().is_empty() {
        return Err(refusal((None, "the script is empty".into())));
    }
    syntax_error(&source).map_or(Ok(()), |flaw| Err(refusal(flaw)))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Script { name, source, limits: Limits::default() })
}

/// The pack, unless a script of it does not compile.
pub(crate) fn compiled(pack: Pack) -> Result<Pack, Problems> {
    let problem = |(name, source): (&String, &String)| {
        let (line, cause) = syntax_error(source)?;
        Some(Problem { file: format!("scripts/{name}.luau"), line, cause, suggestion: None })
    };
    let problems: Vec<Problem> = pack.scripts.iter().filter_map(problem).collect();
    if problems.is_empty() { Ok(pack) } else { Err(Problems { problems, cut: 0 }) }
}
