//! The close look at a frame: which screen it is, what the pack makes of it, and its marks.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use tapsight_agent::{Look, Scene};
use tapsight_pack::{Eyes, Found, Pack, Role, Seen, Step};
use tapsight_runs::frame_name;

use super::Supplied;
use super::cast::Cast;
use super::veil::Veil;
use crate::marks::{Given, MarkFinder};
use crate::screen::{changed_regions, scroll_offset};
use crate::text::ReadText;
use crate::{Board, Element, Fingerprint, Frame, Image, Rect, Result, VisionError};

/// How many screens are remembered, at 90 KB each. A new screen is compared with them all.
const KNOWN_SCREENS: usize = 48;

/// A frame that has been looked at closely.
pub struct Shot {
    pub image: Image,
    pub scene: Scene,
    /// What else the scene was made from.
    from: (Look, Vec<Element>, Option<Board>),
}

pub struct Scenes {
    eyes: Eyes,
    finder: MarkFinder,
    cast: Cast,
    pub text: Option<Arc<dyn ReadText>>,
    /// The templates that are only signs, but that a mission or a gesture names, so that they need marks.
    named: BTreeSet<String>,
    /// The latest first, each with its number.
    screens: VecDeque<(Fingerprint, u32)>,
    screen_count: u32,
    pub latest: Option<Arc<Shot>>,
    /// The latest that the agent has had stored.
    pub kept: Option<Arc<Shot>>,
    /// What the user should be told.
    pub notes: Vec<String>,
    pub veil: Veil,
}

impl Scenes {
    pub fn new(pack: &Arc<Pack>, text: Option<Arc<dyn ReadText>>, cast: Cast) -> Self {
        let missions = || pack.missions.values();
        let tapped = missions().flat_map(|mission| &mission.steps).filter_map(|step| match step {
            Step::Tap(name) => Some(name),
            _ => None,
        });
        Self {
            eyes: Eyes::new(Arc::clone(pack)),
            finder: MarkFinder::new(text.clone()),
            cast,
            text,
            named: missions().flat_map(|mission| &mission.prefer).chain(tapped).cloned().collect(),
            screens: VecDeque::new(),
            screen_count: 0,
            latest: None,
            kept: None,
            notes: Vec::new(),
            veil: Veil::default(),
        }
    }

    pub fn look(&mut self, frame: &Frame<'_>, look: Look, board: Option<&Board>, supplied: &Supplied) -> Result<Scene> {
        // The frame is only lent, and the agent decides later whether it is stored or shown to a model.
        let mut image = frame.to_image();
        let (name, from) = (frame_name(&image), (look, supplied.elements.clone(), board.cloned()));
        let mut scene = match self.latest.as_ref().filter(|last| last.scene.frame == name && last.from == from) {
            Some(last) => last.scene.clone(),
            None => Scene { frame: name, screen_id: self.identify(frame), ..self.read(frame, look, board, supplied)? },
        };
        (scene.changed, scene.scrolled) = (Vec::new(), false);
        if let Some(kept) = self.kept.as_ref().filter(|kept| kept.scene.frame != scene.frame) {
            scene.changed = changed_regions(&kept.image.frame(), frame);
            let may_scroll = board.is_none() && !scene.changed.is_empty() && kept.scene.screen_id == scene.screen_id;
            let scroll = may_scroll.then(|| scroll_offset(&kept.image.frame(), frame).ok()).flatten().flatten();
            scene.scrolled = scroll.is_some_and(|scroll| (scroll.dx, scroll.dy) != (0, 0));
        }
        self.veil.hide(&mut image, &mut scene);
        self.latest = Some(Arc::new(Shot { image, scene: scene.clone(), from }));
        let counts = supplied.values.iter().filter_map(|(name, value)| Some((name.clone(), value.as_i64()?)));
        scene.sight.counters.extend(counts);
        Ok(Scene { values: supplied.values.clone(), ..scene })
    }

    /// A model that cannot be had is no reason to stop: much can be done without text.
    fn read(&mut self, frame: &Frame<'_>, look: Look, board: Option<&Board>, supplied: &Supplied) -> Result<Scene> {
        match self.try_read(frame, look, board, &supplied.elements) {
            Err(VisionError::Model(cause)) if self.text.take().is_some() => {
                self.finder = MarkFinder::new(None);
                self.notes.push(format!("{}: {cause}", super::session::NO_TEXT));
                self.read(frame, look, board, supplied)
            }
            scene => Ok(scene?),
        }
    }

    fn try_read(
        &mut self,
        frame: &Frame<'_>,
        look: Look,
        board: Option<&Board>,
        elements: &[Element],
    ) -> Result<Scene, VisionError> {
        let (text, found) = (self.text.as_deref(), self.eyes.find_templates(frame)?);
        let is_target = |hit: &&Found| match hit.role {
            Role::Sign => self.named.contains(&hit.name),
            role => !matches!(role, Role::Pointer | Role::Lock),
        };
        let mut marks = None;
        if look == Look::Marks {
            // Pieces have faces too.
            let characters = if board.is_none() { self.cast.characters(frame)? } else { Vec::new() };
            let templates = found.iter().filter(is_target).map(|hit| (hit.name.as_str(), hit.rect));
            let hits: Vec<(&str, Rect)> =
                templates.chain(characters.iter().map(|(id, rect)| (id.as_str(), *rect))).collect();
            self.cast.name(frame, marks.insert(self.finder.find(frame, &Given { elements, hits: &hits })?))?;
        }
        let reads_text = text.is_some() || !elements.is_empty();
        let lines = marks.as_ref().filter(|_| reads_text).map(|marks| &marks.lines[..]);
        let sight = self.eyes.see(frame, found, &Seen { lines, board, text })?;
        Ok(Scene { sight, marks, reads_text, ..Scene::default() })
    }

    fn identify(&mut self, frame: &Frame<'_>) -> u32 {
        let print = Fingerprint::new(frame);
        let known = self.screens.iter().position(|(known, _)| known.same_screen(&print));
        let screen = known.and_then(|at| self.screens.remove(at)).unwrap_or_else(|| {
            self.screen_count += 1;
            (print, self.screen_count)
        });
        let id = screen.1;
        self.screens.push_front(screen);
        self.screens.truncate(KNOWN_SCREENS);
        id
    }
}
