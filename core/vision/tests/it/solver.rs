//! The solver, by example and against a brute force that shares none of its code.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tapsight_vision::solver::{Goal, Rules, Shape, Solver, Swap, Target};
use tapsight_vision::{Board, Cell, Content, Lattice, Place, Point};

const ALL_RULES: Rules =
    Rules { squares: true, bonuses_always_swap: true, locked_pieces_match: true, matches_hit_obstacles: true };

fn board(letters: &str) -> Board {
    letters.parse().unwrap()
}

fn solve(letters: &str, rules: Rules, goals: &[Goal]) -> Vec<Swap> {
    Solver::new(rules).solve(&board(letters), goals).to_vec()
}

#[test]
fn names_each_shape_and_counts_its_cells() {
    for (letters, shape, cells) in [
        ("AABA", Shape::Three, 3),
        ("AABA/..A.", Shape::Four, 4),
        ("AABAA/..A..", Shape::Five, 5),
        ("A../A../BAA/A..", Shape::L, 5),
        (".A./ABA/.A./.A.", Shape::T, 5),
        ("AA./ABA", Shape::Square, 4),
    ] {
        let best = solve(letters, ALL_RULES, &[])[0];
        assert_eq!((best.shape, best.cleared.len()), (shape, cells), "{letters}");
    }
}

#[test]
fn each_option_is_off_by_default() {
    for (letters, plain) in [("AA/AB/.A", 1), ("aB", 0), ("*B", 0), ("[A]ABA", 0)] {
        assert_eq!(board(letters).swaps().len(), plain, "{letters}");
        assert_eq!(solve(letters, ALL_RULES, &[]).len(), plain + 1, "{letters}");
    }
    assert_eq!(board("AABA/##..").swaps()[0].obstacles, 0);
    assert_eq!(solve("AABA/##..", ALL_RULES, &[])[0].obstacles, 2);
}

#[test]
fn a_standing_line_makes_no_swap_legal() {
    assert_eq!(board("AAAB/CDEF").swaps(), []);
    assert_eq!(board("AAAA").swaps(), []);
}

#[test]
fn drags_the_piece_that_matches_between_pixel_centres() {
    let mut board = board("AABA");
    board.lattice = Lattice { x0: 100.0, y0: 50.0, dx: 40.0, dy: 30.0 };
    let swap = board.swaps()[0];
    assert_eq!((swap.start, swap.end), (Point::new(220.0, 50.0), Point::new(180.0, 50.0)));
    assert_eq!(serde_json::to_value(swap).unwrap()["cleared"], serde_json::json!([[0, 0], [0, 1], [0, 2]]));
}

#[test]
fn counts_only_the_cascade_that_is_certain() {
    assert_eq!(board(".CC./AABA").swaps()[0].cascade, 0);
    assert_eq!(board(".CC../AABC./..A..").swaps()[0].cascade, 3);
    // What a bonus blasts is not known, and neither is whether pieces fall through a hole.
    assert_eq!(board(".CC../aABC./..A..").swaps()[0].cascade, 0);
    assert_eq!(board(".CC../...../AABC./..A..").swaps()[0].cascade, 0);
}

#[test]
fn ranks_by_certainty_then_goals_then_obstacles_then_size() {
    let mut board = board("AABAA/..A../...../CCDC./#..../...../EEFE.");
    let goals = [Goal { target: Target::Kind(4), remaining: 9 }];
    let leader = |board: &Board, rules, goals: &[Goal]| Solver::new(rules).solve(board, goals)[0].to.row;
    assert_eq!(leader(&board, Rules::default(), &[]), 0);
    assert_eq!(leader(&board, ALL_RULES, &[]), 3);
    assert_eq!(leader(&board, ALL_RULES, &goals), 6);
    board[Place::new(6, 0)].confidence = 0.93;
    assert_eq!(leader(&board, ALL_RULES, &goals), 6);
    board[Place::new(6, 0)].confidence = 0.7;
    assert_eq!(leader(&board, ALL_RULES, &goals), 3);
}

