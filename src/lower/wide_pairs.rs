//! Constraints between two variables that are too wide for a word.
//!
//! Each is worked out once for its shape, as a bit matrix. Before any variable is made, the clues
//! are carried along these constraints, which often leaves every domain small enough for one word.

use std::collections::VecDeque;
use std::sync::Arc;

use super::plain::variables_under;
use super::views::MOST_LISTED;
use super::{Lowering, Memo, Rules};
use crate::engine::{Table, bits};
use crate::model::{Formula, Op, Term};

/// The most formula steps spent on such matrices.
const BUDGET: u64 = 1 << 29;

/// For each side: for each of its values from the lowest, the set of the other side's that go with it.
pub struct Matrix {
    lowest: [i64; 2],
    strides: [usize; 2],
    rows: [Vec<u64>; 2],
}

/// A constraint's shape, and the bounds of its two variables.
pub type MatrixKey = (Formula, [(i64, i64); 2]);

pub struct WidePair {
    pub variables: [Term; 2],
    pub matrix: Arc<Matrix>,
}

impl Matrix {
    fn new(formula: &Formula, bounds: [(i64, i64); 2]) -> Self {
        let [first, second]: [Vec<i64>; 2] = bounds.map(|(low, high)| (low..=high).collect());
        let strides = [second.len().div_ceil(64), first.len().div_ceil(64)];
        let mut rows = [vec![0; first.len() * strides[0]], vec![0; second.len() * strides[1]]];
        formula.for_each_row(&first, &second, |a, truths| {
            for (b, _) in truths.iter().enumerate().filter(|(_, truth)| **truth != 0) {
                rows[0][a * strides[0] + b / 64] |= 1 << (b % 64);
                rows[1][b * strides[1] + a / 64] |= 1 << (a % 64);
            }
        });
        Self { lowest: bounds.map(|(low, _)| low), strides, rows }
    }

    /// The values of the other side that go with a value of one side.
    pub fn partners(&self, side: usize, value: i64) -> impl Iterator<Item = i64> {
        members(self.row(side, (value - self.lowest[side]) as usize))
            .map(move |at| self.lowest[1 - side] + at as i64)
    }

    fn row(&self, side: usize, at: usize) -> &[u64] {
        &self.rows[side][at * self.strides[side]..][..self.strides[side]]
    }
}

fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(word, &mask)| bits(mask).map(move |bit| 64 * word + bit))
}

