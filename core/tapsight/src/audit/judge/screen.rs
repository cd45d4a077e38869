//! Judges the rows of the screen against the master.

use std::collections::HashSet;

use super::field::{Field, Reader};
use super::form::{Form, Likeness};
use super::pair::{Keys, Role, pair};
use super::rows::{Layout, Row, claim};
use super::slot::{self, Seat, Slot};
use super::strip::{Cell, Strip};
use super::{Entry, Judged, glyphs, leftover};
use crate::audit::findings::{Check, Status};
use crate::audit::plan::Plan;
use crate::audit::table::Table;
use crate::audit::value::{Kind, Value, key};
use crate::audit::walk::eyes::Origin;
use crate::{Rect, Result};

/// Where fewer of the rows show a column, the game may leave a 0 or a 1 out on purpose.
const ALWAYS: f32 = 0.8;

/// The strip of one album, with what reads it.
pub struct Sheet<'a> {
    pub reader: Reader<'a>,
    pub strip: Strip,
    pub table: &'a Table,
    /// Elements are checked against the pixels too.
    pub both: bool,
    is_told: bool,
}

impl<'a> Sheet<'a> {
    pub fn new(reader: Reader<'a>, table: &'a Table, both: bool) -> Self {
        let strip = Strip::new(reader.album, table.words());
        Self { is_told: strip.cells.iter().any(|cell| cell.line.origin == Origin::Told), reader, strip, table, both }
    }

    /// `None` where the list shows no value of the master.
    pub fn judge(&self, plan: &Plan) -> Result<Option<Judged>> {
        let (table, screen) = (self.table, self.reader.album.pages.first().map_or(Rect::default(), |page| page.bounds));
        let area = |(name, area): (&String, &crate::pack::Area)| {
            let column = table.column(name)?;
            let is_icon =
                self.reader.icons.is_some_and(|icons| table.index(column, Kind::Icon).keys().any(|it| icons.has(it)));
            Some((column, if is_icon { Kind::Icon } else { table.columns[column].kind }, area.within(screen)))
        };
        let areas: Vec<_> = plan.areas.iter().filter_map(area).collect();
        let Some(layout) = Layout::find(&self.strip, table, &table.wanted(plan), &areas) else { return Ok(None) };
        let slots = &layout.slots;
        let master: Vec<Keys> =
            table.rows.iter().map(|row| slots.iter().map(|it| it.form.kind.key(&row[it.column])).collect()).collect();
        let known: HashSet<&Keys> = master.iter().collect();
        let (mut fields, mut shown, mut vague) = (Vec::new(), Vec::new(), Vec::new());
        for row in &layout.rows {
            let mut own = self.fields(slots, row)?;
            let keys = |own: &[Field]| -> Keys {
                own.iter().zip(slots).map(|(it, slot)| slot.form.key(it.best(&slot.form))).collect()
            };
            // Which row it is must not hang on one misread.
            if !known.contains(&keys(&own)) {
                own.iter_mut().zip(slots).try_for_each(|(field, slot)| field.reread(self.reader, slot.form.kind))?;
            }
            let is_blank = |(field, slot): (&Field, &Slot)| field.best(&slot.form).is_empty() && slot.presence > ALWAYS;
            let is_vague =
                own.iter().zip(slots).any(|(field, slot)| !field.is_legible(&slot.form) && slot.presence > ALWAYS);
            vague.push(is_vague || row.is_hole && own.iter().zip(slots).any(is_blank));
            shown.push(keys(&own));
            fields.push(own);
        }
        for (at, slot) in slots.iter().enumerate().filter(|(_, slot)| slot.form.kind != Kind::Icon) {
            let column: Vec<&Field> = fields.iter().map(|own| &own[at]).collect();
            glyphs::odd_ones(self.reader, &slot.form, &column)?
                .into_iter()
                .for_each(|row| fields[row][at].is_odd = true);
        }
        let role = |slot: &Slot| Role {
            is_key: plan.key.iter().any(|name| table.column(name) == Some(slot.column)),
            is_text: slot.form.kind == Kind::Text,
        };
        let pairs = pair(&master, &shown, &slots.iter().map(role).collect::<Vec<_>>(), &vague);
        // A number may be the price on a row's button.
        let names = || (0..slots.len()).filter(|&at| slots[at].form.kind != Kind::Number);
        let name = names().find(|&at| slots[at].column == layout.anchor).or_else(|| names().next());
        let mut entries = Vec::new();
        for (at, (row, fields)) in layout.rows.iter().zip(fields).enumerate() {
            if row.is_hole && vague[at] && pairs[at].is_none() {
                continue;
            }
            let target = name.and_then(|name| fields[name].rects.first().copied());
            let mut checks = self.checks(slots, row, fields, pairs[at], &layout.taken, "")?;
            for check in checks.iter_mut().filter(|it| row.is_hole && vague[at] && it.status == Status::Different) {
                (check.status, check.note) =
                    (Status::Unreadable, "there is room for this row, but it cannot be read".into());
            }
            entries.push(Entry {
                master: pairs[at],
                checks,
                place: Some(self.place(&layout, row)),
                target,
                page: None,
            });
        }
        let columns: Vec<usize> = slots.iter().map(|slot| slot.column).collect();
        let doubt = plan.fields.is_empty().then(|| leftover::doubt(&self.strip, table, &table.wanted(plan), &layout));
        let name = table.name_among(&columns).unwrap_or(layout.anchor);
        Ok(Some(Judged { entries, name, columns, doubt: doubt.flatten() }))
    }

