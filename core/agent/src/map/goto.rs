//! The behaviour that follows the map to a screen, and there has a model do what the goal still asks.

use tapsight_pack::words::squeeze;
use tapsight_pack::{Map, Mission, Pack};
use tapsight_protocol::{Event, Remover, Stop};
use tapsight_vision::{Error, Result};

use super::walker::{Here, Walker};
use crate::behaviour::{Behaviour, Work};
use crate::context::Context;
use crate::link::{End, Flow};
use crate::machine::Drawing;
use crate::options::{ChooserKind, Task, When};
use crate::words::{quote, shorten};

/// The steps of a run that names no limit. A route may take several levels.
const STEPS: usize = 500;
/// How many choices a model has once it is there.
const MAX_CHOICES: usize = 20;
/// The words around a screen's name that ask for nothing but getting there.
const FILLER: &str = "go goto to the open show visit screen page dialog menu please を開く をひらく へ行く に行く 画面";
/// The model's answer for a goal that no screen serves.
const NONE: &str = "none-of-these";
/// How much a model is told of each screen.
const BUTTONS: usize = 8;
const ABOUT: usize = 120;

/// Goes to a screen of the pack's map, by its name or by a goal in words.
#[derive(Debug, Clone)]
pub struct GoTo {
    target: String,
    has_model: bool,
}

impl GoTo {
    /// `target` is a screen's name, or with a model any goal.
    pub fn new(target: impl Into<String>, has_model: bool) -> Self {
        Self { target: target.into(), has_model }
    }

    /// The screen that the target names, where it says nothing else.
    fn named(&self, map: &Map) -> Option<usize> {
        let is_filler = |word: &&str| FILLER.split(' ').any(|filler| filler.eq_ignore_ascii_case(word));
        let mut bare = squeeze(&self.target.split_whitespace().filter(|word| !is_filler(word)).collect::<String>());
        for ending in FILLER.split(' ').filter(|filler| !filler.is_ascii()) {
            bare.truncate(bare.strip_suffix(ending).map_or(bare.len(), str::len));
        }
        let called = |wanted: String| {
            let by_name = map.screens.names().position(|name| squeeze(name) == wanted);
            let by_heading = || {
                let mut headed = map.screens.iter().enumerate().filter(|(_, it)| squeeze(&it.1.heading) == wanted);
                headed.next().filter(|_| headed.next().is_none()).map(|(at, _)| at)
            };
            by_name.or_else(by_heading).filter(|_| !wanted.is_empty())
        };
        map.position(&self.target).or_else(|| called(squeeze(&self.target))).or_else(|| called(bare))
    }

    async fn run(&self, context: &mut Context) -> Flow<String> {
        context.options.steps.get_or_insert(STEPS);
        let map = context.pack.map.clone();
        let (named, mut walker) = (self.named(&map), Walker::new(context, map)?);
        let here = walker.look(None).await?;
        let screen = match named {
            Some(screen) => screen,
            None => self.pick(&mut walker, &here).await?,
        };
        let here = travel(&mut walker, here, screen).await?;
        let arrival = format!("arrived at {}", walker.atlas.map.name(screen));
        if named.is_some() {
            return Ok(arrival);
        }
        walker.context.report(Event::Note { text: arrival.clone() });
        self.finish(walker.context, here)
            .await
            .map_err(|end| End { reason: format!("{arrival}, and {}", end.reason), ..end })
    }

    /// Has the model pick one of the map's screens.
    async fn pick(&self, walker: &mut Walker<'_>, here: &Here) -> Flow<usize> {
        let (map, known) = (&walker.atlas.map, walker.atlas.inherited);
        let mut text = format!("Goal: {}\nThe game is now on: {}\nIts screens:", self.target, map.name(here.screen));
        for (name, screen) in map.screens.iter().take(known) {
            let captions = screen.ways.iter().filter(|way| !way.text.is_empty()).take(BUTTONS);
            let buttons: Vec<String> = captions.map(|way| quote(&way.text, ABOUT)).collect();
            let (about, words) = (shorten(&screen.about, ABOUT), quote(&screen.words, ABOUT));
            text += &format!("\n{name}. {about} It shows {words}. Buttons: {}", buttons.join(" "));
        }
        text += &format!("\n{NONE}. No screen serves the goal.\nOn which screen is the goal reached?");
        let names: Vec<String> = map.screens.names().take(known).chain([NONE]).map(String::from).collect();
        let Some((name, why)) = walker.context.ask(&text, &names, &Drawing::Candidates(Vec::new())).await? else {
            return Err(End::run(Stop::NoAnswer, "the model named none of the map's screens"));
        };
        let screen = walker.atlas.map.position(&name);
        let screen =
            screen.ok_or_else(|| End::run(Stop::Failed, "the model finds no screen for the goal on the map"))?;
        walker.context.report(Event::Note { text: format!("the model picked the screen {name}: {why}") });
        Ok(screen)
    }

