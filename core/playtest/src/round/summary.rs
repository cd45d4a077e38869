//! What a round came to: as data, as text, and as a page from which each play opens in the inspector.

use std::collections::BTreeMap;
use std::fmt;

use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tapsight::Result;
use tapsight::files::write_whole;

use super::verdict::{Stall, Verdict, commonest, long_stalls, times};
use super::{Grade, RECORD, Round, SUMMARY, load, numbered, store};
use crate::fingerprint::Build;
use crate::history::History;
use crate::log::{Chain, Head, VERSION};
use crate::{shorten, unwritable};

const PAGE: &str = include_str!("../../templates/summary.html");
const COVERS: &str = "Verified means tapsight's own player, which can only call the four tools, in a process that the \
    system showed to have an empty folder and a minimal environment. It is no sandbox: another client can read whatever \
    the operator can. Nor does it cover what a model already knows of the game.";
/// How much of a list, and of a line, the text shows. The page has all.
const LISTED: usize = 5;
const LINE: usize = 200;
const ROUNDS: usize = 10;
const SHORT_COMMIT: usize = 8;

/// One persona's play.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Play {
    pub persona: String,
    player: String,
    pub verdict: Verdict,
    reason: String,
    /// Only a record has this.
    pub grade: Option<Grade>,
    moves: usize,
    by_kind: BTreeMap<String, usize>,
    not_understood: usize,
    /// Those moves, the commonest first, and the moves that a guard refused.
    misses: Vec<String>,
    guarded: Vec<String>,
    stalls: Vec<Stall>,
    /// Where the play ended.
    place: String,
    /// Each time that the game stopped, also where a resume got past it.
    troubles: Vec<String>,
    resumes: usize,
    isolation: String,
    /// Each closing question with its answer, and whatever else was reported.
    answers: Vec<(String, String)>,
    reports: Vec<String>,
    /// Where its log ends.
    pub log: Head,
}

/// An earlier round, or this one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Past {
    round: String,
    verdict: Verdict,
    reason: String,
    /// Its commit, and whether it was hinted or recorded.
    labels: String,
}

/// What a round came to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    version: u32,
    round: String,
    /// What the criteria make of it.
    pub verdict: Verdict,
    /// The same in words.
    pub reason: String,
    /// The players had hints, so it does not count.
    pub hinted: bool,
    pub(crate) recorded: bool,
    criteria: String,
    pub(crate) build: Build,
    pub(crate) plays: Vec<Play>,
    isolation_covers: String,
    /// The rounds up to this one, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    history: Vec<Past>,
}

impl Round {
    pub(super) fn judge(&self, plays: &[(History, Chain)]) -> Summary {
        let starts = || plays.iter().filter_map(|(history, _)| history.start.as_ref());
        let (hinted, build) = (starts().any(|start| start.hinted), starts().next().map(|start| start.build.clone()));
        let plays: Vec<Play> =
            self.plan.personas.iter().zip(plays).map(|(name, play)| self.describe(name, play)).collect();
        let verdicts: Vec<Verdict> = plays.iter().map(|play| play.verdict).collect();
        let count = |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count();
        let cut = Some(count(Verdict::Incomplete)).filter(|&cut| cut > 0).map(|cut| format!(", {cut} cut short"));
        Summary {
            version: VERSION,
            round: self.folder.file_name().unwrap_or_default().to_string_lossy().into(),
            verdict: self.plan.criteria.of_round(&verdicts),
            reason: format!("{} of {} met the criteria{}", count(Verdict::Pass), plays.len(), cut.unwrap_or_default()),
            hinted,
            recorded: false,
            criteria: self.plan.criteria.in_words(),
            build: build.unwrap_or_default(),
            plays,
            isolation_covers: COVERS.into(),
            history: Vec::new(),
        }
    }

    fn describe(&self, persona: &str, (history, chain): &(History, Chain)) -> Play {
        let (verdict, reason) = self.plan.criteria.of_play(history);
        let mut by_kind = BTreeMap::new();
        history.moves.iter().for_each(|made| *by_kind.entry(made.made.kind.name().to_owned()).or_default() += 1);
        let missed = || history.moves.iter().filter(|made| made.detail.not_understood);
        let details = history.opening.iter().map(|(_, detail)| detail).chain(history.moves.iter().map(|it| &it.detail));
        let words = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let answers = history.reports.iter().rev().find_map(|report| report.get("answers")?.as_array());
        let parts = history.reports.iter().flatten().filter(|(key, value)| *key != "answers" || !value.is_array());
        let weakest = history.isolation.iter().min_by_key(|isolation| isolation.verified);
        Play {
            persona: persona.into(),
            player: history.players.join(", then "),
            verdict,
            reason,
            grade: None,
            moves: history.moves.len(),
            by_kind,
            not_understood: missed().count(),
            misses: commonest(missed().map(|made| &made.label)).into_iter().map(times).collect(),
            guarded: commonest(history.guarded.iter()).into_iter().map(times).collect(),
            stalls: long_stalls(history),
            place: details.rev().find(|detail| !detail.not_understood).map(|it| it.place.clone()).unwrap_or_default(),
            troubles: history.troubles.clone(),
            resumes: history.resumes,
            isolation: weakest.map_or("not verified: the player never called".into(), |it| it.in_words()),
            answers: self.plan.questions.iter().cloned().zip(answers.into_iter().flatten().map(words)).collect(),
            reports: parts
                .map(|(key, it)| if key == "text" { words(it) } else { format!("{key}: {}", words(it)) })
                .collect(),
            log: chain.head.clone(),
        }
    }

