//! One case against one frame.
//!
//! Its own frame must give all that it gave before. A new frame of the same screen has other numbers and another deal,
//! so there the screen's name, its templates and whether the board is read as taught are checked.

use std::sync::Arc;

use tapsight_agent::cell_box;

use super::report::{Difference, Outcome, Subject};
use super::stored::{Case, Spot};
use crate::board_check::pair_up;
use crate::overlay::{Canvas, Color};
use crate::pack::{Eyes, Found, Pack, Seen, Sight};
use crate::text::ReadText;
use crate::{Board, BoardReader, Cell, Content, FindOptions, Frame, Place, Rect, Result};

/// A template is where it was if the two boxes overlap this much.
const SAME_PLACE: f32 = 0.5;
/// A new build's pieces have changed where more than one in this many is of no taught kind. Fewer are new bonuses.
const STRANGE_SHARE: usize = 10;
/// The most cells that a message lists.
const MAX_LISTED: usize = 6;

/// What a pack makes of a frame.
pub struct Looked {
    /// With those that do not count on this screen, so that one fault does not hide them all.
    pub hits: Vec<Found>,
    pub sight: Sight,
    pub board: Option<Board>,
}

pub fn look(pack: &Arc<Pack>, frame: &Frame<'_>, text: Option<&dyn ReadText>) -> Result<Looked> {
    let (mut eyes, mut reader) = (Eyes::new(pack.clone()), BoardReader::with_hints(pack.board_hints(frame.bounds()))?);
    let (hits, board) = (eyes.find_templates(frame)?, reader.read(frame));
    let lines = text.map(|text| text.read_all(frame)).transpose()?;
    let sight = eyes.see(frame, hits.clone(), &Seen { lines: lines.as_deref(), board, text })?;
    Ok(Looked { hits, sight, board: board.cloned() })
}

/// Checks `case` on the frame that was `kept`, or on a `new` one with its name.
pub fn check(
    pack: &Arc<Pack>,
    case: &Case,
    kept: &Frame<'_>,
    new: Option<(&str, &Frame<'_>)>,
    text: Option<&dyn ReadText>,
) -> Result<Outcome> {
    let (expected, frame) = (&case.expected, new.map_or(kept, |(_, frame)| frame));
    let looked = look(pack, frame, text.filter(|_| expected.text))?;
    let mut checking = Checking { pack, kept, frame, is_new: new.is_some(), looked: &looked, found: Vec::new() };
    for spot in &expected.templates {
        checking.template(spot)?;
    }
    if new.is_none() {
        checking.strays(case);
    }
    let (sight, unread) = (&looked.sight, expected.text && text.is_none());
    if let Some(screen) = expected.screen.as_ref().filter(|screen| !unread && Some(*screen) != sight.screen.as_ref()) {
        let actual = sight.screen.as_ref().map_or("it is not named".into(), |other| format!("it is named `{other}`"));
        checking.found.push(Difference::new(Subject::Screen, screen, actual));
    }
    for (name, value) in expected.counters.iter().filter(|_| !unread && new.is_none()) {
        let read = sight.counters.get(name);
        if read != Some(value) {
            let read = read.map_or("nothing is read".into(), |read| format!("{read} is read"));
            checking.found.push(Difference::new(Subject::Counter, name, format!("it was {value}, and {read}")));
        }
    }
    let wrong_cells = checking.board(case);
    let differences = checking.found;
    let pictures = (!differences.is_empty()).then(|| {
        let spots = expected.templates.iter().map(|spot| (&spot.name, spot.rect));
        let hits = looked.hits.iter().map(|hit| (&hit.name, hit.rect));
        [
            drawn(kept, spots, case.board.as_ref(), &wrong_cells, &differences),
            drawn(frame, hits, looked.board.as_ref(), &wrong_cells, &differences),
        ]
    });
    Ok(Outcome::new(&case.name, new.map(|(name, _)| name), differences, unread, pictures))
}

struct Checking<'a> {
    pack: &'a Pack,
    kept: &'a Frame<'a>,
    frame: &'a Frame<'a>,
    is_new: bool,
    looked: &'a Looked,
    found: Vec<Difference>,
}

