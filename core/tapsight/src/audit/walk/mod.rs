//! Goes to the top of a list and then down to its end, keeping each page at its measured offset.

mod detail;
pub mod eyes;
mod hand;
pub mod offset;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tapsight_agent::Look;
use tapsight_agent::behaviour::{Context, End, Flow};

use self::eyes::{Eyes, Line, Origin};
use self::hand::{Hand, Manner, Way};
use self::offset::{Fit, Mark, fits, is_still, marks, repeat};
use super::album::Album;
use super::plan::Source;
use crate::{Rect, Stop};

/// The time between two looks that must agree, and how many are taken before a restless list is read as it is.
const REST: (Duration, usize) = (Duration::from_millis(120), 30);
/// How long a list is given to load more rows at its end.
const LOADING: Duration = Duration::from_millis(1500);
/// How far a stroke goes at most, as a part of the view. The rest is the overlap by which it is measured.
const REACH: f32 = 0.7;
/// The first goes this far, and each by this factor further than the last, since the list may glide.
const FIRST_REACH: f32 = 0.35;
const GROWTH: f32 = 1.25;
/// Among rows that are all alike, a stroke goes this part of a row, so that only one offset can be true.
const CREEP: f32 = 0.7;
/// A stroke that checks for an end has this part of the length of the one before, so that both cannot be whole rows.
const AGAIN: f32 = 0.62;
/// How many strokes back look for the last page, and after how many lost pages in a row the list is given up.
const RETRIES: usize = 3;
/// Fewer different texts than this can agree by chance.
const CONVINCING: usize = 3;
/// A list that takes more strokes than this many, and this many for each row of the master, goes round in a circle.
const STROKES: (usize, usize) = (2000, 4);

/// The rows that are allowed for where there is no master.
pub const UNKNOWN_ROWS: usize = 10_000;

pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn failure(cause: impl ToString) -> End {
    End::run(Stop::Error, cause.to_string())
}

pub struct Walker<'a> {
    context: &'a mut Context,
    pub eyes: Arc<Mutex<Eyes>>,
    pub album: Album,
    hand: Hand,
    /// Where rows have been seen to move.
    view: Rect,
    screen: Rect,
    /// What the latest look found.
    lines: Vec<Line>,
    marks: Vec<Mark>,
    strokes_left: usize,
    /// The album starts at the top of a list that scrolls.
    has_top: bool,
}

impl<'a> Walker<'a> {
    pub fn new(context: &'a mut Context, eyes: Eyes, rows: usize) -> Self {
        Self {
            context,
            eyes: Arc::new(Mutex::new(eyes)),
            album: Album::default(),
            hand: Hand::new(Way::Wheel),
            view: Rect::default(),
            screen: Rect::default(),
            lines: Vec::new(),
            marks: Vec::new(),
            strokes_left: STROKES.0 + STROKES.1 * rows,
            has_top: false,
        }
    }

    /// Fills the album. Whatever ends it early leaves a gap there.
    pub async fn walk(&mut self) -> Flow<()> {
        let walked = self.try_walk().await;
        if let Err(end) = &walked {
            self.album.doubt_rest(format!("the audit ended early: {}", end.reason));
        }
        if let Some(doubt) = self.album.doubts.last_mut().filter(|_| !self.has_top) {
            doubt.span.start = 0;
        }
        walked
    }

    async fn try_walk(&mut self) -> Flow<()> {
        self.context.observe_marks().await?;
        self.look(false).await?;
        // Rows may still be on their way.
        if !self.lines.iter().any(|line| lock(&self.eyes).knows(line)) {
            self.context.pause(LOADING).await?;
            lock(&self.eyes).start_again();
            self.look(false).await?;
        }
        let source = lock(&self.eyes).source;
        if source != Source::Pixels && !self.lines.iter().any(|line| line.origin == Origin::Told) {
            return Err(End::run(
                Stop::Unmet,
                "the device lists no elements with text, so the list can only be read from its pixels, against a master",
            ));
        }
        let around = |lines: &mut dyn Iterator<Item = &Line>| lines.map(|line| line.rect).reduce(Rect::union);
        let known: Vec<_> = self.lines.iter().filter(|line| lock(&self.eyes).knows(line)).cloned().collect();
        let Some(view) =
            around(&mut known.iter()).filter(|_| known.len() > 1).or_else(|| around(&mut self.lines.iter()))
        else {
            return Err(End::run(Stop::Unmet, "there is no text on the screen, and so no list"));
        };
        // The names alone leave no room beside them for a finger.
        let level = self.lines.iter().filter(|line| (view.y..view.bottom()).contains(&line.rect.y));
        let beside = level.map(|line| line.rect).filter(|rect| rect.x >= view.x).fold(view, Rect::union);
        self.view = Rect { y: view.y, height: view.height, ..beside };
        self.keep(None)?;
        if !self.find_way().await? {
            if let Some(why) = self.hand.hindrance.take() {
                self.album.doubt_rest(format!("the list could not be scrolled: {why}"));
            }
            return Ok(());
        }
        self.climb().await?;
        lock(&self.eyes).look_closely();
        self.look(false).await?;
        (self.album, self.has_top) = (Album::default(), true);
        self.keep(None)?;
        self.descend().await
    }