    /// Adds what their own pages show to the entries. This sheet holds those pages.
    pub fn judge_details(&self, plan: &Plan, judged: &mut Judged, pages: &[Result<usize, String>]) -> Result<()> {
        let seat = |page: usize| {
            let page = &self.reader.album.pages[page];
            let y = page.offset as f32;
            Seat { x: 0.0, y, end: 0.0, down: y..y + page.bounds.height as f32, across: 0.0..f32::MAX }
        };
        let known =
            judged.entries.iter().zip(pages).filter_map(|(it, page)| Some((seat(*page.as_ref().ok()?), it.master?)));
        let slots =
            slot::learn(&self.strip, self.table, &self.table.wanted(plan), &known.collect::<Vec<_>>(), Vec::new());
        let mut taken = vec![false; self.strip.cells.len()];
        for (entry, page) in judged.entries.iter_mut().zip(pages) {
            let unread = |note: &str| Check {
                column: "detail".into(),
                status: Status::Unreadable,
                note: note.into(),
                ..Check::default()
            };
            match page {
                Err(why) => entry.checks.push(unread(why)),
                Ok(_) if slots.is_empty() => entry.checks.push(unread("its page shows no column of the master")),
                Ok(page) => {
                    let row = Row {
                        cells: claim(&self.strip, &slots, &seat(*page), false, &taken),
                        seat: seat(*page),
                        is_hole: false,
                    };
                    row.cells.iter().flatten().for_each(|&cell| taken[cell] = true);
                    entry.checks.extend(self.checks(
                        &slots,
                        &row,
                        self.fields(&slots, &row)?,
                        entry.master,
                        &taken,
                        " (detail)",
                    )?);
                    entry.page = Some(*page);
                }
            }
        }
        judged.columns.extend(slots.iter().map(|slot| slot.column));
        Ok(())
    }

    fn fields(&self, slots: &[Slot], row: &Row) -> Result<Vec<Field>> {
        let field = |(slot, cell): (&Slot, &Option<usize>)| {
            if let Some(cell) = cell {
                return Ok(of_cell(&self.strip.cells[*cell]));
            }
            let rect = slot.rect(&row.seat);
            let near = &self.strip.cells[self.strip.between(rect.y as f32 - slot.height..rect.bottom() as f32)];
            let unsure = match () {
                _ if self.is_told && slot.form.kind != Kind::Icon => {
                    return Ok(Field { readings: vec![(String::new(), 1.0)], is_exact: true, ..Field::default() });
                }
                _ if near.iter().any(|cell| rect.share_in(cell.line.rect) > 0.3) => Some("other text is in its place"),
                _ => (!slot.is_rigid).then_some("it was not found in its row"),
            };
            let mut field = Field { rects: vec![rect], unsure, ..Field::default() };
            if slot.form.kind != Kind::Icon
                && let Some(&(page, rect)) = self.reader.album.views(rect).first()
            {
                let line = self.reader.text.read_box(&self.reader.album.image(page)?.frame(), rect)?;
                field.readings.push((crate::audit::value::plain(&line.text), line.confidence));
            }
            // A box with no text that was found in it may hold a smudge, which reads as nothing.
            if field.best(&slot.form).is_empty() && (slot.presence < ALWAYS || !self.is_flat(rect)?) {
                field.unsure = field.unsure.or(Some("nothing can be read there"));
            }
            Ok(field)
        };
        slots.iter().zip(&row.cells).map(field).collect()
    }

