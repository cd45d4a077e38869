//! Makes one ranked list of what was seen and what the host knows.

use super::decode::{Scene, Shape};
use super::{Given, Mark, Source};
use crate::Rect;

/// Boxes that overlap this much are of one thing.
const SAME: f32 = 0.5;
/// A box is on another when this share of it is.
pub const ON: f32 = 0.7;
/// A template may show only a button's caption or icon. A shape with more times its area is a panel around it.
const MOST_AROUND_HIT: usize = 6;
/// A box with less than the first share on another is beside it, and one with more than the second is a part of it.
const APART: f32 = 0.25;
const WITHIN: f32 = 0.85;
/// A part covers at most this share of its whole.
const MOST_PART: f32 = 0.35;
/// A shape with a lower score is too doubtful to stand for a hit, or to clash with a likelier shape.
const LIKELY: f32 = 0.4;
/// The share of its score that a shape loses for lying on a sure one, whose icon or label it then most likely is.
const PART_PENALTY: f32 = 0.6;
/// Shapes that are left with less are not marks.
const LEAST_SCORE: f32 = 0.04;
/// Text that looks like no button is now and then a link.
const TEXT_SCORE: f32 = 0.08;
/// A pack's author pointed at a template, which outranks any guess, and the game's own word outranks that.
const HIT_SCORE: f32 = 0.99;

/// Best first, without numbers. Only elements have text yet.
pub fn merge(scene: &Scene, given: &Given<'_>, frame: Rect) -> Vec<Mark> {
    let mut marks = shapes(&scene.shapes);
    for &(name, rect) in given.hits {
        if let Some(rect) = rect.intersect(frame) {
            add_hit(&mut marks, name, rect);
        }
    }
    let mut supplied = Vec::new();
    for element in given.elements {
        let Some(rect) = element.rect.intersect(frame) else { continue };
        // The game knows better than the pixels, also where it says that a button is off.
        let is_twin = |mark: &mut Mark| mark.rect.overlap(rect) > SAME && (element.tappable || mark.name.is_none());
        let twins: Vec<Mark> = marks.extract_if(.., is_twin).collect();
        let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        supplied.extend(element.tappable.then(|| Mark {
            text: given(&element.text),
            // A pack's rules go by the names of its templates.
            name: twins.iter().find_map(|twin| twin.name.clone()).or_else(|| given(&element.name)),
            sign: twins.iter().find_map(|twin| twin.sign),
            ..plain(rect, 1.0, Source::Element)
        }));
    }
    marks.append(&mut supplied);
    let boxes = || marks.iter().map(|mark| mark.rect).chain(given.elements.iter().map(|element| element.rect));
    let alone = scene.lines.iter().filter(|line| boxes().all(|rect| line.share_in(rect) < ON));
    marks.extend(alone.map(|&line| plain(line, TEXT_SCORE, Source::Text)).collect::<Vec<_>>());
    for mark in &mut marks {
        mark.behind = scene.dialog.as_ref().is_some_and(|dialog| dialog.hides(mark.rect));
    }
    marks.sort_by(|a, b| a.behind.cmp(&b.behind).then(b.score.total_cmp(&a.score)));
    marks
}

fn plain(rect: Rect, score: f32, source: Source) -> Mark {
    Mark { number: 0, rect, text: None, name: None, score, source, sign: None, behind: false }
}

/// `shapes` come likeliest first.
fn shapes(shapes: &[Shape]) -> Vec<Mark> {
    let mut marks: Vec<Mark> = Vec::new();
    for shape in shapes {
        if shape.score < LIKELY && marks.iter().any(|stronger| clashes(shape.rect, stronger.rect)) {
            continue;
        }
        let under = marks.iter().find(|stronger| shape.rect.share_in(stronger.rect) > ON);
        // The surer a shape is of itself, the less it matters what it lies on.
        let doubt = under.map_or(0.0, |under| PART_PENALTY * under.score * (1.0 - shape.score));
        let score = (shape.score * (1.0 - doubt)).min(HIT_SCORE.next_down());
        marks.extend(
            (score >= LEAST_SCORE).then(|| Mark { sign: shape.sign, ..plain(shape.rect, score, Source::Shape) }),
        );
    }
    marks
}

/// Controls lie apart, or a small one lies on a large one. Other boxes are two guesses at one thing.
fn clashes(a: Rect, b: Rect) -> bool {
    let (small, large) = if a.area() < b.area() { (a, b) } else { (b, a) };
    let share = small.share_in(large);
    share > APART && (share < WITHIN || small.overlap(large) > MOST_PART)
}

fn add_hit(marks: &mut Vec<Mark>, name: &str, hit: Rect) {
    let fits = |mark: &Mark| {
        let holds =
            mark.score > LIKELY && hit.share_in(mark.rect) > ON && mark.rect.area() <= MOST_AROUND_HIT * hit.area();
        mark.source == Source::Shape && (holds || mark.rect.overlap(hit) > SAME)
    };
    let best = (0..marks.len())
        .filter(|&index| fits(&marks[index]))
        .max_by(|&a, &b| marks[a].score.total_cmp(&marks[b].score));
    let shape = best.map(|index| marks.remove(index));
    marks.retain(|mark| mark.source != Source::Shape || mark.rect.overlap(hit) <= SAME);
    let rect = shape.as_ref().map(|shape| shape.rect).filter(|rect| rect.overlap(hit) <= SAME).unwrap_or(hit);
    let sign = shape.and_then(|shape| shape.sign);
    marks.push(Mark { name: Some(name.to_owned()), sign, ..plain(rect, HIT_SCORE, Source::Template) });
}
