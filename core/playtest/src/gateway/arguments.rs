//! The arguments of `action`, as clients and models really spell them.

use serde_json::Value;

use crate::history::Pending;
use crate::log::Request;
use crate::shorten;
use crate::view::{Kind, Move, Refusal};

/// The most characters of a request's id. A UUID has 36.
pub const MAX_ID: usize = 200;
/// The most bytes of a target or a text. Both together fit the shortest line that a terminal takes, of 1,024.
const MAX_TEXT: usize = 480;
/// How much of a reason is kept.
const MAX_REASON: usize = 500;

pub fn action(input: &Value) -> Result<Pending, Refusal> {
    let bad = |message| Refusal::new("bad_arguments", message);
    let word = |key: &str| match &input[key] {
        Value::Null => Ok(String::new()),
        Value::String(text) => Ok(text.trim().to_owned()),
        Value::Number(number) => Ok(number.to_string().trim_end_matches(".0").to_owned()),
        _ => Err(bad("Each argument is a string or a number.")),
    };
    let id = word("requestId")?;
    if id.is_empty() || id.chars().count() > MAX_ID {
        return Err(bad("requestId is needed: a string of up to 200 characters, new for each move."));
    }
    let revision = word("expectedRevision")?.parse();
    let revision = revision.map_err(|_| bad("expectedRevision is needed: the revision of the latest state."))?;
    let kind = Kind::named(&word("kind")?).ok_or_else(|| bad("kind is needed: choose, say, move or talk."))?;
    let (target, text) = match (kind, word("target")?, word("text")?) {
        (Kind::Say, _, text) if text.is_empty() => return Err(bad("say needs a text.")),
        (Kind::Say, _, text) => (String::new(), text),
        // With only one of the two there is no doubt what it means.
        (Kind::Move | Kind::Talk, target, text) if target.is_empty() && !text.is_empty() => (text, target),
        (_, target, _) if target.is_empty() => return Err(bad("choose, move and talk need a target.")),
        (Kind::Talk, target, text) => (target, text),
        (Kind::Choose | Kind::Move, target, _) => (target, String::new()),
    };
    // A line break would be a second move, and a control character a key.
    if [&target, &text].iter().any(|part| part.len() > MAX_TEXT || part.contains(char::is_control)) {
        return Err(bad("A target or a text is one line of up to 480 bytes."));
    }
    let request = Request { revision, made: Move { kind, target, text } };
    Ok(Pending { id, request, reason: shorten(&word("reason")?, MAX_REASON) })
}