    /// Has the model choose among the candidates until it says that the goal is reached.
    async fn finish(&self, context: &mut Context, here: Here) -> Flow<String> {
        // A model that is not offered the button might call the goal reached without it.
        let removals = here.turn.entries.iter().filter_map(|entry| entry.candidate.removed.as_ref());
        let mut guards = removals.filter(|removal| removal.by == Remover::Guard).map(|removal| &removal.name);
        if let Some(guard) =
            context.guards.caption(&self.target).map(|it| it.guard).filter(|guard| guards.any(|it| it == guard))
        {
            return Err(End::run(Stop::Failed, format!("the guard {guard} forbids the rest: allow it to go on")));
        }
        (context.options.task, context.options.ask) = (Task::Goal(self.target.clone()), Some(When::Always));
        for _ in 0..MAX_CHOICES {
            context.keep_app().await?;
            let seen = context.observe_marks().await?;
            let turn = context.list(&seen, None);
            context.check_progress(&turn).await?;
            let choice = context.choose(&turn).await?;
            context.act(turn, choice).await?;
        }
        Err(End::run(Stop::Limit, format!("the goal was not reached in {MAX_CHOICES} more steps")))
    }
}

/// Plans anew after every leg, so a way that fails or a pop-up only changes the route.
async fn travel(walker: &mut Walker<'_>, mut here: Here, target: usize) -> Flow<Here> {
    let name = walker.atlas.map.name(target).to_owned();
    while here.screen != target {
        let in_view = |way| here.offers.contains_key(&way);
        if let Some(leg) = walker.planner().first_leg(here.screen, in_view, |screen| screen == target) {
            let reason = format!("it leads to {}, on the way to {name}", walker.atlas.map.name(leg.2));
            here = walker.follow(here, leg, &reason).await?;
            continue;
        }
        let has_tried;
        (here, has_tried) = walker.escape(here, "the map knows no way on from here").await?;
        if !has_tried {
            return Err(End::run(Stop::NoProgress, no_route(walker, here.screen, target)));
        }
    }
    Ok(here)
}

fn no_route(walker: &Walker<'_>, from: usize, target: usize) -> String {
    let (map, planner) = (&walker.atlas.map, walker.planner());
    let place = if from < walker.atlas.inherited { map.name(from) } else { "a screen that the map lacks" };
    let said = |screen: usize, way: usize| format!("to {} on {}", map[screen].ways[way], map.name(screen));
    let mut ways_in = map.ways().filter(|&(from, _, way)| from != target && map.ends(way).any(|end| end == target));
    let guarded = ways_in.find(|(.., way)| !way.guard.is_empty() && !planner.may_take(way));
    let failed = walker.misses.iter().max_by_key(|&(_, count)| count).map(|(&leg, _)| leg);
    let cause = match (guarded, walker.absent.first(), failed) {
        (Some((screen, at, way)), ..) => format!(": the guard {} forbids it {}", way.guard, said(screen, at)),
        (_, Some(&(screen, way)), _) => format!(": it is no longer possible {}", said(screen, way)),
        (.., Some((screen, way, to))) => format!(": {} no longer leads to {}", said(screen, way), map.name(to)),
        _ => String::new(),
    };
    format!("no way leads from {place} to {}{cause}", map.name(target))
}

impl Behaviour for GoTo {
    fn name(&self) -> String {
        "goto".into()
    }

    fn mission(&self) -> Mission {
        Mission { goal: self.target.clone(), ..Mission::default() }
    }

    fn check(&self, pack: &Pack) -> Result<()> {
        let cause = if pack.map.screens.is_empty() {
            format!("the pack has no {}: `tapsight explore` makes one", Map::FILE)
        } else if self.target.trim().is_empty() {
            "name a screen, or give a goal in words".into()
        } else if self.has_model || self.named(&pack.map).is_some() {
            return Ok(());
        } else {
            let names = pack.map.screens.names().collect::<Vec<_>>().join(", ");
            format!("the map has no screen {:?}, and a goal in words needs a model: it has {names}", self.target)
        };
        Err(Error::BadInput(cause))
    }

    fn work<'a>(&'a self, context: &'a mut Context) -> Work<'a> {
        Box::pin(async move {
            if context.options.chooser != ChooserKind::Model && self.named(&context.pack.map).is_none() {
                return Err(End::run(Stop::Unmet, "a goal in words needs a model"));
            }
            self.run(context).await
        })
    }
}
