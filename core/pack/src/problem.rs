//! What is wrong with a pack, said so that its author can mend it.

use std::fmt;

use serde::Serialize;
use tapsight_vision::text::narrow;

/// One screenful is mended before the next is read, and a file of nonsense must not take long to refuse.
const MAX_LISTED: usize = 100;
/// How alike a mistyped word and the right one are: at most two letters in five differ.
const ALIKE: f64 = 0.6;
/// The most choices that a message lists.
const MAX_CHOICES: usize = 12;
/// The most characters of a file that a message repeats.
const MAX_QUOTED: usize = 60;

/// One thing that is wrong with a pack.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// The file, from the pack's folder. Empty where the whole pack is meant.
    pub file: String,
    /// The line, from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
    /// The key or name that was probably meant.
    pub suggestion: Option<String>,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: ", self.file.escape_debug())?,
            None if self.file.is_empty() => {}
            None => write!(f, "{}: ", self.file.escape_debug())?,
        }
        f.write_str(&self.cause)?;
        self.suggestion.iter().try_for_each(|word| write!(f, ". Did you mean {}?", quote(word)))
    }
}

/// Everything that is wrong with a pack, by file and line.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Problems {
    /// The first hundred.
    pub problems: Vec<Problem>,
    /// How many more there are.
    pub cut: usize,
}

impl Problems {
    pub(crate) fn add(&mut self, file: &str, line: Option<usize>, cause: impl fmt::Display) {
        self.push(file, line, || (cause.to_string(), None));
    }

    /// Adds that `word` is no known `what`, with the nearest of `known`, or else with all of them.
    pub(crate) fn unknown<'a>(
        &mut self,
        file: &str,
        line: Option<usize>,
        what: &str,
        word: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) {
        self.push(file, line, || {
            let (mut cause, suggestion) = (format!("there is no {what} {}", quote(word)), nearest(word, known.clone()));
            let choices: Vec<String> = known.take(MAX_CHOICES + 1).map(quote).collect();
            if suggestion.is_none() && (1..=MAX_CHOICES).contains(&choices.len()) {
                cause += &format!(": the choices are {}", choices.join(", "));
            }
            (cause, suggestion.map(String::from))
        });
    }

    fn push(&mut self, file: &str, line: Option<usize>, describe: impl FnOnce() -> (String, Option<String>)) {
        if self.problems.len() == MAX_LISTED {
            self.cut += 1;
        } else {
            let (cause, suggestion) = describe();
            self.problems.push(Problem { file: file.into(), line, cause, suggestion });
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.problems.len() + self.cut
    }

    pub(crate) fn of_pack(cause: impl fmt::Display) -> Self {
        Self::of_file("", cause)
    }

    /// One problem with a whole file.
    pub fn of_file(file: &str, cause: impl fmt::Display) -> Self {
        let mut this = Self::default();
        this.add(file, None, cause);
        this
    }

    /// Adds `more`, as far as there is room to list them.
    pub fn extend(&mut self, more: Self) {
        self.cut += more.cut;
        for Problem { file, line, cause, suggestion } in more.problems {
            self.push(&file, line, || (cause, suggestion));
        }
    }

    /// `value` where nothing is wrong.
    pub(crate) fn or<T>(mut self, value: T) -> Result<T, Self> {
        self.problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        self.problems.dedup();
        if self.problems.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let more = (self.cut > 0).then(|| format!("and {} more", self.cut));
        f.write_str(&self.problems.iter().map(Problem::to_string).chain(more).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Problems {}

/// The one of `known` that `word` is most likely a slip for.
pub(crate) fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let short = |word: &str| word.chars().map(narrow).take(MAX_QUOTED).flat_map(char::to_lowercase).collect::<String>();
    let word = short(word);
    let likeness = |other: &str| {
        // A skill is often named without its folder.
        let ends = [other, other.rsplit('/').next().unwrap_or(other)];
        ends.map(|end| strsim::normalized_damerau_levenshtein(&word, &short(end))).into_iter().fold(0.0, f64::max)
    };
    let scored = known.map(|other| (likeness(other), other)).filter(|(likeness, _)| *likeness >= ALIKE);
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, other)| other)
}

/// A piece of a file for a message: short, and with what cannot be seen spelt out.
pub(crate) fn quote(text: &str) -> String {
    let shown: String = text.chars().take(MAX_QUOTED).collect();
    format!("`{}{}`", shown.escape_debug(), if shown.len() < text.len() { "..." } else { "" })
}
