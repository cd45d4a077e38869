//! Taking a save back. An undo is a save like any other, and so never writes over an outside edit.

use super::folder::{Change, Folder};
use crate::Result;
use crate::error::bad_input;

/// What undo holds in memory: a few hundred screens, or the largest folder of sprites.
const MAX_HISTORY_BYTES: usize = 512 << 20;

/// The saves that can be taken back, and those that have been.
#[derive(Default)]
pub struct History {
    done: Vec<(String, Vec<Change>)>,
    undone: Vec<(String, Vec<Change>)>,
}

impl History {
    /// What Undo and Redo would do.
    pub fn labels(&self) -> [Option<&str>; 2] {
        [&self.done, &self.undone].map(|saves| saves.last().map(|(label, _)| label.as_str()))
    }

    pub fn save(&mut self, folder: &mut Folder, label: String, changes: Vec<Change>) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        folder.commit(&changes)?;
        self.undone.clear();
        self.done.push((label, changes));
        let size = |(_, changes): &(String, Vec<Change>)| -> usize {
            changes.iter().flat_map(|change| [&change.before, &change.after]).flatten().map(Vec::len).sum()
        };
        while self.done.len() > 1 && self.done.iter().map(size).sum::<usize>() > MAX_HISTORY_BYTES {
            self.done.remove(0);
        }
        Ok(())
    }

    /// Undoes the last save, or with `again` makes the last undone one again.
    pub fn turn_back(&mut self, folder: &mut Folder, again: bool) -> Result<()> {
        let (from, to) = if again { (&mut self.undone, &mut self.done) } else { (&mut self.done, &mut self.undone) };
        let (label, changes) = from.last().cloned().ok_or_else(|| bad_input("there is nothing to take back"))?;
        let reversed = |Change { name, before, after }| Change { name, before: after, after: before };
        let changes: Vec<Change> = changes.into_iter().map(reversed).collect();
        folder.commit(&changes)?;
        from.pop();
        to.push((label, changes));
        Ok(())
    }
}
