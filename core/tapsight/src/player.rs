//! The loop that hosts the agent on a device.

use std::ops::ControlFlow;

use tapsight_agent::{Agent, Event, Observation, PlayOptions, Request, Step, Stop, Summary};

use crate::run_folder::Shot;
use crate::{BoardReader, BoardReport, Device, Frame, Result, RunFolder};

/// Plays the match-3 game on a device, by that device's clock.
///
/// ```no_run
/// use std::ops::ControlFlow;
///
/// let mut player = tapsight::Player::default();
/// player.options.moves = Some(10);
/// let summary = player.run(&mut *tapsight::connect("x11::0")?, |_| ControlFlow::Continue(()))?;
/// println!("{summary}");
/// # Ok::<(), tapsight::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Player {
    /// How to play.
    pub options: PlayOptions,
    /// The reader, which may have hints.
    pub reader: BoardReader,
    /// Where each step's pictures and the summary go. With `None`, nothing is written.
    pub folder: Option<RunFolder>,
}

impl Player {
    /// Plays until the agent stops.
    ///
    /// `progress` is called after each look at the screen, with the step that has just finished if one has. It may
    /// break off the run, which is then never in the middle of a gesture.
    pub fn run(
        &mut self,
        device: &mut dyn Device,
        progress: impl FnMut(Option<&Step>) -> ControlFlow<()>,
    ) -> Result<Summary> {
        let mut agent = Agent::play(self.options.clone());
        let ran = self.host(&mut agent, device, progress);
        // What was done before a device failed is still worth keeping.
        let saved = self.folder.as_ref().map_or(Ok(()), |folder| folder.save_summary(agent.summary()));
        ran.and(saved).map(|()| agent.summary().clone())
    }

    fn host(
        &mut self,
        agent: &mut Agent,
        device: &mut dyn Device,
        mut progress: impl FnMut(Option<&Step>) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut request = agent.poll(device.now());
        loop {
            match request {
                Request::Done(_) => return Ok(()),
                Request::Act(action) => device.perform(&action)?,
                Request::WaitUntil(time) => device.sleep(time.saturating_sub(device.now())),
                Request::Observe => {
                    let finished = agent.summary().steps.len();
                    request = self.look(agent, device)?;
                    if progress(agent.summary().steps.get(finished)).is_continue() {
                        continue;
                    }
                    agent.interrupt();
                }
            }
            request = agent.poll(device.now());
        }
    }

    /// Feeds the agent a frame, and deals with what it says while that frame is still at hand.
    fn look(&mut self, agent: &mut Agent, device: &mut dyn Device) -> Result<Request> {
        let (now, outcome) = (device.now(), device.outcome());
        let frame = device.capture()?;
        let observation = Observation { outcome, ..Observation::read(&mut self.reader, &frame) };
        let seen = observation.board.clone();
        agent.feed(observation);
        let request = agent.poll(now);
        for event in agent.take_events() {
            match event {
                Event::Misread { board, swap } => self.reader.refused(&board, swap.from, swap.to),
                Event::Chosen { number, board, swap } => {
                    let drawn = BoardReport { board: Some(&board), swaps: &[swap] };
                    self.save(Shot::Before(number), &frame, drawn)?;
                }
                Event::Finished { step, board } => {
                    let drawn = BoardReport { board: board.as_ref(), swaps: &[step.swap] };
                    self.save(Shot::After(step.number), &frame, drawn)?;
                }
            }
        }
        if let Request::Done(Stop::NoBoard | Stop::NeverSettled | Stop::NoSwap | Stop::NoProgress) = request {
            self.save(Shot::Stuck, &frame, BoardReport { board: seen.as_ref(), swaps: &[] })?;
            self.save(Shot::StuckPlain, &frame, BoardReport { board: None, swaps: &[] })?;
        }
        Ok(request)
    }

    fn save(&self, shot: Shot, frame: &Frame<'_>, drawn: BoardReport<'_>) -> Result<()> {
        self.folder.as_ref().map_or(Ok(()), |folder| folder.save_picture(shot, frame, drawn))
    }
}
