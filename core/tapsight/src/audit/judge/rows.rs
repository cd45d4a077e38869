//! Finds the rows in a strip: first those that the master knows by name, and then all else that has their shape.

use std::collections::HashSet;

use super::form::sightings;
use super::slot::{self, Edge, SLACK, Seat, Slot, densest, near, quantile};
use super::strip::Strip;
use crate::Rect;
use crate::audit::table::{Index, Table, parts};
use crate::audit::value::{Kind, Value, key, name_key, tokens};
use crate::audit::walk::eyes::Origin;

/// A number is as often some other column's, so a column of them finds rows only where nothing else does.
const NUMBER_WORTH: f32 = 0.2;
/// A column of a grid has at least this share of the rows of the fullest.
const LANE_SHARE: f32 = 0.25;
/// So many rows are enough to learn the layout from.
const LESSONS: usize = 400;
/// No row is nearer to another than this share of the least usual distance.
const CLOSEST: f32 = 0.7;
/// Rows are even where their distances differ by less than this part.
const EVEN: f32 = 0.15;
/// The most rows in a hole between two that were found.
const MAX_HOLE: usize = 20;

#[derive(Debug, Clone)]
pub struct Row {
    pub seat: Seat,
    /// For each slot.
    pub cells: Vec<Option<usize>>,
    /// Nothing was found there but the room for a row.
    pub is_hole: bool,
}

pub struct Layout {
    pub slots: Vec<Slot>,
    /// The column by which rows were found.
    pub anchor: usize,
    /// In reading order.
    pub rows: Vec<Row>,
    /// Whether each cell is in some row's slot.
    pub taken: Vec<bool>,
    /// From one row to the next, and from one column of a grid to the next.
    pub pitch: f32,
    pub lane_width: Option<f32>,
}

/// Cells, each with the rows of the master whose value it holds.
type Seeds<'a> = Vec<(usize, &'a [usize])>;

fn seeds<'a>(strip: &Strip, index: &'a Index, kind: Kind) -> Seeds<'a> {
    let cells = || strip.cells.iter().enumerate().filter(|(_, cell)| cell.is_icon() == (kind == Kind::Icon));
    let by = |keys: &dyn Fn(&str) -> Vec<String>| -> Seeds<'a> {
        let rows =
            |text: &str| keys(text).into_iter().filter_map(|key| index.get_key_value(&key)).max_by_key(|it| it.0.len());
        cells().filter_map(|(at, cell)| Some((at, &rows(&cell.line.text)?.1[..]))).collect()
    };
    let number = |text: &str| {
        let first = tokens(text).into_iter().find(|token| token.is_number);
        first.map(|token| kind.key(&Value::new(text[token.at].into(), false))).into_iter().collect()
    };
    match kind {
        Kind::Icon => by(&|text| vec![name_key(text)]),
        Kind::Number => by(&number),
        Kind::Text => {
            // A name may share its line with a count. Where it mostly does not, a line that holds it only mentions it.
            let (whole, partly) =
                (by(&|text| vec![key(text)]), by(&|text| parts(text).into_iter().map(|it| it.0).collect()));
            if 3 * whole.len() >= partly.len() { whole } else { partly }
        }
    }
}

/// The edge by which the cells are lined up, and where it is in each column of the grid.
fn lanes(rects: &[Rect], slack: f32) -> (Edge, Vec<f32>) {
    let by = |edge: Edge| {
        let (mut left, mut lanes) =
            (rects.iter().map(|&rect| edge.of(rect)).collect::<Vec<_>>(), Vec::<(f32, f32)>::new());
        while !left.is_empty() {
            let lane = densest(left.iter().copied(), slack, |_, count| count as f32);
            if lanes.first().is_some_and(|first| lane.1 < LANE_SHARE * first.1) {
                break;
            }
            left.retain(|x| (x - lane.0).abs() > slack);
            lanes.push(lane);
        }
        let held: f32 = lanes.iter().map(|lane| lane.1 * lane.1).sum();
        (held, edge, lanes.into_iter().map(|lane| lane.0).collect::<Vec<_>>())
    };
    let best = [Edge::Right, Edge::Middle, Edge::Left].map(by).into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
    let (_, edge, mut lanes) = best.expect("there are three");
    lanes.sort_by(f32::total_cmp);
    (edge, lanes)
}

