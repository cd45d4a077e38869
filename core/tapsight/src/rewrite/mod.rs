//! Changes one value of a YAML file, and leaves every other character as its author typed it. No comment is ever lost:
//! that of a line which goes gets a line of its own.

pub mod spell;
mod text;
mod tree;

use std::ops::Range;

use serde_json::Value;

pub use self::text::TextFile;
use self::tree::{Node, Shape};

/// `text` with `value` under the keys of `path`, or with no `value` without that key. `before` names the key that it is
/// to stand above. `None` where the file is laid out so unusually that the change cannot be made for certain.
pub fn change(text: &str, eol: &str, path: &[String], value: Option<&Value>, before: Option<&str>) -> Option<String> {
    let mut document = Document::new(text.chars().collect(), eol)?;
    let others = document.root.apart_from(path);
    let found = document.root.follow(path);
    let is_there = found.len() == path.len();
    match value {
        Some(value) if is_there && before.is_none() => document.merge(&found, value)?,
        _ => {
            if is_there {
                document.remove(&found)?;
            }
            value.map_or(Some(()), |value| document.add(path, value, before))?;
        }
    }
    let (root, found) = (&document.root, document.root.follow(path));
    let is_done = match value {
        Some(value) => found.len() == path.len() && root.at(&found).says(value),
        None => found.len() < path.len(),
    };
    (is_done && root.apart_from(path) == others).then(|| document.text.iter().collect())
}

/// `text` with the keys and values of `new`, a document of our own writing, and no others.
pub fn adopt(text: &str, eol: &str, new: &str) -> Option<String> {
    let (old, new) = (Document::new(text.chars().collect(), eol)?, Document::new(new.chars().collect(), eol)?);
    let gone = old.root.children.iter().filter(|child| new.root.find(&child.key).is_none()).map(|it| (&it.key, None));
    let given = new.root.children.iter().map(|child| (&child.key, Some(new.value(child))));
    gone.chain(given).try_fold(text.to_owned(), |text, (key, value)| {
        change(&text, eol, std::slice::from_ref(key), value.as_ref(), None)
    })
}

struct Document<'a> {
    text: Vec<char>,
    eol: &'a str,
    root: Node,
    scalars: Vec<Range<usize>>,
}

impl<'a> Document<'a> {
    fn new(text: Vec<char>, eol: &'a str) -> Option<Self> {
        let (root, scalars) = Node::parse(&text)?;
        Some(Self { text, eol, root, scalars })
    }

    /// What a node says, where each scalar is spelt as in JSON or is a plain word.
    fn value(&self, node: &Node) -> Value {
        let inside = node.children.iter().map(|child| (child.key.clone(), self.value(child)));
        match &node.shape {
            Shape::Map => inside.collect(),
            Shape::List => inside.map(|(_, item)| item).collect(),
            Shape::Text(text) => {
                let spelt: String = self.text[node.span.clone()].iter().collect();
                serde_json::from_str(&spelt).unwrap_or_else(|_| text.as_str().into())
            }
            Shape::Nothing | Shape::Alias => Value::Null,
        }
    }

    /// The node at `at`, unless a change that went wrong has taken it away.
    fn node(&self, at: &[usize]) -> Option<Node> {
        at.iter().try_fold(&self.root, |node, &index| node.children.get(index)).cloned()
    }

    /// Adds the last key of `path`, and any before it that are missing.
    fn add(&mut self, path: &[String], value: &Value, before: Option<&str>) -> Option<()> {
        let at = self.root.follow(path);
        let (key, deeper) = path[at.len()..].split_first()?;
        let nested = deeper.iter().rev().fold(value.clone(), |value, key| Value::from_iter([(key.as_str(), value)]));
        let parent = self.node(&at)?;
        let index = before.and_then(|key| parent.find(key)).unwrap_or(parent.children.len());
        // A section of a file, such as its screens or its steps, has a line for each thing.
        let is_long_list = value.as_array().is_some_and(|items| !items.iter().all(Value::is_number));
        if at.is_empty() && !parent.bracketed && (!deeper.is_empty() || is_long_list) {
            let blank = (!deeper.is_empty() && !parent.children.is_empty()).then(String::new);
            return self.insert_lines(
                &at,
                index,
                &blank.into_iter().chain(spell::section(key, &nested)).collect::<Vec<_>>(),
            );
        }
        self.insert(&at, index, Some(key), &nested)
    }