impl Checking<'_> {
    fn template(&mut self, Spot { name, rect }: &Spot) -> Result<()> {
        let is_it = |hit: &Found| hit.name == *name && (self.is_new || hit.rect.overlap(*rect) >= SAME_PLACE);
        let told = self.found.iter().any(|known| known.name == *name);
        if told || self.looked.hits.iter().any(is_it) {
            return Ok(());
        }
        let looks: Vec<_> = self.pack.templates.iter().filter(|template| template.name == *name).collect();
        let Some(first) = looks.first() else {
            self.found.push(Difference::new(Subject::Template, name, "the pack no longer has it".into()));
            return Ok(());
        };
        let (place, mut nearest) = (self.moved(*rect), None);
        if let Some(region) = place.grown(place.width, place.height).intersect(self.frame.bounds()) {
            for template in &looks {
                let options = FindOptions { region: Some(region), ..FindOptions::default() };
                let miss = template.content.near_miss(self.frame, &options)?.map(|miss| (miss, *template));
                nearest = nearest.into_iter().chain(miss).max_by(|a, b| a.0.place.score.total_cmp(&b.0.place.score));
            }
        }
        let (template, place, why) = match nearest {
            Some((miss, template)) => {
                let (score, reason) = (miss.place.score, miss.reason.name());
                (template, miss.place.rect, format!("the nearest scores {score:.2}, with the wrong {reason}"))
            }
            None => (*first, place, "nothing like it is there".into()),
        };
        let difference = Difference::new(Subject::Template, name, format!("it is not found at {place}: {why}"));
        self.found.push(difference.showing(&template.content.image().frame(), self.frame, place));
        Ok(())
    }

    /// Where a box of the kept frame lies in this one.
    fn moved(&self, rect: Rect) -> Rect {
        let (from, to) = (self.kept.bounds(), self.frame.bounds());
        let scale = (to.width as f32 / from.width as f32).min(to.height as f32 / from.height as f32);
        let (centre, [width, height]) = (rect.center(), [rect.width, rect.height].map(|side| side as f32 * scale));
        let x = centre.x / from.width as f32 * to.width as f32 - width / 2.0;
        let y = centre.y / from.height as f32 * to.height as f32 - height / 2.0;
        Rect::new(x.round() as usize, y.round() as usize, width.round() as usize, height.round() as usize)
    }

    /// Templates that are found where they were not. One that is newer than the case is not judged.
    fn strays(&mut self, Case { expected, .. }: &Case) {
        for Found { name, rect, score, .. } in &self.looked.hits {
            let spots = || expected.templates.iter().filter(|spot| spot.name == *name);
            let known = expected.absent.contains(name) || spots().next().is_some();
            let template = self.pack.templates.iter().find(|template| template.name == *name);
            if let Some(template) = template.filter(|_| known && spots().all(|it| it.rect.overlap(*rect) < SAME_PLACE))
            {
                let says = format!("it is found at {rect} with a score of {score:.2}, where it was not");
                let difference = Difference::new(Subject::Template, name, says);
                self.found.push(difference.showing(&template.content.image().frame(), self.frame, *rect));
            }
        }
    }

    /// Returns the boxes of the cells that are wrong.
    fn board(&mut self, case: &Case) -> Vec<Rect> {
        let mut boxes = Vec::new();
        let says = match (&case.board, &self.looked.board) {
            (None, Some(read)) if case.expected.no_board => format!("one is read at {}, and none was", read.bounds()),
            (Some(_), None) => "none is found".into(),
            (Some(_), Some(read)) if self.is_new && case.taught => {
                let pieces = || read.cells.iter().filter(|cell| cell.content == Content::Piece);
                let strange = pieces().filter(|cell| cell.kind.and_then(|kind| read.name(kind)).is_none()).count();
                if strange * STRANGE_SHARE <= pieces().count() {
                    return boxes;
                }
                format!("{strange} of its {} pieces are of no taught kind", pieces().count())
            }
            (Some(board), Some(read)) if !self.is_new => {
                let wrong = misread_cells(board, read);
                if wrong.is_empty() {
                    return boxes;
                }
                boxes.extend(wrong.iter().map(|&(on, place)| cell_box(on, place)));
                let places = wrong.iter().take(MAX_LISTED).map(|(_, place)| place.to_string());
                let places: Vec<_> = places.chain((wrong.len() > MAX_LISTED).then(|| "and more".into())).collect();
                format!("cells are read otherwise ({} of them): {}", wrong.len(), places.join(", "))
            }
            _ => return boxes,
        };
        self.found.push(Difference::new(Subject::Board, "", says));
        boxes
    }
}

/// The cells of `expected` that are `read` as something else, and then the pieces that are read beside it, each with
/// the board that it is on. Kinds may have other numbers. What was unknown may be anything.
pub fn misread_cells<'a>(expected: &'a Board, read: &'a Board) -> Vec<(&'a Board, Place)> {
    let seen = |place| read.place_at(expected.center(place)).map_or(Cell::HOLE, |there| read[there]);
    let kinds = pair_up(expected.places().filter_map(|place| seen(place).kind.zip(expected[place].kind)).collect());
    let is_right = |place: &Place| {
        let (was, is) = (expected[*place], seen(*place));
        let same_kind = was.kind.is_none_or(|kind| is.kind.is_some_and(|look| kinds.contains(&(look, kind))));
        match was.content {
            Content::Unknown => true,
            Content::Piece | Content::Bonus => is.content == was.content && is.sure() && same_kind,
            _ => is.content == was.content && same_kind,
        }
    };
    let beside =
        read.places().filter(|&place| read[place].movable() && expected.place_at(read.center(place)).is_none());
    let wrong = expected.places().filter(|place| !is_right(place));
    wrong.map(|place| (expected, place)).chain(beside.map(|place| (read, place))).collect()
}

/// The frame with its templates and its board, and what differs in red.
fn drawn<'a>(
    frame: &Frame<'_>,
    templates: impl Iterator<Item = (&'a String, Rect)>,
    board: Option<&Board>,
    wrong_cells: &[Rect],
    differences: &[Difference],
) -> crate::Image {
    let mut overlay = Canvas::new(frame);
    if let Some(board) = board {
        overlay.board(board);
    }
    for &cell in wrong_cells {
        overlay.tint(cell, Color::RED).outline(cell, Color::RED);
    }
    for (name, rect) in templates {
        let differs = differences.iter().any(|it| it.subject == Subject::Template && it.name == *name);
        let color = if differs { Color::RED } else { Color::GREEN };
        overlay.outline(rect, color).tag(rect, name, color);
    }
    overlay.finish()
}
