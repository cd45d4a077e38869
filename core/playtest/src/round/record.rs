//! Making a round a record of its build, and checking one later.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tapsight::Result;

use super::{PLAN, RECORD, Round, Summary, store};
use crate::fingerprint::Build;
use crate::gateway::replay;
use crate::history::History;
use crate::log::{Chain, HEAD, LOG, Start, lock};
use crate::{Game, Program, bad, origin, refused, unreadable};

/// How far a play can be checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// Its moves give the same public replies again.
    Replayable,
    /// Its log holds, and the game does not repeat itself or cannot be started afresh.
    Recorded,
    /// It was cut short.
    Incomplete,
}

impl Grade {
    pub(crate) fn name(self) -> &'static str {
        ["replayable", "recorded", "incomplete"][self as usize]
    }

    fn of(history: &History, was_replayed: bool) -> Self {
        match (history.cut_short(), was_replayed) {
            (Some(_), _) => Self::Incomplete,
            (None, true) => Self::Replayable,
            (None, false) => Self::Recorded,
        }
    }
}

/// What [`verify`] found of one play.
#[derive(Debug, Clone, Serialize)]
pub struct Checked {
    /// Its persona, or its folder.
    pub play: String,
    /// `None` where its log is damaged.
    pub grade: Option<Grade>,
    /// How many lines its chain has.
    pub lines: usize,
    /// How many moves were replayed, if that was done and all matched.
    pub replayed: Option<usize>,
    /// Why it does not hold.
    pub problem: Option<String>,
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grade = self.grade.map_or("", Grade::name);
        write!(f, "{}: ", self.play)?;
        match (&self.problem, self.replayed) {
            (Some(problem), _) => write!(f, "FAILED: {problem}"),
            (None, Some(moves)) => write!(f, "{grade}; {} lines hold, and {moves} moves replay alike", self.lines),
            (None, None) => write!(f, "{grade}; {} lines hold, and it was not replayed", self.lines),
        }
    }
}

impl Checked {
    fn failed(play: &str, problem: String) -> Self {
        Self { play: play.into(), grade: None, lines: 0, replayed: None, problem: Some(problem) }
    }

    /// `today` is the game to replay on, with its build.
    fn of(play: &str, (history, chain): &(History, Chain), today: Option<(&Game, &Build)>) -> Result<Self> {
        let (mut problem, mut replayed) = (None, None);
        if chain.torn > 0 {
            problem = Some(format!("line {} is cut off, as by a kill", chain.head.lines + 1));
        } else if let Some(((game, build), start)) =
            today.filter(|(game, _)| game.can_replay()).zip(history.start.as_ref())
        {
            problem = match changed(start, build, &Build::GAME) {
                Some(changed) => Some(format!("it cannot be replayed on today's build. Changed: {changed}")),
                None => replay(game, history, None)?.err(),
            };
            replayed = problem.is_none().then_some(history.moves.len());
        }
        let grade = Some(Grade::of(history, replayed.is_some()));
        Ok(Self { play: play.into(), grade, lines: chain.head.lines, replayed, problem })
    }
}

/// Those of the fingerprints in `names` that differ from today's.
fn changed(start: &Start, today: &Build, names: &[&str]) -> Option<String> {
    let changed: Vec<&str> = start.build.differences(today).into_iter().filter(|name| names.contains(name)).collect();
    (!changed.is_empty()).then(|| changed.join(", "))
}

/// Checks the chain of each play of a round, or of a lone gateway's play, and plays its moves again.
///
/// `path`, `out` and `number` are as for [`Round::find`]. A replay starts the game that the folder names, so a folder
/// that was played elsewhere is refused unless `replays` says whether to.
pub fn verify(
    path: &Path,
    out: Option<&Path>,
    number: Option<u64>,
    replays: Option<bool>,
    program: &Program,
) -> Result<Vec<Checked>> {
    let folder = if path.ends_with(LOG) { path.with_file_name(".") } else { path.into() };
    let path = folder.as_path();
    let may_replay = |folder: &Path| replays.map_or_else(|| origin::check(folder).map(|()| true), Ok);
    if !path.join(LOG).exists() && !path.join(HEAD).exists() {
        let round = Round::find(path, out, number)?;
        // The game of a configuration that was named is the user's own choice.
        let replays = if path.is_dir() { may_replay(&round.folder)? } else { replays.unwrap_or(true) };
        return round.verify(replays, program, None);
    }
    let whole = path.canonicalize().map_err(|cause| unreadable(path, cause))?;
    if let Some(round) = whole.parent().filter(|parent| parent.join(PLAN).exists()) {
        return Round::find(round, None, None)?.verify(
            may_replay(round)?,
            program,
            whole.file_name().and_then(|name| name.to_str()),
        );
    }
    let (_lock, name) = (lock(path)?, path.display().to_string());
    let play = match History::read(path) {
        Ok(play) => play,
        Err(damage) => return Ok(vec![Checked::failed(&name, damage)]),
    };
    let start = play.0.start.clone().ok_or_else(|| bad(format_args!("there is no play in {name}")))?;
    let replays = start.game.is_some() && may_replay(path)?;
    let game = start.game.filter(|_| replays).map(|(game, base)| Game { base, ..game });
    let build = game.as_ref().map(|game| Build::of(game, program, None, Some(path))).transpose()?;
    Ok(vec![Checked::of(&name, &play, game.as_ref().zip(build.as_ref()))?])
}