    /// Makes the node say `value` with the fewest changes, so that what stays keeps its comments and its spelling.
    fn merge(&mut self, at: &[usize], value: &Value) -> Option<()> {
        let (node, inside) = (self.node(at)?, |index: usize| [at, &[index]].concat());
        match (&node.shape, value) {
            _ if node.says(value) => Some(()),
            (Shape::Map, Value::Object(entries))
                if !entries.is_empty() && (node.bracketed || !self.in_brackets(at)) =>
            {
                for (key, value) in entries {
                    match node.find(key) {
                        Some(index) => self.merge(&inside(index), value)?,
                        None => self.insert(at, self.node(at)?.children.len(), Some(key), value)?,
                    }
                }
                let is_gone = |index: &usize| entries.keys().all(|key| node.find(key) != Some(*index));
                (0..node.children.len()).rev().filter(is_gone).try_for_each(|index| self.remove(&inside(index)))
            }
            (Shape::List, Value::Array(items)) if !items.is_empty() => {
                for (index, item) in items.iter().enumerate() {
                    let rest = self.node(at)?.children.into_iter().skip(index).collect::<Vec<_>>();
                    let is_spare = |child: &Node| !items[index..].iter().any(|later| child.says(later));
                    match rest.iter().position(|child| child.says(item)) {
                        Some(skipped) => (0..skipped).try_for_each(|_| self.remove(&inside(index)))?,
                        None if rest.first().is_some_and(is_spare) => self.merge(&inside(index), item)?,
                        None => self.insert(at, index, None, item)?,
                    }
                }
                (items.len()..self.node(at)?.children.len()).rev().try_for_each(|index| self.remove(&inside(index)))
            }
            _ => self.replace(&node, value),
        }
    }

    fn in_brackets(&self, at: &[usize]) -> bool {
        (0..at.len()).any(|depth| self.root.at(&at[..depth]).bracketed)
    }

    fn replace(&mut self, node: &Node, value: &Value) -> Option<()> {
        if node.key.is_empty() && node.gap > node.head {
            return self.splice(node.head..node.span.end, &spell::item(value));
        }
        let space = if node.gap > node.head { " " } else { "" };
        self.splice(node.gap..node.span.end, &format!("{space}{}", spell::inline(value)))
    }

    /// Gives a mapping or a list a new child at `index`.
    fn insert(&mut self, at: &[usize], index: usize, key: Option<&str>, value: &Value) -> Option<()> {
        let node = self.node(at)?;
        match (&node.shape, key) {
            (Shape::Map, Some(_)) | (Shape::List, None) if node.bracketed => {
                let words = key.map_or_else(|| spell::inline(value), |key| spell::entry(key, value));
                let (place, words) = match (node.children.get(index), node.children.last()) {
                    (Some(next), _) => (next.head, format!("{words}, ")),
                    (None, Some(last)) => (last.span.end, format!(", {words}")),
                    (None, None) => (node.span.start + 1, words),
                };
                self.splice(place..place, &words)
            }
            (Shape::Nothing, Some(key)) if self.in_brackets(at) || (!at.is_empty() && !node.span.is_empty()) => {
                self.replace(&node, &Value::from_iter([(key, value.clone())]))
            }
            (Shape::Map | Shape::Nothing, Some(key)) => self.insert_lines(at, index, &[spell::entry(key, value)]),
            (Shape::List, None) => self.insert_lines(at, index, &[spell::item(value)]),
            _ => None,
        }
    }

