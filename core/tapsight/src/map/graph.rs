//! The map as an SVG picture: a tree of the shortest ways from the first screen, with the other ways drawn lightly.

use std::collections::{BTreeMap, VecDeque};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tapsight_agent::behaviour::shorten;
use tapsight_pack::{Map, Means, ScreenKind, Way};
use tapsight_runs::markup_text as escape;

use super::outline::is_untried;

/// A screen's card, and the picture on it, in pixels.
const CARD: (f32, f32) = (180.0, 152.0);
const PICTURE: (f32, f32) = (168.0, 108.0);
/// From one card to the next, and the margin around them all.
const PITCH: (f32, f32) = (330.0, 172.0);
const MARGIN: f32 = 30.0;
const LABEL_LETTERS: usize = 20;
const STYLE: &str = "text{font:13px sans-serif;fill:#1d2330;text-anchor:middle}.name{font-weight:bold;font-size:15px}\
    .left{fill:#9a4b00;font-size:11px}.way{text-anchor:end;stroke:#fff;stroke-width:4;paint-order:stroke}\
    .key{text-anchor:start;fill:#5a6170}rect{fill:#f4f6fa;stroke:#7d8596}.dialog{fill:#fff6e0;stroke:#c98a35}\
    path{fill:none;stroke:#2b3550;stroke-width:1.8}.other{stroke:#2b8be6;stroke-width:1.2;stroke-dasharray:5 4}\
    marker path{fill:context-stroke;stroke:none}";
const KEY: &str =
    "Solid: the shortest way there, with two heads where a way leads back. Dashed: other ways. Yellow: a dialog.";

type Xy = (f32, f32);

/// `jpegs` are the screens' pictures, by number.
pub fn draw(map: &Map, jpegs: &BTreeMap<u32, Vec<u8>>) -> String {
    let parents = parents(map);
    let places = lay_out(&parents);
    let far = places.iter().fold((0.0_f32, 0.0_f32), |far, at| (far.0.max(at.0), far.1.max(at.1)));
    let (width, height) = ((far.0 + PITCH.0).max(2.5 * PITCH.0), far.1 + CARD.1 + 1.5 * MARGIN);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' width='{width}' height='{height}' \
         style='background:#fff'>\n<style>{STYLE}</style>\n<marker id='head' viewBox='0 0 10 10' refX='9' refY='5' \
         markerWidth='11' markerHeight='11' markerUnits='userSpaceOnUse' orient='auto-start-reverse'>\
         <path d='M0 0L10 5L0 10z'/></marker>\n<text class='key' x='{MARGIN}' y='{}'>{KEY}</text>\n",
        height - MARGIN / 2.0
    );
    let mut links: BTreeMap<(usize, usize), Vec<&Way>> = BTreeMap::new();
    for (from, _, way) in map.ways() {
        map.ends(way).filter(|&to| to != from).for_each(|to| links.entry((from, to)).or_default().push(way));
    }
    let mut labels = String::new();
    for (&(from, to), ways) in links.iter().filter(|&(&(from, to), _)| parents[from] != Some(to)) {
        let (start, end) = (places[from], places[to]);
        let said = escape(&ways.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "));
        let (class, path) = if parents[to] == Some(from) {
            let (x, y) = (end.0 - 16.0, end.1 + CARD.1 / 2.0 - 7.0);
            labels += &format!("<text class='way' x='{x}' y='{y}'>{}</text>\n", escape(&label(ways)));
            let both = if links.contains_key(&(to, from)) { "marker-start='url(#head)'" } else { "" };
            (both, branch(start, end))
        } else {
            ("class='other'", curve(start, end))
        };
        svg += &format!("<path {class} marker-end='url(#head)' d='{path}'><title>{said}</title></path>\n");
    }
    svg.extend(places.iter().enumerate().map(|(screen, &at)| card(map, screen, at, jpegs.get(&map[screen].picture))));
    svg + &labels + "</svg>\n"
}

