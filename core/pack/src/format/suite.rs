//! A suite's file: the cases to run on a build, and how each starts.

use serde::{Deserialize, Serialize};

use super::{Condition, Named};

/// The cases to run on a build. Paths start at this file's folder.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SuiteFile {
    /// The version of this format: 1.
    pub version: u32,
    /// What reports call it. With none, the pack's name, or else the file's.
    pub name: Option<String>,
    /// The pack's folder or zip file. With none, this folder, if it is a pack.
    pub pack: Option<String>,
    /// The device, where the command names none.
    pub device: Option<String>,
    /// That device's WebDriver capabilities: a JSON file.
    pub capabilities: Option<String>,
    /// The app under test: a package or bundle id, a URL, or a program.
    pub app: Option<String>,
    /// A build to install before the first case.
    pub install: Option<String>,
    /// How the app is put back before each try of a case.
    pub reset: Option<Reset>,
    /// A shell command that runs on this computer before each try, once the app is stopped.
    pub before: Option<String>,
    /// Missions that run before each try. Where one fails, the case could not run.
    pub setup: Vec<String>,
    /// How many more times a case is tried after it does not pass. With none, once.
    pub retries: Option<u32>,
    /// Whether text is read. With none, it is.
    pub text: Option<bool>,
    /// Whether characters are found and given IDs.
    pub characters: bool,
    /// Past this many megabytes, the runs of cases that passed are deleted, oldest first. With none, 2000.
    pub max_disk_mb: Option<u32>,
    /// The cases by name, in the order in which they run.
    pub cases: Named<SuiteCase>,
}

/// How the app is put back before a case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Reset {
    /// It is stopped, its save is erased, and it is launched.
    Erase,
    /// It is stopped and launched, and keeps its save.
    Restart,
    /// It stays as it is, and is launched only where it is not in front.
    None,
}

/// One test. With nothing to run named, it runs the workflow or mission that has its own name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SuiteCase {
    /// Run this mission of the pack.
    pub mission: Option<String>,
    /// Run this workflow of the pack.
    pub workflow: Option<String>,
    /// Have the model work toward this goal.
    pub goal: Option<String>,
    /// Replay this recorded script.
    pub replay: Option<String>,
    /// Run the audit in this file.
    pub audit: Option<String>,
    /// Run this Luau file.
    pub script: Option<String>,
    /// End after this many swaps. By itself, it gets on with the game until then.
    pub moves: Option<u32>,
    /// What to launch in place of the app, such as a deep link.
    pub launch: Option<String>,
    /// In place of the suite's.
    pub reset: Option<Reset>,
    /// In place of the suite's.
    pub before: Option<String>,
    /// In place of the suite's.
    pub setup: Option<Vec<String>>,
    /// What must hold after the setup. Where it does not, the case could not run.
    pub requires: Option<Condition>,
    /// The guards that are lifted, by name.
    pub allow: Vec<String>,
    /// In place of the suite's.
    pub retries: Option<u32>,
    /// It fails after this many seconds of real time.
    pub seconds: Option<u32>,
    /// Why it is not run.
    pub skip: Option<String>,
}

impl SuiteCase {
    /// How many things to run it names.
    pub fn named_tasks(&self) -> usize {
        let tasks = [&self.mission, &self.workflow, &self.goal, &self.replay, &self.audit, &self.script];
        tasks.into_iter().flatten().count()
    }
}
