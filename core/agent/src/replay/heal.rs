//! Finding a target on a close look: as it was recorded, or else by its patch, its text, its likeness or a model.

use std::sync::Arc;

use tapsight_pack::words::Words;
use tapsight_protocol::Healer;
use tapsight_vision::marks::{Sign, Source};
use tapsight_vision::{FindOptions, Image, Mark, PixelFormat, Rect, Template};

use super::cue::{Cue, Known, Likeness, Sighting, Spot, only};
use super::layout::face;
use super::watch::Watch;
use super::{Line, Ready, Run};
use crate::behaviour::Lens;
use crate::link::Flow;
use crate::machine::Drawing;
use crate::observation::Look;
use crate::observe::{SURE, Seen};
use crate::options::ChooserKind;
use crate::turn::Intent;
use crate::words::{self, quote};

/// The share of a screen's words that make it that screen, and a changed version of it.
const SAME_WORDS: f32 = 0.8;
const RELATED_WORDS: f32 = 0.5;
/// A shape below this score is more likely scenery than a button.
const LIKELY: f32 = 0.5;
/// The least cosine of an icon that is drawn anew. Another icon on the same button has up to 0.91.
const REDRAWN: f32 = 0.94;
/// The same where its pattern of light and dark is the patch's. An icon in other colours has 0.83 to 0.95.
const RECOLOURED: f32 = 0.75;
/// How far the sizes of two marks of one icon differ.
const SAME_SIZE: f32 = 1.2;
/// How many times as wide for its height, or as narrow, such a button may be.
const SAME_SHAPE: f32 = 1.4;
/// The most characters of a caption that a model is told.
const CAPTION: usize = 80;
const NONE: &str = "none";
const NO_TARGET: &str = "its screen is there, but its target is not";

impl Ready {
    /// The cue as the script has it, on a screen that is known to be the right one.
    pub fn as_recorded(cue: &Cue, seen: Arc<Seen>, own: Sighting) -> Option<Self> {
        let spot = match own.spot {
            _ if cue.target.is_none() => return Some(Self { seen, spot: None, healed: None }),
            _ if cue.goes_by_words() => by_words(cue, &seen)?,
            spot => spot.filter(|spot| is_reachable(cue, &seen, *spot))?,
        };
        let healed = spot.moved.then_some(if cue.goes_by_words() { Healer::Text } else { Healer::Patch });
        Some(Self { seen, spot: Some(spot), healed })
    }
}

/// Nothing is pressed behind a dialog that the recording lacks. A bare place must not have become a button.
fn is_reachable(cue: &Cue, seen: &Seen, spot: Spot) -> bool {
    let Some(screen) = &cue.screen else { return true };
    let is_dimmed = seen.dialog().is_some() && marks_at(seen, spot).any(|mark| mark.behind);
    let is_covered = !screen.notes.dialog && (is_dimmed || prompt(cue, seen).is_some_and(|it| !it.contains(spot.at)));
    let was_bare = cue.at().is_some_and(|at| screen.notes.marks.iter().all(|mark| !mark.contains(at)));
    let is_tap = cue.target.as_ref().is_some_and(|target| target.to.is_none());
    let is_button = |mark: &Mark| mark.score >= SURE && !mark.behind && mark.rect.area() < seen.bounds().area() / 8;
    !(is_covered || spot.rect.is_none() && was_bare && is_tap && marks_at(seen, spot).any(is_button))
}

/// A panel with a cross or an answer that the recording lacks. That is a dialog, however lit the page around it looks.
fn prompt(cue: &Cue, seen: &Seen) -> Option<Rect> {
    let panel = seen.scene.marks.as_ref()?.dialog?;
    let is_new = |mark: &Mark| {
        cue.screen.iter().all(|screen| {
            let layout = screen.layout(seen.bounds());
            let is_it = |then: &Rect| layout.is_in_place(then.center(), mark.rect.center(), layout.fit());
            screen.notes.dialog || !screen.notes.marks.iter().any(is_it)
        })
    };
    let answers = |mark: &Mark| {
        let intent = mark.text.as_deref().and_then(words::intent);
        mark.sign == Some(Sign::Close) || matches!(intent, Some(Intent::Close | Intent::Acknowledge))
    };
    let mut buttons =
        seen.scene.marks().iter().filter(|mark| mark.score >= LIKELY && mark.rect.intersect(panel).is_some());
    buttons.any(|mark| answers(mark) && is_new(mark)).then_some(panel)
}