    /// Adds the history, and writes the data and the page.
    pub(super) fn publish(&self, mut summary: Summary) -> Result<Summary> {
        let earlier = numbered(self.parent()).into_iter().take_while(|(_, folder)| *folder != self.folder);
        let past = |(number, folder): (u64, std::path::PathBuf)| match load::<Summary>(&folder.join(RECORD))
            .or_else(|_| load(&folder.join(SUMMARY)))
        {
            Ok(summary) => summary.as_past(),
            Err(_) => {
                let (round, reason) = (format!("{number:04}"), "it has no summary".into());
                Past { round, verdict: Verdict::Incomplete, reason, labels: String::new() }
            }
        };
        summary.history.clear();
        store(&self.folder.join(SUMMARY), &summary)?;
        summary.history = earlier.map(past).chain([summary.as_past()]).collect();
        let mut templates = Environment::new();
        templates.set_auto_escape_callback(|_| AutoEscape::Html);
        let page = templates.render_str(PAGE, Serde(&summary)).map_err(|cause| unwritable(&self.page(), cause))?;
        write_whole(self.page(), page.as_bytes()).map(|()| summary)
    }
}

impl Summary {
    fn as_past(&self) -> Past {
        let commit =
            self.build.commit.as_ref().map_or("no commit".into(), |it| it.chars().take(SHORT_COMMIT).collect());
        let labels = [
            (!self.build.uncommitted.is_empty(), "uncommitted changes"),
            (self.hinted, "with hints, so it does not count"),
            (self.recorded, "recorded"),
        ];
        let labels = labels.into_iter().filter_map(|(is_so, label)| is_so.then_some(label.to_owned()));
        let labels = std::iter::once(commit).chain(labels).collect::<Vec<String>>().join(", ");
        Past { round: self.round.clone(), verdict: self.verdict, reason: self.reason.clone(), labels }
    }
}

impl fmt::Display for Past {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Round {} {}: {} ({})", self.round, self.verdict.name(), self.reason, self.labels)
    }
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grade = self.grade.map_or(String::new(), |grade| format!(", graded {}", grade.name()));
        // A game, a player or a model wrote much of this, and a terminal obeys control characters.
        let reason = shorten(&self.reason, usize::MAX);
        writeln!(f, "{} ({}) {}: {reason}{grade}", self.persona, self.player, self.verdict.name())?;
        let mut list = |name: &str, items: &[String]| {
            let mut shown: Vec<String> = items.iter().take(LISTED).map(|item| shorten(item, LINE)).collect();
            shown.extend((items.len() > LISTED).then(|| format!("and {} more", items.len() - LISTED)));
            if shown.is_empty() { Ok(()) } else { writeln!(f, "  {name}: {}", shown.join("; ")) }
        };
        let kinds: Vec<_> = self.by_kind.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        list("moves", &kinds)?;
        list(&format!("{} not understood", self.not_understood), &self.misses)?;
        list("guarded", &self.guarded)?;
        let stall = |it: &Stall| format!("moves {} to {}, at {}", it.first, it.last(), it.place);
        list("stalled", &self.stalls.iter().map(stall).collect::<Vec<_>>())?;
        list("the game stopped", &self.troubles)?;
        if self.verdict != Verdict::Pass && !self.place.is_empty() {
            list("ended at", std::slice::from_ref(&self.place))?;
        }
        list("reported", &self.reports)?;
        list("answered", &self.answers.iter().map(|(_, answer)| answer.clone()).collect::<Vec<_>>())?;
        list("isolation", std::slice::from_ref(&self.isolation))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.plays.iter().try_for_each(|play| write!(f, "{play}"))?;
        writeln!(f, "Criteria: {}", self.criteria)?;
        let earlier = &self.history[..self.history.len().saturating_sub(1)];
        earlier[earlier.len().saturating_sub(ROUNDS)..].iter().try_for_each(|past| writeln!(f, "Earlier: {past}"))?;
        write!(f, "{}", self.as_past())
    }
}
