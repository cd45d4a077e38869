//! How the screen shows that a task is done. It is data, so a model cannot write a check that passes by itself.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tapsight_agent::behaviour::{Seen, quote};
use tapsight_agent::object_schema;

use crate::detect::is_icon;
use crate::element::{QUOTED, has_dialog};
use crate::failure::{Failure, Outcome};
use crate::keys::ESCAPE;
use crate::pilot::Pilot;

/// The most things that one part of a check lists.
const MAX_PARTS: usize = 8;

/// Every part that is given must hold.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Check {
    /// A key that brings up what is to be looked at, such as an inventory, and puts it away again.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub key: String,
    /// Icons or texts that are in view.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shows: Vec<String>,
    /// Icons or texts that are not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lacks: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    counts: Vec<Count>,
    /// A question to which a model says yes, where code cannot tell.
    #[serde(skip_serializing_if = "String::is_empty")]
    ask: String,
}

/// The least that an icon's count or a counter reads.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Count {
    of: String,
    at_least: i64,
}

impl Check {
    pub const HELP: &str = "In the check, every part that is not empty must hold at the end. shows, lacks: names of \
        icons or texts that are then in view, or not. counts: the least number beside an icon, or of a counter. key: a \
        key that opens what to look at, such as an inventory, and closes it again. ask: a yes-or-no question about the \
        picture, only if the other parts cannot tell.";

    pub fn schema() -> Value {
        let list = |items: Value| json!({"type": "array", "items": items, "maxItems": MAX_PARTS});
        let (text, number) = (json!({"type": "string", "maxLength": QUOTED}), json!({"type": "integer"}));
        let count = object_schema(json!({"of": text, "at_least": number}));
        object_schema(
            json!({"key": text, "shows": list(text.clone()), "lacks": list(text.clone()), "counts": list(count), "ask": text}),
        )
    }

    /// Why it could not tell success from failure.
    pub fn flaw(&self) -> Option<&'static str> {
        let mut names = self.shows.iter().chain(&self.lacks).chain(self.counts.iter().map(|count| &count.of));
        match () {
            _ if names.clone().count() > 3 * MAX_PARTS => Some("the check has too many parts"),
            _ if names.clone().next().is_none() && self.ask.trim().is_empty() => Some("the check is empty"),
            _ if names.any(|name| name.trim().is_empty()) => Some("the check has an empty name"),
            _ if self.counts.iter().any(|count| count.at_least < 1) => Some("a count must be at least 1"),
            _ => None,
        }
    }

    pub fn is_by_code(&self) -> bool {
        self.ask.trim().is_empty()
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let said = |text: &String| quote(text, QUOTED);
        let shows = self.shows.iter().map(|what| format!("{} is in view", said(what)));
        let lacks = self.lacks.iter().map(|what| format!("{} is not in view", said(what)));
        let counts = self.counts.iter().map(|count| format!("{} counts at least {}", said(&count.of), count.at_least));
        let ask = (!self.is_by_code()).then(|| format!("a model says yes to {}", said(&self.ask)));
        if !self.key.is_empty() {
            write!(f, "after the key {}, ", said(&self.key))?;
        }
        f.write_str(&shows.chain(lacks).chain(counts).chain(ask).collect::<Vec<_>>().join(", and "))
    }
}

impl Pilot<'_> {
    /// Judges a check, and names in `frame` what it was judged on. Where it does not hold, the miss says why.
    pub(super) async fn verify(&mut self, check: &Check, frame: &mut String) -> Outcome<()> {
        self.reason = "to check the task".into();
        if !check.key.is_empty() {
            if has_dialog(&*self.look().await?) {
                self.press_key(ESCAPE, Duration::ZERO).await?;
                self.look().await?;
            }
            self.press_key(&check.key, Duration::ZERO).await?;
        }
        let is_text = |what: &String| !is_icon(&self.context.pack, what);
        let reads = check.shows.iter().chain(&check.lacks).any(is_text);
        let seen = if reads { self.look_closely().await? } else { self.look().await? };
        frame.clone_from(&seen.scene.frame);
        let mut verdict = self.judge(check, &seen);
        if verdict.is_ok() && !check.is_by_code() {
            let question = format!("About the picture: {}", quote(&check.ask, 4 * QUOTED));
            let answer = if self.has_model() { self.context.ask_whether(&question).await? } else { None };
            verdict = match answer {
                Some(true) => Ok(()),
                Some(false) => Err(Failure::Missed(format!("the model says no to {}", quote(&check.ask, QUOTED)))),
                None => Err(Failure::Model("no model answered its question".into())),
            };
        }
        if !check.key.is_empty() {
            self.press_key(&check.key, Duration::ZERO).await?;
            self.look().await?;
        }
        verdict
    }

    fn judge(&self, check: &Check, seen: &Seen) -> Outcome<()> {
        let missed = |what: &str, how: &str| Err(Failure::Missed(format!("{} {how}", quote(what, QUOTED))));
        let parts = check.shows.iter().map(|what| (what, true)).chain(check.lacks.iter().map(|what| (what, false)));
        for (what, wanted) in parts {
            if self.recognise(seen, what)?.is_empty() == wanted {
                return missed(what, if wanted { "is not in view" } else { "is still in view" });
            }
        }
        for Count { of, at_least } in &check.counts {
            let count = match seen.scene.sight.counters.get(of) {
                Some(&count) => count,
                None => {
                    let icons: Vec<_> = self.recognise(seen, of)?.into_iter().filter(|it| it.name.is_some()).collect();
                    // Games leave the count off a single thing. Several with none are lying about, and not held.
                    let stacks = icons.iter().filter_map(|icon| icon.count).reduce(i64::saturating_add);
                    stacks.unwrap_or(i64::from(!icons.is_empty()))
                }
            };
            if count < *at_least {
                return missed(of, &format!("counts {count}, and not {at_least}"));
            }
        }
        Ok(())
    }
}