/// The screen before each on a shortest way from the first. One that no way leads to begins a tree of its own.
fn parents(map: &Map) -> Vec<Option<usize>> {
    let count = map.screens.0.len();
    let (mut parents, mut reached) = (vec![None; count], vec![false; count]);
    for root in 0..count {
        let mut queue = VecDeque::from_iter((!std::mem::replace(&mut reached[root], true)).then_some(root));
        while let Some(screen) = queue.pop_front() {
            for end in map[screen].ways.iter().flat_map(|way| map.ends(way)) {
                if !std::mem::replace(&mut reached[end], true) {
                    parents[end] = Some(screen);
                    queue.push_back(end);
                }
            }
        }
    }
    parents
}

/// Each card's top left. A screen stands level with the first that it leads to, and the others follow below.
fn lay_out(parents: &[Option<usize>]) -> Vec<Xy> {
    let children = |parent: Option<usize>| (0..parents.len()).rev().filter(move |&screen| parents[screen] == parent);
    let (mut places, mut row) = (vec![(0.0, 0.0); parents.len()], 0.0);
    let mut stack: Vec<(usize, f32)> = children(None).map(|root| (root, 0.0)).collect();
    while let Some((screen, column)) = stack.pop() {
        places[screen] = (MARGIN + column * PITCH.0, MARGIN + row * PITCH.1);
        let before = stack.len();
        stack.extend(children(Some(screen)).map(|child| (child, column + 1.0)));
        row += f32::from(stack.len() == before);
    }
    places
}

/// From the middle of one card's right side, down a trunk, to the middle of the other's left.
fn branch((x, y): Xy, (right, down): Xy) -> String {
    let (start, middle) = (x + CARD.0, CARD.1 / 2.0);
    format!("M{start} {}H{}V{}H{right}", y + middle, start + 22.0, down + middle)
}

/// Between the lower parts of the two cards' nearer sides, or round their right where one is above the other.
fn curve(from: Xy, to: Xy) -> String {
    let side = |at: Xy, other: Xy| if other.0 < at.0 { (at.0, -1.0) } else { (at.0 + CARD.0, 1.0) };
    let ((x, out), (end, back), bend) = (side(from, to), side(to, from), (PITCH.0 - CARD.0) * 0.7);
    let (y, down) = (from.1 + 0.85 * CARD.1, to.1 + 0.7 * CARD.1);
    format!("M{x} {y}C{} {y} {} {down} {end} {down}", x + out * bend, end + back * bend)
}

fn label(ways: &[&Way]) -> String {
    let first = match ways[0] {
        Way { by: Means::Tap, text, name, sign, .. } => {
            [text, name, sign].into_iter().find(|it| !it.is_empty()).map_or("an icon".into(), String::clone)
        }
        way => way.to_string(),
    };
    shorten(&first, LABEL_LETTERS - 4 * usize::from(ways.len() > 1)) + if ways.len() > 1 { " etc." } else { "" }
}

fn card(map: &Map, screen: usize, (x, y): Xy, jpeg: Option<&Vec<u8>>) -> String {
    let class = if map[screen].kind == ScreenKind::Dialog { "dialog" } else { "page" };
    let ((width, height), (across, down), middle) = (CARD, PICTURE, CARD.0 / 2.0);
    let picture = jpeg.map_or(String::new(), |jpeg| {
        let data = BASE64_STANDARD.encode(jpeg);
        format!("<image x='6' y='24' width='{across}' height='{down}' href='data:image/jpeg;base64,{data}'/>")
    });
    let left = map[screen].ways.iter().filter(|way| is_untried(way));
    let guarded = left.clone().filter(|way| !way.guard.is_empty()).count();
    let counts =
        [(guarded, "guarded"), (left.count() - guarded, "untried")].into_iter().filter(|(count, _)| *count > 0);
    let counts = counts.map(|(count, why)| format!("{count} {why}")).collect::<Vec<_>>().join(", ");
    format!(
        "<g transform='translate({x} {y})'><rect class='{class}' width='{width}' height='{height}' rx='8'/>{picture}\
         <text class='name' x='{middle}' y='17'>{}</text><text class='left' x='{middle}' y='146'>{counts}</text></g>\n",
        escape(&shorten(map.name(screen), LABEL_LETTERS))
    )
}
