//! Who picks from the list: the built-in policy, an earlier answer, a model or the host.

use std::time::Duration;

use tapsight_pack::words::says;
use tapsight_protocol::{Choice, Chosen, Offer, Pick};

use crate::context::Context;
use crate::link::Flow;
use crate::machine::{Drawing, Reply, Request};
use crate::options::ChooserKind;
use crate::prompt::{self, DRAG, HOLD};
use crate::turn::{Entry, Intent, Turn};

/// How long a screen with nothing known on it is given before guessing starts. An ad's cross takes about five seconds.
const PATIENCE: Duration = Duration::from_secs(7);
/// How long a board with no swap is given to shuffle itself.
pub const SHUFFLE_LIMIT: Duration = Duration::from_secs(10);

/// The policy's reason for closing something. A script takes what was closed for it as a pop-up.
pub const CLOSES: &str = "it closes what is in the way";

/// The built-in policy's pick, and whether it leaves nothing to ask.
struct Suggestion {
    pick: Pick,
    is_plain: bool,
}

impl Context {
    /// `None` where no usable answer came, and nothing may be done.
    pub async fn choose(&mut self, turn: &Turn) -> Flow<Option<Choice>> {
        let Suggestion { pick, is_plain } = self.suggest(turn);
        let by = |by, pick| Ok(Some(Choice { by, pick }));
        let always = self.options.asks_always();
        if self.options.chooser == ChooserKind::Policy || is_plain && !always {
            return by(Chosen::Policy, pick);
        }
        let known = self.history.answers.get(&situation(turn)).filter(|_| !always);
        if let Some(entry) = known.and_then(|key| turn.offered().find(|entry| entry.key == *key)) {
            return by(Chosen::Memory, Pick::new(entry.candidate.id, "the same list was answered so before"));
        }
        let choice = match self.options.chooser {
            ChooserKind::Host => self.ask_host(turn, pick).await?,
            _ => self.ask_model(turn).await?.map(|pick| Choice { by: Chosen::Model, pick }),
        };
        match (choice, turn.offered().find(|entry| entry.is_swap())) {
            (None, Some(swap)) => {
                by(Chosen::Fallback, Pick::new(swap.candidate.id, "no usable answer, so the best swap"))
            }
            (choice, _) => Ok(choice),
        }
    }

    fn suggest(&self, turn: &Turn) -> Suggestion {
        let patience = if turn.seen.live.is_some() { SHUFFLE_LIMIT } else { PATIENCE };
        let is_patient =
            self.history.waited < patience && (turn.seen.live.is_some() || !self.history.has_guessed(&turn.seen));
        let most = if is_patient { Intent::Back } else { Intent::BackKey };
        let best = turn.offered().find(|entry| entry.intent <= most || entry.intent == Intent::Wait);
        let best = best.expect("waiting is always offered");
        let reason = match best.intent {
            Intent::Preferred(_) => "the mission prefers it",
            Intent::Tutorial => "the tutorial asks for it",
            Intent::Progress(_) => "it leads on",
            Intent::Level(..) => "the lowest open level",
            Intent::Close => CLOSES,
            Intent::Acknowledge => "it moves a message on",
            Intent::Swap => "the best swap",
            Intent::Character => "a character who has not been talked to",
            Intent::Back | Intent::Retreat | Intent::BackKey => "nothing here leads on",
            Intent::Booster => "no swap is left",
            Intent::Unknown => "nothing known is left to try",
            Intent::Other | Intent::Scroll | Intent::Wait | Intent::End => "nothing known is on the screen",
        };
        let real = turn.offered().filter(|entry| entry.intent <= Intent::Retreat).count();
        let is_plain = match best.intent {
            Intent::Preferred(_) | Intent::Tutorial => true,
            Intent::Wait => self.history.waited < patience && (real == 0 || turn.seen.live.is_some()),
            // The pack says that it leads on. A chooser that comes back to its screen had something else in mind.
            Intent::Progress(0) if self.needs_steering() => {
                let is_in_goal = |other: &Entry| other.mark.is_some() && says(&self.mission.goal, &other.what);
                let rivalled = turn.offered().any(|other| other.key != best.key && is_in_goal(other));
                !rivalled && !self.history.has_taken(&turn.seen, best)
            }
            _ if self.needs_steering() => real == 1 && turn.seen.dialog().is_some(),
            intent => intent <= Intent::Swap || real == 1,
        };
        Suggestion { pick: Pick::new(best.candidate.id, reason), is_plain }
    }