    fn insert_lines(&mut self, at: &[usize], index: usize, lines: &[String]) -> Option<()> {
        let node = self.node(at)?;
        let column = |place: usize| place - self.line_start(place);
        let indent = match node.children.first() {
            Some(first) => column(first.head),
            None if at.is_empty() => 0,
            None => column(node.head) + 2,
        };
        let mut place;
        if let Some(next) = node.children.get(index) {
            // A comment stays with the line below it.
            place = self.line_start(next.head);
            while place > 0 && self.comment_indent(self.line_start(place - 1)) == Some(indent) {
                place = self.line_start(place - 1);
            }
        } else {
            place = self.next_line(node.span.end);
            while self.comment_indent(place).is_some_and(|own| own >= indent.max(1)) {
                place = self.next_line(place);
            }
        }
        let is_open = place > 0 && !is_break(self.text[place - 1]);
        let mut words = String::from(if is_open { self.eol } else { "" });
        for line in lines {
            words += &format!("{:indent$}{line}{}", "", self.eol);
        }
        self.splice(place..place, &words)
    }

    fn remove(&mut self, at: &[usize]) -> Option<()> {
        let (&index, above) = at.split_last()?;
        let (node, parent) = (self.node(at)?, self.node(above)?);
        let line = self.line_start(node.head);
        let has_own_lines = !parent.bracketed && self.text[line..node.head].iter().all(|c| c.is_whitespace());
        let range = match (index.checked_sub(1), parent.children.get(index + 1)) {
            _ if has_own_lines => line..self.next_line(node.span.end),
            (_, Some(next)) => node.head..next.head,
            (Some(previous), None) => parent.children[previous].span.end..node.span.end,
            (None, None) if parent.bracketed => node.head..parent.span.end - 1,
            (None, None) => node.head..node.span.end,
        };
        self.splice(range, "")
    }

    /// Puts `words` in place of `range`, whose comments move to lines of their own above.
    fn splice(&mut self, range: Range<usize>, words: &str) -> Option<()> {
        let line = self.line_start(range.start);
        let indent = self.text[line..].iter().take_while(|&&c| c == ' ').count();
        let (mut comments, mut at) = (String::new(), range.start);
        while at < range.end {
            if self.text[at] == '#' && !self.scalars.iter().any(|scalar| scalar.contains(&at)) {
                let comment: String = self.text[at..].iter().take_while(|&&c| !is_break(c)).collect();
                at += comment.chars().count();
                comments += &format!("{:indent$}{comment}{}", "", self.eol);
            }
            at += 1;
        }
        let mut text = std::mem::take(&mut self.text);
        text.splice(range, words.chars());
        text.splice(line..line, comments.chars());
        *self = Self::new(text, self.eol)?;
        Some(())
    }

    fn line_start(&self, place: usize) -> usize {
        // Between the two characters of a Windows line end is still that line.
        let end = if self.text.get(place) == Some(&'\n') && self.text[..place].ends_with(&['\r']) {
            place - 1
        } else {
            place
        };
        self.text[..end].iter().rposition(|&c| is_break(c)).map_or(0, |at| at + 1)
    }

    fn next_line(&self, place: usize) -> usize {
        let end = place + self.text[place..].iter().take_while(|&&c| !is_break(c)).count();
        (end + if self.text[end..].starts_with(&['\r', '\n']) { 2 } else { 1 }).min(self.text.len())
    }

    /// How far the line that starts here is indented, if it is only a comment.
    fn comment_indent(&self, line: usize) -> Option<usize> {
        let indent = self.text[line..].iter().take_while(|&&c| c == ' ').count();
        (self.text.get(line + indent) == Some(&'#')).then_some(indent)
    }
}

fn is_break(c: char) -> bool {
    matches!(c, '\n' | '\r')
}
