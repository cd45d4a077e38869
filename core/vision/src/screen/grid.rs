//! A coarse grid of yes and no over a frame.

use crate::Rect;

/// One flag for each cell, row by row.
#[derive(Debug, Clone)]
pub(super) struct Grid {
    pub columns: usize,
    pub rows: usize,
    pub cells: Vec<bool>,
}

impl Grid {
    /// The share of the cells that is set.
    pub fn share(&self) -> f32 {
        self.cells.iter().filter(|&&set| set).count() as f32 / self.cells.len() as f32
    }

    /// Sets every cell that touches a set one.
    pub fn grown(&self) -> Self {
        let mut cells = self.cells.clone();
        for index in (0..cells.len()).filter(|&index| self.cells[index]) {
            self.around(index, 1).for_each(|near| cells[near] = true);
        }
        Self { cells, ..*self }
    }

    /// Sets every cell that lies between two set ones, in its row or in its column.
    pub fn spanned(&self) -> Self {
        let mut cells = self.cells.clone();
        let rows = (0..self.rows).map(|row| (row * self.columns..(row + 1) * self.columns).step_by(1));
        let columns = (0..self.columns).map(|column| (column..self.cells.len()).step_by(self.columns));
        for line in rows.chain(columns) {
            let mut set = line.clone().filter(|&index| self.cells[index]);
            if let (Some(first), Some(last)) = (set.next(), set.next_back()) {
                line.filter(|index| (first..last).contains(index)).for_each(|index| cells[index] = true);
            }
        }
        Self { cells, ..*self }
    }

    /// The box in `frame` of each group of set cells, largest first. Cells up to `reach` apart are one group.
    pub fn boxes(&self, reach: usize, frame: Rect) -> Vec<Rect> {
        let (mut left, mut stack, mut boxes) = (self.cells.clone(), Vec::new(), Vec::<Rect>::new());
        let cell = |index: usize| Rect::new(index % self.columns, index / self.columns, 1, 1);
        for start in 0..left.len() {
            if !std::mem::take(&mut left[start]) {
                continue;
            }
            let mut group = cell(start);
            stack.push(start);
            while let Some(index) = stack.pop() {
                group = group.union(cell(index));
                stack.extend(self.around(index, reach).filter(|&near| std::mem::take(&mut left[near])));
            }
            boxes.push(group);
        }
        boxes.sort_by_key(|group| (std::cmp::Reverse(group.area()), group.y, group.x));
        boxes.into_iter().map(|group| self.in_frame(group, frame)).collect()
    }

    fn in_frame(&self, cells: Rect, frame: Rect) -> Rect {
        let (x, y) = (cells.x * frame.width / self.columns, cells.y * frame.height / self.rows);
        let right = (cells.right() * frame.width).div_ceil(self.columns);
        Rect::new(x, y, right - x, (cells.bottom() * frame.height).div_ceil(self.rows) - y)
    }

    fn around(&self, index: usize, reach: usize) -> impl Iterator<Item = usize> + use<> {
        let near = |at: usize, count: usize| at.saturating_sub(reach)..count.min(at + reach + 1);
        let (columns, across) = (self.columns, near(index % self.columns, self.columns));
        near(index / columns, self.rows).flat_map(move |row| across.clone().map(move |column| row * columns + column))
    }
}