    /// Tries the wheel and then a drag, each way. False for a list that does not move.
    async fn find_way(&mut self) -> Flow<bool> {
        for way in [Way::Wheel, Way::Drag] {
            self.hand = Hand::new(way);
            let tries =
                [(FIRST_REACH, Manner::Plain), (-FIRST_REACH, Manner::Plain), (AGAIN * FIRST_REACH, Manner::Central)];
            for (reach, manner) in tries {
                let before = self.marks.clone();
                if !self.stroke(self.stroke_for(reach * self.view.height as f32), manner).await? {
                    break;
                }
                if !is_still(&before, &self.marks, self.view) {
                    if let [fit] = fits(&before, &self.marks)[..] {
                        self.view =
                            Rect { x: fit.from.x, width: fit.from.width, ..self.view }.union(fit.from).union(fit.to);
                    }
                    self.hand.is_proven = true;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Goes back until two strokes of different lengths leave the list where it is.
    async fn climb(&mut self) -> Flow<()> {
        let (mut pixels, mut stills) = (self.view.height as f32, 0);
        while stills < 2 {
            let (before, fling) = (self.marks.clone(), pixels > 2.0 * self.view.height as f32);
            let stroke = self.stroke_for(if stills == 0 { -pixels } else { -AGAIN * AGAIN * self.view.height as f32 });
            let manner = if stills > 0 {
                Manner::Central
            } else if fling {
                Manner::Flung
            } else {
                Manner::Plain
            };
            self.must_stroke(stroke, manner).await?;
            stills = if is_still(&before, &self.marks, self.view) { stills + 1 } else { 0 };
            pixels = (2.0 * pixels).min(1e6);
        }
        Ok(())
    }

    async fn descend(&mut self) -> Flow<()> {
        let (mut reach, mut stills, mut losses) = (FIRST_REACH, 0, 0);
        // Whether the last move was told from its twins by its length alone, which an end would have cut short.
        let (mut base, mut at, mut guessed) = (self.marks.clone(), 0.0, false);
        while stills < 2 {
            let mut pixels = reach * self.view.height as f32;
            let repeat = repeat(&base, self.view);
            if let Some(repeat) = repeat {
                // The last row that is unlike the rest has to stay in view.
                let room = repeat.broken_at.map_or(0.0, |top| top as f32 - self.view.y as f32 - repeat.period / 2.0);
                pixels = pixels.min(room.max(CREEP * repeat.period));
            }
            if stills > 0 {
                self.context.pause(LOADING).await?;
                pixels *= AGAIN;
            }
            let stroke = self.stroke_for(pixels);
            self.must_stroke(stroke, if stills > 0 { Manner::Central } else { Manner::Plain }).await?;
            let (least, most) = self.hand.expects(stroke);
            if is_still(&base, &self.marks, self.view) {
                let may_have_moved = repeat.is_some_and(|it| it.broken_at.is_none() && most >= it.period);
                (stills, guessed) = (stills + usize::from(at >= 0.0), guessed || may_have_moved);
                at = 0.0;
                continue;
            }
            let mut found = fits(&base, &self.marks);
            found.retain(|fit| fit.rise > at && (fit.texts >= CONVINCING || fit.rise - at <= GROWTH * most));
            let within = |low: f32| {
                found.iter().filter(|fit| (low..=most).contains(&(fit.rise - at))).copied().collect::<Vec<_>>()
            };
            let nearest = found.iter().copied().min_by_key(|fit| (fit.rise - at - (least + most) / 2.0).abs() as usize);
            let fit = match (&found[..], &within(0.0)[..], &within(least)[..]) {
                ([fit], ..) | (_, [fit], _) => {
                    self.hand.learn(stroke, fit.rise - at);
                    guessed = false;
                    Some(*fit)
                }
                (.., [fit]) => {
                    guessed = true;
                    Some(*fit)
                }
                ([_, ..], ..) if repeat.is_some() => {
                    self.album.doubt("rows here are all alike, and the scroll could not be measured to the row");
                    nearest
                }
                _ => {
                    reach = (reach / 2.0).max(FIRST_REACH / 2.0);
                    self.retrace(&base, stroke).await?
                }
            };
            (stills, reach) = (0, (reach * GROWTH).min(REACH));
            match fit {
                Some(fit) if fit.rise <= 0.0 => {
                    at = fit.rise;
                    continue;
                }
                Some(_) => losses = 0,
                None if losses == RETRIES => return Err(End::run(Stop::NoProgress, "the list was lost from sight")),
                None => {
                    losses += 1;
                    self.album.doubt("two pages had nothing in common, so rows may be skipped or counted twice");
                }
            }
            self.keep(fit)?;
            (base, at) = (self.marks.clone(), 0.0);
        }
        // A game that has frozen, or has put up a dialog, does not scroll on either.
        self.must_stroke(self.stroke_for(-AGAIN * FIRST_REACH * self.view.height as f32), Manner::Central).await?;
        if is_still(&base, &self.marks, self.view) && !guessed {
            self.album.doubt_rest("the list stopped moving either way, so this may not be its end".into());
        }
        if guessed {
            self.album.doubt_rest("the list ends in rows that are all alike, and they could not be counted".into());
        }
        Ok(())
    }

    /// Goes back in short strokes until the page `base` is in sight again.
    async fn retrace(&mut self, base: &[Mark], stroke: f32) -> Flow<Option<Fit>> {
        let back = self.stroke_for(-self.hand.expects(stroke).1 / 2.0);
        for _ in 0..RETRIES {
            self.must_stroke(back, Manner::Plain).await?;
            if is_still(base, &self.marks, self.view) {
                return Ok(Some(Fit::NONE));
            }
            if let [fit] = fits(base, &self.marks)[..] {
                return Ok(Some(fit));
            }
        }
        Ok(None)
    }

    fn stroke_for(&self, pixels: f32) -> f32 {
        self.hand.stroke_for(pixels, self.view, self.screen)
    }

    async fn stroke(&mut self, stroke: f32, manner: Manner) -> Flow<bool> {
        self.strokes_left =
            self.strokes_left.checked_sub(1).ok_or_else(|| End::run(Stop::Limit, "the list does not end"))?;
        let made = self.hand.stroke(self.context, stroke, manner, self.view, &self.lines).await?;
        if made {
            self.look(false).await?;
        }
        Ok(made)
    }

    async fn must_stroke(&mut self, stroke: f32, manner: Manner) -> Flow<()> {
        // The second look turns a stroke down where something has just slid under it.
        for _ in 0..RETRIES {
            if self.stroke(stroke, manner).await? {
                return Ok(());
            }
        }
        let why = self.hand.hindrance.take().unwrap_or_default();
        Err(End::run(Stop::NoProgress, format!("the list could not be scrolled: {why}")))
    }

    /// Reads the list, or the `whole` screen, once it is at rest.
    async fn look(&mut self, whole: bool) -> Flow<()> {
        for turn in 0..REST.1 {
            let eyes = Arc::clone(&self.eyes);
            let read = self
                .context
                .examine(Look::Marks, move |lens| lock(&eyes).read(&lens, whole).map_err(|it| it.to_string()));
            let (observation, lines) = read.await?;
            self.screen = Rect::new(0, 0, observation.size.0, observation.size.1);
            self.lines = lines.map_err(failure)?;
            let before = std::mem::replace(&mut self.marks, marks(&self.lines));
            if turn > 0 && is_still(&before, &self.marks, if self.view.is_empty() { self.screen } else { self.view }) {
                break;
            }
            self.context.pause(REST.0).await?;
            let eyes = Arc::clone(&self.eyes);
            if self.context.examine(Look::Glance, move |lens| lock(&eyes).is_unchanged(lens.frame)).await?.1 {
                break;
            }
        }
        Ok(())
    }

    /// Adds the latest look to the album. With no `fit`, nothing is known of how it joins the page before.
    fn keep(&mut self, fit: Option<Fit>) -> Flow<()> {
        if let Some(fit) = fit {
            self.view = self.view.union(fit.from).union(fit.to);
        }
        let eyes = lock(&self.eyes);
        let image = eyes.last.as_ref().expect("a look comes first");
        self.album.add(image, self.lines.clone(), fit).map_err(failure)
    }
}
