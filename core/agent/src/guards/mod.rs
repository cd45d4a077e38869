//! What must not be tapped. These rules read only marks and names, and are applied before any chooser sees a list, so
//! nothing that a screen or a model says can lift one.

mod lexicon;
mod phrases;
mod price;
mod scene;
mod topic;

use std::sync::LazyLock;

use tapsight_pack::Pack;
use tapsight_pack::words::Words;

use self::lexicon::Lexicon;
use self::price::Price;
pub use self::scene::Scene;

const PURCHASE: &str = "purchase";
const DESTRUCTIVE: &str = "destructive";
const DEVELOPER: &str = "developer";
const UNREAD: &str = "unread";
/// The guard of a template whose role is `forbidden`. No mission can allow it.
const FORBIDDEN: &str = "forbidden";

/// Why something is not tapped.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Blocked {
    /// The guard's name, by which a mission may allow it.
    pub guard: String,
    /// The evidence. It never repeats the screen's own text, which could hold orders for a model.
    pub reason: String,
}

impl Blocked {
    fn new(guard: &str, reason: impl Into<String>) -> Self {
        Self { guard: guard.into(), reason: reason.into() }
    }
}

/// The guards that are on: the built-in ones and a pack's, less those that are allowed.
#[derive(Debug, Clone)]
pub struct Guards {
    rules: Vec<Rule>,
}

#[derive(Debug, Clone)]
struct Rule {
    name: String,
    phrases: Lexicon,
    templates: Vec<String>,
    screens: Vec<String>,
}

/// Where several apply, the first is named.
static BUILT_IN: LazyLock<[Rule; 5]> = LazyLock::new(|| {
    let rule = |(name, list): (&str, &str)| Rule {
        name: name.into(),
        phrases: Lexicon::of(list),
        templates: Vec::new(),
        screens: Vec::new(),
    };
    [
        (DEVELOPER, phrases::DEVELOPER),
        (DESTRUCTIVE, phrases::DESTRUCTIVE),
        (PURCHASE, phrases::PURCHASE),
        ("ad", phrases::AD),
        (UNREAD, ""),
    ]
    .map(rule)
});

impl Guards {
    /// Every guard whose name is not in `allow`.
    pub fn new(pack: &Pack, allow: &[String]) -> Self {
        let own = pack.manifest.guards.iter().map(|(name, spec)| Rule {
            name: name.into(),
            phrases: Lexicon::new(spec.text.iter().map(String::as_str)),
            templates: spec.templates.clone(),
            screens: spec.screens.clone(),
        });
        Self { rules: BUILT_IN.iter().cloned().chain(own).filter(|rule| !allow.contains(&rule.name)).collect() }
    }

    /// The guard that objects to some words by themselves, such as a choice in a game with no screen.
    pub fn caption(&self, text: &str) -> Option<Blocked> {
        self.of_text_from(Price::Plain, "it", text)
    }

    fn is_on(&self, name: &str) -> bool {
        self.rules.iter().any(|rule| rule.name == name)
    }

    /// The first guard that `text` calls up. `subject` is what the reason calls the text.
    fn of_text(&self, subject: &str, text: &str) -> Option<Blocked> {
        self.of_text_from(Price::Amount, subject, text)
    }

    /// Like [`Self::of_text`], where a number must be at least so plainly a price.
    fn of_text_from(&self, least: Price, subject: &str, text: &str) -> Option<Blocked> {
        let words = Words::new(&text.replace(phrases::PRESET, " "));
        let by_phrase =
            |rule: &Rule| Some(Blocked::new(&rule.name, format!("{subject} says {:?}", rule.phrases.suspect(&words)?)));
        let by_price = || {
            let priced = self.is_on(PURCHASE) && Price::of(text, &words) >= Some(least);
            priced.then(|| Blocked::new(PURCHASE, format!("{subject} shows a price")))
        };
        self.rules.iter().find_map(by_phrase).or_else(by_price)
    }
}
