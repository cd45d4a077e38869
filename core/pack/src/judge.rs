//! Decides a condition. What cannot be told is neither true nor false.

use tapsight_vision::text::TextLine;

use crate::{Ask, Condition, Sight, words};

/// What a condition is judged on.
#[derive(Debug, Clone, Copy)]
pub struct Facts<'a> {
    /// What the pack made of the frame.
    pub sight: &'a Sight,
    /// The frame's text, or `None` where text is not read.
    pub lines: Option<&'a [TextLine]>,
    /// The screens that were seen since the mission began.
    pub visited: &'a [String],
    /// What a model has answered about this screen: true where it said yes to both questions.
    pub answers: &'a [(Ask, bool)],
    /// What scripts have returned on this frame, by name.
    pub verdicts: &'a [(String, bool)],
}

impl Condition {
    /// Whether it holds, or `None` where that hangs on unread text, an unread counter or an unasked question.
    pub fn holds(&self, facts: &Facts<'_>) -> Option<bool> {
        let sight = facts.sight;
        let seen = [
            self.screen.is_empty() || sight.screen.as_ref().is_some_and(|screen| self.screen.contains(screen)),
            self.template.iter().all(|name| sight.hits.iter().any(|hit| hit.name == *name)),
            self.picture.as_ref().is_none_or(|name| sight.pictures.contains(name)),
            self.board.is_none_or(|board| board == sight.board),
            self.visited.iter().all(|screen| facts.visited.contains(screen)),
        ];
        let texts = self.text.iter().map(|text| Some(facts.lines?.iter().any(|line| words::says(&line.text, text))));
        let counters = self.counter.iter().map(|(name, bounds)| Some(bounds.contain(*sight.counters.get(name)?)));
        let answer = self.ask.iter().map(|ask| Some(facts.answers.iter().find(|(asked, _)| asked == ask)?.1));
        let verdict = self.script.iter().map(|name| Some(facts.verdicts.iter().find(|(ran, _)| ran == name)?.1));
        let fails = |condition: &Condition| condition.holds(facts).map(|holds| !holds);
        let any = (!self.any.is_empty()).then(|| every(self.any.iter().map(fails)).map(|none| !none));
        let parts = self.all.iter().map(|part| part.holds(facts)).chain(self.not.as_deref().map(fails));
        every(
            seen.map(Some)
                .into_iter()
                .chain(texts)
                .chain(counters)
                .chain(answer)
                .chain(verdict)
                .chain(any)
                .chain(parts),
        )
    }

    /// The next question that is worth a model call: `None` where the condition is decided without one.
    pub fn open_question(&self, facts: &Facts<'_>) -> Option<&Ask> {
        if self.holds(facts).is_some() {
            return None;
        }
        let own = self.ask.as_ref().filter(|ask| facts.answers.iter().all(|(asked, _)| asked != *ask));
        own.or_else(|| self.parts().find_map(|part| part.open_question(facts)))
    }

    /// The next script that is worth running: `None` where the condition is decided without one.
    pub fn open_script(&self, facts: &Facts<'_>) -> Option<&str> {
        if self.holds(facts).is_some() {
            return None;
        }
        let own = self.script.as_deref().filter(|name| facts.verdicts.iter().all(|(ran, _)| ran != name));
        own.or_else(|| self.parts().find_map(|part| part.open_script(facts)))
    }

    pub(crate) fn has_script(&self) -> bool {
        self.script.is_some() || self.parts().any(Self::has_script)
    }

    /// Whether any part of it goes by text.
    pub(crate) fn reads_text(&self) -> bool {
        !self.text.is_empty() || self.parts().any(Self::reads_text)
    }

    /// The conditions directly inside it.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Condition> {
        self.any.iter().chain(&self.all).chain(self.not.as_deref())
    }
}

/// False where one is false, and otherwise unknown where one is unknown.
fn every(parts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut all = Some(true);
    for part in parts {
        match part {
            Some(false) => return part,
            Some(true) => {}
            None => all = None,
        }
    }
    all
}
