//! Asks, backs off, and asks more simply where a server refuses the question's form.

use std::thread;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use genai::Client;
use genai::chat::{ChatMessage, ChatOptions, ChatRequest, ChatResponse, ContentPart, JsonSpec, StopReason};
use tapsight_protocol::{Answer, Model, NoAnswer, Question, Usage};

use crate::call::{Patience, call, client};
use crate::failure::Failure;
use crate::target::Target;
use crate::{Error, Options};

/// How often one question is sent again to a server that is busy.
const REPEATS: u32 = 3;
/// The wait before the first repeat, where the server names none. It doubles.
const BACK_OFF: Duration = Duration::from_millis(250);
/// A longer time-out is as good as none, and the clock could overflow.
const MAX_TIMEOUT: Duration = Duration::from_secs(24 * 3600);
/// A model that thinks first spends its allowance of tokens on that. Only what it uses is paid for.
const THINKING_TOKENS: u32 = 4096;
/// A refusal may have had a passing cause, so the full form gets another try after this many questions.
const REMEMBER_REFUSAL: u32 = 50;
/// An answer is an id and a sentence.
const MAX_REPLY_BYTES: usize = 64 * 1024;
/// Enough of a server's complaint to act on.
const MAX_CAUSE_CHARS: usize = 400;

const IMAGE_WORDS: [&str; 5] = ["image", "vision", "multimodal", "multi-modal", "mmproj"];
const SCHEMA_WORDS: [&str; 5] = ["schema", "response_format", "structured output", "grammar", "output_config"];

/// The parts of a question that a server may refuse.
#[derive(Clone, Copy, PartialEq)]
struct Form {
    schema: bool,
    image: bool,
}

/// A chat model on a server.
pub struct ChatModel {
    name: String,
    target: Target,
    client: Client,
    timeout: Duration,
    images: bool,
    /// For how many more questions each part is left out.
    without_schema: u32,
    without_image: u32,
    thinks: bool,
    has_answered: bool,
    /// The end of the latest back-off, which may outlast its question.
    not_before: Instant,
}

impl ChatModel {
    /// Checks the name, the address and that there is a key. It sends nothing.
    pub fn new(options: Options) -> Result<Self, Error> {
        let target = Target::new(&options)?;
        Ok(Self {
            name: options.model.trim().into(),
            client: client(target.url.scheme() == "https", target.on_this_machine())?,
            timeout: options.timeout.min(MAX_TIMEOUT),
            images: options.images,
            without_schema: 0,
            without_image: 0,
            thinks: target.hosted,
            has_answered: false,
            not_before: Instant::now(),
            target,
        })
    }

    /// The variables in which its key is looked for.
    pub fn key_variables(&self) -> &[&'static str] {
        &self.target.variables
    }

    fn reply(
        &mut self,
        question: &Question,
        patience: &mut Patience<'_>,
        usage: &mut Usage,
    ) -> Result<String, Failure> {
        self.without_schema = self.without_schema.saturating_sub(1);
        self.without_image = self.without_image.saturating_sub(1);
        let schema = question.schema.is_object() && self.without_schema == 0;
        let image = question.image.is_some() && self.images && self.without_image == 0;
        // From the fullest to the simplest. A picture is worth more than a schema, which the prompt repeats.
        let mut forms = [(true, true), (false, true), (true, false), (false, false)]
            .map(|(schema, image)| Form { schema, image })
            .to_vec();
        forms.retain(|form| form.schema <= schema && form.image <= image && form.image >= question.needs_image);
        if forms.is_empty() {
            return Err(Failure::Blind);
        }
        let mut repeats = 0;
        loop {
            self.wait(patience)?;
            let form = forms[0];
            usage.calls += 1;
            let failure = match call(&self.client, &self.target, self.request(question, form), patience) {
                Ok(response) => {
                    count(&response, usage);
                    self.has_answered = true;
                    self.without_schema += REMEMBER_REFUSAL * u32::from(schema && !form.schema);
                    self.without_image += REMEMBER_REFUSAL * u32::from(image && !form.image);
                    let text = response.content.texts().concat();
                    let cut_off = matches!(response.stop_reason, Some(StopReason::MaxTokens(_)));
                    if cut_off && !self.thinks && (text.trim().is_empty() || text.contains("<think>")) {
                        self.thinks = true;
                        continue;
                    }
                    return if text.len() > MAX_REPLY_BYTES { Err(Failure::TooLong) } else { Ok(text) };
                }
                Err(failure) => failure,
            };
            if form.schema && failure.blames(&SCHEMA_WORDS) {
                forms.retain(|form| !form.schema);
            } else if form.image && failure.blames(&IMAGE_WORDS) {
                forms.retain(|form| !form.image);
            } else if failure.is_refusal() {
                forms.remove(0);
            } else if failure.is_passing() && !self.is_lasting(&failure) {
                let asked = if let Failure::Status { retry_after, .. } = failure { retry_after } else { None };
                self.not_before = Instant::now() + asked.unwrap_or(BACK_OFF * (1 << repeats));
                repeats += 1;
                if repeats > REPEATS || self.not_before > patience.deadline {
                    return Err(failure);
                }
            } else {
                return Err(failure);
            }
            if forms.is_empty() {
                return Err(failure);
            }
        }
    }

