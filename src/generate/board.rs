//! The clues of one solution, and which of them the puzzle still has.

use fastrand::Rng;

use crate::eval::Value;

pub struct Board {
    /// By cell.
    pub values: Vec<Value>,
    /// Cells that go together, in the order in which they may go.
    pub groups: Vec<Vec<usize>>,
    /// By group.
    pub kept: Vec<bool>,
}

impl Board {
    pub fn grid(&self) -> Vec<Value> {
        self.grid_with(&self.kept)
    }

    pub fn grid_with(&self, kept: &[bool]) -> Vec<Value> {
        let mut grid = vec![Value::Blank; self.values.len()];
        let cells = self.groups.iter().zip(kept).filter(|(_, kept)| **kept).flat_map(|(cells, _)| cells);
        cells.for_each(|&cell| grid[cell] = self.values[cell].clone());
        grid
    }

    /// Forgets all but these groups, and orders them so that neighbors in the list are near on the grid.
    pub fn gather(&mut self, kept: &[bool], width: usize, random: &mut Rng) {
        let mut kept = kept.iter();
        self.groups.retain(|_| kept.next() == Some(&true));
        self.kept = vec![true; self.groups.len()];
        halve(&mut self.groups, width, random);
    }
}

/// Cuts across the longer side, puts either half first, and does the same in each.
fn halve(groups: &mut [Vec<usize>], width: usize, random: &mut Rng) {
    if groups.len() < 2 {
        return;
    }
    let along = |axis: usize| move |cells: &Vec<usize>| [cells[0] / width, cells[0] % width][axis];
    let spread = |axis| Some(groups.iter().map(along(axis)).max()? - groups.iter().map(along(axis)).min()?);
    let axis = usize::from(spread(1) > spread(0));
    groups.sort_by_key(along(axis));
    if random.bool() {
        groups.reverse();
    }
    let (first, second) = groups.split_at_mut(groups.len() / 2);
    halve(first, width, random);
    halve(second, width, random);
}