/// Tells each seat of those above and below it. They are in order from the top.
fn neighbour(seats: &mut [&mut Seat], height: f32) {
    for at in 0..seats.len() {
        let is_in_lane = |other: &&&mut Seat| other.x == seats[at].x;
        let above = seats[..at].iter().rev().find(is_in_lane).map(|other| seats[at].y - other.y);
        let below = seats[at + 1..].iter().find(is_in_lane).map(|other| other.y - seats[at].y);
        let (y, room) = (seats[at].y, above.or(below).unwrap_or(8.0 * height));
        seats[at].down = y - above.unwrap_or(room) + SLACK * height..y + below.unwrap_or(2.0 * room);
    }
}

/// Of the master's rows with the same name, the one that most of the lines around the seat agree with.
fn likeliest(strip: &Strip, table: &Table, columns: &[usize], seat: &Seat, rows: &[usize]) -> usize {
    let mut distances = std::collections::HashMap::<String, f32>::new();
    for cell in near(strip, seat).filter(|_| rows.len() > 1) {
        let text = &cell.line.text;
        let numbers = tokens(text)
            .into_iter()
            .filter(|it| it.is_number)
            .map(|it| Kind::Number.key(&Value::new(text[it.at].into(), false)));
        let nearness = 1.0 / (1.0 + (cell.line.rect.y as f32 - seat.y).abs() / cell.height());
        for key in parts(text).into_iter().map(|part| part.0).chain(numbers) {
            distances.entry(key).and_modify(|known| *known = known.max(nearness)).or_insert(nearness);
        }
    }
    let worth = |row: usize| -> f32 {
        columns.iter().filter_map(|&it| distances.get(&table.columns[it].kind.key(&table.rows[row][it]))).sum()
    };
    rows.iter().map(|&row| (worth(row), row)).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, row)| row)
}

impl Layout {
    /// `None` where the strip has no value of these columns. `areas` are places in the first row.
    pub fn find(strip: &Strip, table: &Table, columns: &[usize], areas: &[(usize, Kind, Rect)]) -> Option<Self> {
        let fields = columns.iter().flat_map(|&column| [(column, table.columns[column].kind), (column, Kind::Icon)]);
        let indexes: Vec<_> = fields.map(|(column, kind)| (column, kind, table.index(column, kind))).collect();
        let weighed = indexes.iter().map(|(column, kind, index)| {
            let seeds = seeds(strip, index, *kind);
            let distinct = seeds.iter().map(|seed| seed.1[0]).collect::<HashSet<_>>().len();
            let worth =
                seeds.len().min(table.rows.len()) as f32 * (distinct as f32).ln_1p() * (index.len() as f32).ln_1p();
            (worth * if *kind == Kind::Number { NUMBER_WORTH } else { 1.0 }, *column, *kind, seeds)
        });
        let (_, anchor, kind, seeds) = weighed.filter(|it| it.0 > 0.0).rev().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let rects: Vec<Rect> = seeds.iter().map(|seed| strip.cells[seed.0].line.rect).collect();
        let height = quantile(seeds.iter().map(|seed| strip.cells[seed.0].height()), 0.5);
        let (edge, lanes) = lanes(&rects, SLACK * height);
        let lane_width = (lanes.len() > 1).then(|| quantile(lanes.windows(2).map(|pair| pair[1] - pair[0]), 0.0));
        let seat = |x: f32, y: f32, end: f32| {
            let across = lane_width.map_or(0.0..f32::MAX, |width| x - width..x + width);
            Seat { x, y, end, down: 0.0..f32::MAX, across }
        };
        let seated = seeds.iter().zip(&rects).filter_map(|(&seed, &rect)| {
            let x = lanes.iter().find(|&&x| (edge.of(rect) - x).abs() <= SLACK * height)?;
            Some((seat(*x, rect.y as f32, rect.right() as f32), seed))
        });
        let mut seated: Vec<_> = seated.collect();
        neighbour(&mut seated.iter_mut().map(|it| &mut it.0).collect::<Vec<_>>(), height);
        let lessons = seated.iter().step_by(seated.len().div_ceil(LESSONS) | 1);
        let lessons: Vec<_> =
            lessons.map(|(seat, seed)| (seat.clone(), likeliest(strip, table, columns, seat, seed.1))).collect();
        let given = areas.iter().filter_map(|&(column, kind, rect)| {
            let distance =
                |seat: &&Seat| ((seat.y - rect.y as f32).abs() + (seat.x - rect.x as f32).abs() / 4.0) as usize;
            Some(Slot::at(column, kind, rect, seated.iter().map(|it| &it.0).min_by_key(distance)?))
        });
        let slots = slot::learn(strip, table, columns, &lessons, given.collect());
        let own = slots.iter().position(|slot| (slot.column, slot.form.kind) == (anchor, kind));
        // A heading or a note can spell a name too, but not in the same type.
        let is_seed = |(seat, seed): &(Seat, (usize, &[usize]))| {
            let (cell, value) = (&strip.cells[seed.0], &table.rows[seed.1[0]][anchor]);
            own.is_none_or(|own| slots[own].holds(cell, seat)) && !sightings(kind, &cell.line.text, value).is_empty()
        };
        seated.retain(is_seed);
        let steps = || seated.iter().map(|(seat, _)| seat.down.end - seat.y);
        let (least, pitch) = (quantile(steps(), 0.1), quantile(steps(), 0.4));
        let rows =
            seated.iter().map(|(seat, _)| Row { seat: seat.clone(), cells: vec![None; slots.len()], is_hole: false });
        let taken = vec![false; strip.cells.len()];
        let mut layout = Self { rows: rows.collect(), slots, anchor, taken, pitch, lane_width };
        if layout.slots.is_empty() || layout.rows.is_empty() {
            return None;
        }
        layout.fill(strip, height, false);
        let headings: HashSet<String> = table.columns.iter().map(|column| name_key(&column.name)).collect();
        // The name's own slot says best where a row is, and any other that has a fixed place serves without it.
        for by in own.into_iter().chain((0..layout.slots.len()).filter(|&by| Some(by) != own)) {
            layout.add_strangers(strip, (by, Some(by) == own), &lanes, &seat, CLOSEST * least, &headings);
        }
        layout.add_holes(strip, height);
        layout.fill(strip, height, true);
        for line in layout.rows.chunk_by_mut(|a, b| b.seat.y - a.seat.y < CLOSEST * least / 2.0) {
            line.sort_by(|a, b| a.seat.x.total_cmp(&b.seat.x));
        }
        Some(layout)
    }

