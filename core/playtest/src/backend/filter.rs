//! What may pass between a player and a game of words, each way.

use tapsight::Rect;
use tapsight::agent::guards::Guards;
use tapsight::pack::words::narrow;
use tapsight::pack::{Condition, Facts, Sight};
use tapsight::text::TextLine;

use crate::Game;
use crate::game::META;
use crate::view::Refusal;

/// Commands that reach past the story: to files, the interpreter, the score or another timeline.
const META_COMMANDS: &str = "save suspend pause restore resume load restart undo quit q script noscript unscript \
    transcript record replay log import export seed random score fullscore debug trace shell sh system exec eval source";
/// Some parsers take a verb after its noun. These are never a noun themselves.
const ANYWHERE: [&str; 6] = ["save", "suspend", "restore", "resume", "score", "seed"];
/// Old parsers read only so many letters of a word, and the oldest read one fewer.
const SIGNIFICANT: usize = 6;
/// Without these no file outside the game's folder can be named, and no shell driven, whatever the command is called.
const UNSAFE: [char; 18] = ['/', '\\', '~', '$', '|', '<', '>', '`', '&', '%', '#', '@', '*', '(', ')', '{', '}', '='];
/// How a game tells its score.
const SCORES: [&str; 4] = ["you scored", "your score", "you would score", "score:"];
/// How a stack trace begins, in Python, Lua, Java, C#, Rust and Go.
const TRACES: [&str; 7] = [
    "Traceback (most recent call",
    "stack traceback:",
    "Exception in thread",
    "Unhandled exception",
    "panicked at",
    "stack backtrace:",
    "[running]:",
];
const HIDDEN: &str = "[hidden]";

pub struct Filter {
    /// For what a game offers, and for what is typed: a story may hold a watch, but no ad.
    offered: Guards,
    typed: Guards,
    /// The commands that are refused. `None` where the operator has lifted that guard.
    meta: Option<Vec<String>>,
    allowed: Vec<String>,
    hide: Vec<String>,
    finish: Option<Condition>,
}

impl Filter {
    pub fn new(game: &Game) -> tapsight::Result<Self> {
        let (pack, allowed) = (game.load_pack()?, game.allow.iter().map(|word| lower(word)).collect::<Vec<_>>());
        let commands = META_COMMANDS.split_whitespace().chain(game.forbid.iter().map(String::as_str)).map(lower);
        let is_lifted = |name: &str| game.allow.iter().any(|allowed| allowed == name);
        let scores = SCORES.into_iter().filter(|_| !is_lifted("score"));
        Ok(Self {
            offered: Guards::new(&pack, &game.allow),
            typed: Guards::new(&pack, &[&game.allow[..], &["ad".into()]].concat()),
            meta: (!is_lifted(META)).then(|| commands.filter(|command| !allowed.contains(command)).collect()),
            allowed,
            hide: scores.chain(game.hide.iter().map(String::as_str)).map(str::to_lowercase).collect(),
            finish: game.finish.clone(),
        })
    }

    /// The guard that objects to a choice, with its evidence.
    pub fn objection(&self, label: &str) -> Option<String> {
        self.offered.caption(label).map(|blocked| format!("{}: {}", blocked.guard, blocked.reason))
    }

    /// The usual guards, on a player's own words.
    pub fn check_words(&self, words: &str) -> Result<(), Refusal> {
        self.typed.caption(words).map_or(Ok(()), |it| Err(Refusal::guarded(format!("{}: {}", it.guard, it.reason))))
    }

    /// Refuses a line that is meant for the program, and not for its story.
    pub fn check_command(&self, line: &str) -> Result<(), Refusal> {
        let Some(commands) = &self.meta else { return Ok(()) };
        let refuse = |why: &str| Err(Refusal::guarded(format!("{META}: {why}")));
        let line: String = line.chars().map(narrow).collect::<String>().to_lowercase();
        if line.contains(UNSAFE) || line.contains("..") || has_drive(&line) {
            return refuse("it could name a file or drive a shell");
        }
        for clause in line.split(['.', ';', ',']).flat_map(|part| part.split(" then ")).flat_map(|it| it.split(" and "))
        {
            let words: Vec<&str> = clause.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
            let is_command = |(at, &word): (usize, &&str)| {
                let is_verb = |command: &&String| at == 0 || words.len() == 2 && ANYWHERE.contains(&command.as_str());
                self.allowed.iter().all(|allowed| allowed != word)
                    && commands.iter().filter(is_verb).any(|command| may_be_read_as(word, command))
            };
            if clause.trim_start().starts_with(['!', ':', '-', '+', '^']) {
                return refuse("it starts as an interpreter's command does");
            } else if words.iter().enumerate().any(is_command) {
                return refuse("it is a command to the program");
            }
        }
        Ok(())
    }

