//! What the user may tell `board` and `play` about a game.

use std::path::PathBuf;

use tapsight::solver::Rules;
use tapsight::{Frame, Hints, Rect, Result, VisionError, files};

#[derive(clap::Args)]
#[command(next_help_heading = "About the game (all optional)")]
pub struct GameArgs {
    /// The part of the screen that holds the board
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_region)]
    region: Option<Rect>,
    /// The board's size
    #[arg(long, value_name = "ROWSxCOLS", value_parser = parse_size)]
    size: Option<(usize, usize)>,
    /// A picture of one kind of piece, with its name; repeat it for each kind
    #[arg(long = "example", value_name = "NAME=IMAGE", value_parser = parse_example)]
    examples: Vec<(String, PathBuf)>,
    /// Rules beyond three in a line
    #[arg(long = "rule", value_name = "RULE", value_delimiter = ',')]
    rules: Vec<Rule>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Rule {
    /// A 2x2 square is a match
    Squares,
    /// A bonus may be swapped with any neighbour
    BonusesAlwaysSwap,
    /// A locked piece cannot move, but matches
    LockedPiecesMatch,
    /// A match hits the obstacles beside it
    MatchesHitObstacles,
}

impl GameArgs {
    pub fn hints(&self) -> Result<Hints> {
        let examples = self.examples.iter().map(|(name, path)| Ok((name.clone(), files::load(path)?)));
        let examples = examples.collect::<Result<_>>()?;
        Ok(Hints { region: self.region, size: self.size, examples, taught: Vec::new() })
    }

    /// Refuses a region that misses `frame`, in which a reader would merely find no board.
    pub fn check_region(&self, frame: &Frame<'_>) -> Result<()> {
        match self.region.filter(|region| region.intersect(frame.bounds()).is_none()) {
            Some(rect) => Err(VisionError::OutsideFrame { rect, width: frame.width(), height: frame.height() }.into()),
            None => Ok(()),
        }
    }

    /// `base` with the user's rules added.
    pub fn rules(&self, base: Rules) -> Rules {
        with_rules(base, &self.rules)
    }
}

pub fn with_rules(base: Rules, more: &[Rule]) -> Rules {
    let has = |rule| more.contains(&rule);
    Rules {
        squares: base.squares || has(Rule::Squares),
        bonuses_always_swap: base.bonuses_always_swap || has(Rule::BonusesAlwaysSwap),
        locked_pieces_match: base.locked_pieces_match || has(Rule::LockedPiecesMatch),
        matches_hit_obstacles: base.matches_hit_obstacles || has(Rule::MatchesHitObstacles),
    }
}

fn numbers<const N: usize>(text: &str, separator: char) -> Option<[usize; N]> {
    let numbers: Option<Vec<_>> = text.split(separator).map(|number| number.trim().parse().ok()).collect();
    numbers?.try_into().ok()
}

pub fn parse_region(text: &str) -> Result<Rect, &'static str> {
    numbers::<4>(text, ',').map(Rect::from).ok_or("expected four whole numbers, as in 40,120,640,640")
}

fn parse_size(text: &str) -> Result<(usize, usize), &'static str> {
    numbers::<2>(text, 'x').map(Into::into).ok_or("expected rows and columns, as in 9x8")
}

fn parse_example(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, path) = text.split_once('=').ok_or("expected a name and a file, as in red=red.png")?;
    Ok((name.into(), path.into()))
}
