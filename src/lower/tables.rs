//! Small constraints, tried on all their values and posted as tables.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Lowering;
use super::forms::counted;
use super::relations::{Relation, combinations, relation};
use super::views::MOST_LISTED;
use super::wide_pairs::{Matrix, MatrixKey};
use crate::engine::{Enum, Int};
use crate::limits::deeper;
use crate::model::{Formula, Op, Registers, Term};
use crate::propagators::{Values, View};

/// The variables of a term, where there are at most three.
pub type Scope = SmallVec<[Term; 3]>;

/// The most combinations of values tried for two variables, and for three.
const MOST_PAIRS: u64 = 1 << 22;
const MOST_TRIPLES: u64 = 1 << 13;
/// The longest formula that is worked out for whole rows, without a look at the stop switch.
const MOST_AT_ONCE: usize = 1000;
const MOST_KEPT: usize = 4096;
/// The most formula steps spent on all the tables of a model.
const BUDGET: usize = 200_000_000;

/// The size and the values of each view.
pub type Shape = SmallVec<[(u32, Values); 5]>;

pub fn shape(views: &[View]) -> Shape {
    views.iter().map(|view| (view.variable.size, view.values.clone())).collect()
}

/// Constraints that differ only in their variables share one table, from one puzzle to the next too.
#[derive(Default)]
pub struct Cache {
    tables: FxHashMap<(Formula, bool, Shape), Relation>,
    pub(super) sums: FxHashMap<(i64, Shape), Relation>,
    pub(super) matrices: FxHashMap<MatrixKey, Option<Arc<Matrix>>>,
    pub(super) wide: FxHashMap<(*const Matrix, Shape), Relation>,
    pub(super) sets: super::distinct_sums::Sets,
    /// By the weights and the bound of a short sum: its clauses, if they are few.
    pub(super) clauses: FxHashMap<(u64, i64), Option<Vec<u64>>>,
    spent: usize,
}

impl Cache {
    /// Readies it for another puzzle. It is emptied once it is large, so memory stays level.
    pub fn renew(&mut self) {
        self.wide.clear();
        if self.spent > BUDGET / 16
            || self.tables.len()
                + self.clauses.len()
                + self.sums.len()
                + self.matrices.len()
                + self.sets.count()
                > MOST_KEPT
        {
            *self = Self::default();
        }
    }
}

