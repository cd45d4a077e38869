//! Scripts that have worked, and which of them a task calls for.
//!
//! A skill is a script whose first lines say `-- task: ...` and `-- check: {...}`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tapsight_pack::Pack;

use super::check::Check;
use super::curriculum::Task;
use crate::sandbox::Library;

const TASK: &str = "-- task:";
const CHECK: &str = "-- check:";
/// The most characters of a name that is made from a task.
const NAME_LENGTH: usize = 40;
/// The share of their words that two wordings of one task have in common.
const SAME_TASK: f32 = 0.6;
const FILLERS: &str = "a an the some of to from in into on at for with and up all it its your my piece please";

pub struct Skill {
    pub name: String,
    pub task: String,
    pub source: String,
    check: Option<Check>,
    words: BTreeSet<String>,
}

pub struct Skills {
    /// Every script, with those that are no skill.
    library: Library,
    skills: Vec<Skill>,
    /// The words in the names of the pack's pictures.
    things: BTreeSet<String>,
}

impl Skills {
    /// The pack's scripts, and those that are `remembered` under other names.
    pub fn new(pack: &Pack, remembered: &BTreeMap<String, String>) -> Self {
        let library: BTreeMap<_, _> = remembered.clone().into_iter().chain(pack.scripts.clone()).collect();
        let things = pack.icon_names().flat_map(words).collect();
        let skills = library.iter().filter_map(|(name, source)| Skill::read(name, source)).collect();
        Self { library: Arc::new(library), skills, things }
    }

    pub fn library(&self) -> Library {
        Arc::clone(&self.library)
    }

    /// The most relevant first. Among equals the later name comes first, which is that of the repair.
    pub fn by_relevance(&self, task: &str) -> Vec<&Skill> {
        let (wanted, mut skills) = (words(task), self.skills.iter().rev().collect::<Vec<_>>());
        skills.sort_by(|a, b| likeness(&b.words, &wanted).total_cmp(&likeness(&a.words, &wanted)));
        skills
    }

    /// The skill for the same task in other words. It differs in no number and in no thing that the pack knows.
    fn worded_like(&self, task: &str) -> Option<&Skill> {
        let wanted = words(task);
        let matters = |word: &String| self.things.contains(word) || word.chars().all(char::is_numeric);
        self.by_relevance(task).into_iter().find(|skill| {
            likeness(&skill.words, &wanted) >= SAME_TASK && !skill.words.symmetric_difference(&wanted).any(matters)
        })
    }

    /// The skill that is worth running for a task: one that passed the same check, or is worded like it.
    pub fn fitting(&self, task: &Task) -> Option<&Skill> {
        let checked_alike =
            self.by_relevance(&task.task).into_iter().find(|skill| skill.check.as_ref() == Some(&task.check));
        checked_alike.or_else(|| self.worded_like(&task.task))
    }

    /// A person's task with the check of a skill that does it. No one else judges that check, so all words must agree.
    pub fn checked_for(&self, task: &str) -> Option<Task> {
        let skill = self.worded_like(task).filter(|skill| skill.words == words(task))?;
        Some(Task { task: task.into(), check: skill.check.clone()? })
    }

    /// A name for a task's script that is safe as a file's, and that no script has.
    pub fn free_name(&self, task: &str) -> String {
        let parts: Vec<String> =
            task.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).map(str::to_lowercase).collect();
        let stem: String = parts.join("-").chars().take(NAME_LENGTH).collect();
        // Windows keeps some short names, such as `con` and `com1`, for devices.
        let stem = if stem.len() > 4 { stem } else { format!("skill-{stem}") };
        let stem = stem.trim_end_matches('-');
        let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}-{number}")));
        names.find(|name| !self.library.contains_key(name)).expect("there is no end of numbers")
    }

    /// Keeps a script that did `task`, and gives the text of its file.
    pub fn learn(&mut self, name: &str, task: &Task, source: &str) -> String {
        let code: Vec<&str> =
            source.lines().filter(|line| !line.starts_with(TASK) && !line.starts_with(CHECK)).collect();
        let check = serde_json::to_string(&task.check).expect("a check is plain data");
        let text = format!("{TASK} {}\n{CHECK} {check}\n{}\n", task.task, code.join("\n"));
        Arc::make_mut(&mut self.library).insert(name.into(), text.clone());
        self.skills.extend(Skill::read(name, &text));
        text
    }
}

impl Skill {
    fn read(name: &str, source: &str) -> Option<Self> {
        let heading =
            |key| source.lines().take_while(|line| line.starts_with("--")).find_map(|line| line.strip_prefix(key));
        let task = heading(TASK)?.trim();
        let check =
            heading(CHECK).and_then(|json| serde_json::from_str::<Check>(json).ok()).filter(|it| it.flaw().is_none());
        Some(Self { name: name.into(), task: task.into(), source: source.into(), check, words: words(task) })
    }
}

/// The words that carry meaning, without their endings. In a script with no spaces, each character is one.
fn words(text: &str) -> BTreeSet<String> {
    let spaced: String = text
        .chars()
        .flat_map(|c| {
            if c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase() { [' ', c, ' '].to_vec() } else { vec![c] }
        })
        .collect();
    let stem = |word: &str| {
        let endings = [("ies", "y"), ("ing", ""), ("ed", ""), ("s", "")];
        let cut = endings
            .iter()
            .find_map(|(end, rest)| Some(format!("{}{rest}", word.strip_suffix(end).filter(|stem| stem.len() > 2)?)));
        cut.unwrap_or_else(|| word.into())
    };
    let stems = spaced.to_lowercase().split(|c: char| !c.is_alphanumeric()).map(stem).collect::<Vec<_>>();
    stems.into_iter().filter(|word| !word.is_empty() && !FILLERS.split(' ').any(|filler| filler == word)).collect()
}

/// The cosine of two sets of words.
fn likeness(a: &BTreeSet<String>, b: &BTreeSet<String>) -> f32 {
    a.intersection(b).count() as f32 / ((a.len() * b.len()).max(1) as f32).sqrt()
}
