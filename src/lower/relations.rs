//! Relations among a few views, worked out value by value, and the propagator that suits each.

use std::sync::Arc;

use super::Lowering;
use super::tables::shape;
use super::wide_pairs::WidePair;
use crate::engine::Enum;
use crate::propagators::{SupportTable, Supports, TupleTable, Tuples, View};

#[derive(Clone)]
pub enum Relation {
    /// The second's position is never the first's plus one of these.
    Offsets(Vec<i64>),
    /// The supports of the first's values, then of the second's.
    Pairs([SupportTable; 2]),
    Rows(Arc<TupleTable>),
}

/// `allows` has a row for each position of `a`, with an entry for each of `b`.
pub fn binary_relation(a: Enum, b: Enum, allows: &[bool]) -> Relation {
    let (height, width) = (a.size as usize, b.size as usize);
    let allows = |i: usize, j: usize| allows[i * width + j];
    if height + width <= 65 {
        let diagonal = |offset: i64| {
            (0..height)
                .filter_map(move |i| Some((i, i.checked_add_signed(offset as isize).filter(|&j| j < width)?)))
        };
        let offsets: Vec<i64> = (1 - height as i64..width as i64)
            .filter(|&offset| diagonal(offset).any(|(i, j)| !allows(i, j)))
            .collect();
        if offsets.len() <= 3
            && 2 * offsets.len() < height.min(width)
            && offsets.iter().all(|&offset| diagonal(offset).all(|(i, j)| !allows(i, j)))
        {
            return Relation::Offsets(offsets);
        }
    }
    Relation::Pairs([
        (0..height).flat_map(|i| b.masks(|j| allows(i, j))).collect(),
        (0..width).flat_map(|j| a.masks(|i| allows(i, j))).collect(),
    ])
}

/// `allows` has an entry for each combination of positions, the last column's changing fastest.
pub fn relation(columns: &[Enum], allows: &[bool]) -> Relation {
    if let [a, b] = *columns {
        return binary_relation(a, b, allows);
    }
    let sizes: Vec<u32> = columns.iter().map(|column| column.size).collect();
    let mut rows = Vec::new();
    for mut number in (0..allows.len() as u32).filter(|&number| allows[number as usize]) {
        let start = rows.len();
        for size in sizes.iter().rev() {
            rows.push(number % size);
            number /= size;
        }
        rows[start..].reverse();
    }
    Relation::Rows(TupleTable::new(&sizes, &rows))
}

/// Calls `test` on each combination of the views' values, the last view's changing fastest.
pub fn combinations(views: &[View], mut test: impl FnMut(&[i64]) -> bool) -> Vec<bool> {
    let mut positions = vec![0; views.len()];
    let mut values: Vec<i64> = views.iter().map(|view| view.at(0)).collect();
    let mut results = Vec::new();
    loop {
        results.push(test(&values));
        let Some(moved) = (0..views.len()).rfind(|&at| positions[at] + 1 < views[at].variable.size as usize)
        else {
            return results;
        };
        positions[moved] += 1;
        positions[moved + 1..].fill(0);
        (moved..views.len()).for_each(|at| values[at] = views[at].at(positions[at]));
    }
}

impl Lowering<'_> {
    pub(super) fn post_relation(&mut self, columns: &[Enum], relation: Relation) {
        match relation {
            Relation::Offsets(offsets) => offsets
                .into_iter()
                .for_each(|offset| self.engine.differ((columns[0].first, offset), (columns[1].first, 0))),
            Relation::Pairs([forward, backward]) => {
                self.engine.post(Supports { from: columns[0], to: columns[1], table: forward });
                self.engine.post(Supports { from: columns[1], to: columns[0], table: backward });
            }
            Relation::Rows(table) => self.engine.post(Tuples::new(columns.to_vec(), table)),
        }
    }

    pub(super) fn relate(&mut self, a: &View, b: &View, allows: impl Fn(i64, i64) -> bool) {
        let (columns, allows) = (
            [a.variable, b.variable],
            combinations(&[a.clone(), b.clone()], |values| allows(values[0], values[1])),
        );
        self.post_relation(&columns, relation(&columns, &allows));
    }

    pub(super) fn relate_wide(&mut self, WidePair { variables, matrix }: &WidePair) {
        if self.is_over() {
            return;
        }
        let views = variables.map(|variable| self.view(variable));
        // Narrowing has already seen to it that the other fits a fixed one.
        if views.iter().any(|view| view.variable.first == 0) {
            return;
        }
        let supports = |side: usize| {
            let (from, to) = (&views[side], &views[1 - side]);
            let mut table = vec![0; from.variable.size as usize * to.variable.word_count()];
            for (position, row) in table.chunks_mut(to.variable.word_count()).enumerate() {
                let places =
                    matrix.partners(side, from.at(position)).filter_map(|value| to.position_of(value));
                places
                    .map(|position| to.variable.place(position))
                    .for_each(|(word, bit)| row[word] |= 1 << bit);
            }
            table.into()
        };
        let relation = self
            .tables
            .wide
            .entry((Arc::as_ptr(matrix), shape(&views)))
            .or_insert_with(|| Relation::Pairs([0, 1].map(supports)))
            .clone();
        self.post_relation(&views.map(|view| view.variable), relation);
    }

    /// Requires each two variables, all of one size, to take one of the pairs of positions.
    pub(super) fn relate_each(
        &mut self,
        variables: impl Iterator<Item = [Enum; 2]>,
        pairs: impl Iterator<Item = [usize; 2]>,
    ) {
        let mut variables = variables.peekable();
        let Some(&[a, b]) = variables.peek() else { return };
        let mut allows = vec![false; a.size as usize * b.size as usize];
        pairs.for_each(|[i, j]| allows[i * b.size as usize + j] = true);
        let relation = binary_relation(a, b, &allows);
        variables.for_each(|columns| self.post_relation(&columns, relation.clone()));
    }

    /// Requires the other views, of which there is at least one, to add up to `times` the last.
    pub(super) fn relate_sum(&mut self, views: &[View], times: i64) {
        let columns: Vec<Enum> = views.iter().map(|view| view.variable).collect();
        let adds_up = |values: &[i64]| values.iter().sum::<i64>() == (times + 1) * values[values.len() - 1];
        let relation = self
            .tables
            .sums
            .entry((times, shape(views)))
            .or_insert_with(|| relation(&columns, &combinations(views, adds_up)))
            .clone();
        self.post_relation(&columns, relation);
    }
}
