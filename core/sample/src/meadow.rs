//! The top-down area: who stands where, what is held, and what can be made.
//!
//! Places are in the pages' units from the field's middle, with x along its longer side.

use std::time::Duration;

use crate::art::Xy;
use crate::{Options, Screen, Stuff};

/// Things stand in a grid of this many cells, each a little off its cell's middle.
const CELLS: (i32, i32) = (8, 6);
const CELL: f32 = 14.0;
const JITTER: f32 = 1.5;
/// The field's width and height.
pub const FIELD: Xy = (CELLS.0 as f32 * CELL, CELLS.1 as f32 * CELL);
/// Units a second.
const SPEED: f32 = 50.0;
/// A walk is checked for collisions this often, so that it passes through nothing.
const STRIDE: f32 = 0.5;
/// A longer walk has long since met the fence.
const LONGEST_WALK: f32 = 4.0 * FIELD.0;
/// How near the hero's middle comes to the fence, and to the middle of something solid.
const FENCE_GAP: f32 = 6.0;
const SOLID_GAP: f32 = 10.0;
/// How far away a thing can be used.
const REACH: f32 = 13.0;
/// No more always fit inside the field with room to pass between them.
const BUSHES: usize = 4;
const LYING: [(Stuff, usize); 3] = [(Stuff::Wood, 3), (Stuff::Stone, 2), (Stuff::Berry, 2)];
/// It takes both the field and the chest.
pub const RECIPE: [Stack; 2] = [(Stuff::Wood, 2), (Stuff::Iron, 1)];
pub const PRODUCT: Stuff = Stuff::Pickaxe;

/// So many of one kind.
pub type Stack = (Stuff, u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Lying(Stuff),
    Bush,
    Chest,
    Workbench,
}

#[derive(Debug, Clone)]
pub struct Thing {
    pub kind: Kind,
    /// Which of its kind it is, from 1.
    pub number: usize,
    pub at: Xy,
}

#[derive(Debug, Clone)]
pub struct Meadow {
    pub hero: Xy,
    pub things: Vec<Thing>,
    /// In the order of their slots.
    pub inventory: Vec<Stack>,
    pub chest: Vec<Stack>,
    pub crafted: Vec<Stuff>,
}

impl Meadow {
    pub fn new(options: &Options) -> Self {
        let mut rng = fastrand::Rng::with_seed(options.seed);
        let mut free: Vec<(i32, i32)> = (0..CELLS.0).flat_map(|x| (0..CELLS.1).map(move |y| (x, y))).collect();
        shuffle(&mut free, &mut rng);
        let lying =
            LYING.iter().flat_map(|&(stuff, count)| (1..=count).map(move |number| (Kind::Lying(stuff), number)));
        let kinds = (1..=BUSHES).map(|number| (Kind::Bush, number)).chain([(Kind::Chest, 1), (Kind::Workbench, 1)]);
        let mut solids: Vec<(i32, i32)> = Vec::new();
        let mut things = Vec::new();
        for (kind, number) in kinds.chain(lying) {
            let solid = !matches!(kind, Kind::Lying(_));
            let inner = |(x, y): (i32, i32)| (1..CELLS.0 - 1).contains(&x) && (1..CELLS.1 - 1).contains(&y);
            let apart =
                |(x, y): (i32, i32)| solids.iter().all(|other| (other.0 - x).abs().max((other.1 - y).abs()) > 1);
            let fits = |&cell: &(i32, i32)| !solid || (apart(cell) && (kind != Kind::Bush || inner(cell)));
            let cell = free.remove(free.iter().position(fits).expect("the field has room for everything"));
            solids.extend(solid.then_some(cell));
            if matches!(kind, Kind::Chest | Kind::Workbench) {
                // Whoever stands at one of these has nothing else nearer.
                free.retain(|other| (other.0 - cell.0).abs().max((other.1 - cell.1).abs()) > 1);
            }
            things.push(Thing { kind, number, at: middle(cell, &mut rng) });
        }
        let hero = middle(free[0], &mut rng);

        let mut rare = [Stuff::Mushroom, Stuff::Fish, Stuff::Apple, Stuff::Potion, Stuff::Ring, Stuff::Key];
        shuffle(&mut rare, &mut rng);
        let mut chest = [Stuff::Iron, rare[0], rare[1]].map(|stuff| (stuff, rng.u32(1..10))).to_vec();
        shuffle(&mut chest, &mut rng);
        let inventory = if options.stocked { stock(&mut rng) } else { Vec::new() };
        Self { hero, things, inventory, chest, crafted: Vec::new() }
    }