impl Lowering<'_> {
    /// Takes those constraints out, and narrows their variables.
    pub(super) fn take_wide_pairs(&mut self, rules: &mut Rules) -> Vec<WidePair> {
        let terms = self.terms;
        let size =
            |variable: Term| terms.bounds(variable).1.abs_diff(terms.bounds(variable).0).saturating_add(1);
        let is_wide = |variable: &Term| {
            (65..=MOST_LISTED).contains(&size(*variable)) && terms.data(*variable).len() == 2
        };
        // Without a table in it, such a constraint is better served by arithmetic on bounds.
        let mut is_indexed = Memo::new(terms.count());
        if !terms.has(Op::Lookup) || rules.integers().filter(is_wide).nth(1).is_none() {
            return Vec::new();
        }
        let (mut matrices, mut pairs, mut budget) =
            (std::mem::take(&mut self.tables.matrices), Vec::new(), BUDGET);
        rules.constraints.retain(|&constraint| {
            let Some(variables) =
                self.has_lookup(constraint, &mut is_indexed, 0).then(|| variables_under(terms, [constraint]))
            else {
                return true;
            };
            let Some(&variables) =
                variables.as_array::<2>().filter(|variables| variables.iter().all(is_wide))
            else {
                return true;
            };
            let key = (
                Formula::new(terms, constraint, &variables, &|_| None),
                variables.map(|variable| terms.bounds(variable)),
            );
            let matrix = matrices.entry(key).or_insert_with_key(|(formula, bounds)| {
                budget =
                    budget.checked_sub(formula.cost() as u64 * size(variables[0]) * size(variables[1]))?;
                (!self.is_over()).then(|| Arc::new(Matrix::new(formula, *bounds)))
            });
            pairs.extend(matrix.clone().map(|matrix| WidePair { variables, matrix }));
            matrix.is_none()
        });
        matrices.retain(|_, matrix| matrix.is_some());
        self.tables.matrices = matrices;
        self.narrow_along(&pairs, &rules.constraints);
        pairs
    }

    fn has_lookup(&self, term: Term, known: &mut Memo<bool>, depth: usize) -> bool {
        if let Some(&found) = known.get(term) {
            return found;
        }
        let mut arguments = self.terms.arguments(term).iter().filter(|_| depth < 12);
        let found = self.terms.op(term) == Op::Lookup
            || (self.terms.arguments(term).len() <= 8
                && arguments.any(|&inner| self.has_lookup(inner, known, depth + 1)));
        known.insert(term, found);
        found
    }

    fn narrow_along(&mut self, pairs: &[WidePair], constraints: &[Term]) {
        let terms = self.terms;
        let mut variables: Vec<Term> = pairs.iter().flat_map(|pair| pair.variables).collect();
        variables.sort_unstable();
        variables.dedup();
        let number = |variable: &Term| variables.binary_search(variable).ok();
        let set_of = |variable: Term, values: &mut dyn Iterator<Item = i64>| {
            let (low, high) = terms.bounds(variable);
            let mut set = vec![0u64; (high - low) as usize / 64 + 1];
            values
                .filter(|value| (low..=high).contains(value))
                .for_each(|value| set[(value - low) as usize / 64] |= 1 << ((value - low) % 64));
            set
        };
        let mut last = (Default::default(), (0, 0), Vec::new());
        let mut domain = |variable: Term, set: crate::model::Intervals| {
            if (&set, terms.bounds(variable)) != (&last.0, last.1) {
                last = (set.clone(), terms.bounds(variable), set_of(variable, &mut set.values()));
            }
            last.2.clone()
        };
        let mut domains: Vec<Vec<u64>> =
            variables.iter().map(|&variable| domain(variable, self.domain(variable))).collect();
        for group in constraints
            .iter()
            .filter(|&&constraint| terms.op(constraint) == Op::Distinct)
            .map(|&distinct| terms.arguments(distinct))
        {
            let taken: crate::model::Intervals =
                group.iter().filter_map(|&member| self.fixed_leaf(member)).collect();
            let mut free: Option<((i64, i64), Vec<u64>)> = None;
            for (member, at) in group
                .iter()
                .filter(|&&member| self.fixed_leaf(member).is_none())
                .filter_map(|member| Some((*member, number(member)?)))
            {
                free.take_if(|(bounds, _)| *bounds != terms.bounds(member));
                let (_, gone) =
                    free.get_or_insert_with(|| (terms.bounds(member), set_of(member, &mut taken.values())));
                domains[at].iter_mut().zip(gone).for_each(|(word, gone)| *word &= !*gone);
            }
        }

        let sides = pairs.iter().zip(0..).flat_map(|(pair, at)| {
            [0, 1].map(|side| (number(&pair.variables[side]).unwrap_or(0), 2 * at + side))
        });
        let sides: Table<usize> = Table::new(variables.len(), sides);
        let mut queue: VecDeque<usize> =
            (0..variables.len()).filter(|&at| self.narrowed.contains(variables[at])).collect();
        let (mut queued, mut supported) = (vec![false; variables.len()], Vec::new());
        while let Some(from) = queue.pop_front().filter(|_| !self.is_over()) {
            queued[from] = false;
            for (pair, side) in sides.row(from).iter().map(|&entry| (&pairs[entry / 2], entry % 2)) {
                let to = number(&pair.variables[1 - side]).unwrap_or(0);
                supported.clear();
                supported.resize(domains[to].len(), 0);
                members(&domains[from]).for_each(|at| {
                    supported.iter_mut().zip(pair.matrix.row(side, at)).for_each(|(all, row)| *all |= row)
                });
                if domains[to].iter().zip(&supported).any(|(word, supported)| word & !supported != 0) {
                    domains[to].iter_mut().zip(&supported).for_each(|(word, supported)| *word &= supported);
                    queue.extend((!std::mem::replace(&mut queued[to], true)).then_some(to));
                }
            }
        }
        for (&variable, domain) in variables.iter().zip(&domains) {
            self.narrowed
                .insert(variable, members(domain).map(|at| terms.bounds(variable).0 + at as i64).collect());
        }
    }
}
