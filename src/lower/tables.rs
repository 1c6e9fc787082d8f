//! Tables: those in the model, and those made by trying a small constraint on all its values.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Lowering;
use super::booleans::Lits;
use super::views::MOST_LISTED;
use super::wide_pairs::{Matrix, WidePair};
use crate::engine::{Enum, Int, Lit, State};
use crate::limits::deeper;
use crate::model::{Formula, Intervals, Op, Registers, Term};
use crate::propagators::{SupportTable, Supports, TupleTable, Tuples, Values, View};

/// The variables of a term, where there are at most three.
pub type Scope = SmallVec<[Term; 3]>;

/// The most combinations of values tried for two variables, and for three.
const MOST_PAIRS: u64 = 1 << 22;
const MOST_TRIPLES: u64 = 1 << 13;
const MOST_KEPT: usize = 4096;
/// The most formula steps spent on all the tables of a model.
const BUDGET: usize = 200_000_000;

/// The size and the values of each view.
type Shape = SmallVec<[(u32, Values); 5]>;

fn shape(views: &[View]) -> Shape {
    views.iter().map(|view| (view.variable.size, view.values.clone())).collect()
}

/// Constraints that differ only in their variables share one table, from one puzzle to the next too.
#[derive(Default)]
pub struct Cache {
    tables: FxHashMap<(Formula, bool, Shape), Relation>,
    sums: FxHashMap<(i64, Shape), Relation>,
    pub matrices: FxHashMap<(Formula, [(i64, i64); 2]), Option<Rc<Matrix>>>,
    wide: FxHashMap<(*const Matrix, Shape), Relation>,
    pub sets: super::distinct_sums::Sets,
    spent: usize,
}

impl Cache {
    /// Readies it for another puzzle. It is emptied once it is large, so memory stays level.
    pub fn renew(&mut self) {
        self.wide.clear();
        if self.spent > BUDGET / 16
            || self.tables.len() + self.sums.len() + self.matrices.len() + self.sets.count() > MOST_KEPT
        {
            *self = Self::default();
        }
    }
}

#[derive(Clone)]
enum Relation {
    /// The second's position is never the first's plus one of these.
    Offsets(Vec<i64>),
    /// The supports of the first's values, then of the second's.
    Pairs([SupportTable; 2]),
    Rows(Rc<TupleTable>),
}

/// `allows` has a row for each position of `a`, with an entry for each of `b`.
fn binary_relation(a: Enum, b: Enum, allows: &[bool]) -> Relation {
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
fn relation(columns: &[Enum], allows: &[bool]) -> Relation {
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
fn combinations(views: &[View], mut test: impl FnMut(&[i64]) -> bool) -> Vec<bool> {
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
    fn scope(&mut self, term: Term) -> Option<Scope> {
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
            || ((is_connective || is_affine) && arguments.iter().all(|&part| is_of_one_variable(self, part)))
        {
            return false;
        }
        let Some(scope) = self.scope(term).filter(|scope| scope.len() > 1) else { return false };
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
            let (mut registers, mut value) = (Registers::default(), 0);
            let allows = combinations(&views, |values| match &result {
                _ if self.settings.stop.requested() => false,
                Some(result) => {
                    if values[scope.len()] == result.at(0) {
                        value = key.0.value(&values[..scope.len()], &mut registers);
                    }
                    value == values[scope.len()]
                }
                None => (key.0.value(values, &mut registers) == 1) == truth,
            });
            self.tables.tables.insert(key.clone(), relation(&columns, &allows));
        }
        self.post_relation(&columns, self.tables.tables[&key].clone());
        true
    }

    fn post_relation(&mut self, columns: &[Enum], relation: Relation) {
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
            .entry((Rc::as_ptr(matrix), shape(&views)))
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

    /// Requires the arguments of a `Row` to equal one of the rows whose numbers are in the set.
    pub(super) fn require_rows(&mut self, term: Term, set: &Intervals) -> bool {
        let (arguments, data) = (self.terms.arguments(term), self.terms.data(term));
        if !arguments.iter().all(|&argument| self.is_listable(argument, MOST_LISTED)) {
            return false;
        }
        let rows = set.values().map(|row| &data[row as usize * arguments.len()..][..arguments.len()]);
        let (mut columns, mut places) = (Vec::new(), Vec::new());
        for &argument in arguments {
            let view = self.view(argument);
            let view = self.one_to_one(view);
            places.push(
                self.engine
                    .positions(view.variable)
                    .map(|position| (view.at(position), position as u32))
                    .collect::<FxHashMap<_, _>>(),
            );
            columns.push(view.variable);
        }
        let numbered = |row: &[i64]| {
            row.iter()
                .zip(&places)
                .map(|(value, places)| places.get(value).copied())
                .collect::<Option<Vec<u32>>>()
        };
        let rows: Vec<u32> = rows.filter_map(numbered).flatten().collect();
        let sizes: Vec<u32> = columns.iter().map(|column| column.size).collect();
        self.post_relation(&columns, Relation::Rows(TupleTable::new(&sizes, &rows)));
        true
    }

    /// The same values, with one position for each.
    fn one_to_one(&mut self, view: View) -> View {
        let values: Intervals =
            self.engine.positions(view.variable).map(|position| view.at(position)).collect();
        if values.size() == u64::from(self.engine.size(view.variable)) {
            return view;
        }
        let own = View {
            variable: self.engine.new_enum(values.size() as usize),
            values: Values::Table(values.values().collect()),
        };
        self.relate(&view, &own, |a, b| a == b);
        own
    }

    /// Posts `result == term` for a `Row`, by clauses.
    pub(super) fn define_row(&mut self, term: Term, result: Int) {
        let (arguments, data, result) =
            (self.terms.arguments(term), self.terms.data(term), self.view_of_int(result));
        let count = data.len() / arguments.len();
        let is_row = |row: usize| {
            let position = usize::try_from(row as i64 - result.at(0))
                .ok()
                .filter(|&position| position < result.variable.size as usize);
            position.map_or(Lit::FALSE, |position| result.variable.is(position))
        };
        // By column and value: the literal for it, and the rows that have it.
        let mut cells = indexmap::IndexMap::<(usize, i64), (Lit, Lits)>::new();
        for (number, row) in data.chunks(arguments.len()).enumerate() {
            let mut clause: Lits = smallvec![is_row(number)];
            for (column, &value) in row.iter().enumerate() {
                let equal = || {
                    (
                        self.within(arguments[column], &Intervals::range(value, value)),
                        smallvec![is_row(count)],
                    )
                };
                let (equal, rows) = cells.entry((column, value)).or_insert_with(equal);
                self.engine.clause(&[!is_row(number), *equal]);
                rows.push(is_row(number));
                clause.push(!*equal);
            }
            self.engine.clause(&clause);
        }
        cells.into_values().for_each(|(equal, rows)| self.clause_with(&[!equal], &rows));
    }
}
