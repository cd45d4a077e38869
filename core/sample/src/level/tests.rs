use super::*;

/// `A` to `F` are pieces, `a` to `f` roped ones, `-` a row bonus of kind `A`, `*` a star, and digits crates.
fn level(rows: &[&str]) -> Level {
    let tiles = rows.concat().into_bytes().into_iter().map(|mark| match mark {
        b'A'..=b'F' => Tile::Piece(mark - b'A'),
        b'a'..=b'f' => Tile::Roped(mark - b'a'),
        b'-' => Tile::Bonus(0, Power::Row),
        b'*' => Tile::Star,
        _ => Tile::Crate(mark - b'0'),
    });
    let grid = Grid { rows: rows.len(), cols: rows[0].len(), tiles: tiles.collect() };
    Level { grid, ..Level::new(1, None) }
}

/// The cells that a swap pops first, and the board after the fall that follows.
fn first_wave(rows: &[&str], a: (usize, usize), b: (usize, usize)) -> Option<(usize, Grid)> {
    let mut steps = Vec::new();
    level(rows).swap(a.into(), b.into(), &mut steps).then(|| match &steps[1].motion {
        Motion::Pop(popped) => (popped.len(), steps[2].grid.clone()),
        other => panic!("{other:?} came before the pop"),
    })
}

#[test]
fn a_match_frees_a_roped_piece_and_hits_the_crates_beside_it() {
    let (popped, grid) = first_wave(&["CDEF", "aABA", "12D1"], (1, 2), (1, 3)).unwrap();
    assert_eq!(popped, 3);
    assert_eq!([(2, 0), (2, 1), (2, 3)].map(|at| grid[at.into()]), [Tile::Piece(0), Tile::Crate(1), Tile::Crate(1)]);
}

#[test]
fn ropes_and_crates_do_not_move() {
    assert!(first_wave(&["AABa", "CDEF"], (0, 2), (0, 3)).is_none());
    assert!(first_wave(&["AA1A", "CDEF"], (0, 2), (0, 3)).is_none());
}

#[test]
fn long_and_crossing_lines_leave_bonuses() {
    let left = |rows: &[&str]| first_wave(rows, (2, 2), (2, 3)).unwrap().1;
    assert_eq!(left(&["CDAFC", "DEACD", "AABAE"])[Place::new(2, 2)], Tile::Bonus(0, Power::Bomb));
    assert_eq!(left(&["CDAF", "DEAC", "CDBA", "EFAD"])[Place::new(3, 2)], Tile::Bonus(0, Power::Row));
    assert_eq!(left(&["CDAF", "DEAC", "CDBA", "EFAD", "CDAE"])[Place::new(4, 2)], Tile::Star);
}

#[test]
fn a_bonus_blasts_its_row_and_a_star_its_partners_kind() {
    assert_eq!(first_wave(&["-ABACD", "CDEFDC"], (0, 2), (0, 3)).unwrap().0, 6);
    assert_eq!(first_wave(&["*CDCE", "DECFC"], (0, 0), (0, 1)).unwrap().0, 5);
}
