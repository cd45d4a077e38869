//! Servers that are busy, silent, picky or broken.

use std::time::{Duration, Instant, SystemTime};

use serde_json::json;
use tapsight_llm::{ChatModel, Options};
use tapsight_protocol::{Model, NoAnswer, Question};

use crate::mock::{REPLY, Request, Response, Server, ask, error, ok, question, says};

fn hurried(server: &Server) -> ChatModel {
    ChatModel::new(Options { timeout: Duration::from_millis(300), ..server.options("local") }).unwrap()
}

fn assert_failed(reply: &Result<String, NoAnswer>, cause: &str) {
    assert!(matches!(reply, Err(NoAnswer::Failed(text)) if text.contains(cause)), "{cause}: {reply:?}");
}

#[test]
fn a_refused_part_is_left_out_from_then_on() {
    // The status, the complaint, whether the schema and the picture are refused, and the calls that it takes.
    let servers = [
        ("400 Bad", "Unknown field response_format", true, false, 2),
        ("500 Error", "image input is not supported", false, true, 2),
        ("422 Bad", "invalid request", true, false, 2),
        ("400 Bad", "content must be a string", false, true, 3),
        ("400 Bad", "invalid request", true, true, 4),
    ];
    for (status, complaint, no_schema, no_image, calls) in servers {
        let server = Server::start(move |_, request| {
            let refused = no_schema && request.has_schema() || no_image && request.has_image();
            if refused { error(status, complaint) } else { says(REPLY) }
        });
        let mut model = server.model();
        for calls in [calls, 1] {
            let answer = ask(&mut model);
            assert_eq!((answer.reply.as_deref(), answer.usage.calls), (Ok(REPLY), calls), "{complaint}");
        }
        let last = server.requests().pop().unwrap();
        assert_eq!((last.has_schema(), last.has_image()), (!no_schema, !no_image), "{complaint}");
    }
}

#[test]
fn a_question_about_the_picture_is_never_asked_without_it() {
    let server =
        Server::start(|_, request| if request.has_image() { error("400 Bad", "no images") } else { says(REPLY) });
    let question = Question { needs_image: true, ..question() };
    for images in [true, false] {
        let mut model = ChatModel::new(Options { images, ..server.options("local") }).unwrap();
        assert!(model.ask(&question, &mut || false).reply.is_err());
    }
    assert!(server.requests().iter().all(Request::has_image));
}

#[test]
fn one_refusal_does_not_cost_the_picture_for_ever() {
    let server = Server::start(|index, _| if index == 0 { error("400 Bad", "bad image") } else { says(REPLY) });
    let mut model = server.model();
    (0..51).for_each(|_| drop(ask(&mut model)));
    assert!(server.requests().pop().unwrap().has_image());
}

#[test]
fn a_busy_server_is_asked_again_no_sooner_than_it_says() {
    let server = Server::start(|index, _| match index {
        0 => Response::HangUp,
        1 => error("429 Slow\r\nRetry-After: 1", "slow down"),
        _ => says(REPLY),
    });
    let start = Instant::now();
    let answer = ask(&mut server.model());
    assert_eq!((answer.reply.as_deref(), answer.usage.calls), (Ok(REPLY), 3));
    assert!(start.elapsed() >= Duration::from_secs(1));
}

#[test]
fn a_long_retry_after_also_holds_back_later_questions() {
    for wait in ["3600".into(), httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600))] {
        let server = Server::start(move |_, _| error(&format!("503 Busy\r\nRetry-After: {wait}"), "overloaded"));
        let mut model = ChatModel::new(Options { timeout: Duration::from_secs(1), ..server.options("local") }).unwrap();
        assert_failed(&ask(&mut model).reply, "overloaded");
        assert_eq!(ask(&mut model).usage.calls, 0);
    }
}