fn dialog(cue: &Cue, seen: &Seen) -> Option<Rect> {
    seen.dialog().or_else(|| prompt(cue, seen))
}

pub fn marks_at(seen: &Seen, spot: Spot) -> impl Iterator<Item = &Mark> {
    seen.scene.marks().iter().filter(move |mark| mark.rect.contains(spot.at))
}

fn on(cue: &Cue, mark: Rect, seen: &Seen) -> Spot {
    let scale = cue.rect().map_or(1.0, |then| face(mark).height as f32 / then.height.max(1) as f32);
    let layout = cue.screen.as_ref().map(|screen| screen.layout(seen.bounds()));
    let moved = cue.at().zip(layout).is_some_and(|(then, layout)| {
        let then = cue.rect().map_or(then, Rect::center);
        [scale, layout.fit(), 1.0].into_iter().all(|scale| !layout.is_in_place(then, mark.center(), scale))
    });
    Spot { rect: Some(face(mark)), at: mark.center(), scale: layout.map_or(1.0, |layout| layout.fit()), moved }
}

/// The one mark with the target's name, or else with its text and no more. A button comes before a bare line.
fn by_words(cue: &Cue, seen: &Seen) -> Option<Spot> {
    let target = cue.target.as_ref().filter(|target| target.twin.is_none())?;
    let wanted = Words::new(&target.text);
    let says = |mark: &Mark| mark.text.as_deref().is_some_and(|text| Words::new(text).are(&wanted));
    let is_named = |mark: &Mark| {
        let sign = mark.sign.filter(|_| mark.score >= SURE).map(|sign| sign.name());
        !target.name.is_empty() && [mark.name.as_deref(), sign].contains(&Some(target.name.as_str()))
    };
    // A heading may say what a button that is gone said.
    let was_a_line = cue.patch.is_none()
        || cue
            .screen
            .as_ref()
            .zip(cue.at())
            .is_some_and(|(screen, at)| screen.notes.marks.iter().all(|mark| !mark.contains(at)));
    // What lies outside a dialog is not always dimmed enough to be marked as behind it.
    let dialog = dialog(cue, seen);
    let in_front = |rect: Rect| dialog.is_none_or(|dialog| dialog.intersect(rect).is_some());
    let ways: [&dyn Fn(&Mark) -> bool; 2] =
        [&is_named, &|mark| says(mark) && mark.score >= LIKELY && in_front(mark.rect)];
    let button = ways.into_iter().find_map(|fits| only(seen.scene.marks(), |mark| !mark.behind && fits(mark)));
    let line =
        || only(seen.scene.lines(), |line| was_a_line && in_front(line.rect) && Words::new(&line.text).are(&wanted));
    Some(on(cue, button.map(|mark| mark.rect).or_else(|| Some(line()?.rect))?, seen))
}

/// How like `screen` the words on `seen` make it, where both have any.
fn by_wording(screen: &Known, cue: &Cue, seen: &Seen) -> Option<Likeness> {
    let lines = seen.scene.text()?;
    let text = Words::new(&lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" "));
    let own = Words::new(cue.target.as_ref().map_or("", |target| &target.text));
    let words: Vec<Words> = screen.notes.words.iter().map(|line| Words::new(line)).filter(|it| !it.are(&own)).collect();
    let letters = |words: &mut dyn Iterator<Item = &Words>| words.map(Words::len).sum::<usize>() as f32;
    let share =
        letters(&mut words.iter().filter(|line| text.hold(line) || text.nearly_say(line))) / letters(&mut words.iter());
    (!words.is_empty()).then_some(match share {
        SAME_WORDS.. => Likeness::Same,
        RELATED_WORDS.. => Likeness::Related,
        _ => Likeness::Other,
    })
}

