//! Where in a row each column of the master is shown, learnt from the rows that agree with it.

use std::collections::HashSet;
use std::ops::Range;

use super::form::{Form, Likeness, Sighting, WHOLE, sightings};
use super::strip::{Cell, Strip};
use crate::Rect;
use crate::audit::table::Table;
use crate::audit::value::Kind;
use crate::audit::walk::eyes::Origin;

/// How far a box may be from its place, in the heights of its line.
pub const SLACK: f32 = 0.5;
/// The factor by which the heights of one column's boxes differ, with and without tails and capitals.
const HEIGHTS: f32 = 1.7;
/// How far the share of rows that agree must be from chance toward all, and a share that is always enough.
const AGREEMENT: (f32, f32) = (0.4, 0.85);
/// Among places that fit equally, as a constant's do in this row and the next, the nearer wins.
const DISTANCE_COST: f32 = 0.02;

/// Where a row is, in the list's pixels.
#[derive(Debug, Clone)]
pub struct Seat {
    /// Its column of the grid.
    pub x: f32,
    /// The top of the text by which it was found, and that text's end.
    pub y: f32,
    pub end: f32,
    /// From the row above to the row below, and between the rows beside it.
    pub down: Range<f32>,
    pub across: Range<f32>,
}

/// What a column's boxes are lined up by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Left,
    Right,
    Middle,
    /// They follow the text by which the row was found.
    After,
}

impl Edge {
    pub fn of(self, rect: Rect) -> f32 {
        match self {
            Self::Left | Self::After => rect.x as f32,
            Self::Right => rect.right() as f32,
            Self::Middle => rect.center().x,
        }
    }

    fn origin(self, seat: &Seat) -> f32 {
        if self == Self::After { seat.end } else { seat.x }
    }
}

#[derive(Debug, Clone)]
pub struct Slot {
    pub column: usize,
    pub form: Form,
    edge: Edge,
    /// Where that edge is, and the sides of the widest boxes, from the seat.
    dx: f32,
    sides: Range<f32>,
    /// Where its top usually is, and where it may be.
    pub dy: f32,
    pub reach: Range<f32>,
    pub height: f32,
    /// It is at the same height in every row.
    pub is_rigid: bool,
    /// The share of the rows that have a line there.
    pub presence: f32,
    agreement: f32,
    /// Another column is in the same line.
    pub is_shared: bool,
    /// Some of its values run over several lines.
    pub wraps: bool,
}

/// The value that this part of the values is below.
pub fn quantile(values: impl IntoIterator<Item = f32>, part: f32) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    values.get((part * values.len().saturating_sub(1) as f32).round() as usize).copied().unwrap_or_default()
}

