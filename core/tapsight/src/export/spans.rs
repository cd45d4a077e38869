//! Events and model calls as spans, with the attributes that Langfuse maps: run, mission, step, model call.

use std::hash::{BuildHasher, RandomState};
use std::time::SystemTime;

use serde_json::json;
use tapsight_protocol::{Answer, Event, Header, Question, Step};

use super::Collector;
use super::outbox::Outbox;
use super::wire::{self, Attribute, Span, Status, count, text};

const INPUT: &str = "langfuse.observation.input";
const OUTPUT: &str = "langfuse.observation.output";

/// Follows one run.
pub struct Exporter {
    outbox: Outbox,
    model: String,
    /// Langfuse wants a trace's attributes on each of its spans.
    labels: Vec<Attribute>,
    run: Span,
    mission: Option<Span>,
    question: Option<Span>,
    /// Calls whose step is not over. Those that a step never follows belong to the mission.
    calls: Vec<Span>,
    /// When the step in hand began.
    since: u64,
}

impl Exporter {
    /// It notes what is sent, or why nothing is.
    pub fn start(collector: Collector, header: &Header, notes: &mut Vec<String>) -> Option<Self> {
        let Collector { server, name, mut labels } = collector;
        let outbox = server.and_then(Outbox::open);
        notes.push(match &outbox {
            Ok(_) => format!("steps, prompts and answers are exported to {name}"),
            Err(cause) => format!("nothing is exported to {name}: {cause}"),
        });
        let outbox = outbox.ok()?;
        let task = header.task.as_deref().unwrap_or("play");
        labels.push(text("langfuse.trace.name", task));
        labels.push(text("langfuse.version", &header.tapsight));
        labels.extend(header.pack.iter().map(|pack| text("langfuse.trace.metadata.pack", pack)));
        let run = Span { trace_id: [new_id(), new_id()].concat(), ..Span::default() };
        let model = header.model.clone().unwrap_or_default();
        let mut exporter =
            Self { outbox, model, labels, run, mission: None, question: None, calls: Vec::new(), since: now() };
        exporter.run = exporter.open(task, "agent", [text(INPUT, json!(header))]);
        let start = exporter.open("start", "event", []);
        exporter.send(start);
        Some(exporter)
    }

    pub fn asked(&mut self, question: &Question) {
        let input =
            json!([{"role": "system", "content": question.system}, {"role": "user", "content": question.prompt}]);
        let attributes = [
            text(INPUT, input),
            text("langfuse.observation.model.name", &self.model),
            text("langfuse.observation.model.parameters", json!({"max_tokens": question.max_tokens})),
            text("gen_ai.operation.name", "chat"),
            text("gen_ai.request.model", &self.model),
        ];
        self.question = Some(self.open("model call", "generation", attributes));
    }

    pub fn answered(&mut self, Answer { reply, usage }: &Answer) {
        let Some(mut span) = self.question.take() else { return };
        let details = json!({"input": usage.input_tokens, "output": usage.output_tokens});
        span.attributes.extend([
            text("langfuse.observation.usage_details", details),
            count("gen_ai.usage.input_tokens", usage.input_tokens),
            count("gen_ai.usage.output_tokens", usage.output_tokens),
        ]);
        match reply {
            Ok(reply) => span.attributes.push(text(OUTPUT, reply)),
            Err(cause) => fail(&mut span, &cause.to_string()),
        }
        self.calls.push(Span { end: now(), ..span });
    }

    fn event(&mut self, event: &Event) {
        match event {
            Event::Mission { name, goal, attempt } => {
                let attributes = [text(INPUT, goal), text("langfuse.observation.metadata.attempt", attempt)];
                self.mission = Some(self.open(name, "chain", attributes));
            }
            Event::Step(step) => {
                let span = Span { start: self.since, ..self.open("step", "span", step_attributes(step)) };
                self.send_with_calls(span);
            }
            Event::MissionEnd(end) => {
                let Some(span) = self.mission.take() else { return };
                self.send_with_calls(judged(span, end.passed, &end.reason));
            }
            Event::End(summary) => {
                let span = judged(self.run.clone(), summary.passed, &summary.to_string());
                self.send_with_calls(span);
            }
            Event::Run(_) | Event::Goal(_) | Event::Note { .. } => return,
            Event::Script(_) | Event::Task(_) | Event::Control(_) => return,
        }
        self.since = now();
    }

    /// Exports an event. The last one ends the exporter, which then says what was lost, if anything was.
    pub fn follow(exporter: &mut Option<Self>, event: &Event) -> Option<String> {
        exporter.as_mut()?.event(event);
        exporter.take_if(|_| matches!(event, Event::End(_)))?.outbox.close()
    }

    /// A span that begins now, under the mission or else the run.
    fn open(&self, name: &str, kind: &str, attributes: impl IntoIterator<Item = Attribute>) -> Span {
        let kind = text("langfuse.observation.type", kind);
        Span {
            trace_id: self.run.trace_id.clone(),
            span_id: new_id(),
            parent_span_id: self.mission.as_ref().unwrap_or(&self.run).span_id.clone(),
            name: name.into(),
            kind: wire::INTERNAL,
            start: now(),
            attributes: self.labels.iter().cloned().chain([kind]).chain(attributes).collect(),
            ..Span::default()
        }
    }

    fn send_with_calls(&mut self, span: Span) {
        for call in self.calls.drain(..) {
            self.outbox.post(Span { parent_span_id: span.span_id.clone(), ..call });
        }
        self.send(span);
    }

    fn send(&mut self, span: Span) {
        self.outbox.post(Span { end: now(), ..span });
    }
}

fn step_attributes(step: &Step) -> Vec<Attribute> {
    let offered = step.candidates.iter().filter(|candidate| candidate.removed.is_none());
    let offered: Vec<_> = offered.map(|candidate| format!("{}. {}", candidate.id, candidate.label)).collect();
    let input = json!({"screen": step.before.screen, "candidates": offered, "advisories": step.advisories});
    let chosen = step.chosen().map(|candidate| &candidate.label);
    let mut attributes = vec![
        text(INPUT, input),
        text(OUTPUT, json!({"chosen": chosen, "choice": step.choice, "effect": step.effect})),
        text("langfuse.observation.metadata.step", step.number),
        text("langfuse.observation.metadata.frame", &step.before.frame),
        text("langfuse.observation.metadata.effect", step.effect.name()),
    ];
    if !step.notes.is_empty() {
        attributes.extend(level("WARNING", &step.notes.join("\n")));
    }
    attributes
}

fn judged(mut span: Span, passed: bool, reason: &str) -> Span {
    span.attributes.push(text(OUTPUT, reason));
    if !passed {
        fail(&mut span, reason);
    }
    span
}

fn fail(span: &mut Span, why: &str) {
    span.attributes.extend(level("ERROR", why));
    span.status = Some(Status { message: why.into(), code: wire::ERROR });
}

fn level(level: &str, why: &str) -> [Attribute; 2] {
    [text("langfuse.observation.level", level), text("langfuse.observation.status_message", why)]
}

/// A forked process has its parent's random state, so the process and the time go in too.
fn new_id() -> Vec<u8> {
    RandomState::new().hash_one((std::process::id(), now())).to_be_bytes().into()
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64
}
