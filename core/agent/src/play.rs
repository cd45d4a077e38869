//! The behaviour that plays a board: wait until it rests, swap, and check.

use std::time::Duration;

use tapsight_vision::solver::{Goal, Rules, Solver, Swap};

use crate::attempt::{Attempt, attempt, partners};
use crate::context::Context;
use crate::report::{Event, Gesture, Step, Stop, Verdict};
use crate::rest::settle;
use crate::still::Still;

/// How long a board with no swap is given to shuffle itself.
const SHUFFLE_LIMIT: Duration = Duration::from_secs(10);
/// After this many swaps in a row that were not accepted, more would be blind tapping.
const MAX_FAILURES: usize = 8;
/// A swap that was turned down is another swap once this many of its cells have changed. One could be a kind that the
/// reader has since split in two.
const CHANGES_TO_RETRY: usize = 2;

/// How to play a board.
#[derive(Debug, Clone, PartialEq)]
pub struct PlayOptions {
    /// End after this many swaps, accepted or not. With `None`, play until the game ends or is stuck.
    pub moves: Option<usize>,
    /// The game's rules.
    pub rules: Rules,
    /// What to rank swaps by, after certainty.
    pub goals: Vec<Goal>,
}

impl Default for PlayOptions {
    /// Plain rules. Matching beside obstacles is preferred: it makes no swap illegal, and most games reward it.
    fn default() -> Self {
        Self { moves: None, rules: Rules { matches_hit_obstacles: true, ..Rules::default() }, goals: Vec::new() }
    }
}

pub async fn play(context: Context, options: PlayOptions) -> Stop {
    let mut player = Player { context, solver: Solver::new(options.rules), options, turned_down: Vec::new() };
    player.run().await.err().unwrap_or(Stop::MovesDone)
}

struct Player {
    context: Context,
    options: PlayOptions,
    solver: Solver,
    /// Each swap that was not accepted, with its board.
    turned_down: Vec<(Still, Swap)>,
}

impl Player {
    async fn run(&mut self) -> Result<(), Stop> {
        let (mut known_gesture, mut last_worked, mut fresh, mut failures) = (None, None, None, 0);
        let moves = self.options.moves.unwrap_or(usize::MAX);
        for number in 1..=moves {
            if failures == MAX_FAILURES {
                return Err(Stop::NoProgress);
            }
            let (before, swap) = self.choose(fresh.take()).await?;
            self.context.report(Event::Chosen { number, board: before.board.clone(), swap });
            let start = self.context.now();
            let Attempt { gesture, verdict, after } = attempt(&self.context, &before, &swap, known_gesture).await;

            // Silence says something about the board only where input is known to reach the game.
            if verdict == Verdict::Refused || verdict == Verdict::Ignored && known_gesture.is_some() {
                self.context.report(Event::Misread { board: before.board.clone(), swap });
            }
            let step = Step { number, swap, gesture, verdict, seconds: (self.context.now() - start).as_secs_f32() };
            self.context.report(Event::Finished { step, board: after.as_ref().ok().map(|after| after.board.clone()) });

            let after = match after {
                Err(Stop::NoBoard | Stop::NeverSettled) if number == moves => break,
                after => after?,
            };
            // One drag proves little: in a game of taps, its press completes a swap with a piece that was selected.
            let worked = (verdict != Verdict::Ignored).then_some(gesture);
            known_gesture = worked.filter(|&gesture| gesture == Gesture::Taps || last_worked == worked);
            last_worked = worked;
            if verdict == Verdict::Accepted {
                (fresh, failures) = (Some(after), 0);
            } else {
                // The reader has just been taught, so the board is read again.
                self.turned_down.push((before, swap));
                failures += 1;
            }
        }
        Ok(())
    }

    /// The board at rest, and its best swap that has not been turned down. `fresh` is a board that was just seen.
    async fn choose(&mut self, mut fresh: Option<Still>) -> Result<(Still, Swap), Stop> {
        let mut deadline = None;
        loop {
            let still = match fresh.take() {
                Some(still) => still,
                None => settle(&self.context).await?,
            };
            self.turned_down.retain(|(then, swap)| {
                let now = then.against(&still);
                partners(swap).chain([swap.from, swap.to]).filter(|&at| now.changed(at)).count() < CHANGES_TO_RETRY
            });
            let is_new = |swap: &&Swap| {
                let is_end = |point| still.board.place_at(point).is_some_and(|at| at == swap.from || at == swap.to);
                !self.turned_down.iter().any(|(_, old)| is_end(old.start) && is_end(old.end))
            };
            if let Some(&swap) = self.solver.solve(&still.board, &self.options.goals).iter().find(is_new) {
                return Ok((still, swap));
            }
            if self.context.now() > *deadline.get_or_insert(self.context.now() + SHUFFLE_LIMIT) {
                return Err(Stop::NoSwap);
            }
        }
    }
}
