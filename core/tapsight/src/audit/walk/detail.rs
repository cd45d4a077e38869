//! Opens each row's own page, from the end of the list back to its top.

use tapsight_agent::behaviour::{End, Entry, Flow, Intent};
use tapsight_pack::words::Words;

use super::eyes::Line;
use super::hand::Manner;
use super::offset::{Mark, fits, is_still, marks, stays};
use super::{FIRST_REACH, REACH, RETRIES, Walker, failure, lock};
use crate::audit::album::Album;
use crate::marks::Sign;
use crate::{Action, Effect, Origin, Point, Rect, Stop};

/// How many kept pages are tried for a look, nearest first, besides the top of the list.
const NEAR_PAGES: usize = 4;

impl Walker<'_> {
    /// For each of `targets`, which are in the list's own pixels, its page in `details` or why there is none.
    pub async fn open_all(
        &mut self,
        targets: &[Option<Rect>],
        close: Option<&str>,
        details: &mut Album,
    ) -> (Vec<Result<usize, String>>, Flow<()>) {
        let mut opened = vec![Err(String::new()); targets.len()];
        let end = self.album.pages.last().map_or(0.0, |page| page.offset as f32);
        let mut at = self.locate(end).unwrap_or(end);
        for (left, &target) in targets.iter().enumerate().rev() {
            let Some(target) = target else {
                opened[left] = Err("its page was not opened: it has no name or icon to tap among the fields".into());
                continue;
            };
            match self.open(target, &mut at, close, details).await {
                Ok(page) => opened[left] = page,
                Err(end) => {
                    opened[..=left].fill(Err(format!("its page was not opened: {}", end.reason)));
                    return (opened, Err(end));
                }
            }
        }
        (opened, Ok(()))
    }

    async fn open(
        &mut self,
        target: Rect,
        at: &mut f32,
        close: Option<&str>,
        details: &mut Album,
    ) -> Flow<Result<usize, String>> {
        let Some(point) = self.bring(target, at).await? else {
            return Ok(Err("it could not be brought into view again".into()));
        };
        let list = self.marks.clone();
        let seen = self.context.observe_marks().await?;
        let entry = Entry::input("open a row", Action::Tap { at: point }, Origin::Gesture, Intent::Other);
        match self.context.attempt(&seen, entry, "to read its page").await? {
            Err(removal) => return Ok(Err(format!("its page was not opened, for the guard {removal}"))),
            Ok(Effect::Withheld) => return Ok(Err("its page was not opened: the tap was turned down".into())),
            Ok(_) => self.look(true).await?,
        }
        let mut new = self.new_lines(&list);
        if new.is_empty() {
            self.context.pause(super::LOADING).await?;
            self.look(true).await?;
            new = self.new_lines(&list);
        }
        if new.is_empty() {
            return Ok(Err("a tap on it opened nothing".into()));
        }
        details.add(lock(&self.eyes).last.as_ref().expect("a look comes first"), new.clone(), None).map_err(failure)?;
        self.come_back(&list, &new, at, close).await?;
        Ok(Ok(details.pages.len() - 1))
    }

    /// What the list does not have. A dialog leaves the list in sight behind it.
    fn new_lines(&self, list: &[Mark]) -> Vec<Line> {
        let region = lock(&self.eyes).region(self.screen);
        let new: Vec<_> = self.lines.iter().filter(|line| !stays(line, list)).cloned().collect();
        // What is outside the list's region was not read before, and is no sign of a page.
        let is_open =
            marks(&new).iter().any(|mark| region.contains(mark.rect.center())) || self.marks.len() < list.len();
        if is_open { new } else { Vec::new() }
    }

    /// Scrolls until `target` is clear of the view's rim, and gives its place on the screen.
    async fn bring(&mut self, target: Rect, at: &mut f32) -> Flow<Option<Point>> {
        let mut stills = 0;
        while stills < RETRIES {
            let point = Point::new(target.center().x, target.center().y - *at);
            let is_shown = self.marks.iter().any(|mark| mark.rect.contains(point));
            let is_clear = (self.view.y as f32..self.view.bottom() as f32).contains(&point.y);
            if is_clear && (is_shown || stills > 0) || is_shown && (stills > 0 || self.album.pages.len() == 1) {
                return Ok(Some(point));
            }
            let reach = self.view.height as f32;
            let pixels =
                (point.y - self.view.center().y - FIRST_REACH / 2.0 * reach).clamp(-REACH * reach, REACH * reach);
            self.must_stroke(self.stroke_for(pixels), Manner::Plain).await?;
            let now =
                self.locate(*at + pixels).ok_or_else(|| End::run(Stop::NoProgress, "the list was lost from sight"))?;
            stills += usize::from((now - *at).abs() < 1.0 || is_clear);
            *at = now;
        }
        Ok(None)
    }

    /// The offset of the latest look, by the kept pages.
    fn locate(&self, expected: f32) -> Option<f32> {
        let pages = &self.album.pages;
        let middle = pages.partition_point(|page| (page.offset as f32) < expected);
        let mut near: Vec<_> =
            pages[middle.saturating_sub(NEAR_PAGES)..pages.len().min(middle + NEAR_PAGES)].iter().collect();
        near.sort_by_key(|page| page.offset.abs_diff(expected as usize));
        near.into_iter().chain(pages.first()).find_map(|page| {
            let kept = marks(&page.lines);
            let rises = match is_still(&kept, &self.marks, self.view) {
                true => vec![0.0],
                false => fits(&kept, &self.marks).iter().map(|fit| fit.rise).collect(),
            };
            rises.into_iter().map(|rise| page.offset as f32 + rise).min_by_key(|at| (at - expected).abs() as usize)
        })
    }

    /// Closes the page, and finds out where the list then is.
    async fn come_back(&mut self, list: &[Mark], page: &[Line], at: &mut f32, close: Option<&str>) -> Flow<()> {
        for sign in [Some(Sign::Close), None, Some(Sign::Back)] {
            let seen = self.context.observe_marks().await?;
            let front = || seen.scene.marks().iter().filter(|mark| !mark.behind);
            let says = |text: &str| close.is_some_and(|close| Words::new(text).are(&Words::new(close)));
            let worded = self.lines.iter().find(|line| says(&line.text)).map(|line| line.rect);
            let drawn = || front().find(|mark| sign.is_some() && mark.sign == sign).map(|mark| mark.rect);
            let action = match worded.filter(|_| sign == Some(Sign::Close)).or_else(drawn) {
                Some(rect) => Action::Tap { at: rect.center() },
                None if sign.is_none() => Action::Back,
                None => continue,
            };
            let entry = Entry::input("close the row's page", action, Origin::Gesture, Intent::Other);
            if self.context.attempt(&seen, entry, "to go back to the list").await?.is_err() {
                continue;
            }
            self.look(false).await?;
            let is_open = 2 * page.iter().filter(|line| stays(line, &self.marks)).count() > page.len();
            let found = if is_still(list, &self.marks, self.view) { Some(*at) } else { self.locate(*at) };
            if let Some(found) = found.filter(|_| !is_open) {
                *at = found;
                return Ok(());
            }
        }
        Err(End::run(Stop::NoProgress, "a row's page would not close: name its button with --close"))
    }
}
