//! What the one who runs a suite says, on top of its file.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tapsight_agent::When;

/// Each of these stands in for what the suite's file says. Paths start at the working directory.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The device, spelt as for [`crate::connect`].
    pub device: Option<String>,
    /// Its WebDriver capabilities: an object, or text for [`crate::read_capabilities`].
    pub capabilities: Option<serde_json::Value>,
    /// The app under test.
    pub app: Option<String>,
    /// A build to install first.
    pub install: Option<String>,
    /// What reports call the build. With none, the app, its version and a hash of its file.
    pub build: Option<String>,
    /// Where the results go. With none, a new folder in `./tapsight-runs`.
    pub out: Option<PathBuf>,
    /// Run only this part.
    pub shard: Option<Shard>,
    /// Run only these. Empty stands for all.
    pub cases: Vec<String>,
    /// How many more times each case is tried.
    pub retries: Option<u32>,
    /// Past this, the runs of cases that passed are deleted.
    pub max_disk_mb: Option<u32>,
    /// Whether text is read.
    pub text: Option<bool>,
    /// The name of the model that chooses.
    pub model: Option<String>,
    /// Its server.
    pub model_url: Option<String>,
    /// How many seconds it has for an answer.
    pub model_timeout: Option<f64>,
    /// Whether it gets pictures.
    pub images: Option<bool>,
    /// When it is asked.
    pub ask: Option<When>,
    /// Its tokens for each run.
    pub max_tokens: Option<u64>,
    /// Whether it checks each tap on a crosshair.
    pub crosshair: bool,
}

/// One of several parts of a suite, written as in `2/4`. Cases are dealt to the parts in turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub(super) index: usize,
    pub(super) count: usize,
}

impl Shard {
    /// More than a suite can have cases.
    const MOST: usize = 10_000;

    pub(super) fn has(self, case: usize) -> bool {
        case % self.count + 1 == self.index
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(a, b)| a.trim().parse().ok().zip(b.trim().parse().ok()));
        let valid = numbers.filter(|&(index, count)| (1..=count).contains(&index) && count <= Self::MOST);
        valid.map(|(index, count)| Self { index, count }).ok_or_else(|| {
            format!("a shard is written I/N, as in 2/4, with I from 1 to N and N up to {}: got {text:?}", Self::MOST)
        })
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