    /// Whether a box of the list is of one colour from side to side.
    fn is_flat(&self, rect: Rect) -> Result<bool> {
        /// The levels by which a plain panel varies.
        const GRAIN: u8 = 12;
        let is_flat =
            |row: &[u8]| row.iter().max().zip(row.iter().min()).is_none_or(|(most, least)| most - least < GRAIN);
        Ok(self
            .reader
            .album
            .crop(rect)?
            .is_some_and(|it| it.frame().convert(crate::PixelFormat::Gray).frame().rows().all(is_flat)))
    }

    fn checks(
        &self,
        slots: &[Slot],
        row: &Row,
        fields: Vec<Field>,
        master: Option<usize>,
        taken: &[bool],
        suffix: &str,
    ) -> Result<Vec<Check>> {
        let mut checks = Vec::new();
        for ((slot, cell), mut field) in slots.iter().zip(&row.cells).zip(fields) {
            let (form, name) = (&slot.form, &self.table.columns[slot.column].name);
            let is_second = form.kind == Kind::Icon && slots.iter().filter(|it| it.column == slot.column).count() > 1;
            let column = format!("{name}{}{suffix}", if is_second { " (icon)" } else { "" });
            let Some(values) = master.map(|master| &self.table.rows[master]) else {
                let status =
                    if field.is_legible(form) || slot.presence < ALWAYS { Status::Extra } else { Status::Unreadable };
                let whole = cell.filter(|_| slot.wraps).and_then(|cell| self.strip.unwrapped(cell));
                let shown = whole.unwrap_or_else(|| form.shown(field.best(form)).into());
                checks.push((slot.column, Check { column, shown, status, ..Check::default() }));
                continue;
            };
            let value = &values[slot.column];
            if !field.is_plainly(form, value) {
                field = self
                    .elsewhere((slot, slots.iter().any(|it| it.wraps)), row, *cell, value, taken)
                    .map_or(field, |cell| of_cell(&cell));
            }
            let mut verdict = field.judge(self.reader, form, value)?;
            if verdict.status != Status::Matched && !field.is_exact {
                let line = key(field.best(form));
                let reaches = |other: &&Slot| field.rects.iter().any(|it| it.shared_area(other.rect(&row.seat)) > 0);
                let others = slots.iter().filter(|other| other.column != slot.column).filter(reaches);
                let mut others = others.map(|other| &values[other.column].text).filter(|it| !it.is_empty());
                // The detector joins two columns that are close, and takes a part of a text that wraps.
                if others.any(|other| form.is_joined(field.best(form), &value.text, other)) {
                    (verdict.status, verdict.note) = (Status::Matched, String::new());
                } else if slot.wraps && line.chars().count() + 2 < key(&value.text).chars().count() {
                    (verdict.status, verdict.note) =
                        (Status::Unreadable, "only a part of it may have been found".into());
                }
            }
            let mut check = Check {
                column,
                expected: value.text.clone(),
                shown: verdict.shown,
                data: None,
                status: verdict.status,
                note: verdict.note,
            };
            if self.both && field.is_exact && form.kind != Kind::Icon && !field.rects.is_empty() {
                self.check_pixels(&mut check, &field, form)?;
            }
            checks.push((slot.column, check));
        }
        checks.sort_by_key(|(column, _)| *column);
        Ok(checks.into_iter().map(|(_, check)| check).collect())
    }

    /// Turns a check of an element's text into one of the pixels too.
    pub fn check_pixels(&self, check: &mut Check, told: &Field, form: &Form) -> Result<()> {
        let lines: Vec<_> = told.rects.iter().flat_map(|&rect| self.strip.checks_on(rect)).collect();
        let cell = lines.into_iter().map(|line| Cell { parts: vec![line.rect], line }).reduce(|a, b| a.joined(&b));
        let (whole, value) = (Form::whole(Kind::Text), Value { text: told.best(form).into(), amounts: Vec::new() });
        let mut verdict = None;
        // The element's own box has all of its line, and the lines that were found serve where it wraps or is loose.
        for mut field in cell.iter().map(of_cell).chain([Field { rects: told.rects.clone(), ..Field::default() }]) {
            let found = field.judge(self.reader, &whole, &value)?;
            let is_matched = found.status == Status::Matched;
            verdict = if is_matched { Some(found) } else { verdict.or(Some(found)) };
            if is_matched {
                break;
            }
        }
        let verdict = verdict.expect("the element's box is always read");
        let shown =
            if verdict.status == Status::Matched { check.shown.clone() } else { form.shown(&verdict.shown).into() };
        // Another column's part of a shared line is that column's to report.
        let is_own = verdict.status != Status::Matched
            && (form.key(&verdict.shown) != form.key(&value.text) || form.shown(&value.text) == value.text);
        check.data = Some(std::mem::replace(&mut check.shown, shown));
        if is_own && check.status != Status::Different {
            let note = if verdict.note.is_empty() {
                "the pixels do not say what the element does".into()
            } else {
                verdict.note
            };
            (check.status, check.note) = (verdict.status, note);
        }
        Ok(())
    }

