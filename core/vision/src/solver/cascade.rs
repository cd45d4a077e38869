//! Plays one swap out, as far as its effects are certain.
//!
//! Games differ in what a bonus blasts, how many hits a crate takes, and whether pieces fall past
//! holes. Whatever depends on those is treated like a refill: it matches nothing.

use super::grid::{Grid, Key, NO_MATCH, Role};
use super::swap::Matches;
use super::{Goal, Rules, Target};
use crate::board::Place;

/// What a swap does, in cells.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Effect {
    pub cleared: u32,
    pub cascade: u32,
    pub gain: u32,
    pub obstacles: u32,
}

/// A scratch board, and lists that keep their memory from swap to swap.
#[derive(Debug, Default, Clone)]
pub(super) struct Cascade {
    pub grid: Grid,
    /// The cells of this wave's matches.
    wave: Vec<Place>,
    /// The keys of all matched cells.
    matched: Vec<Key>,
    /// The pieces that fell after the last wave.
    fallen: Vec<Place>,
    /// For each column, how many rows from the top this wave disturbs.
    depth: Vec<usize>,
    /// The first and last column that differ from the real board.
    touched: (usize, usize),
    locks: u32,
    obstacles: u32,
    blast: bool,
}

impl Cascade {
    pub fn load(&mut self, real: &Grid, cols: usize) {
        self.grid.copy_all(real);
        self.depth.clear();
        self.depth.resize(cols, 0);
        // No list outgrows the board, so this is the last allocation for boards of this size.
        for list in [&mut self.wave, &mut self.fallen] {
            list.clear();
            list.reserve(real.keys.len());
        }
        self.matched.clear();
        self.matched.reserve(real.keys.len());
    }

    /// Exchanges two cells, of which `a` is the upper or left one.
    pub fn begin(&mut self, a: Place, b: Place) {
        self.grid.exchange(a, b);
        self.touched = (a.col, b.col);
        self.matched.clear();
        (self.locks, self.obstacles, self.blast) = (0, 0, false);
    }

    /// Adds the matches through `place` to the wave.
    pub fn clear(&mut self, place: Place, matches: Matches) {
        matches.for_each(|rows, cols| {
            let place = Place::new(place.row.wrapping_add_signed(rows), place.col.wrapping_add_signed(cols));
            let at = self.grid.index(place);
            self.grid.roles[at] = match self.grid.roles[at] {
                Role::Leaving | Role::Blank | Role::Obstacle => return,
                Role::Piece => Role::Leaving,
                Role::Bonus => {
                    self.blast = true;
                    Role::Leaving
                }
                // Some games clear the piece with its lock, and some only free it.
                Role::Locked => {
                    self.locks += 1;
                    Role::Blank
                }
            };
            self.wave.push(place);
            self.matched.push(self.grid.keys[at]);
        });
    }

    pub fn wave(&self) -> &[Place] {
        &self.wave
    }

    /// Runs the waves to their end, and makes the scratch board like `real` again.
    pub fn finish(&mut self, real: &Grid, rules: Rules, goals: &[Goal]) -> Effect {
        let cleared = self.wave.len() as u32;
        while !self.wave.is_empty() {
            self.remove_wave(rules);
            self.fallen.clear();
            for col in self.touched.0..self.touched.1 + 1 {
                self.drop_column(col);
            }
            if self.blast {
                break;
            }
            for next in 0..self.fallen.len() {
                let place = self.fallen[next];
                if let Some(matches) = self.grid.matches(self.grid.index(place), rules.squares) {
                    self.clear(place, matches);
                }
            }
        }
        self.grid.copy_columns(real, self.touched.0..=self.touched.1);
        Effect {
            cleared,
            cascade: self.matched.len() as u32 - cleared,
            gain: goals.iter().map(|goal| self.progress(goal.target).min(goal.remaining)).sum(),
            obstacles: self.obstacles + self.locks,
        }
    }

    fn progress(&self, target: Target) -> u32 {
        match target {
            Target::Kind(kind) => self.matched.iter().filter(|&&key| key == Key::from(kind) + 1).count() as u32,
            Target::Obstacles => self.obstacles,
            Target::Locks => self.locks,
        }
    }

    fn remove_wave(&mut self, rules: Rules) {
        while let Some(place) = self.wave.pop() {
            let at = self.grid.index(place);
            self.grid.keys[at] = NO_MATCH;
            self.disturb(place);
            if !rules.matches_hit_obstacles {
                continue;
            }
            for (rows, cols) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
                let beside = at.wrapping_add_signed(rows + cols * self.grid.stride as isize);
                if self.grid.roles[beside] == Role::Obstacle {
                    // It may or may not have broken, so it counts once.
                    self.grid.roles[beside] = Role::Blank;
                    self.obstacles += 1;
                    self.disturb(Place::new(place.row.wrapping_add_signed(rows), place.col.wrapping_add_signed(cols)));
                }
            }
        }
    }

    fn disturb(&mut self, place: Place) {
        self.depth[place.col] = self.depth[place.col].max(place.row + 1);
        self.touched = (self.touched.0.min(place.col), self.touched.1.max(place.col));
    }

    /// Lets pieces fall onto the lowest disturbed cell, up to the first thing that does not move.
    fn drop_column(&mut self, col: usize) {
        let (top, depth) = (self.grid.index(Place::new(0, col)), std::mem::take(&mut self.depth[col]));
        let (keys, roles) = (&mut self.grid.keys[top..][..depth], &mut self.grid.roles[top..][..depth]);
        let mut free = depth;
        for row in (0..depth).rev() {
            if roles[row].moves() {
                free -= 1;
                (keys[free], roles[free]) = (keys[row], roles[row]);
                self.fallen.push(Place::new(free, col));
            } else if roles[row] != Role::Leaving {
                break;
            }
        }
        for row in 0..free {
            if !matches!(roles[row], Role::Locked | Role::Obstacle) {
                (keys[row], roles[row]) = (NO_MATCH, Role::Blank);
            }
        }
    }
}