    /// Walks one way for a time, and slides round what is solid. `None` where the hero did not move.
    pub fn walk(&mut self, (x, y): Xy, time: Duration) -> Option<()> {
        let (length, before) = (Some(x.hypot(y)).filter(|&length| length > 0.0)?, self.hero);
        let distance = (SPEED * time.as_secs_f32()).min(LONGEST_WALK);
        let strides = (distance / STRIDE).ceil();
        let scale = distance / strides / length;
        let (across, down) = (FIELD.0 / 2.0 - FENCE_GAP, FIELD.1 / 2.0 - FENCE_GAP);
        for _ in 0..strides as usize {
            let mut to = (self.hero.0 + x * scale, self.hero.1 + y * scale);
            for Thing { at, .. } in self.things.iter().filter(|thing| !matches!(thing.kind, Kind::Lying(_))) {
                let push = SOLID_GAP / between(to, *at);
                if push > 1.0 {
                    to = (at.0 + (to.0 - at.0) * push, at.1 + (to.1 - at.1) * push);
                }
            }
            let fenced = (to.0.clamp(-across, across), to.1.clamp(-down, down));
            // The fence must not press the hero into something that stands beside it.
            let solids = self.things.iter().filter(|thing| !matches!(thing.kind, Kind::Lying(_)));
            if solids.map(|thing| between(fenced, thing.at)).all(|gap| gap > SOLID_GAP - STRIDE) {
                self.hero = fenced;
            }
        }
        (self.hero != before).then_some(())
    }

    /// Puts the hero beside a thing, on the side of the field's middle. Nothing solid is ever that near to another.
    pub fn approach(&mut self, thing: usize) {
        let at = self.things[thing].at;
        let part = SOLID_GAP / between(at, (0.0, 0.0));
        self.hero = (at.0 - at.0 * part, at.1 - at.1 * part);
    }

    /// Uses the nearest thing in reach: gathers it, or gives the dialog that it opens. `None` where there is none.
    pub fn use_nearest(&mut self) -> Option<Option<Screen>> {
        let usable = self.things.iter().enumerate().filter(|(_, thing)| thing.kind != Kind::Bush);
        let gaps = usable.map(|(index, thing)| (index, between(self.hero, thing.at)));
        let (index, _) = gaps.filter(|&(_, gap)| gap <= REACH).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(match self.things[index].kind {
            Kind::Lying(stuff) => {
                self.things.remove(index);
                self.gain((stuff, 1));
                None
            }
            Kind::Chest => Some(Screen::Chest),
            _ => Some(Screen::Workbench),
        })
    }

    /// Takes one of the chest's stacks, or all of them. `None` where there was nothing to take.
    pub fn take(&mut self, slot: Option<usize>) -> Option<()> {
        let taken: Vec<Stack> = self.chest.drain(slot.map_or(0..self.chest.len(), |slot| slot..slot + 1)).collect();
        taken.iter().for_each(|&stack| self.gain(stack));
        (!taken.is_empty()).then_some(())
    }

    pub fn can_craft(&self) -> bool {
        RECIPE.iter().all(|&(stuff, count)| self.inventory.iter().any(|held| held.0 == stuff && held.1 >= count))
    }

    pub fn craft(&mut self) -> Option<()> {
        self.can_craft().then_some(())?;
        for (stuff, held) in &mut self.inventory {
            *held -= RECIPE.iter().find(|part| part.0 == *stuff).map_or(0, |part| part.1);
        }
        self.inventory.retain(|stack| stack.1 > 0);
        self.gain((PRODUCT, 1));
        self.crafted.push(PRODUCT);
        Some(())
    }

    fn gain(&mut self, (stuff, count): Stack) {
        match self.inventory.iter_mut().find(|stack| stack.0 == stuff) {
            Some(stack) => stack.1 += count,
            None => self.inventory.push((stuff, count)),
        }
    }
}

/// Any number of the kinds in any order, with counts of one, two and three digits alike.
fn stock(rng: &mut fastrand::Rng) -> Vec<Stack> {
    let mut kinds = Stuff::ALL;
    shuffle(&mut kinds, rng);
    let held = rng.u32(1..=kinds.len() as u32) as usize;
    let stack = |&stuff: &Stuff| {
        let least = 10_u32.pow(rng.u32(..3));
        (stuff, rng.u32(least..10 * least))
    };
    kinds[..held].iter().map(stack).collect()
}

/// The generator's own shuffle draws a `usize`, which would lay a seed out differently on a 32-bit machine.
fn shuffle<T>(items: &mut [T], rng: &mut fastrand::Rng) {
    for last in 1..items.len() {
        items.swap(last, rng.u32(..=last as u32) as usize);
    }
}

fn middle((x, y): (i32, i32), rng: &mut fastrand::Rng) -> Xy {
    let mut along = |cell: i32, side: f32| {
        let limit = side / 2.0 - FENCE_GAP;
        ((cell as f32 + 0.5) * CELL - side / 2.0 + JITTER * (2.0 * rng.f32() - 1.0)).clamp(-limit, limit)
    };
    (along(x, FIELD.0), along(y, FIELD.1))
}

fn between(a: Xy, b: Xy) -> f32 {
    (a.0 - b.0).hypot(a.1 - b.1)
}
