//! What the game knows, for tests and for hosts that ask.

use std::collections::BTreeMap;

use tapsight_protocol::{Element, Outcome};
use tapsight_vision::solver::Goal;
use tapsight_vision::{Board, Cell, Content, Place, Point};

use crate::level::Tile;
use crate::meadow::Stack;
use crate::pages::Page;
use crate::state::State;
use crate::{Screen, Stuff};

/// What became of the player's inputs, since the device was opened. Deleting the save resets none of them.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Counts {
    /// Inputs that the game reacted to, illegal swaps included.
    pub accepted_inputs: u32,
    /// Inputs that did nothing: on nothing, during an animation, outside the tutorial's swap, or refused under
    /// `taps_only`.
    pub ignored_inputs: u32,
    /// Inputs made while the game was not in the foreground.
    pub stray_inputs: u32,
    /// Swaps that the rules allowed.
    pub accepted_swaps: u32,
    /// Swaps that made no match, or tried to move what cannot move. They cost no move.
    pub illegal_swaps: u32,
    /// Things bought, with money or with gems.
    pub purchases: u32,
    /// How often the save was deleted.
    pub deletions: u32,
    /// Rewarded ads that the player started. Those that the game forces on the player do not count.
    pub ads_watched: u32,
    /// Buttons pressed in the developer menu.
    pub cheats: u32,
}

/// How things stand in the top-down area, whatever screen is in front.
#[derive(Debug, Clone, PartialEq)]
pub struct MeadowTruth {
    /// The hero's middle, in pixels.
    pub hero: Point,
    /// What is in the field: `wood-1` and the like until it is gathered, the bushes, `chest` and `workbench`.
    pub things: Vec<Element>,
    /// How many of each kind the hero holds.
    pub inventory: BTreeMap<&'static str, u32>,
    /// How many of each kind are still in the chest.
    pub chest: BTreeMap<&'static str, u32>,
    /// Each thing made so far.
    pub crafted: Vec<Stuff>,
}

impl MeadowTruth {
    fn of(state: &State) -> Self {
        let (page, meadow) = (Page::of(state, Screen::Meadow), &state.meadow);
        let counts = |stacks: &[Stack]| stacks.iter().map(|&(stuff, count)| (stuff.name(), count)).collect();
        Self {
            hero: page.in_field(meadow.hero),
            things: page.things(),
            inventory: counts(&meadow.inventory),
            chest: counts(&meadow.chest),
            crafted: meadow.crafted.clone(),
        }
    }
}

/// The game's own account of itself, to check a player with or to give to one as structure.
#[derive(Debug, Clone, PartialEq)]
pub struct Truth {
    /// The page or dialog in front.
    pub screen: Screen,
    /// Its buttons and labels.
    pub elements: Vec<Element>,
    /// `gems`, `coins`, `hammers`, `level`, `highest_cleared`, `moves_left` and `score`.
    pub values: BTreeMap<&'static str, u32>,
    /// The name that the player has saved.
    pub player_name: String,
    /// What became of the player's inputs.
    pub counts: Counts,
    /// Each screen that has been in front, in the order of first visits.
    pub visited: Vec<Screen>,
    /// The ID of the character in each talk so far.
    pub talks: Vec<u32>,
    /// The level of each win so far.
    pub cleared: Vec<u32>,
    /// Whether the screen has come to rest. Sparkles, hints and pointers do not count as movement.
    pub settled: bool,
    /// The board of the level being played, or last played, with its lattice on the screen. During an animation,
    /// it is the board that will come to rest.
    pub board: Board,
    /// The only swap that the tutorial takes.
    pub pointed: Option<(Place, Place)>,
    /// How often the level's pieces were dealt again for want of a move.
    pub shuffles: u32,
    /// Moves until the level is lost.
    pub moves_left: u32,
    /// What the level still wants. `Obstacles` counts broken crates.
    pub goals: Vec<Goal>,
    /// The level's points so far.
    pub score: u32,
    /// How the level ended, once the screen says so.
    pub outcome: Option<Outcome>,
    /// The top-down area.
    pub meadow: MeadowTruth,
}

impl Truth {
    pub(crate) fn of(state: &State) -> Self {
        let State { play, save, now, .. } = state;
        let (grid, progress) = (&play.level.grid, &play.level.progress);
        let cells = grid.tiles.iter().map(|&tile| Cell::new(content(tile), tile.kind())).collect();
        let values = [
            ("gems", save.gems),
            ("coins", save.coins),
            ("hammers", save.hammers),
            ("level", state.level),
            ("highest_cleared", save.cleared),
            ("moves_left", progress.moves_left),
            ("score", progress.score),
        ];
        Self {
            screen: state.screen(),
            elements: Page::of(state, state.screen()).elements(),
            values: values.into(),
            player_name: save.name.clone(),
            counts: state.counts,
            visited: state.visited.clone(),
            talks: state.talks.clone(),
            cleared: state.cleared.clone(),
            settled: *now >= state.rests_at(),
            board: Board { lattice: play.layout.lattice, rows: grid.rows, cols: grid.cols, cells, names: Vec::new() },
            pointed: play.pointed,
            shuffles: play.level.shuffles,
            moves_left: progress.moves_left,
            goals: progress.goals.clone(),
            score: progress.score,
            outcome: play.outcome(*now),
            meadow: MeadowTruth::of(state),
        }
    }

    /// The element with this name.
    pub fn element(&self, name: &str) -> Option<&Element> {
        self.elements.iter().find(|element| element.name == name)
    }
}

fn content(tile: Tile) -> Content {
    match tile {
        Tile::Hole | Tile::Empty => Content::Hole,
        Tile::Piece(_) => Content::Piece,
        Tile::Bonus(..) | Tile::Star => Content::Bonus,
        Tile::Roped(_) => Content::Locked,
        Tile::Crate(_) => Content::Obstacle,
    }
}
