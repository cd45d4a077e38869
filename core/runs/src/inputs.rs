//! Everything that the agent was told, and when. Fed back, it gives the same decisions.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tapsight_agent::{Agent, Notice, Observation, PlayOptions, Reply};
use tapsight_pack::Pack;
use tapsight_protocol::{Event, Time};
use tapsight_vision::{Board, Cell, Rect};

use crate::folder::INPUTS;
use crate::lines::{Reader, Writer};
use crate::{Error, Result, Trace, VERSION};

#[derive(Serialize, Deserialize)]
struct Start {
    version: u32,
    options: PlayOptions,
    /// What ran in place of the task in `options`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    behaviour: Option<String>,
}

/// Some polls, and then a reply.
#[derive(Default, Serialize, Deserialize)]
struct Line {
    /// Milliseconds on the host's clock.
    polls: Vec<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reply: Option<Reply>,
    /// In place of an observation's board, the cells in which it differs from the last. A move takes dozens of looks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cells: Option<Vec<(usize, Cell)>>,
}

#[derive(Debug)]
pub struct Journal {
    file: Writer,
    polls: Vec<u64>,
    board: Board,
}

impl Journal {
    pub fn create(folder: &Path, options: &PlayOptions, behaviour: Option<String>) -> Result<Self> {
        let mut file = Writer::create(folder.join(INPUTS))?;
        // Not the trace, which others read meanwhile: on Windows a lock keeps readers out.
        file.set_busy(true);
        file.push(&Start { version: VERSION, options: options.clone(), behaviour });
        Ok(Self { file, polls: Vec::new(), board: Board::default() })
    }

    /// Frees the folder for another run.
    pub fn end(&self) {
        self.file.set_busy(false);
    }

    pub fn poll(&mut self, now: Duration) {
        self.polls.push(now.as_millis() as u64);
    }

    pub fn reply(&mut self, reply: &Reply) {
        let (mut reply, mut cells) = (reply.clone(), None);
        if let Reply::Observation(observation) = &mut reply
            && let Some(board) = &observation.board
        {
            let outline = |board: &Board| (board.lattice, board.rows, board.cols);
            if outline(board) == outline(&self.board) && board.names == self.board.names {
                let changed =
                    board.cells.iter().copied().enumerate().filter(|&(at, cell)| cell != self.board.cells[at]);
                cells = Some(changed.collect());
            }
            self.board.clone_from(board);
            observation.board.take_if(|_| cells.is_some());
        }
        self.file.push(&Line { polls: std::mem::take(&mut self.polls), reply: Some(reply), cells });
    }

    pub fn flush(&mut self) -> Result<()> {
        if !self.polls.is_empty() {
            self.file.push(&Line { polls: std::mem::take(&mut self.polls), ..Line::default() });
        }
        self.file.flush()
    }
}

/// Feeds a run's inputs to a new agent, with no device, frame or model, and gives the first event of its trace that
/// does not come again. With the same pack and release there is none.
pub fn decide_again(folder: impl AsRef<Path>, pack: Arc<Pack>) -> Result<Option<Event>> {
    // Notes may come from the host, and real times always do.
    let decided = |mut event: Event| {
        match &mut event {
            Event::Step(step) => step.time = Time::default(),
            Event::End(summary) => summary.time = Time::default(),
            Event::Note { .. } => return None,
            _ => {}
        }
        Some(event)
    };
    let (trace, again) = (Trace::read(&folder)?, feed_back(folder, pack)?);
    let mut again = again.into_iter().filter_map(decided);
    Ok(trace.events.into_iter().filter_map(decided).find(|event| again.next().as_ref() != Some(event)))
}

fn feed_back(folder: impl AsRef<Path>, pack: Arc<Pack>) -> Result<Vec<Event>> {
    let path = folder.as_ref().join(INPUTS);
    let mut lines = Reader::open(&path)?;
    let Start { options, behaviour, .. } = lines.next()?.ok_or_else(|| Error::read(&path, "it is empty"))?;
    if let Some(name) = behaviour {
        return Err(Error::read(&path, format_args!("only play can be decided again, and this run is {name:?}")));
    }
    let is_scripted = |event: &Event| matches!(event, Event::Mission { name, .. } if pack.missions.get(name).is_some_and(|it| it.has_scripts()));
    if Trace::read(&folder)?.events.iter().any(is_scripted) {
        return Err(Error::read(&path, "a mission that has scripts cannot be decided again"));
    }
    let mut agent = Agent::new(options, pack).map_err(|cause| Error::read(&path, cause))?;
    let (mut events, mut board) = (Vec::new(), Board::default());
    while let Some(Line { polls, mut reply, cells }) = lines.next()? {
        for at in polls {
            agent.poll(Duration::from_millis(at));
        }
        let told = agent.take_notices().into_iter();
        events.extend(told.filter_map(|notice| if let Notice::Event(event) = notice { Some(event) } else { None }));
        if let Some(Reply::Observation(observation)) = &mut reply {
            if let Some(rect) = stray_box(observation) {
                return Err(Error::read(&path, format_args!("the box {rect} lies outside its frame")));
            }
            if let Some(cells) = cells {
                for (at, cell) in cells {
                    *board.cells.get_mut(at).ok_or_else(|| Error::read(&path, "a cell lies outside its board"))? = cell;
                }
                observation.board = Some(board.clone());
            } else if let Some(whole) = &observation.board {
                board.clone_from(whole);
            }
        }
        reply.into_iter().for_each(|reply| agent.reply(reply));
    }
    Ok(events)
}

/// The agent reckons with boxes as perception gives them: they start in the frame, and are not far larger than it.
fn stray_box(&Observation { size: (width, height), ref scene, .. }: &Observation) -> Option<Rect> {
    let scene = scene.as_ref()?;
    let marked = scene.marks().iter().map(|mark| mark.rect).chain(scene.lines().iter().map(|line| line.rect));
    let mut boxes = marked.chain(scene.sight.hits.iter().map(|hit| hit.rect)).chain(scene.changed.iter().copied());
    boxes.find(|rect| rect.x > width || rect.y > height || rect.width.max(rect.height) > width.saturating_add(height))
}