    /// The free cells of a row at `seat`. With `loosely`, a row of odd height may have them anywhere.
    fn claim(&self, strip: &Strip, seat: &Seat, loosely: bool) -> Vec<Option<usize>> {
        let is_odd = loosely && seat.down.end - seat.y > (1.0 + EVEN) * self.pitch;
        claim(strip, &self.slots, seat, is_odd, &self.taken)
    }

    /// How far the free cells around `seat` are from being a row, in the heights of their lines.
    fn misfit(&self, strip: &Strip, seat: &Seat) -> f32 {
        let cells = self.slots.iter().zip(self.claim(strip, seat, false));
        cells
            .map(|(slot, cell)| cell.map_or(slot.presence, |cell| slot.misfit(&strip.cells[cell], seat).min(1.0)))
            .sum()
    }

    /// Gives every row its cells anew.
    fn fill(&mut self, strip: &Strip, height: f32, loosely: bool) {
        self.rows.sort_by(|a, b| a.seat.y.total_cmp(&b.seat.y));
        neighbour(&mut self.rows.iter_mut().map(|row| &mut row.seat).collect::<Vec<_>>(), height);
        self.taken.fill(false);
        for at in 0..self.rows.len() {
            self.rows[at].cells = self.claim(strip, &self.rows[at].seat, loosely);
            self.rows[at].cells.iter().flatten().for_each(|&cell| self.taken[cell] = true);
        }
    }

