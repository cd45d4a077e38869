//! The options that the subcommands which run the agent share.

use std::path::PathBuf;

use tapsight::agent::{PlayOptions, When};
use tapsight::runs::RunFolder;
use tapsight::{Chooser, Result, Setup, default_text};

const MODEL: &str = "A model (with none, no frame leaves the machine)";

#[derive(clap::Args)]
pub struct AgentArgs {
    /// Lift a guard: purchase, ad, destructive, developer, unread, or one of the pack's
    #[arg(long, value_name = "GUARD", value_delimiter = ',')]
    allow: Vec<String>,
    /// Read no text, and so need no OCR model. The only buttons are then templates, elements, and close and back icons
    #[arg(long)]
    no_text: bool,
    /// Find characters, which are not always taken for buttons, and talk to each once
    #[arg(long)]
    characters: bool,
}

impl AgentArgs {
    pub fn complete(&self, mut setup: Setup) -> Result<Setup> {
        (setup.options.allow, setup.text) = (self.allow.clone(), (!self.no_text).then(default_text));
        setup.exporting().identifying(self.characters)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = MODEL)]
pub struct ModelArgs {
    /// The model's name at its provider
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// An OpenAI-compatible server, as in http://localhost:8080/v1
    #[arg(long, value_name = "URL")]
    pub model_url: Option<String>,
    /// Seconds to wait for an answer
    #[arg(long, value_name = "SECONDS")]
    pub model_timeout: Option<f64>,
    /// Send words alone, with no picture
    #[arg(long)]
    pub no_images: bool,
    /// Give up before the run passes this many tokens
    #[arg(long, value_name = "N", default_value_t = PlayOptions::default().tokens)]
    pub max_tokens: u64,
}

impl ModelArgs {
    pub fn chooser(&self) -> Result<Chooser<'static>> {
        Chooser::named(self.model.clone(), self.model_url.clone(), self.model_timeout, !self.no_images)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = MODEL)]
pub struct AskArgs {
    /// When the model is asked: `needed`, where the choice is open, or `always` [default: needed]
    #[arg(long, value_name = "WHEN")]
    pub ask: Option<When>,
    /// Show the model a crosshair before each tap that it chose
    #[arg(long)]
    pub crosshair: bool,
}

#[derive(clap::Args)]
pub struct ReportArgs {
    /// Where the report, the trace and its frames go [default: a new folder in ./tapsight-runs]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
}

impl ReportArgs {
    pub fn new_folder(&self) -> Result<RunFolder> {
        Ok(RunFolder::create(self.out.as_deref())?)
    }
}
