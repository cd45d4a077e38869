//! Learning the controls: each permitted key is pressed once, and what it did is put into words.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tapsight_agent::behaviour::{Flow, Seen, quote};
use tapsight_protocol::{Control, Event};

use super::Roaming;
use crate::element::{QUOTED, elements, has_dialog};
use crate::failure::{Failure, Outcome, unless_over};
use crate::keys::{ARROWS, ESCAPE, LETTERS};
use crate::walk::way_walked;

/// What is tried after the arrows and W, A, S and D, where the pack lists no keys. They seldom quit or confirm.
const USUAL: [&str; 6] = ["tab", "i", "m", "e", "f", "space"];
/// Long enough for a step to show.
const HOLD: Duration = Duration::from_millis(120);
/// How many things that came or went a key's line names.
const NAMED: usize = 6;
/// The skill to which what keys do is proposed.
const SKILL: &str = "common/controls";

impl Roaming<'_> {
    /// Tries the keys that neither the pack nor an earlier try tells of.
    pub(super) async fn probe(&mut self) -> Flow<()> {
        let pack = Arc::clone(&self.pilot.context.pack);
        let controls = &pack.manifest.controls;
        let is_told = !controls.about.is_empty() || controls.joystick.is_some() || pack.skills.contains_key(SKILL);
        let keys: Vec<&str> = match controls.keys.is_empty() {
            true if is_told => Vec::new(),
            true => ARROWS.into_iter().chain(LETTERS).chain(USUAL).collect(),
            false => controls.keys.iter().map(String::as_str).collect(),
        };
        for key in keys {
            let line = Control { key: key.into(), ..Control::default() }.to_string();
            let is_advised = pack.skills.get(SKILL).is_some_and(|skill| skill.body.contains(&line));
            if is_advised || key == ESCAPE || controls.about.get(key).is_some() || self.controls.contains_key(key) {
                continue;
            }
            let did = match unless_over(self.try_key(key).await)? {
                Ok(control) => {
                    self.pilot.context.report(Event::Control(control.clone()));
                    control.did
                }
                Err(cause) => format!("was not tried, as {cause}"),
            };
            self.controls.insert(key.into(), did);
        }
        Ok(())
    }

    async fn try_key(&mut self, key: &str) -> Outcome<Control> {
        let pilot = &mut self.pilot;
        pilot.reason = "to see what the key does".into();
        let before = pilot.look().await?;
        pilot.press_key(key, HOLD).await?;
        let (step, at_once) = (pilot.context.summary.steps, pilot.glance().await?);
        let after = pilot.look().await?;
        let has_left = |seen: &Seen| {
            let (then, now) = (&before.scene, &seen.scene);
            let is_named = then.sight.screen.is_some() || now.sight.screen.is_some();
            has_dialog(seen) != has_dialog(&before)
                || if is_named { then.sight.screen != now.sight.screen } else { then.screen_id != now.screen_id }
        };
        let walked = way_walked(&before, &at_once, pilot.context.pack.manifest.controls.hero.as_deref());
        let walked = walked.filter(|_| !has_dialog(&after) && after.scene.sight.screen == before.scene.sight.screen);
        let mut did = match (walked, &after.scene.sight.screen) {
            (Some(way), _) => format!("walks {way}"),
            (_, Some(screen)) if has_left(&after) => {
                format!("opens {}{}", quote(screen, QUOTED), news(&before, &after))
            }
            _ if has_left(&after) => format!("opens another screen{}", news(&before, &after)),
            _ if at_once.scene.changed.is_empty() && after.scene.changed.is_empty() => {
                "did nothing where it was tried".into()
            }
            _ => format!("changes the picture{}", news(&before, &after)),
        };
        // The next key should be tried on the same screen. Escape on that one itself could quit the game.
        for way_back in [key, ESCAPE].into_iter().filter(|_| walked.is_none()) {
            let seen = pilot.look().await?;
            if !has_left(&seen) || way_back == ESCAPE && !has_dialog(&seen) {
                break;
            }
            match pilot.press_key(way_back, Duration::ZERO).await {
                Err(Failure::End(end)) => return Err(end.into()),
                Ok(()) if !has_left(&*pilot.look().await?) => did += &format!("; {way_back} goes back"),
                _ => {}
            }
        }
        Ok(Control { key: key.into(), did, step, frame: after.scene.frame.clone() })
    }
}

/// The icons and texts that came, and on the same screen those that went.
fn news(before: &Seen, after: &Seen) -> String {
    let tally = |seen: &Seen| {
        let mut counts = BTreeMap::<String, usize>::new();
        let known = elements(seen).into_iter().filter(|it| it.name.is_some() || it.text.is_some());
        known.for_each(|element| *counts.entry(element.title()).or_default() += 1);
        counts
    };
    let (old, new) = (tally(before), tally(after));
    let more = |verb: &str, these: &BTreeMap<String, usize>, than: &BTreeMap<String, usize>| {
        let titles = these.iter().filter(|(title, count)| than.get(*title).is_none_or(|other| other < count));
        let titles: Vec<&str> = titles.map(|(title, _)| title.as_str()).take(NAMED).collect();
        if titles.is_empty() { String::new() } else { format!("; it {verb} {}", titles.join(", ")) }
    };
    let stayed = has_dialog(before) == has_dialog(after);
    more("shows", &new, &old) + &if stayed { more("takes away", &old, &new) } else { String::new() }
}