    /// A better cell for a field that is not as expected: itself with the lines that go on from it, or in a row whose
    /// parts move, another in its column.
    fn elsewhere(
        &self,
        (slot, may_move): (&Slot, bool),
        row: &Row,
        cell: Option<usize>,
        value: &Value,
        taken: &[bool],
    ) -> Option<Cell> {
        let (strip, form) = (&self.strip, &slot.form);
        let is_it = |at: usize| !taken[at] && form.compare(&strip.cells[at].line.text, value, false) == Likeness::Same;
        let reach = slot.reach.start..if may_move { f32::MAX } else { slot.reach.end };
        if let Some(at) = slot.pick(strip, &row.seat, reach, is_it).filter(|_| may_move || !slot.is_rigid) {
            return Some(strip.cells[at].clone());
        }
        let distance = |cell: &Cell| strsim::levenshtein(&form.key(&cell.line.text), &key(&value.text));
        let (mut best, mut used) = (strip.cells[cell.filter(|_| form.kind == Kind::Text)?].clone(), Vec::new());
        loop {
            // The next field may have taken the second line for its own.
            let is_free =
                |at: &usize| (!taken[*at] || row.cells.contains(&Some(*at))) && Some(*at) != cell && !used.contains(at);
            let longer = strip.around(&best).filter(is_free).filter_map(|at| {
                let other = &strip.cells[at];
                Some((
                    at,
                    if best.leads_to(other) {
                        best.joined(other)
                    } else {
                        other.leads_to(&best).then(|| other.joined(&best))?
                    },
                ))
            });
            // A line that belongs to the text brings it nearer by most of its own length.
            let gains = |(at, longer): &(usize, Cell)| {
                2 * distance(longer) + key(&strip.cells[*at].line.text).chars().count() < 2 * distance(&best)
            };
            let Some((at, longer)) = longer.filter(gains).min_by_key(|(_, longer)| distance(longer)) else { break };
            used.push(at);
            best = longer;
        }
        (!used.is_empty()).then_some(best)
    }

    /// The box of a whole row, for its picture.
    fn place(&self, layout: &Layout, row: &Row) -> Rect {
        let rect = |(slot, cell): (&Slot, &Option<usize>)| {
            cell.map_or_else(|| slot.rect(&row.seat), |it| self.strip.cells[it].line.rect)
        };
        let own = layout.slots.iter().zip(&row.cells).map(rect).reduce(Rect::union).unwrap_or_default();
        let height = layout.slots.iter().map(|slot| slot.height).fold(f32::MAX, f32::min);
        let spare = ((row.seat.down.end - row.seat.y).min(layout.pitch) - own.height as f32).max(height);
        match layout.lane_width {
            // What a grid's cell has besides its text is mostly above it.
            Some(width) => {
                let middle = layout.slots.iter().map(|slot| slot.rect(&row.seat)).fold(own, Rect::union).center().x;
                let top = (own.y as f32 - spare + height / 2.0).max(0.0) as usize;
                Rect::new(
                    (middle - width / 2.0).max(0.0) as usize,
                    top,
                    width as usize,
                    own.bottom() + height as usize / 2 - top,
                )
            }
            None => {
                let wide =
                    self.reader.album.moving.map_or(own, |it| own.union(Rect { y: own.y, height: own.height, ..it }));
                let place = wide.grown(3 * height as usize / 2, (spare / 2.0).min(2.0 * height) as usize);
                let is_last = layout.rows.last().is_some_and(|last| last.seat.y == row.seat.y);
                let step = if is_last { 0.0 } else { (row.seat.down.end - row.seat.y).min(3.0 * layout.pitch) };
                Rect { height: place.height.max(step as usize), ..place }
            }
        }
    }
}

pub fn of_cell(cell: &Cell) -> Field {
    let is_exact = matches!(cell.line.origin, Origin::Told | Origin::Icon);
    Field {
        rects: cell.parts.clone(),
        readings: vec![(cell.line.text.clone(), cell.line.confidence)],
        is_exact,
        ..Field::default()
    }
}