#[test]
fn solves_the_largest_board_and_an_empty_one() {
    let side = tapsight_vision::board::MAX_SIDE;
    let cells = (0..side * side).map(|at| Cell::piece(((at / side + at % side) % 2) as u8)).collect();
    let chequer = Board::new(Lattice::UNIT, side, side, cells).unwrap();
    // Only the swaps along an edge make no line.
    assert_eq!(chequer.swaps().len(), 2 * (side - 2) * (side - 1));
    assert_eq!(Board::default().swaps(), []);
}

#[test]
fn rules_and_goals_are_data() {
    let rules: Rules = serde_json::from_str(r#"{"squares": true}"#).unwrap();
    assert_eq!(rules, Rules { squares: true, ..Rules::default() });
    assert!(serde_json::from_str::<Rules>(r#"{"sqares": true}"#).unwrap_err().to_string().contains("sqares"));
    let goal: Goal = serde_json::from_str(r#"{"target": {"kind": 2}, "remaining": 5}"#).unwrap();
    assert_eq!(goal, Goal { target: Target::Kind(2), remaining: 5 });
}

/// Every cell of every line of three and every square that holds one of `seeds`. Longer lines grow from them.
fn matched(board: &Board, rules: Rules, seeds: &[Place]) -> BTreeSet<Place> {
    let kind = |place| {
        let cell = board.get(place)?;
        cell.kind
            .filter(|_| cell.movable() || cell.sure() && cell.content == Content::Locked && rules.locked_pieces_match)
    };
    let mut groups = Vec::new();
    for Place { row, col } in board.places() {
        groups.extend(
            (3..=board.cols - col).map(|len| (col..col + len).map(|col| Place { row, col }).collect::<Vec<_>>()),
        );
        groups.extend((3..=board.rows - row).map(|len| (row..row + len).map(|row| Place { row, col }).collect()));
        if rules.squares {
            groups.push((0..4).map(|corner| Place::new(row + corner / 2, col + corner % 2)).collect());
        }
    }
    groups.retain(|group| group.iter().all(|&place| kind(place).is_some() && kind(place) == kind(group[0])));
    groups.into_iter().filter(|group| seeds.iter().any(|seed| group.contains(seed))).flatten().collect()
}

#[derive(Debug, PartialEq)]
struct Outcome {
    cleared: Vec<Place>,
    cascade: u32,
    gain: u32,
    obstacles: u32,
    certainty: f32,
}

fn brute_force(real: &Board, rules: Rules, goals: &[Goal], a: Place, b: Place) -> Option<Outcome> {
    if !(real.get(a)?.movable() && real.get(b)?.movable()) {
        return None;
    }
    let mut board = real.clone();
    (board[a], board[b]) = (real[b], real[a]);
    let mut wave = if real[a].kind == real[b].kind { BTreeSet::new() } else { matched(&board, rules, &[a, b]) };
    wave.extend([a, b].into_iter().filter(|&end| rules.bonuses_always_swap && board[end].content == Content::Bonus));
    let cleared: Vec<Place> = wave.iter().copied().collect();
    cleared.first()?;
    let (mut gone, mut crates) = (Vec::<Cell>::new(), 0);
    while !wave.is_empty() {
        gone.extend(wave.iter().map(|&place| board[place]));
        let is_hit = |&place: &Place| {
            let obstacle = board[place].content == Content::Obstacle && board[place].sure();
            rules.matches_hit_obstacles && obstacle && wave.iter().any(|other| other.touches(place))
        };
        let hit: Vec<Place> = board.places().filter(is_hit).collect();
        crates += hit.len() as u32;
        let fallen = fall(&mut board, &wave, &hit);
        let blast = gone.iter().any(|cell| cell.content == Content::Bonus);
        wave = if blast { BTreeSet::new() } else { matched(&board, rules, &fallen) };
    }
    let locks = gone.iter().filter(|cell| cell.content == Content::Locked).count() as u32;
    let progress = |target| match target {
        Target::Kind(kind) => gone.iter().filter(|cell| cell.kind == Some(kind)).count() as u32,
        Target::Obstacles => crates,
        Target::Locks => locks,
    };
    Some(Outcome {
        cascade: (gone.len() - cleared.len()) as u32,
        gain: goals.iter().map(|goal| progress(goal.target).min(goal.remaining)).sum(),
        obstacles: crates + locks,
        certainty: cleared.iter().chain([&a, &b]).map(|&place| real[place].confidence).fold(1.0, f32::min),
        cleared,
    })
}

/// Rebuilds each column from its lowest change upward, and returns where pieces landed.
fn fall(board: &mut Board, wave: &BTreeSet<Place>, hit: &[Place]) -> Vec<Place> {
    let mut landed = Vec::new();
    for col in 0..board.cols {
        let changed = |place: &Place| wave.contains(place) || hit.contains(place);
        let column: Vec<Place> =
            (0..board.rows).rev().map(|row| Place { row, col }).skip_while(|p| !changed(p)).collect();
        let loose = column.iter().take_while(|&&place| board[place].movable());
        let falling: Vec<Cell> = loose.filter(|place| !wave.contains(place)).map(|&place| board[place]).collect();
        for (index, &place) in column.iter().enumerate() {
            if let Some(&cell) = falling.get(index) {
                board[place] = cell;
                landed.push(place);
            } else if board[place].movable() || changed(&place) {
                board[place] = Cell::UNKNOWN;
            }
        }
    }
    landed
}

fn any_board() -> impl Strategy<Value = Board> {
    let cells = |kinds: u8| {
        let content = prop_oneof![
            30 => Just(Content::Piece),
            1 => Just(Content::Bonus),
            2 => Just(Content::Locked),
            2 => Just(Content::Obstacle),
            1 => Just(Content::Hole),
            1 => Just(Content::Unknown),
        ];
        let confidence = prop_oneof![8 => Just(1.0), 1 => 0.0f32..1.0];
        (content, prop::option::weighted(0.97, 256 - u16::from(kinds)..256), confidence)
            .prop_map(|(content, kind, confidence)| Cell { content, kind: kind.map(|kind| kind as u8), confidence })
    };
    (1..10usize, 1..10usize, 2..6u8).prop_flat_map(move |(rows, cols, kinds)| {
        let cells = prop::collection::vec(cells(kinds), rows * cols);
        cells.prop_map(move |cells| Board::new(Lattice::UNIT, rows, cols, cells).unwrap())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn agrees_with_brute_force(boards in [any_board(), any_board()], options: [bool; 4], wanted in [0..9u32, 0..9u32, 0..9u32]) {
        let [squares, bonuses_always_swap, locked_pieces_match, matches_hit_obstacles] = options;
        let rules = Rules { squares, bonuses_always_swap, locked_pieces_match, matches_hit_obstacles };
        let targets = [Target::Kind(255), Target::Obstacles, Target::Locks];
        let goals = [0, 1, 2].map(|index| Goal { target: targets[index], remaining: wanted[index] });
        // One solver takes both boards, so nothing may carry over.
        let mut solver = Solver::new(rules);
        for board in &boards {
            let pairs = board.places().flat_map(|a| [(a, Place::new(a.row + 1, a.col)), (a, Place::new(a.row, a.col + 1))]);
            let expected: BTreeMap<_, _> =
                pairs.filter_map(|(a, b)| Some(((a, b), brute_force(board, rules, &goals, a, b)?))).collect();
            let swaps = solver.solve(board, &goals);
            prop_assert_eq!(swaps.len(), expected.len(), "\n{}", board);
            let found: BTreeMap<_, _> = swaps.iter().map(|&Swap { from, to, cleared, cascade, gain, obstacles, certainty, .. }| {
                assert_eq!(cleared.len(), cleared.places().len());
                ((from.min(to), from.max(to)), Outcome { cleared: cleared.places(), cascade, gain, obstacles, certainty })
            }).collect();
            prop_assert_eq!(found, expected, "\n{}", board);
            let merit = |swap: &Swap| {
                (((swap.certainty * 10.0) as u32).min(9), swap.gain, swap.obstacles, swap.cleared.len() as u32 + swap.cascade)
            };
            prop_assert!(swaps.is_sorted_by(|a, b| merit(a) >= merit(b)));
        }
    }
}
