//! A name for a screen that has just been found.

use std::cmp::Reverse;

use tapsight_pack::words::narrow;
use tapsight_pack::{Map, Means, ScreenKind, Way};
use tapsight_vision::Rect;

use super::sketch::{Sketch, Wording};
use super::ways::{Offer, is_ad, is_exit};
use crate::observe::SURE;
use crate::turn::Intent;
use crate::words;

/// A name is typed on a command line.
const MAX_WORDS: usize = 3;

/// The first that is free of: the pack's name, what it plainly is, its heading, the caption that led to it, and its
/// other text from the largest down.
pub fn name_for(map: &Map, sketch: &Sketch, offers: &[Offer], way: Option<&Way>, reserved: &[&str]) -> String {
    if !sketch.pack.is_empty() {
        return numbered(map, &sketch.pack);
    }
    let has = |wanted: fn(&Offer) -> bool| offers.iter().any(wanted);
    let leads_on = has(|offer| matches!(offer.entry.intent, Intent::Progress(_))) && !has(|it| is_exit(&it.entry));
    let plainly = match sketch.kind {
        ScreenKind::Board => "level",
        ScreenKind::Tutorial => "tutorial",
        _ if is_ad(offers) => "ad",
        ScreenKind::Page if map.screens.is_empty() && leads_on => "title",
        ScreenKind::Page if sketch.heading.is_empty() && has(|offer| offer.way.by == Means::Level) => "map",
        _ if map.screens.is_empty() && sketch.heading.is_empty() => "start",
        _ => "",
    };
    // Next and Back say nothing of where they lead, and a screen's own buttons name other screens.
    let led_by = way.into_iter().flat_map(|way| [way.text.clone(), way.name.clone()]);
    let led_by = led_by.filter(|caption| words::intent(caption).is_none());
    let is_button = |offer: &&Offer| offer.entry.candidate.certainty >= SURE;
    let buttons: Vec<Rect> = offers.iter().filter(is_button).filter_map(|offer| offer.entry.candidate.rect).collect();
    let mut lines: Vec<_> =
        sketch.lines.iter().filter(|line| buttons.iter().all(|button| !button.contains(line.rect.center()))).collect();
    lines.sort_by_key(|line| Reverse(line.rect.height));
    let texts = [plainly.into(), sketch.heading.text()].into_iter().chain(led_by);
    let mut names = texts.chain(lines.into_iter().map(|line| line.text.clone())).map(|text| slug(&text));
    let is_free =
        |name: &String| !name.is_empty() && map.position(name).is_none() && !reserved.contains(&name.as_str());
    names.find(is_free).unwrap_or_else(|| numbered(map, "screen"))
}

/// `name`, or the first of `name-2`, `name-3` and so on that no screen has.
pub fn numbered(map: &Map, name: &str) -> String {
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}-{number}")));
    names.find(|name| map.position(name).is_none()).expect("there is always another number")
}

pub fn rename(map: &mut Map, screen: usize, name: &str) {
    let old = std::mem::replace(&mut map.screens.0[screen].0, name.into());
    let ends = map.screens.0.iter_mut().flat_map(|(_, screen)| &mut screen.ways).flat_map(|way| &mut way.to);
    ends.filter(|end| **end == old).for_each(|end| *end = name.into());
}

fn slug(text: &str) -> String {
    let plain = |c: char| if c == '0' { 'o' } else { narrow(c) };
    let words: String = Wording::new(text).text().chars().filter(|&c| c != '\'').map(plain).collect();
    words.to_lowercase().split(' ').take(MAX_WORDS).collect::<Vec<_>>().join("-")
}