    async fn ask_host(&mut self, turn: &Turn, suggested: Pick) -> Flow<Option<Choice>> {
        let offer = Offer {
            goal: self.mission.goal.clone(),
            screen: turn.seen.scene.sight.screen.clone(),
            candidates: turn.candidates(),
            suggested: Some(suggested.id),
            advisories: turn.advisories.clone(),
        };
        for _ in 0..crate::ask::TRIES {
            match self.link.request(Request::Choose(offer.clone())).await? {
                Some(Reply::Pick(Some(pick))) if is_valid(turn, &pick) => {
                    return Ok(Some(Choice { by: Chosen::Host, pick }));
                }
                Some(Reply::Pick(Some(pick))) => self.notes.push(format!("the pick of {} is not on offer", pick.id)),
                _ => return Ok(Some(Choice { by: Chosen::Policy, pick: suggested })),
            }
        }
        Ok(None)
    }

    /// A long press and a drag take further questions, so that every answer is one word of a flat list.
    async fn ask_model(&mut self, turn: &Turn) -> Flow<Option<Pick>> {
        let (drawing, taps) = (Drawing::Candidates(turn.candidates()), ids(turn, |entry| entry.tap().is_some()));
        let landings = ids(turn, |entry| entry.landing().is_some());
        let compound = [(HOLD, !taps.is_empty()), (DRAG, !taps.is_empty() && landings.len() > 1)];
        let compound: Vec<_> = compound.into_iter().filter_map(|(way, possible)| possible.then_some(way)).collect();
        let words: Vec<String> =
            ids(turn, |_| true).into_iter().chain(compound.iter().map(|way| way.0.into())).collect();
        let screen = prompt::screen(self, turn);
        let Some((word, reason)) = self.ask(&prompt::choice(&screen, &compound), &words, &drawing).await? else {
            return Ok(None);
        };
        if let Ok(id) = word.parse() {
            return Ok(Some(Pick::new(id, reason)));
        }
        let hold = word == HOLD.0;
        let which = format!("{screen}\nWhich one is to be {}?", if hold { "long-pressed" } else { "dragged" });
        let Some(id) = self.ask_id(&which, &taps, &drawing).await? else { return Ok(None) };
        if hold {
            return Ok(Some(Pick { id, onto: None, hold, reason }));
        }
        let others: Vec<String> = landings.into_iter().filter(|other| *other != id.to_string()).collect();
        let onto = self.ask_id(&format!("{screen}\nOnto which one is {id} to be dragged?"), &others, &drawing).await?;
        Ok(onto.map(|_| Pick { id, onto, hold, reason }))
    }

    async fn ask_id(&mut self, prompt: &str, ids: &[String], drawing: &Drawing) -> Flow<Option<u32>> {
        Ok(self.ask(prompt, ids, drawing).await?.and_then(|(word, _)| word.parse().ok()))
    }
}

/// What makes two questions the same one.
pub fn situation(turn: &Turn) -> (u32, Vec<String>) {
    let mut keys: Vec<String> = turn.offered().map(|entry| entry.key.clone()).collect();
    keys.sort();
    (turn.seen.scene.screen_id, keys)
}

fn ids(turn: &Turn, wanted: impl Fn(&Entry) -> bool) -> Vec<String> {
    turn.offered().filter(|entry| wanted(entry)).map(|entry| entry.candidate.id.to_string()).collect()
}

fn is_valid(turn: &Turn, pick: &Pick) -> bool {
    let Some(entry) = turn.get(pick.id) else { return false };
    match pick.onto {
        None => !pick.hold || entry.tap().is_some(),
        Some(onto) => {
            !pick.hold && onto != pick.id && entry.tap().and(turn.get(onto)).and_then(Entry::landing).is_some()
        }
    }
}
