//! Which server a question goes to, and which key may go with it.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use genai::adapter::AdapterKind;
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, ModelIden, ServiceTarget};
use reqwest::Url;
use serde_json::Value;

use crate::{Error, Options};

/// The one variable whose key goes to an address that the user typed.
const OWN_SERVER_KEY: &str = "TAPSIGHT_MODEL_KEY";
/// Ollama's OpenAI-compatible route, by which a schema can reach it.
const OLLAMA: &str = "http://127.0.0.1:11434/v1/";
/// The library insists on a key, and servers without keys ignore it.
const NO_KEY: &str = "none";
/// Shorter keys are placeholders, and hiding one such as "1" would spoil answers.
const SHORTEST_SECRET: usize = 6;
/// Anthropic refuses a schema that holds one of these.
const BOUNDS: [&str; 6] = ["minItems", "maxItems", "minLength", "maxLength", "minimum", "maximum"];

pub struct Target {
    model: ModelIden,
    pub url: Url,
    key: Option<String>,
    /// Where the key comes from, for the user to check.
    pub key_source: &'static str,
    /// Every variable in which it is looked for.
    pub variables: Vec<&'static str>,
    /// True for a provider's own service.
    pub hosted: bool,
}

impl Target {
    pub fn new(options: &Options) -> Result<Self, Error> {
        let (provider, name) = provider_and_name(options)?;
        let local = provider == AdapterKind::Ollama;
        let model = ModelIden::new(if local { AdapterKind::OpenAI } else { provider }, name);
        let hosted = options.url.is_none() && !local;
        let (url, variables) = match &options.url {
            Some(url) => (base_url(url, model.adapter_kind)?, vec![OWN_SERVER_KEY]),
            None if local => (base_url(OLLAMA, model.adapter_kind)?, vec![]),
            None => (base_url(&own_service(&model)?, provider)?, key_variables(provider)),
        };
        let from_variable =
            || variables.iter().find_map(|name| std::env::var(name).ok().filter(|key| !key.trim().is_empty()));
        let key = options.key.clone().or_else(from_variable).map(|key| key.trim().to_owned());
        let key_source = variables.first().copied().filter(|_| options.key.is_none()).unwrap_or("the key");
        match &key {
            None if hosted => Err(Error::Unavailable(format!("the model {name} needs a key: set {key_source}"))),
            Some(key) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => Err(Error::BadOption(format!(
                "{key_source} holds a space, a line break or a character that is not ASCII"
            ))),
            _ => Ok(Self { model, url, key, key_source, variables, hosted }),
        }
    }

    pub fn service(&self) -> ServiceTarget {
        let auth = AuthData::from_single(self.key.as_deref().unwrap_or(NO_KEY));
        ServiceTarget { endpoint: Endpoint::from_owned(self.url.as_str()), auth, model: self.model.clone() }
    }

    /// As much of a schema as this provider takes.
    pub fn fit(&self, mut schema: Value) -> Value {
        if self.model.adapter_kind == AdapterKind::Anthropic {
            remove_bounds(&mut schema);
        }
        schema
    }

    /// The scheme, host and port. The rest of an address may hold a key.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    pub fn on_this_machine(&self) -> bool {
        self.url.host_str().is_some_and(tapsight_http::is_loopback)
    }

    /// Servers repeat keys in their errors.
    pub fn redact(&self, text: &str) -> String {
        let in_query = self.url.query_pairs().map(|(_, value)| value.into_owned());
        let secrets = self.key.clone().into_iter().chain(in_query).filter(|secret| secret.len() >= SHORTEST_SECRET);
        secrets.fold(text.to_owned(), |text, secret| text.replace(&secret, "[key]"))
    }
}

fn remove_bounds(schema: &mut Value) {
    match schema {
        Value::Object(members) => {
            // A property may have such a name, and is then no number.
            members.retain(|name, value| !(value.is_number() && BOUNDS.contains(&name.as_str())));
            members.values_mut().for_each(remove_bounds);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_bounds),
        _ => {}
    }
}

/// Only the names of closed models imply a paid service. An open model's name, such as `deepseek-r1`, stays on this
/// machine unless a provider stands before it.
fn provider_and_name(options: &Options) -> Result<(AdapterKind, &str), Error> {
    use AdapterKind::{Anthropic, BedrockApi, Gemini, GeminiIx, Ollama, OpenAI, OpenAIResp};
    let model = options.model.trim();
    let (prefix, name) = model.split_once("::").map_or((None, model), |(prefix, name)| (Some(prefix), name));
    let provider = match prefix.map(str::to_lowercase).as_deref() {
        Some("bedrock") => BedrockApi,
        Some(prefix) => AdapterKind::from_lower_str(prefix).ok_or_else(|| {
            let known: Vec<_> = AdapterKind::all().iter().map(AdapterKind::as_lower_str).collect();
            Error::BadOption(format!("no provider {prefix:?}: use one of bedrock, {}", known.join(", ")))
        })?,
        None if options.url.is_some() => OpenAI,
        None => match AdapterKind::from_model(name) {
            Ok(closed @ (Anthropic | Gemini | GeminiIx | OpenAI | OpenAIResp)) => closed,
            _ => Ollama,
        },
    };
    match name {
        // A server that holds one model ignores its name.
        "" if options.url.is_some() => Ok((provider, "default")),
        "" => Err(Error::BadOption("the model has no name".into())),
        name => Ok((provider, name)),
    }
}

fn key_variables(provider: AdapterKind) -> Vec<&'static str> {
    let amazons = (provider == AdapterKind::BedrockApi).then_some("AWS_BEARER_TOKEN_BEDROCK");
    amazons.into_iter().chain(provider.default_key_env_name()).collect()
}

/// The provider's address. The library tells it only through a client and a future, which is ready at once.
fn own_service(model: &ModelIden) -> Result<String, Error> {
    let client: Client = crate::call::client(false, true)?;
    match pin!(client.resolve_service_target(model.clone())).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Ok(target)) => Ok(target.endpoint.base_url().into()),
        _ => Err(Error::BadOption(format!("{} has no address of its own: give its URL", model.adapter_kind))),
    }
}

/// Takes an address as people paste it: with or without `/v1`, a last slash or the route of the request itself.
fn base_url(typed: &str, provider: AdapterKind) -> Result<Url, Error> {
    let url = Url::parse(typed.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let mut url =
        url.ok_or_else(|| Error::BadOption("the model's URL must be like http://127.0.0.1:8080/v1".into()))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(Error::BadOption(format!(
            "the model's URL holds a user or password: put the key in {OWN_SERVER_KEY}"
        )));
    }
    let path = match (url.path().trim_end_matches('/').trim_end_matches("/chat/completions"), provider) {
        ("", AdapterKind::OpenAI | AdapterKind::OpenAIResp | AdapterKind::Anthropic) => "/v1/".into(),
        ("", AdapterKind::Gemini) => "/v1beta/".into(),
        (path, _) => format!("{path}/"),
    };
    url.set_path(&path);
    Ok(url)
}
