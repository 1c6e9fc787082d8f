//! An objective that adds up costs between the neighbors in a row or ring of distinct variables.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::Lowering;
use crate::engine::{Int, Method, Outlook};
use crate::model::{Formula, Objective, Op, Term};
use crate::propagators::{Route, Stage, Values};

/// Fewer variables than this are soon searched anyway.
const FEWEST_STAGES: usize = 6;
const MOST_SUMMANDS: usize = 256;
/// No cost is larger, which keeps errors of rounding small.
const LARGEST: i64 = 1 << 30;

/// A term of the objective, with its factor and its open variables.
type Summand = (i64, Term, Vec<Term>);

/// The variables in order, if the links make one row or ring of them.
fn chain(links: impl Iterator<Item = [Term; 2]>) -> Option<Vec<Term>> {
    let mut beside = IndexMap::<Term, Vec<Term>>::new();
    for [from, to] in links.flat_map(|[a, b]| [[a, b], [b, a]]) {
        let others = beside.entry(from).or_default();
        others.extend(Some(to).filter(|to| !others.contains(to)));
    }
    let mut order = vec![*beside.iter().min_by_key(|&(term, others)| (others.len(), term))?.0];
    while let Some(&next) = beside[order.last()?].iter().filter(|next| !order.contains(next)).min() {
        order.push(next);
    }
    (order.len() == beside.len() && beside.values().all(|others| others.len() <= 2)).then_some(order)
}

impl Lowering<'_> {
    /// `total` is the objective's integer.
    pub(super) fn add_route(&mut self, Objective { term, maximize }: Objective, total: Int) -> Option<()> {
        (self.settings.method == Method::Adaptive && !self.distinct_lists.is_empty() && !self.is_over())
            .then_some(())?;
        let sign = if maximize { -1 } else { 1 };
        let (mut least, summands) = self.summands(sign, term)?;
        let order = chain(summands.iter().filter_map(|(.., scope)| scope[..].try_into().ok()))?;
        let are_distinct =
            self.distinct_lists.iter().any(|list| order.iter().all(|member| list.contains(member)));
        (order.len() >= FEWEST_STAGES && are_distinct).then_some(())?;
        let (low, high) = self.terms.bounds(order[0]);
        (high.abs_diff(low) < 64).then_some(())?;
        let (values, mut stages) = (Vec::from_iter(low..=high), Vec::new());
        for &member in &order {
            let view = (self.terms.bounds(member) == (low, high)).then(|| self.view(member))?;
            (view.values == Values::From(low)).then_some(())?;
            let costs = vec![0.0; values.len()];
            stages.push(Stage { word: view.variable.first, steps: vec![costs.clone(); values.len()], costs });
        }
        for (factor, summand, scope) in summands {
            let places = scope.iter().map(|variable| order.iter().position(|member| member == variable));
            let table =
                |inputs: [Term; 2]| Formula::new(self.terms, summand, &inputs, &|leaf| self.fixed_leaf(leaf));
            let add = |costs: &mut [f64], row: &[i64]| {
                costs.iter_mut().zip(row).for_each(|(cost, &value)| *cost += (factor * value) as f64)
            };
            match places.collect::<Option<Vec<usize>>>().as_deref() {
                Some(&[at]) => table([Term::FALSE, order[at]])
                    .for_each_row(&[0], &values, |_, row| add(&mut stages[at].costs, row)),
                Some(&[a, b]) => {
                    let (from, to) = if (a + 1) % order.len() == b { (a, b) } else { (b, a) };
                    table([order[from], order[to]])
                        .for_each_row(&values, &values, |bit, row| add(&mut stages[from].steps[bit], row));
                }
                _ => least += (factor * self.bounds(summand).0).min(factor * self.bounds(summand).1),
            }
        }
        self.engine.post(Route::new(stages, (sign, total), -least as f64));
        self.settings.outlook.note(Outlook::Doubtful);
        Some(())
    }

    /// The constant and the terms of a short sum of small numbers.
    fn summands(&mut self, sign: i64, sum: Term) -> Option<(i64, Vec<Summand>)> {
        let small = |factor: i64, number: i64| {
            factor.checked_mul(number).filter(|product| product.unsigned_abs() <= LARGEST as u64)
        };
        // Outermost first, so that each is met once.
        let (mut open, mut constant, mut summands) = (BTreeMap::from([(sum, sign)]), 0, Vec::new());
        while let Some((term, factor)) = open.pop_last() {
            let (data, (low, high)) = (self.terms.data(term), self.terms.bounds(term));
            small(factor, low).and(small(factor, high))?;
            if self.terms.op(term) == Op::Linear {
                constant += small(factor, data[0])?;
                for (&inner, &scale) in self.terms.arguments(term).iter().zip(&data[1..]) {
                    *open.entry(inner).or_default() += small(factor, scale)?;
                }
            } else {
                let scope = self.scope(term).unwrap_or_default();
                summands.push((factor, term, scope.to_vec()));
            }
            (open.len() + summands.len() <= MOST_SUMMANDS).then_some(())?;
        }
        Some((constant, summands))
    }
}
