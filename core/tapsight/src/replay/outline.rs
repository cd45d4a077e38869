//! Sorting a run's inputs into steps, stretches of board play, scenes that were tapped through, and pop-ups.

use std::path::Path;

use tapsight_agent::replay::format::Target;
use tapsight_agent::replay::{guard_on, is_close, is_retry};
use tapsight_protocol::person::HIDDEN;
use tapsight_runs::Trace;

use super::make::MakeOptions;
use super::recording::QUIT;
use super::studio::{Shot, Studio, frame_of, open_board};
use crate::marks::Source;
use crate::pack::Pack;
use crate::play::veil::Veil;
use crate::{Action, Chosen, Deed, Effect, Event, Fingerprint, Place, Result, Step, View};

/// So many taps in a row on one button or place, with another picture each time, are a scene.
const SCENE: usize = 3;

/// One input, or one stretch.
pub enum Beat {
    Input(Box<Moment>),
    /// So many swaps.
    Board(u32),
}

pub struct Moment {
    pub screen: String,
    /// `None` for the screen on which the run ended.
    pub action: Option<Action>,
    pub target: Option<Target>,
    /// It was done again and again, until the next beat's screen came.
    pub repeats: bool,
    /// The guards that would stop it, each with its reason.
    pub guards: Vec<(String, String)>,
    /// The seconds from the input before it.
    pub after: f64,
    pub has_board: bool,
    print: Fingerprint,
    is_dialog: bool,
    /// It was on no button.
    is_bare: bool,
    /// Whether it closed something, and whether the agent did so only to get on.
    closes: (bool, bool),
}

pub struct Outline {
    pub beats: Vec<Beat>,
    pub popups: Vec<Moment>,
    /// The last beat closed the game.
    pub quits: bool,
}

fn is_person(step: &Step) -> bool {
    step.choice.as_ref().is_some_and(|choice| choice.by == Chosen::Person)
}

/// The steps that sent something. Where the agent had to try again, only the try that worked counts.
fn inputs(trace: &Trace) -> Vec<&Step> {
    let sent: Vec<&Step> = trace.steps().filter(|step| !step.actions.is_empty()).collect();
    let was_vain = |index: usize, step: &Step| {
        let is_again = |next: &&Step| next.before.screen_id == step.before.screen_id;
        let is_guess =
            step.choice.as_ref().is_some_and(|it| it.by == Chosen::Policy && !it.pick.reason.starts_with("step"));
        is_guess && step.effect == Effect::Nothing && sent.get(index + 1).is_some_and(is_again)
    };
    sent.iter().enumerate().filter(|(index, step)| !was_vain(*index, step)).map(|(_, step)| *step).collect()
}

/// For each input, whether it belongs to board play, and then whether it made a swap. A grid of buttons can pass
/// for a board, so a person's presses on one count only beside a swap of two neighbours.
fn board_play(run: &Path, steps: &[&Step]) -> Result<Vec<Option<bool>>> {
    let mut cells: Vec<Option<(Place, Place)>> = Vec::new();
    for step in steps {
        let path = step.actions[0].path().filter(|_| is_person(step));
        let board = path.map(|_| frame_of(run, &step.before.frame)).transpose()?.and_then(|it| open_board(&it.frame()));
        cells.push(path.zip(board).and_then(|((from, to), board)| {
            // A finger often goes on past the neighbour.
            let cell = from.toward(to, (board.lattice.dx / from.distance(to).max(1.0)).min(1.0));
            board.place_at(from).zip(board.place_at(cell))
        }));
    }
    let (mut play, mut start) = (Vec::new(), 0);
    for stretch in cells.chunk_by(|a, b| a.is_some() == b.is_some()) {
        let (mut swaps, mut selected) = (Vec::new(), None::<Place>);
        for (from, to) in stretch.iter().flatten() {
            let is_swap = from != to || selected.is_some_and(|first| first.touches(*to));
            selected = (!is_swap).then_some(*to);
            swaps.push(is_swap);
        }
        for (index, step) in steps[start..start + stretch.len()].iter().enumerate() {
            let is_swap = step.chosen().is_some_and(|chosen| matches!(chosen.deed, Deed::Swap { .. }));
            let lands_on_board = |board: &crate::Board| matches!(step.actions[0], Action::Drag { to, .. } if board.bounds().contains(to));
            play.push(match () {
                _ if is_swap => Some(step.effect != Effect::Refused && step.effect != Effect::Nothing),
                _ if step.before.board.as_ref().is_some_and(lands_on_board) => Some(false),
                _ => swaps.get(index).copied().filter(|_| swaps.contains(&true)),
            });
        }
        start += stretch.len();
    }
    Ok(play)
}