impl Round {
    /// Grades each play, and writes the record. It refuses a round that is not of one committed build, today's.
    pub fn record(&self, program: &Program) -> Result<Summary> {
        let _lock = lock(&self.folder)?;
        let (config, plays) = (self.config()?, self.plays()?);
        let today = config.build(program)?;
        let is_as_planned = (config.names(), config.criteria) == (self.plan.personas.clone(), self.plan.criteria);
        if let Some(cause) = self.objection(&plays, &today, is_as_planned, config.game.is_fingerprinted()) {
            return Err(refused(format_args!("the round is not recorded, because {cause}")));
        }
        let mut summary = self.judge(&plays);
        for ((persona, play), row) in config.personas.iter().zip(&plays).zip(&mut summary.plays) {
            let is_whole = play.0.cut_short().is_none();
            row.grade = Checked::of(&persona.name, play, is_whole.then_some((&persona.game, &today)))?.grade;
        }
        summary.recorded = true;
        store(&self.folder.join(RECORD), &summary)?;
        self.publish(summary)
    }

    fn objection(
        &self,
        plays: &[(History, Chain)],
        today: &Build,
        is_as_planned: bool,
        is_fingerprinted: bool,
    ) -> Option<String> {
        let starts: Vec<&Start> = plays.iter().filter_map(|(history, _)| history.start.as_ref()).collect();
        let Some(first) = starts.first() else { return Some("no player started".into()) };
        let differs = |other: &&&Start| {
            other.build.commit != first.build.commit || !other.build.differences(&first.build).is_empty()
        };
        if self.folder.join(RECORD).exists() {
            Some("it is recorded already".into())
        } else if let Some(other) = starts.iter().find(differs) {
            let commit = (other.build.commit != first.build.commit).then_some("commit");
            let what: Vec<&str> = commit.into_iter().chain(other.build.differences(&first.build)).collect();
            Some(format!("{} and {} started on different versions: {}", first.persona, other.persona, what.join(", ")))
        } else if let Some(name) =
            self.plan.personas.iter().zip(plays).find_map(|(name, play)| self.stranger(name, &play.0))
        {
            Some(name)
        } else if first.build.commit.is_none() {
            Some("it was played on uncommitted files: the configuration is in no git repository with a commit".into())
        } else if let Some(start) = starts.iter().find(|start| !start.build.uncommitted.is_empty()) {
            Some(format!("it was played on uncommitted changes: {}", start.build.uncommitted.join(", ")))
        } else if !is_as_planned || changed(first, today, &["criteria"]).is_some() {
            Some("it was played under other criteria than today's".into())
        } else if !is_fingerprinted && first.build.commit != today.commit {
            Some("it was played on another commit than today's, and no `files` show that the game is the same".into())
        } else {
            changed(first, today, &Build::GAME)
                .map(|what| format!("it was played on another game than today's. Changed: {what}"))
        }
    }

    /// A good play must not stand in for a bad one.
    fn stranger(&self, name: &str, history: &History) -> Option<String> {
        let start = history.start.as_ref()?;
        let is_own = start.persona == name && start.round == self.plan.started.to_string();
        (!is_own).then(|| format!("the log of {name} is that of another persona or round"))
    }

    fn verify(&self, replays: bool, program: &Program, only: Option<&str>) -> Result<Vec<Checked>> {
        let (_lock, record) = (lock(&self.folder)?, self.recorded()?);
        let config = replays.then(|| self.config()).transpose()?;
        let build = config.as_ref().map(|config| config.build(program)).transpose()?;
        let mut found = Vec::new();
        for name in self.plan.personas.iter().filter(|name| only.is_none_or(|only| only == *name)) {
            let row = record.iter().flat_map(|record| &record.plays).find(|row| row.persona == *name);
            let play = History::read(&self.folder.join(name)).and_then(|play| match self.stranger(name, &play.0) {
                Some(problem) => Err(problem),
                None if record.is_some() && row.is_none_or(|row| row.log != play.1.head) => {
                    Err("its log is not the one that was recorded".into())
                }
                None => Ok(play),
            });
            // A record claims a replay only where it found one.
            let config = config.as_ref().filter(|_| row.is_none_or(|row| row.grade != Some(Grade::Recorded)));
            let persona = config.and_then(|config| config.personas.iter().find(|persona| persona.name == *name));
            let game = persona.map(|persona| &persona.game).or(config.map(|config| &config.game));
            found.push(match play {
                Ok(play) => Checked::of(name, &play, game.zip(build.as_ref()))?,
                Err(problem) => Checked::failed(name, problem),
            });
        }
        if let Some((record, plays)) = record.zip(self.plays().ok())
            && !record.agrees_with(self.judge(&plays))
        {
            found.push(Checked::failed(RECORD, "it does not say what the logs do".into()));
        }
        if found.is_empty() { Err(bad("the round has no such play")) } else { Ok(found) }
    }
}

impl Summary {
    fn agrees_with(&self, judged: Self) -> bool {
        let verdicts = |summary: &Self| summary.plays.iter().map(|play| play.verdict).collect::<Vec<_>>();
        (self.verdict, self.hinted, &self.build, verdicts(self))
            == (judged.verdict, judged.hinted, &judged.build, verdicts(&judged))
    }
}