/// The value that most others are within `slack` of, and its `worth` for how many are.
pub fn densest(values: impl IntoIterator<Item = f32>, slack: f32, worth: impl Fn(f32, usize) -> f32) -> (f32, f32) {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    let window = |(first, &low): (usize, &f32)| {
        let end = values.partition_point(|&value| value <= low + slack);
        (values[(first + end) / 2], worth(values[(first + end) / 2], end - first))
    };
    values.iter().enumerate().map(window).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

/// Whether so many rows of `all` agree that it is no chance, for a column with these values.
pub fn is_agreed(agreed: usize, all: usize, table: &Table, column: usize, kind: Kind) -> bool {
    let share = |rows: &Vec<usize>| (rows.len() as f32 / table.rows.len() as f32).powi(2);
    let chance: f32 = table.index(column, kind).values().map(share).sum();
    agreed >= all.clamp(1, 2) && agreed as f32 >= (chance + AGREEMENT.0 * (1.0 - chance)).min(AGREEMENT.1) * all as f32
}

impl Slot {
    /// The slot that is at `rect` in the row at `seat`.
    pub fn at(column: usize, kind: Kind, rect: Rect, seat: &Seat) -> Self {
        let (sides, dy, height) =
            (rect.x as f32 - seat.x..rect.right() as f32 - seat.x, rect.y as f32 - seat.y, rect.height as f32);
        let (form, reach) = (Form::whole(kind), dy - SLACK * height..dy + SLACK * height);
        Self {
            column,
            form,
            edge: Edge::Left,
            dx: sides.start,
            sides,
            dy,
            reach,
            height,
            is_rigid: true,
            presence: 1.0,
            agreement: 2.0,
            is_shared: false,
            wraps: false,
        }
    }

    /// Finds where these rows, each with its row of the master, show a column.
    fn learn(strip: &Strip, table: &Table, (column, kind): (usize, Kind), rows: &[(Seat, usize)]) -> Option<Self> {
        let mut seen: Vec<(usize, &Cell, Sighting)> = Vec::new();
        for (at, (seat, row)) in rows.iter().enumerate() {
            for cell in near(strip, seat).filter(|cell| cell.is_icon() == (kind == Kind::Icon)) {
                seen.extend(
                    sightings(kind, &cell.line.text, &table.rows[*row][column]).into_iter().map(|it| (at, cell, it)),
                );
            }
        }
        let slack = SLACK * quantile(seen.iter().map(|it| it.1.height()), 0.5);
        let dx =
            |edge: Edge, &(at, cell, _): &(usize, &Cell, Sighting)| edge.of(cell.line.rect) - edge.origin(&rows[at].0);
        let dy = |&(at, cell, _): &(usize, &Cell, Sighting)| cell.line.rect.y as f32 - rows[at].0.y;
        let lined_up = |edge| (edge, densest(seen.iter().map(|it| dx(edge, it)), slack, |_, count| count as f32));
        let edges = [Edge::After, Edge::Middle, Edge::Right, Edge::Left].map(lined_up);
        let (edge, (x, _)) = edges.into_iter().max_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
        seen.retain(|it| (dx(edge, it) - x).abs() <= slack);
        let (y, _) =
            densest(seen.iter().map(dy), slack, |y, count| count as f32 / (1.0 + DISTANCE_COST * y.abs() / slack));
        seen.sort_by(|a, b| a.0.cmp(&b.0).then((dy(a) - y).abs().total_cmp(&(dy(b) - y).abs())));
        // A line can hold a value twice, and both count toward the form.
        let cells: Vec<_> = seen.chunk_by(|a, b| a.0 == b.0).map(|of_row| of_row[0]).collect();
        seen.retain(|it| cells.binary_search_by_key(&it.0, |it| it.0).is_ok_and(|at| std::ptr::eq(cells[at].1, it.1)));
        let spelt: Vec<_> =
            seen.iter().map(|&(at, cell, it)| (&*cell.line.text, &table.rows[rows[at].1][column], it)).collect();
        let of_cells = |of: &dyn Fn(&(usize, &Cell, Sighting)) -> f32, part: f32| quantile(cells.iter().map(of), part);
        let (height, is_rigid) =
            (of_cells(&|it| it.1.height(), 0.5), of_cells(&dy, 0.92) - of_cells(&dy, 0.08) <= slack);
        let side = |it: &(usize, &Cell, Sighting), of: Edge| of.of(it.1.line.rect) - edge.origin(&rows[it.0].0);
        let mut slot = Self {
            column,
            form: Form::learn(kind, &spelt),
            edge,
            dx: x,
            sides: of_cells(&|it| side(it, Edge::Left), 0.02)..of_cells(&|it| side(it, Edge::Right), 0.98),
            dy: y,
            reach: if is_rigid {
                y - slack..y + slack
            } else {
                of_cells(&dy, 0.02) - slack..of_cells(&dy, 1.0) + 4.0 * height
            },
            height,
            is_rigid,
            presence: 0.0,
            agreement: 0.0,
            is_shared: false,
            wraps: cells.iter().any(|it| it.1.parts.len() > 1),
        };
        let picked =
            rows.iter().filter_map(|(seat, row)| Some((slot.pick(strip, seat, slot.reach.clone(), |_| true)?, *row)));
        let is_same = |(at, row): (usize, usize)| {
            slot.form.compare(&strip.cells[at].line.text, &table.rows[row][column], false) < Likeness::Other
        };
        let (all, agreed) = picked.fold((0, 0), |(all, agreed), it| (all + 1, agreed + usize::from(is_same(it))));
        // Values that are nowhere to be seen count against a place, unless the detector may have missed them.
        let is_long =
            |(_, row): &&(Seat, usize)| kind != Kind::Icon && table.rows[*row][column].text.chars().count() > 1;
        let wanted = rows.iter().filter(is_long).count() / 4;
        (slot.presence, slot.agreement) =
            (all as f32 / rows.len() as f32, agreed as f32 / all.max(wanted).max(1) as f32);
        is_agreed(agreed, all.max(wanted).max(rows.len().min(2)), table, column, kind).then_some(slot)
    }

    /// Its box in the row at `seat`.
    pub fn rect(&self, seat: &Seat) -> Rect {
        let x = self.edge.origin(seat);
        let (left, top) = ((x + self.sides.start).max(0.0), (seat.y + self.dy).max(0.0));
        Rect::new(
            left as usize,
            top as usize,
            (x + self.sides.end - left).max(1.0) as usize,
            self.height.max(1.0) as usize,
        )
    }

    /// Whether a cell is in its column and of its size.
    pub fn holds(&self, cell: &Cell, seat: &Seat) -> bool {
        let (own, rect) = (self.rect(seat), cell.line.rect);
        let is_lined_up = (self.edge.of(rect) - self.edge.origin(seat) - self.dx).abs() <= SLACK * self.height;
        let shared = own.right().min(rect.right()).saturating_sub(own.x.max(rect.x));
        let is_sized =
            cell.line.origin == Origin::Told || (1.0 / HEIGHTS..HEIGHTS).contains(&(cell.height() / self.height));
        cell.is_icon() == (self.form.kind == Kind::Icon)
            && is_sized
            && (is_lined_up || 2 * shared > own.width.min(rect.width))
    }

    /// How far a cell is from its usual place and size, in its heights.
    pub fn misfit(&self, cell: &Cell, seat: &Seat) -> f32 {
        let aside = self.edge.of(cell.line.rect) - self.edge.origin(seat) - self.dx;
        let (below, taller) = (cell.line.rect.y as f32 - seat.y - self.dy, cell.height() - self.height);
        (aside.abs() + taller.abs() + SLACK * below.abs()) / self.height
    }

    /// Its cell in the row at `seat`, among those that are `free` and within `reach`.
    pub fn pick(&self, strip: &Strip, seat: &Seat, reach: Range<f32>, free: impl Fn(usize) -> bool) -> Option<usize> {
        let span = seat.y + reach.start..(seat.y + reach.end).min(seat.down.end + self.reach.start.min(self.dy));
        let rank = |&at: &usize| {
            let (cell, rect) = (&strip.cells[at], strip.cells[at].line.rect);
            let lacks_digits = self.form.kind == Kind::Number && !cell.line.text.contains(|c: char| c.is_ascii_digit());
            let aside = (self.edge.of(rect) - self.edge.origin(seat) - self.dx).abs();
            (lacks_digits, aside > SLACK * self.height, if self.is_rigid { aside as usize } else { rect.y })
        };
        strip.between(span).filter(|&at| free(at) && self.holds(&strip.cells[at], seat)).min_by_key(rank)
    }

    fn is_with(&self, other: &Self, seat: &Seat) -> bool {
        let is_icon = |slot: &Self| slot.form.kind == Kind::Icon;
        is_icon(self) == is_icon(other) && self.rect(seat).overlap(other.rect(seat)) > 0.5
    }
}

pub fn near<'a>(strip: &'a Strip, seat: &'a Seat) -> impl Iterator<Item = &'a Cell> {
    let cells = &strip.cells[strip.between(seat.down.clone())];
    cells.iter().filter(|cell| seat.across.contains(&cell.line.rect.center().x))
}

/// The slots of the `columns` that these rows show, beside those that are `given`, from the top left.
pub fn learn(strip: &Strip, table: &Table, columns: &[usize], rows: &[(Seat, usize)], given: Vec<Slot>) -> Vec<Slot> {
    let Some((seat, _)) = rows.get(rows.len() / 2) else { return given };
    let placed: HashSet<usize> = given.iter().map(|slot| slot.column).collect();
    let fields = columns
        .iter()
        .filter(|it| !placed.contains(it))
        .flat_map(|&it| [(it, table.columns[it].kind), (it, Kind::Icon)]);
    let mut found: Vec<Slot> = fields.filter_map(|field| Slot::learn(strip, table, field, rows)).chain(given).collect();
    // A column that is a whole line leaves none of it to another, whose values may be words or numbers in it.
    let claims_all = |slot: &Slot| slot.form.cut == WHOLE;
    found.sort_by(|a, b| claims_all(b).cmp(&claims_all(a)).then(b.agreement.total_cmp(&a.agreement)));
    let mut slots: Vec<Slot> = Vec::new();
    for mut slot in found {
        let is_rival =
            |other: &Slot| claims_all(other) || other.form.kind == slot.form.kind && other.form.cut == slot.form.cut;
        if !slots.iter().any(|other| other.is_with(&slot, seat) && is_rival(other)) {
            for other in slots.iter_mut().filter(|other| other.is_with(&slot, seat)).collect::<Vec<_>>() {
                (other.is_shared, slot.is_shared) = (true, true);
            }
            slots.push(slot);
        }
    }
    slots.sort_by(|a, b| a.dy.total_cmp(&b.dy));
    slots
}