struct Reading<'a> {
    studio: &'a mut Studio,
    pack: &'a Pack,
    screens: Vec<(Fingerprint, (usize, usize), String)>,
}

impl Reading<'_> {
    fn screen(&mut self, shot: &Shot) -> Result<String> {
        let size = (shot.image.width(), shot.image.height());
        let is_it = |(print, other, _): &&(Fingerprint, _, _)| *other == size && *print == shot.print;
        if let Some((.., name)) = self.screens.iter().find(is_it) {
            return Ok(name.clone());
        }
        let earlier = self.screens.iter().find(|(print, ..)| print.same_screen(&shot.print));
        let name = self.studio.screen(shot, earlier.map(|(.., name)| name.as_str()))?;
        self.screens.push((shot.print.clone(), size, name.clone()));
        Ok(name)
    }

    fn moment(&mut self, shot: Shot, step: Option<&Step>, after: f64) -> Result<Moment> {
        let action = step.map(|step| step.actions[0].clone());
        let path = action.as_ref().and_then(Action::path);
        let mark = path.and_then(|(at, _)| shot.mark_at(at));
        let (mut guards, mut allowed) = (Vec::new(), Vec::new());
        while let Some(guard) =
            action.as_ref().and_then(|action| guard_on(self.pack, &allowed, &shot.marks, mark, action))
        {
            if allowed.contains(&guard.0) {
                break;
            }
            allowed.push(guard.0.clone());
            guards.extend((guard.0 != "unread").then_some(guard));
        }
        let slides = matches!(action, Some(Action::Drag { .. } | Action::Swipe { .. }));
        let is_tap = matches!(action, Some(Action::Tap { .. }));
        Ok(Moment {
            screen: self.screen(&shot)?,
            target: path.map(|(from, to)| self.studio.target(&shot, from, slides.then_some(to))),
            closes: step.filter(|_| is_tap).map(|step| is_close(step, mark)).unwrap_or_default(),
            action,
            repeats: false,
            guards,
            after,
            has_board: shot.board.is_some(),
            is_bare: mark.is_none_or(|mark| mark.source == Source::Text),
            is_dialog: shot.marks.dialog.is_some(),
            print: shot.print,
        })
    }
}

impl Outline {
    pub fn of(run: &Path, trace: &Trace, studio: &mut Studio, pack: &Pack, options: &MakeOptions) -> Result<Self> {
        let steps = inputs(trace);
        let (mut reading, mut veil) = (Reading { studio, pack, screens: Vec::new() }, Veil::default());
        let (mut beats, mut last, mut typed) = (Vec::new(), None, 0);
        for (step, play) in steps.iter().zip(board_play(run, &steps)?) {
            let after = last.replace(step.at).map_or(0.0, |last| step.at - last);
            match (play, beats.last_mut()) {
                (Some(swapped), Some(Beat::Board(swaps))) => *swaps += u32::from(swapped),
                (Some(swapped), _) => beats.push(Beat::Board(swapped.into())),
                (None, _) => {
                    let (mut image, action) = (frame_of(run, &step.before.frame)?, &step.actions[0]);
                    let (raw, pressed) = (image.clone(), action.path().map(|(at, _)| at));
                    veil.cover(&mut image, pressed);
                    match action {
                        // A recording has covered what it hid.
                        Action::Text { text }
                            if !is_person(step) || !is_hidden(text) && typed < options.variables.len() =>
                        {
                            veil.typing(&raw);
                        }
                        _ => veil.input(pressed),
                    }
                    typed += usize::from(matches!(action, Action::Text { .. }));
                    let shot = reading.studio.look(image, &step.before)?;
                    beats.push(Beat::Input(Box::new(reading.moment(shot, Some(step), after)?)));
                }
            }
        }
        let quits = trace.events.iter().any(|event| matches!(event, Event::Note { text } if text == QUIT));
        if let Some(step) = trace.steps().last().filter(|_| !beats.is_empty() && !quits) {
            let mut image = frame_of(run, &step.after)?;
            veil.cover(&mut image, None);
            let shot = reading.studio.look(image, &View::default())?;
            if shot.is_telling() && shot.board.is_none() {
                let after = last.map_or(0.0, |last| step.at + step.seconds - last);
                beats.push(Beat::Input(Box::new(reading.moment(shot, None, after)?)));
            }
        }
        let mut outline = Self { beats, popups: Vec::new(), quits };
        outline.take_popups();
        outline.join_scenes();
        Ok(outline)
    }

