//! Finds the items near a point without looking at all of them, so that crowded frames cost no more than their share.

use std::collections::HashMap;

/// Items in square buckets.
pub struct Nearby<T> {
    reach: f32,
    buckets: HashMap<(i32, i32), Vec<T>>,
}

impl<T> Nearby<T> {
    /// An empty index that answers for distances up to `reach` on each axis.
    pub fn new(reach: f32) -> Self {
        Self { reach: reach.max(1.0), buckets: HashMap::new() }
    }

    fn bucket(&self, x: f32, y: f32) -> (i32, i32) {
        ((x / (2.0 * self.reach)).floor() as i32, (y / (2.0 * self.reach)).floor() as i32)
    }

    pub fn insert(&mut self, x: f32, y: f32, item: T) {
        self.buckets.entry(self.bucket(x, y)).or_default().push(item);
    }

    /// Every item within reach of the point, and some more.
    pub fn around(&self, x: f32, y: f32) -> impl Iterator<Item = &T> {
        let (col, row) = self.bucket(x - self.reach, y - self.reach);
        let buckets = [(col, row), (col + 1, row), (col, row + 1), (col + 1, row + 1)];
        buckets.into_iter().filter_map(|bucket| self.buckets.get(&bucket)).flatten()
    }
}
