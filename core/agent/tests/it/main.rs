//! The agent against games with awkward habits.

mod toy;

use std::time::Duration;

use tapsight_agent::{Agent, Gesture, Observation, PlayOptions, Request, Stop, Verdict};
use toy::{Drag, Habits, Toy};

const SEEDS: std::ops::Range<u64> = 0..20;
const MOVES: usize = 15;

fn brisk() -> Habits {
    Habits { stage_ms: 120, ..Habits::default() }
}

/// Every swap is made once, on a board at rest, and judged as the game judged it.
fn plays_cleanly(habits: Habits) -> Vec<Toy> {
    let play = |seed| {
        let mut toy = Toy::new(seed, habits);
        let summary = toy.play(Some(MOVES));
        let counts = (summary.accepted(), toy.accepted, toy.refused.len(), toy.inputs_while_busy, toy.misreads);
        assert_eq!(counts, (MOVES, MOVES, 0, 0, 0), "seed {seed}, {habits:?}: {summary}");
        assert!(summary.passed());
        toy
    };
    SEEDS.map(play).collect()
}

#[test]
fn waits_out_fast_and_slow_animations() {
    for stage_ms in [0, 120, 450, 1200] {
        plays_cleanly(Habits { stage_ms, ..brisk() });
    }
    plays_cleanly(Habits { lag_ms: 700, ..brisk() });
    plays_cleanly(Habits { stage_ms: 450, smudges: true, ..brisk() });
}

#[test]
fn flashing_hints_jokers_and_renumbered_kinds_do_not_confuse_it() {
    plays_cleanly(Habits { hint: true, ..brisk() });
    plays_cleanly(Habits { jokers: 2, ..brisk() });
    plays_cleanly(Habits { jokers: 5, ..brisk() });
    plays_cleanly(Habits { renumbers: true, ..brisk() });
}

#[test]
fn finds_out_that_a_game_takes_only_taps_and_remembers() {
    for drag in [Drag::TapsItsStart, Drag::TapsItsEnd, Drag::DoesNothing] {
        assert!(plays_cleanly(Habits { drag, ..brisk() }).iter().all(|toy| toy.drags == 1), "{drag:?}");
    }
}

#[test]
fn lost_taps_are_made_up_for() {
    for drowsy in [1, 2] {
        plays_cleanly(Habits { drag: Drag::TapsItsStart, drowsy, ..brisk() });
    }
}

#[test]
fn a_refusal_is_seen_taught_and_not_repeated() {
    for (stage_ms, renumbers) in [(120, false), (120, true), (1200, false)] {
        for seed in SEEDS {
            let mut toy = Toy::new(seed, Habits { stage_ms, renumbers, frozen_rows: 8, ..brisk() });
            let summary = toy.play(None);
            assert!(matches!(summary.stop, Some(Stop::NoProgress | Stop::NoSwap)) && !summary.passed());
            assert!(summary.steps.iter().all(|step| (step.verdict, step.gesture) == (Verdict::Refused, Gesture::Drag)));
            toy.refused.sort();
            toy.refused.dedup();
            assert_eq!((toy.refused.len(), toy.misreads), (summary.steps.len(), summary.steps.len()));
        }
    }
}

#[test]
fn verdicts_agree_with_a_game_that_refuses_some_swaps() {
    for stage_ms in [0, 120] {
        let mut refusals = 0;
        for seed in SEEDS {
            let mut toy = Toy::new(seed, Habits { stage_ms, frozen_rows: 3, ..brisk() });
            assert_eq!(toy.play(Some(MOVES)).accepted(), toy.accepted, "seed {seed}");
            refusals += toy.refused.len();
        }
        assert!(refusals > 0);
    }
}

#[test]
fn a_deaf_game_ends_the_run_and_teaches_nothing() {
    let mut toy = Toy::new(1, Habits { deaf: true, ..brisk() });
    let summary = toy.play(None);
    assert_eq!((summary.stop, summary.accepted(), toy.misreads), (Some(Stop::NoProgress), 0, 0));
    let one = Toy::new(1, Habits { deaf: true, ..brisk() }).play(Some(1));
    assert_eq!((one.stop, one.steps.len(), one.passed()), (Some(Stop::MovesDone), 1, false));
}

#[test]
fn the_same_observations_give_the_same_run() {
    let run = || Toy::new(3, Habits { hint: true, frozen_rows: 2, ..brisk() }).play(Some(MOVES));
    assert_eq!(run(), run());
}

/// Shows the agent the boards in turn, for ever, and gives its reason for stopping. Any input fails the test.
fn stop_on(boards: &[Option<&str>]) -> Stop {
    let (mut agent, mut now) = (Agent::play(PlayOptions::default()), Duration::ZERO);
    let mut boards = boards.iter().cycle().map(|board| board.map(|text| text.parse().unwrap()));
    loop {
        match agent.poll(now) {
            Request::Observe => {
                agent.feed(Observation { board: boards.next().unwrap(), settled: true, ..Observation::default() });
            }
            Request::WaitUntil(time) => now = time,
            Request::Act(action) => panic!("{action}"),
            Request::Done(stop) => return stop,
        }
    }
}

#[test]
fn with_nothing_sure_to_do_it_touches_nothing_and_says_why() {
    assert_eq!(stop_on(&[None]), Stop::NoBoard);
    assert_eq!(stop_on(&[Some("ABCD/CDAB/ABCD")]), Stop::NoSwap);
    assert_eq!(stop_on(&[Some("AA?A/CDAB/ABCD"), Some("BB?B/DCBA/BADC")]), Stop::NeverSettled);
    // The one swap needs a cell that keeps changing.
    assert_eq!(stop_on(&[Some("AABA/CDEF"), Some("AABC/CDEF")]), Stop::NoSwap);
}
