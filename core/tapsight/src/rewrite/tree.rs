//! YAML as a tree that knows where each of its parts stands in the text. Places count characters.

use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle, Span, StrInput};
use serde_json::Value;
use tapsight_pack::plain_key;

/// The mappings whose keys are names, which are exact. Any other key may be typed as `Tap text` or `tap-text`.
const OF_NAMES: [&str; 8] =
    ["screens", "templates", "counters", "counter", "gestures", "guards", "stages", "capabilities"];
/// Past what the pack's reader takes. It protects the stack from a file that no reader has seen.
const MAX_DEPTH: usize = 64;

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    Nothing,
    Text(String),
    Alias,
    Map,
    List,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub shape: Shape,
    /// Empty in a list.
    pub key: String,
    /// Where its key or its dash starts.
    pub head: usize,
    /// Just after that dash, or the key's colon.
    pub gap: usize,
    /// The value itself.
    pub span: Range<usize>,
    /// Whether it is in brackets of its own.
    pub bracketed: bool,
    pub children: Vec<Node>,
}

impl Node {
    /// The document in `text`, and the places of all its scalars, in which a `#` starts no comment.
    pub fn parse(text: &[char]) -> Option<(Self, Vec<Range<usize>>)> {
        // The pack's reader takes these for spaces too.
        let plain: String = text.iter().map(|&c| if matches!(c, '\u{a0}' | '\u{1a}') { ' ' } else { c }).collect();
        let mut builder = Builder { text, parser: Parser::new_from_str(&plain), scalars: Vec::new(), depth: 0 };
        let mut root = Self::new(Shape::Nothing, text.len()..text.len());
        loop {
            match builder.next()?.0 {
                Event::StreamEnd => return Some((root, builder.scalars)),
                Event::DocumentStart(_) => root = builder.node()?.filter(|it| it.shape == Shape::Map).unwrap_or(root),
                _ => {}
            }
        }
    }

    fn new(shape: Shape, span: Range<usize>) -> Self {
        let (head, gap) = (span.start, span.start);
        Self { shape, key: String::new(), head, gap, span, bracketed: false, children: Vec::new() }
    }

    /// The node that these indices lead to.
    pub fn at(&self, indices: &[usize]) -> &Self {
        indices.iter().fold(self, |node, &index| &node.children[index])
    }

    /// The index of the child with this key. In a list, a key is an index.
    pub fn find(&self, key: &str) -> Option<usize> {
        if self.shape == Shape::List {
            return key.parse().ok().filter(|&index| index < self.children.len());
        }

        let loosely = !OF_NAMES.contains(&plain_key(&self.key).as_str());
        self.children.iter().position(|child| child.key == key || (loosely && plain_key(&child.key) == key))
    }

    /// The indices of as much of `path` as there is.
    pub fn follow(&self, path: &[String]) -> Vec<usize> {
        let mut indices = Vec::new();
        while let Some(index) = path.get(indices.len()).and_then(|key| self.at(&indices).find(key)) {
            indices.push(index);
        }
        indices
    }

    /// Whether a pack would read it as `value`. One item may stand for a list.
    pub fn says(&self, value: &Value) -> bool {
        let count = self.children.len();
        match (&self.shape, value) {
            (Shape::List, Value::Array(items)) => {
                count == items.len() && self.children.iter().zip(items).all(|(child, item)| child.says(item))
            }
            (Shape::List, _) => count == 1 && self.children[0].says(value),
            (_, Value::Array(items)) => items.len() == 1 && self.says(&items[0]),
            (Shape::Map, Value::Object(entries)) => {
                let has =
                    |(key, value): (&String, &Value)| self.find(key).is_some_and(|at| self.children[at].says(value));
                count == entries.len() && entries.iter().all(has)
            }
            (Shape::Text(text), Value::String(wanted)) => text == wanted,
            (Shape::Text(text), Value::Number(wanted)) => text.parse().ok() == wanted.as_f64(),
            (Shape::Text(text), Value::Bool(wanted)) => text.parse() == Ok(*wanted),
            (shape, value) => *shape == Shape::Nothing && value.is_null(),
        }
    }