    fn wait(&self, patience: &mut Patience<'_>) -> Result<(), Failure> {
        loop {
            let slice = patience.slice()?;
            match self.not_before.saturating_duration_since(Instant::now()) {
                Duration::ZERO => return Ok(()),
                left => thread::sleep(left.min(slice)),
            }
        }
    }

    fn request(&self, question: &Question, form: Form) -> (ChatRequest, ChatOptions) {
        let message = match question.image.as_ref().filter(|_| form.image) {
            Some(jpeg) => ChatMessage::user(vec![
                ContentPart::from_binary_base64("image/jpeg", BASE64_STANDARD.encode(&jpeg.bytes), None),
                ContentPart::from_text(&question.prompt),
            ]),
            None => ChatMessage::user(&question.prompt),
        };
        let tokens = question.max_tokens.saturating_add(if self.thinks { THINKING_TOKENS } else { 0 });
        let mut options = ChatOptions::default().with_max_tokens(tokens).with_normalize_reasoning_content(true);
        if form.schema {
            options = options.with_response_format(JsonSpec::new("answer", self.target.fit(question.schema.clone())));
        }
        (ChatRequest::new(vec![message]).with_system(&question.system), options)
    }

    /// Will every question fail so? A server that has answered before gets the benefit of the doubt.
    fn is_lasting(&self, failure: &Failure) -> bool {
        match failure {
            Failure::Status { status: 401..=403, .. } | Failure::Unpaid(_) => true,
            Failure::Unreachable(_) => !self.has_answered,
            Failure::Status { .. } => !self.has_answered && !failure.is_passing(),
            _ => false,
        }
    }

    fn explain(&self, failure: &Failure) -> NoAnswer {
        // Redact before cutting, or half a key could stay. Control characters could drive a terminal.
        let cause = self.target.redact(&failure.to_string());
        let cause: String = cause.chars().take(MAX_CAUSE_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect();
        let hint = match failure {
            Failure::Status { status: 401 | 403, .. } => format!(" (check {})", self.target.key_source),
            Failure::Status { status: 300..=399, .. } => " (redirects are not followed: give the final URL)".into(),
            Failure::Unreachable(cause) if cause.contains("refused") => " (is the server running?)".into(),
            Failure::Late => format!(" (the time-out is {:?})", self.timeout),
            _ => String::new(),
        };
        let text = format!("the model at {}: {}{hint}", self.target.origin(), cause.trim_end_matches([':', ' ']));
        if self.is_lasting(failure) { NoAnswer::Unusable(text) } else { NoAnswer::Failed(text) }
    }
}

impl Model for ChatModel {
    fn name(&self) -> &str {
        &self.name
    }

    fn ask(&mut self, question: &Question, cancelled: &mut dyn FnMut() -> bool) -> Answer {
        let (mut patience, mut usage) =
            (Patience { deadline: Instant::now() + self.timeout, cancelled }, Usage::default());
        let reply = self.reply(question, &mut patience, &mut usage);
        Answer { reply: reply.map(|text| self.target.redact(&text)).map_err(|failure| self.explain(&failure)), usage }
    }
}

fn count(response: &ChatResponse, usage: &mut Usage) {
    let tokens = |count: Option<i32>| count.and_then(|count| count.try_into().ok()).unwrap_or(0);
    let (input_tokens, output_tokens) =
        (tokens(response.usage.prompt_tokens), tokens(response.usage.completion_tokens));
    *usage += Usage { input_tokens, output_tokens, ..Usage::default() };
}
