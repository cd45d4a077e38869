//! One saved frame with a board: the two questions about it, and the solver's judgement of an answer.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;
use tapsight_agent::{Drawing, choice_question, find_object, object_schema, parse_choice};
use tapsight_protocol::{Candidate, Deed, Origin, Question};
use tapsight_runs::{FRAMES, Trace, inside};

use super::{Mode, Move};
use crate::error::bad_input;
use crate::play::drawing::for_model;
use crate::{Board, Error, Image, Place, Point, Result, Rules, Solver, Swap, files, read_board};

/// As many swaps as the agent offers.
const OFFERED: usize = 5;
const GOAL: &str = "Goal: make the best move in this match-3 game.";
const CORNERS: [&str; 4] = ["x1", "y1", "x2", "y2"];
/// A game takes a shorter drag, in cells, for a tap.
const LEAST_DRAG: f32 = 0.3;

/// A frame on which the solver found a legal swap.
#[derive(Debug, Clone, Serialize)]
pub struct Case {
    /// The picture's file.
    pub file: PathBuf,
    /// Every legal swap, best first.
    pub legal: Vec<Move>,
    #[serde(skip)]
    board: Board,
    #[serde(skip)]
    offered: Vec<Candidate>,
}

/// What an answer comes to.
#[derive(Default)]
pub struct Reading {
    /// The drag, in frame pixels.
    pub drag: Option<(Point, Point)>,
    pub swap: Option<Move>,
}

impl Case {
    /// A picture gives one. A run gives up to `most`, spread over its steps, as it read them.
    pub(super) fn gather(path: &Path, most: usize, rules: Rules) -> Result<Vec<Self>> {
        let cases: Vec<Self> = if path.is_dir() {
            let trace = Trace::read(path)?;
            let cases = trace.steps().filter_map(|step| {
                Self::new(inside(path, FRAMES, &step.before.frame)?, step.before.board.clone()?, &step.candidates)
            });
            cases.collect()
        } else {
            let case = read_board(&files::load(path)?.frame()).and_then(|board| {
                let swaps: Vec<_> = Solver::new(rules).solve(&board, &[]).iter().zip(1..).map(candidate).collect();
                Self::new(path.into(), board, &swaps)
            });
            case.into_iter().collect()
        };
        if cases.is_empty() {
            return Err(bad_input(format!("{} shows no board with a legal swap", path.display())));
        }
        let taken = most.min(cases.len());
        Ok((0..taken).map(|index| cases[index * cases.len() / taken].clone()).collect())
    }

    fn new(file: PathBuf, board: Board, candidates: &[Candidate]) -> Option<Self> {
        let swaps = || candidates.iter().filter(|candidate| candidate.origin == Origin::Solver);
        let offered: Vec<_> = swaps().filter(|swap| swap.removed.is_none()).take(OFFERED).cloned().collect();
        let legal = swaps().filter_map(|swap| reading(swap).swap).collect();
        (!offered.is_empty()).then_some(Self { file, legal, board, offered })
    }

    /// Both modes get a picture of the same size.
    pub(super) fn question(&self, mode: Mode, image: &Image) -> Result<Question> {
        let drawing = if mode == Mode::Choose { Drawing::Candidates(self.offered.clone()) } else { Drawing::Plain };
        let jpeg =
            for_model(&image.frame(), &drawing).ok_or_else(|| Error::write(&self.file, "it has no JPEG form"))?;
        let list: String = self.offered.iter().map(|swap| format!("\n{}. {}", swap.id, swap.label)).collect();
        let choice = choice_question(&format!("{GOAL}\nCandidates:{list}\nWhich serves the goal best?"), &self.ids());
        let question = match mode {
            Mode::Choose => choice,
            Mode::Coordinates => {
                let properties = CORNERS.into_iter().map(|key| (key, json!({"type": "integer"}))).collect();
                Question {
                    system: "You play a game from its screenshots.".into(),
                    prompt: format!(
                        "{GOAL}\nSwap two neighbouring pieces so that three or more alike stand in a line. \
                         The picture is {} pixels wide and {} high, with 0, 0 at its top left.\n\
                         Answer in JSON with the centres of the two pieces: {{\"x1\": .., \"y1\": .., \"x2\": .., \"y2\": ..}}",
                        jpeg.width, jpeg.height
                    ),
                    schema: object_schema(properties),
                    needs_image: true,
                    ..choice
                }
            }
        };
        Ok(Question { image: Some(jpeg), ..question })
    }

    /// `zoom` takes the pixels of the model's picture to the frame's.
    pub(super) fn read(&self, mode: Mode, reply: &str, zoom: f32) -> Option<Reading> {
        if mode == Mode::Choose {
            let (id, _) = parse_choice(reply, &self.ids())?;
            return self.offered.iter().find(|swap| swap.id.to_string() == id).map(reading);
        }
        let object = find_object(reply, CORNERS[0])?;
        let [x1, y1, x2, y2] =
            CORNERS.map(|key| object[key].as_f64().map(|at| at as f32 * zoom).filter(|at| at.is_finite()));
        let (start, end) = (Point::new(x1?, y1?), Point::new(x2?, y2?));
        Some(Reading { drag: Some((start, end)), swap: self.dragged(start, end) })
    }

    /// As a game takes a drag: the piece under its start, and the neighbour in its main direction.
    fn dragged(&self, start: Point, end: Point) -> Option<Move> {
        let (from, lattice) = (self.board.place_at(start)?, self.board.lattice);
        let (across, down) = ((end.x - start.x) / lattice.dx, (end.y - start.y) / lattice.dy);
        let (x, y) = if across.abs() > down.abs() { (across.signum(), 0.0) } else { (0.0, down.signum()) };
        let centre = self.board.center(from);
        let to = self.board.place_at(Point::new(centre.x + x * lattice.dx, centre.y + y * lattice.dy))?;
        (across.abs().max(down.abs()) >= LEAST_DRAG).then(|| pair(from, to))
    }

    fn ids(&self) -> Vec<String> {
        self.offered.iter().map(|swap| swap.id.to_string()).collect()
    }
}

fn pair(a: Place, b: Place) -> Move {
    (a.min(b), a.max(b))
}

fn reading(candidate: &Candidate) -> Reading {
    match candidate.deed {
        Deed::Swap { from, to, start, end } => Reading { drag: Some((start, end)), swap: Some(pair(from, to)) },
        _ => Reading::default(),
    }
}

fn candidate((swap, id): (&Swap, u32)) -> Candidate {
    let &Swap { from, to, start, end, certainty, .. } = swap;
    let label = format!("swap {from} {to}: clears {}", swap.cleared.len());
    let deed = Deed::Swap { from, to, start, end };
    Candidate { id, label, deed, rect: None, origin: Origin::Solver, certainty, removed: None }
}