    /// A game's words as a player may have them.
    pub fn public(&self, text: &str) -> String {
        let is_private = |line: &&str| {
            let line = line.to_lowercase();
            self.hide.iter().any(|phrase| line.contains(phrase))
        };
        let scrubbed = scrub(&plain(text));
        scrubbed.lines().filter(|line| !is_private(line)).collect::<Vec<_>>().join("\n").trim().into()
    }

    /// Whether `answer` finishes the game. Games repeat what they do not understand, so a player who types the winning
    /// words has not won.
    pub fn is_finish(&self, answer: &str, typed: &str) -> bool {
        let holds = |finish: &Condition, text: &str| {
            let lines = [TextLine { rect: Rect::new(0, 0, 0, 0), text: text.into(), confidence: 1.0 }];
            let facts =
                Facts { sight: &Sight::default(), lines: Some(&lines), visited: &[], answers: &[], verdicts: &[] };
            finish.holds(&facts) == Some(true)
        };
        self.finish.as_ref().is_some_and(|finish| holds(finish, answer) && (!holds(finish, typed) || holds(finish, "")))
    }
}

fn lower(word: &str) -> String {
    word.trim().to_lowercase()
}

/// The shorter reach of the oldest parsers counts for the commands that save or tell the score, and where it takes in
/// all of either word. So `suspect` is `suspend`, but `restaurant` is not `restart`.
fn may_be_read_as(word: &str, command: &str) -> bool {
    let is_short = ANYWHERE.contains(&command) || [word, command].iter().any(|it| it.chars().count() < SIGNIFICANT);
    let letters = SIGNIFICANT - usize::from(is_short);
    word.chars().take(letters).eq(command.chars().take(letters))
}

/// As in `c:save`.
fn has_drive(line: &str) -> bool {
    line.split_whitespace().any(|word| matches!(word.as_bytes(), [b'a'..=b'z', b':', _, ..]))
}

/// Text without a terminal's colours and controls.
pub fn plain(text: &str) -> String {
    let (mut letters, mut plain) = (text.chars(), String::new());
    while let Some(letter) = letters.next() {
        match letter {
            '\x1b' => match letters.next() {
                Some('[') => _ = letters.find(|letter| ('@'..='~').contains(letter)),
                Some(']') => _ = letters.find(|letter| matches!(letter, '\x07' | '\\')),
                Some('(' | ')') => _ = letters.next(),
                _ => {}
            },
            '\x08' => _ = plain.pop(),
            '\n' | '\t' => plain.push(letter),
            _ => plain.extend((!letter.is_control()).then_some(letter)),
        }
    }
    plain
}

/// Text without paths, and cut where a stack trace begins.
pub fn scrub(text: &str) -> String {
    let lines: Vec<&str> = text.lines().collect();
    // JavaScript's has no heading: the line before its first frame is the message.
    let is_frame = |line: &str| {
        line.starts_with(char::is_whitespace) && line.trim_start().starts_with("at ") && line.contains([':', '('])
    };
    let starts = |at: &usize| {
        TRACES.iter().any(|start| lines[*at].contains(start)) || lines.get(at + 1).is_some_and(|next| is_frame(next))
    };
    let end = (0..lines.len()).find(starts);
    let hide =
        |word: &'_ str| if is_path(word) { format!("{HIDDEN}{}", &word[word.trim_end().len()..]) } else { word.into() };
    let kept = lines[..end.unwrap_or(lines.len())]
        .iter()
        .map(|line| line.split_inclusive(char::is_whitespace).map(hide).collect());
    kept.chain(end.map(|_| HIDDEN.to_owned())).collect::<Vec<String>>().join("\n")
}

fn is_path(word: &str) -> bool {
    word.contains("file://")
        || word.split(['"', '\'', '`', '(', '[', '<', '=', ',']).any(|part| {
            let rest = ["~/", "./", "../"].iter().find_map(|start| part.strip_prefix(start));
            let rooted = part.split_once(":/").map_or(part.strip_prefix('/'), |(_, rest)| Some(rest));
            let is_name = |rest: &str| rest.starts_with(|c: char| c.is_alphanumeric() || c == '.');
            rest.is_some_and(is_name)
                || rooted
                    .is_some_and(|rest| is_name(rest) && rest.trim_end().trim_end_matches('.').contains(['/', '.']))
                || part.split_once(":\\").is_some_and(|(_, rest)| is_name(rest))
        })
}
