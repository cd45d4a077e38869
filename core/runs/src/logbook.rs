//! Writing a run that no agent plays, such as a person's or a test's.

use tapsight_agent::PlayOptions;
use tapsight_protocol::{
    Action, Candidate, Choice, Deed, Effect, Event, MissionEnd, Origin, Step, Stop, Summary, Time, Usage, View,
};
use tapsight_vision::Image;

use crate::{Recorder, Result, RunFolder, frame_name, new_header};

/// A run of one mission, whose steps are told as they are made.
#[derive(Debug)]
pub struct Logbook {
    recorder: Recorder,
    name: String,
    summary: Summary,
}

impl Logbook {
    /// Begins the files, and the mission.
    pub fn begin(folder: RunFolder, name: &str, goal: &str) -> Result<Self> {
        let recorder =
            Recorder::new(folder, new_header(Some(name.into())), &PlayOptions::default(), Some(name.into()))?;
        let mut logbook = Self { recorder, name: name.into(), summary: Summary::default() };
        logbook.event(&Event::Mission { name: name.into(), goal: goal.into(), attempt: 1 }).map(|()| logbook)
    }

    /// How many steps it has been told of.
    pub fn steps(&self) -> usize {
        self.summary.steps
    }

    /// Stores a frame, and gives its name.
    pub fn frame(&mut self, image: &Image) -> Result<String> {
        let name = frame_name(image);
        self.recorder.frame(&name, image).map(|()| name)
    }

    /// Adds a line to the trace.
    pub fn event(&mut self, event: &Event) -> Result<()> {
        self.summary.add(event);
        self.recorder.event(event)
    }

    /// The next step, with `action` as its one candidate, for the caller to fill in what came of it and then to tell.
    pub fn next_step(&self, at: f64, before: View, label: String, action: Action, choice: Choice) -> Step {
        let deed = Deed::Input { action: action.clone() };
        let only = Candidate { id: 1, label, deed, rect: None, origin: Origin::Gesture, certainty: 1.0, removed: None };
        Step {
            number: self.steps() + 1,
            at,
            after: before.frame.clone(),
            before,
            candidates: vec![only],
            advisories: Vec::new(),
            choice: Some(choice),
            actions: vec![action],
            effect: Effect::Unknown,
            changed: Vec::new(),
            notes: Vec::new(),
            seconds: 0.0,
            time: Time::default(),
            usage: Usage::default(),
        }
    }

    /// Ends the mission and the run, which have passed if they are done or won. `frame` names the last frame.
    pub fn end(&mut self, stop: Stop, reason: String, seconds: f64, frame: Option<String>) -> Result<Summary> {
        let (name, passed, steps) = (self.name.clone(), matches!(stop, Stop::Done | Stop::Won), self.steps());
        let end = MissionEnd { name, passed, stop, reason: reason.clone(), steps, seconds, frame };
        self.event(&Event::MissionEnd(end))?;
        let summary = Summary { passed, stop: Some(stop), reason, ..self.summary.clone() };
        self.event(&Event::End(summary.clone())).map(|()| summary)
    }
}