    /// A pop-up is a screen of one tap that only got it out of the way. One that leads back to where it came from was
    /// opened on purpose, unless the agent says otherwise. Retry after a lost level is as much a matter of chance.
    fn take_popups(&mut self) {
        let mut rest = std::mem::take(&mut self.beats).into_iter().peekable();
        while let Some(beat) = rest.next() {
            let (before, after) = (self.beats.last(), rest.peek());
            let is_popup = |moment: &Moment| {
                let print =
                    |beat: Option<&Beat>| if let Some(Beat::Input(it)) = beat { Some(it.print.clone()) } else { None };
                let (from, to) = (print(before), print(after));
                let goes_back = from.as_ref().zip(to.as_ref()).is_some_and(|(from, to)| from.same_screen(to));
                let was_used = from.is_some_and(|from| from.same_screen(&moment.print))
                    || matches!(before, Some(Beat::Input(it)) if matches!(it.action, Some(Action::Text { .. })));
                let follows_play = matches!(before, Some(Beat::Board(_)));
                let is_retry = follows_play
                    && matches!(after, Some(Beat::Board(_)))
                    && moment.target.as_ref().is_some_and(is_retry);
                let (closes, is_meant) = moment.closes;
                let interrupts = !follows_play || matches!(after, Some(Beat::Board(_)));
                is_retry
                    || is_meant && (interrupts || moment.is_dialog)
                    || closes && interrupts && !goes_back && !was_used && after.is_some()
            };
            match (beat, self.beats.last()) {
                (Beat::Input(moment), _) if moment.guards.is_empty() && is_popup(&moment) => self.know(*moment),
                (Beat::Board(more), Some(&Beat::Board(swaps))) => {
                    *self.beats.last_mut().expect("it is there") = Beat::Board(swaps + more)
                }
                (beat, _) => self.beats.push(beat),
            }
        }
    }

    fn know(&mut self, popup: Moment) {
        match self.popups.iter_mut().find(|known| known.print.same_screen(&popup.print)) {
            Some(known) => known.after = known.after.max(popup.after),
            None => self.popups.push(popup),
        }
    }

    fn join_scenes(&mut self) {
        let goes_on = |a: &Beat, b: &Beat| {
            let (Beat::Input(a), Beat::Input(b)) = (a, b) else { return false };
            let (Some(Action::Tap { at: first }), Some(Action::Tap { at: second })) = (&a.action, &b.action) else {
                return false;
            };
            let (Some(one), Some(other)) = (&a.target, &b.target) else { return false };
            let is_same_button = one.is_worded() && (&one.text, &one.name) == (&other.text, &other.name);
            let is_near = one.rect.is_some_and(|[.., width, _]| first.distance(*second) <= width as f32);
            let is_same = is_same_button && is_near || a.is_bare && b.is_bare && !one.is_worded() && !other.is_worded();
            is_same && !a.print.same_screen(&b.print) && a.guards.is_empty() && b.guards.is_empty()
        };
        let lengths: Vec<usize> = self.beats.chunk_by(goes_on).map(<[Beat]>::len).collect();
        let mut rest = std::mem::take(&mut self.beats).into_iter();
        for length in lengths {
            let mut stretch: Vec<Beat> = rest.by_ref().take(length).collect();
            // With no screen after it, nothing would end it.
            let is_followed = matches!(rest.as_slice().first(), Some(Beat::Input(_)));
            if let (Beat::Input(first), true) = (&mut stretch[0], length >= SCENE && is_followed) {
                first.repeats = true;
                if first.is_bare {
                    first.target = first.target.take().map(|target| Target { at: target.at, ..Target::default() });
                }
                stretch.truncate(1);
            }
            self.beats.extend(stretch);
        }
    }
}

pub fn is_hidden(text: &str) -> bool {
    text.split(HIDDEN).all(str::is_empty)
}
