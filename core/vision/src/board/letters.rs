//! A board as rows of letters, for people, tests and prompts. [`Board`] lists the marks.

use std::fmt::{self, Write};
use std::str::{Chars, FromStr};

use super::{Board, Cell, Content, Kind, Lattice};
use crate::{Error, Result};

const LETTERS: Kind = 26;

impl Cell {
    /// The one character that stands for this cell. A locked piece gives what stands between its brackets.
    pub fn letter(&self) -> char {
        let letter = self.kind.filter(|&kind| kind < LETTERS).map(|kind| char::from(b'A' + kind));
        match self.content {
            Content::Hole => '.',
            Content::Obstacle => '#',
            _ if !self.sure() => '?',
            Content::Piece => letter.unwrap_or('+'),
            Content::Bonus => letter.map_or('*', |letter| letter.to_ascii_lowercase()),
            Content::Locked => letter.unwrap_or('?'),
            Content::Unknown => '?',
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Brackets take room, so the other cells are padded to keep the columns straight.
        let wide = self.cells.iter().any(|cell| cell.content == Content::Locked);
        for place in self.places() {
            if place.col == 0 && place.row > 0 {
                f.write_char('\n')?;
            }
            match (self[place].content, self[place].letter()) {
                (Content::Locked, letter) => write!(f, "[{letter}]")?,
                (_, letter) if wide => write!(f, " {letter} ")?,
                (_, letter) => f.write_char(letter)?,
            }
        }
        Ok(())
    }
}

impl FromStr for Board {
    type Err = Error;

    /// The board gets [`Lattice::UNIT`].
    fn from_str(text: &str) -> Result<Self> {
        let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r', '/']).filter(|line| !line.trim().is_empty());
        let rows = lines.enumerate().map(|(row, line)| parse_row(row, line)).collect::<Result<_>>()?;
        Self::from_rows(Lattice::UNIT, rows)
    }
}

fn parse_row(row: usize, line: &str) -> Result<Vec<Cell>> {
    let (mut cells, mut rest) = (Vec::new(), line.chars());
    while let Some(mark) = rest.find(|mark| !mark.is_whitespace()) {
        cells.push(parse_cell(mark, &mut rest).ok_or_else(|| {
            let (col, known) = (cells.len(), "A-Z, a-z, [A], [?], +, *, #, . or ?");
            Error::BadBoard(format!("row {row}, column {col}: {mark:?} does not start a cell ({known})"))
        })?);
    }
    Ok(cells)
}

fn parse_cell(mark: char, rest: &mut Chars<'_>) -> Option<Cell> {
    let kind = |letter: char| letter.is_ascii_alphabetic().then(|| letter.to_ascii_uppercase() as u8 - b'A');
    Some(match mark {
        'A'..='Z' | '+' => Cell::new(Content::Piece, kind(mark)),
        'a'..='z' | '*' => Cell::new(Content::Bonus, kind(mark)),
        '[' => match (rest.next()?, rest.next()?) {
            (inner @ ('A'..='Z' | '?'), ']') => Cell::new(Content::Locked, kind(inner)),
            _ => return None,
        },
        '#' => Cell::OBSTACLE,
        '.' => Cell::HOLE,
        '?' => Cell::UNKNOWN,
        _ => return None,
    })
}
