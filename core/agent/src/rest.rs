//! Waiting for a board to come to rest.

use std::time::Duration;

use tapsight_vision::Place;

use crate::context::Context;
use crate::report::Stop;
use crate::still::{Still, Unrest};

/// The time between looks. A swap's animation takes 150 ms or more, so it is seen a few times.
pub const POLL: Duration = Duration::from_millis(50);
/// How long a board that looks finished must stay so.
pub const QUIET: Duration = Duration::from_millis(300);
/// How long one that looks unfinished must stay so. It outlasts the pause between a slow cascade's waves.
pub const LONG_QUIET: Duration = Duration::from_millis(1500);
/// On a slow device the quiet time can pass between two looks, and two could agree by chance.
const LEAST_LOOKS: usize = 3;
/// Cells that may change on a board at rest. A match changes at least three.
const CHANGING: usize = 2;
/// Cells that may flash on a board at rest: a hinted line of five, and a selection.
const FLASHING: usize = 6;
/// Motion that has not paused for this long may be the game's idle look, and so may any that uses up half of
/// [`MOTION_LIMIT`]. More of it is then put up with, but for the long quiet time.
const LENIENT_AFTER: Duration = Duration::from_secs(6);
/// Then up to one cell in this many may change. Such cells take part in no swap.
const LENIENT_SHARE: usize = 8;
/// How long a board may be out of sight: a banner, a shuffle or a change of level.
const BOARD_LIMIT: Duration = Duration::from_secs(10);
/// How long a board may keep moving.
const MOTION_LIMIT: Duration = Duration::from_secs(60);

/// A stretch of looks that agree.
pub struct Calm {
    pub still: Still,
    pub lasted: Duration,
    since: Duration,
    looks: usize,
    /// Cells that have lately shown something new. If they do so again, that is their habit and no news.
    suspects: Vec<Place>,
}

/// Watches the screen until `enough` accepts a calm, and gives its board. `each` sees every single reading.
///
/// The two callbacks share `state`. On return, the last observation is of the board that is given.
pub async fn watch<S>(
    context: &Context,
    state: &mut S,
    each: impl Fn(&mut S, Option<&Still>),
    enough: impl Fn(&S, &Calm) -> bool,
) -> Result<Still, Stop> {
    let start = context.now();
    let (mut last_seen, mut last_pause) = (start, start);
    let mut calm: Option<Calm> = None;
    loop {
        let observation = context.observe().await;
        let now = context.now();
        let reading = Still::new(&observation, now);
        each(state, reading.as_ref());
        if let Some(outcome) = observation.outcome {
            return Err(outcome.into());
        }
        if reading.is_some() {
            last_seen = now;
        }
        let lenient = now - last_pause > LENIENT_AFTER || now - start > MOTION_LIMIT / 2;
        calm = reading.filter(|_| observation.settled || lenient).map(|reading| extend(calm, reading, now, lenient));
        if !lenient && calm.as_ref().is_some_and(|calm| calm.lasted >= QUIET) {
            last_pause = now;
        }
        let least = if lenient { LONG_QUIET } else { Duration::ZERO };
        if let Some(calm) =
            calm.take_if(|calm| calm.looks >= LEAST_LOOKS && calm.lasted >= least && enough(state, calm))
        {
            return Ok(calm.still);
        } else if now - last_seen > BOARD_LIMIT {
            return Err(Stop::NoBoard);
        } else if now - start > MOTION_LIMIT {
            return Err(Stop::NeverSettled);
        }
        context.sleep(POLL).await;
    }
}

/// Waits for a board that is at rest, with no swap under way.
pub async fn settle(context: &Context) -> Result<Still, Stop> {
    let enough = |(): &(), calm: &Calm| calm.lasted >= if calm.still.has_line() { LONG_QUIET } else { QUIET };
    watch(context, &mut (), |(), _| {}, enough).await
}

/// The calm with one more reading in it, or a new one that starts with the reading.
fn extend(calm: Option<Calm>, reading: Still, now: Duration, lenient: bool) -> Calm {
    let cells = reading.board.cells.len();
    let (changing, flashing) = match lenient {
        true => (CHANGING.max(cells / LENIENT_SHARE), FLASHING.max(cells / 2)),
        false => (CHANGING, FLASHING),
    };
    let mut suspects = Vec::new();
    if let Some(mut calm) = calm
        && let Some(mut news) = calm.still.news(&reading)
    {
        news.retain(|place| !calm.suspects.contains(place));
        let unrest = |still: &Still| (still.count(Unrest::Changing), still.count(Unrest::Flashing));
        let were = unrest(&calm.still);
        if news.is_empty() && calm.still.absorb(&reading) {
            let are = unrest(&calm.still);
            if are.0 <= changing && are.1 <= flashing {
                // The first flash of a hint looks like a match being cleared, so the wait starts over.
                let sparkles = if calm.still.has_line() { 0 } else { CHANGING };
                let since = if are.0 > were.0 || are.1 > were.1 + sparkles { now } else { calm.since };
                return Calm { lasted: now - since, since, looks: calm.looks + 1, ..calm };
            }
        } else if calm.suspects.len() + news.len() <= flashing {
            suspects = [calm.suspects, news].concat();
        }
    }
    Calm { still: reading, lasted: Duration::ZERO, since: now, looks: 1, suspects }
}
