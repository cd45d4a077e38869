//! The agent as a behaviour sees it. Its verbs have a file each: `observe`, `list`, `choose`, `ask` and `act`.

use std::sync::Arc;
use std::time::Duration;

use tapsight_pack::{Mission, Pack};
use tapsight_protocol::{Event, Summary, Usage};

use crate::board::Hand;
use crate::guards::Guards;
use crate::history::History;
use crate::link::Link;
use crate::machine::Notice;
use crate::observe::Seen;
use crate::options::{ChooserKind, PlayOptions, Task};
use crate::words;

/// A behaviour's only way to the world, and what it has learnt of it.
pub struct Context {
    pub link: Link,
    pub options: PlayOptions,
    pub pack: Arc<Pack>,
    /// What is being worked on, and the guards that it leaves on.
    pub mission: Arc<Mission>,
    pub guards: Guards,
    pub history: History,
    pub hand: Hand,
    /// The latest screen, and whether it may still be acted on.
    pub latest: Option<Arc<Seen>>,
    pub is_current: bool,
    /// Set while a script acts: the most that the screen is given to answer an input. No board is then waited for, and
    /// no second look is taken, since the script has just looked.
    pub hurry: Option<Duration>,
    /// How many inputs ago the app was last checked.
    pub unchecked_inputs: usize,
    /// The tokens that were spent before the mission.
    pub tokens_at_start: u64,
    /// The totals of the events so far.
    pub summary: Summary,
    /// What the step under way has cost, and has to say.
    pub usage: Usage,
    pub notes: Vec<String>,
}

impl Context {
    pub fn new(link: Link, options: PlayOptions, pack: Arc<Pack>) -> Self {
        Self {
            guards: Guards::new(&pack, &options.allow),
            hand: Hand::new(options.rules_with(&pack)),
            link,
            options,
            pack,
            mission: Arc::default(),
            history: History::default(),
            latest: None,
            is_current: false,
            hurry: None,
            unchecked_inputs: 0,
            tokens_at_start: 0,
            summary: Summary::default(),
            usage: Usage::default(),
            notes: Vec::new(),
        }
    }

    /// Turns to another mission.
    pub fn begin(&mut self, mission: Arc<Mission>) {
        self.guards = Guards::new(&self.pack, &[&self.options.allow[..], &mission.allow].concat());
        self.link.mailbox().heeds_outcome = mission.success.is_none() && mission.steps.is_empty();
        self.history.begin_mission();
        self.tokens_at_start = self.tokens();
        self.mission = mission;
    }

    pub fn report(&mut self, event: Event) {
        self.summary.add(&event);
        self.link.notify(Notice::Event(event));
    }

    /// Counts in what was asked and said outside any step.
    pub fn settle_up(&mut self) {
        self.summary.usage += std::mem::take(&mut self.usage);
        for text in std::mem::take(&mut self.notes) {
            self.report(Event::Note { text });
        }
    }

    /// The tokens of the run so far.
    pub fn tokens(&self) -> u64 {
        self.summary.usage.tokens().saturating_add(self.usage.tokens())
    }

    pub fn board_only(&self) -> bool {
        self.options.board_only(&self.pack)
    }

    /// Whether the goal is one that the built-in policy knows nothing of, while someone else could be asked.
    pub fn needs_steering(&self) -> bool {
        self.options.chooser != ChooserKind::Policy
            && self.options.task != Task::Play
            && !words::is_about_playing(&self.mission.goal)
    }
}
