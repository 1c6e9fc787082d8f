//! Finds the regions that a grid's values or rules mark out. A grid comes in reading order, `None` at a hole.

#![allow(clippy::mutable_key_type, reason = "a value's caches take no part in its hash")]

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::eval::Value;

type Grid<'v> = [Option<&'v Value>];

/// Sorted lists of squares whose values must differ.
pub type Groups = FxHashSet<Vec<usize>>;

/// The connected patches of equal values.
struct Patches<'v> {
    of_square: Vec<usize>,
    /// Each patch's value and size.
    patches: Vec<(Option<&'v Value>, usize)>,
}

impl<'v> Patches<'v> {
    fn of(grid: &Grid<'v>, width: usize) -> Self {
        let (mut of_square, mut patches) = (vec![usize::MAX; grid.len()], Vec::new());
        let mut waiting = Vec::new();
        for seed in 0..grid.len() {
            let mut size = 0;
            waiting.push(seed);
            while let Some(at) = waiting.pop() {
                if of_square[at] == usize::MAX && grid[at] == grid[seed] {
                    (of_square[at], size) = (patches.len(), size + 1);
                    waiting.extend((at % width > 0).then(|| at - 1));
                    waiting.extend((at % width + 1 < width).then_some(at + 1));
                    waiting.extend(at.checked_sub(width));
                    waiting.extend((at + width < grid.len()).then_some(at + width));
                }
            }
            if size > 0 {
                patches.push((grid[seed], size));
            }
        }
        Self { of_square, patches }
    }

    /// How many values there are, and how many of them lie in several patches.
    fn values_and_scattered(&self) -> (usize, usize) {
        let mut counts = FxHashMap::default();
        for value in self.patches.iter().filter_map(|&(value, _)| value) {
            *counts.entry(value).or_insert(0) += 1;
        }
        (counts.len(), counts.values().filter(|&&patches| patches > 1).count())
    }
}

/// The regions of a backdrop in which every cell has a name, and every name is one patch.
pub fn named(grid: &Grid, width: usize) -> Option<Vec<usize>> {
    let is_name = |value: &&Value| match value {
        Value::Char(only) => only.is_alphanumeric(),
        _ => matches!(value, Value::Int(_) | Value::Text(_) | Value::Pair(..)),
    };
    if !grid.iter().flatten().all(is_name) {
        return None;
    }
    let patches = Patches::of(grid, width);
    let (names, scattered) = patches.values_and_scattered();
    let fits = scattered == 0 && names >= 2 && 4 * names <= 3 * grid.iter().flatten().count();
    fits.then_some(patches.of_square)
}

/// The regions that an answer shows by itself. Its values stay in view, so a chance match hides nothing.
pub fn evident(grid: &Grid, width: usize) -> Option<Vec<usize>> {
    if let Some(boxes) = boxes(grid, width) {
        return Some(boxes);
    }
    let patches = Patches::of(grid, width);
    let (values, scattered) = patches.values_and_scattered();
    let counts_itself = |&(value, size): &(Option<&Value>, usize)| {
        value.is_none_or(|value| *value == Value::Int(size as i64))
    };
    let are_sizes = patches.patches.len() > 1 && patches.patches.iter().all(counts_itself);
    // One value may be scattered: the background between the pieces.
    let are_pieces = scattered <= 1 && values >= 2 + 2 * scattered && 2 * patches.patches.len() <= grid.len();
    (are_sizes || are_pieces).then_some(patches.of_square)
}

/// The boxes of a Latin square in which each box, too, holds every value once.
fn boxes(grid: &Grid, side: usize) -> Option<Vec<usize>> {
    (grid.len() == side * side).then_some(())?;
    let mut values = IndexSet::<_, FxBuildHasher>::default();
    let numbers: Vec<usize> = grid.iter().map(|value| values.insert_full(value).0).collect();
    (values.len() == side).then_some(())?;
    let blocks = |height: usize| {
        let across: Vec<usize> = (0..side).map(|column| column / (side / height)).collect();
        let mut blocks = Vec::with_capacity(grid.len());
        (0..side).for_each(|row| blocks.extend(across.iter().map(|across| row / height * height + across)));
        let mut seen = vec![false; grid.len()];
        let is_new =
            |(block, number): (&usize, &usize)| !std::mem::replace(&mut seen[block * side + number], true);
        blocks.iter().zip(&numbers).all(is_new).then_some(blocks)
    };
    let mut heights: Vec<usize> = (2..side).filter(|&height| side.is_multiple_of(height)).collect();
    heights.sort_by_key(|&height| height.abs_diff(side / height));
    blocks(1).and(blocks(side)).and_then(|_| heights.into_iter().find_map(blocks))
}

/// Each square's box, if groups that are equal rectangles tile the board. Those are known before the answer is.
pub fn boxes_among(groups: &Groups, squares: usize, side: usize) -> Option<Vec<usize>> {
    let tiling = |first: &Vec<usize>| {
        let (height, width) = (first.last()? / side + 1, first.last()? % side + 1);
        let box_of = |at: usize| at / side / height * side + at % side / width;
        let mut boxes = FxHashMap::<usize, Vec<usize>>::default();
        (0..squares).for_each(|at| boxes.entry(box_of(at)).or_default().push(at));
        let tiles =
            height > 1 && width > 1 && boxes.len() > 1 && boxes.values().all(|tile| groups.contains(tile));
        tiles.then(|| (0..squares).map(box_of).collect())
    };
    groups.iter().filter(|group| group.first() == Some(&0)).filter_map(tiling).min()
}