    /// Makes a row of each free cell of the slot `by` that has most of a row's other cells around it.
    fn add_strangers(
        &mut self,
        strip: &Strip,
        (by, is_name): (usize, bool),
        lanes: &[f32],
        seat: &dyn Fn(f32, f32, f32) -> Seat,
        closest: f32,
        headings: &HashSet<String>,
    ) {
        let slot = self.slots[by].clone();
        let common: Vec<usize> = (0..self.slots.len()).filter(|&at| self.slots[at].presence > 0.5).collect();
        let needed = common.len().div_ceil(2).max(common.len().min(2));
        let seated = strip.cells.iter().enumerate().filter(|(at, _)| !self.taken[*at] && (slot.is_rigid || is_name));
        let seated = seated.filter_map(|(at, cell)| {
            let rect = cell.line.rect;
            let mut seats = lanes.iter().map(|&x| seat(x, rect.y as f32 - slot.dy, rect.right() as f32));
            let seat = seats.find(|seat| slot.holds(cell, seat))?;
            Some((slot.misfit(cell, &seat) + self.misfit(strip, &seat), at, seat))
        });
        // A heading must not take the price of the row under it.
        let mut seated: Vec<_> = seated.collect();
        seated.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, at, mut seat) in seated {
            if self.taken[at] {
                continue;
            }
            let text = &strip.cells[at].line.text;
            let place = self.rows.partition_point(|row| row.seat.y < seat.y);
            let distance = |row: &Row| (row.seat.x == seat.x).then(|| (row.seat.y - seat.y).abs());
            let (above, below) =
                (self.rows[..place].iter().rev().find_map(distance), self.rows[place..].iter().find_map(distance));
            seat.down.end = seat.y + below.unwrap_or(2.0 * self.pitch);
            let cells = self.claim(strip, &seat, false);
            let supports = |&&slot: &&usize| {
                let text = cells[slot].map(|cell| &strip.cells[cell].line.text);
                let is_number = self.slots[slot].form.kind == Kind::Number;
                text.is_some_and(|text| {
                    !headings.contains(&name_key(text)) && (!is_number || text.contains(|c: char| c.is_ascii_digit()))
                })
            };
            let is_numeric = |slot: &&usize| self.slots[**slot].form.kind == Kind::Number;
            // Past the rows that are known are titles, headings and tabs.
            let is_outside = above.is_none() || below.is_none();
            let lacks_numbers =
                common.iter().any(|it| is_numeric(&it)) && !common.iter().filter(is_numeric).any(|it| supports(&it));
            let off_pitch =
                above.or(below).is_some_and(|step| (step / self.pitch - (step / self.pitch).round()).abs() > EVEN);
            let is_furniture =
                is_outside && (lacks_numbers || common.len() == 1 && off_pitch) || headings.contains(&name_key(text));
            let has_room = above.into_iter().chain(below).all(|step| step >= closest);
            if has_room && !is_furniture && common.iter().filter(supports).count() >= needed {
                cells.iter().flatten().for_each(|&cell| self.taken[cell] = true);
                self.rows.insert(place, Row { seat, cells, is_hole: false });
            }
        }
    }

    /// In an even list that was read from pixels, the room for a row may hold one that nothing was found of.
    fn add_holes(&mut self, strip: &Strip, height: f32) {
        neighbour(&mut self.rows.iter_mut().map(|row| &mut row.seat).collect::<Vec<_>>(), height);
        let steps = |row: &Row| (row.seat.down.end - row.seat.y) / self.pitch;
        let even = self.rows.iter().filter(|row| (steps(row) - 1.0).abs() < EVEN).count();
        let last = self.rows.last().map_or(0.0, |row| row.seat.y);
        let mut holes = Vec::new();
        for row in
            self.rows.iter().filter(|row| row.seat.down.end <= last && (steps(row) - steps(row).round()).abs() < EVEN)
        {
            let hole = |step: usize| Seat { y: row.seat.y + step as f32 * self.pitch, ..row.seat.clone() };
            holes.extend((1..steps(row).round() as usize).filter(|_| steps(row) < MAX_HOLE as f32).map(hole));
        }
        if 4 * even >= 3 * self.rows.len() && strip.cells.iter().all(|cell| cell.line.origin != Origin::Told) {
            self.rows.extend(holes.into_iter().map(|seat| Row { seat, cells: Vec::new(), is_hole: true }));
        }
    }
}

/// The cell of each slot in the row at `seat`, among those that are not `taken`.
pub fn claim(strip: &Strip, slots: &[Slot], seat: &Seat, loosely: bool, taken: &[bool]) -> Vec<Option<usize>> {
    let mut cells: Vec<Option<usize>> = vec![None; slots.len()];
    for is_loose in [false, true].into_iter().take(1 + usize::from(loosely)) {
        for (at, slot) in slots.iter().enumerate() {
            let reach = if is_loose { slot.reach.start - slot.height..f32::MAX } else { slot.reach.clone() };
            let is_free = |cell: usize| !taken[cell] && (slot.is_shared || !cells.contains(&Some(cell)));
            cells[at] = cells[at].or_else(|| slot.pick(strip, seat, reach, is_free));
        }
    }
    cells
}