#[test]
fn gemini_names_its_wait_in_the_body() {
    let details = json!([{ "links": [] }, { "retryDelay": "3600.5s" }]);
    let body = json!({ "error": { "code": 429, "message": "quota", "details": details } }).to_string();
    let server = Server::start(move |_, _| Response::Whole("429 Slow".into(), body.clone()));
    let answer = ask(&mut server.model());
    assert_failed(&answer.reply, "quota");
    assert_eq!(answer.usage.calls, 1);
}

#[test]
fn an_account_without_credit_ends_the_run() {
    let body = json!({ "error": { "code": "insufficient_quota", "message": "check your plan" } }).to_string();
    let server = Server::start(move |_, _| Response::Whole("429 Slow".into(), body.clone()));
    let answer = ask(&mut server.model());
    assert!(matches!(&answer.reply, Err(NoAnswer::Unusable(text)) if text.ends_with("no credit: check your plan")));
    assert_eq!(answer.usage.calls, 1);
}

#[test]
fn only_anthropic_is_spared_the_bounds_of_a_schema() {
    let list = json!({ "type": "array", "items": { "type": "string", "maxLength": 9 }, "maxItems": 3 });
    let question = Question { schema: json!({ "type": "object", "properties": { "maximum": list } }), ..question() };
    for (name, bounded) in [("anthropic::claude-sonnet-4-6", false), ("local", true)] {
        let server = Server::start(|_, _| error("401 Who", "no key"));
        assert!(ChatModel::new(server.options(name)).unwrap().ask(&question, &mut || false).reply.is_err());
        let sent = server.requests().pop().unwrap().body.to_string();
        assert_eq!(["maximum", "maxItems", "maxLength"].map(|word| sent.contains(word)), [true, bounded, bounded]);
    }
}

#[test]
fn a_server_that_stays_busy_gets_four_calls() {
    let server = Server::start(|_, _| error("529 Busy\r\nRetry-After: 0", "overloaded"));
    let answer = ask(&mut server.model());
    assert_failed(&answer.reply, "529");
    assert_eq!(answer.usage.calls, 4);
}

#[test]
fn silence_ends_at_the_time_out_or_on_cancelling() {
    let server = Server::start(|_, _| Response::Never);
    assert_failed(&ask(&mut hurried(&server)).reply, "no answer in time");
    let mut polls = 0..2;
    assert_failed(&server.model().ask(&question(), &mut || polls.next().is_none()).reply, "cancelled");
}

#[test]
fn a_huge_or_endless_answer_is_refused() {
    let server = Server::start(|index, _| if index == 0 { says(&"a".repeat(100_000)) } else { Response::Endless });
    for _ in 0..2 {
        assert_failed(&ask(&mut server.model()).reply, "too long");
    }
}

#[test]
fn garbage_is_never_a_reply_and_never_ends_the_run() {
    for body in ["", "<html>", "[]", "null", r#"{"choices":[]}"#, r#"{"choices":[{"message":{"content":7}}]}"#] {
        let server = Server::start(move |_, _| Response::Whole("200 OK".into(), body.into()));
        let reply = ask(&mut server.model()).reply;
        assert!(matches!(reply.as_deref(), Ok("") | Err(NoAnswer::Failed(_))), "{body}: {reply:?}");
    }
}

#[test]
fn a_model_that_spends_its_tokens_on_thinking_gets_more() {
    let thought = json!({ "message": { "content": "", "reasoning_content": "Well" }, "finish_reason": "length" });
    let server = Server::start(move |_, request| match request.body["max_tokens"].as_u64() {
        Some(..1000) => ok(json!({ "choices": [thought] })),
        _ => says(&format!("<think>1, or perhaps 2</think>{REPLY}")),
    });
    assert_eq!(ask(&mut server.model()).reply.as_deref(), Ok(REPLY));
}

#[test]
fn an_unknown_model_ends_the_run_with_the_servers_words() {
    let server = Server::start(|_, _| error("404 Missing", "model 'local'\u{1b}[2J not found"));
    let answer = ask(&mut server.model());
    assert!(matches!(&answer.reply, Err(NoAnswer::Unusable(text)) if text.ends_with("'local' [2J not found")));
    assert_eq!(answer.usage.calls, 1);
}
