//! The pages of a list, stitched into one long strip. A box in the list's own pixels counts from the first page's top.

use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::walk::eyes::{Line, Origin};
use super::walk::lock;
use super::walk::offset::{Fit, marks, stays};
use crate::{Error, Image, Rect, Result, files};

/// How many pages are held decoded. Rows are read in order, and each is on two or three.
const DECODED: usize = 6;
/// Lines of two pages that overlap by this share of the smaller are one.
const SAME: f32 = 0.3;
/// The height of the bands in which lines are looked up.
const BAND: usize = 64;

pub struct Page {
    /// How far the list was scrolled.
    pub offset: usize,
    /// In the frame's pixels.
    pub lines: Vec<Line>,
    pub bounds: Rect,
    /// The rows of pixels that are known to show the list, and no header over it.
    clear: Range<usize>,
    /// Its picture in the spool.
    bytes: Range<u64>,
}

/// A stretch of the list in which rows may have been skipped.
#[derive(Debug, Clone)]
pub struct Doubt {
    pub span: Range<usize>,
    pub why: String,
}

#[derive(Default)]
pub struct Album {
    pub pages: Vec<Page>,
    pub doubts: Vec<Doubt>,
    /// What holds all that was seen to move, in the frame's pixels.
    pub moving: Option<Rect>,
    /// A long list's pictures would not fit in memory.
    spool: Option<File>,
    decoded: Mutex<VecDeque<(usize, Arc<Image>)>>,
}

fn spooling(cause: std::io::Error) -> Error {
    Error::write(std::env::temp_dir(), cause)
}

impl Album {
    /// Adds a page that `fit` joins to the last, or else that lies well past it.
    pub fn add(&mut self, image: &Image, lines: Vec<Line>, fit: Option<Fit>) -> Result<()> {
        let spool = match &mut self.spool {
            Some(spool) => spool,
            none => none.insert(tempfile::tempfile().map_err(spooling)?),
        };
        let (png, bounds) = (files::encode_png(&image.frame()), image.frame().bounds());
        let start =
            spool.seek(SeekFrom::End(0)).and_then(|start| spool.write_all(&png).map(|()| start)).map_err(spooling)?;
        let mut page =
            Page { offset: 0, lines, bounds, clear: 0..bounds.height, bytes: start..start + png.len() as u64 };
        match (self.pages.last_mut(), fit) {
            (Some(last), Some(fit)) => {
                (page.offset, page.clear.start) = (last.offset + fit.rise.round() as usize, fit.to.y);
                last.clear.end = fit.from.bottom();
                self.moving = Some(self.moving.unwrap_or(fit.to).union(fit.from).union(fit.to));
            }
            (Some(last), None) => page.offset = last.offset + 2 * last.bounds.height,
            (None, _) => {}
        }
        self.pages.push(page);
        Ok(())
    }

    /// Notes that the next page may not follow from the last.
    pub fn doubt(&mut self, why: &str) {
        let (from, height) = self.pages.last().map_or((0, 0), |page| (page.offset, page.bounds.height));
        match self.doubts.last_mut().filter(|last| last.why == why && last.span.end >= from) {
            Some(last) => last.span.end = from + 3 * height,
            None => self.doubts.push(Doubt { span: from..from + 3 * height, why: why.into() }),
        }
    }

    /// Notes that the list may go on past the last page.
    pub fn doubt_rest(&mut self, why: String) {
        let from = self.pages.last().map_or(0, |page| page.offset + page.bounds.height / 2);
        self.doubts.push(Doubt { span: from..usize::MAX, why });
    }

    /// Each line of the list once, from the top, as the page that had it nearest its middle read it.
    pub fn stitch(&self) -> Vec<Line> {
        let mut all = Vec::new();
        for (at, page) in self.pages.iter().enumerate() {
            let neighbour = self.pages.get(at + 1).or_else(|| self.pages.get(at.checked_sub(1)?));
            let others = neighbour.map(|page| marks(&page.lines)).unwrap_or_default();
            let is_fixed =
                |line: &Line| self.moving.is_some_and(|it| !it.contains(line.rect.center())) && stays(line, &others);
            for line in page
                .lines
                .iter()
                .filter(|line| page.clear.contains(&(line.rect.center().y as usize)) && !is_fixed(line))
            {
                let rect = Rect { y: line.rect.y + page.offset, ..line.rect };
                all.push((self.off_middle(page, line.rect), at, Line { rect, ..line.clone() }));
            }
        }
        all.sort_by_key(|(off_middle, ..)| *off_middle);
        let (mut bands, mut kept) = (HashMap::<usize, Vec<(usize, Origin, Rect)>>::new(), Vec::new());
        for (_, page, line) in all {
            let reach = || line.rect.y / BAND..=line.rect.bottom() / BAND;
            let is_twin = |&(other, origin, rect): &(usize, Origin, Rect)| {
                other != page && origin == line.origin && rect.share_in(line.rect).max(line.rect.share_in(rect)) > SAME
            };
            if !reach().filter_map(|band| bands.get(&band)).flatten().any(is_twin) {
                reach().for_each(|band| bands.entry(band).or_default().push((page, line.origin, line.rect)));
                kept.push(line);
            }
        }
        kept.sort_by_key(|line| (line.rect.y, line.rect.x));
        kept
    }

    fn off_middle(&self, page: &Page, rect: Rect) -> usize {
        (rect.center().y - self.moving.unwrap_or(page.bounds).center().y).abs() as usize
    }

    /// The pages that show the middle of a box of the list, best first, each with the box's place on it.
    pub fn views(&self, rect: Rect) -> Vec<(usize, Rect)> {
        let middle = rect.center().y as usize;
        let last = self.pages.partition_point(|page| page.offset <= middle);
        let mut views = Vec::new();
        for (at, page) in
            self.pages[..last].iter().enumerate().rev().take_while(|(_, it)| middle - it.offset < it.bounds.height)
        {
            let top = rect.y.saturating_sub(page.offset);
            let place = Rect { y: top, height: rect.bottom() - page.offset - top, ..rect }.intersect(page.bounds);
            let is_hidden = !page.clear.contains(&(middle - page.offset));
            views.extend(place.map(|place| (is_hidden, self.off_middle(page, place), at, place)));
        }
        views.sort_by_key(|&(is_hidden, off_middle, ..)| (is_hidden, off_middle));
        let clear = views.iter().filter(|view| !view.0).count();
        views.into_iter().take(clear.max(1)).map(|(.., at, place)| (at, place)).collect()
    }

    pub fn image(&self, page: usize) -> Result<Arc<Image>> {
        let mut decoded = lock(&self.decoded);
        if let Some((_, image)) = decoded.iter().find(|(at, _)| *at == page) {
            return Ok(Arc::clone(image));
        }
        let (Range { start, end }, mut png) = (self.pages[page].bytes.clone(), Vec::new());
        let mut spool = self.spool.as_ref().expect("a page has been added");
        spool
            .seek(SeekFrom::Start(start))
            .and_then(|_| spool.take(end - start).read_to_end(&mut png))
            .map_err(spooling)?;
        let image = Arc::new(files::decode(&png)?);
        decoded.push_front((page, Arc::clone(&image)));
        decoded.truncate(DECODED);
        Ok(image)
    }

    /// The best picture of a box of the list.
    pub fn crop(&self, rect: Rect) -> Result<Option<Image>> {
        let crop = |&(page, place): &(usize, Rect)| Ok(self.image(page)?.frame().crop(place)?.to_image());
        self.views(rect).first().map(crop).transpose()
    }
}