impl Lowering<'_> {
    pub(super) fn scope(&mut self, term: Term) -> Option<Scope> {
        match self.source(term) {
            None => return Some(Scope::new()),
            Some(source) if self.terms.op(source) == Op::Variable => return Some(smallvec![source]),
            Some(source) if source != term => return self.scope(source),
            _ => {}
        }
        if let Some(scope) = self.scopes.get(term) {
            return scope.clone();
        }
        let scope = self.terms.arguments(term).iter().try_fold(Scope::new(), |mut scope, &argument| {
            for variable in deeper(|| self.scope(argument))? {
                if !scope.contains(&variable) {
                    (scope.len() < 3).then(|| scope.push(variable))?;
                }
            }
            Some(scope)
        });
        self.scopes.insert(term, scope.clone());
        scope
    }

    /// Whether the term adds and scales variables, and does nothing else.
    fn is_affine(&self, term: Term, depth: usize) -> bool {
        match self.terms.op(term) {
            Op::Constant | Op::Variable => true,
            Op::Linear => {
                depth < 4 && self.terms.arguments(term).iter().all(|&inner| self.is_affine(inner, depth + 1))
            }
            _ => false,
        }
    }

    /// Requires `term == truth` by a table, if it has two or three small variables and that pays.
    pub(super) fn tabulate(&mut self, term: Term, truth: bool) -> bool {
        let (op, arguments) = (self.terms.op(term), self.terms.arguments(term));
        let is_connective = matches!(op, Op::And | Op::Or);
        let is_equivalence = op == Op::Equal && arguments.iter().all(|&side| self.terms.is_boolean(side));
        let is_of_one_variable = |this: &mut Self, part: Term| {
            this.source(part).is_none_or(|source| this.terms.op(source) == Op::Variable)
        };
        if self.is_all_boolean || (op == Op::In && self.terms.op(arguments[0]) == Op::Row) {
            return false;
        }
        let is_affine = matches!(op, Op::Equal | Op::AtMost | Op::In)
            && arguments.iter().all(|&side| self.is_affine(side, 0));
        let is_inequality =
            op == Op::AtMost || (op == Op::In && self.terms.data(term)[0] < self.terms.data(term)[1]);
        // Clauses, peers and bounds already do all that a table could for these.
        if (is_affine && is_inequality)
            || ((is_connective || is_equivalence || is_affine)
                && arguments.iter().all(|&part| is_of_one_variable(self, part)))
        {
            return false;
        }
        let Some(scope) = self.scope(term).filter(|scope| scope.len() > 1) else { return false };
        // So does a count, with one literal for each variable.
        if op == Op::In
            && self.terms.data(term).len() == 2
            && truth
            && counted(self.terms, arguments[0]).is_some_and(|items| {
                items.len() == scope.len() && items.iter().all(|&item| is_of_one_variable(self, item))
            })
        {
            return false;
        }
        let is_triple = scope.len() > 2;
        if scope.iter().all(|&variable| self.terms.is_boolean(variable))
            || (is_triple && is_connective)
            || (is_affine && ((is_triple && truth) || !scope.iter().all(|&variable| self.is_small(variable))))
        {
            return false;
        }
        self.tabulate_over(term, &scope, truth, None)
    }

    /// Posts `result == term` as a table, if the term has two small variables and the result is small.
    pub(super) fn tabulate_function(&mut self, term: Term, result: Int) -> bool {
        let scope = self
            .scope(term)
            .filter(|scope| scope.len() == 2 && scope.iter().all(|&variable| self.is_small(variable)));
        let is_arithmetic = !matches!(self.terms.op(term), Op::Element | Op::Min | Op::Max | Op::RegionSum);
        match scope.filter(|_| is_arithmetic && result.as_small().is_some_and(|(word, _)| word != 0)) {
            Some(scope) => {
                let result = self.view_of_int(result);
                self.tabulate_over(term, &scope, true, Some(result))
            }
            None => false,
        }
    }

    /// For each combination of the views' values: whether the formula has this truth, or else gives the last view.
    fn allowed(&self, formula: &Formula, views: &[View], truth: bool, gives_last: bool) -> Vec<bool> {
        let (stop, mut registers, mut value) = (&self.settings.stop, Registers::default(), 0);
        if let [a, b] = views
            && a.variable.is_one_word()
            && b.variable.is_one_word()
            && formula.cost() <= MOST_AT_ONCE
        {
            let [rows, columns] =
                [a, b].map(|view| (0..view.variable.size as usize).map(|at| view.at(at)).collect::<Vec<_>>());
            let mut allows = Vec::with_capacity(rows.len() * columns.len());
            formula.for_each_row(&rows, &columns, |_, values| {
                allows.extend(values.iter().map(|&value| (value == 1) == truth))
            });
            return allows;
        }
        combinations(views, |values| match values.split_last().filter(|_| gives_last) {
            _ if stop.requested() => false,
            Some((&last, inputs)) => {
                if last == views[inputs.len()].at(0) {
                    value = formula.value(inputs, &mut registers);
                }
                value == last
            }
            None => (formula.value(values, &mut registers) == 1) == truth,
        })
    }

    fn tabulate_over(&mut self, term: Term, scope: &[Term], truth: bool, result: Option<View>) -> bool {
        let size = |this: &mut Self, variable: Term| {
            let (low, high) = this.terms.bounds(variable);
            if this.is_small(variable) {
                this.view_size(variable)
            } else {
                high.abs_diff(low).saturating_add(1)
            }
        };
        let sizes: SmallVec<[u64; 3]> = scope.iter().map(|&variable| size(self, variable)).collect();
        let count = sizes.iter().fold(1u64, |count, &size| count.saturating_mul(size));
        // A wide variable that is used for its bounds is better served by arithmetic.
        let has_bounds =
            scope.iter().any(|&variable| !self.is_small(variable) && !self.views.contains(variable));
        if count > if scope.len() == 2 && !has_bounds { MOST_PAIRS } else { MOST_TRIPLES }
            || sizes.iter().any(|&size| size > MOST_LISTED)
        {
            return false;
        }
        let formula = Formula::new(self.terms, term, scope, &|leaf| self.fixed_leaf(leaf));
        let views: Vec<View> =
            scope.iter().map(|&variable| self.view(variable)).chain(result.clone()).collect();
        let columns: Vec<Enum> = views.iter().map(|view| view.variable).collect();
        let key = (formula, truth, shape(&views));
        if !self.tables.tables.contains_key(&key) {
            let cost = key
                .0
                .cost()
                .saturating_mul(columns[..scope.len()].iter().map(|column| column.size as usize).product());
            if self.tables.spent.saturating_add(cost) > BUDGET {
                return false;
            }
            self.tables.spent += cost;
            let allows = self.allowed(&key.0, &views, truth, result.is_some());
            self.tables.tables.insert(key.clone(), relation(&columns, &allows));
        }
        self.post_relation(&columns, self.tables.tables[&key].clone());
        true
    }
}