/// Whether a target may be sought on `seen`. A dialog that says something else is another question, whatever its
/// buttons, and only the screen itself can vouch for a key or a bare place.
fn may_be(cue: &Cue, seen: &Seen, own: Sighting, may_guess: bool) -> bool {
    let Some(screen) = cue.screen.as_ref().filter(|_| own.likeness != Likeness::Same) else { return true };
    let wording = by_wording(screen, cue, seen).unwrap_or_default();
    let is_recognisable = cue.patch.is_some() || cue.goes_by_words();
    match (screen.notes.dialog, dialog(cue, seen).is_some()) {
        (false, true) => false,
        (false, false) if is_recognisable && may_guess => own.likeness.max(wording) >= Likeness::Related,
        _ => wording == Likeness::Same,
    }
}

impl Run<'_> {
    /// The last try for a cue that has not come. An error says what is missing.
    pub async fn heal(&mut self, watch: &Watch, line: &Line) -> Flow<Result<Ready, &'static str>> {
        self.allow(line);
        let (seen, glance) = self.close_look(watch).await?;
        let (cue, own) = (watch.cue(), glance.sightings[0]);
        // A wrong guess at a step that lifts a guard would buy or delete something else.
        let may_guess = line.step.allow.is_empty() && line.step.guarded.is_empty();
        if !may_be(cue, &seen, own, may_guess) {
            return Ok(Err("its screen did not come"));
        }
        let healed = |by, spot| Ok(Ok(Ready { seen: Arc::clone(&seen), spot, healed: Some(by) }));
        if let Some(ready) = Ready::as_recorded(cue, Arc::clone(&seen), own) {
            return match own.likeness {
                Likeness::Same => Ok(Ok(ready)),
                _ => healed(if cue.patch.is_some() { Healer::Patch } else { Healer::Text }, ready.spot),
            };
        }
        if let Some(spot) = by_words(cue, &seen) {
            return healed(Healer::Text, Some(spot));
        }
        if !may_guess {
            return Ok(Err(NO_TARGET));
        }
        if let Some(spot) = self.by_likeness(cue, &seen).await? {
            return healed(Healer::Embedding, Some(spot));
        }
        match self.by_model(cue, &seen, &line.step.name).await? {
            Some(spot) => healed(Healer::Model, Some(spot)),
            None => Ok(Err(NO_TARGET)),
        }
    }

    /// An icon of the same shape, that is none of the screen's other buttons.
    async fn by_likeness(&mut self, cue: &Cue, seen: &Seen) -> Flow<Option<Spot>> {
        let (Some(screen), Some(target), Some(patch), Some(then)) = (&cue.screen, &cue.target, &cue.patch, cue.rect())
        else {
            return Ok(None);
        };
        let layout = screen.layout(seen.bounds());
        let shape = |rect: Rect| rect.width as f32 / rect.height.max(1) as f32;
        let is_candidate = |mark: &&Mark| {
            let is_another =
                |other: &Rect| !other.contains(then.center()) && layout.is_exact(other.center(), mark.rect.center());
            let is_wordless =
                mark.text.as_deref().is_none_or(|text| Words::new(text).len() <= 1) && mark.sign.is_none();
            let is_shaped = (shape(face(mark.rect)) / shape(then)).ln().abs() <= SAME_SHAPE.ln();
            let is_button = mark.score >= SURE && !mark.behind && mark.source != Source::Text;
            is_button && is_wordless && is_shaped && !screen.notes.marks.iter().any(is_another)
        };
        let spots: Vec<Spot> =
            seen.scene.marks().iter().filter(is_candidate).map(|mark| on(cue, mark.rect, seen)).collect();
        // To an embedding, one caption looks much like another.
        let is_worded = Words::new(&target.text).len() > 1 || target.text.contains(char::is_numeric);
        if spots.is_empty() || target.twin.is_some() || is_worded {
            return Ok(None);
        }
        let others = screen.landmarks.iter().filter(|(rect, _)| rect.intersect(then).is_none()).map(|(_, it)| it);
        let known: Vec<Template> = std::iter::once(patch).chain(others).cloned().collect();
        let faces: Vec<Rect> = spots.iter().flat_map(|spot| spot.rect).collect();
        let probe = move |lens: Lens<'_>| -> Option<Vec<bool>> {
            let crop = |face: &Rect| Some(lens.frame.crop(*face).ok()?.convert(PixelFormat::Rgb));
            let crops: Vec<Image> = faces.iter().map(crop).collect::<Option<_>>()?;
            let pictures: Vec<_> = known.iter().map(Template::image).chain(&crops).map(Image::frame).collect();
            let vectors = lens.embedder?.embed(&pictures).ok()?;
            let has_pattern = |face: Rect| {
                let (scale, region) =
                    (face.height as f32 / then.height as f32, Some(face.grown(face.height, face.height)));
                let sized = FindOptions::at_scale(scale / SAME_SIZE..=scale * SAME_SIZE);
                let hit = known[0].find(lens.frame, &FindOptions { region, ignore_color: true, ..sized });
                hit.ok().flatten().is_some_and(|hit| face.contains(hit.rect.center()))
            };
            let is_alike = |(face, vector): (&Rect, &Vec<f32>)| {
                let cosine = |other: &Vec<f32>| vector.iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
                let own = cosine(&vectors[0]);
                let is_nearest = vectors[1..known.len()].iter().all(|other| cosine(other) < own);
                own >= REDRAWN && is_nearest || own >= RECOLOURED && has_pattern(*face)
            };
            Some(faces.iter().zip(&vectors[known.len()..]).map(is_alike).collect())
        };
        let (_, verdicts) = self.context.examine(Look::Glance, probe).await?;
        let judged: Vec<(Spot, bool)> = spots.into_iter().zip(verdicts.unwrap_or_default()).collect();
        Ok(only(&judged, |(_, is_alike)| *is_alike).map(|(spot, _)| *spot))
    }

    /// The model picks among what the guards leave, and is then asked again about that pick alone.
    async fn by_model(&mut self, cue: &Cue, seen: &Arc<Seen>, name: &str) -> Flow<Option<Spot>> {
        let Some(target) = cue.target.as_ref().filter(|_| self.context.options.chooser == ChooserKind::Model) else {
            return Ok(None);
        };
        let turn = self.context.list(seen, None);
        let taps: Vec<_> = turn.offered().filter(|it| it.mark.is_some()).map(|it| it.candidate.clone()).collect();
        let [name, text, called] = [name, &target.text, &target.name].map(|words| quote(words, CAPTION));
        let about = format!(
            "A recorded test has the step {name}. Its button had the text {text} and the name {called}. The game has \
             changed since."
        );
        let list: String = taps.iter().map(|tap| format!("\n{}. {}", tap.id, tap.label)).collect();
        let words: Vec<String> = taps.iter().map(|tap| tap.id.to_string()).chain([NONE.into()]).collect();
        let question = format!("{about}\nCandidates:{list}\n{NONE}. that button is gone\nWhich is that button now?");
        if taps.is_empty() {
            return Ok(None);
        }
        let answer = self.context.ask(&question, &words, &Drawing::Candidates(taps.clone())).await?;
        let picked = answer.and_then(|(word, _)| taps.into_iter().find(|tap| tap.id.to_string() == word));
        let Some((label, rect)) = picked.and_then(|tap| Some((tap.label.clone(), tap.rect?))) else { return Ok(None) };
        let question = format!("{about}\nYou would {label}. Does that do what the recorded button did?");
        let drawing = Drawing::Candidates(turn.candidates().into_iter().filter(|it| it.rect == Some(rect)).collect());
        let answer = self.context.ask(&question, &["yes".into(), "no".into()], &drawing).await?;
        Ok(answer.filter(|(word, _)| word == "yes").map(|_| on(cue, rect, seen)))
    }
}
