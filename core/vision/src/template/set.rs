//! Many named templates, looked for together.

use std::collections::BTreeMap;

use super::pass::Pass;
use super::{FindOptions, Hit, Template};
use crate::{Error, Frame, Result};

/// Each template's hits, best first. Every name is there, also one with no hits.
pub type NamedHits = BTreeMap<String, Vec<Hit>>;

/// Templates that share the work on a frame. Where two explain the same place, the better one gets it.
#[derive(Debug, Clone)]
pub struct TemplateSet {
    /// In order, so that a tie goes to the same one however the set was listed.
    names: Vec<String>,
    templates: Vec<Template>,
}

impl TemplateSet {
    /// A set of these templates. A name that comes twice is an error.
    pub fn new(templates: impl IntoIterator<Item = (impl Into<String>, Template)>) -> Result<Self> {
        let mut named: Vec<(String, Template)> =
            templates.into_iter().map(|(name, template)| (name.into(), template)).collect();
        named.sort_by(|a, b| a.0.cmp(&b.0));
        if let Some(pair) = named.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::BadInput(format!("two templates are named {:?}", pair[0].0)));
        }
        let (names, templates) = named.into_iter().unzip();
        Ok(Self { names, templates })
    }

    /// The names, in order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The template called `name`.
    pub fn get(&self, name: &str) -> Option<&Template> {
        self.names.binary_search_by(|other| other.as_str().cmp(name)).ok().map(|index| &self.templates[index])
    }

    /// Every occurrence of every template.
    pub fn find_all(&self, frame: &Frame<'_>, options: &FindOptions) -> Result<NamedHits> {
        Ok(self.named(self.pass(frame, options)?.hits(&mut Vec::new(), None)?))
    }

    pub(super) fn pass<'a>(&'a self, frame: &Frame<'a>, options: &FindOptions) -> Result<Pass<'a>> {
        Pass::new(&self.templates, frame, options)
    }

    pub(super) fn named(&self, hits: Vec<Vec<Hit>>) -> NamedHits {
        self.names.iter().cloned().zip(hits).collect()
    }
}
