//! A Hindsight server as the store: each run is one document of a bank.

use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::digest::Digest;
use super::parse;
use crate::error::bad_input;
use crate::server::{Refusal, Server, variable};
use crate::{Error, Result};

/// The server has a model read each document before it answers.
const TIMEOUT: Duration = Duration::from_secs(300);
/// Marks our documents in a bank that holds others too.
const TAG: &str = "tapsight-run";
const PAGE: usize = 100;
/// A listing that goes on for longer is taken to be endless.
const MAX_RUNS: usize = 100_000;

#[derive(Clone)]
pub struct Hindsight(Server);

#[derive(Deserialize)]
struct Listing {
    items: Vec<Listed>,
    total: usize,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
}

#[derive(Deserialize)]
struct Document {
    original_text: Option<String>,
}

#[derive(Deserialize)]
struct Retained {
    success: bool,
}

impl Hindsight {
    pub fn new(url: &str, bank: &str) -> Result<Self> {
        let key = variable("HINDSIGHT_API_KEY").map(|key| ("authorization".into(), format!("Bearer {key}")));
        let url = format!("{}/v1/default/banks/{}", url.trim().trim_end_matches('/'), escape(bank));
        let server = Server::new(&url, key.as_slice(), TIMEOUT);
        server.map(Self).map_err(|cause| bad_input(format!("cannot use the Hindsight server: {cause}")))
    }

    pub fn keep(&self, run: &Digest) -> Result<()> {
        let item = json!({
            "content": json!(run).to_string(),
            "context": "A test run of a game: each action, the screen that it was taken on, and where it led",
            "document_id": format!("{TAG}-{}", run.id),
            "tags": [TAG],
        });
        let body = json!({"items": [item], "async": false}).to_string();
        let Retained { success } = understood(self.0.post("/memories", "application/json", body.as_bytes()))?;
        if success { Ok(()) } else { Err(failed("it did not keep a run")) }
    }

    pub fn runs(&self) -> Result<Vec<Digest>> {
        let (mut runs, mut offset) = (Vec::new(), 0);
        while offset < MAX_RUNS {
            let page = self.0.get(&format!("/documents?tags={TAG}&tags_match=any_strict&limit={PAGE}&offset={offset}"));
            // A bank comes to be with its first document.
            if let (Err(Refusal::Status(404)), 0) = (&page, offset) {
                return Ok(runs);
            }
            let Listing { items, total } = understood(page)?;
            for Listed { id } in items.iter().filter(|item| item.id.starts_with(TAG)) {
                let Document { original_text } = understood(self.0.get(&format!("/documents/{}", escape(id))))?;
                let text = original_text.ok_or_else(|| failed("it is set not to store the text of documents"))?;
                runs.push(parse(text.as_bytes()).map_err(|cause| failed(format!("its document {id:?}: {cause}")))?);
            }
            offset += items.len();
            if items.is_empty() || offset >= total {
                return Ok(runs);
            }
        }
        Err(failed(format!("it lists over {MAX_RUNS} runs")))
    }
}

fn escape(name: &str) -> String {
    utf8_percent_encode(name, NON_ALPHANUMERIC).to_string()
}

fn understood<T: DeserializeOwned>(reply: Result<Vec<u8>, Refusal>) -> Result<T> {
    serde_json::from_slice(&reply.map_err(failed)?).map_err(|_| failed("its answer is not one of Hindsight's"))
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::CouldNotRun(format!("the Hindsight server: {cause}"))
}