    /// Every key and scalar in order, but for those on the way to `path` and under it.
    pub fn apart_from(&self, path: &[String]) -> Vec<String> {
        let on_the_way = path.first().and_then(|key| self.find(key));
        let mut words = Vec::new();
        for (index, child) in self.children.iter().enumerate() {
            if on_the_way != Some(index) {
                words.push(format!("{} {:?} {}", child.key, child.shape, child.children.len()));
                words.extend(child.apart_from(&[]));
            } else if path.len() > 1 {
                words.extend(child.apart_from(&path[1..]));
            }
        }
        words
    }
}

struct Builder<'a> {
    text: &'a [char],
    parser: Parser<'a, StrInput<'a>>,
    scalars: Vec<Range<usize>>,
    depth: usize,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Option<(Event<'a>, Span)> {
        self.parser.next()?.ok()
    }

    /// The next node. The inner `None` is the end of its parent.
    fn node(&mut self) -> Option<Option<Node>> {
        let (event, span) = self.next()?;
        let [start, end] = [span.start, span.end].map(|mark| mark.index().min(self.text.len()));
        Some(match event {
            Event::Scalar(text, style, ..) => Some(self.scalar(&text, style, start..end)?),
            Event::Alias(_) => Some(Node::new(Shape::Alias, start..end)),
            Event::SequenceStart(..) => Some(self.collection(Shape::List, start)?),
            Event::MappingStart(..) => Some(self.collection(Shape::Map, start)?),
            _ => None,
        })
    }

    /// The parser's spans run on over spaces and comments, so each is cut back to the scalar itself.
    fn scalar(&mut self, text: &str, style: ScalarStyle, Range { start, end }: Range<usize>) -> Option<Node> {
        let written = self.text.get(start..end)?;
        let (start, end) = match style {
            ScalarStyle::Plain if matches!(text, "" | "~" | "null") => {
                let is_written = written.iter().copied().eq(text.chars());
                return Some(Node::new(Shape::Nothing, start..if is_written { end } else { start }));
            }
            ScalarStyle::SingleQuoted => self.quoted(start, '\'')?,
            ScalarStyle::DoubleQuoted => self.quoted(start, '"')?,
            _ => (start, end - written.iter().rev().take_while(|c| c.is_whitespace()).count()),
        };
        self.scalars.push(start..end);
        Some(Node::new(Shape::Text(text.into()), start..end))
    }

    fn quoted(&self, from: usize, quote: char) -> Option<(usize, usize)> {
        let start = from + self.text[from..].iter().position(|&c| c == quote)?;
        let mut at = start + 1;
        loop {
            at += match (quote, &self.text.get(at..)?) {
                ('"', ['\\', ..]) | ('\'', ['\'', '\'', ..]) => 2,
                (_, [c, ..]) if *c == quote => return Some((start, at + 1)),
                _ => 1,
            };
        }
    }

    fn collection(&mut self, shape: Shape, from: usize) -> Option<Node> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= MAX_DEPTH)?;
        let start = self.significant(from);
        let bracket = if shape == Shape::Map { '{' } else { '[' };
        let bracketed = self.text.get(start) == Some(&bracket);
        let (mut children, mut end) = (Vec::new(), start + usize::from(bracketed));
        while let Some(mut child) = self.node()? {
            if shape == Shape::Map {
                let Shape::Text(key) = child.shape else { return None };
                let colon = self.significant(child.span.end);
                let gap = if self.text.get(colon) == Some(&':') { colon + 1 } else { child.span.end };
                child = Node { key, head: child.span.start, gap, ..self.node()?? };
            } else if !bracketed {
                let dash = self.text[..child.span.start].iter().rposition(|&c| c == '-')?;
                (child.head, child.gap) = (dash, dash + 1);
            }
            if child.span.is_empty() {
                child.span = child.gap..child.gap;
            }
            end = child.span.end;
            children.push(child);
        }
        self.depth -= 1;
        let span = match children.first() {
            Some(first) if !bracketed => first.head..end,
            _ => start..self.text.len().min(self.significant(end) + 1),
        };
        Some(Node { bracketed, children, ..Node::new(shape, span) })
    }

    /// The next place that is no space, comma, comment, anchor or tag.
    fn significant(&self, mut at: usize) -> usize {
        loop {
            let rest = self.text.get(at..).unwrap_or_default();
            at += match rest.first() {
                Some('#') => rest.iter().take_while(|c| !matches!(c, '\n' | '\r')).count(),
                Some('&' | '!') => rest.iter().take_while(|c| !c.is_whitespace()).count(),
                Some(&c) if c.is_whitespace() || c == ',' => 1,
                _ => return at,
            };
        }
    }
}
