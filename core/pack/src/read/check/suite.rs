//! What a suite says of its pack, and its values that cannot work.

use super::super::names::{Known, Names};
use super::super::node::Node;
use super::super::{Entry, VERSION, text};
use super::Checker;
use crate::problem::quote;
use crate::{Pack, Problems, SuiteCase, SuiteFile};

impl SuiteFile {
    /// A case that passes once in more tries than this has not passed.
    pub const MAX_RETRIES: u32 = 10;

    /// Lists what is wrong with it beside `pack`. It was read from `bytes`, which give each problem its line.
    pub fn check(&self, file: &str, bytes: &[u8], pack: &Pack) -> Result<(), Problems> {
        let root = text::decode(bytes).and_then(|text| Node::parse(&text)).unwrap_or(Node::NOTHING);
        let files = pack.templates.iter().map(|it| &it.file).chain(pack.pictures.iter().map(|it| &it.file));
        let entries: Vec<Entry<'_>> = files.map(|file| Entry::new(file, &[])).collect();
        let missions = Names::new("mission", pack.missions.keys());
        let known = Known { missions, ..Known::new(pack, entries.iter(), true) };
        let mut problems = Problems::default();
        Checker { file, pack, known: &known, misread: Vec::new(), problems: &mut problems }.suite(self, &root);
        problems.or(())
    }
}

impl Checker<'_> {
    fn suite(&mut self, suite: &SuiteFile, at: &Node) {
        let cause = format_args!("it needs `version: {VERSION}`, which is the one that this release reads");
        self.require(suite.version == VERSION, at.key("version"), cause);
        self.require(!suite.cases.is_empty(), at.key("cases"), "a suite needs `cases`");
        // Erasing could lose a person's save, and not erasing lets a case pass thanks to the one before.
        let is_said = suite.reset.is_some() || suite.cases.iter().all(|(_, case)| case.reset.is_some());
        let cause = "say how each case starts: `reset: erase` (the game's save is lost), `restart` or `none`";
        self.require(is_said, at, cause);
        self.names(&self.known.missions, &suite.setup, at.key("setup"));
        self.retries(suite.retries, at);
        let texts = [("name", &suite.name), ("pack", &suite.pack), ("device", &suite.device), ("app", &suite.app)];
        self.filled(&texts, at);
        self.filled(&[("install", &suite.install), ("before", &suite.before)], at);
        for (name, case) in suite.cases.iter() {
            self.case(name, case, at.key("cases").key(name));
        }
    }

    fn case(&mut self, name: &str, case: &SuiteCase, at: &Node) {
        let (known, pack) = (self.known, self.pack);
        let cause = "a case takes one of `mission`, `workflow`, `goal`, `replay`, `audit` and `script`";
        self.require(case.named_tasks() <= 1, at, cause);
        if case.named_tasks() == 0 && case.moves.is_none() {
            let both = pack.workflows.contains_key(name) && pack.missions.contains_key(name);
            self.require(!both, at, format_args!("{} is a mission and a workflow: say which", quote(name)));
            self.name(&Names::new("workflow or mission", pack.workflows.keys().chain(pack.missions.keys())), name, at);
        }
        self.names(&known.missions, &case.mission, at.key("mission"));
        self.names(&Names::new("workflow", pack.workflows.keys()), &case.workflow, at.key("workflow"));
        self.names(&known.missions, case.setup.iter().flatten(), at.key("setup"));
        self.names(&known.guards, &case.allow, at.key("allow"));
        case.requires.iter().for_each(|condition| self.condition(condition, at.key("requires"), false));
        self.retries(case.retries, at);
        self.filled(&[("goal", &case.goal), ("launch", &case.launch), ("skip", &case.skip)], at);
        let is_switch = case.skip.as_ref().is_some_and(|why| ["false", "no", "off"].contains(&&*why.to_lowercase()));
        self.require(!is_switch, at.key("skip"), "`skip` takes a reason: to run the case, remove this line");
        for (key, limit) in [("moves", case.moves), ("seconds", case.seconds)] {
            self.require(limit != Some(0), at.key(key), format_args!("`{key}` must be 1 or more"));
        }
    }

    fn retries(&mut self, retries: Option<u32>, at: &Node) {
        let cause = format_args!("`retries` is at most {}", SuiteFile::MAX_RETRIES);
        self.require(retries.unwrap_or(0) <= SuiteFile::MAX_RETRIES, at.key("retries"), cause);
    }

    fn filled(&mut self, texts: &[(&str, &Option<String>)], at: &Node) {
        for (key, text) in texts {
            let is_blank = text.as_ref().is_some_and(|text| text.trim().is_empty());
            self.require(!is_blank, at.key(key), format_args!("`{key}` is empty"));
        }
    }
}
