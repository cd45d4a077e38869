//! Who plays, and the built-in player's process. It is an MCP client like any other, and knows only what the four
//! tools tell it.

mod model;
mod script;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tapsight::Result;
use tapsight::llm::{self, ChatModel};
use tokio::runtime::Runtime;

use self::script::Step;
use crate::game::words;
use crate::process::locate;
use crate::view::{Move, Shown, View};
use crate::{bad, mcp, refused, unreadable};

/// The files of a player's brief.
pub(crate) const BRIEF: &str = "brief.json";
pub(crate) const TICKET: &str = "ticket";
/// What a request to a model needs beside its key.
const NETWORK: [&str; 11] = [
    "HTTPS_PROXY",
    "HTTP_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "https_proxy",
    "http_proxy",
    "all_proxy",
    "no_proxy",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "AWS_REGION",
];

/// A model, a script or another program.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Player {
    model: Option<String>,
    model_url: Option<String>,
    model_timeout: Option<u32>,
    images: Option<bool>,
    script: Vec<Step>,
    prefer: Vec<String>,
    pub command: Option<String>,
    env: Vec<String>,
}

/// All that the built-in player is told.
#[derive(Serialize, Deserialize)]
pub(crate) struct Brief {
    pub prompt: String,
    pub questions: Vec<String>,
    pub player: Player,
    pub tokens: u64,
}

impl Player {
    fn is_model(&self) -> bool {
        self.model.is_some() || self.model_url.is_some()
    }

    pub fn check(&self, base: &Path) -> Result<()> {
        let kinds = [self.is_model(), !self.script.is_empty() || !self.prefer.is_empty(), self.command.is_some()];
        if kinds.iter().filter(|&&is_given| is_given).count() != 1 {
            return Err(bad("a `player` is one of a `model` or `model_url`, a `script` or `prefer`, and a `command`"));
        } else if self.model_timeout == Some(0) {
            return Err(bad("`model_timeout` must be 1 second or more"));
        } else if let Some(name) = self.env.iter().find(|name| std::env::var_os(name).is_none()) {
            // Whatever follows the sign may be a key.
            let name = name.split('=').next().unwrap_or_default();
            return Err(bad(format_args!("`env` takes the names of variables that are set, and {name:?} is none")));
        }
        match self.command.as_ref().map(|line| words(line, base)).transpose()? {
            Some(words) if locate(&words[0]).is_none() => {
                Err(bad(format_args!("cannot find the program {:?}", words[0])))
            }
            _ => Ok(()),
        }
    }

    /// For the log. A command's arguments and a model's address may hold a key.
    pub fn name(&self) -> String {
        let program = self.command.as_deref().and_then(shlex::split).and_then(|words| words.into_iter().next());
        match (program, &self.model) {
            (Some(program), _) => format!("client {}", program.rsplit(['/', '\\']).next().unwrap_or_default()),
            (None, Some(model)) => format!("model {model}"),
            (None, None) => if self.is_model() { "model" } else { "scripted" }.into(),
        }
    }

    /// The variables that it gets. A model's player gets that model's key, and no other.
    pub fn variables(&self) -> Result<Vec<String>> {
        let model = self.is_model().then(|| self.open_model()).transpose()?;
        let needed = model.iter().flat_map(|model| model.key_variables().iter().chain(&NETWORK));
        Ok(needed.map(|name| (*name).to_owned()).chain(self.env.iter().cloned()).collect())
    }

    fn open_model(&self) -> Result<ChatModel> {
        let usual = llm::Options::default();
        let timeout = self.model_timeout.map_or(usual.timeout, |seconds| Duration::from_secs(seconds.into()));
        let (model, url) = (self.model.clone().unwrap_or_default(), self.model_url.clone());
        Ok(ChatModel::new(llm::Options { model, url, timeout, images: self.images != Some(false), ..usual })?)
    }
}

/// Plays as the brief in this folder says. It returns once the play is over, or the player has given up.
pub fn play(folder: &Path) -> Result<()> {
    let path = folder.join(BRIEF);
    let bytes = std::fs::read(&path).map_err(|cause| unreadable(&path, cause))?;
    let brief: Brief = serde_json::from_slice(&bytes).map_err(|cause| unreadable(&path, cause))?;
    let mut tools = Tools::connect(&folder.join(TICKET))?;
    match brief.player.is_model() {
        true => model::play(&brief, &mut brief.player.open_model()?, &mut tools),
        false => script::play(&brief.player, &mut tools),
    }
}

/// The four tools, behind blocking calls.
struct Tools {
    client: RunningService<RoleClient, ()>,
    runtime: Runtime,
    /// What makes this process's request ids its own, and how many it has used.
    nonce: u64,
    requests: usize,
    /// The views so far, and how many moves in a row have brought no new one.
    seen: BTreeSet<String>,
    idle: usize,
}

impl Tools {
    fn connect(ticket: &Path) -> Result<Self> {
        let (runtime, stream) = (mcp::runtime()?, mcp::enter(ticket)?);
        let client = runtime.block_on(async {
            let stream = stream.set_nonblocking(true).and_then(|()| tokio::net::TcpStream::from_std(stream));
            ().serve(stream.map_err(refused)?.into_split()).await.map_err(refused)
        })?;
        Ok(Self {
            client,
            runtime,
            nonce: getrandom::u64().map_err(refused)?,
            requests: 0,
            seen: BTreeSet::new(),
            idle: 0,
        })
    }

    /// The tool's value, and its picture in Base64.
    fn call(&self, tool: &'static str, arguments: Value) -> Result<(Value, Option<String>)> {
        let request =
            CallToolRequestParams::new(tool).with_arguments(arguments.as_object().cloned().unwrap_or_default());
        let result = self.runtime.block_on(self.client.call_tool(request)).map_err(refused)?;
        let picture = result.content.iter().find_map(|block| Some(block.as_image()?.data.clone()));
        Ok((result.structured_content.unwrap_or_default(), picture))
    }

    fn state(&mut self) -> Result<(Shown, Option<String>)> {
        let (value, picture) = self.call("state", json!({}))?;
        let shown: Shown = serde_json::from_value(value).map_err(refused)?;
        let is_new = self.seen.insert(json!((&shown.view.text, &shown.view.candidates)).to_string());
        self.idle = if is_new { 0 } else { self.idle + 1 };
        Ok((shown, picture))
    }

    /// The view after the move, or why it was refused.
    fn act(&mut self, shown: &Shown, made: &Move, reason: &str) -> Result<Result<View, String>> {
        self.requests += 1;
        let mut arguments = json!(made);
        arguments["requestId"] = format!("{:x}-{}", self.nonce, self.requests).into();
        (arguments["expectedRevision"], arguments["reason"]) = (shown.revision.into(), reason.into());
        let (value, _) = self.call("action", arguments)?;
        Ok(match value["message"].as_str() {
            Some(message) => Err(message.into()),
            None => Ok(serde_json::from_value(value).map_err(refused)?),
        })
    }
}
